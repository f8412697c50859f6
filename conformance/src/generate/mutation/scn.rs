//! Ways to spoil a scene.

use worldcodec::Document;
use worldcodec::scn::{Body, Label, LabelKind, Labels, Scn, Section, WaypointSystem};
use worldcodec::tree::Tree;

use super::{Mutation, append, odd, resolve};

const AMBIENT_LIGHT: &str = r#"{"id": 3, "kind": 2, "color": [1, 1, 1, 1], "flags": 1}"#;

pub(super) fn all() -> Vec<Mutation> {
    [framing(), values(), unknown_layouts(), objects()].into_iter().flatten().collect()
}

fn framing() -> Vec<Mutation> {
    vec![
        odd("bytes-after-end", "Bytes after [EOS] have to be kept.")
            .bytes(|it| append(it, b"\0more"))
            .fires("scn.trailing-bytes", "layout.trailing"),
        odd("no-end", "A scene that ends before [EOS] is cut short.")
            .bytes(|it| it.len().checked_sub(9).map(|len| it.truncate(len)))
            .fires("scn.truncated", "sections"),
        odd("wrong-first-name", "A scene starts with [Scenefile].")
            .bytes(|it| rename(it, "[Scenefile]", "[Scenefilm]"))
            .fires("file.unknown-format", ""),
        odd("unknown-section", "A section has no length, so an unknown one cannot be skipped.")
            .bytes(|it| rename(it, "[Music]", "[Noise]"))
            .fires("scn.unknown-section", "sections[@music]"),
        odd("wrong-case", "Section names are case-sensitive.")
            .bytes(|it| rename(it, "[Music]", "[MUSIC]"))
            .fires("scn.unknown-section", "sections[@music]"),
        odd(
            "section-without-layout",
            "No source has a layout for [Models_v4], so it must not be guessed.",
        )
        .bytes(|it| rename(it, "[Models_v3]", "[Models_v4]"))
        .fires("scn.unsupported-section", "sections[@models]"),
        odd("american-spelling", "The documentation spells [Behaviours] without its u.")
            .bytes(|it| rename(it, "[Behaviours]", "[Behaviors]"))
            .fires("scn.section-spelling", "sections[@behaviours]"),
        odd("samples-v3", "zzio wrote [3DSamples_v3] until 2023, which crashes the game.")
            .bytes(|it| rename(it, "[3DSamples_v2]", "[3DSamples_v3]"))
            .fires("scn.crashing-section", "sections[@samples_3d]"),
        odd(
            "order-reversed",
            "Another order broke backdrops in the game, so that of the input has to be kept.",
        )
        .value(|it| sections(it).map(|all| all.reverse()))
        .fires("scn.section-order", "sections[1]"),
        odd("backdrop-last", "zzio moves the backdrop to the end.")
            .value(|it| move_backdrop_last(sections(it)?))
            .fires("scn.section-order", "sections[*"),
        odd("repeated-section", "The earlier of two sections has to be kept.")
            .value(|it| sections(it).and_then(repeat_first))
            .fires("scn.repeated-section", "sections[1]"),
        odd("no-version", "An absent section must not be made up.")
            .value(|it| it.remove_at(&resolve(it, "sections[@version]")?).ok())
            .fires("scn.missing-section", "sections"),
    ]
}

