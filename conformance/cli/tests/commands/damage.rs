//! Damage never becomes a clean result, and what cannot be read is never taken for absent.

use worldcodec::wdl::{Expansion, Wdl};

use crate::build::isle;
use crate::build::land::{Land, chunk};
use crate::mpq_builder::{Builder, Member};
use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs, sample};

const MAP: &str = "Isle/Isle.wdl";

fn built() -> (Sandbox, Vec<u8>) {
    let sandbox = isle();
    sandbox.run("build Isle -o Isle/Isle.wdl").expect(0);
    let whole = sandbox.read(MAP);
    (sandbox, whole)
}

#[test]
fn a_damaged_map_is_changed_only_by_force_and_each_tile_is_then_a_loss() {
    let (sandbox, whole) = built();
    std::fs::remove_file(sandbox.path("Isle/Isle_40_40.adt")).unwrap();
    let stale = [&whole[..12], &chunk("XTRA", b"moved"), &whole[12..]].concat();
    let cut = whole[..whole.len() - 1098 - 40].to_vec();
    for (damaged, call) in [
        (&stale, "build Isle"),
        (&cut, "build Isle"),
        (&cut, "move Isle/Isle.wdl --east 1"),
        (&cut, "convert Isle/Isle.wdl --to legion"),
    ] {
        sandbox.write(MAP, damaged);
        sandbox.run(&format!("{call} -o {MAP}")).fails(1, "a damaged file is not changed unasked");
        assert!(sandbox.read(MAP) == *damaged, "{call}");
        let said = sandbox.run(&format!("{call} -o {MAP} --force")).expect(0).err();
        assert!(
            said.lines().any(|it| it.starts_with("loss: ") && it.contains("tile (40, 40)")),
            "{said}"
        );
    }
}

#[test]
fn an_output_that_no_longer_looks_like_a_map_is_not_built_over() {
    let (sandbox, mut bytes) = built();
    bytes[..512].fill(0);
    sandbox.write(MAP, &bytes);
    sandbox
        .run(&format!("build Isle -o {MAP}"))
        .fails(1, "would lose its tiles, which cannot be read");
    assert!(sandbox.read(MAP) == bytes);
    sandbox.run(&format!("build Isle -o {MAP} --force")).fails(0, "loss: Isle/Isle.wdl: ");
}

#[test]
fn encode_says_which_damaged_tiles_an_edit_gives_up() {
    let (sandbox, whole) = built();
    sandbox.write("cut.wdl", &whole[..whole.len() - 1098 - 40]);
    let mut json = sandbox.decode("cut.wdl");
    json["tiles"][0]["x"] = 31.into();
    sandbox
        .pipe(json.to_string().as_bytes(), "encode - -o new.wdl")
        .fails(0, "loss: new.wdl: tile (40, 40)");
}

#[test]
fn a_half_downloaded_patch_is_an_error_that_names_it() {
    let sandbox = Sandbox::new();
    let archive =
        |content: &str| Builder::listing([Member::new("a.txt", content.repeat(40), 0)]).bytes();
    sandbox.write("wow/Data/common.MPQ", archive("old"));
    let whole = archive("new");
    for zeroed in [whole.len() / 2..whole.len(), 24..32] {
        let mut bytes = whole.clone();
        bytes[zeroed].fill(0);
        sandbox.write("wow/Data/patch.MPQ", bytes);
        for call in ["cat a.txt --client wow", "ls wow", "extract wow -o out"] {
            assert!(!sandbox.run(call).fails(1, "patch.MPQ").out().contains("old"));
        }
    }
}

#[test]
fn a_companion_that_cannot_be_read_fails_a_check_that_denies_what_it_would_show() {
    for name in ["Isle/Isle.wdt", "Isle/Isle_30_30.adt"] {
        let (sandbox, _) = built();
        sandbox.write("Isle/Isle_30_30.adt", Land::flat(90.0).bytes());
        let bytes = sandbox.read(name);
        sandbox.write(name, &bytes[..bytes.len() - 9]);
        for denied in ["warnings", "wdl.stale-terrain"] {
            let out = sandbox.run(&format!("check {MAP} --deny {denied}")).expect(1).out();
            assert_has(&out, "error[file.unreadable-companion]");
        }
    }
}

#[test]
fn every_block_of_a_texture_is_checked_and_so_is_its_format() {
    let sandbox = Sandbox::new();
    let with = |texture: Vec<u8>| {
        pfs(&[("canvas.bmp", texture), ("a.wld", valley::models().encode().unwrap())])
    };
    sandbox.write("png.s3d", with(b"\x89PNG\r\n\x1A\n".to_vec()));
    assert_has(&sandbox.run("check png.s3d --deny warnings").expect(1).out(), "this is a PNG");

    let mut rng = fastrand::Rng::with_seed(1);
    let mut archive = with(
        b"BM".iter().copied().chain(std::iter::repeat_with(|| rng.u8(..)).take(30_000)).collect(),
    );
    archive[25_000] ^= 1;
    sandbox.write("torn.s3d", archive);
    assert_has(&sandbox.run("check torn.s3d").expect(1).out(), "torn.s3d/canvas.bmp: undecodable");
}

#[test]
fn a_fragment_that_the_header_does_not_count_is_an_error() {
    let (sandbox, mut bytes) = (Sandbox::new(), sample("valley.wld"));
    bytes[8] -= 1;
    sandbox.write("a.wld", bytes);
    assert_has(&sandbox.run("check a.wld").expect(1).out(), "but 1 more follows");
}

#[test]
fn a_damaged_file_is_stored_only_by_force() {
    let sandbox = Sandbox::new();
    let map = Wdl::new(Expansion::Wotlk).encode().unwrap();
    sandbox.write("in/a.wdl", &map);
    sandbox.run("pack in -o a.mpq").expect(0);
    sandbox.write("in/a.wdl", &map[..100]);
    for call in ["pack in -o b.mpq", "put a.mpq/a.wdl in/a.wdl", "put a.wdl in/a.wdl --overlay mod"]
    {
        let before = sandbox.files();
        sandbox.run(call).fails(1, "the change would leave the file with this error");
        assert!(sandbox.files() == before, "{call}");
        sandbox.run(&format!("{call} --force")).fails(0, "written, but invalid");
    }
}

#[test]
fn a_file_whose_later_part_is_zeros_is_not_fixed_into_a_clean_one() {
    let sandbox = Sandbox::new();
    for (name, from, rule) in
        [("island.wdl", 4096, "wdl.zero-tail"), ("valley.wld", 400, "wld.zeroed")]
    {
        let mut bytes = sample(name);
        bytes[from..].fill(0);
        sandbox.write(name, bytes);
        sandbox.run(&format!("fix {name} -o {name}")).expect(0);
        assert_has(&sandbox.run(&format!("check {name} --deny warnings")).expect(1).out(), rule);
    }
}
