//! Floats to a mesh's packed positions.

use std::array::from_fn;

use super::unpack::{moved, scaled};
use super::{Link, Mesh};
use crate::Vec3;
use crate::core::error::{Result, error};

/// The finest scale of a real mesh.
const FINEST_SCALE: u16 = 14;

/// A vertex, from the centre. An `f32` would lose the last bits of a packed one.
type Offset = [f64; 3];

impl Mesh {
    /// Sets the vertices, as [`decoded_positions`](Self::decoded_positions) gives them, and renews
    /// what depends on them. The centre, the normals and the faces stay.
    ///
    /// - `scale` stays if it holds every vertex exactly, or if the mesh has an animation, whose
    ///   frames are not changed. Otherwise it becomes the finest that fits.
    /// - `radius`, and `bounding_box` if it is flagged, become those of the vertices. Those of a
    ///   skin or an animated mesh cover poses that are not known here, so they only grow.
    ///
    /// # Errors
    ///
    /// Nothing is changed if a vertex is not finite or too far from the centre, or if the mesh has
    /// an animation and the vertices do not fit its scale or their number differs.
    ///
    /// ```
    /// let mut mesh = worldcodec::wld::Mesh::default();
    /// mesh.set_positions([[0.0, 0.5, 0.0], [300.0, 0.0, 400.0]])?;
    /// assert_eq!((mesh.scale, mesh.positions[1], mesh.radius), (6, [19200, 0, 25600], 500.0));
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn set_positions(&mut self, positions: impl IntoIterator<Item = Vec3>) -> Result<()> {
        let old = unpacked(&self.positions, self.scale);
        let wanted = self.offsets_of(positions, &old);
        let is_animated = self.animation.link != Link::None;
        if is_animated && wanted.len() != old.len() {
            let (old, new) = (old.len(), wanted.len());
            return Err(error!(Refused, "the mesh's animation has {old} vertices, not {new}"));
        }
        let at = |scale| Some((scale, packed(&wanted, scale)?));
        let kept = at(self.scale).filter(|it| is_animated || unpacked(&it.1, it.0) == wanted);
        if is_animated && kept.is_none() {
            let scale = self.scale;
            return Err(error!(Refused, "a vertex does not fit the animation's scale of {scale}"));
        }
        let fitting = kept.or_else(|| (0..=FINEST_SCALE).rev().find_map(at));
        (self.scale, self.positions) = fitting.ok_or_else(|| {
            error!(InvalidArgument, "a vertex is not within {} of the mesh's centre", i16::MAX)
        })?;
        self.renew_bounds(&old, is_animated);
        Ok(())
    }

    fn offsets_of(&self, positions: impl IntoIterator<Item = Vec3>, old: &[Offset]) -> Vec<Offset> {
        let centered = |&packed| moved(self.center, scaled(packed, self.scale));
        let mut known = self.positions.iter().map(centered).zip(old);
        let offset = |position: Vec3| {
            let known = known.next();
            from_fn(|axis| match known {
                // Adding the centre rounded it, and taking the centre away would not undo that.
                Some((decoded, old)) if decoded[axis] == position[axis] => old[axis],
                _ => f64::from(position[axis]) - f64::from(self.center[axis]),
            })
        };
        positions.into_iter().map(offset).collect()
    }

    fn renew_bounds(&mut self, old: &[Offset], is_animated: bool) {
        let new = unpacked(&self.positions, self.scale);
        let (mut radius, mut bounds) = (self.radius, self.bounding_box);
        let is_skin = !self.bone_runs.is_empty();
        if is_skin {
            // A bone turns and moves its vertices, so in any pose each has moved as far as here.
            let moves = new.iter().enumerate().map(|(index, new)| {
                let old = old.get(index).unwrap_or(&[0.0; 3]);
                length(&from_fn(|axis| new[axis] - old[axis]))
            });
            let farthest = moves.fold(0.0, f32::max);
            radius += farthest;
            bounds.min = bounds.min.map(|it| it - farthest);
            bounds.max = bounds.max.map(|it| it + farthest);
        } else {
            if !is_animated {
                let first = new.first().unwrap_or(&[0.0; 3]).map(|it| it as f32);
                (radius, bounds.min, bounds.max) = (0.0, first, first);
            }
            for offset in &new {
                radius = radius.max(length(offset));
                bounds.min = from_fn(|axis| bounds.min[axis].min(offset[axis] as f32));
                bounds.max = from_fn(|axis| bounds.max[axis].max(offset[axis] as f32));
            }
        }
        self.radius = radius;
        if self.flags & Self::BOX_IS_VALID != 0 {
            self.bounding_box = bounds;
        }
        // Without these the game takes the centre for zero and the radius for 1.
        self.flags |= Self::CENTER_IS_VALID | Self::RADIUS_IS_VALID;
    }
}

fn length(offset: &Offset) -> f32 {
    offset.iter().map(|it| it * it).sum::<f64>().sqrt() as f32
}

fn unpacked(positions: &[[i16; 3]], scale: u16) -> Vec<Offset> {
    let unit = 0.5_f64.powi(scale.into());
    positions.iter().map(|position| position.map(|it| f64::from(it) * unit)).collect()
}

/// `None` if a number does not fit.
fn packed(offsets: &[Offset], scale: u16) -> Option<Vec<[i16; 3]>> {
    let (factor, range) = (2.0_f64.powi(scale.into()), f64::from(i16::MIN)..=f64::from(i16::MAX));
    let pack = |offset: &Offset| {
        let steps = offset.map(|it| (it * factor).round());
        steps.iter().all(|it| range.contains(it)).then(|| steps.map(|it| it as i16))
    };
    offsets.iter().map(pack).collect()
}
