//! Random files in which every shape is one that real files have.

use worldcodec::scn::Section;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Body, Fragment};
use worldcodec::{Document, Format};

use super::filler::{Filler, Script};
use super::shaped::Choice;
use super::{Parameters, scn, size, wdl, wld};
use crate::census::relations::{HABITS, INDICES, broken};
use crate::census::{Census, FILE, Shape, Subject, shapes_of};
use crate::entropy::Entropy;
use crate::root::KnownFormat;

/// Making a file's numbers agree can change a shape, so some attempts come to nothing.
const ATTEMPTS: usize = 1000;

/// Every real map in the census is of Wotlk. One of another `expansion` is as like them as it can be.
pub(super) fn document(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    Parameters { expansion, size }: Parameters,
) -> Document {
    let (entropy, expansion) = (&mut entropy.fork(), expansion.unwrap_or(Expansion::Wotlk));
    let attempts = (0..ATTEMPTS).filter_map(|_| {
        let filler = &mut Filler::new(entropy, format, Script::full());
        let mut made = match KnownFormat::of(format) {
            KnownFormat::Wdl => map(filler.entropy, expansion),
            KnownFormat::Wld => fragments(filler),
            KnownFormat::Scn => scene(filler),
        }?;
        size.into_iter().for_each(|it| size::resize(filler.entropy, &mut made, it));
        Some(made)
    });
    // As a reader would have it, with the spelling that a file has.
    let mut read = attempts.filter_map(|made| crate::file::File::encoded(&made).ok()?.decode());
    read.find(|it| expansion != Expansion::Wotlk || keeps_to_the_census(it))
        .expect("one attempt in a few succeeds")
}

pub(super) fn keeps_to_the_census(document: &Document) -> bool {
    let is_known = |shape: &Shape| shape.subject() != Subject::Record || is_real(shape);
    document.ensure_valid().is_ok()
        && [INDICES, HABITS].iter().all(|relations| broken(relations, document).is_empty())
        && document.encode().is_ok_and(|file| shapes_of(document, &file).iter().all(is_known))
}

fn is_real(shape: &Shape) -> bool {
    Census::built_in().is_real(shape)
}

fn any_shape(filler: &mut Filler<'_, '_, '_>, record: &str) -> Option<&'static Shape> {
    let mut shapes = Census::built_in().plainest_first(filler.format, record);
    shapes.retain(|shape| is_real(shape));
    filler.entropy.pick(&shapes).copied()
}

fn any_choice(filler: &mut Filler<'_, '_, '_>) -> Choice<'static> {
    Choice { inner: None, attempt: filler.entropy.below(32) }
}

/// Real maps have only terrain.
fn map(entropy: &mut Entropy<'_, '_>, expansion: Expansion) -> Option<Document> {
    let (mut map, relief) = (Wdl::new(expansion), entropy.bits());
    for _ in 0..entropy.below(6) {
        let (x, y) = wdl::any_place(entropy);
        map.insert_tile(x, y, wdl::tile(map.expansion(), (x, y), relief)).ok()?;
    }
    let mut bytes = map.encode().ok()?;
    if entropy.one_in(3) {
        bytes.resize(bytes.len() + 32 * map.tiles().len(), 0);
    }
    Wdl::decode_as(&bytes, map.expansion()).ok().map(Document::from)
}

fn fragments(filler: &mut Filler<'_, '_, '_>) -> Option<Document> {
    for _ in 0..=filler.entropy.below(3) {
        let &(_, name) = filler.entropy.pick(Body::TYPES)?;
        let (Some(shape), choice) = (any_shape(filler, name), any_choice(filler)) else { continue };
        let fragment: Fragment = filler.shaped(shape, choice)?;
        filler.wld.push(fragment.body);
    }
    (!filler.wld.fragments().is_empty()).then(|| wld::finished(filler).into())
}

fn scene(filler: &mut Filler<'_, '_, '_>) -> Option<Document> {
    let names = any_shape(filler, FILE)?.get("sections")?.split(',');
    let sections = names.map(|name| {
        let (shape, choice) = (any_shape(filler, name)?, any_choice(filler));
        filler.shaped::<Section>(shape, choice)
    });
    Some(scn::of_sections(sections.collect::<Option<_>>()?).into())
}
