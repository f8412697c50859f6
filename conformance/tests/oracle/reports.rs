//! The forms of a report.

use worldcodec::Document;
use worldcodec::tree::Tree;
use worldcodec::wld::{Body, Wld};
use worldcodec_conformance::oracle::{Implementation, Reference, Refusal, Report, Runner, html};

use crate::{SUITE, case, drops_bytes_after_eos, rewriter};

#[test]
fn a_failure_reads_like_a_compiler_error() {
    let file = b"\x0B\0\0\0[Scenefile]\x05\0\0\0[EOS]\xAB\xCD".to_vec();
    let cases = ["corpus/it's.scn", "corpus/other.scn"].map(|name| {
        worldcodec_conformance::oracle::case_from_file(name, file.clone(), None).unwrap()
    });
    let runner =
        Runner::new().rerun_with(vec!["conform".into()], vec!["--".into(), "my tool".into()]);
    let text = runner.run_cases(&mut drops_bytes_after_eos(), cases).to_string();
    let expected = r#"error[respelt]: the output means the same, in other bytes: layout.trailing
      case  roundtrip corpus/it's.scn (26 bytes, evidence: real-files)
   purpose  One of your own files, which our codec finds valid.
        at  offset 24 (0x18), layout.trailing
  expected  [171,205]"#;
    assert!(text.starts_with(expected), "{text}");
    let rerun = match cfg!(windows) {
        true => r#"conform --case "corpus/it's.scn" --op roundtrip -- "my tool""#,
        false => r"conform --case 'corpus/it'\''s.scn' --op roundtrip -- 'my tool'",
    };
    let expected = format!(
        "
       got  absent
      note  expected 26 bytes, got 24
     rerun  {rerun}
     cause  scn, respelt: layout.trailing (2 checks)
      also  roundtrip corpus/other.scn
"
    );
    assert!(text.contains(&expected), "{text}");
    assert!(text.ends_with("FAILED: 2 of 2 checks, from 1 cause\n"), "{text}");
}

fn hostile() -> Report {
    let mut subject =
        rewriter(|_| Err(Refusal::Rejected("<script>\"]]>&\x1b[2J\0\u{FFFF}".into())));
    let mut report = Runner::new().run_cases(&mut subject, [case("scn/shortest")]);
    report.implementation = "<script>\x1b".into();
    report
}

#[test]
fn an_adapters_text_stays_text() {
    let report = hostile();
    for markup in [html(&[report.clone(), report.clone()]), report.to_junit()] {
        assert!(markup.contains("&#60;script&#62;&#34;]]&#62;&#38;\\u001b[2J\\u0000"), "{markup}");
        assert!(!markup.contains("<script") && !markup.contains(['\x1b', '\0', '\u{FFFF}']));
    }
    assert!(!report.to_string().contains(['\x1b', '\0']));
}

#[test]
fn the_page_lists_where_implementations_differ() {
    let sound = Runner::new().run_cases(&mut drops_bytes_after_eos(), [case("scn/shortest")]);
    assert!(html(&[hostile(), sound.clone()]).contains("1 check on which they differ"));
    assert!(!html(&[sound.clone(), sound]).contains("they differ"));
}

