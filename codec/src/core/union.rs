//! A choice among records, told apart by a tag in the file: a WLD fragment or an SCN section.

/// Declares the enum. Each row gives the record, how it is held, its tag and its name in JSON.
/// A large record is boxed, so that it does not set the size of all the small ones.
macro_rules! union {
    (
        $(#[doc = $doc:literal])*
        $name:ident tagged by $tag_type:ty, in $scope:ty {
            $($record:ident($held:ty) = $tag:literal, $json:literal;)*
        }
        $(else { $(#[doc = $other_doc:literal])* $other:ident = $other_json:literal })?
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($tag), "`")] $record($held),)*
            $($(#[doc = $other_doc])* $other($other),)?
        }

        $(impl From<$record> for $name {
            #[inline]
            fn from(record: $record) -> Self {
                Self::$record(record.into())
            }
        })*

        $(impl From<$other> for $name {
            fn from(record: $other) -> Self {
                Self::$other(record)
            }
        })?

        const _: () = {
            use std::any::Any;

            use $crate::core::declared::*;
            use $crate::tree::implement::*;

            impl $name {
                /// Each tag that has a layout, with its `type` in the JSON form.
                pub const TYPES: &'static [($tag_type, &'static str)] = &[$(($tag, $json)),*];

                /// The `type` in the JSON form.
                pub fn type_name(&self) -> &'static str {
                    match self {
                        $(Self::$record(_) => $json,)*
                        $(Self::$other(_) => $other_json,)?
                    }
                }

                /// The record, if it is a `T`.
                pub fn get<T: Into<Self> + 'static>(&self) -> Option<&T> {
                    match self {
                        $(Self::$record(held) => { let record: &$record = held; record as &dyn Any })*
                        $(Self::$other(record) => record as &dyn Any,)?
                    }
                    .downcast_ref()
                }

                /// The record, to change, if it is a `T`.
                pub fn get_mut<T: Into<Self> + 'static>(&mut self) -> Option<&mut T> {
                    match self {
                        $(Self::$record(held) => { let record: &mut $record = held; record as &mut dyn Any })*
                        $(Self::$other(record) => record as &mut dyn Any,)?
                    }
                    .downcast_mut()
                }

                /// The tag that is written.
                pub fn tag(&self) -> $tag_type {
                    match self {
                        $(Self::$record(_) => $tag,)*
                        $(Self::$other(record) => record.tag(),)?
                    }
                }

                /// Each `type`, with the type of its record.
                pub(crate) const RECORDS: &'static [(&'static str, &'static Type)] =
                    &[$(($json, $record::TYPE),)* $(($other_json, $other::TYPE))?];

                /// Its place in `RECORDS`.
                pub(crate) fn ordinal(&self) -> usize {
                    enum Ordinal { $($record,)* $($other)? }
                    match self {
                        $(Self::$record(_) => Ordinal::$record as usize,)*
                        $(Self::$other(_) => Ordinal::$other as usize,)?
                    }
                }

                pub(crate) fn fields(&self) -> &dyn Fields {
                    match self {
                        $(Self::$record(held) => { let record: &$record = held; record })*
                        $(Self::$other(record) => record,)?
                    }
                }

                pub(crate) fn node_mut(&mut self) -> &mut dyn Node {
                    match self {
                        $(Self::$record(held) => { let record: &mut $record = held; record })*
                        $(Self::$other(record) => record,)?
                    }
                }

                /// Builds the record that the field `type` of `value` names.
                pub(crate) fn build(value: &Value<'_>) -> Result<Self> {
                    const BUILDERS: &[fn(&Value<'_>) -> Result<$name>] = &[
                        $(|value| $record::build(value).map($name::from),)*
                        $(|value| $other::build(value).map($name::from))?
                    ];
                    BUILDERS[$crate::tree::tagged::ordinal(Self::RECORDS, value)?](value)
                }

                /// Replaces `place` with what is read. `None` if `tag` has no layout.
                #[inline(always)]
                pub(crate) fn parse<O: Observer>(tag: $tag_type, input: &mut Input<'_, O, $scope>, arg: u32, place: &mut Self) -> Option<Result<()>> {
                    // Apart, each record is built in its place; together, they all pass through one copy.
                    #[inline(never)]
                    fn read<R: Wire<$scope> + Into<$name>, O: Observer>(input: &mut Input<'_, O, $scope>, arg: u32, place: &mut $name) -> Result<()> {
                        *place = R::parser(arg).parse_next(input)?.into();
                        Ok(())
                    }
                    match tag {
                        $($tag => Some(read::<$record, O>(input, arg, place)),)*
                        _ => None,
                    }
                }

                pub(crate) fn write(&self, output: &mut Output<$scope>, arg: u32) -> Result<()> {
                    match self {
                        $(Self::$record(record) => record.write(output, arg),)*
                        $(Self::$other(record) => record.write(output),)?
                    }
                }
            }
        };
    };
}
pub(crate) use union;
