//! Named ways to spoil a file: one or more for each rule, and for each oddity of real files.

pub(crate) mod framed;
mod scn;
mod wdl;
mod wld;

use std::sync::LazyLock;

use worldcodec::tree::Tree;
use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, Format};

use crate::entropy::Entropy;
use crate::file::File;
use crate::model::{wdl::RawMap, wld::RawWld};
use crate::root::KnownFormat;

/// In a path, `[@mesh]` stands for the index of the first fragment or section of that `type`.
enum Change {
    Set(&'static str, &'static str),
    Copy(&'static str, &'static str),
    Poke(&'static str, u32),
    Value(fn(&mut Document) -> Option<()>),
    Chunks(fn(&mut RawMap, Expansion) -> Option<()>),
    Fragments(fn(&mut RawWld) -> Option<()>),
    Bytes(fn(&mut Vec<u8>) -> Option<()>),
}

/// One oddity. Each of its changes gives `None` if a file has no place for it.
pub(crate) struct Mutation {
    pub(crate) name: &'static str,
    pub(crate) purpose: &'static str,
    changes: Vec<Change>,
    /// The rule that has to fire on a specimen, and where. `*` at the end of a path is any rest.
    pub(crate) fires: Option<(&'static str, &'static str)>,
    /// What it has in common with others, which one fault would make an implementation refuse too.
    pub(crate) family: Option<&'static str>,
    /// The types that a file needs for it, beyond those in its paths.
    needs: &'static [&'static str],
}

pub(crate) fn all(format: Format) -> &'static [Mutation] {
    static ALL: LazyLock<[Vec<Mutation>; 3]> =
        LazyLock::new(|| [wdl::all(), wld::all(), scn::all()]);
    let [wdl, wld, scn] = &*ALL;
    match KnownFormat::of(format) {
        KnownFormat::Wdl => wdl,
        KnownFormat::Wld => wld,
        KnownFormat::Scn => scn,
    }
}

fn odd(name: &'static str, purpose: &'static str) -> Mutation {
    Mutation { name, purpose, changes: Vec::new(), fires: None, family: None, needs: &[] }
}

impl Mutation {
    fn with(mut self, change: Change) -> Self {
        self.changes.push(change);
        self
    }

    /// Sets a part of the tree to some JSON.
    fn set(self, path: &'static str, json: &'static str) -> Self {
        self.with(Change::Set(path, json))
    }

    /// Sets one part to the value of another.
    fn copy(self, from: &'static str, to: &'static str) -> Self {
        self.with(Change::Copy(from, to))
    }

    /// Overwrites the number that the byte map has under a path.
    fn poke(self, path: &'static str, number: u32) -> Self {
        self.with(Change::Poke(path, number))
    }

    fn value(self, change: fn(&mut Document) -> Option<()>) -> Self {
        self.with(Change::Value(change))
    }

    fn chunks(self, change: fn(&mut RawMap, Expansion) -> Option<()>) -> Self {
        self.with(Change::Chunks(change))
    }

    /// The header's counts are put right afterwards.
    fn fragments(self, change: fn(&mut RawWld) -> Option<()>) -> Self {
        self.with(Change::Fragments(change))
    }

    fn bytes(self, change: fn(&mut Vec<u8>) -> Option<()>) -> Self {
        self.with(Change::Bytes(change))
    }

    fn fires(self, rule: &'static str, path: &'static str) -> Self {
        Self { fires: Some((rule, path)), ..self }
    }

    fn among(self, family: &'static str) -> Self {
        Self { family: Some(family), ..self }
    }

    fn needs(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    /// What a refusal of it is put down to.
    pub(crate) fn subject(&self) -> &'static str {
        self.family.unwrap_or(self.name)
    }

