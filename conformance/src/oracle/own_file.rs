//! Makes a case of a file that nobody has graded.

use worldcodec::wdl::Expansion;
use worldcodec::{Evidence, Format, ReadOptions, Status};

use super::text::printable;
use crate::case::Notes;
use crate::{Acceptance, Case, Task};

/// A case that reads a real file, or `None` if the file is of none of the formats.
///
/// It has to be accepted if our codec finds it valid. If our codec cannot read it, we may be the
/// ones who are wrong, so another verdict on it is only advice.
pub fn case_from_file(name: &str, input: Vec<u8>, expansion: Option<Expansion>) -> Option<Case> {
    let format = Format::detect(&input)?;
    let expansion = expansion.filter(|_| format == Format::Wdl);
    let report = worldcodec::check(&input, &ReadOptions::new().format(format).expansion(expansion));
    let (acceptance, evidence) = match report.status {
        Status::Valid => (Acceptance::Accept, Evidence::RealFiles),
        Status::Invalid => (Acceptance::Either, Evidence::Inference),
        _ => (Acceptance::Reject, Evidence::Inference),
    };
    let earliest = (format == Format::Wdl).then_some(Expansion::Vanilla);
    Some(Case {
        name: printable(name).into(),
        purpose: format!("One of your own files, which our codec finds {}.", report.status),
        format,
        expansion: expansion.or(report.expansion).or(earliest),
        evidence,
        input,
        task: Task::Read(acceptance),
        notes: Notes::default(),
    })
}
