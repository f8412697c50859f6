//! Makes a value of any type from its declaration, so that it has an encoding whatever is chosen.

use worldcodec::Name;
use worldcodec::tree::{Declared, Purpose, Record, Reference, Schema, Type, Value};

use super::filler::Filler;
use super::usual::is_usually_null;

impl Filler<'_, '_, '_> {
    /// `place` is the record and field that it is for. `argument` is what that record hands down,
    /// such as a version.
    pub(super) fn value(
        &mut self,
        place: Option<(&Schema, &str)>,
        ty: &Type,
        argument: u32,
    ) -> Value<'static> {
        let (format, usual) = (self.format, place.filter(|_| self.script.is_ordinary));
        if let Some(value) =
            usual.and_then(|(schema, field)| self.ordinary(format, schema, field, ty))
        {
            return value;
        }
        let is_null =
            |(schema, field)| !self.script.is_linked && is_usually_null(format, schema, field);
        match *ty {
            Type::Name if usual.is_some_and(is_null) => Name::NONE.into(),
            Type::Reference { .. } if usual.is_some_and(is_null) => Reference::None.into(),
            Type::Bool => (self.bits() & 1 == 1).into(),
            Type::Integer { min, max, .. } => wrapped(self.bits(), min, max).into(),
            Type::Float => self.float().into(),
            Type::Enum(names) => match self.listed(names.values().len()) {
                Some(index) => names.values().nth(index).map(|(_, number)| number).into(),
                None => self.value(None, names.number_type(), 0),
            },
            Type::Text => Value::Text(self.text().into()),
            Type::Name => self.name().map_or(Name::NONE, |text| text.as_slice().into()).into(),
            Type::Reference { targets, markers, .. } => self.reference(targets, markers).into(),
            Type::List { item, len, .. } => {
                let len = len.unwrap_or_else(|| self.count() as usize);
                (0..len).map(|_| self.value(place, item, argument)).collect()
            }
            Type::Record(schema) => self.record(schema, argument),
            _ => Value::Absent,
        }
    }

    fn reference(&mut self, targets: &[u32], markers: &[&'static str]) -> Reference<'static> {
        let kinds = || ["reference"].iter().chain(markers).map(ToString::to_string).collect();
        let choice = if markers.is_empty() { 0 } else { self.variant("Volume".into(), kinds()) };
        match choice.checked_sub(1) {
            Some(marker) => Reference::Marker(markers[marker]),
            None => self.target(targets).map_or(Reference::None, Reference::Id),
        }
    }

    pub(super) fn record(&mut self, schema: &'static Schema, argument: u32) -> Value<'static> {
        let mut made = Vec::new();
        for field in schema.declaration() {
            let requirement = field.requirement(&made, argument);
            made.push(match (requirement.len, field.ty.item()) {
                _ if !requirement.is_present => Value::Absent,
                (Some(len), Some(item)) => (0..len)
                    .map(|_| self.value(Some((schema, field.name)), item, requirement.argument))
                    .collect(),
                _ => self.field(schema, field, requirement.argument),
            });
        }
        let take = |name: &str| match schema.declaration().iter().position(|it| it.name == name) {
            Some(index) => made[index].clone(),
            None => schema.type_name().filter(|_| name == "type").into(),
        };
        Record::new(schema, schema.fields().iter().map(|field| take(field.name()))).into()
    }

    fn field(&mut self, schema: &Schema, field: &Declared, argument: u32) -> Value<'static> {
        match field.purpose {
            Purpose::Count => self.count().into(),
            Purpose::Flags(gates) => self.flags(schema, gates).into(),
            Purpose::Selector(values) => {
                let (values, label) = (values(), format!("{}.{}", schema.name(), field.name));
                let names = values.iter().map(|&value| variant_name(field.ty, value)).collect();
                values[self.variant(label, names)].into()
            }
            _ => self.value(Some((schema, field.name)), field.ty, argument),
        }
    }
}

fn variant_name(ty: &Type, value: i64) -> String {
    match ty {
        Type::Enum(names) => {
            names.name_of(value).unwrap_or_else(|| format!("{}({value})", names.name()))
        }
        _ => value.to_string(),
    }
}

/// The low bits of `bits`, as a number of the type that runs from `min` to `max`.
fn wrapped(bits: u32, min: i64, max: i64) -> i64 {
    (i64::from(bits) - min).rem_euclid(max - min + 1) + min
}