fn values() -> Vec<Mutation> {
    vec![
        odd("empty-backdrop", "A backdrop with an empty name has to be kept.")
            .set("sections[@backdrop].name", r#""""#),
        odd("cd-padding", "The editor leaves 0xCD in the dataset's padding.")
            .set("sections[@dataset].layout.padding1", "[205, 205]")
            .set("sections[@dataset].layout.padding2", "[205, 205, 205]"),
        odd("cd-music", "The real scene's music is uninitialised memory.")
            .set("sections[@music].track", "3452816845")
            .among("unlisted values"),
        odd("negative-footstep", "The real scene has a footstep of -2.")
            .set("sections[@texture_properties].records[0].footstep", "-2")
            .among("unlisted values"),
        odd("boolean-205", "A boolean keeps its number.")
            .poke("sections[@dataset].can_change_deck", 205)
            .fires("scn.boolean", "sections[@dataset].can_change_deck"),
        odd("boolean-high-bits", "A wide boolean is true whichever bit is set.")
            .poke("sections[@triggers].records[0].flag", 0x100)
            .fires("scn.boolean", "sections[@triggers].records[0].flag"),
        odd("non-ascii-string", "Strings are bytes in no known code page.")
            .set("sections[@version].author", r#""J\u00fcrgen \u0081\u00ff""#),
        odd("nul-in-string", "A string has a length, so NUL does not end it.")
            .set("sections[@backdrop].name", r#""sky\u0000box""#)
            .fires("scn.nul-in-string", "sections[@backdrop].name"),
        odd("nan-payload", "A signalling NaN keeps its payload.")
            .set("sections[@scene_origin].origin[1]", r#""NaN:0x7FA01234""#)
            .fires("scn.non-finite", "sections[@scene_origin].origin[1]"),
        odd("negative-zero", "-0 keeps its sign.").set("sections[@scene_origin].origin[0]", "-0.0"),
        odd("unlisted-trigger", "An unlisted trigger type has to be kept.")
            .set("sections[@triggers].records[0].kind", "99")
            .among("unlisted values")
            .fires("scn.unlisted-value", "sections[@triggers].records[0].kind"),
        odd("unlisted-behaviour", "An unlisted behaviour has to be kept.")
            .set("sections[@behaviours].records[0].kind", "1234")
            .among("unlisted values")
            .fires("scn.unlisted-value", "sections[@behaviours].records[0].kind"),
        odd("unlisted-render-type", "An unlisted render type has to be kept.")
            .set("sections[@fo_models].records[0].render_type", "12")
            .among("unlisted values")
            .fires("scn.unlisted-value", "sections[@fo_models].records[0].render_type"),
        odd("unlisted-scene-type", "An unlisted scene type has to be kept.")
            .set("sections[@dataset].scene_type", "3")
            .among("unlisted values")
            .fires("scn.unlisted-value", "sections[@dataset].scene_type"),
        odd("unlisted-country", "An unlisted country has to be kept.")
            .set("sections[@version].country", "7")
            .among("unlisted values"),
        odd("unlisted-build-type", "An unlisted build type has to be kept.")
            .set("sections[@version].build_type", "9")
            .among("unlisted values"),
        odd("unlisted-render-order", "An unlisted render order has to be kept.")
            .set("sections[@effects_v2].records[0].render_order", "5")
            .among("unlisted values"),
        odd(
            "unexplained-label-kind",
            "The game's scenes have labels of kinds that no source explains.",
        )
        .value(|it| add_label(it, LabelKind(10)))
        .needs(&["scene"])
        .among("unlisted values"),
        odd("unknown-light-flags", "Light flags of unknown meaning have to be kept.")
            .set("sections[@lights].records[0].flags", "4294967295"),
        odd("signed-parameter", "Some trigger parameters are negative.")
            .set("sections[@triggers].records[0].params[3]", "4294967295"),
    ]
}

fn unknown_layouts() -> Vec<Mutation> {
    vec![
        odd("unknown-shape", "An unknown trigger shape leaves the rest undecodable.")
            .poke("sections[@triggers].records[0].shape", 3)
            .fires("scn.unknown-variant", "sections[@triggers].records[0].shape"),
        odd("unknown-effect", "An unknown effect kind leaves the rest undecodable.")
            .poke("sections[@effects_v2].records[0].kind", 2)
            .fires("scn.unknown-variant", "sections[@effects_v2].records[0].kind"),
        odd("dataset-size", "A dataset has 32 or 36 bytes.")
            .poke("sections[@dataset].size", 40)
            .fires("scn.unknown-variant", "sections[@dataset].size"),
        odd("waypoint-zero", "The word after the waypoint version is 0.")
            .poke("sections[@waypoint_system].zero", 1)
            .fires("scn.wrong-marker", "sections[@waypoint_system].zero"),
        odd("waypoint-end", "The waypoint system ends in 0xFFFF.")
            .poke("sections[@waypoint_system].end", 0)
            .fires("scn.wrong-marker", "sections[@waypoint_system].end"),
    ]
}

fn objects() -> Vec<Mutation> {
    vec![
        odd("fog-type", "There is no fog type 4.")
            .set("sections[@misc].fog_type", "4")
            .fires("scn.fog-type", "sections[@misc].fog_type"),
        odd("duplicate-model-id", "Model ids are unique.")
            .set("sections[@models].records[1].id", "3")
            .fires("scn.duplicate-model-id", "sections[@models].records[1].id"),
        odd("duplicate-trigger-id", "Two triggers share an id.")
            .set("sections[@triggers].records[1].id", "3")
            .fires("scn.duplicate-id", "sections[@triggers].records[1].id"),
        odd("duplicate-group-id", "Waypoint group ids are unique.")
            .set("sections[@waypoint_system].groups[1].id", "3")
            .fires("scn.duplicate-group-id", "sections[@waypoint_system].groups[1].id"),
        odd("two-behaviours", "A model has at most one behaviour.")
            .set("sections[@behaviours].records[1].model_id", "3")
            .fires("scn.multiple-behaviours", "sections[@behaviours].records[1].model_id"),
        odd("behaviour-model", "A behaviour's model does not exist.")
            .set("sections[@behaviours].records[0].model_id", "99")
            .fires("scn.behaviour-model", "sections[@behaviours].records[0].model_id"),
        odd("behaviour-wiggle", "A model has both a behaviour and wiggle.")
            .set("sections[@models].records[0].wiggle", "1")
            .fires("scn.behaviour-wiggle", "sections[@behaviours].records[0].model_id"),
        odd("stray-label", "A label names no object.")
            .set("sections[@scene].records[0].id", "99")
            .fires("scn.stray-label", "sections[@scene].records[0]"),
        odd("missing-label", "An object has no label.")
            .set("sections[@scene].records", "[]")
            .fires("scn.missing-label", "sections[@models].records[0]"),
        odd("missing-start", "An overworld scene needs a start point.")
            .set("sections[@dataset].scene_type", "0")
            .value(without_waypoints)
            .set("sections[@triggers].records[0].kind", "5")
            .set("sections[@triggers].records[1].kind", "5")
            .fires("scn.missing-start", "sections[@dataset].scene_type"),
        odd("overworld-waypoints", "Only arenas have waypoints.")
            .set("sections[@dataset].scene_type", "0")
            .set("sections[@triggers].records[0].kind", "1")
            .fires("scn.overworld-waypoints", "sections[@waypoint_system].waypoints"),
        odd("waypoint-link", "A link names no waypoint.")
            .set("sections[@waypoint_system].visible[1][0]", "99")
            .fires("scn.waypoint-link", "sections[@waypoint_system].visible[1][0]"),
        odd("group-link", "A compatible group does not exist.")
            .set("sections[@waypoint_system].groups[0].compatible[0]", "99")
            .fires("scn.group-link", "sections[@waypoint_system].groups[0].compatible[0]"),
        odd("ambient-light", "Readers take an ambient light to have no tail.")
            .set("sections[@lights].records[0]", AMBIENT_LIGHT)
            .fires("scn.light-kind", "sections[@lights].records[0].kind"),
        odd("volume", "A volume is at most 100.")
            .set("sections[@samples_3d].records[0].volume", "101")
            .fires("scn.volume", "sections[@samples_3d].records[0].volume"),
        odd("duplicate-entry", "Two doorways have one entry id.")
            .set("sections[@triggers].records[0].kind", "0")
            .set("sections[@triggers].records[0].params", "[1, 2, 4100, 0]")
            .set("sections[@triggers].records[1].kind", "0")
            .set("sections[@triggers].records[1].params", "[1, 3, 4101, 0]")
            .fires("scn.duplicate-entry", "sections[@triggers].records[1].params[0]"),
        odd("doorway-target", "A doorway leads to an entry that does not exist.")
            .set("sections[@triggers].records[0].kind", "0")
            .set("sections[@triggers].records[0].params", "[1, 999, 5, 0]")
            .set("sections[@dataset].scene_id", "5")
            .fires("scn.doorway-target", "sections[@triggers].records[0].params[1]"),
    ]
}

fn scene(document: &mut Document) -> Option<&mut Scn> {
    if let Document::Scn(scene) = document { Some(scene) } else { None }
}

fn sections(document: &mut Document) -> Option<&mut Vec<Section>> {
    scene(document).map(|scene| &mut scene.sections)
}

fn without_waypoints(document: &mut Document) -> Option<()> {
    if let Some(system) = scene(document)?.get_mut::<WaypointSystem>() {
        (system.waypoints, system.visible) = Default::default();
    }
    Some(())
}

fn move_backdrop_last(sections: &mut [Section]) -> Option<()> {
    let at = sections.iter().position(|section| matches!(section.body, Body::Backdrop(_)))?;
    sections[at..].rotate_left(1);
    Some(())
}

fn repeat_first(sections: &mut Vec<Section>) -> Option<()> {
    sections.first().cloned().map(|first| sections.insert(1, first))
}

fn add_label(document: &mut Document, kind: LabelKind) -> Option<()> {
    let mut label = Label::default();
    (label.id, label.kind) = (1, kind);
    scene(document)?.get_mut::<Labels>().map(|labels| labels.records.push(label))
}

/// Replaces a section's name, and the length ahead of it.
fn rename(bytes: &mut Vec<u8>, from: &str, to: &str) -> Option<()> {
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes())?;
    let name = [&(to.len() as u32).to_le_bytes(), to.as_bytes()].concat();
    bytes.splice(at.checked_sub(4)?..at + from.len(), name);
    Some(())
}
