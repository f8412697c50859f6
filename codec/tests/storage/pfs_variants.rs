//! PFS archives as real tools write them, and as transfers break them.

use worldcodec::ErrorKind::*;
use worldcodec::storage::Pfs;

use crate::pfs_builder::*;
use crate::support::*;

#[test]
fn a_crc_may_be_of_the_name_as_it_is_spelt() {
    let bytes = Builder::usual(&[("Grass.BMP", b"mixed"), ("zone.wld", b"")]).finish(FOOTER);
    let mut archive = Pfs::decode(&bytes).unwrap();
    assert_eq!(rules_of(&archive.findings()), ["pfs.mixed-case"]);
    for name in ["Grass.BMP", "grass.bmp", "GRASS.BMP"] {
        assert_eq!(archive.read(name, NO_LIMIT).unwrap(), b"mixed");
    }
    assert_eq!(archive.encode().unwrap(), bytes);

    archive.insert("grass.bmp", b"new").unwrap();
    archive.insert("sand.bmp", b"").unwrap();
    let archive = Pfs::decode(&archive.encode().unwrap()).unwrap();
    assert_eq!(archive.members().len(), 3);
    assert_eq!(archive.read("Grass.BMP", NO_LIMIT).unwrap(), b"new");
}

#[test]
fn names_that_differ_only_in_case_are_two_members() {
    let bytes = Builder::usual(&[("A.bmp", b"upper"), ("a.bmp", b"lower")]).finish(FOOTER);
    let archive = Pfs::decode(&bytes).unwrap();
    let read = |name| archive.read(name, NO_LIMIT).unwrap();
    assert_eq!(["A.bmp", "a.bmp", "A.BMP"].map(read), [b"upper", b"lower", b"lower"]);
}

#[test]
fn a_block_over_8192_bytes_is_read_with_a_warning() {
    for (size, expected) in [(8192, &[][..]), (8193, &["pfs.large-block"])] {
        let mut builder = Builder::default();
        builder.add_packed(crc("a"), &block(&zlib(&prose(size), 6), size), size);
        builder.add(DIRECTORY, &name_list(&["a"])).index.sort();
        let archive = Pfs::decode(&builder.finish(FOOTER)).unwrap();
        assert_eq!(archive.read("a", NO_LIMIT).unwrap(), prose(size));
        assert_eq!(rules_of(&archive.findings()), expected);
    }
}

#[test]
fn each_oddity_has_its_rule() {
    let mut builder = Builder::default();
    builder.add(u32::MAX, &name_list(&["a", "trace.dbg"])).add(crc("a"), b"");
    let archive = Pfs::decode(&with_word(&builder.finish(b""), 8, 1)).unwrap();
    assert_eq!(
        rules_of(&archive.findings()),
        [
            "pfs.version",
            "pfs.unsorted-index",
            "pfs.missing-member",
            "pfs.directory-crc",
            "pfs.footer"
        ]
    );
}

#[test]
fn says_when_every_lf_became_cr_lf() {
    // Some of these sizes put an LF in the header, which moves the magic.
    for size in 0..300 {
        for directory in [DIRECTORY, u32::MAX] {
            let mut builder = Builder::default();
            builder.add(crc("a"), &vec![b'\n'; size + 1]).add(directory, &name_list(&["a"]));
            let bytes = builder.finish(FOOTER);
            let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
            assert_fails(Pfs::decode(&lines.join(&b"\r\n"[..])), Malformed, "LF became CR LF");
        }
    }
}

#[test]
fn line_endings_are_blamed_only_if_the_directorys_crc_or_undoing_them_shows_it() {
    let widened_and_cut = |directory| {
        let mut builder = Builder::default();
        builder.add(crc("a"), b"1\n2").add(directory, &name_list(&["a"]));
        builder.index.sort();
        let bytes = builder.finish(FOOTER);
        let lines: Vec<_> = bytes[..bytes.len() - 10].split(|&byte| byte == b'\n').collect();
        (Pfs::decode(&lines.join(&b"\r\n"[..])), lines[0].len() as u64)
    };
    let (decoded, first_line_end) = widened_and_cut(DIRECTORY);
    assert_eq!(assert_fails(decoded, Malformed, "LF became CR LF").offset(), Some(first_line_end));
    assert!(!widened_and_cut(u32::MAX).0.unwrap_err().to_string().contains("LF became"));
    assert_fails(Pfs::decode(b"other \xC9\r\nXa bytes"), UnknownFormat, "not");
}

#[test]
fn a_cut_archive_says_where() {
    let bytes = Builder::usual(&[("a", &prose(500))]).finish(FOOTER);
    let error = assert_fails(Pfs::decode(&bytes[..200]), Truncated, "cut short");
    assert_eq!(error.offset(), Some(200));
}
