//! The arguments that choose files in an archive or an install.

use std::path::PathBuf;

use clap::Args;
use worldcodec::storage::{Absence, Archive, Entry, Location, Selection, Source, WriteOptions};

use crate::failure::{Failure, Outcome};
use crate::input::Reading;
use crate::install::blame;
use crate::output::say;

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
    pub entries: Vec<Entry>,
    /// For writing those files.
    pub options: WriteOptions,
    /// How many more were chosen, but cannot be had. That has been said.
    pub failed: usize,
    /// The exit status that those call for.
    pub status: u8,
}

impl Choice {
    /// Lists the source, and says what it has that cannot be listed.
    pub fn list(mut self) -> Outcome<Chosen> {
        let (path, source) = self.open()?;
        let options = self.reading.sparing(&path);
        let listing = source.list().map_err(|error| error.about(path.display()))?;
        let listing = listing.ok_or_else(|| {
            let why = "it has no (listfile), so a member can only be had by its whole name";
            Failure::bad_call(format!("{}: {why}", path.display()))
        })?;
        let of_entries = listing.entries.iter().flat_map(|entry| &entry.findings);
        // How a PFS archive is laid out has no bearing on what it holds.
        for finding in listing.findings.iter().chain(of_entries) {
            if !finding.rule.starts_with("pfs.") {
                say(format_args!("note: {} ({})", finding.message, finding.rule));
            }
        }
        let mut failures = Vec::new();
        for omission in listing.omissions {
            match omission.cause {
                Absence::Unreadable(error) => failures.push(blame(error)),
                Absence::NotOnDisk if !self.patterns.is_empty() => {
                    say(format_args!("note: {}: not on disk", omission.name));
                }
                _ => {}
            }
        }
        let status = failures.iter().map(Failure::status).max().unwrap_or(0);
        let failed = failures.into_iter().map(Failure::report).count();
        Ok(Chosen { path, source, entries: listing.entries, options, failed, status })
    }

    fn open(&mut self) -> Outcome<(PathBuf, Selection)> {
        let Reading { expansion, limit, install } = &mut self.reading;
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
                let source = Archive::open(&archive, limit.max_size)?;
                return Ok((archive, Selection::new(source, inside.iter().chain(&self.patterns))));
            }
            Some(pattern) => self.patterns.insert(0, pattern.to_string_lossy().into()),
            None => {}
        }
        let (folder, gateway) = install.as_source(*expansion, limit)?.expect("one was named");
        Ok((folder.into(), Selection::new(gateway, &self.patterns)))
    }
}
