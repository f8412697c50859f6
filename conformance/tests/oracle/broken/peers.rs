//! The faults of libeq, zzio and wowlib, each made anew from our codec. Each has to be a cause of
//! its own, also in an implementation that has a shallow fault in every file.

use serde_json::{Value, json};
use worldcodec::Format;
use worldcodec_conformance::Edit;
use worldcodec_conformance::oracle::{Answer, Implementation, Input, Op, Problem, Runner, Verdict};

use super::Flaw::{self, *};
use super::{everywhere, find, forget, items, remove, set_word, word};
use crate::SUITE;

/// A flaw behind a harmless habit that touches nearly every file.
struct Masked(Flaw);

fn habit(input: Input<'_>) -> Answer<Vec<u8>> {
    match input.format {
        Format::Wld => Miswrites(|file| set_word(file, 16, 0x680D4)),
        Format::Scn => Rewrites(|scene| {
            sections(scene).retain(|section| section["records"] != json!([]));
            sections(scene).push(json!({"type": "effects", "records": []}));
        }),
        _ => Miswrites(|file| file.extend([0; 8])),
    }
    .roundtrip(input)
}

impl Implementation for Masked {
    fn name(&self) -> String {
        "broken twice".into()
    }

    fn ops(&self) -> Vec<Op> {
        self.0.ops()
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.0.roundtrip(Input::new(input.format, input.expansion, &habit(input)?))
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        self.0.decode(Input::new(input.format, input.expansion, &habit(input)?))
    }

    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        let mut problems = self.0.validate(input)?;
        problems.push(Problem::warning());
        Ok(problems)
    }

    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        habit(Input::new(input.format, input.expansion, &self.0.edit(input, edits)?))
    }
}

#[track_caller]
fn assert_named(format: Format, cause: &str, subject: &mut dyn Implementation) {
    let mut causes = std::collections::BTreeSet::new();
    for case in SUITE.iter().filter(|case| case.format == format) {
        let checks = Runner::new().run_cases(subject, [case]).checks.into_iter();
        let failed = checks.filter(|check| check.verdict == Verdict::Failed);
        causes.extend(failed.flat_map(|check| crate::names(&check.fault.unwrap())));
        if causes.contains(cause) {
            return;
        }
    }
    panic!("{} has no {cause:?} among {causes:#?}", subject.name());
}

macro_rules! named {
    ($format:ident; $($name:ident: $cause:literal = $flaw:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_named(Format::$format, $cause, &mut $flaw);
            assert_named(Format::$format, $cause, &mut Masked($flaw));
        }
    )*};
}

named! { Wld;
    a_bitmap_gains_four_bytes: "fragments[bitmap_info] grows" = Miswrites(|file| bodies(file, 0x03, |body| {
        if word(body, 4) == Some(0) && body.len() == 10 + usize::from(body[8]) { body.extend([0; 4]) }
    }));
    a_mesh_with_an_odd_number_of_ops_gains_four_bytes: "fragments[mesh] grows" = Miswrites(|file| bodies(file, 0x36, |body| {
        let count = |at: usize| usize::from(body[at]);
        if body.len() > 96 && count(92) % 2 == 1 && (6 * count(76) + 3 * count(80) + 6 * count(92)) % 4 == 3 { body.extend([0; 4]) }
    }));
    a_trailer_is_added: "layout.trailer" = Rewrites(|file| forget(file, "trailer"));
    a_sprite_of_14_bytes_is_respelt: "fragments[simple_sprite].layout.padding" = Miswrites(|file| bodies(file, 0x05, |body| body.truncate(12)));
    garbage_in_the_pool_is_lost: "layout.string_padding" = Rewrites(|file| forget(file, "string_padding"));
    a_second_nul_is_lost: "fragments[bitmap_info].layout.files" = Rewrites(|file| fragments(file, "bitmap_info", |it| forget(it, "files")));
    garbage_in_a_mesh_is_lost: "fragments[mesh].layout.padding" = Rewrites(|file| fragments(file, "mesh", |it| forget(it, "padding")));
    a_pool_is_padded_but_keeps_its_size: "string_pool_size" = Miswrites(|file| {
        let size = word(file, 20).unwrap();
        file.splice(28 + size..28 + size, vec![0; size.next_multiple_of(4) - size]);
    });
    a_centre_is_misread: "fragments[float_mesh].center" = Misreads(|file| fragments(file, "float_mesh", |it| it["center"] = json!([0.0, 0.0, it["center"][0]])));
    names_after_a_non_ascii_one_are_lost: "names after one that is not ASCII" = Misreads(|file| {
        let later = items(file, "fragments").skip_while(|it| it["name"].to_string().is_ascii()).skip(1);
        later.for_each(|it| it["name"] = Value::Null);
    });
    the_new_versions_uvs_are_cut: "fragments[mesh] is cut short" = Miswrites(|file| if word(file, 4) == Some(0x1000_C800) {
        bodies(file, 0x36, |body| body.truncate(body.len() - 4 * usize::from(*body.get(78).unwrap_or(&0))));
    });
}

