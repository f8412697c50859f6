//! Cases as plain files, listed in `manifest.json`.

use std::fs;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use worldcodec::{DEFAULT_MAX_SIZE, Document, Error, ErrorKind, Evidence, Result};

use super::{Acceptance, Case, Edit, Notes, SUITE_VERSION, Task};
use crate::text::printable;

const VERSION: u32 = 1;
const FILE_NAME: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    suite: u32,
    cases: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    purpose: String,
    format: String,
    expansion: Option<String>,
    evidence: String,
    input: String,
    #[serde(flatten)]
    task: StoredTask,
    #[serde(flatten)]
    notes: Notes,
}

/// `json` and `expected` name files.
#[derive(Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum StoredTask {
    Read { acceptance: Acceptance, status: String, json: Option<String>, findings: Vec<Value> },
    Edit { edits: Vec<Edit>, expected: Option<String> },
    Convert { to: String, listfile: String, expected: Option<String> },
}

const EVIDENCE: [Evidence; 3] =
    [Evidence::RealFiles, Evidence::Implementation, Evidence::Inference];

/// Writes cases into a folder that is empty or does not exist yet.
pub fn export(folder: &Path, cases: &[Case]) -> Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::new(ErrorKind::Refused, format!("{} is not empty", folder.display())));
    }
    append(folder, cases)
}

/// Adds cases to those in a folder.
pub(crate) fn append(folder: &Path, cases: &[Case]) -> Result<()> {
    let empty = Manifest { version: VERSION, suite: SUITE_VERSION, cases: Vec::new() };
    let mut manifest = if folder.join(FILE_NAME).exists() { read_manifest(folder)? } else { empty };
    for case in cases {
        manifest.cases.push(store(folder, case)?);
    }
    let text = serde_json::to_string_pretty(&manifest).expect("it has only string keys") + "\n";
    write(folder, FILE_NAME, text.as_bytes())
}

/// Reads the cases that [`export`] or a hunt saved in a folder.
pub fn import(folder: &Path) -> Result<Vec<Case>> {
    read_manifest(folder)?.cases.into_iter().map(|entry| load(folder, entry)).collect()
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    read_versioned(&read(folder, FILE_NAME)?, VERSION).map_err(|why| {
        Error::new(ErrorKind::Json, format!("{}: {why}", folder.join(FILE_NAME).display()))
    })
}

/// Looks at the version first, so that a later file is named as such, whatever its shape.
pub(crate) fn read_versioned<T: DeserializeOwned>(json: &[u8], known: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let json = worldcodec::decode_text(json).map_err(|error| error.to_string())?;
    match serde_json::from_str(&json).map_err(|error| error.to_string())? {
        Versioned { version } if version == known => {
            serde_json::from_str(&json).map_err(|error| error.to_string())
        }
        Versioned { version } => {
            Err(format!("it has version {version}, and this program reads {known}"))
        }
    }
}

fn store(folder: &Path, case: &Case) -> Result<Entry> {
    let save = |suffix: &str, bytes: &[u8]| {
        let name = format!("{}.{suffix}", case.name);
        write(folder, &name, bytes).map(|()| name)
    };
    let save_expected = |bytes: &Option<Vec<u8>>| {
        bytes.as_ref().map(|bytes| save(&format!("expected.{}", case.format), bytes)).transpose()
    };
    let task = match &case.task {
        Task::Read(acceptance) => {
            let report = worldcodec::check(&case.input, &case.read_options());
            let document = Document::decode_with(&case.input, &case.read_options()).ok();
            let document = document.filter(|_| !case.notes.giant);
            let findings = report.findings.iter().map(|finding| {
                let (severity, rule) = (finding.severity.to_string(), finding.rule);
                json!({"severity": severity, "rule": rule, "path": finding.path, "offset": finding.offset})
            });
            StoredTask::Read {
                acceptance: *acceptance,
                status: report.status.to_string(),
                json: document
                    .map(|document| save("json", document.to_json().as_bytes()))
                    .transpose()?,
                findings: findings.collect(),
            }
        }
        Task::Edit { edits, expected } => {
            StoredTask::Edit { edits: edits.clone(), expected: save_expected(expected)? }
        }
        Task::Convert { to, listfile, expected } => StoredTask::Convert {
            to: to.to_string(),
            listfile: listfile.clone(),
            expected: save_expected(expected)?,
        },
    };
    Ok(Entry {
        name: case.name.clone(),
        purpose: case.purpose.clone(),
        format: case.format.to_string(),
        expansion: case.expansion.map(|expansion| expansion.to_string()),
        evidence: case.evidence.to_string(),
        input: save(case.format.name(), &case.input)?,
        task,
        notes: case.notes.clone(),
    })
}

fn load(folder: &Path, entry: Entry) -> Result<Case> {
    let input = read(folder, &entry.input)?;
    let load_expected = |name: Option<String>| name.map(|name| read(folder, &name)).transpose();
    let task = match entry.task {
        StoredTask::Read { acceptance, .. } => Task::Read(acceptance),
        StoredTask::Edit { edits, expected } => {
            Task::Edit { edits, expected: load_expected(expected)? }
        }
        StoredTask::Convert { to, listfile, expected } => {
            Task::Convert { to: to.parse()?, listfile, expected: load_expected(expected)? }
        }
    };
    let evidence = EVIDENCE.into_iter().find(|evidence| evidence.to_string() == entry.evidence);
    Ok(Case {
        evidence: evidence.ok_or_else(|| {
            let message = format!("case {:?}: unknown evidence {:?}", entry.name, entry.evidence);
            Error::new(ErrorKind::Json, message)
        })?,
        format: entry.format.parse()?,
        expansion: entry.expansion.map(|name| name.parse()).transpose()?,
        input,
        name: printable(&entry.name).into(),
        purpose: entry.purpose,
        task,
        notes: entry.notes,
    })
}

fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(folder.join(name));
    }
    Err(Error::new(
        ErrorKind::InvalidArgument,
        format!("{name:?} leads out of {}", folder.display()),
    ))
}

fn at(path: &Path, error: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("{}: {error}", path.display()))
}

fn read(folder: &Path, name: &str) -> Result<Vec<u8>> {
    let (path, mut bytes) = (inside(folder, name)?, Vec::new());
    let file = fs::File::open(&path).map(|file| file.take(DEFAULT_MAX_SIZE + 1));
    let len = file.and_then(|mut it| it.read_to_end(&mut bytes)).map_err(|why| at(&path, why))?;
    if len as u64 > DEFAULT_MAX_SIZE {
        let message = format!("{} has more than {DEFAULT_MAX_SIZE} bytes", path.display());
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(bytes)
}

pub(crate) fn write(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = inside(folder, name)?;
    let parent = path.parent().unwrap_or(folder);
    let written = fs::create_dir_all(parent).and_then(|()| match fs::File::create_new(&path) {
        Ok(mut file) => file.write_all(bytes),
        // A file that is there is replaced in one step, so that a hunt may be killed at any time.
        Err(_) => {
            let draft = parent.join(format!(".worldcodec-{}", std::process::id()));
            fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path))
        }
    });
    written.map_err(|why| at(&path, why))
}
