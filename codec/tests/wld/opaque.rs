//! Fragments that are kept as bytes, and counts that try to exhaust the reader.

use serde_json::json;
use worldcodec::wld::{Body, ColorTrackDef, Opaque, Sphere};
use worldcodec::{ReadOptions, Status, check};

use crate::builder::{File, MeshBytes, file_name, le, region, sphere, with_word};
use crate::support::*;

fn named(type_id: u32, body: Vec<u8>) -> File {
    File::with_pool(b"\0THING\0").unpadded(type_id, body).with(0x16, sphere(0))
}

/// Holds that the first fragment is kept whole under `rule`, and hides nothing after it.
#[track_caller]
fn assert_kept(file: &File, rule: &str) -> (Opaque, String) {
    let mut findings = assert_finds(&file.bytes(), &[(rule, "fragments[0]", file.body(0) - 8)]);
    let mut wld = read(file);
    assert_eq!(wld.opaque_bytes() as usize, file.body(1) - 8 - file.body(0));
    assert_eq!(record::<Sphere>(&wld, 1).radius, 0.5);
    let opaque = record::<Opaque>(&wld, 0).clone();
    wld.reset_layout();
    assert_eq!(record::<Opaque>(&round_trip(&wld.encode().unwrap()), 0), &opaque);
    (opaque, findings.remove(0).message)
}

#[test]
fn a_type_without_a_layout_keeps_its_name_and_bytes() {
    for type_id in [0x00, 0x0E, 0x1D, 0x1F, 0x20, 0x23, 0x24, 0x25, 0x38, u32::MAX] {
        let (rule, words) = match type_id {
            0x0E | 0x1D | 0x23..=0x25 => {
                ("wld.unknown-fragment", format!(", of type {type_id:#04x}, has no"))
            }
            _ => ("wld.no-loader", format!(" is of type {type_id:#04x}, which EverQuest cannot")),
        };
        let (opaque, message) = assert_kept(&named(type_id, le![-1, 7]), rule);
        assert_eq!((opaque.type_id, opaque.name), (type_id, Some("THING".into())));
        assert_eq!(opaque.data, [7, 0, 0, 0]);
        let expected = format!("the fragment \"THING\"{words}");
        assert!(message.starts_with(&expected), "{message}");
    }
    let expected =
        json!({"id": 1, "type": "opaque", "type_id": 14, "name": "THING", "data": [7, 0, 0, 0]});
    assert_eq!(to_value(&read(&named(0x0E, le![-1, 7])))["fragments"][0], expected);
}

#[test]
fn a_name_needs_four_bytes_and_a_type_that_has_one() {
    let opaque = |type_id, body| record::<Opaque>(&read(&named(type_id, body)), 0).clone();
    assert_eq!(opaque(0x0E, le![-1]).name, Some("THING".into()));
    for (type_id, body) in
        [(0x0E, vec![]), (0x0E, vec![0xFF; 3]), (0x01, le![-1]), (0x02, le![-1]), (0x35, vec![1])]
    {
        let opaque = opaque(type_id, body.clone());
        assert_eq!((opaque.name, opaque.data), (None, body));
    }
}

#[test]
fn a_presumed_name_is_at_most_a_warning() {
    for stored in [7, -100] {
        let file = named(0x0E, le![stored]);
        let unknown = ("wld.unknown-fragment", "fragments[0]", 36);
        assert_finds(&file.bytes(), &[unknown, ("wld.unresolved-name", "fragments[0].name", 44)]);
    }
}

#[test]
fn a_misfit_names_its_fragment_and_field() {
    let file = named(0x30, le![-1, 0x2, 0, 0, 0.0, 0.0, 0, 1.0]);
    assert_eq!(
        assert_finds_in(&file, "wld.fragment-layout", 0, "uv_shift", 28),
        "the fragment \"THING\" does not fit the layout of type 0x30: \
         needs 8 bytes, but only 4 remain"
    );
    let report = check(&file.bytes(), &ReadOptions::new());
    assert_eq!((report.status, report.round_trip), (Status::Invalid, true));
    assert_eq!(report.opaque_bytes, 32);
}

