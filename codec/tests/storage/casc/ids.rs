//! FileDataIDs for the files of an overlay.

use std::fs;

use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Client, Gateway, Source, WriteOptions, write_atomically};
use worldcodec::{Listfile, Result};

use super::builder::File;
use super::install;
use crate::support::{assert_fails, files, put};

/// The id that `path` gets, and the listfile afterwards. A refusal must leave no trace.
fn add(listfile: &[u8], path: &str) -> Result<(u32, Vec<u8>)> {
    let mut wdt = b"REVM\x04\0\0\0\x12\0\0\0DHPM\x20\0\0\0".to_vec();
    wdt.extend([0, 0, 0, 0, 0, 0, 44, 0].into_iter().flat_map(u32::to_le_bytes));
    wdt.extend(b"NIAM\0\x80\0\0".iter().chain(&[0; 0x8000]));
    let game = install([File::new(7, "shipped.wdl", "old"), File::new(8, "isle.wdt", wdt)]);
    let folder = tempdir().unwrap();
    let file = put(&folder, "listfile.csv", listfile);
    let gateway = Gateway::new().with_source(Client::open(&game, None)?);
    let mut gateway = gateway.with_overlay(folder.path().join("mod"));
    let map = worldcodec::wdl::Wdl::new(worldcodec::wdl::Expansion::Bfa).encode()?;
    let added = gateway.add(path, &map, &file, &WriteOptions::new());
    let added =
        added.inspect_err(|_| assert_eq!(Vec::from_iter(files(&folder).values()), [listfile]))?;
    assert_eq!(gateway.read(added.fdid)?, map);
    let after = fs::read(file)?;
    assert_eq!(added.is_new_row, after != listfile);
    Ok((added.fdid, after))
}

#[test]
fn a_new_path_gets_the_next_id_and_a_known_one_keeps_its_own() {
    for (before, path, id, added) in [
        ("", r"World\New.wdl", 1_000_000_000, "1000000000;world/new.wdl\n"),
        ("1000000005;a\r\n3;b", "c", 1_000_000_006, "\r\n1000000006;c\r\n"),
        ("4294967295;a\n", "c", 1_000_000_000, "1000000000;c\n"),
        ("3;B\n", "b", 3, ""),
        ("3;b\n", "Shipped.wdl", 7, "7;shipped.wdl\n"),
        ("3;shipped.wdl\n", "Shipped.wdl", 7, "7;shipped.wdl\n"),
        ("", "Isle.wdl", 44, "44;isle.wdl\n"),
    ] {
        assert_eq!(add(before.as_bytes(), path).unwrap(), (id, format!("{before}{added}").into()));
    }
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(unit));
        let (_, after) = add(&wide("\u{FEFF}3;b\r\n"), "é").unwrap();
        assert_eq!(after, wide("\u{FEFF}3;b\r\n1000000000;é\r\n"));
    }
}

#[test]
fn what_cannot_be_recorded_is_not_stored() {
    assert_fails(add(b"4294967294;a\n", "b"), Refused, "no FileDataID left");
    assert_fails(add(b"3;b\n", "a.wdl;b"), InvalidArgument, "cannot hold");
    assert_fails(add(b"3;b\n", "../a"), InvalidArgument, "not a game path");
    assert_fails(add(b"3,b\n", "a"), Malformed, "comma");
}

#[test]
fn writers_at_the_same_time_get_different_ids() {
    let folder = tempdir().unwrap();
    let file = put(&folder, "listfile.csv", "");
    std::thread::scope(|scope| {
        for number in 0..6 {
            let (mut gateway, file) =
                (Gateway::new().with_overlay(folder.path().join("mod")), &file);
            scope.spawn(move || {
                gateway.add(format!("f{number}"), b"", file, &WriteOptions::new()).unwrap()
            });
        }
    });
    assert_eq!(Listfile::parse(&fs::read(file).unwrap()).unwrap().len(), 6);
}

#[test]
fn a_clone_of_a_listfile_does_not_see_later_rows() {
    let mut listfile = Listfile::parse(b"1;a").unwrap();
    let clone = listfile.clone();
    assert_eq!(listfile.allot("b").unwrap(), 1_000_000_000);
    assert_eq!((listfile.id("b"), clone.id("b")), (Some(1_000_000_000), None));
}

#[test]
fn a_read_only_listfile_is_refused_before_anything_is_stored() {
    let folder = tempdir().unwrap();
    let file = put(&folder, "listfile.csv", "");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let mut gateway = Gateway::new().with_overlay(folder.path().join("mod"));
    assert_fails(gateway.add("a", b"", &file, &WriteOptions::new()), Io, "read-only");
    assert_eq!(files(&folder).len(), 1);
}

#[test]
fn the_overlay_wins_by_id_and_by_path_whichever_it_goes_by() {
    let game = install([1, 2, 3, 4].map(|id| File::new(id, &format!("{id}.txt"), "shipped")));
    let project = tempdir().unwrap();
    for (name, content) in [("1.TXT", "path"), ("2", "id"), ("3", "id"), ("3.txt", "path")] {
        put(&project, name, content);
    }
    let gateway = Gateway::new().with_source(Client::open(&game, None).unwrap());
    let gateway = gateway.with_overlay(&project);
    for (id, content) in [(1, "path"), (2, "id"), (3, "path"), (4, "shipped")] {
        assert_eq!(gateway.read(id).unwrap(), content.as_bytes());
        assert_eq!(gateway.read(format!("{id}.txt")).unwrap(), content.as_bytes());
    }
    let listed = gateway.list().unwrap().unwrap().entries.into_iter();
    let listed = Vec::from_iter(listed.map(|it| format!("{} {}", it.fdid().unwrap(), it.name)));
    assert_eq!(listed, ["1 1.TXT", "2 2", "3 3.txt", "4 4"]);
    gateway.write("4.txt", b"new").unwrap();
    assert_eq!(gateway.read(4).unwrap(), b"new");
}

#[test]
fn nothing_is_written_into_an_install() {
    let game = install([File::new(1, "a", "one")]);
    let before = files(&game);
    let paths = before.keys().map(|path| game.path().join(path));
    for path in paths.chain([game.path().join("Data/data/00ffffffff.idx")]) {
        assert_fails(write_atomically(path, b"new"), InvalidArgument, "part of a CASC install");
    }
    assert!(files(&game) == before);
    write_atomically(game.path().join("Data/../notes.txt"), b"new").unwrap();
}
