//! Pictures.

use worldcodec::render::render;
use worldcodec::wdl::{Doodad, Expansion, Tile, Wdl};
use worldcodec::wld::{FloatMesh, PointLight, Region, Wld};

/// A zone of two triangles, the second moved along x by its mesh's centre and by its corners.
fn picture(center: f32, corners: f32) -> Vec<u8> {
    let mut wld = Wld::new();
    wld.push(Region::default());
    for (center, x) in [(0.0, 0.0), (center, corners)] {
        let mut mesh = FloatMesh::default();
        (mesh.flags, mesh.center[0]) = (FloatMesh::CENTER_IS_VALID, center);
        mesh.positions = vec![[x, 0.0, 0.0], [x, 4.0, 0.0], [x + 4.0, 0.0, 0.0]];
        mesh.triangles.push(Default::default());
        mesh.triangles[0].vertices = [0, 1, 2];
        wld.push(mesh);
    }
    render(&wld.into()).to_png()
}

#[test]
fn a_float_mesh_stands_at_its_centre() {
    assert!(picture(8.0, 0.0) == picture(0.0, 8.0));
    assert!(picture(8.0, 0.0) != picture(0.0, 0.0));
}

#[test]
fn a_maps_legend_counts_cells_and_placements() {
    let (mut map, mut tile) = (Wdl::new(Expansion::Legion), Tile::new(Expansion::Legion));
    tile.holes = Some([0; 16]);
    tile.holes.as_mut().unwrap()[9..11].copy_from_slice(&[0b1011, 0x8000]);
    map.insert_tile(0, 0, tile).unwrap();
    for x in [10.0, 20.0, 30.0, 9000.0, 9001.0] {
        map.doodads.push(Doodad { position: [x, 0.0, 10.0], ..Doodad::default() });
    }
    let picture = render(&map.into());
    let counted = ["4 holes (magenta)", "3 doodads (yellow)", "2 placements outside the picture"];
    assert_eq!(picture.legend[1..], counted);
    assert!(format!("{picture:?}").starts_with("Picture { size: (384, 384), legend: [\"1 tile"));
}

#[test]
fn a_plans_legend_counts_each_kind_apart() {
    let mut wld = Wld::new();
    for x in [1.0, 2.0, f32::NAN] {
        let (mut light, mut actor) = (PointLight::default(), worldcodec::wld::Actor::default());
        light.position[0] = x;
        actor.location.get_or_insert_default().position[0] = x;
        wld.push(light);
        wld.push(actor);
    }
    let legend = render(&wld.into()).legend;
    assert!(legend.len() == 3 && legend.iter().all(|it| it.starts_with("2 ")), "{legend:?}");
}
