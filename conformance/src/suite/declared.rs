//! Cases of one type of record, in every shape that its declaration allows.

use std::collections::HashSet;

use worldcodec::tree::{Path, Tree};
use worldcodec::{Document, Format};

use super::{Group, scripted, slug};
use crate::census::Parts;
use crate::file::File;
use crate::generate::filler::{Filler, Fork, Script};
use crate::generate::wld::type_name;

/// A file about one record, and the path of that.
pub(super) type Maker<'a> = &'a dyn Fn(&mut Filler<'_, '_, '_>) -> (Document, Path);

/// The cases of one type.
pub(super) struct Declared<'a> {
    group: &'a mut Group,
    name: &'a str,
    make: Maker<'a>,
    /// The files and the names so far. Two scripts may give the same, as may two ways to one record.
    seen: HashSet<Vec<u8>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(group: &'a mut Group, name: &'a str, make: Maker<'a>) -> Self {
        Self { group, name, make, seen: HashSet::new() }
    }

    /// `how` goes on from "Fragment mesh".
    pub(super) fn add(
        &mut self,
        variant: &str,
        how: &str,
        script: Script,
    ) -> (Document, Path, Vec<Fork>) {
        let ((document, path), forks) = scripted(self.group.format, script, |filler| {
            ((self.make)(filler), filler.forks.clone())
        });
        self.add_made(variant, how, &document, &path);
        (document, path, forks)
    }

    pub(super) fn add_made(&mut self, variant: &str, how: &str, document: &Document, path: &Path) {
        let file = File::of(document);
        let name = format!("{}/{variant}", slug(self.name));
        if !self.seen.insert(file.bytes.clone()) || !self.seen.insert(name.clone().into()) {
            return;
        }
        let shape = file.decode().and_then(|read| {
            Parts::of(&read, &file.bytes).shape_at(path, read.tree().get(path).ok()?.as_record()?)
        });
        let what = if self.group.format == Format::Wld { "Fragment" } else { "Section" };
        let purpose = format!("{what} {}, {how}.", self.name);
        let mut case = self.group.case(&name, purpose, file).about(self.name);
        case.notes.shape = shape.map(|shape| shape.to_string());
        self.group.cases.push(case);
    }

    /// Gives the fullest file, and the path of the record in it.
    pub(super) fn add_all(&mut self) -> (File, Path) {
        let full = Script::full;
        let how = "with every optional part, and two of everything";
        let (fullest, path, forks) = self.add("full", how, Script { is_linked: true, ..full() });
        self.add("bare", "with no optional part", Script { gates: Some(0), ..full() });
        self.add("empty", "whose lists are all empty", Script { count: Some(0), ..full() });
        for (count, word) in [(1, "single"), (3, "three"), (4, "four"), (5, "five")] {
            let how = format!("with {count} of everything");
            self.add(word, &how, Script { count: Some(count), ..full() });
        }
        for more in 1..4 {
            let how = format!("whose strings are longer by {more}");
            self.add(&format!("text-{more}"), &how, Script { longer_text: more, ..full() });
        }
        forks.iter().for_each(|fork| self.add_fork(fork, &full(), &forks));
        (File::of(&fullest), path)
    }

    /// `base` is the script under which it was met, and `known` are the others that were.
    fn add_fork(&mut self, fork: &Fork, base: &Script, known: &[Fork]) {
        match fork {
            Fork::UnusualList(list) if base.unusual_list.is_none() => {
                let script = Script { unusual_list: Some(list.clone()), ..base.clone() };
                let how = format!("whose {list} has two items, as no real one does");
                let (.., forks) = self.add(&slug(&format!("two {list}")), &how, script.clone());
                let new = forks.iter().filter(|it| !known.contains(it));
                new.for_each(|fork| self.add_fork(fork, &script, known));
            }
            Fork::UnusualList(_) => {}
            &Fork::Gates(record, gates) => {
                for bit in (0..32).map(|shift| 1_u32 << shift).filter(|bit| gates & bit != 0) {
                    for (word, words, open) in [
                        ("only", "only that of", bit),
                        ("without", "all but that of", !bit),
                        ("with", "the usual ones and that of", u32::MAX),
                    ] {
                        let how = format!(
                            "whose {record} has, of its optional parts, {words} flag {bit:#x}"
                        );
                        let script = Script {
                            gates_of: Some((record, open)),
                            open_question: bit,
                            ..base.clone()
                        };
                        self.add(&format!("{}-{word}-{bit:#x}", slug(record)), &how, script);
                    }
                }
            }
            Fork::Targets(field, types) => {
                for &type_id in *types {
                    let (target, name) = (Some((field.clone(), type_id)), type_name(type_id));
                    let how = format!("whose {field} is a {name}");
                    self.add(
                        &slug(&format!("{field} to {name}")),
                        &how,
                        Script { target, ..base.clone() },
                    );
                }
            }
            Fork::Variants(field, variants) => {
                for (index, variant) in
                    variants.iter().map(|it| it.replace('-', "minus ")).enumerate()
                {
                    let script = Script { variant: Some((field.clone(), index)), ..base.clone() };
                    self.add(
                        &slug(&format!("{field} {variant}")),
                        &format!("whose {field} is {variant}"),
                        script,
                    );
                }
            }
        }
    }
}
