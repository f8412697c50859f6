//! What a scene says of itself as a whole.

use super::prelude::*;
use crate::scn::Padding;

open_enum! {
    /// The language of a build.
    Country(u32) { GERMANY = 0, ENGLISH = 1, FRANCE = 2, SPAIN = 3, ITALY = 4, JAPAN = 5, SECOND_ENGLISH = 6, RUSSIA = 8 }
}

open_enum! {
    /// The kind of a build.
    BuildType(u32) { DEBUG = 0, RELEASE = 1, WEB_DEMO = 2, CD_DEMO = 3 }
}

/// `[Version]`: who saved the scene, and when. In the real scene.
#[record]
pub struct Version {
    /// A user name.
    author: Text,
    /// Of the build.
    country: Country,
    /// Of the build.
    build_type: BuildType,
    /// Unknown.
    unknown1: u32,
    /// Of the build.
    build_version: u32,
    /// Day.month.year.
    date: Text,
    /// Hour:minute.
    time: Text,
    /// The year again.
    year: u32,
    /// Unknown.
    unknown2: u32,
}

open_enum! {
    /// How fog thickens with distance.
    FogType(u8) { NONE = 0, LINEAR = 1, EXPONENTIAL = 2, SQUARED_EXPONENTIAL = 3 }
}

/// `[Misc]`: the world's files, light and fog. In the real scene, with fog; the form without rests
/// on zzdocs, zzio and zanzarah-tools.
#[record]
pub struct Misc {
    /// The BSP's name without its extension. It need not match the scene's file name.
    world_name: Text,
    /// Where the BSP is.
    world_dir: Text,
    /// Where its textures are.
    texture_dir: Text,
    /// Red, green, blue, alpha.
    ambient_light: [f32; 4],
    /// No source names it; in the real scene it looks like the editor camera's position.
    unknown1: Vec3,
    /// No source names it; in the real scene it looks like the editor camera's direction.
    unknown2: Vec3,
    /// Red, green, blue, alpha.
    clear_color: [u8; 4],
    /// Selects the next two fields.
    #[variants(FogType::NONE, FogType::LINEAR, FogType::EXPONENTIAL, FogType::SQUARED_EXPONENTIAL)]
    fog_type: FogType,
    /// Red, green, blue, alpha.
    #[when(fog_type != FogType::NONE)]
    fog_color: Option<[u8; 4]>,
    /// Where the fog starts.
    #[when(fog_type != FogType::NONE)]
    fog_distance: Option<f32>,
    /// There even without fog.
    fog_density: f32,
    /// How far the camera sees.
    far_clip: f32,
}

/// `[Backdrop]`. In the real scene.
#[record]
pub struct Backdrop {
    /// A model's name, or `<number>_<label>` for one that is built in.
    name: Text,
}

/// `[SoundProvider]`, which is unused. From zzdocs alone.
#[record]
pub struct SoundProvider {
    /// Unknown.
    provider: u32,
}

/// `[AmbientSound]`. In the real scene.
#[record]
pub struct AmbientSound {
    /// 0 to 17. In zzio, 0 is silence.
    sound: u32,
}

open_enum! {
    /// A piece of music, by zzdocs.
    MusicTrack(u32) { MAIN_MENU = 0, ENDEVA = 1, TIRALIN = 2, DUNMORE = 3, MONAGHAM = 4, BATTLE = 5, VICTORY = 6, DEATH = 7 }
}

/// `[Music]`. In the real scene.
#[record]
pub struct Music {
    /// The real scene has 0xCDCDCDCD, which is uninitialised memory.
    track: MusicTrack,
}

open_enum! {
    /// What a scene is for.
    SceneType(u32) { OVERWORLD = 0, ARENA = 1, MULTIPLAYER = 2 }
}

/// `[Dataset]`. In the real scene with size 36; size 32 rests on zzdocs, zzio and zanzarah-tools.
#[record]
pub struct Dataset {
    /// 32 or 36: the bytes from here up to the strings.
    #[computed(if self.unknown4.is_some() { 36 } else { 32 })]
    #[one_of(32, 36)]
    size: u32,
    /// The number in the file's name.
    scene_id: u32,
    /// What the scene is for.
    scene_type: SceneType,
    /// A text's UID in `_fb0x02.fbs`.
    name_uid: u32,
    /// Unknown.
    unknown1: u8,
    /// Unknown.
    unknown2: u8,
    /// 0xCD in the real scene.
    #[spelling]
    padding1: Padding<2>,
    /// Whether it is indoors.
    is_interior: Bool32,
    /// Whether the player may change fairies here.
    can_change_deck: Bool8,
    /// 0xCD in the real scene.
    #[spelling]
    padding2: Padding<3>,
    /// Always 0, by zzdocs.
    unknown3: u32,
    /// Whether it is hot.
    is_hot: Bool32,
    /// Unknown.
    #[when(size == 36)]
    unknown4: Option<Bool32>,
    /// Empty in the game's scenes.
    unknown5: Text,
    /// Empty in the game's scenes.
    unknown6: Text,
}

/// `[SceneOrigin]`. In the real scene.
#[record]
pub struct SceneOrigin {
    /// The middle of the world.
    origin: Vec3,
}

open_enum! {
    /// What walking on a texture sounds like, by zzdocs.
    Footstep(i32) {
        WOOD_OR_STONE = 0, SNOW = 1, METAL = 2, WOOD = 3, GRASS = 4, MUD = 5, MARBLE = 6, ROAD = 7,
        MOUNTAIN_ROCK = 8, SNOW_ON_ROCK = 9, MUFFLED_METAL = 10, FOOTBRIDGE = 11, UNUSED_GRASS = 12,
        UNUSED_MUD = 13, MUFFLED_WOOD = 14, SWAMP = 15, CREAKING_WOOD = 16, CARPET = 17,
        HARD_SOIL = 18, UNUSED_WOOD = 19,
    }
}

/// What a texture is made of. The real scene has 8.
#[record]
pub struct TextureProperty {
    /// Without its extension.
    texture: Text,
    /// The real scene has -2 for `default`, which no source explains.
    footstep: Footstep,
}
