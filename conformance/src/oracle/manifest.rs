//! Cases as plain files, listed in `manifest.json`.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use worldcodec::{Document, Error, ErrorKind, Evidence, Result, storage};

use crate::case::Notes;
use crate::{Acceptance, Case, Edit, Task, suite};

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
    Read { acceptance: String, status: String, json: Option<String>, findings: Vec<Value> },
    Edit { edits: Vec<Edit>, expected: Option<String> },
    Convert { to: String, listfile: String, expected: Option<String> },
}

const ACCEPTANCES: [(Acceptance, &str); 3] = [
    (Acceptance::Accept, "accept"),
    (Acceptance::Either, "either"),
    (Acceptance::Reject, "reject"),
];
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
pub(super) fn append(folder: &Path, cases: &[Case]) -> Result<()> {
    let suite = cases.first().map_or(suite::VERSION, Case::suite);
    let empty = Manifest { version: VERSION, suite, cases: Vec::new() };
    let mut manifest = if has_manifest(folder) { read_manifest(folder)? } else { empty };
    for case in cases {
        manifest.cases.push(store(folder, case)?);
    }
    let text = serde_json::to_string_pretty(&manifest).expect("it has only string keys") + "\n";
    fs::create_dir_all(folder).map_err(|error| at(folder, error))?;
    storage::write_atomically(folder.join(FILE_NAME), text.as_bytes())
}

/// Reads the cases that [`export`] or a [`Hunt`](super::Hunt) saved in a folder.
pub fn import(folder: &Path) -> Result<Vec<Case>> {
    read_manifest(folder)?.load(&mut |name| read(folder, name))
}

/// The cases that `manifest` lists, whose files `read` gives by their names.
pub(crate) fn cases_of(manifest: &[u8], read: Reader<'_>) -> Result<Vec<Case>> {
    let manifest = read_versioned::<Manifest>(manifest, VERSION);
    manifest.map_err(|why| Error::new(ErrorKind::Json, why))?.load(read)
}

type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

impl Manifest {
    fn load(self, read: Reader<'_>) -> Result<Vec<Case>> {
        let load = |mut entry: Entry| {
            // Before suite 2, only the manifest as a whole said which suite it was of.
            entry.notes.suite =
                Some(entry.notes.suite).filter(|&own| own > 0).unwrap_or(self.suite);
            load(entry, read)
        };
        self.cases.into_iter().map(load).collect()
    }
}

fn has_manifest(folder: &Path) -> bool {
    folder.join(FILE_NAME).exists()
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    read_versioned(&read(folder, FILE_NAME)?, VERSION).map_err(|why| {
        Error::new(ErrorKind::Json, format!("{}: {why}", folder.join(FILE_NAME).display()))
    })
}

/// Looks at the version first, so that a later file is named as such, whatever its shape.
pub(super) fn read_versioned<T: DeserializeOwned>(json: &[u8], known: u32) -> Result<T, String> {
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
            let findings = report.findings.iter().map(|finding| {
                let (severity, rule) = (finding.severity.to_string(), finding.rule);
                json!({"severity": severity, "rule": rule, "path": finding.path, "offset": finding.offset})
            });
            StoredTask::Read {
                acceptance: ACCEPTANCES[*acceptance as usize].1.into(),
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

fn load(entry: Entry, read: Reader<'_>) -> Result<Case> {
    let unknown = |what: &str, text: &str| {
        Error::new(ErrorKind::Json, format!("case {:?}: unknown {what} {text:?}", entry.name))
    };
    let input = read(&entry.input)?;
    let mut load_expected = |name: Option<String>| name.map(|name| read(&name)).transpose();
    let task = match entry.task {
        StoredTask::Read { acceptance, .. } => {
            let found = ACCEPTANCES.iter().find(|(_, name)| *name == acceptance);
            Task::Read(found.ok_or_else(|| unknown("acceptance", &acceptance))?.0)
        }
        StoredTask::Edit { edits, expected } => {
            Task::Edit { edits, expected: load_expected(expected)? }
        }
        StoredTask::Convert { to, listfile, expected } => {
            Task::Convert { to: to.parse()?, listfile, expected: load_expected(expected)? }
        }
    };
    let evidence = EVIDENCE.into_iter().find(|evidence| evidence.to_string() == entry.evidence);
    Ok(Case {
        evidence: evidence.ok_or_else(|| unknown("evidence", &entry.evidence))?,
        format: entry.format.parse()?,
        expansion: entry.expansion.map(|name| name.parse()).transpose()?,
        input,
        name: super::text::printable(&entry.name).into(),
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
    storage::read_file(inside(folder, name)?, worldcodec::DEFAULT_MAX_SIZE)
}

pub(super) fn write(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = inside(folder, name)?;
    fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| at(&path, error))?;
    // A new file replaces nothing, and flushing each of thousands would take minutes.
    match fs::File::create_new(&path) {
        Ok(mut file) => {
            std::io::Write::write_all(&mut file, bytes).map_err(|error| at(&path, error))
        }
        Err(_) => storage::write_atomically(&path, bytes),
    }
}
