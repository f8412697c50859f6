use serde_json::json;

use crate::support::{Sandbox, assert_has, pfs, sample};

fn with_tail() -> Sandbox {
    let sandbox = Sandbox::with_samples();
    sandbox.write("odd.wdl", [sample("island.wdl"), vec![0; 64]].concat());
    sandbox
}

#[test]
fn check_says_what_can_be_mended_and_fix_says_what_it_did() {
    let sandbox = with_tail();
    assert_has(&sandbox.run("check odd.wdl -v").out(), "64 zero bytes [fixable: worldcodec fix]\n");
    assert_eq!(sandbox.run("check odd.wdl --json").json_lines()[0]["findings"][0]["fixable"], true);

    assert_eq!(
        sandbox.run("fix odd.wdl -o odd.wdl").expect(0).out(),
        "odd.wdl: mended 1 finding\n  mended[wdl.zero-tail]: removed the zeros at the end \
         (was: the file ends in 64 zero bytes)\n"
    );
    assert!(sandbox.read("odd.wdl") == sample("island.wdl"));
    assert_eq!(sandbox.run("fix odd.wdl -o new.wdl").expect(0).out(), "odd.wdl: nothing to mend\n");
    assert!(sandbox.read("new.wdl") == sample("island.wdl"));
}

#[test]
fn the_account_keeps_out_of_the_way_of_the_file() {
    let sandbox = with_tail();
    let piped = sandbox.pipe(&sandbox.read("odd.wdl"), "fix - -o -").expect(0);
    assert!(piped.0.stdout == sample("island.wdl"));
    assert_has(&piped.err(), "mended[wdl.zero-tail]");
    sandbox.run("fix odd.wdl -o - --json").fails(2, "--json needs standard output");
}

#[test]
fn what_is_left_is_told() {
    let sandbox = with_tail();
    sandbox.edit("odd.wdl", "bad.wdl", |map| map["version"] = 17.into());
    let run =
        sandbox.run("fix bad.wdl -o out.wdl --json").fails(0, "written, but invalid: version: ");
    let account = &run.json_lines()[0];
    assert_eq!(account["mended"][0]["rule"], "wdl.zero-tail");
    let left = &account["findings"][0];
    assert_eq!([&left["rule"], &left["fixable"]], [&json!("wdl.version"), &json!(null)]);
    assert_has(&sandbox.run("fix bad.wdl -o out.wdl").out(), "mended 1 finding; 1 finding left");

    sandbox.write("cut.wdl", &sample("island.wdl")[..20_000]);
    sandbox.run("fix cut.wdl -o no.wdl").fails(1, "cut.wdl: offset ");
    assert!(!sandbox.path("no.wdl").exists());
}

#[test]
fn a_member_is_mended_in_its_archive() {
    let (sandbox, mut wld) = (Sandbox::new(), sample("valley.wld"));
    wld[12] -= 1;
    sandbox.write("a.s3d", pfs(&[("a.wld", wld)]));
    sandbox.run("check a.s3d").expect(1);
    assert_has(&sandbox.run("fix a.s3d/a.wld -o a.s3d/a.wld").expect(0).out(), "wld.region-count");
    assert!(sandbox.read("a.s3d") == pfs(&[("a.wld", sample("valley.wld"))]));
}

#[test]
fn folders_and_archives_are_mended_in_place_and_a_bad_file_holds_none_back() {
    let (sandbox, mut wld) = (Sandbox::new(), sample("valley.wld"));
    wld[12] -= 1;
    sandbox.write("mod/a.s3d", pfs(&[("a.wld", wld.clone()), ("b.wld", wld)]));
    sandbox.write("mod/cut.wdl", &sample("island.wdl")[..20_000]);
    sandbox.write("mod/maps/odd.wdl", [sample("island.wdl"), vec![0; 64]].concat());
    sandbox.write("mod/sound.scn", sample("sc_0001.scn"));
    sandbox.run("fix mod -o out").fails(2, "--in-place");
    assert_eq!(sandbox.run("fix nope --in-place").expect(2).err().matches("nope").count(), 1);

    let run = sandbox.run("fix mod --in-place").fails(1, "cut.wdl: offset ");
    assert_has(&run.err(), "mended 3 of 5 files");
    assert!(
        !run.out().contains("sound.scn")
            && sandbox.read("mod/maps/odd.wdl") == sample("island.wdl")
    );
    assert!(
        sandbox.read("mod/a.s3d") == pfs(&["a.wld", "b.wld"].map(|it| (it, sample("valley.wld"))))
    );
    let before = sandbox.files();
    sandbox.run("fix mod/a.s3d mod/maps --in-place").fails(0, "mended 0 of 3 files");
    assert!(sandbox.files() == before);
    sandbox.edit("mod/maps/odd.wdl", "mod/maps/odd.wdl", |map| map["version"] = 17.into());
    let run =
        sandbox.run("fix mod/maps --in-place").fails(0, "mended 0 of 1 file; 1 still invalid");
    assert_has(&run.out(), "odd.wdl: nothing to mend; 1 finding left");
}

#[test]
fn the_expansion_that_was_taken_is_named_only_where_it_changes_the_result() {
    let sandbox = with_tail();
    for call in [
        "decode odd.wdl",
        "explain odd.wdl",
        "diff odd.wdl odd.wdl",
        "fix odd.wdl -o a.wdl",
        "move odd.wdl --east 1 -o b.wdl",
    ] {
        assert!(!sandbox.run(call).expect(0).err().contains("read as"), "{call}");
    }
    // A map for Vanilla gains hole masks, and one that is for Wotlk already stays as it is.
    let mut map = worldcodec::wdl::Wdl::new(worldcodec::wdl::Expansion::Vanilla);
    map.insert_tile(1, 1, Default::default()).unwrap();
    sandbox.write("old.wdl", map.encode().unwrap());
    sandbox.run("convert old.wdl --to wotlk -o c.wdl").fails(0, "read as vanilla");
}
