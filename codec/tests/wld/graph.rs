//! What fragments need and are used by, removing many, and copying between files.

use worldcodec::wld::*;
use worldcodec::{Advice, ErrorKind, Name, Result};

use crate::support::{assert_fails, made, record_mut, round_trip};

pub fn name(text: impl AsRef<str>) -> Name {
    text.as_ref().into()
}

/// A bitmap, its two sprites and a material.
fn material(wld: &mut Wld, tag: &str) -> FragmentId {
    let files = vec![format!("{tag}.BMP").as_str().into()];
    let bitmap = wld.push(made(|it: &mut BitmapInfo| (it.name, it.files) = (name(tag), files)));
    let sprite = wld.push(made(|it: &mut SimpleSpriteDef| it.frames.push(bitmap.into())));
    let sprite = wld.push(made(|it: &mut SimpleSprite| it.definition = sprite.into()));
    let own = name(format!("{tag}_MDF"));
    wld.push(made(|it: &mut Material| (it.name, it.sprite) = (own, sprite.into())))
}

fn mesh(wld: &mut Wld, tag: &str, material: FragmentId) -> FragmentId {
    let palette = wld.push(made(|it: &mut MaterialPalette| it.materials.push(material.into())));
    let own = name(format!("{tag}_DMSPRITEDEF"));
    wld.push(made(|it: &mut Mesh| (it.name, it.palette) = (own, palette.into())))
}

pub fn track(wld: &mut Wld, own: &str) -> FragmentId {
    let poses = wld.push(TrackDef::default());
    wld.push(made(|it: &mut Track| (it.name, it.definition) = (name(own), poses.into())))
}

/// A model of one bone, whose track is `<tag>PE_TRACK`.
fn model(wld: &mut Wld, tag: &str, material: FragmentId) -> FragmentId {
    let mesh = mesh(wld, tag, material);
    let mesh = wld.push(made(|it: &mut MeshInstance| it.definition = mesh.into()));
    let track = track(wld, &format!("{tag}PE_TRACK"));
    let bone = made(|it: &mut Bone| (it.track, it.sprite) = (track.into(), mesh.into()));
    let skeleton = wld.push(made(|it: &mut Skeleton| it.bones.push(bone)));
    let skeleton = wld.push(made(|it: &mut SkeletonInstance| it.definition = skeleton.into()));
    let own = name(format!("{tag}_ACTORDEF"));
    wld.push(made(|it: &mut ActorDef| (it.name, it.sprites) = (own, vec![skeleton.into()])))
}

/// Models that share the material `FUR`, each with an animation.
fn zoo(tags: &[&str]) -> Wld {
    let mut wld = Wld::new();
    let fur = material(&mut wld, "FUR");
    for tag in tags {
        model(&mut wld, tag, fur);
        track(&mut wld, &format!("C05{tag}PE_TRACK"));
    }
    round_trip(&wld.encode().unwrap())
}

pub fn id(wld: &Wld, name: &str) -> FragmentId {
    wld.find(name).unwrap().id()
}

