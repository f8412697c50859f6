//! Which expansion has what, and how one is named or inferred.

use serde_json::json;
use worldcodec::ErrorKind::*;
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::{Chunk, Wdl};

use crate::builder::*;
use crate::support::*;

#[test]
fn each_chunk_exists_in_its_expansions() {
    assert_eq!(Chunk::ALL.len(), CHUNKS.len());
    for (chunk, (word, first, last)) in Chunk::ALL.iter().zip(CHUNKS) {
        assert_eq!((chunk.id(), &*chunk.to_string()), (&word[..4], &word[..4]));
        for &expansion in Expansion::ALL {
            let expected = (first..=last).contains(&expansion);
            assert_eq!(chunk.exists_in(expansion), expected, "{chunk} in {expansion}");
        }
    }
}

#[test]
fn names_and_client_versions_parse() {
    let names = "vanilla tbc wotlk cata mop wod legion bfa shadowlands dragonflight tww";
    let clients = "1.12.1.5875 2.4.3.8606 3.3.5.12340 4.3.4.15595 5.4.8.18414 6.2.4.21742 \
                   7.3.5.26972 8.3.7.35662 9.2.7.45745 10.2.7.55664 11.2.7.65299";
    assert_eq!(Expansion::ALL.len(), 11);
    for ((expansion, name), client) in
        Expansion::ALL.iter().zip(names.split(' ')).zip(clients.split(' '))
    {
        assert_eq!(expansion.to_string(), name);
        for text in [name, &name.to_uppercase(), client] {
            assert_eq!(text.parse::<Expansion>().unwrap(), *expansion, "{text}");
        }
    }
    for (text, expansion) in
        [("TheWarWithin", TheWarWithin), ("3.3.5a", Wotlk), ("1.12", Vanilla), ("0.5.3", Vanilla)]
    {
        assert_eq!(text.parse::<Expansion>().unwrap(), expansion, "{text}");
    }
}

#[test]
fn so_do_the_names_that_people_use() {
    let names = [
        "Alpha",
        "bc,The Burning Crusade,burning-crusade",
        "wrath,WLK,lk,Lich King,Wrath of the Lich King",
        "Cataclysm",
        "mists,panda,Pandaria,mists_of_pandaria",
        "warlords,draenor,Warlords of Draenor",
        "Legion",
        "BattleForAzeroth",
        "sl,SL",
        "df,Dragon Flight",
        "war-within,The War Within",
    ];
    for (expansion, names) in Expansion::ALL.iter().zip(names) {
        for name in names.split(',') {
            assert_eq!(name.parse::<Expansion>().unwrap(), *expansion, "{name}");
        }
    }
}

#[test]
fn classic_is_not_guessed_at() {
    for text in ["classic", "WotLK Classic", "classic_era"] {
        let message = format!(
            "{text:?} may be an original client or its Classic re-release, whose format follows \
             its build number; use a name such as vanilla for the one, or a version such as \
             1.13.2.31650 for the other"
        );
        assert_fails(text.parse::<Expansion>(), InvalidArgument, &message);
    }
}

#[test]
fn a_classic_client_goes_by_its_build_number() {
    for (text, expansion) in [
        ("1.13.0.26926", Bfa),
        ("1.13.5.35916", Bfa),
        ("2.5.1.35917", Shadowlands),
        ("3.4.0.46180", Shadowlands),
        ("3.4.1.46181", Dragonflight),
        ("4.4.0.55665", Dragonflight),
        ("5.5.0.55666", TheWarWithin),
    ] {
        assert_eq!(text.parse::<Expansion>().unwrap(), expansion, "{text}");
    }
    for (text, version) in [("1.13.0.26925", "1.13.0"), ("3.4.3", "3.4.3"), ("2.5", "2.5.0")] {
        let message = format!(
            "{text} is a Classic client, whose format follows its build number; \
             give it as {version}.BUILD"
        );
        assert_fails(text.parse::<Expansion>(), InvalidArgument, &message);
    }
}

