//! What the MPQ writer writes is read back.

use std::io::Cursor;

use worldcodec::storage::{Key, Mpq, MpqWriter};
use worldcodec::wdl::Expansion;

use super::MAX_MEMBER;

/// Any bytes as members of a new archive, and as an archive that is changed: what went in comes
/// out, what was removed is gone, and no other member is disturbed.
pub fn mpq_writer(data: &[u8]) {
    change(&pack(data), data);
    change(data, data);
}

fn open(bytes: &[u8]) -> Mpq<Cursor<&[u8]>> {
    Mpq::new(Cursor::new(bytes)).expect("what was written can be read")
}

fn pack(data: &[u8]) -> Vec<u8> {
    let expansion = (data.len() % 2 == 1).then_some(Expansion::Mop);
    let mut writer = MpqWriter::new(Cursor::new(Vec::new()), expansion).expect("it has MPQs");
    let names = ["a", r"World\b.wdl", "c", "d", "e"];
    let members: Vec<_> =
        names.into_iter().zip(data.splitn(names.len(), |&it| it == 0xFF)).collect();
    for (name, content) in &members {
        writer.insert(name, content).expect("the name is plain");
    }
    let bytes = writer.finish().expect("it is small").into_inner();
    let mut archive = open(&bytes);
    assert_eq!(archive.names().ok().flatten().unwrap_or_default(), names[..members.len()]);
    for (name, content) in members {
        assert_eq!(archive.read(name, u64::MAX).ok().as_deref(), Some(content));
    }
    bytes
}

fn change(bytes: &[u8], content: &[u8]) {
    let Ok(mut before) = Mpq::new(Cursor::new(bytes)) else { return };
    let names = before.names().ok().flatten().unwrap_or_default();
    let is_plain = |name: &&String| {
        name.is_ascii() && Key::from(*name).path().is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let mut changes = vec![(r"added\by the fuzzer", Some(&content[..content.len() / 2]))];
    changes.extend(names.iter().filter(is_plain).map(String::as_str).zip([Some(content), None]));
    let Ok(after) = before.write_changed(&changes, Cursor::new(Vec::new())) else { return };

    let mut after = open(after.get_ref());
    for &(name, content) in &changes {
        assert_eq!(after.read(name, u64::MAX).ok().as_deref(), content, "{name}");
    }
    let is_changed = |name: &str| changes.iter().any(|&(it, _)| Key::from(it) == Key::from(name));
    // `(listfile)` and its kind are meant to change.
    for name in names.iter().take(8).filter(|name| !is_changed(name) && !name.starts_with('(')) {
        if let Ok(old) = before.read(name, MAX_MEMBER) {
            assert_eq!(after.read(name, MAX_MEMBER).ok(), Some(old), "{name} changed");
        }
    }
}
