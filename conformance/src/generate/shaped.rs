//! Makes a record that has a given shape.

use serde_json::json;
use worldcodec::tree::{Field, FromTree, Record, Reference, Schema, Type, Value};
use worldcodec::wld::Fragment;
use worldcodec::{Format, Name};

use super::filler::Filler;
use super::usual::number_of;
use super::wld::type_name;
use crate::census::records::{Length, bytes_like, name_of, selects, size_of};
use crate::census::{Census, Shape};

/// The lengths among which each remainder modulo 4 is found.
const MANY: std::ops::Range<usize> = 4..8;

/// A name or a reference that leads nowhere.
const NOWHERE: u32 = 99_999;

/// What a shape leaves open: those of the records in it, and the lengths of its strings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice<'s> {
    /// The shape of any record of its type. Others take their plainest.
    pub(crate) inner: Option<&'s Shape>,
    /// Each number gives other lengths.
    pub(crate) attempt: usize,
}

/// The schema of a fragment or a section by its name in a census.
pub(crate) fn variant<T: FromTree>(name: &str) -> Option<&'static Schema> {
    let Type::Union(schemas) = T::tree_type() else { return None };
    schemas().iter().find(|schema| schema.type_name() == Some(name))
}

impl Filler<'_, '_, '_> {
    /// A fragment or a section.
    pub(crate) fn shaped<T: FromTree>(&mut self, shape: &Shape, choice: Choice<'_>) -> Option<T> {
        T::from_tree(&self.shaped_record(variant::<T>(shape.record())?, shape, choice)?).ok()
    }

    /// Adds a fragment of its type's plainest real shape, if there is one, and gives its id.
    pub(super) fn add_plainest(&mut self, type_name: &str) -> Option<u32> {
        let suits = |shape: &&Shape| {
            let is_of_a_region = shape.get("flags").and_then(number_of).unwrap_or(0) & 0x8000 != 0;
            let is_a_skin = shape.get("bone_runs") != Some("none");
            type_name != "mesh"
                || (is_of_a_region, is_a_skin)
                    == (self.mesh_user == "Region", self.mesh_user == "Skins")
        };
        let shape =
            Census::built_in().plainest_first(Format::Wld, type_name).into_iter().find(suits)?;
        let fragment: Fragment = self.shaped(shape, Choice::default())?;
        Some(self.wld.push(fragment.body).0)
    }

    /// Adds a fragment of a type that refers to `used`, in the plainest real shape that can.
    pub(super) fn add_user(&mut self, used: u32, type_id: u32) -> u32 {
        let (name, before) = (type_name(type_id), self.wld.clone());
        for shape in Census::built_in().plainest_first(Format::Wld, name) {
            (self.offer, self.wld) = (Some(used), before.clone());
            let user =
                self.supporting(|filler| filler.shaped::<Fragment>(shape, Choice::default()));
            if let (Some(user), None) = (user, self.offer) {
                return self.wld.push(user.body).0;
            }
        }
        unreachable!("some real {name} has such a reference")
    }

    fn shaped_record(
        &mut self,
        schema: &'static Schema,
        shape: &Shape,
        choice: Choice<'_>,
    ) -> Option<Value<'static>> {
        // Lists that run in parallel need one length, so it is chosen to suit them all if it can.
        let suited = |len: &usize| -> Vec<bool> {
            schema.fields().iter().map(|field| suits(shape, field, *len)).collect()
        };
        let many = MANY.rev().max_by_key(suited)?;
        let mut values = Vec::new();
        for field in schema.fields() {
            let own = shape.get(field.name());
            values.push(match (*field.ty(), own) {
                _ if field.name() == "type" => schema.type_name().into(),
                _ if field.is_spelling() => layout(field, shape)?,
                (_, None) if field.is_optional() => Value::Absent,
                (Type::List { item, len: None, .. }, Some(length)) => {
                    let len = match Length::parse(length)?.count {
                        few @ 0..2 => few,
                        _ => {
                            [many].into_iter().chain(MANY).find(|&len| suits(shape, field, len))?
                        }
                    };
                    let odd = shape.get(&format!("{}[]", field.name()));
                    let part = |index| {
                        self.shaped_part(schema, field, item, odd.filter(|_| index == 0), choice)
                    };
                    (0..len).map(part).collect::<Option<_>>()?
                }
                (_, Some(number)) if selects(schema, field) || field.name() == "type_id" => {
                    number_of(number)?.into()
                }
                (ty, own) => self.shaped_part(schema, field, &ty, own, choice)?,
            });
        }
        Some(Record::new(schema, values).into())
    }

    /// `own` is the trait that the shape has for it, if any.
    fn shaped_part(
        &mut self,
        schema: &'static Schema,
        field: &Field,
        ty: &Type,
        own: Option<&str>,
        choice: Choice<'_>,
    ) -> Option<Value<'static>> {
        let unresolved = || Name::unresolved(-i64::from(NOWHERE));
        Some(match (*ty, own) {
            (Type::Record(inner), _) if !inner.is_plain() => {
                let known = Census::built_in().plainest_first(self.format, name_of(inner));
                let given = choice.inner.filter(|shape| shape.record() == name_of(inner));
                let shape = given
                    .or(known.get(choice.attempt / MANY.len() % known.len().max(1)).copied())?;
                self.shaped_record(inner, shape, choice)?
            }
            (Type::Text, Some("empty")) => "".into(),
            (Type::Text, _) if self.format == Format::Wld => {
                let stem = &"TEXTURE"[..MANY.start + choice.attempt % MANY.len()];
                Value::Text(format!("{stem}.BMP").into_bytes().into())
            }
            (Type::Name, Some("null")) => Name::NONE.into(),
            (Type::Name | Type::Reference { .. }, Some("unresolved")) => unresolved().into(),
            (Type::Reference { .. }, Some("null")) => Reference::None.into(),
            (Type::Reference { .. }, Some("by-name")) => "ELSEWHERE_ACTORDEF".into(),
            (Type::Reference { .. }, Some("dangling")) => Reference::Dangling(NOWHERE).into(),
            (Type::Reference { targets, markers, .. }, own) => {
                match markers.iter().find(|marker| Some(**marker) == own) {
                    Some(marker) => Reference::Marker(marker).into(),
                    None => Reference::Id(self.own_target(schema, targets)).into(),
                }
            }
            (Type::Name, _) => Value::Text(self.name()?.into()),
            _ => self.value(Some((schema, field.name())), ty, 0),
        })
    }
}

