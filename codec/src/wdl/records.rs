//! The records of the list chunks.

use worldcodec_derive::record;

use crate::core::open_enum::open_enum;
use crate::{Bounds, Vec3};

/// MODF: a building, as placed before Legion. From wowlib and wowdev.wiki; no real file checked has one.
#[record(plain)]
pub struct WmoPlacement {
    /// An index into `wmo_paths`, or with flag 0x8 a FileDataID.
    #[indexes(wmo_paths)]
    name_id: u32,
    /// The same as the full-detail placement's.
    #[key]
    unique_id: u32,
    /// Placement coordinates.
    position: Vec3,
    /// Degrees.
    rotation: Vec3,
    /// Placement coordinates.
    extents: Bounds,
    /// 0x1 destroyable; 0x2 use the LOD model (Wod on); 0x4 has a scale and 0x8 `name_id` is a
    /// FileDataID (Legion on); 0x80 doodad sets come from the terrain tile (Shadowlands on).
    flags: u16,
    /// Which of the building's doodad sets is shown.
    doodad_set: u16,
    /// Which set of area names applies.
    name_set: u16,
    /// 1024 is 1.0. Used only with flag 0x4.
    scale: u16,
}

/// MLMD: a building, as placed from Legion on. From wowlib and wowdev.wiki; no real file checked has one.
#[record(plain)]
pub struct LodWmo {
    /// A FileDataID.
    name_id: u32,
    /// The same as the full-detail placement's.
    #[key]
    unique_id: u32,
    /// Placement coordinates.
    position: Vec3,
    /// Degrees.
    rotation: Vec3,
    /// As in MODF.
    flags: u16,
    /// Which of the building's doodad sets is shown.
    doodad_set: u16,
    /// Which set of area names applies.
    name_set: u16,
    /// 1024 is 1.0. Used only with flag 0x4.
    scale: u16,
}

/// MLDD: a doodad. From wowlib; no real file checked has one.
#[record(plain)]
pub struct Doodad {
    /// A FileDataID.
    name_id: u32,
    /// The same as the full-detail placement's.
    #[key]
    unique_id: u32,
    /// Placement coordinates.
    position: Vec3,
    /// Degrees.
    rotation: Vec3,
    /// 1024 is 1.0.
    scale: u16,
    /// 0x1 biodome; 0x2 shrubbery; 0x8 has an MLDL value; 0x20 liquid known; 0x40 `name_id` is a
    /// FileDataID; 0x1000 accepts projected textures.
    flags: u16,
}

/// MLDX and MLMX: how far a model reaches. From wowlib; no real file checked has one.
#[record(plain)]
pub struct Extent {
    /// Of the rotated, scaled model, in server coordinates.
    bounds: Bounds,
    /// From how far the model is visible.
    radius: f32,
}

/// MLDF: the distances over which a doodad fades. From wowlib; no real file checked has one.
#[record(plain)]
pub struct Fade {
    /// Where fading starts.
    fade_start: f32,
    /// Where it ends.
    fade_end: f32,
}

/// MSSN: a sky scene. From wowlib and WebWowViewerCpp; no real file checked has one.
#[record(plain)]
pub struct SkyScene {
    /// A key of the table SkySceneXPlayerCondition.
    sky_scene_id: u32,
    /// Unknown.
    unknown1: u32,
    /// The first of its `sky_conditions`.
    condition_index: i16,
    /// How many it has.
    condition_count: i16,
    /// The first of its `sky_objects`.
    object_index: u16,
    /// How many it has.
    object_count: i16,
    /// Unknown.
    unknown2: [u32; 4],
}

open_enum! {
    /// The table that a sky condition looks in.
    ConditionType(u32) { AREA_TABLE = 1, LIGHT_PARAMS = 2, LIGHT_SKYBOX = 3, ZONE_LIGHT = 5 }
}

/// MSSC: when a sky scene is shown. From wowlib and WebWowViewerCpp; no real file checked has one.
#[record(plain)]
pub struct SkyCondition {
    /// Unknown.
    unknown1: [u32; 2],
    /// The table.
    condition_type: ConditionType,
    /// Unknown.
    unknown2: [u32; 3],
    /// A key of that table.
    condition_value: u32,
}

/// MSSO: a model in a sky scene. From wowlib and WebWowViewerCpp; no real file checked has one.
#[record(plain)]
pub struct SkyObject {
    /// Unknown; perhaps a model id.
    unknown1: u32,
    /// 0x1 has parameters; 0x4 animates with the time of day.
    flags: u32,
    /// The model's FileDataID.
    file_id: u32,
    /// Where it stands.
    translation: Vec3,
    /// Sources disagree on whether these are radians or degrees.
    rotation: Vec3,
    /// 1.0 is full size.
    scale: f32,
    /// With flag 0x1, the low 16 bits index `sky_parameters`. Sources disagree on the rest.
    params_index: u32,
    /// Unknown.
    unknown2: u32,
}

/// MSSF: a sky object's parameters. From wowlib; no real file checked has one.
#[record(plain)]
pub struct SkyParameters {
    /// Unknown.
    unknown1: f32,
    /// Unknown.
    unknown2: f32,
}

/// MSLD: when a sky object is shown. From wowlib and WebWowViewerCpp; no real file checked has one.
#[record(plain)]
pub struct SkySchedule {
    /// Unknown.
    unknown: [u32; 4],
    /// When it starts.
    time_start: [u32; 2],
    /// When it ends.
    time_end: [u32; 2],
}
