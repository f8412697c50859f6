//! What the shell scripts show elsewhere, with cmd.

use std::fs;
use std::os::windows::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::{BINARY, COPIER, REFUSER, Run, run, two_cases};

/// An adapter, up to its first reply.
const HELLO: &str = r#"set /p hello=
echo {"name":"script","formats":["scn"],"ops":["roundtrip"]}
set /p request="#;
const FOR_EVER: &str = ":again\ngoto again";

/// Runs the first case on a batch file, and gives the fault.
fn fault_of(script: &str, flags: &str, arguments: &[&str]) -> Value {
    let folder = two_cases();
    let text = format!("@echo off\n{script}\n").replace('\n', "\r\n");
    fs::write(folder.path().join("script.cmd"), text).unwrap();
    let flags = format!("conform --json --replay cases --case first{flags}");
    let run = run(folder.path(), &flags, &[&["cmd", "/c", "script.cmd"], arguments].concat());
    assert_eq!(run.code, 1, "{}", run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["checks"][0]["fault"].take()
}

#[test]
fn an_adapter_that_goes_wrong_fails_its_case() {
    let crash = fault_of(&format!("{HELLO}\necho last words 1>&2\nexit 3"), "", &[]);
    assert_eq!(crash["message"], "it ended with exit code: 3");
    assert_eq!(crash["stderr"], "last words");
    assert_eq!(fault_of(&format!("{HELLO}\necho debugging"), "", &[])["kind"], "junk");
    assert_eq!(fault_of(&format!("{HELLO}\n{FOR_EVER}"), " --timeout 0.1", &[])["kind"], "hung");
}

#[test]
fn a_template_is_judged_by_its_exit_and_its_file() {
    let access_violation = "exit -1073741819";
    for (script, kind) in [
        ("exit 1", "refused"),
        ("exit 101", "crashed"),
        (access_violation, "crashed"),
        ("", "junk"),
    ] {
        assert_eq!(fault_of(script, "", &["{input}", "{output}"])["kind"], kind, "{script}");
    }
    assert_eq!(fault_of(FOR_EVER, " --timeout 0.1", &["{input}"])["kind"], "hung");
}

#[test]
fn a_program_that_cannot_start_is_the_callers_fault() {
    for (program, complaint) in
        [(&["absent"][..], "did not start"), (&["absent", "{input}"], "could not be run")]
    {
        let run = run(two_cases().path(), "conform --replay cases", program);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{program:?}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn cmd_runs_the_rerun_command() {
    let folder = two_cases();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("my files")).unwrap();
    fs::copy(path("cases/first.scn"), path("my files/it's a&b^(c).scn")).unwrap();
    fs::copy(BINARY, path(r"my files\worldcodec.exe")).unwrap();
    let mut conform = Command::new(path(r"my files\worldcodec.exe"));
    conform.args(["conform", "--json", "--replay", "cases", "--corpus", "my files", "--"]);
    let first = Run::from(conform.args(REFUSER).current_dir(&folder).output().unwrap());
    let report: Value = serde_json::from_str(&first.stdout).unwrap();
    let rerun = report["checks"][2]["rerun"].as_str().unwrap();

    let mut cmd = Command::new("cmd");
    let again = Run::from(cmd.arg("/c").raw_arg(rerun).current_dir(&folder).output().unwrap());
    assert!(
        again.stdout.contains("roundtrip corpus/it's a&b^(c).scn"),
        "{rerun}: {}{}",
        again.stdout,
        again.stderr
    );
    assert!(again.stdout.ends_with("FAILED: 1 of 1 check, from 1 cause\n"));
}

#[test]
fn reports_are_found_by_wildcards_and_a_tools_arguments_are_not() {
    let folder = two_cases();
    for (name, tool) in [("a.json", COPIER), ("b.json", REFUSER)] {
        let report = run(folder.path(), "conform --json --replay cases", tool).stdout;
        fs::write(folder.path().join(name), report).unwrap();
    }
    let page = run(folder.path(), "compare *.json -o -", &[]).stdout;
    assert!(page.contains("2 checks on which they differ"), "{page}");
    let echo = ["cmd", "/c", "echo", "*.json", "1>&2", "&", "exit", "1", "&", "rem", "{input}"];
    let refused = run(folder.path(), "conform --replay cases", &echo).stdout;
    assert!(refused.contains("a valid file was refused: *.json"), "{refused}");
}
