//! Random files, from a seed.
//!
//! ```
//! use worldcodec::Format;
//!
//! let scene = worldcodec_conformance::generate::valid(Format::Scn, None, 7);
//! scene.ensure_valid()?;
//! # Ok::<(), worldcodec::Error>(())
//! ```

pub(crate) mod edits;
mod fill;
pub(crate) mod filler;
mod ordinary;
pub(crate) mod scn;
pub(crate) mod shaped;
pub(crate) mod wdl;
pub(crate) mod wld;

use arbitrary::Unstructured;
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use crate::entropy::Entropy;
use crate::file::File;
use crate::mutation;
use crate::root::Kind;
use crate::{Case, Edit};
use filler::{Filler, Script};

/// A document with no error finding. The same arguments always give the same one.
///
/// A WDL is for `expansion`, or for a random one.
pub fn valid(format: Format, expansion: Option<Expansion>, seed: u64) -> Document {
    any_valid(&mut Entropy::Seeded(seed), format, expansion)
}

/// A document with no error finding, shaped by a fuzzer's or proptest's bytes.
#[doc(hidden)]
pub fn arbitrary_valid(bytes: &mut Unstructured<'_>, format: Format) -> Document {
    any_valid(&mut Entropy::Bytes(bytes), format, None)
}

/// A file that is spelt oddly or breaks rules, and for a WDL the expansion to read it as.
#[doc(hidden)]
pub fn arbitrary_odd(bytes: &mut Unstructured<'_>, format: Format) -> (Vec<u8>, Option<Expansion>) {
    let File { bytes, expansion } = any_odd(&mut Entropy::Bytes(bytes), format, None);
    (bytes, expansion)
}

/// A few edits for `document`. Some of them have to be refused.
#[doc(hidden)]
pub fn arbitrary_edits(bytes: &mut Unstructured<'_>, document: &Document) -> Vec<Edit> {
    edits::sequence(&mut Entropy::Bytes(bytes), document)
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

fn any_odd(entropy: &mut Entropy<'_, '_>, format: Format, expansion: Option<Expansion>) -> File {
    let document = match entropy.one_in(2) {
        true => specimen(format, any_expansion(entropy, expansion), entropy.bits().into()),
        false => any_valid(entropy, format, expansion),
    };
    let mut file = File::of(&document);
    for _ in 0..=entropy.below(3) {
        if let Some((mutated, _)) =
            entropy.pick(mutation::all(format)).and_then(|it| it.apply(&file))
        {
            file = mutated;
        }
    }
    if format == Format::Wdl && entropy.one_in(3) {
        mutation::shuffle_chunks(entropy, &mut file);
    }
    file
}
