//! The targets of the three formats.
//!
//! Under a fuzzer an input gets the one law that its [`Selector`] picks, so costly laws get only
//! their share. Anywhere else, as in a replay, it gets them all.

use std::ops::Deref;

use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::Opaque;
use worldcodec::{Detail, Document, Format, ReadOptions};

use super::selector::Selector;
use crate::entropy::Entropy;
use crate::generate::{Damaged, Edited, Odd, Parameters, Sample, Valid, World, edits};
use crate::{Edit, laws};

#[derive(Clone, Copy, PartialEq)]
enum Law {
    Bytes,
    Framing,
    Total,
    Contracts,
    Boundary,
    Fix,
    Map,
    Json,
    Locality,
    Lists,
    Changes,
    Restamp,
    Diff,
    Ladder,
    Loading,
    /// The cheap laws, on a file as large as real ones.
    Large,
}

/// Each law's share of the inputs, in the byte target and in the value target of WDL, WLD and SCN.
/// No column may add up to more than a byte can pick from.
const SHARES: [(Law, [u8; 3], [u8; 3]); 16] = [
    (Law::Bytes, [50, 60, 80], [10, 12, 12]),
    (Law::Framing, [24, 20, 20], [10, 10, 10]),
    (Law::Total, [6, 6, 6], [4, 4, 4]),
    (Law::Contracts, [50, 56, 62], [38, 42, 54]),
    (Law::Boundary, [6, 8, 6], [6, 8, 8]),
    (Law::Fix, [20, 18, 20], [18, 18, 24]),
    (Law::Map, [6, 10, 16], [4, 7, 11]),
    (Law::Json, [2, 4, 4], [3, 8, 10]),
    (Law::Locality, [1, 2, 2], [1, 2, 2]),
    (Law::Lists, [3, 3, 3], [4, 5, 6]),
    (Law::Changes, [6, 8, 8], [24, 28, 36]),
    (Law::Restamp, [30, 26, 14], [60, 70, 44]),
    (Law::Diff, [8, 12, 10], [20, 28, 30]),
    (Law::Ladder, [20, 0, 0], [40, 0, 0]),
    (Law::Loading, [20, 20, 0], [10, 10, 0]),
    (Law::Large, [0, 0, 0], [1, 1, 1]),
];

fn laws_of(selector: Selector, format: Format, is_of_values: bool) -> impl Iterator<Item = Law> {
    let column = Format::ALL.iter().position(|&it| it == format).unwrap_or(0);
    let shares =
        SHARES.map(|(law, bytes, values)| (law, if is_of_values { values } else { bytes }[column]));
    let (picked, mut end) = (selector.law % shares.iter().map(|it| it.1).sum::<u8>(), 0);
    shares.into_iter().filter_map(move |(law, share)| {
        end += share;
        (share > 0 && (!cfg!(fuzzing) || (end - share..end).contains(&picked))).then_some(law)
    })
}

impl Law {
    fn on_bytes(self, input: &[u8], options: &ReadOptions, choice: usize) {
        match self {
            Self::Bytes => laws::bytes(input, options),
            Self::Total => laws::total(input, options),
            Self::Map => laws::map(input, options, Detail::Folded),
            _ => match Document::decode_with(input, options) {
                Ok(document) if laws::is_inflated(&document, input) => {}
                _ if self == Self::Framing => laws::framing(input, options),
                _ if self == Self::Contracts => {
                    laws::contracts(input, options);
                    if *options != options.clone().expansion(None) {
                        laws::contracts(input, &options.clone().expansion(None));
                    }
                }
                _ if self == Self::Fix => _ = laws::fix(input, options),
                _ if self == Self::Loading && !choice.is_multiple_of(8) => {
                    laws::loading(input, options)
                }
                _ if self == Self::Locality => laws::locality(input, options, choice),
                Ok(document) => self.on_value(&document, choice),
                Err(_) => {}
            },
        }
    }

