//! Compares two WLDs' fragments. An insertion shifts every later number and every reference to
//! one, so fragments are paired by what they hold, and references compared by where they lead.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;
use worldcodec::wld::{Fragment, Wld};
use worldcodec::{Detail, Name, ReadOptions, Result, Role, Span, explain};

use super::align::{Likeness, align, fingerprint};
use super::values::Changes;

/// What the byte map tells of a fragment.
#[derive(Clone, Default)]
struct Summary {
    /// Of its own meaning, without its references to other fragments.
    content: u64,
    /// Of its content and that of all it leads to.
    closure: u64,
    /// Of its type and name; or without a name, those of what it leads to.
    identity: u64,
    /// The path of each reference within the fragment, and the index that it leads to.
    references: Vec<(String, usize)>,
    /// Whether the map cut a long name short, so that equal fingerprints prove nothing.
    is_abridged: bool,
}

struct Side<'a> {
    fragments: &'a [Fragment],
    json: &'a [&'a RawValue],
    summaries: Vec<Summary>,
    /// For each fragment, its index on the other side.
    partners: Vec<Option<usize>>,
}

pub(super) fn compare(
    changes: &mut Changes,
    old: (&Wld, &[&RawValue]),
    new: (&Wld, &[&RawValue]),
) -> Result<()> {
    let (mut old, mut new) = (Side::of(old.0, old.1)?, Side::of(new.0, new.1)?);
    let by = |print: fn(&Summary, &Fragment) -> u64| -> Likeness {
        (old.fingerprints(print), new.fingerprints(print))
    };
    let pairs = align(&[
        by(|summary, _| summary.closure),
        by(|summary, _| summary.identity),
        by(|summary, _| summary.content),
        by(|_, fragment| fingerprint(fragment.body.type_name())),
    ]);
    for &pair in &pairs {
        if let (Some(was), Some(is)) = pair {
            (old.partners[was], new.partners[is]) = (Some(is), Some(was));
        }
    }
    for pair in pairs {
        match pair {
            (Some(was), Some(is)) => compare_pair(changes, (&old, was), (&new, is)),
            (Some(was), None) => changes.compare(&old.path(was), Some(&old.summary(was)), None),
            (None, Some(is)) => changes.compare(&new.path(is), None, Some(&new.summary(is))),
            (None, None) => {}
        }
    }
    Ok(())
}

fn compare_pair(changes: &mut Changes, (old, was): (&Side, usize), (new, is): (&Side, usize)) {
    // Of two equal fragments in a row, the alignment may take either for the added one.
    let leads_alike = |from: usize, to: usize| {
        let is_unpaired = old.partners[from].is_none() || new.partners[to].is_none();
        old.partners[from] == Some(to)
            || is_unpaired && old.summaries[from].closure == new.summaries[to].closure
    };
    let (before, after) = (&old.summaries[was], &new.summaries[is]);
    let is_spelt = |json: &RawValue| json.get().contains("\"layout\"");
    if before.content == after.content
        && !before.is_abridged
        && before.references.iter().zip(&after.references).all(|(a, b)| leads_alike(a.1, b.1))
        && !is_spelt(old.json[was])
        && !is_spelt(new.json[is])
    {
        return;
    }
    let targets: HashMap<_, _> = after.references.iter().map(|(path, to)| (path, *to)).collect();
    let old_tree = old.tree(was, |path, from| {
        let same = targets.get(path).copied().filter(|&to| leads_alike(from, to));
        match same.or(old.partners[from]) {
            Some(to) => new.label(to),
            None => format!("{} (removed)", old.label(from)),
        }
    });
    changes.compare(&new.path(is), Some(&old_tree), Some(&new.tree(is, |_, to| new.label(to))));
}

impl<'a> Side<'a> {
    fn of(wld: &'a Wld, json: &'a [&'a RawValue]) -> Result<Self> {
        let (fragments, bytes) = (wld.fragments(), wld.encode()?);
        let mut summaries = vec![Summary::default(); fragments.len()];
        explain(&bytes, &ReadOptions::new().max_size(u64::MAX), Detail::Folded, |span| {
            if let Some((index, field)) = split_path(&span.path) {
                summaries[index].add(field, &span, &bytes[span.offset..][..span.length]);
            }
        })?;
        // Valid references lead backwards. Any other finds a fingerprint of 0, on both sides.
        for (index, fragment) in fragments.iter().enumerate() {
            let targets = |print: fn(&Summary) -> u64| -> Vec<u64> {
                summaries[index].references.iter().map(|&(_, to)| print(&summaries[to])).collect()
            };
            let closure = fingerprint((summaries[index].content, targets(|it| it.closure)));
            let identity = match fragment.name().and_then(Name::as_bytes) {
                Some(name) => fingerprint((fragment.body.type_name(), name)),
                None => fingerprint((fragment.body.type_name(), targets(|it| it.identity))),
            };
            (summaries[index].closure, summaries[index].identity) = (closure, identity);
        }
        Ok(Self { fragments, json, summaries, partners: vec![None; fragments.len()] })
    }

    fn fingerprints(&self, print: fn(&Summary, &Fragment) -> u64) -> Vec<u64> {
        self.summaries
            .iter()
            .zip(self.fragments)
            .map(|(it, fragment)| print(it, fragment))
            .collect()
    }

    /// `#12 mesh TREE_DMSPRITEDEF`, by the fragment's number in its file.
    fn label(&self, index: usize) -> String {
        let fragment = &self.fragments[index];
        let label = format!("#{} {}", index + 1, fragment.body.type_name());
        match fragment.name().filter(|name| name.as_bytes().is_some()) {
            Some(name) => format!("{label} {name}"),
            None => label,
        }
    }

    fn path(&self, index: usize) -> String {
        format!("fragments[{}]", self.label(index))
    }

    /// The fragment without its number, and with a label for each reference.
    fn tree(&self, index: usize, label: impl Fn(&String, usize) -> String) -> Value {
        let mut tree = super::tree(self.json[index]);
        for (path, to) in &self.summaries[index].references {
            if let Some(reference) = crate::tree::get_mut(&mut tree, path) {
                *reference = label(path, *to).into();
            }
        }
        without(tree, &["id"])
    }

    /// What a fragment that comes or goes holds, beyond what its path says.
    fn summary(&self, index: usize) -> Value {
        without(self.tree(index, |_, to| self.label(to)), &["type", "name"])
    }
}

impl Summary {
    fn add(&mut self, field: &str, span: &Span, bytes: &[u8]) {
        // A positive number may also be dangling, or a broken name.
        let number = bytes.try_into().map(i32::from_le_bytes).ok();
        let number = number.filter(|&number| number > 0 && span.value.contains("Id("));
        let part = match (span.role, number) {
            (Role::Layout, _) => return,
            // The size counts the padding too.
            (Role::Count, _) if field == "size" => return,
            (Role::Reference, Some(number)) => {
                self.references.push((field.into(), number as usize - 1));
                0
            }
            (Role::Reference, None) => {
                self.is_abridged |= span.value.ends_with("...");
                fingerprint(&span.value)
            }
            _ => fingerprint(bytes),
        };
        self.content = fingerprint((self.content, part));
    }
}

/// Splits `fragments[3].name` into 3 and `name`.
fn split_path(path: &str) -> Option<(usize, &str)> {
    let (index, field) = path.strip_prefix("fragments[")?.split_once("].")?;
    Some((index.parse().ok()?, field))
}

fn without(mut tree: Value, keys: &[&str]) -> Value {
    if let Value::Object(members) = &mut tree {
        members.retain(|key, _| !keys.contains(&key.as_str()));
    }
    tree
}
