use tempfile::TempDir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Folder, Key, Source};
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::terrain::{BuildOptions, Built, MapFolder};
use worldcodec::wdl::{ConvertOptions, Wdl};
use worldcodec::{DEFAULT_MAX_SIZE, Result};

use super::land::*;
use super::{OCEAN, adt};
use crate::builder::{OLD, PATHS, everything, listfile, read};

fn folder(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write_files(folder.path(), files);
    folder
}

fn build(folder: &TempDir, options: BuildOptions<'_>) -> Result<Built> {
    MapFolder::open(folder, DEFAULT_MAX_SIZE)?.build(&options)
}

fn places(map: &Wdl) -> Vec<(u8, u8)> {
    map.tiles().map(|(place, _)| place).collect()
}

#[test]
fn every_expansion_gets_its_usual_shape_and_the_tiles_that_the_game_would_load() {
    let (low, junk) = (Land::flat(-3.0).under([0], OCEAN, 0.0), || b"junk".to_vec());
    let folder = folder(&[
        ("ISLE_2.WDT", wdt(0, &[(5, 1), (1, 5)])),
        ("isle_2_1_5.ADT", low.bytes()),
        ("Isle_2_5_1.adt", Land::flat(7.0).bytes()),
        ("Isle_2_9_9.adt", junk()),
        ("Isle_2_05_1.adt", junk()),
        ("Isle_2_64_1.adt", junk()),
        ("Isle_2_5_1_tex0.adt", junk()),
        ("Isle_2_lgt.wdt", junk()),
        ("._Isle_2_5_1.adt", junk()),
        ("old/Isle_2_5_1.adt", junk()),
    ]);
    for &expansion in Expansion::ALL {
        let built = build(&folder, BuildOptions::new().expansion(expansion).water(true)).unwrap();
        let mut expected = Wdl::new(expansion);
        expected.insert_tile(1, 5, adt(&low).tile_with_sea(expansion)).unwrap();
        expected.insert_tile(5, 1, adt(&Land::flat(7.0)).tile(expansion)).unwrap();
        assert!(built.map.encode().unwrap() == expected.encode().unwrap(), "{expansion}");
        assert_eq!((built.made, built.unlisted), (vec![(5, 1), (1, 5)], vec![(9, 9)]));
        assert_eq!([built.map.validate(), built.findings], [[], []]);
    }
}

#[test]
fn renewing_changes_just_the_tiles_that_have_an_adt() {
    let land = Land::flat(7.0);
    let folder = folder(&[("a_3_4.adt", land.bytes())]);
    for expansion in [Wotlk, TheWarWithin] {
        let base =
            read(expansion, &format!("{} MARE:2@9,9 MAHO:2 zeros:32", everything(expansion)));
        let (mut expected, new) = (base.clone(), adt(&land).tile(expansion));
        let tile = expected.tile_mut(3, 4).unwrap();
        (tile.outer, tile.inner, tile.holes) = (new.outer, new.inner, new.holes);
        let built = build(&folder, BuildOptions::new().base(&base)).unwrap();
        assert!(built.map.encode().unwrap() == expected.encode().unwrap(), "{expansion}");
    }
    let without_holes = read(Wotlk, &format!("{OLD} MARE:1@9,9"));
    assert_eq!(
        build(&folder, BuildOptions::new().base(&without_holes)).unwrap().map.validate(),
        []
    );
    let for_legion = BuildOptions::new().base(&without_holes).expansion(Legion);
    assert_eq!(build(&folder, for_legion).unwrap().map.expansion(), Legion);
}

#[test]
fn what_is_left_amiss_is_said() {
    let land = Land::flat(-3.0).under(0..256, OCEAN, 0.0);
    let folder = folder(&[("a.wdt", wdt(0, &[(1, 1), (3, 3)])), ("a_1_1.adt", land.bytes())]);
    let mut base = read(Wotlk, "MVER MAOF MARE:1@3,3 MAHO:0 MARE:2@9,9 MAHO:0");
    base.insert_tile(1, 1, adt(&land).tile_with_sea(Wotlk)).unwrap();
    let message =
        |built: &Built| built.findings.iter().map(|it| it.message.clone()).collect::<String>();

    let new = build(&folder, BuildOptions::new()).unwrap();
    assert_eq!(message(&new), "lacks 1 tile that the WDT has: (3, 3)");
    let kept = build(&folder, BuildOptions::new().base(&base)).unwrap();
    assert_eq!(message(&kept), "has 1 tile that the WDT lacks: (9, 9)");
    assert_eq!((kept.kept_sea, kept.map.tile(1, 1)), (vec![(1, 1)], base.tile(1, 1)));
    assert_eq!(build(&folder, BuildOptions::new().base(&new.map)).unwrap().kept_sea, []);
    let pruned = build(&folder, BuildOptions::new().base(&base).prune(true).water(true)).unwrap();
    assert_eq!((message(&pruned), places(&pruned.map)), (String::new(), vec![(1, 1), (3, 3)]));
    assert_eq!((pruned.pruned, pruned.kept_sea), (vec![(9, 9)], vec![]));
}

