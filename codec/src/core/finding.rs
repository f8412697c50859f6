//! Rules, and the findings that say where a file breaks them.

use std::fmt;

use super::byte_map::Places;
use super::error::{Error, ErrorKind};
use super::path::{Path, Step, join};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The game is known not to care, or its own files have it.
    Note,
    /// A likely mistake.
    Warning,
    /// By all that is known of it, the game fails or shows something else.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// What a claim about a format rests on, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// Real files show it.
    RealFiles,
    /// Another implementation, or a reconstruction of the game's loader, says so.
    Implementation,
    /// It follows from the layout, and nothing else confirms it.
    Inference,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RealFiles => "real-files",
            Self::Implementation => "implementation",
            Self::Inference => "inference",
        })
    }
}

/// A contract that a file can break.
#[derive(Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Rule {
    /// The id, such as `wdl.zero-tail`. It never changes.
    pub id: &'static str,
    /// The severity of its findings.
    pub severity: Severity,
    /// The severity that they have instead, in the cases that [`why`](Self::why) names.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "Option::is_none"))]
    pub otherwise: Option<Severity>,
    /// What the rule rests on.
    pub evidence: Evidence,
    /// The state that it reports.
    pub summary: &'static str,
    /// Why that state matters.
    pub why: &'static str,
    /// The files, implementation or reasoning behind its [`evidence`](Self::evidence).
    pub basis: &'static str,
    /// How to mend it.
    pub remedy: &'static str,
}

impl Rule {
    /// The rule, with its [other severity](Self::otherwise) if `is_otherwise`.
    pub(crate) fn unless(&'static self, is_otherwise: bool) -> Breach {
        debug_assert!(self.otherwise.is_some(), "{} has one severity", self.id);
        let severity = self.otherwise.filter(|_| is_otherwise).unwrap_or(self.severity);
        Breach { rule: self.id, severity }
    }
}

/// A rule, and how much it matters in one place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Breach {
    rule: &'static str,
    severity: Severity,
}

impl From<&Rule> for Breach {
    fn from(rule: &Rule) -> Self {
        Self { rule: rule.id, severity: rule.severity }
    }
}

/// Declares a format's rules, and `ALL`, the list of them.
macro_rules! rules {
    ($(
        $name:ident: $id:literal, $severity:ident $(or $otherwise:ident)?, $evidence:ident, $summary:literal,
            why: $why:literal, basis: $basis:expr, remedy: $remedy:literal;
    )*) => {
        $(pub(crate) const $name: &$crate::Rule = &$crate::Rule {
            id: $id,
            severity: $crate::Severity::$severity,
            otherwise: [$(Some($crate::Severity::$otherwise),)? None][0],
            evidence: $crate::Evidence::$evidence,
            summary: $summary,
            why: $why,
            basis: $basis,
            remedy: $remedy,
        };)*
        pub(super) const ALL: &[&$crate::Rule] = &[$($name),*];
    };
}
pub(crate) use rules;

/// One place where a file breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// The id of the [`Rule`].
    pub rule: &'static str,
    /// The member, as a path into the JSON form.
    pub path: String,
    /// In a WLD, the [label](crate::wld::Fragment::label) of the fragment that it lies in.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "Option::is_none"))]
    pub fragment: Option<String>,
    /// Where the member starts in the encoded file, which is the file that was read unless the
    /// value has changed since. `None` if it has no bytes there, or the value has no encoding.
    pub offset: Option<u64>,
    /// What is wrong, for people to read. Its wording may change.
    pub message: String,
    /// How many places this stands for. A warning or a note that fires more than 20 times is given
    /// once, at its first place. The 1,000th error of a rule stands for all later ones too.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "is_one"))]
    pub count: usize,
    /// Whether [`fix`](crate::Document::fix) would mend it in this file.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub fixable: bool,
}

#[cfg(feature = "json")]
fn is_one(count: &usize) -> bool {
    *count == 1
}

impl Finding {
    /// A finding about a file as a whole.
    #[cfg(feature = "storage")]
    pub(crate) fn of(breach: impl Into<Breach>, message: impl Into<String>) -> Self {
        let (Breach { rule, severity }, message) = (breach.into(), message.into());
        Self {
            severity,
            rule,
            path: String::new(),
            fragment: None,
            offset: None,
            message,
            count: 1,
            fixable: false,
        }
    }

    pub(crate) fn from_error(rule: &'static str, error: &Error) -> Self {
        let (path, offset, message) = (error.path().into(), error.offset(), error.reason().into());
        Self {
            severity: Severity::Error,
            rule,
            path,
            fragment: None,
            offset,
            message,
            count: 1,
            fixable: false,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.severity, self.rule)?;
        if let Some(offset) = self.offset {
            write!(f, " offset {offset}{}", if self.path.is_empty() { "" } else { "," })?;
        }
        if !self.path.is_empty() {
            write!(f, " {}", self.path)?;
        }
        self.fragment.iter().try_for_each(|label| write!(f, " (in {label})"))?;
        write!(f, ": {}", self.message)?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        if self.fixable {
            f.write_str(" [fixable: worldcodec fix]")?;
        }
        Ok(())
    }
}

