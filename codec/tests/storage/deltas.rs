//! Patch deltas: one alone, as archives store them, and chained through an install.

use std::io::Cursor;

use md5::{Digest, Md5};
use tempfile::{TempDir, tempdir};
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Client, Delta, Gateway, Mpq};
use worldcodec::{Advice, FileSet, ReadOptions, Result};

use crate::mpq_builder::*;
use crate::support::*;

const NAME: &str = "a.wdl";
const BACK: u32 = 1 << 31;

fn ptch(old: &[u8], new: &[u8], kind: &[u8], payload: &[u8], plain_len: usize) -> Vec<u8> {
    let sizes = words([68 + plain_len, old.len(), new.len()].map(|size| size as u32));
    let sums = [&words([40])[..], &Md5::digest(old), &Md5::digest(new)].concat();
    let transform = [&words([12 + payload.len() as u32]), kind, payload].concat();
    [&b"PTCH"[..], &sizes, b"MD5_", &sums, b"XFRM", &transform].concat()
}

fn bsd0(old: &[u8], new: &[u8], steps: &[[u32; 3]], addends: &[u8], insertions: &[u8]) -> Vec<u8> {
    let sizes = words([12 * steps.len(), 0, addends.len(), 0, new.len(), 0].map(|it| it as u32));
    let diff = [b"BSDIFF40", &sizes[..], &words(steps.concat()), addends, insertions].concat();
    ptch(old, new, b"BSD0", &diff, diff.len())
}

/// A diff whose every byte depends on the old file.
fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Vec<u8> {
    let (old, new) = (old.as_ref(), new.as_ref());
    let padded = old.iter().chain(std::iter::repeat(&0));
    let addends: Vec<_> = new.iter().zip(padded).map(|(new, old)| new.wrapping_sub(*old)).collect();
    bsd0(old, new, &[[new.len() as u32, 0, 0]], &addends, b"")
}

fn copy(old: &str, new: &str) -> Vec<u8> {
    ptch(old.as_bytes(), new.as_bytes(), b"COPY", new.as_bytes(), new.len())
}

fn apply(delta: &[u8], old: &[u8]) -> Result<Vec<u8>> {
    Delta::parse(delta, 1 << 20)?.apply(old)
}

/// The member that holds `ptch`, stored as `flags` say, after patch info of `info_len` bytes.
fn stored(ptch: &[u8], flags: u32, info_len: u32) -> Member {
    let mut info = words([info_len, 1 << 31, ptch.len() as u32]);
    info.resize(info_len as usize, 0);
    let stored = [info, Member::new(NAME, ptch, flags).store(0, 512)].concat();
    let new_size = u32::from_le_bytes(ptch[12..16].try_into().unwrap());
    let patched = Member::new(NAME, vec![0; new_size as usize], flags | PATCH_DELTA);
    Member { stored: Some(stored), ..patched }
}

fn delta(ptch: Vec<u8>) -> Member {
    stored(&ptch, COMPRESSED, 28)
}

fn whole(content: impl AsRef<[u8]>) -> Member {
    Member::new(NAME, content, COMPRESSED)
}

fn marker() -> Member {
    Member::new(NAME, "", DELETION_MARKER)
}

/// The first member is in the base archive, and each further one in the next update, from 1 on.
fn install(members: impl IntoIterator<Item = Member>) -> TempDir {
    let folder = tempdir().unwrap();
    for (member, build) in members.into_iter().zip(0..) {
        let name = if build == 0 { "world".into() } else { format!("wow-update-base-{build}") };
        put(&folder, &format!("Data/{name}.MPQ"), Builder::listing([member]).bytes());
    }
    folder
}

fn served(install: &TempDir) -> Result<Vec<u8>> {
    Gateway::new().with_source(Client::open(install, None)?).read(NAME)
}

