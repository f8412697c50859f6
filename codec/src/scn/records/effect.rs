//! Lights, sounds and effects. The real scene has these sections empty, so the records rest on
//! zzdocs, zzio and zanzarah-tools.

use super::prelude::*;

open_enum! {
    /// The kind of a light.
    LightKind(u32) { DIRECTIONAL = 1, AMBIENT = 2, POINT = 128, SPOT = 129 }
}

/// A light. From zzdocs, zzio and zanzarah-tools; the real scene has none.
#[record]
pub struct Light {
    /// A key, not a position.
    #[key]
    id: u32,
    /// Selects the tail. Any but directional, point and spot has none, which is unverified.
    #[variants(LightKind::AMBIENT, LightKind::DIRECTIONAL, LightKind::POINT, LightKind::SPOT)]
    kind: LightKind,
    /// Red, green, blue, alpha.
    color: [f32; 4],
    /// 0x1 lights models; 0x2 lights the world.
    flags: u32,
    /// For a spot, zzio and zanzarah-tools read these bytes as an integer.
    #[when(matches!(kind, LightKind::POINT | LightKind::SPOT))]
    radius: Option<f32>,
    /// Y is up.
    #[when(matches!(kind, LightKind::DIRECTIONAL | LightKind::POINT | LightKind::SPOT))]
    position: Option<Vec3>,
    /// The way it shines.
    #[when(kind == LightKind::DIRECTIONAL)]
    direction: Option<Vec3>,
    /// The point that it shines at.
    #[when(kind == LightKind::SPOT)]
    look_at: Option<Vec3>,
}

/// A sound with a place. From zzdocs, zzio and zanzarah-tools; the real scene has none.
#[record]
pub struct Sample3d {
    /// A key, not a position.
    #[key]
    id: u32,
    /// `Resources/Audio/SFX/Landscapes/<sound>.wav`.
    sound: Text,
    /// Y is up.
    position: Vec3,
    /// The way it faces.
    forward: Vec3,
    /// Its up direction.
    up: Vec3,
    /// zanzarah-tools reads it as an integer.
    min_distance: f32,
    /// zanzarah-tools reads it as an integer.
    max_distance: f32,
    /// 0 to 100.
    volume: u32,
    /// 0 is endless.
    loop_count: u32,
    /// How it fades with distance.
    falloff: u32,
}

/// A sound heard everywhere. From zzdocs, zzio and zanzarah-tools; the game's scenes have none.
#[record]
pub struct Sample2d {
    /// A key, not a position.
    #[key]
    id: u32,
    /// The sound's name.
    sound: Text,
    /// 0 to 100.
    volume: u32,
    /// 0 is endless.
    loop_count: u32,
    /// Unknown.
    unknown: u8,
}

open_enum! {
    /// The kind of an effect. 4, 5, 6, 7 and 10 have a layout but no name.
    EffectKind(u32) { LEAVES = 1, SNOWFLAKES = 11, EFFECT_FILE = 13 }
}

open_enum! {
    /// When an effect is drawn.
    RenderOrder(u32) { EARLY = 0, WITH_SOLIDS = 1, LATE = 2 }
}

/// An effect, in either version of the section. From zzdocs, zzio and zanzarah-tools; the real scene has none.
#[record(arg = version)]
pub struct Effect {
    /// A key, not a position.
    #[key]
    id: u32,
    /// Selects the tail.
    #[one_of(
        EffectKind::LEAVES,
        EffectKind(4),
        EffectKind(5),
        EffectKind(6),
        EffectKind(7),
        EffectKind(10),
        EffectKind::SNOWFLAKES,
        EffectKind::EFFECT_FILE
    )]
    kind: EffectKind,
    /// When it is drawn.
    #[when(version == 2)]
    render_order: Option<RenderOrder>,
    /// Unknown.
    #[when(version == 2)]
    unknown: Option<[u32; 4]>,
    /// For leaves, the number of particles.
    #[when(matches!(kind.0, 1 | 4 | 5 | 6 | 10 | 11))]
    param: Option<u32>,
    /// One corner of the space that it fills.
    #[when(matches!(kind.0, 1 | 5 | 6 | 10))]
    box_start: Option<Vec3>,
    /// The opposite corner.
    #[when(matches!(kind.0, 1 | 5 | 6 | 10))]
    box_end: Option<Vec3>,
    /// `Resources/Effects/<effect>.ed`.
    #[when(matches!(kind.0, 7 | 13))]
    effect: Option<Text>,
    /// Its up direction.
    #[when(kind.0 == 13)]
    up: Option<Vec3>,
    /// The way it faces.
    #[when(kind.0 == 13)]
    direction: Option<Vec3>,
    /// Y is up.
    #[when(matches!(kind.0, 4 | 7 | 13))]
    position: Option<Vec3>,
    /// The least quality setting at which it is shown.
    #[when(kind.0 == 13)]
    min_quality: Option<u32>,
}

/// Something that changes the world's vertices. From zzdocs, zzio and zanzarah-tools; the game's scenes have none.
#[record]
pub struct VertexModifier {
    /// A key, not a position.
    #[key]
    id: u32,
    /// Selects `unknown2`.
    #[variants(0, 1, 2)]
    kind: u32,
    /// Unknown.
    unknown1: Vec3,
    /// Red, green, blue, alpha.
    color: [u8; 4],
    /// Unknown.
    #[when(kind == 1)]
    unknown2: Option<Vec3>,
    /// Unknown.
    unknown3: u32,
    /// Unknown.
    unknown4: u8,
}
