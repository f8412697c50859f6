//! The fields of a file, each under the name that it has in any file.

use worldcodec::Format;
use worldcodec::tree::{Field, Purpose, Record, Schema, Step, Type, Value};

/// Keys of the root that only repeat how the file was read.
pub(crate) const PREAMBLE: [&str; 3] = ["format", "schema", "expansion"];
/// Of a longer list, only this many items at each end are looked into.
const MOST_ITEMS: usize = 400;

/// One field of one record.
pub struct Site<'s, 'a> {
    /// As in `fragments[mesh].triangles[].flags`.
    pub name: &'s str,
    /// Where it is in this file.
    pub path: &'s [Step],
    /// The file.
    pub root: &'s Value<'a>,
    /// The record that has it.
    pub record: &'s Record<'a>,
    /// Which field of that it is.
    pub field: &'static Field,
    /// What it holds, which may be absent.
    pub value: &'s Value<'a>,
}

impl Site<'_, '_> {
    /// The values of the other fields that select its record's layout.
    pub fn variant(&self) -> String {
        let declared = self.record.schema().declaration().iter();
        let selectors = declared.filter(|it| {
            matches!(it.purpose, Purpose::Selector(_)) && it.name != self.field.name()
        });
        selectors
            .filter_map(|it| {
                Some(format!("with {} {} ", it.name, self.record.get(it.name).as_integer()?))
            })
            .collect()
    }

    /// Whether all that is in it is visited, if it is a list of records.
    pub fn is_looked_through(&self) -> bool {
        self.field.ty().is_numeric()
            || self.value.as_list().is_none_or(|it| it.len() <= 2 * MOST_ITEMS)
    }

    /// Whether it is a colour, or a list of them, whose channels are the bytes of one number.
    pub fn is_packed_colour(&self) -> bool {
        let (name, ty) = (self.field.name(), self.field.ty());
        (name.contains("color") || name == "tint")
            && matches!(ty.item().unwrap_or(ty), Type::Integer { .. })
            && width(ty) == Some(32)
    }
}

/// Whether a field holds something of the file, and is not a label of the JSON form.
fn is_content(field: &Field) -> bool {
    let is_label =
        ["type", "allow_renumbering"].contains(&field.name()) || PREAMBLE.contains(&field.name());
    !is_label && !field.is_spelling() && !matches!(field.ty(), Type::Id)
}

/// Visits each field that has content, a list or a record before what is in it.
pub fn each_site<'a>(root: &Value<'a>, mut visit: impl FnMut(&Site<'_, 'a>)) {
    below([root; 2], &mut String::new(), &mut Vec::new(), &mut visit);
}

fn below<'a>(
    [root, value]: [&Value<'a>; 2],
    name: &mut String,
    path: &mut Vec<Step>,
    visit: &mut dyn FnMut(&Site<'_, 'a>),
) {
    let end = name.len();
    match value {
        Value::Record(record) => {
            for (field, value) in record.meaning().filter(|(field, _)| is_content(field)) {
                name.extend([if end == 0 { "" } else { "." }, field.name()]);
                path.push(field.name().into());
                visit(&Site { name, path, root, record, field, value: &value });
                if !field.ty().is_numeric() {
                    below([root, &value], name, path, visit);
                }
                path.pop();
                name.truncate(end);
            }
        }
        Value::List(list) => {
            let last = list.len().saturating_sub(MOST_ITEMS).max(MOST_ITEMS)..list.len();
            for (index, item) in
                (0..MOST_ITEMS).chain(last).map_while(|at| Some((at, list.get(at)?)))
            {
                let type_name = item.as_record().and_then(|it| it.schema().type_name());
                name.extend(["[", type_name.unwrap_or_default(), "]"]);
                path.push(index.into());
                below([root, &item], name, path, visit);
                path.pop();
                name.truncate(end);
            }
        }
        _ => {}
    }
}

/// Visits each field that a file of this format can have, under the name that it has as a site.
pub fn each_field(format: Format, mut visit: impl FnMut(&str, &'static Schema, &'static Field)) {
    let mut left = vec![(String::new(), *format.tree_type())];
    while let Some((name, ty)) = left.pop() {
        match ty {
            Type::Record(schema) => {
                for field in schema.fields().iter().filter(|it| is_content(it)) {
                    let name =
                        format!("{name}.{}", field.name()).trim_start_matches('.').to_owned();
                    visit(&name, schema, field);
                    left.push((name, *field.ty()));
                }
            }
            Type::List { item: Type::Union(schemas), .. } => {
                left.extend(schemas().iter().map(|it| {
                    (format!("{name}[{}]", it.type_name().unwrap_or_default()), Type::Record(it))
                }));
            }
            Type::List { item, .. } => left.push((name + "[]", *item)),
            _ => {}
        }
    }
}

/// The name of the field at `path` of a file.
pub(crate) fn name_at(root: &Value<'_>, path: &[Step]) -> String {
    let item =
        path.get(..2).and_then(|item| root.get(item).ok()?.as_record()?.schema().type_name());
    let steps = path.iter().enumerate().map(|(at, step)| match step {
        Step::Field(name) => format!("{}{name}", if at == 0 { "" } else { "." }),
        _ => format!("[{}]", item.filter(|_| at == 1).unwrap_or_default()),
    });
    steps.collect::<String>().trim_end_matches("[]").into()
}

/// How many bits a number of this type has, or each number in a list of it.
pub fn width(ty: &Type) -> Option<u32> {
    match *ty {
        Type::Bool => Some(1),
        Type::Integer { min, max, .. } => Some((max - min + 1).ilog2()),
        Type::Float => Some(32),
        Type::Enum(names) => width(names.number_type()),
        Type::List { item, .. } => width(item),
        _ => None,
    }
}

/// The bits of a number, with the sign extended.
pub fn bits_of(value: &Value<'_>) -> Option<u32> {
    match *value {
        Value::Bool(truth) => Some(truth.into()),
        Value::Float(number) => Some(number.to_bits()),
        _ => value.as_integer().map(|number| number as u32),
    }
}

/// The number of this type that has the low bits of `bits`.
pub fn from_bits(ty: &Type, bits: u32) -> Value<'static> {
    match *ty {
        Type::Bool => (bits & 1 == 1).into(),
        Type::Float => f32::from_bits(bits).into(),
        Type::Integer { min, max, .. } => {
            ((i64::from(bits) - min).rem_euclid(max - min + 1) + min).into()
        }
        Type::Enum(names) => {
            Value::Enum(from_bits(names.number_type(), bits).as_integer().unwrap_or(0), names)
        }
        Type::List { item, .. } => from_bits(item, bits),
        _ => Value::Absent,
    }
}
