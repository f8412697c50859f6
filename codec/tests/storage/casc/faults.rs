//! Each way in which a file cannot be had has its own kind, and none gives other bytes.

use std::fs;

use worldcodec::ErrorKind::*;
use worldcodec::storage::casc::digest::{jenkins, md5};
use worldcodec::storage::{
    Client, ClientOptions, Folder, Gateway, Key, Keyring, Selection, Source,
};
use worldcodec::{FileSet, ReadOptions, Verdict};

use super::builder::*;
use super::{install, read, read_with, written};
use crate::support::{assert_fails, files, put, with_word};

fn hello() -> File {
    File::new(1, "a", "hello")
}

#[test]
fn a_winner_that_cannot_be_read_is_never_replaced() {
    let chunk = |chunk| hello().stored(Blob::of(&[chunk]));
    let changed = |at: usize, is_sealed: bool| {
        let mut blob = Blob::of(&[plain(b"hello")]);
        blob.bytes[at] ^= 0x1F;
        if is_sealed {
            blob.key = md5(&blob.bytes[..36]);
        }
        hello().stored(blob)
    };
    let secret = encrypted(plain(b"hello"), b"four", 0);
    let arc4 = [&secret.0[..15], b"A", &secret.0[16..]].concat();
    for (file, kind, words) in [
        (File { blobs: Vec::new(), ..hello() }, NotOnDisk, "not on disk: the encoding file"),
        (
            hello().filed(Filing::Outdated),
            NotOnDisk,
            "not on disk: no index has it; let the launcher",
        ),
        (hello().filed(Filing::Updated { is_sorted: true, kinds: &[1, 3] }), NotOnDisk, "no index"),
        (hello().filed(Filing::InLostArchive), NotOnDisk, "there is no data.1023"),
        (chunk(secret), Encrypted, "it needs the key 0123456789ABCDEF"),
        (chunk((arc4, 5)), Unsupported, "ARC4"),
        (chunk((b"4hello".into(), 5)), Unsupported, "mode `4`"),
        (chunk((b"Fhello".into(), 5)), Unsupported, "mode `F`"),
        (changed(8, true), Unsupported, "table of form 0x10"),
        (changed(0, false), Damaged, "does not start with BLTE"),
        (changed(20, false), Damaged, "the MD5 of its table"),
        (changed(38, false), Damaged, "chunk 0: its MD5 is wrong"),
        (changed(11, true), Damaged, "room for 30 chunks"),
        (changed(12, true), Damaged, "chunk 0 runs past"),
        (chunk(plain(b"hell")), Damaged, "its size is 4, not 5"),
        (chunk((b"Nhello!".into(), 5)), Damaged, "its size is 6, not 5"),
        (chunk((deflated(&[0; 1000]).0, 5)), Damaged, "more than 5 bytes"),
        (chunk((Vec::new(), 5)), Damaged, "ends early"),
        (chunk(plain(b"jello")), Damaged, "the MD5 of its content"),
        (File { size: 1 << 30, ..hello() }, TooLarge, "over the size limit"),
    ] {
        let error =
            assert_fails(read(install([file, File::new(1, "a", "a loser")]), "a"), kind, words);
        assert_eq!(error.subjects(), ["a"]);
    }
}

#[test]
fn a_wrong_key_is_not_taken_for_damage() {
    let folder = install([hello().stored(Blob::of(&[encrypted(deflated(b"hello"), b"four", 0)]))]);
    let mut keys = Keyring::default();
    keys.insert(KEY_NAME, [7; 16]);
    assert_fails(
        read_with(&folder, 1, &ClientOptions::new().keys(keys)),
        Encrypted,
        "does not decrypt",
    );
}

#[test]
fn roots_and_encoding_files_that_cannot_be_read() {
    let sound = || Install::new(Form::V2, [hello()]);
    let root = |root| Install { root, ..sound() };
    let encoding = |store_encoding| Install { store_encoding, ..sound() };
    for (install, kind, words) in [
        (root(b"TVFS....".into()), Unsupported, "root: TVFS"),
        (root(with_word(&sound().root, 8, 3)), Unsupported, "root: version 3"),
        (root(with_word(&sound().root, 24, u32::MAX)), Damaged, "the block at 24: it ends early"),
        (
            encoding(|[a, b, c]| Blob::of(&[b"EN\x02", &a[3..], b, c].map(plain))),
            Unsupported,
            "version 2",
        ),
        (
            encoding(|[a, b, c]| Blob::of(&[b"NE", &a[2..], b, c].map(plain))),
            Damaged,
            "start with EN",
        ),
        (
            encoding(|[a, b, c]| Blob::of(&[&a[..12], &[2], &a[13..], b, c].map(plain))),
            Damaged,
            "ends before its last page",
        ),
        (
            encoding(|[a, b, c]| Blob::of(&[a, b, &c[..4095], b"x"].map(plain))),
            Damaged,
            "page 0: its MD5",
        ),
    ] {
        assert_fails(read(written(&[install]), 1), kind, words);
    }
}

