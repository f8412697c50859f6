//! What `fix` makes of a map, to the byte, and what it leaves.

use worldcodec::wdl::Expansion::*;

use crate::builder::*;

#[test]
fn spelling_is_mended_and_nothing_else_moves() {
    let tile = "MARE:1@3,4 MAHO:1";
    for (expansion, before, after, rules) in [
        (
            Cata,
            "MVER MAOF MODF zeros:8 XTRA zeros:16 junk:2",
            "MVER MAOF MODF XTRA",
            "zero-padding zero-tail trailing-bytes",
        ),
        (Vanilla, &*format!("{OLD} MARE:1@3,4"), "MVER MAOF MARE:1@3,4", "early-lists"),
        (Tbc, "MVER MWMO:1 MWID:1 MODF:1 MAOF", "MVER MAOF MWMO:1 MWID:1 MODF:1", "early-lists"),
        (Cata, "MAOF", "MVER MAOF", "version-position"),
        (Wotlk, "MVER XTRA MWMO MAOF", &*format!("{OLD} XTRA"), "header-order"),
        (
            Wotlk,
            "MVER MAOF MWMO:1 MWID:1 MODF:1",
            "MVER MWMO:1 MWID:1 MODF:1 MAOF",
            "late-buildings",
        ),
        (
            Tbc,
            "MVER MAOF MARE:2@0,2 MARE:1@2,0@4,0",
            "MVER MAOF MARE:1@2,0 MARE:1@4,0 MARE:2@0,2",
            "offset-order shared-offset",
        ),
        (
            Legion,
            &format!("MVER MAOF {tile} MAOE:1"),
            "MVER MAOF MARE:1@3,4 MAOE:1 MAHO:1",
            "mask-order",
        ),
        (
            Wotlk,
            "MVER MAOF MARE:1@3,4 MAOC:1 MAHO:1",
            &format!("MVER MAOF {tile} MAOC:1"),
            "mask-order",
        ),
    ] {
        let mut map = read(expansion, before);
        let mended: Vec<_> = map.fix().iter().map(|mend| &mend.rule[4..]).collect();
        assert_eq!(mended.join(" "), rules);
        assert_writes(&map, after);
    }
}

#[test]
fn what_would_need_a_guess_is_left_and_not_promised() {
    for words in [
        "MAOF MVER zeros:8 MARE:1 dangle:77@6,0",
        "MVER MAOF MARE:2@0,2 XTRA MARE:1@2,0",
        "MVER MAOF MARE:1@0,0@2,0 MAOC:1",
        "MVER MAOF MARE:1@0,0 MAHO:1 MARE:2@2,0",
    ] {
        let mut map = read(Wotlk, words);
        assert!(map.validate().iter().all(|finding| !finding.fixable), "{words}");
        assert_eq!(map.fix(), []);
        assert_writes(&map, words);
    }
}

#[test]
fn padding_that_an_edit_sent_to_the_tail_goes_too() {
    let mut map = read(Tbc, "MVER MAOF zeros:8 MARE:1@3,4 MAHO:1");
    map.tile_mut(3, 4).unwrap().holes = None;
    assert_eq!(map.fix().len(), 1);
    assert_writes(&map, "MVER MAOF MARE:1@3,4");
}
