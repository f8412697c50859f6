//! Skeletons, tracks and placements.

use crate::builder::{File, MeshBytes, instance, le};
use crate::support::{assert_clean, assert_finds_in, assert_places, read};

#[test]
fn child_bones() {
    let file = |child| {
        File::new().with(0x10, le![0, 0, 3, 0, [0; 4], [1, 1], [0; 4], [2, 2, child], [0; 5]])
    };
    assert_clean(&file(2));
    for (child, rule) in [(0, "wld.bone-order"), (1, "wld.bone-order"), (3, "wld.bone-index")] {
        assert_finds_in(&file(child), rule, 0, "bones[1].children[1]", 64);
    }
}

/// A skeleton of two bones, whose first skin is none.
fn skinned(bone: u16, link: i32) -> File {
    let mesh = MeshBytes { bone_runs: vec![[1, 0], [1, bone], [1, 0]], ..MeshBytes::default() };
    let skeleton = le![0, 0x200, 2, 0, [0; 10], 2, [0, 2], [0, link]];
    File::new().with(0x36, mesh.body()).with(0x2D, instance(1)).with(0x10, skeleton)
}

#[test]
fn skins() {
    assert_clean(&skinned(1, 1));
    let message = assert_finds_in(&skinned(2, 1), "wld.skin-bone", 2, "skins.meshes[1]", 64);
    assert_eq!(message, "fragments[0] (#1 mesh) uses bone 2, but there are 2 bones");
    assert_finds_in(&skinned(1, 2), "wld.skin-link", 2, "skins.links[1]", 72);
}

#[test]
fn a_shared_skin_is_held_against_each_skeleton() {
    let file = skinned(1, 1).with(0x10, le![0, 0x200, 1, 0, [0; 5], 1, 2, 0]);
    assert_finds_in(&file, "wld.skin-bone", 3, "skins.meshes[0]", 40);
}

#[test]
fn quaternions_are_within_a_hundredth_of_unit_length() {
    let packed = |rotation: [i16; 4]| {
        File::new().with(0x12, le![0, 0x8, 2, [8192_i16; 8], rotation, [0_i16; 4]])
    };
    for rotation in [[16_220, 0, 0, 0], [0, 0, 0, -16_547]] {
        assert_clean(&packed(rotation));
    }
    for rotation in [[16_219, 0, 0, 0], [0, 0, 0, -16_548], [0; 4]] {
        assert_finds_in(&packed(rotation), "wld.quaternion", 0, "frames[1].rotation", 28);
    }
    let float = |w: f32| File::new().with(0x12, le![0, 0, 1, [0.0; 4], [w, 0.0, 0.6, 0.0]]);
    assert_clean(&float(-0.8));
    for w in [0.4, f32::NAN] {
        assert_finds_in(&float(w), "wld.quaternion", 0, "float_frames[0].rotation", 28);
    }
}

/// The model `TREE`, of three vertices, as fragment 3. `BUSH` has no mesh.
fn models() -> File {
    File::with_pool(b"\0TREE\0BUSH\0ROCK\0")
        .with(0x36, MeshBytes::default().body())
        .with(0x2D, instance(1))
        .with(0x14, le![-1, 0, 0, 0, 1, 0, 2, 0])
        .with(0x14, le![-6, 0, 0, 0, 0, 0, 0])
}

/// Adds a placement and its colours, as fragments `first` to `first + 2`.
fn placed(file: File, first: i32, model: i32, colors: usize) -> File {
    file.with(0x32, le![0, 0, colors as u32, 1, 0, 0, vec![0; colors]])
        .with(0x33, instance(first))
        .with(0x15, le![0, model, 0x100, 0, first + 1, 0])
}

#[test]
fn a_placement_has_a_colour_for_each_vertex() {
    for model in [3, -1] {
        assert_clean(&placed(models(), 5, model, 3));
        for colors in [2, 4] {
            let file = placed(models(), 5, model, colors);
            let message = assert_finds_in(&file, "wld.color-count", 6, "colors", 16);
            assert_eq!(message, format!("has {colors} colours for a model of 3 vertices"));
        }
    }
    for meshless_or_unknown in [0, 4, -6, -11] {
        assert_clean(&placed(models(), 5, meshless_or_unknown, 2));
    }
}

#[test]
fn placements_are_held_against_the_models_of_another_file() {
    let file = |colors| placed(File::with_pool(b"\0\0TREE\0"), 1, -2, colors);
    let findings = |file: &File| read(file).validate_placements(&read(&models()));
    assert_clean(&file(2));
    assert_eq!(findings(&file(3)), []);
    let place = ("wld.color-count", "fragments[2].colors", file(2).body(2) + 16);
    assert_places(&findings(&file(2)), &[place]);
    // A number means a fragment of the placement's own file, and nothing in the other.
    assert_eq!(findings(&placed(models(), 5, 3, 2)), []);
}
