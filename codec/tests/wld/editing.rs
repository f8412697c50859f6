//! Building, finding, renaming, inserting and removing.

use worldcodec::wld::*;
use worldcodec::{ErrorKind, Name};

use crate::builder::{File, file_name, instance, le, light_def, region, sphere};
use crate::support::*;

#[track_caller]
pub fn assert_needs_force<T: std::fmt::Debug>(result: worldcodec::Result<T>, words: &str) {
    let error = assert_fails(result, ErrorKind::Refused, "", words);
    assert_eq!(error.advice(), Some(worldcodec::Advice::AllowRenumbering));
    assert!(error.to_string().ends_with("; set allow_renumbering to force it"), "{error}");
}

pub fn ball(name: &str) -> Sphere {
    made(|sphere: &mut Sphere| (sphere.name, sphere.radius) = (name.into(), 0.5))
}

/// A sphere, a light's definition, and its instance.
pub fn lit() -> File {
    File::with_pool(b"\0BALL\0LAMP\0")
        .with(0x16, sphere(-1))
        .with(0x1B, light_def(-6))
        .with(0x1C, instance(2))
}

#[test]
fn a_file_from_nothing() {
    let mut wld = Wld::default();
    assert_encodes(&wld, &File::new().bytes());
    let bitmap = wld.push(made(|it: &mut BitmapInfo| it.files = vec!["A.BMP".into(), "B".into()]));
    let sprite = wld.push(made(|it: &mut SimpleSpriteDef| {
        (it.name, it.sleep_ms, it.frames) = ("WATER".into(), Some(100), vec![bitmap.into(); 2]);
    }));
    wld.push(made(|it: &mut SimpleSprite| it.definition = sprite.into()));
    wld.push(Region::default());
    wld.push(ball("WATER"));
    wld.version = Wld::NEW_VERSION;

    let expected = File::with_pool(b"\0WATER\0")
        .version(crate::builder::NEW_VERSION)
        .with(0x03, le![0, 1, file_name(b"A.BMP\0"), file_name(b"B\0")])
        .with(0x04, le![-1, 0x8, 2, 100, 1, 1])
        .with(0x05, instance(2))
        .with(0x22, region())
        .with(0x16, sphere(-1));
    assert_encodes(&wld, &expected.bytes());
}

#[test]
fn finding_and_following() {
    let wld = read(&lit().with(0x1B, light_def(-1)).with(0x1B, light_def(-1)));
    let id = |fragment: Option<&Fragment>| fragment.map(|fragment| fragment.id().0);
    assert_eq!([id(wld.find("BALL")), id(wld.find("LAMP"))], [Some(1), Some(2)]);
    assert_eq!([id(wld.find("ball")), id(wld.find(""))], [None; 2]);
    assert_eq!([0, 1, 5, 6].map(|id| wld.position(FragmentId(id))), [None, Some(0), Some(4), None]);
    assert_eq!(wld.all::<LightDef>().count(), 3);

    let follow = |link: Link| id(wld.follow(&Ref::<LightDef>::from(link)));
    assert_eq!(follow(Link::Name("BALL".into())), Some(4));
    assert_eq!(follow(Link::Id(FragmentId(1))), Some(1));
    for link in [Link::None, Link::Dangling(6), Link::Name(Name::NONE), Link::Name("X".into())] {
        assert_eq!(follow(link), None);
    }
    assert_eq!(id(wld.follow(&Ref::<target::AnyFragment>::from(Name::from("BALL")))), Some(1));
    assert_eq!(wld.resolve(&record::<Light>(&wld, 2).definition).unwrap().name, "LAMP");
    assert_eq!(wld.resolve(&Ref::<LightDef>::from(FragmentId(1))), None);
    assert_eq!(format!("{:?}", record::<Light>(&wld, 2).definition), "Id(2)");
}

#[test]
fn renaming_grows_the_pool_until_it_is_rebuilt() {
    let file = |pool: &[u8], ball, lamp| {
        File::with_pool(pool).with(0x16, sphere(ball)).with(0x1B, light_def(lamp))
    };
    let mut wld = read(&file(b"\0BALL\0LAMP\0", -1, -6).string_padding(&[9]));
    wld.rename(FragmentId(1), "GLOBE").unwrap();
    assert_encodes(&wld, &file(b"\0BALL\0LAMP\0GLOBE\0", -11, -6).bytes());
    wld.rename(FragmentId(2), "BALL").unwrap();
    assert_encodes(&wld, &file(b"\0BALL\0LAMP\0GLOBE\0", -11, -1).bytes());
    wld.reset_layout();
    assert_encodes(&wld, &file(b"\0GLOBE\0BALL\0", -1, -7).bytes());
}

