//! The header, the pool, padding and the trailer.

use crate::builder::{File, NEW_VERSION, OLD_VERSION, file_name, le, region, sphere, with_word};
use crate::support::{assert_clean, assert_finds, assert_finds_in};

fn plain() -> File {
    File::with_pool(b"\0ABC\0").with(0x16, sphere(-1))
}

#[test]
fn version() {
    for version in [OLD_VERSION, NEW_VERSION] {
        assert_clean(&plain().version(version));
        assert_finds(&plain().version(version + 1).bytes(), &[("wld.version", "version", 4)]);
    }
}

#[test]
fn header_counts() {
    let file = plain().with(0x22, region()).with(0x16, sphere(0));
    assert_clean(&file);
    for (rule, field, offset, stored, actual) in [
        ("wld.region-count", "layout.region_count", 12, 0, 1),
        ("wld.region-count", "layout.region_count", 12, 2, 1),
        ("wld.max-size-too-small", "layout.max_fragment_size", 16, 47, 48),
        ("wld.max-size", "layout.max_fragment_size", 16, 49, 48),
        ("wld.string-count", "layout.string_count", 24, 0, 1),
        ("wld.string-count", "layout.string_count", 24, 2, 1),
    ] {
        let found =
            assert_finds(&with_word(&file.bytes(), offset, stored), &[(rule, field, offset)]);
        assert_eq!(found[0].message, format!("is {stored}, but should be {actual}"));
    }
}

#[test]
fn pool_start() {
    for pool in [&b"A\0"[..], b""] {
        let file = File::with_pool(pool).with(0x16, sphere(0));
        assert_finds(&file.bytes(), &[("wld.pool-start", "layout.strings", 28)]);
    }
}

#[test]
fn empty_file() {
    assert_finds(&File::new().bytes(), &[("wld.empty-file", "fragments", 32)]);
}

#[test]
fn trailer() {
    let missing = ("wld.missing-trailer", "layout.trailing", 52);
    let trailing = |offset| ("wld.trailing-bytes", "layout.trailing", offset);
    assert_finds(&plain().ending(&[]).bytes(), &[missing]);
    assert_finds(&plain().ending(&[0xFF; 3]).bytes(), &[missing, trailing(52)]);
    assert_finds(&plain().ending(&[0xFF; 5]).bytes(), &[trailing(56)]);
}

#[test]
fn pool_padding_and_alignment() {
    let bytes = |padding: &[u8]| plain().string_padding(padding).bytes();
    let unaligned = ("wld.alignment", "string_pool_size", 20);
    let padded = ("wld.padding", "layout.string_padding", 33);
    assert_finds(&bytes(&[0; 2]), &[unaligned]);
    assert_finds(&bytes(&[0; 4]), &[unaligned, padded]);
    let message = |padding: &[u8]| assert_finds(&bytes(padding), &[padded]).remove(0).message;
    assert_eq!(message(&[0, 0, 1]), "the pool ends in 3 bytes of garbage");
    assert_eq!(message(&[0; 7]), "the pool ends in 7 bytes of zeros");
}

#[test]
fn fragment_padding_and_alignment() {
    let file = |tail: &[u8]| plain().unpadded(0x01, le![file_name(b"AB\0"), tail]);
    let unaligned = ("wld.alignment", "fragments[1].size", 52);
    let padded = ("wld.padding", "fragments[1].layout.padding", 65);
    assert_clean(&file(&[0; 3]));
    assert_finds(&file(&[]).bytes(), &[unaligned]);
    assert_finds(&file(&[0; 2]).bytes(), &[unaligned]);
    assert_finds(&file(&[1]).bytes(), &[unaligned, padded]);
    assert_finds(&file(&[0; 4]).bytes(), &[unaligned, padded]);
    let message = assert_finds_in(&file(&[1, 0, 0]), "wld.padding", 1, "layout.padding", 5);
    assert_eq!(message, "the default_palette_file ends in 3 bytes of garbage");
    let message = assert_finds_in(&file(&[0; 7]), "wld.padding", 1, "layout.padding", 5);
    assert!(message.ends_with("7 bytes of zeros"));
}
