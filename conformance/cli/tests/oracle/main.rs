//! The commands that run other programs, against small scripts.

mod children;
mod commands;
#[cfg(unix)]
mod misbehaviour;
#[cfg(unix)]
mod repeats;
#[cfg(windows)]
mod windows;

use std::path::Path;
use std::process::{Command, Output};

const BINARY: &str = env!("CARGO_BIN_EXE_worldcodec");

/// A tool that gives each file back.
const COPIER: &[&str] = match cfg!(windows) {
    true => &["cmd", "/c", "copy", "/b", "{input}", "{output}"],
    false => &["cat", "{input}"],
};

/// A tool that refuses each file.
const REFUSER: &[&str] = match cfg!(windows) {
    true => &["cmd", "/c", "exit", "1", "&", "rem", "{input}"],
    false => &["false", "{input}"],
};

/// A shell adapter that replies with each request, whose `data` makes it a right round trip.
#[cfg(unix)]
fn script(ahead_of_reply: &str) -> String {
    format!(
        r#"read -r hello
echo '{{"name":"script","formats":["scn"],"ops":["roundtrip"]}}'
while read -r request; do
    {ahead_of_reply}
    printf '%s\n' "$request"
done"#
    )
}

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: status.code().unwrap(), stdout, stderr }
    }
}

/// `worldcodec FLAGS -- PROGRAM` in `folder`. `flags` is split at spaces.
fn command(folder: &Path, flags: &str, program: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(flags.split(' '));
    command.args(program.first().map(|_| "--")).args(program);
    command
}

fn run(folder: &Path, flags: &str, program: &[&str]) -> Run {
    command(folder, flags, program).output().unwrap().into()
}

/// A folder with two valid scenes to `--replay cases`, which spares building the suite each time.
fn two_cases() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let scene = b"\x0B\0\0\0[Scenefile]\x05\0\0\0[EOS]";
    let cases = ["first", "second"].map(|name| {
        worldcodec_conformance::oracle::case_from_file(name, scene.to_vec(), None).unwrap()
    });
    worldcodec_conformance::oracle::export(&folder.path().join("cases"), &cases).unwrap();
    folder
}
