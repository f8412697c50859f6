//! Enumerations that keep the values that nobody has listed.

/// Declares a number with named values. Any other value is kept, and shown as a number.
macro_rules! open_enum {
    (
        $(#[doc = $doc:literal])*
        $name:ident($number:ty) { $($constant:ident = $value:literal),* $(,)? }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        impl $name {
            $(
                #[doc = concat!("Stored as ", stringify!($value), ".")]
                pub const $constant: Self = Self($value);
            )*

            /// The name of this value's constant, if it has one. JSON shows it in lower case.
            pub fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($value => Some(stringify!($constant)),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.write_str(&name.to_ascii_lowercase()),
                    None => self.0.fmt(f),
                }
            }
        }

        const _: () = {
            use $crate::core::declared::*;
            use $crate::tree::implement::*;

            impl Plain for $name {
                const SIZE: usize = <$number>::SIZE;

                #[inline]
                fn get(bytes: &[u8]) -> Self {
                    Self(Plain::get(bytes))
                }

                #[inline]
                fn put(&self, bytes: &mut [u8]) {
                    self.0.put(bytes);
                }
            }

            static NAMES: Enumeration = Enumeration {
                name: stringify!($name),
                doc: concat!($($doc),*),
                number: <$number>::TYPE,
                values: &[$((stringify!($constant), $value)),*],
            };

            impl Node for $name {
                fn view(&self) -> Value<'_> {
                    Value::Enum(self.0.into(), &NAMES)
                }
            }

            impl Typed for $name {
                const TYPE: &'static Type = &Type::Enum(&NAMES);

                fn build(value: &Value<'_>) -> Result<Self> {
                    NAMES.build(value).map(Self)
                }
            }
        };
    };
}
pub(crate) use open_enum;
