//! `copy`.

use worldcodec::Name;
use worldcodec::tree::Tree;
use worldcodec::wld::{
    ActorDef, Bone, Mesh, MeshInstance, Skeleton, SkeletonInstance, Track, TrackDef, Wld,
};

use crate::samples::valley::{self, record};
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

#[test]
fn replace_swaps_a_model_with_its_own_parts_and_texture() {
    let sandbox = with_hut(&valley::model("TENT", "CANVAS"), &["canvas.bmp"]);
    let copy = "copy hut_obj.s3d tent --into valley_obj.s3d";
    assert_refused(&sandbox, copy, 1, "pass --replace");
    sandbox.run("extract valley_obj.s3d -o valley_obj").expect(0);
    for target in ["valley_obj.s3d", "valley_obj"] {
        let out = sandbox
            .run(&format!("copy hut_obj.s3d tent --into {target} --replace"))
            .expect(0)
            .out();
        assert_has(&out, "removed 8 fragments, added 8 fragments and 1 texture");
        sandbox.run(&format!("diff {target}/valley_obj.wld hut_obj.s3d/hut_obj.wld")).expect(0);
    }
    assert_eq!(sandbox.read("valley_obj/canvas.bmp"), b"BM");
    sandbox.run("diff valley_obj valley_obj.s3d").expect(0);
}

#[test]
fn create_makes_whatever_the_target_is_named_as() {
    let sandbox = with_hut(&valley::model("HUT", "STRAW"), &["straw.bmp"]);
    sandbox.write("empty.s3d", pfs(&[("a.bmp", Vec::new())]));
    sandbox.run("copy hut_obj.s3d hut --into camp_obj").fails(2, "--create");
    for (target, wld) in [
        ("camp_obj", "camp_obj/camp_obj.wld"),
        ("slash/", "slash/slash.wld"),
        ("empty.s3d", "empty.s3d/empty.wld"),
        ("new.s3d/models.wld", "new.s3d/models.wld"),
    ] {
        sandbox.run(&format!("copy hut_obj.s3d hut --into {target} --create")).expect(0);
        sandbox.run(&format!("diff {wld} hut_obj.s3d/hut_obj.wld")).expect(0);
    }
    assert!(sandbox.path("camp_obj/straw.bmp").exists() && !sandbox.path("straw.bmp").exists());
}

#[test]
fn copies_at_the_same_time_all_arrive() {
    let (sandbox, models) = (Sandbox::new(), ["A", "B", "C", "D", "E", "F"]);
    for name in models {
        sandbox.write(format!("from/{name}.wld"), valley::model(name, name).encode().unwrap());
    }
    for (target, wld) in [("all.wld", "all.wld"), ("all.s3d", "all.s3d/all.wld")] {
        std::thread::scope(|scope| {
            for name in models {
                let (sandbox, call) =
                    (&sandbox, format!("copy from/{name}.wld {name} --into {target} --create"));
                scope.spawn(move || sandbox.run(&call).expect(0));
            }
        });
        assert_eq!(sandbox.decode(wld)["fragments"].as_array().unwrap().len(), 6 * 8);
    }
}

#[test]
fn models_that_share_a_palette_are_copied_one_after_the_other() {
    let mut source = valley::model("HUT", "STRAW");
    let mut shed = source.all::<ActorDef>().next().unwrap().clone();
    let mut mesh = source.all::<Mesh>().next().unwrap().clone();
    let mut instance = MeshInstance::default();
    (shed.name, mesh.name) = ("SHED_ACTORDEF".into(), "SHED_DMSPRITEDEF".into());
    instance.definition = source.push(mesh).into();
    shed.sprites = vec![source.push(instance).into()];
    source.push(shed);
    let sandbox = with_hut(&source, &["straw.bmp"]);
    sandbox.run(COPY_HUT).expect(0);
    sandbox.run("copy hut_obj.s3d shed --into valley_obj.s3d").expect(0);
    sandbox.run("check valley_obj.s3d --deny warnings").expect(0);
}

#[test]
fn the_wld_is_that_of_the_archives_name_or_else_its_only_one() {
    let (sandbox, wld) = (Sandbox::new(), |name| valley::model(name, "STRAW").encode().unwrap());
    let members = [("a.wld", wld("SHED")), ("b.wld", wld("HUT")), ("straw.bmp", b"BM".to_vec())];
    sandbox.write("b.s3d", pfs(&members));
    sandbox.write("c.s3d", pfs(&members));
    sandbox.write("d.s3d", pfs(&members[2..]));
    sandbox.run("copy b.s3d hut --into new.s3d --create").expect(0);
    sandbox.run("copy c.s3d hut --into other.s3d --create").fails(2, "it has several WLDs");
    sandbox.run("copy d.s3d hut --into other.s3d --create").fails(2, "no WLD of models");
    sandbox.run("copy b.s3d hut --into other.s3d --create --max-size 99").fails(1, "size limit");
}

#[test]
fn a_character_whose_animations_are_in_another_file_is_said_to_lack_them() {
    let mut wld = Wld::new();
    let poses = wld.push(record!(TrackDef { frames: Some(vec![Default::default()]) }));
    let track = wld.push(record!(Track { name: "HUMPE_TRACK".into(), definition: poses.into() }));
    let bones = vec![record!(Bone { name: "HUMPE_DAG".into(), track: track.into() })];
    wld.push(record!(Skeleton { name: "HUM_HS_DEF".into(), bones: bones }));
    let sandbox = with_hut(&wld, &[]);
    sandbox
        .run("copy hut_obj.s3d HUM_HS_DEF --into new.wld --create")
        .fails(0, "HUM borrows the animations of ELM");
}

