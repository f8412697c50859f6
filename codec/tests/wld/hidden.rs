//! Names that an opaque fragment may hide, and opaque fragments that are not what they claim.

use worldcodec::Name;
use worldcodec::wld::{FragmentId, Opaque, Wld};

use crate::builder::{File, le, sphere};
use crate::editing::assert_needs_force;
use crate::support::*;

/// An opaque fragment with `word` at an odd offset, and a sphere whose name a rebuild moves.
fn hiding(word: i32) -> File {
    File::with_pool(b"\0UNUSED\0BALL\0").with(0x0E, le![0, 7_u8, word]).with(0x16, sphere(-8))
}

const LOST_POOL: &str = "the pool of names is made anew, and fragment 1 (opaque) may hide a name";

#[test]
fn a_pool_that_an_opaque_fragment_points_into_is_not_rebuilt_unless_that_is_forced() {
    let mut wld = read(&hiding(-8));
    wld.reset_layout();
    assert_needs_force(wld.encode(), LOST_POOL);
    wld.reset_layout();
    assert_needs_force(Wld::from_json(wld.to_json()).unwrap().encode(), LOST_POOL);

    wld.allow_renumbering = true;
    let rebuilt = File::with_pool(b"\0BALL\0").with(0x0E, le![0, 7_u8, -8]).with(0x16, sphere(-1));
    assert_encodes(&wld, &rebuilt.bytes());
    wld.allow_renumbering = false;
    wld.remove(FragmentId(1)).unwrap();
    assert_encodes(&wld, &File::with_pool(b"\0BALL\0").with(0x16, sphere(-1)).bytes());
}

#[test]
fn nor_when_the_json_form_has_lost_it() {
    for (parent, key) in [("", "layout"), ("/layout", "strings")] {
        let without = |word| {
            let mut json = to_value(&read(&hiding(word)));
            json.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key).unwrap();
            Wld::from_json(json.to_string()).unwrap().encode()
        };
        assert_needs_force(without(-8), LOST_POOL);
        for no_name in [8, 0, (-1.5_f32).to_bits() as i32] {
            without(no_name).unwrap();
        }
    }
}

#[test]
fn a_number_that_points_past_the_pool_does_not_need_it() {
    let mut wld = read(&hiding(-13));
    wld.reset_layout();
    wld.encode().unwrap();
}

#[test]
fn a_fragment_that_may_be_referred_to_by_a_hidden_name_keeps_it() {
    let (mut wld, ball) = (read(&hiding(-8)), FragmentId(2));
    let words =
        r#"fragment 1 (opaque) may hide a reference to the name of fragment 2 (sphere "BALL")"#;
    assert_needs_force(wld.rename(ball, "GLOBE"), words);
    assert_needs_force(wld.remove(ball), words);
    wld.rename(ball, "BALL").unwrap();
    assert_encodes(&wld, &hiding(-8).bytes());
    wld.allow_renumbering = true;
    wld.rename(ball, "GLOBE").unwrap();

    let mut other = read(&hiding(-1));
    other.rename(ball, "GLOBE").unwrap();
    other.remove(ball).unwrap();
}

#[test]
fn an_opaque_fragment_that_would_be_read_back_as_something_else_is_an_error() {
    let thing = || Some(Name::from("THING"));
    for (type_id, name, data, read_as) in [
        (0x0E, None, le![-1, 7], "a name and the rest of its data"),
        (0x30, None, le![-1], "a name and the rest of its data"),
        (0x16, thing(), le![0.5], "a record of sphere"),
        (0x16, None, sphere(-1), "a record of sphere"),
        (0x35, None, le![7], "a record of global_ambient"),
        (0x02, thing(), le![7], "data without a name"),
        (0x2C, Some(Name::unresolved(1)), le![[1.5; 3]], "data without a name"),
    ] {
        let opaque = made(|it: &mut Opaque| (it.type_id, it.name, it.data) = (type_id, name, data));
        let mut built = Wld::new();
        built.push(opaque.clone());
        let mut json = to_value(&built);
        json.as_object_mut().unwrap().remove("layout");
        for wld in [built, Wld::from_json(json.to_string()).unwrap()] {
            let finding = wld.validate().remove(0);
            assert_eq!((finding.rule, &*finding.path), ("wld.misread-opaque", "fragments[0]"));
            assert!(finding.message.ends_with(read_as), "{finding}");
            let reread = Wld::decode(&wld.encode().unwrap()).unwrap();
            assert_ne!(reread.fragments()[0].body, opaque.clone().into());
        }
    }
}
