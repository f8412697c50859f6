//! `cat` and `put`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Gateway, Key};
use worldcodec::wdl::Expansion;

use crate::failure::{Failure, Outcome};
use crate::input::{Limit, check_one_standard_input};
use crate::install::{Install, blame};
use crate::output::{Lines, print_bytes};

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
        let gateway = self.install.gateway(self.expansion, &self.limit)?;
        let gateway =
            gateway.ok_or_else(|| Failure::bad_call("name a --client or an --overlay"))?;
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
