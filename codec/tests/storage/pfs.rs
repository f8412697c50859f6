use worldcodec::ErrorKind::*;
use worldcodec::storage::Pfs;

use crate::pfs_builder::*;
use crate::support::*;

fn three_members() -> Builder {
    Builder::usual(&[("zone.wld", &prose(20_000)), ("empty.txt", b""), ("a.bmp", b"BM")])
}

/// An archive whose one member, `a`, has these blocks.
fn with_blocks(packed: &[u8], size: usize) -> Vec<u8> {
    let mut builder = Builder::default();
    builder.add_packed(crc("a"), packed, size).add(DIRECTORY, &name_list(&["a"])).finish(FOOTER)
}

/// An archive of `count` entries that all have the same blocks.
fn sharing(count: usize, packed: &[u8], size: usize) -> Vec<u8> {
    let names: Vec<_> = (0..count).map(|number| number.to_string()).collect();
    let index = names.iter().map(|name| [crc(name), 12, size as u32]).collect();
    Builder { body: packed.to_vec(), index }.add(DIRECTORY, &name_list(&names)).finish(FOOTER)
}

#[track_caller]
fn decode_exactly(bytes: &[u8]) -> Pfs {
    let archive = Pfs::decode(bytes).unwrap();
    assert!(archive.encode().unwrap() == bytes, "the archive does not come back exactly");
    archive
}

fn names(archive: &Pfs) -> Vec<&str> {
    archive.members().map(|(name, _)| name).collect()
}

#[test]
fn is_told_by_its_magic() {
    assert!(Pfs::is_pfs(&three_members().finish(FOOTER)[..12]));
    assert!(!Pfs::is_pfs(b"PFS \0\0\0\0\0\0\0\0") && !Pfs::is_pfs(b""));
    assert_fails(Pfs::decode(b"REVM\x04\0\0\0\x12\0\0\0"), UnknownFormat, "not a PFS archive");
}

