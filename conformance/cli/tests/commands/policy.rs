//! `check --allow`, `--deny` and `--quiet`, the totals, and `rules ID`.

use worldcodec::wdl::{Expansion, Wdl};

use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs, sample};

/// A clean file, two with one warning and one with another, a skipped file and an archive with a note.
fn mod_with_warnings() -> Sandbox {
    let (sandbox, mut odd) = (Sandbox::new(), valley::lights());
    odd.version += 1;
    sandbox.write("clean.wdl", sample("island.wdl"));
    sandbox.write("odd.wld", odd.encode().unwrap());
    sandbox.write("twin.wld", odd.encode().unwrap());
    sandbox
        .write("tail.wdl", [Wdl::new(Expansion::Wotlk).encode().unwrap(), vec![0; 2000]].concat());
    sandbox.write("world.wld", b"\x17\x01\0\0relogic\x02");
    let archive = pfs(&[("sc_0001.scn", sample("sc_0001.scn"))]);
    sandbox.write("old.s3d", &archive[..archive.len() - 9]);
    sandbox
}

#[test]
fn totals_come_before_the_summary_with_the_gravest_and_commonest_first() {
    let out = mod_with_warnings().run("check . --deny pfs.footer --allow wdl.zero-tail");
    assert_has(
        &out.expect(1).out(),
        "
      1  error    pfs.footer, in 1 file
      2  warning  wld.version, in 2 files
      1  warning  file.other-program, in 1 file
      1  allowed  wdl.zero-tail, in 1 file
5 files: 5 valid, 0 invalid, 0 undecodable; 5 byte-exact; 2 warnings; 1 skipped
",
    );
}

#[test]
fn each_kind_of_warning_fails_the_check_only_when_it_is_denied() {
    let sandbox = mod_with_warnings();
    let fired = ["wld.version", "wdl.zero-tail", "file.other-program"];
    sandbox.run("check . --deny wld.padding").expect(0);
    for rule in fired {
        sandbox.run(&format!("check . --deny {rule}")).expect(1);
        sandbox.run(&format!("check . --deny {rule} --allow warnings")).expect(1);
        let others: Vec<_> = fired.into_iter().filter(|other| *other != rule).collect();
        let strict = format!("check . --allow {} --deny warnings", others.join(","));
        sandbox.run(&strict).expect(1);
        let run = sandbox.run(&format!("{strict} --allow {rule},pfs.footer --json")).expect(0);
        assert!(run.json_lines().iter().all(|line| line["findings"][0].is_null()));
    }
    let denied = &sandbox.run("check odd.wld --deny WLD.Version --json").json_lines()[0];
    assert_eq!([&denied["status"], &denied["findings"][0]["severity"]], ["invalid", "error"]);
}

#[test]
fn a_note_is_counted_and_fails_nothing_unless_it_is_denied_by_its_id() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wdl", [sample("island.wdl"), vec![0; 32]].concat());
    let out =
        |flags: &str| sandbox.run(&format!("check a.wdl --deny warnings {flags}")).expect(0).out();
    assert_has(&out(""), "      1  note     wdl.zero-tail, in 1 file\n");
    assert_eq!(
        ["", "-q", "-v", "-q -v"].map(|it| out(it).contains("note[wdl.zero-tail]")),
        [false, false, true, true]
    );
    assert!(!out("-q").contains("a.wdl"));
    sandbox.run("check a.wdl --deny wdl.zero-tail").expect(1);
}

#[test]
fn an_error_can_be_allowed_unless_it_stops_the_reading() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("island.wdl", "v19.wdl", |map| map["version"] = 19.into());
    sandbox.run("check v19.wdl --allow warnings").expect(1);
    sandbox.run("check v19.wdl --allow wdl.version").expect(0);
    sandbox.write("cut.wdl", &sample("island.wdl")[..20_000]);
    let run = sandbox.run("check cut.wdl --allow wdl.truncated").expect(1);
    assert_has(&run.out(), "error[wdl.truncated]");
    sandbox.run("check island.wdl gone --allow file.unreadable").fails(2, "error: gone");
}

#[test]
fn quiet_leaves_out_files_but_still_counts_them() {
    let sandbox = mod_with_warnings();
    let shown = |flags: &str| {
        let run = sandbox.run(&format!("check clean.wdl odd.wld tail.wdl --json {flags}"));
        assert_has(&run.err(), "3 files");
        run.column("path")
    };
    assert_eq!(shown("--quiet"), ["odd.wld", "tail.wdl"]);
    assert_eq!(shown("--quiet --allow wld.version"), ["tail.wdl"]);
    assert_eq!(shown("--quiet --quiet --deny wld.version"), ["odd.wld"]);
}

#[test]
fn an_unknown_or_contradictory_rule_is_a_bad_call() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("check . --allow wdl.zerotail").fails(2, "the nearest is wdl.zero-tail");
    sandbox.run("check . --deny footer").fails(2, "the nearest is pfs.footer");
    sandbox.run("check . --allow pfs.footer --deny pfs.footer").fails(2, "both allowed and denied");
}

#[test]
fn every_rule_is_explained_when_it_is_named() {
    let ids: Vec<_> = worldcodec::rules().map(|rule| rule.id).collect();
    let out = Sandbox::new().run(&format!("rules {}", ids.join(" "))).expect(0).out();
    let unwrapped = out.replace("\n    ", " ");
    for worldcodec::Rule { why, basis, remedy, .. } in worldcodec::rules() {
        assert!([why, basis, remedy].iter().all(|text| text.ends_with('.')), "{why}");
        let explanation = format!(
            "Why it matters: {why}\n  What it rests on: {basis}\n  How to mend it: {remedy}"
        );
        assert_has(&unwrapped, &explanation);
    }
}
