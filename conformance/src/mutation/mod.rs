//! Named ways to spoil a file: one or more for each rule, and for each oddity of real files.

mod scn;
mod wdl;
mod wld;

use serde_json::Value;
use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, Format, ReadOptions, Role, Span, explain};

use crate::generate::entropy::Entropy;
use crate::model::{wdl::RawMap, wld::RawWld};
use crate::tree;

/// Bytes, with what a reader has to be told about them.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) bytes: Vec<u8>,
    pub(crate) expansion: Option<Expansion>,
}

impl File {
    pub(crate) fn of(document: &Document) -> Self {
        let bytes = document.encode().expect("a generated document has an encoding");
        Self {
            bytes,
            expansion: if let Document::Wdl(map) = document { Some(map.expansion()) } else { None },
        }
    }

    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions::new().expansion(self.expansion)
    }

    pub(crate) fn spans(&self, detail: Detail) -> Vec<Span> {
        let mut spans = Vec::new();
        // Of an undecodable file, the part that can be read is still of use.
        let _ = explain(&self.bytes, &self.options(), detail, |span| spans.push(span));
        spans
    }

    /// The counts and sizes, without WDL's table of offsets.
    pub(crate) fn counts(&self) -> Vec<Span> {
        self.spans(Detail::Folded)
            .into_iter()
            .filter(|span| span.role == Role::Count && span.length <= 4)
            .collect()
    }

    /// The file with a number's bytes overwritten.
    pub(crate) fn poked(&self, span: &Span, value: u32) -> Self {
        let (mut file, len) = (self.clone(), span.length.min(4));
        file.bytes[span.offset..][..len].copy_from_slice(&value.to_le_bytes()[..len]);
        file
    }
}

/// In a path, `[@mesh]` stands for the index of the first fragment or section of that `type`.
pub(crate) enum Change {
    /// Sets a member of the JSON form to some JSON. A new key of a `layout` is added.
    Set(&'static str, &'static str),
    /// Sets one member to the value of another.
    Copy(&'static str, &'static str),
    /// Overwrites the number that the byte map has under a path.
    Poke(&'static str, u32),
    Tree(fn(&mut Value) -> Option<()>),
    Chunks(fn(&mut RawMap, Expansion) -> Option<()>),
    /// The header's counts are put right afterwards.
    Fragments(fn(&mut RawWld) -> Option<()>),
    Bytes(fn(&mut Vec<u8>) -> Option<()>),
}

pub(crate) struct Mutation {
    pub(crate) name: &'static str,
    pub(crate) purpose: &'static str,
    pub(crate) changes: &'static [Change],
    /// The rule that has to fire on a specimen, and where. `*` at the end of a path is any rest.
    pub(crate) fires: Option<(&'static str, &'static str)>,
}

/// Declares mutations as `name, purpose: [changes] => rule at path;`.
macro_rules! mutations {
    ($($name:literal, $purpose:literal: [$($change:expr),*] $(=> $rule:literal at $path:literal)?;)*) => {
        pub(super) const ALL: &[super::Mutation] = &[$(super::Mutation {
            name: $name,
            purpose: $purpose,
            changes: &[$($change),*],
            fires: mutations!(@fires $($rule $path)?),
        }),*];
    };
    (@fires) => { None };
    (@fires $rule:literal $path:literal) => { Some(($rule, $path)) };
}
use mutations;

pub(crate) fn all(format: Format) -> &'static [Mutation] {
    match format {
        Format::Wdl => wdl::ALL,
        Format::Wld => wld::ALL,
        _ => scn::ALL,
    }
}

impl Mutation {
    /// The spoilt file and the path at which the rule fires. `None` if the file has no place for it.
    pub(crate) fn apply(&self, original: &File) -> Option<(File, String)> {
        let mut document = Document::decode_with(&original.bytes, &original.options()).ok()?;
        let types: Vec<_> = match &document {
            Document::Wld(wld) => wld.fragments().iter().map(|it| it.body.type_name()).collect(),
            Document::Scn(scene) => scene.sections.iter().map(|it| it.body.type_name()).collect(),
            _ => Vec::new(),
        };
        let resolve = |path: &str| match path.split_once("[@") {
            None => Some(path.to_owned()),
            Some((list, rest)) => {
                let (name, rest) = rest.split_once(']')?;
                Some(format!("{list}[{}]{rest}", types.iter().position(|&it| it == name)?))
            }
        };
        let mut file = original.clone();
        for change in self.changes {
            let mut through_json = |edit: &dyn Fn(&mut Value) -> Option<()>| {
                let mut tree = tree::of(&Document::decode_with(&file.bytes, &file.options()).ok()?);
                edit(&mut tree)?;
                document = Document::from_json(tree.to_string()).ok()?;
                document.encode().ok()
            };
            file.bytes = match *change {
                Change::Set(path, json) => through_json(&|tree| {
                    set(tree, &resolve(path)?, serde_json::from_str(json).ok()?)
                })?,
                Change::Copy(from, to) => through_json(&|tree| {
                    let value = tree::get(tree, &resolve(from)?)?.clone();
                    set(tree, &resolve(to)?, value)
                })?,
                Change::Tree(edit) => through_json(&edit)?,
                Change::Poke(path, value) => {
                    let path = resolve(path)?;
                    file.poked(
                        file.spans(Detail::Folded).iter().find(|span| span.path == path)?,
                        value,
                    )
                    .bytes
                }
                Change::Chunks(edit) => {
                    let mut raw = RawMap::parse(&file.bytes)?;
                    edit(&mut raw, file.expansion?).map(|()| raw.bytes())?
                }
                Change::Fragments(edit) => {
                    let mut raw = RawWld::parse(&file.bytes)?;
                    edit(&mut raw)?;
                    raw.loose_counts = raw.true_counts();
                    raw.bytes()
                }
                Change::Bytes(edit) => {
                    let mut bytes = file.bytes.clone();
                    edit(&mut bytes).map(|()| bytes)?
                }
            };
        }
        Some((file, resolve(self.fires.map_or("", |(_, path)| path))?))
    }
}

fn set(tree: &mut Value, path: &str, value: Value) -> Option<()> {
    let layout_at = path.rfind("layout.").filter(|_| tree::get(tree, path).is_none());
    match layout_at.map(|at| (path[..at].trim_end_matches('.'), &path[at + "layout.".len()..])) {
        Some(("", key)) => tree["layout"][key] = value,
        Some((owner, key)) => tree::get_mut(tree, owner)?["layout"][key] = value,
        None => *tree::get_mut(tree, path)? = value,
    }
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

/// Moves, repeats and drops a few chunks of a WDL at random.
pub(crate) fn shuffle_chunks(entropy: &mut Entropy<'_, '_>, file: &mut File) {
    let Some(mut raw) = RawMap::parse(&file.bytes) else { return };
    for _ in 0..=entropy.below(4) {
        let (from, to) = (entropy.below(raw.chunks.len()), entropy.below(raw.chunks.len()));
        match entropy.below(4) {
            0 => raw.chunks.insert(to, raw.chunks[from].clone()),
            1 if raw.chunks[from].id != *b"MAOF" => drop(raw.chunks.remove(from)),
            _ => raw.chunks.swap(from, to),
        }
    }
    file.bytes = raw.bytes();
}
