//! The failures that an implementation's author knows of.

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, str::FromStr};

use worldcodec::{Error, ErrorKind};

use super::{Check, Op, Report, Verdict};
use crate::suite;

const HEADER: &str = "# worldcodec known failures, version ";
const VERSION: u32 = 3;

/// A case's name, and an op.
type CheckName = (String, Op);

/// Checks that may fail without failing the run.
///
/// ```text
/// # worldcodec known failures, version 3
/// suite 2
/// # We stop reading at [EOS].
/// roundtrip scn/odd/bytes-after-end
///   - scn:respelt:layout.trailing:value
/// ```
///
/// A check is an op and a case's name. It is excused for the [causes](super::Cause::id) below it,
/// or for any if there are none, or if the list is of an earlier version or suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownFailures {
    is_outdated: bool,
    causes: BTreeMap<CheckName, BTreeSet<String>>,
    /// Each with the check that it stands above or in, if any.
    comments: Vec<(Option<CheckName>, String)>,
}

impl KnownFailures {
    /// Every failure in a report, known or new.
    pub fn of(report: &Report) -> Self {
        Self::default().renewed(report)
    }

    /// As [`of`](Self::of), with the comments of this list.
    #[must_use]
    pub fn renewed(self, report: &Report) -> Self {
        let entry = |check: &Check| Some(((check.case.clone(), check.op), failing_causes(check)?));
        Self {
            is_outdated: false,
            causes: report.checks.iter().filter_map(entry).collect(),
            ..self
        }
    }

    /// Whether it is of an earlier version or suite, and so says nothing of today's causes.
    pub(super) fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    pub(super) fn checks(&self) -> impl Iterator<Item = &CheckName> {
        self.causes.keys()
    }

    pub(super) fn excuses(&self, check: &Check, cause: &str) -> bool {
        let known = self.causes.get(&(check.case.clone(), check.op));
        known.is_some_and(|known| self.is_outdated || known.is_empty() || known.contains(cause))
    }

    /// What it says of `check` that is no longer so.
    pub(super) fn mended(&self, check: &Check) -> Vec<String> {
        let Some(known) = self.causes.get(&(check.case.clone(), check.op)) else {
            return Vec::new();
        };
        let passes = format!("{} {} no longer fails", check.op, check.case);
        match failing_causes(check) {
            Some(_) if self.is_outdated => Vec::new(),
            Some(now) => known.difference(&now).map(|it| format!("{passes} from {it:?}")).collect(),
            None => vec![passes],
        }
    }
}

fn failing_causes(check: &Check) -> Option<BTreeSet<String>> {
    let fault =
        check.fault.as_ref().filter(|_| matches!(check.verdict, Verdict::Failed | Verdict::Known));
    Some(fault?.causes.iter().map(|cause| cause.id.clone()).collect())
}

impl FromStr for KnownFailures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // A list without its first line is of version 1.
        let (mut list, mut version, mut suite) = (Self::default(), 1, suite::VERSION);
        let (mut last, mut comments) = (None, Vec::new());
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
            } else if line.is_empty() || line.starts_with('#') {
                comments.extend(line.starts_with('#').then_some(line));
                continue;
            } else if let Some(stated) = line.strip_prefix("suite ") {
                suite = within(stated, suite::VERSION, "suite")?;
            } else if let Some(cause) = line.strip_prefix('-') {
                let causes = last.as_ref().and_then(|check| list.causes.get_mut(check));
                let causes = causes.ok_or_else(|| fail(&"a cause has to follow a check"))?;
                causes.insert(cause.trim().into());
            } else {
                let (op, case) = line
                    .split_once(char::is_whitespace)
                    .ok_or_else(|| fail(&"expected an op, a space and a case's name"))?;
                let check = (case.trim().to_owned(), op.parse().map_err(|error| fail(&error))?);
                list.causes.entry(last.insert(check).clone()).or_default();
            }
            list.comments.extend(comments.drain(..).map(|it| (last.clone(), it.into())));
        }
        list.comments.extend(comments.into_iter().map(|it| (None, it.into())));
        list.is_outdated = !list.causes.is_empty() && (version < VERSION || suite < suite::VERSION);
        Ok(list)
    }
}

/// A comment whose check is gone moves to the top.
impl fmt::Display for KnownFailures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comments_on = |f: &mut fmt::Formatter<'_>, wanted: Option<&CheckName>| {
            let listed =
                |check: &Option<CheckName>| check.clone().filter(|it| self.causes.contains_key(it));
            let mut own =
                self.comments.iter().filter(|(check, _)| listed(check).as_ref() == wanted);
            own.try_for_each(|(_, comment)| writeln!(f, "{comment}"))
        };
        writeln!(f, "{HEADER}{VERSION}")?;
        comments_on(f, None)?;
        writeln!(f, "suite {}", suite::VERSION)?;
        for (check @ (case, op), causes) in &self.causes {
            comments_on(f, Some(check))?;
            writeln!(f, "{op} {case}")?;
            let mut causes = causes.iter().filter(|_| !self.is_outdated);
            causes.try_for_each(|cause| writeln!(f, "  - {cause}"))?;
        }
        Ok(())
    }
}
