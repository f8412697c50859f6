//! Traces the differences between two trees to their causes, and leaves the symptoms out.

pub(super) mod scn;
pub(super) mod wdl;
pub(super) mod wld;

use std::collections::HashSet;

use worldcodec::diff::{Change, ChangeKind, Options, each_change};
use worldcodec::tree::{Path, Reference, Step, Value};

use super::{Charge, FaultKind};
use crate::Case;
use crate::census::records::{name_of, selects};
use crate::census::values::Kind;

/// So many fields in a row are not each wrong: the first has put the others out of step.
const OUT_OF_STEP: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Their tree is an account of the input, and may leave things out.
    Reading,
    /// Their tree is that of a file which they wrote.
    Writing { has_other_causes: bool },
}

/// What is wrong with a file's framing, and the file with that put right.
pub(super) struct Salvage {
    pub charges: Vec<Charge>,
    pub mended: Vec<u8>,
}

pub(super) struct Comparison<'a> {
    pub ours: &'a Value<'a>,
    pub theirs: &'a Value<'a>,
    pub purpose: Purpose,
    pub case: &'a Case,
}

/// A change, with its path in our tree if it has one there, and its two values.
struct Difference<'a> {
    change: Change,
    path: Path,
    old: Value<'a>,
    new: Value<'a>,
}

impl Difference<'_> {
    /// The record that it is in, and the field of that.
    fn place(&self) -> (&[Step], &'static str) {
        let fields = self.path.iter().enumerate().filter_map(|(at, step)| match step {
            Step::Field(name) => Some((at, *name)),
            _ => None,
        });
        let mut fields = fields.peekable();
        let mut place = (0, "");
        while let Some((at, name)) = fields.next() {
            place = (at, name);
            if name == "layout" {
                place.1 = fields.peek().map_or(name, |(_, key)| key);
                break;
            }
        }
        (&self.path[..place.0], place.1)
    }
}

/// Whether it is about a fragment as a whole.
pub(super) fn is_of_a_size(charge: &Charge) -> bool {
    matches!(charge.path.as_deref(), Some([Step::Field("fragments"), _]))
}

