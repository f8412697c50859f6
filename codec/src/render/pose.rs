//! Puts a character together. A skin's vertices count from their bones, and are a heap without them.

use std::collections::HashMap;
use std::rc::Rc;

use crate::Vec3;
use crate::wld::{Bone, FragmentId, Link, MeshInstance, Run, Skeleton, Track, TrackDef, Wld};

use super::meshes::cross;
use super::wld::follow;

/// A rotation, and then a shift.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    /// Where the three axes end up.
    axes: [Vec3; 3],
    shift: Vec3,
}

impl Transform {
    const IDENTITY: Self =
        Self { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], shift: [0.0; 3] };

    /// From a quaternion as w, x, y, z, of any length.
    fn new([w, x, y, z]: [f32; 4], shift: Vec3) -> Self {
        let norm = w * w + x * x + y * y + z * z;
        let factor = if norm.is_normal() { 2.0 / norm } else { 0.0 };
        let rotate = |axis: Vec3| {
            let once = cross([x, y, z], axis);
            let twice = cross([x, y, z], once);
            [0, 1, 2].map(|i| axis[i] + factor * (w * once[i] + twice[i]))
        };
        Self { axes: Self::IDENTITY.axes.map(rotate), shift }
    }

    fn turn(&self, vector: Vec3) -> Vec3 {
        [0, 1, 2].map(|i| (0..3).map(|axis| self.axes[axis][i] * vector[axis]).sum())
    }

    fn apply(&self, point: Vec3) -> Vec3 {
        let turned = self.turn(point);
        [0, 1, 2].map(|i| turned[i] + self.shift[i])
    }

    fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.turn(axis)), shift: self.apply(inner.shift) }
    }
}

/// For each mesh that is a skin, its skeleton's bones in their first frame.
pub(super) fn of_skins(wld: &Wld) -> HashMap<FragmentId, Rc<[Transform]>> {
    let mut poses = HashMap::new();
    for skeleton in wld.all::<Skeleton>() {
        let bones: Rc<[_]> = bones(wld, skeleton).into();
        for skin in skeleton.skins.iter().flat_map(|skins| &skins.meshes) {
            let instance = follow(wld, skin).and_then(|body| body.get::<MeshInstance>());
            if let Some(Link::Id(mesh)) = instance.map(|instance| &instance.definition.link) {
                poses.insert(*mesh, Rc::clone(&bones));
            }
        }
    }
    poses
}

pub(super) fn apply(bones: &[Transform], runs: &[Run], vertices: &mut [Vec3]) {
    let owners = runs.iter().flat_map(|run| std::iter::repeat_n(run.index, run.count.into()));
    for (vertex, owner) in vertices.iter_mut().zip(owners) {
        *vertex = bones.get(usize::from(owner)).unwrap_or(&Transform::IDENTITY).apply(*vertex);
    }
}

/// A parent comes before its children, so one pass does it, and no loop of bones can hang it.
fn bones(wld: &Wld, skeleton: &Skeleton) -> Vec<Transform> {
    let mut placed = vec![Transform::IDENTITY; skeleton.bones.len()];
    for (index, bone) in skeleton.bones.iter().enumerate() {
        let own = placed[index].after(&first_frame(wld, bone).unwrap_or(Transform::IDENTITY));
        placed[index] = own;
        for &child in bone.children.iter().filter(|&&child| child as usize > index) {
            if let Some(child) = placed.get_mut(child as usize) {
                *child = own;
            }
        }
    }
    placed
}

fn first_frame(wld: &Wld, bone: &Bone) -> Option<Transform> {
    let track: &Track = follow(wld, &bone.track)?.get()?;
    let frames: &TrackDef = follow(wld, &track.definition)?.get()?;
    match frames.frames.iter().flatten().next() {
        Some(frame) => Some(Transform::new(frame.decoded_rotation(), frame.decoded_translation())),
        None => frames.float_frames.first().map(|it| Transform::new(it.rotation, it.translation)),
    }
}
