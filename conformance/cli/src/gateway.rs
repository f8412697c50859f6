//! `cat` and `put`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Client, Gateway, Key};
use worldcodec::wdl::Expansion;
use worldcodec::{Error, ErrorKind};

use crate::failure::{Failure, Outcome};
use crate::input::{Limit, check_one_standard_input};
use crate::output::{Lines, print_bytes, say};

/// Print a file from a World of Warcraft install, or from the overlay if it is there
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec cat World/Maps/Azeroth/Azeroth.wdl --client ~/wow > azeroth.wdl
  worldcodec cat 775970 --client extracted --listfile listfile.csv --overlay my-mod > azeroth.wdl")]
pub struct Cat {
    /// A path in the client, in any case and with either slash, or a FileDataID
    #[arg(value_parser = str::parse::<Key>)]
    key: Key,
    /// An install, its Data folder, or a folder of extracted files
    #[arg(long, value_name = "DIR", required_unless_present = "overlay")]
    client: Option<PathBuf>,
    /// Whose load order to use [default: the one that fits the archives present]
    #[arg(long, value_name = "E")]
    expansion: Option<Expansion>,
    /// A project's folder, whose files win over the client's
    #[arg(long, value_name = "DIR")]
    overlay: Option<PathBuf>,
    /// Lines of `fdid;path`, which a FileDataID needs
    #[arg(long, value_name = "CSV")]
    listfile: Option<PathBuf>,
    #[command(flatten)]
    limit: Limit,
}

impl Cat {
    pub fn run(self) -> Outcome {
        let mut gateway = Gateway::new().with_max_size(self.limit.max_size);
        if let Some(client) = self.client {
            let client = Client::open(client, self.expansion).map_err(blame)?;
            client.findings().iter().for_each(|it| say(format_args!("note: {}", it.message)));
            gateway = gateway.with_source(client);
        }
        if let Some(overlay) = self.overlay {
            if overlay.is_file() {
                return Err(Failure::bad_call(format!("{}: not a folder", overlay.display())));
            } else if !overlay.exists() {
                say(format_args!("note: {}: there is no such overlay yet", overlay.display()));
            }
            gateway = gateway.with_overlay(overlay);
        }
        if let Some(listfile) = self.limit.read_listfile(self.listfile.as_deref())? {
            gateway = gateway.with_listfile(listfile);
        }
        print_bytes(&gateway.read(self.key).map_err(blame)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Store a file in a project's overlay, and print where it went
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec put World/Maps/Azeroth/Azeroth.wdl azeroth.wdl --overlay my-mod
  worldcodec encode azeroth.json -o - | worldcodec put 775970 - --overlay my-mod --listfile listfile.csv")]
pub struct Put {
    /// A path in the client, in any case and with either slash, or a FileDataID
    #[arg(value_parser = str::parse::<Key>)]
    key: Key,
    /// A file, a member of an archive, or - for standard input
    file: PathBuf,
    /// The project's folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    overlay: PathBuf,
    /// Lines of `fdid;path`, which a FileDataID needs
    #[arg(long, value_name = "CSV")]
    listfile: Option<PathBuf>,
    #[command(flatten)]
    limit: Limit,
}

impl Put {
    pub fn run(self) -> Outcome {
        let listfile = self.listfile.as_deref();
        check_one_standard_input(listfile.into_iter().chain([self.file.as_path()]))?;
        let mut gateway = Gateway::new().with_overlay(&self.overlay);
        if let Some(listfile) = self.limit.read_listfile(listfile)? {
            gateway = gateway.with_listfile(listfile);
        }
        let options = self.limit.sparing(listfile.into_iter().chain([self.file.as_path()]));
        let stored =
            gateway.write_with(self.key, &self.limit.read(&self.file)?, &options).map_err(blame)?;
        let mut lines = Lines::new();
        lines.print(stored.display())?;
        lines.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A key that would leave the overlay, or an install of a kind that is not read, is no bad file.
fn blame(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::Refused | ErrorKind::Unsupported => Failure::bad_call(error),
        _ => error.into(),
    }
}
