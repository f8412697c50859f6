//! `cat` and `put`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Gateway, Key, Location, Source};
use worldcodec::wdl::Expansion;

use crate::change::{self, Force};
use crate::failure::{Failure, Outcome};
use crate::input::{Limit, check_one_standard_input};
use crate::install::{Install, Opening, blame};
use crate::members::member_of;
use crate::output::{self, Lines, say};

/// Print a member of an archive, or a file from a World of Warcraft install or its overlay
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec cat gfaydark.s3d/grass.bmp -o grass.bmp
  worldcodec cat World/Maps/Azeroth/Azeroth.wdl --client wow -o azeroth.wdl
  worldcodec cat 775970 --client extracted --listfile listfile.csv --overlay my-mod -o azeroth.wdl")]
pub struct Cat {
    /// ARCHIVE/MEMBER; or with --client or --overlay, a path in the client, in any case and with
    /// either slash, or a FileDataID
    name: PathBuf,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Whose load order to use [default: the one that fits the archives present]
    #[arg(long, value_name = "E")]
    expansion: Option<Expansion>,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    install: Install,
}

impl Cat {
    pub fn run(self) -> Outcome {
        let (bytes, input) = match self.install.gateway(self.expansion, &self.limit)? {
            Some(gateway) => (Gateway::read(gateway, key_of(&self.name)?).map_err(blame)?, None),
            None => {
                member_of(&self.name, ", or a --client or an --overlay")?;
                (self.limit.read(&self.name)?, Some(self.name.as_path()))
            }
        };
        let options = self.limit.sparing(self.install.opening.files().chain(input));
        output::write(&self.output, &bytes, &options)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn key_of(name: &Path) -> Outcome<Key> {
    Ok(name.to_string_lossy().parse()?)
}

/// Add or replace a member of an archive, or store a file in a project's overlay
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec put gfaydark.s3d/grass.bmp grass.bmp
  worldcodec put patch-4.MPQ/World/Maps/Azeroth/Azeroth.wdl azeroth.wdl
  worldcodec put World/Maps/Azeroth/Azeroth.wdl azeroth.wdl --overlay my-mod
  worldcodec put World/Maps/Isle/Isle.wdl isle.wdl --overlay my-mod --listfile listfile.csv --allot-id
  worldcodec put 775970 azeroth.wdl --overlay my-mod --listfile listfile.csv")]
pub struct Put {
    /// ARCHIVE/MEMBER; or with --overlay, a path in the client, in any case and with
    /// either slash, or a FileDataID
    name: PathBuf,
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    /// The project's folder, which is made if need be. Where the file went is printed
    #[arg(long, value_name = "DIR")]
    overlay: Option<PathBuf>,
    /// The install that the overlay is for. If it has CASC storage, this implies --allot-id
    /// wherever there is a --listfile
    #[arg(long, value_name = "DIR", requires = "overlay")]
    client: Option<PathBuf>,
    /// Add the path to the listfile, if that lacks it: with the client's FileDataID for it, or else
    /// the next from 1000000000 on
    #[arg(long, requires = "overlay", requires = "listfile")]
    allot_id: bool,
    #[command(flatten)]
    forcing: Force,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    opening: Opening,
}

impl Put {
    pub fn run(self) -> Outcome {
        if self.client.is_none() {
            self.opening.check_unused()?;
        }
        match &self.overlay {
            Some(overlay) => self.put_in_overlay(overlay),
            None if self.opening.listfile.is_some() => {
                Err(Failure::bad_call("--listfile needs an --overlay"))
            }
            None => self.put_in_archive(),
        }
    }

    fn put_in_archive(&self) -> Outcome {
        member_of(&self.name, ", or an --overlay")?;
        let (member, options) =
            (Location::of(&self.name), self.limit.sparing([]).force(self.forcing.force));
        let read = || self.limit.read(&self.file);
        let (mut change, content) = change::begin(&self.name, &options, &self.file, read)?;
        let written = change.put(&member, &content)?;
        change.commit()?;
        output::note_member(&member, written);
        Ok(ExitCode::SUCCESS)
    }

    fn put_in_overlay(&self, overlay: &Path) -> Outcome {
        let key = key_of(&self.name)?;
        let inputs = || self.opening.files().chain([self.file.as_path()]);
        check_one_standard_input(inputs())?;
        let (mut gateway, mut allots) = (Gateway::new().with_overlay(overlay), self.allot_id);
        if let Some(folder) = &self.client {
            let client = self.opening.client(folder, None, &self.limit)?;
            allots |= client.version().is_some();
            gateway = gateway.with_source(client);
        }
        let (content, options) =
            (self.limit.read(&self.file)?, self.limit.sparing(inputs()).force(self.forcing.force));
        let stored = match self.opening.listfile.as_deref().filter(|_| allots) {
            Some(listfile) => {
                let added = gateway.add(key, &content, listfile, &options).map_err(blame)?;
                let how = if added.is_new_row { "added to" } else { "as in" };
                say(format_args!("note: FileDataID {}, {how} {}", added.fdid, listfile.display()));
                added.path
            }
            None => {
                let listfile =
                    self.opening.read_listfile(&self.limit)?.cloned().unwrap_or_default();
                let gateway = gateway.with_listfile(listfile);
                let stored = gateway.put(&key, &content, &options).map_err(blame)?;
                if allots && gateway.fdid(&key)?.is_none() {
                    say("note: the install has no FileDataID for it; a --listfile would get one");
                }
                stored
            }
        };
        let mut lines = Lines::new();
        lines.print(stored.display())?;
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
