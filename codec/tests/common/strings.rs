//! `Text` and `Name`.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use worldcodec::storage::Key;
use worldcodec::wld::{Sphere, Wld};
use worldcodec::{ErrorKind, Name, Text};

use crate::support::assert_fails;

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

#[test]
fn a_name_is_the_same_key_wherever_it_came_from() {
    let (mut wld, mut sphere) = (Wld::new(), Sphere::default());
    for name in ["B", "AB", "A"] {
        sphere.name = name.into();
        wld.push(sphere.clone());
    }
    let wld = Wld::decode(&wld.encode().unwrap()).unwrap();
    let textless = [Name::NONE, Name::unresolved(-5), Name::unresolved(3)];
    let sorted = [&textless[..], &["", "A", "AB", "B"].map(Name::from)].concat();
    let read = wld.all::<Sphere>().map(|sphere| sphere.name.clone());
    let names: Vec<_> = read.chain(sorted.iter().rev().cloned()).collect();
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(names.clone())), sorted);
    let hashed = HashSet::<_>::from_iter(names);
    assert_eq!(hashed.len(), sorted.len());
    assert!(sorted.iter().all(|name| hashed.contains(name)));
}

#[test]
fn other_text_has_another_hash() {
    let state = BuildHasherDefault::<DefaultHasher>::new();
    assert_ne!(state.hash_one(Text::from("a")), state.hash_one(Text::from("b")));
    assert_ne!(state.hash_one(Name::from("a")), state.hash_one(Name::from("b")));
    assert_ne!(state.hash_one(Key::from("a")), state.hash_one(Key::from("b")));
}

#[test]
fn latin_1_undoes_printing_and_ends_at_u_00ff() {
    let bytes: Vec<u8> = (0..=255).collect();
    let printed = Text::from(&bytes[..]).to_string();
    assert_eq!(Text::from_latin1(&printed).unwrap().as_bytes(), bytes);
    assert_eq!(Name::from_latin1(&printed).unwrap().as_bytes(), Some(&bytes[..]));
    let why = "'Ā' is U+0100, but Latin-1 ends at U+00FF";
    assert_fails(Text::from_latin1("ÿĀ"), ErrorKind::InvalidArgument, why);
    assert_fails(Name::from_latin1("ÿĀ"), ErrorKind::InvalidArgument, why);
}
