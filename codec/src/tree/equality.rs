//! Whether two values mean the same.

use super::{Reference, Value};

impl Value<'_> {
    /// As `==`, where `is_same_id` says whether an id on this side stands for one on the other.
    pub(crate) fn means(&self, other: &Value<'_>, is_same_id: &dyn Fn(u32, u32) -> bool) -> bool {
        match (self, other) {
            (Value::Absent, Value::Absent) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Integer(a), Value::Integer(b)) | (Value::Enum(a, _), Value::Enum(b, _)) => {
                a == b
            }
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Name(a), Value::Name(b)) => a == b,
            (Value::Reference(Reference::Id(a)), Value::Reference(Reference::Id(b))) => {
                is_same_id(*a, *b)
            }
            (Value::Reference(a), Value::Reference(b)) => a == b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.means(&b, is_same_id))
            }
            (Value::Record(a), Value::Record(b)) => {
                std::ptr::eq(a.schema(), b.schema())
                    && a.meaning().zip(b.meaning()).all(|((field, a), (_, b))| {
                        matches!(field.ty, super::Type::Id) || a.means(&b, is_same_id)
                    })
            }
            _ => false,
        }
    }
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    fn eq(&self, other: &Value<'b>) -> bool {
        self.means(other, &|a, b| a == b)
    }
}

impl Eq for Value<'_> {}
