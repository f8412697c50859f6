//! `copy`.

use worldcodec::Name;
use worldcodec::tree::Tree;
use worldcodec::wld::Wld;

use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs, sample};

/// The samples, and `hut_obj.s3d` with this file and these textures.
fn with_hut(wld: &Wld, textures: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_samples();
    let mut members: Vec<_> = textures.iter().map(|&name| (name, b"BM".to_vec())).collect();
    members.push(("hut_obj.wld", wld.encode().unwrap()));
    sandbox.write("hut_obj.s3d", pfs(&members));
    sandbox
}

const COPY_HUT: &str = "copy hut_obj.s3d hut --into valley_obj.s3d";

#[track_caller]
fn assert_refused(sandbox: &Sandbox, call: &str, status: i32, words: &str) {
    sandbox.run(call).fails(status, words);
    assert!(sandbox.read("valley_obj.s3d") == sample("valley_obj.s3d"));
}

#[test]
fn a_model_arrives_unchanged_with_its_texture() {
    let sandbox = with_hut(&valley::model("HUT", "STRAW"), &["straw.bmp", "other.bmp"]);
    let out = sandbox.run(COPY_HUT).expect(0).out();
    assert_eq!(out, "valley_obj.s3d: added 8 fragments and 1 texture\n");
    sandbox.run("check valley_obj.s3d --deny warnings").expect(0);

    sandbox.write("loose/.keep", "");
    sandbox
        .run("copy valley_obj.s3d/valley_obj.wld HUT_ACTORDEF --into loose/a.wld --create")
        .expect(0);
    assert_eq!(sandbox.read("loose/straw.bmp"), b"BM");
    sandbox.run("diff loose/a.wld hut_obj.s3d/hut_obj.wld").expect(0);
    sandbox.run("copy loose hut --into new_obj.s3d --create").expect(0);
    sandbox.run("diff new_obj.s3d/new_obj.wld loose/a.wld").expect(0);
    sandbox.run("check new_obj.s3d --deny warnings").expect(0);
}

#[test]
fn a_refusal_leaves_the_target_as_it_was() {
    let sandbox = with_hut(&valley::model("HUT", "STRAW"), &["straw.bmp"]);
    for (call, status, words) in [
        (
            "copy valley_obj.s3d tent --into valley_obj.s3d",
            1,
            "has the actor_def \"TENT_ACTORDEF\"",
        ),
        ("copy hut_obj.s3d hut hat --into valley_obj.s3d", 2, "the nearest is HUT"),
        ("copy island.wdl hut --into valley_obj.s3d", 1, "island.wdl"),
        ("copy hut_obj.s3d hut --into valley_obj.s3d/canvas.bmp", 1, "valley_obj.s3d"),
        ("copy hut_obj.s3d hut --into valley_obj.s3d/valey_obj.wld", 2, "valley_obj.wld"),
        ("copy hut_obj.s3d hut --into valey_obj.s3d", 2, "valey_obj.s3d"),
        ("copy hut_obj.s3d hut --into island.wdl", 1, "island.wdl"),
        ("copy hut_obj.s3d hut --into new.mpq --create", 2, "name of an MPQ"),
        ("copy hut_obj.s3d hut --into -", 2, "must be a file"),
    ] {
        assert_refused(&sandbox, call, status, words);
        assert!(!sandbox.path("straw.bmp").exists(), "{call}");
    }
}

#[test]
fn a_doubtful_copy_needs_force() {
    let mut broken = valley::model("HUT", "STRAW");
    broken.remove_at("fragments[5].normals[0]").unwrap();
    let mut canvas = valley::model("HUT", "CANVAS");
    canvas.set_at("fragments[4].name", "HUT_MP").unwrap();
    for (wld, textures, words) in [
        (canvas, &["canvas.bmp"][..], "has a different canvas.bmp"),
        (valley::model("HUT", "STRAW"), &[], "nor the target has straw.bmp"),
        (broken, &["straw.bmp"], "wld.mesh-counts"),
    ] {
        let sandbox = with_hut(&wld, textures);
        assert_refused(&sandbox, COPY_HUT, 1, words);
        sandbox.run(&format!("{COPY_HUT} --force")).expect(0);
        sandbox.write("old.s3d", sample("valley_obj.s3d"));
        assert!(!sandbox.run("diff old.s3d valley_obj.s3d").expect(1).out().contains("canvas.bmp"));
    }
}

#[test]
fn textures_come_from_the_zones_other_archives_or_are_said_to_be_left() {
    let sandbox = with_hut(&valley::model("HUT", "STRAW"), &[]);
    sandbox.write("hut.wld", valley::model("HUT", "STRAW").encode().unwrap());
    sandbox.run("copy hut.wld hut --into valley.wld").fails(0, "so not copied: straw.bmp");
    sandbox.write("hut.s3d", pfs(&[("straw.bmp", b"BM".to_vec())]));
    assert_has(&sandbox.run(COPY_HUT).expect(0).out(), "1 texture");
}

#[test]
fn a_name_outside_the_targets_pool_does_not_become_a_new_one() {
    let mut hut = valley::model("HUT", "STRAW");
    let pool_size = u32::from_le_bytes(hut.encode().unwrap()[20..24].try_into().unwrap());
    hut.set_at("fragments[7].callback", Name::unresolved(-i64::from(pool_size))).unwrap();
    let sandbox = with_hut(&hut, &["straw.bmp"]);
    sandbox.run("copy valley_obj.s3d tent --into hut_obj.s3d").fails(0, "cleared 1 name");
    sandbox.run("check hut_obj.s3d --deny warnings").expect(0);
}