named! { Scn;
    effects_are_written_twice: "sections[effects] is added" = Miswrites(|file| {
        let (Some(start), Some(end)) = (find(file, b"[Effects_v2]"), find(file, b"\x07\0\0\0[Scene]")) else { return };
        if let Some(last) = find(file, b"\x05\0\0\0[EOS]").filter(|_| start + 16 < end) {
            let again = [b"\x09\0\0\0[Effects]", &file[start + 12..end]].concat();
            file.splice(last..last, again);
        }
    });
    a_count_of_the_waypoints_is_not_written: "sections[waypoint_system] is unreadable" = Miswrites(|file| {
        if let Some(at) = find(file, b"[WaypointSystem]").filter(|at| word(file, at + 16) == Some(6)) {
            file.drain(at + 48..at + 52);
        }
    });
    unlisted_values_become_all_ones: "unlisted values of sections[behaviours].records[].kind" = Rewrites(|scene| {
        records(scene, "behaviours", |it| if it["kind"].is_number() { it["kind"] = u32::MAX.into() });
    });
    a_spot_lights_radius_changes: "sections[lights].records[].radius" = Rewrites(|scene| records(scene, "lights", |it| {
        if it["kind"] == "spot" { it["radius"] = ((it["radius"].as_f64().unwrap() as f32).to_bits() as f32).into() }
    }));
    unknown_words_are_zeroed: "sections[effects_v2].records[].unknown" = Rewrites(|scene| records(scene, "effects_v2", |it| {
        everywhere(&mut it["unknown"], |word| if word.is_number() { *word = 0.into() });
    }));
    padding_is_zeroed: "sections[dataset].layout.padding1" = Rewrites(|scene| sections(scene).iter_mut().for_each(|it| forget(it, "padding1")));
    a_short_dataset_grows: "sections[dataset].unknown4" = Rewrites(|scene| {
        sections(scene).iter_mut().filter(|it| it["type"] == "dataset" && it["unknown4"].is_null()).for_each(|it| it["unknown4"] = false.into());
    });
    the_backdrop_moves_last: "sections[backdrop] moves" = Rewrites(|scene| sections(scene).sort_by_key(|it| it["type"] == "backdrop"));
}

named! { Wdl;
    tiles_out_of_order_are_swapped: "tiles trade places" = Miswrites(|file| {
        let Some(table) = find(file, b"FOAM").map(|at| at + 8).filter(|at| at + 0x4000 <= file.len()) else { return };
        let slots: Vec<_> = (table..table + 0x4000).step_by(4).filter(|&at| word(file, at) != Some(0)).collect();
        let mut offsets: Vec<_> = slots.iter().filter_map(|&at| word(file, at)).collect();
        offsets.sort_unstable();
        slots.into_iter().zip(offsets).for_each(|(at, offset)| set_word(file, at, offset));
    });
    an_insertion_leaves_a_mask_at_its_rank: "masks trade places, after insert_tile" = Misedits(|before, after| masks_by_rank(before, after, "ocean"));
    a_removal_leaves_a_mask_at_its_rank: "masks trade places, after remove_tile" = Misedits(|before, after| masks_by_rank(before, after, "occlusion"));
    a_rebuild_drops_empty_lists: "an empty chunk is lost" = Misedits(|_, after| after["layout"] = json!({"chunks": ["MVER", "MAOF"]}));
    a_rebuild_drops_modf: "wdl.header-order" = Misstamps(|_, file| {
        let Some(at) = find(file, b"FDOM\0\0\0\0FOAM").filter(|_| find(file, b".wmo").is_some()) else { return };
        file.drain(at..at + 8);
        for slot in (at + 8..at + 8 + 0x4000).step_by(4) {
            word(file, slot).into_iter().for_each(|offset| set_word(file, slot, offset.saturating_sub(8)));
        }
    });
    a_first_building_follows_the_tiles: "wdl.late-buildings" = Misedits(|before, after| {
        if before["wmo_paths"].is_null() && after["wmo_paths"].is_array() {
            after["layout"]["order"] = json!(["MVER", "MAOF", "MARE 31 40", "MAHO 31 40", "MARE 32 40", "MAHO 32 40", "MWMO", "MWID", "MODF"]);
        }
    });
    the_version_is_not_checked: "wdl.version" = Overlooks("wdl.version");
    extent_counts_are_not_checked: "wdl.extent-count" = Overlooks("wdl.extent-count");
    name_indices_are_not_checked: "wdl.name-index" = Overlooks("wdl.name-index");
}

#[test]
fn a_cut_chunk_whose_id_is_no_text_is_tried() {
    let mut flaw =
        Prepares(|file| assert!(!file.ends_with(b"\x80\x80\x80\x80\x01\0\0\0"), "not UTF-8"));
    let report = Runner::new().named("wdl/wotlk/odd/*").run_cases(&mut flaw, SUITE.iter());
    assert_eq!(report.count(Verdict::Failed), 1, "{report}");
}

/// Changes the body of each fragment of a type, and puts its size right.
fn bodies(file: &mut Vec<u8>, type_id: usize, change: fn(&mut Vec<u8>)) {
    let mut at = 28 + word(file, 20).unwrap();
    for _ in 0..word(file, 8).unwrap() {
        let mut body: Vec<_> = file.drain(at + 8..at + 8 + word(file, at).unwrap()).collect();
        if word(file, at + 4) == Some(type_id) {
            change(&mut body);
        }
        set_word(file, at, body.len());
        at += 8 + body.len();
        file.splice(at - body.len()..at - body.len(), body);
    }
}

fn fragments(file: &mut Value, name: &str, change: fn(&mut Value)) {
    items(file, "fragments").filter(|fragment| fragment["type"] == name).for_each(change);
}

fn sections(scene: &mut Value) -> &mut Vec<Value> {
    scene["sections"].as_array_mut().unwrap()
}

fn records(scene: &mut Value, name: &str, change: fn(&mut Value)) {
    let lists = items(scene, "sections").filter(|section| section["type"] == name);
    lists.flat_map(|list| items(list, "records")).for_each(change);
}

fn masks_by_rank(before: &Value, after: &mut Value, mask: &str) {
    for (rank, tile) in items(after, "tiles").enumerate() {
        remove(tile, mask);
        before["tiles"][rank].get(mask).into_iter().for_each(|old| tile[mask] = old.clone());
    }
}
