#[path = "../../../../codec/tests/common/land.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
pub mod land;

use self::land::{Land, buildings, wdt};
use crate::support::{Sandbox, assert_has};

fn isle() -> Sandbox {
    let sandbox = Sandbox::new();
    let objects = buildings(&[("keep.wmo", 1, 1500.0), ("hut.wmo", 2, 30.0)]);
    sandbox.write("Isle/Isle.wdt", wdt(0, &[(30, 30), (40, 40)]));
    sandbox.write("Isle/Isle_30_30.adt", Land { objects, ..Land::flat(5.0) }.bytes());
    sandbox.write("Isle/Isle_40_40.adt", Land::flat(-8.0).under(0..256, 2, 0.0).bytes());
    sandbox
}

const BUILD: &str = "build Isle -o Isle/Isle.wdl";

#[test]
fn a_stale_horizon_is_found_and_renewed() {
    let sandbox = isle();
    let note = sandbox.run(&format!("{BUILD} --buildings --water")).expect(0).err();
    assert_has(&note, "made 2 tiles from the terrain, took 1 building; for wotlk");
    sandbox.run("check Isle --deny warnings").expect(0);
    let mut expected = sandbox.decode("Isle/Isle.wdl");
    assert_eq!(expected["tiles"][1]["outer"][0][0], 0);

    std::fs::remove_file(sandbox.path("Isle/Isle_40_40.adt")).unwrap();
    sandbox.write("Isle/Isle_30_30.adt", Land::flat(45.0).bytes());
    assert_has(&sandbox.run("check Isle").expect(0).out(), "(30, 30); the worst difference is 40");
    assert_has(&sandbox.run(BUILD).expect(0).err(), "made 1 tile from the terrain, kept 1");
    sandbox.run("check Isle --deny warnings").expect(0);
    expected["tiles"][0]["outer"] = [[45; 17]; 17].into();
    expected["tiles"][0]["inner"] = [[45; 16]; 16].into();
    assert_eq!(sandbox.decode("Isle/Isle.wdl"), expected);

    let based = sandbox.run("build Isle --base Isle/Isle.wdl -o -").expect(0);
    assert!(based.0.stdout == sandbox.read("Isle/Isle.wdl"));
    sandbox.run(&format!("{BUILD} --fresh")).fails(0, "lacks 1 tile that the WDT has: (40, 40)");
}

#[test]
fn the_output_takes_the_expansion_that_is_named() {
    let sandbox = isle();
    for (expansion, size) in [("vanilla", 18600), ("legion", 18712), ("3.3.5a", 18704)] {
        sandbox.run(&format!("{BUILD} --expansion {expansion}")).expect(0);
        assert_eq!(sandbox.read("Isle/Isle.wdl").len(), size, "{expansion}");
    }
    let call = format!("{BUILD} --expansion bfa --buildings=20");
    sandbox.run(&call).fails(1, "pass a --listfile that has it");
    sandbox.write("ids.csv", "5;keep.wmo\n6;hut.wmo\n");
    sandbox.run(&format!("{call} --listfile ids.csv")).fails(0, "took 2 buildings");
}

#[test]
fn terrain_and_base_can_come_from_a_client() {
    let sandbox = isle();
    sandbox.run("build isle --client . -o Isle/Isle.wdl --water").expect(0);
    sandbox.write("mod/isle_40_40.adt", Land::flat(-9.0).under(0..256, 2, 0.0).bytes());
    let run = sandbox.run("build mod --client . --base isle/isle.wdl -o out.wdl");
    assert_has(&run.fails(0, "kept 1").err(), "1 tile had the sea; --water keeps it");
}

#[test]
fn on_any_failure_nothing_is_written() {
    let sandbox = isle();
    sandbox.run(BUILD).expect(0);
    let before = sandbox.read("Isle/Isle.wdl");
    sandbox.write("cut.wdl", &before[..17_000]);
    sandbox.run("build Isle -o cut.wdl").fails(1, "--fresh builds without it");
    sandbox.run("build . -o new.wdl").fails(2, ".adt in this folder; name one such as .");

    sandbox.write("Isle/Isle_30_30.adt", Land::flat(9.0).bytes());
    sandbox.write("Isle/Isle_40_40.adt", &Land::flat(0.0).bytes()[..5000]);
    for call in [BUILD, "build Isle -o new.wdl"] {
        sandbox.run(call).fails(1, "Isle_40_40.adt: offset 4404: chunk \"MCNK\"");
    }
    assert!(sandbox.read("Isle/Isle.wdl") == before && !sandbox.path("new.wdl").exists());
}

#[test]
fn another_maps_wdl_is_found_without_a_wdt_and_under_its_own_name() {
    let sandbox = isle();
    sandbox.write("Reef/Reef_1_2.adt", Land::flat(1.0).bytes());
    sandbox.run("build Reef -o Isle/Reef.wdl").expect(0);
    let assert_warns = |words| {
        sandbox.run("pack . -o all.mpq").expect(0);
        for place in ["Isle", "all.mpq"] {
            assert_has(&sandbox.run(&format!("check {place}")).expect(0).out(), words);
        }
    };
    assert_warns("has 1 tile that the WDT lacks: (1, 2); that is Isle.wdt");

    sandbox.run(BUILD).expect(0);
    sandbox.run("check Isle --deny warnings").expect(0);
    std::fs::rename(sandbox.path("Isle/Reef.wdl"), sandbox.path("Isle/Isle.wdl")).unwrap();
    std::fs::remove_file(sandbox.path("Isle/Isle.wdt")).unwrap();
    assert_warns("lacks 2 tiles that have an ADT here: (30, 30), (40, 40)");
}

#[test]
fn a_wdl_whose_name_differs_only_in_case_is_renewed() {
    let sandbox = isle();
    sandbox.run(BUILD).expect(0);
    std::fs::remove_file(sandbox.path("Isle/Isle_40_40.adt")).unwrap();
    sandbox.run("build Isle -o Isle/ISLE.wdl").fails(0, "kept 1; for wotlk");
    assert_eq!(sandbox.path("Isle").read_dir().unwrap().count(), 3);
}
