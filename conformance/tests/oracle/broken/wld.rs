use serde_json::{Value, json};
use worldcodec_conformance::oracle::{Runner, Verdict};

use super::Flaw::*;
use super::{allocate, broken, everywhere, forget, items, remove, set_word, word};

const MAGIC: [u8; 4] = [0x02, 0x3D, 0x50, 0x54];
const FRAGMENT_COUNT: usize = 8;
const MAX_FRAGMENT_SIZE: usize = 16;
const POOL_SIZE: usize = 20;
const HEADER_LEN: usize = 28;

broken! { Wld;
    loses_the_trailer: Respelt = Rewrites(|file| file["layout"]["trailer"] = false.into());
    makes_up_the_trailer: Respelt = Rewrites(|file| forget(file, "trailer"));
    loses_trailing_bytes: Respelt = Rewrites(|file| forget(file, "trailing"));
    reorders_the_string_pool: Respelt = Rewrites(|file| forget(file, "strings"));
    corrects_the_string_count: Respelt = Rewrites(|file| forget(file, "string_count"));
    zeroes_mesh_padding: Respelt = Rewrites(|file| of_type(file, "mesh").for_each(|mesh| drop(remove(mesh, "layout"))));
    grows_bitmap_padding: Respelt = Rewrites(|file| {
        for bitmap in of_type(file, "bitmap_info") {
            bitmap["layout"] = json!({"padding": {"bytes": [0, 0, 0, 0], "size_mod_4": 0}});
        }
    });
    drops_unknown_fragments: Damaged = Rewrites(|file| {
        file["fragments"].as_array_mut().unwrap().retain(|fragment| fragment["type"] != "opaque");
    });
    upper_cases_names: Damaged = Rewrites(|file| {
        for name in items(file, "fragments").filter_map(|fragment| fragment.get_mut("name")) {
            *name = name.as_str().map_or(name.clone(), |name| name.to_ascii_uppercase().into());
        }
    });
    loses_the_sign_of_zero: Damaged = Rewrites(|file| everywhere(file, |it| if it.is_f64() && *it == 0.0 { *it = json!(0.0) }));
    writes_new_meshes_as_old: Damaged = Miswrites(|file| set_word(file, 4, 0x0001_5500));
    writes_what_it_cannot_read: Damaged = Miswrites(|file| {
        // The pool's size is written without its padding.
        let size = word(file, POOL_SIZE).unwrap();
        set_word(file, POOL_SIZE, size.saturating_sub(1));
    });
    reads_new_uvs_as_integers: Misread = Misreads(|file| {
        for mesh in of_type(file, "mesh") {
            items(mesh, "float_uvs").for_each(|uv| *uv = json!([uv[0].as_f64().map(f64::trunc), uv[1]]));
        }
    });
    binds_every_vertex_to_the_root_bone: Misread = Misreads(|file| {
        of_type(file, "mesh").flat_map(|mesh| items(mesh, "bone_runs")).for_each(|run| run["index"] = 0.into());
    });
    counts_references_from_zero: Misread = Misreads(|file| {
        for material in of_type(file, "material") {
            material["sprite"] = material["sprite"].as_u64().map(|id| id + 1).into();
        }
    });
    encodes_triangles_backwards: Damaged = Misencodes(|file| {
        of_type(file, "mesh").filter_map(|mesh| mesh.get_mut("triangles")?.as_array_mut()).for_each(|list| list.reverse());
    });
    stops_at_an_unknown_type: Refused = Refuses(|file| of_type(file, "opaque").next().is_some());
    stops_at_an_unknown_render_method: Refused = Refuses(|file| {
        of_type(file, "material").any(|material| material["render_method"].as_u64() > Some(0x8000_0017))
    });
    follows_an_absent_reference: Crashed = Panics(|file| of_type(file, "material").any(|it| it["sprite"].is_null()));
    accepts_a_bad_magic: Accepted = Prepares(|file| file.iter_mut().zip(MAGIC).for_each(|(byte, right)| *byte = right));
    believes_the_fragment_count: Crashed = Prepares(|file| allocate(word(file, FRAGMENT_COUNT)));
    believes_the_pool_size: Crashed = Prepares(|file| allocate(word(file, POOL_SIZE)));
    pads_a_cut_pool: Accepted = Prepares(|file| {
        if let Some(size @ ..0x1_0000) = word(file, POOL_SIZE).filter(|size| file.len() < HEADER_LEN + size) {
            file.resize(HEADER_LEN + size, 0);
            set_word(file, FRAGMENT_COUNT, 0);
        }
    });
    does_not_renumber_references: Damaged = Misedits(|before, after| {
        let old = before["fragments"].as_array().unwrap();
        for fragment in items(after, "fragments") {
            let same = |it: &&Value| it["type"] == fragment["type"] && it["name"] == fragment["name"];
            if let Some(Value::Object(stale)) = old.iter().find(same).filter(|it| it["id"] != fragment["id"]) {
                let fields = stale.iter().filter(|(key, _)| *key != "id");
                fields.for_each(|(key, value)| fragment[key] = value.clone());
            }
        }
    });
    overlooks_triangle_indices: Accepted = Overlooks("wld.triangle-index");
    calls_a_missing_trailer_an_error: Refused = Overrates("wld.missing-trailer");
}

fn of_type<'a>(file: &'a mut Value, name: &'a str) -> impl Iterator<Item = &'a mut Value> {
    items(file, "fragments").filter(move |fragment| fragment["type"] == name)
}

/// To the game it is only the size of a first buffer, which grows.
#[test]
fn a_largest_size_that_is_not_restamped_gets_advice() {
    let mut flaw = Misstamps(|before, after| {
        set_word(after, MAX_FRAGMENT_SIZE, word(before, MAX_FRAGMENT_SIZE).unwrap());
    });
    let report = Runner::new().named("wld/*/edit/*").run_cases(&mut flaw, crate::SUITE.iter());
    assert!(report.passed() && report.count(Verdict::Advice) > 0, "{report}");
}
