//! Odd files: they come back exactly, and mean what their canonical form means.

use worldcodec::ErrorKind::*;
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::Wdl;
use worldcodec::{Name, check};

use crate::builder::*;
use crate::spelt::items;
use crate::support::*;

/// An odd file, and what follows MAOF in the canonical file of the same meaning.
#[rustfmt::skip]
pub const ODD: &[(Expansion, &str, &str)] = &[
    (Wotlk, "MVER MAOF", ""),
    (Wotlk, "MAOF", ""),
    (Wotlk, "MAOF MODF MVER", ""),
    (Wotlk, "MVER MWID MAOF", ""),
    (Vanilla, "MVER MWMO MWID MODF MAOF", ""),
    (Legion, "MVER MWMO MWID MODF MLMX MAOF", ""),
    (TheWarWithin, "MVER MLDF MLDB MSLI MSSN MAOF", ""),
    (Wotlk, "MVER MAOF MARE:1@0,0 MAHO:1 zeros:32", "MARE:1@0,0 MAHO:1"),
    (Wotlk, "MVER MAOF zeros:3", ""),
    (Wotlk, "MVER MAOF zeros:15", ""),
    (Wotlk, "MVER MAOF junk:7", ""),
    (Wotlk, "MVER MAOF zeros:11 junk:4", ""),
    (Wotlk, "zeros:8 MVER zeros:16 MAOF MARE:1@0,0 zeros:8 MAHO:1", "MARE:1@0,0 MAHO:1"),
    (Wotlk, "XTRA MVER MAOF MARE:1@0,0 YTRA MAHO:1", "MARE:1@0,0 MAHO:1 XTRA YTRA"),
    (Wotlk, "MVER MVER MAOF MAOF MARE:1@0,0", "MARE:1@0,0 MVER MAOF"),
    (Wotlk, "MVER MODF MODF:1 MAOF", "MODF:1"),
    (Wotlk, "MVER MWMO MWMO:2 MAOF", "MWMO:2"),
    (Wotlk, "MVER MLDD:1 MAOF", "MLDD:1"),
    (Wotlk, "MODF MARE:1@63,63 MAHO:1 MAOF MVER", "MARE:1@63,63 MAHO:1"),
    (Wotlk, "MVER MAOF MARE:1@0,0 MODF MAHO:1", "MARE:1@0,0 MAHO:1"),
    (Wotlk, "MVER MAOF MARE:2@0,2 MAHO:2 MARE:1@2,0 MAHO:1", "MARE:1@2,0 MAHO:1 MARE:2@0,2 MAHO:2"),
    (Wotlk, "MVER MAOF MARE:1@0,0@4,0 MAHO:1 MARE:2@2,0", "MARE:1@0,0 MAHO:1 MARE:2@2,0 MARE:1@4,0 MAHO:1"),
    (Wotlk, "MVER MAOF MARE:1@2,0 dangle:16412@0,0 dangle:999999@4,0", "MARE:1@2,0"),
    (Wotlk, "MVER MWMO MWID MODF MAOF dangle:1@0,0", ""),
    (Wotlk, "MVER MAOF MARE:1 MAHO:1 MARE:2@0,0", "MARE:2@0,0 MARE:1 MAHO:1"),
    (Wotlk, "MVER MAOF MARE:1@0,0 MARE:2 MAHO:2", "MARE:1@0,0 MARE:2 MAHO:2"),
    (Wotlk, "MVER MAOF MARE:1@0,0 MAHO:1 MAHO:2", "MARE:1@0,0 MAHO:1 MAHO:2"),
    (Wotlk, "MVER MAOF MAHO:2 MARE:1@0,0 MAHO:1", "MARE:1@0,0 MAHO:1 MAHO:2"),
    // After the last tile, the stray mask would become that tile's.
    (Wotlk, "MVER XTRA MAHO:2 MAOF MARE:1@0,0 YTRA", "XTRA MAHO:2 MARE:1@0,0 YTRA"),
    (Wotlk, "MVER MAOF MARE:1@0,0 MAOC:1 MAHO:1", "MARE:1@0,0 MAHO:1 MAOC:1"),
    (Legion, "MVER MAOF MARE:1@0,0 MAHO:1 MAOE:1", "MARE:1@0,0 MAOE:1 MAHO:1"),
    (Vanilla, "MVER MAOF MARE:1@0,0 MAHO:1 MARE:2@2,0 MAHO:2", "MARE:1@0,0 MARE:2@2,0 MAHO:1 MAHO:2"),
];

