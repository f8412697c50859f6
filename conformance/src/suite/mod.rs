//! The conformance suite: named, deterministic cases of our own making.
//!
//! ```
//! let cases = worldcodec_conformance::suite::cases();
//! assert!(cases.iter().any(|case| case.name == "wdl/wotlk/odd/zero-tail"));
//! ```

mod bases;
mod declared;
mod edits;
pub(crate) mod probes;
mod real;
mod scn;
mod sizes;
mod values;
mod wdl;
mod wld;

use std::collections::HashSet;

use worldcodec::{Detail, Document, Format, check};

use self::sizes::Large;
use crate::case::ABSURD;
pub use crate::case::SUITE_VERSION as VERSION;
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::filler::{Filler, Script};
use crate::generate::mutation::Mutation;
use crate::root::KnownFormat;
use crate::{Case, Edit};

/// Every case, in a stable order. Most of their bytes are in those whose names end in `/giant`.
pub fn cases() -> Vec<Case> {
    cases_where(|_| true)
}

/// The cases that `is_wanted` keeps. It is shown a small file in the place of a large one.
#[doc(hidden)]
pub fn cases_where(is_wanted: impl Fn(&Case) -> bool) -> Vec<Case> {
    let all = Format::ALL.iter().flat_map(|&format| of_format(format, &is_wanted));
    all.filter(&is_wanted).collect()
}

/// A large case is made when its turn comes. If it is not wanted, a small one stands for it.
pub(crate) fn of_format(
    format: Format,
    is_wanted: impl Fn(&Case) -> bool,
) -> impl Iterator<Item = Case> {
    let Group { cases, large, .. } = Group::of(format, true);
    let made = move |it: Large| if is_wanted(&it.stand_in) { (it.make)() } else { it.stand_in };
    cases.into_iter().chain(large.into_iter().map(made))
}

/// Without those about values and sizes, which are made from these.
fn plain(format: Format) -> Vec<Case> {
    Group::of(format, false).cases
}

/// The cases of one format so far. The names of the next start with `prefix`.
struct Group {
    cases: Vec<Case>,
    large: Vec<Large>,
    /// Whether it gets the cases about values and sizes.
    is_complete: bool,
    /// The lists that have their giant.
    giants: HashSet<String>,
    format: Format,
    prefix: String,
}

fn slug_of_field(name: &str) -> String {
    slug(&name.replace("fragments[", "").replace("sections[", "").replace(".records[]", ""))
        + if name.ends_with("[]") { "-item" } else { "" }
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

/// What `make` gives when every choice is made to `script`.
fn scripted<T>(
    format: Format,
    script: Script,
    make: impl FnOnce(&mut Filler<'_, '_, '_>) -> T,
) -> T {
    make(&mut Filler::new(&mut Entropy::Seeded(1), format, script))
}

impl Group {
    fn of(format: Format, is_complete: bool) -> Self {
        let ((cases, large, giants), prefix) = (Default::default(), format.to_string());
        let mut group = Self { cases, large, is_complete, giants, format, prefix };
        match KnownFormat::of(format) {
            KnownFormat::Wdl => wdl::add(&mut group),
            KnownFormat::Wld => wld::add(&mut group),
            KnownFormat::Scn => scn::add(&mut group),
        }
        group
    }

    fn name(&self, name: &str) -> String {
        format!("{}/{name}", self.prefix)
    }

    fn case(&self, name: &str, purpose: impl Into<String>, file: File) -> Case {
        Case::reading(self.name(name), purpose, self.format, file)
    }

    fn read(&mut self, name: &str, purpose: impl Into<String>, document: impl Into<Document>) {
        self.read_file(name, purpose, File::of(&document.into()));
    }

    fn read_file(&mut self, name: &str, purpose: impl Into<String>, file: File) {
        self.cases.push(self.case(name, purpose, file));
    }

    fn edit(&mut self, name: &str, purpose: &str, file: &File, edits: impl Into<Vec<Edit>>) {
        self.cases.push(self.editing(name, purpose, file, edits));
    }

    fn editing(&self, name: &str, purpose: &str, file: &File, edits: impl Into<Vec<Edit>>) -> Case {
        Case::editing(
            self.name(&format!("edit/{name}")),
            purpose,
            self.format,
            file.clone(),
            edits.into(),
        )
    }

    /// A mutation, on the first of `files` to which it does what it does to the last.
    fn odd(&mut self, mutation: &Mutation, files: &[&File]) {
        let spoilt = |file: &File| {
            mutation.apply(file).map(|(it, _)| it).filter(|it| it.bytes != file.bytes)
        };
        let broken_rules = |file: &File| -> Vec<_> {
            check(&file.bytes, &file.options())
                .findings
                .iter()
                .map(|finding| finding.rule)
                .collect()
        };
        let Some(rules) =
            files.last().and_then(|fullest| spoilt(fullest)).map(|it| broken_rules(&it))
        else {
            return;
        };
        let mut pairs = files.iter().filter_map(|ordinary| Some((ordinary, spoilt(ordinary)?)));
        if let Some((ordinary, odd)) = pairs.find(|(_, odd)| broken_rules(odd) == rules) {
            let mut case = self.case(&format!("odd/{}", mutation.name), mutation.purpose, odd);
            case.notes.ordinary = Some(ordinary.bytes.clone());
            self.cases.push(case.about(mutation.subject()));
        }
    }

    /// The file cut inside each field that `wanted` picks by its path.
    fn cuts(&mut self, name: &str, file: &File, wanted: impl Fn(&str) -> bool) {
        for span in file.spans(Detail::Folded).iter().filter(|span| wanted(&span.path)) {
            let cut = File { bytes: file.bytes[..span.offset + span.length / 2].to_vec(), ..*file };
            let purpose = format!("A file that ends inside {} is damaged.", span.path);
            self.cases.push(
                self.case(&format!("{name}/{}", slug(&span.path)), purpose, cut).about(ABSURD),
            );
        }
    }

    /// The file with all ones in each count that `wanted` picks by its path.
    fn hostile_counts(&mut self, name: &str, file: &File, wanted: impl Fn(&str) -> bool) {
        for span in file.counts().iter().filter(|span| wanted(&span.path)) {
            let purpose = format!("The largest possible {} must not be believed.", span.path);
            let case = self.case(
                &format!("{name}/{}", slug(&span.path)),
                purpose,
                file.poked(span, u32::MAX),
            );
            self.cases.push(case.about(ABSURD));
        }
    }
}

#[cfg(test)]
mod tests;
