//! The flags that say how to read a file, and reading by them.

use std::path::{Component, Path};

use clap::Args;
use worldcodec::storage::{Gateway, Key, Location, WriteOptions};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{DEFAULT_MAX_SIZE, Document, ErrorKind, Format, ReadOptions, Severity};

use crate::failure::{About, Failure, Outcome};
use crate::install::{Install, blame};
use crate::output::{self, say};

/// How many times the size limit a JSON document or a listfile may have. Text is wordy.
const TEXT_ALLOWANCE: u64 = 32;

#[derive(Args)]
pub struct Limit {
    /// Refuse a file or archive member over this size, in bytes or with K, M or G
    #[arg(long, value_name = "SIZE", default_value = "128M", value_parser = parse_size)]
    pub max_size: u64,
}

const _: () = assert!(DEFAULT_MAX_SIZE == 128 << 20, "the flag's default must be the library's");

impl Limit {
    pub fn read(&self, path: &Path) -> Outcome<Vec<u8>> {
        Ok(Location::of(path).read(self.max_size)?)
    }

    pub fn read_text(&self, path: &Path) -> Outcome<Vec<u8>> {
        Ok(Location::of(path).read(self.max_size.saturating_mul(TEXT_ALLOWANCE))?)
    }

    /// For a command that `does` something to maps alone.
    pub fn decode_map(
        &self,
        path: &Path,
        bytes: &[u8],
        expansion: Option<Expansion>,
        does: &str,
    ) -> Outcome<Wdl> {
        if let Some(format) = Format::detect(bytes).filter(|&format| format != Format::Wdl) {
            let (path, format) = (path.display(), format.name().to_ascii_uppercase());
            return Err(Failure::bad_file(format!("{path}: only WDL {does}; this is {format}")));
        }
        Wdl::decode_with(bytes, &self.options(expansion)).about(path)
    }

    /// As [`output::sparing`], within this limit.
    pub fn sparing<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> WriteOptions {
        output::sparing(inputs).max_size(self.max_size)
    }

    pub fn options(&self, expansion: Option<Expansion>) -> ReadOptions {
        ReadOptions::new().max_size(self.max_size).expansion(expansion)
    }
}

fn parse_size(text: &str) -> Result<u64, String> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(1),
        "k" | "kib" => Some(1 << 10),
        "m" | "mib" => Some(1 << 20),
        "g" | "gib" => Some(1 << 30),
        _ => None,
    };
    let size = digits.parse::<u64>().ok().zip(unit).and_then(|(size, unit)| size.checked_mul(unit));
    size.ok_or_else(|| "use a whole number of bytes, or one with K, M or G, such as 512M".into())
}

#[derive(Args)]
pub struct Reading {
    /// The expansion that a WDL is for: vanilla, tbc, wotlk, cata, mop, wod, legion, bfa,
    /// shadowlands, dragonflight, tww, or a version such as 3.3.5a [default: the client's, or the
    /// earliest that fits]
    #[arg(long, value_name = "E")]
    pub expansion: Option<Expansion>,
    #[command(flatten)]
    pub limit: Limit,
    #[command(flatten)]
    pub install: Install,
}

impl Reading {
    /// Once a file has been [`read`](Self::read), these have the client's expansion.
    pub fn options(&self) -> ReadOptions {
        self.limit.options(self.known_expansion())
    }

    pub fn known_expansion(&self) -> Option<Expansion> {
        self.expansion.or_else(|| self.install.expansion())
    }

    /// Reads a file from the install, if one is named, or else from the disk.
    pub fn read(&self, path: &Path) -> Outcome<Vec<u8>> {
        read(path, &self.install, self.expansion, &self.limit)
    }

    pub fn document(&self, path: &Path) -> Outcome<Document> {
        self.decode(path, &self.read(path)?)
    }

    /// As [`document`](Self::document), for a command that `does` something only to a WDL.
    pub fn map(&self, path: &Path, does: &str) -> Outcome<Wdl> {
        let bytes = self.read(path)?;
        self.limit.decode_map(path, &bytes, self.known_expansion(), does)
    }

    pub fn decode(&self, path: &Path, bytes: &[u8]) -> Outcome<Document> {
        Document::decode_with(bytes, &self.options()).about(path)
    }

    /// As [`Limit::sparing`], for the input and the files that the flags name.
    pub fn sparing(&self, input: &Path) -> WriteOptions {
        self.limit.sparing(self.install.opening.files().chain([input]))
    }
}

/// As [`Reading::read`], for a command that has its own flag for the expansion.
pub fn read(
    path: &Path,
    install: &Install,
    expansion: Option<Expansion>,
    limit: &Limit,
) -> Outcome<Vec<u8>> {
    check_one_standard_input(install.opening.files().chain([path]))?;
    match install.gateway(expansion, limit)? {
        Some(gateway) if !is_plainly_on_disk(path) => read_preferring(gateway, path, limit),
        _ => limit.read(path),
    }
}

/// Whether the name is `-`, or starts as no path in a client does: with `./`, `../` or a root.
pub fn is_plainly_on_disk(path: &Path) -> bool {
    path.as_os_str() == "-" || !matches!(path.components().next(), Some(Component::Normal(_)))
}

/// The install's copy wins. The disk serves a name that it lacks, so that `diff` can take one of each.
fn read_preferring(gateway: &Gateway, path: &Path, limit: &Limit) -> Outcome<Vec<u8>> {
    let name = path.to_string_lossy();
    let is_on_disk = path.exists() || matches!(Location::of(path), Location::Member { .. });
    match name.parse::<Key>().and_then(|key| gateway.read(key)) {
        Ok(bytes) if is_on_disk => {
            say(format_args!("note: {name}: read from the install; ./{name} is the one here"));
            Ok(bytes)
        }
        Err(error) if is_on_disk && error.kind() == ErrorKind::NotFound => {
            say(format_args!("note: {name}: not in the install, so read from the disk"));
            limit.read(path)
        }
        read => read.map_err(blame),
    }
}

/// Says which expansion a map was taken for, if as a later one that it fits too, the command's
/// `result` would be another.
pub fn note_inferred<T: PartialEq>(path: &Path, map: &Wdl, flag: &str, result: impl Fn(Wdl) -> T) {
    let Ok(bytes) = map.encode() else { return };
    let errors =
        |map: &Wdl| map.validate().iter().filter(|it| it.severity == Severity::Error).count();
    let (expansion, own, most) = (map.expansion(), result(map.clone()), errors(map));
    let later = Expansion::ALL.iter().filter(|&&it| it > expansion);
    let fitting =
        later.filter_map(|&it| Wdl::decode_as(&bytes, it).ok()).filter(|it| errors(it) <= most);
    if let Some((other, _)) = fitting.map(|it| (it.expansion(), result(it))).find(|it| it.1 != own)
    {
        let path = path.display();
        say(format_args!(
            "note: {path}: read as {expansion}, the earliest that fits; {flag} {other} would give another result"
        ));
    }
}

/// Refuses a call that would read standard input twice.
pub fn check_one_standard_input<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Outcome<()> {
    match paths.into_iter().filter(|path| path.as_os_str() == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::bad_call("only one file can be `-`, standard input")),
    }
}
