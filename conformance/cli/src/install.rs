//! The flags that name a World of Warcraft install, and opening it by them.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use worldcodec::storage::{Client, ClientOptions, Gateway, Keyring, Locale};
use worldcodec::wdl::Expansion;
use worldcodec::{Advice, Error, ErrorKind, Finding, Listfile};

use crate::failure::{About, Failure, Outcome};
use crate::input::{Limit, check_one_standard_input};
use crate::output::say;

const HEADING: &str = "Installs";

/// How to open an install, for a command that names its folder in a way of its own.
#[derive(Args)]
pub struct Opening {
    /// Which product of a CASC install, such as wow or wow_classic [default: the folder's, or the
    /// only one]
    #[arg(long, value_name = "P", help_heading = HEADING)]
    product: Option<String>,
    /// Whose copy of each file, such as deDE [default: the install's own language]
    #[arg(long, value_name = "L", help_heading = HEADING)]
    locale: Option<Locale>,
    /// Lines of `name key` in hex, which decrypt a CASC install's files
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    keys: Option<PathBuf>,
    /// Lines of `fdid;path`, which turn a FileDataID into a path and back, and name what an MPQ does
    /// not list. For that, ls, extract, check and diff take bare paths too
    #[arg(long, value_name = "CSV", help_heading = HEADING)]
    pub listfile: Option<PathBuf>,
    #[arg(skip)]
    parsed_listfile: OnceCell<Option<Listfile>>,
    #[arg(skip)]
    is_announced: Cell<bool>,
}

impl Opening {
    /// Opens an install, its Data folder, a product's folder, or a folder of extracted files.
    pub fn client(
        &self,
        folder: &Path,
        expansion: Option<Expansion>,
        limit: &Limit,
    ) -> Outcome<Client> {
        check_one_standard_input(self.files())?;
        let mut options = ClientOptions::new().expansion(expansion).locale(self.locale);
        if let Some(product) = &self.product {
            options = options.product(product);
        }
        if let Some(path) = &self.keys {
            options = options.keys(Keyring::parse(&limit.read(path)?).about(path)?);
        }
        if let Some(listfile) = self.read_listfile(limit)? {
            options = options.listfile(listfile.clone());
        }
        let client = Client::open_with(folder, &options).map_err(blame)?;
        // One folder can hold several products and languages, so it is said which were taken.
        if let (Some(version), Some(locale)) = (client.version(), client.locale())
            && !self.is_announced.replace(true)
        {
            let (folder, product) = (folder.display(), client.product().unwrap_or("version"));
            let expansion = client.expansion().map_or("an unknown expansion", Expansion::name);
            say(format_args!("note: {folder}: {product} {version}, {locale}, read as {expansion}"));
        }
        Ok(client)
    }

    /// Read once, however often it is asked for.
    pub fn read_listfile(&self, limit: &Limit) -> Outcome<Option<&Listfile>> {
        self.parse_once(limit, Listfile::parse)
    }

    /// The same for a command that needs no ids, if it asks before the install is opened.
    pub fn read_names(&self, limit: &Limit) -> Outcome<Option<Listfile>> {
        self.parse_once(limit, Listfile::parse_names).map(Option::<&Listfile>::cloned)
    }

    fn parse_once(
        &self,
        limit: &Limit,
        parse: fn(&[u8]) -> worldcodec::Result<Listfile>,
    ) -> Outcome<Option<&Listfile>> {
        let read = |path: &Path| parse(&limit.read_text(path)?).about(path);
        once(&self.parsed_listfile, || self.listfile.as_deref().map(read).transpose())
            .map(Option::as_ref)
    }

    /// The files that these flags name, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.listfile.iter().chain(&self.keys).map(PathBuf::as_path)
    }

    /// For a call that names no install, on which these flags would silently do nothing.
    pub fn check_unused(&self) -> Outcome<()> {
        let given = [
            ("--product", self.product.is_some()),
            ("--locale", self.locale.is_some()),
            ("--keys", self.keys.is_some()),
        ];
        given.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(flag, _)| {
            Err(Failure::bad_call(format!("{flag} is for an install, and none is named")))
        })
    }
}

/// An install to read from, with an overlay on top.
#[derive(Args)]
pub struct Install {
    /// An install, its Data or product folder, or a folder of extracted files. A file is then named
    /// by its path there, or by its FileDataID
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub client: Option<PathBuf>,
    /// A project's folder, whose files win over the client's
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub overlay: Option<PathBuf>,
    #[command(flatten)]
    pub opening: Opening,
    #[arg(skip)]
    gateway: OnceCell<Option<Arc<Gateway>>>,
}

impl Install {
    /// The client and the overlay, opened once. `None` if neither is named.
    pub fn gateway(
        &self,
        expansion: Option<Expansion>,
        limit: &Limit,
    ) -> Outcome<Option<&Arc<Gateway>>> {
        let note = |finding: &Finding| say(format_args!("note: {}", finding.message));
        once(&self.gateway, || Ok(self.open(expansion, limit, note)?.map(Arc::new)))
            .map(Option::as_ref)
    }

    /// The client's expansion, once it has been opened.
    pub fn expansion(&self) -> Option<Expansion> {
        self.gateway.get()?.as_deref()?.expansion()
    }

    /// The same with its folder, for a command that lists it, and so meets its findings anyway.
    pub fn as_source(
        &self,
        expansion: Option<Expansion>,
        limit: &Limit,
    ) -> Outcome<Option<(&Path, Gateway)>> {
        let folder = self.client.as_deref().or(self.overlay.as_deref());
        Ok(folder.zip(self.open(expansion, limit, |_| {})?))
    }

    fn open(
        &self,
        expansion: Option<Expansion>,
        limit: &Limit,
        note: impl Fn(&Finding),
    ) -> Outcome<Option<Gateway>> {
        let mut gateway = Gateway::new().with_max_size(limit.max_size);
        if let Some(folder) = &self.client {
            let client = self.opening.client(folder, expansion, limit)?;
            client.findings().iter().for_each(note);
            gateway = gateway.with_source(client);
        } else {
            self.opening.check_unused()?;
        }
        match &self.overlay {
            Some(overlay) if overlay.is_file() => {
                return Err(Failure::bad_call(format!("{}: not a folder", overlay.display())));
            }
            Some(overlay) => {
                if !overlay.exists() {
                    say(format_args!("note: {}: there is no such overlay yet", overlay.display()));
                }
                gateway = gateway.with_overlay(overlay);
            }
            None if self.client.is_none() => return Ok(None),
            None => {}
        }
        let listfile = self.opening.read_listfile(limit)?.cloned().unwrap_or_default();
        Ok(Some(gateway.with_listfile(listfile)))
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Outcome<T>) -> Outcome<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// A key that would leave the overlay, or storage of a kind that is not read, is no bad file.
pub fn blame(error: Error) -> Failure {
    match error.kind() {
        _ if error.advice() == Some(Advice::Force) => error.into(),
        ErrorKind::Refused | ErrorKind::Unsupported => Failure::bad_call(error),
        _ => error.into(),
    }
}
