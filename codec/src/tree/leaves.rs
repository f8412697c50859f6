//! The view of numbers, text and names.

use std::borrow::Cow;

use super::implement::*;
use crate::core::error::Result;
use crate::{Name, Text};

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Node for $integer {
            #[inline]
            fn view(&self) -> Value<'_> {
                (*self).into()
            }
        }

        impl Typed for $integer {
            const TYPE: &'static Type = &Type::Integer { min: Self::MIN as i64, max: Self::MAX as i64 };

            #[inline]
            fn build(value: &Value<'_>) -> Result<Self> {
                let number = value.as_integer().and_then(|wide| wide.try_into().ok());
                number.ok_or_else(|| value.is_not(Self::TYPE))
            }
        }
    )*};
}
integers!(u8, i8, u16, i16, u32, i32);

impl Node for bool {
    fn view(&self) -> Value<'_> {
        (*self).into()
    }
}

impl Typed for bool {
    const TYPE: &'static Type = &Type::Bool;

    fn build(value: &Value<'_>) -> Result<Self> {
        match *value {
            Value::Bool(value) => Ok(value),
            _ => Err(value.is_not(Self::TYPE)),
        }
    }
}

impl Node for f32 {
    #[inline]
    fn view(&self) -> Value<'_> {
        (*self).into()
    }
}

impl Typed for f32 {
    const TYPE: &'static Type = &Type::Float;

    #[inline]
    fn build(value: &Value<'_>) -> Result<Self> {
        match *value {
            Value::Float(number) => Ok(number),
            Value::Integer(number) => Ok(number as Self),
            _ => Err(value.is_not(Self::TYPE)),
        }
    }
}

impl Node for Text {
    fn view(&self) -> Value<'_> {
        self.as_bytes().into()
    }
}

impl Typed for Text {
    const TYPE: &'static Type = &Type::Text;

    fn build(value: &Value<'_>) -> Result<Self> {
        value.as_bytes().map(Self::from).ok_or_else(|| value.is_not(Self::TYPE))
    }
}

/// Its spelling is its offset, if a search for its text would not find that.
impl Node for Name {
    #[inline]
    fn view(&self) -> Value<'_> {
        Value::Name(Cow::Borrowed(self))
    }

    fn spelling(&self) -> Value<'_> {
        self.odd_offset().into()
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        self.prefer_offset(u32::build(spelling)?);
        Ok(())
    }

    fn forget_spelling(&mut self) {
        if self.odd_offset().is_some() {
            self.prefer_offset(0);
        }
    }
}

impl Typed for Name {
    const TYPE: &'static Type = &Type::Name;
    const SPELLING: &'static Type = u32::TYPE;

    fn build(value: &Value<'_>) -> Result<Self> {
        match value {
            Value::Name(name) => Ok(Self::clone(name)),
            Value::Text(text) => Ok(Self::from(&**text)),
            Value::Absent => Ok(Self::NONE),
            _ => Err(value.is_not(Self::TYPE)),
        }
    }
}

impl Enumeration {
    /// The number that `value` gives, itself or by its name.
    pub(crate) fn build<T: Typed>(&'static self, value: &Value<'_>) -> Result<T> {
        let Some(name) = value.as_bytes() else { return T::build(value) };
        T::build(&self.number_of(name).ok_or_else(|| value.is_not(&Type::Enum(self)))?.into())
    }
}
