use std::io::Cursor;

use worldcodec::ErrorKind::*;
use worldcodec::Result;
use worldcodec::storage::Mpq;

use crate::mpq_builder::*;
use crate::support::*;

const NAME: &str = r"World\Maps\Isle.wdl";

fn open(bytes: Vec<u8>) -> Result<Mpq<Cursor<Vec<u8>>>> {
    Mpq::new(Cursor::new(bytes))
}

fn read(builder: &Builder) -> Result<Vec<u8>> {
    open(builder.bytes())?.read(NAME, NO_LIMIT)
}

fn one_member() -> Builder {
    Builder::new([Member::new(NAME, prose(2000), COMPRESSED)])
}

/// Reads a member of `size` bytes from exactly these stored bytes.
fn read_stored(stored: &[u8], size: usize, flags: u32) -> Result<Vec<u8>> {
    let member = Member::new(NAME, vec![0; size], flags);
    read(&Builder::new([Member { stored: Some(stored.to_vec()), ..member }]))
}

fn slot_of(name: &str, block_index: u32) -> Slot {
    [hash(name.as_bytes(), 1), hash(name.as_bytes(), 2), 0, block_index]
}

#[test]
fn is_told_by_its_signature() {
    let after = |len| [&vec![0; len][..], b"MPQ\x1A"].concat();
    assert!(Mpq::is_mpq(&after(0)) && Mpq::is_mpq(&after(512)));
    assert!(!Mpq::is_mpq(&after(256)) && !Mpq::is_mpq(b"MPQ") && !Mpq::is_mpq(b""));
    assert_fails(open(after(256)), UnknownFormat, "not an MPQ archive");
}

#[test]
fn reads_every_mix_of_flags() {
    let flags = [COMPRESSED, ENCRYPTED, ADJUSTED_KEY, SINGLE_UNIT, CHECKSUMS];
    let mixed = [prose(512), noise(512), prose(303)].concat();
    for mix in 0..1 << flags.len() {
        let flags = (0..flags.len()).filter(|bit| mix >> bit & 1 == 1).map(|bit| flags[bit]).sum();
        for content in [&[][..], b"x", &prose(1024), &mixed] {
            for compress in [with_zlib, with_bzip2] {
                let member = Member { compress, ..Member::new(NAME, content, flags) };
                assert_eq!(read(&Builder::new([member])).unwrap(), content, "flags {flags:#X}");
            }
        }
    }
}

#[test]
fn reads_every_header_version_and_sector_size() {
    for version in 1..=4 {
        for sector_shift in [0, 1, 22] {
            let builder = Builder { version, sector_shift, ..one_member() };
            assert_eq!(read(&builder).unwrap(), prose(2000));
        }
    }
}

#[test]
fn reads_what_stormlib_wrote() {
    for (seed, bytes) in seeds("mpq") {
        let mut archive = open(bytes).unwrap();
        assert_eq!(archive.names().unwrap().unwrap(), [r"World\Isle.txt"], "{seed}");
        assert_eq!(archive.read("WORLD/isle.txt", 5600).unwrap(), pkware_text(), "{seed}");
    }
}

#[test]
fn reads_pkware_by_method_and_by_flag() {
    let by_method = [&[0x08], PKWARE_STREAM].concat();
    assert_eq!(read_stored(&by_method, 5600, COMPRESSED | SINGLE_UNIT).unwrap(), pkware_text());
    let imploded = |stored, size| read_stored(stored, size, IMPLODED | SINGLE_UNIT);
    assert_eq!(imploded(PKWARE_STREAM, 5600).unwrap(), pkware_text());
    assert_eq!(imploded(b"raw", 3).unwrap(), b"raw");
    assert_fails(imploded(PKWARE_STREAM, 5599), Malformed, "PKWARE data holds more than 5599");
    assert_fails(imploded(&PKWARE_STREAM[..55], 5600), Malformed, "PKWARE data is damaged");
    assert_fails(imploded(b"\x02\x06", 5600), Malformed, "PKWARE data is damaged");
}

#[test]
fn random_pkware_streams_fail_cleanly() {
    for len in 1..500 {
        let stored = [&[len as u8 % 2, 4 + (len % 3) as u8], &noise(len)[..]].concat();
        assert_fails(read_stored(&stored, 9999, IMPLODED | SINGLE_UNIT), Malformed, "PKWARE");
    }
}

#[test]
fn positions_count_from_a_header_past_offset_0() {
    let member = Member::new(NAME, prose(2000), COMPRESSED | ENCRYPTED | ADJUSTED_KEY);
    let bytes = Builder::new([member]).bytes();
    for len in [512, 65_536 + 1024] {
        let mut archive = open([&noise(len), &bytes[..]].concat()).unwrap();
        assert_eq!(archive.read(NAME, NO_LIMIT).unwrap(), prose(2000));
        assert_eq!(format!("{archive:?}"), format!("Mpq {{ len: {}, .. }}", bytes.len()));
    }
}

