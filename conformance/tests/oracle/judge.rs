//! Which answers pass, which fail and which are advice.

use serde_json::json;
use worldcodec::tree::Tree;
use worldcodec::{Document, Evidence};
use worldcodec_conformance::oracle::{
    Answer, Check, FaultKind, Implementation, Input, Op, Problem, Reference, Refusal, Runner,
    Verdict, fuzz_reply,
};
use worldcodec_conformance::{Case, Edit};

use crate::{SUITE, case, drops_bytes_after_eos, names, rewriter};

const TRAILING: &str = "scn/odd/bytes-after-end";

fn only_check(runner: Runner, subject: &mut dyn Implementation, case: Case) -> Check {
    let [check] = runner.run_cases(subject, [case]).checks.try_into().unwrap();
    check
}

fn outcome(
    runner: Runner,
    subject: &mut dyn Implementation,
    case: Case,
) -> (Verdict, Option<FaultKind>) {
    let check = only_check(runner, subject, case);
    (check.verdict, check.fault.map(|fault| fault.first().kind))
}

fn inferred(name: &str) -> Case {
    let mut case = case(name);
    case.evidence = Evidence::Inference;
    case
}

#[test]
fn respelling_can_be_allowed_and_damage_cannot() {
    let lenient = || Runner::new().allow_respelling(true);
    let respelt = outcome(Runner::new(), &mut drops_bytes_after_eos(), case(TRAILING));
    assert_eq!(respelt, (Verdict::Failed, Some(FaultKind::Respelt)));
    assert_eq!(
        outcome(lenient(), &mut drops_bytes_after_eos(), case(TRAILING)),
        (Verdict::Passed, None)
    );
    let damaged = outcome(lenient(), &mut rewriter(|_| Ok(Vec::new())), case(TRAILING));
    assert_eq!(damaged, (Verdict::Failed, Some(FaultKind::Damaged)));
}

#[test]
fn inference_gives_advice_but_excuses_no_change() {
    let mut refuser = rewriter(|_| Err(Refusal::Rejected("no".into())));
    assert_eq!(outcome(Runner::new(), &mut refuser, inferred(TRAILING)).0, Verdict::Advice);
    assert_eq!(
        outcome(Runner::new().strict(true), &mut refuser, inferred(TRAILING)).0,
        Verdict::Failed
    );
    assert_eq!(
        outcome(Runner::new(), &mut drops_bytes_after_eos(), inferred(TRAILING)).0,
        Verdict::Failed
    );

    let mut copier = rewriter(|input| Ok(input.data.to_vec()));
    assert_eq!(outcome(Runner::new(), &mut copier, inferred("scn/odd/no-end")).0, Verdict::Advice);
    let mut eraser = rewriter(|_| Ok(Vec::new()));
    assert_eq!(outcome(Runner::new(), &mut eraser, inferred("scn/odd/no-end")).0, Verdict::Failed);
}

#[test]
fn a_difference_is_named_by_offset_and_field() {
    let map = case("wdl/wotlk/tiles/one");
    let heights = map.input.windows(4).position(|id| id == b"ERAM").unwrap() + 8;
    let offset = heights + 2 * (17 * 3 + 4);
    let mut flipper = rewriter(|input| {
        let mut output = input.data.to_vec();
        output[offset] ^= 1;
        Ok(output)
    });
    let fault = only_check(Runner::new(), &mut flipper, map).fault.unwrap();
    assert_eq!(
        (fault.first().offset, fault.first().field.as_deref()),
        (Some(offset as u64), Some("tiles[0].outer[3][4]"))
    );
    assert_eq!(names(&fault), ["tiles[].outer"]);
}

#[test]
fn saying_nothing_does_not_pass() {
    struct Mute;
    impl Implementation for Mute {
        fn name(&self) -> String {
            "mute".into()
        }
    }
    let report = Runner::new().named("scn/odd/*").run_cases(&mut Mute, SUITE.iter());
    assert!(!report.checks.is_empty() && !report.passed());
    assert!(report.to_junit().contains("<failure type=\"run\""));
}

#[test]
fn a_panic_fails_its_case_and_the_run_goes_on() {
    let report = Runner::new()
        .run_cases(&mut rewriter(|_| panic!("boom")), [case(TRAILING), case("scn/shortest")]);
    let messages: Vec<_> = report
        .checks
        .iter()
        .map(|it| it.fault.as_ref().unwrap().first().message.as_str())
        .collect();
    assert_eq!(messages, ["panicked: boom"; 2]);
}

/// Gives fixed answers.
#[derive(Default)]
struct Canned {
    json: String,
    problems: Vec<Problem>,
}

impl Implementation for Canned {
    fn name(&self) -> String {
        "canned".into()
    }

    fn decode(&mut self, _: Input<'_>) -> Answer<String> {
        Ok(self.json.clone())
    }

    fn validate(&mut self, _: Input<'_>) -> Answer<Vec<Problem>> {
        Ok(self.problems.clone())
    }

    /// A sound edit, with the spelling forgotten.
    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        let mut document =
            Document::decode_with(&Reference.edit(input, edits)?, &input.read_options())?;
        document.reset_layout();
        Ok(document.encode()?)
    }
}

#[test]
fn decode_may_give_only_some_fields() {
    let run = |json: serde_json::Value| {
        let mut subject = Canned { json: json.to_string(), ..Canned::default() };
        let report =
            Runner::new().ops([Op::Decode]).run_cases(&mut subject, [case("wdl/wotlk/tiles/one")]);
        (report.checks[0].verdict, report.fields_compared, report.fields_total)
    };
    // The version, the tiles, and one tile's x, y, outer, inner and holes.
    assert_eq!(run(json!({"version": 18, "tiles": [{}]})), (Verdict::Passed, 2, 7));
    assert_eq!(run(json!({"version": 17})).0, Verdict::Failed);
    assert_eq!(run(json!({"verson": 18})).0, Verdict::Failed);
    assert_eq!(run(json!([])).0, Verdict::Failed);
    assert_eq!(run(json!({"format": "wdl"})).0, Verdict::Unsupported);
}