#[test]
fn a_coded_diff_is_applied_as_stormlib_applies_it() {
    let payload = b"\x5D\0\0\0\x88BSDIFF400\x06\x80\x0C\x06\x80\x0D\x0E\x80\x09\x02\x80\x03\x06\
        \x80\x08\x01\x81\x80\x05\x06\x80\x09\x01\x81\x80\x04\x02\x80\x01\x11\x81\xE0!";
    let (old, new) = (b"sand and sea", b"sea and sanD!");
    let delta = ptch(old, new, b"BSD0", payload, 93);
    assert_eq!(apply(&delta, old).unwrap(), new);
    assert!(format!("{:?}", Delta::parse(&delta, 99).unwrap()).starts_with("Delta(MD5 "));
    assert_fails(apply(&delta, new), InvalidArgument, "the delta is for MD5 ");
    for damaged in damaged_copies(&delta) {
        assert!(apply(&damaged, old).ok().is_none_or(|made| made == new));
    }
}

#[test]
fn runs_may_end_early_or_overshoot() {
    let plain = &diff("same", "same")[68..];
    let runs = [&words([48])[..], &[0x80 + 32], &plain[..33]].concat();
    for tail in [&[][..], &[0x7F, 0x80, 1], &[0x85, 0]] {
        let delta = ptch(b"same", b"same", b"BSD0", &[&runs, tail].concat(), 48);
        assert_eq!(apply(&delta, b"same").unwrap(), b"same");
    }
}

#[test]
fn bytes_outside_the_old_file_count_as_zero() {
    let (old, new) = (b"\x10\x20", b"\x01\x11\x21\x01+\x01");
    let delta = bsd0(old, new, &[[0, 0, BACK | 1], [4, 1, BACK - 1], [1, 0, !0]], &[1; 5], b"+");
    assert_eq!(apply(&delta, old).unwrap(), new);
}

#[test]
fn a_damaged_delta_says_how() {
    let with = |steps: &[[u32; 3]], addends: &[u8]| bsd0(b"ab", b"ab", steps, addends, b"");
    let good = diff("ab", "ab");
    for (delta, kind, words) in [
        (with(&[[1, 0, 0]], &[0; 2]), Malformed, "runs out of steps"),
        (with(&[[2, 0, 0]], &[0]), Malformed, "runs out of addends"),
        (with(&[[1, 1, 0]], &[0]), Malformed, "runs out of insertions"),
        (with(&[[3, 0, 0]], &[0; 3]), Malformed, "past the end of the new file"),
        (with(&[[1, 0, 0], [2, 0, 0]], &[0; 3]), Malformed, "past the end of the new file"),
        (with(&[[2, 0, 0]], &[0, 1]), Malformed, "where it promises MD5 187ef4436122d1cc2f40dc2b"),
        (with_word(&good, 92, 3), Malformed, "of another size"),
        (with_word(&good, 76, 99), Malformed, "reach past its end"),
        (with_word(&good, 56, 0), Malformed, "signature"),
        (with_word(&good, 60, 11), Malformed, "shorter than its head"),
        (with_word(&good, 4, !0), TooLarge, "4294967295 bytes"),
        (with_word(&good, 12, !0), TooLarge, "4294967295 bytes"),
        (with_word(&copy("ab", "c"), 12, 2), Malformed, "holds 1 byte of a file of 2"),
        (good[..67].to_vec(), Truncated, "inside its head"),
        (good[..70].to_vec(), Truncated, "needs 46 bytes, but has 2"),
        (ptch(b"", b"", b"BSDP", b"", 0), Unsupported, "kind BSDP"),
    ] {
        assert_fails(apply(&delta, b"ab"), kind, words);
    }
}

#[test]
fn a_delta_is_read_however_it_is_stored_and_flagged() {
    let (old, new) = (prose(3000), prose(2000).to_ascii_uppercase());
    let ptch = diff(&old, &new);
    let single = COMPRESSED | SINGLE_UNIT;
    for (flags, said, info_len) in [
        (0, 0, 28),
        (COMPRESSED, COMPRESSED, 40),
        (COMPRESSED | CHECKSUMS, COMPRESSED | CHECKSUMS, 28),
        (single, single, 28),
        (0, single, 28),
        (0, COMPRESSED, 28),
        (single, 0, 28),
        (single, COMPRESSED, 28),
    ] {
        let member =
            Member { flags: EXISTS | PATCH_DELTA | said, ..stored(&ptch, flags, info_len) };
        assert!(served(&install([whole(&old), member])).unwrap() == new, "{flags:x} {said:x}");
    }
    let encrypted = install([whole(&old), stored(&ptch, ENCRYPTED, 28)]);
    assert_fails(served(&encrypted), Unsupported, "the delta is encrypted");
}

