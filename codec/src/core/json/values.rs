//! The JSON form of numbers, strings, lists and records.

use super::{Extent, Json, JsonValue, Object, Spelling, Writer};
use crate::core::error::{Result, error};
use crate::core::name::{Name, Repr};
use crate::core::plain::nan_text;
use crate::core::plural::counted;
use crate::core::text::Text;
use crate::core::value::{Key, Record, Value};

macro_rules! json_integers {
    ($($integer:ty),*) => {$(
        impl JsonValue for $integer {
            fn write_json(&self, writer: &mut Writer<'_>) {
                writer.literal(self);
            }

            fn read_json(&mut self, json: Json<'_>) -> Result<()> {
                *self = json.integer().and_then(|wide| wide.try_into().ok()).ok_or_else(|| {
                    json.expected(format_args!("a whole number from {} to {}", Self::MIN, Self::MAX))
                })?;
                Ok(())
            }
        }
    )*};
}
json_integers!(u8, i8, u16, i16, u32, i32);

impl JsonValue for bool {
    fn write_json(&self, writer: &mut Writer<'_>) {
        writer.literal(self);
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = json.source().parse().map_err(|_| json.expected("true or false"))?;
        Ok(())
    }
}

/// JSON has no number for an infinity or a NaN, so they are strings, a NaN with all its bits.
impl JsonValue for f32 {
    fn write_json(&self, writer: &mut Writer<'_>) {
        match *self {
            f32::INFINITY => writer.string("Infinity"),
            f32::NEG_INFINITY => writer.string("-Infinity"),
            nan if nan.is_nan() => writer.string(&nan_text(nan)),
            finite => writer.literal(format_args!("{finite:?}")),
        }
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        let parsed = match json.source() {
            "\"Infinity\"" => Some(f32::INFINITY),
            "\"-Infinity\"" => Some(f32::NEG_INFINITY),
            "\"NaN\"" => Some(f32::from_bits(0x7FC0_0000)),
            source => match source.strip_prefix("\"NaN:0x") {
                Some(bits) => u32::from_str_radix(bits.trim_end_matches('"'), 16)
                    .ok()
                    .map(f32::from_bits)
                    .filter(|float| float.is_nan()),
                None => source.parse().ok().filter(|float: &f32| float.is_finite()),
            },
        };
        let wanted = "a 32-bit float, \"Infinity\", \"-Infinity\" or \"NaN:0x7FC00000\"";
        *self = parsed.ok_or_else(|| json.expected(wanted))?;
        Ok(())
    }
}

impl JsonValue for Text {
    fn write_json(&self, writer: &mut Writer<'_>) {
        writer.latin1(self);
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = json.latin1()?;
        Ok(())
    }
}

/// A string, `null`, or the bare number. Its spelling is its offset, if a search would not find it.
impl JsonValue for Name {
    fn write_json(&self, writer: &mut Writer<'_>) {
        match &self.0 {
            Repr::None => writer.literal("null"),
            Repr::Pooled(pool, offset) => writer.latin1(pool.string_at(*offset)),
            Repr::Unresolved(stored) => writer.literal(stored),
        }
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = if json.is_null() {
            Self::NONE
        } else if json.is_string() {
            json.latin1()?.as_bytes().into()
        } else {
            Self::unresolved(json.integer().ok_or_else(|| json.expected("a name or null"))?)
        };
        Ok(())
    }

    fn spelling(&self) -> Option<Spelling> {
        self.odd_offset().map(Spelling::Number)
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let recorded = Self::resolve(json.pool, json.value()?, 0);
        // After a rename the offset no longer applies.
        if recorded.as_bytes().is_some() && recorded == *self {
            *self = recorded;
        }
        Ok(())
    }
}

impl<T: Value + Default> JsonValue for Option<T> {
    fn write_json(&self, writer: &mut Writer<'_>) {
        match self {
            Some(value) => writer.value(value),
            None => writer.literal("null"),
        }
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        // For a name or a reference, `null` is a value: present, and naming nothing.
        *self = match json.value() {
            Err(_) if json.is_null() => None,
            read => Some(read?),
        };
        Ok(())
    }

