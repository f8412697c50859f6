use crate::support::{Sandbox, assert_has, sample};

#[test]
fn names_every_byte_once_folded_or_not() {
    let sandbox = Sandbox::with_samples();
    for name in ["island.wdl", "valley.wld", "sc_0001.scn"] {
        let counts = ["", "--all"].map(|flag| {
            let spans =
                sandbox.run(&format!("explain {name} --json {flag}")).expect(0).json_lines();
            let end = spans.iter().fold(0, |end, span| {
                assert_eq!(span["offset"], end);
                end + span["length"].as_u64().unwrap()
            });
            assert_eq!(end, sample(name).len() as u64);
            spans.len()
        });
        assert!(counts[0] < counts[1], "{name}: {counts:?}");
    }
}

#[test]
fn the_full_view_shows_every_byte() {
    let text = Sandbox::with_samples().run("explain valley.wld --all").expect(0).out();
    let columns = text.lines().skip(1).map(|row| &row[28..row.len().min(52)]);
    let shown = columns.flat_map(str::split_whitespace).map(|hex| u8::from_str_radix(hex, 16));
    assert!(shown.map(Result::unwrap).eq(sample("valley.wld")));
}

#[test]
fn at_answers_for_one_byte() {
    let sandbox = Sandbox::with_samples();
    let expected = "  offset       hex  length  bytes                       field = value
       8       0x8       4  12 00 00 00                 version = 18\n";
    assert_eq!(sandbox.run("explain island.wdl --at 10").expect(0).out(), expected);
    assert_eq!(sandbox.run("explain island.wdl --at 0xA").expect(0).out(), expected);
    let size = sample("island.wdl").len();
    sandbox.run(&format!("explain island.wdl --at {size}")).fails(2, "is past its");
}

#[test]
fn an_undecodable_file_is_shown_up_to_the_marked_failure() {
    let (sandbox, cut) = (Sandbox::new(), &sample("sc_0001.scn")[..100]);
    let text = sandbox.pipe(cut, "explain -").expect(1).out();
    assert_has(&text, "[Version]");
    assert_has(text.lines().last().unwrap(), "!! sections[1]");
    let lines = sandbox.pipe(cut, "explain - --json").expect(1).json_lines();
    assert!(lines.last().unwrap()["error"].is_string());
}

#[test]
fn references_flags_and_fields_are_put_in_words() {
    let sandbox = Sandbox::with_samples();
    let text = sandbox.run("explain valley_obj.s3d/valley_obj.wld").expect(0).out();
    for words in [
        "  #4 material CANVAS_MDF\n",
        "fragments[4].materials[0] = #4 material CANVAS_MDF\n",
        "fragments[5].volume = none\n",
        "fragments[3].render_method = 0x80000001",
        "fragments[5].flags = 0x1 (CENTER_IS_VALID)\n",
    ] {
        assert_has(&text, words);
    }
    let all = ["valley.wld", "island.wdl", "sc_0001.scn"]
        .map(|it| sandbox.run(&format!("explain {it}")).out());
    assert!(["Id(", "Ref(", "None", " { "].iter().all(|it| !all.concat().contains(it)));
    let one = sandbox.run("explain valley_obj.s3d/valley_obj.wld --at 228").expect(0).out();
    assert!(one.lines().count() == 4 && one.ends_with(".\n"), "{one}");
}

#[test]
fn a_finding_names_its_fragment() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("valley_obj.s3d/valley_obj.wld", "a.wld", |wld| {
        wld["fragments"][3]["sprite"] = 1.into()
    });
    let out = sandbox.run("check a.wld").out();
    assert_has(&out, "fragments[3].sprite (in #4 material CANVAS_MDF): ");
}