#[test]
fn references_by_name_follow_a_rename() {
    let file = |pool: &[u8], name, link| {
        File::with_pool(pool).with(0x16, sphere(name)).with(0x15, le![0, -3, 0, link, 0])
    };
    let mut wld = read(&file(b"\0A\0B\0", -1, -1));
    wld.rename(FragmentId(1), "C").unwrap();
    assert_encodes(&wld, &file(b"\0A\0B\0C\0", -5, -5).bytes());
    wld.rename(FragmentId(1), Name::NONE).unwrap();
    assert_encodes(&wld, &file(b"\0A\0B\0", 0, 1).bytes());
}

#[test]
fn a_name_that_two_fragments_share_binds_the_first() {
    let file = |pool: &[u8], first, second| {
        let file = File::with_pool(pool).with(0x1B, light_def(first));
        file.with(0x1B, light_def(second)).with(0x1C, instance(first))
    };
    let shared = read(&file(b"\0A\0", -1, -1));
    assert_eq!([1, 2].map(|id| shared.referrers(FragmentId(id)).count()), [1, 0]);
    for (id, first, second) in [(1, -3, -1), (2, -1, -3)] {
        let mut wld = shared.clone();
        wld.rename(FragmentId(id), "B").unwrap();
        assert_encodes(&wld, &file(b"\0A\0B\0", first, second).bytes());
    }
    let mut wld = shared;
    assert_fails(wld.remove(FragmentId(1)), ErrorKind::Refused, "", "used by fragment 3 (light)");
    wld.remove(FragmentId(2)).unwrap();
}

#[test]
fn renaming_needs_a_fragment_with_a_name_field() {
    let file = |pool: &[u8], name| {
        File::with_pool(pool).with(0x35, le![0]).with(0x02, le![0]).with(0x0E, le![name])
    };
    let mut wld = read(&file(b"\0", 0));
    for id in [1, 2] {
        assert_fails(wld.rename(FragmentId(id), "A"), ErrorKind::InvalidArgument, "", "no name");
    }
    assert_fails(wld.rename(FragmentId(4), "A"), ErrorKind::NotFound, "", "no fragment 4");
    wld.rename(FragmentId(3), "A").unwrap();
    assert_encodes(&wld, &file(b"\0A\0", -1).bytes());
}

#[test]
fn inserting_renumbers_only_what_moves() {
    let file = |index| {
        let mut bodies = vec![(0x16, sphere(-1)), (0x1B, light_def(-6))];
        bodies.push((0x1C, instance(if index <= 1 { 3 } else { 2 })));
        bodies.insert(index, (0x16, sphere(-11)));
        let file = File::with_pool(b"\0BALL\0LAMP\0NEW\0");
        bodies.into_iter().fold(file, |file, (type_id, body)| file.with(type_id, body))
    };
    for index in 0..=3 {
        let mut wld = read(&lit());
        let id = wld.insert(index, ball("NEW")).unwrap();
        assert_eq!((id, wld.position(id)), (FragmentId(4), Some(index)));
        assert_eq!(wld.get(FragmentId(2)).unwrap().name().unwrap(), &"LAMP");
        assert_encodes(&wld, &file(index).bytes());
        assert_eq!(wld.validate(), []);
    }
    let past = read(&lit()).insert(4, ball("NEW"));
    assert_fails(past, ErrorKind::InvalidArgument, "", "index 4 is past the 3 fragments");
}

#[test]
fn removing_renumbers_and_never_frees_an_id() {
    let mut wld = read(&lit());
    assert_eq!(wld.remove(FragmentId(1)).unwrap().body, ball("BALL").into());
    let expected = File::with_pool(b"\0BALL\0LAMP\0").with(0x1B, light_def(-6));
    assert_encodes(&wld, &expected.clone().with(0x1C, instance(1)).bytes());
    assert_fails(wld.remove(FragmentId(1)), ErrorKind::NotFound, "", "no fragment 1");
    assert!(wld.get_mut(FragmentId(1)).is_none());

    wld.remove(FragmentId(3)).unwrap();
    assert_eq!(wld.push(ball("LAMP")), FragmentId(4));
    wld.get_mut(FragmentId(4)).unwrap().body = ball("BALL").into();
    assert_encodes(&wld, &expected.with(0x16, sphere(-1)).bytes());
}

#[test]
fn references_follow_a_reordering() {
    let mut wld = read(&lit());
    wld.fragments_mut().swap(0, 1);
    let expected = File::with_pool(b"\0BALL\0LAMP\0").with(0x1B, light_def(-6));
    assert_encodes(&wld, &expected.with(0x16, sphere(-1)).with(0x1C, instance(1)).bytes());
}

#[test]
fn a_removal_that_would_dangle_names_up_to_five_users_and_changes_nothing() {
    let five = (3..8).map(|id| format!("fragment {id} (light)")).collect::<Vec<_>>().join(", ");
    for (more, users) in [
        (0, "fragment 3 (light)".to_owned()),
        (4, five.clone()),
        (5, format!("{five}, and 1 more")),
        (11, format!("{five}, and 7 more")),
    ] {
        let file = lit().repeat(more, 0x1C, instance(2));
        let mut wld = read(&file);
        wld.allow_renumbering = true;
        let error = assert_fails(wld.remove(FragmentId(2)), ErrorKind::Refused, "", &users);
        assert_eq!(
            error.message(),
            format!("fragment 2 (light_def \"LAMP\") is still used by {users}")
        );
        assert_encodes(&wld, &file.bytes());
    }
}

