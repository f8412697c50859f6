//! Generated files of a chosen size, shaped like ordinary ones or like the worst there can be.

pub mod changes;
pub mod diffs;
mod mpq;
pub mod references;
pub mod sets;

use worldcodec::scn::{Model, Scn, Trigger, TriggerKind};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::wld::{Actor, Mesh, PackedFrame, Run, Sphere, Track, TrackDef, Triangle, Wld};

/// Makes a file of about the given number of bytes.
pub type Maker = fn(usize) -> Vec<u8>;

/// A map. It cannot pass 4.7 MB, where every slot is taken.
pub fn map(size: usize) -> Vec<u8> {
    let mut map = Wdl::new(Expansion::Wotlk);
    for slot in 0..(size / 1138).min(4096) {
        let mut tile = Tile::new(Expansion::Wotlk);
        tile.inner = [[slot as i16; 16]; 16];
        map.insert_tile((slot % 64) as u8, (slot / 64) as u8, tile).unwrap();
    }
    map.encode().unwrap()
}

/// A character file: a mesh for every forty tracks, every fragment named.
pub fn character(size: usize) -> Vec<u8> {
    let mut wld = Wld::new();
    for group in 0..size / 14_000 {
        let mut mesh = Mesh::default();
        mesh.name = format!("MESH{group}_DMSPRITEDEF").as_str().into();
        mesh.positions = vec![[1, 2, 3]; 200];
        mesh.uvs = vec![[4, 5]; 200];
        mesh.normals = vec![[0, 0, 127]; 200];
        mesh.triangles = vec![Triangle { flags: 0, vertices: [0, 1, 2] }; 300];
        mesh.triangle_runs = vec![Run { count: 300, index: 0 }];
        wld.push(mesh);
        for bone in 0..40 {
            let (mut poses, mut track) = (TrackDef::default(), Track::default());
            poses.name = format!("C{group}BONE{bone}_TRACKDEF").as_str().into();
            poses.frames = Some(vec![
                PackedFrame {
                    rotation: [16384, 0, 0, 0],
                    translation: [1, 2, 3],
                    scale: 256
                };
                8
            ]);
            track.name = format!("C{group}BONE{bone}_TRACK").as_str().into();
            track.definition = wld.push(poses).into();
            wld.push(track);
        }
    }
    wld.encode().unwrap()
}

/// A scene of models and triggers, each with its label.
pub fn scene(size: usize) -> Vec<u8> {
    use worldcodec::scn::{Labels, Models, Triggers};
    // Adding one of each gives the records to repeat.
    let (mut scene, mut model) = (Scn::new(), Model::default());
    model.model = "itm042".into();
    scene.add_model(model, "", None).unwrap();
    scene
        .add_trigger(
            Trigger::point(0, TriggerKind::SINGLEPLAYER_STARTPOINT, [1.0; 3]),
            "doorway 1243",
        )
        .unwrap();
    macro_rules! repeat {
        ($($list:ty),*) => {$(
            let records = &mut scene.get_or_insert::<$list>().records;
            let first = std::mem::take(records);
            for id in 0..(size / 156) as u32 {
                records.extend(first.iter().cloned().map(|mut record| {
                    record.id = id;
                    record
                }));
            }
        )*};
    }
    repeat!(Models, Triggers, Labels);
    scene.encode().unwrap()
}

/// A map followed by empty unknown chunks.
pub fn empty_chunks(size: usize) -> Vec<u8> {
    [map(0), b"ARTX\0\0\0\0".repeat(size / 8)].concat()
}

fn fragments_of(frame: &[u8], size: usize) -> Vec<u8> {
    let (mut bytes, count) = (Wld::new().encode().unwrap(), size / frame.len());
    bytes[8..12].copy_from_slice(&(count as u32).to_le_bytes());
    bytes.splice(32..32, frame.repeat(count));
    bytes
}

/// Meshes with no body, none of which fits its layout.
pub fn tiny_fragments(size: usize) -> Vec<u8> {
    fragments_of(&[0, 0, 0, 0, 0x36, 0, 0, 0], size)
}

/// Colour tracks with as many frames of no vertices as are allowed: the most memory for a byte.
pub fn empty_frames(size: usize) -> Vec<u8> {
    fragments_of(&[24, 0x32, 0, 0, 0, 16, 0, 0].map(u32::to_le_bytes).concat(), size)
}

/// Placements that all refer to one name of 1 KiB, the longest that resolves.
pub fn one_long_name(size: usize) -> Vec<u8> {
    let (mut wld, mut sphere, mut actor) = (Wld::new(), Sphere::default(), Actor::default());
    sphere.name = "N".repeat(1024).as_str().into();
    actor.definition = sphere.name.clone().into();
    wld.push(sphere);
    (0..size / 28).for_each(|_| _ = wld.push(actor.clone()));
    wld.encode().unwrap()
}

/// The smallest section, over and over.
pub fn repeated_sections(size: usize) -> Vec<u8> {
    [
        &b"\x0B\0\0\0[Scenefile]"[..],
        &b"\x07\0\0\0[Music]\0\0\0\0".repeat(size / 15),
        b"\x05\0\0\0[EOS]",
    ]
    .concat()
}
