//! Checks many files at once, each against its neighbours too.

mod contents;
mod doorways;
mod file;
mod judge;
mod names;
mod neighbours;
mod outcome;
mod review;
mod summary;
mod terrain;
mod textures;
mod totals;
mod unchecked;
mod walk;
mod zones;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::file::Found;
use self::judge::Judge;
pub use self::outcome::{Outcome, Verdict};
pub(crate) use self::review::{Changed, Reviewer};
pub use self::summary::{SetStatus, Summary};
pub use self::totals::Total;
use self::walk::{Find, Step, Walk};
use super::rules;
use crate::storage::Source;
use crate::storage::view::View;
use crate::{Finding, Listfile, Policy, ReadOptions, Result, Severity};

/// Files to check together: loose ones, folders, archives, and any [`Source`] that can list.
///
/// ```
/// use worldcodec::{FileSet, ReadOptions, SetStatus, Verdict};
///
/// # use worldcodec::{scn::Scn, storage::Pfs, wld::Wld};
/// # let folder = tempfile::tempdir()?;
/// # let mut archive = Pfs::new();
/// # archive.insert("zone.wld", &Wld::new().encode()?)?;
/// # std::fs::write(folder.path().join("zone.s3d"), archive.encode()?)?;
/// # std::fs::write(folder.path().join("cut.scn"), b"\x0B\0\0\0[Scenefile]\x07")?;
/// // The folder holds `cut.scn`, and `zone.s3d` with one member.
/// let mut statuses = Vec::new();
/// let summary = FileSet::new().with_path(&folder).check(&ReadOptions::new(), |outcome| {
///     if let Verdict::File(report) = outcome.verdict {
///         println!("{}: {}", outcome.path, report.status);
///         statuses.push(report.status.to_string());
///     }
/// });
/// assert_eq!(statuses, ["undecodable", "valid"]);
/// assert_eq!(summary.status(), SetStatus::Failed);
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileSet {
    roots: Vec<Root>,
    policy: Policy,
    quiet_below: Option<Severity>,
    listfile: Option<Listfile>,
    install: Option<Install>,
}

#[derive(Clone)]
struct Install(Arc<dyn Source>);

#[derive(Clone)]
enum Root {
    Path(PathBuf),
    Source(String, Arc<dyn Source>),
}