const MAX_LISTED_WARNINGS: usize = 20;
const MAX_LISTED_ERRORS: usize = 1000;

struct Entry {
    breach: Breach,
    path: Vec<Step>,
    /// The message, and for a failure to parse, its path and offset from `path` on.
    cause: Error,
    /// Which of its rule's findings this is, from 1.
    ordinal: usize,
}

/// Gathers findings in bounded memory, however many there are.
#[derive(Default)]
pub(crate) struct Findings {
    entries: Vec<Entry>,
    totals: Vec<(Breach, usize)>,
}

/// Adds a finding. The message is formatted only if the finding will be listed.
macro_rules! report {
    ($findings:expr, $rule:expr, $path:expr, $($message:tt)+) => {
        $findings.add($rule, &$path, || format!($($message)+))
    };
}
pub(crate) use report;

fn most_listed(breach: Breach) -> usize {
    if breach.severity == Severity::Error { MAX_LISTED_ERRORS } else { MAX_LISTED_WARNINGS }
}

impl Findings {
    pub(crate) fn add(
        &mut self,
        breach: impl Into<Breach>,
        path: &[Step],
        message: impl FnOnce() -> String,
    ) {
        self.add_cause(breach, path, || Error::new(ErrorKind::Invalid, message()));
    }

    pub(crate) fn add_cause(
        &mut self,
        breach: impl Into<Breach>,
        path: &[Step],
        cause: impl FnOnce() -> Error,
    ) {
        let breach = breach.into();
        let known = self.totals.iter().position(|(other, _)| *other == breach);
        let index = known.unwrap_or_else(|| {
            self.totals.push((breach, 0));
            self.totals.len() - 1
        });
        self.totals[index].1 += 1;
        let ordinal = self.totals[index].1;
        if ordinal <= most_listed(breach) {
            self.entries.push(Entry { breach, path: path.to_vec(), cause: cause(), ordinal });
        }
    }

    /// How many places `entry` stands for: 0 if another stands for it.
    fn count(&self, entry: &Entry) -> usize {
        let total = self.totals.iter().find(|(breach, _)| *breach == entry.breach);
        let (total, most) = (total.map_or(1, |(_, total)| *total), most_listed(entry.breach));
        match entry.breach.severity {
            Severity::Note | Severity::Warning if total > most => {
                total * usize::from(entry.ordinal == 1)
            }
            Severity::Error if entry.ordinal == most => total - most + 1,
            _ => 1,
        }
    }

    /// Makes the list, errors first. `locate` fills in the offsets of the paths that it is given.
    pub(crate) fn finish(
        self,
        locate: impl FnOnce(&mut Places),
        label: impl Fn(&[Step]) -> Option<String>,
    ) -> Vec<Finding> {
        let listed = || self.entries.iter().filter(|entry| self.count(entry) > 0);
        let mut places: Places =
            listed().flat_map(Entry::prefixes).map(|prefix| (prefix.to_vec(), None)).collect();
        if !places.is_empty() {
            locate(&mut places);
        }
        let mut findings: Vec<_> = listed()
            .map(|entry| Finding {
                severity: entry.breach.severity,
                rule: entry.breach.rule,
                path: join(&Path(&entry.path).to_string(), entry.cause.path()),
                fragment: label(&entry.path),
                // A member with no bytes of its own is placed at whatever holds it.
                offset: entry
                    .prefixes()
                    .find_map(|prefix| places[prefix])
                    .map(|at| at as u64 + entry.cause.offset().unwrap_or(0)),
                message: entry.cause.message().into(),
                count: self.count(entry),
                fixable: false,
            })
            .collect();
        findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.offset));
        findings
    }
}

impl Entry {
    /// The path and all that leads to it, longest first.
    fn prefixes(&self) -> impl Iterator<Item = &[Step]> {
        (1..=self.path.len()).rev().map(|len| &self.path[..len])
    }
}

/// Fails with the first error among `findings`.
pub(crate) fn first_error(findings: &[Finding]) -> Result<(), Error> {
    match findings.iter().find(|finding| finding.severity == Severity::Error) {
        Some(finding) => {
            let message = format!("{} ({})", finding.message, finding.rule);
            let error = Error::new(ErrorKind::Invalid, message).within_text(&finding.path);
            let error = error.breaking(finding.rule);
            Err(finding.offset.into_iter().fold(error, |error, offset| error.at(offset as usize)))
        }
        None => Ok(()),
    }
}
