//! The laws that the codec keeps, each an ordinary function that panics if it is broken.
//!
//! The property tests, the fuzz targets and the replay of regressions all call these.

mod accounts;
mod byte_map;
mod changes;
mod framing;
mod ladder;
mod lists;
mod loading;
mod restamp;
mod round_trip;
mod verdict;

use worldcodec::{Detail, Document, ReadOptions};

pub use accounts::unreported;
pub use byte_map::{locality, map};
pub use changes::changes;
pub use framing::framing;
pub use ladder::ladder;
pub use lists::lists;
pub use loading::{loading, loading_of_written, loads_as_found};
pub use restamp::{restamp, restamp_copy, restamp_move, restamp_removal};
pub use round_trip::{bytes, json, values};
pub use verdict::{contracts, total};

/// Slots that share one tile stand for megabytes of values, which would stall a fuzzer.
pub(crate) fn is_inflated(document: &Document, input: &[u8]) -> bool {
    matches!(document, Document::Wdl(map) if map.tiles().len() > 16 + input.len() / 1000)
}

/// Every law that holds for any bytes at all.
pub fn on_bytes(input: &[u8], options: &ReadOptions) {
    total(input, options);
    bytes(input, options);
    framing(input, options);
    loading(input, options);
    map(input, options, Detail::Folded);
    let Ok(document) = Document::decode_with(input, options) else { return };
    if !is_inflated(&document, input) {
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

fn assert_same_bytes(got: &[u8], expected: &[u8], what: &str) {
    let first = got.iter().zip(expected).position(|(a, b)| a != b);
    let (got_len, expected_len) = (got.len(), expected.len());
    assert!(
        got == expected,
        "{what}: {got_len} bytes for {expected_len}, first differing at {first:?}"
    );
}
