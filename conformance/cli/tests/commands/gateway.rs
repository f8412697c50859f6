use crate::support::{Sandbox, assert_has, sample};

#[test]
fn put_wins_over_the_client_and_leaves_it_alone() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("client/World/Maps/Island/Island.wdl", "old");
    let cat = "cat 9000001 --client client --overlay mod --listfile listfile.csv";
    assert_eq!(sandbox.run(cat).fails(0, "note: mod: there is no such overlay").out(), "old");

    let run = sandbox.run(r"put WORLD\Maps\Island\Island.wdl island.wdl --overlay mod").expect(0);
    assert_has(&run.out().replace('\\', "/"), "mod/world/maps/island/island.wdl\n");
    assert!(sandbox.run(cat).expect(0).0.stdout == sample("island.wdl"));
    assert_eq!(sandbox.read("client/World/Maps/Island/Island.wdl"), b"old");
}

#[test]
fn bad_keys_are_the_callers_fault() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("client/a.txt", "a");
    sandbox.run("cat b.txt --client client").fails(2, "b.txt");
    sandbox.run("cat 9000001 --client client").fails(2, "listfile");
    sandbox.run("cat a.txt --client gone").fails(2, "gone");
    sandbox.run("cat a.txt --client client --overlay island.wdl").fails(2, "not a folder");
    sandbox.run("put ../out.wdl island.wdl --overlay mod").expect(2);
    assert!(!sandbox.path("out.wdl").exists());
}

#[test]
fn an_mpq_member_is_read_and_written_by_its_path() {
    let sandbox = Sandbox::with_samples();
    let archive = include_bytes!("../../../../fuzz/seeds/mpq/v1-zlib.mpq");
    sandbox.write("a.mpq", archive);
    sandbox.run("put isle.txt a.mpq/World/Isle.txt --overlay mod").expect(0);
    assert!(sandbox.read("mod/isle.txt").starts_with(b"sand"));
    sandbox.run("convert island.wdl --to bfa -o a.mpq/a.wdl").fails(0, "added as a new member");
    assert_has(&sandbox.run("check a.mpq").expect(0).out(), "a.mpq/a.wdl: valid");
    sandbox.run("decode island.wdl -o a.mpq/A.wdl").fails(2, "this is a WDL file");
}

#[test]
fn cat_notes_an_archive_that_is_in_no_load_order() {
    let sandbox = Sandbox::new();
    sandbox.write("wow/Data/common.MPQ", include_bytes!("../../../../fuzz/seeds/mpq/v1-zlib.mpq"));
    sandbox.write("wow/Data/patch-Glen.MPQ", "never opened");
    let run = sandbox.run("cat World/Isle.txt --client wow");
    assert!(run.fails(0, "patch-Glen.MPQ is in no load order").out().starts_with("sand"));
}
