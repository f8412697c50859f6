//! The cases of the op `edit`. Each can tell a position from an identity.

pub(super) mod scn;
pub(super) mod wdl;
pub(super) mod wld;

use serde_json::Value;
use worldcodec::Format;
use worldcodec::tree::Tree;

use crate::Edit;
use crate::file::File;
use crate::generate::mutation;

/// In a path, `[@mesh]` stands for the first fragment or section of that type in the file.
impl File {
    fn path(&self, path: &str) -> String {
        self.decode()
            .and_then(|document| mutation::resolve(&document, path))
            .expect("the file was made to have it")
    }

    fn json(&self, path: &str) -> Value {
        let found = self
            .decode()
            .and_then(|document| Some(document.tree().get(&self.path(path)).ok()?.to_string()));
        found
            .and_then(|json| serde_json::from_str(&json).ok())
            .expect("the file was made to have it")
    }

    fn set(&self, path: &str, value: impl Into<Value>) -> Edit {
        Edit::Set { path: self.path(path), value: value.into() }
    }

    fn insert(&self, path: &str, value: impl Into<Value>) -> Edit {
        Edit::Insert { path: self.path(path), value: value.into() }
    }

    fn remove(&self, path: &str) -> Edit {
        Edit::Remove { path: self.path(path) }
    }

    /// The file with one oddity, if it has a place for it.
    fn with(&self, oddity: &str) -> Option<Self> {
        let all = mutation::all(Format::detect(&self.bytes)?);
        all.iter().filter(|it| it.name == oddity).find_map(|it| Some(it.apply(self)?.0))
    }
}

fn changed(mut record: Value, key: &str, value: impl Into<Value>) -> Value {
    record[key] = value.into();
    record
}
