//! Every rule fires at its path and offset, and stays quiet just inside its boundary.

use worldcodec::storage::Client;
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::terrain::{Adt, Wdt};
use worldcodec::wdl::{Tile, Wdl};
use worldcodec::{FileSet, Format, check};

use crate::builder::*;
use crate::layout::with_paths;
use crate::spelt::Spelt;
use crate::support::Tally;
use crate::terrain::land::{Land, wdt};

const TWW: Expansion = TheWarWithin;

impl Tally {
    #[track_caller]
    fn bytes(&mut self, expansion: Expansion, bytes: &[u8], expected: &[(&str, &str, usize)]) {
        let expected: Vec<_> =
            expected.iter().map(|&(rule, at, offset)| (rule, at, Some(offset))).collect();
        self.expect(&check(bytes, &options(expansion)).findings, &expected);
    }

    #[track_caller]
    fn words(&mut self, expansion: Expansion, words: &str, expected: &[(&str, &str, usize)]) {
        self.bytes(expansion, &file(words).bytes, expected);
    }

    /// Just `rule` fires, at `path`, where that was spelt.
    #[track_caller]
    fn fires(&mut self, expansion: Expansion, spelt: &Spelt, rule: &str, path: &str) {
        self.bytes(expansion, &spelt.bytes, &[(rule, path, spelt.place(path))]);
    }

    /// In a file that has everything, `good` at `path` passes and `bad` breaks `rule` there.
    #[track_caller]
    fn boundary<T: Into<Spelt>>(&mut self, rule: &str, path: &str, good: T, bad: T) {
        let valid = file(&everything(TWW));
        self.bytes(TWW, &valid.with(path, good).bytes, &[]);
        self.fires(TWW, &valid.with(path, bad), rule, path);
    }
}

#[test]
fn every_rule_fires_where_it_should() {
    let mut tally = Tally::default();
    let of_framing = [unreadable, header, offsets, masks, extras, edges, terrain, neighbours];
    for group in of_framing.into_iter().chain([paths, placements, places, counts, sky]) {
        group(&mut tally);
    }
    tally.finish(
        Format::Wdl,
        "truncated chunk-size missing-table unencodable version-position version dangling-offset \
         header-order early-lists partial-holes path-offset name-index early-file-id extent-count \
         parallel-count scene-range parameter-index schedule-index path-inside-string wmo-path \
         missing-wmo missing-file",
    );
}

fn unreadable(t: &mut Tally) {
    let whole = file("MVER MAOF MARE:1@0,0 XTRA").bytes;
    t.bytes(Tbc, &whole[..16403], &[("wdl.truncated", "tile_offsets", 20)]);
    t.bytes(Tbc, &whole[..17501], &[("wdl.truncated", "tiles[0]", 16412)]);
    t.words(Tbc, "MVER MAOF junk:8", &[("wdl.truncated", "unknown_chunks[0]", 16412)]);
    t.words(Tbc, "MVER MODF", &[("wdl.missing-table", "tile_offsets", 20)]);
    for (expansion, words, sizes, path, offset) in [
        (Tbc, "MVER=0 MAOF", [3, 8], "version", 8),
        (Tbc, "MVER MAOF=0", [0, 16388], "tile_offsets", 20),
        (Tbc, "MVER MWID=0 MAOF", [3, 5], "wmo_paths", 20),
        (Tbc, "MVER MODF=0 MAOF", [63, 65], "wmo_placements", 20),
        (Tbc, "MVER MAOF MARE=0@0,0", [1088, 1092], "tiles[0]", 16412),
        (Tbc, "MVER MAOF MARE:1@0,0 MAHO=0", [30, 64], "tiles[0].holes", 17510),
        (Tbc, "MVER MAOF MARE:1@0,0 MAOC=0", [1, 3], "tiles[0].occlusion", 17510),
        (Legion, "MVER MAOF MARE:1@0,0 MAOE=0", [30, 64], "tiles[0].ocean", 17510),
    ] {
        for size in sizes {
            let bytes = file_with(words, &[&vec![0; size]]).bytes;
            t.bytes(expansion, &bytes, &[("wdl.chunk-size", path, offset)]);
        }
    }
    t.bytes(
        Tbc,
        &file("MVER MAOF MAHO:1").bytes[..16408],
        &[("wdl.truncated", "layout.trailing", 16404)],
    );
    let mut map = Wdl::new(Legion);
    map.mldb.push(1);
    t.expect(&map.validate(), &[("wdl.unencodable", "mldb", None)]);
}

