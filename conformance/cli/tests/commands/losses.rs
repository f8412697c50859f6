//! Archives and folders lose nothing unasked, on the way in or out.

use std::fs;

use crate::mpq_builder::{Builder, DELETION_MARKER, Member};
use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs, sample};

fn plain(name: impl AsRef<[u8]>, content: &str) -> Member {
    Member::new(name, content, 0)
}

fn german(name: &str, content: &str) -> Member {
    Member { locale: 0x407, ..plain(name, content) }
}

#[test]
fn names_in_any_encoding_come_back_from_a_folder_with_their_own_content() {
    let names: [&[u8]; 4] =
        [b"caf\xE9.txt", "café.txt".as_bytes(), b"\xB5\xD8\xCD\xBC\\a.txt", b"50%E9.txt"];
    let members = names.map(|name| plain(name, &name.escape_ascii().to_string()));
    let sandbox = Sandbox::new();
    sandbox.write("a.mpq", Builder::listing(members).bytes());
    assert_has(&sandbox.run("extract a.mpq -o out").expect(0).out(), "4 files");
    sandbox.run("pack out -o b.mpq").expect(0);
    sandbox.run("diff a.mpq b.mpq").expect(0);
    let list = sandbox.run("cat b.mpq/(listfile)").expect(0).0.stdout;
    for name in names {
        assert!(list.split(|it| b"\r\n".contains(it)).any(|line| line == name), "{name:?}");
    }
    assert_eq!(sandbox.read("out/caf%E9.txt"), br"caf\xe9.txt");
    assert_eq!(sandbox.read("out/café.txt"), br"caf\xc3\xa9.txt");
}

#[test]
fn what_a_folder_cannot_hold_fails_the_extraction_and_stops_the_pack() {
    let listed = |other: Member, list: &str| [plain("a", "a"), other, plain("(listfile)", list)];
    for (members, words) in [
        (listed(Member::new("gone", "", DELETION_MARKER), "a\ngone"), "the mark that deletes"),
        (listed(plain("secret", "s"), "a"), "the member"),
        (listed(german("a", "de"), "a"), "the member"),
    ] {
        let (sandbox, archive) = (Sandbox::new(), Builder::new(members).bytes());
        sandbox.write("a.mpq", &archive);
        assert_has(
            &sandbox.run("extract a.mpq -o out").expect(1).out(),
            "1 file, 1 byte; 1 failed",
        );
        sandbox.run("pack out -o a.mpq").fails(1, &format!("this would lose {words}"));
        assert!(sandbox.read("a.mpq") == archive);
        sandbox.run("pack out -o a.mpq --force").fails(0, "loss: a.mpq: ");
    }
}

#[test]
fn an_extraction_spares_hidden_files_and_edited_ones() {
    let sandbox = Sandbox::new();
    let members = [plain(r".git\config", "theirs"), plain("a", "theirs"), plain("b", "theirs")];
    sandbox.write("a.mpq", Builder::listing(members).bytes());
    [".git/config", "b"].iter().for_each(|name| sandbox.write(format!("mod/{name}"), "mine"));
    let before = sandbox.files();
    sandbox.run("extract a.mpq -o mod").fails(1, "b: this would lose its content");
    assert!(sandbox.files() == before);
    sandbox.run("extract a.mpq -o mod --force").fails(1, ".git/config: left out, as it is hidden");
    assert_eq!(
        ["a", "b", ".git/config"].map(|it| sandbox.read(&format!("mod/{it}"))),
        [&b"theirs"[..], b"theirs", b"mine"]
    );
    sandbox.run("extract a.mpq a b -o mod").expect(0);
}

#[cfg(unix)]
#[test]
fn a_pack_leaves_out_and_names_hidden_files_and_links_that_lead_outside() {
    let sandbox = Sandbox::new();
    ["mod/a", "mod/.env", "mod/.idea/x", "home/key"]
        .iter()
        .for_each(|name| sandbox.write(name, "x"));
    for (link, target) in [("mod/key", "../home/key"), ("mod/home", "../home"), ("mod/b", "a")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let said = sandbox.run("pack mod -o a.mpq").expect(0).err();
    [".env", ".idea", "key", "home"]
        .iter()
        .for_each(|name| assert_has(&said, &format!("mod/{name}: left out")));
    assert_eq!(sandbox.run("ls --json a.mpq").column("name"), ["a", "b"]);
}

#[test]
fn a_zone_is_replaced_only_by_force() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("notes.txt", "notes");
    sandbox.write("textures/grass.bmp", "BM");
    for call in ["put valley.s3d/valley.wld notes.txt", "pack textures -o valley.s3d"] {
        sandbox.write("valley.s3d", sample("valley.s3d"));
        sandbox.run(call).fails(1, "this would lose");
        assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));
        assert_has(
            &sandbox.run(&format!("{call} --force")).fails(0, "loss: valley.s3d").err(),
            "valley.wld",
        );
    }
}

