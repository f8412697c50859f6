//! `ls`, `cat`, `extract`, `put`, `rm`, `pack` and `check --client`.

use std::fs;

use crate::support::{Run, Sandbox, assert_has, sample};

fn names(sandbox: &Sandbox, source: &str) -> Vec<String> {
    sandbox.run(&format!("ls --json {source}")).expect(0).column("name")
}

/// A Wrath install whose patch mends one map, breaks another and adds a third.
fn install() -> Sandbox {
    let sandbox = Sandbox::with_samples();
    sandbox.run("convert island.wdl --to wotlk --listfile listfile.csv -o map.wdl").expect(0);
    let map = sandbox.read("map.wdl");
    for (path, bytes) in [
        ("base/World/Maps/A/A.wdl", &map[..100]),
        ("base/World/Maps/B/B.wdl", &map),
        ("base/readme.txt", b"hello"),
        ("patch/world/maps/a/a.wdl", &map),
        ("patch/world/maps/b/b.wdl", &map[..100]),
        ("patch/world/maps/c/c.wdl", &map),
    ] {
        sandbox.write(path, bytes);
    }
    fs::create_dir_all(sandbox.path("wow/Data")).unwrap();
    sandbox.run("pack base -o wow/Data/lichking.MPQ --force").expect(0);
    sandbox.run("pack patch -o wow/Data/patch-4.MPQ --force").expect(0);
    sandbox
}

#[test]
fn members_are_packed_listed_put_read_removed_and_extracted() {
    for archive in ["a.s3d", "a.MPQ", "a.pak"] {
        let sandbox = Sandbox::new();
        let run = |call: &str| sandbox.run(&call.replace('@', archive));
        sandbox.write("in/grass.bmp", "grass");
        sandbox.write("in/empty", "");
        sandbox.write("in/.git/HEAD", "litter");
        let packed = run("pack in -o @").fails(0, ".git: left out");
        assert_eq!(packed.out(), format!("{archive}: 2 files, 5 bytes\n"));
        let listed = run("ls @").fails(0, "2 files, 5 bytes");
        assert_eq!(listed.out(), "         0  empty\n         5  grass.bmp\n");

        run("put @/gras.bmp in/empty").fails(0, "added as a new member, beside grass.bmp");
        sandbox.pipe(b"moss", &format!("put {archive}/GRASS.bmp -")).fails(0, "replaced");
        assert_eq!(run("cat @/grass.bmp").expect(0).out(), "moss");
        assert_eq!(names(&sandbox, &format!("{archive} *.BMP")), ["gras.bmp", "grass.bmp"]);

        let before = sandbox.read(archive);
        run("rm @/empty @/grasss.bmp").fails(2, "the nearest is grass.bmp");
        assert_eq!(sandbox.read(archive), before);
        run("rm @/empty @/GRAS.bmp").expect(0);
        assert_eq!(run("extract @ -o out").expect(0).out(), "out: 1 file, 4 bytes\n");
        assert_eq!(sandbox.read("out/grass.bmp"), b"moss");
    }
}

#[test]
fn a_call_that_names_no_member_says_what_it_needs() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("in/deep/a.bmp", "a");
    sandbox.write("twins/a.bmp", "a");
    sandbox.write("twins/A.bmp", "A");
    sandbox.write("posing.mpq", sample("valley.s3d"));
    for (call, words) in [
        ("cat valley.s3d", "name a member"),
        ("rm island.wdl", "name a member"),
        ("put valley.s3d island.wdl", "or an --overlay"),
        ("put new.mpq/a.wdl island.wdl", "new.mpq: there is no such archive"),
        ("put island.wdl/a.wdl island.wdl", "neither a folder nor an archive"),
        ("ls valley.s3d *.png", "no file matches *.png"),
        ("ls valley.s3d light.wld", "the nearest is lights.wld"),
        ("ls valley.s3d --locale deDE", "--locale is for an install"),
        ("pack in -o a.zip", "ends in .mpq"),
        ("pack in -o valley.s3d", "without folders"),
        ("pack in -o posing.mpq", "this is an archive"),
        ("pack in -o a.mpq --expansion legion", "loads no MPQ"),
        ("pack gone -o a.mpq", "gone"),
    ] {
        sandbox.run(call).fails(2, words);
    }
    if sandbox.read("twins/a.bmp") == b"a" {
        sandbox.run("pack twins -o a.mpq").fails(2, "differ only in letter case");
    }
    assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));
    assert!(!sandbox.path("a.mpq").exists());
}

#[test]
fn writers_into_one_archive_lose_no_member() {
    let sandbox = Sandbox::new();
    sandbox.write("in/0", "x");
    for archive in ["a.mpq", "a.s3d"] {
        sandbox.run(&format!("pack in -o {archive}")).expect(0);
        let put = |n| sandbox.command(&format!("put {archive}/{n} in/0")).spawn().unwrap();
        for child in Vec::from_iter((1..10).map(put)) {
            Run(child.wait_with_output().unwrap()).expect(0);
        }
        assert_eq!(names(&sandbox, archive).concat(), "0123456789");
    }
}

