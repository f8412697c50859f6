//! `Debug` tells what a value is, and shows no secret and no bulk.

use std::fmt::Debug;
use std::io::Cursor;

use worldcodec::FileSet;
use worldcodec::storage::*;

use crate::mpq_builder::{Builder, Member};
use crate::support::*;

#[track_caller]
fn assert_shows(value: impl Debug, words: &str) {
    let shown = format!("{value:?}");
    assert!(shown.contains(words) && shown.len() < 400, "{shown}");
}

#[test]
fn each_handle_shows_what_it_is_of() {
    let mut keys = Keyring::default();
    keys.insert(1, [0xAB; 16]);
    assert_shows(keys, "Keyring { len: 1, .. }");
    let archive =
        || Archive::decode(Builder::listing([Member::new("a", noise(9000), 0)]).bytes()).unwrap();
    assert_shows(archive(), "Mpq");
    assert_shows("deDE".parse::<Locale>().unwrap(), "deDE");
    assert_shows(Archive::from(Pfs::new()), "Pfs");
    assert_shows(Selection::new(archive(), ["*.wdl"]), "\"*.wdl\"");
    assert_shows(MpqWriter::new(Cursor::new(Vec::new()), None).unwrap(), "MpqWriter { len:");
    assert_shows(
        FileSet::new().with_path("mod").with_source("patch", archive()),
        "\"mod\", \"patch\"",
    );
    assert_shows(Content::Bytes(&noise(9000)), "Bytes(9000)");
    assert_shows(WriteOptions::new().notify(|_| {}), "forces");
}