#[test]
fn tanarus_world_vertices() {
    let body = le![2, [1.5; 6]];
    let (opaque, message) = assert_kept(&named(0x2C, body.clone()), "wld.foreign-fragment");
    assert_eq!((opaque.name, &opaque.data), (None, &body));
    assert!(message.contains("Tanarus"), "{message}");
    // Zeros would fit the float mesh's layout too.
    assert_kept(&named(0x2C, le![6, [0; 18]]), "wld.foreign-fragment");

    for body in [le![0], le![2, [1.5; 5]], le![2, [1.5; 7]], le![-2, [1.5; 6]]] {
        assert_eq!(read(&named(0x2C, body)).validate()[0].rule, "wld.fragment-layout");
    }
    let other_type = read(&named(0x0E, body));
    assert_eq!(other_type.validate()[0].rule, "wld.unknown-fragment");
}

#[test]
fn krondor_bitmaps() {
    let body = |second: &[u8], tail: &[u8]| {
        le![-1, 1, 1, file_name(b"WALL.BMP\0"), file_name(second), tail]
    };
    for (second, tail) in [(&b"AB\0"[..], &[][..]), (b"ABC\0", &[0; 3][..])] {
        let (opaque, message) =
            assert_kept(&named(0x2C, body(second, tail)), "wld.foreign-fragment");
        assert_eq!(opaque.name, Some("THING".into()));
        assert!(message.contains("Krondor"), "{message}");
    }
    for (type_id, body) in
        [(0x2C, body(b"AB\0", &[0; 4])), (0x2C, body(b"\0", &[0; 2])), (0x36, body(b"AB\0", &[]))]
    {
        assert_eq!(read(&named(type_id, body)).validate()[0].rule, "wld.fragment-layout");
    }
}

#[test]
fn a_region_with_an_undocumented_obstacle_is_kept_and_still_counts() {
    for kind in [8, 13, 15, -14, 17, 19] {
        let body = le![&with_word(&region(), 28, 1)[..44], 0, 0, kind, 0, 0];
        assert_kept(&named(0x22, body), "wld.read-otherwise");
    }
}

#[test]
fn a_bitmap_count_that_overflows_when_one_is_added() {
    let file = named(0x03, le![0, u32::MAX, file_name(b"A\0")]);
    let message = assert_finds_in(&file, "wld.fragment-layout", 0, "files", 8);
    assert!(message.ends_with("a count of 4294967296 does not fit the 4 bytes that remain"));
}

#[test]
fn products_that_overflow() {
    for factor in [0x1_0000, 0x8000_0000, u32::MAX] {
        for type_id in [0x2E, 0x32] {
            let file = named(type_id, le![0, 0, factor, factor, 0, 0]);
            assert_finds_in(&file, "wld.fragment-layout", 0, "frames", 24);
            let file = named(type_id, le![0, 0, factor, 4, 0, 0]);
            let list = if type_id == 0x2E { "frames[0].positions" } else { "frames[0].colors" };
            assert_finds_in(&file, "wld.fragment-layout", 0, list, 24);
        }
        let file = named(0x06, le![0, 0, factor, 1, 0.0, 0.0, 0, [0, 1, 0], 0, 0]);
        assert_finds_in(&file, "wld.fragment-layout", 0, "pitches[0].headings[0].frames", 40);
    }
    let file = named(0x37, le![0, 0, [u16::MAX, u16::MAX, 0, 0, 0, 0]]);
    assert_finds_in(&file, "wld.fragment-layout", 0, "frames", 18);
}

#[test]
fn many_frames_of_no_vertices() {
    let wide = |type_id, frames: u32| named(type_id, le![0, 0, 0, frames, 0, 0]);
    let narrow = |frames: u16| named(0x37, le![0, 0, [0, frames, 0, 0, 0, 0]]);
    for type_id in [0x2E, 0x32] {
        assert_clean(&wide(type_id, 16));
        for frames in [17, u32::MAX] {
            assert_finds_in(&wide(type_id, frames), "wld.fragment-layout", 0, "frame_count", 12);
        }
    }
    assert_eq!(record::<ColorTrackDef>(&read(&wide(0x32, 16)), 0).frames.len(), 16);
    assert_clean(&narrow(16));
    for frames in [17, u16::MAX] {
        assert_finds_in(&narrow(frames), "wld.fragment-layout", 0, "frame_count", 10);
    }
}