/// A keep that spans two tiles, of which one is split; a hut; and a tower by its FileDataID.
fn town() -> TempDir {
    let objects = buildings(&[("hut.wmo", 1, 1000.0), (PATHS[0], 2, 1000.5)]);
    folder(&[
        ("a_30_30.adt", Land { objects, ..Land::flat(0.0) }.bytes()),
        ("a_30_31.adt", Land::flat(0.0).bytes()),
        (
            "a_30_31_obj0.adt",
            objects_file(&buildings(&[(PATHS[0], 2, 1000.5), ("7001", 101, 2e3)])),
        ),
    ])
}

#[test]
fn large_buildings_are_taken_once_and_named_as_the_expansion_names_them() {
    let (town, listfile) = (town(), listfile());
    let large = BuildOptions::new().buildings_over(BuildOptions::LARGE_BUILDING);
    let known = large.conversion(ConvertOptions::new().listfile(&listfile));
    assert_eq!(build(&town, BuildOptions::new()).unwrap().map.wmo_placements, []);

    let old = build(&town, known).unwrap();
    assert_eq!(old.map.wmo_paths, PATHS);
    let placed = old.map.wmo_placements.iter().map(|it| (it.name_id, it.unique_id, it.flags));
    assert_eq!(placed.collect::<Vec<_>>(), [(0, 2, 0), (1, 101, 0)]);
    let new = build(&town, known.expansion(Bfa)).unwrap();
    assert_eq!(new.map.lod_wmos.iter().map(|it| it.name_id).collect::<Vec<_>>(), [7000, 7001]);
    assert_eq!(
        new.map,
        old.map.convert(Bfa, &ConvertOptions::new().listfile(&listfile)).unwrap().map
    );
    for built in [old, new] {
        assert_eq!((built.buildings, built.losses, built.map.validate()), (2, vec![], vec![]));
    }

    assert_eq!(build(&town, large.expansion(Legion)).unwrap_err().kind(), Refused);
    assert_eq!(build(&town, large.expansion(Vanilla)).unwrap_err().kind(), InvalidArgument);
    let dropping = large.expansion(Legion).conversion(ConvertOptions::new().drop_unresolved(true));
    let built = build(&town, dropping).unwrap();
    assert_eq!((built.buildings, built.losses.len()), (1, 1));
}

#[test]
fn buildings_join_those_of_the_base_and_a_second_build_adds_none() {
    let (town, listfile) = (town(), listfile());
    let options = BuildOptions::new().buildings_over(1000.0);
    let options = options.conversion(ConvertOptions::new().listfile(&listfile));
    let twice = |expansion| {
        let once =
            build(&town, options.base(&read(expansion, &everything(expansion)))).unwrap().map;
        assert_eq!(build(&town, options.base(&once)).unwrap().map, once);
        assert_eq!(once.ensure_valid().map_err(|error| error.to_string()), Ok(()));
        once
    };
    let old = twice(Wotlk);
    let placed = old.wmo_placements.iter().map(|it| (it.name_id, it.unique_id, it.rotation[1]));
    assert_eq!(placed.collect::<Vec<_>>(), [(0, 100, 5.5), (1, 101, 90.0), (0, 2, 90.0)]);
    assert_eq!(old.wmo_paths, PATHS);
    let mut with_another = Wdl::new(Wotlk);
    with_another.wmo_paths.push("first.wmo".into());
    let joined = build(&town, options.base(&with_another)).unwrap().map.wmo_placements;
    assert_eq!(Vec::from_iter(joined.iter().map(|it| it.name_id)), [1, 2]);
    let new = twice(Bfa);
    assert_eq!(new.lod_wmos.iter().map(|it| it.unique_id).collect::<Vec<_>>(), [2, 101, 300, 301]);
    assert_eq!(new.mlmb, [0, 0, 0x80, 0x81]);
}

