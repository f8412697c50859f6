//! Setting a mesh's positions from floats.

use worldcodec::ErrorKind;
use worldcodec::wld::{FragmentId, Mesh, Run};

use crate::support::{assert_fails, made};

/// Its vertices are (2, 0, 0) and (0, -3, 4) from its centre.
fn mesh() -> Mesh {
    made(|mesh: &mut Mesh| {
        (mesh.flags, mesh.center, mesh.radius) = (0x4003, [10.0, 0.0, 0.0], 5.0);
        (mesh.bounding_box.min, mesh.bounding_box.max) = ([0.0, -3.0, 0.0], [2.0, 0.0, 4.0]);
        (mesh.scale, mesh.positions) = (12, vec![[8192, 0, 0], [0, -12288, 16384]]);
    })
}

fn bounds(mesh: &Mesh) -> (f32, [f32; 3], [f32; 3]) {
    (mesh.radius, mesh.bounding_box.min, mesh.bounding_box.max)
}

#[test]
fn the_scale_radius_and_box_follow_the_vertices() {
    let mut mesh = mesh();
    mesh.set_positions([[12.0, 1.0, 1.0], [10.0, -6.0, 8.0]]).unwrap();
    assert_eq!((mesh.scale, mesh.positions[1]), (11, [0, -12288, 16384]));
    assert_eq!(bounds(&mesh), (10.0, [0.0, -6.0, 1.0], [2.0, 1.0, 8.0]));
    mesh.set_positions([[10.0, 0.1, 0.0]]).unwrap();
    assert_eq!((mesh.scale, mesh.positions[0], mesh.radius), (14, [0, 1638, 0], 1638.0 / 16384.0));
    mesh.set_positions([]).unwrap();
    assert_eq!(bounds(&mesh), (0.0, [0.0; 3], [0.0; 3]));
}

#[test]
fn a_mesh_keeps_the_positions_that_it_has_though_floats_round_them() {
    let mut mesh = mesh();
    (mesh.center, mesh.positions) = ([9000.0; 3], vec![[1, -32768, 32767]]);
    mesh.set_positions(Vec::from_iter(mesh.decoded_positions())).unwrap();
    assert_eq!((mesh.scale, mesh.positions), (12, vec![[1, -32768, 32767]]));
}

#[test]
fn the_centre_and_radius_become_valid_and_an_unflagged_box_stays_zero() {
    let mut mesh = Mesh::default();
    mesh.set_positions([[3.0, 4.0, 0.0]]).unwrap();
    assert_eq!((mesh.flags, bounds(&mesh)), (0x3, (5.0, [0.0; 3], [0.0; 3])));
}

#[test]
fn what_no_scale_holds_is_refused() {
    for far in [32767.5, -32768.5, f32::INFINITY, f32::NAN] {
        let mut refused = mesh();
        let outcome = refused.set_positions([[0.0, far, 0.0]]);
        assert_fails(outcome, ErrorKind::InvalidArgument, "", "not within 32767");
        assert_eq!(refused, mesh());
    }
}

#[test]
fn an_animated_mesh_keeps_its_scale_and_count_and_its_bounds_only_grow() {
    let mut mesh = mesh();
    mesh.animation = FragmentId(1).into();
    assert_fails(mesh.set_positions([[10.0; 3]; 2]), ErrorKind::Refused, "", "scale of 12");
    assert_fails(mesh.set_positions([]), ErrorKind::Refused, "", "2 vertices, not 0");
    mesh.set_positions([[10.0, 0.1, 0.0], [10.0, 0.0, -6.0]]).unwrap();
    assert_eq!((mesh.scale, mesh.positions[0]), (12, [0, 410, 0]));
    assert_eq!(bounds(&mesh), (6.0, [0.0, -3.0, -6.0], [2.0, 410.0 / 4096.0, 4.0]));
}

#[test]
fn the_bounds_of_a_skin_grow_by_the_farthest_move() {
    let mut mesh = mesh();
    mesh.bone_runs.push(Run::default());
    mesh.set_positions([[11.0, 0.0, 0.0], [10.0, -3.0, 4.0]]).unwrap();
    assert_eq!(bounds(&mesh), (6.0, [-1.0, -4.0, -1.0], [3.0, 1.0, 5.0]));
}
