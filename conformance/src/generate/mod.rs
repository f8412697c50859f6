//! Random files for anyone's tests.
//!
//! | Type | Gives a [`Wdl`], [`Wld`] or [`Scn`] that |
//! |---|---|
//! | [`Ordinary`] | has only shapes that real files have |
//! | [`Valid`] | has no error finding |
//! | [`Odd`] | decodes, but may be spelt oddly and break any rule |
//! | [`Damaged`] | does not decode, as bytes |
//! | [`Edited`] | is any of the first three, with a sequence of edits |
//!
//! Each implements `arbitrary::Arbitrary`, and with the feature `proptest`, proptest's. A failure
//! is shrunk as a value, to the least file that shows it, and is saved: see [`Sample`].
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

pub(crate) mod edits;
mod fill;
pub(crate) mod filler;
mod odd;
mod ordinary;
mod real;
mod sample;
pub(crate) mod scn;
pub(crate) mod shaped;
pub(crate) mod tamper;
mod varied;
pub(crate) mod wdl;
pub(crate) mod wld;

use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use crate::Case;
use crate::entropy::Entropy;
use crate::file::File;
use crate::mutation;
use crate::root::Kind;
use filler::{Filler, Script};
pub use sample::{Damaged, Edited, Odd, Ordinary, Sample, Valid, World};
#[cfg(feature = "proptest")]
pub use sample::{Samples, Shrinking};

/// A document with no error finding. The same arguments always give the same one.
///
/// A WDL is for `expansion`, or for a random one.
pub fn valid(format: Format, expansion: Option<Expansion>, seed: u64) -> Document {
    any_valid(&mut Entropy::Seeded(seed), format, expansion)
}

/// A random case: a valid file to read or to edit, or one with a single oddity or some damage.
///
/// As in the suite, whatever it is not about is as real files have it.
pub fn case(format: Format, expansion: Option<Expansion>, seed: u64) -> Case {
    let entropy = &mut Entropy::Seeded(seed);
    let name = |kind: &str| format!("{format}/random/{kind}/{seed}");
    let (kind, document) = (entropy.below(8), any_ordinary(entropy, format, expansion));
    let mut file = File::of(&document);
    match kind {
        0..=2 => Case::reading(name("valid"), "A random valid file.", format, file),
        3..=5 => {
            let expansion = file.expansion.unwrap_or(Expansion::Vanilla);
            let mutation = &mutation::all(format)[entropy.below(mutation::all(format).len())];
            let seed = entropy.bits().into();
            let odd = mutation
                .apply(&file)
                .or_else(|| mutation.apply(&File::of(&specimen(format, expansion, seed))));
            let case =
                Case::reading(name("odd"), mutation.purpose, format, odd.map_or(file, |it| it.0));
            case.about(mutation.subject())
        }
        6 => {
            mutation::damage(entropy, &mut file);
            let purpose = "A random file that is cut short or has a wrong count.";
            Case::reading(name("damaged"), purpose, format, file).about(crate::suite::ABSURD)
        }
        _ => {
            let edit = edits::sequence(entropy, &document).into_iter().take(1).collect();
            Case::editing(name("edit"), "A random edit.", format, file, edit)
        }
    }
}

fn any_expansion(entropy: &mut Entropy<'_, '_>, given: Option<Expansion>) -> Expansion {
    given.unwrap_or_else(|| Expansion::ALL[entropy.below(Expansion::ALL.len())])
}

fn any_valid(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    expansion: Option<Expansion>,
) -> Document {
    let expansion = any_expansion(entropy, expansion);
    let script = Script { tame: entropy.one_in(4), ..Script::default() };
    any_file(Filler::new(entropy, format, script), expansion)
}

fn any_ordinary(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    expansion: Option<Expansion>,
) -> Document {
    let expansion = any_expansion(entropy, expansion);
    let script = Script { count: None, gates: None, is_large: entropy.one_in(4), ..Script::full() };
    any_file(Filler::new(entropy, format, script), expansion)
}

fn any_file(mut filler: Filler<'_, '_, '_>, expansion: Expansion) -> Document {
    match Kind::of(filler.format) {
        Kind::Wdl => wdl::map(&mut filler, expansion).into(),
        Kind::Wld => wld::file(filler).into(),
        Kind::Scn if filler.script.is_ordinary => {
            let types = worldcodec::scn::Body::TYPES.iter().map(|&(_, name)| name);
            let types: Vec<_> =
                types.filter(|&name| name != scn::UNREAD && filler.entropy.one_in(4)).collect();
            scn::settled(scn::with_types(&mut filler, &types)).into()
        }
        Kind::Scn => scn::scene(&mut filler, |filler, _| filler.entropy.one_in(3)).into(),
    }
}

/// A file with something of everything and no finding, in which every mutation finds its place.
pub(crate) fn specimen(format: Format, expansion: Expansion, seed: u64) -> Document {
    let entropy = &mut Entropy::Seeded(seed);
    let mut filler = Filler::new(entropy, format, Script::full());
    match Kind::of(format) {
        Kind::Wdl => wdl::map(&mut filler, expansion).into(),
        Kind::Wld => wld::specimen(&mut filler, &wld::ZONE).into(),
        Kind::Scn => {
            let types = worldcodec::scn::Body::TYPES.iter().map(|&(_, name)| name);
            scn::specimen(
                &mut filler,
                &types.filter(|&name| name != scn::UNREAD).collect::<Vec<_>>(),
            )
            .into()
        }
    }
}
