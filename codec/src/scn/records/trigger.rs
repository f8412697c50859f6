//! Triggers.

use super::prelude::*;

open_enum! {
    /// The extent of a trigger.
    TriggerShape(u32) { BOX = 0, SPHERE = 1, POINT = 2 }
}

open_enum! {
    /// What a trigger does, in zzio's numbering.
    TriggerKind(u32) {
        DOORWAY = 0, SINGLEPLAYER_STARTPOINT = 1, MULTIPLAYER_STARTPOINT = 2, NPC_STARTPOINT = 3,
        CAMERA_POSITION = 4, WAYPOINT = 5, START_DUEL = 6, LEAVE_DUEL = 7, NPC_ATTACK_POSITION = 8,
        FLY_AREA = 9, KILL_PLAYER = 10, SET_CAMERA_VIEW = 11, SAVE_POINT = 12, SWAMP_MARKER = 13,
        RIVER_MARKER = 14, PLAY_VIDEO = 15, ELEVATOR = 16, GETTING_A_CARD = 17, SIGN = 18,
        GETTING_PIXIE = 19, USING_PIPE = 20, DANCE_PLATFORM = 21, LEAVE_DANCE_PLATFORM = 22,
        REMOVE_STONE_BLOCKER = 23, REMOVE_PLANT_BLOCKER = 24, EVENT_CAMERA = 25, PLATFORM = 26,
        CREATE_PLATFORMS = 27, SHADOW_LIGHT = 28, CREATE_ITEMS = 29, ITEM = 30, SHRINK = 31,
        WIZFORM_MARKER = 32, INDOOR_CAMERA = 33, UNUSED_CAMERA_TRIGGER = 34, LENS_FLARE = 35,
        FOG_MODIFIER = 36, RUNE_TARGET = 37, UNNAMED_38 = 38, ANIMAL = 39, ANIMAL_WAYPOINT = 40,
        SCENE_OPENING = 41, COLLECTION_WIZFORM = 42, ELEMENTAL_LOCK = 43, ITEM_GENERATOR = 44,
        ESCAPE = 45, JUMPER = 46, REFRESH_MANA = 47, START_SUBGAME = 48, TEMPORARY_NPC = 49,
        EFFECT_BEAM = 50, MULTIPLAYER_OBSERVER_POSITION = 51, MULTIPLAYER_HEALING_POOL = 52,
        MULTIPLAYER_MANA_POOL = 53, CEILING = 54, HEAL_ALL_WIZFORMS = 55,
    }
}

/// A place where something happens. The real scene has a sphere and seven points; the box rests on
/// zzdocs, zzio, zanzarah-tools and the Zanzarah Modding Suite.
#[record]
pub struct Trigger {
    /// Scripts and save games refer to it.
    #[key]
    id: u32,
    /// Selects the last field.
    #[one_of(TriggerShape::BOX, TriggerShape::SPHERE, TriggerShape::POINT)]
    shape: TriggerShape,
    /// By zzio, the player must face along `direction`; by zzdocs, the direction is normalised.
    flag: Bool32,
    /// The way it faces.
    direction: Vec3,
    /// What it does.
    kind: TriggerKind,
    /// The meaning depends on the kind, and some are signed: -1 is written 4294967295. A doorway
    /// has its own entry id, the entry id at the target, and the target scene's id.
    params: [u32; 4],
    /// Empty or `*` in the game's scenes.
    text: Text,
    /// For a box, one corner.
    position: Vec3,
    /// The opposite corner, not a size.
    #[when(shape == TriggerShape::BOX)]
    box_end: Option<Vec3>,
    /// Of the sphere.
    #[when(shape == TriggerShape::SPHERE)]
    radius: Option<f32>,
}