fn header(t: &mut Tally) {
    t.words(Tbc, "MAOF MVER", &[("wdl.version-position", "version", 16392)]);
    t.expect(&read(Tbc, "MAOF").validate(), &[("wdl.version-position", "version", None)]);
    for version in [17, 19] {
        let bytes = file_with("MVER=0 MAOF", &[&[version, 0, 0, 0]]).bytes;
        t.bytes(Tbc, &bytes, &[("wdl.version", "version", 0)]);
    }
    for (between, offset) in [("MWMO", 20), ("MWMO MWID", 28), ("MWID MWMO MODF", 36)] {
        let words = format!("MVER {between} MAOF");
        t.words(Wod, &words, &[("wdl.header-order", "tile_offsets", offset)]);
        t.words(Legion, &words, &[]);
    }
    let expected =
        [("wdl.header-order", "tile_offsets", 47), ("wdl.unknown-chunk", "unknown_chunks[0]", 36)];
    t.words(Vanilla, "MVER MWMO MWID MODF XTRA MAOF", &expected);
    t.words(Tbc, OLD, &[("wdl.early-lists", "tile_offsets", 36)]);
    t.words(Wotlk, OLD, &[]);
    for (expansion, words) in
        [(Wotlk, "MVER MAOF"), (Wod, "MVER MAOF MODF"), (Tbc, "MVER MAOF MODF")]
    {
        t.words(expansion, words, &[("wdl.unusual-lists", "tile_offsets", 12)]);
    }
    let late = "MVER MAOF MWMO:1 MWID:1 MODF:1";
    t.words(Cata, late, &[("wdl.late-buildings", "wmo_placements", 16439)]);
    t.words(Legion, late, &[]);
}

fn offsets(t: &mut Tally) {
    for offset in [12, 16403, 16405, 16412, 17502] {
        let words = format!("MVER MAOF MARE:1@0,0 dangle:{offset}@1,2");
        t.words(Vanilla, &words, &[("wdl.dangling-offset", "tile_offsets[129]", 536)]);
    }
    t.words(
        Vanilla,
        "MVER MAOF MARE:1@0,0@1,2",
        &[("wdl.shared-offset", "tile_offsets[129]", 536)],
    );
    t.words(
        Vanilla,
        "MVER MAOF MARE:1@0,2 MARE:2@2,0",
        &[("wdl.offset-order", "tile_offsets[2]", 28)],
    );
    t.words(Vanilla, "MVER MAOF MARE:1@2,0 MARE:2@0,2", &[]);
    t.words(Vanilla, "MVER MAOF MARE:1", &[("wdl.unreferenced-tile", "unknown_chunks[0]", 16404)]);
}

fn masks(t: &mut Tally) {
    let partial = "MVER MAOF MARE:1@0,0 MAHO:0 MARE:2@2,0";
    t.words(Tbc, partial, &[("wdl.partial-holes", "tiles[1].holes", 17542)]);
    t.words(Tbc, &format!("{partial} MAHO:0"), &[]);
    let late = "MVER MAOF MARE:1@0,0 MAHO:0 MARE:2@2,0 MAHO:0 MAOE:1";
    t.words(Legion, late, &[("wdl.mask-order", "tiles[1].ocean", 18680)]);
    t.words(Legion, "MVER MAOF MARE:1@0,0 MAHO:0 MARE:2@2,0 MAOE:1 MAHO:0", &[]);
    let parted = "MVER MAOF MARE:1@0,0 MAOC:1 MAHO:0";
    t.words(
        Tbc,
        parted,
        &[("wdl.mask-order", "tiles[0].holes", 17502 + file("MAOC:1").bytes.len())],
    );
    t.words(Legion, "MVER MAOF MARE:1@0,0 MODF MAHO:0", &[]);
    t.words(Tbc, "MVER MAOF MARE:1@0,0 MAHO:0 MAOC:1", &[]);
    t.words(Tbc, "MVER MAOF MARE:1@0,0", &[("wdl.no-holes", "tiles[0].holes", 16404)]);
}

