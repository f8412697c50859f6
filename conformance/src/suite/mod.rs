//! The conformance suite: named, deterministic cases of our own making.
//!
//! ```
//! let cases = worldcodec_conformance::suite::cases();
//! assert!(cases.iter().any(|case| case.name == "wdl/wotlk/odd/zero-tail"));
//! ```

mod declared;
mod edits;
mod real;
mod scn;
mod wdl;
mod wld;

use worldcodec::{Detail, Document, Format, check};

use crate::case::ABSURD;
pub use crate::case::SUITE_VERSION as VERSION;
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::filler::{Filler, Script};
use crate::generate::mutation::Mutation;
use crate::root::KnownFormat;
use crate::{Case, Edit};

/// Every case, in a stable order.
pub fn cases() -> Vec<Case> {
    Format::ALL.iter().flat_map(|&format| of_format(format)).collect()
}

pub(crate) fn of_format(format: Format) -> Vec<Case> {
    let mut cases = Vec::new();
    match KnownFormat::of(format) {
        KnownFormat::Wdl => wdl::add(&mut cases),
        KnownFormat::Wld => wld::add(&mut cases),
        KnownFormat::Scn => scn::add(&mut cases),
    }
    cases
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

/// What `make` gives when every choice is made to `script`.
fn scripted<T>(
    format: Format,
    script: Script,
    make: impl FnOnce(&mut Filler<'_, '_, '_>) -> T,
) -> T {
    make(&mut Filler::new(&mut Entropy::Seeded(1), format, script))
}

impl Group<'_> {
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
        let name = self.name(&format!("edit/{name}"));
        self.cases.push(Case::editing(name, purpose, self.format, file.clone(), edits.into()));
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
        let plainest =
            files.iter().filter_map(|file| spoilt(file)).find(|file| broken_rules(file) == rules);
        let case = plainest
            .map(|file| self.case(&format!("odd/{}", mutation.name), mutation.purpose, file));
        self.cases.extend(case.map(|case| case.about(mutation.subject())));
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