#[test]
fn a_delta_that_grew_by_packing_is_read_though_it_is_flagged_as_plain() {
    let ptch = copy("v0", "v1");
    let mut member = stored(&ptch, 0, 28);
    member.stored.as_mut().unwrap().splice(28.., [vec![0x02], zlib(&ptch, 0)].concat());
    assert_eq!(served(&install([member])).unwrap(), b"v1");
}

#[test]
fn the_patch_info_has_28_to_1024_bytes_and_lies_within_its_member() {
    let ptch = copy("v0", "v1");
    assert_eq!(served(&install([stored(&ptch, 0, 1024)])).unwrap(), b"v1");
    let mut cut = stored(&ptch, 0, 40);
    cut.stored.as_mut().unwrap().truncate(39);
    for member in [stored(&ptch, 0, 27), stored(&ptch, 0, 1025), cut] {
        assert_fails(served(&install([member])), Malformed, "has no patch info");
    }
}

#[test]
fn attributes_mark_the_deltas_and_no_other_member() {
    let unflagged = Member { flags: EXISTS, ..stored(&diff("v0", "v1"), 0, 28) };
    for (member, mark) in [(unflagged, 0x40), (whole("v1"), 0x80)] {
        let folder = install([whole("v0")]);
        let marks = Member::new("(attributes)", [words([100, 8]), vec![mark]].concat(), 0);
        let update = Builder::new([Member::new("other", "", 0), member, marks]);
        put(&folder, "Data/wow-update-base-1.MPQ", update.bytes());
        assert_eq!(served(&folder).unwrap(), b"v1");
    }
}

#[test]
fn a_delta_may_lie_across_or_past_4_gib() {
    for hole in [(4 << 30) - 50, 5 << 30] {
        let builder = Builder { version: 2, hole, ..Builder::new([delta(copy("v0", "v1"))]) };
        assert_eq!(Mpq::new(builder.sparse()).unwrap().read(NAME, NO_LIMIT).unwrap(), b"v1");
    }
}

#[test]
fn the_size_limit_is_on_the_new_file_and_not_on_its_delta() {
    assert_eq!(Delta::parse(&diff("v0", "v1"), 2).unwrap().apply(b"v0").unwrap(), b"v1");
    assert_fails(Delta::parse(&diff("v0", "v1"), 1), TooLarge, "2 bytes");
}

#[test]
fn deltas_are_chained_by_md5() {
    let step = |old: &str, new: &str| delta(diff(old, new));
    let broken = Member { stored: Some(vec![0; 40]), ..step("v0", "v1") };
    for (members, why) in [
        (vec![whole("v0"), step("v0", "v1"), step("v1", "v2")], "in a row"),
        (vec![whole("v0"), step("v0", "v1"), step("v0", "v2")], "past another delta"),
        (
            vec![whole("v0"), step("v0", "v1"), step("vX", "v1"), step("v1", "v2")],
            "past a dead end",
        ),
        (vec![whole("v0"), broken, step("v0", "v2")], "past damage"),
        (vec![whole("v1"), step("v0", "v1"), step("v1", "v2")], "over a leftover"),
        (vec![whole("v2"), step("v1", "v2")], "a leftover on top"),
        (vec![whole("v0"), whole("v1"), step("v1", "v2")], "from an update's whole file"),
        (vec![whole("v0"), step("v0", "v1"), whole("v2")], "replaced"),
        (vec![marker(), delta(copy("v0", "v1")), step("v1", "v2")], "from a copy"),
        (vec![whole("vX"), delta(copy("v1", "v2"))], "a copy alone"),
    ] {
        assert_eq!(served(&install(members)).expect(why), b"v2", "{why}");
    }
    assert_fails(served(&install([whole("v0"), step("v0", "v1"), marker()])), NotFound, NAME);
}

