//! The disk as it is, or as it will be once a change is committed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// For each folder, free of links, where the new content of some of its files waits.
#[derive(Clone, Default)]
pub(crate) struct View(Arc<BTreeMap<PathBuf, Files>>);

/// By their names in lower case, as the games find them on Windows.
pub(crate) type Files = BTreeMap<String, PathBuf>;

impl View {
    pub(crate) fn stage(&mut self, file: &Path, content: PathBuf) {
        let folder = file.parent().unwrap_or(file).into();
        Arc::make_mut(&mut self.0).entry(folder).or_default().insert(name_of(file), content);
    }

    /// Where the content of a file is.
    pub(crate) fn content(&self, file: &Path) -> PathBuf {
        let staged = (!self.0.is_empty()).then(|| {
            let real = super::disk::resolve(file).ok()?;
            self.0.get(real.parent()?)?.get(&name_of(&real))
        });
        staged.flatten().map_or(file, PathBuf::as_path).into()
    }

    /// Where the content of each of a folder's files is.
    pub(crate) fn files(&self, folder: &Path) -> io::Result<Files> {
        let staged = super::disk::resolve(folder).ok().and_then(|real| self.0.get(&real));
        let mut paths = match fs::read_dir(folder) {
            Err(_) if staged.is_some() && !folder.exists() => Vec::new(),
            entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
        };
        paths.sort();
        let files = paths.into_iter().map(|path| (name_of(&path), path));
        Ok(files.chain(staged.cloned().unwrap_or_default()).collect())
    }
}

/// The last part of a path, in lower case.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
