//! Installs, archives and listfiles.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use worldcodec::ErrorKind;
use worldcodec::storage::{
    self, Archive, Client, ClientOptions, Extraction, Folder, Key, Keyring, Location, Selection,
    Source,
};
use worldcodec::wdl::Expansion;

use crate::failure::{Failure, Outcome, guarded, narrow, on_files, released, size};
use crate::writing::Writing;

/// Clones share their rows, so handing one out is cheap.
#[pyclass(frozen, module = "worldcodec._native")]
pub struct Listfile(Mutex<storage::Listfile>);

impl Listfile {
    fn lock(&self) -> MutexGuard<'_, storage::Listfile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn table(&self) -> storage::Listfile {
        self.lock().clone()
    }
}

#[pymethods]
impl Listfile {
    #[new]
    fn new(py: Python<'_>, data: &[u8]) -> Outcome<Self> {
        released(py, || Ok(Self(storage::Listfile::parse(data)?.into())))
    }

    fn count(&self) -> usize {
        self.lock().len()
    }

    fn path(&self, fdid: &Bound<'_, PyAny>) -> Option<String> {
        let fdid = fdid.extract().ok()?;
        self.lock().path(fdid).map(Into::into)
    }

    fn id(&self, path: &str) -> Option<u32> {
        self.lock().id(path)
    }

    fn insert(&self, fdid: &Bound<'_, PyAny>, path: &str) -> Outcome<()> {
        let fdid = narrow(fdid, "a FileDataID")?;
        guarded(|| {
            self.lock().insert(fdid, path);
            Ok(())
        })
    }

    fn allot(&self, path: &str) -> Outcome<u32> {
        guarded(|| Ok(self.lock().allot(path)?))
    }
}

pub fn key_of(key: &Bound<'_, PyAny>) -> Outcome<Key> {
    match key.extract::<String>() {
        Ok(path) => Ok(path.into()),
        Err(_) => narrow::<u32>(key, "a path or a FileDataID").map(Key::from),
    }
}

/// Whatever can be listed: an archive, a folder, or a gateway.
#[pyclass(frozen, module = "worldcodec._native")]
pub struct Members(pub Arc<dyn Source>);

type Row = (String, Option<u64>, Option<u32>);

impl Members {
    pub fn chosen(&self, patterns: &[String]) -> Selection {
        Selection::new(Arc::clone(&self.0), patterns)
    }
}

fn listing(chosen: &Selection) -> Outcome<storage::Listing> {
    let unlisted =
        || Failure::invalid("it has no list of its files, so each has to be named in full");
    chosen.list()?.ok_or_else(unlisted)
}

#[pymethods]
impl Members {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        #[pyo3(from_py_with = size)] max_size: u64,
    ) -> Outcome<Self> {
        let open = || match path.is_dir() {
            true => Ok(Self(Arc::new(Folder::open(&path)?))),
            false => Ok(Self(Arc::new(Archive::open(&path, max_size)?))),
        };
        // A file that is there, but is no archive, is not missing.
        if path.exists() { released(py, open) } else { on_files(py, open) }
    }

    fn exists(&self, py: Python<'_>, key: &Bound<'_, PyAny>) -> Outcome<bool> {
        let key = key_of(key)?;
        on_files(py, || Ok(self.0.exists(&key)?))
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        #[pyo3(from_py_with = size)] max_size: u64,
    ) -> Outcome<Bound<'py, PyBytes>> {
        let missing = || Failure::not_found(format_args!("member {name}"));
        let bytes = on_files(py, || self.0.read(&name.into(), max_size)?.ok_or_else(missing))?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn list(&self, py: Python<'_>, patterns: Vec<String>) -> Outcome<Vec<Row>> {
        let row = |entry: storage::Entry| (entry.name.clone(), entry.size, entry.fdid());
        on_files(py, || {
            let listing = listing(&self.chosen(&patterns))?;
            for omission in listing.omissions {
                if let storage::Absence::Unreadable(error) = omission.cause {
                    return Err(error.into());
                }
            }
            Ok(listing.entries.into_iter().map(row).collect())
        })
    }

    /// Goes on past a member that fails, and then gives the first such failure.
    fn extract(
        &self,
        py: Python<'_>,
        folder: PathBuf,
        patterns: Vec<String>,
        writing: Writing,
    ) -> Outcome<Vec<PathBuf>> {
        on_files(py, || {
            let chosen = self.chosen(&patterns);
            let done =
                Extraction::run(&chosen, listing(&chosen)?, folder, &writing.options(), |_| {})?;
            let paths = done.files.into_iter().map(|file| file.path).collect();
            done.left_behind.into_iter().next().map_or(Ok(paths), |error| Err(error.into()))
        })
    }
}

