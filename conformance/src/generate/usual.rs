//! Values of the kinds that real files have, so that nothing rides along with what a case is about.

use worldcodec::Format;
use worldcodec::tree::{Field, Schema, Type, Value};

use super::filler::Filler;
use crate::census::Census;
use crate::census::disputes::safe_flags;
use crate::census::records::name_of;
use crate::census::values::ValueKind;

/// Where only a few numbers of a wide range are in use, one of those.
const USUAL: [(&str, i64); 4] =
    [("render_method", 0x8000_0001), ("particle_type", 3), ("scale", 8), ("spawn_shape", 1)];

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
        Some(match *ty {
            Type::Integer { .. } | Type::Float if kinds.is_only(ValueKind::Zero) => 0.into(),
            Type::Integer { .. } if field == "flags" => self.usual_flags(format, schema).into(),
            Type::Integer { .. } | Type::Enum(_)
                if let Some(usual) =
                    usual.filter(|_| format == Format::Wld && schema.name() != "RenderInfo") =>
            {
                usual.into()
            }
            Type::Integer { min, max, .. } => {
                let small = i64::from(self.bits());
                let lacks_small = !kinds.has(ValueKind::Positive);
                if min < 0 && lacks_small && kinds.has(ValueKind::Negative) {
                    (-small).into()
                } else if lacks_small && kinds.has(ValueKind::Extreme) {
                    (max - small).into()
                } else {
                    small.into()
                }
            }
            Type::Float if kinds.is_only(ValueKind::Extreme) => 1e30_f32.into(),
            Type::Float if kinds.has(ValueKind::Negative) && !kinds.has(ValueKind::Positive) => {
                (-self.float()).into()
            }
            _ => return None,
        })
    }

    /// The flags of a record's plainest real shape.
    pub(super) fn usual_flags(&self, format: Format, schema: &Schema) -> u32 {
        let real = plainest_trait(format, schema, "flags").and_then(number_of);
        let otherwise = match (format, schema.name()) {
            // A light needs these to shine on anything.
            (Format::Scn, "Light") => 0x3,
            (_, "FloatMeshTriangle") => 0x4B,
            (_, record) => safe_flags(record).0,
        };
        real.map_or(otherwise, |flags| flags as u32)
    }
}

/// Whether a name or a reference is null in a record's plainest real shape.
pub(super) fn is_usually_null(format: Format, schema: &Schema, field: &str) -> bool {
    let is_single = |field: &Field| !field.is_optional() && field.ty().item().is_none();
    schema.field(field).is_some_and(is_single)
        && plainest_trait(format, schema, field).is_some_and(|kind| kind != "by-name")
}

/// The length that a fragment's list has in all real files, if that is 0 or 1.
pub(super) fn only_real_length(schema: &Schema, list: &str) -> Option<u32> {
    let shapes = Census::built_in().plainest_first(Format::Wld, name_of(schema));
    let is_always =
        |word| !shapes.is_empty() && shapes.iter().all(|it| it.get(list).unwrap_or("none") == word);
    let is_gated = schema.field(list).is_some_and(Field::may_be_absent);
    [("none", 0), ("one", 1)].into_iter().find(|it| !is_gated && is_always(it.0)).map(|it| it.1)
}

fn plainest_trait(format: Format, schema: &Schema, field: &str) -> Option<&'static str> {
    Census::built_in().plainest_first(format, name_of(schema)).first()?.get(field)
}

pub(super) fn number_of(hex: &str) -> Option<i64> {
    Some(u64::from_str_radix(hex.strip_prefix("0x")?, 16).ok()? as i64)
}
