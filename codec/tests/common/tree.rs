//! The typed tree: reading, changing, walking and comparing.

use worldcodec::ErrorKind::{InvalidArgument, NotFound};
use worldcodec::scn::{Scn, Trigger, TriggerKind, Triggers};
use worldcodec::tree::{FromTree, Path, Reference, Step, Tree, Type, Value};
use worldcodec::wdl::{Wdl, WmoPlacement};
use worldcodec::wld::{LightDef, Material, MaterialPalette, Wld};
use worldcodec::{Document, ErrorKind, Format, Name, Result};

use crate::support::{assert_bytes, assert_fails, corpus};
use crate::worlds::{all, material, palette, scene, town, with_tail};

/// The change fails with this kind and path, and leaves the file as it was.
#[track_caller]
fn assert_refused(
    document: impl Into<Document>,
    change: impl FnOnce(&mut Document) -> Result<()>,
    (kind, path): (ErrorKind, &str),
) {
    let mut document = document.into();
    let before = document.to_json();
    let error = change(&mut document).unwrap_err();
    assert_eq!((error.kind(), error.path()), (kind, path), "{error}");
    assert_eq!(document.to_json(), before);
}

fn paths(value: &Value<'_>) -> Vec<Path> {
    let mut paths = Vec::new();
    value.walk(|path, _| paths.push(path.into()));
    paths
}

