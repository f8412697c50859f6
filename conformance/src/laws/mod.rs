//! The laws that the codec keeps, each an ordinary function that panics if it is broken.
//!
//! The property tests, the fuzz targets and the replay of regressions all call these.

mod accounts;
mod byte_map;
mod changes;
mod contracts;
mod diff;
mod fix;
mod framing;
mod ladder;
mod lists;
mod loading;
mod restamp;
mod round_trip;
mod verdict;

use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, Format, ReadOptions};

use crate::entropy::Entropy;
use crate::generate::edits;
pub use accounts::unreported;
pub use byte_map::{locality, map};
pub use changes::changes;
pub use contracts::contracts;
pub use diff::{diff, diff_of_changed};
pub use fix::fix;
pub use framing::framing;
pub use ladder::{ladder, steps_as_the_model};
pub use lists::lists;
pub use loading::{loading, loading_of_written, loads_as_found};
pub use restamp::{restamp, validation_of_edited};
pub use round_trip::{bytes, json, values};
pub use verdict::{at_a_boundary, at_boundaries, mutations, total};

/// Slots that share one tile stand for megabytes of values, which would stall a fuzzer.
pub(crate) fn is_inflated(document: &Document, input: &[u8]) -> bool {
    matches!(document, Document::Wdl(map) if map.tiles().len() > 16 + input.len() / 1000)
}

/// Every law that holds for any bytes at all.
pub fn on_bytes(input: &[u8], options: &ReadOptions) {
    total(input, options);
    bytes(input, options);
    loading(input, options);
    map(input, options, Detail::Folded);
    let document = Document::decode_with(input, options);
    if document.as_ref().is_ok_and(|it| is_inflated(it, input)) {
        return;
    }
    framing(input, options);
    contracts(input, options);
    if let Ok(document) = document {
        fix(input, options);
        let choice = crate::census::tag(input) as usize;
        json(&document);
        loading_of_written(&document);
        locality(input, options, choice);
        lists(&document, choice);
    }
}

/// Every law that holds for a valid document.
pub fn on_valid(document: &Document) {
    document.ensure_valid().expect("a generated document has no error finding");
    values(document);
    on_bytes(&document.encode().expect("it is valid"), &document.read_options());
}

/// The most tiles that a map can have, more fragments than 16 bits can count, and many models.
pub fn largest(format: Format) -> usize {
    match format {
        Format::Wld => 66_000,
        _ => 4096,
    }
}

/// The laws that cost little more than the file's size. `seed` picks some edits.
pub fn on_large(document: &Document, seed: u64) {
    let (input, options) = (document.encode().expect("it is valid"), document.read_options());
    round_trip::reads_back(document, &input);
    framing(&input, &options);
    contracts(&input, &options);
    let entropy = &mut Entropy::Seeded(seed);
    let edits = [(); 3].map(|()| edits::of_an_item(entropy, document));
    diff(document, &restamp(document, &edits));
}

fn named_expansion(options: &ReadOptions) -> Option<Expansion> {
    Expansion::ALL.iter().copied().find(|&it| options.clone().expansion(it) == *options)
}

fn assert_same_bytes(got: &[u8], expected: &[u8], what: &str) {
    let first = got.iter().zip(expected).position(|(a, b)| a != b);
    let (got_len, expected_len) = (got.len(), expected.len());
    assert!(
        got == expected,
        "{what}: {got_len} bytes for {expected_len}, first differing at {first:?}"
    );
}
