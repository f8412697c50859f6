//! The contracts of a scene. One real file cannot prove a rule, so most are warnings.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "scn.truncated", Error, RealFiles, "The file ends before [EOS], or a length or count exceeds what remains";
    UNKNOWN_SECTION: "scn.unknown-section", Error, Implementation, "A section's name is unknown";
    UNSUPPORTED_SECTION: "scn.unsupported-section", Error, Inference, "A section's name is known, but its layout is not";
    UNKNOWN_VARIANT: "scn.unknown-variant", Error, Implementation, "A trigger's shape, an effect's kind or the dataset's size has no known layout";
    WRONG_MARKER: "scn.wrong-marker", Error, Implementation, "The waypoint system's zero or end marker is wrong";
    UNENCODABLE: "scn.unencodable", Error, Inference, "An edited value has no encoding, such as a sphere without a radius";
    DUPLICATE_MODEL_ID: "scn.duplicate-model-id", Error, Implementation, "Two models have the same id";
    MULTIPLE_BEHAVIOURS: "scn.multiple-behaviours", Error, Implementation, "A model has more than one behaviour";
    FOG_TYPE: "scn.fog-type", Error, Implementation, "The fog type is over 3";
    DUPLICATE_GROUP_ID: "scn.duplicate-group-id", Error, Implementation, "Two waypoint groups have the same id";
    CRASHING_SECTION: "scn.crashing-section", Error, Implementation, "A section is named [3DSamples_v3], which crashes the game";
    REPEATED_SECTION: "scn.repeated-section", Warning, Implementation, "A section occurs more than once";
    SECTION_ORDER: "scn.section-order", Warning, Implementation, "The sections are not in the editor's order";
    SECTION_SPELLING: "scn.section-spelling", Warning, Implementation, "A section's name is not spelt as in the game's files";
    MISSING_SECTION: "scn.missing-section", Warning, Inference, "Version, Misc or Dataset is missing";
    TRAILING_BYTES: "scn.trailing-bytes", Warning, Implementation, "Bytes follow [EOS]";
    DUPLICATE_ID: "scn.duplicate-id", Warning, Inference, "Two records of one section have the same id";
    BEHAVIOUR_MODEL: "scn.behaviour-model", Warning, Inference, "A behaviour's model does not exist";
    BEHAVIOUR_WIGGLE: "scn.behaviour-wiggle", Warning, Inference, "A model has both a behaviour and wiggle";
    STRAY_LABEL: "scn.stray-label", Warning, Inference, "A label names no object, or one that already has a label";
    MISSING_LABEL: "scn.missing-label", Warning, Inference, "A model or trigger has no label";
    NON_FINITE: "scn.non-finite", Warning, Inference, "A float is infinite or NaN";
    BOOLEAN: "scn.boolean", Warning, Inference, "A boolean is neither 0 nor 1";
    NUL_IN_STRING: "scn.nul-in-string", Warning, Inference, "A string contains NUL";
    UNLISTED_VALUE: "scn.unlisted-value", Warning, Inference, "A trigger, behaviour, render or scene type is not a listed value";
    MISSING_START: "scn.missing-start", Warning, Inference, "An overworld scene has no single-player start point";
    OVERWORLD_WAYPOINTS: "scn.overworld-waypoints", Warning, Inference, "An overworld scene has waypoints";
    WAYPOINT_LINK: "scn.waypoint-link", Warning, Inference, "A link names a waypoint that does not exist";
    GROUP_LINK: "scn.group-link", Warning, Inference, "A compatible group does not exist";
    LIGHT_KIND: "scn.light-kind", Warning, Inference, "A light is not directional, point or spot";
    VOLUME: "scn.volume", Warning, Inference, "A sound's volume is over 100";
    DOORWAY_TARGET: "scn.doorway-target", Warning, Inference, "A doorway's target scene has no matching entry";
}
