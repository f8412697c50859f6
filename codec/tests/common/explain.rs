//! The byte map at each level of detail.

use worldcodec::wdl::{Expansion, Fade, Wdl};
use worldcodec::{Detail, ErrorKind, ReadOptions, Span, explain};

use crate::support::*;

const SCENE: &[u8] = b"\x0B\0\0\0[Scenefile]\x0D\0\0\0[SceneOrigin]\
    \0\0\x80\x3F\0\0\0\x40\0\0\0\x80\x05\0\0\0[EOS]!!";

fn line(span: &Span) -> String {
    format!("{}+{} {:?} {} = {}", span.offset, span.length, span.role, span.path, span.value)
}

fn lines(bytes: &[u8], detail: Detail) -> Vec<String> {
    spans(bytes, &ReadOptions::new(), detail).iter().map(line).collect()
}

#[test]
fn a_folded_map_has_one_span_for_an_array() {
    let expected = [
        r#"0+15 Selector magic = "[Scenefile]""#,
        "15+4 Count sections[0].type.length = 13",
        r#"19+13 Selector sections[0].type = "[SceneOrigin]""#,
        "32+12 Data sections[0].origin = [1.0, 2.0, -0.0]",
        "44+4 Count end.length = 5",
        r#"48+5 Selector end = "[EOS]""#,
        "53+2 Layout layout.trailing = 2 bytes",
    ];
    assert_eq!(lines(SCENE, Detail::Folded), expected);
}

#[test]
fn a_full_map_has_one_span_for_each_number() {
    let expected = [
        "32+4 Data sections[0].origin[0] = 1.0",
        "36+4 Data sections[0].origin[1] = 2.0",
        "40+4 Data sections[0].origin[2] = -0.0",
    ];
    assert_eq!(lines(SCENE, Detail::Full)[3..6], expected);
}

#[test]
fn an_offset_gives_the_one_span_that_holds_it() {
    let full = spans(SCENE, &ReadOptions::new(), Detail::Full);
    for offset in 0..=SCENE.len() {
        let holds = |span: &&Span| (span.offset..span.offset + span.length).contains(&offset);
        let expected: Vec<_> = full.iter().filter(holds).map(line).collect();
        assert_eq!(expected.len(), usize::from(offset < SCENE.len()));
        assert_eq!(lines(SCENE, Detail::At(offset)), expected);
    }
}

#[test]
fn up_to_four_records_are_shown_even_when_folded() {
    let fades = |count| {
        let mut map = Wdl::new(Expansion::Bfa);
        map.doodad_fades = vec![Fade { fade_start: 1.0, fade_end: 2.0 }; count];
        let mut lines = lines(&map.encode().unwrap(), Detail::Folded);
        lines.retain(|line| line.contains("Data doodad_fades"));
        lines
    };
    assert_eq!((fades(4).len(), &*fades(4)[7]), (8, "64+4 Data doodad_fades[3].fade_end = 2.0"));
    let folded = "36+40 Data doodad_fades = 5 items";
    assert_eq!(fades(5), [folded]);
}

#[test]
fn a_broken_file_is_mapped_up_to_the_failure() {
    let mut paths = Vec::new();
    let result =
        explain(&SCENE[..40], &ReadOptions::new(), Detail::Full, |span| paths.push(span.path));
    let text = "offset 32, sections[0].origin: needs 12 bytes, but only 8 remain";
    assert_fails(result, ErrorKind::Truncated, text);
    assert_eq!(paths, ["magic", "sections[0].type.length", "sections[0].type"]);
}

#[test]
fn a_nan_shows_its_bits() {
    let origin = [0x7F80_0001_u32, 0xBF80_0000, 0].map(u32::to_le_bytes).concat();
    let scene = [&b"\x0B\0\0\0[Scenefile]\x0D\0\0\0[SceneOrigin]"[..], &origin, b"\x05\0\0\0[EOS]"]
        .concat();
    for (offset, expected) in [(32, "NaN:0x7F800001"), (36, "-1.0")] {
        let mut values = Vec::new();
        let detail = worldcodec::Detail::At(offset);
        worldcodec::explain(&scene, &worldcodec::ReadOptions::new(), detail, |span| {
            values.push(span.value)
        })
        .unwrap();
        assert_eq!(values, [expected]);
    }
}
