//! The byte map of the container. That of each record is checked with the record.

use worldcodec::Role::*;
use worldcodec::{Detail, ErrorKind, ReadOptions, Role, Span, explain};

use crate::builder::{File, file_name, le};
use crate::support::{assert_fails, assert_tiles, spans};

fn file() -> Vec<u8> {
    File::with_pool(b"\0A\x1B\0B\0")
        .with(0x03, le![-1, 0, file_name(b"AB\0")])
        .with(0x2A, le![0, 1, 0, 5, [10, 11, 12, 13, 14]])
        .with(0x0E, le![-4, 9])
        .with(0x30, le![0, 1, 2])
        .ending(&[0xFF; 6])
        .bytes()
}

fn rows(spans: &[Span]) -> Vec<(usize, &str, Role, &str)> {
    spans.iter().map(|span| (span.offset, &*span.path, span.role, &*span.value)).collect()
}

#[test]
fn in_full() {
    let spans = spans(&file(), Detail::Full);
    assert_tiles(&spans, 146);
    let expected = [
        (0, "magic", Selector, "1414544642"),
        (4, "version", Selector, "87296"),
        (8, "fragment_count", Count, "4"),
        (12, "layout.region_count", Count, "0"),
        (16, "layout.max_fragment_size", Count, "36"),
        (20, "string_pool_size", Count, "8"),
        (24, "layout.string_count", Count, "2"),
        (28, "layout.strings[0]", Layout, "\"\""),
        (29, "layout.strings[1]", Layout, "\"A\\x1b\""),
        (32, "layout.strings[2]", Layout, "\"B\""),
        (34, "layout.string_padding", Layout, "2 bytes"),
        (36, "fragments[0].size", Count, "16"),
        (40, "fragments[0].type", Selector, "0x03 bitmap_info"),
        (44, "fragments[0].name", Reference, "\"A\\x1b\""),
        (48, "fragments[0].extra_count", Count, "0"),
        (52, "fragments[0].files[0].length", Count, "3"),
        (54, "fragments[0].files[0]", Data, "\"AB\\x00\""),
        (57, "fragments[0].layout.padding", Layout, "3 bytes"),
        (60, "fragments[1].size", Count, "36"),
        (64, "fragments[1].type", Selector, "0x2a ambient_light"),
        (68, "fragments[1].name", Reference, "none"),
        (72, "fragments[1].light", Reference, "#1"),
        (76, "fragments[1].flags", Data, "0"),
        (80, "fragments[1].regions.count", Count, "5"),
        (84, "fragments[1].regions[0]", Data, "10"),
        (88, "fragments[1].regions[1]", Data, "11"),
        (92, "fragments[1].regions[2]", Data, "12"),
        (96, "fragments[1].regions[3]", Data, "13"),
        (100, "fragments[1].regions[4]", Data, "14"),
        (104, "fragments[2].size", Count, "8"),
        (108, "fragments[2].type", Selector, "0x0e (no known layout)"),
        (112, "fragments[2].name", Reference, "\"B\""),
        (116, "fragments[2].data", Opaque, "4 bytes"),
        (120, "fragments[3].size", Count, "12"),
        (124, "fragments[3].type", Selector, "0x30 material"),
        (128, "fragments[3].name", Reference, "none"),
        (132, "fragments[3].data", Opaque, "8 bytes"),
        (140, "layout.trailer", Layout, "4294967295"),
        (144, "layout.trailing", Layout, "2 bytes"),
    ];
    assert_eq!(rows(&spans), expected);
}

#[test]
fn folded_joins_only_the_pool_and_arrays() {
    let (full, mut folded) = (spans(&file(), Detail::Full), spans(&file(), Detail::Folded));
    assert_tiles(&folded, 146);
    folded.retain(|span| !full.contains(span));
    let expected = [
        (28, "layout.strings", Layout, "3 coded strings"),
        (84, "fragments[1].regions", Data, "5 items, the first 10"),
    ];
    assert_eq!(rows(&folded), expected);
}

#[test]
fn at_gives_the_one_span_that_holds_each_byte() {
    let bytes = file();
    for span in spans(&bytes, Detail::Full) {
        for offset in span.offset..span.offset + span.length {
            assert_eq!(spans(&bytes, Detail::At(offset)), std::slice::from_ref(&span));
        }
    }
    assert_eq!(spans(&bytes, Detail::At(bytes.len())), []);
}

#[test]
fn an_undecodable_file_is_mapped_up_to_the_failure() {
    let (bytes, mut seen) = (file(), Vec::new());
    let result = explain(&bytes[..70], &ReadOptions::new(), Detail::Full, |span| seen.push(span));
    let words = "has a size of 36, but only 2 bytes remain";
    assert_eq!(
        assert_fails(result, ErrorKind::Truncated, "fragments[1]", words).offset(),
        Some(68)
    );
    assert_eq!(seen, spans(&bytes, Detail::Full)[..20]);
}
