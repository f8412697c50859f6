//! Pictures.

use worldcodec::render::render;
use worldcodec::wld::{FloatMesh, Region, Wld};

/// A zone of two triangles, the second moved along x by its mesh's centre and by its corners.
fn picture(center: f32, corners: f32) -> Vec<u8> {
    let mut wld = Wld::new();
    wld.push(Region::default());
    for (center, x) in [(0.0, 0.0), (center, corners)] {
        let mut mesh = FloatMesh::default();
        mesh.center[0] = center;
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
