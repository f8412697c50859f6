//! Placed models, their behaviours, and the editor's labels.

use super::prelude::*;

open_enum! {
    /// When and how a decoration is drawn.
    RenderType(u32) {
        EARLY_SOLID = 0, LATE_ADDITIVE = 1, ENV_MAP_32 = 2, ENV_MAP_64 = 3, ENV_MAP_96 = 4,
        ENV_MAP_128 = 5, ENV_MAP_196 = 6, ENV_MAP_255 = 7, SOLID = 8, LATE_SOLID = 9, ADDITIVE = 10,
        EARLY_ADDITIVE = 11,
    }
}

/// A decoration. The real scene has one.
#[record]
pub struct FoModel {
    /// A key, not a position.
    #[key]
    id: u32,
    /// `Resources/Models/Models/<model>.dff`.
    model: Text,
    /// Y is up.
    position: Vec3,
    /// The way it faces.
    direction: Vec3,
    /// The distance at which fading starts.
    fade_min: f32,
    /// The distance at which it ends.
    fade_max: f32,
    /// Ambient, specular and diffuse by zzio; a scale by zanzarah-tools.
    factors: [f32; 3],
    /// Red, green, blue, alpha.
    color: [u8; 4],
    /// Hidden when above the player's quality setting.
    detail_level: u8,
    /// Unknown.
    unknown: u8,
    /// When and how it is drawn.
    render_type: RenderType,
    /// In zzio only the last record's counts.
    use_cached_models: Bool8,
    /// How much a plant sways, 1 to 4. None if 0 or less.
    wiggle: i32,
}

/// A model that takes part in the game. The real scene has two.
#[record]
pub struct Model {
    /// Behaviours and save games refer to it.
    #[key]
    id: u32,
    /// `Resources/Models/Models/<model>.dff`.
    model: Text,
    /// Y is up.
    position: Vec3,
    /// The way it faces.
    direction: Vec3,
    /// Ambient, specular and diffuse by zzio; a scale by the other sources.
    factors: [f32; 3],
    /// Red, green, blue, alpha.
    color: [u8; 4],
    /// False in the game's scenes.
    use_cached_models: Bool8,
    /// How much a plant sways, 1 to 4. None if 0 or less.
    wiggle: i32,
    /// If false, it has collision.
    visual_only: Bool8,
}

/// A model of mostly unknown meaning. From zzdocs, zzio and zanzarah-tools; the real scene has none.
#[record]
pub struct DynamicModel {
    /// A key, not a position.
    #[key]
    id: u32,
    /// Unknown.
    unknown1: u32,
    /// Unknown.
    unknown2: u32,
    /// Y is up.
    position: Vec3,
    /// The way it faces.
    direction: Vec3,
    /// Unknown.
    unknown3: f32,
    /// Unknown.
    unknown4: f32,
    /// Unknown.
    unknown5: Vec3,
    /// Unknown.
    unknown6: u32,
    /// Unknown.
    unknown7: u32,
    /// The first of exactly three.
    part1: DynamicPart,
    /// The second.
    part2: DynamicPart,
    /// The third.
    part3: DynamicPart,
}

/// A part of a dynamic model.
#[record]
pub struct DynamicPart {
    /// Unknown.
    parameters: [f32; 7],
    /// Unknown.
    flag: u8,
    /// Red, green, blue, alpha.
    color: [u8; 4],
    /// Unknown.
    unknown: u32,
    /// A model's name.
    model: Text,
    /// A texture's name.
    texture: Text,
}

open_enum! {
    /// What a model does.
    BehaviourKind(u32) {
        CLOUD = 800, SIMPLE_DOOR_LEFT = 900, SIMPLE_DOOR_RIGHT = 901, METAL_DOOR_LEFT = 902,
        CITY_DOOR_DOWN = 903, CITY_DOOR_UP = 904, DOOR_GOLD = 910, DOOR_SILVER = 911,
        DOOR_COPPER = 912, DOOR_BRONZE = 913, DOOR_IRON = 914, DOOR_PLATING = 915, DOOR_GLASS = 916,
        DOOR_WITH_LOCK = 917, CITY_DOOR_LOCK = 918, LOCKED_METAL_DOOR = 919, LOCKED_WOODEN_DOOR = 920,
        DOOR_RED = 921, DOOR_YELLOW = 922, DOOR_BLUE = 923, COLLECTABLE = 1000,
        COLLECTABLE_EFFECT_0 = 1001, COLLECTABLE_EFFECT_1 = 1002, RUN_TIME_COLLECTABLE_0 = 1010,
        RUN_TIME_COLLECTABLE_1 = 1011, RUN_TIME_COLLECTABLE_2 = 1012, LOCK = 1100,
        BLOCKER_STONE = 1500, BLOCKER_PLANT = 1501, MAGIC_BRIDGE_STATIC = 1502, IRON_GATE = 1503,
        MAGIC_BRIDGE_0 = 1504, MAGIC_BRIDGE_1 = 1505, MAGIC_BRIDGE_2 = 1506, LOOK_AT_PLAYER = 2000,
        SWING = 2001, FLAME_ANIMATION = 2002, SKY_MOVEMENT = 2003, RIVER_2 = 2004, RIVER_3 = 2005,
        RIVER_4 = 2006, WATER_ANIMATION = 2007, Y_ROTATE_1 = 2008, Y_ROTATE_2 = 2009, BIRD = 2010,
        TEXTURE_WOBBLE = 2011, SIMPLE_CORONA = 2012, BIRD_CIRCLE = 2013, Z_ROTATE_1 = 2014,
        Z_ROTATE_2 = 2015, X_ROTATE_1 = 2016, X_ROTATE_2 = 2017, RIVER_5 = 2018, RIVER_6 = 2019,
        RIVER_7 = 2020, RIVER_8 = 2021, FLY_AWAY_VISIBLE = 2100, FLY_AWAY_INVISIBLE = 2101,
        FLY_AWAY_STRAIGHT = 2102,
    }
}

/// What one model does. The real scene has one.
#[record(plain)]
pub struct Behaviour {
    /// What it does.
    kind: BehaviourKind,
    /// The `id` of a model.
    #[key]
    model_id: u32,
}

open_enum! {
    /// What a label names. The game's scenes also have 0, 5, 6, 8 and 10, which no source explains.
    LabelKind(u32) { FO_MODEL = 2, MODEL = 3, TRIGGER = 4 }
}

/// The editor's name for an object. The real scene has 11, one for each object.
#[record]
pub struct Label {
    /// Often empty.
    label: Text,
    /// The object's `id`.
    #[key]
    id: u32,
    /// Which section the object is in.
    #[key]
    kind: LabelKind,
}
