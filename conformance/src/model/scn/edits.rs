//! What each edit should do to a scene.

use serde_json::Value;
use worldcodec::Document;
use worldcodec::tree::Tree;

use super::{RawScene, RawSection, rank, text};
use crate::Edit;
use crate::model::fields::Fields;
use crate::model::{Model, PathEdit, Prediction, Witness, latin1, word};

const LABELS: &str = "[Scene]";
const BEHAVIOURS: &str = "[Behaviours]";

/// A kind of object: its section, and the number that its labels have.
#[derive(Clone, Copy, PartialEq)]
struct Kind(&'static str, u32);

const MODEL: Kind = Kind("[Models_v3]", 3);
const TRIGGER: Kind = Kind("[Triggers]", 4);

impl Model for RawScene {
    fn edit(&mut self, edit: &Edit, witness: Witness<'_>) -> Prediction {
        match edit {
            Edit::AddModel { model, label, behaviour } => self.add(MODEL, model, label, *behaviour),
            Edit::AddTrigger { trigger, label } => self.add(TRIGGER, trigger, label, None),
            Edit::RemoveModel { id } => self.remove(MODEL, *id),
            Edit::RemoveTrigger { id } => self.remove(TRIGGER, *id),
            _ => match PathEdit::of(edit) {
                Some(edit) if Self::knows(&edit, witness.before) => self.by_path(&edit, witness),
                _ => return Prediction::Unknown,
            },
        }
        .into()
    }

    fn is_writable(&self) -> bool {
        true
    }

    fn assert_is(&self, written: &[u8]) {
        let found = Self::parse(written).expect("the scene is well formed");
        let outline = |scene: &Self| {
            scene.sections.iter().map(|it| (it.name, it.records.len())).collect::<Vec<_>>()
        };
        assert_eq!(outline(&found), outline(self), "the sections and their counts");
        assert_eq!(found.trailing, self.trailing);
        for (found, expected) in found.sections.iter().zip(&self.sections) {
            // Of a record that is new or changed only the id is known. Any other record is whole, and says its length.
            let mut records = found.records.iter().zip(&expected.records);
            let other = records.position(|(found, expected)| !found.starts_with(expected));
            assert_eq!(other, None, "a record of {} is not the expected one", expected.name);
        }
    }
}

impl RawScene {
    /// Labels and behaviours are found by their bytes, which it cannot make from their JSON.
    pub(crate) fn knows(edit: &PathEdit<'_>, scene: &Document) -> bool {
        let sections = scene.tree().items("sections");
        let section = edit.steps.get(1).and_then(|it| sections.get(it.parse::<usize>().ok()?));
        let is_by_bytes = section.is_some_and(|it| matches!(it.kind(), "scene" | "behaviours"));
        let is_removal = edit.value.is_none();
        edit.keeps_the_layout() && (is_removal || !is_by_bytes)
            || edit.steps.len() == 2 && is_removal
    }

    fn by_path(&mut self, edit: &PathEdit<'_>, witness: Witness<'_>) -> Option<()> {
        if edit.steps.len() == 2 {
            return edit.on_list(&mut self.sections, |_| None);
        }
        let (section, form) = witness.edited_item(edit)?;
        let id = |record: &Value| Some(words(record["id"].as_u64().map(|it| it as u32).as_slice()));
        let records = &mut self.sections[section].records;
        match edit.steps[2..] {
            ["records", _] => edit.on_list(records, id)?,
            ["records", index, ..] => {
                let index = index.parse::<usize>().ok()?;
                records[index] = id(&form["records"][index])?;
            }
            _ => records[0].clear(),
        }
        Some(())
    }

    fn add(&mut self, kind: Kind, json: &Value, label: &str, behaviour: Option<u32>) -> Option<()> {
        let (id, label) = (u32::try_from(json["id"].as_u64()?).ok()?, latin1(label)?);
        self.find(kind, id).is_none().then_some(())?;
        self.forget(kind, id);
        self.push(kind.0, words(&[id]));
        self.push(LABELS, [text(&label), words(&[id, kind.1])].concat());
        behaviour.into_iter().for_each(|behaviour| self.push(BEHAVIOURS, words(&[behaviour, id])));
        Some(())
    }

    fn remove(&mut self, kind: Kind, id: u32) -> Option<()> {
        let index = self.find(kind, id)?;
        self.records(kind.0)?.remove(index);
        if self.find(kind, id).is_none() {
            self.forget(kind, id);
        }
        Some(())
    }

    /// Of a section that repeats, the last counts.
    fn records(&mut self, name: &str) -> Option<&mut Vec<Vec<u8>>> {
        let section = self.sections.iter_mut().rfind(|it| rank(it.name) == rank(name))?;
        Some(&mut section.records)
    }

    fn find(&mut self, kind: Kind, id: u32) -> Option<usize> {
        self.records(kind.0)?.iter().position(|record| word(record, 0) == Some(id))
    }

    /// Takes away the labels and behaviours that name an object.
    fn forget(&mut self, kind: Kind, id: u32) {
        let mut drop_ending = |section, ending: &[u32]| {
            let records = self.records(section).into_iter();
            records.for_each(|records| records.retain(|it| !it.ends_with(&words(ending))));
        };
        drop_ending(LABELS, &[id, kind.1]);
        if kind == MODEL {
            drop_ending(BEHAVIOURS, &[id]);
        }
    }

    /// A missing section goes after the last one that the editor writes ahead of it.
    fn push(&mut self, name: &'static str, record: Vec<u8>) {
        if let Some(records) = self.records(name) {
            return records.push(record);
        }
        let before = self.sections.iter().rposition(|it| rank(it.name) < rank(name));
        let place = before.map_or(0, |index| index + 1);
        self.sections.insert(place, RawSection { name, records: vec![record] });
    }
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
