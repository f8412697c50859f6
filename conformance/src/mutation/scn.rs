//! Ways to spoil a scene.

use serde_json::Value;

use super::Change::*;
use super::mutations;
use super::wdl::append;

mutations! {
    "bytes-after-end", "Bytes after [EOS] have to be kept.": [Bytes(|it| append(it, b"\0more"))] => "scn.trailing-bytes" at "layout.trailing";
    "no-end", "A scene that ends before [EOS] is cut short.": [Bytes(|it| it.len().checked_sub(9).map(|len| it.truncate(len)))] => "scn.truncated" at "sections";
    "wrong-first-name", "A scene starts with [Scenefile].": [Bytes(|it| rename(it, "[Scenefile]", "[Scenefilm]"))] => "file.unknown-format" at "";
    "unknown-section", "A section has no length, so an unknown one cannot be skipped.": [Bytes(|it| rename(it, "[Music]", "[Noise]"))] => "scn.unknown-section" at "sections[@music]";
    "wrong-case", "Section names are case-sensitive.": [Bytes(|it| rename(it, "[Music]", "[MUSIC]"))] => "scn.unknown-section" at "sections[@music]";
    "section-without-layout", "No source has a layout for [Models_v4], so it must not be guessed.": [Bytes(|it| rename(it, "[Models_v3]", "[Models_v4]"))] => "scn.unsupported-section" at "sections[@models]";
    "american-spelling", "The documentation spells [Behaviours] without its u.": [Bytes(|it| rename(it, "[Behaviours]", "[Behaviors]"))] => "scn.section-spelling" at "sections[@behaviours]";
    "samples-v3", "zzio wrote [3DSamples_v3] until 2023, which crashes the game.": [Bytes(|it| rename(it, "[3DSamples_v2]", "[3DSamples_v3]"))] => "scn.crashing-section" at "sections[@samples_3d]";
    "order-reversed", "zzio's authors report that another order broke backdrops, so the input's has to be kept.": [Tree(|it| sections(it).map(|all| all.reverse()))] => "scn.section-order" at "sections[1]";
    "backdrop-last", "zzio moves the backdrop to the end.": [Tree(|it| sections(it)?.get_mut(2..).filter(|rest| !rest.is_empty()).map(|rest| rest.rotate_left(1)))] => "scn.section-order" at "sections[*";
    "repeated-section", "The earlier of two sections has to be kept.": [Tree(|it| sections(it).and_then(|all| all.first().cloned().map(|first| all.insert(1, first))))] => "scn.repeated-section" at "sections[1]";
    "no-version", "An absent section must not be made up.": [Tree(|it| sections(it).map(|all| all.retain(|section| section["type"] != "version")))] => "scn.missing-section" at "sections";
    "empty-backdrop", "A backdrop with an empty name has to be kept.": [Set("sections[@backdrop].name", r#""""#)];
    "cd-padding", "The editor leaves 0xCD in the dataset's padding.": [Set("sections[@dataset].layout.padding1", "[205, 205]"), Set("sections[@dataset].layout.padding2", "[205, 205, 205]")];
    "cd-music", "The real scene's music is uninitialised memory.": [Set("sections[@music].track", "3452816845")];
    "negative-footstep", "The real scene has a footstep of -2.": [Set("sections[@texture_properties].records[0].footstep", "-2")];
    "boolean-205", "A boolean keeps its number.": [Poke("sections[@dataset].can_change_deck", 205)] => "scn.boolean" at "sections[@dataset].can_change_deck";
    "boolean-high-bits", "A wide boolean is true whichever bit is set.": [Poke("sections[@triggers].records[0].flag", 0x100)] => "scn.boolean" at "sections[@triggers].records[0].flag";
    "non-ascii-string", "Strings are bytes in no known code page.": [Set("sections[@version].author", r#""J\u00fcrgen \u0081\u00ff""#)];
    "nul-in-string", "A string has a length, so NUL does not end it.": [Set("sections[@backdrop].name", r#""sky\u0000box""#)] => "scn.nul-in-string" at "sections[@backdrop].name";
    "nan-payload", "A signalling NaN keeps its payload.": [Set("sections[@scene_origin].origin[1]", r#""NaN:0x7FA01234""#)] => "scn.non-finite" at "sections[@scene_origin].origin[1]";
    "negative-zero", "-0 keeps its sign.": [Set("sections[@scene_origin].origin[0]", "-0.0")];
    "unlisted-trigger", "An unlisted trigger type has to be kept.": [Set("sections[@triggers].records[0].kind", "99")] => "scn.unlisted-value" at "sections[@triggers].records[0].kind";
    "unlisted-behaviour", "An unlisted behaviour has to be kept.": [Set("sections[@behaviours].records[0].kind", "1234")] => "scn.unlisted-value" at "sections[@behaviours].records[0].kind";
    "unlisted-render-type", "An unlisted render type has to be kept.": [Set("sections[@fo_models].records[0].render_type", "12")] => "scn.unlisted-value" at "sections[@fo_models].records[0].render_type";
    "unlisted-scene-type", "An unlisted scene type has to be kept.": [Set("sections[@dataset].scene_type", "3")] => "scn.unlisted-value" at "sections[@dataset].scene_type";
    "unlisted-country", "An unlisted country or build type has to be kept.": [Set("sections[@version].country", "7"), Set("sections[@version].build_type", "9")];
    "unlisted-render-order", "An unlisted render order has to be kept.": [Set("sections[@effects_v2].records[0].render_order", "5")];
    "unexplained-label-kind", "The game's scenes have labels of kinds that no source explains.": [Tree(|it| sections(it)?.iter_mut().find(|it| it["type"] == "scene")?["records"].as_array_mut().map(|all| all.push(serde_json::json!({"label": "", "id": 1, "kind": 10}))))];
    "unknown-light-flags", "Light flags of unknown meaning have to be kept.": [Set("sections[@lights].records[0].flags", "4294967295")];
    "signed-parameter", "Some trigger parameters are negative.": [Set("sections[@triggers].records[0].params[3]", "4294967295")];
    "unknown-shape", "An unknown trigger shape leaves the rest undecodable.": [Poke("sections[@triggers].records[0].shape", 3)] => "scn.unknown-variant" at "sections[@triggers].records[0].shape";
    "unknown-effect", "An unknown effect kind leaves the rest undecodable.": [Poke("sections[@effects_v2].records[0].kind", 2)] => "scn.unknown-variant" at "sections[@effects_v2].records[0].kind";
    "dataset-size", "A dataset has 32 or 36 bytes.": [Poke("sections[@dataset].size", 40)] => "scn.unknown-variant" at "sections[@dataset].size";
    "waypoint-zero", "The word after the waypoint version is 0.": [Poke("sections[@waypoint_system].zero", 1)] => "scn.wrong-marker" at "sections[@waypoint_system].zero";
    "waypoint-end", "The waypoint system ends in 0xFFFF.": [Poke("sections[@waypoint_system].end", 0)] => "scn.wrong-marker" at "sections[@waypoint_system].end";
    "fog-type", "There is no fog type 4.": [Set("sections[@misc].fog_type", "4")] => "scn.fog-type" at "sections[@misc].fog_type";
    "duplicate-model-id", "Model ids are unique.": [Set("sections[@models].records[1].id", "3")] => "scn.duplicate-model-id" at "sections[@models].records[1].id";
    "duplicate-trigger-id", "Two triggers share an id.": [Set("sections[@triggers].records[1].id", "3")] => "scn.duplicate-id" at "sections[@triggers].records[1].id";
    "duplicate-group-id", "Waypoint group ids are unique.": [Set("sections[@waypoint_system].groups[1].id", "3")] => "scn.duplicate-group-id" at "sections[@waypoint_system].groups[1].id";
    "two-behaviours", "A model has at most one behaviour.": [Set("sections[@behaviours].records[1].model_id", "3")] => "scn.multiple-behaviours" at "sections[@behaviours].records[1].model_id";
    "behaviour-model", "A behaviour's model does not exist.": [Set("sections[@behaviours].records[0].model_id", "99")] => "scn.behaviour-model" at "sections[@behaviours].records[0].model_id";
    "behaviour-wiggle", "A model has both a behaviour and wiggle.": [Set("sections[@models].records[0].wiggle", "1")] => "scn.behaviour-wiggle" at "sections[@behaviours].records[0].model_id";
    "stray-label", "A label names no object.": [Set("sections[@scene].records[0].id", "99")] => "scn.stray-label" at "sections[@scene].records[0]";
    "missing-label", "An object has no label.": [Set("sections[@scene].records", "[]")] => "scn.missing-label" at "sections[@models].records[0]";
    "missing-start", "An overworld scene needs a start point.": [Set("sections[@dataset].scene_type", "0"), Set("sections[@triggers].records[0].kind", "5"), Set("sections[@triggers].records[1].kind", "5")] => "scn.missing-start" at "sections[@dataset].scene_type";
    "overworld-waypoints", "Only arenas have waypoints.": [Set("sections[@dataset].scene_type", "0")] => "scn.overworld-waypoints" at "sections[@waypoint_system].waypoints";
    "waypoint-link", "A link names no waypoint.": [Set("sections[@waypoint_system].visible[1][0]", "99")] => "scn.waypoint-link" at "sections[@waypoint_system].visible[1][0]";
    "group-link", "A compatible group does not exist.": [Set("sections[@waypoint_system].groups[0].compatible[0]", "99")] => "scn.group-link" at "sections[@waypoint_system].groups[0].compatible[0]";
    "ambient-light", "Readers take an ambient light to have no tail.": [Set("sections[@lights].records[0]", r#"{"id": 3, "kind": 2, "color": [1, 1, 1, 1], "flags": 1}"#)] => "scn.light-kind" at "sections[@lights].records[0].kind";
    "volume", "A volume is at most 100.": [Set("sections[@samples_3d].records[0].volume", "101")] => "scn.volume" at "sections[@samples_3d].records[0].volume";
    "doorway-target", "A doorway leads to an entry that does not exist.": [Set("sections[@triggers].records[0].kind", "0"), Set("sections[@triggers].records[0].params", "[1, 999, 5, 0]"), Set("sections[@dataset].scene_id", "5")] => "scn.doorway-target" at "sections[@triggers].records[0].params[1]";
}

fn sections(tree: &mut Value) -> Option<&mut Vec<Value>> {
    tree["sections"].as_array_mut()
}

/// Replaces a section's name, and the length ahead of it.
fn rename(bytes: &mut Vec<u8>, from: &str, to: &str) -> Option<()> {
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes())?;
    let name = [&(to.len() as u32).to_le_bytes(), to.as_bytes()].concat();
    bytes.splice(at.checked_sub(4)?..at + from.len(), name);
    Some(())
}
