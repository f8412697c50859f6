//! An EverQuest zone: a valley of two regions, a model of a tent, its placements, and lights.

use worldcodec::wld::*;
use worldcodec::{Name, Vec3};

use super::island::noise;

/// Records cannot be written as literals outside their crate.
macro_rules! record {
    ($type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut record = <$type>::default();
        $(record.$field = $value;)*
        record
    }};
}
pub(crate) use record;

const SQUARES: u16 = 12;
const CAMPS: [[f32; 2]; 3] = [[-70.0, -20.0], [10.0, 12.0], [64.0, -8.0]];

fn ground(x: f32, y: f32) -> Vec3 {
    let across = y - 24.0 * noise(x / 60.0 + 4.0, 0.0);
    [x, y, (across * across / 90.0 + 7.0 * noise(x / 17.0 + 9.0, y / 17.0 + 9.0)).round()]
}

/// A BMP of 4 by 4 pixels of one colour.
pub fn texture([red, green, blue]: [u8; 3]) -> Vec<u8> {
    // One plane and 24 bits share a word.
    let header: [u32; 13] = [102, 0, 54, 40, 4, 4, 24 << 16 | 1, 0, 48, 0, 0, 0, 0];
    [b"BM", header.map(u32::to_le_bytes).as_flattened(), &[blue, green, red].repeat(16)].concat()
}

fn palette(wld: &mut Wld, texture: &str) -> FragmentId {
    let name = |suffix: &str| Name::from(format!("{texture}{suffix}").as_str());
    let file = format!("{texture}.BMP").as_str().into();
    let bitmap = wld.push(record!(BitmapInfo { name: name(""), files: vec![file] }));
    let frames = vec![bitmap.into()];
    let sprite =
        wld.push(record!(SimpleSpriteDef { name: name("_SPRITE"), flags: 0x10, frames: frames }));
    let sprite = wld.push(record!(SimpleSprite { definition: sprite.into(), flags: 0x50 }));
    let material = wld.push(record!(Material {
        name: name("_MDF"),
        render_method: 0x8000_0001,
        scaled_ambient: 0.75,
        sprite: sprite.into(),
    }));
    wld.push(record!(MaterialPalette { name: name("_MP"), materials: vec![material.into()] }))
}

fn mesh(name: &str, palette: FragmentId, vertices: &[Vec3], faces: &[[u16; 3]]) -> Mesh {
    let run = |count: usize| vec![record!(Run { count: count as u16 })];
    record!(Mesh {
        name: name.into(),
        flags: Mesh::CENTER_IS_VALID,
        palette: palette.into(),
        scale: 4,
        positions: vertices.iter().map(|vertex| vertex.map(|at| (at * 16.0) as i16)).collect(),
        uvs: vertices.iter().map(|&[x, y, _]| [(x * 8.0) as i16, (y * 8.0) as i16]).collect(),
        normals: vec![[0, 0, 127]; vertices.len()],
        triangles: faces.iter().map(|&face| record!(Triangle { vertices: face })).collect(),
        triangle_runs: run(faces.len()),
        vertex_runs: run(vertices.len()),
    })
}

pub fn zone() -> Wld {
    let mut wld = Wld::new();
    wld.push(record!(GlobalAmbient { color: 0xFF00_0000 }));
    let palette = palette(&mut wld, "GRASS");
    let grid =
        |side: u16| (0..side).flat_map(move |row| (0..side).map(move |column| (column, row)));
    let meshes = [("R1_DMSPRITEDEF", -120.0), ("R2_DMSPRITEDEF", 0.0)].map(|(name, west)| {
        let vertex =
            |(column, row)| ground(west + f32::from(column) * 10.0, f32::from(row) * 10.0 - 60.0);
        let square = |(column, row)| {
            let (corner, above) =
                (row * (SQUARES + 1) + column, (row + 1) * (SQUARES + 1) + column);
            [[corner, above, corner + 1], [corner + 1, above, above + 1]]
        };
        let vertices: Vec<_> = grid(SQUARES + 1).map(vertex).collect();
        let faces: Vec<_> = grid(SQUARES).flat_map(square).collect();
        wld.push(mesh(name, palette, &vertices, &faces))
    });
    let split = record!(TreeNode { plane: [-1.0, 0.0, 0.0, 0.0], front: 2, back: 3 });
    let nodes = vec![split, record!(TreeNode { region: 1 }), record!(TreeNode { region: 2 })];
    wld.push(record!(WorldTree { nodes: nodes }));
    for (name, mesh) in ["R000001", "R000002"].into_iter().zip(meshes) {
        wld.push(record!(Region {
            name: name.into(),
            visibility_nodes: vec![record!(VisibilityNode { list: 1 })],
            // Each sees both.
            visibility_lists: vec![record!(VisibilityList { runs: Some(vec![0xC2]) })],
            sphere: Some(record!(BoundingSphere { radius: 160.0 })),
            mesh: Some(mesh.into()),
        }));
    }
    wld
}

pub fn models() -> Wld {
    model("TENT", "CANVAS")
}

/// A file with one pyramid.
pub fn model(tag: &str, texture: &str) -> Wld {
    let mut wld = Wld::new();
    let palette = palette(&mut wld, texture);
    let vertices = [[0., 0., 9.], [-5., -5., 0.], [-5., 5., 0.], [5., 5., 0.], [5., -5., 0.]];
    let faces = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]];
    let mesh = wld.push(mesh(&format!("{tag}_DMSPRITEDEF"), palette, &vertices, &faces));
    let instance = wld.push(record!(MeshInstance { definition: mesh.into() }));
    wld.push(record!(ActorDef {
        name: format!("{tag}_ACTORDEF").as_str().into(),
        callback: "SPRITECALLBACK".into(),
        actions: vec![record!(Action {
            levels: vec![record!(LevelOfDetail { max_distance: 1e30 })]
        })],
        sprites: vec![instance.into()],
    }));
    wld
}

pub fn placements() -> Wld {
    placements_with_colors(5)
}

/// The tent has five vertices, and a placement should have a colour for each.
pub fn placements_with_colors(count: usize) -> Wld {
    let mut wld = Wld::new();
    for [x, y] in CAMPS {
        let frames = vec![record!(ColorFrame { colors: vec![0xFFC8_B496; count] })];
        let colors = wld.push(record!(ColorTrackDef { frames: frames }));
        let colors = wld.push(record!(ColorTrack { definition: colors.into() }));
        wld.push(record!(Actor {
            definition: Name::from("TENT_ACTORDEF").into(),
            location: Some(record!(Location { position: ground(x, y) })),
            scale: Some(1.0),
            colors: Some(colors.into()),
        }));
    }
    wld
}

pub fn lights() -> Wld {
    let mut wld = Wld::new();
    let fire = wld.push(record!(LightDef {
        name: "FIRE_LDEF".into(),
        flags: LightDef::HAS_LEVELS,
        levels: vec![1.0],
        colors: Some(vec![[1.0, 0.6, 0.2]]),
    }));
    for [x, y] in CAMPS {
        let light = wld.push(record!(Light { definition: fire.into() }));
        let position = ground(x + 9.0, y);
        wld.push(record!(PointLight { light: light.into(), position: position, radius: 25.0 }));
    }
    wld
}
