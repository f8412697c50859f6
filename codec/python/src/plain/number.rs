//! Numbers as numpy and Python hold them.

use worldcodec::tree::{Type, Value};

/// How one number stands in an array: little-endian, as in the files.
#[derive(Clone, Copy)]
pub enum Number {
    Integer { size: usize, is_signed: bool },
    Float,
}

impl Number {
    pub fn of(ty: &Type) -> Option<Self> {
        match *ty {
            Type::Integer { min, max, .. } => {
                let is_signed = min < 0;
                let holds = |size: &usize| max >> (8 * size - usize::from(is_signed)) == 0;
                Some(Self::Integer {
                    size: [1, 2, 4].into_iter().find(holds).unwrap_or(8),
                    is_signed,
                })
            }
            Type::Float => Some(Self::Float),
            Type::Enum(names) => Self::of(names.number_type()),
            _ => None,
        }
    }

    pub fn dtype(self) -> String {
        match self {
            Self::Integer { size, is_signed: true } => format!("<i{size}"),
            Self::Integer { size, is_signed: false } => format!("<u{size}"),
            Self::Float => "<f4".into(),
        }
    }

    pub fn put(self, value: &Value<'_>, bytes: &mut Vec<u8>) {
        match (self, value) {
            (Self::Integer { size, .. }, _) => {
                bytes.extend(&value.as_integer().unwrap_or_default().to_le_bytes()[..size]);
            }
            (Self::Float, Value::Float(number)) => bytes.extend(number.to_le_bytes()),
            (Self::Float, _) => bytes.extend([0; 4]),
        }
    }

    pub fn take(self, bytes: &mut &[u8]) -> Option<Value<'static>> {
        let Self::Integer { size, is_signed } = self else {
            return Some(f32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?).into());
        };
        let own = bytes.split_off(..size)?;
        let mut wide = [if is_signed && own[size - 1] >= 0x80 { 0xFF } else { 0 }; 8];
        wide[..size].copy_from_slice(own);
        Some(i64::from_le_bytes(wide).into())
    }
}

const PAYLOAD: u32 = 0x007F_FFFF;
const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// The processor's own conversion would change a signalling NaN.
pub fn widened(number: f32) -> f64 {
    let payload = u64::from(number.to_bits() & PAYLOAD) << EXTRA_BITS;
    let sign = u64::from(number.to_bits() >> 31) << 63;
    if number.is_nan() {
        f64::from_bits(sign | f64::INFINITY.to_bits() | payload)
    } else {
        number.into()
    }
}

/// `None` for a number that is too large for 32 bits.
pub fn narrowed(number: f64) -> Option<f32> {
    match (number.to_bits() >> EXTRA_BITS) as u32 & PAYLOAD {
        payload @ 1.. if number.is_nan() => {
            let sign = ((number.to_bits() >> 63) as u32) << 31;
            Some(f32::from_bits(sign | f32::INFINITY.to_bits() | payload))
        }
        _ => Some(number as f32).filter(|narrow| narrow.is_infinite() == number.is_infinite()),
    }
}
