//! Each record's layout, checked by field name.

use serde_json::json;
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::{ConditionType, Tile, Wdl};
use worldcodec::{Detail, Role};

use crate::builder::*;
use crate::support::*;

#[test]
fn every_list_reads_as_it_was_spelt() {
    let spelt = file(&everything(TheWarWithin));
    let decoded = tree(&Wdl::decode(&spelt.bytes).unwrap().to_json());
    let lists = spelt.json.as_object().unwrap();
    assert_eq!(lists.len(), 16);
    for (key, expected) in lists {
        assert_eq!(&decoded[key], expected, "{key}");
    }
    assert_exact(&spelt.bytes, &options(None), "everything");
}

#[test]
fn the_byte_map_has_every_field_where_it_was_spelt() {
    let spelt = file(&everything(TheWarWithin));
    let fields = spans(&spelt.bytes, &options(None), Detail::Full);
    let fields = fields.iter().take_while(|span| !span.path.starts_with("tile_offsets"));
    let mut checked = 0;
    for span in fields.filter(|span| span.path.contains('[')) {
        assert_eq!(span.offset, spelt.place(&span.path), "{span:?}");
        checked += 1;
    }
    assert!(checked > 200, "{checked}");
}

#[test]
fn the_byte_map_says_what_the_framing_is_for() {
    let words = "MVER MWMO:1 MWID:1 MAOF zeros:8 MARE:1@0,0 MAOC:1 XTRA zeros:8 junk:2";
    let spans = spans(&file(words).bytes, &options(None), Detail::Folded);
    let line = |it: &worldcodec::Span| {
        let value: String = it.value.chars().take(40).collect();
        format!("{:5} {:5} {:?} {}: {value}\n", it.offset, it.length, it.role, it.path)
    };
    snapshot(worldcodec::Format::Wdl, "byte_map", &spans.iter().map(line).collect::<String>());
    let opaque = spans.iter().filter(|span| span.role == Role::Opaque);
    assert_eq!(opaque.map(|span| span.length).sum::<usize>(), 6 + 3);
}

#[test]
fn records_have_their_published_sizes() {
    let ids = "MODF MLDD MLDX MLDF MLDL MLMD MLMX MLMB MSSN MSSC MSSO MSSF MSLD MSLI";
    let sizes = [64, 36, 28, 8, 4, 40, 28, 1, 32, 28, 48, 8, 32, 4];
    for (id, size) in ids.split(' ').zip(sizes) {
        let decode = |len| Wdl::decode(&file_with(&format!("{id}=0 MAOF"), &[&vec![0; len]]).bytes);
        let key = sample(id, 0).unwrap().0;
        let three = tree(&decode(3 * size).unwrap().to_json());
        assert_eq!(three[key].as_array().unwrap().len(), 3, "{id}");
        assert_eq!(decode(size + 1).is_ok(), size == 1, "{id}");
    }
}

#[test]
fn a_sky_scenes_ranges_are_signed_but_for_the_object_index() {
    let spelt = file("MVER MSSN:1 MAOF").with("sky_scenes[0].condition_index", [-2i16, -3, -4, -5]);
    let scene = Wdl::decode(&spelt.bytes).unwrap().sky_scenes[0];
    assert_eq!((scene.condition_index, scene.condition_count), (-2, -3));
    assert_eq!((scene.object_index, scene.object_count), (65532, -5));
}

#[test]
fn condition_types_have_names() {
    let names = [0, 1, 2, 3, 4, 5].map(|number| ConditionType(number).name().unwrap_or("-"));
    assert_eq!(names, ["-", "AREA_TABLE", "LIGHT_PARAMS", "LIGHT_SKYBOX", "-", "ZONE_LIGHT"]);
}

