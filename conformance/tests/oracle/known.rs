//! Lists of known failures.

use worldcodec::scn::Scn;
use worldcodec_conformance::oracle::{
    Implementation, KnownFailures, Reference, Report, Runner, Verdict, case_from_file, html,
};

use crate::{case, drops_bytes_after_eos, rewriter};

const TRAILING: &str = "scn/odd/bytes-after-end";

fn run(known: &str, subject: &mut dyn Implementation) -> Report {
    Runner::new()
        .known_failures(known.parse().unwrap())
        .run_cases(subject, [case(TRAILING), case("scn/shortest")])
}

fn written() -> String {
    KnownFailures::of(&Runner::new().run_cases(&mut drops_bytes_after_eos(), [case(TRAILING)]))
        .to_string()
}

#[test]
fn failures_are_excused_until_they_pass() {
    let known = written();
    assert_eq!(
        known,
        format!(
            "# worldcodec known failures, version 2\nsuite 2\nroundtrip {TRAILING}\n  - layout.trailing\n"
        )
    );
    assert!(run(&known, &mut drops_bytes_after_eos()).passed());

    let mended = run(&format!("{known}decode scn/gone\ndecode corpus/a b.scn"), &mut Reference);
    assert!(!mended.passed());
    assert_eq!(
        mended.stale,
        [format!("roundtrip {TRAILING} no longer fails"), "decode scn/gone names no check".into()]
    );
    for typo in ["roundtrip snc/shortest", "edit scn/shortest"] {
        assert_eq!(run(typo, &mut Reference).stale, [format!("{typo} names no check")]);
    }
    let partly = run(&format!("{known}  - another cause"), &mut drops_bytes_after_eos());
    assert_eq!(
        partly.stale,
        [format!("roundtrip {TRAILING} no longer fails from \"another cause\"")]
    );
}

#[test]
fn a_new_fault_cannot_hide_behind_a_known_one() {
    let mut worse = rewriter(|input| {
        let mut output = drops_bytes_after_eos().roundtrip(input)?;
        output
            .windows(7)
            .position(|name| name == b"[Music]")
            .into_iter()
            .for_each(|at| output[at + 7] ^= 1);
        Ok(output)
    });
    let report = run(&written(), &mut worse);
    assert_eq!(
        (report.checks[0].verdict, &report.checks[0].known[..]),
        (Verdict::Failed, &["layout.trailing".to_owned()][..])
    );
    let text = report.to_string();
    assert!(
        text.contains("damaged: sections[music].track") && text.ends_with("from 1 cause\n"),
        "{text}"
    );
}

#[test]
fn a_bad_line_is_named() {
    let error = |text: &str| text.parse::<KnownFailures>().unwrap_err().to_string();
    let header = "# worldcodec known failures, version";
    assert!(error("\nreed scn/shortest").starts_with("line 2: \"reed\" is not an op"));
    assert_eq!(error(&format!("{header} 3")), "line 1: version \"3\" needs a later worldcodec");
    assert_eq!(
        error(&format!("{header} 2\nsuite 3")),
        "line 2: suite \"3\" needs a later worldcodec"
    );
    assert_eq!(error(&format!("{header} 2\n- a cause")), "line 2: a cause has to follow a check");
}

/// The first release wrote these for a scene codec that stops at `[EOS]`.
#[test]
fn a_list_and_a_report_of_version_1_still_serve() {
    let known: KnownFailures = include_str!("stored/known-failures-1.txt").parse().unwrap();
    let runner = Runner::new().named("scn/*").known_failures(known);
    let report = runner.run(&mut drops_bytes_after_eos());
    assert!(report.passed() && report.suite == 1 && report.count(Verdict::Known) == 1, "{report}");
    assert!(!runner.run(&mut Reference).passed());

    let stored = Report::from_json(include_bytes!("stored/report-1.json")).unwrap();
    assert!(stored.to_string().ends_with("FAILED: 1 of 1 check, from 1 cause\n"), "{stored}");
    assert!(html(&[stored]).contains("scn, respelt: layout.trailing (1 check)"));
}

#[test]
fn a_stored_list_of_version_2_still_serves() {
    assert!(
        run(include_str!("stored/known-failures-2.txt"), &mut drops_bytes_after_eos()).passed()
    );
}

#[test]
fn own_files_are_judged_by_the_rules_of_the_pinned_suite() {
    let own = case_from_file("corpus/a.scn", case("scn/editor-order").input, None).unwrap();
    let mut tidier = rewriter(|input| {
        let mut scene = Scn::decode(input.data)?;
        scene.sections.retain(|section| section.body.type_name() != "lights");
        Ok(scene.encode()?)
    });
    let mut passes = |suite| {
        Runner::new().suite(suite).allow_respelling(true).run_cases(&mut tidier, [&own]).passed()
    };
    assert!(!passes(1) && passes(2));
}
