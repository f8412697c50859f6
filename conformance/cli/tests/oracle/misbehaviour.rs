//! A program that goes wrong fails its case and nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{command, run, script, two_cases};

/// Runs an adapter that does `mischief` once, and gives the fault.
fn fault_after(mischief: &str, flags: &str) -> Value {
    let adapter = script(&format!("if [ ! -e once ]; then : >once; {mischief}; fi"));
    let run = run(
        two_cases().path(),
        &format!("conform --json --replay cases{flags}"),
        &["sh", "-c", &adapter],
    );
    assert_eq!(run.code, 1, "{}", run.stderr);
    let mut report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(report["checks"][1]["verdict"], "passed", "it was not restarted");
    report["checks"][0]["fault"].take()
}

#[test]
fn a_crash_shows_the_end_of_standard_error() {
    let fault = fault_after("yes | head -c 1000000 >&2; echo last words >&2; exit 3", "");
    assert_eq!(fault["message"], "it ended with exit status: 3");
    let stderr = fault["stderr"].as_str().unwrap();
    assert!(stderr.ends_with("y\nlast words") && stderr.len() <= 4096);
}

#[test]
fn a_crash_is_seen_though_a_child_holds_the_pipes() {
    assert_eq!(fault_after("sleep 600 & exit 3", "")["kind"], "crashed");
}

#[test]
fn a_hang_is_cut_short() {
    assert_eq!(fault_after("sleep 600", " --timeout 2")["kind"], "hung");
}

#[test]
fn a_flood_is_cut_short() {
    assert_eq!(fault_after("cat /dev/zero", "")["kind"], "flooded");
}

#[test]
fn junk_is_quoted() {
    let fault = fault_after("echo debugging", "");
    assert_eq!(fault["message"], "a line is not of the protocol (not a JSON object): debugging");
    assert_eq!(fault_after("echo {}", "")["kind"], "junk");
    assert_eq!(fault_after(r#"echo '{"data":"?"}'"#, "")["kind"], "junk");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_capped() {
    let allocate = "dd if=/dev/zero of=/dev/null bs=200M count=1 || exit 9";
    assert_eq!(
        fault_after(allocate, " --max-memory 100")["message"],
        "it ended with exit status: 9"
    );
    let roomy = run(two_cases().path(), "conform --replay cases", &["sh", "-c", &script(allocate)]);
    assert_eq!(roomy.code, 0, "{}", roomy.stdout);
}

/// The adapter's child holds a named pipe open, so the end of that pipe is the end of the child.
#[test]
fn no_child_is_left_however_the_run_ends() {
    for is_killed in [false, true] {
        let folder = two_cases();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let linger = "(echo alive; sleep 100; echo survived) >pipe &";
        let adapter = format!("{linger}\n{}", script("until [ -e go ]; do sleep 0.05; done"));
        let mut conform =
            command(folder.path(), "conform --replay cases --timeout 90", &["sh", "-c", &adapter]);
        let mut conform = conform.stdout(Stdio::null()).spawn().unwrap();
        let (mut pipe, mut heard) = (BufReader::new(File::open(pipe).unwrap()), String::new());
        pipe.read_line(&mut heard).unwrap();
        if is_killed {
            conform.kill().unwrap();
        } else {
            File::create(folder.path().join("go")).unwrap();
        }
        assert_eq!(conform.wait().unwrap().success(), !is_killed);
        pipe.read_to_string(&mut heard).unwrap();
        assert_eq!(heard, "alive\n");
    }
}

#[test]
fn a_program_that_cannot_start_is_the_callers_fault() {
    let no_format = r#"read -r hello; echo '{"name":"x","formats":["adt"],"ops":["roundtrip"]}'"#;
    for (program, complaint) in [
        (&["./absent"][..], "did not start"),
        (&["./absent", "{input}"], "is not a program"),
        (&["sh", "-c", "echo no module >&2"], "stderr | no module"),
        (&["echo", "usage"], "not of the protocol"),
        (&["sh", "-c", no_format], "[\"adt\"]"),
    ] {
        let run = run(two_cases().path(), "conform --replay cases", program);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{program:?}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn a_template_is_judged_by_its_exit_and_its_file() {
    for (program, expected) in [
        (&["cp", "{input}", "{output}"][..], "PASSED"),
        (&["sh", "-c", "test $1 = scn && cat $0", "{input}", "{format}"], "PASSED"),
        (
            &["sh", "-c", "echo bad magic >&2; exit 1", "{input}"],
            "[refused]: a valid file was refused: bad magic",
        ),
        (&["sh", "-c", "kill -s KILL $$", "{input}"], "[crashed]"),
        (&["sh", "-c", "exit 101", "{input}"], "[crashed]"),
        (&["true", "{input}", "{output}"], "wrote no file"),
        (&["sh", "-c", "head -c 20000000 /dev/zero", "{input}"], "[flooded]"),
    ] {
        let run = run(two_cases().path(), "conform --replay cases", program);
        assert!(run.stdout.contains(expected), "{program:?}: {}{}", run.stdout, run.stderr);
        assert_eq!(run.code, i32::from(expected != "PASSED"));
    }
    let hung = run(
        two_cases().path(),
        "conform --replay cases --timeout 0.1",
        &["sh", "-c", "sleep 600", "{input}"],
    );
    assert!(hung.stdout.contains("[hung]"), "{}", hung.stdout);
}

#[test]
fn a_program_that_never_answers_ends_the_run() {
    let run =
        run(two_cases().path(), "conform --timeout 0.01", &["sh", "-c", "sleep 600", "{input}"]);
    assert!(
        run.stdout.ends_with("10 of 10 checks, from 1 cause; stopped after 10 timeouts in a row\n")
    );
}
