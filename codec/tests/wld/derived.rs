//! What writing derives after an edit: counts, presence bits, padding and the offsets of names.

use worldcodec::Name;
use worldcodec::wld::*;

use crate::builder::{File, file_name, le, light_def, region, sphere, with_word};
use crate::editing::{ball, lit};
use crate::support::*;

#[test]
fn a_wrong_header_count_lasts_only_while_the_right_one_is_unchanged() {
    let miscounted =
        |file: File| [12, 16, 24].iter().fold(file.bytes(), |it, &at| with_word(&it, at, 99));
    let file = |pool: &[u8]| File::with_pool(pool).repeat(2, 0x16, sphere(-1));
    let mut wld = round_trip(&miscounted(File::with_pool(b"\0A\0").with(0x16, sphere(-1))));
    wld.push(ball("A"));
    assert_encodes(&wld, &miscounted(file(b"\0A\0")));
    wld.push(made(|region: &mut Region| region.name = "R".into()));
    assert_encodes(&wld, &file(b"\0A\0R\0").with(0x22, le![-3, &region()[4..]]).bytes());
}

#[test]
fn odd_padding_lasts_only_while_it_aligns_as_it_did() {
    let file = |text: &[u8], tail: &[u8]| File::new().unpadded(0x01, le![file_name(text), tail]);
    let mut wld = read(&file(b"AB\0", &[7, 8, 9]));
    record_mut::<DefaultPaletteFile>(&mut wld, 0).file = "ABCDEF".into();
    assert_encodes(&wld, &file(b"ABCDEF\0", &[7, 8, 9]).bytes());
    assert_places(&wld.validate(), &[("wld.padding", "fragments[0].layout.padding", 49)]);
    record_mut::<DefaultPaletteFile>(&mut wld, 0).file = "ABC".into();
    assert_encodes(&wld, &file(b"ABC\0", &[0, 0]).bytes());
    assert_eq!(wld.validate(), []);
}

#[test]
fn presence_bits_and_counts_follow_the_fields() {
    let mut wld = read(&File::new().with(0x1B, le![0, 0x8E, 1, 100, 0.5]));
    let light = record_mut::<LightDef>(&mut wld, 0);
    (light.current_frame, light.sleep_ms) = (Some(7), None);
    (light.levels, light.colors) = (vec![0.5; 2], Some(vec![[0.25; 3]; 2]));
    assert_encodes(&wld, &File::new().with(0x1B, le![0, 0x9D, 2, 7, [0.5; 2], [0.25; 6]]).bytes());
}

#[test]
fn flags_and_counts_follow_nested_records() {
    let mut wld = Wld::new();
    let face = made(|it: &mut PolyhedronFace| it.plane = Some([0.5; 4]));
    wld.push(made(|it: &mut PolyhedronDef| it.faces = vec![face]));
    let list = made(|it: &mut VisibilityList| it.runs = Some(vec![0xC1]));
    wld.push(made(|it: &mut Region| {
        (it.visibility_lists, it.render_vertices) = (vec![list], vec![[0.5; 3]]);
    }));
    let heading = made(|it: &mut Heading| it.frames = vec![Ref::default(); 2]);
    let pitch = made(|it: &mut Pitch| (it.heading_word, it.headings) = (u32::MAX, vec![heading]));
    wld.push(made(|it: &mut Sprite2dDef| it.pitches = vec![Pitch::default(), pitch]));
    let frame = made(|it: &mut ColorFrame| it.colors = vec![7, 8]);
    wld.push(made(|it: &mut ColorTrackDef| it.frames = vec![frame]));

    let expected = File::new()
        .with(0x17, le![0, 0x2, 0, 1, 0.0, 0, [0.5; 4]])
        .with(0x22, le![0, 0x80, 0, [0, 0, 1, 0, 0, 0, 0, 1], [0.5; 3], 1_u16, 0xC1_u8, 0])
        .with(0x06, le![0, 0, 2, 2, 0.0, 0.0, 0, [0, 0], [0, 0x8000_0001_u32], [0; 3], 0, 0])
        .with(0x32, le![0, 0, 2, 1, 0, 0, 7, 8]);
    assert_encodes(&wld, &expected.bytes());
}

#[test]
fn a_volume_name_is_never_put_at_a_marker_offset() {
    let file = |pool: &[u8], volume| File::with_pool(pool).with(0x15, le![0, -2, 0, volume, 0]);
    let mut wld = read(&file(b"\0\0A\0", 0));
    let actor = record_mut::<Actor>(&mut wld, 0);
    actor.volume = Volume::Ref(actor.definition.link.clone().into());
    assert_encodes(&wld, &file(b"\0\0A\0A\0", -4).bytes());

    let mut wld = Wld::new();
    wld.push(made(|it: &mut Actor| {
        (it.name, it.volume) = ("A".into(), Volume::Ref(Name::from("B").into()));
    }));
    assert_encodes(&wld, &File::with_pool(b"\0A\0B\0B\0").with(0x15, le![-1, 0, 0, -5, 0]).bytes());
}

#[test]
fn a_record_takes_its_names_to_another_file() {
    let mut wld = read(&File::with_pool(b"\0OTHER\0"));
    wld.push(read(&lit()).fragments()[1].body.clone());
    assert_encodes(&wld, &File::with_pool(b"\0OTHER\0LAMP\0").with(0x1B, light_def(-7)).bytes());
}
