//! The animation tracks that the game binds to a character by name, its own and borrowed ones.

use worldcodec::wld::*;

use crate::graph::{copy, id, name, track};
use crate::support::made;

const HUMANOID: [&str; 4] = ["PE", "CH", "HE", "FO"];

/// A character with these bones, and for each of them a track of each code.
fn character(wld: &mut Wld, tag: &str, bones: &[&str], codes: &[&str]) {
    let mut skeleton = made(|it: &mut Skeleton| it.name = name(format!("{tag}_HS_DEF")));
    for bone in bones {
        let (own, track) =
            (name(format!("{tag}{bone}_DAG")), track(wld, &format!("{tag}{bone}_TRACK")));
        skeleton.bones.push(made(|it: &mut Bone| (it.name, it.track) = (own, track.into())));
        codes.iter().for_each(|code| _ = self::track(wld, &format!("{code}{tag}{bone}_TRACK")));
    }
    let skeleton = wld.push(skeleton);
    let skeleton = wld.push(made(|it: &mut SkeletonInstance| it.definition = skeleton.into()));
    let own = name(format!("{tag}_ACTORDEF"));
    wld.push(made(|it: &mut ActorDef| (it.name, it.sprites) = (own, vec![skeleton.into()])));
}

/// The code and the tag of each animation of the pelvis.
fn animations(wld: &Wld) -> Vec<String> {
    let names = wld.all::<Track>().map(|it| it.name.to_string());
    names
        .filter_map(|it| Some(it.strip_suffix("PE_TRACK").filter(|it| it.len() > 3)?.into()))
        .collect()
}

fn copied(source: &Wld, tag: &str) -> Vec<String> {
    let mut target = Wld::new();
    copy(&mut target, source, tag).unwrap();
    animations(&target)
}

#[test]
fn a_luclin_characters_codes_have_a_letter_more() {
    let mut wld = Wld::new();
    character(&mut wld, "ZZZ", &["PE", "TUNIC_POINT"], &["L01A", "L01B", "C01H"]);
    character(&mut wld, "YYY", &["PE"], &["L01"]);
    assert_eq!(copied(&wld, "ZZZ"), ["L01AZZZ", "L01BZZZ", "C01HZZZ"]);
}

#[test]
fn a_character_brings_what_it_lacks_from_its_known_lender() {
    let mut wld = Wld::new();
    character(&mut wld, "ELM", &HUMANOID, &["L01", "C05"]);
    character(&mut wld, "DWM", &HUMANOID, &["L01"]);
    character(&mut wld, "HUM", &HUMANOID, &["C05"]);
    character(&mut wld, "GNM", &HUMANOID, &[]);
    assert_eq!(copied(&wld, "HUM"), ["L01ELM", "C05HUM"]);
    assert_eq!(copied(&wld, "GNM"), ["L01DWM"]);
}

#[test]
fn one_that_cannot_walk_brings_whatever_fits_its_bones() {
    let mut wld = Wld::new();
    character(&mut wld, "ELM", &HUMANOID, &["L01"]);
    character(&mut wld, "SNA", &["PE", "TAIL"], &["L01"]);
    character(&mut wld, "ORC", &HUMANOID, &[]);
    assert_eq!(copied(&wld, "ORC"), ["L01ELM"]);
    assert_eq!(copied(&wld, "SNA"), ["L01SNA"]);
}

#[test]
fn borrowers_share_their_lenders_tracks_and_keep_them_when_it_goes() {
    let (mut source, mut target) = (Wld::new(), Wld::new());
    character(&mut source, "ELM", &HUMANOID, &["L01"]);
    character(&mut source, "HUM", &HUMANOID, &[]);
    ["HUM", "ELM"].iter().for_each(|tag| _ = copy(&mut target, &source, tag).unwrap());
    assert_eq!(animations(&target), ["L01ELM"]);
    target.remove_with_parts([id(&target, "ELM_ACTORDEF")]).unwrap();
    assert_eq!(animations(&target), ["L01ELM"]);
}
