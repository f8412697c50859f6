//! Inside both kinds of mesh.

use crate::builder::{File, MeshBytes, NEW_VERSION, le};
use crate::support::{assert_clean, assert_finds_in, made};

/// A palette of two slots, and a mesh. Unchanged, the mesh's triangles start at 123.
fn mesh(change: impl FnOnce(&mut MeshBytes)) -> File {
    let mesh = MeshBytes { palette: 1, ..made(change) };
    File::new().with(0x31, le![0, 0, 2, 0, 0]).with(0x36, mesh.body())
}

#[test]
fn normals_match_the_vertices_and_the_other_lists_match_or_are_empty() {
    for counts in [[3, 0, 3, 0], [3, 3, 3, 3]] {
        assert_clean(&mesh(|it| it.counts = counts));
    }
    for (counts, field, at) in [
        ([3, 0, 0, 0], "normals", 114),
        ([3, 0, 2, 0], "normals", 114),
        ([3, 0, 4, 0], "normals", 114),
        ([3, 1, 3, 0], "uvs", 114),
        ([3, 4, 3, 0], "uvs", 114),
        ([3, 0, 3, 1], "colors", 123),
        ([3, 0, 3, 4], "colors", 123),
    ] {
        assert_finds_in(&mesh(|it| it.counts = counts), "wld.mesh-counts", 1, field, at);
    }
}

#[test]
fn float_texture_coordinates_match_the_vertices() {
    let file = |uvs: u16| {
        let arrays = vec![0_u8; 6 + 8 * usize::from(uvs) + 3];
        File::new().version(NEW_VERSION).with(0x36, le![[0; 19], [1, uvs, 1], [0_u16; 7], arrays])
    };
    assert_clean(&file(1));
    assert_finds_in(&file(2), "wld.mesh-counts", 0, "float_uvs", 102);
}

#[test]
fn empty_mesh() {
    assert_finds_in(&File::new().with(0x36, vec![0; 96]), "wld.empty-mesh", 0, "positions", 96);
    assert_finds_in(&File::new().with(0x2C, vec![0; 68]), "wld.empty-mesh", 0, "positions", 68);
}

#[test]
fn triangle_index() {
    let file =
        |second| mesh(|it| (it.triangles, it.triangle_runs) = (vec![[2; 3], second], vec![[2, 0]]));
    assert_clean(&file([2, 1, 0]));
    for corners in [[3, 0, 0], [0, 3, 0], [0, 0, 3]] {
        let message =
            assert_finds_in(&file(corners), "wld.triangle-index", 1, "triangles[1].vertices", 133);
        assert_eq!(message, "uses vertex 3, but the mesh has 3");
    }
}

#[test]
fn run_totals() {
    assert_clean(&mesh(|it| {
        (it.bone_runs, it.vertex_runs) = (vec![[1, 9], [2, 9]], vec![[2, 0], [1, 1]]);
    }));
    for runs in [vec![[2, 0]], vec![[2, 0], [2, 0]], vec![[u16::MAX, 0], [4, 0]]] {
        let file = mesh(|it| it.bone_runs = runs.clone());
        assert_finds_in(&file, "wld.run-total", 1, "bone_runs", 131);
        assert_finds_in(&mesh(|it| it.vertex_runs = runs), "wld.run-total", 1, "vertex_runs", 135);
    }
    for runs in [vec![], vec![[0, 0]], vec![[2, 0]]] {
        let file = mesh(|it| it.triangle_runs = runs);
        assert_finds_in(&file, "wld.run-total", 1, "triangle_runs", 131);
    }
}

#[test]
fn material_slot() {
    let triangles = |slot| mesh(|it| it.triangle_runs = vec![[0, 0], [1, slot]]);
    assert_clean(&triangles(1));
    let message =
        assert_finds_in(&triangles(2), "wld.material-slot", 1, "triangle_runs[1].index", 137);
    assert_eq!(message, "is 2, but the palette has 2 materials");
    let vertices = mesh(|it| it.vertex_runs = vec![[3, 2]]);
    assert_finds_in(&vertices, "wld.material-slot", 1, "vertex_runs[0].index", 137);
}

/// One vertex and one triangle; `counts` are of texture coordinates, normals and colours.
fn float_mesh(counts: [u32; 3], corner: u16, bones: u16, flags: u32, runs: &[[u16; 2]]) -> File {
    let arrays = vec![0; (3 + 2 * counts[0] + 3 * counts[1] + counts[2]) as usize];
    let runs: Vec<_> = runs.iter().map(|run| le![1, run]).collect();
    let head = le![0, flags, 1, counts, 1, 0, 1, [1, 0, 0, 0], [0.0; 4]];
    let body = le![head, arrays, [9_u16; 5], [0, 0, corner], [bones, 0], runs];
    File::new().with(0x31, le![0, 0, 1, 0]).with(0x2C, body)
}

#[test]
fn the_float_mesh_has_the_same_rules() {
    assert_clean(&float_mesh([0, 1, 0], 0, 1, 0, &[]));
    assert_clean(&float_mesh([1, 1, 1], 0, 1, 0x1800, &[[1, 0], [1, 0]]));
    for (counts, field, at) in
        [([2, 1, 0], "uvs", 80), ([0, 0, 0], "normals", 80), ([0, 1, 2], "colors", 92)]
    {
        assert_finds_in(&float_mesh(counts, 0, 1, 0, &[]), "wld.mesh-counts", 1, field, at);
    }
    let file = |corner, bones, flags, runs| float_mesh([0, 1, 0], corner, bones, flags, runs);
    assert_finds_in(&file(1, 1, 0, &[]), "wld.triangle-index", 1, "triangles[0].vertices", 102);
    assert_finds_in(&file(0, 2, 0, &[]), "wld.run-total", 1, "bone_runs", 108);
    assert_finds_in(&file(0, 1, 0x800, &[[2, 0]]), "wld.run-total", 1, "triangle_runs", 112);
    assert_finds_in(&file(0, 1, 0x1000, &[[2, 0]]), "wld.run-total", 1, "vertex_runs", 112);
    let slot = file(0, 1, 0x800, &[[1, 1]]);
    assert_finds_in(&slot, "wld.material-slot", 1, "triangle_runs[0].index", 118);
}