#[pyclass(frozen, module = "worldcodec._native")]
pub struct Gateway {
    pub gateway: Arc<storage::Gateway>,
    #[pyo3(get)]
    product: Option<String>,
    #[pyo3(get)]
    version: Option<String>,
    #[pyo3(get)]
    locale: Option<String>,
}

/// The expansion, the product, the locale and the bytes of a file of keys.
type Choices = (Option<String>, Option<String>, Option<String>, Option<Vec<u8>>);

fn client_options((expansion, product, locale, keys): Choices) -> Outcome<ClientOptions> {
    let expansion = expansion.map(|it| it.parse::<Expansion>()).transpose()?;
    let locale = locale.map(|it| it.parse::<storage::Locale>()).transpose()?;
    let keys = Keyring::parse(&keys.unwrap_or_default())?;
    let options = ClientOptions::new().expansion(expansion).locale(locale).keys(keys);
    Ok(product.into_iter().fold(options, ClientOptions::product))
}

#[pymethods]
impl Gateway {
    #[new]
    fn new(
        py: Python<'_>,
        client: Option<PathBuf>,
        overlay: Option<PathBuf>,
        listfile: Option<&Listfile>,
        choices: Choices,
        #[pyo3(from_py_with = size)] max_size: u64,
    ) -> Outcome<Self> {
        on_files(py, || {
            let listfile = listfile.map(Listfile::table).unwrap_or_default();
            let options = client_options(choices)?.listfile(listfile.clone());
            let client = client.map(|folder| Client::open_with(folder, &options)).transpose()?;
            let product = client.as_ref().and_then(Client::product).map(Into::into);
            let version = client.as_ref().and_then(Client::version).map(Into::into);
            let locale = client.as_ref().and_then(Client::locale).map(|it| it.to_string());
            let gateway = storage::Gateway::new().with_listfile(listfile).with_max_size(max_size);
            let gateway = client.into_iter().fold(gateway, storage::Gateway::with_source);
            let gateway = overlay.into_iter().fold(gateway, storage::Gateway::with_overlay);
            Ok(Self { gateway: gateway.into(), product, version, locale })
        })
    }

    fn expansion(&self) -> Option<&'static str> {
        storage::Gateway::expansion(&self.gateway).map(Expansion::name)
    }

    fn members(&self) -> Members {
        Members(self.gateway.clone())
    }

    fn read<'py>(&self, py: Python<'py>, key: &Bound<'_, PyAny>) -> Outcome<Bound<'py, PyBytes>> {
        let key = key_of(key)?;
        Ok(PyBytes::new(py, &on_files(py, || Ok(storage::Gateway::read(&self.gateway, key)?))?))
    }

    fn write(
        &self,
        py: Python<'_>,
        key: &Bound<'_, PyAny>,
        data: &[u8],
        writing: Writing,
    ) -> Outcome<PathBuf> {
        let key = key_of(key)?;
        on_files(py, || Ok(self.gateway.put(key, data, &writing.options())?))
    }
}

/// A file, or a member as in `zone.s3d/objects.wld`.
pub fn location(path: PathBuf) -> Location {
    match Location::of(&path) {
        Location::Standard => Location::Path(path),
        location => location,
    }
}

/// Whether it is a folder or an archive.
#[pyfunction]
pub fn holds_members(
    py: Python<'_>,
    path: PathBuf,
    #[pyo3(from_py_with = size)] max_size: u64,
) -> Outcome<bool> {
    on_files(py, || match path.is_file().then(|| Archive::open(&path, max_size)) {
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => Ok(false),
        opened => Ok(opened.transpose()?.is_some() || path.is_dir()),
    })
}

#[pyfunction]
pub fn read_path(
    py: Python<'_>,
    path: PathBuf,
    #[pyo3(from_py_with = size)] max_size: u64,
) -> Outcome<Bound<'_, PyBytes>> {
    Ok(PyBytes::new(py, &on_files(py, || Ok(location(path).read(max_size)?))?))
}
