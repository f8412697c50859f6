//! What each fuzz target does with its bytes. Replaying a regression calls the same function.

mod archives;
mod casc;
mod mpq_delta;
mod mpq_writer;
mod mutator;
mod terrain;
mod texts;
mod worlds;

pub use archives::{mpq, pfs};
pub use casc::{casc_files, casc_tables, casc_text};
pub use mpq_delta::mpq_delta;
pub use mpq_writer::mpq_writer;
pub use mutator::mutate;
pub use terrain::terrain;
pub use texts::{adapter_reply, json, listfile};
pub use worlds::{scn_bytes, scn_values, wdl_bytes, wdl_values, wld_bytes, wld_values};

/// A target's body. It panics if a law is broken.
pub type Target = fn(&[u8]);

/// Every target, by the name of its file in `fuzz/fuzz_targets`.
pub const TARGETS: &[(&str, Target)] = &[
    ("wdl_bytes", wdl_bytes),
    ("wld_bytes", wld_bytes),
    ("scn_bytes", scn_bytes),
    ("wdl_values", wdl_values),
    ("wld_values", wld_values),
    ("scn_values", scn_values),
    ("json", json),
    ("pfs", pfs),
    ("mpq", mpq),
    ("mpq_delta", mpq_delta),
    ("mpq_writer", mpq_writer),
    ("casc_files", casc_files),
    ("casc_tables", casc_tables),
    ("casc_text", casc_text),
    ("listfile", listfile),
    ("terrain", terrain),
    ("adapter_reply", adapter_reply),
];

/// How much an archive member may inflate to.
const MAX_MEMBER: u64 = 1 << 20;