#[test]
fn the_search_for_a_header_ends() {
    let mut file = Sparse { hole: 1 << 40, ..Sparse::default() };
    assert_fails(Mpq::new(&mut file), UnknownFormat, "no header");
    assert_eq!(file.bytes_read, 128 << 20);
}

#[test]
fn seeks_through_gigabytes() {
    for version in 2..=4 {
        let member = Member::new(NAME, prose(2000), COMPRESSED | ENCRYPTED | ADJUSTED_KEY);
        let mut file = Builder { version, hole: 9 << 30, ..Builder::new([member]) }.sparse();
        assert_eq!(Mpq::new(&mut file).unwrap().read(NAME, NO_LIMIT).unwrap(), prose(2000));
        assert!(file.bytes_read < 70_000);
    }
}

#[test]
fn reads_compressed_tables() {
    let names: Vec<_> = (0..40).map(|number| format!("file {number}")).collect();
    let builder = Builder::new(names.iter().map(|name| Member::new(name, name, 0)));
    let builder = Builder { version: 4, hole: 5 << 30, compress_tables: true, ..builder };
    let mut archive = Mpq::new(builder.sparse()).unwrap();
    for name in names {
        assert_eq!(archive.read(&name, NO_LIMIT).unwrap(), name.as_bytes());
    }
}

#[test]
fn a_member_may_be_absent_deleted_a_delta_or_too_large() {
    let with_flags = |flags| read(&Builder::new([Member { flags, ..Member::new(NAME, "x", 0) }]));
    assert_fails(read(&Builder::new([])), NotFound, "Isle.wdl: the archive has no such member");
    assert_fails(with_flags(0), NotFound, "no such member");
    assert_fails(with_flags(EXISTS | DELETION_MARKER), NotFound, "marks it as deleted");
    assert_fails(with_flags(EXISTS | PATCH_DELTA), Malformed, "has no patch info");
    let mut archive = open(one_member().bytes()).unwrap();
    assert_fails(archive.read(NAME, 1999), TooLarge, "Isle.wdl: 2000 bytes");
}

#[test]
fn a_probe_passes_vacated_slots_wraps_and_stops_at_a_free_one() {
    for count in 3..=9 {
        let home = hash(NAME.as_bytes(), 0) as usize % count;
        for distance in 0..count {
            // With no free slot at all, with one at each other place, and with a second one last.
            for (free, last) in (0..count).flat_map(|free| [(free, free), (free, count - 1)]) {
                let mut slots = vec![slot_of(NAME, VACATED); count];
                (slots[free], slots[last]) = (FREE, FREE);
                slots[distance] = slot_of(NAME, 0);
                slots.rotate_right(home);
                let members = vec![Member::new("other", "found", 0)];
                let found = read(&Builder { slots, members, keep_slots: true, ..one_member() });
                assert_eq!(found.is_ok(), distance <= free, "{count} {distance} {free}");
            }
        }
    }
}

#[test]
fn prefers_the_neutral_locale_and_then_the_first() {
    let member = |locale: u16| Member { locale, ..Member::new(NAME, locale.to_string(), 0) };
    assert_eq!(read(&Builder::new([1031, 0, 1033].map(member))).unwrap(), b"0");
    assert_eq!(read(&Builder::new([1033, 1031].map(member))).unwrap(), b"1033");
}

#[test]
fn lists_each_name_that_it_holds_once() {
    let list = b"\xEF\xBB\xBFa\r\n\r\nA\nabsent\rdeleted\n\xEEle\nm\xC3\xBC\nbroken\ndelta";
    let mut builder = Builder::new([
        Member::new("(listfile)", list, COMPRESSED | ENCRYPTED),
        Member::new("a", "", 0),
        Member::new("deleted", "", DELETION_MARKER),
        Member::new(b"\xEEle", "latin-1", ENCRYPTED),
        Member::new("mü", "utf-8", ENCRYPTED),
        Member::new("delta", "PTCH", PATCH_DELTA),
    ]);
    builder.slots[hash(b"broken", 0) as usize % 16] = slot_of("broken", 6);
    let mut archive = open(builder.bytes()).unwrap();
    assert_eq!(archive.names().unwrap().unwrap(), ["a", "%EEle", "mü", "broken", "delta"]);
    assert_eq!(archive.read("%EEle", NO_LIMIT).unwrap(), b"latin-1");
    assert_eq!(archive.read("mü", NO_LIMIT).unwrap(), b"utf-8");
    assert_fails(archive.read("broken", NO_LIMIT), Malformed, "block 6, but there are 6");
    assert_eq!(open(one_member().bytes()).unwrap().names().unwrap(), None);
}

#[test]
fn a_list_of_names_is_limited() {
    let list = Member::new("(listfile)", vec![0; (8 << 20) + 1], COMPRESSED);
    let bytes = Builder::new([Member { stored: Some(Vec::new()), ..list }]).bytes();
    assert_fails(open(bytes).unwrap().names(), TooLarge, "limit of 8388608 bytes");
}

