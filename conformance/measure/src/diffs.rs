//! Pairs of files that cost `diff` the most for their size: many tiny items, all of which differ.

use worldcodec::wld::{MaterialPalette, Mesh, Sphere, Wld};

use crate::{empty_chunks, empty_frames, fragments_of, repeated_sections, tiny_fragments};

/// Makes two files, each of about the given number of bytes.
pub type PairMaker = fn(usize) -> [Vec<u8>; 2];

pub const WORST: [(&str, PairMaker); 8] = [
    ("tiny fragments, all of another type", |size| {
        [tiny_fragments(size), fragments_of(&[0, 0, 0, 0, 0x2C, 0, 0, 0], size)]
    }),
    ("tiny fragments, against none", |size| [tiny_fragments(size), tiny_fragments(0)]),
    ("empty frames, one fewer in each", |size| {
        let fewer = [24, 0x32, 0, 0, 0, 15, 0, 0].map(u32::to_le_bytes).concat();
        [empty_frames(size), fragments_of(&fewer, size)]
    }),
    ("unique fragments, reversed", reversed),
    ("references to one long name, which changes", |size| b"ab".map(|it| long_name(size, it))),
    ("one long list, shifted", |size| [0, 1].map(|shift| long_list(size, shift))),
    ("empty chunks, twice as many", |size| [size / 2, size].map(empty_chunks)),
    ("repeated sections, twice as many", |size| [size / 2, size].map(repeated_sections)),
];

fn reversed(size: usize) -> [Vec<u8>; 2] {
    let mut wld = Wld::new();
    for index in 0..size / 16 {
        let mut sphere = Sphere::default();
        sphere.radius = index as f32;
        wld.push(sphere);
    }
    let old = wld.encode().unwrap();
    wld.fragments_mut().reverse();
    [old, wld.encode().unwrap()]
}

/// Every four bytes stand for 1 KiB of control characters, which JSON writes six times as long.
fn long_name(size: usize, last: u8) -> Vec<u8> {
    let name = worldcodec::Name::from(&[&[1; 1023][..], &[last]].concat()[..]);
    let (mut wld, mut palette) = (Wld::new(), MaterialPalette::default());
    palette.materials = vec![name.into(); size / 4];
    wld.push(palette);
    wld.encode().unwrap()
}

fn long_list(size: usize, shift: usize) -> Vec<u8> {
    let (mut wld, mut mesh) = (Wld::new(), Mesh::default());
    mesh.normals = (shift..60_000).map(|at| [at as i8, (at >> 8) as i8, 0]).collect();
    (0..size.div_ceil(180_000)).for_each(|_| _ = wld.push(mesh.clone()));
    wld.encode().unwrap()
}
