//! Traces the differences between two trees to their causes, and leaves the symptoms out.

use std::collections::HashSet;

use worldcodec::diff::{Change, ChangeKind};
use worldcodec::tree::{Field, Reference, Step, Value};

use super::{scn, wdl};
use crate::Case;
use crate::census::records::selects;
use crate::census::values::ValueKind;
use crate::oracle::compare::{Discrepancy, Purpose, discrepancies};
use crate::oracle::{Cause, Difference, FaultKind, Topic};

/// So many fields in a row are not each wrong: the first has put the others out of step.
pub(super) const OUT_OF_STEP: usize = 3;

pub(super) struct Comparison<'a> {
    pub ours: &'a Value<'a>,
    pub theirs: &'a Value<'a>,
    pub purpose: Purpose,
    pub case: &'a Case,
}

impl<'a> Comparison<'a> {
    /// With `has_others`, the caller has found causes of its own, which may have symptoms here.
    pub(super) fn causes(&self, has_others: bool) -> Vec<Cause> {
        let all = self.rekeyed(discrepancies(self.ours, self.theirs, self.purpose));
        let (sections, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| {
            matches!(it.path[..], [Step::Field("sections")] | [Step::Field("sections"), _])
        });
        let (spelling, mut meaning): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|it| it.change.is_spelling);
        // After a long list of the wrong length, the rest of its fragment or section is out of step.
        meaning.dedup_by(|later, first| {
            is_miscounted(first) && later.path.get(..2) == first.path.get(..2)
        });
        let mut causes = Vec::from_iter(sections.iter().map(|it| scn::of_section(self, it)));

        // A lost record takes the references to it along, and a spoilt pool the names in it.
        let is_gone =
            |it: &Discrepancy<'_>| it.change.kind == ChangeKind::Removed && it.path.len() == 2;
        let has_lost_a_record = meaning.iter().any(is_gone);
        let has_other_strings = spelling.iter().any(|it| it.place() == (&[], "strings"));
        for in_record in meaning.chunk_by(|a, b| a.place().0 == b.place().0) {
            for found in self.independent(in_record) {
                causes.push(match found.old {
                    Value::Reference(Reference::Id(_)) if has_lost_a_record => continue,
                    _ if is_miscounted(found) && self.case.notes.giant => {
                        self.of_field(found).among("lists of over 32,767 items")
                    }
                    _ if has_other_strings && is_name(&found.old) => {
                        let topic = Topic::new("the strings of the pool", difference_of(found));
                        self.classed(self.cause(topic, found), found)
                    }
                    _ => wdl::of_tile(self, found).unwrap_or_else(|| self.of_field(found)),
                });
            }
        }

