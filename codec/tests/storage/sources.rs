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
    assert_eq!(contents(&Overlay::new(folder.path().join("mod"))), ["own=1"]);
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
