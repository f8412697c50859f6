//! Models and their placements.

use super::prelude::*;

/// 0x14 ACTORDEF, a model: 6,205 real.
#[record]
pub struct ActorDef {
    /// The name by which placements find it.
    name: Name,
    /// 0x20 active; 0x40 active geometry; 0x80 collide with the model; 0x200 use a bounding box.
    flags: u32,
    /// Such as `SPRITECALLBACK`.
    callback: Name,
    #[count]
    action_count: u32,
    #[count]
    sprite_count: u32,
    /// None in real files.
    volume: Volume,
    /// Never seen; from libeq and quail.
    #[flag(0x1)]
    current_action: Option<u32>,
    /// Never seen; from libeq and quail.
    #[flag(0x2)]
    location: Option<Location>,
    /// One in real files.
    #[len(action_count)]
    actions: Vec<Action>,
    /// One in real files.
    #[len(sprite_count)]
    sprites: Vec<Ref<ActorSprite>>,
    /// Free text.
    user_data: UserData,
}

/// A model's levels of detail.
#[record]
pub struct Action {
    /// One in real files. Each has a sprite of the model.
    levels: Vec<LevelOfDetail>,
}

/// Between which distances a sprite of a model is shown. From the game's loader and wld-doc.
#[record(plain)]
pub struct LevelOfDetail {
    /// 0 in real files.
    min_distance: f32,
    /// 1e30 in real files.
    max_distance: f32,
}

/// Where something stands. Angles have 512 units to a turn.
#[record(plain)]
pub struct Location {
    /// Z is up.
    position: Vec3,
    /// About Z.
    heading: f32,
    /// About Y.
    pitch: f32,
    /// About X.
    roll: f32,
    /// 0 in real files.
    region: u32,
}

/// 0x15 ACTORINST, a placement: 69,780 real.
#[record]
pub struct Actor {
    /// None in real files.
    name: Name,
    /// The model, usually by name and in another file.
    definition: Ref<ActorDef>,
    /// As in a model. libeq and quail take 0x10 to gate a sound, which the game does not read.
    flags: u32,
    /// What it collides as.
    volume: Volume,
    /// Never seen; from libeq and quail.
    #[flag(0x1)]
    current_action: Option<u32>,
    /// Where it stands.
    #[flag(0x2)]
    location: Option<Location>,
    /// Of the bounding sphere.
    #[flag(0x4)]
    radius: Option<f32>,
    /// 1.0 is full size.
    #[flag(0x8)]
    scale: Option<f32>,
    /// A colour for each vertex of the model.
    #[flag(0x100)]
    colors: Option<Ref<ColorTrack>>,
    /// Free text.
    user_data: UserData,
}
