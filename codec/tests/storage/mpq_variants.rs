//! MPQ archives as real tools write them.

use std::io::Cursor;

use worldcodec::ErrorKind::*;
use worldcodec::Result;
use worldcodec::storage::{Archive, Key, Listing, Mpq, Source};

use crate::mpq_builder::*;
use crate::support::*;

const NAME: &str = r"World\Maps\Isle.wdl";

fn read(bytes: Vec<u8>) -> Result<Vec<u8>> {
    Mpq::new(Cursor::new(bytes))?.read(NAME, NO_LIMIT)
}

fn archive(bytes: &[u8]) -> (tempfile::TempDir, Archive) {
    let folder = tempfile::tempdir().unwrap();
    let archive = Archive::open(put(&folder, "a.mpq", bytes), NO_LIMIT).unwrap();
    (folder, archive)
}

fn listing(bytes: &[u8]) -> Listing {
    archive(bytes).1.list().unwrap().unwrap()
}

fn listed() -> Builder {
    Builder::listing([Member::new(NAME, prose(2000), COMPRESSED)])
}

/// An archive whose member of 600 bytes has this sector table, in which `A`, `B` and `C` stand
/// for the start of its two sectors and their end.
fn with_table(table: &str, flags: u32, shortfall: usize) -> Vec<u8> {
    let content = prose(600);
    let [first, second] = [&content[..512], &content[512..]].map(with_zlib);
    let start = 4 * table.len();
    let offsets = table.chars().map(|mark| match mark {
        'A' => start,
        'B' => start + first.len(),
        'C' => start + first.len() + second.len(),
        _ => 0,
    });
    let mut stored = [words(offsets.map(|at| at as u32)), first.clone(), second.clone()].concat();
    // The next member's bytes follow at once, so the end of this one can be stored as that.
    let rest = stored.split_off(stored.len() - shortfall);
    let member = Member { stored: Some(stored), ..Member::new(NAME, content, flags) };
    Builder::new([member, Member::new("rest", rest, 0)]).bytes()
}

#[test]
fn the_checksums_offset_may_be_zero_missing_or_followed_by_more() {
    for table in ["ABC0", "ABC", "ABCC", "ABC000", "ABCC00"] {
        let read = read(with_table(table, COMPRESSED | CHECKSUMS, 0));
        assert_eq!(read.unwrap(), prose(600), "{table}");
    }
    for table in ["ABCA", "A0C0", "AB00"] {
        assert_fails(read(with_table(table, COMPRESSED | CHECKSUMS, 0)), Malformed, "out of order");
    }
}

#[test]
fn the_sector_table_is_followed_past_the_stored_size() {
    let sectors_len = with_zlib(&prose(600)[..512]).len() + with_zlib(&prose(600)[512..]).len();
    for shortfall in [1, 4, 30, sectors_len] {
        assert_eq!(read(with_table("ABC", COMPRESSED, shortfall)).unwrap(), prose(600));
    }
}

#[test]
fn the_sector_table_is_not_followed_far_nor_for_a_sector_that_has_grown() {
    let short_by = |shortfall: usize, content: &[u8], mut stored: Vec<u8>| {
        let rest = Member::new("rest", stored.split_off(stored.len() - shortfall), 0);
        let member = Member { stored: Some(stored), ..Member::new(NAME, content, COMPRESSED) };
        read(Builder::new([member, rest]).bytes())
    };
    let (dense, packed) = (noise(2000), with_zlib(b"tiny"));
    let stored = Member::new(NAME, &dense, COMPRESSED).store(0, 512);
    assert_eq!(short_by(1024, &dense, stored.clone()).unwrap(), dense);
    assert_fails(short_by(1025, &dense, stored), Malformed, "out of order or range");
    let grown = [words([8, 8 + packed.len() as u32]), packed].concat();
    assert_eq!(short_by(0, b"tiny", grown.clone()).unwrap(), b"tiny");
    assert_fails(short_by(1, b"tiny", grown), Malformed, "out of order or range");
}

#[test]
fn a_header_with_no_tables_is_an_empty_archive() {
    for version in 1..=4 {
        let bytes = Builder { version, slots: Vec::new(), ..Builder::new([]) }.bytes();
        assert_eq!(Mpq::new(Cursor::new(&bytes)).unwrap().names().unwrap(), Some(Vec::new()));
        assert_fails(read(bytes), NotFound, "no such member");
    }
    let wiped = [&b"MPQ\x1A"[..], &[0; 600]].concat();
    assert_fails(read(wiped), Unsupported, "no hash table");
}

fn compressed_tables(version: usize) -> Builder {
    let others = (0..40).map(|number| Member::new(format!("file {number}"), "", 0));
    let members = others.chain([Member::new(NAME, prose(2000), COMPRESSED)]);
    Builder { version, compress_tables: true, ..Builder::new(members) }
}

