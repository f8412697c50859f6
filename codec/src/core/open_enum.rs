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

            const LISTED: &'static [(&'static str, $number)] = &[$((stringify!($constant), $value)),*];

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

            // Without the JSON form and the generator, nothing else reads the list.
            const _: usize = $name::LISTED.len();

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

            impl Walk for $name {
                fn walk(&self, walker: &mut Walker<'_>) {
                    if self.name().is_none() {
                        let enumeration = stringify!($name);
                        walker.leaf(Leaf::Unlisted { enumeration, value: self.0.into() });
                    }
                }
            }

            #[cfg(feature = "json")]
            impl $crate::core::json::JsonValue for $name {
                fn write_json(&self, writer: &mut $crate::core::json::Writer<'_>) {
                    match self.name() {
                        Some(name) => writer.string(&name.to_ascii_lowercase()),
                        None => writer.literal(self.0),
                    }
                }

                fn read_json(&mut self, json: $crate::core::json::Json<'_>) -> Result<()> {
                    self.0 = json.named_number(Self::LISTED)?;
                    Ok(())
                }
            }

            #[cfg(feature = "unstable-internals")]
            impl Generate for $name {
                fn generate(dice: &mut dyn Dice, _: u32) -> Self {
                    let listed = dice.listed(Self::LISTED.len()).map(|index| Self::LISTED[index].1);
                    Self(listed.unwrap_or_else(|| Generate::generate(dice, 0)))
                }

                fn describe(shapes: &mut Vec<Shape>) {
                    const ROWS: &[Row] = &[$(Row::constant(stringify!($constant), stringify!($value))),*];
                    if shapes.iter().all(|shape| shape.name != stringify!($name)) {
                        let doc = concat!($($doc),*).trim();
                        shapes.push(Shape { name: stringify!($name), doc, rows: ROWS });
                    }
                }
            }
        };
    };
}
pub(crate) use open_enum;
