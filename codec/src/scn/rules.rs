//! The contracts of a scene. One real file cannot prove a rule, so most are warnings.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "scn.truncated", Error, RealFiles, "The file ends before [EOS], or a length or count exceeds what remains",
        why: "The rest of the scene is lost. Sections have no length, so one wrong count has the \
            same effect.",
        basis: "The real scene ends in [EOS], with every count exact.",
        remedy: "Restore the file, or mend the writer. `worldcodec explain` shows the fields up \
            to the failure.";
    UNKNOWN_SECTION: "scn.unknown-section", Error, Implementation, "A section's name is unknown",
        why: "Sections have no length, so nothing after it can be read.",
        basis: "The names are those of zzio, zzdocs and zanzarah-tools.",
        remedy: "Correct the name, whose case matters. If it is garbage, the section before it \
            has the wrong size.";
    UNSUPPORTED_SECTION: "scn.unsupported-section", Error, Inference, "A section's name is known, but its layout is not",
        why: "Sections have no length, so nothing after it can be read. The scene may be sound.",
        basis: "zzdocs names the section, and no source has its layout.",
        remedy: "Write the scene with the current version of that section, such as [Models_v3].";
    UNKNOWN_VARIANT: "scn.unknown-variant", Error, Implementation, "A trigger's shape, an effect's kind or the dataset's size has no known layout",
        why: "The value decides the record's size, so nothing after it can be read.",
        basis: "The known values are those of zzio and zzdocs.",
        remedy: "Correct the value. If it is garbage, a record before it has the wrong size.";
    WRONG_MARKER: "scn.wrong-marker", Error, Implementation, "The waypoint system's zero or end marker is wrong",
        why: "The waypoints before it were probably misread.",
        basis: "zzio checks both markers, and the real scene has them.",
        remedy: "Restore the file, or mend the writer. zzio has written group lists without \
            their count.";
    UNENCODABLE: "scn.unencodable", Error, Inference, "An edited value has no encoding, such as a sphere without a radius",
        why: "The value cannot be written.",
        basis: "The layout has no place for it.",
        remedy: "Give the record just the fields that its shape or kind has.";
    DUPLICATE_MODEL_ID: "scn.duplicate-model-id", Error, Implementation, "Two models have the same id",
        why: "Behaviours and save games refer to a model by its id.",
        basis: "zzre throws on it.",
        remedy: "Give the newer model an unused id. Never renumber the others.";
    MULTIPLE_BEHAVIOURS: "scn.multiple-behaviours", Error, Implementation, "A model has more than one behaviour",
        why: "It is not defined which of them the model gets.",
        basis: "zzre throws on it.",
        remedy: "Remove all but one.";
    FOG_TYPE: "scn.fog-type", Error, Implementation, "The fog type is over 3",
        why: "The fog has no known formula.",
        basis: "zzre throws on it.",
        remedy: "Set `fog_type` to `none`, `linear`, `exponential` or `squared_exponential`.";
    DUPLICATE_GROUP_ID: "scn.duplicate-group-id", Error, Implementation, "Two waypoint groups have the same id",
        why: "Waypoints refer to a group by its id.",
        basis: "zzio's reader throws on it.",
        remedy: "Give one group an unused id, or merge the two.";
    CRASHING_SECTION: "scn.crashing-section", Error, Implementation, "A section is named [3DSamples_v3], which crashes the game",
        why: "The game crashes on loading the scene.",
        basis: "zzio wrote this name from 2018 to May 2023. Its pull request 233 cured crashes \
            by changing the name alone.",
        remedy: "Run `worldcodec fix`, which names it [3DSamples_v2].";
    REPEATED_SECTION: "scn.repeated-section", Warning, Implementation, "A section occurs more than once",
        why: "Readers may keep only one copy, so an edit to the other is lost.",
        basis: "In zzio the last copy counts. The real scene repeats none.",
        remedy: "Merge the copies.";
    SECTION_ORDER: "scn.section-order", Warning, Implementation, "The sections are not in the editor's order",
        why: "The backdrop may break.",
        basis: "zzio's pull request 233 reports that of a writer with another order. The exact \
            rule is unknown.",
        remedy: "Run `worldcodec fix`.";
    SECTION_SPELLING: "scn.section-spelling", Warning, Implementation, "A section's name is not spelt as in the game's files",
        why: "The game may not know the name.",
        basis: "The spelling is from zzdocs or zanzarah-tools, and the real scene has another.",
        remedy: "Run `worldcodec fix`.";
    MISSING_SECTION: "scn.missing-section", Warning, Inference, "Version, Misc or Dataset is missing",
        why: "Misc names the scene's geometry and Dataset its id, so the game may not load it.",
        basis: "The real scene has all three.",
        remedy: "Copy the section from a like scene, and correct its fields.";
    TRAILING_BYTES: "scn.trailing-bytes", Warning, Implementation, "Bytes follow [EOS]",
        why: "They may be sections that no reader reaches.",
        basis: "zzio stops at [EOS], and the real scene ends there.",
        remedy: "Run `worldcodec fix`.";
    DUPLICATE_ID: "scn.duplicate-id", Warning, Inference, "Two records of one section have the same id",
        why: "Scripts, labels and save games refer to records by id, and may get the wrong one.",
        basis: "Ids are unique in each section of the real scene.",
        remedy: "Give the newer record an unused id. Never renumber the others.";
    BEHAVIOUR_MODEL: "scn.behaviour-model", Warning, Inference, "A behaviour's model does not exist",
        why: "The behaviour does nothing, or a reader fails to find its model.",
        basis: "In the real scene every behaviour has its model.",
        remedy: "Remove the behaviour, or correct its `model_id`.";
    BEHAVIOUR_WIGGLE: "scn.behaviour-wiggle", Warning, Inference, "A model has both a behaviour and wiggle",
        why: "Both move the model, and it is not known which wins.",
        basis: "No model of the real scene has both.",
        remedy: "Set `wiggle` to 0, or remove the behaviour.";
    STRAY_LABEL: "scn.stray-label", Warning, Inference, "A label names no object, or one that already has a label",
        why: "An object was probably removed or renumbered without its label.",
        basis: "In the real scene labels and objects match one to one.",
        remedy: "Remove the label from the section `scene`.";
    MISSING_LABEL: "scn.missing-label", Warning, Inference, "A model or trigger has no label",
        why: "The object was probably added without its label. Whether the game needs one is \
            unknown.",
        basis: "In the real scene labels and objects match one to one.",
        remedy: "Run `worldcodec fix`, which adds an empty label.";
    NON_FINITE: "scn.non-finite", Warning, Inference, "A float is infinite or NaN",
        why: "The object has no place or size, and comparisons with it fail.",
        basis: "Every float of the real scene is finite.",
        remedy: "Set the field to a number.";
    BOOLEAN: "scn.boolean", Warning, Inference, "A boolean is neither 0 nor 1",
        why: "Readers may disagree on it, and it can be a sign of shifted fields.",
        basis: "Every boolean of the real scene is 0 or 1.",
        remedy: "Run `worldcodec fix`.";
    NUL_IN_STRING: "scn.nul-in-string", Warning, Inference, "A string contains NUL",
        why: "A reader that uses C strings cuts it short, and zzio drops the NUL.",
        basis: "No string of the real scene has one.",
        remedy: "Take the NUL out. A string has a length, and no terminator.";
    UNLISTED_VALUE: "scn.unlisted-value", Warning, Inference, "A trigger, behaviour, render or scene type is not a listed value",
        why: "It is not known what the game does with it, and zzio rewrites it as 0xFFFFFFFF.",
        basis: "The lists are zzio's, and the real scene keeps to them.",
        remedy: "Use a value that the format's reference lists.";
    MISSING_START: "scn.missing-start", Warning, Inference, "An overworld scene has no single-player start point",
        why: "A player who enters by no doorway may have nowhere to stand.",
        basis: "The real scene has one.",
        remedy: "Add a trigger of the kind `singleplayer_startpoint`.";
    OVERWORLD_WAYPOINTS: "scn.overworld-waypoints", Warning, Inference, "An overworld scene has waypoints",
        why: "Waypoints serve arenas, so the scene's type may be wrong.",
        basis: "The real scene, of the overworld, has none.",
        remedy: "Remove the waypoints, or correct the scene's type.";
    WAYPOINT_LINK: "scn.waypoint-link", Warning, Inference, "A link names a waypoint that does not exist",
        why: "A search for a path may fail there.",
        basis: "It follows from what the field means. No real scene with waypoints was \
            available.",
        remedy: "Remove the link, or add the waypoint.";
    GROUP_LINK: "scn.group-link", Warning, Inference, "A compatible group does not exist",
        why: "A search for a path may fail there.",
        basis: "It follows from what the field means. No real scene with waypoints was \
            available.",
        remedy: "Remove the id from the list, or add the group.";
    LIGHT_KIND: "scn.light-kind", Warning, Inference, "A light is not directional, point or spot",
        why: "The size of such a light is unverified, so the game may misread what follows.",
        basis: "Other implementations give the fields of those three kinds only. The real scene \
            has no light.",
        remedy: "Use one of those kinds.";
    VOLUME: "scn.volume", Warning, Inference, "A sound's volume is over 100",
        why: "The sound may be clipped, or not play.",
        basis: "Descriptions of the format give the range as 0 to 100. The real scene has no \
            sound.",
        remedy: "Set `volume` to at most 100.";
    DOORWAY_TARGET: "scn.doorway-target", Warning, Inference, "A doorway's target scene has no matching entry",
        why: "A player who walks through has nowhere to arrive.",
        basis: "zzre throws on entering such a doorway. No pair of real scenes was available.",
        remedy: "Set the doorway's second parameter to the first of a doorway, elevator or rune \
            target in the target scene.";
    DUPLICATE_ENTRY: "scn.duplicate-entry", Warning, Inference, "Two doorways have the same entry id",
        why: "A doorway names the entry that it leads to by this id, so a player can arrive at \
            only one of the two.",
        basis: "It follows from how zzre finds an entry. The real scene has no repeat.",
        remedy: "Change the first parameter of one, and the second of each doorway that should \
            lead to it.";
}
