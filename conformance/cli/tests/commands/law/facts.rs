//! What a folder holds, down to members, tiles and models.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use worldcodec::storage::{Archive, Source};
use worldcodec::wld::{ActorDef, Wld};
use worldcodec::{DEFAULT_MAX_SIZE, Document, FileSet, ReadOptions, Severity};

use crate::support::{Files, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Is(u64),
    Unreadable,
    /// In an expectation: it is there, whatever it is.
    Any,
}

/// By the path of a file or a member and the part of it.
pub type Facts = BTreeMap<(String, String), Fact>;

pub struct State {
    pub files: Files,
    pub facts: Facts,
    pub findings: BTreeSet<(String, &'static str, Severity)>,
}

impl State {
    pub fn of(sandbox: &Sandbox) -> Self {
        let (files, mut facts, mut findings) = (sandbox.files(), Facts::new(), BTreeSet::new());
        files.iter().for_each(|(path, bytes)| describe(path, bytes, &mut facts));
        FileSet::new().with_path(sandbox.path("")).check(&ReadOptions::new(), |outcome| {
            let path = sandbox.name_of(outcome.path.as_ref());
            let is_about_content = |rule: &&str| *rule != "file.nothing-to-check";
            let found = outcome.verdict.findings().iter().filter(|it| is_about_content(&it.rule));
            let found = found.filter(|it| it.severity != Severity::Note);
            findings.extend(found.map(|it| (path.clone(), it.rule, it.severity)));
        });
        Self { files, facts, findings }
    }

    pub fn has_error(&self, file: &str) -> bool {
        self.findings.iter().any(|(path, _, severity)| path == file && *severity == Severity::Error)
    }
}

fn is(value: impl Hash) -> Fact {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    Fact::Is(hasher.finish())
}

fn describe(path: &str, bytes: &[u8], facts: &mut Facts) {
    let mut add = |part: String, fact| _ = facts.insert((path.into(), part), fact);
    match Document::decode(bytes) {
        Ok(Document::Wdl(map)) => {
            add("map".into(), is(()));
            map.tiles().for_each(|(at, it)| add(format!("tile {at:?}"), is((it.outer, it.inner))));
            map.damaged_tiles().for_each(|at| add(format!("tile {at:?}"), Fact::Unreadable));
        }
        Ok(Document::Wld(wld)) => {
            add("fragments".into(), is(wld.fragments().len()));
            for model in wld.all::<ActorDef>() {
                let mut alone = Wld::new();
                alone.copy_from(&wld, wld.find(model.name.to_string()).map(|it| it.id())).unwrap();
                add(model.name.to_string(), is(alone.encode().unwrap()));
            }
        }
        _ => match Archive::decode(bytes.into()).and_then(|it| Ok((it.list()?, it))) {
            Ok((Some(listing), archive)) => {
                for entry in listing.entries {
                    let path = format!("{path}/{}", entry.name);
                    match archive.read_entry(&entry, DEFAULT_MAX_SIZE) {
                        Ok(bytes) => describe(&path, &bytes, facts),
                        Err(_) => _ = facts.insert((path, String::new()), Fact::Unreadable),
                    }
                }
            }
            _ => add(String::new(), is(bytes)),
        },
    }
}