fn extras(t: &mut Tally) {
    let first = "unknown_chunks[0]";
    t.words(Vanilla, "MVER MAOF MARE:1@0,0 MAHO:0", &[("wdl.foreign-chunk", first, 17502)]);
    t.words(Tbc, "MVER MAOF XTRA", &[("wdl.unknown-chunk", first, 16404)]);
    t.words(Tbc, "MVER MAOF MVER", &[("wdl.duplicate-chunk", first, 16404)]);
    t.words(Tbc, "MVER MAOF MAHO:0", &[("wdl.duplicate-chunk", first, 16404)]);
    t.words(
        Vanilla,
        "MVER MAOF zeros:24 MARE:1@0,0",
        &[("wdl.zero-padding", "layout.order[2]", 16404)],
    );
    let tail = ("wdl.zero-tail", "layout.tail", 16404);
    for len in [1, 8, 31616] {
        t.words(Tbc, &format!("MVER MAOF zeros:{len}"), &[tail]);
    }
    t.words(Tbc, "MVER MAOF junk:1", &[("wdl.trailing-bytes", "layout.trailing", 16404)]);
    t.words(
        Tbc,
        "MVER MAOF zeros:9 junk:6",
        &[tail, ("wdl.trailing-bytes", "layout.trailing", 16412)],
    );
}

fn edges(t: &mut Tally) {
    // Tile (5, 5) has the given points raised, beside one flat tile.
    let mut beside =
        |x: u8, y: u8, points: &[(usize, usize)], expected: Option<(usize, usize, usize)>| {
            let (mut map, mut raised) = (Wdl::new(Vanilla), Tile::default());
            points.iter().for_each(|&(row, column)| raised.outer[row][column] = 1);
            map.insert_tile(5, 5, raised).unwrap();
            map.insert_tile(x, y, Tile::default()).unwrap();
            let Some((tile, row, column)) = expected else { return t.expect(&map.validate(), &[]) };
            let path = format!("tiles[{tile}].outer[{row}][{column}]");
            let offset = 16404 + 1098 * tile + 8 + 2 * (17 * row + column);
            t.expect(&map.validate(), &[("wdl.edge-mismatch", &path, Some(offset))]);
        };
    beside(6, 5, &[(3, 16), (9, 16), (16, 16)], Some((0, 3, 16)));
    beside(5, 6, &[(16, 0)], Some((0, 16, 0)));
    beside(4, 5, &[(16, 0)], Some((0, 16, 16)));
    beside(5, 4, &[(0, 7)], Some((0, 16, 7)));
    beside(6, 5, &[(3, 15), (3, 0), (16, 3)], None);
    beside(5, 6, &[(15, 3), (0, 3), (3, 16)], None);
    beside(6, 6, &[(16, 16)], None);
    // The map does not wrap round.
    t.words(Vanilla, "MVER MAOF MARE:1@63,0 MARE:2@0,1 MARE:3@63,63", &[]);
}

fn paths(t: &mut Tally) {
    let block = b"ab.wmo\0c.WMO\0d";
    t.bytes(Wotlk, &with_paths(block, &[0, 7]), &[]);
    for outside in [13, 14] {
        t.bytes(
            Wotlk,
            &with_paths(block, &[0, outside]),
            &[("wdl.path-offset", "wmo_paths[1]", 46)],
        );
    }
    for inside in [1, 12] {
        let expected = ("wdl.path-inside-string", "wmo_paths[1]", 46);
        t.bytes(Wotlk, &with_paths(block, &[0, inside]), &[expected]);
    }
    for other in [0, 1, 6] {
        let bytes = with_paths(b"\0a.m2\0wmo\0", &[other]);
        t.bytes(Wotlk, &bytes, &[("wdl.wmo-path", "wmo_paths[0]", 38)]);
    }
}

