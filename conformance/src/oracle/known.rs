//! The failures that an implementation's author knows of.

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, str::FromStr};

use worldcodec::{Error, ErrorKind};

use super::{Check, Op, Report, Verdict};
use crate::suite;

const HEADER: &str = "# worldcodec known failures, version ";
const VERSION: u32 = 2;
const SUITE: &str = "suite ";
const CAUSE: &str = "- ";

/// Checks that may fail without failing the run.
///
/// ```text
/// # worldcodec known failures, version 2
/// suite 2
/// roundtrip scn/odd/bytes-after-end
///   - layout.trailing
/// ```
///
/// A check is an op and a case's name. It is excused for the causes below it, or for any if there
/// are none. A line that starts with `#` is a comment. A list of version 1, which is also any list
/// without the first line, has no causes and is for suite 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownFailures {
    suite: Option<u32>,
    causes: BTreeMap<(String, Op), BTreeSet<String>>,
}

impl KnownFailures {
    /// Every failure in a report, known or new.
    pub fn of(report: &Report) -> Self {
        let entries = report.checks.iter().filter_map(|check| {
            Some(((check.case.clone(), check.op), failing_causes(check)?.iter().cloned().collect()))
        });
        Self { suite: Some(report.suite), causes: entries.collect() }
    }

    /// The version of the suite that it was written for.
    pub fn suite(&self) -> Option<u32> {
        self.suite
    }

    pub(super) fn checks(&self) -> impl Iterator<Item = &(String, Op)> {
        self.causes.keys()
    }

    pub(super) fn excuses(&self, case: &str, op: Op, cause: &str) -> bool {
        self.causes
            .get(&(case.into(), op))
            .is_some_and(|known| known.is_empty() || known.contains(cause))
    }

    /// What it says of `check` that is no longer so.
    pub(super) fn mended(&self, check: &Check) -> Vec<String> {
        let Some(known) = self.causes.get(&(check.case.clone(), check.op)) else {
            return Vec::new();
        };
        let passes = format!("{} {} no longer fails", check.op, check.case);
        match failing_causes(check) {
            Some(causes) => known
                .iter()
                .filter(|it| !causes.contains(it))
                .map(|it| format!("{passes} from {it:?}"))
                .collect(),
            None => vec![passes],
        }
    }
}

fn failing_causes(check: &Check) -> Option<&[String]> {
    let fault =
        check.fault.as_ref().filter(|_| matches!(check.verdict, Verdict::Failed | Verdict::Known));
    fault.map(|fault| &fault.causes[..])
}

impl FromStr for KnownFailures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut list, mut version, mut last) =
            (Self { suite: Some(1), ..Self::default() }, 1, None);
        for (line, number) in text.trim_start_matches('\u{FEFF}').lines().map(str::trim).zip(1..) {
            let fail = |why: &dyn fmt::Display| {
                Error::new(ErrorKind::InvalidArgument, format!("line {number}: {why}"))
            };
            let within = |text: &str, latest: u32, what: &str| {
                let known = text.parse().ok().filter(|number| (1..=latest).contains(number));
                known.ok_or_else(|| fail(&format!("{what} {text:?} needs a later worldcodec")))
            };
            if let Some(stated) = line.strip_prefix(HEADER) {
                version = within(stated, VERSION, "version")?;
                list.suite = Some(version);
            } else if line.is_empty() || line.starts_with('#') {
                continue;
            } else if let Some(stated) = line.strip_prefix(SUITE).filter(|_| version > 1) {
                list.suite = Some(within(stated, suite::VERSION, "suite")?);
            } else if let Some(cause) = line.strip_prefix(CAUSE.trim()).filter(|_| version > 1) {
                let causes = last.as_ref().and_then(|check| list.causes.get_mut(check));
                causes
                    .ok_or_else(|| fail(&"a cause has to follow a check"))?
                    .insert(cause.trim().into());
            } else {
                let (op, case) = line
                    .split_once(char::is_whitespace)
                    .ok_or_else(|| fail(&"expected an op, a space and a case's name"))?;
                let check = (case.trim().to_owned(), op.parse().map_err(|error| fail(&error))?);
                list.causes.entry(last.insert(check).clone()).or_default();
            }
        }
        Ok(list)
    }
}

impl fmt::Display for KnownFailures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}{VERSION}\n{SUITE}{}", self.suite.unwrap_or(suite::VERSION))?;
        for ((case, op), causes) in &self.causes {
            writeln!(f, "{op} {case}")?;
            causes.iter().try_for_each(|cause| writeln!(f, "  {CAUSE}{cause}"))?;
        }
        Ok(())
    }
}
