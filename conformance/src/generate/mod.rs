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
pub(crate) mod entropy;
mod fill;
pub(crate) mod filler;
pub(crate) mod scn;
pub(crate) mod wdl;
pub(crate) mod wld;

use arbitrary::Unstructured;
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use crate::mutation::{self, File};
use crate::{Case, Edit};
use entropy::Entropy;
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

/// A random case: a valid, odd or damaged file to read, or a valid one to edit.
pub fn case(format: Format, expansion: Option<Expansion>, seed: u64) -> Case {
    let entropy = &mut Entropy::Seeded(seed);
    let name = |kind: &str| format!("{format}/random/{kind}/{seed}");
    match entropy.below(8) {
        0..=2 => Case::reading(
            name("valid"),
            "A random valid file.",
            format,
            File::of(&any_valid(entropy, format, expansion)),
        ),
        3..=5 => Case::reading(
            name("odd"),
            "A random file with oddities.",
            format,
            any_odd(entropy, format, expansion),
        ),
        6 => {
            let mut file = File::of(&any_valid(entropy, format, expansion));
            mutation::damage(entropy, &mut file);
            Case::reading(
                name("damaged"),
                "A random file that is cut short or has a wrong count.",
                format,
                file,
            )
        }
        _ => {
            let document = any_valid(entropy, format, expansion);
            let edit = edits::sequence(entropy, &document).into_iter().take(1).collect();
            Case::editing(name("edit"), "A random edit.", format, File::of(&document), edit)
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
    let mut filler = Filler::new(entropy, script);
    match format {
        Format::Wdl => wdl::map(&mut filler, expansion).into(),
        Format::Wld => wld::file(filler).into(),
        _ => scn::scene(&mut filler, |filler, _| filler.entropy.one_in(3)).into(),
    }
}

/// A file with something of everything and no finding, in which every mutation finds its place.
pub(crate) fn specimen(format: Format, expansion: Expansion, seed: u64) -> Document {
    let entropy = &mut Entropy::Seeded(seed);
    let mut filler = Filler::new(entropy, Script::full());
    match format {
        Format::Wdl => wdl::map(&mut filler, expansion).into(),
        Format::Wld => {
            // Only the parts that real files have, so that nothing in it is disputed.
            filler.script.gates_of = Some(("Skeleton", 0x202));
            let mut types = |type_ids: &[u32]| {
                type_ids.iter().for_each(|&id| _ = filler.supporting(|it| it.add_fragment(id)))
            };
            types(&[0x16, 0x36, 0x2D, 0x14, 0x33, 0x22, 0x22, 0x21, 0x29, 0x2A]);
            let mut wld = wld::with_types(&mut filler, &[0x10]);
            wld::add_placement(&mut wld);
            wld.into()
        }
        _ => {
            filler.script.variant = Some(("Light.kind".into(), 2));
            let mut scene = scn::scene(&mut filler, |_, _| true);
            scn::settle_disputes(&mut scene);
            scene.into()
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
