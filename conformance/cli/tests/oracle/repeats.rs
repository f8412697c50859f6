//! Request ids, and an adapter that answers twice.

use serde_json::Value;

use crate::{run, script, two_cases};

/// As `script`, but it asks for ids, which it echoes with the rest of the request.
fn with_ids(script: &str) -> String {
    script.replace(r#"{"name""#, r#"{"echoes_id":true,"name""#)
}

/// The kind of each check's fault, or its verdict.
fn outcomes(flags: &str, adapter: &str) -> Vec<String> {
    let flags = format!("conform --json --replay cases{flags}");
    let run = run(two_cases().path(), &flags, &["sh", "-c", adapter]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let outcome = |check: &Value| {
        check["fault"]["kind"].as_str().or(check["verdict"].as_str()).unwrap().to_owned()
    };
    report["checks"].as_array().unwrap().iter().map(outcome).collect()
}

#[test]
fn only_an_adapter_that_asks_is_sent_ids() {
    let strict = script(r#"case $hello$request in *'"id"'*) exit 1; esac"#);
    assert_eq!(outcomes("", &strict), ["passed", "passed"]);
    assert_eq!(outcomes("", &with_ids(&strict)), ["crashed", "crashed"]);
}

#[test]
fn an_id_that_was_not_sent_is_junk_unless_none_was_asked_for() {
    let adapter = script(r#"request='{"id":99,"data":'${request##*'"data":'}"#);
    assert_eq!(outcomes("", &adapter), ["passed", "passed"]);
    assert_eq!(outcomes("", &with_ids(&adapter)), ["junk", "junk"]);
}

#[test]
fn a_repeat_that_comes_with_the_next_reply_fails_its_own_case() {
    // Both lines are written at once, so that the runner cannot miss the second.
    let adapter = script(
        r#"if [ -n "$last" ]; then printf '%s\n%s\n' "$last" "$request"; continue; fi; last=$request"#,
    );
    assert_eq!(outcomes("", &with_ids(&adapter)), ["junk", "passed"]);
    assert_eq!(outcomes("", &adapter), ["junk", "passed"]);
}

#[test]
fn a_repeat_of_the_last_reply_fails_too_so_that_a_rerun_shows_it() {
    let adapter = script("last=$request") + "\nprintf '%s\\n' \"$last\"";
    for adapter in [with_ids(&adapter), adapter] {
        assert_eq!(outcomes("", &adapter), ["passed", "junk"]);
        assert_eq!(outcomes(" --case first", &adapter), ["junk"]);
    }
    assert_eq!(outcomes("", &(script("") + "\necho goodbye")), ["passed", "passed"]);
}

#[test]
fn a_hunt_saves_the_case_whose_reply_was_repeated() {
    let adapter = with_ids(&script(r#"printf '%s\n' "$request""#));
    let folder = tempfile::tempdir().unwrap();
    let hunt = run(folder.path(), "hunt --cases 1 --out found", &["sh", "-c", &adapter]);
    assert!(hunt.stdout.contains("found/scn-junk-more-than-one-line.scn"), "{}", hunt.stdout);
}
