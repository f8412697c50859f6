//! A program that goes wrong fails its case and nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{BINARY, Run, command, run, script, two_cases};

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
fn a_fatal_message_is_shown_though_a_long_dump_follows() {
    let dump = r"printf 'panic: bad tag 7\n\ngoroutine 1 [running]:\nmain.read()\n\t/a/read.go:9 +0x1d\n' >&2
        yes 'goroutine 2 [sleep]:' | head -n 60000 >&2; exit 2";
    assert_eq!(fault_after(dump, "")["causes"][0], "panic: bad tag N at read.go:9");
    let tool = run(two_cases().path(), "conform --replay cases", &["sh", "-c", dump, "{input}"]);
    assert!(tool.stdout.contains("[crashed]") && tool.stdout.contains("stderr  panic: bad tag 7"));
}

#[test]
fn crashes_without_a_word_are_told_apart_by_how_they_ended() {
    let endings = ["exit 3", "exit 4", "kill -s SEGV $$", "kill -s FPE $$"];
    let causes = endings.map(|ending| fault_after(ending, "")["causes"].to_string());
    assert_eq!(std::collections::HashSet::from(causes).len(), endings.len());
}

#[test]
fn a_byte_order_mark_before_hello_is_read() {
    let adapter = format!(r"printf '\357\273\277'; {}", script(""));
    let run = run(two_cases().path(), "conform --replay cases", &["sh", "-c", &adapter]);
    assert_eq!(run.code, 0, "{}", run.stderr);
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
fn a_long_reply_is_no_flood_if_ours_is_long_too() {
    let (folder, table) = (two_cases(), 12 + 8 + 4 * 4096_u32);
    let chunk =
        |id: &[u8], payload: &[u8]| [id, &(payload.len() as u32).to_le_bytes(), payload].concat();
    let map = [
        chunk(b"REVM", &18_u32.to_le_bytes()),
        chunk(b"FOAM", &table.to_le_bytes().repeat(4096)),
        chunk(b"ERAM", &(-30000_i16).to_le_bytes().repeat(545)),
        chunk(b"OHAM", &[0xFF; 32]),
    ];
    std::fs::write(folder.path().join("shared.wdl"), map.concat()).unwrap();
    let flags =
        "conform --replay cases --corpus shared.wdl --case corpus/* --op decode --timeout 100";
    let run = run(folder.path(), flags, &[BINARY, "adapter"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn junk_is_quoted() {
    let fault = fault_after("echo debugging", "");
    assert_eq!(fault["message"], "a line is not of the protocol (not a JSON object): debugging");
    assert_eq!(fault["causes"][0], "not a JSON object");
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
    // These leave the group, and the last also its parent, its session and its environment.
    let escapes = cfg!(target_os = "linux").then_some(["timeout 200", "setsid -f env -i"]);
    let launchers = [""].into_iter().chain(escapes.into_iter().flatten());
    for (launcher, is_killed) in launchers.flat_map(|it| [(it, false), (it, true)]) {
        let folder = two_cases();
        let pipe = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let linger =
            format!("{launcher} /bin/sh -c 'echo alive; sleep 100; echo survived' >pipe &");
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
        assert_eq!(heard, "alive\n", "{launcher}");
    }
}

#[test]
fn a_program_that_cannot_start_is_the_callers_fault() {
    let no_format = r#"read -r hello; echo '{"name":"x","formats":["adt"],"ops":["roundtrip"]}'"#;
    for (program, complaint) in [
        (&["./absent"][..], "did not start"),
        (&["./absent", "{input}"], "is not a program"),
        (&["env", "./absent", "{input}"], "could not be run"),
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
fn a_temporary_folder_without_room_is_the_callers_fault() {
    let folder = two_cases();
    let copy = "cp {input} {output}";
    // To our own writes, a limit on the size of files is as a full disk.
    for (setting, flags, tool) in [
        ("export TMPDIR=absent", "conform --replay cases", copy),
        ("export TMPDIR=absent", "hunt --out found", copy),
        ("trap '' XFSZ; ulimit -f 0", "conform --replay cases", copy),
        (":", "conform --replay cases", r#"sh -c 'rm -r "${0%/*}"; exit 1' {input}"#),
    ] {
        let line = format!("{setting}; exec \"$0\" {flags} -- {tool}");
        let output = Command::new("sh").current_dir(&folder).args(["-c", &line, BINARY]).output();
        let run = Run::from(output.unwrap());
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{line}");
        assert!(run.stderr.contains("temporary folder"), "{}", run.stderr);
    }
}

#[test]
fn a_program_that_never_answers_ends_the_hunt() {
    let (folder, adapter) = (two_cases(), script("sleep 600"));
    let flags = "hunt --cases 1000000 --timeout 0.01 --out found";
    let run = run(folder.path(), flags, &["sh", "-c", &format!("echo >>starts; {adapter}")]);
    assert!(run.stdout.ends_with("1 disagreement; stopped after 10 timeouts in a row\n"));
    assert_eq!((run.code, std::fs::read(folder.path().join("starts")).unwrap().len()), (1, 10));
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
fn hangs_do_not_end_the_run_and_what_is_left_out_is_counted() {
    let only_maps = r#"case $0 in *.wdl) sleep 600;; esac; cat "$0""#;
    let flags = "conform --json --timeout 0.2 --case wdl/*/tiles/one --case wdl/wod/tiles/c* --case scn/shortest";
    let run = run(two_cases().path(), flags, &["sh", "-c", only_maps, "{input}"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    assert_eq!(checks.iter().filter(|it| it["fault"]["kind"] == "hung").count(), 10);
    assert_eq!(checks[10]["verdict"], "passed");
    assert_eq!(report["not_run"], serde_json::json!({"roundtrip wdl/*": 2}));
    assert_eq!((run.code, &report["stopped"]), (1, &Value::Null));
}

#[test]
fn an_adapter_that_replies_error_is_kept() {
    let (folder, adapter) = (two_cases(), script(r#"echo '{"error":"oops"}'; continue"#));
    let adapter = format!("echo >>starts; {adapter}");
    let run = run(folder.path(), "conform --replay cases", &["sh", "-c", &adapter]);
    assert!(run.stdout.contains("crashed: oops (2 checks)"), "{}", run.stdout);
    assert_eq!(std::fs::read(folder.path().join("starts")).unwrap().len(), 1);
}

#[test]
fn any_program_that_takes_a_file_can_be_asked_to_open_it() {
    for (tool, expected) in [
        ("echo chatter", "PASSED: 2 of 2"),
        ("exit 1", "[refused]"),
        ("kill -s SEGV $$", "[crashed]"),
        (
            "echo '==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6' >&2; exit 1",
            "[crashed]",
        ),
    ] {
        let flags = "conform --replay cases --op open";
        let run = run(two_cases().path(), flags, &["sh", "-c", tool, "{input}"]);
        assert!(run.stdout.contains(expected), "{tool}: {}{}", run.stdout, run.stderr);
    }
    let unsaid = run(two_cases().path(), "conform --replay cases", &["true", "{input}"]);
    assert!(unsaid.stderr.contains("--op open"), "{}", unsaid.stderr);
}

#[test]
fn a_hunt_finds_the_crash_of_a_program_that_only_opens_files() {
    let tool = r#"if grep -q Lights "$0"; then kill -s SEGV $$; fi"#;
    let flags = "hunt --op open --format scn --cases 10 --out found";
    let run = run(two_cases().path(), flags, &["sh", "-c", tool, "{input}"]);
    assert!(run.code == 1 && run.stdout.contains("[crashed]"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_tool_that_prints_json_is_judged_by_it() {
    let flags = "conform --op dump --case wdl/tbc/tiles/*e --case wdl/tbc/holes/*";
    let run = run(two_cases().path(), flags, &[BINARY, "decode", "{input}"]);
    assert!(run.code == 0 && run.stdout.contains("  tiles[].outer[][]\n"), "{}", run.stdout);
}
