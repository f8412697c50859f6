//! What each fuzz target does with its bytes. Replaying a regression calls the same function.

mod archives;
mod casc;
mod mpq_delta;
mod mpq_writer;
mod mutator;
mod selector;
mod terrain;
mod texts;
mod worlds;

use worldcodec::{Format, scn::Scn, wdl::Wdl, wld::Wld};

pub use self::mutator::mutate;
pub use self::selector::with_selector;

/// A target's body. It panics if a law is broken.
pub type Target = fn(&[u8]);

/// Every target, by the name of its file in `fuzz/fuzz_targets`.
pub const TARGETS: &[(&str, Target)] = &[
    ("wdl_bytes", |data| worlds::raw(data, Format::Wdl)),
    ("wld_bytes", |data| worlds::raw(data, Format::Wld)),
    ("scn_bytes", |data| worlds::raw(data, Format::Scn)),
    ("wdl_values", worlds::values::<Wdl>),
    ("wld_values", worlds::values::<Wld>),
    ("scn_values", worlds::values::<Scn>),
    ("json", texts::json),
    ("pfs", archives::pfs),
    ("mpq", archives::mpq),
    ("mpq_delta", mpq_delta::mpq_delta),
    ("mpq_writer", mpq_writer::mpq_writer),
    ("casc_files", casc::casc_files),
    ("casc_tables", casc::casc_tables),
    ("casc_text", casc::casc_text),
    ("listfile", texts::listfile),
    ("terrain", terrain::terrain),
    ("adapter_reply", texts::adapter_reply),
];

/// The target of this name.
pub fn target(name: &str) -> Target {
    TARGETS.iter().find(|(own, _)| *own == name).expect("each target is listed").1
}

/// How much an archive member may inflate to.
const MAX_MEMBER: u64 = 1 << 20;
