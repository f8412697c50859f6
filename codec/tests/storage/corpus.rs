//! Real archives. These run only when `WORLDCODEC_CORPUS` names a folder of them.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use worldcodec::storage::{Mpq, Pfs};

use crate::support::{NO_LIMIT, assert_fails, files, put};

pub fn corpus(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("WORLDCODEC_CORPUS").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        not_run(test, "WORLDCODEC_CORPUS is not set");
    }
    folder.map(PathBuf::from)
}

/// The test harness would swallow `eprintln!`.
pub fn not_run(test: &str, why: &str) {
    std::io::stderr().write_all(format!("not run: {test} ({why})\n").as_bytes()).unwrap();
}

#[test]
fn pfs_members_go_back_unchanged_and_changed() {
    let Some(corpus) = corpus("real PFS archives") else { return };
    let archives = files(corpus.join("pfs"));
    assert!(!archives.is_empty());
    for (file, bytes) in archives {
        let original = Pfs::decode(&bytes).unwrap();
        let read = |(name, size)| (name, original.read(name, size).unwrap());
        let mut members: Vec<_> = original.members().map(read).collect();
        let mut archive = original.clone();
        for (name, content) in &members {
            archive.insert(name, content).unwrap();
        }
        assert!(archive.encode().unwrap() == bytes, "{file}");

        members.push(("added.txt", Vec::new()));
        for changed in [0, members.len() - 1] {
            let (name, content) = &mut members[changed];
            content.extend(b"changed");
            archive.insert(name, content).unwrap();
            let edited = Pfs::decode(&archive.encode().unwrap()).unwrap();
            for (name, content) in &members[..archive.members().len()] {
                assert!(edited.read(name, NO_LIMIT).unwrap() == *content, "{file}/{name}");
            }
        }
    }
}

#[test]
fn both_maps_come_out_of_every_stormlib_archive() {
    let Some(corpus) = corpus("StormLib's MPQ archives") else { return };
    let mut archives = files(corpus.join("mpq"));
    archives.retain(|file, _| file.starts_with("storm_"));
    assert_eq!(archives.len(), 12);
    for (file, bytes) in archives {
        let mut archive = Mpq::new(Cursor::new(bytes)).unwrap();
        let names = archive.names().unwrap().unwrap();
        for (name, map) in [
            (r"World\Maps\TolVirArena\TolVirArena.wdl", "wdl/helias_tolvirarena.wdl"),
            (r"World\Maps\expisland\expisland.wdl", "wdl/hawjiki_expisland.wdl"),
        ] {
            let expected = std::fs::read(corpus.join(map)).unwrap();
            assert!(archive.read(name, NO_LIMIT).unwrap() == expected, "{file}/{name}");
            assert!(names.iter().any(|listed| listed == name), "{file}: {names:?}");
        }
    }
}

#[test]
fn a_real_encrypted_patch_gives_a_whole_table() {
    let Some(corpus) = corpus("a real MPQ patch") else { return };
    let mut archive = Mpq::open(corpus.join("mpq/patch-N.mpq")).unwrap();
    let table = archive.read(r"DBFilesClient\MapDifficulty.dbc", NO_LIMIT).unwrap();
    assert_eq!((&table[..4], table.len()), (&b"WDBC"[..], 19_439));
    let word = |at: usize| u32::from_le_bytes(table[at..at + 4].try_into().unwrap());
    let [records, record_size, strings] = [4, 12, 16].map(word);
    assert_eq!(20 + records * record_size + strings, 19_439);
}

#[test]
fn extracting_and_packing_a_pfs_gives_the_same_members() {
    let Some(corpus) = corpus("real PFS archives, packed anew") else { return };
    let members = |bytes: &[u8]| {
        let archive = Pfs::decode(bytes).unwrap();
        let read = |(name, size): (&str, _)| (name.to_owned(), archive.read(name, size).unwrap());
        std::collections::BTreeMap::from_iter(archive.members().map(read))
    };
    for (file, bytes) in files(corpus.join("pfs")) {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("members");
        assert!(
            crate::members::extract(&corpus.join("pfs").join(&file), &folder)
                .left_behind
                .is_empty()
        );
        let packed = crate::members::pack(&folder, &root.path().join(&file));
        assert!(members(&packed) == members(&bytes), "{file}");
    }
}

/// The archives that StormLib was run on lie beside the corpus.
#[test]
fn every_patch_chain_of_the_fixtures_gives_its_result() {
    use worldcodec::ErrorKind::{Malformed, NotFound};
    use worldcodec::storage::{Client, Delta, Gateway};

    let Some(corpus) = corpus("the patch chains that StormLib read") else { return };
    let fixtures = corpus.join("../fixtures/mpq-patches");
    if !fixtures.exists() {
        return not_run(
            "the patch chains that StormLib read",
            "the corpus has no fixtures beside it",
        );
    }
    let file = |path: &str| std::fs::read(fixtures.join(path)).unwrap();
    let retail = Gateway::new().with_source(Client::open(fixtures.join("retail"), None).unwrap());
    let table = String::from_utf8(file("README.md")).unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| line.strip_prefix("| retail ")).collect();
    assert_eq!(rows.len(), 16);
    for row in rows {
        let [name, expected, ..] = Vec::from_iter(row.split(" | "))[..] else { panic!("{row}") };
        let read = retail.read(format!("World/Maps/{name}/{name}.wdl"));
        match expected {
            "absent" => drop(assert_fails(read, NotFound, "no such file")),
            "error" => drop(assert_fails(read, Malformed, "wow-update-base-15354.MPQ: ")),
            version => assert!(read.unwrap() == file(&format!("expected/{version}.wdl")), "{name}"),
        }
    }

    let (v0, v1) = (file("expected/v0.wdl"), file("expected/v1.wdl"));
    for (base, update, name, expected) in [
        ("tiny/base.MPQ", "tiny/patch.MPQ", "t.txt", &b"sea and sanD!"[..]),
        ("retail/Data/world.MPQ", "tiny/stormlib-patch.MPQ", "World/Maps/Chain/Chain.wdl", &v1),
    ] {
        let install = tempfile::tempdir().unwrap();
        put(&install, "Data/world.MPQ", file(base));
        put(&install, "Data/wow-update-base-15211.MPQ", file(update));
        let gateway = Gateway::new().with_source(Client::open(&install, None).unwrap());
        assert!(gateway.read(name).unwrap() == expected, "{update}");
    }
    for kind in ["bsd0", "copy"] {
        let delta = Delta::parse(&file(&format!("deltas/v0-v1.{kind}.ptch")), NO_LIMIT).unwrap();
        assert!(delta.apply(&v0).unwrap() == v1, "{kind}");
    }
}