#[test]
fn no_archive_is_written_that_the_size_limit_would_then_refuse() {
    let (sandbox, mut rng) = (Sandbox::with_samples(), fastrand::Rng::with_seed(1));
    sandbox.write("noise", Vec::from_iter(std::iter::repeat_with(|| rng.u8(..)).take(30_000)));
    sandbox.run("put valley.s3d/one noise --max-size 50K").expect(0);
    sandbox
        .run("put valley.s3d/two noise --max-size 50K")
        .fails(1, "the archive would be too large");
    sandbox.run("rm valley.s3d/one --max-size 50K").expect(0);
}

#[test]
fn a_copy_does_not_retexture_the_zone() {
    let sandbox = Sandbox::with_samples();
    let with = |colour| {
        let model = valley::model("TENT", "GRASS").encode().unwrap();
        pfs(&[("valley_obj.wld", model), ("grass.bmp", valley::texture(colour))])
    };
    sandbox.write("valley_obj.s3d", with([0, 99, 0]));
    sandbox.write("new.s3d", with([99, 0, 0]));
    let copy = "copy new.s3d tent --into valley_obj.s3d --replace";
    sandbox.run(copy).fails(1, "already has a different grass.bmp");
    sandbox.run(&format!("{copy} --force")).fails(0, "grass.bmp, which stays");
    assert!(sandbox.run("cat valley_obj.s3d/grass.bmp").0.stdout == valley::texture([0, 99, 0]));
}

#[test]
fn a_copy_that_was_killed_midway_is_reported_and_taken_back() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("extract valley_obj.s3d -o loose").expect(0);
    let before = sandbox.files();
    // As it is left after the texture has gone to its place, and before the WLD has.
    for (name, new) in [("canvas.bmp", b"BM".to_vec()), ("valley_obj.wld", sample("valley.wld"))] {
        sandbox.write(
            format!("loose/.worldcodec-undo/old/{name}"),
            sandbox.read(&format!("loose/{name}")),
        );
        sandbox.write(format!("loose/.worldcodec-undo/new/{name}"), new);
    }
    sandbox.write("loose/canvas.bmp", "BM");
    assert_has(&sandbox.run("check loose").expect(1).out(), "folder.interrupted-change");
    sandbox.run("fix loose/valley_obj.wld -o loose/valley_obj.wld").fails(0, "took back a change");
    assert!(sandbox.files() == before);
}

#[test]
fn members_of_several_archives_go_together_or_not_at_all() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("rm valley.s3d/lights.wld valley_obj.s3d/absent").expect(2);
    assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));
    sandbox
        .run("rm valley.s3d/lights.wld valley_obj.s3d/canvas.bmp")
        .fails(0, "there is no canvas.bmp");
}

#[test]
fn a_listfile_names_what_an_archive_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.mpq",
        Builder::new([Member::new(r"World\A.wdl", sample("island.wdl"), 0)]).bytes(),
    );
    for list in ["World\\A.wdl\r\nWorld\\B.wdl\r\n", "B\rWorld\\A.wdl", "1;World/A.wdl\n"] {
        sandbox.write("names.txt", list);
        let run = |call: &str| sandbox.run(&format!("{call} --listfile names.txt")).expect(0);
        assert_eq!(run("ls --json a.mpq").column("name"), ["World/A.wdl"]);
        assert_has(&run("check a.mpq").out(), "a.mpq/World/A.wdl: valid");
        run("extract a.mpq -o out");
        run("diff a.mpq out");
        fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn a_diff_sees_unlisted_members_and_the_copies_of_other_locales() {
    let sandbox = Sandbox::new();
    for hidden in [|content| plain("secret", content), |content| german("a", content)] {
        for (name, content) in [("one", "1"), ("same", "1"), ("two", "2")] {
            let members = [plain("a", "a"), hidden(content), plain("(listfile)", "a")];
            sandbox.write(format!("{name}.mpq"), Builder::new(members).bytes());
        }
        sandbox.run("diff one.mpq same.mpq").expect(0);
        assert_ne!(sandbox.run("diff one.mpq two.mpq").expect(1).out(), "");
    }
}

#[test]
fn files_of_different_sizes_are_not_read_to_be_compared() {
    let sandbox = Sandbox::new();
    for (name, len) in [("a/film", 2000), ("b/film", 2001)] {
        sandbox.write(name, vec![0; len]);
    }
    // Either one is past this limit.
    assert_eq!(sandbox.run("diff a b --max-size 1K --json").expect(1).column("kind"), ["changed"]);
}

#[test]
fn put_replaces_what_the_game_reads_or_says_what_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("new", "new");
    sandbox.write("a.mpq", Builder::listing([plain("dir/a", "old")]).bytes());
    sandbox.run("put a.mpq/dir/a new").fails(0, "replaced");
    assert_eq!(sandbox.run("ls --json a.mpq").column("name"), ["dir/a"]);
    assert_eq!(sandbox.run("cat a.mpq/(listfile)").out().trim(), r"dir\a");

    sandbox.write("b.mpq", Builder::listing([plain("a", "old"), german("a", "alt")]).bytes());
    sandbox.run("put b.mpq/a new").fails(0, "stays, and the clients of that locale read it");
}

