//! A folder to work in, and running the binary there.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use worldcodec::storage::Pfs;

pub fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name)
}

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(sample_path(name)).unwrap()
}

pub fn pfs(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = Pfs::new();
    members.iter().for_each(|(name, bytes)| archive.insert(name, bytes).unwrap());
    archive.encode().unwrap()
}

/// The section of a scene's JSON form that has this type.
pub fn section<'a>(scene: &'a mut Value, name: &str) -> &'a mut Value {
    scene["sections"].as_array_mut().unwrap().iter_mut().find(|it| it["type"] == name).unwrap()
}

pub fn list(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_samples() -> Self {
        let sandbox = Self::new();
        for entry in fs::read_dir(sample_path("")).unwrap().map(Result::unwrap) {
            sandbox.write(entry.file_name(), fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.0.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn files(&self) -> Files {
        let found = walkdir::WalkDir::new(&self.0).into_iter().map(Result::unwrap);
        // On Windows a lock is a file, which no one else can open.
        let found =
            found.filter(|it| it.file_type().is_file() && it.file_name() != ".worldcodec-lock");
        found.map(|it| (self.name_of(it.path()), fs::read(it.path()).unwrap())).collect()
    }

    /// The binary with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_worldcodec"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(b"", arguments)
    }

    pub fn pipe(&self, input: &[u8], arguments: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that refuses its input may not read all of it.
            scope.spawn(move || stdin.write_all(input).ok());
            Run(child.wait_with_output().unwrap())
        })
    }

    pub fn decode(&self, name: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("decode {name}")).expect(0).0.stdout).unwrap()
    }

    /// Writes `to` as `from` with a change made to its JSON form.
    pub fn edit(&self, from: &str, to: &str, change: impl FnOnce(&mut Value)) {
        let mut json = self.decode(from);
        change(&mut json);
        self.pipe(json.to_string().as_bytes(), &format!("encode - -o {to}")).expect(0);
    }
}

pub struct Run(pub Output);

impl Run {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.0.status.code(), Some(status), "{:.2000}{}", self.out(), self.err());
        self
    }

    /// Expects a failure whose message has `part`.
    #[track_caller]
    pub fn fails(self, status: i32, part: &str) -> Self {
        assert_has(&self.err(), part);
        self.expect(status)
    }

    pub fn out(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into()
    }

    pub fn err(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into()
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One string member of each JSON line.
    pub fn column(&self, key: &str) -> Vec<String> {
        self.json_lines().iter().map(|line| line[key].as_str().unwrap().into()).collect()
    }
}