#[test]
fn a_value_may_be_spelt_as_another_language_would() {
    let agrees = |name: &str, path: &str, value: serde_json::Value| {
        let case = case(name);
        let mut form: serde_json::Value =
            serde_json::from_str(&Document::decode(&case.input).unwrap().to_json()).unwrap();
        *form.pointer_mut(path).unwrap() = value;
        let mut subject = Canned { json: form.to_string(), ..Canned::default() };
        Runner::new().ops([Op::Decode]).strict(true).run_cases(&mut subject, [case]).passed()
    };
    let origin = "/sections/17/origin/";
    assert!(agrees("scn/odd/nan-payload", &format!("{origin}1"), json!("NaN")));
    assert!(!agrees("scn/odd/nan-payload", &format!("{origin}1"), json!("NaN:0x7FC00001")));
    assert!(agrees("scn/odd/negative-zero", &format!("{origin}0"), json!(0.0)));
    assert!(agrees("wld/old/odd/unlisted-spawn-shape", "/version", json!(87296.0)));
    assert!(!agrees("wld/old/odd/unlisted-spawn-shape", "/version", json!(87296.5)));
    let (lights, kind) = ("scn/lights/light-kind-point", "/sections/3/records/0/kind");
    assert!(agrees(lights, kind, json!(128)) && !agrees(lights, kind, json!(2)));
    let (cases, footstep) = ("scn/odd/negative-footstep", "/sections/18/records/0/footstep");
    assert!(agrees(cases, footstep, json!(u32::MAX - 1)) && !agrees(cases, footstep, json!(2)));
}

#[test]
fn one_difference_does_not_hide_another() {
    let mut subject = rewriter(|input| {
        let mut scene = Document::decode(input.data)?;
        scene.set_at("sections[3].records[1].radius", 1.0_f32)?;
        scene.insert_at("sections[0]", scene.tree().get("sections[11]")?.detach())?;
        Ok([scene.encode()?, vec![7]].concat())
    });
    let fault =
        only_check(Runner::new(), &mut subject, case("scn/lights/light-kind-point")).fault.unwrap();
    for cause in
        ["sections[lights].records[].radius", "sections[music] is added", "layout.trailing"]
    {
        assert!(names(&fault).iter().any(|it| it == cause), "{:?}", names(&fault));
    }
}

#[test]
fn a_rejection_is_checked_by_rule_and_offset_if_they_are_given() {
    let run = |problem| {
        let mut subject = Canned { problems: vec![problem], ..Canned::default() };
        outcome(
            Runner::new().ops([Op::Validate]),
            &mut subject,
            case("wdl/wotlk/odd/wrong-version"),
        )
    };
    assert_eq!(run(Problem::error()), (Verdict::Passed, None));
    assert_eq!(run(Problem::error().rule("mine")), (Verdict::Passed, None));
    assert_eq!(run(Problem::error().rule("wdl.version").at(0)), (Verdict::Passed, None));
    assert_eq!(
        run(Problem::error().rule("wdl.version").at(99)),
        (Verdict::Advice, Some(FaultKind::Misnamed))
    );
    assert_eq!(
        run(Problem::error().rule("wdl.truncated")),
        (Verdict::Failed, Some(FaultKind::Misnamed))
    );
    assert_eq!(run(Problem::warning()), (Verdict::Failed, Some(FaultKind::Accepted)));
}

#[test]
fn an_edit_in_another_spelling_is_advice() {
    let got = outcome(Runner::new(), &mut Canned::default(), case("wld/old/edit/rename"));
    assert_eq!(got, (Verdict::Advice, Some(FaultKind::Respelt)));
}

#[test]
fn no_reply_upsets_the_judge() {
    let deep = format!("{{\"json\":{}1{}}}", "[".repeat(500), "]".repeat(500));
    for reply in [
        "",
        "[]",
        r#"{"data":""}"#,
        r#"{"data":"UkVWTQ=="}"#,
        r#"{"data":"?","rejected":""}"#,
        r#"{"json":{"\u001b[2J]":1e999}}"#,
        r#"{"json":{"\u001b[2J]":[1]},"name":"\u0007","formats":[],"ops":[]}"#,
        r#"{"findings":[{"severity":"error","rule":"wdl.truncated","offset":18446744073709551615}]}"#,
        r#"{"error":"\u0000\r"}"#,
        &deep,
    ] {
        fuzz_reply(reply.as_bytes());
    }
}

/// Finds nothing wrong with any file, and gives its JSON form as a string.
struct Novice;

impl Implementation for Novice {
    fn name(&self) -> String {
        "novice".into()
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        Ok(json!(Reference.decode(input)?).to_string())
    }

    fn validate(&mut self, _: Input<'_>) -> Answer<Vec<Problem>> {
        Ok(Vec::new())
    }
}

#[test]
fn an_error_on_which_sources_disagree_may_be_missed() {
    let verdict = |name| outcome(Runner::new().ops([Op::Validate]), &mut Novice, case(name)).0;
    assert_eq!(verdict("scn/odd/dataset-size"), Verdict::Passed);
    assert_eq!(verdict("scn/odd/no-end"), Verdict::Failed);
}

#[test]
fn a_json_form_inside_a_string_is_junk() {
    let judged = outcome(Runner::new().ops([Op::Decode]), &mut Novice, case("scn/shortest"));
    assert_eq!(judged, (Verdict::Failed, Some(FaultKind::Junk)));
}