#[test]
fn versions_2_and_3_may_have_compressed_tables() {
    for version in [2, 3] {
        let bytes = compressed_tables(version).bytes();
        assert_eq!(read([&bytes[..], &noise(3000)].concat()).unwrap(), prose(2000));
        assert_eq!(read(bytes).unwrap(), prose(2000));
        let mut far = Mpq::new(Builder { hole: 5 << 30, ..compressed_tables(version) }.sparse());
        assert_eq!(far.as_mut().unwrap().read(NAME, NO_LIMIT).unwrap(), prose(2000));
    }
}

#[test]
fn damage_to_a_compressed_table_never_makes_a_member_absent() {
    let bytes = compressed_tables(2).bytes();
    let tables = u32::from_le_bytes(bytes[16..20].try_into().unwrap()) as usize;
    for damaged in damaged_copies(&bytes).skip(4 * tables) {
        match read(damaged) {
            Ok(content) => assert_eq!(content, prose(2000)),
            Err(error) => assert_ne!(error.kind(), NotFound, "{error}"),
        }
    }
}

#[test]
fn the_block_count_may_reach_past_the_end() {
    for (version, count) in [(1, 3), (1, u32::MAX), (2, 1000), (3, 3), (4, 1000)] {
        let bytes = with_word(&Builder { version, ..listed() }.bytes(), 28, count);
        let bytes = if version == 4 { with_word(&bytes, 76, 16 * count) } else { bytes };
        assert_eq!(rules_of(&listing(&bytes).findings), ["mpq.block-count"], "{version}");
        assert_eq!(read(bytes).unwrap(), prose(2000));
    }
}

#[test]
fn the_high_block_table_is_as_long_as_the_blocks_that_are_there() {
    let bytes = Builder { version: 2, hole: 1, ..listed() }.bytes();
    assert_eq!(read(with_word(&bytes, 28, 1000)).unwrap(), prose(2000));
}

#[test]
fn a_block_table_that_ends_early_must_start_with_a_credible_block() {
    let member = Member::new(NAME, "x", 0);
    let outside = Member { position: Some(1 << 20), ..member.clone() };
    for first in [outside, Member::new(NAME, "x", 1)] {
        let bytes = with_word(&Builder::new([first, member.clone()]).bytes(), 28, 1000);
        assert_fails(read(bytes), Truncated, "the block table");
    }
}

#[test]
fn an_archive_size_that_falls_inside_a_table_is_passed_over() {
    let bytes = Builder { version: 2, ..listed() }.bytes();
    let hash_table = u32::from_le_bytes(bytes[16..20].try_into().unwrap());
    assert_eq!(read(with_word(&bytes, 8, hash_table + 20)).unwrap(), prose(2000));
    let bytes = Builder { version: 2, hole: 1, ..listed() }.bytes();
    let in_high_block_table = bytes.len() as u32 - 1;
    assert_eq!(read(with_word(&bytes, 8, in_high_block_table)).unwrap(), prose(2000));
}

#[test]
fn attributes_that_can_mark_no_delta_are_not_read() {
    let bytes_read = |size| {
        let members = (0..99).map(|number| Member::new(format!("{number}"), "", 0));
        let attributes = Member::new("(attributes)", vec![0; size], 0);
        let mut file = Builder::new(members.chain([attributes])).sparse();
        Mpq::new(&mut file).unwrap();
        // The search for the header reads all of so small a file.
        file.bytes_read as usize - size
    };
    assert_eq!(bytes_read(8 + 100 * 28), bytes_read(0));
}

#[test]
fn listed_names_without_a_member_are_counted() {
    let findings =
        listing(&Builder::new([Member::new("(listfile)", "a\nb\nc", 0)]).bytes()).findings;
    assert_eq!(findings[0].message, "listed names without a member: 3, first \"a\"");
}

#[test]
fn a_member_whose_block_was_cut_off_is_an_error() {
    let bytes = Builder::new([Member::new("a", "", 0), Member::new(NAME, "x", 0)]).bytes();
    assert_fails(read(bytes[..bytes.len() - 1].to_vec()), Malformed, "points to block 1");
}

#[test]
fn a_header_of_32_bytes_is_of_version_1() {
    let bytes = with_word(&listed().bytes(), 12, 1);
    assert_eq!(rules_of(&listing(&bytes).findings), ["mpq.header-version"]);
    assert_eq!(read(bytes).unwrap(), prose(2000));
}

#[test]
fn false_headers_are_passed_over() {
    let real = listed().bytes();
    let outside = with_word(&real[..32], 16, 1 << 30);
    for start in [&outside[..], &[&b"MPQ\x1A"[..], &noise(60)].concat(), b"MPQ\x1A"] {
        let mut stub = start.to_vec();
        stub.resize(512, 0);
        let bytes = [&stub[..], &stub, &real].concat();
        let findings = listing(&bytes).findings;
        assert_eq!((findings[0].rule, findings[0].offset), ("mpq.false-header", Some(0)));
        assert_eq!(read(bytes).unwrap(), prose(2000));
    }
}

