//! The whole judgement of one file: decode, re-encode, compare and validate.

mod policy;
mod rules;
#[cfg(feature = "json")]
mod serialize;
#[cfg(feature = "storage")]
mod set;

use std::fmt;

pub use self::policy::Policy;
use self::rules::{DAMAGED_ARCHIVE, TOO_LARGE, UNKNOWN_FORMAT, UNREADABLE};
#[cfg(feature = "storage")]
pub(crate) use self::set::{Changed, Reviewer};
#[cfg(feature = "storage")]
pub use self::set::{FileSet, Outcome, SetStatus, Summary, Total, Verdict};
use crate::wdl::Expansion;
use crate::{Document, Error, ErrorKind, Finding, Format, ReadOptions, Rule, Severity};

/// Every rule: those that concern any file, each format's, and those of archives and installs.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let all = rules::ALL.iter().chain(Format::ALL.iter().flat_map(|format| format.rules()));
    #[cfg(feature = "storage")]
    let all = all.chain(crate::storage::RULES);
    all.copied()
}

/// The verdict on a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has no error finding. It may have warnings.
    Valid,
    /// It decodes, and has an error finding.
    Invalid,
    /// It does not decode. Its one error says where and why.
    Undecodable,
}

impl Status {
    /// That of something which decodes, and has these findings.
    pub fn of(findings: &[Finding]) -> Self {
        let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
        if has_error { Self::Invalid } else { Self::Valid }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Undecodable => "undecodable",
        })
    }
}

/// What [`check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The format, if it could be told.
    pub format: Option<Format>,
    /// The verdict.
    pub status: Status,
    /// Whether encoding gave the same bytes back. For a file that decodes, `false` is our bug.
    pub round_trip: bool,
    /// How many bytes are kept without a known layout.
    pub opaque_bytes: u64,
    /// The broken contracts, errors first.
    pub findings: Vec<Finding>,
    /// The expansion that a WDL was read as.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "Option::is_none"))]
    pub expansion: Option<Expansion>,
}

impl Report {
    /// The report on a file whose bytes could not be had, from the disk or from an archive.
    pub fn unreadable(error: &Error) -> Self {
        let rule = match error.kind() {
            ErrorKind::TooLarge => TOO_LARGE,
            ErrorKind::Io | ErrorKind::NotFound | ErrorKind::NotOnDisk | ErrorKind::Refused => {
                UNREADABLE
            }
            _ => DAMAGED_ARCHIVE,
        };
        Self::undecodable(None, rule.id, error)
    }

    /// Takes further findings, such as those against other files, and works the status out anew.
    fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
        self.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        if self.status != Status::Undecodable {
            self.status = Status::of(&self.findings);
        }
    }

    fn undecodable(format: Option<Format>, rule: &'static str, error: &Error) -> Self {
        let (status, findings) = (Status::Undecodable, vec![Finding::from_error(rule, error)]);
        Self { format, expansion: None, status, round_trip: false, opaque_bytes: 0, findings }
    }
}

/// Decodes `bytes`, encodes them again, compares and validates.
///
/// ```
/// use worldcodec::{ReadOptions, Status, check};
///
/// let report = check(b"REVM\x04\0\0\0\x12\0", &ReadOptions::new());
/// assert_eq!(report.status, Status::Undecodable);
/// assert_eq!(report.findings[0].rule, "wdl.truncated");
/// ```
pub fn check(bytes: &[u8], options: &ReadOptions) -> Report {
    examine(bytes, options).0
}

/// The report, and the document if the file decodes.
fn examine(bytes: &[u8], options: &ReadOptions) -> (Report, Option<Document>) {
    let document = match Document::decode_with(bytes, options) {
        Ok(document) => document,
        Err(error) => {
            let format = Format::of(bytes, options).ok();
            let rule = match (error.kind(), format) {
                (ErrorKind::TooLarge, _) => TOO_LARGE.id,
                (ErrorKind::UnknownFormat, _) | (_, None) => UNKNOWN_FORMAT.id,
                (_, Some(format)) => format.broken_rule(&error),
            };
            return (Report::undecodable(format, rule, &error), None);
        }
    };
    let encoded = document.encode();
    let findings = document.validate_encoded(encoded.as_deref());
    let report = Report {
        format: Some(document.format()),
        expansion: document.read_options().expansion,
        status: Status::of(&findings),
        round_trip: encoded.is_ok_and(|encoded| encoded == bytes),
        opaque_bytes: document.opaque_bytes(),
        findings,
    };
    (report, Some(document))
}
