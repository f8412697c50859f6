//! Changes to a scene's sections and records. Counts follow them, and a record stays whole.

use super::Changer;
use crate::model::scn::{RawScene, RawSection};

impl Changer<'_, '_, '_> {
    pub(super) fn scene(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut raw = RawScene::parse(bytes)?;
        let mut filled: Vec<_> =
            raw.sections.iter_mut().filter(|it| !it.records.is_empty()).collect();
        let section = self.one_of(&mut filled);
        match self.below(17) {
            0..=7 => {
                let section = section?;
                let index = self.below(section.records.len());
                let mut record = section.records[index].clone();
                self.scramble(&mut record);
                section.records[index] = whole(section, record)?;
            }
            8..=10 => self.rearrange(&mut section.filter(|it| it.is_list())?.records)?,
            11 | 12 => self.rearrange(&mut raw.sections)?,
            13 => {
                let names: Vec<_> = RawSection::names().collect();
                let mut added =
                    RawSection { name: self.entropy.pick(&names)?, records: Vec::new() };
                // Small numbers give an id that others have, and a kind that is known.
                let words = [3 + 4 * self.below(3), self.below(14), self.below(5)];
                let record = words.map(|word| (word as u32).to_le_bytes()).concat();
                added.records.extend(whole(&added, record).or_else(|| whole(&added, Vec::new())));
                (added.is_list() || !added.records.is_empty()).then_some(())?;
                raw.sections.insert(self.below(raw.sections.len() + 1), added);
            }
            16 => {
                let twin = self.twin(&mut raw.sections).filter(|it| it.is_list())?;
                self.rearrange(&mut twin.records)?;
            }
            14 => section.filter(|it| it.is_list())?.records.clear(),
            _ => self.resize(&mut raw.trailing),
        }
        Some(raw.bytes())
    }
}

/// The record, with as many bytes cut off or zeros added as its layout asks for.
fn whole(section: &RawSection, mut record: Vec<u8>) -> Option<Vec<u8>> {
    record.resize(record.len() + 300, 0);
    record.truncate(section.record_len(&record)?);
    Some(record)
}