#[test]
fn a_chain_that_does_not_fit_names_its_archive_and_never_gives_the_old_file() {
    let (other, last) = (Member::new("other", "", 0), delta(diff("v1", "v2")));
    for (below, words) in [
        ([whole("v0"), other.clone()], "world.MPQ has MD5 "),
        ([whole("v1"), whole("v0")], "wow-update-base-1.MPQ has MD5 "),
        ([whole("v1"), marker()], "wow-update-base-1.MPQ deletes it"),
        ([other.clone(), other], "no archive below has the whole file"),
    ] {
        let folder = install(below.into_iter().chain([last.clone()]));
        let error = assert_fails(served(&folder), Malformed, words);
        assert!(error.subjects()[0].ends_with("wow-update-base-2.MPQ"), "{error}");
        let files = FileSet::new().with_source("wow", Client::open(&folder, None).unwrap());
        let mut findings = Vec::new();
        files.check(&ReadOptions::new(), |it| findings.extend(it.verdict.findings().to_vec()));
        assert!(findings[0].message.contains("wow-update-base-2.MPQ: its patch delta"));
        assert!(error.reason().contains("MD5 6654c734ccab8f440ff0825eb443dc7f"), "{error}");
    }
    let mut lying = diff("v0", "v1");
    *lying.last_mut().unwrap() ^= 2;
    let error = served(&install([whole("v0"), delta(lying), last])).unwrap_err();
    assert!(error.subjects()[0].ends_with("wow-update-base-1.MPQ"), "{error}");
}

#[test]
fn each_kind_of_update_patches_its_own_kind_of_archive() {
    let named = |name: &str, member| Member { name: name.into(), ..member };
    let folder = install([whole("general")]);
    put(&folder, "Data/deDE/locale-deDE.MPQ", Builder::new([whole("german")]).bytes());
    let general = named(r"base\a.wdl", delta(diff("general", "general 2")));
    put(&folder, "Data/wow-update-13164.MPQ", Builder::new([general.clone()]).bytes());
    assert_eq!(served(&folder).unwrap(), b"general 2");
    let german = named(r"deDE\a.wdl", delta(diff("german", "german 2")));
    put(&folder, "Data/wow-update-13164.MPQ", Builder::new([general, german]).bytes());
    assert_eq!(served(&folder).unwrap(), b"german 2");

    // A whole file for the locale does not stand between a general file and its delta.
    let general = named(r"base\a.wdl", delta(diff("general", "general 2")));
    let german = named(r"deDE\a.wdl", whole("german 3"));
    put(&folder, "Data/wow-update-13164.MPQ", Builder::new([german]).bytes());
    put(&folder, "Data/wow-update-13205.MPQ", Builder::new([general]).bytes());
    assert_eq!(served(&folder).unwrap(), b"general 2");
}

#[test]
fn a_delta_in_a_lone_archive_is_no_damage() {
    let archive = |member| Builder::listing([member]).bytes();
    let read = |member| Mpq::new(Cursor::new(archive(member)))?.read(NAME, NO_LIMIT);
    assert_eq!(read(delta(copy("v0", "v1"))).unwrap(), b"v1");
    let error = assert_fails(read(delta(diff("v0", "v1"))), Unsupported, "patch delta");
    assert_eq!(error.advice(), Some(Advice::OpenInstall));

    let folder = tempdir().unwrap();
    put(&folder, "sound.mpq", archive(delta(diff("v0", "v1"))));
    put(&folder, "damaged.mpq", archive(delta(bsd0(b"v0", b"v1", &[], b"", b""))));
    let mut rules = Vec::new();
    let summary = FileSet::new().with_path(&folder).check(&ReadOptions::new(), |outcome| {
        rules.extend(rules_of(outcome.verdict.findings()));
    });
    assert_eq!(rules, ["file.damaged-archive", "file.not-checked"]);
    assert_eq!((summary.undecodable, summary.skipped), (1, 1));
}
