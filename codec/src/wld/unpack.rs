//! The meaning of packed data. The records store it raw, so that it is written back exactly.

use std::ops::Range;

use super::{FloatMesh, Mesh, MeshOp, PackedFrame, Pitch, Region, VertexAnimation};
use crate::Vec3;

/// `packed / 2^scale`. A scale wider than any shift gives zeros.
fn scaled(packed: [i16; 3], scale: u16) -> Vec3 {
    let unit = 0.5_f32.powi(scale.into());
    packed.map(|value| f32::from(value) * unit)
}

fn moved(point: Vec3, offset: Vec3) -> Vec3 {
    std::array::from_fn(|axis| point[axis] + offset[axis])
}

impl Mesh {
    /// The vertices: `center + packed / 2^scale`. Z is up.
    pub fn decoded_positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.positions.iter().map(|&packed| moved(self.center, scaled(packed, self.scale)))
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
    /// The vertices: `center + position`. Z is up.
    ///
    /// That they count from the centre rests on 7 of 8 real meshes, whose radius is the length of
    /// their longest stored position. The eighth has a centre of zeros.
    ///
    /// ```
    /// use worldcodec::wld::FloatMesh;
    ///
    /// let mut mesh = FloatMesh::default();
    /// mesh.center = [10.0, 20.0, 30.0];
    /// mesh.positions.push([1.0, -2.0, 0.5]);
    /// assert_eq!(mesh.decoded_positions().next(), Some([11.0, 18.0, 30.5]));
    /// ```
    pub fn decoded_positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.positions.iter().map(|&position| moved(self.center, position))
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

    /// `packed / 256`, as MQ2Nav reads it. libeq and quail divide the translation by it instead.
    pub fn decoded_scale(&self) -> f32 {
        f32::from(self.scale) / 256.0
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
    /// no such list, or it has Tanarus's coding (flag 0x20), which is unknown.
    pub fn visible_regions(&self, list: usize) -> Option<impl Iterator<Item = u32>> {
        let list = self.visibility_lists.get(list)?;
        if list.runs.is_none() && self.flags & Self::WORD_CODED_VISIBILITY != 0 {
            return None;
        }
        let by_runs = visible_runs(list.runs.as_deref().unwrap_or_default()).flatten();
        Some(by_runs.chain(list.words.iter().map(|&index| index.into())))
    }
}

/// Decodes run lengths. A list that is cut inside a long run ends there.
fn visible_runs(mut bytes: &[u8]) -> impl Iterator<Item = Range<u32>> {
    let mut cursor = 0_u32;
    std::iter::from_fn(move || {
        let byte = u32::from(*bytes.split_off_first()?);
        let mut long =
            || bytes.split_off(..2).map(|raw| u32::from(raw[0]) | u32::from(raw[1]) << 8);
        let (high, low) = (byte >> 3 & 7, byte & 7);
        let (skip, mark, skip_after) = match byte {
            0x00..=0x3E => (byte, 0, 0),
            0x3F => (long()?, 0, 0),
            0x40..=0x7F => (high, low, 0),
            0x80..=0xBF => (0, high, low),
            0xC0..=0xFE => (0, byte - 0xC0, 0),
            _ => (0, long()?, 0),
        };
        let start = cursor.checked_add(skip)?;
        cursor = start.checked_add(mark + skip_after)?;
        Some(start..start + mark)
    })
}
