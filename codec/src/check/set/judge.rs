//! The verdict on each thing that the walk finds.

use super::doorways::Doorways;
use super::file::{File, Found};
use super::neighbours::Neighbours;
use super::walk::Find;
use super::zones::Zones;
use super::{Verdict, names, terrain};
use crate::check::examine;
use crate::storage::Source;
use crate::storage::view::View;
use crate::{Document, ReadOptions, Report};

/// Checks one file at a time, and remembers what many files ask about their neighbours.
pub(super) struct Judge<'a> {
    options: &'a ReadOptions,
    pub(super) install: Option<&'a dyn Source>,
    pub(super) neighbours: Neighbours,
    doorways: Doorways,
    zones: Zones,
}

impl<'a> Judge<'a> {
    pub(super) fn new(options: &'a ReadOptions, view: View) -> Self {
        Self {
            options,
            install: None,
            neighbours: Neighbours::new(view.clone(), options.max_size),
            doorways: Doorways::default(),
            zones: Zones::new(view, options.max_size),
        }
    }

    /// `None` for a member that turns out to be no world file, and has nothing wrong with it.
    pub(super) fn verdict(&self, find: Find) -> Option<Verdict> {
        Some(match find {
            Find::Oddities { findings, round_trip } => Verdict::Container { findings, round_trip },
            Find::Unchecked(unchecked) => unchecked.into(),
            Find::Texture(finding) => Verdict::Texture(vec![finding]),
            Find::Wdt(file) => Verdict::Wdt(vec![names::check_wdt(&file, &self.neighbours)?]),
            Find::File(mut file) => {
                let mut verdict = match file.read(&self.neighbours.view, self.options.max_size) {
                    Ok(Found::World(bytes)) => Verdict::File(self.report(&file, &bytes)),
                    Ok(Found::Other(finding)) => Verdict::Texture(vec![finding?]),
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
            Some(Document::Wld(wld)) => self.zones.check(wld, file),
            Some(Document::Wdl(map)) => [
                terrain::check(map, file, &self.neighbours),
                terrain::check_buildings(map, file, self.install),
            ]
            .concat(),
            None => Vec::new(),
        });
        report
    }
}
