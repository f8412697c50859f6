//! The WLD cases.

use worldcodec::tree::{FromTree, Path, Tree};
use worldcodec::wld::{Body, Fragment, FragmentId, Mesh, Wld};
use worldcodec::{Document, Format};

use super::bases::Bases;
use super::declared::Declared;
use super::{Group, edits, real, scripted, slug};
use crate::census::records::bytes_like;
use crate::census::{Census, FILE, Shape};
use crate::file::File;
use crate::generate::filler::{Filler, Script};
use crate::generate::mutation;
use crate::generate::shaped::Choice;
use crate::generate::stretch::{GIANT, LONG};
use crate::generate::wld::{ZONE, finished, has_loader, make_loadable, specimen, type_id};
use crate::model::wld::{RawWld, coded};

pub(super) fn add(group: &mut Group) {
    group.real_records(Fragment::tree_type(), candidates);
    for shape in real::shapes(Format::Wld).filter(|shape| shape.record() == FILE) {
        group.real(shape, (0..4).filter_map(|slack| file_like(shape, slack)));
    }
    for (version, label) in [(Wld::NEW_VERSION, "new"), (Wld::OLD_VERSION, "old")] {
        group.prefix = format!("wld/{label}");
        Body::TYPES.iter().for_each(|&(type_id, name)| declared(group, version, type_id, name));
    }
    let zone = with(&ZONE);
    group.read_file(
        "zone",
        "A small zone with a mesh, a skeleton, regions and a placement.",
        zone.clone(),
    );
    for mutation in mutation::all(Format::Wld) {
        group.odd(mutation, &[&with(&mutation.types()), &zone]);
    }
    let bitmap = with(&["bitmap_info"]);
    group
        .cuts("cut", &bitmap, |path| path != "layout.trailer" && !path.starts_with("fragments[2]"));
    group.hostile_counts("huge", &bitmap, |path| path.ends_with(".size"));
    edits::wld::add(group);
    if !group.is_complete {
        return;
    }
    group.prefix = "wld".into();
    let bases = Bases::of(&group.cases);
    group.values(&bases);
    group.leading_size("fragments[zone].regions", &lit_zone());
    let (old, new) = (Wld::OLD_VERSION, Wld::NEW_VERSION);
    for (name, version, lists) in [
        ("mesh", old, &["positions", "triangles"][..]),
        ("mesh", new, &["float_uvs"]),
        ("float_mesh", old, &["positions", "triangles"]),
    ] {
        // It has colours, and one run of each kind for all its vertices and triangles.
        let script = Script {
            count: Some(1),
            unusual_list: Some("FloatMesh.colors".into()),
            ..Script::full()
        };
        let mesh = scripted(Format::Wld, script, |filler| {
            filler.wld.version = version;
            filler.add_fragment(type_id(name));
            finished(filler).into()
        });
        lists
            .iter()
            .for_each(|list| group.leading_size(&format!("fragments[{name}].{list}"), &mesh));
    }
    group.sizes(&bases);
    many_fragments(group);
}

/// A zone with each kind of list of regions.
fn lit_zone() -> Document {
    let mut zone =
        with(&["zone", "directional_light", "point_light"]).decode().expect("it was written");
    for (path, json) in [
        ("fragments[@point_light].regions", "[0]"),
        ("fragments[@region].visibility_lists", r#"[{"words": [0, 1]}]"#),
    ] {
        mutation::set(&mut zone, path, json).expect("it was made to have it");
    }
    zone
}

/// Every reference and every name is of a fragment that comes after all those that fill the file.
fn many_fragments(group: &mut Group) {
    let is_real = |name: &&str| !Census::built_in().plainest_first(Format::Wld, name).is_empty();
    let real = Vec::from_iter(Body::TYPES.iter().map(|it| it.1).filter(is_real));
    let file = with(&real);
    let base = file.decode().expect("it was written");
    let edits = edits::wld::of_a_large_file(group, &file);
    for size in [("300", LONG), ("largest-real", 35_519), ("giant", GIANT + 200)] {
        group.sized("fragments", &base, size, &edits);
    }
    let linked = scripted(Format::Wld, Script { is_linked: true, ..Script::full() }, all_linked);
    group.sized("linked fragments", &linked.into(), ("giant", GIANT + 500), &[]);
}

/// A fragment of each type that the game loads, with all the references that it can have.
fn all_linked(filler: &mut Filler<'_, '_, '_>) -> Wld {
    filler.script.open_question = 0x40;
    for &(type_id, _) in Body::TYPES.iter().filter(|it| has_loader(it.0)) {
        filler.add_fragment(type_id);
    }
    filler.wld.fragments_mut().iter_mut().for_each(|it| make_loadable(&mut it.body));
    finished(filler)
}

/// A file without a finding that has these types.
pub(super) fn with(types: &[&str]) -> File {
    File::of(&scripted(Format::Wld, Script::full(), |filler| specimen(filler, types)).into())
}

fn declared(group: &mut Group, version: u32, type_id: u32, name: &str) {
    let make = |filler: &mut Filler<'_, '_, '_>| {
        filler.wld.version = version;
        let id = FragmentId(filler.add_fragment(type_id));
        let wld = finished(filler);
        let path = Path::default().join("fragments").join(wld.position(id).expect("it was added"));
        (Document::from(wld), path)
    };
    let mut cases = Declared::new(group, name, &make);
    // Only the mesh differs between the versions, so one case of each other type will do.
    if version == Wld::NEW_VERSION && name != "mesh" {
        let (document, _) = scripted(Format::Wld, Script::full(), make);
        if !matches!(&document, Document::Wld(wld) if wld.all::<Mesh>().next().is_some()) {
            cases.add("full", "which is the same in the new version", Script::full());
        }
        return;
    }
    let (fullest, path) = cases.add_all();
    if name == "mesh" {
        mesh_lengths(&mut cases, &make);
    }
    let own = format!("{path}.");
    let is_own = |path: &str| {
        path.strip_prefix(&own).is_some_and(|rest| rest != "size" && !rest.contains("[1]"))
    };
    group.hostile_counts(&format!("{}/huge", slug(name)), &fullest, is_own);
}

