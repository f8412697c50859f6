//! Changes to a value in memory that heed no rule, so that many leave one which no file can hold.

use worldcodec::tree::{Path, Record, Reference, Schema, Tree, Type, Value};
use worldcodec::wld::Wld;
use worldcodec::{Document, Name, Result};

use super::edits;
use crate::entropy::Entropy;

/// A value that was put at a path.
pub(crate) struct Assignment {
    pub(crate) path: Path,
    pub(crate) ty: Type,
    pub(crate) old: Value<'static>,
    pub(crate) new: Value<'static>,
}

/// Makes one change through the library's interface, or gives its refusal.
pub(crate) fn tamper(
    entropy: &mut Entropy<'_, '_>,
    document: &mut Document,
) -> Result<Option<Assignment>> {
    match (entropy.below(8), &mut *document) {
        (5, _) => edits::of_an_item(entropy, document).apply(document)?,
        (6 | 7, Document::Wld(wld)) => with_fragments(entropy, wld)?,
        (6, Document::Wdl(map)) => {
            map.move_by(entropy.below(3) as i8 - 1, entropy.below(2) as i8)?
        }
        (6, Document::Scn(scene)) if !scene.sections.is_empty() => {
            let [from, to] = [(); 2].map(|()| entropy.below(scene.sections.len()));
            scene.sections[to].body = scene.sections[from].body.clone();
        }
        _ => return by_path(entropy, document),
    }
    Ok(None)
}

fn with_fragments(entropy: &mut Entropy<'_, '_>, wld: &mut Wld) -> Result<()> {
    let count = wld.fragments().len();
    let [this, other] = [(); 2].map(|()| entropy.below(count));
    // Nothing refers to the last.
    let this = if entropy.one_in(3) { count.saturating_sub(1) } else { this };
    let Some(id) = wld.fragments().get(this).map(|it| it.id()) else { return Ok(()) };
    let body = wld.fragments()[other].body.clone();
    match entropy.below(8) {
        0 => drop(wld.push(body)),
        1 => drop(wld.insert(this, body)?),
        2 => wld.get_mut(id).expect("it was listed").body = body,
        3 => wld.fragments_mut().swap(this, other),
        4 => drop(wld.remove_with_parts([id])?),
        5 => wld.rename(id, wld.fragments()[other].name().cloned().unwrap_or_default())?,
        _ => drop(wld.remove(id)?),
    }
    Ok(())
}

fn by_path(entropy: &mut Entropy<'_, '_>, document: &mut Document) -> Result<Option<Assignment>> {
    let fragments = if let Document::Wld(wld) = document { wld.fragments().len() } else { 0 };
    let mut maker = Maker { entropy, fragments };
    let (path, ty, old) = maker.any_part(document.tree());
    let (Some(item), Some(items), false) = (ty.item(), old.as_list(), maker.entropy.one_in(4))
    else {
        let new = maker.instead_of(&old, &ty);
        document.set_at(&path, new.clone())?;
        return Ok(Some(Assignment { path, ty, old, new }));
    };
    let place = path.join(maker.entropy.below(items.len() + 1));
    let new = match items.get(maker.entropy.below(items.len())) {
        Some(Value::Record(twin)) if maker.entropy.one_in(2) => maker.akin_to(&twin),
        twin => twin.unwrap_or_else(|| maker.any(item)),
    };
    match maker.entropy.below(4) {
        0 => document.remove_at(&place)?,
        1 => document.set_at(&place, new)?,
        _ => document.insert_at(&place, new)?,
    }
    Ok(None)
}

struct Maker<'r, 'a, 'b> {
    entropy: &'r mut Entropy<'a, 'b>,
    /// References aim at and just past these.
    fragments: usize,
}

