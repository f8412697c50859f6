use worldcodec::ErrorKind::Malformed;
use worldcodec::storage::Listfile;

use crate::support::{assert_fails, seeds};

fn parse(text: &str) -> Listfile {
    Listfile::parse(text.as_bytes()).unwrap()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn looks_up_both_ways() {
    let listfile = parse("7;World/Maps/Isle.wdl\r\n\r\n  \n4294967295;b.wdl\n0;c.wdl");
    assert_eq!((listfile.len(), listfile.is_empty()), (3, false));
    assert_eq!(listfile.path(7), Some("World/Maps/Isle.wdl"));
    assert_eq!(listfile.path(0), Some("c.wdl"));
    assert_eq!(listfile.path(8), None);
    assert_eq!(listfile.id(r"\WORLD\\maps//isle.WDL/"), Some(7));
    assert_eq!(listfile.id(b"b.wdl"), Some(u32::MAX));
    assert_eq!(listfile.id("worldmapsisle.wdl"), None);
    assert_eq!(format!("{listfile:?}"), "Listfile { len: 3, .. }");
}

#[test]
fn may_be_empty() {
    for listfile in [Listfile::default(), parse(""), parse("\u{FEFF}\n;;\n")] {
        assert_eq!((listfile.len(), listfile.is_empty(), listfile.id("")), (0, true, None));
    }
}

#[test]
fn later_lines_win_in_both_directions() {
    let listfile = parse("1;old\n1;new\n3;shared\n2;SHARED\n");
    assert_eq!(listfile.len(), 3);
    assert_eq!((listfile.path(1), listfile.id("shared")), (Some("new"), Some(2)));
    assert_eq!((listfile.id("old"), listfile.path(3)), (None, Some("shared")));
    assert_eq!(parse("1;a\n2;a\n2;b\n").id("a"), Some(1));
}

#[test]
fn a_separator_after_the_extension_starts_a_third_column() {
    for row in ["2;hut.wmo;x", "2;hut.m2 ;7", "2;hut.wmo;a.b;c"] {
        let result = Listfile::parse(format!("1;a.wdl\n{row}\n").as_bytes());
        assert_fails(result, Malformed, "line 2: there are more than two columns");
    }
    assert_eq!(parse("1;a.wdl\n6;v1.2;b.ogg").path(6), Some("v1.2;b.ogg"));
    let result = Listfile::parse(b"\n1;a.wdl;note\n");
    assert_fails(result, Malformed, "line 2: there are more than two columns");
}

#[test]
fn an_insertion_wins_before_and_after_the_paths_are_indexed() {
    let mut listfile = parse("5;a");
    listfile.insert(4, "A");
    assert_eq!(listfile.id("a"), Some(4));
    listfile.insert(3, "/A");
    listfile.insert(5, "b");
    assert_eq!((listfile.id("a"), listfile.id("b")), (Some(3), Some(5)));
    assert_eq!(listfile.path(5), Some("b"));
}

#[test]
fn reads_every_encoding() {
    let (bare, text) = ("1;île🌊.wdl\r\n", "\u{FEFF}1;île🌊.wdl\r\n");
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| utf16(text, unit));
    for bytes in [bare.into(), text.into(), little, big] {
        assert_eq!(Listfile::parse(&bytes).unwrap().path(1), Some("île🌊.wdl"));
    }
    let unmarked = Listfile::parse(&utf16(bare, u16::to_le_bytes));
    assert_fails(unmarked, Malformed, "UTF-16 without its byte order mark");
}

#[test]
fn names_the_line_of_bad_text() {
    let start = utf16("\u{FEFF}1;a\n2;b\n3;", u16::to_le_bytes);
    for (bytes, words) in [
        (b"1;a\n2;\xEEle\n".to_vec(), "line 2: the text is not valid UTF-8"),
        ([&start, &b"\x00\xD8a\0"[..]].concat(), "line 3: the text is not valid UTF-16"),
        ([&start, &b"a"[..]].concat(), "line 3: the text is not valid UTF-16"),
    ] {
        assert_fails(Listfile::parse(&bytes), Malformed, words);
    }
    assert_fails(Listfile::parse(b"\xFF\xFE\0\x001\0\0\0"), Malformed, "UTF-32");
    assert_fails(Listfile::parse(b"\0\0\xFE\xFF\0\0\x001"), Malformed, "UTF-32");
}

#[test]
fn takes_off_what_a_spreadsheet_adds() {
    for line in [
        "1;a b,c.wdl;;",
        "1;a b,c.wdl,, ",
        " 1 ; a b,c.wdl\t",
        r#""1";"a b,c.wdl""#,
        r#"1;" a b,c.wdl ";"#,
        r#""1;a b,c.wdl;",,"#,
        "\n\u{FEFF}1;a b,c.wdl",
    ] {
        assert_eq!(parse(line).path(1), Some("a b,c.wdl"), "{line:?}");
    }
}

#[test]
fn splits_at_the_first_separator() {
    assert_eq!(parse("1;odd;name.wdl").path(1), Some("odd;name.wdl"));
}

#[test]
fn names_the_line_and_cause_of_a_malformed_row() {
    for (line, cause) in [
        ("1,a.wdl", "the separator is a comma"),
        ("1\ta,b.wdl", "the separator is a tab"),
        ("world/a.wdl", "there is no `;`"),
        ("FileDataID;Path", "this is a header row"),
        ("a.wdl;1", "the columns are swapped"),
        ("+1;a.wdl", "the FileDataID is not a whole number"),
        ("1E+09;a.wdl", "the FileDataID is not a whole number"),
        (";a.wdl", "the FileDataID is not a whole number"),
        ("4294967296;a.wdl", "the FileDataID does not fit"),
        ("1;", "the path is missing"),
        ("1;\"\"", "the path is missing"),
        ("1;a\tnote", "there are more than two columns"),
        ("1;\"a.wdl", "the path has a stray quote"),
        ("1;\"a\"\"b\"", "the path has a stray quote"),
        ("1;a.wdl\r2;b.wdl", "lines end in a lone CR"),
        ("1;a\x01.wdl", "the path has a control character"),
    ] {
        let result = Listfile::parse(format!("9;fine\n\n{line}\n").as_bytes());
        let error = assert_fails(result, Malformed, &format!("line 3: {cause}"));
        assert!(error.message().ends_with(&format!("{line:?}")), "{error}");
    }
}

#[test]
fn quotes_only_the_start_of_a_long_line() {
    let error = Listfile::parse(format!("x{}", "é".repeat(5000)).as_bytes()).unwrap_err();
    assert!(error.message().ends_with(&format!("\"x{}\"", "é".repeat(39))));
}

#[test]
fn the_fuzz_seeds_parse() {
    for (name, bytes) in seeds("listfile") {
        assert!(Listfile::parse(&bytes).unwrap().path(2).is_some(), "{name}");
    }
}
