//! The words in a report and in a byte map, as other programs read them.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::wdl::Expansion;
use crate::{Evidence, Format, Role, Severity, Span, Status};

macro_rules! as_displayed {
    ($($word:ty),*) => {$(
        impl Serialize for $word {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

as_displayed!(Evidence, Expansion, Format, Severity, Status);

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Data => "data",
            Self::Count => "count",
            Self::Selector => "selector",
            Self::Reference => "reference",
            Self::Layout => "layout",
            Self::Opaque => "opaque",
        })
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut span = serializer.serialize_struct("Span", 5)?;
        span.serialize_field("offset", &self.offset)?;
        span.serialize_field("length", &self.length)?;
        span.serialize_field("path", &self.path)?;
        span.serialize_field("value", &self.value)?;
        span.serialize_field("role", &self.role)?;
        span.end()
    }
}