/// The map's one tile, (3, 4), runs from 1600 to 2133 eastwards, and from 2133 to 2667 southwards.
fn places(t: &mut Tally) {
    let (inside, as_on_a_server) = ([1600.5, 0.0, 2666.0], [14700.0, 15200.0, 35.0]);
    for list in ["wmo_placements", "lod_wmos"] {
        let path = format!("{list}[1].position");
        t.boundary("wdl.off-map", &path, inside, [-8914.0, -135.0, 80.0]);
        t.boundary("wdl.over-no-tile", &path, inside, [1599.5, 0.0, 2666.0]);
        t.boundary("wdl.over-no-tile", &path, inside, as_on_a_server);
    }
    t.boundary("wdl.off-map", "doodads[0].position", [0.0, -9.0, 34133.0], [0.0, 0.0, 34134.0]);
    t.boundary("wdl.non-finite", "lod_wmos[0].position[0]", 1700.0, f64::NAN);
    t.boundary("wdl.negative-radius", "doodad_extents[0].radius", -0.0, -0.5);
    t.boundary("wdl.negative-radius", "lod_wmo_extents[1].radius", 0.0, -0.5);

    let (position, extents) = ("wmo_placements[0].position", "wmo_placements[0].extents");
    let offshore = file(&everything(TWW)).with(position, [1500.0, 0.0, 2200.0]);
    let reaching = |west, east| offshore.with(extents, [west, 0.0, 2100.0, east, 9.0, 2300.0]);
    t.bytes(TWW, &reaching(1400.0, 1601.0).bytes, &[]);
    t.fires(TWW, &reaching(1400.0, 1599.0), "wdl.over-no-tile", position);
    t.fires(TWW, &reaching(1550.0, 1700.0), "wdl.over-no-tile", position);
    t.words(Cata, "MVER MWMO:1 MWID:1 MODF:1 MAOF", &[]);

    let one = file("MVER MWMO:1 MWID:1 MODF:1 MAOF MARE:1@3,4 MAHO:1");
    let boxed = |west, east| one.with(extents, [west, 0.0, 2200.0, east, 9.0, 2300.0]);
    t.bytes(Wotlk, &boxed(1400.0, 1599.0).bytes, &[]);
    t.fires(Cata, &boxed(1400.0, 1599.0), "wdl.over-no-tile", extents);
    t.bytes(Wotlk, &boxed(0.0, 341_000.0).bytes, &[]);
    t.fires(Wotlk, &boxed(0.0, 342_000.0), "wdl.huge-box", extents);
}

fn neighbours(t: &mut Tally) {
    let map = read(Wotlk, "MVER MWMO:2 MWID:2 MODF:1 MAOF");
    let offset = file("MVER MWMO:2 MWID:2 MODF:1 MAOF").place("wmo_paths[0]");
    t.expect(
        &map.validate_buildings(|_| false),
        &[("wdl.missing-wmo", "wmo_paths[0]", Some(offset))],
    );
    t.expect(&map.validate_buildings(|_| true), &[]);

    let folder = tempfile::tempdir().unwrap();
    for path in
        ["Isle/Other.wdt", "Reef/Reef.wdt"].map(|it| folder.path().join("World/Maps").join(it))
    {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, wdt(0, &[])).unwrap();
    }
    let (install, mut findings) = (Client::open(&folder, Some(Cata)).unwrap(), Vec::new());
    FileSet::new()
        .with_source("wow", install)
        .check(&options(None), |it| findings.extend_from_slice(it.verdict.findings()));
    t.expect(&findings[..2], &[("wdl.misnamed", "", None), ("wdl.missing-file", "", None)]);
}

fn terrain(t: &mut Tally) {
    let map = read(Tbc, "MVER MAOF MARE:1@3,0");
    let findings = map.validate_tiles(&Wdt::decode(&wdt(0, &[])).unwrap());
    t.expect(&findings, &[("wdl.wdt-mismatch", "tile_offsets[3]", Some(32))]);
    let findings = map.validate_terrain(|_, _| Adt::decode(&Land::flat(90.0).bytes()).ok());
    t.expect(&findings, &[("wdl.stale-terrain", "tiles[0].outer[0][0]", Some(16412))]);
}