impl<'a> Comparison<'a> {
    /// One for each cause.
    pub(super) fn charges(&self) -> Vec<Charge> {
        let (spelling, meaning): (Vec<_>, Vec<_>) =
            self.differences().into_iter().partition(|it| it.change.is_spelling);
        let mut charges = Vec::new();
        let is_gone =
            |it: &Difference<'_>| it.change.kind == ChangeKind::Removed && it.path.len() == 2;
        let has_lost_a_record = meaning.iter().any(is_gone);
        let has_other_strings = spelling.iter().any(|it| it.place() == (&[], "strings"));
        for in_record in meaning.chunk_by(|a, b| a.place().0 == b.place().0) {
            for difference in self.independent(in_record) {
                charges.extend(match difference.path[..] {
                    _ if has_lost_a_record
                        && matches!(difference.old, Value::Reference(Reference::Id(_))) =>
                    {
                        None
                    }
                    _ if has_other_strings && is_name(&difference.old) => {
                        Some(self.classed(
                            self.charge("the strings of the pool", difference),
                            difference,
                        ))
                    }
                    [Step::Field("sections")] | [Step::Field("sections"), _] => {
                        scn::of_section(self, difference)
                    }
                    _ => wdl::of_tile(self, difference).or_else(|| Some(self.of_field(difference))),
                });
            }
        }
        let changed: HashSet<_> = meaning.iter().map(Difference::place).collect();
        let (in_file, in_records): (Vec<_>, Vec<_>) =
            spelling.iter().partition(|it| it.place().0.is_empty());
        let respelt = in_records
            .into_iter()
            .filter(|it| !changed.contains(&it.place()) && it.place().1 != "padding");
        charges.extend(respelt.map(|difference| self.of_field(difference)));
        let has_causes =
            !charges.is_empty() || self.purpose == Purpose::Writing { has_other_causes: true };
        let is_symptom = |key: &str| match key {
            "max_fragment_size" => has_causes,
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
        charges.extend(
            in_file
                .iter()
                .filter(|it| !is_symptom(it.place().1))
                .map(|it| wdl::of_chunks(self.of_field(it), it)),
        );
        let mut names = HashSet::new();
        charges.retain(|charge| names.insert(charge.cause.name.clone()));
        charges
    }

    fn differences(&self) -> Vec<Difference<'a>> {
        let (mut all, is_reading) = (Vec::new(), self.purpose == Purpose::Reading);
        let _ = each_change(
            self.ours,
            self.theirs,
            &Options::new().partial(is_reading),
            |change| {
                let at = |root: &Value<'a>, path: &Option<Path>| {
                    path.as_ref().and_then(|it| root.get(it).ok()).unwrap_or_default()
                };
                let (old, new) =
                    (at(self.ours, &change.old_path), at(self.theirs, &change.new_path));
                // Most languages print every NaN alike.
                let is_any_nan = matches!((&old, &new), (Value::Float(a), Value::Float(b)) if a.is_nan() && b.to_bits() == f32::NAN.to_bits());
                if !(is_reading && is_any_nan) {
                    let path =
                        change.old_path.clone().or(change.new_path.clone()).unwrap_or_default();
                    all.push(Difference { change, path, old, new });
                }
            },
        );
        all
    }

    /// Those of a record's differences that do not follow from another.
    fn independent<'d>(&self, all: &'d [Difference<'a>]) -> Vec<&'d Difference<'a>> {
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
        let is_selector = |it: &Difference<'_>| {
            schema.field(it.place().1).is_some_and(|field| selects(schema, field))
        };
        let is_gated = |it: &Difference<'_>| {
            it.change.kind != ChangeKind::Changed && matches!(it.path.last(), Some(Step::Field(_)))
        };
        let is_reselected = all.iter().any(is_selector);
        all.iter()
            .filter(|it| !(followers.contains(&&it.place().1) || is_reselected && is_gated(it)))
            .collect()
    }

    fn kind(&self, difference: &Difference<'_>) -> FaultKind {
        match self.purpose {
            Purpose::Reading => FaultKind::Misread,
            _ if difference.change.is_spelling => FaultKind::Respelt,
            _ => FaultKind::Damaged,
        }
    }

    /// A charge called `name`, with what the difference shows.
    fn charge(&self, name: &str, difference: &Difference<'_>) -> Charge {
        let (Change { path, old, new, .. }, kind) = (&difference.change, self.kind(difference));
        let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("absent"));
        let message = match kind {
            FaultKind::Misread => format!("the wrong value was read for {path}"),
            FaultKind::Respelt => format!("the output means the same, in other bytes: {path}"),
            _ if difference.change.kind == ChangeKind::Added => format!("the output gains {path}"),
            _ if difference.change.kind == ChangeKind::Removed => {
                format!("the output lacks {path}")
            }
            _ => format!("the output has another {path}"),
        };
        let is_new_item = difference.change.old_path.is_none();
        Charge::new(kind, name, message)
            .showing(old, new)
            .at(&difference.path[..difference.path.len() - usize::from(is_new_item)])
    }

    fn of_field(&self, difference: &Difference<'_>) -> Charge {
        let Difference { path, change, .. } = difference;
        let root = if change.old_path.is_some() { self.ours } else { self.theirs };
        let fate = match (change.kind, path.len()) {
            (ChangeKind::Removed, 2) if !change.is_spelling => " is lost",
            (ChangeKind::Added, 2) if !change.is_spelling => " is added",
            _ => "",
        };
        let item = if fate.is_empty() { "" } else { "[]" };
        let charge = self.charge(&(without_indices(path, "") + item + fate), difference);
        let type_name =
            path.get(..2).and_then(|item| root.get(item).ok()?.as_record()?.schema().type_name());
        let charge = match type_name
            .filter(|_| !matches!(path.get(2), Some(Step::Field("type" | "name"))))
        {
            Some(type_name) => charge.narrowed(|_| without_indices(path, type_name) + fate),
            None => charge,
        };
        self.classed(charge, difference)
    }

    /// Blames what is odd about the value, if anything is. A report undoes that if plain values of
    /// the field fare no better.
    fn classed(&self, charge: Charge, difference: &Difference<'_>) -> Charge {
        let (Difference { old, change, .. }, (owner, field)) = (difference, difference.place());
        let Some(record) = self
            .ours
            .get(owner)
            .ok()
            .filter(|_| change.kind == ChangeKind::Changed && !change.is_spelling)
        else {
            return charge;
        };
        if let Some(class) = class_of(old) {
            let mut charge = charge.narrowed(|_| class.into());
            let entry = record
                .as_record()
                .zip(Kind::of(old))
                .map(|(it, kind)| kind.entry(self.case.format, name_of(it.schema()), field));
            charge.cause.trace.shape = entry.map(|entry| entry.to_string());
            return charge;
        }
        let is_odd = |string: Value<'_>| Kind::of(&string) == Some(Kind::OtherBytes);
        let has_odd_string = || {
            self.ours
                .get("layout.strings")
                .is_ok_and(|all| all.as_list().is_some_and(|all| all.iter().any(is_odd)))
        };
        match record.get(&format!("layout.{field}")) {
            _ if !is_name(old) => charge,
            Ok(Value::Integer(_)) => charge.narrowed(|_| "names that start inside a string".into()),
            _ if has_odd_string() => {
                charge.narrowed(|_| "names after one that is not ASCII".into())
            }
            _ => charge,
        }
    }
}

fn is_name(value: &Value<'_>) -> bool {
    matches!(value, Value::Name(_) | Value::Reference(Reference::Name(_)))
}

/// What is odd about a value, which is then more likely to be the cause than its field is.
fn class_of(value: &Value<'_>) -> Option<&'static str> {
    Some(match Kind::of(value)? {
        Kind::Unlisted => "unlisted values",
        Kind::NotFinite => "NaNs and infinities",
        Kind::NegativeZero => "negative zeros",
        Kind::OtherBytes if value.as_bytes()?.contains(&0) => "strings with a NUL",
        Kind::OtherBytes => "strings that are not ASCII",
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
