//! A section, and the table of its kinds.

use super::records::*;
use crate::core::union::union;

union! {
    /// What a section holds. The variants stand in the order in which the game's editor writes them.
    Body tagged by &'static str, in () {
        Version(Box<Version>) = "[Version]", "version";
        Misc(Box<Misc>) = "[Misc]", "misc";
        Backdrop(Backdrop) = "[Backdrop]", "backdrop";
        Lights(Lights) = "[Lights]", "lights";
        FoModels(FoModels) = "[FOModels_v4]", "fo_models";
        Models(Models) = "[Models_v3]", "models";
        DynamicModels(DynamicModels) = "[DynamicModels]", "dynamic_models";
        Triggers(Triggers) = "[Triggers]", "triggers";
        Samples3d(Samples3d) = "[3DSamples_v2]", "samples_3d";
        Samples2d(Samples2d) = "[2DSamples_v2]", "samples_2d";
        SoundProvider(SoundProvider) = "[SoundProvider]", "sound_provider";
        AmbientSound(AmbientSound) = "[AmbientSound]", "ambient_sound";
        Music(Music) = "[Music]", "music";
        Effects(Effects) = "[Effects]", "effects";
        EffectsV2(EffectsV2) = "[Effects_v2]", "effects_v2";
        Labels(Labels) = "[Scene]", "scene";
        VertexModifiers(VertexModifiers) = "[VertexModifiers]", "vertex_modifiers";
        Behaviours(Behaviours) = "[Behaviours]", "behaviours";
        Dataset(Box<Dataset>) = "[Dataset]", "dataset";
        SceneOrigin(SceneOrigin) = "[SceneOrigin]", "scene_origin";
        TextureProperties(TextureProperties) = "[TextureProperties]", "texture_properties";
        WaypointSystem(Box<WaypointSystem>) = "[WaypointSystem]", "waypoint_system";
    }
}

impl Body {
    /// The place in the editor's order.
    pub(super) fn rank(&self) -> usize {
        Self::TYPES.iter().position(|(tag, _)| *tag == self.tag()).unwrap_or(0)
    }
}

/// Another name for a section, and the name that the game's files use.
pub(super) type Alias = (&'static str, &'static str);

pub(super) const ALIASES: &[Alias] = &[
    ("[Behaviors]", "[Behaviours]"),
    ("[3DSamples_v3]", "[3DSamples_v2]"),
    ("[3DSamples]", "[3DSamples_v2]"),
];

/// Names that the documentation lists, and for which no source has a layout.
pub(super) const NAMES_WITHOUT_LAYOUT: &[&str] = &[
    "[FOModels]",
    "[FOModels_v2]",
    "[FOModels_v3]",
    "[Models]",
    "[Models_v2]",
    "[Models_v4]",
    "[Samples]",
];

/// One part of a scene.
#[derive(Clone, Debug)]
pub struct Section {
    /// What it holds.
    pub body: Body,
    pub(super) spelt: Spelt,
}

/// The other name that a section was read under.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spelt(pub(super) Option<&'static Alias>);

impl Section {
    /// A section under its usual name.
    pub fn new(body: impl Into<Body>) -> Self {
        Self { body: body.into(), spelt: Spelt::default() }
    }

    /// The name as it is written, brackets included.
    pub fn name(&self) -> &'static str {
        match self.spelt.0 {
            Some(&(alias, usual)) if usual == self.body.tag() => alias,
            _ => self.body.tag(),
        }
    }
}
