use serde_json::{Value, json};

use super::Flaw::*;
use super::{allocate, broken, everywhere, find, forget, items, remove, set_word, word};

const END: &[u8] = b"\x05\0\0\0[EOS]";

broken! { Scn;
    drops_empty_sections: Respelt = Rewrites(|scene| sections(scene).retain(|it| it["records"] != json!([])));
    makes_up_a_backdrop: Respelt = Rewrites(|scene| if of_type(scene, "backdrop").next().is_none() {
        sections(scene).push(json!({"type": "backdrop", "name": ""}));
    });
    moves_the_backdrop_first: Damaged = Rewrites(|scene| sections(scene).sort_by_key(|it| it["type"] != "backdrop"));
    merges_repeated_sections: Damaged = Rewrites(|scene| {
        let mut seen = std::collections::HashSet::new();
        sections(scene).retain(|section| seen.insert(section["type"].to_string()));
    });
    loses_bytes_after_the_end: Respelt = Rewrites(|scene| forget(scene, "trailing"));
    zeroes_padding: Respelt = Rewrites(|scene| of_type(scene, "dataset").for_each(|it| drop(remove(it, "layout"))));
    writes_every_true_as_1: Respelt = Rewrites(|scene| records(scene, "triggers").for_each(|it| drop(remove(it, "layout"))));
    turns_unlisted_kinds_to_all_ones: Damaged = Rewrites(|scene| {
        records(scene, "triggers").filter(|it| it["kind"].is_number()).for_each(|it| it["kind"] = u32::MAX.into());
    });
    reads_a_float_as_an_integer: Damaged = Rewrites(|scene| {
        of_type(scene, "misc").for_each(|misc| misc["far_clip"] = misc["far_clip"].as_f64().map(f64::trunc).into());
    });
    quiets_nans: Damaged = Rewrites(|scene| everywhere(scene, |value| {
        if value.as_str().is_some_and(|text| text.starts_with("NaN:")) {
            *value = "NaN".into();
        }
    }));
    writes_v2_effects_under_the_old_name: Damaged = Miswrites(|file| {
        if let Some(at) = find(file, b"[Effects_v2]").filter(|at| word(file, at + 12) != Some(0)) {
            file.drain(at + 8..at + 11);
            set_word(file, at - 4, "[Effects]".len());
        }
    });
    ignores_the_waypoint_version: Damaged = Miswrites(|file| {
        find(file, b"[WaypointSystem]").into_iter().for_each(|at| set_word(file, at + 16, 6));
    });
    takes_a_box_corner_for_a_size: Misread = Misreads(|scene| {
        for trigger in records(scene, "triggers").filter(|it| it["shape"] == "box") {
            let sum = |axis: usize| Some(trigger["position"][axis].as_f64()? + trigger["box_end"][axis].as_f64()?);
            trigger["box_end"] = json!([sum(0), sum(1), sum(2)]);
        }
    });
    reads_colours_as_bgra: Misread = Misreads(|scene| {
        records(scene, "models").for_each(|model| model["color"].as_array_mut().unwrap().swap(0, 2));
    });
    encodes_strings_as_utf8: Damaged = Misencodes(|scene| everywhere(scene, |value| {
        if let Some(text) = value.as_str() {
            *value = text.bytes().map(char::from).collect::<String>().into();
        }
    }));
    stops_at_old_effects: Refused = Refuses(|scene| of_type(scene, "effects").next().is_some());
    stops_at_an_unlisted_behaviour: Refused = Refuses(|scene| records(scene, "behaviours").any(|it| it["kind"].is_number()));
    follows_a_behaviour_to_no_model: Crashed = Panics(|scene| {
        let models: Vec<_> = records(scene, "models").map(|model| model["id"].take()).collect();
        records(scene, "behaviours").any(|behaviour| !models.contains(&behaviour["model_id"]))
    });
    accepts_a_missing_end: Accepted = Prepares(|file| if find(file, END).is_none() { file.extend(END) });
    believes_a_record_count: Crashed = Prepares(|file| allocate(find(file, b"[Triggers]").and_then(|at| word(file, at + 10))));
    leaves_a_removed_models_label: Damaged = Misedits(|before, after| {
        let old = before["sections"].as_array().unwrap().iter().find(|it| it["type"] == "scene");
        for (labels, old) in of_type(after, "scene").zip(old) {
            if items(labels, "records").count() < old["records"].as_array().unwrap().len() {
                *labels = old.clone();
            }
        }
    });
    overlooks_duplicate_model_ids: Accepted = Overlooks("scn.duplicate-model-id");
}

fn sections(scene: &mut Value) -> &mut Vec<Value> {
    scene["sections"].as_array_mut().unwrap()
}

fn of_type<'a>(scene: &'a mut Value, name: &'a str) -> impl Iterator<Item = &'a mut Value> {
    items(scene, "sections").filter(move |section| section["type"] == name)
}

fn records<'a>(scene: &'a mut Value, name: &'a str) -> impl Iterator<Item = &'a mut Value> {
    of_type(scene, name).flat_map(|section| items(section, "records"))
}