#[test]
fn get_gives_each_kind_of_value() {
    let (map, wld) = (town(), palette("GRASS"));
    assert_eq!(map.tree().get("tiles[1].y").unwrap(), Value::Integer(48));
    assert_eq!(map.tree().get("wmo_placements[2].position[0]").unwrap(), Value::Float(2.0));
    assert_eq!(map.tree().get("wmo_paths[6]").unwrap(), Value::from(Name::from("hut6.wmo")));
    assert!(map.tree().get("tiles[0].ocean").unwrap().is_absent());
    let at = |path: &str| wld.tree().get(path).unwrap();
    assert_eq!(at("fragments[2].materials[0]"), Value::from(Reference::Id(2)));
    assert_eq!(at("fragments[2].materials[1]"), Value::from(Reference::None));
    assert_eq!(at("fragments[2].materials").to_string(), r#"[2,null,"GRASS"]"#);
    let trigger = Trigger::point(1, TriggerKind::DOORWAY, [0.0; 3]);
    let Value::Enum(number, names) = trigger.tree().get("kind").unwrap() else { panic!() };
    assert_eq!(names.name_of(number).as_deref(), Some("doorway"));
}

#[test]
fn get_says_which_step_leads_nowhere() {
    let map = town();
    for (path, text) in [
        ("tiles[2].x", "tiles[2]: there is no such item"),
        ("tiles[0].outer[17]", "tiles[0].outer[17]: there is no such item"),
        ("tiles[0].outre", r#"tiles[0].outre: there is no such field; did you mean "outer"?"#),
        ("version.major", "version.major: there is no such field"),
        ("version[0]", "version[0]: there is no such item"),
        ("tiles[-1]", "tiles.-1: there is no such field"),
    ] {
        assert_fails(map.tree().get(path), NotFound, text);
    }
}

#[test]
fn set_reaches_the_file() {
    let mut map = town();
    map.set_at("tiles[1].inner[2][3]", -7).unwrap();
    map.set_at("wmo_placements[0].rotation[1]", 90).unwrap();
    map.set_at("wmo_paths[0]", "a much longer path.wmo").unwrap();
    map.set_at("tiles[0].x", 5).unwrap();
    let map = Wdl::decode(&map.encode().unwrap()).unwrap();
    assert_eq!(map.tile(32, 48).unwrap().inner[2][3], -7);
    assert_eq!(map.wmo_placements[0].rotation, [0.0, 90.0, 0.0]);
    assert_eq!(map.wmo_paths[..2], ["a much longer path.wmo", "hut1.wmo"].map(Name::from));
    assert!(map.tile(3, 4).is_none() && map.tile(5, 4).is_some());

    let mut trigger = Trigger::point(1, TriggerKind::DOORWAY, [0.0; 3]);
    trigger.set_at("kind", "Waypoint").unwrap();
    assert_eq!(trigger.kind, TriggerKind::WAYPOINT);
}

#[test]
fn a_flag_follows_the_field_that_is_set_or_taken_away() {
    let mut material = Material::default();
    material.set_at("uv_shift", Value::from_iter([0.5, 2.0])).unwrap();
    assert_eq!(material.uv_shift, Some([0.5, 2.0]));
    assert_eq!(material.tree().get("flags").unwrap(), Value::Integer(2));
    material.set_at("uv_shift", Value::Absent).unwrap();
    assert_eq!(material.uv_shift, None);
    assert_eq!(material.tree().get("flags").unwrap(), Value::Integer(0));
}

#[test]
fn lookups_see_what_was_set() {
    let mut wld = palette("GRASS");
    let [grass, rock] = ["GRASS", "ROCK"].map(|name| wld.find(name).unwrap().id());
    assert_eq!(wld.referrers(rock).count(), 1);
    wld.set_at("fragments[2].materials[0]", grass.0).unwrap();
    wld.set_at("fragments[1].name", "STONE").unwrap();
    assert_eq!(wld.referrers(rock).count(), 0);
    assert_eq!(wld.find("STONE").unwrap().id(), rock);
    assert!(wld.find("ROCK").is_none());

    wld.set_at("fragments[0].id", 4).unwrap();
    assert_eq!(wld.push(material("SAND")).0, 5, "an id that was set is not given out again");
}

#[test]
fn a_set_that_fails_names_the_place_and_changes_nothing() {
    for (path, value, kind) in [
        ("tiles[0].outer[0][0]", Value::Integer(32_768), InvalidArgument),
        ("tiles[0].outer[0][0]", Value::Float(0.5), InvalidArgument),
        ("tiles[0].x", Value::Integer(64), InvalidArgument),
        ("wmo_placements[0].position", Value::from_iter([1, 2]), InvalidArgument),
        ("wmo_placements[0].scale", Value::Absent, InvalidArgument),
        ("wmo_paths[0]", Value::Bool(true), InvalidArgument),
        ("wmo_paths[7]", "hut7.wmo".into(), NotFound),
        ("tiles[0].height", Value::Integer(0), NotFound),
    ] {
        assert_refused(town(), |map| map.set_at(path, value), (kind, path));
    }
    let past = |wld: &mut Document| wld.set_at("fragments[3].flags", 0);
    assert_refused(palette("GRASS"), past, (NotFound, "fragments[3]"));
    let path = "fragments[2].materials[0]";
    for value in [Value::Float(1.0), Value::Integer(0), Reference::Marker("own_mesh").into()] {
        assert_refused(palette("GRASS"), |wld| wld.set_at(path, value), (InvalidArgument, path));
    }
}

#[test]
fn items_go_in_and_out_of_a_list() {
    let mut wld = palette("GRASS");
    let listed = |wld: &Wld| wld.tree().get("fragments[2].materials").unwrap().to_string();
    wld.insert_at("fragments[2].materials[0]", 1).unwrap();
    wld.insert_at("fragments[2].materials[4]", "SAND").unwrap();
    assert_eq!(listed(&wld), r#"[1,2,null,"GRASS","SAND"]"#);
    wld.remove_at("fragments[2].materials[2]").unwrap();
    assert_eq!(listed(&Wld::decode(&wld.encode().unwrap()).unwrap()), r#"[1,2,"GRASS","SAND"]"#);

    let mut map = town();
    let first = map.tree().get("wmo_placements[0]").unwrap().detach();
    map.remove_at("wmo_placements[0]").unwrap();
    map.insert_at("wmo_placements[6]", first).unwrap();
    let ids: Vec<_> = map.wmo_placements.iter().map(|it| it.unique_id).collect();
    assert_eq!(ids, [101, 102, 103, 104, 105, 106, 100]);
    map.remove_at("tiles[0]").unwrap();
    assert!(map.tiles().map(|(at, _)| at).eq([(32, 48)]));
}

#[test]
fn references_are_restamped_when_a_fragment_is_taken_out() {
    let mut wld = palette("ROCK");
    wld.remove_at("fragments[0]").unwrap();
    let wld = Wld::decode(&wld.encode().unwrap()).unwrap();
    let palette = wld.all::<MaterialPalette>().next().unwrap();
    assert_eq!(wld.resolve(&palette.materials[0]).unwrap().name, Name::from("ROCK"));
    assert_eq!(wld.fragments().len(), 2);
}

#[test]
fn an_insertion_or_a_removal_that_fails_changes_nothing() {
    let fixed = "wmo_placements[0].position";
    let far = format!("wmo_paths[{}]", usize::MAX);
    for (path, expected) in [
        ("wmo_paths[8]", (NotFound, "wmo_paths[8]")),
        (&far, (NotFound, &far)),
        ("wmo_paths", (InvalidArgument, "wmo_paths")),
        ("version[0]", (NotFound, "version[0]")),
        ("wmo_placements[0].position[0]", (InvalidArgument, fixed)),
    ] {
        assert_refused(town(), |map| map.insert_at(path, 1), expected);
        assert_refused(town(), |map| map.remove_at(path), expected);
    }
    assert_refused(town(), |map| map.remove_at("wmo_paths[7]"), (NotFound, "wmo_paths[7]"));
    let path = "wmo_placements[1]";
    assert_refused(town(), |map| map.insert_at(path, 1), (InvalidArgument, path));
}

#[test]
fn walk_visits_a_whole_before_its_parts_and_no_spelling() {
    let mut palette = MaterialPalette::default();
    palette.materials = vec![Default::default(); 2];
    let listed: Vec<_> = paths(&palette.tree()).iter().map(Path::to_string).collect();
    assert_eq!(listed, ["name", "flags", "materials", "materials[0]", "materials[1]"]);
    for document in all() {
        let odd = with_tail(&document);
        assert!(!odd.tree().get("layout").unwrap().is_absent());
        assert_eq!(paths(&odd.tree()), paths(&document.tree()));
    }
}

#[test]
fn every_part_is_found_by_its_path_and_can_be_set_to_itself() {
    for document in all().iter().map(with_tail) {
        let (root, bytes) = (document.tree(), document.encode().unwrap());
        root.walk(|path, value| {
            let text = Path::from(path).to_string();
            assert_eq!(root.get(&text).unwrap(), *value, "{text}");
            let mut changed = document.clone();
            changed.set_at(path, value.clone()).unwrap();
            assert_bytes(&changed.encode().unwrap(), &bytes, text);
        });
    }
}

#[test]
fn references_are_those_that_lead_somewhere() {
    let wld = palette("ELSEWHERE");
    let found = wld.tree().references();
    let listed: Vec<_> =
        found.iter().map(|(path, to)| format!("{path} {}", Value::from(to.clone()))).collect();
    assert_eq!(listed, ["fragments[2].materials[0] 2", r#"fragments[2].materials[2] "ELSEWHERE""#]);
    assert_eq!(found[0].0[..2], [Step::Field("fragments"), Step::Index(2)]);
    assert!(town().tree().references().is_empty());
}

#[test]
fn files_are_equal_if_they_mean_the_same() {
    for (index, document) in all().iter().enumerate() {
        let odd = with_tail(document);
        assert_ne!(odd.encode().unwrap(), document.encode().unwrap());
        assert_eq!(all().map(|it| it == odd), [0, 1, 2].map(|other| other == index));
    }
    let (mut map, mut other) = (town(), scene());
    map.tile_mut(3, 4).unwrap().inner[15][15] = 1;
    other.remove_trigger(2).unwrap();
    assert!(map != town() && other != scene() && palette("A") != palette("B"));
}

#[test]
fn floats_are_compared_by_their_bits() {
    let with = |x: f32| {
        let mut map = town();
        map.wmo_placements[0].position[0] = x;
        map
    };
    assert!(with(f32::NAN) == with(f32::NAN));
    assert!(with(0.0) != with(-0.0));
}

#[test]
fn references_are_equal_if_they_lead_to_the_same_place() {
    let mut edited = palette("GRASS");
    edited.insert(0, material("SAND")).unwrap();
    let mut reread = Wld::decode(&edited.encode().unwrap()).unwrap();
    let target = |wld: &Wld| wld.tree().get("fragments[3].materials[0]").unwrap().to_string();
    assert_eq!([&edited, &reread].map(target), ["2", "3"]);
    assert!(edited == reread);
    reread.set_at("fragments[3].materials[0]", 2).unwrap();
    assert!(edited != reread);

    let to_nowhere = |id: u32| {
        let mut wld = palette("GRASS");
        wld.set_at("fragments[2].materials[0]", id).unwrap();
        wld
    };
    assert!(to_nowhere(70) == to_nowhere(70) && to_nowhere(70) != to_nowhere(71));
}

#[test]
fn the_schema_tells_types_keys_and_spelling() {
    let Type::Record(schema) = Material::tree_type() else { panic!() };
    let field = |name| schema.field(name).unwrap();
    assert_eq!(schema.name(), "Material");
    assert!(matches!(field("sprite").ty(), Type::Reference { targets: [0x05], .. }));
    assert!(matches!(field("uv_shift").ty(), Type::List { item: Type::Float, len: Some(2), .. }));
    assert!(field("uv_shift").is_optional() && !field("brightness").is_optional());
    let spelling = schema.fields().iter().filter(|it| it.is_spelling());
    assert!(spelling.map(|it| it.name()).eq(["layout"]));

    let Type::Record(schema) = WmoPlacement::tree_type() else { panic!() };
    assert!(schema.fields().iter().filter(|it| it.is_key()).map(|it| it.name()).eq(["unique_id"]));
    let height = town().tree().type_at("tiles[0].outer[0][0]").unwrap();
    assert!(matches!(height, Type::Integer { min: -32_768, max: 32_767, .. }));
}

#[test]
fn a_record_is_not_built_from_another_that_lacks_its_fields() {
    let built = Material::from_tree(&MaterialPalette::default().tree());
    assert_fails(built, InvalidArgument, "render_method: this key is missing");
}

#[test]
fn a_scene_and_a_truth_are_rebuilt_from_their_trees() {
    assert!(Scn::from_tree(&scene().tree()).unwrap() == scene());
    assert!(bool::from_tree(&true.tree()).unwrap());
}

#[test]
fn a_field_is_set_in_a_layout_that_was_not_there() {
    let mut map = town();
    map.set_at("layout.tail", 16).unwrap();
    assert_bytes(&map.encode().unwrap(), &with_tail(&town().into()).encode().unwrap(), "tail");
}

#[test]
fn a_real_file_is_rebuilt_from_its_tree() {
    for (name, bytes) in corpus(Format::Wld, "a_real_file_is_rebuilt_from_its_tree") {
        let rebuilt = Wld::from_tree(&Wld::decode(&bytes).unwrap().tree()).unwrap();
        assert_bytes(&rebuilt.encode().unwrap(), &bytes, name);
    }
}

#[test]
fn a_schema_tells_its_documentation_and_which_fields_may_be_absent() {
    let material = crate::worlds::material("A");
    let tree = material.tree();
    let schema = tree.as_record().unwrap().schema();
    assert!(schema.doc().contains("0x30"), "{}", schema.doc());
    let may_be_absent =
        |name| schema.fields().iter().find(|it| it.name() == name).unwrap().may_be_absent();
    assert_eq!(["uv_shift", "flags"].map(may_be_absent), [true, false]);
    assert_eq!(format!("{schema:?}"), "Material");
    assert!(format!("{:?}", palette("GRASS")).contains("MaterialPalette"));

    let shown = format!("{:?}", tree.as_record().unwrap());
    assert!(
        shown.starts_with("Material { ") && shown.contains("flags") && !shown.contains("uv_shift")
    );
    assert_eq!(tree.get(&String::from("flags")).unwrap(), tree.get("flags").unwrap());
}

#[test]
fn a_walk_over_records_comes_past_each() {
    let (map, mut paths) = (crate::worlds::town(), Vec::new());
    map.tree().walk_records(|path, record| {
        if record.schema().name() == "Tile" {
            paths.push(worldcodec::tree::Path::from(path).to_string());
        }
    });
    assert_eq!(paths, ["tiles[0]", "tiles[1]"]);
    let tree = map.tree();
    let position = tree.get("wmo_placements[2].position").unwrap();
    assert_eq!(format!("{:?}", position.as_list().unwrap()).matches("2.0").count(), 3);
}

#[test]
fn an_enumeration_tells_its_name_and_which_numbers_it_lists() {
    let trigger = Trigger::point(1, TriggerKind::DOORWAY, [0.0; 3]);
    let Value::Enum(doorway, kinds) = trigger.tree().get("kind").unwrap() else { panic!() };
    assert_eq!(kinds.name(), "TriggerKind");
    assert!(kinds.doc().contains("trigger"), "{}", kinds.doc());
    assert_eq!([doorway, 9999].map(|number| kinds.lists(number)), [true, false]);
}

#[test]
fn a_record_is_plain_if_it_has_numbers_only() {
    let is_plain = |tree: Value<'_>| tree.as_record().unwrap().schema().is_plain();
    assert!(is_plain(WmoPlacement::default().tree()) && !is_plain(material("A").tree()));
}

#[test]
fn a_name_that_is_set_to_nothing_is_none() {
    let mut wld = palette("GRASS");
    wld.set_at("fragments[1].name", Value::Absent).unwrap();
    assert!(wld.find("ROCK").is_none() && wld.find("GRASS").is_some());
}

#[test]
fn a_change_by_path_leaves_the_rest_of_the_file_where_it_is_in_memory() {
    let mut map = town();
    let placements = map.wmo_placements.as_ptr();
    map.set_at("wmo_placements[2].scale", 7).unwrap();
    map.set_at("tiles[0].holes[3]", 7).unwrap();
    assert_eq!((map.wmo_placements.as_ptr(), map.wmo_placements[2].scale), (placements, 7));

    let mut scene = scene();
    let triggers = scene.get_or_insert::<Triggers>().records.as_ptr();
    let section = scene.sections.iter().position(|it| it.body.type_name() == "triggers").unwrap();
    scene.set_at(&format!("sections[{section}].records[1].id"), 7).unwrap();
    let changed = &scene.get_or_insert::<Triggers>().records;
    assert_eq!((changed.as_ptr(), changed[1].id), (triggers, 7));

    let mut wld = palette("GRASS");
    let materials = |wld: &Wld| wld.all::<MaterialPalette>().next().unwrap().materials.as_ptr();
    let before = materials(&wld);
    wld.set_at("fragments[2].flags", 7).unwrap();
    wld.set_at("version", Wld::NEW_VERSION).unwrap();
    assert_eq!(materials(&wld), before);

    let mut light = LightDef::default();
    let colors = light.colors.insert(vec![[0.0; 3]; 3]).as_ptr();
    light.set_at("colors[1][0]", 0.5).unwrap();
    assert_eq!(light.colors.as_deref().map(<[_]>::as_ptr), Some(colors));
}
