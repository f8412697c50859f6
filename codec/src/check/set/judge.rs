//! The verdict on each thing that the walk finds.

use super::doorways::Doorways;
use super::file::File;
use super::neighbours::Neighbours;
use super::walk::Find;
use super::zones::Zones;
use super::{Verdict, terrain};
use crate::check::examine;
use crate::{Document, ReadOptions, Report};

/// Checks one file at a time, and remembers what many files ask about their neighbours.
pub(super) struct Judge<'a> {
    options: &'a ReadOptions,
    neighbours: Neighbours,
    doorways: Doorways,
    zones: Zones,
}

impl<'a> Judge<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            neighbours: Neighbours::new(options.max_size),
            doorways: Doorways::default(),
            zones: Zones::default(),
        }
    }

    /// `None` for a member that turns out to be no world file.
    pub(super) fn verdict(&self, find: Find) -> Option<Verdict> {
        Some(match find {
            Find::Oddities { findings, round_trip } => Verdict::Container { findings, round_trip },
            Find::Unchecked(unchecked) => unchecked.into(),
            Find::File(mut file) => {
                let mut verdict = match file.read(self.options.max_size) {
                    Ok(bytes) => Verdict::File(self.report(&file, &bytes?)),
                    Err(unchecked) => unchecked.into(),
                };
                if let Verdict::File(report) = &mut verdict {
                    report.add(file.oddities().iter().cloned());
                }
                verdict
            }
        })
    }

    fn report(&self, file: &File, bytes: &[u8]) -> Report {
        let expansion = self.options.expansion.or_else(|| file.expansion());
        let (mut report, document) = examine(bytes, &self.options.clone().expansion(expansion));
        report.add(match &document {
            Some(Document::Scn(scene)) => self.doorways.check(scene, file, &self.neighbours),
            Some(Document::Wld(wld)) => self.zones.check(wld, file, self.options.max_size),
            Some(Document::Wdl(map)) => terrain::check(map, file, &self.neighbours),
            None => Vec::new(),
        });
        report
    }
}