#[test]
fn heights_are_corners_then_centres_row_by_row() {
    let map = read(Vanilla, "MVER MAOF MARE:1@3,4");
    assert_eq!(map.tile(4, 3), None);
    let Tile { outer, inner, .. } = map.tile(3, 4).unwrap();
    assert_eq!([outer[0][0], outer[0][1], outer[1][0], outer[16][16]], [-200, -199, -183, 88]);
    assert_eq!([inner[0][0], inner[0][1], inner[1][0], inner[15][15]], [89, 90, 105, 344]);
    let tile = &tree(&map.to_json())["tiles"][0];
    assert_eq!(
        [&tile["x"], &tile["y"], &tile["outer"][1][0]],
        [&json!(3), &json!(4), &json!(-183)]
    );
    assert_eq!(tile["inner"][1][0], 105);
}

#[test]
fn a_set_bit_is_a_hole_or_ocean_with_rows_as_words() {
    let (mut holes, mut ocean) = ([0; 32], [0; 32]);
    (holes[0], holes[7], holes[31]) = (0x01, 0x04, 0x80);
    (ocean[0], ocean[10], ocean[31]) = (0x02, 0x08, 0x80);
    let bytes = file_with("MVER MAOF MARE:1@0,0 MAOE=0 MAHO=1", &[&ocean, &holes]).bytes;
    let map = Wdl::decode(&bytes).unwrap();
    let cells = |tile: &Tile, is_set: fn(&Tile, usize, usize) -> bool| -> Vec<_> {
        let all = (0..18).flat_map(|row| (0..18).map(move |column| (row, column)));
        all.filter(|&(row, column)| is_set(tile, row, column)).collect()
    };
    let tile = map.tile(0, 0).unwrap();
    assert_eq!(cells(tile, Tile::is_hole), [(0, 0), (3, 10), (15, 15)]);
    assert_eq!(cells(tile, Tile::is_ocean), [(0, 1), (5, 3), (15, 15)]);
    assert_eq!((tile.holes.unwrap()[3], tile.ocean), (0x400, Some(ocean)));
    assert_eq!(cells(&Tile::default(), Tile::is_hole), []);
    assert_eq!(cells(&Tile::default(), Tile::is_ocean), []);
}

/// These bytes have the MD5 that is published for 11 maps of client 0.6.0.
#[test]
fn the_empty_vanilla_map_is_the_test_vector() {
    let expected = [&b"REVM\x04\0\0\0\x12\0\0\0FOAM\0\x40\0\0"[..], &[0; 16384]].concat();
    assert_bytes(&Wdl::new(Vanilla).encode().unwrap(), &expected, "the test vector");
}

#[test]
fn a_new_map_has_the_usual_shape_and_size_of_its_era() {
    for &expansion in Expansion::ALL {
        let (head, empty, per_tile) = match expansion {
            Vanilla => ("MVER MAOF", 16404, 1098),
            Tbc => ("MVER MAOF", 16404, 1138),
            Wotlk | Cata | Mop | Wod => (OLD, 16428, 1138),
            _ => (NEW, 16436, 1138),
        };
        let mut map = Wdl::new(expansion);
        assert_eq!((map.expansion(), map.version), (expansion, 18));
        assert_writes(&map, head);
        for x in 0..3 {
            map.insert_tile(x, 63, Tile::new(expansion)).unwrap();
        }
        assert_eq!(map.encode().unwrap().len(), empty + 3 * per_tile, "{expansion}");
        assert_eq!(map.validate(), []);
    }
}

#[test]
fn opaque_bytes_are_meshes_mldb_and_unknown_chunks_but_not_padding() {
    assert_eq!(read(Wod, "MVER MAOF zeros:8 MARE:1@0,0 MAHO:1 zeros:16 junk:1").opaque_bytes(), 0);
    assert_eq!(read(Wod, "MVER MAOF MARE:1@0,0@2,0@4,0 MAOC:1 XTRA").opaque_bytes(), 6 + 3);
    assert_eq!(read(Shadowlands, "MVER MLDB:5 MLDL:1 MAOF").opaque_bytes(), 5);
}
