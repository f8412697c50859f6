//! The failures that an implementation's author knows of.

use std::collections::BTreeSet;
use std::{fmt, str::FromStr};

use worldcodec::{Error, ErrorKind};

use super::{Op, Report, Verdict};

const HEADER: &str = "# worldcodec known failures, version ";
const VERSION: &str = "1";

/// Checks that may fail without failing the run. As text, each is a line of an op and a case's
/// name, and a line that starts with `#` is a comment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownFailures(pub(super) BTreeSet<(String, Op)>);

impl KnownFailures {
    /// Every failure in a report, known or new.
    pub fn of(report: &Report) -> Self {
        let failed = report
            .checks
            .iter()
            .filter(|check| matches!(check.verdict, Verdict::Failed | Verdict::Known));
        Self(failed.map(|check| (check.case.clone(), check.op)).collect())
    }
}

impl FromStr for KnownFailures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut entries = BTreeSet::new();
        for (line, number) in text.trim_start_matches('\u{FEFF}').lines().map(str::trim).zip(1..) {
            let fail = |why: &dyn fmt::Display| {
                Error::new(ErrorKind::InvalidArgument, format!("line {number}: {why}"))
            };
            if let Some(version) = line.strip_prefix(HEADER).filter(|&version| version != VERSION) {
                return Err(fail(&format!("version {version:?} needs a later worldcodec")));
            } else if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (op, case) = line
                .split_once(char::is_whitespace)
                .ok_or_else(|| fail(&"expected an op, a space and a case's name"))?;
            entries.insert((case.trim().into(), op.parse().map_err(|error| fail(&error))?));
        }
        Ok(Self(entries))
    }
}

impl fmt::Display for KnownFailures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}{VERSION}")?;
        self.0.iter().try_for_each(|(case, op)| writeln!(f, "{op} {case}"))
    }
}