/// Whether a list of `len` items has the remainder that `shape` asks of `field`, if it asks one.
fn suits(shape: &Shape, field: &Field, len: usize) -> bool {
    let rest = shape.get(field.name()).and_then(Length::parse).and_then(|length| length.rest);
    rest.is_none() || rest == Length::of(len, field.ty().item().and_then(size_of)).rest
}

fn layout(field: &Field, shape: &Shape) -> Option<Value<'static>> {
    let Type::Record(schema) = field.ty() else { return None };
    let mut layout = json!({});
    for (key, spelling) in
        schema.fields().iter().filter_map(|it| Some((it, shape.spelling(it.name())?)))
    {
        layout[key.name()] = match key.ty() {
            Type::Record(_) => {
                let (bytes, fields) = (bytes_like(spelling, 0xCD)?, shape.get("length%4")?);
                json!({"size_mod_4": (fields.parse::<usize>().ok()? + bytes.len()) % 4, "bytes": bytes})
            }
            Type::List { item: Type::List { .. }, .. } => json!([bytes_like(spelling, 0)?]),
            Type::List { len: None, .. } => json!(bytes_like(spelling, 0)?),
            Type::List { .. } => json!(bytes_like(spelling, 0xCD)?),
            Type::Text => json!(spelling),
            _ => json!(0xCD),
        };
    }
    field.ty().read_json(&layout.to_string()).ok()
}