#[test]
fn odd_files_come_back_exactly_whatever_they_are_read_as() {
    for (_, words, _) in ODD {
        for expansion in [None, Some(Vanilla), Some(Wotlk), Some(Legion), Some(TheWarWithin)] {
            assert_exact(&file(words).bytes, &options(expansion), (words, expansion));
        }
    }
}

#[test]
fn without_its_layout_an_odd_file_is_the_canonical_one() {
    for &(expansion, words, tail) in ODD {
        let head = match expansion {
            Vanilla => "MVER MAOF",
            Wotlk => OLD,
            _ => NEW,
        };
        let (mut map, canonical) = (read(expansion, words), format!("{head} {tail}"));
        let meant = meaning(&map.to_json());
        assert_eq!(meant, meaning(&read(expansion, &canonical).to_json()), "{words}");
        assert_bytes(&encode_tree(&meant), &file(&canonical).bytes, words);
        map.reset_layout();
        assert_writes(&map, &canonical);
    }
}

#[test]
fn tiles_are_paired_by_offset_not_by_position() {
    let map =
        read(Tbc, "MVER MAOF MARE:3 MAHO:3 MARE:2@0,2@9,9 MAHO:2 MARE:1@2,0 MAHO:1 dangle:5@0,0");
    let tiles: Vec<_> = map.tiles().collect();
    assert_eq!(tiles, [((2, 0), &tile(1)), ((0, 2), &tile(2)), ((9, 9), &tile(2))]);
    let unknown: Vec<_> = map.unknown_chunks.iter().map(|it| (&it.id, it.data.len())).collect();
    assert_eq!(unknown, [(b"MARE", 1090), (b"MAHO", 32)]);
}

#[test]
fn the_first_copy_of_a_chunk_is_read_and_a_repeat_may_have_any_size() {
    let bytes = file_with("MVER MLDL:1 MLDL=0 MVER=0 MAOF MAOF=0 MARE=0", &[b"x"]).bytes;
    let map = Wdl::decode(&bytes).unwrap();
    assert_eq!((map.version, &map.mldl[..]), (18, &[0xF000_0000][..]));
    assert_eq!(map.unknown_chunks.len(), 4);
    assert_exact(&bytes, &options(None), "repeats");
}

#[test]
fn a_chunk_with_id_zero_is_padding_only_if_it_is_empty() {
    let bytes = file_with("MVER MAOF \0\0\0\0=0 XTRA=1", &[b"x", b""]).bytes;
    let ids: Vec<_> = Wdl::decode(&bytes).unwrap().unknown_chunks.iter().map(|it| it.id).collect();
    assert_eq!(ids, [[0; 4], *b"XTRA"]);
    assert_exact(&bytes, &options(None), "id zero");
}

pub fn with_paths(block: &[u8], offsets: &[u32]) -> Vec<u8> {
    let offsets = items(offsets.iter().copied()).bytes;
    file_with("MVER MWMO=0 MWID=1 MODF MAOF", &[block, &offsets]).bytes
}

const ODD_BLOCK: &[u8] = b"\0a\xFF.wmo\0\0\0unused\0b\0b\0open";

#[test]
fn paths_keep_their_padding_repeats_and_odd_offsets() {
    let bytes = with_paths(ODD_BLOCK, &[19, 1, 3, 17, 8, 21, 4000]);
    assert_exact(&bytes, &options(None), "odd paths");
    let texts: [&[u8]; 5] = [b"b", b"a\xFF.wmo", b".wmo", b"b", b""];
    let expected = texts.map(Name::from).into_iter().chain([21, 4000].map(Name::unresolved));
    assert_eq!(Wdl::decode(&bytes).unwrap().wmo_paths, expected.collect::<Vec<_>>());
}

#[test]
fn without_its_layout_each_path_is_written_once_in_order() {
    let mut map = Wdl::decode(&with_paths(ODD_BLOCK, &[19, 1, 3, 17])).unwrap();
    let canonical = with_paths(b"b\0a\xFF.wmo\0.wmo\0", &[0, 2, 9, 0]);
    assert_bytes(&encode_tree(&meaning(&map.to_json())), &canonical, "JSON");
    map.reset_layout();
    assert_bytes(&map.encode().unwrap(), &canonical, "reset");
}

#[test]
fn a_new_path_reuses_a_whole_string_or_goes_after_the_last() {
    let mut map = Wdl::decode(&with_paths(b"aa\0b\0open", &[0])).unwrap();
    map.wmo_paths.extend(["b", "a", "a"].map(Name::from));
    assert_bytes(&map.encode().unwrap(), &with_paths(b"aa\0b\0a\0open", &[0, 3, 5, 5]), "paths");
}

