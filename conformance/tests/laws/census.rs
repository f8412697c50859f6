//! The census, and the cases that follow from it.

use worldcodec::tree::Tree;
use worldcodec::{Document, Evidence, Format};
use worldcodec_conformance::census::{Census, Subject};
use worldcodec_conformance::{Acceptance, Task, generate};

use crate::suite::CASES;

fn entries(file: &[u8]) -> Vec<String> {
    let mut census = Census::new();
    census.add(file).unwrap();
    census.entries().map(|(shape, _)| shape.to_string()).collect()
}

#[test]
fn every_real_shape_has_a_case() {
    let mut made = Census::new();
    CASES
        .iter()
        .filter(|case| case.name.contains("/real/"))
        .for_each(|case| made.add(&case.input).unwrap());
    let shapes: Vec<_> = Census::built_in()
        .entries()
        .map(|it| it.0)
        .filter(|it| it.subject() == Subject::Record)
        .collect();
    let missing: Vec<_> =
        shapes.iter().filter(|shape| !made.has(shape)).map(ToString::to_string).collect();
    assert!(shapes.len() > 200 && missing.is_empty(), "{missing:#?}");
}

#[test]
fn a_case_rests_on_real_files_only_if_all_that_is_in_it_does() {
    let real = CASES.iter().filter(|case| {
        case.evidence == Evidence::RealFiles && !matches!(case.task, Task::Read(Acceptance::Reject))
    });
    let mut census = Census::new();
    real.for_each(|case| census.add(&case.input).unwrap());
    let unseen: Vec<_> = census
        .entries()
        .filter(|(it, _)| !Census::built_in().has(it))
        .map(|it| it.0.to_string())
        .collect();
    assert!(census.files(Format::Wld) > 100 && unseen.is_empty(), "{unseen:#?}");
}

#[test]
fn a_census_has_shapes_and_no_content() {
    let case = CASES.iter().find(|case| case.name == "scn/triggers/full").unwrap();
    let mut scene = Document::decode(&case.input).unwrap();
    scene.set_at("sections[7].records[0].text", "a secret").unwrap();
    scene.set_at("sections[7].records[0].position[0]", 123.0_f32).unwrap();
    assert_eq!(entries(&scene.encode().unwrap()), entries(&case.input));
    scene.remove_at("sections[7].records[0]").unwrap();
    assert!(entries(&scene.encode().unwrap()).contains(&"triggers records=one".into()));
}

#[test]
fn a_copy_is_counted_once() {
    let mut census = Census::new();
    for seed in [1, 2, 1] {
        census.add(&generate::valid(Format::Scn, None, seed).encode().unwrap()).unwrap();
    }
    assert_eq!(census.files(Format::Scn), 2);
}