#[test]
fn lists_and_reads_members() {
    let archive = decode_exactly(&three_members().finish(FOOTER));
    assert_eq!(format!("{archive:?}"), r#"Pfs {"zone.wld": 20000, "empty.txt": 0, "a.bmp": 2}"#);
    assert_eq!(archive.read("ZONE.wld", 20_000).unwrap(), prose(20_000));
    assert_eq!(archive.read("empty.txt", 0).unwrap(), b"");
    assert_eq!(archive.warnings(), [""; 0]);
    assert_fails(archive.read("zone.wld", 19_999), TooLarge, "zone.wld: 20000 bytes");
    assert_fails(archive.read("b.bmp", NO_LIMIT), NotFound, "b.bmp");
    assert_fails(archive.read_prefix("__pfsfilenames__", 1), NotFound, "no such member");
}

#[test]
fn reads_a_prefix_of_any_length() {
    let archive = decode_exactly(&three_members().finish(FOOTER));
    for len in [0, 1, 8191, 8192, 8193, 20_000, 20_001] {
        assert_eq!(archive.read_prefix("zone.wld", len).unwrap(), prose(len.min(20_000)));
    }
}

#[test]
fn a_prefix_leaves_later_blocks_alone() {
    let archive = decode_exactly(&with_blocks(&[blocks(b"good"), block(b"junk", 4)].concat(), 8));
    assert_eq!(archive.read_prefix("a", 4).unwrap(), b"good");
    assert_fails(archive.read_prefix("a", 5), Malformed, "a: block 1: the zlib data is damaged");

    let archive = decode_exactly(&with_blocks(&block(&zlib(b"longer", 6), 4), 4));
    assert_eq!(archive.read_prefix("a", 3).unwrap(), b"lon");
    assert_fails(archive.read_prefix("a", 4), Malformed, "more than 4");
}

#[test]
fn writes_the_documented_crcs_and_layout() {
    let mut archive = Pfs::default();
    archive.insert("LIGHTS.wld", &noise(8193)).unwrap();
    archive.insert("a", b"").unwrap();
    let bytes = archive.encode().unwrap();
    let [directory, empty, lights] = index_of(&bytes)[..] else { panic!("expected three entries") };
    assert_eq!(lights, [0xDC77_1C49, 12, 8193]);
    assert_eq!(empty, [0xB3FC_9BB6, directory[1], 0]);
    assert_eq!([directory[0], directory[2]], [0x6158_0AC9, 25]);
    assert_eq!(bytes[4..12], *b"PFS \0\0\x02\0");
    assert_eq!(bytes[16..20], 8192u32.to_le_bytes());
    assert!(bytes.ends_with(b"STEVE\0\0\0\0"));
    let archive = decode_exactly(&bytes);
    assert_eq!(names(&archive), ["lights.wld", "a"]);
    assert_eq!(archive.read("lights.wld", NO_LIMIT).unwrap(), noise(8193));
    assert_eq!(archive.warnings(), [""; 0]);
}

#[test]
fn an_empty_archive_reads_back() {
    assert_eq!(decode_exactly(&Pfs::new().encode().unwrap()).members().len(), 0);
}

#[test]
fn pairs_names_by_crc_and_keeps_every_oddity() {
    let mut builder = Builder { body: b"gap".to_vec(), index: Vec::new() };
    builder.add(u32::MAX, &name_list(&["trace.dbg", "A", "b", "twin", "more.dbg", "x.dbg"]));
    builder.add(crc("b"), b"bee").add(crc("a"), b"ay");
    builder.index.push([crc("twin"), builder.index[1][1], 3]);
    builder.body.extend(b"another gap");
    let bytes = with_word(&builder.finish(b"STEVE?"), 8, 0x1_0000);

    let mut archive = decode_exactly(&bytes);
    assert_eq!(names(&archive), ["b", "twin", "A"]);
    assert_eq!(
        archive.warnings(),
        [
            "the version is 0x00010000, not 0x00020000",
            "the index is not sorted by CRC",
            "listed names without an entry: 3, first \"trace.dbg\"",
            "the directory's CRC is 0xFFFFFFFF, not 0x61580AC9",
            "there is no footer",
        ]
    );
    archive.insert("a", b"ay").unwrap();
    assert_eq!(archive.encode().unwrap(), bytes);

    archive.insert("b", b"BEE").unwrap();
    let edited = decode_exactly(&archive.encode().unwrap());
    assert_eq!(edited.warnings(), Pfs::decode(&bytes).unwrap().warnings());
    let read = |name| edited.read(name, NO_LIMIT).unwrap();
    assert_eq!(["a", "b", "twin"].map(read), [&b"ay"[..], b"BEE", b"bee"]);
}

#[test]
fn blocks_may_follow_the_index() {
    let mut builder = Builder::default();
    builder.add(DIRECTORY, &name_list(&["a"]));
    builder.index.push([crc("a"), builder.finish(FOOTER).len() as u32 + 12, 4]);
    let bytes = builder.finish(&[FOOTER, &blocks(b"late"), b"tail"].concat());
    assert_eq!(decode_exactly(&bytes).read("a", NO_LIMIT).unwrap(), b"late");
}

#[test]
fn warns_of_a_footer_time_only_if_it_makes_sense_reversed() {
    let warnings = |time: &[u8]| {
        decode_exactly(&three_members().finish(&[b"STEVE", time].concat())).warnings()
    };
    assert_eq!(warnings(b"\x00\xCA\x9A\x3B"), ["the footer's time is little-endian"]);
    assert_eq!(warnings(b"\x3B\xCA\x9A\x3B"), [""; 0]);
    assert_eq!(warnings(b"\0\0\0\0"), [""; 0]);
}

#[test]
fn names_are_latin_1() {
    let mut builder = Builder::default();
    builder.add(crc(b"\xEEle"), b"sand").add(DIRECTORY, &name_list(&[b"\xEEle"]));
    let mut archive = decode_exactly(&builder.finish(FOOTER));
    archive.insert("new", b"").unwrap();
    let archive = decode_exactly(&archive.encode().unwrap());
    assert_eq!(names(&archive), ["île", "new"]);
    assert_eq!(archive.read("île", NO_LIMIT).unwrap(), b"sand");
}

#[test]
fn an_edit_keeps_the_packed_bytes_of_other_members() {
    for (name, expected) in [
        ("EMPTY.txt", &["zone.wld", "empty.txt", "a.bmp"][..]),
        ("New.txt", &["zone.wld", "empty.txt", "a.bmp", "new.txt"]),
    ] {
        let mut archive = decode_exactly(&three_members().finish(FOOTER));
        archive.insert(name, &prose(9000)).unwrap();
        let bytes = archive.encode().unwrap();
        for (other, content) in [("zone.wld", prose(20_000)), ("a.bmp", b"BM".to_vec())] {
            let entry = index_of(&bytes).into_iter().find(|entry| entry[0] == crc(other)).unwrap();
            assert!(bytes[entry[1] as usize..].starts_with(&blocks(&content)));
        }
        assert!(bytes.ends_with(FOOTER));
        let archive = decode_exactly(&bytes);
        assert_eq!(names(&archive), expected);
        assert_eq!(archive.read(name, NO_LIMIT).unwrap(), prose(9000));
        assert_eq!(archive.warnings(), [""; 0]);
    }
}

#[test]
fn a_damaged_member_can_be_replaced() {
    let mut archive = decode_exactly(&with_blocks(&block(b"junk", 4), 4));
    archive.insert("a", b"good").unwrap();
    assert_eq!(archive.read("a", NO_LIMIT).unwrap(), b"good");
}

#[test]
fn refuses_names_that_it_cannot_hold() {
    let bytes = Builder::usual(&[("objects.wld", b"1")]).finish(FOOTER);
    let mut archive = decode_exactly(&bytes);
    let collision = "uqtuvwqwvwprpp.wld";
    assert_fails(archive.read(collision, NO_LIMIT), NotFound, collision);
    assert_fails(archive.insert(collision, b""), Refused, "same CRC as objects.wld (0x613159E6)");
    assert_fails(archive.insert("__pfsfilenames__", b""), Refused, "directory (0x61580AC9)");
    assert_fails(archive.insert("vwtwurrptvpppp.wld", b""), Refused, "directory (0xFFFFFFFF)");
    for name in ["", "..", "a/b", r"a\b", "a\0", "île"] {
        assert_fails(archive.insert(name, b""), InvalidArgument, "cannot name a member");
    }
    assert_eq!(archive.encode().unwrap(), bytes);
}

#[test]
fn the_directory_is_limited_both_ways() {
    let with_name = |len| {
        let mut archive = Pfs::new();
        archive.insert(&"a".repeat(len), b"").and_then(|()| archive.encode())
    };
    assert_fails(with_name((4 << 20) - 8), TooLarge, "the directory: 4194305 bytes");
    let mut builder = Builder::default();
    builder.add_packed(DIRECTORY, &block(b"", (4 << 20) + 1), (4 << 20) + 1);
    assert_fails(Pfs::decode(&builder.finish(b"")), TooLarge, "limit of 4194304 bytes");
}

#[test]
fn names_damage_to_the_header_and_index() {
    let bytes = three_members().finish(b"");
    assert_fails(Pfs::decode(&bytes[..11]), Truncated, "inside its header");
    assert_fails(Pfs::decode(&bytes[..bytes.len() - 1]), Truncated, "cut short");
    assert_fails(Pfs::decode(&bytes[..100]), Truncated, "ends after 100 bytes");
    let huge_count = with_word(&bytes, bytes.len() - 52, u32::MAX);
    assert_fails(Pfs::decode(&huge_count), Truncated, "before its index");

    for (extra, kind, words) in [
        ([crc("a.bmp"), 12, 0], Malformed, "two entries have the CRC"),
        ([7, 12, 0], Malformed, "CRC 0x00000007 matches no listed name"),
        ([u32::MAX, 12, 0], Malformed, "two directories"),
        ([7, 99_999, 0], Truncated, "starts at 99999, past the end"),
    ] {
        let mut builder = three_members();
        builder.index.push(extra);
        assert_fails(Pfs::decode(&builder.finish(FOOTER)), kind, words);
    }
    assert_fails(Pfs::decode(&Builder::default().finish(b"")), Malformed, "no entry for the dir");
}

#[test]
fn names_damage_to_the_directory() {
    for (list, kind, words) in [
        (&b"\x01\0"[..], Truncated, "the directory: it has no count"),
        (b"\xFF\xFF\xFF\xFF\x01\0\0\0\0", Truncated, "ends at name 1 of 4294967295"),
        (b"\x01\0\0\0\x01\0\0\0a", Malformed, "name 0 does not end in a NUL"),
    ] {
        assert_fails(
            Pfs::decode(&Builder::default().add(DIRECTORY, list).finish(b"")),
            kind,
            words,
        );
    }
}

#[test]
fn names_damage_to_blocks() {
    let decode = |second: &[u8]| Pfs::decode(&with_blocks(&[&block(b"x", 1), second].concat(), 5));
    assert_fails(decode(&block(b"", 0)), Malformed, "offset 21: a block claims 0 bytes");
    assert_fails(decode(&block(b"", 5)), Malformed, "5 bytes where its entry has 4 left");
    assert_fails(decode(&words([u32::MAX, 4])), Truncated, "offset 21: a block reaches past");
}

#[test]
fn a_block_must_inflate_to_exactly_its_size() {
    let read = |stream: &[u8], size| {
        decode_exactly(&with_blocks(&block(stream, size), size)).read("a", NO_LIMIT)
    };
    let stream = zlib(b"four", 6);
    assert_fails(read(&stream, 3), Malformed, "holds more than 3 bytes");
    assert_fails(read(&stream, u32::MAX as usize), Malformed, "ends at 4 of 4294967295 bytes");
    assert_fails(read(&stream[..stream.len() - 1], 4), Malformed, "damaged");
    assert_fails(read(&with_word(&stream, stream.len() - 4, 0), 4), Malformed, "damaged");
}

#[test]
fn what_shared_blocks_repeat_is_bounded() {
    let packed = block(b"", 1 << 20);
    assert_eq!(decode_exactly(&sharing(17, &packed, 1 << 20)).members().len(), 17);
    assert_fails(Pfs::decode(&sharing(18, &packed, 1 << 20)), TooLarge, "share blocks");

    let packed = block(&vec![0; 1 << 20], 1);
    assert_eq!(decode_exactly(&sharing(25, &packed, 1)).members().len(), 25);
    assert_fails(Pfs::decode(&sharing(26, &packed, 1)), TooLarge, "share blocks");
}

#[test]
fn members_that_only_touch_share_nothing() {
    let mut builder = Builder::default();
    builder.add(DIRECTORY, &name_list(&["a"])).add_packed(crc("a"), &block(b"", 1 << 30), 1 << 30);
    assert_eq!(decode_exactly(&builder.finish(b"")).members().next(), Some(("a", 1 << 30)));
}

#[test]
fn recognises_converted_line_endings() {
    for tail in [FOOTER, b""] {
        let bytes = Builder::usual(&[("a", b"1\r\n2\r\n3\r\n")]).finish(tail);
        let replace = |content: &[u8]| {
            let start = bytes.windows(3).position(|window| window == b"1\r\n").unwrap();
            Pfs::decode(&[&bytes[..start], content, &bytes[start + 9..]].concat())
        };
        let error = assert_fails(replace(b"1\n2\n3\n"), Malformed, "turns CR LF into LF");
        assert!(error.message().starts_with("the index comes 3 bytes early"));
        assert_fails(replace(b"1\r\r\n2\r\r\n3\r\r\n"), Malformed, "turns LF into CR LF");
        assert_fails(replace(b""), Truncated, "cut short");
    }
}

#[test]
fn whatever_still_decodes_after_damage_comes_back_exactly() {
    for (seed, bytes) in seeds("pfs") {
        assert_eq!(decode_exactly(&bytes).read("a.bmp", 2).unwrap(), b"BM", "{seed}");
        for damaged in damaged_copies(&bytes) {
            let Ok(archive) = Pfs::decode(&damaged) else { continue };
            assert_eq!(archive.encode().unwrap(), damaged);
            for (name, size) in archive.members() {
                assert!(archive.read(name, size).map_or(true, |read| read.len() as u64 == size));
            }
        }
    }
}