    /// The types of the fragments or sections that a file needs for it.
    pub(crate) fn types(&self) -> Vec<&'static str> {
        let paths = self.changes.iter().flat_map(|change| match *change {
            Change::Set(path, _) | Change::Poke(path, _) => vec![path],
            Change::Copy(from, to) => vec![from, to],
            _ => Vec::new(),
        });
        let paths = paths.chain(self.fires.map(|(_, path)| path));
        let named = paths.filter_map(|path| Some(path.split_once("[@")?.1.split_once(']')?.0));
        self.needs.iter().copied().chain(named).collect()
    }

    /// The spoilt file and the path at which the rule fires. `None` if the file has no place for it.
    pub(crate) fn apply(&self, original: &File) -> Option<(File, String)> {
        let (document, mut file) = (original.decode()?, original.clone());
        let resolve = |path: &str| resolve(&document, path);
        for change in &self.changes {
            file.bytes = change.apply(&file, &resolve)?;
        }
        Some((file, resolve(self.fires.map_or("", |(_, path)| path))?))
    }
}

/// `path`, with an index in place of `@type`.
pub(crate) fn resolve(document: &Document, path: &str) -> Option<String> {
    let Some((list, rest)) = path.split_once("[@") else { return Some(path.into()) };
    let ((name, rest), items) = (rest.split_once(']')?, document.tree().get(list).ok()?);
    let is_it = |item| matches!(item, worldcodec::tree::Value::Record(it) if it.schema().type_name() == Some(name));
    Some(format!("{list}[{}]{rest}", items.as_list()?.iter().position(is_it)?))
}

pub(crate) fn set(document: &mut Document, path: &str, json: &str) -> Option<()> {
    let path = resolve(document, path)?;
    let value = document.tree().type_at(&path).ok()?.read_json(json).ok()?;
    document.set_at(&path, value).ok()
}

impl Change {
    fn apply(&self, file: &File, resolve: &dyn Fn(&str) -> Option<String>) -> Option<Vec<u8>> {
        let changed = |change: &dyn Fn(&mut Document) -> Option<()>| {
            let mut document = file.decode()?;
            change(&mut document)?;
            document.encode().ok()
        };
        match *self {
            Self::Set(path, json) => changed(&|document| set(document, &resolve(path)?, json)),
            Self::Copy(from, to) => changed(&|document| {
                let value = document.tree().get(&resolve(from)?).ok()?.detach();
                document.set_at(&resolve(to)?, value).ok()
            }),
            Self::Value(change) => changed(&change),
            Self::Poke(path, value) => {
                let (path, spans) = (resolve(path)?, file.spans(Detail::Folded));
                Some(file.poked(spans.iter().find(|span| span.path == path)?, value).bytes)
            }
            Self::Chunks(change) => {
                let mut raw = RawMap::parse(&file.bytes)?;
                change(&mut raw, file.expansion?).map(|()| raw.bytes())
            }
            Self::Fragments(change) => {
                let mut raw = RawWld::parse(&file.bytes)?;
                change(&mut raw)?;
                raw.loose_counts = raw.true_counts();
                Some(raw.bytes())
            }
            Self::Bytes(change) => {
                let mut bytes = file.bytes.clone();
                change(&mut bytes).map(|()| bytes)
            }
        }
    }
}

/// So that the string which a new one has replaced does not stay behind.
fn spelt_anew(document: &mut Document) -> Option<()> {
    document.reset_layout();
    Some(())
}

fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Option<()> {
    bytes.extend(more);
    Some(())
}

/// Cuts the file short, or overwrites one of its counts.
pub(crate) fn damage(entropy: &mut Entropy<'_, '_>, file: &mut File) {
    let counts = file.counts();
    match entropy.pick(&counts).filter(|_| entropy.one_in(2)) {
        Some(span) => {
            *file = file.poked(span, [u32::MAX, 0x7FFF_FFFF, 0, 1, 1000][entropy.below(5)])
        }
        None => file.bytes.truncate(entropy.below(file.bytes.len())),
    }
}
