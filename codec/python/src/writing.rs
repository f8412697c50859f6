//! The calls that change files. Each is one [`Transaction`].

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use worldcodec::storage::{self, Archive, Location, Notice, Packing, WriteOptions};
use worldcodec::{Document, ErrorKind, ReadOptions, Transaction};

use crate::failure::{Outcome, on_files, size};
use crate::file::File;
use crate::storage::{Gateway, key_of, location};

/// The size limit, and whether to force.
#[derive(FromPyObject)]
pub struct Writing(#[pyo3(from_py_with = size)] u64, bool);

impl Writing {
    pub fn options(&self) -> WriteOptions {
        WriteOptions::new().max_size(self.0).force(self.1).notify(log)
    }
}

fn log(notice: &Notice) {
    let level = if matches!(notice, Notice::Note(_)) { "info" } else { "warning" };
    Python::attach(|py| {
        let logger =
            py.import("logging").and_then(|it| it.call_method1("getLogger", ("worldcodec",)));
        if let Err(error) = logger.and_then(|it| it.call_method1(level, (notice.to_string(),))) {
            error.write_unraisable(py, None);
        }
    });
}

#[derive(FromPyObject)]
pub enum Place<'py> {
    Overlay(Py<Gateway>, Bound<'py, PyAny>),
    Disk(PathBuf),
}

/// Gives the file's path and its bytes. `origin` is what it was read from, and whether that was here.
#[pyfunction]
pub fn save<'py>(
    py: Python<'py>,
    file: &File,
    place: Place<'py>,
    origin: Option<(PyBackedBytes, bool)>,
    writing: Writing,
) -> Outcome<(PathBuf, Bound<'py, PyBytes>)> {
    let (gateway, path) = match place {
        Place::Overlay(gateway, key) => {
            (Some((gateway.get().gateway.clone(), key_of(&key)?)), PathBuf::new())
        }
        Place::Disk(path) => (None, path),
    };
    let (path, bytes) = on_files(py, || {
        let (options, document) = (writing.options(), Document::clone(&file.document()));
        let (mut change, path) = match &gateway {
            Some((gateway, key)) => gateway.begin(key, &options)?,
            None => (Transaction::begin([&location(path.clone())], &options)?, path),
        };
        let target = location(path.clone());
        if let Some((read, is_here)) = origin {
            let now = || match &gateway {
                Some((gateway, key)) => storage::Gateway::read(gateway, key),
                None => target.read(writing.0),
            };
            match is_here.then(now) {
                Some(Ok(now)) if now != *read => {
                    change.lose(&target, "what has been written there since it was read");
                }
                Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                    change.lose(&target, format_args!("what cannot be read ({})", error.reason()));
                }
                _ => {}
            }
            admit(&mut change, &target, &read, &document)?;
        }
        let mut written = document.clone();
        change.save(&target, document)?;
        change.commit()?;
        if let Document::Wdl(map) = &mut written {
            map.accept_losses();
        }
        Ok((path, written.encode()?))
    })?;
    Ok((path, PyBytes::new(py, &bytes)))
}

/// A damaged file may be copied as it is, or repaired. Any other change to it is refused.
fn admit(change: &mut Transaction, target: &Location, read: &[u8], now: &Document) -> Outcome<()> {
    let expansion = if let Document::Wdl(map) = now { Some(map.expansion()) } else { None };
    let options = ReadOptions::new().max_size(u64::MAX).format(now.format()).expansion(expansion);
    // A map may have been converted since.
    let read_as_now = Document::decode_with(read, &options);
    let findings =
        read_as_now.or_else(|_| Document::decode_with(read, &options.expansion(None)))?.validate();
    if now.ensure_valid().is_ok() || now.encode().is_ok_and(|bytes| bytes == read) {
        change.admit_damaged(&findings);
        return Ok(());
    }
    Ok(change.admit(target, &findings)?)
}

/// One write. A member without content is removed.
#[pyfunction]
pub fn edit_archive(
    py: Python<'_>,
    path: PathBuf,
    changes: Vec<(String, Option<Vec<u8>>)>,
    writing: Writing,
) -> Outcome<()> {
    on_files(py, || {
        Ok(Archive::edit(path, &writing.options(), |members| {
            changes.iter().try_for_each(|(name, content)| match content {
                Some(content) => members.put(name, content).map(drop),
                None => members.remove(name),
            })
        })?)
    })
}

#[pyfunction]
pub fn pack(
    py: Python<'_>,
    folder: PathBuf,
    archive: PathBuf,
    expansion: Option<&str>,
    writing: Writing,
) -> Outcome<()> {
    on_files(py, || {
        let packing =
            Packing::new(folder, archive)?.expansion(expansion.map(str::parse).transpose()?);
        packing.write(&writing.options(), |_| {})?;
        for path in packing.left_out() {
            log(&Notice::Warning(format!("{}: left out", path.display())));
        }
        Ok(())
    })
}
