//! No child of a tool outlives it, on any system. This test's own program plays both.

use std::env;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{command, two_cases};

const ROLE: &str = "WORLDCODEC_TEST_ROLE";
const THIS_TEST: [&str; 2] = ["--exact", "children::a_tools_child_ends_with_it"];

fn wait_for(file: &Path) {
    while !file.exists() {
        sleep(Duration::from_millis(10));
    }
}

#[expect(clippy::zombie_processes, reason = "leaving the child behind is the point")]
fn play_tool() {
    Command::new(env::current_exe().unwrap()).args(THIS_TEST).env(ROLE, "child").spawn().unwrap();
    wait_for("go".as_ref());
}

/// It holds a lock for as long as it lives.
fn play_child() {
    let held = File::create("held").unwrap();
    held.lock().unwrap();
    File::create("alive").unwrap();
    sleep(Duration::from_secs(60));
    File::create("survived").unwrap();
}

#[test]
fn a_tools_child_ends_with_it() {
    match env::var(ROLE).as_deref() {
        Ok("tool") => return play_tool(),
        Ok(_) => return play_child(),
        Err(_) => {}
    }
    let program = env::current_exe().unwrap();
    let tool = [program.to_str().unwrap(), THIS_TEST[0], THIS_TEST[1], "--skip", "{input}"];
    for is_killed in [false, true] {
        let folder = two_cases();
        let path = |name| folder.path().join(name);
        let flags = "conform --replay cases --case first --timeout 90";
        let mut conform = command(folder.path(), flags, &tool);
        let mut conform = conform.env(ROLE, "tool").stdout(Stdio::null()).spawn().unwrap();
        wait_for(&path("alive"));
        if is_killed {
            conform.kill().unwrap();
        } else {
            File::create(path("go")).unwrap();
        }
        conform.wait().unwrap();
        File::open(path("held")).unwrap().lock().unwrap();
        assert!(!path("survived").exists(), "killed: {is_killed}");
    }
}