#[test]
fn a_failure_names_its_file() {
    let whole = Land::flat(0.0).bytes();
    let fails = |files: &[(&str, Vec<u8>)], kind, subject: &str| {
        let folder = folder(files);
        let error = build(&folder, BuildOptions::new()).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_eq!(std::path::Path::new(&error.subjects()[0]), folder.path().join(subject));
    };
    let (good, cut) = (("a_1_1.adt", whole.clone()), || whole[..9999].to_vec());
    fails(&[good.clone(), ("A_2_1.adt", cut()), ("a_1_2.adt", cut())], Truncated, "A_2_1.adt");
    fails(&[good.clone(), ("a_2_1.adt", Vec::new())], UnknownFormat, "a_2_1.adt");
    fails(&[good.clone(), ("a.wdt", whole.clone())], Malformed, "a.wdt");
    fails(&[good.clone(), ("a.wdt", wdt(0, &[(2, 2)]))], NotFound, "");
    fails(&[good, ("b_1_1.adt", cut())], InvalidArgument, "");
    fails(&[], NotFound, "");
}

#[test]
fn a_folder_is_found_in_any_source_and_by_its_name() {
    struct Unlisted(Folder);
    impl Source for Unlisted {
        fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
            // Spares the test 4,000 looks at the disk.
            let may_be = key.path().is_some_and(|path| path.contains("_1_"));
            if may_be { self.0.read(key, max_size) } else { Ok(None) }
        }
    }
    let land = Land::flat(1.0).bytes();
    let root = folder(&[
        ("Maps/Isle/isle_1_2.adt", land.clone()),
        ("Maps/Isle/copy_3_4.adt", land),
        ("Maps/Cave/Cave.wdt", wdt(1, &[])),
    ]);
    let (source, limit) = (|| Folder::open(&root).unwrap(), DEFAULT_MAX_SIZE);
    let tiles = |folder: Result<MapFolder>| {
        places(&folder.unwrap().build(&BuildOptions::new()).unwrap().map)
    };
    assert_eq!(tiles(MapFolder::open(root.path().join("Maps/Isle/."), limit)), [(1, 2)]);
    assert_eq!(tiles(MapFolder::in_source(source(), r"maps\ISLE\", limit)), [(1, 2)]);
    assert_eq!(tiles(MapFolder::in_source(Unlisted(source()), "Maps/Isle", limit)), [(1, 2)]);
    assert_eq!(tiles(MapFolder::in_source(source(), "Maps/Cave", limit)), []);
}

#[test]
fn a_tile_keeps_the_sea_if_it_had_it_at_more_than_half_of_its_corners() {
    let land = Land::flat(-3.0).under([0], OCEAN, 0.0);
    let folder = folder(&[("a_1_1.adt", land.bytes())]);
    let keeps_sea = |wet: usize| {
        let (mut base, mut tile) = (Wdl::new(Wotlk), adt(&land).tile(Wotlk));
        [(0, 0), (0, 1), (1, 0), (1, 1)][..wet].iter().for_each(|&(a, b)| tile.outer[a][b] = 0);
        base.insert_tile(1, 1, tile).unwrap();
        !build(&folder, BuildOptions::new().base(&base)).unwrap().kept_sea.is_empty()
    };
    assert_eq!([0, 1, 2, 3, 4].map(keeps_sea), [false, false, false, true, true]);

    let land = Land::flat(-3.0).under(0..256, OCEAN, 0.0);
    let (mut base, mut tile) = (Wdl::new(Wotlk), adt(&land).tile_with_sea(Wotlk));
    tile.outer[0].fill(-3);
    base.insert_tile(1, 1, tile).unwrap();
    write_files(folder.path(), &[("a_1_1.adt", land.bytes())]);
    assert_eq!(build(&folder, BuildOptions::new().base(&base)).unwrap().kept_sea, [(1, 1)]);
}

#[test]
fn a_map_needs_no_terrain_if_it_is_one_building_or_lists_no_tile() {
    for wdt in [wdt(1, &[(1, 1)]), wdt(0, &[])] {
        let root = folder(&[("a/a.wdt", wdt)]);
        let opened = MapFolder::open(root.path().join("a"), DEFAULT_MAX_SIZE).unwrap();
        assert_eq!(places(&opened.build(&BuildOptions::new()).unwrap().map), []);
    }
}

#[test]
fn an_adt_that_was_listed_and_is_gone_is_an_error() {
    let land = Land::flat(0.0).bytes();
    let folder = folder(&[("a_1_1.adt", land.clone()), ("a_1_2.adt", land)]);
    let opened = MapFolder::open(&folder, DEFAULT_MAX_SIZE).unwrap();
    assert!(format!("{opened:?}").starts_with("MapFolder { path: "));
    std::fs::remove_file(folder.path().join("a_1_2.adt")).unwrap();
    assert_eq!(opened.build(&BuildOptions::new()).unwrap_err().kind(), NotFound);
}
