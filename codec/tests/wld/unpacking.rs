//! The meaning of packed data.

use worldcodec::wld::{FloatMesh, Mesh, MeshOp, PackedFrame, Pitch, Region, VertexAnimation};

use crate::builder::{File, le, region, with_word};
use crate::support::{made, read, record};

#[test]
fn mesh_positions() {
    let positions = |scale| {
        let mesh = made(|mesh: &mut Mesh| {
            (mesh.flags, mesh.center, mesh.scale) = (0x1, [10.0, -20.0, 0.5], scale);
            mesh.positions = vec![[32, -48, 1], [i16::MIN, 0, i16::MAX]];
        });
        mesh.decoded_positions().collect::<Vec<_>>()
    };
    assert_eq!(positions(0), [[42.0, -68.0, 1.5], [-32758.0, -20.0, 32767.5]]);
    assert_eq!(positions(3), [[14.0, -26.0, 0.625], [-4086.0, -20.0, 4096.375]]);
    assert_eq!(positions(u16::MAX), [[10.0, -20.0, 0.5]; 2]);
}

#[test]
fn a_float_meshs_positions_count_from_its_centre() {
    let mesh = made(|mesh: &mut FloatMesh| {
        (mesh.flags, mesh.center) = (0x1, [10.0, -20.0, 0.5]);
        mesh.positions = vec![[0.0; 3], [1.5, 2.5, -4.0]];
    });
    let expected = [[10.0, -20.0, 0.5], [11.5, -17.5, -3.5]];
    assert_eq!(mesh.decoded_positions().collect::<Vec<_>>(), expected);
}

#[test]
fn texture_coordinates_of_both_versions() {
    let old = made(|mesh: &mut Mesh| mesh.uvs = vec![[256, -64], [1, 896]]);
    assert_eq!(old.decoded_uvs().collect::<Vec<_>>(), [[1.0, -0.25], [0.003_906_25, 3.5]]);
    let new = made(|mesh: &mut Mesh| mesh.float_uvs = vec![[256.0, -0.1]]);
    assert_eq!(new.decoded_uvs().collect::<Vec<_>>(), [[256.0, -0.1]]);
}

#[test]
fn normals() {
    let mesh = made(|mesh: &mut Mesh| mesh.normals = vec![[127, -127, 0], [-128, 0, 0]]);
    let expected = [[1.0, -1.0, 0.0], [-1.007_874, 0.0, 0.0]];
    assert_eq!(mesh.decoded_normals().collect::<Vec<_>>(), expected);
}

#[test]
fn only_a_mesh_op_of_kind_4_holds_a_float() {
    let operand = |kind| MeshOp { operands: [0x0FDB, 0x4049], param: 0, kind }.float_operand();
    assert_eq!([3, 4, 5].map(operand), [None, Some(std::f32::consts::PI), None]);
}

#[test]
fn animated_positions() {
    let body = le![0, 0, [1_u16, 2, 0, 0, 2], [4_i16, 8, -2], [1_i16, 0, 400]];
    let wld = read(&File::new().with(0x37, body));
    let frame = |n| record::<VertexAnimation>(&wld, 0).decoded_positions(n).collect::<Vec<_>>();
    assert_eq!([0, 1, 2].map(frame), [vec![[1.0, 2.0, -0.5]], vec![[0.25, 0.0, 100.0]], vec![]]);
}

#[test]
fn packed_poses() {
    let frame =
        PackedFrame { rotation: [16384, -8192, 4096, 0], translation: [256, -640, 32], scale: 384 };
    assert_eq!(frame.decoded_rotation(), [1.0, -0.5, 0.25, 0.0]);
    assert_eq!(frame.decoded_translation(), [1.0, -2.5, 0.125]);
    assert_eq!(frame.decoded_scale(), 1.5);
}

#[test]
fn the_top_bit_of_a_heading_count() {
    let is_top = |word| made(|pitch: &mut Pitch| pitch.heading_word = word).is_top_or_bottom();
    assert_eq!([0, 0x7FFF_FFFF, 0x8000_0000, u32::MAX].map(is_top), [false, false, true, true]);
}

fn visible(flags: u32, list: Vec<u8>, index: usize) -> Option<Vec<u32>> {
    let head = with_word(&with_word(&region(), 4, flags), 40, 1);
    let wld = read(&File::new().with(0x22, le![&head[..44], list, 0]));
    record::<Region>(&wld, 0).visible_regions(index).map(Iterator::collect)
}

#[test]
fn run_length_visibility() {
    // Most lists end in 0xC1, which marks the region where the cursor stands.
    let cases: &[(&[u8], Vec<u32>)] = &[
        (&[], vec![]),
        (&[0x00, 0xC1], vec![0]),
        (&[0x3E, 0xC1], vec![62]),
        (&[0x3F, 0x35, 0x12, 0xC1], vec![0x1235]),
        (&[0x40, 0xC1], vec![0]),
        (&[0b01_011_010, 0xC1], vec![3, 4, 5]),
        (&[0x7F, 0xC1], (7..15).collect()),
        (&[0x80, 0xC1], vec![0]),
        (&[0b10_011_010, 0xC1], vec![0, 1, 2, 5]),
        (&[0xBF, 0xC1], vec![0, 1, 2, 3, 4, 5, 6, 14]),
        (&[0xC0, 0x01, 0xC1], vec![1]),
        (&[0xFE], (0..62).collect()),
        (&[0x02, 0xFF, 0x03, 0x01], (2..261).collect()),
        (&[0xC2, 0x05, 0xC1, 0x01, 0xC2], vec![0, 1, 7, 9, 10]),
        (&[0xC1, 0xFF, 0xC1], vec![0]),
        (&[0xC1, 0x3F, 0xC1], vec![0]),
    ];
    for (runs, expected) in cases {
        let list = le![runs.len() as u16, runs];
        assert_eq!(visible(0x80, list, 0).as_ref(), Some(expected), "{runs:x?}");
    }
}

#[test]
fn visibility_as_indices_and_coded_in_words() {
    let words = le![[3_u16, 1, 5, 40_000]];
    assert_eq!(visible(0x18, words.clone(), 0), Some(vec![1, 5, 40_000]));
    assert_eq!(visible(0, words.clone(), 1), None);
    // Skip 2; skip 1 and mark 2; mark 1 and skip 3; mark 2.
    let coded = le![[4_u16, 0x0002, 0x4082, 0x8083, 0xC002]];
    assert_eq!(visible(0x20, coded, 0), Some(vec![3, 4, 5, 9, 10]));
    assert_eq!(visible(0xA0, le![1_u16, 0xC2_u8], 0), Some(vec![0, 1]));
}

#[test]
fn a_centre_counts_only_if_it_is_flagged_and_a_scale_is_unsigned() {
    let mesh = made(|it: &mut Mesh| (it.center, it.positions) = ([9.0; 3], vec![[1, 2, 3]]));
    assert_eq!(mesh.decoded_positions().next(), Some([1.0, 2.0, 3.0]));
    let mesh = made(|it: &mut FloatMesh| (it.center, it.positions) = ([9.0; 3], vec![[1.0; 3]]));
    assert_eq!(mesh.decoded_positions().next(), Some([1.0; 3]));
    assert_eq!(made(|it: &mut PackedFrame| it.scale = i16::MIN).decoded_scale(), 128.0);
}
