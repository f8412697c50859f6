//! `Text` and `Name`.

use std::collections::HashSet;

use worldcodec::{Name, Text};

#[test]
fn text_keeps_its_bytes_at_any_length() {
    let bytes: Vec<u8> = (0..=255).rev().collect();
    let texts: HashSet<_> = (0..=256).map(|len| Text::from(&bytes[..len])).collect();
    assert_eq!(texts.len(), 257);
    for len in 0..=256 {
        let text = Text::from(&bytes[..len]);
        assert_eq!((text.as_bytes(), &*text), (&bytes[..len], &bytes[..len]));
        assert!(texts.contains(&text));
    }
    assert_eq!(Text::default(), Text::from(""));
    assert_ne!(Text::from("a"), Text::from("a\0"));
}

#[test]
fn text_prints_as_latin_1_and_takes_a_str_as_utf_8() {
    let text = Text::from(&b"T\xFCr\n"[..]);
    assert_eq!((text.to_string(), format!("{text:?}")), ("Tür\n".into(), r#""T\xfcr\n""#.into()));
    assert_ne!(text, "Tür\n");
    assert_eq!(Text::from("ü").as_bytes(), [0xC3, 0xBC]);
    assert_eq!(Text::from("ü"), "ü");
}

#[test]
fn a_name_is_text_a_number_or_nothing() {
    let names = [Name::from(&b"T\xFCr"[..]), Name::from(""), Name::unresolved(-5), Name::default()];
    let texts = [Some(&b"T\xFCr"[..]), Some(b""), None, None];
    assert_eq!(names.each_ref().map(Name::as_bytes), texts);
    assert_eq!(names.each_ref().map(Name::as_unresolved), [None, None, Some(-5), None]);
    assert_eq!(names.each_ref().map(Name::is_none), [false, false, false, true]);
    assert_eq!(names.each_ref().map(Name::to_string), ["Tür", "", "", ""]);
    assert_eq!(format!("{names:?}"), r#"["T\xfcr", "", unresolved -5, none]"#);
    for (index, name) in names.iter().enumerate() {
        assert_eq!(names.each_ref().map(|other| other == name), [0, 1, 2, 3].map(|at| at == index));
        assert_eq!(*name == "", index == 1);
    }
    assert_ne!(Name::unresolved(1), Name::unresolved(2));
}

#[test]
fn a_name_in_a_message_is_cut_after_80_bytes() {
    let shown = |len| format!("{:?}", Name::from("x".repeat(len).as_str()));
    assert_eq!(shown(80), format!("\"{}\"", "x".repeat(80)));
    assert_eq!(shown(81), shown(80) + "...");
}