        let changed: HashSet<_> = meaning.iter().map(Discrepancy::place).collect();
        let (in_file, in_records): (Vec<_>, Vec<_>) =
            spelling.iter().partition(|it| it.place().0.is_empty());
        let respelt = in_records
            .into_iter()
            .filter(|it| !changed.contains(&it.place()) && it.place().1 != "padding")
            .filter(|it| {
                !has_other_strings || it.old.as_integer().or(it.new.as_integer()).is_none()
            });
        causes.extend(respelt.map(|found| self.of_field(found)));
        let has_causes = has_others || !causes.is_empty();
        let is_symptom = |key: &str| match key {
            "max_fragment_size" | "fragments_read" => has_causes,
            "order" => has_causes || in_file.iter().any(|it| it.place().1 != key),
            "string_padding" | "string_count"
                if in_file.iter().any(|it| it.place().1 == "strings") =>
            {
                true
            }
            "strings" | "string_padding" | "string_count" | "region_count" | "path_block" => {
                !meaning.is_empty()
            }
            // A list that is lost takes its chunk with it.
            "chunks" => {
                changed.iter().any(|(record, field)| record.is_empty() && *field != "tiles")
            }
            "tail" | "trailing" | "trailer" => false,
            // The rest of a map's layout speaks of its tiles.
            _ => changed.contains(&(&[][..], key)) || changed.contains(&(&[][..], "tiles")),
        };
        causes.extend(
            in_file
                .iter()
                .filter(|it| !is_symptom(it.place().1))
                .map(|it| wdl::of_chunks(self.of_field(it), it)),
        );
        let mut topics = HashSet::new();
        causes.retain(|cause| topics.insert(cause.topic.clone()));
        causes
    }

    /// A record whose key is wrong looks like one that is lost, and another added in its place.
    fn rekeyed(&self, mut all: Vec<Discrepancy<'a>>) -> Vec<Discrepancy<'a>> {
        let mut index = 0;
        while let Some(Discrepancy { change, path, old, .. }) = all.get(index) {
            let (path, is_lost) =
                (path.clone(), change.kind == ChangeKind::Removed && old.as_record().is_some());
            let is_added =
                |it: &Discrepancy<'_>| it.change.kind == ChangeKind::Added && it.path == path;
            let added = all.iter().position(is_added).filter(|_| is_lost);
            let within =
                added.map(|at| discrepancies(old, &all[at].new, self.purpose)).unwrap_or_default();
            let is_of_a_key = |it: &Discrepancy<'_>| {
                old.as_record()
                    .and_then(|own| own.schema().field(it.place().1))
                    .is_some_and(Field::is_key)
            };
            if let Some(added) =
                added.filter(|_| within.len() <= 2 && within.iter().any(is_of_a_key))
            {
                all.remove(added.max(index));
                all.splice(
                    added.min(index)..=added.min(index),
                    within.into_iter().map(|mut found| {
                        found.path = path.iter().chain(&*found.path).copied().collect();
                        (found.change.old_path, found.change.new_path) =
                            (Some(found.path.clone()), None);
                        found.change.path = found.path.to_string();
                        found
                    }),
                );
            }
            index += 1;
        }
        all
    }

    /// Those of a record's differences that do not follow from another.
    fn independent<'d>(&self, all: &'d [Discrepancy<'a>]) -> Vec<&'d Discrepancy<'a>> {
        let owner = all.first().map(|first| first.place().0).filter(|owner| !owner.is_empty());
        let Some(Value::Record(record)) = owner.and_then(|owner| self.ours.get(owner).ok()) else {
            return all.iter().collect();
        };
        let schema = record.schema();
        let present: Vec<_> = record
            .meaning()
            .filter(|(_, value)| !value.is_absent())
            .map(|(field, _)| field.name())
            .collect();
        let is_changed = |name: &str| all.iter().any(|it| it.place().1 == name);
        let runs = present
            .chunk_by(|a, b| is_changed(a) && is_changed(b))
            .filter(|run| run.len() >= OUT_OF_STEP);
        let followers: Vec<_> = runs.flat_map(|run| &run[1..]).collect();
        let is_selector = |it: &Discrepancy<'_>| {
            schema.field(it.place().1).is_some_and(|field| selects(schema, field))
        };
        let is_gated = |it: &Discrepancy<'_>| {
            it.change.kind != ChangeKind::Changed && matches!(it.path.last(), Some(Step::Field(_)))
        };
        let is_reselected = all.iter().any(is_selector);
        all.iter()
            .filter(|it| !(followers.contains(&&it.place().1) || is_reselected && is_gated(it)))
            .collect()
    }

    fn kind(&self, found: &Discrepancy<'_>) -> FaultKind {
        match self.purpose {
            Purpose::Reading => FaultKind::Misread,
            _ if found.change.is_spelling => FaultKind::Respelt,
            _ => FaultKind::Damaged,
        }
    }

    /// A cause with what the discrepancy shows.
    pub(super) fn cause(&self, topic: Topic, found: &Discrepancy<'_>) -> Cause {
        let (Change { path, old, new, .. }, kind) = (&found.change, self.kind(found));
        let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("absent"));
        let message = match kind {
            FaultKind::Misread => format!("the wrong value was read for {path}"),
            FaultKind::Respelt => format!("the output means the same, in other bytes: {path}"),
            _ if found.change.kind == ChangeKind::Added => format!("the output gains {path}"),
            _ if found.change.kind == ChangeKind::Removed => {
                format!("the output lacks {path}")
            }
            _ => format!("the output has another {path}"),
        };
        let is_new_item = found.change.old_path.is_none();
        Cause::new(kind, topic, message)
            .showing(old, new)
            .at(&found.path[..found.path.len() - usize::from(is_new_item)])
    }

    pub(super) fn of_field(&self, found: &Discrepancy<'_>) -> Cause {
        let (Discrepancy { path, change, .. }, difference) = (found, difference_of(found));
        let is_of_an_item = matches!(difference, Difference::Lost | Difference::Added);
        let subject = without_indices(path, "") + if is_of_an_item { "[]" } else { "" };
        let cause = self.cause(Topic::new(subject, difference), found);
        let root = if change.old_path.is_some() { self.ours } else { self.theirs };
        let type_name =
            path.get(..2).and_then(|item| root.get(item).ok()?.as_record()?.schema().type_name());
        let is_of_any_type = matches!(path.get(2), Some(Step::Field("type")))
            || matches!(found.old, Value::Name(_)) && path.len() == 3;
        let cause = match type_name.filter(|_| !is_of_any_type) {
            Some(type_name) => cause.narrowed_to(without_indices(path, type_name)),
            // A library that knows no chunk of some era loses many lists at once.
            None if difference == Difference::Lost
                && !matches!(
                    path[0],
                    Step::Field(
                        "tiles" | "unknown_chunks" | "fragments" | "wmo_paths" | "wmo_placements"
                    )
                ) =>
            {
                cause.among("what a list holds")
            }
            None => cause,
        };
        self.classed(cause, found)
    }

    /// Blames what is odd about the value, if anything is. A report undoes that if plain values of
    /// the field fare no better.
    fn classed(&self, cause: Cause, found: &Discrepancy<'_>) -> Cause {
        let (Discrepancy { old, change, .. }, (owner, field)) = (found, found.place());
        let Some(record) = self
            .ours
            .get(owner)
            .ok()
            .filter(|_| change.kind == ChangeKind::Changed && !change.is_spelling)
        else {
            return cause;
        };
        if let Some(class) = class_of(old) {
            return cause.narrowed_to(class);
        } else if matches!(old, Value::Reference(Reference::Id(_))) {
            return cause.among("references");
        } else if ValueKind::of(old) == Some(ValueKind::Unlisted) {
            let subject = format!("unlisted values of {}", cause.topic.subject);
            return cause.narrowed_to(subject).among("unlisted values");
        }
        let is_odd = |string: Value<'_>| ValueKind::of(&string) == Some(ValueKind::OtherBytes);
        let has_odd_string = || {
            self.ours
                .get("layout.strings")
                .is_ok_and(|all| all.as_list().is_some_and(|all| all.iter().any(is_odd)))
        };
        match record.get(&format!("layout.{field}")) {
            _ if !is_name(old) => cause,
            Ok(Value::Integer(_)) => cause.narrowed_to("names that start inside a string"),
            _ if has_odd_string() => cause.narrowed_to("names after one that is not ASCII"),
            _ => cause,
        }
    }
}

