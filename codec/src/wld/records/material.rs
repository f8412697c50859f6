//! Files, textures and materials.

use super::prelude::*;

/// 0x01 DEFAULTPALETTEFILE: one sample. It has no name.
#[record]
pub struct DefaultPaletteFile {
    /// The palette's bitmap.
    file: FileName,
}

/// 0x03 BMINFO, a texture's files: 60,061 real.
#[record]
pub struct BitmapInfo {
    /// The fragment's name.
    name: Name,
    /// The number of files minus one.
    #[count(self.files.len().saturating_sub(1))]
    extra_count: u32,
    /// At least one: the texture, then any layers or details.
    #[len(u64::from(extra_count) + 1)]
    files: Vec<FileName>,
}

/// 0x04 SIMPLESPRITEDEF, a texture and its animation: 56,023 real.
#[record]
pub struct SimpleSpriteDef {
    /// The fragment's name.
    name: Name,
    /// 0x10 says that a skip-frames setting exists, and 0x40 turns it on.
    flags: u32,
    #[count]
    frame_count: u32,
    /// Never seen; from MQ2Nav and the loader. libeq and quail gate it by 0x20.
    #[flag(0x4)]
    current_frame: Option<u32>,
    /// Milliseconds between frames.
    #[flag(0x8)]
    sleep_ms: Option<u32>,
    /// The bitmaps.
    #[len(frame_count)]
    frames: Vec<Ref<BitmapInfo>>,
}

/// 0x1E WAVINFO: none seen; from WldKaitai. quail takes the id for a light.
#[record]
pub struct WavInfo {
    /// The fragment's name.
    name: Name,
    /// The sound.
    file: FileName,
}

/// 0x26 BLITSPRITEDEFINITION, a particle's picture: 478 real.
#[record]
pub struct BlitSpriteDef {
    /// The fragment's name.
    name: Name,
    /// 0 in real files.
    flags: u32,
    /// The texture.
    sprite: Ref<SimpleSprite>,
    /// How it is drawn; an open set.
    render_method: u32,
}

/// 0x30 MATERIALDEFINITION: 55,628 real.
#[record]
pub struct Material {
    /// The fragment's name.
    name: Name,
    /// 0x1 two-sided.
    flags: u32,
    /// How it is drawn; an open set.
    render_method: u32,
    /// A colour.
    pen_color: u32,
    /// How bright it is.
    brightness: f32,
    /// How much ambient light it takes.
    scaled_ambient: f32,
    /// The texture, or none.
    sprite: Ref<SimpleSprite>,
    /// Per millisecond, by MQ2Nav and the loader; libeq and quail read the first as an integer. 0 in real files.
    #[flag(0x2)]
    uv_shift: Option<[f32; 2]>,
}

/// 0x31 MATERIALPALETTE: 6,079 real.
#[record]
pub struct MaterialPalette {
    /// The fragment's name.
    name: Name,
    /// 0 in real files.
    flags: u32,
    /// What a mesh's material slots index.
    materials: Vec<Ref<Material>>,
}

/// How a sprite or wall is drawn. Real files have flags 0x1 and 0x7, and a sample has 0x3F.
#[record]
pub struct RenderInfo {
    /// An open set.
    render_method: u32,
    /// 0x40 two-sided.
    flags: u32,
    /// A colour or palette index.
    #[flag(0x1)]
    pen: Option<u32>,
    /// How bright it is.
    #[flag(0x2)]
    brightness: Option<f32>,
    /// How much ambient light it takes.
    #[flag(0x4)]
    scaled_ambient: Option<f32>,
    /// The texture.
    #[flag(0x8)]
    sprite: Option<Ref<AnyFragment>>,
    /// How the texture is projected.
    #[flag(0x10)]
    uv_axes: Option<UvAxes>,
    /// Texture coordinates.
    #[flag(0x20)]
    uvs: Option<Vec<[f32; 2]>>,
}

/// A texture's projection.
#[record(plain)]
pub struct UvAxes {
    /// Where u and v are 0.
    origin: Vec3,
    /// Along which u grows.
    u_axis: Vec3,
    /// Along which v grows.
    v_axis: Vec3,
}
