//! The targets of the three formats.
//!
//! Under a fuzzer an input gets one law, which its checksum picks, so each change draws again and
//! costly laws get only their share. Anywhere else, as in a replay, it gets them all.

use std::ops::Deref;

use arbitrary::{Arbitrary, Unstructured};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Opaque, Wld};
use worldcodec::{Detail, Document, Format, ReadOptions};

use crate::entropy::Entropy;
use crate::generate::{Damaged, Edited, Odd, Sample, Valid, World, edits};
use crate::laws;

#[derive(Clone, Copy, PartialEq)]
enum Law {
    Bytes,
    Framing,
    Total,
    Map,
    Json,
    Locality,
    Lists,
    Changes,
    Restamp,
    /// Moving a map, or removing and copying by a WLD's graph.
    Whole,
    Ladder,
    Loading,
}

/// Each law's share of the inputs, in the byte target and in the value target of WDL, WLD and SCN.
const SHARES: [(Law, [u32; 3], [u32; 3]); 12] = [
    (Law::Bytes, [160, 320, 320], [20, 20, 20]),
    (Law::Framing, [30, 20, 30], [10, 10, 10]),
    (Law::Total, [30, 30, 30], [14, 14, 14]),
    (Law::Map, [4, 4, 4], [2, 3, 3]),
    (Law::Json, [1, 2, 2], [1, 5, 5]),
    (Law::Locality, [1, 1, 1], [1, 2, 2]),
    (Law::Lists, [3, 3, 3], [4, 6, 6]),
    (Law::Changes, [4, 8, 8], [24, 40, 40]),
    (Law::Restamp, [4, 6, 6], [20, 30, 30]),
    (Law::Whole, [1, 2, 0], [3, 8, 0]),
    (Law::Ladder, [3, 0, 0], [12, 0, 0]),
    (Law::Loading, [40, 60, 0], [14, 24, 0]),
];

/// The laws for an input, and a number for the choices that they need.
fn drawn(data: &[u8], format: Format, is_of_values: bool) -> (Vec<Law>, usize) {
    let column = Format::ALL.iter().position(|&it| it == format).unwrap_or(0);
    let shares = SHARES.map(|(law, bytes, values)| match is_of_values {
        true => (law, values[column]),
        false => (law, bytes[column]),
    });
    let (hash, total) = (crc32fast::hash(data), shares.iter().map(|(_, share)| share).sum::<u32>());
    let mut end = 0;
    let laws = shares.into_iter().filter(|&(_, share)| {
        end += share;
        share > 0 && (!cfg!(fuzzing) || (end - share..end).contains(&(hash % total)))
    });
    (laws.map(|(law, _)| law).collect(), (hash / total) as usize)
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
                _ if self == Self::Loading && choice % 8 > 0 => laws::loading(input, options),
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
                // Without `layout`, JSON cannot tell an opaque fragment that was added from one that moved.
                Document::Wld(wld) if wld.all::<Opaque>().next().is_some() => {}
                changed if entropy.one_in(16) && changed.encode().is_ok() => laws::json(&changed),
                _ => {}
            },
            (Self::Restamp, _) => restamp(document, &edits::sequence(entropy, document)),
            (Self::Whole, Document::Wdl(map)) => {
                let [east, south] = [(); 2].map(|()| [0, 1, -1, 31, -32, 64][entropy.below(6)]);
                laws::restamp_move(map, east, south);
            }
            (Self::Whole, Document::Wld(wld)) => on_graph(wld, entropy),
            (Self::Ladder, Document::Wdl(map)) => laws::ladder(map, target(map, entropy)),
            _ => {
                let input = document.encode().expect("a generated file has an encoding");
                self.on_bytes(&input, &document.read_options(), choice);
            }
        }
    }
}

fn restamp(document: &Document, edits: &[crate::Edit]) {
    assert!(laws::restamp(document, edits), "the model does not know one of {edits:?}");
}

/// A long way costs its length squared, and is made of single steps, so most ways are short.
fn target(map: &Wdl, entropy: &mut Entropy<'_, '_>) -> Expansion {
    let (from, reach) = (map.expansion() as usize, if entropy.one_in(8) { 10 } else { 1 });
    let is_near = |to: &Expansion| (1..=reach).contains(&from.abs_diff(*to as usize));
    let near: Vec<_> = Expansion::ALL.iter().copied().filter(is_near).collect();
    near[entropy.below(near.len())]
}

fn on_graph(wld: &Wld, entropy: &mut Entropy<'_, '_>) {
    let count = wld.fragments().len();
    let numbers = [(); 3].map(|()| (count + 1 - entropy.below(count.min(8) + 1)) as u32);
    let numbers = &numbers[..1 + entropy.below(5) / 2];
    match entropy.below(4) {
        0 => laws::restamp_copy(wld, numbers, &Wld::new()),
        1 => laws::restamp_copy(wld, numbers, &Odd::<Wld>::from_seed(entropy.bits().into())),
        _ => laws::restamp_removal(wld, numbers),
    }
}

/// Any bytes as a file of `format`.
pub(super) fn raw(data: &[u8], format: Format, expansion: Option<Expansion>) {
    let (laws, choice) = drawn(data, format, false);
    let options = ReadOptions::new().format(format).expansion(expansion);
    laws.into_iter().for_each(|law| law.on_bytes(data, &options, choice));
}

/// Generated files, valid, odd or damaged, with edits or a conversion.
pub(super) fn values<T: World>(data: &[u8]) {
    let (laws, choice) = drawn(data, T::FORMAT, true);
    let Some((kind, rest)) = data.split_first() else { return };
    for law in laws {
        match kind % 16 {
            ..8 => sample::<Valid<T>>(rest, law, choice, |document| {
                if law == Law::Total {
                    document.ensure_valid().expect("a valid file has no error finding");
                }
            }),
            15 if matches!(law, Law::Total | Law::Map | Law::Framing) => {
                made::<Damaged<T>>(rest).check(|it| law.on_bytes(&it.bytes, &it.read_options(), 0));
            }
            _ => sample::<Odd<T>>(rest, law, choice, |_| {}),
        }
    }
}

fn made<S: for<'a> Arbitrary<'a>>(data: &[u8]) -> S {
    S::arbitrary(&mut Unstructured::new(data)).expect("any bytes will do")
}

fn sample<S>(data: &[u8], law: Law, choice: usize, also: impl Fn(&Document))
where
    S: Sample + Deref<Target: World> + for<'a> Arbitrary<'a>,
{
    let document = |start: &S| S::Target::clone(start).into();
    if law == Law::Restamp {
        return made::<Edited<S>>(data).check(|it| restamp(&document(&it.start), &it.edits));
    }
    // Passing over the edits' bytes, it is the same file whichever law is drawn.
    made::<S>(data.get(edits::CHOICES..).unwrap_or_default()).check(|start| {
        let document = document(start);
        also(&document);
        law.on_value(&document, choice);
    });
}

/// Any bytes as a WDL. Their checksum picks the expansion, or leaves it to be inferred.
pub(super) fn wdl_bytes(data: &[u8]) {
    let choice = crc32fast::hash(data) as usize >> 28;
    raw(data, Format::Wdl, Expansion::ALL.get(choice).copied());
}
