//! New and changed MPQ archives, held against those that the tests' own builder spells out.

use std::io::{self, Cursor, Seek, SeekFrom, Write};

use md5::{Digest, Md5};
use worldcodec::ErrorKind::*;
use worldcodec::Result;
use worldcodec::storage::{Mpq, MpqWriter};
use worldcodec::wdl::Expansion;

use crate::mpq_builder::*;
use crate::support::*;

const NEW: Option<&[u8]> = Some(b"new");

fn written(expansion: Option<Expansion>, members: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut writer = MpqWriter::new(Cursor::new(Vec::new()), expansion)?;
    members.iter().try_for_each(|(name, content)| writer.insert(name, content))?;
    Ok(writer.finish()?.into_inner())
}

fn changed(bytes: &[u8], changes: &[(&str, Option<&[u8]>)]) -> Result<Vec<u8>> {
    let out = Mpq::new(Cursor::new(bytes))?.write_changed(changes, Cursor::new(Vec::new()))?;
    Ok(out.into_inner())
}

fn read(bytes: &[u8], name: &str) -> Result<Vec<u8>> {
    Mpq::new(Cursor::new(bytes))?.read(name, NO_LIMIT)
}

fn names(bytes: &[u8]) -> Vec<String> {
    Mpq::new(Cursor::new(bytes)).unwrap().names().unwrap().unwrap()
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

#[test]
fn a_new_archive_is_what_the_builder_spells_out() {
    let (prose, noise) = (prose(9000), noise(4097));
    let members = [("/World//a.wdl", &*prose), (r"World\b", &noise), ("empty", b"")];
    let list = "World\\a.wdl\r\nWorld\\b\r\nempty\r\n".as_bytes();
    let spelt = [(r"World\a.wdl", &*prose), members[1], members[2], ("(listfile)", list)];
    let builder = Builder::new(spelt.map(|(name, content)| Member::new(name, content, COMPRESSED)));
    assert!(written(None, &members).unwrap() == Builder { sector_shift: 3, ..builder }.bytes());
}

#[test]
fn a_sector_is_packed_only_if_that_makes_it_shorter() {
    for len in 1..40 {
        let content = vec![b'a'; len];
        let bytes = written(None, &[("a", &content)]).unwrap();
        assert_eq!(word(&bytes, 36) - 8, with_zlib(&content).len().min(len));
        assert_eq!(read(&bytes, "a").unwrap(), content);
    }
}

#[test]
fn version_4_has_its_sums() {
    let bytes = written(Some(Expansion::Cata), &[("a", &noise(20_000))]).unwrap();
    assert_eq!([4, 12, 44, 108].map(|at| word(&bytes, at)), [208, 0x5_0003, bytes.len(), 16384]);
    let (hashes, blocks, end) = (word(&bytes, 16), word(&bytes, 20), 208 + 12 + 20_000);
    for (sum, summed) in [
        (112, blocks..bytes.len()),
        (128, hashes..blocks),
        (192, 0..192),
        (end, 208..208 + 16384),
        (end + 16, 208 + 16384..end),
    ] {
        assert_eq!(bytes[sum..sum + 16], Md5::digest(&bytes[summed])[..]);
    }
}

#[test]
fn a_name_that_the_game_could_not_ask_for_is_refused() {
    for name in ["", "/", "a/../b", "C:/a", "a\r\nb", " a", "(LISTFILE)", &"a".repeat(260)] {
        assert_fails(written(None, &[(name, b"")]), InvalidArgument, "cannot name a member");
    }
    assert_fails(written(None, &[("a/b", b""), (r"A\B", b"")]), InvalidArgument, "comes twice");
}

#[test]
fn an_archive_stays_under_2_gib() {
    struct Discarding;
    impl Write for Discarding {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    impl Seek for Discarding {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Ok(0)
        }
    }
    let builder = Builder { hole: 2 << 30, ..Builder::new([Member::new("a", "a", 0)]) };
    let changed = Mpq::new(builder.sparse()).unwrap().write_changed(&[("b", NEW)], Discarding);
    assert_fails(changed.map(drop), Unencodable, "only up to 2 GiB");
}

#[test]
fn other_members_keep_their_bytes_and_their_place() {
    let secret = Member::new("unlisted", prose(3000), COMPRESSED | ENCRYPTED | ADJUSTED_KEY);
    for version in 1..=4 {
        let others = ["old", "gone", "kept"].map(|name| Member::new(name, name, COMPRESSED));
        let mut builder =
            Builder { version, compress_tables: version > 1, ..Builder::listing(others) };
        builder.members.insert(0, secret.clone());
        let before = [vec![7; 512], builder.bytes()].concat();
        let after = changed(&before, &[("OLD", NEW), ("gone", None), ("a/new", NEW)]).unwrap();
        assert_eq!(names(&after), ["old", "kept", r"a\new"]);
        assert_eq!(read(&after, "unlisted").unwrap(), secret.content);
        assert_eq!(
            ["old", "a/new", "kept"].map(|it| read(&after, it).unwrap()),
            [&b"new"[..], b"new", b"kept"]
        );
        assert_fails(read(&after, "gone"), NotFound, "no such member");
        let members = 512 + word(&before, 516)..512 + word(&before, 528);
        assert!(after[..512] == before[..512] && after[members.clone()] == before[members]);
    }
}

#[test]
fn replacing_one_member_again_and_again_takes_no_more_room() {
    let mut bytes = written(None, &[("kept", b"kept"), ("map", &noise(5000))]).unwrap();
    let mut lens = Vec::new();
    for _ in 0..3 {
        bytes = changed(&bytes, &[("map", Some(&noise(5000)))]).unwrap();
        lens.push(bytes.len());
    }
    assert_eq!(lens, [lens[0]; 3]);
}

#[test]
fn the_table_grows_only_if_every_name_is_known() {
    let new: Vec<_> = (0..20).map(|number| number.to_string()).collect();
    let changes: Vec<_> = new.iter().map(|name| (name.as_str(), NEW)).collect();
    // Of two entries for a name the later wins, in the new table too, and if their probe wraps.
    let twice = |name: &str| Builder::listing(["first", "last"].map(|it| Member::new(name, it, 0)));
    for name in ('a'..='z').map(String::from) {
        let grown = changed(&twice(&name).bytes(), &changes).unwrap();
        assert_eq!((word(&grown, 24), names(&grown).len()), (64, 21));
        assert_eq!(read(&grown, &name).unwrap(), b"last");
    }

    let mut builder = twice("a");
    builder.members.push(Member::new("unlisted", "x", 0));
    let full = changed(&builder.bytes(), &changes[..4]).unwrap();
    assert!(new[..4].iter().all(|name| read(&full, name).unwrap() == b"new"));
    assert_fails(changed(&full, &changes[4..5]), Refused, "only if (listfile) names every member");
    // A removal must not cut the probes that pass through its slot.
    for gone in &new[..4] {
        let bytes = changed(&full, &[(gone, None)]).unwrap();
        assert!(new[..4].iter().all(|name| read(&bytes, name).is_ok() == (name != gone)));
    }
}

#[test]
fn a_shared_block_and_a_localised_copy_outlive_a_replacement() {
    let german = Member { locale: 0x407, ..Member::new("b", "german", 0) };
    let mut builder = Builder::new([Member::new("a", "shared", 0), german]);
    builder.slots = vec![FREE; 16];
    builder.slots[hash(b"b", 0) as usize % 16] = [hash(b"b", 1), hash(b"b", 2), 0, 0];
    let after = changed(&builder.bytes(), &[("b", NEW)]).unwrap();
    assert_eq!(["a", "b"].map(|it| read(&after, it).unwrap()), [&b"shared"[..], b"new"]);

    let install = tempfile::tempdir().unwrap();
    put(&install, "Data/deDE/locale-deDE.MPQ", &after);
    let client = worldcodec::storage::Client::open(&install, None).unwrap();
    assert_eq!(
        worldcodec::storage::Gateway::new().with_source(client).read("b").unwrap(),
        b"german"
    );
    assert_fails(read(&changed(&after, &[("b", None)]).unwrap(), "b"), NotFound, "no such member");
}

#[test]
fn attributes_are_brought_up_to_date_or_dropped_and_a_signature_is_dropped() {
    let archive = |attributes: Vec<u8>| {
        let own =
            [Member::new("(signature)", "stale", 0), Member::new("(attributes)", attributes, 0)];
        Builder::new(["kept", "old"].map(|it| Member::new(it, it, 0)).into_iter().chain(own))
            .bytes()
    };
    let columns = [words([100, 7]), vec![1; 4 * 4], vec![2; 4 * 8], vec![3; 4 * 16]].concat();
    let after = changed(&archive(columns.clone()), &[("old", NEW)]).unwrap();
    assert_fails(read(&after, "(signature)"), NotFound, "no such member");
    let list = b"old\r\n";
    let expected = [
        words([100, 7, 0x0101_0101, 0x6BE3_4445, 0xB615_AB95, 0]),
        [vec![2; 8], vec![0; 24], vec![3; 16]].concat(),
        [&Md5::digest(b"new")[..], &Md5::digest(list), &[0; 16]].concat(),
    ];
    assert_eq!(read(&after, "(attributes)").unwrap(), expected.concat());

    for unusable in [columns[..40].to_vec(), with_word(&columns, 4, 16 + 7)] {
        let after = changed(&archive(unusable), &[("old", NEW)]).unwrap();
        assert_fails(read(&after, "(attributes)"), NotFound, "no such member");
    }
}

#[test]
fn what_cannot_be_changed_safely_is_refused() {
    let usual = Builder::listing([Member::new("a", "a", 0)]);
    let with_slots = |slots| Builder { slots, ..usual.clone() }.bytes();
    let with_slot = |number: u32, name: &[u8], block| {
        let mut slots = vec![FREE; 16];
        slots[number as usize % 16] = [hash(name, 1), hash(name, 2), 0, block];
        with_slots(slots)
    };
    let mut cut = usual.clone();
    cut.members[1].stored = Some(vec![0]);
    let third = Builder { version: 3, ..usual.clone() }.bytes();
    for (bytes, words) in [
        (seeds("mpq")["v4-zlib.mpq"].clone(), "HET and BET"),
        (with_word(&third, 52, third.len() as u32), "HET and BET"),
        (with_word(&third, 60, third.len() as u32), "HET and BET"),
        (with_word(&third, 4, 67), "too short for its version"),
        (with_word(&usual.bytes(), 12, 1), "is of version 1"),
        (with_word(&usual.bytes(), 28, 9), "the file ends after"),
        (with_slots(vec![FREE; 11]), "11 slots"),
        (with_slot(0, b"other", 2), "a block that is not there"),
        (with_slot(hash(b"a", 0) + 8, b"a", 0), "no lookup reaches"),
    ] {
        assert_fails(changed(&bytes, &[("new", NEW)]), Refused, words);
    }
    assert_fails(changed(&cut.bytes(), &[("new", NEW)]), Truncated, "(listfile) would be lost");
    assert_fails(changed(&usual.bytes(), &[("(listfile)", None)]), InvalidArgument, "for itself");
}

#[test]
fn the_longest_name_has_259_bytes() {
    let name = "a".repeat(259);
    assert_eq!(names(&written(None, &[(&name, b"")]).unwrap()), [name]);
}

#[test]
fn a_block_that_no_name_leads_to_is_not_given_to_a_new_member() {
    let mut builder = Builder::new([Member::new("orphan", "someone's", 0)]);
    (builder.keep_slots, builder.slots) = (true, vec![FREE; 16]);
    let after = changed(&builder.bytes(), &[("new", NEW)]).unwrap();
    assert_eq!(word(&after, 28), 3, "the orphan, the new member and the list");
}

#[test]
fn a_member_that_lies_in_the_header_is_refused() {
    // Called version 2, the archive has a longer header, which takes in its first member.
    let bytes = Builder::new([Member::new("a", [0; 12], 0)]).bytes();
    let bytes = with_word(&with_word(&bytes, 4, 44), 12, 1);
    assert_fails(changed(&bytes, &[("b", NEW)]), Refused, "lies in its header");
}

#[test]
fn the_sums_after_the_last_member_of_version_4_are_kept() {
    let mut writer = MpqWriter::new(Cursor::new(Vec::new()), Some(Expansion::Cata)).unwrap();
    writer.insert("a", &noise(3 << 20)).unwrap();
    let before = writer.finish().unwrap().into_inner();
    let stored = 4 * (192 + 1) + (3 << 20_usize);
    let end = 208 + stored + 16 * usize::div_ceil(stored, 16384);
    assert!(changed(&before, &[("b", NEW)]).unwrap()[208..end] == before[208..end]);
}

#[test]
fn attributes_keep_their_marks_of_deltas() {
    let delta = Member { flags: EXISTS | PATCH_DELTA, ..Member::new("delta", "", 0) };
    let columns = [words([100, 15]), vec![0; 3 * 28], vec![0x40]].concat();
    let members = [Member::new("a", "a", 0), delta, Member::new("(attributes)", columns, 0)];
    let after = changed(&Builder::new(members).bytes(), &[("new", NEW)]).unwrap();
    let attributes = read(&after, "(attributes)").unwrap();
    assert_eq!((attributes.len(), attributes.last()), (8 + 5 * 28 + 1, Some(&0x40)));
    assert_eq!(read(&after, "a").unwrap(), b"a");
}

#[test]
fn attributes_have_a_bit_for_each_block_but_the_last() {
    for (members, len) in [(7, 1), (8, 2), (15, 2), (16, 3)] {
        let marks = [words([100, 8]), vec![0; len]].concat();
        let others = (0..members).map(|number| Member::new(format!("{number}"), "", 0));
        let before = Builder::listing(others.chain([Member::new("(attributes)", &marks, 0)]));
        let after = changed(&before.bytes(), &[("0", NEW)]).unwrap();
        assert_eq!(read(&after, "(attributes)").unwrap(), marks);
    }
}

#[test]
fn what_follows_an_archive_in_its_file_stays() {
    let before = [Builder::listing([Member::new("a", "a", 0)]).bytes(), noise(5000)].concat();
    assert!(changed(&before, &[("b", NEW)]).unwrap()[32..before.len()] == before[32..]);
}

#[test]
fn a_writer_starts_where_its_output_stands_and_leaves_it_at_the_end() {
    let mut out = Cursor::new(vec![7; 512]);
    out.set_position(512);
    let out = MpqWriter::new(out, None).unwrap().finish().unwrap();
    assert_eq!(out.position() as usize, out.get_ref().len());
    assert!(out.get_ref()[512..] == written(None, &[]).unwrap());
}

#[test]
fn an_empty_archive_needs_all_of_its_header() {
    let bytes = Builder { version: 4, slots: Vec::new(), ..Builder::new([]) }.bytes();
    assert_eq!(names(&changed(&bytes, &[("a", NEW)]).unwrap()), ["a"]);
    let cut = [&bytes[..8], &[0; 4], &bytes[12..16], &[0; 191]].concat();
    assert_fails(changed(&cut, &[("a", NEW)]), Refused, "ends inside its header");
}

#[test]
fn an_archive_that_is_cut_while_it_is_copied_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = put(&folder, "a.mpq", Builder::new([Member::new("a", noise(99), 0)]).bytes());
    let mut archive = Mpq::open(&path).unwrap();
    std::fs::File::options().write(true).open(path).unwrap().set_len(40).unwrap();
    let copied = archive.write_changed(&[], Cursor::new(Vec::new()));
    assert_fails(copied, Truncated, "cut while it was being copied");
}