#[test]
fn an_install_is_listed_and_extracted_by_its_winning_copies() {
    let sandbox = install();
    let maps = ["world/maps/a/a.wdl", "world/maps/b/b.wdl", "world/maps/c/c.wdl"];
    assert_eq!(names(&sandbox, "wow *.wdl"), maps);
    assert_eq!(names(&sandbox, r"--client wow WORLD\Maps"), maps);
    sandbox.write("mod/new.txt", "new");
    assert_eq!(names(&sandbox, "wow --overlay mod *.txt"), ["new.txt", "readme.txt"]);

    sandbox.run("extract wow world/maps/a readme.txt -o out").expect(0);
    assert!(sandbox.read("out/world/maps/a/a.wdl") == sandbox.read("map.wdl"));
    let run = sandbox.run("extract wow -o small --max-size 1K").fails(1, "--max-size raises");
    assert_eq!(run.out(), "small: 2 files, 105 bytes; 2 failed\n");
    sandbox.run("extract wow -o wow/Data/out").fails(2, "is a client's data");
}

#[test]
fn check_audits_the_copies_that_the_game_would_load() {
    let sandbox = install();
    let lacking = "error[wdl.missing-wmo] offset 85, wmo_paths[0]: the install has no";
    for path in ["World/Maps/A/A.wdl", "./map.wdl"] {
        assert_has(&sandbox.run(&format!("check --client wow {path}")).expect(1).out(), lacking);
    }
    sandbox.write("mod/World/Maps/D/D.wdl", sandbox.read("map.wdl"));
    ["Hut", "Lighthouse"]
        .iter()
        .for_each(|it| sandbox.write(format!("mod/World/wmo/Island/{it}.wmo"), ""));
    sandbox.run("check --client wow ./mod").expect(0);
    fs::remove_dir_all(sandbox.path("mod/World/Maps")).unwrap();
    sandbox.run("pack mod -o wow/Data/patch-5.MPQ").expect(0);

    let run = sandbox.run("check --client wow").expect(1);
    assert_has(&run.out(), "wow/world/maps/a/a.wdl: valid (wdl, wotlk, byte-exact)");
    assert_has(&run.out(), "wow/world/maps/b/b.wdl: undecodable");
    assert_has(&run.out(), "3 files: 2 valid, 0 invalid, 1 undecodable");

    assert_has(&sandbox.run("check --client wow World/Maps/C/C.wdl").expect(0).out(), "1 file: ");
    sandbox.write("ids.csv", "7;world/maps/b/b.wdl");
    let run = sandbox.run("check --client wow 7 ./map.wdl --listfile ids.csv").expect(1);
    assert_has(&run.out(), "2 files: 1 valid, 0 invalid, 1 undecodable");
    sandbox.run("check --client wow World/Maps/Gone").fails(2, "no file matches World/Maps/Gone");

    sandbox.run("put World/Maps/B/B.wdl map.wdl --overlay mod").expect(0);
    assert_has(
        &sandbox.run("check --client wow --overlay mod").expect(0).out(),
        "3 files: 3 valid",
    );
}

#[test]
fn a_clients_own_archives_are_never_written() {
    let sandbox = install();
    let base = sandbox.read("wow/Data/lichking.MPQ");
    for own in ["lichking.MPQ", "patch-3.MPQ", "enUS/locale-enUS.MPQ", "wow-update-base-15595.MPQ"]
    {
        let path = format!("wow/Data/{own}");
        sandbox.write(&path, &base);
        for call in ["put @/a.wdl map.wdl", "rm @/readme.txt", "pack patch -o @"] {
            sandbox.run(&call.replace('@', &path)).fails(2, "the client's own archives");
        }
        assert!(sandbox.read(&path) == base);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("wow/Data/lichking.MPQ", sandbox.path("link.mpq")).unwrap();
        sandbox.run("rm link.mpq/readme.txt").fails(2, "the client's own archives");
    }
    for other in ["wow/Data/patch-Z.MPQ", "wow/Data/wow-update-base-15596.MPQ", "lichking.MPQ"] {
        sandbox.write(other, &base);
        sandbox.run(&format!("rm {other}/readme.txt")).expect(0);
    }
}

#[test]
fn what_version_control_keeps_is_not_checked_compared_or_packed() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/.git/lfs/objects/abcd", &sample("island.wdl")[..20_000]);
    sandbox.write("mod/.gitattributes", "*.wdl -text");
    sandbox.run("pack mod -o patch.mpq").fails(2, "no file to pack");
    sandbox.write("mod/island.wdl", sample("island.wdl"));
    for call in ["check mod", "pack mod -o patch.mpq", "diff mod patch.mpq"] {
        sandbox.run(call).expect(0);
    }
}

#[test]
fn pack_says_when_the_client_would_not_load_the_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/a.txt", "a");
    sandbox.write("wow/Data/.keep", "");
    sandbox.run("pack mod -o wow/Data/common.MPQ").expect(0);
    assert_eq!(sandbox.run("pack mod -o wow/Data/patch-4.MPQ").expect(0).err(), "");
    sandbox.run("pack mod -o wow/Data/patch-mine.MPQ").fails(0, "patch-mine.MPQ");
}