impl FileSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder, or whatever a [`Location`](crate::storage::Location) can name.
    ///
    /// A file that is named is always checked. In a folder or an archive, so is whatever has one
    /// of the formats' extensions or starts as one of them does.
    #[must_use]
    pub fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.roots.push(Root::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds what a source lists. Files that have no path on the disk are reported below `name`.
    #[must_use]
    pub fn with_source(mut self, name: impl Into<String>, source: impl Source + 'static) -> Self {
        self.roots.push(Root::Source(name.into(), Arc::new(source)));
        self
    }

    /// Holds each map's buildings against this install. A source that is an install needs no telling.
    #[must_use]
    pub fn with_install(self, install: impl Source + 'static) -> Self {
        Self { install: Some(Install(Arc::new(install))), ..self }
    }

    /// Tries these names for the members that an MPQ's `(listfile)` lacks.
    #[must_use]
    pub fn with_listfile(self, listfile: impl Into<Option<Listfile>>) -> Self {
        Self { listfile: listfile.into(), ..self }
    }

    /// Allows and denies rules. A skipped path or a container whose findings are all allowed has no
    /// outcome.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Hands over only the outcomes that fail the set, or have a finding of at least this severity.
    /// The summary counts all.
    #[must_use]
    pub fn quiet(self, least: impl Into<Option<Severity>>) -> Self {
        Self { quiet_below: least.into(), ..self }
    }

    /// Checks the files on every core, each of which holds one file at a time.
    ///
    /// `sink` gets the outcomes in the order in which the set was made, each folder and archive
    /// sorted by name. Whatever was given or listed and is not checked has an outcome too.
    pub fn check(&self, options: &ReadOptions, mut sink: impl FnMut(Outcome)) -> Summary {
        let Ok(summary) = self.try_check(options, |outcome| {
            sink(outcome);
            Ok::<_, std::convert::Infallible>(())
        });
        summary
    }

    /// As [`check`](Self::check), with a sink that can fail.
    ///
    /// # Errors
    ///
    /// The sink's first error, which ends the run.
    pub fn try_check<E>(
        &self,
        options: &ReadOptions,
        mut sink: impl FnMut(Outcome) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let mut judge = Judge::new(options, View::default());
        judge.install = self.install.as_ref().map(|it| &*it.0);
        let mut summary = Summary::default();
        let mut accounted_before_root = 0;
        let walk = Walk::new(self.roots.clone(), self.listfile.clone(), options.max_size);
        let work = |step: Step<Find>| step.filter_map(|find| judge.verdict(find));
        crate::parallel::map_in_order(walk, work, |step| {
            let is_end = matches!(step, Some(Step::EndOf(_)));
            let outcome = match step {
                Some(Step::At(path, verdict)) => Some(Outcome { path, verdict }),
                Some(Step::EndOf(path)) if summary.accounted_for() == accounted_before_root => {
                    let why = "no WDL, WLD or SCN file was found in it";
                    let verdict = Verdict::Skipped(Finding::of(rules::NOTHING_TO_CHECK, why));
                    Some(Outcome { path, verdict })
                }
                Some(Step::EndOf(_)) | None => None,
            };
            let outcome = outcome.and_then(|outcome| self.settle(outcome, &mut summary));
            if is_end {
                accounted_before_root = summary.accounted_for();
            }
            outcome.map_or(Ok(()), &mut sink)
        })?;
        Ok(summary)
    }

    /// Applies the policy to an outcome and counts it. `None` if it is not to be handed over.
    fn settle(&self, mut outcome: Outcome, summary: &mut Summary) -> Option<Outcome> {
        let verdict = &mut outcome.verdict;
        let is_exact = verdict.round_trip() != Some(false);
        let allowed = match verdict {
            Verdict::File(report) => self.policy.apply(report),
            Verdict::Container { findings, .. }
            | Verdict::Texture(findings)
            | Verdict::Wdt(findings) => self.policy.sift(findings, false),
            Verdict::Skipped(why) => {
                let mut findings = vec![why.clone()];
                let allowed = self.policy.sift(&mut findings, true);
                let Some(kept) = findings.pop() else {
                    summary.add_allowed_skip(&allowed);
                    return None;
                };
                *why = kept;
                allowed
            }
        };
        summary.add(verdict, &allowed);
        let gravest = verdict.findings().iter().map(|finding| finding.severity).max();
        let has_news = gravest.is_some() || matches!(verdict, Verdict::File(_));
        (!is_exact || (has_news && gravest >= self.quiet_below)).then_some(outcome)
    }

    /// The path and the content of each file that [`check`](Self::check) would check, each read
    /// only when its turn comes. What it would skip comes as an error that says why.
    pub fn into_files(self, max_size: u64) -> impl Iterator<Item = (String, Result<Vec<u8>>)> {
        Walk::new(self.roots, self.listfile, max_size).filter_map(move |step| {
            let Step::At(path, find) = step else { return None };
            let verdict = match find {
                Find::File(mut file) => match file.read(&View::default(), max_size) {
                    Ok(Found::World(bytes)) => return Some((path, Ok(bytes))),
                    Ok(Found::Other(_)) => return None,
                    Err(unchecked) => unchecked,
                },
                Find::Unchecked(unchecked) => unchecked,
                Find::Oddities { .. } | Find::Texture(_) | Find::Wdt(_) => return None,
            };
            Some((path, Err(verdict.into())))
        })
    }
}

impl fmt::Debug for Install {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expansion().fmt(f)
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.fmt(f),
            Self::Source(name, _) => name.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No archive is known that we would write differently, so none can be given to `check`.
    #[test]
    fn an_archive_with_no_findings_is_shown_and_faulty_only_if_it_does_not_come_back() {
        let settled = |round_trip| {
            let verdict = Verdict::Container { findings: Vec::new(), round_trip };
            let (outcome, mut summary) =
                (Outcome { path: "a".into(), verdict }, Summary::default());
            (FileSet::new().settle(outcome, &mut summary).is_some(), summary.faulty_containers)
        };
        assert_eq!(
            [Some(true), None, Some(false)].map(settled),
            [(false, 0), (false, 0), (true, 1)]
        );
    }
}