#[test]
fn only_what_a_read_needs_is_opened_and_no_older_index_steps_in() {
    let folder = install([hello()]);
    let (mut needed, data) = (0, folder.path().join("Data/data"));
    for (name, bytes) in files(&data).into_iter().filter(|(name, _)| name.ends_with("a.idx")) {
        put(&data, &name.replace("a.idx", "9.idx"), &bytes);
        let resealed = |at: usize| {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            with_word(&changed, 4, jenkins(&changed[8..24], (0, 0)).0)
        };
        for (spoilt, kind) in [
            (with_word(&bytes, 36, 1), Damaged),
            (with_word(&bytes, 4, 1), Damaged),
            // The version, the bucket, the count of extra bytes, and a width.
            (resealed(8), Unsupported),
            (resealed(10), Damaged),
            (resealed(11), Unsupported),
            (resealed(12), Unsupported),
        ] {
            put(&data, &name, spoilt);
            if bytes.len() > 40 {
                assert_fails(read(&folder, 1), kind, &name);
            } else {
                assert_eq!(read(&folder, 1).unwrap(), "hello");
            }
        }
        needed += usize::from(bytes.len() > 40);
        put(&data, &name, bytes);
    }
    assert!((1..=3).contains(&needed));

    let opened_before = Client::open(&folder, None).unwrap();
    fs::remove_dir_all(data).unwrap();
    assert_fails(opened_before.list(), NotOnDisk, "has gone since");
    assert_fails(Client::open(&folder, None).unwrap().list(), NotOnDisk, "root: the encoding file");
}

#[test]
fn no_changed_byte_of_an_archive_gives_other_bytes() {
    let folder = install([hello().stored(Blob::of(&[plain(b"he"), deflated(b"llo")]))]);
    let path = folder.path().join("Data/data/data.010");
    let sound = fs::read(&path).unwrap();
    let gateway = Gateway::new().with_source(Client::open(&folder, None).unwrap());
    gateway.read(1).unwrap();
    // The file comes first, after an entry header that nothing relies on.
    for at in 0..30 + 60 + 3 + deflated(b"llo").0.len() {
        fs::write(&path, [&sound[..at], &[sound[at] ^ 0x41], &sound[at + 1..]].concat()).unwrap();
        let expected = if at < 30 { Ok(b"hello".to_vec()) } else { Err(Damaged) };
        assert_eq!(gateway.read(1).map_err(|error| error.kind()), expected, "{at}");
        fs::write(&path, &sound[..at]).unwrap();
        assert_fails(gateway.read(1), Damaged, "past the end of its archive");
    }
}

#[test]
fn a_file_whose_index_is_damaged_is_listed_without_a_size() {
    let folder = install((1..=20).map(|id| File::new(id, "", id.to_string())));
    let client = Client::open(&folder, None).unwrap();
    client.read(&Key::from(1), 9).unwrap();
    // Those that have been read by now are not read again.
    let data = folder.path().join("Data/data");
    files(&data).keys().filter(|it| it.ends_with(".idx")).for_each(|it| _ = put(&data, it, "cut"));
    let entries = client.list().unwrap().unwrap().entries;
    assert_eq!((entries.len(), entries[0].size), (20, Some(1)));
    assert!(entries.iter().any(|entry| entry.size.is_none()));
}

#[test]
fn a_file_that_is_named_but_not_downloaded_is_skipped_with_an_error() {
    let absent = |id, name| File::new(id, name, name).filed(Filing::Outdated);
    let folder = install([absent(1, "a.wdl"), absent(2, "b.wdl"), File::new(3, "c.txt", "")]);
    let options = super::with_listfile("1;a.wdl\n2;b.wdl\n3;c.txt");
    let chosen = Selection::new(Client::open_with(&folder, &options).unwrap(), ["a.wdl", "*.txt"]);
    let mut skipped = Vec::new();
    FileSet::new().with_source("wow", chosen).check(&ReadOptions::new(), |outcome| {
        let Verdict::Skipped(why) = outcome.verdict else { panic!("{outcome:?}") };
        skipped.push((outcome.path, why.rule));
    });
    assert_eq!(skipped, [("wow/a.wdl".into(), "file.unreadable")]);
}

#[test]
fn a_selection_answers_as_its_source_does() {
    let folder = install([hello()]);
    let open = || Client::open(&folder, None).unwrap();
    let (client, chosen) = (open(), Selection::new(open(), ["*.other"]));
    for key in [Key::from("a"), Key::from("b"), Key::from(7)] {
        let answers = |source: &dyn Source| {
            let why = source.why_absent(&key).map(|error| error.to_string());
            format!(
                "{:?}",
                (
                    source.read(&key, 9),
                    source.exists(&key),
                    source.entry(&key),
                    source.fdid(&key),
                    why
                )
            )
        };
        assert_eq!(answers(&chosen), answers(&client));
    }
    let chosen = Selection::new(Folder::open(&folder).unwrap(), ["*.other"]);
    assert_eq!(chosen.folder(), Folder::open(&folder).unwrap().folder());
    assert!(format!("{client:?}").contains("product"), "{client:?}");
}
