//! A new name leaves every reference leading where it did, or is refused.

use worldcodec::wld::{Actor, ActorDef, FragmentId, Light, LightDef, Sphere, Wld};
use worldcodec::{ErrorKind, Name};

use crate::support::{assert_fails, made};

fn model(wld: &mut Wld, name: &str) -> FragmentId {
    wld.push(made(|it: &mut ActorDef| it.name = name.into()))
}

fn colour(wld: &mut Wld, name: &str) -> FragmentId {
    wld.push(made(|it: &mut LightDef| it.name = name.into()))
}

fn light(wld: &mut Wld, colour: &str) {
    wld.push(made(|it: &mut Light| it.definition = Name::from(colour).into()));
}

#[track_caller]
fn assert_refused(wld: &mut Wld, id: FragmentId, name: &str, words: &str) {
    let before = wld.encode().unwrap();
    assert_fails(wld.rename(id, name), ErrorKind::Refused, "", words);
    assert_eq!(wld.encode().unwrap(), before);
}

#[test]
fn two_models_swap_their_names_only_by_way_of_a_third() {
    let mut wld = Wld::new();
    let [hut, well] = ["HUT", "WELL"].map(|name| model(&mut wld, name));
    for name in ["HUT", "WELL"] {
        wld.push(made(|it: &mut Actor| it.definition = Name::from(name).into()));
    }
    assert_refused(&mut wld, hut, "WELL", r#"fragment 2 (actor_def "WELL") has that name"#);
    for (id, name) in [(hut, "SPARE"), (well, "HUT"), (hut, "WELL")] {
        wld.rename(id, name).unwrap();
    }
    let placed = wld.all::<Actor>().map(|it| wld.follow(&it.definition).unwrap().id());
    assert_eq!(Vec::from_iter(placed), [hut, well]);
}

#[test]
fn a_model_shares_its_name_with_nothing() {
    let mut wld = Wld::new();
    let lamp = colour(&mut wld, "LAMP");
    let [hut, well] = ["HUT", "WELL"].map(|name| model(&mut wld, name));
    for (id, name) in [(hut, "well"), (well, "Hut"), (lamp, "HUT"), (hut, "LAMP")] {
        assert_refused(&mut wld, id, name, "placements find a model by it");
    }
    for name in ["HUT", "hut"] {
        wld.rename(hut, name).unwrap();
    }
}

#[test]
fn references_to_it_do_not_go_to_an_earlier_bearer() {
    let mut wld = Wld::new();
    let [_, second, _] = ["A", "B", "C"].map(|name| colour(&mut wld, name));
    light(&mut wld, "B");
    assert_refused(&mut wld, second, "A", "fragment 4 (light) would then lead to fragment 1");
    wld.rename(second, "C").unwrap();
    assert_eq!(wld.referrers(second).count(), 1);
}

#[test]
fn references_to_another_or_to_none_do_not_come_to_it() {
    let mut wld = Wld::new();
    let sphere = wld.push(Sphere::default());
    let [first, second, third] = ["A", "B", "C"].map(|name| colour(&mut wld, name));
    ["B", "ELSEWHERE"].into_iter().for_each(|name| light(&mut wld, name));
    assert_refused(&mut wld, first, "B", "fragment 5 (light) would then lead to fragment 2");
    for id in [sphere, third] {
        assert_refused(&mut wld, id, "ELSEWHERE", "fragment 6 (light) would then lead to");
        wld.rename(id, "B").unwrap();
    }
    assert_eq!([sphere, second, third].map(|id| wld.referrers(id).count()), [0, 1, 0]);
}
