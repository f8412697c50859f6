use crate::support::{Sandbox, assert_has, sample};

#[test]
fn buildings_cross_legion_through_the_listfile() {
    let sandbox = Sandbox::with_samples();
    let run = sandbox
        .run("convert island.wdl --from legion --to wotlk -o old.wdl --listfile listfile.csv");
    assert_has(&run.expect(0).err(), "loss: legion to wod, doodads: ");
    sandbox.run("check old.wdl --expansion wotlk").expect(0);
    assert_eq!(sandbox.decode("old.wdl")["wmo_paths"][0], r"world\wmo\island\hut.wmo");

    sandbox
        .run("convert old.wdl --from 3.3.5a --to tww -o new.wdl --listfile listfile.csv")
        .expect(0);
    sandbox.run("check new.wdl --expansion tww").expect(0);
    assert_eq!(sandbox.decode("new.wdl")["lod_wmos"][4]["name_id"], 9_000_003);
}

#[test]
fn an_unresolved_building_fails_unless_it_may_be_dropped() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("huts.csv", "9000002;world/wmo/island/hut.wmo\n");
    let command = "convert island.wdl --to wod -o out.wdl --listfile huts.csv";
    sandbox.run(command).fails(1, "lod_wmos[4]").fails(1, "--drop-unresolved");
    assert!(!sandbox.path("out.wdl").exists());
    let run = sandbox.run(&format!("{command} --drop-unresolved")).expect(0);
    assert_has(&run.err(), "dropped the building with unique_id 5");
    assert_eq!(sandbox.decode("out.wdl")["wmo_placements"].as_array().unwrap().len(), 4);
}

#[test]
fn strict_refuses_only_a_loss() {
    let sandbox = Sandbox::with_samples();
    let run =
        sandbox.run("convert island.wdl --to wod -o island.wdl --listfile listfile.csv --strict");
    run.fails(1, "loss: ").fails(1, "--strict");
    assert!(sandbox.read("island.wdl") == sample("island.wdl"));
    let run = sandbox.run("convert island.wdl --from legion --to bfa -o - --strict").expect(0);
    assert!(run.0.stdout == sample("island.wdl") && run.err().is_empty());
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("convert valley.wld --to wod -o out").fails(1, "only WDL converts; this is WLD");
    sandbox.run("convert island.wdl --to wrath2 -o out").fails(2, "wotlk");
    sandbox.run("convert island.wdl --to wod -o out --listfile gone.csv").fails(2, "gone.csv");
    sandbox.run("convert island.wdl --to bfa -o gone/out.wdl").fails(2, "gone/out.wdl");
}

#[test]
fn an_invalid_map_needs_force_and_is_then_said_to_be_so() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("island.wdl", "odd.wdl", |map| map["version"] = 17.into());
    sandbox.run("convert odd.wdl --to bfa -o out.wdl").fails(1, "is 17, not 18");
    assert!(!sandbox.path("out.wdl").exists());
    sandbox
        .run("convert odd.wdl --to bfa -o out.wdl --force")
        .fails(0, "out.wdl: written, but invalid");
}
