//! The SCN cases.

use worldcodec::scn::{Body, Scn, Section};
use worldcodec::tree::{FromTree, Path};
use worldcodec::{Document, Format};

use super::bases::Bases;
use super::declared::Declared;
use super::{Group, edits, real, scripted, slug};
use crate::Edit;
use crate::census::{Census, FILE, Shape};
use crate::file::File;
use crate::generate::filler::{Filler, Script};
use crate::generate::mutation;
use crate::generate::scn::{of_sections, specimen, undisputed_types, with_types};
use crate::generate::shaped::Choice;
use crate::generate::stretch::LONG;
use crate::generate::undisputed;

pub(super) fn add(group: &mut Group) {
    let mut shortest = Scn::new();
    shortest.sections.clear();
    group.read("shortest", "A scene of no sections must not gain any.", shortest.clone());
    group.read_file(
        "editor-order",
        "The editor writes its empty sections, in this order.",
        with(&[]),
    );
    group.real_records(Section::tree_type(), candidates);
    for shape in real::shapes(Format::Scn).filter(|shape| shape.record() == FILE) {
        group.real(shape, file_like(shape).into_iter());
    }
    Body::TYPES.iter().for_each(|(_, name)| declared(group, name));
    let everything = with(&undisputed_types());
    group.read_file("everything", "Every section, with two records each.", everything.clone());
    for mutation in mutation::all(Format::Scn) {
        group.odd(mutation, &[&with(&mutation.types()), &everything]);
    }
    group.cuts("cut", &File::of(&shortest.into()), |_| true);
    edits::scn::add(group);
    if !group.is_complete {
        return;
    }
    let bases = Bases::of(&group.cases);
    group.values(&bases);
    group.sizes(&bases);
    let models = with(&["models"]);
    let removal = group.editing(
        "remove",
        "The counts follow a removal.",
        &models,
        [Edit::RemoveModel { id: 3 }],
    );
    group.sized("models", &models.decode().expect("it was written"), ("300", LONG), &[removal]);
}

/// A scene without a finding, whose sections of these types are filled.
pub(super) fn with(types: &[&str]) -> File {
    File::of(&scripted(Format::Scn, Script::full(), |filler| specimen(filler, types)).into())
}

fn place_of(scene: &Scn, name: &str) -> Option<usize> {
    scene.sections.iter().position(|section| section.body.type_name() == name)
}

fn declared(group: &mut Group, name: &str) {
    let about = |scene: Scn| {
        let path = Path::default().join("sections").join(place_of(&scene, name).unwrap_or(0));
        (Document::from(scene), path)
    };
    let types = |filler: &mut Filler<'_, '_, '_>| with_types(filler, &[name]);
    let make = |filler: &mut Filler<'_, '_, '_>| about(undisputed(types(filler)));
    let mut cases = Declared::new(group, name, &make);
    let (fullest, path) = cases.add_all();
    if matches!(name, "lights" | "samples_3d") {
        let (disputed, path) = about(scripted(Format::Scn, Script::full(), types));
        let how =
            "with floats that some sources read as integers, and whose bits have to come back";
        cases.add_made("float-distances", how, &disputed, &path);
    }
    let own = format!("{path}.");
    let is_own = |path: &str| {
        path.strip_prefix(&own)
            .is_some_and(|rest| !rest.contains("[1]") && !rest.starts_with("type"))
    };
    group.hostile_counts(&format!("{}/huge", slug(name)), &fullest, is_own);
    group.cuts(&format!("{}/cut", slug(name)), &fullest, |path| {
        is_own(path) && !path.contains(".part")
    });
}

fn candidates(filler: &mut Filler<'_, '_, '_>, shape: &Shape, choice: Choice<'_>) -> Vec<Document> {
    let mut scene = with_types(filler, &[shape.record()]);
    let (Some(section), Some(place)) =
        (filler.shaped::<Section>(shape, choice), place_of(&scene, shape.record()))
    else {
        return Vec::new();
    };
    scene.sections[place] = section;
    vec![undisputed(of_sections(scene.sections.clone())).into(), scene.into()]
}

/// A scene with the sections that `shape` lists, each in its plainest real shape.
fn file_like(shape: &Shape) -> Option<File> {
    let sections = scripted(Format::Scn, Script::full(), |filler| {
        let plainest = |name| {
            filler.shaped(
                Census::built_in().plainest_first(Format::Scn, name).first()?,
                Choice::default(),
            )
        };
        shape.get("sections")?.split(',').map(plainest).collect::<Option<_>>()
    });
    let mut scene = undisputed(of_sections(sections?));
    scene.reset_layout();
    File::encoded(&scene.into()).ok()
}
