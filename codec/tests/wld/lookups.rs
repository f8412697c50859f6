//! Finding a fragment by id, by name or by its references gives what a search of the list gives,
//! after any edits.

use worldcodec::Name;
use worldcodec::wld::{Body, Fragment, FragmentId, Light, LightDef, Link, Ref, Sphere, Wld};

use crate::support::made;

const NAMES: usize = 12;

fn name(number: usize) -> Name {
    format!("N{}", number % NAMES).as_str().into()
}

fn body(number: usize) -> Body {
    match number / NAMES % 3 {
        0 => made(|light: &mut LightDef| light.name = name(number)).into(),
        1 => made(|light: &mut Light| {
            light.definition = match number % 2 {
                0 => name(number).into(),
                _ => FragmentId(number as u32).into(),
            }
        })
        .into(),
        _ => made(|sphere: &mut Sphere| sphere.name = name(number)).into(),
    }
}

/// Enough searches of each kind that the later ones use a table.
#[track_caller]
fn assert_finds_all(wld: &Wld, highest_id: u32, step: usize) {
    let fragments = wld.fragments();
    for id in (0..=highest_id + 1).chain([u32::MAX]).map(FragmentId) {
        let expected = fragments.iter().position(|fragment| fragment.id() == id);
        assert_eq!(wld.position(id), expected, "id {id} at step {step}");
    }
    for name in (0..NAMES).map(name) {
        let named = || fragments.iter().filter(|fragment| fragment.name() == Some(&name));
        let found = wld.find(name.as_bytes().unwrap());
        assert_eq!(found.map(|it| it.id()), named().next().map(|it| it.id()), "step {step}");
        let light = named().find(|fragment| matches!(fragment.body, Body::LightDef(_)));
        let followed = wld.follow(&Ref::<LightDef>::from(name.clone()));
        assert_eq!(followed.map(|it| it.id()), light.map(|it| it.id()), "step {step}");
    }
    for target in fragments.iter().take(2 * NAMES) {
        let bearers = || fragments.iter().filter(|it| it.name() == target.name());
        let found = bearers().find(|it| matches!(it.body, Body::LightDef(_))).or(bearers().next());
        let is_found = found.is_some_and(|it| it.id() == target.id());
        let leads_there = |light: &Light| match &light.definition.link {
            Link::Name(name) => Some(name) == target.name() && is_found,
            link => *link == Link::Id(target.id()),
        };
        let others = fragments.iter().filter(|it| it.id() != target.id());
        let expected = others.filter(|it| it.body.get().is_some_and(leads_there)).map(Fragment::id);
        assert!(wld.referrers(target.id()).map(Fragment::id).eq(expected), "step {step}");
    }
}

#[test]
fn every_kind_of_edit_is_followed() {
    let mut state = 18_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut wld = Wld::new();
    let mut highest = (0..30).map(|number| wld.push(body(number))).max().unwrap();
    for step in 0..600 {
        let len = wld.fragments().len();
        let (index, number) = (below(len), below(3 * NAMES));
        let id = wld.fragments()[index].id();
        match below(9) {
            0 => highest = wld.push(body(number)),
            1 => highest = wld.insert(index, body(number)).unwrap(),
            2 | 3 if len > 20 => {
                let is_used = wld.referrers(id).next().is_some();
                assert_eq!(wld.remove(id).is_err(), is_used);
            }
            4 => {
                let users = |wld: &Wld| Vec::from_iter(wld.referrers(id).map(Fragment::id));
                let (before, is_made) = (users(&wld), wld.rename(id, name(number)).is_ok());
                assert_eq!(wld.fragments()[index].name() == Some(&name(number)), is_made);
                assert_eq!(users(&wld), before);
            }
            5 => wld.fragments_mut().rotate_left(index),
            6 | 7 => wld.get_mut(id).unwrap().body = body(number),
            _ => assert!(wld.get_mut(id).is_some()),
        }
        // Some edits follow each other with no search between them.
        if below(4) > 0 {
            assert_finds_all(&wld, highest.0, step);
        }
    }
}

#[test]
fn a_fragment_that_is_replaced_whole_is_found_under_its_new_id() {
    let (mut wld, mut other) = (Wld::new(), Wld::new());
    (0..40).for_each(|number| _ = other.push(body(number)));
    (0..20).for_each(|number| _ = wld.insert(0, body(number)).unwrap());
    assert_finds_all(&wld, 41, 0);
    *wld.get_mut(FragmentId(3)).unwrap() = other.fragments()[39].clone();
    assert_finds_all(&wld, 41, 1);
    wld.push(body(0));
    assert_finds_all(&wld, 41, 2);
}
