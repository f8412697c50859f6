//! Makes a value of any type from its declaration, so that it has an encoding whatever is chosen.

use worldcodec::Name;
use worldcodec::tree::{Declared, Purpose, Record, Reference, Schema, Type, Value};

use super::filler::Filler;
use super::usual::is_usually_null;
use crate::site::from_bits;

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
        if let (Some(place), &Type::Reference { targets, .. }) = (usual, ty)
            && let Some(type_id) = self.asked_target(place, targets)
        {
            return Reference::Id(self.own_target(place.0, &[type_id])).into();
        }
        let is_null =
            |(schema, field)| !self.script.is_linked && is_usually_null(format, schema, field);
        match *ty {
            Type::Name if usual.is_some_and(is_null) => Name::NONE.into(),
            Type::Reference { .. } if usual.is_some_and(is_null) => Reference::None.into(),
            Type::Bool => (self.bits() & 1 == 1).into(),
            Type::Integer { .. } => from_bits(ty, self.bits()),
            Type::Float => self.float().into(),
            Type::Enum(names) => match self.listed(names.values().len()) {
                Some(index) => names.values().nth(index).map(|(_, number)| number).into(),
                None => self.value(None, names.number_type(), 0),
            },
            Type::Text => Value::Text(self.text().into()),
            Type::Name => self.name().map_or(Name::NONE, |text| text.as_slice().into()).into(),
            Type::Reference { targets, markers, .. } => {
                self.reference(usual.map(|it| it.0), targets, markers).into()
            }
            Type::List { item, len, .. } => {
                let mut count = || match place {
                    Some((schema, list)) => self.count_of(schema, list),
                    None => self.count(),
                };
                let len = len.unwrap_or_else(|| count() as usize);
                (0..len).map(|_| self.value(place, item, argument)).collect()
            }
            Type::Record(schema) => self.record(schema, argument),
            _ => Value::Absent,
        }
    }

    /// `user` is the record, if that is an ordinary one.
    fn reference(
        &mut self,
        user: Option<&Schema>,
        targets: &[u32],
        markers: &[&'static str],
    ) -> Reference<'static> {
        let kinds = || ["reference"].iter().chain(markers).map(ToString::to_string).collect();
        let choice = if markers.is_empty() { 0 } else { self.variant("Volume".into(), kinds()) };
        match choice.checked_sub(1) {
            Some(marker) => Reference::Marker(markers[marker]),
            None if let Some(user) = user => Reference::Id(self.own_target(user, targets)),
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
            Purpose::Count => {
                match schema.declaration().iter().find(|it| it.len_text == field.name) {
                    Some(list) => self.count_of(schema, list.name).into(),
                    None => self.count().into(),
                }
            }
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