#[test]
fn anything_else_is_refused_with_the_choices() {
    for text in ["", "the", "wrat", "3", "12.0.0", "3.3.5.1.2", "3.x", "-1.2"] {
        let message = format!(
            "{text:?} is not an expansion; use one of vanilla, tbc, wotlk, cata, mop, wod, legion, \
             bfa, shadowlands, dragonflight, tww, or a client version such as 3.3.5a"
        );
        assert_fails(text.parse::<Expansion>(), InvalidArgument, &message);
    }
}

fn inferred(bytes: &[u8]) -> Expansion {
    Wdl::decode(bytes).unwrap().expansion()
}

#[test]
fn the_earliest_expansion_that_fits_is_inferred() {
    for (word, first, _) in CHUNKS {
        assert_eq!(inferred(&file(&format!("MVER MAOF MARE:2@0,0 {word}")).bytes), first, "{word}");
    }
    for words in [OLD, "MVER MODF MAOF", &format!("{OLD} MARE:1@0,0 MAHO:1")] {
        assert_eq!(inferred(&file(words).bytes), Wotlk, "{words}");
    }
    assert_eq!(inferred(&file("MVER MSSN MLDD MAOF MARE:1@0,0 MAOC:1").bytes), Shadowlands);
}

#[test]
fn a_building_placed_by_file_id_means_legion_at_least() {
    let flagged = |words: &str| file(words).with("wmo_placements[1].flags", 0x8u16).bytes;
    assert_eq!(inferred(&flagged("MVER MODF:2 MAOF")), Legion);
    assert_eq!(inferred(&flagged("MVER MODF:2 MLMB MAOF")), Bfa);
    assert_eq!(inferred(&flagged("MVER MODF:2 MAOF MARE:1@0,0 MAOC:1")), Wotlk);
    assert_eq!(Wdl::decode_as(&flagged("MVER MODF:2 MAOF"), Wod).unwrap().expansion(), Wod);
}

#[test]
fn a_list_that_the_expansion_lacks_cannot_be_set_unnoticed() {
    for (word, first, _) in CHUNKS.into_iter().filter(|&(_, first, _)| first > Vanilla) {
        let Some((key, record)) = sample(&word[..4], 0) else { continue };
        let before = Expansion::ALL[first as usize - 1];
        let with_list = |expansion: Expansion| {
            let document = json!({
                "format": "wdl", "schema": 1, "expansion": expansion.name(), "tiles": [],
                key: [record.json],
            });
            Wdl::from_json(document.to_string()).unwrap()
        };
        let text = format!("{key}: {before} has no {}", &word[..4]);
        assert_fails(with_list(before).encode(), Unencodable, &text);
        assert_fails(
            with_list(before).ensure_valid(),
            Invalid,
            &format!("{text} (wdl.unencodable)"),
        );
        assert!(with_list(first).encode().is_ok());
    }
}

#[test]
fn a_mask_that_the_expansion_lacks_cannot_be_set_unnoticed() {
    for (expansion, source, mask, text) in [
        (Vanilla, Tbc, "MAHO:1", "holes: vanilla has no MAHO"),
        (Wod, Legion, "MAOE:1", "ocean: wod has no MAOE"),
        (Legion, Wod, "MAOC:1", "occlusion: legion has no MAOC"),
    ] {
        let foreign = read(source, &format!("MAOF MARE:1@0,0 {mask}")).remove_tile(0, 0).unwrap();
        let words = "MVER MAOF MARE:1@0,0 MARE:2@2,0";
        let mut map = read(expansion, words);
        assert_fails(map.insert_tile(5, 5, foreign.clone()), Unencodable, text);
        assert_writes(&map, words);
        *map.tile_mut(2, 0).unwrap() = foreign;
        assert_fails(map.encode(), Unencodable, &format!("tiles[1].{text}"));
    }
}