fn placements(t: &mut Tally) {
    t.boundary("wdl.name-index", "wmo_placements[0].name_id", 1, 2);
    let (name_id, flags) = ("wmo_placements[1].name_id", "wmo_placements[1].flags");
    let by_id = file("MVER MWMO:2 MWID:2 MODF:2 MAOF").with(flags, 0x8u16).with(name_id, 7000);
    t.fires(Wod, &by_id, "wdl.early-file-id", flags);
    t.bytes(Legion, &by_id.bytes, &[]);
    t.fires(Legion, &by_id.with(name_id, 0), "wdl.zero-file-id", name_id);
    for path in ["doodads[1].name_id", "lod_wmos[1].name_id", "sky_objects[2].file_id"] {
        t.boundary("wdl.zero-file-id", path, 1, 0);
    }
    for (list, first) in [("wmo_placements", 100), ("doodads", 200), ("lod_wmos", 300)] {
        t.boundary("wdl.repeated-unique-id", &format!("{list}[1].unique_id"), first + 2, first);
    }
    for path in
        ["wmo_placements[1].extents", "doodad_extents[1].bounds", "lod_wmo_extents[0].bounds"]
    {
        for axis in 0..3 {
            let mut corners = [1.0; 6];
            corners[axis] = 1.5;
            t.boundary("wdl.inverted-box", path, [1.0; 6], corners);
        }
    }
    t.boundary("wdl.radius-order", "lod_wmo_extents[1].radius", 200.0, 200.5);
    t.boundary("wdl.doodad-flag", "doodads[1].flags", 0x40u16, !0x40u16);
    t.boundary("wdl.fade-range", "doodad_fades[1]", 3500.0, 3500.5);
    for (path, bad) in [
        ("wmo_placements[0].rotation[2]", f64::NAN),
        ("doodad_extents[1].radius", f64::INFINITY),
        ("sky_parameters[1].unknown2", f64::NEG_INFINITY),
    ] {
        t.boundary("wdl.non-finite", path, f32::MAX.into(), bad);
    }
}

fn counts(t: &mut Tally) {
    for (word, key, rule) in [
        ("MLDX:2", "doodad_extents", "wdl.extent-count"),
        ("MLMX:2", "lod_wmo_extents", "wdl.extent-count"),
        ("MLDF:2", "doodad_fades", "wdl.parallel-count"),
        ("MLDL:2", "mldl", "wdl.parallel-count"),
        ("MLMB:2", "mlmb", "wdl.parallel-count"),
        ("MSLI:3", "sky_schedule_indices", "wdl.parallel-count"),
    ] {
        let counting =
            |count| file(&everything(TWW).replace(word, &format!("{}:{count}", &word[..4])));
        t.fires(TWW, &counting(1), rule, key);
        match rule {
            "wdl.extent-count" => t.fires(TWW, &counting(0), rule, key),
            _ => t.bytes(TWW, &counting(0).bytes, &[]),
        }
    }
    t.fires(TWW, &file("MVER MLDX:1 MLMD:1 MLMX:1 MAOF"), "wdl.extent-count", "doodad_extents");
    t.fires(TWW, &file("MVER MLDD:1 MLDX:1 MLMB:1 MAOF"), "wdl.parallel-count", "mlmb");
    t.words(TWW, "MVER MLDD:1 MLDX:1 MLDF:1 MLDL:1 MLDB:5 MAOF", &[]);
}