#[test]
fn a_name_means_the_same_kind_of_archive_to_every_command() {
    let sandbox = Sandbox::with_samples();
    for name in ["new.s3d", "new.eqg", "new.pfs", "new.pak"] {
        sandbox.run(&format!("copy valley_obj.s3d tent --into {name} --create")).expect(0);
        assert_eq!(
            sandbox.run(&format!("ls --json {name}")).column("name"),
            ["canvas.bmp", "new.wld"]
        );
    }
}

#[test]
fn terrain_and_textures_are_not_replaced_by_another_kind_of_file() {
    let sandbox = crate::build::isle();
    sandbox.write("a.wdl", sample("island.wdl"));
    sandbox.write("Isle/a.bmp", "BM");
    sandbox.run("pack Isle -o a.mpq").expect(0);
    let before = sandbox.files();
    for name in ["Isle.wdt", "Isle_30_30.adt", "a.bmp"] {
        for home in ["Isle", "a.mpq"] {
            sandbox.run(&format!("fix a.wdl -o {home}/{name}")).fails(2, "another kind of file");
        }
        for call in [format!("put a.mpq/{name} a.wdl"), format!("put {name} a.wdl --overlay Isle")]
        {
            sandbox.run(&call).fails(1, "for another kind of file");
        }
    }
    assert!(sandbox.files() == before);
}

#[test]
fn a_name_that_a_folder_cannot_hold_is_packed_as_it_was() {
    let members = [r"Sound\aux.wav", r"Sound\%61ux.wav", "What?.txt", r"dir.\x.txt"]
        .map(|name| plain(name, name));
    let sandbox = Sandbox::new();
    sandbox.write("a.mpq", Builder::listing(members).bytes());
    for call in ["extract a.mpq -o out", "pack out -o b.mpq", "diff a.mpq b.mpq"] {
        sandbox.run(call).expect(0);
    }
}

#[test]
fn a_file_in_another_letter_case_is_the_same_file_and_thumbnails_are_no_loss() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.mpq",
        Builder::listing([plain(r"Tex\A.txt", "theirs"), plain(r"Tex\Thumbs.db", "")]).bytes(),
    );
    sandbox.write("mod/tex/a.txt", "mine");
    sandbox.run("extract a.mpq -o mod").fails(1, "would lose its content");
    sandbox.run("extract a.mpq -o mod --force").fails(0, "Thumbs.db: left out");
    assert_eq!(Vec::from_iter(sandbox.files().into_keys()), ["a.mpq", "mod/tex/a.txt"]);
    sandbox.run("pack mod -o a.mpq").fails(0, "no longer has Tex/Thumbs.db");
}

#[test]
fn a_pack_keeps_an_archives_version_and_does_not_drop_a_members_locale() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a", "a");
    sandbox.run("pack in -o a.mpq --expansion mop").expect(0);
    let before = sandbox.read("a.mpq");
    sandbox.run("pack in -o a.mpq").expect(0);
    assert!(sandbox.read("a.mpq") == before);
    sandbox.write("b.mpq", Builder::listing([german("a", "a")]).bytes());
    sandbox.run("diff a.mpq b.mpq").expect(1);
    sandbox.run("pack in -o b.mpq").fails(1, "would lose the locale of a");
}
