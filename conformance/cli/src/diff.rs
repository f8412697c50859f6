//! `diff`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use worldcodec::diff::{
    Change, ChangeKind, MemberChange, Options, each_change, each_member_change,
};
use worldcodec::storage::{Archive, Folder, Mpq, Pfs, Source};
use worldcodec::tree::Tree;
use worldcodec::{ErrorKind, Format};

use crate::failure::{About, BAD_CALL, BAD_FILE, Failure, Outcome};
use crate::input::{Reading, check_one_standard_input};
use crate::output::Lines;

/// A diff of more lines is led by a summary.
const SCREENFUL: usize = 20;

/// List the fields in which two files differ, or the members of two archives or folders
///
/// Tiles are paired by coordinate, objects by id, and fragments by content, so one
/// insertion is one line. Differences of spelling, such as padding, are listed apart. The exit
/// status is 1 if any byte of the files or members differs. How members are packed does not count.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec diff old/Azeroth.wdl new/Azeroth.wdl
  worldcodec diff gfaydark.s3d/objects.wld my-mod/gfaydark.s3d/objects.wld
  worldcodec diff gfaydark.s3d my-mod/gfaydark.s3d
  git show HEAD:sc_1243.scn | worldcodec diff - sc_1243.scn")]
pub struct Diff {
    /// The old file, folder, archive or member of one, or - for standard input
    a: PathBuf,
    /// The new one
    b: PathBuf,
    /// List every change, even if a list has many
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each difference
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

enum Side {
    File(Vec<u8>),
    Members(Box<dyn Source>),
}

impl Diff {
    pub fn run(self) -> Outcome {
        check_one_standard_input(self.reading.install.opening.files().chain([&*self.a, &self.b]))?;
        let (lines, held) = (Lines::new(), (!self.all && !self.json).then(Vec::new));
        let mut printer = Printer {
            lines,
            json: self.json,
            held,
            indent: "",
            was_spelling: None,
            printed: Ok(()),
        };
        let options = Options::new().unfolded(self.all);
        let status = match (self.open(&self.a)?, self.open(&self.b)?) {
            (Side::File(old), Side::File(new)) => self.files(&old, &new, &options, &mut printer)?,
            (Side::Members(old), Side::Members(new)) => {
                let mut status = 0;
                each_member_change(
                    &*old,
                    &*new,
                    &options,
                    &self.reading.options(),
                    |name, change| {
                        status = status.max(status_of(&change));
                        printer.print(|printer| printer.member(name, change));
                    },
                )?;
                status
            }
            (Side::Members(_), Side::File(_)) => return Err(mismatch(&self.a, &self.b)),
            (Side::File(_), Side::Members(_)) => return Err(mismatch(&self.b, &self.a)),
        };
        printer.print(|printer| printer.release().and_then(|()| printer.lines.flush()));
        printer.printed.map_err(|error| Failure::from(error).at_least(status))?;
        Ok(status.into())
    }

    fn open(&self, path: &Path) -> Outcome<Side> {
        let names = self.reading.install.opening.read_names(&self.reading.limit)?;
        if path.is_dir() {
            return Ok(Side::Members(Box::new(Folder::open(path)?)));
        }
        // An MPQ on the disk is not read whole, and so has no limit.
        match path.is_file().then(|| Archive::open(path, self.reading.limit.max_size)) {
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => {}
            Some(archive) => return Ok(Side::Members(Box::new(archive?.with_listfile(names)))),
            None => {}
        }
        let bytes = self.reading.read(path)?;
        if Format::detect(&bytes).is_none() && (Pfs::is_pfs(&bytes) || Mpq::is_mpq(&bytes)) {
            return Ok(Side::Members(Box::new(
                Archive::decode(bytes).about(path)?.with_listfile(names),
            )));
        }
        Ok(Side::File(bytes))
    }