    fn on_value(self, document: &Document, choice: usize) {
        let entropy = &mut Entropy::Seeded(choice as u64);
        match (self, document) {
            (Self::Bytes, _) => laws::values(document),
            (Self::Json, _) => laws::json(document),
            (Self::Loading, _) => laws::loading_of_written(document),
            (Self::Lists, _) => laws::lists(document, choice),
            (Self::Changes, _) => match laws::changes(document, entropy.bits().into()) {
                Document::Wdl(map) if entropy.one_in(3) => {
                    laws::ladder(&map, target(&map, entropy))
                }
                changed if entropy.one_in(4) => laws::validation_of_edited(&changed),
                // Without `layout`, JSON cannot tell an opaque fragment that was added from one that moved.
                Document::Wld(wld) if wld.all::<Opaque>().next().is_some() => {}
                changed if entropy.one_in(12) && changed.encode().is_ok() => laws::json(&changed),
                _ => {}
            },
            (Self::Restamp, _) => restamp(document, &edits::sequence(entropy, document), choice),
            (Self::Boundary, _) => laws::at_a_boundary(document, choice as u64),
            (Self::Diff, _) => laws::diff_of_changed(document, choice as u64),
            (Self::Ladder, Document::Wdl(map)) if entropy.one_in(4) => {
                laws::ladder(map, target(map, entropy))
            }
            (Self::Ladder, Document::Wdl(map)) => laws::steps_as_the_model(map),
            (Self::Large, _) => laws::on_large(document, choice as u64),
            _ => {
                let input = document.encode().expect("a generated file has an encoding");
                self.on_bytes(&input, &document.read_options(), choice);
            }
        }
    }
}

fn restamp(document: &Document, edits: &[Edit], choice: usize) {
    let edited = laws::restamp(document, edits);
    if choice.is_multiple_of(8) {
        laws::validation_of_edited(&edited);
    }
}

/// A long way costs its length squared, and is made of single steps, so most ways are short.
fn target(map: &Wdl, entropy: &mut Entropy<'_, '_>) -> Expansion {
    let (from, reach) = (map.expansion() as usize, if entropy.one_in(8) { 10 } else { 1 });
    let is_near = |to: &Expansion| (1..=reach).contains(&from.abs_diff(*to as usize));
    let near: Vec<_> = Expansion::ALL.iter().copied().filter(is_near).collect();
    near[entropy.below(near.len())]
}

/// Any bytes as a file of `format`.
pub(super) fn raw(data: &[u8], format: Format) {
    let Some((selector, file)) = Selector::split(data) else { return };
    let options = ReadOptions::new().format(format).expansion(selector.expansion);
    laws_of(selector, format, false)
        .for_each(|law| law.on_bytes(file, &options, selector.choice as usize));
}

/// Generated files, valid, odd or damaged, with edits or a conversion.
pub(super) fn values<T: World>(data: &[u8]) {
    let Some((selector, [kind, rest @ ..])) = Selector::split(data) else { return };
    let (choice, parameters) =
        (selector.choice as usize, Parameters::new().expansion(selector.expansion));
    for law in laws_of(selector, T::FORMAT, true) {
        match kind % 16 {
            _ if law == Law::Large => {
                let size = laws::largest(T::FORMAT) >> if choice % 64 == 0 { 0 } else { 6 };
                law.on_value(
                    &Valid::<T>::from_bytes_with(rest, parameters.size(size)).0.into(),
                    choice,
                );
            }
            ..6 => sample::<Valid<T>>((rest, parameters), law, choice, |document| {
                if law == Law::Total {
                    document.ensure_valid().expect("a valid file has no error finding");
                }
            }),
            15 if matches!(law, Law::Total | Law::Map | Law::Framing | Law::Contracts) => {
                let damaged = Damaged::<T>::from_bytes_with(rest, parameters);
                damaged.check(|it| law.on_bytes(&it.bytes, &it.read_options(), 0));
            }
            _ => sample::<Odd<T>>((rest, parameters), law, choice, |_| {}),
        }
    }
}

fn sample<S>(
    (data, parameters): (&[u8], Parameters),
    law: Law,
    choice: usize,
    also: impl Fn(&Document),
) where
    S: Sample + Deref<Target: World>,
{
    let document = |start: &S| S::Target::clone(start).into();
    if law == Law::Restamp {
        let edited = Edited::<S>::from_bytes_with(data, parameters);
        return edited.check(|it| restamp(&document(&it.start), &it.edits, choice));
    }
    // Passing over the edits' bytes, it is the same file whichever law is picked.
    S::from_bytes_with(data.get(edits::CHOICES..).unwrap_or_default(), parameters).check(|start| {
        let document = document(start);
        also(&document);
        law.on_value(&document, choice);
    });
}
