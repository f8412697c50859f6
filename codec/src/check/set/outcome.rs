//! What became of one path.

use crate::{Finding, Report};

/// One path of a [`FileSet`](super::FileSet), and what became of it.
///
/// It serializes as the line that `worldcodec check --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The file, or `archive/member`. Bytes that are not UTF-8 become U+FFFD.
    pub path: String,
    /// What became of it.
    pub verdict: Verdict,
}

/// What became of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// A file or a member was checked, or an archive could not be opened.
    File(Report),
    /// An archive or an install has oddities of its own. The outcomes of its files follow.
    #[non_exhaustive]
    Container {
        /// The oddities. There is at least one, unless it does not come back exactly.
        findings: Vec<Finding>,
        /// Whether writing it gives the same bytes back, if it is of a kind that is written.
        round_trip: Option<bool>,
    },
    /// A texture has these findings. One that has none has no outcome.
    Texture(Vec<Finding>),
    /// A WDT has these findings. One that has none has no outcome.
    Wdt(Vec<Finding>),
    /// It was given or listed, and was not checked. The finding says why, and is an error if the
    /// path was given and names nothing, or its rule is denied.
    Skipped(Finding),
}

impl Verdict {
    /// The findings, whatever the verdict.
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::File(report) => &report.findings,
            Self::Container { findings, .. } | Self::Texture(findings) | Self::Wdt(findings) => {
                findings
            }
            Self::Skipped(why) => std::slice::from_ref(why),
        }
    }

    /// Whether it comes back exactly, if that was tried.
    pub(super) fn round_trip(&self) -> Option<bool> {
        match self {
            Self::File(report) => Some(report.round_trip),
            Self::Container { round_trip, .. } => *round_trip,
            Self::Skipped(_) | Self::Texture(_) | Self::Wdt(_) => None,
        }
    }
}

/// Every line has the keys of a [`Report`], so that a reader needs only one shape.
#[cfg(feature = "json")]
impl serde::Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use crate::{Format, Status};

        #[derive(serde::Serialize)]
        struct Line<'a, T> {
            path: &'a str,
            #[serde(flatten)]
            rest: T,
        }

        #[derive(serde::Serialize)]
        struct NoFile<'a> {
            format: Option<Format>,
            status: &'a str,
            round_trip: Option<bool>,
            opaque_bytes: u64,
            findings: &'a [Finding],
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            container: bool,
        }

        let (path, findings) = (self.path.as_str(), self.verdict.findings());
        let (status, round_trip, container) = match &self.verdict {
            Verdict::File(report) => return Line { path, rest: report }.serialize(serializer),
            Verdict::Container { round_trip, .. } => {
                (Status::of(findings).to_string(), *round_trip, true)
            }
            Verdict::Texture(_) | Verdict::Wdt(_) => {
                (Status::of(findings).to_string(), None, false)
            }
            Verdict::Skipped(_) => ("skipped".into(), None, false),
        };
        let rest = NoFile {
            format: None,
            status: &status,
            round_trip,
            opaque_bytes: 0,
            findings,
            container,
        };
        Line { path, rest }.serialize(serializer)
    }
}
