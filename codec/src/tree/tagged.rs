//! The view of a fragment or a section: its own leading fields, then those of the record in it.

use super::implement::*;

pub(crate) const TYPE: Field = Field::required("type", &Type::Text);

/// A schema for each of `bodies`, with `leading` in front and one more spelling under `layout`.
///
/// This runs once for each format, and what it makes lasts as long as the program.
pub(crate) fn schemas(
    bodies: &[(&'static str, &'static Type)],
    leading: &[Field],
    spelling: Field,
) -> Vec<Schema> {
    let schema_of = |ty: &'static Type| match ty {
        Type::Record(schema) => Some(*schema),
        _ => None,
    };
    let extend = |&(type_name, ty): &(&'static str, &'static Type)| {
        let body = schema_of(ty)?;
        let (layout, own) = body.fields.split_last()?;
        let layout = schema_of(layout.ty)?;
        let layout = Schema { fields: [layout.fields, &[spelling]].concat().leak(), ..*layout };
        let layout = Field::layout(Box::leak(Type::Record(Box::leak(layout.into())).into()));
        let fields = [leading, own, &[layout]].concat().leak();
        Some(Schema { type_name: Some(type_name), fields, ..*body })
    };
    bodies.iter().map(|body| extend(body).expect("a body is a record with a layout")).collect()
}

/// The field at `index` of `body`. If that is its `layout`, it comes with `spelling` added, as a
/// record of the type that `outer` has there.
#[inline]
pub(crate) fn body_field<'a>(
    outer: &'a impl Fields,
    body: &'a dyn Fields,
    index: usize,
    spelling: &'a impl Node,
) -> Value<'a> {
    let value = body.field(index);
    if !body.schema().fields[index].is_spelling {
        return value;
    }
    let added = spelling.spelling();
    match outer.schema().fields.last().map(|layout| layout.ty) {
        Some(Type::Record(schema)) if !(value.is_absent() && added.is_absent()) => {
            let own =
                (0..schema.fields.len() - 1).map(|at| value.as_record().map(|it| it.field(at)));
            Record::new(schema, own.map(Value::from).chain([added])).into()
        }
        _ => Value::Absent,
    }
}

/// The place in `bodies` of the type that `value` names.
pub(crate) fn ordinal(bodies: &[(&'static str, &Type)], value: &Value<'_>) -> crate::Result<usize> {
    Builder::of(value)?.required_with(TYPE.name, |wanted| {
        let names = bodies.iter().map(|(name, _)| *name);
        let found = names.clone().position(|name| Some(name.as_bytes()) == wanted.as_bytes());
        found.ok_or_else(|| unknown_type(names, wanted.in_words()))
    })
}

/// The error for a `type` that is none of `names`.
#[cold]
pub(crate) fn unknown_type<'n>(
    names: impl Iterator<Item = &'n str>,
    found: impl std::fmt::Display,
) -> crate::Error {
    super::schema::mismatch(format_args!("one of {}", names.collect::<Vec<_>>().join(", ")), found)
}
