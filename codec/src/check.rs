//! The whole judgement of one file: decode, re-encode, compare and validate.

use std::fmt;

use crate::core::finding::rules;
use crate::wdl::Expansion;
use crate::{Document, Error, ErrorKind, Finding, Format, ReadOptions, Rule, Severity};

rules! {
    UNKNOWN_FORMAT: "file.unknown-format", Error, RealFiles, "The file does not start as any of the formats does";
    TOO_LARGE: "file.too-large", Error, Inference, "The file or archive member is over the size limit";
    UNREADABLE: "file.unreadable", Error, Inference, "The file cannot be read from the disk";
    DAMAGED_ARCHIVE: "file.damaged-archive", Error, RealFiles, "The archive, or the member in it, cannot be unpacked";
}

/// Every rule of every format, after those that concern any file.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    ALL.iter().chain(Format::ALL.iter().flat_map(|format| format.rules())).copied()
}

/// The verdict on a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has no error finding. It may have warnings.
    Valid,
    /// It decodes, and has an error finding.
    Invalid,
    /// It does not decode. One finding says where and why.
    Undecodable,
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
#[non_exhaustive]
pub struct Report {
    /// The format, if it could be told.
    pub format: Option<Format>,
    /// The expansion that a WDL was read as.
    pub expansion: Option<Expansion>,
    /// The verdict.
    pub status: Status,
    /// Whether encoding gave the same bytes back. For a file that decodes, `false` is our bug.
    pub round_trip: bool,
    /// How many bytes are kept without a known layout.
    pub opaque_bytes: u64,
    /// The broken contracts, errors first.
    pub findings: Vec<Finding>,
}

impl Report {
    /// The report on a file whose bytes could not be had, from the disk or from an archive.
    pub fn unreadable(error: &Error) -> Self {
        let rule = match error.kind() {
            ErrorKind::TooLarge => TOO_LARGE,
            ErrorKind::Io | ErrorKind::NotFound => UNREADABLE,
            _ => DAMAGED_ARCHIVE,
        };
        Self::undecodable(None, rule.id, error)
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
    let document = match Document::decode_with(bytes, options) {
        Ok(document) => document,
        Err(error) => {
            let format = Format::of(bytes, options).ok();
            let rule = match (error.kind(), format) {
                (ErrorKind::TooLarge, _) => TOO_LARGE.id,
                (ErrorKind::UnknownFormat, _) | (_, None) => UNKNOWN_FORMAT.id,
                (_, Some(format)) => format.broken_rule(&error),
            };
            return Report::undecodable(format, rule, &error);
        }
    };
    let encoded = document.encode();
    let findings = document.validate_encoded(encoded.as_deref());
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    Report {
        format: Some(document.format()),
        expansion: document.read_options().expansion,
        status: if has_error { Status::Invalid } else { Status::Valid },
        round_trip: encoded.is_ok_and(|encoded| encoded == bytes),
        opaque_bytes: document.opaque_bytes(),
        findings,
    }
}
