//! What differs between two files, by meaning.

use std::ops::Range;

use worldcodec::diff::{ChangeKind, Options, diff};
use worldcodec::tree::{Path, Tree};
use worldcodec::wdl::{Doodad, Expansion, Extent, Wdl};
use worldcodec::wld::{LightDef, MaterialPalette, Mesh, Wld};
use worldcodec::{ErrorKind, Name};

use crate::support::assert_fails;
use crate::worlds::{all, material, palette, town, with_tail};

/// The changes of meaning.
fn lines<T: Tree>(old: &T, new: &T) -> Vec<String> {
    let changes = diff(old, new, &Options::new()).unwrap();
    changes.iter().filter(|it| !it.is_spelling).map(ToString::to_string).collect()
}

#[test]
fn a_file_differs_from_its_respelling_only_in_spelling() {
    for document in all() {
        assert_eq!(diff(&document, &document, &Options::new()).unwrap(), []);
        let changes = diff(&document, &with_tail(&document), &Options::new()).unwrap();
        assert!(!changes.is_empty() && changes.iter().all(|it| it.is_spelling), "{changes:?}");
    }
}

#[test]
fn two_formats_are_not_compared() {
    let [map, wld, _] = all();
    let refused = diff(&map, &wld, &Options::new());
    assert_fails(refused, ErrorKind::Refused, "the formats differ: wdl and wld");
}

#[test]
fn reordered_buildings_are_paired_by_their_ids() {
    let mut new = town();
    new.wmo_placements.reverse();
    let changes = diff(&town(), &new, &Options::new()).unwrap();
    let listed: Vec<_> = changes.iter().map(|it| (it.kind, &*it.path)).collect();
    assert_eq!(listed, [(ChangeKind::Reordered, "wmo_placements")]);

    new.wmo_placements[0].scale = 2048;
    let change = &diff(&town(), &new, &Options::new()).unwrap()[1];
    assert_eq!(change.to_string(), "~ wmo_placements[unique_id=106].scale: 0 -> 2048");
    let paths = [&change.old_path, &change.new_path].map(|it| it.as_ref().map(Path::to_string));
    assert_eq!(paths.map(Option::unwrap), ["wmo_placements[6].scale", "wmo_placements[0].scale"]);
}

