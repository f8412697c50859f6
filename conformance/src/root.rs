//! The formats as enums that can be matched in full.
//!
//! The codec's own are `#[non_exhaustive]`, and a wildcard arm would take a new format for an old
//! one. This is the one place that has such an arm, and it does not compile once a format is added.

use worldcodec::scn::Scn;
use worldcodec::wdl::Wdl;
use worldcodec::wld::Wld;
use worldcodec::{Document, Format};

const _: () = assert!(Format::ALL.len() == 3, "add the new format to `KnownFormat` and `Root`");

#[derive(Clone, Copy)]
pub(crate) enum KnownFormat {
    Wdl,
    Wld,
    Scn,
}

impl KnownFormat {
    pub(crate) fn of(format: Format) -> Self {
        match format {
            Format::Wdl => Self::Wdl,
            Format::Wld => Self::Wld,
            Format::Scn => Self::Scn,
            _ => unreachable!("the formats were counted above"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Root<'a> {
    Wdl(&'a Wdl),
    Wld(&'a Wld),
    Scn(&'a Scn),
}

impl<'a> Root<'a> {
    pub(crate) fn of(document: &'a Document) -> Self {
        match document {
            Document::Wdl(map) => Self::Wdl(map),
            Document::Wld(wld) => Self::Wld(wld),
            Document::Scn(scene) => Self::Scn(scene),
            _ => unreachable!("the formats were counted above"),
        }
    }
}
