//! A map is held against its terrain, and built from it, wherever the files are kept.

#[path = "../common/land.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
mod land;

use tempfile::TempDir;
use worldcodec::storage::Client;
use worldcodec::wdl::terrain::{BuildOptions, MapFolder};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::{DEFAULT_MAX_SIZE, FileSet, Finding, ReadOptions};

use self::land::{Land, wdt, write_files};
use crate::mpq_builder::{Builder, Member};
use crate::support::rules_of;

type Files = [(&'static str, Vec<u8>)];

/// A flat map whose WDT has one tile fewer, and whose terrain has since been raised.
fn files() -> [(&'static str, Vec<u8>); 4] {
    let mut map = Wdl::new(Expansion::Wotlk);
    (1..=2).for_each(|x| _ = map.insert_tile(x, 3, Tile::new(Expansion::Wotlk)));
    [
        ("World/Maps/Isle/Isle.wdl", map.encode().unwrap()),
        ("World/Maps/Isle/ISLE.WDT", wdt(0, &[(1, 3)])),
        ("World/Maps/Isle/isle_1_3.adt", Land::flat(12.0).bytes()),
        ("World/Maps/Isle/isle_2_3.adt", Land::flat(50.0).bytes()),
    ]
}

fn mpq(files: &Files) -> Vec<u8> {
    let member = |(name, bytes): &(&str, Vec<u8>)| Member::new(name.replace('/', "\\"), bytes, 0);
    Builder::listing(files.iter().map(member)).bytes()
}

fn findings(set: FileSet) -> Vec<Finding> {
    let mut findings = Vec::new();
    set.check(&ReadOptions::new(), |outcome| {
        findings.extend_from_slice(outcome.verdict.findings())
    });
    findings
}

fn of_loose(files: &Files) -> Vec<Finding> {
    let root = TempDir::new().unwrap();
    write_files(root.path(), files);
    findings(FileSet::new().with_path(&root))
}

#[test]
fn the_findings_are_the_same_loose_packed_and_installed() {
    let (files, root) = (files(), TempDir::new().unwrap());
    let expected = of_loose(&files);
    assert_eq!(rules_of(&expected), ["wdl.wdt-mismatch", "wdl.stale-terrain"]);
    assert!(expected[1].message.contains("is 12 yards"), "{}", expected[1]);

    let outdated = [(files[2].0, Land::flat(0.0).bytes())];
    write_files(root.path(), &files);
    write_files(root.path(), &[("all.mpq", mpq(&files))]);
    write_files(
        &root.path().join("packed/Data"),
        &[("common.MPQ", mpq(&[&files[..2], &outdated].concat())), ("patch.MPQ", mpq(&files[2..]))],
    );
    write_files(&root.path().join("mixed/Data"), &[("common.MPQ", mpq(&files[1..]))]);
    write_files(&root.path().join("mixed/Data/patch-4.MPQ"), &files[..1]);

    for path in [files[0].0, "all.mpq", "all.mpq/world/maps/isle/isle.wdl"] {
        assert_eq!(findings(FileSet::new().with_path(root.path().join(path))), expected, "{path}");
    }
    let client = |name: &str| Client::open(root.path().join(name), None).unwrap();
    for name in ["packed", "mixed"] {
        assert_eq!(findings(FileSet::new().with_source(name, client(name))), expected, "{name}");
    }
    for folder in [
        MapFolder::open(root.path().join("all.mpq/world/maps/isle"), DEFAULT_MAX_SIZE),
        MapFolder::in_source(client("packed"), "World/Maps/Isle", DEFAULT_MAX_SIZE),
    ] {
        let map = folder.unwrap().build(&BuildOptions::new()).unwrap().map;
        assert_eq!(
            map.tiles().map(|(at, it)| (at, it.outer[0][0])).collect::<Vec<_>>(),
            [((1, 3), 12)]
        );
    }
}

#[test]
fn what_is_absent_proves_nothing_and_what_is_damaged_is_a_finding() {
    let [map, table, tile, _] = files();
    assert_eq!(of_loose(std::slice::from_ref(&map)), []);
    assert_eq!(rules_of(&of_loose(&[map.clone(), table.clone()])), ["wdl.wdt-mismatch"]);
    assert_eq!(rules_of(&of_loose(&[map.clone(), tile.clone()])), ["wdl.stale-terrain"]);
    let cut = |(name, bytes): (&'static str, Vec<u8>)| (name, bytes[..bytes.len() - 9].to_vec());
    assert_eq!(
        rules_of(&of_loose(&[map, cut(table), cut(tile)])),
        ["file.unreadable-companion"; 2]
    );
}

#[test]
fn the_terrain_of_another_map_in_its_folder_is_not_held_against_it() {
    let [wdl, wdt, (_, adt), _] = files();
    let archive = mpq(&[wdl, wdt, ("World/Maps/Isle/other_1_3.adt", adt)]);
    let archive = worldcodec::storage::Archive::decode(archive).unwrap();
    assert_eq!(findings(FileSet::new().with_source("mod", archive)).len(), 1, "only its tiles");

    let [wdl, _, (_, adt), _] = files();
    let beside = |name| rules_of(&of_loose(&[wdl.clone(), (name, adt.clone())])).len();
    let names = ["World/Maps/Isle/isle_9_9.adt", "World/Maps/Isle/isle_north_9_9.adt"];
    assert_eq!(names.map(beside), [1, 0]);
}
