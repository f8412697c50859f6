//! A file of any format. Each format's own edits are in a module of that name.

mod wdl;
mod wld;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::json;
use worldcodec::diff::{Options, each_change};
use worldcodec::scn::Scn;
use worldcodec::tree::{Locate, Tree};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::Wld;
use worldcodec::{Document, Format, ReadOptions};

use crate::failure::{Failure, Outcome, guarded, released, size};
use crate::schemas::Schemas;
use crate::sets::change_json;

/// A reader takes the document as it is, and holds no lock. A change copies it if one is at work.
#[pyclass(frozen, module = "worldcodec._native")]
pub struct File(Mutex<Arc<Document>>);

impl File {
    fn holding(document: impl Into<Document>) -> Self {
        Self(Mutex::new(Arc::new(document.into())))
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Document>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn document(&self) -> Arc<Document> {
        Arc::clone(&self.lock())
    }

    /// `change` must not call Python, which might wait for a thread that waits for the lock.
    fn change<T>(&self, change: impl FnOnce(&mut Document) -> Outcome<T>) -> Outcome<T> {
        guarded(|| change(Arc::make_mut(&mut self.lock())))
    }

    fn schemas(&self) -> Schemas {
        Schemas::of(self.document().format())
    }
}

fn wrong_format() -> Failure {
    Failure::invalid("this is a file of another format")
}

pub fn read_options(expansion: Option<&str>, max_size: u64) -> Outcome<ReadOptions> {
    let expansion = expansion.map(str::parse::<Expansion>).transpose()?;
    Ok(ReadOptions::new().expansion(expansion).max_size(max_size))
}

#[pymethods]
impl File {
    /// An empty one. `kind` is `wld`, `scn`, or the expansion of a map.
    #[new]
    fn new(kind: &str) -> Outcome<Self> {
        guarded(|| match kind.parse() {
            Ok(Format::Wld) => Ok(Self::holding(Wld::new())),
            Ok(Format::Scn) => Ok(Self::holding(Scn::new())),
            _ => Ok(Self::holding(Wdl::new(kind.parse()?))),
        })
    }

    #[staticmethod]
    fn decode(
        py: Python<'_>,
        data: &[u8],
        format: Option<&str>,
        expansion: Option<&str>,
        #[pyo3(from_py_with = size)] max_size: u64,
    ) -> Outcome<Self> {
        released(py, || {
            let format = format.map(str::parse::<Format>).transpose()?;
            let options = read_options(expansion, max_size)?.format(format);
            Ok(Self::holding(Document::decode_with(data, &options)?))
        })
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, json: &[u8]) -> Outcome<Self> {
        released(py, || Ok(Self::holding(Document::from_json(json)?)))
    }

    /// As [`new`](Self::new) takes it.
    fn kind(&self) -> &'static str {
        match &*self.document() {
            Document::Wdl(map) => map.expansion().name(),
            other => other.format().name(),
        }
    }

    fn copy(&self) -> Self {
        Self(Mutex::new(self.document()))
    }

    fn equals(&self, py: Python<'_>, other: &Self) -> Outcome<bool> {
        released(py, || Ok(self.document() == other.document()))
    }

    fn encode<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &released(py, || Ok(self.document().encode()?))?))
    }

    fn to_json(&self, py: Python<'_>) -> Outcome<String> {
        released(py, || Ok(self.document().to_json()))
    }

    fn validate(&self, py: Python<'_>) -> Outcome<String> {
        released(py, || Ok(json!(self.document().validate()).to_string()))
    }

    fn ensure_valid(&self, py: Python<'_>) -> Outcome<()> {
        released(py, || Ok(self.document().ensure_valid()?))
    }

    fn fix(&self, py: Python<'_>) -> Outcome<String> {
        py.detach(|| self.change(|document| Ok(json!(document.fix()).to_string())))
    }

    fn reset_layout(&self, py: Python<'_>) -> Outcome<()> {
        py.detach(|| {
            self.change(|document| {
                document.reset_layout();
                Ok(())
            })
        })
    }

    fn render<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        let png = released(py, || Ok(worldcodec::render::render(&self.document()).to_png()))?;
        Ok(PyBytes::new(py, &png))
    }

    fn diff(&self, py: Python<'_>, new: &Self, unfolded: bool) -> Outcome<String> {
        released(py, || {
            let (old, new, mut changes) = (self.document(), new.document(), Vec::new());
            let options = Options::new().unfolded(unfolded);
            each_change(&old.tree(), &new.tree(), &options, |it| {
                changes.push(change_json(None, &it))
            })?;
            Ok(json!(changes).to_string())
        })
    }

    /// A field of the whole file.
    fn get<'py>(&self, py: Python<'py>, field: &str) -> Outcome<Bound<'py, PyAny>> {
        guarded(|| {
            let document = self.document();
            let tree = document.tree();
            self.schemas().to_plain(py, &tree.get(field)?, &tree.type_at(field)?)
        })
    }

    /// What has not changed is left alone, and so keeps all of its spelling.
    fn put(&self, field: &str, plain: &Bound<'_, PyAny>) -> Outcome<()> {
        guarded(|| {
            let document = self.document();
            let (tree, schemas) = (document.tree(), self.schemas());
            let steps = field.steps(&tree)?;
            let value =
                schemas.read(plain, &tree.type_at(field)?).map_err(|it| it.under(&steps))?;
            if value == tree.get(field)? {
                return Ok(());
            }
            drop(tree);
            drop(document);
            self.change(|document| Ok(document.set_at(field, value)?))
        })
    }

    /// The type at `path` as JSON, and the plain form of `json` as a value of it.
    fn parse<'py>(
        &self,
        py: Python<'py>,
        path: &str,
        json: &str,
    ) -> Outcome<(String, Bound<'py, PyAny>)> {
        guarded(|| {
            let (ty, schemas) = (self.document().tree().type_at(path)?, self.schemas());
            Ok((
                schemas.describe_type(&ty).to_string(),
                schemas.to_plain(py, &ty.read_json(json)?, &ty)?,
            ))
        })
    }
}
