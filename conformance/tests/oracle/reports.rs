//! The forms of a report.

use worldcodec_conformance::oracle::{Refusal, Report, Runner, html};

use crate::{case, drops_bytes_after_eos, rewriter};

#[test]
fn a_failure_reads_like_a_compiler_error() {
    let file = b"\x0B\0\0\0[Scenefile]\x05\0\0\0[EOS]\xAB\xCD".to_vec();
    let cases = ["corpus/it's.scn", "corpus/other.scn"].map(|name| {
        worldcodec_conformance::oracle::case_from_file(name, file.clone(), None).unwrap()
    });
    let runner =
        Runner::new().rerun_with(vec!["conform".into()], vec!["--".into(), "my tool".into()]);
    let text = runner.run_cases(&mut drops_bytes_after_eos(), cases).to_string();
    let expected = r#"error[respelt]: the output means the same, in other bytes: layout.trailing
      case  roundtrip corpus/it's.scn (26 bytes, evidence: real-files)
   purpose  One of your own files, which our codec finds valid.
        at  offset 24 (0x18), layout.trailing
  expected  ab cd"#;
    assert!(text.starts_with(expected), "{text}");
    let expected = r#"
       got  the end of the file
      note  expected 26 bytes, got 24
     rerun  conform --case 'corpus/it'\''s.scn' --op roundtrip -- 'my tool'
      also  1 more check with the cause "layout.trailing", such as roundtrip corpus/other.scn
"#;
    assert!(text.contains(expected), "{text}");
    assert!(text.ends_with("FAILED: 2 of 2 checks, from 1 cause\n"), "{text}");
}

fn hostile() -> Report {
    let mut subject =
        rewriter(|_| Err(Refusal::Rejected("<script>\"]]>&\x1b[2J\0\u{FFFF}".into())));
    let mut report = Runner::new().run_cases(&mut subject, [case("scn/shortest")]);
    report.implementation = "<script>\x1b".into();
    report
}

#[test]
fn an_adapters_text_stays_text() {
    let report = hostile();
    for markup in [html(&[report.clone(), report.clone()]), report.to_junit()] {
        assert!(markup.contains("&#60;script&#62;&#34;]]&#62;&#38;\\u001b[2J\\u0000"), "{markup}");
        assert!(!markup.contains("<script") && !markup.contains(['\x1b', '\0', '\u{FFFF}']));
    }
    assert!(!report.to_string().contains(['\x1b', '\0']));
}

#[test]
fn the_page_lists_where_implementations_differ() {
    let sound = Runner::new().run_cases(&mut drops_bytes_after_eos(), [case("scn/shortest")]);
    assert!(html(&[hostile(), sound.clone()]).contains("1 check on which they differ"));
    assert!(!html(&[sound.clone(), sound]).contains("they differ"));
}

#[test]
fn a_json_report_reads_back_and_has_a_version() {
    let (report, json) = (hostile(), hostile().to_json());
    assert_eq!(Report::from_json(json.as_bytes()).unwrap(), report);
    assert!(json.starts_with(r#"{"version":1,"passed":false,"scores":[{"format":"scn","op":"roundtrip","passed":0,"failed":1,"#));
    let error = Report::from_json(br#"{"version":2}"#).unwrap_err();
    assert_eq!(error.to_string(), "not a report: it has version 2, and this program reads 1");
}