#[test]
fn a_path_may_have_1024_bytes() {
    let bytes = with_paths(&[&[b'x'; 1025][..], b"\0"].concat(), &[0, 1]);
    assert_exact(&bytes, &options(None), "a long path");
    let mut map = Wdl::decode(&bytes).unwrap();
    assert_eq!(map.wmo_paths, [Name::unresolved(0), Name::from(&[b'x'; 1024][..])]);
    map.wmo_paths = vec![Name::from(&[b'y'; 1024][..])];
    assert_eq!(Wdl::decode(&map.encode().unwrap()).unwrap().wmo_paths, map.wmo_paths);
    map.wmo_paths = vec![Name::from(&[b'y'; 1025][..])];
    assert_eq!(map.encode().unwrap_err().path(), "wmo_paths[0]");
}

#[test]
fn some_paths_have_no_encoding() {
    let encode = |paths: &[Name]| {
        let mut map = Wdl::new(Wotlk);
        map.wmo_paths = paths.to_vec();
        map.encode()
    };
    for (paths, text) in [
        (vec![Name::NONE], r#"wmo_paths[0]: MWID has no way to say "no path""#),
        (vec![Name::unresolved(-1)], "wmo_paths[0]: -1 is not an offset"),
        (vec!["a\0".into()], r#"wmo_paths[0]: "a\x00" has a NUL or more than 1024 bytes"#),
        (
            vec![Name::unresolved(2), "ab".into()],
            "wmo_paths[0]: the unresolved offset 2 would now name a path",
        ),
    ] {
        assert_fails(encode(&paths), Unencodable, text);
    }
    let just_outside = encode(&[Name::unresolved(3), "ab".into()]).unwrap();
    assert_bytes(&just_outside, &with_paths(b"ab\0", &[3, 0]), "just outside");
}

#[test]
fn a_cut_file_is_read_only_if_it_ends_within_a_header_after_the_table() {
    let bytes = file(&format!("{OLD} MARE:1@0,0 MAHO:1")).bytes;
    for len in (0..80).chain(16400..bytes.len()) {
        let report = check(&bytes[..len], &options(Wotlk));
        let is_in_a_header =
            |starts: &[usize]| starts.iter().any(|&at| (at..at + 8).contains(&len));
        if is_in_a_header(&[16428, 17526]) {
            assert!(report.round_trip, "{len}");
            continue;
        }
        let rule = match len {
            0..4 => "file.unknown-format",
            4..8 | 12..44 => "wdl.missing-table",
            _ => "wdl.truncated",
        };
        assert_eq!(report.findings[0].rule, rule, "{len}");
    }
}

#[test]
fn a_tile_that_is_cut_or_of_another_size_is_named() {
    let bytes = file("MVER MAOF MARE:1@0,0").bytes;
    assert_eq!(Wdl::decode(&bytes[..17_000]).unwrap_err().path(), "tiles[0]");
    let short = file_with("MVER MAOF MARE:1@0,0 MAHO=0", &[&[0; 30]]).bytes;
    let why = "offset 17510, tiles[0].holes: the chunk's size is 30, not 32";
    assert_fails(Wdl::decode(&short), Malformed, why);
}

#[test]
fn a_run_of_usual_tiles_reads_the_same_wherever_it_is_broken() {
    use worldcodec::wdl::Expansion::{Vanilla, Wotlk};
    let usual = |number| format!("MARE:{number}@{},0 MAHO:{number}", 2 * number);
    let [first, second, third] = [1, 2, 3].map(usual);
    for words in [
        format!("{first} {second} {third}"),
        format!("{first} {third} {second}"),
        format!("{first} MARE:9 MAHO:9 {second} {third}"),
        format!("{first} MAHO:9 {second} zeros:8 {third}"),
        format!("{first} MARE:2@4,0 XTRA MAHO:2 {third}"),
        format!("MARE:1@2,0@3,0 MAHO:1 {second} {third}"),
    ] {
        let words = format!("MVER MAOF {words}");
        let (map, without_holes) = (read(Wotlk, &words), read(Vanilla, &words));
        for number in 1..=3 {
            assert_eq!(map.tile(2 * number, 0), Some(&tile(number.into())), "{words}");
            assert_eq!(without_holes.tile(2 * number, 0).unwrap().holes, None, "{words}");
        }
        assert_writes(&map, &words);
    }
}
