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
    let run = sandbox.run("fix bad.wdl -o out.wdl --json").fails(0, "written, but invalid");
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