#[cfg(unix)]
#[test]
fn a_copy_into_a_folder_that_is_killed_is_whole_or_absent() {
    use worldcodec::wld::{BitmapInfo, SimpleSpriteDef};

    // Many textures give the kill time to land among the renames.
    let textures = Vec::from_iter((0..200).map(|number| format!("t{number}.bmp")));
    let furnish = |sandbox: &Sandbox, folder: &str, color: u8| {
        let mut wld = valley::model("HUT", "STRAW");
        let bitmaps =
            textures.iter().map(|name| record!(BitmapInfo { files: vec![name.as_str().into()] }));
        let frames =
            bitmaps.enumerate().map(|(index, it)| wld.insert(index, it).unwrap().into()).collect();
        let sprite =
            wld.fragments_mut().iter_mut().find_map(|it| it.body.get_mut::<SimpleSpriteDef>());
        sprite.unwrap().frames = frames;
        let mesh = wld.fragments_mut().iter_mut().find_map(|it| it.body.get_mut::<Mesh>());
        mesh.unwrap().positions[0][0] = color.into();
        sandbox.write(format!("{folder}/a.wld"), wld.encode().unwrap());
        let texture = valley::texture([color; 3]);
        textures.iter().for_each(|name| sandbox.write(format!("{folder}/{name}"), &texture));
    };
    let is_cut_off_midway = |renamed: &str| {
        let sandbox = Sandbox::new();
        furnish(&sandbox, "from", 1);
        furnish(&sandbox, "to", 2);
        let seen = || {
            let names = textures.iter().map(String::as_str).chain(["a.wld"]);
            Vec::from_iter(names.map(|name| sandbox.read(&format!("to/{name}"))))
        };
        let (call, old) = ("copy from hut --into to --replace", seen());
        let (journal, marker) = (sandbox.path("to/.worldcodec-undo"), sandbox.path(renamed));
        let is_reached = || journal.exists() && marker.is_symlink();
        let mut child = sandbox.command(call).spawn().unwrap();
        while !is_reached() && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        let (after_kill, is_midway) = (seen(), journal.exists());
        sandbox.run(call).expect(0);
        let new = seen();
        assert!(old.iter().zip(&new).all(|(old, new)| old != new));
        assert!(after_kill == old || after_kill == new, "killed after {renamed}");
        let left = Vec::from_iter(sandbox.files().into_keys().filter(|it| it.contains("/.")));
        assert_eq!(sandbox.files().len(), 2 * new.len(), "left after {renamed}: {left:?}");
        is_midway
    };
    for renamed in ["to/a.wld", "to/t99.bmp"] {
        assert!((0..100).any(|_| is_cut_off_midway(renamed)), "no kill came in time");
    }
}

#[test]
fn a_material_whose_name_the_zone_has_for_another_is_renamed() {
    // The first is in the target itself, and the second in the zone's main archive.
    for material in ["CANVAS", "GRASS"] {
        let mut hut = valley::model("HUT", "STRAW");
        hut.rename(hut.find("STRAW_MDF").unwrap().id(), &*format!("{material}_MDF")).unwrap();
        let sandbox = with_hut(&hut, &["straw.bmp"]);
        assert_has(
            &sandbox.run(COPY_HUT).expect(0).out(),
            &format!("{material}_MDF is now 2_{material}_MDF"),
        );
        sandbox.run("check valley_obj.s3d valley.s3d --deny warnings").expect(0);
    }
}

#[test]
fn a_stray_track_gives_way_to_a_model_that_replaces() {
    let track = |wld: &mut Wld, sleep| {
        let definition =
            wld.push(record!(TrackDef { flags: 8, frames: Some(vec![Default::default()]) })).into();
        wld.push(record!(Track {
            name: "HUT_TRACK".into(),
            definition: definition,
            sleep_ms: Some(sleep)
        }))
    };
    let (mut source, mut target) = (Wld::new(), Wld::new());
    let bone = record!(Bone { name: "HUT_DAG".into(), track: track(&mut source, 1).into() });
    let skeleton = source.push(record!(Skeleton { name: "HUT_HS_DEF".into(), bones: vec![bone] }));
    let sprite = source.push(record!(SkeletonInstance { definition: skeleton.into() }));
    source.push(record!(ActorDef { name: "HUT_ACTORDEF".into(), sprites: vec![sprite.into()] }));
    track(&mut target, 2);
    let sandbox = Sandbox::new();
    sandbox.write("a.wld", source.encode().unwrap());
    sandbox.write("b.wld", target.encode().unwrap());
    sandbox.run("copy a.wld hut --into b.wld --force").fails(1, "a different track");
    sandbox.run("copy a.wld hut --into b.wld --force --replace").expect(0);
    sandbox.run("diff a.wld b.wld").expect(0);
}

#[test]
fn models_are_listed_and_removed_by_name() {
    let sandbox = with_hut(&valley::model("HUT", "STRAW"), &["straw.bmp"]);
    sandbox.run(COPY_HUT).expect(0);
    assert_eq!(sandbox.run("ls valley_obj.s3d --models").expect(0).out(), "TENT\nHUT\n");
    sandbox.run("rm valley_obj.s3d --model hut --model hat").fails(2, "the nearest is HUT");
    sandbox.run("rm valley_obj.s3d --model hut").fails(0, "removed 8 fragments");
    assert_eq!(sandbox.run("ls valley_obj.s3d/valley_obj.wld --models").out(), "TENT\n");
    sandbox.run("rm valley_obj.s3d --model tent").fails(0, "wld.missing-model");
}
