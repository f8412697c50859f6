//! One question for an implementation.

mod edit;
pub(crate) mod grade;
pub(crate) mod manifest;

use serde::{Deserialize, Serialize};
use worldcodec::wdl::{ConvertOptions, Expansion};
use worldcodec::{Document, Error, ErrorKind, Evidence, Format, Listfile, ReadOptions, Result};

pub use self::edit::Edit;
use self::grade::{Grade, grade};
use crate::file::File;

/// The version of the suite. It goes up whenever a case is added or changed.
pub const SUITE_VERSION: u32 = 3;

/// What the cases are about that are cut short or have a count that cannot be.
pub(crate) const ABSURD: &str = "a wrong count or size";

/// An input, why it is in the suite, and what to do with it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// Unique and stable, such as `wdl/wotlk/odd/zero-tail`. It is also a safe relative path.
    pub name: String,
    /// Why the case exists, in one sentence.
    pub purpose: String,
    /// The input's format.
    pub format: Format,
    /// For a WDL, the expansion to read it as.
    pub expansion: Option<Expansion>,
    /// What the expected answer rests on. [`Evidence::Inference`] gives only advice by default.
    pub evidence: Evidence,
    /// The file.
    pub input: Vec<u8>,
    /// What is asked.
    pub task: Task,
    pub(crate) notes: Notes,
}

/// What the judge needs to know of a case beyond its question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// Whether it is about an open question, and so can fail no one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) open: bool,
    /// Whether it is far larger than any real file, so that to be slow on it is no fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) giant: bool,
    /// The type of record or the oddity that it is about, to which a refusal is put down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) about: Option<String>,
    /// The shape of the census that it was made to have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shape: Option<String>,
    /// Of an odd case, the file that it was made from.
    #[serde(skip)]
    pub(crate) ordinary: Option<Vec<u8>>,
}

/// What a [`Case`] asks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Task {
    /// Read the file: the ops `roundtrip`, `decode`, `encode` and `validate`.
    Read(Acceptance),
    /// Apply edits: the op `edit`.
    #[non_exhaustive]
    Edit {
        /// In order.
        edits: Vec<Edit>,
        /// The exact bytes afterwards, or `None` if the edit has to be refused.
        expected: Option<Vec<u8>>,
    },
    /// Convert a WDL: the op `convert`.
    #[non_exhaustive]
    Convert {
        /// The target.
        to: Expansion,
        /// Lines of `fdid;path`.
        listfile: String,
        /// The converted file, or `None` if the conversion has to be refused.
        expected: Option<Vec<u8>>,
    },
}

/// Whether an implementation has to read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Acceptance {
    /// It has to.
    Accept,
    /// It may refuse: the file is readable but invalid, or sources disagree on its layout. Its
    /// reading of the values is then not judged either, but if it accepts, it must give the bytes back.
    Either,
    /// It has to refuse: the file cannot be read.
    Reject,
}

impl Case {
    /// The options with which our codec reads the input.
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions::new().format(self.format).expansion(self.expansion)
    }

    /// A case that reads `file`, graded by what is in it.
    pub(crate) fn reading(
        name: String,
        purpose: impl Into<String>,
        format: Format,
        file: File,
    ) -> Self {
        let Grade { evidence, acceptance, is_open } =
            grade(&file.bytes, &file.options().format(format));
        let (File { bytes: input, expansion }, purpose) = (file, purpose.into());
        let (task, notes) = (Task::Read(acceptance), Notes { open: is_open, ..Notes::default() });
        Self { name, purpose, format, expansion, evidence, input, task, notes }
    }

    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.notes.about = Some(subject.into());
        self
    }

    /// For values and sizes that real files lack, which a census does not tell apart.
    pub(crate) fn beyond_real_files(self) -> Self {
        Self { evidence: self.evidence.max(Evidence::Implementation), ..self }
    }

    /// Whether sources disagree on the input's layout. Nothing that an implementation does with such
    /// a case fails it.
    pub fn is_open_question(&self) -> bool {
        self.notes.open
    }

    /// A case that edits `file`, and expects what our codec makes of that.
    pub(crate) fn editing(
        name: String,
        purpose: impl Into<String>,
        format: Format,
        file: File,
        edits: Vec<Edit>,
    ) -> Self {
        Self::reading(name, purpose, format, file).asking(Task::Edit { edits, expected: None })
    }

    /// The same question about another file, which expects what our codec makes of that.
    pub(crate) fn on(mut self, file: File) -> Self {
        let document = || Document::decode_with(&file.bytes, &file.options().format(self.format));
        match &mut self.task {
            Task::Read(_) => {}
            Task::Edit { edits, expected } => {
                *expected = document().and_then(|it| edited(it, edits)).ok();
            }
            Task::Convert { to, listfile, expected } => {
                *expected = document().and_then(|it| converted(&it, *to, listfile)).ok();
            }
        }
        Self { input: file.bytes, ..self }
    }

    /// Asks more of the input than reading it. If that is optional, so is the rest.
    pub(crate) fn asking(self, task: Task) -> Self {
        let must_be_read = matches!(self.task, Task::Read(Acceptance::Accept));
        let evidence = if must_be_read { self.evidence } else { Evidence::Inference };
        let file = File { bytes: self.input.clone(), expansion: self.expansion };
        Self { evidence, task, ..self }.on(file)
    }
}

pub(crate) fn edited(mut document: Document, edits: &[Edit]) -> Result<Vec<u8>> {
    edits.iter().try_for_each(|edit| edit.apply(&mut document))?;
    document.encode()
}

/// `listfile` has lines of `fdid;path`, and may be empty.
pub(crate) fn converted(document: &Document, to: Expansion, listfile: &str) -> Result<Vec<u8>> {
    let Document::Wdl(map) = document else {
        return Err(Error::new(ErrorKind::Unsupported, "only a WDL can be converted"));
    };
    let listfile =
        (!listfile.is_empty()).then(|| Listfile::parse(listfile.as_bytes())).transpose()?;
    map.convert(to, &ConvertOptions::new().listfile(listfile.as_ref()))?.map.encode()
}
