//! Lists of known failures.

use worldcodec::tree::Tree;
use worldcodec_conformance::oracle::{
    Implementation, KnownFailures, Reference, Report, Runner, Verdict, html,
};
use worldcodec_conformance::suite::VERSION;

use crate::{case, drops_bytes_after_eos, rewriter};

const TRAILING: &str = "scn/odd/bytes-after-end";
const CAUSE: &str = "scn:respelt:layout.trailing:value";
const HEADER: &str = "# worldcodec known failures, version";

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
            "# worldcodec known failures, version 3\nsuite {VERSION}\nroundtrip {TRAILING}\n  - {CAUSE}\n"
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
        assert_eq!(
            run(&format!("{HEADER} 3\n{typo}"), &mut Reference).stale,
            [format!("{typo} names no check")]
        );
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
        (Verdict::Failed, &[CAUSE.to_owned()][..])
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
    assert!(error("\nreed scn/shortest").starts_with("line 2: \"reed\" is not an op"));
    assert_eq!(error(&format!("{HEADER} 4")), "line 1: version \"4\" needs a later worldcodec");
    assert_eq!(
        error(&format!("{HEADER} 2\nsuite 99")),
        "line 2: suite \"99\" needs a later worldcodec"
    );
    assert_eq!(error(&format!("{HEADER} 2\n- a cause")), "line 2: a cause has to follow a check");
}

/// Each release wrote one of these for a scene codec that stops at `[EOS]`.
#[test]
fn a_list_of_an_earlier_version_excuses_its_checks_and_fails_nothing() {
    for stored in
        [include_str!("stored/known-failures-1.txt"), include_str!("stored/known-failures-2.txt")]
    {
        let report = run(&format!("{stored}decode scn/gone"), &mut drops_bytes_after_eos());
        assert!(report.passed() && report.count(Verdict::Known) == 1, "{report}");
        assert_eq!(report.notes[0], "the known failure decode scn/gone names no check");
        assert!(report.to_string().contains("renew them with: KnownFailures::renewed"), "{report}");

        let mended = run(stored, &mut Reference);
        assert!(mended.passed() && mended.notes[0].ends_with("no longer fails"), "{mended}");
        assert!(!run(stored, &mut rewriter(|_| Ok(Vec::new()))).passed());
    }
}

#[test]
fn comments_survive_renewal() {
    let old = format!(
        "{HEADER} 2\n# Ours.\nsuite 2\n# Mended soon.\ndecode scn/gone\n# We stop at the end.\n\
         roundtrip {TRAILING}\n  # On purpose.\n  - layout.trailing\n# The end.\n"
    );
    let report = run(&old, &mut drops_bytes_after_eos());
    let new = old.parse::<KnownFailures>().unwrap().renewed(&report).to_string();
    let expected = format!(
        "{HEADER} 3\n# Ours.\n# Mended soon.\n# The end.\nsuite {VERSION}\n# We stop at the end.\n\
         # On purpose.\nroundtrip {TRAILING}\n  - {CAUSE}\n"
    );
    assert_eq!(new, expected);
    assert_eq!(new.parse::<KnownFailures>().unwrap().renewed(&report).to_string(), expected);
}

#[test]
fn the_reports_of_both_releases_open() {
    for (json, title) in [
        (&include_bytes!("stored/report-1.json")[..], "scn, respelt: layout.trailing (1 check)"),
        (include_bytes!("stored/report-of-suite-2.json"), "scn, damaged: sections[misc].far_clip"),
    ] {
        let stored = Report::from_json(json).unwrap();
        assert!(stored.to_string().ends_with("FAILED: 1 of 1 check, from 1 cause\n"), "{stored}");
        assert!(html(std::slice::from_ref(&stored)).contains(title));
        assert_eq!(Report::from_json(stored.to_json().as_bytes()).unwrap(), stored);
    }
}

#[test]
fn a_fragment_that_grows_cannot_hide_behind_a_wrong_value_in_it() {
    let mut subject = rewriter(|input| {
        let mut document = worldcodec::Document::decode(input.data)?;
        let padding = r#"{"padding": {"bytes": [0, 0, 0, 0], "size_mod_4": 0}}"#;
        let layout = document.tree().type_at("fragments[0].layout")?.read_json(padding)?;
        document.set_at("fragments[0].layout", layout)?;
        document.set_at("fragments[0].radius", 77.0)?;
        Ok(document.encode()?)
    });
    let report = Runner::new().run_cases(&mut subject, [case("wld/old/sphere/full")]);
    let causes = &report.checks[0].fault.as_ref().unwrap().causes;
    assert_eq!(
        Vec::from_iter(causes.iter().map(|cause| cause.id.as_str())),
        ["wld:damaged:fragments[sphere].radius:value", "wld:respelt:fragments[sphere]:grown"]
    );
}
