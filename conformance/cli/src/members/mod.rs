//! The commands that work on the members of archives and installs.

mod choice;
mod extract;
mod ls;
mod pack;
mod rm;

use std::path::{Path, PathBuf};

pub use extract::Extract;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use ls::Ls;
pub use pack::Pack;
pub use rm::Rm;
use worldcodec::Finding;
use worldcodec::storage::Location;
use worldcodec_conformance::text::counted;

use crate::failure::{Failure, Outcome};
use crate::output::say;

/// The archive and the member that a path names. `otherwise` is what else the caller could do.
pub fn member_of(path: &Path, otherwise: &str) -> Outcome<(PathBuf, String)> {
    if let Location::Member { archive, name } = Location::of(path) {
        return Ok((archive, name));
    }
    let is_missing_archive = |it: &&Path| {
        let extension = it.extension().unwrap_or_default().to_ascii_lowercase();
        ["mpq", "s3d", "eqg", "pfs", "pak"].iter().any(|known| extension == *known) && !it.exists()
    };
    Err(Failure::bad_call(match path.ancestors().skip(1).find(is_missing_archive) {
        Some(archive) => {
            format!("{}: there is no such archive; `pack` makes one", archive.display())
        }
        None => format!(
            "{}: name a member of an archive, as in zone.s3d/grass.bmp{otherwise}",
            path.display()
        ),
    }))
}

fn note<'a>(findings: impl Iterator<Item = &'a Finding>) {
    // How a PFS archive is laid out has no bearing on what it holds.
    for finding in findings.filter(|finding| !finding.rule.starts_with("pfs.")) {
        say(format_args!("note: {} ({})", finding.message, finding.rule));
    }
}

/// A bar on standard error that is gone once it is dropped. Elsewhere than on a terminal, nothing.
fn progress(verb: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {human_pos} of {human_len} {wide_bar} {eta}");
    let bar = ProgressBar::new(files as u64).with_style(style.expect("the template is sound"));
    bar.with_message(verb).with_finish(ProgressFinish::AndClear)
}

fn totals(files: usize, bytes: u64) -> String {
    format!("{}, {}", counted(files, "file"), counted(bytes as usize, "byte"))
}
