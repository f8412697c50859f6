//! Each file beside this one is what a runtime printed for small programs that crash, with a heading
//! above each crash that gives its cause.

use super::*;

const RUNTIMES: [&str; 7] = [
    include_str!("cpp.txt"),
    include_str!("dotnet.txt"),
    include_str!("go.txt"),
    include_str!("java.txt"),
    include_str!("node.txt"),
    include_str!("python.txt"),
    include_str!("rust.txt"),
];

/// Each cause, with what was printed.
fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = RUNTIMES.iter().flat_map(|text| text.split("### ").skip(1));
    sections
        .map(|section| section.split_once('\n').unwrap())
        .map(|(cause, text)| (cause.trim(), text))
}

#[test]
fn each_crash_has_its_cause_whatever_was_logged_before() {
    for (expected, stderr) in samples() {
        assert_eq!(cause(stderr).as_deref(), Some(expected), "{stderr}");
        let logged = format!("Error: no cache\nreading a.wdl\n{stderr}");
        assert_eq!(cause_of_death(&logged).as_deref(), Some(expected), "{stderr}");
    }
}

#[test]
fn the_message_outlasts_a_flood_on_either_side() {
    let flood = "goroutine 7 [sleep]:\nmain.idle()\n\t/src/idle.go:3 +0x1d\n".repeat(1500);
    for (expected, stderr) in samples() {
        let lines: Vec<_> = stderr.lines().collect();
        let message = cut(lines[last_fatal(&lines).unwrap().message_line]);
        let mut stream = format!("{flood}{stderr}{flood}").into_bytes();
        condense(&mut stream);
        assert!(stream.len() < flood.len());

        let stream = String::from_utf8(stream).unwrap();
        assert_eq!(cause(&stream).as_deref(), Some(expected));
        let shown = worth_showing(&stream);
        assert!(shown.len() <= KEPT_BYTES && shown.ends_with("+0x1d"));
        assert!(shown.lines().take(LINES_AT_EACH_END).any(|line| line == message), "{shown}");
    }
}

#[test]
fn an_unknown_runtime_is_known_by_its_last_complaint() {
    for (stderr, expected) in [
        ("Traceback:\n  raise ValueError\nKeyError: 'fog'", Some("KeyError: _")),
        ("struct.error: needs 4 bytes", Some("struct.error: needs N bytes")),
        ("reading a.wdl", None),
    ] {
        assert_eq!(cause_of_death(stderr).as_deref(), expected);
    }
}

#[test]
fn the_words_between_values_stay() {
    assert_eq!(general(r"chunk 'M\' O' isn't in [[1], [2]]"), "chunk _ isn't in _");
    assert_eq!(general(r#"chunk "it's" repeats 'A', by -0.5"#), "chunk _ repeats _, by N");
    assert_eq!(general("unknown section \"a\nb\""), "unknown section _");
    let long = format!("bad {:?} in '{}' here", [7; 300], "x".repeat(500));
    assert_eq!(general(&long), "bad _ in _ here");
}

#[test]
fn a_site_keeps_the_whole_parts_of_its_path_that_fit() {
    assert_eq!(short_site(r"C:\work\wld\src\lib.rs:3:5", 3), "wld/src/lib.rs:3:5");
    assert_eq!(
        short_site("/parser/fragments/particle_cloud_def.rs:207:53", 3),
        "fragments/particle_cloud_def.rs:207:53"
    );
}

#[test]
fn a_report_that_is_cut_anywhere_is_survived() {
    for (_, stderr) in samples() {
        for end in (0..stderr.len()).step_by(7).map(|end| stderr.floor_char_boundary(end)) {
            assert!(worth_showing(&stderr[..end]).len() <= KEPT_BYTES);
        }
    }
}