    fn files(
        &self,
        old: &[u8],
        new: &[u8],
        options: &Options,
        printer: &mut Printer,
    ) -> Outcome<u8> {
        let old_document = self.reading.decode(&self.a, old)?;
        if old == new {
            return Ok(0);
        }
        let new_document = self.reading.decode(&self.b, new)?;
        each_change(&old_document.tree(), &new_document.tree(), options, |change| {
            printer.print(|printer| printer.field(None, change));
        })?;
        Ok(BAD_FILE)
    }
}

fn status_of(change: &MemberChange) -> u8 {
    match change {
        MemberChange::Unreadable(error) if error.kind() == ErrorKind::Io => BAD_CALL,
        _ => BAD_FILE,
    }
}

fn mismatch(container: &Path, file: &Path) -> Failure {
    let (name, file) = (container.display(), file.display());
    let message = format!("{name} holds many files and {file} is one; name a member of {name}");
    if container.is_dir() { Failure::bad_call(message) } else { Failure::bad_file(message) }
}

struct Printer {
    lines: Lines,
    json: bool,
    /// This file's changes, while they wait for their summary. Only folded ones are few enough.
    held: Option<Vec<Change>>,
    indent: &'static str,
    /// Tells of this file's last change, if it has had one.
    was_spelling: Option<bool>,
    /// The first failure, after which nothing more is printed.
    printed: io::Result<()>,
}

impl Printer {
    fn print(&mut self, print: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.printed.is_ok() {
            self.printed = print(self);
        }
    }

    fn member(&mut self, name: &str, change: MemberChange) -> io::Result<()> {
        let (sign, word, old, new) = match change {
            MemberChange::Field(change) => return self.field(Some(name), change),
            MemberChange::Added(size) => ('+', "added", None, size),
            MemberChange::Removed(size) => ('-', "removed", size, None),
            MemberChange::Changed(old, new) => ('~', "changed", old, new),
            MemberChange::MarkedDeleted => ('+', "marked-deleted", None, None),
            MemberChange::Unmarked => ('-', "unmarked", None, None),
            _ => ('!', "unreadable", None, None),
        };
        self.release()?;
        (self.was_spelling, self.indent) = (None, "    ");
        if !self.json {
            return self.lines.print(format_args!("{sign} {name}: {change}"));
        }
        let mut line = json!({"kind": word, "member": name, "old_size": old, "new_size": new});
        if let MemberChange::Unreadable(error) = change {
            line["error"] = error.to_string().into();
        }
        self.lines.print(line)
    }

    fn field(&mut self, member: Option<&str>, change: Change) -> io::Result<()> {
        let Change { path, old, new, more, is_spelling, .. } = &change;
        if self.json {
            let kind = if *is_spelling { "spelling" } else { "meaning" };
            let mut line =
                json!({"kind": kind, "path": path, "old": old, "new": new, "more": more});
            if let Some(member) = member {
                line["member"] = Value::from(member);
            }
            return self.lines.print(line);
        }
        match &mut self.held {
            Some(held) => held.push(change),
            None => self.line(&change)?,
        }
        Ok(())
    }

    /// Prints the changes that were held, after their summary if they are many.
    fn release(&mut self) -> io::Result<()> {
        let (held, indent) =
            (self.held.as_mut().map(std::mem::take).unwrap_or_default(), self.indent);
        let mut counts = BTreeMap::<_, usize>::new();
        for change in held.iter().filter(|it| !it.is_spelling) {
            let word = match change.kind {
                ChangeKind::Added => (0, "added"),
                ChangeKind::Removed => (1, "removed"),
                _ => (2, "changed"),
            };
            *counts.entry((word, &change.field)).or_default() += 1 + change.more;
        }
        if held.len() > SCREENFUL && !counts.is_empty() {
            for (((_, word), field), count) in counts {
                self.lines.print(format_args!("{indent}{word:7} {count:7}  {field}"))?;
            }
            self.lines.print("")?;
        }
        held.iter().try_for_each(|change| self.line(change))
    }

    fn line(&mut self, change: &Change) -> io::Result<()> {
        let indent = self.indent;
        match (self.was_spelling.replace(change.is_spelling), change.is_spelling) {
            (None, true) => {
                self.lines.print(format_args!("{indent}The same meaning. Spelling:"))?
            }
            (Some(false), true) => self.lines.print(format_args!("{indent}Spelling:"))?,
            _ => {}
        }
        self.lines.print(format_args!("{indent}{change}"))
    }
}
