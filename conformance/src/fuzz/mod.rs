//! What each fuzz target does with its bytes. Replaying a regression calls the same function.

use std::io::Cursor;

use arbitrary::Unstructured;
use worldcodec::storage::{Mpq, Pfs};
use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, Format, Listfile, ReadOptions};

use crate::{generate, laws};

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
    ("listfile", listfile),
    ("adapter_reply", adapter_reply),
];

/// How much an archive member may inflate to.
const MAX_MEMBER: u64 = 1 << 20;

/// The laws that go through JSON cost far more than the others, so one input in eight gets them.
/// Says whether this one did.
fn raw(data: &[u8], options: &ReadOptions) -> bool {
    let is_picked = data.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)) % 8 == 0;
    if is_picked {
        laws::on_bytes(data, options);
    } else {
        laws::total(data, options);
        laws::map(data, options, Detail::Folded);
    }
    is_picked
}

/// Any bytes as a WDL. Their length picks the expansion, or leaves it to be inferred.
pub fn wdl_bytes(data: &[u8]) {
    let expansion = |choice: usize| Expansion::ALL.get(choice % 16).copied();
    let options = ReadOptions::new().format(Format::Wdl).expansion(expansion(data.len()));
    if !raw(data, &options) {
        return;
    }
    if let Ok(Document::Wdl(map)) = Document::decode_with(data, &options)
        && let Some(target) = expansion(data.len() / 16).filter(|_| map.tiles().len() < 16)
    {
        laws::ladder(&map, target);
    }
}

/// Any bytes as a WLD.
pub fn wld_bytes(data: &[u8]) {
    raw(data, &ReadOptions::new().format(Format::Wld));
}

/// Any bytes as a scene.
pub fn scn_bytes(data: &[u8]) {
    raw(data, &ReadOptions::new().format(Format::Scn));
}

/// Generated maps, valid or odd, with edits and a conversion.
pub fn wdl_values(data: &[u8]) {
    values(Format::Wdl, data);
}

/// Generated WLDs, valid or odd, with edits.
pub fn wld_values(data: &[u8]) {
    values(Format::Wld, data);
}

/// Generated scenes, valid or odd, with edits.
pub fn scn_values(data: &[u8]) {
    values(Format::Scn, data);
}

fn values(format: Format, data: &[u8]) {
    let bytes = &mut Unstructured::new(data);
    let (is_odd, target) =
        (bytes.arbitrary().unwrap_or(false), bytes.choose(Expansion::ALL).copied());
    // The edits get bytes of their own, so that a large value does not starve them.
    let for_edits = &mut Unstructured::new(bytes.bytes(bytes.len().min(48)).unwrap_or_default());
    let document = if is_odd {
        let (input, expansion) = generate::arbitrary_odd(bytes, format);
        let options = ReadOptions::new().expansion(expansion);
        laws::on_bytes(&input, &options);
        let Ok(document) = Document::decode_with(&input, &options) else { return };
        document
    } else {
        let document = generate::arbitrary_valid(bytes, format);
        laws::on_valid(&document);
        document
    };
    laws::restamp(&document, &generate::arbitrary_edits(for_edits, &document));
    if let (Document::Wdl(map), Ok(target)) = (&document, target) {
        laws::ladder(map, target);
    }
}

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
