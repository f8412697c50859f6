//! `fix`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use worldcodec::{Document, Finding, Mend, Severity};
use worldcodec_conformance::text::counted;

use crate::audit;
use crate::change::{self, Force};
use crate::failure::{About, Failure, Outcome};
use crate::input::{Reading, note_inferred};
use crate::install::Install;
use crate::output::{Lines, say};

/// Mend what needs no guess, such as padding, order and header counts
///
/// It mends the findings that `check` marks as fixable, and says what it did. No value is changed or
/// removed: `diff` shows only spelling, and for a scene the order of its sections and the empty
/// labels that were added. Other errors stay as they are, with a warning.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec fix Azeroth.wdl -o mended.wdl
  worldcodec fix my-mod gfaydark.s3d --in-place")]
pub struct Fix {
    /// A file, a member of an archive, or - for standard input. With --in-place, any files, folders
    /// and archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where to write it, which may be the same place, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Mend each file where it is, and name those that change
    #[arg(long, conflicts_with_all = ["output", "client", "overlay"])]
    in_place: bool,
    #[command(flatten)]
    forcing: Force,
    /// Print one JSON object for each file, with what was mended and the findings that are left
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Account {
    path: String,
    mended: Vec<Mend>,
    findings: Vec<Finding>,
}

impl Fix {
    pub fn run(self) -> Outcome {
        let (output, file) = match (&self.output, &self.paths[..]) {
            (None, _) if self.in_place => return self.in_place(),
            (Some(output), [file]) if !file.is_dir() => (output, file),
            _ => {
                return Err(Failure::bad_call(
                    "pass -o for one file, or --in-place for any files, folders and archives",
                ));
            }
        };
        let is_piped = output == Path::new("-");
        if self.json && is_piped {
            return Err(Failure::bad_call("--json needs standard output; give -o a file"));
        }
        self.print(&self.mend(file, output)?, is_piped)
    }

    /// Each file is a change of its own, so one that fails holds no other back.
    fn in_place(&self) -> Outcome {
        if self.paths.iter().any(|path| path.as_os_str() == "-") {
            return Err(Failure::bad_call("standard input cannot be mended in place; pass -o"));
        }
        let Reading { expansion, limit, install } = &self.reading;
        let (files, _) = audit::files(&self.paths, install, *expansion, limit)?;
        // All are named first, since an archive may not be open while it is replaced.
        let files = Vec::from_iter(
            files
                .into_files(limit.max_size)
                .map(|(path, read)| (PathBuf::from(path), read.map(drop))),
        );
        let (count, mut mended, mut invalid, mut status) = (files.len(), 0, 0, 0);
        if count == 0 {
            return Err(Failure::bad_call("nothing to mend: found no WDL, WLD or SCN file"));
        }
        for (path, read) in files {
            match read.about(&path).and_then(|()| self.mend(&path, &path)) {
                Ok(account) if account.mended.is_empty() && !account.is_invalid() && !self.json => {
                }
                Ok(account) => {
                    mended += usize::from(!account.mended.is_empty());
                    invalid += usize::from(account.is_invalid());
                    self.print(&account, false)?;
                }
                Err(failure) => {
                    status = status.max(failure.status());
                    failure.report();
                }
            }
        }
        let left = if invalid > 0 { format!("; {invalid} still invalid") } else { String::new() };
        say(format_args!("mended {mended} of {}{left}", counted(count, "file")));
        Ok(status.into())
    }

    fn mend(&self, file: &Path, output: &Path) -> Outcome<Account> {
        let options = self.reading.sparing(file).force(self.forcing.force);
        let (mut change, mut document) =
            change::begin(output, &options, file, || self.reading.document(file))?;
        change.admit_damaged(&document.validate());
        if let (Document::Wdl(map), None) = (&document, self.reading.known_expansion()) {
            note_inferred(file, map, "--expansion", |mut it| (it.fix(), it.encode().ok()).1);
        }
        let (path, mended) = (file.display().to_string(), document.fix());
        let account = Account { path, mended, findings: document.validate() };
        let Install { client, overlay, .. } = &self.reading.install;
        let is_in_place =
            output == file && file != Path::new("-") && client.is_none() && overlay.is_none();
        if !(is_in_place && account.mended.is_empty()) {
            change::commit(change, output, document)?;
        }
        Ok(account)
    }

    fn print(&self, account: &Account, is_piped: bool) -> Outcome {
        let mut lines = Lines::new();
        match (self.json, is_piped) {
            (true, _) => lines.print_json(account)?,
            (false, true) => account.lines().for_each(say),
            (false, false) => account.lines().try_for_each(|line| lines.print(line))?,
        }
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Account {
    fn is_invalid(&self) -> bool {
        self.findings.iter().any(|it| it.severity == Severity::Error)
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        let mended = match self.mended.iter().map(|mend| mend.count).sum() {
            0 => "nothing to mend".into(),
            count => format!("mended {}", counted(count, "finding")),
        };
        let left = match self.findings.iter().map(|finding| finding.count).sum() {
            0 => String::new(),
            count => format!("; {} left, which `check --verbose` lists", counted(count, "finding")),
        };
        let mends = self.mended.iter().map(|mend| format!("  {mend}"));
        [format!("{}: {mended}{left}", self.path)].into_iter().chain(mends)
    }
}
