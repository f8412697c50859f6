//! The commands on a CASC install.

#[allow(dead_code)]
#[path = "../../../../codec/tests/storage/casc/builder.rs"]
pub mod builder;

use self::builder::*;
use crate::support::{Sandbox, assert_has, sample};

const ISLAND: &str = "World/Maps/Island/Island.wdl";

/// The samples, and in `wow` an install of two products.
fn sandbox() -> Sandbox {
    let stored = |id, chunk| File::new(id, "", "hello").stored(Blob::of(&[chunk]));
    let retail = [
        File::new(1, "a.txt", "english").flags(0, 0x2),
        File::new(1, "a.txt", "german").flags(0, 0x20),
        File::new(2, "b.txt", "absent").filed(Filing::Outdated),
        File::new(3, "c.txt", "secret").stored(Blob::of(&[encrypted(
            plain(b"secret"),
            b"four",
            0,
        )])),
        stored(4, (b"4hello".into(), 5)),
        File::new(5, "", "sound").stored(Blob::of(&[plain(b"other")])),
        File::new(9_000_001, ISLAND, sample("island.wdl")),
    ];
    let retail = Install { version: "7.3.5.26972", ..Install::new(Form::V2, retail) };
    let classic = Install::new(Form::Legacy, [File::new(1, "a.txt", "classic")]);
    let classic = Install { product: "wow_classic", folder: "_classic_", ..classic };
    let sandbox = Sandbox::with_samples();
    write(&sandbox.path("wow"), &[retail, classic]);
    sandbox.write("keys.txt", format!("\u{FEFF}{KEY_LINE}\r\n"));
    sandbox
}

#[test]
fn cat_takes_a_product_a_locale_and_keys() {
    let sandbox = sandbox();
    let note = "wow 7.3.5.26972, enUS, read as legion";
    assert_eq!(sandbox.run("cat A.txt --client wow/_retail_").fails(0, note).out(), "english");
    for (arguments, content) in [
        ("1 --client wow/Data --product wow_classic", "classic"),
        ("1 --client wow --product wow --locale dede", "german"),
        ("c.txt --client wow/_retail_ --keys keys.txt", "secret"),
    ] {
        assert_eq!(sandbox.run(&format!("cat {arguments}")).expect(0).out(), content);
    }
    sandbox.run("cat 1 --client wow").fails(2, "wow, wow_classic; pass --product");
    sandbox.run("cat 3 --client wow/_retail_ --keys listfile.csv").fails(1, "listfile.csv: line 1");
    sandbox.run("decode island.wdl --locale deDE").fails(2, "--locale is for an install");
}

#[test]
fn five_causes_have_five_messages() {
    let sandbox = sandbox();
    for (key, status, cause) in [
        ("6", 2, "6: not found"),
        ("2", 2, "2: not on disk"),
        ("3", 2, "3: encrypted"),
        ("4", 2, "4: unsupported"),
        ("5", 1, "5: damaged"),
    ] {
        let run = sandbox.run(&format!("cat {key} --client wow/_retail_")).fails(status, cause);
        assert_eq!(run.out(), "");
        sandbox.run(&format!("extract wow/_retail_ {key} -o out")).fails(status, cause);
    }
}

#[test]
fn every_command_that_reads_a_map_takes_it_from_the_install() {
    let sandbox = sandbox();
    for call in ["decode", "explain --at 9", "render -o -", "convert --to bfa -o -"] {
        let from_disk = sandbox.run(&format!("{call} island.wdl --expansion legion")).expect(0);
        let run = sandbox.run(&format!("{call} 9000001 --client wow/_retail_")).expect(0);
        assert!(run.0.stdout == from_disk.0.stdout && !run.err().contains("earliest"), "{call}");
    }
    sandbox
        .run(&format!("diff {ISLAND} island.wdl --client wow/_retail_"))
        .fails(0, "from the disk");
    // A file that the install cannot give is not taken from the disk instead.
    sandbox.write("b.txt", sample("island.wdl"));
    sandbox.run("decode b.txt --client wow/_retail_").fails(2, "not on disk");
    sandbox.run("decode ./b.txt --client wow/_retail_").expect(0);
}

