//! Small files for the tests of the tree and of diff.

use worldcodec::scn::{Scn, Trigger, TriggerKind};
use worldcodec::wdl::{Expansion, Tile, Wdl, WmoPlacement};
use worldcodec::wld::{Material, MaterialPalette, Wld};
use worldcodec::{Document, Name};

/// Two tiles, and seven buildings with the ids 100 to 106, each with a path of its own.
pub fn town() -> Wdl {
    let mut map = Wdl::new(Expansion::Tbc);
    map.insert_tile(3, 4, Tile::new(Expansion::Tbc)).unwrap();
    map.insert_tile(32, 48, Tile::new(Expansion::Tbc)).unwrap();
    for index in 0..7 {
        let mut building = WmoPlacement::default();
        (building.name_id, building.unique_id) = (index, 100 + index);
        building.position = [index as f32; 3];
        map.wmo_paths.push(format!("hut{index}.wmo").as_str().into());
        map.wmo_placements.push(building);
    }
    Wdl::decode(&map.encode().unwrap()).unwrap()
}

pub fn material(name: &str) -> Material {
    let mut material = Material::default();
    material.name = name.into();
    material
}

/// GRASS, ROCK, and a palette that has the second by id, nothing, and `last` by name.
pub fn palette(last: impl Into<Name>) -> Wld {
    let (mut wld, mut palette) = (Wld::new(), MaterialPalette::default());
    let [_, rock] = ["GRASS", "ROCK"].map(|name| wld.push(material(name)));
    palette.materials = vec![rock.into(), Default::default(), last.into().into()];
    wld.push(palette);
    Wld::decode(&wld.encode().unwrap()).unwrap()
}

pub fn scene() -> Scn {
    let mut scene = Scn::new();
    for id in [1, 2] {
        scene.add_trigger(Trigger::point(id, TriggerKind::WAYPOINT, [0.0; 3]), "here").unwrap();
    }
    scene
}

pub fn all() -> [Document; 3] {
    [town().into(), palette("GRASS").into(), scene().into()]
}

/// The same file with zeros after its end, which mean nothing.
pub fn with_tail(document: &Document) -> Document {
    let bytes = [document.encode().unwrap(), vec![0; 16]].concat();
    Document::decode(&bytes).unwrap()
}