#[test]
fn many_frames_of_one_vertex() {
    assert_clean(&named(0x2E, le![0, 0, 1, 17, 0, 0, [[0.0; 3]; 17]]));
    assert_clean(&named(0x32, le![0, 0, 1, 17, 0, 0, [0; 17]]));
    assert_clean(&named(0x37, le![0, 0, [1_u16, 17, 0, 0, 0], [[0_i16; 3]; 17]]));
}

#[test]
fn many_vertices_in_no_frames() {
    let file = |type_id, count: u32| match type_id {
        0x06 => named(type_id, le![0, 0, count, 1, 0.0, 0.0, 0, [0, 0], 0, 0]),
        0x37 => named(type_id, le![0, 0, [count as u16, 0, 0, 0, 0, 0]]),
        _ => named(type_id, le![0, 0, count, 0, 0, 0]),
    };
    for type_id in [0x06, 0x2E, 0x32, 0x37] {
        let field = if type_id == 0x06 { "frame_count" } else { "vertex_count" };
        assert_clean(&file(type_id, 0));
        for count in [1, u32::MAX] {
            assert_finds_in(&file(type_id, count), "wld.idle-count", 0, field, 8);
        }
    }
    let one_heading = le![0, 0, 1, 2, 0.0, 0.0, 0, [0, 0], [0, 1, 0, 0], 0, 0];
    assert_clean(&named(0x06, one_heading));
}

#[test]
fn many_headings_of_no_frames() {
    let file = named(0x06, le![0, 0, 0, 1, 0.0, 0.0, 0, [0, i32::MAX], 0, 0]);
    assert_finds_in(&file, "wld.fragment-layout", 0, "pitches[0].headings", 36);
}

#[test]
fn a_scale_wider_than_a_shift() {
    let mesh = |scale| File::new().with(0x36, MeshBytes { scale, ..MeshBytes::default() }.body());
    let animation = |scale: u16| File::new().with(0x37, le![0, 0, [0, 0, 0, 0, scale]]);
    assert_clean(&mesh(31));
    assert_clean(&animation(31));
    for scale in [32, u16::MAX] {
        assert_finds_in(&mesh(scale), "wld.scale", 0, "scale", 94);
        assert_finds_in(&animation(scale), "wld.scale", 0, "scale", 16);
    }
}

#[test]
fn the_name_that_cannot_be_negated() {
    assert_finds_in(&named(0x16, sphere(i32::MIN)), "wld.own-name", 0, "name", 0);
    let file = named(0x15, le![0, i32::MIN, 0, 0, 0]);
    assert_finds_in(&file, "wld.unresolved-name", 0, "definition", 4);
    assert!(matches!(read(&file).fragments()[0].body, Body::Actor(_)));
}

#[test]
fn header_counts_and_sizes_past_the_end() {
    let bytes = File::new().with(0x16, sphere(0)).bytes();
    for (offset, place) in [
        (8, ("wld.truncated", "fragments[1].type", 52)),
        (20, ("wld.truncated", "layout.strings", 28)),
        (32, ("wld.truncated", "fragments[0]", 40)),
    ] {
        let report = check(&with_word(&bytes, offset, u32::MAX), &ReadOptions::new());
        assert_eq!(report.status, Status::Undecodable);
        assert_places(&report.findings, &[place]);
    }
}

#[test]
fn a_file_may_be_as_large_as_the_size_limit() {
    let bytes = File::new().with(0x16, sphere(0)).bytes();
    let status = |max_size| check(&bytes, &ReadOptions::new().max_size(max_size)).status;
    assert_eq!([52, 51].map(status), [Status::Valid, Status::Undecodable]);
}