    fn extent(&self) -> Extent {
        match self.as_ref().map(T::extent) {
            None => Extent::Absent,
            Some(Extent::Absent) => Extent::Lines,
            Some(extent) => extent,
        }
    }

    fn spelling(&self) -> Option<Spelling> {
        self.as_ref()?.spelling()
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        self.as_mut().map_or(Ok(()), |value| value.respell(json))
    }
}

fn write_items<T: JsonValue>(items: &[T], writer: &mut Writer<'_>) {
    let on_one_line = items.first().is_none_or(|first| first.extent() == Extent::Word);
    writer.list(on_one_line, |writer| items.iter().for_each(|item| writer.item().value(item)));
}

impl<T: Value + Default> JsonValue for Vec<T> {
    fn write_json(&self, writer: &mut Writer<'_>) {
        write_items(self, writer);
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = json.list(Json::value)?;
        Ok(())
    }

    fn extent(&self) -> Extent {
        if self.is_empty() { Extent::Absent } else { Extent::Lines }
    }

    fn spelling(&self) -> Option<Spelling> {
        let is_odd = self.iter().any(|item| item.spelling().is_some());
        is_odd.then(|| Spelling::Each(self.iter().map(T::spelling).collect()))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let mut items = self.iter_mut();
        json.list(|spelling| match items.next() {
            Some(item) if !spelling.is_null() => item.respell(spelling),
            _ => Ok(()),
        })?;
        Ok(())
    }
}

impl<T: Value + Default, const N: usize> JsonValue for [T; N] {
    fn write_json(&self, writer: &mut Writer<'_>) {
        write_items(self, writer);
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = json.list(Json::value)?.try_into().map_err(|items: Vec<T>| {
            error!(Json, "expected {}, found {}", counted(N, "item"), items.len())
        })?;
        Ok(())
    }

    fn extent(&self) -> Extent {
        Extent::Lines
    }
}

impl<T: Record> JsonValue for T {
    fn write_json(&self, writer: &mut Writer<'_>) {
        writer.object(self.is_plain(), |writer| write_fields(self, writer));
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        json.keys(|object| read_fields(self, object))
    }

    fn extent(&self) -> Extent {
        Extent::Lines
    }
}

/// Writes a record's fields, and a `layout` key if any of them is spelt oddly.
pub(crate) fn write_fields(record: &dyn Record, writer: &mut Writer<'_>) {
    let mut spellings = Vec::new();
    record.fields(&mut |key, value| {
        match value.extent() {
            Extent::Hidden => {}
            Extent::Absent if key.optional => {}
            _ => writer.key(key.name).value(value),
        }
        spellings.extend(value.spelling().map(|spelling| (key.name, spelling)));
    });
    if !spellings.is_empty() {
        Spelling::Keys(spellings).write(writer.key("layout"));
    }
}

/// Takes a record's fields and its `layout` out of `object`.
pub(crate) fn read_fields(record: &mut dyn Record, object: &mut Object<'_>) -> Result<()> {
    each_field(record, |key, value| match value.extent() {
        Extent::Hidden => Ok(()),
        _ if key.optional => object.optional(key.name, |json| value.read_json(json)).map(drop),
        _ => object.required(key.name, |json| value.read_json(json)),
    })?;
    let respell = |layout: &mut Object<'_>| {
        each_field(record, |key, value| {
            layout.optional(key.name, |json| value.respell(json)).map(drop)
        })
    };
    object.optional("layout", |json| json.keys(respell)).map(drop)
}

fn each_field(
    record: &mut dyn Record,
    mut visit: impl FnMut(Key, &mut dyn Value) -> Result<()>,
) -> Result<()> {
    let mut status = Ok(());
    record.fields_mut(&mut |key, value| {
        if status.is_ok() {
            status = visit(key, value);
        }
    });
    status
}