fn difference_of(Discrepancy { change, path, old, new }: &Discrepancy<'_>) -> Difference {
    let texts = old.as_bytes().zip(new.as_bytes());
    match (change.kind, &path[..]) {
        _ if change.is_spelling => Difference::Value,
        (ChangeKind::Reordered, _) => Difference::Order,
        (ChangeKind::Removed, [_, _]) => Difference::Lost,
        (ChangeKind::Added, [_, _]) => Difference::Added,
        (ChangeKind::Removed | ChangeKind::Added, [.., Step::Index(_)]) => Difference::Length,
        _ if texts.is_some_and(|(old, new)| old != new && old.eq_ignore_ascii_case(new)) => {
            Difference::Case
        }
        _ => Difference::Value,
    }
}

fn is_miscounted(found: &Discrepancy<'_>) -> bool {
    found.change.more > 100 && difference_of(found) == Difference::Length
}

fn is_name(value: &Value<'_>) -> bool {
    matches!(value, Value::Name(_) | Value::Reference(Reference::Name(_)))
}

/// What is odd about a value, which is then more likely to be the cause than its field is.
pub(super) fn class_of(value: &Value<'_>) -> Option<&'static str> {
    Some(match ValueKind::of(value)? {
        ValueKind::NotFinite => "NaNs and infinities",
        ValueKind::NegativeZero => "negative zeros",
        ValueKind::OtherBytes if value.as_bytes()?.contains(&0) => "strings with a NUL",
        ValueKind::OtherBytes => "strings that are not ASCII",
        _ => return None,
    })
}

/// `fragments[3].positions[0][1]` as `fragments[mesh].positions`, if the item's type is `mesh`.
fn without_indices(path: &[Step], type_name: &str) -> String {
    let end = path.iter().rposition(|step| matches!(step, Step::Field(_))).map_or(0, |at| at + 1);
    let end = if type_name.is_empty() { end } else { end.max(2) };
    let steps = path[..end].iter().enumerate().map(|(at, step)| match step {
        Step::Field(name) => format!("{}{name}", if at == 0 { "" } else { "." }),
        _ => format!("[{}]", if at == 1 { type_name } else { "" }),
    });
    steps.collect()
}
