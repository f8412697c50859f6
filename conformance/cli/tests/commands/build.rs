#[path = "../../../../codec/tests/common/land.rs"]
#[allow(dead_code, reason = "shared with other test binaries")]
pub mod land;

use worldcodec::wdl::Wdl;

use self::land::{Land, buildings, chunk, objects_file, wdt};
use crate::mpq_builder::{Builder, Member};
use crate::support::{Run, Sandbox, assert_has};

pub fn isle() -> Sandbox {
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
    assert_has(&run.fails(0, "kept 1").err(), "left the sea in 1");
}

#[test]
fn on_any_failure_nothing_is_written() {
    let sandbox = isle();
    sandbox.run(BUILD).expect(0);
    let before = sandbox.read("Isle/Isle.wdl");
    sandbox.write("cut.wdl", &before[..17_000]);
    sandbox.run("build Isle -o cut.wdl").fails(1, "would lose its tiles, which cannot be read");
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
        sandbox.run("pack . -o all.mpq --force").expect(0);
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

fn places(sandbox: &Sandbox, map: &str) -> Vec<(u8, u8)> {
    Wdl::decode(&sandbox.read(map)).unwrap().tiles().map(|(place, _)| place).collect()
}

/// An archive of these files of the sandbox's `Isle`, where the game has them.
fn archive(sandbox: &Sandbox, names: &[&str]) -> Vec<Member> {
    let member = |name| {
        Member::new(format!(r"World\Maps\Isle\{name}"), sandbox.read(&format!("Isle/{name}")), 0)
    };
    names.iter().map(member).collect()
}

#[test]
fn a_mod_of_one_tile_keeps_the_rest_of_the_clients_map() {
    let sandbox = isle();
    sandbox.run(&format!("{BUILD} --buildings")).expect(0);
    sandbox.write(
        "wow/Data/lichking.MPQ",
        Builder::new(archive(&sandbox, &["Isle.wdt", "Isle.wdl"])).bytes(),
    );
    sandbox.write("mod/World/Maps/Isle/Isle_40_40.adt", Land::flat(9.0).bytes());
    for call in ["mod/World/Maps/Isle --client wow", "World/Maps/Isle --client wow --overlay mod"] {
        sandbox.write("out.wdl", "");
        sandbox
            .run(&format!("build {call} -o out.wdl"))
            .fails(0, "made 1 tile from the terrain, kept 1");
        let mut expected = sandbox.decode("Isle/Isle.wdl");
        expected["tiles"][1]["outer"] = [[9; 17]; 17].into();
        expected["tiles"][1]["inner"] = [[9; 16]; 16].into();
        assert_eq!(sandbox.decode("out.wdl"), expected);
    }
    // One that was built without the client gets the tiles that it lacks.
    sandbox.run("build mod/World/Maps/Isle -o short.wdl").expect(0);
    sandbox.run("build mod/World/Maps/Isle -o short.wdl --client wow").fails(0, "filled in 1");
    assert_eq!(sandbox.decode("short.wdl"), sandbox.decode("out.wdl"));
}

#[test]
fn the_tiles_of_an_archive_without_a_list_are_asked_for_by_key() {
    let sandbox = isle();
    let base = archive(&sandbox, &["Isle.wdt", "Isle_30_30.adt", "Isle_40_40.adt"]);
    sandbox.write("wow/Data/lichking.MPQ", Builder::new(base).bytes());
    sandbox.write(
        "wow/Data/patch.MPQ",
        Builder::listing(archive(&sandbox, &["Isle_30_30.adt"])).bytes(),
    );
    sandbox.run("build World/Maps/Isle --client wow -o out.wdl").fails(0, "made 2 tiles");
}

#[test]
fn tiles_without_names_are_found_by_the_ids_in_the_wdt() {
    use crate::casc::builder::{File, Form, Install, write};

    let mut ids = vec![0; 4096 * 32];
    ids[32 * (64 * 30 + 31)..][..8].copy_from_slice(&[11, 0, 0, 0, 12, 0, 0, 0]);
    let files = [
        File::new(
            10,
            "world/maps/isle/isle.wdt",
            [wdt(0, &[(31, 30)]), chunk("MAID", &ids)].concat(),
        ),
        File::new(11, "", Land::flat(4.0).bytes()),
        File::new(12, "", objects_file(&buildings(&[("77", 1, 2000.0)]))),
    ];
    let sandbox = Sandbox::new();
    write(&sandbox.path("wow"), &[Install::new(Form::V2, files)]);
    let run = sandbox.run("build World/Maps/Isle --buildings -o out.wdl --client wow");
    run.fails(0, "made 1 tile from the terrain, took 1 building");
    assert_eq!(places(&sandbox, "out.wdl"), [(31, 30)]);
}

#[test]
fn an_edge_is_the_same_in_both_tiles_where_the_sea_ends_there() {
    let sandbox = Sandbox::new();
    let (dry, wet) = (Land::flat(-515.0), Land::flat(-515.0).under(0..256, 2, 0.0));
    for (name, land) in [("1_1", &wet), ("2_1", &dry), ("1_2", &dry), ("2_2", &dry)] {
        sandbox.write(format!("Isle/Isle_{name}.adt"), land.bytes());
    }
    for gone in ["", "1_1", "2_1"] {
        _ = std::fs::remove_file(sandbox.path(format!("Isle/Isle_{gone}.adt")));
        sandbox.run(&format!("{BUILD} --water")).expect(0);
        sandbox.run("check Isle --deny warnings").expect(0);
        assert_eq!(sandbox.decode("Isle/Isle.wdl")["tiles"][0]["outer"][8][8], 0);
    }
}

#[test]
fn a_building_is_renewed_with_its_tile() {
    let sandbox = isle();
    let lengths_after = |objects: &[(&str, u32, f32)]| {
        sandbox.write(
            "Isle/Isle_30_30.adt",
            Land { objects: buildings(objects), ..Land::flat(5.0) }.bytes(),
        );
        sandbox.run(&format!("{BUILD} --buildings")).expect(0);
        let map = Wdl::decode(&sandbox.read("Isle/Isle.wdl")).unwrap();
        Vec::from_iter(
            map.wmo_placements
                .iter()
                .map(|it| (it.unique_id, it.extents.max[2] - it.extents.min[2])),
        )
    };
    assert_eq!(
        lengths_after(&[("keep.wmo", 1, 1500.0), ("wall.wmo", 2, 1200.0)]),
        [(1, 1500.0), (2, 1200.0)]
    );
    assert_eq!(lengths_after(&[("wall.wmo", 2, 1300.0)]), [(2, 1300.0)]);
    assert_eq!(lengths_after(&[]), []);
}

#[test]
fn eight_builds_at_once_bring_eight_tiles() {
    let sandbox = Sandbox::new();
    (0..8).for_each(|x| sandbox.write(format!("{x}/Isle_{x}_0.adt"), Land::flat(1.0).bytes()));
    let build = |x| sandbox.command(&format!("build {x} -o Isle.wdl")).spawn().unwrap();
    for child in Vec::from_iter((0..8).map(build)) {
        Run(child.wait_with_output().unwrap()).expect(0);
    }
    assert_eq!(places(&sandbox, "Isle.wdl").len(), 8);
}

#[test]
fn a_wdt_of_nothing_but_a_version_is_not_taken_for_a_cut_map() {
    let sandbox = isle();
    sandbox.run(BUILD).expect(0);
    sandbox.write("Isle/Isle_lgt.wdt", chunk("MVER", &[20, 0, 0, 0]));
    sandbox.run("check Isle --deny warnings").expect(0);
}