#[test]
fn a_json_report_reads_back_and_has_a_version() {
    let (report, json) = (hostile(), hostile().to_json());
    assert_eq!(Report::from_json(json.as_bytes()).unwrap(), report);
    assert!(json.starts_with(r#"{"version":1,"passed":false,"scores":[{"format":"scn","op":"roundtrip","passed":0,"failed":1,"#));
    let error = Report::from_json(br#"{"version":2}"#).unwrap_err();
    assert_eq!(error.to_string(), "not a report: it has version 2, and this program reads 1");
}

/// The titles of the causes, in the order of the text and in that of the page.
fn titles(report: &Report) -> Vec<String> {
    let text = report.to_string();
    let titles: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("     cause  "))
        .map(str::to_owned)
        .collect();
    let page = html(std::slice::from_ref(report));
    assert!(titles.iter().map(|title| page.find(title).unwrap()).is_sorted());
    titles
}

#[test]
fn harm_to_ordinary_files_comes_first_and_absurd_counts_last() {
    let mut subject = rewriter(|input| {
        let Ok(mut wld) = Wld::decode(input.data) else { return Ok(input.data.to_vec()) };
        for fragment in wld.fragments_mut() {
            match &mut fragment.body {
                Body::Zone(zone) => zone.flags ^= 1,
                Body::Material(material) => material.pen_color ^= 1,
                Body::Sprite4dDef(_) => panic!("a type that no real file has"),
                _ => {}
            }
        }
        Ok(wld.encode()?)
    });
    let titles = titles(&Runner::new().named("wld/*").run_cases(&mut subject, SUITE.iter()));
    let expected = [
        "fragments[material].pen_color",
        "fragments[zone].flags",
        "no real file has",
        "accepted: wld.truncated",
        "accepted: file.unknown-format",
    ];
    assert!(
        titles.len() == 5
            && titles.iter().zip(expected).all(|(title, cause)| title.contains(cause)),
        "{titles:#?}"
    );
}

#[test]
fn a_refusal_is_put_down_to_the_shape_that_provokes_it() {
    let mut subject = rewriter(|input| match Wld::decode(input.data)? {
        wld if wld
            .fragments()
            .iter()
            .any(|it| matches!(it.body, Body::BitmapInfo(_) | Body::SphereListDef(_))) =>
        {
            Err(Refusal::Rejected(format!("one of {} fragments is bad", wld.fragments().len())))
        }
        wld => Ok(wld.encode()?),
    });
    let titles = titles(
        &Runner::new()
            .named("wld/real/*")
            .named("wld/old/zone")
            .named("wld/old/sphere-list-def/*")
            .run_cases(&mut subject, SUITE.iter()),
    );
    let causes: Vec<_> = titles.iter().map(|title| title.split(": ").nth(1).unwrap()).collect();
    assert_eq!(causes, ["bitmap_info", "sphere_list_def"]);
}

#[test]
fn what_was_not_judged_is_named() {
    let mut subject = rewriter(|_| Err(Refusal::Unsupported("no scenes yet".into())));
    let text = Runner::new().run_cases(&mut subject, [case("scn/shortest")]).to_string();
    assert!(text.contains("unsupported: roundtrip, 1 check: no scenes yet"), "{text}");
}

#[test]
fn a_fault_in_the_framing_is_one_cause_and_hides_no_other() {
    let causes = |name: &str, path: &str, spoil: fn(&mut Vec<u8>)| {
        let mut subject = rewriter(|input| {
            let mut document = Document::decode_with(input.data, &input.read_options())?;
            document.set_at(path, 1)?;
            let mut output = document.encode()?;
            spoil(&mut output);
            Ok(output)
        });
        let check = Runner::new().run_cases(&mut subject, [case(name)]).checks.remove(0);
        crate::names(&check.fault.unwrap())
    };
    let no_end =
        causes("scn/editor-order", "sections[1].far_clip", |file| file.truncate(file.len() - 9));
    assert_eq!(no_end, ["[EOS] is lost", "sections[misc].far_clip"]);
    let miscounted = causes("wld/old/zone", "fragments[0].color", |file| file[8] -= 1);
    assert_eq!(miscounted, ["fragment_count", "fragments[global_ambient].color"]);
    let stale = causes("wdl/wotlk/tiles/corners", "tiles[1].holes[0]", |file| {
        let table = file.windows(4).position(|id| id == b"FOAM").unwrap() + 8;
        file[table] += 8;
    });
    assert_eq!(stale, ["tile_offsets", "tiles[].holes"]);
}

fn causes_of(names: &str, spoil: impl Fn(&mut serde_json::Value)) -> Vec<String> {
    let mut subject = rewriter(|input| {
        let mut form = serde_json::from_str(&Reference.decode(input)?)?;
        spoil(&mut form);
        Reference.encode(input.format, None, &form.to_string()).or(Ok(input.data.to_vec()))
    });
    let titles = titles(&Runner::new().named(names).run_cases(&mut subject, SUITE.iter()));
    titles.iter().map(|it| it.rsplit_once(" (").unwrap().0.to_owned()).collect()
}

#[test]
fn dropping_unknown_chunks_is_one_cause() {
    let drop = |form: &mut serde_json::Value| {
        _ = form.as_object_mut().unwrap().shift_remove("unknown_chunks")
    };
    assert_eq!(causes_of("wdl/*", drop), ["wdl, damaged: unknown_chunks[] is lost"]);
}

#[test]
fn a_file_name_that_loses_its_nul_is_damaged() {
    let causes = causes_of("wld/old/bitmap-info/single", |form| {
        form["fragments"][0]["layout"] = serde_json::json!({"files": [[]]});
    });
    assert!(causes.len() == 1 && causes[0].starts_with("wld, damaged: "), "{causes:?}");
}

#[test]
fn an_ignored_field_hides_no_other() {
    let mut subject = rewriter(|input| {
        let mut wld = Wld::decode(input.data)?;
        for material in wld
            .fragments_mut()
            .iter_mut()
            .filter_map(|it| it.body.get_mut::<worldcodec::wld::Material>())
        {
            (material.pen_color, material.brightness) =
                (!material.pen_color, material.brightness + 1.0);
        }
        Ok(wld.encode()?)
    });
    let mut run = |pattern| {
        Runner::new().ignore_field(pattern).run_cases(&mut subject, [case("wld/old/material/full")])
    };
    assert_eq!(
        crate::names(run("*.pen_color").checks[0].fault.as_ref().unwrap()),
        ["fragments[material].brightness"]
    );
    assert!(run("fragments[material].*").passed());
}

#[test]
fn so_is_dropping_the_chunks_of_later_eras() {
    let causes = causes_of("wdl/tww/lists/*", |form| {
        form.as_object_mut().unwrap().retain(|key, _| !key.starts_with("sky_") && key != "layout");
    });
    let damage = Vec::from_iter(causes.iter().filter(|it| it.contains("damaged")));
    assert_eq!(damage, ["wdl, damaged: what a list holds is lost"]);
}

#[test]
fn a_fragment_that_swells_is_damaged() {
    let causes = causes_of("wld/old/default-palette-file/full", |form| {
        form["fragments"][0]["layout"] =
            serde_json::json!({"padding": {"bytes": vec![0; 24_002], "size_mod_4": 0}});
    });
    assert!(
        causes.contains(&"wld, damaged: fragments[default_palette_file] grows".into()),
        "{causes:?}"
    );
}

#[test]
fn an_order_that_the_game_reads_otherwise_is_damage() {
    let causes = causes_of("wdl/legion/ocean/all", |form| {
        let tiles = form["tiles"].as_array().unwrap().iter();
        let chunks = tiles.flat_map(|it| {
            ["MARE", "MAHO", "MAOE"].map(|id| format!("{id} {} {}", it["x"], it["y"]))
        });
        let head = ["MVER", "MLDD", "MLDX", "MLMD", "MLMX", "MAOF"].map(String::from);
        form["layout"]["order"] = head.into_iter().chain(chunks).collect();
    });
    assert!(causes.contains(&"wdl, damaged: wdl.mask-order".into()), "{causes:?}");
}