impl Maker<'_, '_, '_> {
    /// Goes down from the root, mostly to a field of a record.
    fn any_part(&mut self, root: Value<'_>) -> (Path, Type, Value<'static>) {
        let (mut path, mut ty, mut value) = (Path::default(), Type::Nothing, root);
        loop {
            match &value {
                Value::Record(record) => {
                    let fields: Vec<_> = record.meaning().collect();
                    // Few fields are absent, and most of a map's lists are empty.
                    let picks = [(); 3].map(|()| self.entropy.pick(&fields));
                    let is_empty = |it: &Value<'_>| it.as_list().is_some_and(|it| it.is_empty());
                    let filled = picks.iter().flatten().find(|(_, it)| !is_empty(it));
                    let absent = picks.iter().flatten().find(|(_, it)| it.is_absent());
                    let Some((field, part)) = absent.or(filled).copied().or(picks[0]) else {
                        break;
                    };
                    (path, ty, value) = (path.join(field.name()), *field.ty(), part.clone());
                }
                Value::List(list) if !list.is_empty() && !self.entropy.one_in(4) => {
                    let index = self.entropy.below(list.len());
                    let item = list.get(index).expect("it is in range");
                    (path, ty, value) = (path.join(index), *ty.item().unwrap_or(&ty), item);
                }
                _ => break,
            }
        }
        (path, ty, value.detach())
    }

    /// The same record but for one field, such as a tile at another place.
    fn akin_to(&mut self, record: &Record<'static>) -> Value<'static> {
        let chosen = self.entropy.below(record.fields().len().min(3));
        let fields = record.fields().enumerate().map(|(index, (field, value))| {
            if index == chosen { self.instead_of(&value, field.ty()) } else { value }
        });
        Value::Record(Record::new(record.schema(), fields.collect::<Vec<_>>()))
    }

    fn instead_of(&mut self, old: &Value<'static>, ty: &Type) -> Value<'static> {
        match (old, self.entropy.below(8)) {
            (Value::Absent, _) => self.any(ty),
            (_, 0) => Value::Absent,
            (&Value::Integer(old), 1 | 2) => Value::Integer(old + [1, -1][self.entropy.below(2)]),
            (&Value::Integer(old), 3) => Value::Integer(old ^ 1 << self.entropy.below(16)),
            (Value::List(items), 1..4) if !items.is_empty() => {
                let len = self.edge_length(if ty.is_numeric() { 16 } else { 8 });
                Vec::from_iter(items.iter()).into_iter().cycle().take(len).collect()
            }
            _ => self.any(ty),
        }
    }

    /// Mostly short, and now and then just about what a count of up to so many bits can hold.
    fn edge_length(&mut self, most_bits: u32) -> usize {
        let limit: usize = match self.entropy.below(24) {
            20 | 21 => 1 << 8,
            22 => 1 << most_bits.min(10),
            23 => 1 << most_bits,
            roll => return roll % 5,
        };
        limit + 1 - self.entropy.below(4)
    }

    fn text(&mut self) -> Vec<u8> {
        let letters = [&b"A"[..], b"Ab", b"\\\"/", b"\xDC\xFF", b"A\0"][self.entropy.below(5)];
        letters.iter().copied().cycle().take(self.edge_length(16)).collect()
    }

    fn name(&mut self) -> Name {
        match self.entropy.one_in(8) {
            true => Name::unresolved([1, -1, -9, -4000][self.entropy.below(4)]),
            false => self.text().as_slice().into(),
        }
    }

    fn any(&mut self, ty: &Type) -> Value<'static> {
        let roll = self.entropy.below(12);
        match *ty {
            Type::Bool => Value::Bool(roll % 2 == 1),
            Type::Integer { min, max, .. } if roll >= 8 => {
                Value::Integer([min, max, min - 1, max + 1][roll - 8])
            }
            Type::Integer { .. } | Type::Id => Value::Integer(roll as i64 % 6),
            Type::Enum(_) => Value::Integer(self.entropy.below(16) as i64),
            Type::Float => Value::Float(self.entropy.wild_float()),
            Type::Text => Value::Text(self.text().into()),
            Type::Name => self.name().into(),
            Type::Reference { markers, .. } => Value::from(match (roll, markers.first()) {
                (0, _) => Reference::None,
                (1, Some(marker)) => Reference::Marker(marker),
                (1..4, _) => Reference::Name(std::borrow::Cow::Owned(self.name())),
                (4..8, _) => Reference::Dangling((self.fragments + roll - 4) as u32),
                _ => Reference::Id(self.entropy.below(self.fragments + 2) as u32),
            }),
            Type::List { item, len, .. } => {
                // One item stands for all, or a map's heights would cost a thousand choices.
                std::iter::repeat_n(self.any(item), len.unwrap_or(roll % 4)).collect()
            }
            Type::Record(schema) => self.record(schema),
            _ => Value::Absent,
        }
    }

    /// Its numbers are in range, so that it is not refused for those.
    fn record(&mut self, schema: &'static Schema) -> Value<'static> {
        let values = schema.fields().iter().map(|field| match field.ty() {
            _ if field.is_spelling() || (field.is_optional() && self.entropy.one_in(2)) => {
                Value::Absent
            }
            Type::Integer { .. } => Value::Integer(self.entropy.below(5) as i64),
            ty => self.any(ty),
        });
        Value::Record(Record::new(schema, values.collect::<Vec<_>>()))
    }
}