/// A mesh's padding follows from its vertices and its ops together.
fn mesh_lengths(cases: &mut Declared<'_>, make: super::declared::Maker<'_>) {
    for (vertices, ops) in (4..8).flat_map(|vertices| (0..3).map(move |ops| (vertices, ops))) {
        let (mut document, path) =
            scripted(Format::Wld, Script { count: Some(vertices), ..Script::full() }, make);
        while document.remove_at(&path.join("ops").join(ops)).is_ok() {}
        let how = format!("with {vertices} vertices and {ops} ops");
        cases.add_made(&slug(&format!("vertices {vertices} ops {ops}")), &how, &document, &path);
    }
}

/// Making a fragment's numbers agree can change its shape, so it is also offered as it was made.
fn candidates(filler: &mut Filler<'_, '_, '_>, shape: &Shape, choice: Choice<'_>) -> Vec<Document> {
    let Some(fragment) = filler.shaped::<Fragment>(shape, choice) else { return Vec::new() };
    let id = filler.wld.push(fragment.body.clone());
    let layout = format!("fragments[{}].layout", filler.wld.fragments().len() - 1);
    let _ = filler.wld.set_at(&layout, fragment.tree().get("layout").unwrap_or_default());
    let settled = finished(filler);
    let mut as_made = settled.clone();
    as_made.get_mut(id).into_iter().for_each(|it| it.body = fragment.body.clone());
    vec![settled.into(), as_made.into()]
}

/// A plain file with the traits of `shape`. Its strings end `slack` bytes later than they might.
fn file_like(shape: &Shape, slack: usize) -> Option<File> {
    let mut document = with(&[]).decode()?;
    document.set_at("fragments[1].name", "LAMP___".get(..4 + slack)?).ok()?;
    document.reset_layout();
    let mut raw = RawWld::parse(&document.encode().ok()?)?;
    raw.version = u32::from_str_radix(shape.get("version")?.strip_prefix("0x")?, 16).ok()?;
    let mut strings = coded(&raw.pool);
    strings.truncate(strings.iter().rposition(|&byte| byte == 0)? + 1);
    if shape.get("fragments") == Some("none") {
        raw.fragments.clear();
    }
    if shape.get("layout.names").is_some() {
        raw.fragments[1].1[..4].copy_from_slice(&(-2_i32).to_le_bytes());
    }
    raw.loose_counts = raw.true_counts();
    if let Some(padding) = shape.spelling("string_padding") {
        raw.pool = [coded(&strings), bytes_like(padding, 0xEE)?].concat();
    }
    for (count, key) in
        raw.loose_counts.iter_mut().zip(["region_count", "max_fragment_size", "string_count"])
    {
        match shape.spelling(key) {
            Some("too-high") => *count += 100,
            Some(_) => *count = count.checked_sub(1)?,
            None => {}
        }
    }
    if shape.spelling("trailer").is_some() {
        raw.ending.clear();
    }
    raw.ending.extend(
        shape.spelling("trailing").and_then(|bytes| bytes_like(bytes, 0xEE)).unwrap_or_default(),
    );
    Some(File { bytes: raw.bytes(), expansion: None })
}
