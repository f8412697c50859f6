//! The targets of the archives' readers.

use std::io::Cursor;

use worldcodec::storage::{Mpq, Pfs};

use super::MAX_MEMBER;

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
