//! Files that people hand over by mistake are named for what they are.

use worldcodec::{Document, ErrorKind};

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let error = Document::decode(bytes).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::UnknownFormat, Some(0)), "{error}");
    error.message().into()
}

#[test]
fn each_mix_up_is_named() {
    let cases: &[(&[u8], &str)] = &[
        (b"", "the file is empty"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
            "this is a Git LFS pointer",
        ),
        (b"MPQ\x1A\x20\0\0\0", "this is an MPQ archive"),
        (b"\x0C\0\0\0PFS \0\0\x02\0", "this is an EverQuest archive"),
        (b"\x17\x01\0\0relogic\x02", "this is a Terraria world"),
        (b"\x17\x01\0\0xindong\x02", "this is a Terraria world"),
        (b"REVM\x04\0\0\0\x12\0\0\0DHPM\0\0\0\0", "this is a World of Warcraft WDT"),
        (b"REVM\x04\0\0\0\x12\0\0\0RDHM\0\0\0\0", "this is a World of Warcraft ADT"),
        (b"REVM\x04\0\0\0\x11\0\0\0DHOM\0\0\0\0", "this is a World of Warcraft WMO"),
        (b"REVM\x04\0\0\0\x11\0\0\0PGOM\0\0\0\0", "this is a World of Warcraft WMO"),
        (b"BLTE\0\0\0\0", "this is still BLTE-coded"),
        (b"PTCH\0\0\0\0", "this is a patch delta"),
        (b"DynaDoc\0", "this is a DynaDoc document"),
        (b"RSCC\0", "this is a compressed Godot resource"),
        (b"RSRC\0", "this is a Godot resource"),
        (b"bplist00", "this is an Apple property list"),
        (b"PK\x03\x04", "this is a ZIP archive"),
        (b"\x1F\x8B\x08", "this is gzip-compressed"),
        (b"\0\x05\x16\x07", "this is a macOS resource fork"),
        (&[0; 100], "this is blank"),
        (br#"{"format": "wdl", "schema": 1}"#, "this is JSON; `worldcodec encode`"),
        (b"<!DOCTYPE html>\r\n", "this is a web page"),
        (b"SIMPLESPRITEDEF\n\tNUMFRAMES 1\n", "this is the ASCII source form"),
        (b"version 1.0\nworkflow hello {}\n", "this is text in the Workflow Description Language"),
        ("Grüße\n".as_bytes(), "this is text, but these formats are binary"),
    ];
    for (bytes, start) in cases {
        assert!(refusal(bytes).starts_with(start), "{:?} for {start:?}", refusal(bytes));
    }
}

#[test]
fn anything_else_shows_its_first_16_bytes_harmlessly() {
    assert_eq!(
        refusal(b"\x1B[2J\"456789abcdefghij"),
        r#"this is not a WDL, WLD or SCN file: it starts with "\x1b[2J\"456789abcde""#
    );
}

#[test]
fn only_the_first_8_kib_say_whether_a_file_is_text() {
    let binary_after = |len| refusal(&[vec![b'a'; len], vec![1]].concat());
    assert!(binary_after(8191).starts_with("this is not a WDL"));
    assert!(binary_after(8192).starts_with("this is text"));
}
