//! What each fuzz target does with its bytes. Replaying a regression calls the same function.

mod casc;
mod mpq_delta;
mod mpq_writer;
mod mutator;
mod terrain;
mod worlds;

use std::io::Cursor;

use worldcodec::storage::{Mpq, Pfs};
use worldcodec::{Document, Listfile};

use crate::laws;
pub use casc::{casc_files, casc_tables, casc_text};
pub use mpq_delta::mpq_delta;
pub use mpq_writer::mpq_writer;
pub use mutator::mutate;
pub use terrain::terrain;
pub use worlds::{scn_bytes, scn_values, wdl_bytes, wdl_values, wld_bytes, wld_values};

/// A target's body. It panics if a law is broken.
pub type Target = fn(&[u8]);

/// Every target, by the name of its file in `fuzz/fuzz_targets`.
pub const TARGETS: &[(&str, Target)] = &[
    ("wdl_bytes", wdl_bytes),
    ("wld_bytes", wld_bytes),
    ("scn_bytes", scn_bytes),
    ("wdl_values", wdl_values),
    ("wld_values", wld_values),
    ("scn_values", scn_values),
    ("json", json),
    ("pfs", pfs),
    ("mpq", mpq),
    ("mpq_delta", mpq_delta),
    ("mpq_writer", mpq_writer),
    ("casc_files", casc_files),
    ("casc_tables", casc_tables),
    ("casc_text", casc_text),
    ("listfile", listfile),
    ("terrain", terrain),
    ("adapter_reply", adapter_reply),
];

/// How much an archive member may inflate to.
const MAX_MEMBER: u64 = 1 << 20;

/// Any text as the JSON form.
pub fn json(data: &[u8]) {
    let Ok(document) = Document::from_json(data) else { return };
    // A few digits can ask for megabytes of zeros.
    let Some(encoded) = document.encode().ok().filter(|bytes| bytes.len() < 1 << 18) else {
        return;
    };
    document.validate();
    laws::bytes(&encoded, &document.read_options());
    laws::values(&document);
}

/// Any bytes as a PFS archive: it comes back exactly, and a new member disturbs no other.
pub fn pfs(data: &[u8]) {
    let Ok(mut archive) = Pfs::decode(data) else { return };
    assert!(archive.encode().is_ok_and(|encoded| encoded == data), "the archive changed");
    archive.warnings();
    let read = |archive: &Pfs, name: &str| archive.read(name, MAX_MEMBER).ok();
    let members: Vec<_> = archive
        .members()
        .take(8)
        .map(|(name, _)| (name.to_owned(), read(&archive, name)))
        .collect();
    let (name, content) = ("added by the fuzzer.wld", &data[..data.len() / 2]);
    if archive.insert(name, content).is_ok() {
        let reread = Pfs::decode(&archive.encode().expect("it has an encoding"))
            .expect("what was written can be read");
        assert_eq!(read(&reread, name).as_deref(), Some(content));
        for (other, before) in members
            .iter()
            .filter(|(other, before)| before.is_some() && !other.eq_ignore_ascii_case(name))
        {
            assert_eq!(&read(&reread, other), before, "{other} changed");
        }
    }
}

/// Any bytes as an MPQ archive: no member is larger than it was allowed to be.
pub fn mpq(data: &[u8]) {
    let Ok(mut archive) = Mpq::new(Cursor::new(data)) else { return };
    for name in archive.names().ok().flatten().unwrap_or_default().iter().take(8) {
        assert!(archive.read(name, MAX_MEMBER).map_or(0, |bytes| bytes.len() as u64) <= MAX_MEMBER);
    }
}

/// Any bytes as a listfile: each path that an id gives can be looked up, and a later row wins in
/// both directions.
pub fn listfile(data: &[u8]) {
    let Ok(mut listfile) = Listfile::parse(data) else { return };
    let text = String::from_utf8_lossy(data);
    for id in
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok())
    {
        let Some(path) = listfile.path(id).map(str::to_owned) else { continue };
        let found = listfile.id(&path).expect("a listed path has an id");
        assert_eq!(listfile.path(found).and_then(|same| listfile.id(same)), Some(found));
        listfile.insert(!id, &path);
        assert_eq!(
            (listfile.id(path.to_ascii_uppercase()), listfile.path(!id)),
            (Some(!id), Some(&*path))
        );
    }
}

/// Any bytes as an adapter's reply: judging it gives a verdict.
pub fn adapter_reply(data: &[u8]) {
    crate::oracle::fuzz_reply(data);
}