#[test]
fn ls_extract_and_check_go_by_the_listfile_or_else_by_ids() {
    let sandbox = sandbox();
    let ls = |arguments| sandbox.run(&format!("ls wow/_retail_ {arguments}"));
    assert_eq!(ls("--json").expect(0).column("name"), ["1", "3", "4", "5", "9000001"]);
    ls("*.wdl").fails(2, "pass a --listfile");
    let size = sample("island.wdl").len();
    for pattern in ["*.wdl", "9000001", ISLAND] {
        let run = sandbox.run(&format!("ls wow/_retail_ {pattern} --json --listfile listfile.csv"));
        let name = ISLAND.to_lowercase();
        assert_eq!(
            run.json_lines(),
            [serde_json::json!({"name": name, "size": size, "fdid": 9_000_001})]
        );
    }
    sandbox.run("extract wow/_retail_ world --listfile listfile.csv -o out").expect(0);
    assert!(sandbox.read("out/world/maps/island/island.wdl") == sample("island.wdl"));

    let check = |arguments| sandbox.run(&format!("check --client wow/_retail_ {arguments}"));
    assert_has(&check("").expect(0).out(), "9000001: valid (wdl, legion, byte-exact)");
    // The overlay's copy hides the client's, even where that is known only by its id.
    sandbox.write("out/world/maps/island/island.wdl", &sample("island.wdl")[..20_000]);
    assert_eq!(check("--overlay out --json").expect(1).column("status"), ["undecodable"]);
}

#[test]
fn put_allots_an_id_to_a_path_that_is_new_to_the_install() {
    let sandbox = sandbox();
    sandbox.write("ids.csv", "");
    let put = |arguments| sandbox.run(&format!("put {arguments} --overlay mod --listfile ids.csv"));
    put("New/One.wdl island.wdl --client wow/_retail_").fails(0, "FileDataID 1000000000");
    put("a.txt keys.txt --client wow/_retail_").fails(0, "FileDataID 1,");
    put("new/two.wdl island.wdl --allot-id").expect(0);
    put("new/two.wdl island.wdl --allot-id").expect(0);
    put("new/three.wdl island.wdl").expect(0);
    assert_eq!(
        sandbox.read("ids.csv"),
        b"1000000000;new/one.wdl\n1;a.txt\n1000000001;new/two.wdl\n"
    );
    let cat = sandbox.run("cat 1000000001 --client wow/_retail_ --overlay mod --listfile ids.csv");
    assert!(cat.expect(0).0.stdout == sample("island.wdl"));
    sandbox.run("put a.txt keys.txt --overlay mod --allot-id").fails(2, "--listfile");
}

#[test]
fn a_file_that_is_not_downloaded_stops_no_other() {
    let sandbox = sandbox();
    sandbox.run("extract wow/_retail_ 2 1 -o out").fails(2, "FileDataID 2: not on disk");
    assert_eq!(sandbox.read("out/1"), b"english");
    let check = sandbox.run("check --client wow/_retail_ 2 9000001").expect(2);
    assert_has(&check.out(), "9000001: valid");
    assert_has(&(check.out() + &check.err()), "/2: ");
    sandbox.write("names.csv", "2;maps/b.wdl\n3;c.txt");
    sandbox.run("ls wow/_retail_ maps --listfile names.csv").fails(0, "maps/b.wdl: not on disk");
    let encrypted = sandbox.run("ls wow/_retail_ 3 --listfile names.csv").expect(0);
    assert_eq!(encrypted.out().trim(), "6  c.txt");
}

#[test]
fn check_reports_a_damaged_file_that_has_no_name() {
    let sandbox = Sandbox::with_samples();
    let mut blob = Blob::of(&[plain(&sample("island.wdl"))]);
    blob.bytes[20] ^= 1;
    let sound = File::new(1, "", sample("valley.wld"));
    let damaged = File::new(2, "", sample("island.wdl")).stored(blob);
    write(&sandbox.path("wow"), &[Install::new(Form::V2, [sound, damaged])]);
    assert_has(&sandbox.run("check --client wow").expect(1).out(), "damaged");
}
