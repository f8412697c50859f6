//! Cases of one type of record, in every shape that its declaration allows.

use std::collections::HashSet;

use worldcodec::tree::{Path, Step, Tree, Type, Value};
use worldcodec::{Document, Format};

use super::{Group, scripted, slug};
use crate::census::records::name_of;
use crate::census::values::ValueKind;
use crate::census::{Census, Parts};
use crate::file::File;
use crate::generate::filler::{Filler, Fork, Script};
use crate::{Acceptance, Case, Task};

/// No source gives a meaning to the sixth bit from the top of any flags.
const UNKNOWN_FROM_TOP: u32 = 6;

/// A file about one record, and the path of that.
pub(super) type Maker<'a> = &'a dyn Fn(&mut Filler<'_, '_, '_>) -> (Document, Path);

/// The cases of one type.
pub(super) struct Declared<'a, 'b> {
    group: &'a mut Group<'b>,
    name: &'a str,
    make: Maker<'a>,
    /// A record with no lists or gates has fewer shapes than there are scripts.
    seen: HashSet<Vec<u8>>,
}

impl<'a, 'b> Declared<'a, 'b> {
    pub(super) fn new(group: &'a mut Group<'b>, name: &'a str, make: Maker<'a>) -> Self {
        Self { group, name, make, seen: HashSet::new() }
    }

    /// `how` goes on from "Fragment mesh".
    pub(super) fn add(
        &mut self,
        variant: &str,
        how: &str,
        script: Script,
    ) -> (Document, Path, Vec<Fork>) {
        let ((document, path), forks) = scripted(self.group.format, script, |filler| {
            ((self.make)(filler), filler.forks.clone())
        });
        self.add_made(variant, how, &document, Some(&path));
        (document, path, forks)
    }

    /// With the `path` of the record, it counts as an ordinary case of that record's shape.
    pub(super) fn add_made(
        &mut self,
        variant: &str,
        how: &str,
        document: &Document,
        path: Option<&Path>,
    ) {
        let file = File::of(document);
        if !self.seen.insert(file.bytes.clone()) {
            return;
        }
        let shape = path.zip(file.decode()).and_then(|(path, read)| {
            Parts::of(&read, &file.bytes).shape_at(path, read.tree().get(path).ok()?.as_record()?)
        });
        let what = if self.group.format == Format::Wld { "Fragment" } else { "Section" };
        let purpose = format!("{what} {}, {how}.", self.name);
        let mut case = self
            .group
            .case(&format!("{}/{variant}", slug(self.name)), purpose, file)
            .about(self.name);
        case.notes.shape = shape.map(|shape| shape.to_string());
        self.group.cases.push(case);
    }

    /// Gives the fullest file, and the path of the record in it.
    pub(super) fn add_all(&mut self) -> (File, Path) {
        let full = Script::full;
        let how = "with every optional part, and two of everything";
        let (fullest, path, forks) = self.add("full", how, Script { is_linked: true, ..full() });
        self.add("bare", "with no optional part", Script { gates: Some(0), ..full() });
        self.add("empty", "whose lists are all empty", Script { count: Some(0), ..full() });
        for (count, word) in [(1, "single"), (3, "three"), (4, "four"), (5, "five")] {
            let how = format!("with {count} of everything");
            self.add(word, &how, Script { count: Some(count), ..full() });
        }
        for more in 1..4 {
            let how = format!("whose strings are longer by {more}");
            self.add(&format!("text-{more}"), &how, Script { longer_text: more, ..full() });
        }
        let (large, ..) =
            scripted(self.group.format, Script { is_large: true, ..full() }, self.make);
        self.add_made("large", "with numbers near the ends of their range", &large, None);
        forks.iter().for_each(|fork| self.add_fork(fork));
        self.add_unusual(&fullest, &path);
        (File::of(&fullest), path)
    }

    fn add_fork(&mut self, fork: &Fork) {
        match fork {
            &Fork::Gates(record, gates) => {
                for bit in (0..32).map(|shift| 1_u32 << shift).filter(|bit| gates & bit != 0) {
                    for (word, words, open) in
                        [("only", "only that of", bit), ("without", "all but that of", !bit)]
                    {
                        let how = format!(
                            "whose {record} has, of its optional parts, {words} flag {bit:#x}"
                        );
                        let script = Script {
                            gates_of: Some((record, open)),
                            open_question: bit,
                            ..Script::full()
                        };
                        self.add(&format!("{}-{word}-{bit:#x}", slug(record)), &how, script);
                    }
                }
            }
            Fork::Variants(field, variants) => {
                for (index, variant) in
                    variants.iter().map(|it| it.replace('-', "minus ")).enumerate()
                {
                    let script = Script { variant: Some((field.clone(), index)), ..Script::full() };
                    self.add(
                        &slug(&format!("{field} {variant}")),
                        &format!("whose {field} is {variant}"),
                        script,
                    );
                }
            }
        }
    }

    /// A case for each field that is the same in every ordinary case: a number that is 0 in all
    /// real files, and flags.
    fn add_unusual(&mut self, document: &Document, path: &Path) {
        let subject = document.tree().get(path).unwrap_or_default();
        let mut records =
            Vec::from_iter(subject.as_record().map(|record| (path.clone(), record.clone())));
        subject.walk_records(|within, record| {
            if !within.contains(&Step::Index(1)) {
                records.push((path.iter().chain(within).copied().collect(), record.clone()));
            }
        });
        for (owner, record) in records {
            for (field, value) in record.meaning() {
                let place = owner.join(field.name());
                let shown = Path::from(&place[path.len()..]).to_string();
                let (format, schema, name) = (self.group.format, record.schema(), slug(&shown));
                if let ("flags", &Type::Integer { max, .. }, Some(usual)) =
                    (field.name(), field.ty(), value.as_integer())
                {
                    let how = format!("whose {shown} has a bit that no source knows");
                    let flags = (usual | (max + 1) >> UNKNOWN_FROM_TOP).into();
                    let case =
                        self.add_changed(&format!("unknown-{name}"), &how, document, &place, flags);
                    case.into_iter().for_each(|it| it.notes.about = Some("unknown flags".into()));
                } else if Census::built_in()
                    .kinds(format, name_of(schema), field.name())
                    .is_only(ValueKind::Zero)
                {
                    let how = format!("whose {shown} is not 0, as it is in every real file");
                    // If that is disputed, an array may still be judged from its second number on.
                    [(1, "nonzero"), (0, "partly-nonzero")].into_iter().all(|(first, word)| {
                        let (name, changed) =
                            (format!("{word}-{name}"), counted_up(&value, &mut (first..)));
                        let case = changed
                            .and_then(|it| self.add_changed(&name, &how, document, &place, it));
                        case.is_some_and(|case| {
                            !matches!(case.task, Task::Read(Acceptance::Accept))
                        })
                    });
                }
            }
        }
    }

    fn add_changed(
        &mut self,
        variant: &str,
        how: &str,
        document: &Document,
        place: &Path,
        value: Value<'_>,
    ) -> Option<&mut Case> {
        let (mut changed, before) = (document.clone(), self.group.cases.len());
        changed.set_at(place, value).and_then(|()| changed.encode()).ok()?;
        self.add_made(variant, how, &changed, None);
        self.group.cases.get_mut(before)
    }
}

/// The same numbers, each the next of `numbers`.
fn counted_up(
    value: &Value<'_>,
    numbers: &mut impl Iterator<Item = i64>,
) -> Option<Value<'static>> {
    match value {
        Value::Integer(_) | Value::Float(_) => numbers.next().map(Value::Integer),
        Value::List(list) => list.iter().map(|item| counted_up(&item, numbers)).collect(),
        _ => None,
    }
}