#[test]
fn the_old_tables_are_dropped_but_for_what_the_last_member_may_overrun() {
    let members = [Member::new("a", noise(100), 0)];
    let before = Builder { slots: vec![FREE; 256], ..Builder::new(members) }.bytes();
    let (after, end) = (changed(&before, &[("b", NEW)]).unwrap(), 32 + 100 + 1024);
    assert!(after[32..end] == before[32..end]);
    assert_eq!(after[end..][..11], [&words([8, 11])[..], b"new"].concat());
}

#[test]
fn a_member_may_reach_to_the_end_of_the_file_and_no_further() {
    let at = |position| {
        Builder::listing([Member { position: Some(position), ..Member::new("a", "four", 0) }])
            .bytes()
    };
    let len = at(0).len() as u64;
    let after = changed(&at(len - 4), &[("b", NEW)]).unwrap();
    assert_eq!(read(&after, "a").unwrap(), read(&at(len - 4), "a").unwrap());
    assert_fails(changed(&at(len - 3), &[("b", NEW)]), Refused, "reaches past its end");
}

#[test]
fn what_has_no_content_may_lie_anywhere() {
    let members = [Member::new("empty", "", 0), Member::new("gone", "stale", DELETION_MARKER)];
    let before = Builder::new(members.map(|it| Member { position: Some(0), ..it })).bytes();
    let after = changed(&before, &[("b", NEW)]).unwrap();
    assert_eq!(read(&after, "empty").unwrap(), b"");
    assert_fails(read(&after, "gone"), NotFound, "marks it as deleted");
}