fn sky(t: &mut Tally) {
    for path in ["sky_scenes[0].condition_index", "sky_scenes[0].object_index"] {
        t.boundary("wdl.scene-range", path, [1i16, 2], [1, 3]);
        t.boundary("wdl.scene-range", path, [3i16, 0], [4, 0]);
        t.boundary("wdl.scene-range", path, [0i16, 1], [-1, 1]);
        t.boundary("wdl.scene-range", path, [1i16, 0], [1, -1]);
    }
    let index = "sky_objects[2].params_index";
    t.boundary("wdl.parameter-index", index, 0x7_0001, 2);
    let unflagged = file(&everything(TWW)).with(index, 2).with("sky_objects[2].flags", !1);
    t.bytes(TWW, &unflagged.bytes, &[]);
    t.boundary("wdl.schedule-index", "sky_schedule_indices[1]", 1, 2);
    t.boundary("wdl.schedule-index", "sky_schedule_indices[1]", -1, -2);
    t.boundary("wdl.condition-type", "sky_conditions[1].condition_type", 5, 4);
}

#[test]
fn indices_in_place_of_offsets_are_named_as_the_cause() {
    let blames_indices = |entries: &[u32]| {
        let bytes = with_paths(b"one.wmo\0\0two.wmo\0three.wmo\0", entries);
        let findings = Wdl::decode_as(&bytes, Wotlk).unwrap().validate();
        assert!(findings.iter().all(|finding| finding.rule == "wdl.path-inside-string"));
        findings[0].message.ends_with("; MWID holds indices where offsets belong")
    };
    assert_eq!([&[0, 1, 2][..], &[2, 0, 1], &[0, 1]].map(blames_indices), [true; 3]);
    assert_eq!([&[0, 1, 3][..], &[0, 1, 9], &[1, 1]].map(blames_indices), [false; 3]);
}

#[test]
fn a_chunk_that_is_cut_short_counts_for_the_expansion_and_so_has_its_name() {
    let whole = file("MVER MAOF MARE:1@0,0 MAHO:1").bytes;
    assert_eq!(Wdl::decode(&whole[..whole.len() - 1]).unwrap_err().path(), "tiles[0].holes");
}

#[test]
fn a_severity_is_what_the_client_of_the_expansion_does() {
    let changed = |path, value: u32| file("MVER MWMO:2 MWID:2 MODF:1 MAOF").with(path, value);
    let flagged = |name_id: u32| {
        changed("wmo_placements[0].name_id", name_id).with("wmo_placements[0].flags", 0x8u16)
    };
    let edge = |height: i16| {
        let (mut map, mut tile) = (Wdl::new(Wotlk), Tile::new(Wotlk));
        map.insert_tile(1, 0, tile.clone()).unwrap();
        tile.outer[0][16] = height;
        map.insert_tile(0, 0, tile).and_then(|_| map.encode()).unwrap()
    };
    for (bytes, rule, expansions, expected) in [
        (file(OLD).bytes, "early-lists", [Vanilla, Tbc], "error warning"),
        (file("MVER XTRA MAOF").bytes, "header-order", [Cata, Mop], "error warning"),
        (changed("wmo_paths[0]", 1).bytes, "path-inside-string", [Wotlk, Cata], "error warning"),
        (changed("wmo_paths[1]", 1).bytes, "path-inside-string", [Wotlk, Cata], "warning warning"),
        (changed("wmo_paths[0]", 999).bytes, "path-offset", [Wotlk, Cata], "error error"),
        (changed("wmo_paths[1]", 999).bytes, "path-offset", [Wotlk, Cata], "warning warning"),
        (flagged(1).bytes, "early-file-id", [Wotlk, Cata], "warning warning"),
        (flagged(2).bytes, "early-file-id", [Wotlk, Cata], "error error"),
        (file(&format!("{OLD} zeros:1097")).bytes, "zero-tail", [Wotlk, Cata], "note note"),
        (file(&format!("{OLD} zeros:1098")).bytes, "zero-tail", [Wotlk, Cata], "warning warning"),
        (edge(-1), "edge-mismatch", [Wotlk, Cata], "note note"),
        (edge(2), "edge-mismatch", [Wotlk, Cata], "warning warning"),
    ] {
        let severity = |expansion| {
            let findings = check(&bytes, &options(expansion)).findings;
            findings.iter().find(|it| it.rule[4..] == *rule).unwrap().severity.to_string()
        };
        assert_eq!(expansions.map(severity).join(" "), expected, "{rule}");
    }
}
