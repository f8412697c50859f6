//! The conformance suite: named, deterministic cases of our own making.
//!
//! ```
//! let cases = worldcodec_conformance::suite::cases();
//! assert!(cases.iter().any(|case| case.name == "wdl/wotlk/odd/zero-tail"));
//! ```

mod released;
mod scn;
mod wdl;
mod wld;

use worldcodec::{Detail, Document, Format, check};

use crate::generate::entropy::Entropy;
use crate::generate::filler::{Filler, Fork, Script};
use crate::mutation::{self, File};
use crate::{Case, Edit};

/// Goes up whenever a case is added or changed.
pub const VERSION: u32 = 1;

/// Every case, in a stable order.
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    wdl::add(&mut cases);
    wld::add(&mut cases);
    scn::add(&mut cases);
    cases
}

/// The cases of one version, from 1 to [`VERSION`].
pub fn of_version(version: u32) -> Option<Vec<Case>> {
    (version == 1).then(released::version_1)
}

/// Cases whose names start alike.
struct Group<'a> {
    cases: &'a mut Vec<Case>,
    format: Format,
    prefix: String,
}

/// A path or a Rust name as part of a case's name: `SpriteNode.flags` becomes `sprite-node-flags`.
fn slug(text: &str) -> String {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        if before.is_ascii_lowercase() && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

impl Group<'_> {
    fn name(&self, name: &str) -> String {
        format!("{}/{name}", self.prefix)
    }

    fn read(&mut self, name: &str, purpose: impl Into<String>, document: impl Into<Document>) {
        self.read_file(name, purpose, File::of(&document.into()));
    }

    fn read_file(&mut self, name: &str, purpose: impl Into<String>, file: File) {
        self.cases.push(Case::reading(self.name(name), purpose, self.format, file));
    }

    fn edit(&mut self, name: &str, purpose: &str, file: &File, edits: impl Into<Vec<Edit>>) {
        let name = self.name(&format!("edit/{name}"));
        self.cases.push(Case::editing(name, purpose, self.format, file.clone(), edits.into()));
    }

    /// Each mutation that finds its place in `specimen`. One that does as much to the `smaller`
    /// file is shown on that.
    fn mutations(&mut self, specimen: &File, smaller: &File) {
        for mutation in mutation::all(self.format) {
            let Some((on_specimen, _)) = mutation.apply(specimen) else { continue };
            let broken_rules = |file: &File| -> Vec<_> {
                check(&file.bytes, &file.options())
                    .findings
                    .iter()
                    .map(|finding| finding.rule)
                    .collect()
            };
            let on_smaller = mutation.apply(smaller).map(|(file, _)| file);
            let on_smaller = on_smaller.filter(|file| {
                file.bytes != smaller.bytes && broken_rules(file) == broken_rules(&on_specimen)
            });
            self.read_file(
                &format!("odd/{}", mutation.name),
                mutation.purpose,
                on_smaller.unwrap_or(on_specimen),
            );
        }
    }

    /// The file cut inside each field that `wanted` picks by its path.
    fn cuts(&mut self, name: &str, file: &File, wanted: impl Fn(&str) -> bool) {
        for span in file.spans(Detail::Folded).iter().filter(|span| wanted(&span.path)) {
            let cut = File { bytes: file.bytes[..span.offset + span.length / 2].to_vec(), ..*file };
            let purpose = format!("A file that ends inside {} is damaged.", span.path);
            self.read_file(&format!("{name}/{}", slug(&span.path)), purpose, cut);
        }
    }

    /// The file with all ones in each count that `wanted` picks by its path.
    fn hostile_counts(&mut self, name: &str, file: &File, wanted: impl Fn(&str) -> bool) {
        for span in file.counts().iter().filter(|span| wanted(&span.path)) {
            let purpose = format!("The largest possible {} must not be believed.", span.path);
            self.read_file(
                &format!("{name}/{}", slug(&span.path)),
                purpose,
                file.poked(span, u32::MAX),
            );
        }
    }

    /// One record type in every shape that its declaration allows. Gives the fullest.
    fn shapes(&mut self, name: &str, make: impl Fn(&mut Filler<'_, '_, '_>) -> Document) -> File {
        let what =
            format!("{} {name}", if self.format == Format::Wld { "Fragment" } else { "Section" });
        let mut seen = Vec::new();
        let mut add = |variant: &str, purpose: String, script: Script| {
            let entropy = &mut Entropy::Seeded(1);
            let mut filler = Filler::new(entropy, script);
            let file = File::of(&make(&mut filler));
            // A record with no lists or gates has fewer shapes than there are scripts.
            if !seen.contains(&file.bytes) {
                seen.push(file.bytes.clone());
                self.read_file(&format!("{}/{variant}", slug(name)), purpose, file.clone());
            }
            (file, filler.forks)
        };
        let full = Script::full();
        let (fullest, forks) = add(
            "full",
            format!("{what}, with every optional part, and two of everything."),
            full.clone(),
        );
        add(
            "bare",
            format!("{what}, with no optional part."),
            Script { gates: Some(0), ..full.clone() },
        );
        add(
            "single",
            format!("{what}, with one of everything."),
            Script { count: Some(1), ..full.clone() },
        );
        add(
            "empty",
            format!("{what}, whose lists are all empty."),
            Script { count: Some(0), ..full.clone() },
        );
        add(
            "extreme",
            format!("{what}, with large numbers, odd floats and non-ASCII text."),
            Script { tame: false, ..full.clone() },
        );
        for fork in forks {
            match fork {
                Fork::Gates(record, gates) => {
                    for bit in (0..32).map(|shift| 1_u32 << shift).filter(|bit| gates & bit != 0) {
                        for (word, open) in [("only", bit), ("without", !bit)] {
                            let purpose = format!(
                                "{what}, whose {record} has, of its optional parts, {} flag {bit:#x}.",
                                if open == bit { "only that of" } else { "all but that of" }
                            );
                            add(
                                &format!("{}-{word}-{bit:#x}", slug(record)),
                                purpose,
                                Script { gates_of: Some((record, open)), ..full.clone() },
                            );
                        }
                    }
                }
                Fork::Variants(field, variants) => {
                    for (index, variant) in variants.iter().enumerate() {
                        let variant = variant
                            .rsplit("::")
                            .next()
                            .unwrap_or(variant)
                            .replace("- ", "minus ")
                            .replace('-', "minus ");
                        let purpose = format!("{what}, whose {field} is {variant}.");
                        add(
                            &slug(&format!("{field} {variant}")),
                            purpose,
                            Script { variant: Some((field.clone(), index)), ..full.clone() },
                        );
                    }
                }
            }
        }
        fullest
    }
}
