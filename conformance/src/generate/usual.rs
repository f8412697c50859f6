//! Values of the kinds that real files have, so that nothing rides along with what a case is about.

use worldcodec::Format;
use worldcodec::tree::{Field, Schema, Type, Value};

use super::filler::Filler;
use crate::census::Census;
use crate::census::disputes::safe_flags;
use crate::census::records::name_of;
use crate::census::values::ValueKind;

/// Where only a few numbers of a wide range are in use, one of those.
const USUAL: [(&str, i64); 3] =
    [("render_method", 0x8000_0001), ("particle_type", 3), ("scale", 8)];

impl Filler<'_, '_, '_> {
    /// A number or a string for `field`. `None` if it is of another type, or any value will do.
    pub(super) fn ordinary(
        &mut self,
        format: Format,
        schema: &Schema,
        field: &str,
        ty: &Type,
    ) -> Option<Value<'static>> {
        let kinds = Census::built_in().kinds(format, name_of(schema), field);
        let usual = USUAL.iter().find(|(name, _)| *name == field).map(|&(_, number)| number);
        // The top bit of this one is a flag that only one source has.
        let is_large = self.script.is_large && field != "heading_word";
        Some(match *ty {
            Type::Integer { .. } | Type::Float if kinds.is_only(ValueKind::Zero) => 0.into(),
            Type::Integer { .. } if field == "flags" => self.usual_flags(format, schema).into(),
            Type::Integer { .. } if let Some(usual) = usual.filter(|_| format == Format::Wld) => {
                usual.into()
            }
            Type::Integer { min, max, .. } => {
                let small = i64::from(self.bits());
                let lacks_small = !kinds.has(ValueKind::Positive);
                if min < 0 && (is_large || lacks_small && kinds.has(ValueKind::Negative)) {
                    if is_large { min + small } else { -small }.into()
                } else if is_large || lacks_small && kinds.has(ValueKind::Extreme) {
                    (max - small).into()
                } else {
                    small.into()
                }
            }
            Type::Float if is_large => (self.float() * -1234.567).into(),
            Type::Float if kinds.has(ValueKind::Negative) && !kinds.has(ValueKind::Positive) => {
                (-self.float()).into()
            }
            _ => return None,
        })
    }

    /// The flags of a record's plainest real shape.
    pub(super) fn usual_flags(&self, format: Format, schema: &Schema) -> u32 {
        let real = plainest_trait(format, schema, "flags").and_then(number_of);
        // A light needs these to shine on anything.
        let is_light = (format, schema.name()) == (Format::Scn, "Light");
        real.map_or(if is_light { 0x3 } else { safe_flags(schema.name()).0 }, |flags| flags as u32)
    }
}

/// Whether a name or a reference is null in a record's plainest real shape.
pub(super) fn is_usually_null(format: Format, schema: &Schema, field: &str) -> bool {
    let is_single = |field: &Field| !field.is_optional() && field.ty().item().is_none();
    schema.field(field).is_some_and(is_single)
        && plainest_trait(format, schema, field).is_some_and(|kind| kind != "by-name")
}

fn plainest_trait(format: Format, schema: &Schema, field: &str) -> Option<&'static str> {
    Census::built_in().plainest_first(format, name_of(schema)).first()?.get(field)
}

pub(super) fn number_of(hex: &str) -> Option<i64> {
    Some(u64::from_str_radix(hex.strip_prefix("0x")?, 16).ok()? as i64)
}
