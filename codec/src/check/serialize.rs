//! The words in a report, as other programs read them.

use serde::{Serialize, Serializer};

use crate::wdl::Expansion;
use crate::{Evidence, Format, Severity, Status};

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
