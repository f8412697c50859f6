//! The meaning of packed data. The records store it raw, so that it is written back exactly.

use std::ops::Range;

use super::{FloatMesh, Mesh, MeshOp, PackedFrame, Pitch, Region, VertexAnimation, VisibilityList};
use crate::Vec3;

/// `packed / 2^scale`. A scale wider than any shift gives zeros.
pub(super) fn scaled(packed: [i16; 3], scale: u16) -> Vec3 {
    let unit = 0.5_f32.powi(scale.into());
    packed.map(|value| f32::from(value) * unit)
}

pub(super) fn moved(point: Vec3, offset: Vec3) -> Vec3 {
    std::array::from_fn(|axis| point[axis] + offset[axis])
}

impl Mesh {
    /// `center`, or zero if it is not flagged as valid.
    pub fn decoded_center(&self) -> Vec3 {
        if self.flags & Self::CENTER_IS_VALID == 0 { [0.0; 3] } else { self.center }
    }

    /// The vertices: `decoded_center + packed / 2^scale`. Z is up.
    pub fn decoded_positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        let center = self.decoded_center();
        self.positions.iter().map(move |&packed| moved(center, scaled(packed, self.scale)))
    }

    /// The texture coordinates, from whichever list this version has.
    pub fn decoded_uvs(&self) -> impl Iterator<Item = [f32; 2]> {
        let packed = self.uvs.iter().map(|uv| uv.map(|value| f32::from(value) / 256.0));
        packed.chain(self.float_uvs.iter().copied())
    }

    /// The normals: `packed / 127`.
    pub fn decoded_normals(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.normals.iter().map(|normal| normal.map(|value| f32::from(value) / 127.0))
    }
}

impl FloatMesh {
    /// `center`, or zero if it is not flagged as valid.
    pub fn decoded_center(&self) -> Vec3 {
        if self.flags & Self::CENTER_IS_VALID == 0 { [0.0; 3] } else { self.center }
    }

    /// The vertices: `decoded_center + position`. Z is up.
    ///
    /// That they count from the centre rests on 7 of 8 real meshes, whose radius is the length of
    /// their longest stored position. The eighth has a centre of zeros.
    ///
    /// ```
    /// use worldcodec::wld::FloatMesh;
    ///
    /// let mut mesh = FloatMesh::default();
    /// (mesh.flags, mesh.center) = (FloatMesh::CENTER_IS_VALID, [10.0, 20.0, 30.0]);
    /// mesh.positions.push([1.0, -2.0, 0.5]);
    /// assert_eq!(mesh.decoded_positions().next(), Some([11.0, 18.0, 30.5]));
    /// ```
    pub fn decoded_positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        let center = self.decoded_center();
        self.positions.iter().map(move |&position| moved(center, position))
    }
}

impl MeshOp {
    /// The float that a kind 4 operation holds.
    pub fn float_operand(&self) -> Option<f32> {
        let [low, high] = self.operands.map(u32::from);
        (self.kind == 4).then(|| f32::from_bits(high << 16 | low))
    }
}

impl VertexAnimation {
    /// A frame's vertices, relative to the centre of the mesh. None if there is no such frame.
    pub fn decoded_positions(&self, frame: usize) -> impl Iterator<Item = Vec3> {
        let packed = self.frames.get(frame).into_iter().flat_map(|frame| &frame.positions);
        packed.map(|&packed| scaled(packed, self.scale))
    }
}

impl PackedFrame {
    /// The quaternion as w, x, y, z: `packed / 16384`.
    pub fn decoded_rotation(&self) -> [f32; 4] {
        self.rotation.map(|value| f32::from(value) / 16384.0)
    }

    /// `packed / 256`.
    pub fn decoded_translation(&self) -> Vec3 {
        scaled(self.translation, 8)
    }

    /// `packed / 256`, with `packed` taken as unsigned.
    pub fn decoded_scale(&self) -> f32 {
        f32::from(self.scale.cast_unsigned()) / 256.0
    }
}

impl Pitch {
    /// Whether bit 31 of the heading count is set, which quail reads as a top or bottom view.
    pub fn is_top_or_bottom(&self) -> bool {
        self.heading_word & Self::TOP_OR_BOTTOM != 0
    }
}

impl Region {
    /// The regions that one of the visibility lists marks, as indices from 0. `None` if there is
    /// no such list.
    pub fn visible_regions(&self, list: usize) -> Option<impl Iterator<Item = u32>> {
        Some(self.visible_ranges(list)?.flatten())
    }

    pub(super) fn visible_ranges(&self, list: usize) -> Option<impl Iterator<Item = Range<u32>>> {
        let VisibilityList { runs, words } = self.visibility_lists.get(list)?;
        let is_coded = self.flags & Self::WORD_CODED_VISIBILITY != 0;
        let (coded, plain) = words.split_at(if is_coded { words.len() } else { 0 });
        let runs = byte_runs(runs.as_deref().unwrap_or_default()).chain(coded.iter().map(word_run));
        let ranges = runs.scan(0_u32, |cursor, [skip, mark, skip_after]| {
            let start = cursor.checked_add(skip)?;
            *cursor = start.checked_add(mark + skip_after)?;
            Some(start..start + mark)
        });
        Some(ranges.chain(plain.iter().map(|&index| index.into()..u32::from(index) + 1)))
    }
}

/// How many regions to skip, then to mark, and then to skip.
type Run = [u32; 3];

fn word_run(&word: &u16) -> Run {
    let (all, high, low) = (word & 0x3FFF, word >> 7 & 0x7F, word & 0x7F);
    [[all, 0, 0], [high, low, 0], [0, high, low], [0, all, 0]][usize::from(word >> 14)]
        .map(u32::from)
}

/// A list that is cut inside a long run ends there.
fn byte_runs(mut bytes: &[u8]) -> impl Iterator<Item = Run> {
    std::iter::from_fn(move || {
        let byte = u32::from(*bytes.split_off_first()?);
        let mut long =
            || bytes.split_off(..2).map(|raw| u32::from(raw[0]) | u32::from(raw[1]) << 8);
        let (high, low) = (byte >> 3 & 7, byte & 7);
        Some(match byte {
            0x00..=0x3E => [byte, 0, 0],
            0x3F => [long()?, 0, 0],
            0x40..=0x7F => [high, low, 0],
            0x80..=0xBF => [0, high, low],
            0xC0..=0xFE => [0, byte - 0xC0, 0],
            _ => [0, long()?, 0],
        })
    })
}
