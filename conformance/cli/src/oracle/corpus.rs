//! A user's own files as cases.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use indicatif::ProgressBar;
use worldcodec::wdl::Expansion;
use worldcodec::{DEFAULT_MAX_SIZE, FileSet};
use worldcodec_conformance::{Case, oracle};

use crate::failure::{Failure, Outcome};
use crate::output::say;

type Cases = Box<dyn Iterator<Item = Case>>;

/// A case for each file of ours at or below `paths`, read only when its turn comes.
pub fn cases(
    paths: &[PathBuf],
    expansion: Option<Expansion>,
    progress: &ProgressBar,
) -> Outcome<impl Iterator<Item = Case> + use<>> {
    let corpora = Corpus::all(paths, expansion).into_iter();
    let opened = corpora.map(|corpus| corpus.open(progress.clone()));
    Ok(opened.collect::<Outcome<Vec<_>>>()?.into_iter().flatten())
}

#[derive(Clone)]
struct Corpus {
    path: PathBuf,
    /// How the names of its cases start.
    prefix: String,
    expansion: Option<Expansion>,
}

impl Corpus {
    /// One corpus names its cases by their paths from it. Several each add as much of the end of
    /// their own path as tells them apart.
    fn all(paths: &[PathBuf], expansion: Option<Expansion>) -> Vec<Self> {
        let mut seen = HashSet::new();
        let places = paths.iter().map(|path| (path, parts_of(path)));
        let places: Vec<_> = places.filter(|(_, parts)| seen.insert(parts.clone())).collect();
        let end = |parts: &[String], depth| parts[parts.len().saturating_sub(depth)..].to_vec();
        let tells_apart = |&depth: &usize| {
            let ends: HashSet<_> = places.iter().map(|(_, parts)| end(parts, depth)).collect();
            ends.len() == places.len()
        };
        let depth = (0..).find(tells_apart).unwrap_or_default();
        let corpus = |(path, parts): &(&PathBuf, Vec<String>)| {
            let mut folders = end(parts, depth);
            if !path.is_dir() {
                folders.pop();
            }
            let prefix =
                folders.iter().fold("corpus".into(), |prefix, it| format!("{prefix}/{it}"));
            Self { path: path.to_path_buf(), prefix, expansion }
        };
        places.iter().map(corpus).collect()
    }

    /// Fails now, and not after the others have run, if there is no case in it.
    fn open(self, progress: ProgressBar) -> Outcome<Cases> {
        let warn = move |warning: String| progress.suspend(|| say(warning));
        // What can be read again is not held in memory until its turn.
        let is_lasting = self.path.is_dir() || self.path.is_file();
        if is_lasting && self.clone().read(drop).next().is_some() {
            return Ok(Box::new(std::iter::once_with(|| self.read(warn)).flatten()));
        }
        let complaint = format!("{} holds no WDL, WLD or SCN file", self.path.display());
        let mut cases = self.read(warn).peekable();
        cases.peek().ok_or_else(|| Failure::bad_call(complaint))?;
        Ok(Box::new(cases))
    }

    fn read(self, warn: impl Fn(String)) -> impl Iterator<Item = Case> {
        let Self { path, prefix, expansion } = self;
        let root = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let root = root.display().to_string();
        FileSet::new().with_path(path).into_files(DEFAULT_MAX_SIZE).filter_map(
            move |(path, bytes)| {
                let bytes = bytes.inspect_err(|error| {
                    warn(format!("warning: skipped {path}: {}", error.reason()))
                });
                let below = Path::new(&path).strip_prefix(&root).ok()?;
                let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
                oracle::case_from_file(
                    &format!("{prefix}/{}", parts.join("/")),
                    bytes.ok()?,
                    expansion,
                )
            },
        )
    }
}

fn parts_of(path: &Path) -> Vec<String> {
    let whole = path.canonicalize().unwrap_or_else(|_| path.into());
    let parts = whole.components().filter(|part| *part != Component::RootDir);
    parts.map(|part| part.as_os_str().to_string_lossy().into()).collect()
}
