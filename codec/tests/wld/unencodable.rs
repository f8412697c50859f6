//! Values that have no encoding: each error names its field.

use worldcodec::wld::*;
use worldcodec::{ErrorKind, Name, Text};

use crate::builder::{File, instance, sphere};
use crate::support::*;

fn holding(body: impl Into<Body>) -> Wld {
    let mut wld = Wld::new();
    wld.push(body);
    wld
}

#[track_caller]
fn assert_unencodable<T: Default + Into<Body>>(
    field: &str,
    words: &str,
    change: impl FnOnce(&mut T),
) {
    let (wld, path) = (holding(made(change)), format!("fragments[0].{field}"));
    assert_fails(wld.encode(), ErrorKind::Unencodable, &path, words);
    let finding = wld.validate().remove(0);
    assert_eq!((finding.rule, finding.path, finding.offset), ("wld.unencodable", path, None));
}

#[track_caller]
fn assert_encodable<T: Default + Into<Body>>(change: impl FnOnce(&mut T)) {
    let body: Body = made(change).into();
    let bytes = holding(body.clone()).encode().unwrap();
    assert!(Wld::decode(&bytes).unwrap().fragments()[0].body == body);
}

#[test]
fn names() {
    let long = |len| Name::from(&vec![b'x'; len][..]);
    assert_encodable(|it: &mut Sphere| it.name = long(1024));
    assert_unencodable("name", "more than 1024 bytes", |it: &mut Sphere| it.name = long(1025));
    assert_unencodable("name", r#""A\x00B" has a NUL"#, |it: &mut Sphere| it.name = "A\0B".into());
    assert_unencodable("name", "has a NUL", |it: &mut Opaque| it.name = Some("\0".into()));
    for stored in [0, 1 << 31, -(1 << 31) - 1] {
        assert_unencodable("name", "cannot stand for", |it: &mut Sphere| {
            it.name = Name::unresolved(stored);
        });
    }
}

#[test]
fn references() {
    assert_unencodable("definition", "a positive number is not a name", |it: &mut Light| {
        it.definition = Name::unresolved(1).into();
    });
    assert_unencodable("definition", "0 cannot stand for an unresolved name", |it: &mut Light| {
        it.definition = Name::unresolved(0).into();
    });
    for number in [0, 1, 1 << 31] {
        assert_unencodable("definition", "no longer a dangling", |it: &mut Light| {
            it.definition = Link::Dangling(number).into();
        });
    }
    for marker in [-2, -3] {
        assert_unencodable("volume", "cannot stand for", |it: &mut Actor| {
            it.volume = Volume::Ref(Name::unresolved(marker).into());
        });
    }
    for id in [0, 2] {
        let materials = vec![Ref::default(), FragmentId(id).into()];
        let wld = holding(made(|it: &mut MaterialPalette| it.materials = materials));
        assert_fails(
            wld.encode(),
            ErrorKind::Refused,
            "fragments[0].materials[1]",
            "not in the file",
        );
    }
}

#[test]
fn a_dangling_reference_never_comes_to_life() {
    let mut wld = read(&File::new().with(0x1C, instance(3)));
    wld.push(LightDef::default());
    assert_eq!(wld.validate()[0].rule, "wld.dangling-reference");
    wld.push(LightDef::default());
    assert_fails(wld.encode(), ErrorKind::Unencodable, "fragments[0].definition", "3 is no longer");
}

#[test]
fn an_unresolved_name_never_comes_to_life() {
    let mut wld = read(&File::with_pool(b"\0A\0").with(0x16, sphere(-6)).with(0x16, sphere(-1)));
    wld.rename(FragmentId(2), "BC").unwrap();
    let grown = File::with_pool(b"\0A\0BC\0").with(0x16, sphere(-6)).with(0x16, sphere(-3));
    assert_encodes(&wld, &grown.bytes());
    wld.rename(FragmentId(2), "BCD").unwrap();
    assert_fails(
        wld.encode(),
        ErrorKind::Unencodable,
        "fragments[0]",
        "-6 would now name a string",
    );

    wld.rename(FragmentId(1), Name::unresolved(-2)).unwrap();
    assert_fails(
        wld.encode(),
        ErrorKind::Unencodable,
        "fragments[0]",
        "-2 would now name a string",
    );
}

#[test]
fn two_fragments_with_one_id() {
    let mut wld = read(&File::new().repeat(2, 0x16, sphere(0)).with(0x1C, instance(1)));
    wld.fragments_mut()[1] = wld.fragments()[0].clone();
    assert_fails(wld.encode(), ErrorKind::Unencodable, "fragments[1].id", "also has id 1");
    assert_eq!(wld.validate().iter().map(|it| it.rule).collect::<Vec<_>>(), ["wld.unencodable"]);
}

#[test]
fn coded_strings() {
    let long = |len| FileName::from(Text::from(&vec![b'x'; len][..]));
    assert_encodable(|it: &mut WavInfo| it.file = long(65_534));
    assert_unencodable("file", "65536 does not fit in 16 bits", |it: &mut WavInfo| {
        it.file = long(65_535);
    });
    assert_encodable(|it: &mut Zone| it.user_data = long(65_535).text.into());
    assert_unencodable("user_data", "has a NUL", |it: &mut Zone| it.user_data = "A\0".into());
    assert_unencodable("files", "has 0 items", |_: &mut BitmapInfo| {});
}

#[test]
fn lists_too_long_for_their_counts() {
    assert_encodable(|it: &mut Mesh| it.colors = vec![0; 65_535]);
    assert_unencodable("color_count", "16 bits", |it: &mut Mesh| it.colors = vec![0; 65_536]);
    assert_unencodable("frame_count", "more than 16 frames", |it: &mut VertexAnimation| {
        it.frames = vec![VertexFrame::default(); 17];
    });
}

#[test]
fn lists_that_share_a_count_and_disagree() {
    let words = "has 1 item, but needs 2 to match the record's other fields";
    assert_unencodable("levels", words, |it: &mut LightDef| {
        (it.levels, it.colors) = (vec![1.0], Some(vec![[1.0; 3]; 2]));
    });
    assert_unencodable("pens", words, |it: &mut ParticleSpriteDef| {
        (it.vertices, it.pens) = (vec![[0.0; 3]; 2], vec![0]);
    });
    assert_unencodable("frames[1].colors", words, |it: &mut ColorTrackDef| {
        it.frames = [2, 1].map(|len| made(|it: &mut ColorFrame| it.colors = vec![0; len])).into();
    });
}

#[test]
fn texture_coordinates_of_the_other_version() {
    assert_unencodable("float_uvs", "has no place", |it: &mut Mesh| it.float_uvs = vec![[0.0; 2]]);
    let mut wld = holding(made(|it: &mut Mesh| it.uvs = vec![[0; 2]]));
    wld.version = Wld::NEW_VERSION;
    assert_fails(wld.encode(), ErrorKind::Unencodable, "fragments[0].uvs", "has no place");
}

#[test]
fn parts_that_their_selector_contradicts() {
    assert_unencodable("float_frames", "has no place", |it: &mut TrackDef| {
        it.frames = Some(vec![PackedFrame::default()]);
        it.float_frames = vec![FloatFrame::default()];
    });
    assert_unencodable("faces[1].plane", "is missing", |it: &mut PolyhedronDef| {
        it.faces = vec![PolyhedronFace::default(); 2];
        it.faces[0].plane = Some([0.0; 4]);
    });
    assert_unencodable("render_vertices", "has no place", |it: &mut Region| {
        (it.walls, it.render_vertices) = (vec![Wall::default()], vec![[0.0; 3]]);
    });
    for (kind, field, words) in
        [(18, "obstacles[0].wall", "is missing"), (9, "obstacles[0].kind", "no known layout")]
    {
        assert_unencodable(field, words, |it: &mut Region| {
            it.obstacles = vec![made(|it: &mut Obstacle| it.kind = kind)];
        });
    }
}
