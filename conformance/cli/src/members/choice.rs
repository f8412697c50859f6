//! The arguments that choose files in an archive or an install.

use std::path::PathBuf;

use clap::Args;
use worldcodec::storage::{Archive, Listing, Location, Selection, Source, WriteOptions};

use crate::failure::{Failure, Outcome};
use crate::input::Reading;

#[derive(Args)]
pub struct Choice {
    /// An archive, or the folder of an install. With --client or --overlay it is left out
    #[arg(required_unless_present_any = ["client", "overlay"])]
    source: Option<PathBuf>,
    /// Paths, folders or FileDataIDs in it, in any case. * stands for any characters and ? for one
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    reading: Reading,
}

/// The files that were chosen.
pub struct Chosen {
    /// The archive or the install, as the caller named it.
    pub path: PathBuf,
    pub source: Selection,
    pub listing: Listing,
    pub has_patterns: bool,
    /// For writing those files.
    pub options: WriteOptions,
}

impl Choice {
    pub fn list(mut self) -> Outcome<Chosen> {
        let (path, source) = self.open()?;
        let options = self.reading.sparing(&path);
        let listing = source.list().map_err(|error| error.about(path.display()))?;
        let listing = listing.ok_or_else(|| {
            let why = "it has no (listfile), so a member needs its whole name or a --listfile";
            Failure::bad_call(format!("{}: {why}", path.display()))
        })?;
        Ok(Chosen { path, source, listing, has_patterns: !self.patterns.is_empty(), options })
    }

    pub fn models(self) -> Outcome<Vec<String>> {
        let source = Location::of(self.source.unwrap_or_default());
        Ok(worldcodec::list_models(&source, self.reading.limit.max_size)?)
    }

    fn open(&mut self) -> Outcome<(PathBuf, Selection)> {
        let Reading { expansion, limit, install } = &mut self.reading;
        let names = install.opening.read_names(limit)?;
        match self.source.take() {
            Some(folder) if install.client.is_none() && folder.is_dir() => {
                install.client = Some(folder);
            }
            Some(archive) if install.client.is_none() && install.overlay.is_none() => {
                install.opening.check_unused()?;
                let (archive, inside) = match Location::of(&archive) {
                    Location::Member { archive, name } => (archive, Some(name)),
                    _ => (archive, None),
                };
                let source = Archive::open(&archive, limit.max_size)?.with_listfile(names);
                return Ok((archive, Selection::new(source, inside.iter().chain(&self.patterns))));
            }
            Some(pattern) => self.patterns.insert(0, pattern.to_string_lossy().into()),
            None => {}
        }
        let (folder, gateway) = install.as_source(*expansion, limit)?.expect("one was named");
        Ok((folder.into(), Selection::new(gateway, &self.patterns)))
    }
}