pub fn names(wld: &Wld, ids: Vec<FragmentId>) -> String {
    let names = ids.into_iter().map(|id| wld.get(id).unwrap().name().unwrap().to_string());
    names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn copy(target: &mut Wld, source: &Wld, tag: &str) -> Result<Vec<(FragmentId, FragmentId)>> {
    target.copy_from(source, [source.find_model(tag).unwrap().id()])
}

#[test]
fn needs_and_users_go_to_any_depth() {
    let wld = zoo(&["BAT", "RAT"]);
    let graph = wld.graph();
    assert_eq!(
        names(&wld, graph.needs(id(&wld, "RAT_ACTORDEF"))),
        "FUR FUR_MDF RAT_DMSPRITEDEF RATPE_TRACK C05RATPE_TRACK"
    );
    assert_eq!(
        names(&wld, graph.users(id(&wld, "FUR"))),
        "FUR_MDF BAT_DMSPRITEDEF BAT_ACTORDEF RAT_DMSPRITEDEF RAT_ACTORDEF"
    );
    assert_eq!(names(&wld, graph.users(id(&wld, "C05BATPE_TRACK"))), "BATPE_TRACK BAT_ACTORDEF");
    assert_eq!(graph.needs(FragmentId(999)), []);
}

#[test]
fn loose_parts_belong_to_a_model_by_their_names() {
    let mut wld = zoo(&["IT4", "IT47", "ELF", "ELFIN"]);
    let fur = id(&wld, "FUR_MDF");
    let parts = [
        (track(&mut wld, "l01it4pe_track"), "IT4PE_TRACK IT4_ACTORDEF"),
        (track(&mut wld, "C05IT47TAIL_TRACK"), "IT47_ACTORDEF"),
        (track(&mut wld, "C09C09_IT4_TRACK"), "IT4_ACTORDEF"),
        (track(&mut wld, "O01_IT47_TRACK"), "IT47_ACTORDEF"),
        (track(&mut wld, "C05ELFINTO_TRACK"), "ELFIN_ACTORDEF"),
        (track(&mut wld, "C05IT48_TRACK"), ""),
        (track(&mut wld, "C05ELF2_TRACK"), "ELF_ACTORDEF"),
        (track(&mut wld, "ELFTO_TRACK"), ""),
        (track(&mut wld, "C05ELFTO_TRACK"), "ELF_ACTORDEF"),
        (material(&mut wld, "ELFCH0102"), "ELF_ACTORDEF"),
        (material(&mut wld, "ELFCH010"), ""),
        (mesh(&mut wld, "ELFHE01", fur), "ELF_ACTORDEF"),
        (mesh(&mut wld, "ELF02", fur), "ELF_ACTORDEF"),
        (mesh(&mut wld, "ELFCH01", fur), ""),
    ];
    model(&mut wld, "ELF03", fur);
    let graph = wld.graph();
    for (part, users) in parts {
        assert_eq!(names(&wld, graph.users(part)), users, "{}", wld.get(part).unwrap());
    }
    assert_eq!(names(&wld, graph.users(id(&wld, "ELF03_DMSPRITEDEF"))), "ELF03_ACTORDEF");
}

#[test]
fn references_by_name_and_loops_are_followed() {
    let mut wld = zoo(&["BAT"]);
    let placed = wld.push(made(|it: &mut Actor| it.definition = name("BAT_ACTORDEF").into()));
    record_mut::<SimpleSpriteDef>(&mut wld, 1).frames.push(placed.into());
    assert_eq!(wld.graph().needs(placed).len(), wld.fragments().len() - 1);
    assert_eq!(wld.remove_with_parts([placed]).unwrap().len(), 15);
}

#[test]
fn a_model_goes_with_what_only_it_used() {
    let mut wld = zoo(&["BAT", "RAT"]);
    assert_eq!(wld.remove_with_parts([id(&wld, "BAT_ACTORDEF")]).unwrap().len(), 10);
    assert_eq!(round_trip(&wld.encode().unwrap()), zoo(&["RAT"]));
    assert_eq!(wld.remove_with_parts([id(&wld, "C05RATPE_TRACK")]).unwrap().len(), 2);
    wld.remove_with_parts([id(&wld, "RAT_ACTORDEF")]).unwrap();
    assert_eq!(wld, Wld::new());
}

#[test]
fn removing_many_is_all_or_nothing() {
    let mut wld = zoo(&["BAT"]);
    let (bat, fur) = (id(&wld, "BAT_ACTORDEF"), id(&wld, "FUR_MDF"));
    let still_used = "(material \"FUR_MDF\") is still used by fragment 5 (material_palette)";
    assert_fails(wld.remove_all([bat, fur]), ErrorKind::Refused, "", still_used);
    assert_fails(wld.remove_with_parts([fur]), ErrorKind::Refused, "", still_used);
    assert_fails(wld.remove_all([bat, FragmentId(99)]), ErrorKind::NotFound, "", "fragment 99");
    assert_eq!(wld, zoo(&["BAT"]));
    let removed = wld.remove_all([bat, FragmentId(bat.0 - 1), bat]).unwrap();
    assert_eq!(removed.iter().map(Fragment::id).collect::<Vec<_>>(), [FragmentId(bat.0 - 1), bat]);
}

#[test]
fn removing_many_refuses_what_would_break_unseen() {
    let opaque =
        |data: i32| made(|it: &mut Opaque| (it.type_id, it.data) = (2, data.to_le_bytes().into()));
    let sphere = || made(|it: &mut Sphere| it.name = name("BALL"));
    for (bodies, gone, words) in [
        ([Body::from(sphere()), opaque(0).into()], 1, "would renumber"),
        ([opaque(-1).into(), sphere().into()], 2, "may hide a reference to the name"),
        ([sphere().into(), Region::default().into()], 2, "count regions by position"),
    ] {
        let mut wld = Wld::new();
        bodies.into_iter().for_each(|body| _ = wld.push(body));
        let mut wld = Wld::decode(&wld.encode().unwrap()).unwrap();
        let error = assert_fails(wld.remove_all([FragmentId(gone)]), ErrorKind::Refused, "", words);
        assert_eq!(error.advice(), Some(Advice::AllowRenumbering));
        wld.allow_renumbering = true;
        assert_eq!(wld.remove_all([FragmentId(gone)]).unwrap().len(), 1);
    }
}

#[test]
fn a_copy_is_as_if_the_model_had_been_made_there() {
    let (source, mut target) = (zoo(&["BAT", "RAT"]), zoo(&["ELF"]));
    let mut expected = target.clone();
    let fur = material(&mut expected, "FUR");
    model(&mut expected, "RAT", fur);
    track(&mut expected, "C05RATPE_TRACK");

    let pairs = copy(&mut target, &source, "rat").unwrap();
    assert_eq!(target.encode().unwrap(), expected.encode().unwrap());
    assert_eq!((pairs.len(), pairs[0]), (14, (FragmentId(1), FragmentId(15))));
}

#[test]
fn a_name_clashes_unless_it_is_that_of_a_like_texture() {
    let mut target = zoo(&["Rat"]);
    let taken =
        "has the actor_def \"RAT_ACTORDEF\", and 1 other name clashes; remove that model first";
    assert_fails(copy(&mut target, &zoo(&["RAT"]), "RAT"), ErrorKind::Refused, "", taken);

    let mut source = zoo(&["BAT"]);
    record_mut::<SimpleSpriteDef>(&mut source, 1).sleep_ms = Some(100);
    let mut renamed = target.clone();
    copy(&mut renamed, &source, "BAT").unwrap();
    let needs = renamed.graph().needs(id(&renamed, "BAT_ACTORDEF"));
    assert!(names(&renamed, needs).starts_with("FUR 2_FUR_MDF BAT_"));
    renamed.remove_with_parts([id(&renamed, "BAT_ACTORDEF")]).unwrap();
    assert_eq!(renamed, target);

    for own in ["BATCH0001_MDF", "CLK0401_MDF"] {
        let [mut source, mut target] = [source.clone(), target.clone()];
        [&mut source, &mut target]
            .into_iter()
            .for_each(|it| record_mut::<Material>(it, 3).name = name(own));
        let before = target.clone();
        assert_fails(
            copy(&mut target, &source, "BAT"),
            ErrorKind::Refused,
            "",
            "found by that name",
        );
        assert_eq!(target, before);
    }

    let mut source = zoo(&["BAT"]);
    *record_mut(&mut source, 0) =
        made(|it: &mut BitmapInfo| (it.name, it.files) = (name("fur"), vec!["fur.bmp".into()]));
    copy(&mut target, &source, "BAT").unwrap();
}

#[test]
fn a_bone_shares_a_track_that_the_target_has_and_its_animations_come_all_the_same() {
    let (source, mut target) = (zoo(&["BAT"]), Wld::new());
    let pose = track(&mut target, "BATPE_TRACK");
    let mut other = target.clone();
    assert_eq!(copy(&mut target, &source, "BAT").unwrap().len(), 12);
    assert_eq!(target.all::<Skeleton>().next().unwrap().bones[0].track, pose.into());
    assert!(target.find("C05BATPE_TRACK").is_some());

    record_mut::<Track>(&mut other, 1).sleep_ms = Some(1);
    assert_fails(copy(&mut other, &source, "BAT"), ErrorKind::Refused, "", "take the target's out");
}

#[test]
fn a_like_particle_cloud_is_no_clash() {
    let mut source = Wld::new();
    let sprite = source.push(made(|it: &mut BlitSpriteDef| it.name = name("SPARK_SPB")));
    let cloud =
        |it: &mut ParticleCloud| (it.name, it.sprite) = (name("FIRE_PCD"), Some(sprite.into()));
    let (cloud, mut target) = (source.push(made(cloud)), source.clone());
    assert_eq!(target.copy_from(&source, [cloud]).unwrap().len(), 2);
}

#[test]
fn a_texture_that_leads_to_itself_is_like_no_other() {
    let mut source = Wld::new();
    let looped = |it: &mut Material| (it.name, it.sprite) = (name("LOOP"), FragmentId(1).into());
    let (material, mut target) = (source.push(made(looped)), source.clone());
    assert_fails(target.copy_from(&source, [material]), ErrorKind::Refused, "", "a different");
}

#[test]
fn a_light_of_no_region_is_copied_and_loses_a_reference_by_an_unresolved_name() {
    let (mut source, mut target) = (Wld::new(), Wld::new());
    let lamp = source.push(made(|it: &mut PointLight| it.light = Name::unresolved(-9999).into()));
    target.copy_from(&source, [lamp]).unwrap();
    assert_eq!(target.all::<PointLight>().next().unwrap().light.link, Link::None);
}

#[test]
fn what_means_something_only_in_its_own_file_is_not_copied() {
    let dangling = made(|it: &mut Light| it.definition = Link::Dangling(99).into());
    let lamp = made(|it: &mut PointLight| it.regions = Some(vec![0]));
    for (body, words) in [
        (Body::from(Opaque::default()), "kept as bytes"),
        (dangling.into(), "leads nowhere"),
        (Zone::default().into(), "regions"),
        (lamp.into(), "regions"),
        (Mesh::default().into(), "texture coordinates"),
    ] {
        let (mut source, mut target) = (Wld::new(), Wld::new());
        source.version = Wld::NEW_VERSION;
        let ids = [source.push(Sphere::default()), source.push(body)];
        assert_fails(target.copy_from(&source, ids), ErrorKind::Refused, "", words);
        assert_eq!(target, Wld::new());
    }
    let (mut source, mut target) = (zoo(&["BAT"]), Wld::new());
    record_mut::<Skeleton>(&mut source, 9).bones[0].name = Name::unresolved(-9999);
    copy(&mut target, &source, "BAT").unwrap();
    assert_eq!(target, zoo(&["BAT"]));
}

#[test]
fn a_bitmaps_later_entries_wrap_their_files() {
    let files = ["A_LAYER", "B.DDS_LAYER", "C.DDS_DETAIL_4.0", "1, 5, 2, D.DDS", "E_DETAIL_X.BMP"];
    let bitmap = made(|it: &mut BitmapInfo| it.files = files.map(Into::into).into());
    assert!(bitmap.textures().eq(["a_layer", "b.dds", "c.dds", "d.dds", "e_detail_x.bmp"]));
}

#[test]
fn a_placement_and_a_light_are_as_real_ones_are() {
    let mut wld = Wld::new();
    wld.place("tent", [1.0, 2.0, 3.0], -90.0, 2.0).unwrap();
    wld.place("Hut_ACTORDEF", [0.0; 3], 0.0, 1.0).unwrap();
    (0..2).for_each(|_| _ = wld.add_light([4.0, 5.0, 6.0], 50.0, [1.0, 0.5, 0.0]).unwrap());
    let wld = round_trip(&wld.encode().unwrap());
    assert_eq!(wld.validate(), []);
    let [tent, hut] = Vec::from_iter(wld.all::<Actor>())[..] else { panic!() };
    assert_eq!((tent.flags, tent.radius, tent.scale), (0x2E, Some(2.0), Some(2.0)));
    assert_eq!(
        tent.location.as_ref().map(|it| (it.position, it.heading)),
        Some(([1.0, 2.0, 3.0], 384.0))
    );
    assert_eq!(
        [&tent.definition, &hut.definition],
        [&name("TENT_ACTORDEF").into(), &name("Hut_ACTORDEF").into()]
    );
    let lamp = wld.all::<PointLight>().last().unwrap();
    let light = wld.resolve(&wld.resolve(&lamp.light).unwrap().definition).unwrap();
    assert_eq!(
        (lamp.flags, lamp.radius, light.flags, &light.name),
        (0x100, 50.0, 0x1E, &name("L1_LDEF"))
    );

    let mut same = wld.clone();
    for (result, words) in [
        (same.place("", [0.0; 3], 0.0, 1.0), "needs a name"),
        (same.place("A", [f32::NAN; 3], 0.0, 1.0), "finite"),
        (same.add_light([0.0; 3], 0.0, [1.0; 3]), "above 0"),
        (same.add_light([0.0; 3], 1.0, [255.0; 3]), "from 0 to 1"),
    ] {
        assert_fails(result, ErrorKind::InvalidArgument, "", words);
    }
    assert_eq!(same, wld);
}