#[test]
fn a_use_anywhere_in_a_fragment_counts_but_not_its_own() {
    let file = File::new()
        .with(0x16, sphere(0))
        .with(0x15, le![0, 0, 0, 1, 0])
        .with(0x31, le![0, 0, 2, 1, 2])
        .with(0x1C, instance(4));
    let mut wld = read(&file);
    let users: Vec<_> = wld.referrers(FragmentId(1)).map(|user| user.id().0).collect();
    assert_eq!(users, [2, 3]);
    assert_eq!(wld.remove(FragmentId(4)).unwrap().id(), FragmentId(4));
}

#[test]
fn an_opaque_fragment_stops_renumbering_unless_it_is_forced() {
    let file = lit().with(0x0E, le![0, 3]);
    let mut wld = read(&file);
    let hidden = "would renumber fragment 4 (opaque), and fragment 4 (opaque) may hide references";
    assert_fails(wld.insert(3, ball("BALL")), ErrorKind::Refused, "", hidden);
    assert_needs_force(wld.remove(FragmentId(1)), "would renumber fragment 2");
    assert_encodes(&wld, &file.bytes());

    let last = wld.insert(4, ball("BALL")).unwrap();
    assert_encodes(&wld, &file.clone().with(0x16, sphere(-1)).bytes());
    wld.remove(last).unwrap();
    wld.push(ball("BALL"));
    assert_encodes(&wld, &file.clone().with(0x16, sphere(-1)).bytes());

    let mut wld = read(&file);
    wld.fragments_mut().swap(2, 3);
    assert_fails(wld.encode(), ErrorKind::Refused, "", hidden);
    wld.allow_renumbering = true;
    wld.remove(FragmentId(1)).unwrap();
    wld.insert(1, ball("BALL")).unwrap();
    let expected = File::with_pool(b"\0BALL\0LAMP\0").with(0x1B, light_def(-6));
    let expected = expected.with(0x16, sphere(-1)).with(0x0E, le![0, 3]).with(0x1C, instance(1));
    assert_encodes(&wld, &expected.bytes());
}

#[test]
fn the_only_opaque_fragment_can_itself_be_removed() {
    let mut wld = read(&File::new().with(0x0E, le![0]).with(0x16, sphere(0)));
    wld.remove(FragmentId(1)).unwrap();
    assert_encodes(&wld, &File::new().with(0x16, sphere(0)).bytes());
    let mut wld = read(&File::new().repeat(2, 0x0E, le![0]));
    assert_needs_force(wld.remove(FragmentId(1)), "would renumber fragment 2");
}

#[test]
fn an_opaque_fragment_can_be_added_to_a_file_that_was_read_empty() {
    let mut wld = read(&File::new());
    wld.push(made(|it: &mut Opaque| (it.type_id, it.data) = (0x02, vec![1, 2, 3])));
    assert_encodes(&wld, &File::new().unpadded(0x02, vec![1, 2, 3]).bytes());
}

#[test]
fn regions_are_counted_by_position_so_they_shift_only_by_force() {
    let mut wld = read(&File::new().with(0x22, region()).with(0x16, sphere(0)));
    let why = "count regions by position";
    assert_fails(wld.insert(0, Region::default()), ErrorKind::Refused, "", why);
    assert_fails(wld.remove(FragmentId(1)), ErrorKind::Refused, "", why);
    wld.insert(1, Region::default()).unwrap();
    wld.insert(0, GlobalAmbient::default()).unwrap();
    let file = |regions| {
        File::new().with(0x35, le![0]).repeat(regions, 0x22, region()).with(0x16, sphere(0))
    };
    assert_encodes(&wld, &file(2).bytes());

    wld.allow_renumbering = true;
    wld.insert(1, Region::default()).unwrap();
    assert_encodes(&wld, &file(3).bytes());
    wld.remove(FragmentId(1)).unwrap();
    assert_encodes(&wld, &file(2).bytes());
}

#[test]
fn every_type_with_a_name_can_be_renamed() {
    let named = Body::TYPES.iter().map(|&(id, _)| id).filter(|id| ![0x01, 0x35].contains(id));
    for type_id in named {
        let file = |pool: &[u8], name| File::with_pool(pool).with(type_id, le![name, [0; 24]]);
        let mut wld = read(&file(b"\0", 0));
        wld.rename(FragmentId(1), "A").unwrap();
        assert_eq!(wld.opaque_bytes(), 0);
        assert_encodes(&wld, &file(b"\0A\0", -1).bytes());
    }
}
