//! The command line: arguments and printing. The libraries do the work.

mod audit;
mod build;
mod change;
mod check;
mod convert;
mod copy;
mod diff;
mod explain;
mod failure;
mod fix;
mod gateway;
mod hex;
mod input;
mod install;
mod json;
mod members;
mod notes;
mod oracle;
mod output;
mod relocate;
mod render;
mod rules;
mod wildcards;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Outcome;

/// Is this file, or this implementation, right?
///
/// Reads, writes and checks World of Warcraft's WDL, EverQuest's WLD and ZanZarah's scenes, byte
/// for byte. The format is told from the content. Wherever a file is read, `-` is standard input,
/// and archive.s3d/member.wld or archive.mpq/dir/member.wdl is a member of an archive.
#[derive(Parser)]
#[command(name = "worldcodec", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  worldcodec check maps/ gfaydark.s3d
  worldcodec decode Azeroth.wdl -o azeroth.json
  worldcodec encode azeroth.json -o Azeroth.wdl

Exit status:
  0  all is well (there may be warnings)
  1  a file or an implementation is at fault
  2  the call or the environment is";

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Fix(fix::Fix),
    Decode(json::Decode),
    Encode(json::Encode),
    Convert(convert::Convert),
    Build(build::Build),
    Move(relocate::Move),
    Copy(copy::Copy),
    Explain(explain::Explain),
    Diff(diff::Diff),
    Render(render::Render),
    Ls(members::Ls),
    Cat(gateway::Cat),
    Extract(members::Extract),
    Put(gateway::Put),
    Rm(members::Rm),
    Pack(members::Pack),
    Rules(rules::Rules),
    #[command(flatten)]
    Oracle(oracle::Command),
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Check(command) => command.run(),
        Command::Fix(command) => command.run(),
        Command::Decode(command) => command.run(),
        Command::Encode(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Move(command) => command.run(),
        Command::Copy(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Ls(command) => command.run(),
        Command::Cat(command) => command.run(),
        Command::Extract(command) => command.run(),
        Command::Put(command) => command.run(),
        Command::Rm(command) => command.run(),
        Command::Pack(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Oracle(command) => oracle::run(command),
    }
}

fn main() -> ExitCode {
    run(Arguments::parse().command).unwrap_or_else(failure::Failure::report)
}
