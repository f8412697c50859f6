//! The view of options and lists.

use std::sync::Arc;

use super::implement::*;
use super::node::build_each;
use crate::core::error::{Result, error};
use crate::core::plural::counted;
use crate::core::pool::Pool;

impl<T: Typed> Node for Option<T> {
    #[inline]
    fn view(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Absent, T::view)
    }

    #[inline]
    fn spelling(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Absent, T::spelling)
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        self.as_mut().map_or(Ok(()), |value| value.respell(spelling))
    }

    fn forget_spelling(&mut self) {
        self.iter_mut().for_each(T::forget_spelling);
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        self.as_mut()?.part_mut(steps)
    }
}

impl<T: Typed> Typed for Option<T> {
    const TYPE: &'static Type = T::TYPE;
    const SPELLING: &'static Type = T::SPELLING;

    #[inline]
    fn build(value: &Value<'_>) -> Result<Self> {
        (!value.is_absent()).then(|| T::build(value)).transpose()
    }
}

/// The type of the spelling of a list of `T`: that of each item, by position.
struct Each<T>(T);

impl<T: Typed> Each<T> {
    const IS_SPELT: bool = !matches!(T::SPELLING, Type::Nothing);
    const SPELLING: &'static Type =
        if Self::IS_SPELT { &Type::list_of(T::SPELLING) } else { &Type::Nothing };
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<T: Typed, $($generics)*> Items for $list {
            fn count(&self) -> usize {
                self.len()
            }

            fn item(&self, index: usize) -> Value<'_> {
                self[index].view()
            }

            #[cfg(feature = "json")]
            fn as_row<'r>(&self, row: &'r mut super::node::Row) -> Option<&'r [i64]> {
                let Type::Integer { .. } = T::TYPE else { return None };
                let row = row.get_mut(..self.len())?;
                for (number, item) in row.iter_mut().zip(self) {
                    let Value::Integer(own) = item.view() else { return None };
                    *number = own;
                }
                Some(row)
            }
        }

        impl<T: Typed, $($generics)*> Node for $list {
            #[inline]
            fn view(&self) -> Value<'_> {
                List::of(self)
            }

            #[inline]
            fn spelling(&self) -> Value<'_> {
                if Each::<T>::IS_SPELT && self.iter().any(|item| !item.spelling().is_absent()) {
                    return self.iter().map(T::spelling).collect();
                }
                Value::Absent
            }

            fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
                let mut items = self.iter_mut();
                let respell = |spelling: &Value<'_>| match items.next() {
                    Some(item) if !spelling.is_absent() => item.respell(spelling),
                    _ => Ok(()),
                };
                build_each(spelling, respell).map(drop)
            }

            fn forget_spelling(&mut self) {
                self.iter_mut().for_each(T::forget_spelling);
            }

            fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
                let [Step::Index(index), rest @ ..] = steps else { return None };
                Some((self.get_mut(*index)?, rest))
            }
        }
    )*};
}

lists! {
    [] Vec<T>;
    [const N: usize] [T; N];
}

impl<T: Typed> Typed for Vec<T> {
    const TYPE: &'static Type = &Type::list_of(T::TYPE);
    const SPELLING: &'static Type = Each::<T>::SPELLING;

    #[inline]
    fn build(value: &Value<'_>) -> Result<Self> {
        if value.is_absent() { Ok(Self::new()) } else { build_each(value, T::build) }
    }
}

impl<T: Typed + Default, const N: usize> Typed for [T; N] {
    const TYPE: &'static Type = &Type::List { item: T::TYPE, len: Some(N) };

    #[inline]
    fn build(value: &Value<'_>) -> Result<Self> {
        let list = value.as_list().ok_or_else(|| value.is_not(Self::TYPE))?;
        let mut items = std::array::from_fn(|_| T::default());
        for (index, item) in items.iter_mut().enumerate().take(list.len()) {
            *item = list.with_item(index, T::build).map_err(|error| error.within(index))?;
        }
        if list.len() != N {
            let wanted = counted(N, "item");
            return Err(error!(InvalidArgument, "expected {wanted}, found {}", list.len()));
        }
        Ok(items)
    }
}

impl Items for Arc<[u8]> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> Value<'_> {
        self[index].into()
    }
}

impl Node for Arc<[u8]> {
    fn view(&self) -> Value<'_> {
        List::of(self)
    }
}

impl Typed for Arc<[u8]> {
    const TYPE: &'static Type = Vec::<u8>::TYPE;

    fn build(value: &Value<'_>) -> Result<Self> {
        Vec::build(value).map(Into::into)
    }
}

/// A block of strings is a list of them.
impl Items for Pool {
    fn count(&self) -> usize {
        self.starts().len()
    }

    fn item(&self, index: usize) -> Value<'_> {
        let end = self.starts().get(index + 1).map_or(self.bytes().len(), |&next| next as usize);
        self.bytes()[self.starts()[index] as usize..end - 1].into()
    }
}

impl Pool {
    pub(crate) const TYPE: &'static Type = &Type::list_of(&Type::Text);

    pub(crate) fn build(value: &Value<'_>) -> Result<Arc<Self>> {
        let mut block = Vec::new();
        build_each(value, |string| {
            block.extend_from_slice(string.as_bytes().ok_or_else(|| string.is_not(&Type::Text))?);
            block.push(0);
            Ok(())
        })?;
        Ok(Self::from_block(block).0)
    }

    /// Builds the bytes after the last string. A NUL among them would end another.
    pub(crate) fn build_rest(value: &Value<'_>, nul_at: impl Fn(usize) -> u8) -> Result<Vec<u8>> {
        let rest = Vec::<u8>::build(value)?;
        match rest.iter().enumerate().position(|(index, &byte)| byte == nul_at(index)) {
            Some(at) => Err(error!(InvalidArgument, "this byte would end a string").within(at)),
            None => Ok(rest),
        }
    }
}