#[test]
fn a_headers_tables_must_lie_in_what_follows_that_header() {
    let real = listed().bytes();
    let mut stub = with_word(&real[..32], 16, 512 + real.len() as u32 + 1);
    stub.resize(512, 0);
    assert_eq!(read([&[0; 512][..], &stub, &real].concat()).unwrap(), prose(2000));
}

#[test]
fn a_listed_name_whose_block_is_void_is_missing_and_not_deleted() {
    let void = Member { flags: 0, ..Member::new(NAME, "", 0) };
    let findings = listing(&Builder::listing([void]).bytes()).findings;
    assert_eq!(rules_of(&findings), ["mpq.missing-member"]);
}

#[test]
fn a_cut_archive_says_where() {
    let bytes = listed().bytes();
    let error = assert_fails(read(bytes[..100].to_vec()), Truncated, "the archive ends at 100");
    assert_eq!(error.offset(), Some(100));
}

#[test]
fn of_two_neutral_entries_the_later_on_the_probe_wins() {
    // Some of these probes wrap round the end of the table.
    for slots in 4..12 {
        let members = ["old", "new"].map(|content| Member::new(NAME, content, 0));
        let bytes = Builder { slots: vec![FREE; slots], ..Builder::listing(members) }.bytes();
        assert_eq!(rules_of(&listing(&bytes).entries[0].findings), ["mpq.duplicate-name"]);
        assert_eq!(read(bytes).unwrap(), b"new");
    }
}

#[test]
fn a_name_that_the_game_does_not_ask_for_is_listed_and_read_but_not_found_by_key() {
    for name in ["World/Maps/Isle.wdl", r"\World\Maps\Isle.wdl", r"World\\Maps/Isle.wdl"] {
        let (_folder, archive) = archive(&Builder::listing([Member::new(name, "x", 0)]).bytes());
        let Listing { entries, findings, .. } = archive.list().unwrap().unwrap();
        assert_eq!(
            (rules_of(&entries[0].findings), findings),
            (vec!["mpq.unreachable-name"], vec![])
        );
        assert_eq!(archive.read_entry(&entries[0], NO_LIMIT).unwrap(), b"x");
        assert_eq!(archive.read(&Key::from(name), NO_LIMIT).unwrap(), None);
    }
}

#[test]
fn both_spellings_of_a_name_are_members() {
    let members = [Member::new("World/Maps/Isle.wdl", "hidden", 0), Member::new(NAME, "seen", 0)];
    let bytes = Builder::listing(members).bytes();
    let (_folder, archive) = archive(&bytes);
    let entries = archive.list().unwrap().unwrap().entries;
    let contents = entries.iter().map(|entry| archive.read_entry(entry, NO_LIMIT).unwrap());
    assert_eq!(contents.collect::<Vec<_>>(), [&b"hidden"[..], b"seen"]);
    let mut mpq = Mpq::new(Cursor::new(bytes)).unwrap();
    assert_eq!(mpq.read("World/Maps/Isle.wdl", NO_LIMIT).unwrap(), b"seen");
}

#[test]
fn a_list_may_spell_with_slashes_what_is_stored_with_backslashes() {
    let list = Member::new("(listfile)", "World/Maps/Isle.wdl", 0);
    let listing = listing(&Builder::new([list, Member::new(NAME, "x", 0)]).bytes());
    assert_eq!((listing.entries.len(), &listing.entries[0].findings), (1, &vec![]));
    assert_eq!(listing.findings, []);
}

#[test]
fn what_names_that_share_a_block_repeat_is_bounded() {
    let names = |count| {
        let names: Vec<_> = (0..count).map(|number| format!("{number}.wdl")).collect();
        let list = Member::new("(listfile)", names.join("\n"), 0);
        let big = Member::new("big", vec![0; 1 << 20], COMPRESSED | SINGLE_UNIT);
        let mut builder = Builder { slots: vec![FREE; 256], ..Builder::new([big, list]) };
        for name in names.iter().map(String::as_bytes) {
            let mut probe = (0..256).map(|step| (hash(name, 0) as usize + step) % 256);
            let free = probe.find(|&at| builder.slots[at] == FREE).unwrap();
            builder.slots[free] = [hash(name, 1), hash(name, 2), 0, 0];
        }
        Mpq::new(Cursor::new(builder.bytes())).unwrap().names()
    };
    assert_eq!(names(16).unwrap().unwrap().len(), 16);
    assert_eq!(assert_fails(names(18), TooLarge, "share blocks").advice(), None);
}
