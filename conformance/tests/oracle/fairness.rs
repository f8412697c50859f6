//! Sound implementations that differ from ours only where no one can be blamed.

use serde_json::{Value, json};
use worldcodec::tree::Tree;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::Body;
use worldcodec::{Document, Format};
use worldcodec_conformance::oracle::{
    Answer, Implementation, Input, Op, Reference, Refusal, Runner, Verdict,
};

use crate::{SUITE, rewriter};

type Way = fn(&[u8]) -> Answer<Vec<u8>>;

/// Reads a part of the file otherwise than we do, and so refuses it, damages it or trips over it.
#[track_caller]
fn assert_only_advised(format: Format, differs: fn(&Document) -> bool) {
    let ways: [Way; 3] = [
        |_| Err(Refusal::Rejected("no".into())),
        |data| Ok(data[..data.len() - 4].to_vec()),
        |_| panic!("on purpose"),
    ];
    for way in ways {
        let mut met = 0;
        let mut subject =
            rewriter(|input| match Document::decode_with(input.data, &input.read_options()) {
                Ok(document) if differs(&document) => {
                    met += 1;
                    way(input.data)
                }
                _ => Reference.roundtrip(input),
            });
        let report =
            Runner::new().strict(true).formats([format]).run_cases(&mut subject, SUITE.iter());
        drop(subject);
        assert!(report.passed() && met > 0, "{met} cases ask the question:\n{report}");
    }
}

fn has(document: &Document, is_it: fn(&Body) -> bool) -> bool {
    matches!(document, Document::Wld(wld) if wld.fragments().iter().any(|it| is_it(&it.body)))
}

#[test]
fn a_light_where_we_read_a_sound() {
    assert_only_advised(Format::Wld, |file| has(file, |body| matches!(body, Body::WavInfo(_))));
}

/// The game's loader settles these, and a library that reads them otherwise fails no other case.
#[test]
fn a_settled_part_is_judged_only_in_cases_of_its_own_type() {
    type Test = fn(&Body) -> bool;
    let parts: [(&str, Test); 3] = [
        (
            "/vertex-animation",
            |body| matches!(body, Body::VertexAnimation(it) if it.frames.iter().map(|it| it.positions.len()).sum::<usize>() % 2 == 1),
        ),
        (
            "/simple-sprite-def",
            |body| matches!(body, Body::SimpleSpriteDef(it) if it.current_frame.is_some()),
        ),
        ("/particle-cloud", |body| matches!(body, Body::ParticleCloud(it) if it.sprite.is_none())),
    ];
    for (own, is_it) in parts {
        let mut subject = rewriter(|input| match Document::decode(input.data) {
            Ok(document) if has(&document, is_it) => Err(Refusal::Rejected("no".into())),
            _ => Reference.roundtrip(input),
        });
        let report = Runner::new().formats([Format::Wld]).run_cases(&mut subject, SUITE.iter());
        let failed =
            Vec::from_iter(report.checks.iter().filter(|it| it.verdict == Verdict::Failed));
        assert!(!failed.is_empty() && failed.iter().all(|it| it.case.contains(own)), "{report}");
    }
}

#[test]
fn no_sound_provider() {
    assert_only_advised(
        Format::Scn,
        |scene| matches!(scene, Document::Scn(scene) if scene.sections.iter().any(|it| it.body.type_name() == "sound_provider")),
    );
}

#[test]
fn a_short_table_that_is_left_to_validation() {
    let mut copier = rewriter(|input| Ok(input.data.to_vec()));
    let report =
        Runner::new().strict(true).named("*/short-table").run_cases(&mut copier, SUITE.iter());
    assert!(report.passed(), "{report}");
}

/// Gives a changed JSON form for `decode`, and one fixed map for `convert`.
struct Teller(fn(&mut Value));

impl Implementation for Teller {
    fn name(&self) -> String {
        "teller".into()
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        let mut form = serde_json::from_str(&Reference.decode(input)?)?;
        self.0(&mut form);
        Ok(form.to_string())
    }

    fn convert(&mut self, _: Input<'_>, to: Expansion, _: &str) -> Answer<Vec<u8>> {
        Ok(Wdl::new(to).encode()?)
    }
}

fn normalise(scene: &mut Value) {
    let sections = scene["sections"].as_array_mut().unwrap();
    sections.retain(|section| section["records"] != json!([]));
    if sections.iter().all(|section| section["type"] != "music") {
        sections.push(json!({"type": "music", "track": 0}));
    }
    sections.sort_by_key(|section| section["type"].to_string());
}

#[test]
fn values_are_judged_without_the_order_of_sections() {
    let run = |tell| {
        Runner::new()
            .formats([Format::Scn])
            .ops([Op::Decode])
            .run_cases(&mut Teller(tell), SUITE.iter())
    };
    let report = run(normalise);
    assert!(report.passed(), "{report}");
    let report = run(|scene| {
        normalise(scene);
        let misc =
            scene["sections"].as_array_mut().unwrap().iter_mut().filter(|it| it["type"] == "misc");
        misc.for_each(|misc| misc["far_clip"] = 0.into());
    });
    assert!(
        report.to_string().ends_with("from 1 cause\n")
            && report.to_string().contains("sections[misc].far_clip"),
        "{report}"
    );
}

#[test]
fn an_empty_answer_does_not_pass_by_refusing_bad_files() {
    let report = Runner::new()
        .named("scn/*")
        .ops([Op::Decode])
        .run_cases(&mut Teller(|form| *form = json!({})), SUITE.iter());
    assert!(report.count(Verdict::Passed) > 0 && !report.passed(), "{report}");
}

#[test]
fn a_conversion_has_to_keep_the_terrain() {
    let report =
        Runner::new().named("wdl/wotlk/convert/to-*").run_cases(&mut Teller(|_| {}), SUITE.iter());
    assert_eq!(report.count(Verdict::Failed), Expansion::ALL.len(), "{report}");
}

#[test]
fn an_edit_with_an_invalid_result_may_be_refused() {
    struct Careful;
    impl Implementation for Careful {
        fn name(&self) -> String {
            "careful".into()
        }

        fn edit(
            &mut self,
            input: Input<'_>,
            edits: &[worldcodec_conformance::Edit],
        ) -> Answer<Vec<u8>> {
            let edited = Reference.edit(input, edits)?;
            Document::decode_with(&edited, &input.read_options())?.ensure_valid()?;
            Ok(edited)
        }
    }
    let mut case = crate::case("wdl/wotlk/edit/insert-last");
    let mut map = Document::decode_with(&case.input, &case.read_options()).unwrap();
    (0..2).for_each(|index| {
        map.set_at(&format!("tiles[{index}].holes"), worldcodec::tree::Value::Absent).unwrap()
    });
    case.input = map.encode().unwrap();
    let input = Input::new(case.format, case.expansion, &case.input);
    let worldcodec_conformance::Task::Edit { edits, expected, .. } = &mut case.task else {
        panic!()
    };
    assert!(Careful.edit(input, edits).is_err());
    *expected = Reference.edit(input, edits).ok();
    assert!(Runner::new().run_cases(&mut Careful, [case]).passed());
}