#[test]
fn sector_checksums_are_checked_where_they_are_set() {
    let with_checksum = |checksum| {
        let member = Member::new(NAME, prose(10_000), COMPRESSED | CHECKSUMS);
        read(&Builder::new([Member { checksum: Some(checksum), ..member }]))
    };
    assert_fails(with_checksum(1), Malformed, "sector 0: the checksum is");
    assert_eq!(with_checksum(0).unwrap(), prose(10_000));
    assert_eq!(with_checksum(u32::MAX).unwrap(), prose(10_000));

    let with_block = |block: &[u8]| {
        let stored = [&words([12, 15, 15 + block.len() as u32])[..], b"raw", block].concat();
        read_stored(&stored, 3, COMPRESSED | CHECKSUMS)
    };
    assert_eq!(with_block(b"").unwrap(), b"raw");
    assert_fails(with_block(b"\x02?"), Malformed, "the sector checksums: the zlib data");
}

#[test]
fn a_sector_that_fails_is_an_error() {
    let single = |stored: &[u8], size| read_stored(stored, size, COMPRESSED | SINGLE_UNIT);
    for (stored, name) in [(with_zlib(&prose(900)), "zlib"), (with_bzip2(&prose(900)), "bzip2")] {
        assert_fails(single(&stored, 899), Malformed, &format!("{name} data holds more than 899"));
        assert_fails(single(&stored, 901), Malformed, "ends at 900 of 901 bytes");
        assert_fails(single(&stored[..stored.len() - 1], 900), Malformed, "damaged");
        assert_fails(single(&with_word(&stored, 30, 0), 900), Malformed, name);
    }
    assert_fails(single(b"\x12lzma", 900), Unsupported, "sector 0: compression method 0x12");
    assert_fails(single(b"", 900), Malformed, "no bytes are stored");
}

#[test]
fn stored_sizes_and_sector_tables_are_distrusted() {
    assert_fails(read_stored(b"ab", 3, 0), Truncated, "2 bytes are stored for a size of 3");
    assert_eq!(read_stored(&[7; 1030], 3, 0).unwrap(), [7; 3]);
    assert_fails(read_stored(&[7; 1031], 3, 0), Malformed, "1031 bytes are stored");
    assert_fails(read_stored(&[0; 11], 513, COMPRESSED), Truncated, "table needs 12 bytes");
    for offsets in [[7, 10], [8, 12], [11, 8]] {
        let stored = [&words(offsets)[..], b"raw"].concat();
        assert_fails(read_stored(&stored, 3, COMPRESSED), Malformed, "out of order or range");
    }
}

#[test]
fn the_header_is_distrusted() {
    let bytes = Builder { version: 4, ..one_member() }.bytes();
    for (offset, word, kind, words) in [
        (12, 4, Unsupported, "version 5"),
        (12, 23 << 16, Malformed, "512 << 23"),
        (16, u32::MAX, Truncated, "the hash table: needs 32 bytes at position 4294967295"),
        (20, bytes.len() as u32 - 15, Truncated, "the block table: needs 16 bytes"),
        (24, 0, Unsupported, "HET and BET"),
        (24, 524_289, TooLarge, "the hash table: 8388624 bytes is over the size limit of 8388608"),
        (36, u32::MAX, Truncated, "the high-block table"),
    ] {
        assert_fails(open(with_word(&bytes, offset, word)), kind, words);
    }
    assert_fails(open(bytes[..91].to_vec()), Truncated, "inside its header");
}

#[test]
fn damage_to_a_compressed_member_never_yields_other_bytes() {
    for seed in ["v1-checksums.mpq", "v2-encrypted.mpq", "v3-bzip2.mpq", "v4-zlib.mpq"] {
        let bytes = &seeds("mpq")[seed];
        let list = open(bytes.clone()).unwrap().read("(listfile)", NO_LIMIT).unwrap();
        let hash_table = usize::from(u16::from_le_bytes([bytes[16], bytes[17]]));
        for damaged in damaged_copies(bytes) {
            let only_tables_differ = damaged.starts_with(&bytes[..hash_table]);
            let Ok(mut archive) = open(damaged) else { continue };
            assert!(archive.names().ok().flatten().is_none_or(|names| names.len() <= 1));
            if let Ok(content) = archive.read(r"World\Isle.txt", 1 << 20) {
                // A slot that now points at the other block makes a well-formed archive.
                let is_redirected = only_tables_differ && content.len() == list.len();
                assert!(content == pkware_text() || is_redirected, "{seed}");
            }
        }
    }
}

#[test]
fn opening_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(Mpq::open(folder.path().join("absent.mpq")), NotFound, "absent.mpq: ");
    assert_fails(Mpq::open(put(&folder, "text.mpq", "text")), UnknownFormat, "text.mpq: ");
}
