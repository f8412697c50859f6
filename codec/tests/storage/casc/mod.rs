//! CASC installs. The command line's tests and the benchmark use the builder too.

mod builder;
mod corpus;
mod costs;
mod faults;
mod ids;
mod opening;
mod reading;
mod vectors;

use std::path::Path;

use tempfile::{TempDir, tempdir};
use worldcodec::Result;
use worldcodec::storage::{Client, ClientOptions, Gateway, Key};

use self::builder::{File, Form, Install};

fn install(files: impl IntoIterator<Item = File>) -> TempDir {
    written(&[Install::new(Form::V2, files)])
}

fn written(products: &[Install]) -> TempDir {
    let folder = tempdir().unwrap();
    builder::write(folder.path(), products);
    folder
}

fn read_with(
    folder: impl AsRef<Path>,
    key: impl Into<Key>,
    options: &ClientOptions,
) -> Result<String> {
    let bytes = Gateway::new().with_source(Client::open_with(&folder, options)?).read(key)?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn read(folder: impl AsRef<Path>, key: impl Into<Key>) -> Result<String> {
    read_with(folder, key, &ClientOptions::new())
}

fn in_locale(code: &str) -> ClientOptions {
    ClientOptions::new().locale(Some(code.parse().unwrap()))
}

fn with_listfile(text: &str) -> ClientOptions {
    ClientOptions::new().listfile(worldcodec::Listfile::parse(text.as_bytes()).unwrap())
}
