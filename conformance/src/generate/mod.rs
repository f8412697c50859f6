//! Random files for anyone's tests.
//!
//! | Type | Gives a [`Wdl`], [`Wld`] or [`Scn`] that |
//! |---|---|
//! | [`Ordinary`] | has only shapes that real files have, and keeps their relations |
//! | [`Valid`] | has no error finding |
//! | [`Odd`] | decodes, but may be spelt oddly and break any rule |
//! | [`Damaged`] | does not decode, as bytes |
//! | [`Edited`] | is any of the first three, with a sequence of edits |
//!
//! Each implements `arbitrary::Arbitrary`, and with the feature `proptest`, proptest's. A failure
//! is shrunk as a value, to the least file that shows it, and is saved: see [`Sample`].
//! [`Parameters`] ask for an expansion or a size.
//!
//! ```
//! use worldcodec::wdl::Wdl;
//! use worldcodec_conformance::generate::{Sample, Valid};
//!
//! let has_a_tile = |map: &Valid<Wdl>| map.tiles().len() > 0;
//! let found = (0..).map(Valid::from_seed).find(has_a_tile).unwrap();
//! assert_eq!(found.shrink(has_a_tile).tiles().len(), 1);
//! ```
//!
//! [`Wdl`]: worldcodec::wdl::Wdl
//! [`Wld`]: worldcodec::wld::Wld
//! [`Scn`]: worldcodec::scn::Scn

pub(crate) mod boundary;
pub(crate) mod cases;
mod characters;
pub(crate) mod edits;
mod fill;
pub(crate) mod filler;
pub(crate) mod mutation;
mod odd;
mod ordinary;
mod sample;
pub(crate) mod scn;
mod settle;
pub(crate) mod shaped;
pub(crate) mod shrink;
pub(crate) mod size;
pub(crate) mod stretch;
pub(crate) mod tamper;
mod usual;
mod valid;
pub(crate) mod wdl;
mod whole;
pub(crate) mod wide;
pub(crate) mod wld;

use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use crate::census::disputes;
use crate::entropy::Entropy;
use crate::root::KnownFormat;
use filler::{Filler, Script};
pub use sample::{Damaged, Edited, Odd, Ordinary, Parameters, Sample, Valid, World};
#[cfg(feature = "proptest")]
pub use sample::{Samples, Shrinking};

/// What [`Valid`] gives for a seed. A WDL is for `expansion`, or for a random one.
#[doc(hidden)]
pub fn valid(format: Format, expansion: Option<Expansion>, seed: u64) -> Document {
    valid::document(&mut Entropy::Seeded(seed), format, Parameters::new().expansion(expansion))
}

/// As [`valid`], but a WLD may also have what only other games load.
#[doc(hidden)]
pub fn in_any_layout(format: Format, seed: u64) -> Document {
    valid::in_any_layout(&mut Entropy::Seeded(seed), format, Parameters::new())
}

/// Half the time, one on either side of the two steps at which maps change most.
fn any_expansion(entropy: &mut Entropy<'_, '_>) -> Expansion {
    use Expansion::{Legion, Tbc, Vanilla, Wod};
    let at_a_step = [Vanilla, Tbc, Wod, Legion, Wod, Legion].get(entropy.below(12)).copied();
    at_a_step.unwrap_or_else(|| Expansion::ALL[entropy.below(Expansion::ALL.len())])
}

/// `world` without those of its disputed parts that can be taken out.
pub(crate) fn undisputed<T: World>(world: T) -> T {
    let mut document = world.into();
    disputes::take_out(&mut document);
    T::from_document(document).expect("it keeps its format")
}

/// A file with something of everything and no finding, in which every mutation finds its place.
pub(crate) fn specimen(format: Format, expansion: Expansion, seed: u64) -> Document {
    let entropy = &mut Entropy::Seeded(seed);
    let mut filler = Filler::new(entropy, format, Script::full());
    match KnownFormat::of(format) {
        KnownFormat::Wdl => wdl::map(&mut filler, expansion).into(),
        KnownFormat::Wld => wld::specimen(&mut filler, &wld::ZONE).into(),
        KnownFormat::Scn => scn::specimen(&mut filler, &scn::undisputed_types()).into(),
    }
}
