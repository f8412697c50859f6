//! Listing each kind of source, and what errors keep on their way out of one.

use std::error::Error as _;

use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Archive, Client, Folder, Key, Location, Overlay, Pfs, Source};
use worldcodec::{Advice, DEFAULT_MAX_SIZE};

use crate::mpq_builder::*;
use crate::pfs_builder;
use crate::support::*;

/// Each listed file as `name=content`.
fn contents(source: &dyn Source) -> Vec<String> {
    let entries = source.list().unwrap().unwrap().entries;
    let line = |entry| {
        let bytes = source.read_entry(entry, NO_LIMIT).unwrap();
        assert_eq!(entry.size, Some(bytes.len() as u64));
        assert_eq!(source.read(&Key::from(&entry.name), NO_LIMIT).unwrap().as_ref(), Some(&bytes));
        format!("{}={}", entry.name, String::from_utf8(bytes).unwrap())
    };
    entries.iter().map(line).collect()
}

fn mpq(members: &[(&str, &str, u32)]) -> Vec<u8> {
    let members = members.iter().map(|&(name, content, flags)| Member::new(name, content, flags));
    Builder::listing(members).bytes()
}

#[test]
fn a_folder_and_an_overlay_list_their_files_but_no_leftover() {
    let folder = tempdir().unwrap();
    for (name, content) in [("b", "1"), ("World/A.wdl", "22"), ("World/.worldcodec-Ab12Cd", "")] {
        put(&folder, name, content);
    }
    assert_eq!(contents(&Folder::open(&folder).unwrap()), ["World/A.wdl=22", "b=1"]);
    assert_eq!(contents(&Overlay::new(&folder)), ["World/A.wdl=22", "b=1"]);
    assert_eq!(contents(&Overlay::new(folder.path().join("not yet"))), [""; 0]);
}

#[cfg(unix)]
#[test]
fn an_overlay_lists_nothing_outside_it() {
    let folder = tempdir().unwrap();
    put(&folder, "outside/secret", "");
    put(&folder, "mod/own", "1");
    std::os::unix::fs::symlink("../outside", folder.path().join("mod/out")).unwrap();
    std::os::unix::fs::symlink("../outside/secret", folder.path().join("mod/leak")).unwrap();
    assert_eq!(contents(&Overlay::new(folder.path().join("mod"))), ["own=1"]);
}

#[cfg(unix)]
#[test]
fn a_folder_lists_each_link_to_a_file_and_enters_each_folder_once() {
    let folder = tempdir().unwrap();
    put(&folder, "a/own", "1");
    std::os::unix::fs::symlink("a", folder.path().join("b")).unwrap();
    std::os::unix::fs::symlink("a/own", folder.path().join("c")).unwrap();
    assert_eq!(contents(&Folder::open(&folder).unwrap()), ["a/own=1", "c=1"]);
}

#[test]
fn a_folder_lacks_a_name_that_is_too_long_for_any_file() {
    let (folder, key) = (tempdir().unwrap(), Key::from("x".repeat(300).as_str()));
    assert_eq!(Folder::open(&folder).unwrap().read(&key, 9).unwrap(), None);
}

#[test]
fn both_kinds_of_archive_list_their_members() {
    let mut pfs = Pfs::new();
    pfs.insert("b.bmp", b"1").and_then(|()| pfs.insert("a.wld", b"22")).unwrap();
    assert_eq!(contents(&Archive::from(pfs)), ["a.wld=22", "b.bmp=1"]);

    let folder = tempdir().unwrap();
    let path = put(&folder, "a", mpq(&[("b", "1", 0), (r"World\A.wdl", "22", 0)]));
    assert_eq!(contents(&Archive::open(path, 0).unwrap()), ["World/A.wdl=22", "b=1"]);
}

#[test]
fn a_client_lists_the_copies_that_win() {
    let folder = tempdir().unwrap();
    let base = [("kept", "1", 0), ("gone", "1", 0), ("patched", "1", 0), ("quietly", "1", 0)];
    put(&folder, "Data/world.MPQ", mpq(&base));
    put(&folder, "Data/art.MPQ/loose", "4444");
    let update =
        [(r"base\patched", "22", 0), ("gone", "", DELETION_MARKER), ("never/found", "", 0)];
    put(&folder, "Data/wow-update-1.MPQ", mpq(&update));
    put(&folder, "Data/wow-update-2.MPQ", Builder::new([Member::new("quietly", "333", 0)]).bytes());
    let client = Client::open(&folder, None).unwrap();
    assert_eq!(contents(&client), ["kept=1", "loose=4444", "patched=22", "quietly=333"]);
    let findings = client.list().unwrap().unwrap().findings;
    assert_eq!(rules_of(&findings), ["mpq.unreachable-name", "mpq.unlisted-member"]);
}

#[test]
fn an_error_keeps_its_parts_through_an_archive_and_a_client() {
    let folder = tempdir().unwrap();
    let path = put(&folder, "Data/common.MPQ", mpq(&[("a.wdl", "four", 0)]));
    let error = Client::open(&folder, None).unwrap().read(&"a.wdl".into(), 3).unwrap_err();
    assert_eq!(error.subjects(), [path.display().to_string(), "a.wdl".into()]);
    assert_eq!(error.reason(), "4 bytes is over the size limit of 3 bytes");
    assert_eq!(error.message(), format!("{}: a.wdl: {}", path.display(), error.reason()));
    assert_eq!(error.advice(), Some(Advice::RaiseMaxSize));

    let bytes = pfs_builder::Builder::usual(&[("a", &prose(500))]).finish(b"");
    let member = Location::of(put(&folder, "cut.s3d", &bytes[..200]).join("a"));
    let error = member.read(NO_LIMIT).unwrap_err();
    assert_eq!((error.subjects(), error.offset()), (&[member.to_string()][..], Some(200)));

    let error = Location::of(folder.path().join("gone")).read(NO_LIMIT).unwrap_err();
    assert!(error.source().unwrap().is::<std::io::Error>());
}