#[test]
fn a_building_is_compared_by_its_path_and_not_by_the_index_of_it() {
    let mut new = town();
    new.wmo_paths.swap(0, 1);
    let moved = lines(&town(), &new);
    assert_eq!(moved[1], r#"~ wmo_placements[unique_id=100].name_id: "hut0.wmo" -> "hut1.wmo""#);
    (new.wmo_placements[0].name_id, new.wmo_placements[1].name_id) = (1, 0);
    assert_eq!(lines(&town(), &new), moved[..1]);
}

#[test]
fn a_path_that_is_respelt_is_one_change_and_not_one_for_its_building_too() {
    let mut new = town();
    new.wmo_paths[0] = "shed.wmo".into();
    assert_eq!(lines(&town(), &new), [r#"~ wmo_paths[0]: "hut0.wmo" -> "shed.wmo""#]);
    new.wmo_placements[0].name_id = 1;
    assert!(lines(&town(), &new)[1].ends_with(r#"name_id: "hut0.wmo" -> "hut1.wmo""#));
}

#[test]
fn a_reference_that_moves_to_an_equal_record_is_a_change() {
    let to = |twin: usize| {
        let (mut wld, mut palette) = (Wld::new(), MaterialPalette::default());
        let twins = [(); 2].map(|()| wld.push(material("TWIN")));
        palette.materials.push(twins[twin].into());
        wld.push(palette);
        wld
    };
    assert_eq!(lines(&to(0), &to(1)).len(), 1);
}

#[test]
fn a_reference_that_is_turned_to_a_new_record_is_a_change_unless_that_is_the_same() {
    let file = |extra: &str, target: u32| {
        let light = |id, rest| format!(r#"{{"id": {id}, "type": "light", "flags": 0, {rest}}}"#);
        let definition =
            |id| format!(r#"{{"id": {id}, "type": "sphere", "name": "S{id}", "radius": 1}}"#);
        let user = format!(
            r#"{{"type": "ambient_light", "name": "A", "light": {target}, "flags": 0, "regions": []}}"#
        );
        let added = Some(light(2, extra)).filter(|_| !extra.is_empty());
        let first = [light(1, r#""name": null, "definition": 3"#)].into_iter().chain(added);
        let all = Vec::from_iter(first.chain([definition(3), definition(4), user]));
        Wld::from_json(format!(
            r#"{{"format": "wld", "schema": 2, "fragments": [{}]}}"#,
            all.join(",")
        ))
        .unwrap()
    };
    // They differ in a name that is a mere number, and in a reference to a later fragment.
    for other in [r#""name": -999, "definition": 3"#, r#""name": null, "definition": 4"#] {
        let changes = lines(&file("", 1), &file(other, 2));
        assert!(changes.iter().any(|it| it.contains("ambient_light A].light")), "{changes:?}");
    }
}

#[test]
fn records_are_aligned_however_many_have_moved() {
    let with = |corners: Range<u16>| {
        let mut mesh = Mesh::default();
        mesh.triangles.resize_with(corners.len(), Default::default);
        mesh.triangles.iter_mut().zip(corners).for_each(|(it, at)| it.vertices[0] = at);
        mesh
    };
    let changes = diff(&with(0..2100), &with(1..2101), &Options::new().unfolded(true)).unwrap();
    let kinds = Vec::from_iter(changes.iter().map(|it| it.kind));
    assert_eq!(kinds, [ChangeKind::Removed, ChangeKind::Added]);
}

#[test]
fn a_reference_by_name_that_differs_only_at_its_end_is_a_change() {
    for len in [79, 80, 81, 200, 1023] {
        let [old, new] = ["a", "b"].map(|end| palette(&*("N".repeat(len) + end)));
        let changes = diff(&old, &new, &Options::new()).unwrap();
        let change = &changes[0];
        assert_eq!(change.path, "fragments[#3 material_palette].materials[2]");
        assert!(!change.is_spelling && old != new);
        assert!(change.old.as_ref().unwrap().ends_with("Na\""), "{change}");
        assert!(change.new.as_ref().unwrap().ends_with("Nb\""), "{change}");
    }
}

#[test]
fn a_name_outside_ascii_is_shown_as_it_was_typed() {
    let (old, door) = (palette("GRASS"), Name::from_latin1("TÜR").unwrap());
    let (mut renamed, mut set) = (old.clone(), old.clone());
    renamed.rename(old.find("ROCK").unwrap().id(), door).unwrap();
    let path = "fragments[1].name";
    set.set_at(path, old.tree().type_at(path).unwrap().read_json(r#""TÜR""#).unwrap()).unwrap();
    assert_eq!(renamed.encode().unwrap(), set.encode().unwrap());
    assert_eq!(lines(&old, &set), [r#"~ fragments[#2 material TÜR].name: "ROCK" -> "TÜR""#]);

    set.set_at("fragments[2].materials[1]", 2).unwrap();
    let label = r##"~ fragments[#3 material_palette].materials[1]: null -> "#2 material TÜR""##;
    assert_eq!(lines(&renamed, &set), [label]);
}

#[test]
fn an_insertion_is_one_change_though_it_renumbers_every_reference() {
    let (old, mut new) = (palette("GRASS"), palette("GRASS"));
    new.insert(0, material("SAND")).unwrap();
    let new = Wld::decode(&new.encode().unwrap()).unwrap();
    for (from, to, kind) in [(&old, &new, ChangeKind::Added), (&new, &old, ChangeKind::Removed)] {
        let changes = diff(from, to, &Options::new()).unwrap();
        let meant = changes.iter().filter(|it| !it.is_spelling);
        let listed: Vec<_> = meant.map(|it| (it.kind, &*it.path)).collect();
        assert_eq!(listed, [(kind, "fragments[#1 material SAND]")]);
    }
}

#[test]
fn more_than_eight_changes_in_an_array_are_folded() {
    let mut new = town();
    new.tile_mut(3, 4).unwrap().outer[0][..8].fill(1);
    assert_eq!(lines(&town(), &new).len(), 8);
    new.tile_mut(3, 4).unwrap().outer[16][16] = 1;
    let folded = "~ tiles[x=3,y=4].outer[0][0]: 0 -> 1 (and 8 more like it)";
    assert_eq!(lines(&town(), &new), [folded]);
    assert_eq!(diff(&town(), &new, &Options::new().unfolded(true)).unwrap().len(), 9);
}

#[test]
fn a_partial_account_is_compared_only_in_what_it_says() {
    let (mut old, mut new) = (material("A"), material("A"));
    (old.uv_shift, old.flags, new.flags) = (Some([1.0; 2]), 2, 0);
    let paths = |options| -> Vec<_> {
        diff(&old, &new, &options).unwrap().into_iter().map(|it| it.path).collect()
    };
    assert_eq!(paths(Options::new()), ["flags", "uv_shift"]);
    assert_eq!(paths(Options::new().partial(true)), ["flags"]);
}

#[test]
fn files_in_memory_are_compared_as_they_would_be_once_written() {
    let edited = |last: &str| {
        let mut wld = palette("GRASS");
        let sand = wld.insert(0, material("SAND")).unwrap();
        let id = if last == "SAND" { sand } else { wld.find(last).unwrap().id() };
        wld.set_at("fragments[3].materials[1]", id.0).unwrap();
        wld
    };
    let written = |wld: &Wld| Wld::decode(&wld.encode().unwrap()).unwrap();
    let (old, new) = (edited("SAND"), edited("ROCK"));
    assert_eq!(lines(&old, &written(&old)), [""; 0]);
    assert_eq!(lines(&old, &new), lines(&written(&old), &written(&new)));
    assert!(lines(&old, &new)[0].ends_with(r##""#1 material SAND" -> "#3 material ROCK""##));
}

#[test]
fn references_that_lead_nowhere_are_alike_only_with_one_id() {
    let to = |id: u32| {
        let mut wld = palette("GRASS");
        wld.set_at("fragments[2].materials[0]", id).unwrap();
        wld
    };
    let counts = [(4, 4), (4, 5), (2, 4), (4, 2)].map(|(a, b)| lines(&to(a), &to(b)).len());
    assert_eq!(counts, [0, 1, 1, 1]);
}

#[test]
fn numbers_are_aligned_unless_too_many_differ() {
    let with = |frames: Vec<f32>| {
        let mut light = LightDef::default();
        light.levels = frames;
        light
    };
    let shifted = |len: u16| {
        let same = [-1.0, -2.0, -3.0];
        let levels = |range: Range<u16>| same.into_iter().chain(range.map(f32::from)).collect();
        let (old, new) = (with(levels(0..len - 1)), with(levels(1..len + 1)));
        diff(&old, &new, &Options::new().unfolded(true)).unwrap()
    };
    let lines = Vec::from_iter(shifted(5).iter().map(ToString::to_string));
    assert_eq!(lines[1..], ["- levels[3]: 0.0", "+ levels[6]: 4.0", "+ levels[7]: 5.0"]);
    assert_eq!((shifted(2048).len(), shifted(2049).len()), (1 + 3, 1 + 2049));
}

#[test]
fn lists_that_run_beside_a_keyed_one_follow_its_pairing() {
    let mut old = Wdl::new(Expansion::Legion);
    for id in 1..=3 {
        let (mut doodad, mut extent) = (Doodad::default(), Extent::default());
        (doodad.unique_id, extent.radius) = (id, id as f32);
        old.doodads.push(doodad);
        old.doodad_extents.push(extent);
    }
    let mut new = old.clone();
    new.doodads.reverse();
    new.doodad_extents.reverse();
    assert_eq!(lines(&old, &new).len(), 1, "only the order of the doodads");
    new.doodad_extents[0].radius = 9.0;
    assert!(lines(&old, &new)[1].ends_with("].radius: 3.0 -> 9.0"));
}

#[test]
fn long_names_are_shown_from_just_ahead_of_where_they_part() {
    let shown = |alike: usize| {
        let [old, new] = ["a", "b"].map(|end| material(&("N".repeat(alike) + end)));
        diff(&old, &new, &Options::new()).unwrap().remove(0).new.unwrap()
    };
    assert_eq!(shown(60), format!("\"{}b\"", "N".repeat(60)));
    assert_eq!(shown(61), format!("...\"{}b\"", "N".repeat(20)));
}

#[test]
fn an_added_record_shows_its_references_by_their_labels_and_its_rows_tightly() {
    let (old, mut new) = (palette("GRASS"), palette("GRASS"));
    let (mut added, mut mesh) = (MaterialPalette::default(), Mesh::default());
    added.materials.push(new.find("ROCK").unwrap().id().into());
    new.push(added);
    assert!(lines(&old, &new)[0].contains(r##"["#2 material ROCK"]"##), "{:?}", lines(&old, &new));
    mesh.positions.push([1, -2, 3]);
    assert_eq!(lines(&Mesh::default(), &mesh), ["+ positions[0]: [1,-2,3]"]);
}

#[test]
fn a_short_list_is_aligned_too() {
    let with = |files: &[&str]| {
        let mut bitmap = worldcodec::wld::BitmapInfo::default();
        bitmap.files = files.iter().map(|&file| file.into()).collect();
        bitmap
    };
    let three = lines(&with(&["a", "b", "c"]), &with(&["b", "c", "d"]));
    assert_eq!(three, [r#"- files[0]: "a""#, r#"+ files[2]: "d""#]);
    let (old, new) = (with(&["a", "b"]), with(&["b", "c"]));
    assert_eq!(lines(&old, &new), [r#"- files[0]: "a""#, r#"+ files[1]: "c""#]);
    let partial = diff(&old, &new, &Options::new().partial(true)).unwrap();
    assert_eq!(Vec::from_iter(partial.iter().map(|it| it.kind)), [ChangeKind::Changed; 2]);
}

#[test]
fn a_partial_account_of_as_many_fragments_is_compared_by_position() {
    let with = |names: &[&str]| {
        let mut wld = Wld::new();
        names.iter().for_each(|name| _ = wld.push(material(name)));
        wld
    };
    let kinds = |new: &[&str]| -> Vec<_> {
        let changes = diff(&with(&["A", "B"]), &with(new), &Options::new().partial(true)).unwrap();
        changes.iter().filter(|it| !it.is_spelling).map(|it| it.kind).collect()
    };
    assert_eq!(kinds(&["B", "A"]), [ChangeKind::Changed; 2]);
    assert_eq!(kinds(&["B"]), [ChangeKind::Removed]);
}

#[test]
fn the_spelling_of_a_fragment_is_compared() {
    let mut old = Wld::new();
    old.push(material("ROCK"));
    let mut bytes = old.encode().unwrap();
    let (size_at, trailer_at) = (28 + usize::from(bytes[20]), bytes.len() - 4);
    bytes[size_at] += 4;
    bytes.splice(trailer_at..trailer_at, [0; 4]);
    let changes = diff(&old, &Wld::decode(&bytes).unwrap(), &Options::new()).unwrap();
    assert!(changes.iter().all(|it| it.is_spelling), "{changes:?}");
    let padding = "fragments[#1 material ROCK].layout";
    assert!(changes.iter().any(|it| it.path.starts_with(padding)), "{changes:?}");
}

#[test]
fn changes_in_a_list_of_records_are_not_folded() {
    let mut new = town();
    for placement in &mut new.wmo_placements {
        (placement.scale, placement.flags) = (1, 1);
    }
    assert_eq!(lines(&town(), &new).len(), 14);
}