#[test]
fn a_higher_limit_is_advised_only_where_it_would_help() {
    let folder = tempdir().unwrap();
    let mut directory = pfs_builder::Builder::default();
    directory.add_packed(pfs_builder::DIRECTORY, &pfs_builder::block(b"", 5 << 20), 5 << 20);
    let table = with_word(&mpq(&[]), 24, 1 << 24);
    let list = Member::new("(listfile)", vec![0; 9 << 20], COMPRESSED);
    let list = Builder::new([Member { stored: Some(Vec::new()), ..list }]).bytes();
    for bytes in [directory.finish(b""), table, list] {
        let listed = Archive::open(put(&folder, "a", bytes), NO_LIMIT).and_then(|it| it.list());
        assert_eq!(assert_fails(listed, TooLarge, "size limit").advice(), None);
    }
}

#[test]
fn a_missing_member_is_told_the_nearest() {
    let folder = tempdir().unwrap();
    let path = put(&folder, "a", mpq(&[(r"World\Isle\Isle.wdl", "", 0), ("lights.wld", "", 0)]));
    let reason = |name| {
        Location::of(path.join(name)).read(DEFAULT_MAX_SIZE).unwrap_err().reason().to_owned()
    };
    assert!(reason("LIGHT.wld").ends_with("; the nearest is lights.wld"));
    assert!(reason("isle.wdl").ends_with("; the nearest is World/Isle/Isle.wdl"));
    assert_eq!(reason("azeroth.wdl"), "the archive has no such member");
}

#[test]
fn a_location_reaches_a_member_that_the_game_would_not_find() {
    let folder = tempdir().unwrap();
    for name in ["World/A.wdl", r"\World\A.wdl"] {
        let path = put(&folder, "a", mpq(&[(name, "x", 0)]));
        assert_eq!(Location::of(path.join("world/a.wdl")).read(NO_LIMIT).unwrap(), b"x");
    }
}

#[test]
fn a_longer_name_may_have_more_slips() {
    let folder = tempdir().unwrap();
    let path = put(&folder, "a", mpq(&[("abcdefgh.wdl", "", 0), (r"in\ab.c", "", 0)]));
    let is_guessed = |name| {
        let error = Location::of(path.join(name)).read(DEFAULT_MAX_SIZE).unwrap_err();
        error.reason().contains("the nearest is")
    };
    assert_eq!(["XXXXefgh.wdl", "XXXXXfgh.wdl"].map(is_guessed), [true, false]);
    // The wrong folder is one slip.
    assert_eq!(["far/off/aX.c", "far/off/XX.c"].map(is_guessed), [true, false]);
}

#[test]
fn a_folder_shows_how_a_file_starts() {
    let folder = tempdir().unwrap();
    put(&folder, "a", "REVM");
    let source = Folder::open(&folder).unwrap();
    let entry = &source.list().unwrap().unwrap().entries[0];
    assert_eq!(source.peek(entry).unwrap().unwrap(), b"REVM");
}

#[test]
fn a_source_that_can_only_read_does_not_take_a_failure_for_a_file() {
    struct Failing(worldcodec::ErrorKind);
    impl Source for Failing {
        fn read(&self, _: &Key, _: u64) -> worldcodec::Result<Option<Vec<u8>>> {
            Err(worldcodec::Error::new(self.0, "why"))
        }
    }
    assert!(Failing(TooLarge).exists(&"a".into()).unwrap());
    assert_fails(Failing(Io).exists(&"a".into()), Io, "why");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_to_itself_is_a_failure_and_not_an_absence() {
    let folder = tempdir().unwrap();
    std::os::unix::fs::symlink("loop", folder.path().join("loop")).unwrap();
    let source = Folder::open(&folder).unwrap();
    for key in ["loop", "loop/a"] {
        assert_eq!(source.read(&key.into(), NO_LIMIT).unwrap_err().kind(), Io, "{key}");
    }
}

#[test]
fn a_gateway_lists_what_its_sources_omit_unless_another_has_it() {
    let marks = mpq(&[("gone.wdl", "", DELETION_MARKER), ("back.wdl", "", DELETION_MARKER)]);
    let folder = tempdir().unwrap();
    put(&folder, "back.wdl", "1");
    let gateway = worldcodec::storage::Gateway::new()
        .with_source(Archive::decode(marks).unwrap())
        .with_overlay(folder.path());
    let omissions = Source::list(&gateway).unwrap().unwrap().omissions;
    assert_eq!(Vec::from_iter(omissions.iter().map(|it| &it.name)), ["gone.wdl"]);
}

#[test]
fn a_finding_of_a_client_names_its_archive_and_counts_its_cases() {
    let folder = tempdir().unwrap();
    let bytes = Builder::new([Member::new("(listfile)", "a\nb\nc", 0)]).bytes();
    put(&folder, "Data/common.MPQ", bytes);
    let findings = Client::open(&folder, None).unwrap().list().unwrap().unwrap().findings;
    let message = &findings[0].message;
    assert!(message.contains("common.MPQ: listed names without a member: 3,"), "{message}");
}
