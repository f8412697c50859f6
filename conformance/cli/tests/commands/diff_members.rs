//! `diff` of archives and folders.

use serde_json::json;
use worldcodec::tree::Tree;

use crate::samples::valley;
use crate::support::{Sandbox, assert_has, pfs, sample};

const MPQ: &[u8] = include_bytes!("../../../../fuzz/seeds/mpq/v1-zlib.mpq");

/// `old.s3d` and `new.s3d`, and the same extracted in `old` and `new`, the latter in capitals.
fn patched() -> Sandbox {
    let (sandbox, mut lights) = (Sandbox::new(), valley::lights());
    let old = [("gone.bmp", "BM"), ("rock.bmp", "BM"), ("same.bmp", "BM")];
    let new = [("same.bmp", "BM"), ("rock.bmp", "BM!"), ("moss.bmp", "B")];
    for (side, textures, radius) in [("old", old, 25.0), ("new", new, 99.0)] {
        lights.set_at("fragments[2].radius", radius as f32).unwrap();
        let mut members = Vec::from(textures.map(|(name, text)| (name, Vec::from(text))));
        members.push(("lights.wld", lights.encode().unwrap()));
        sandbox.write(format!("{side}.s3d"), pfs(&members));
        for (name, bytes) in members {
            let name = if side == "old" { name.into() } else { name.to_uppercase() };
            sandbox.write(format!("{side}/{name}"), bytes);
        }
    }
    sandbox
}

const CHANGES: &str = "\
- gone.bmp: removed, 2 bytes
~ lights.wld: changed, 248 bytes
    ~ fragments[#3 point_light].radius: 25.0 -> 99.0
+ moss.bmp: added, 1 byte
~ rock.bmp: changed, 2 -> 3 bytes
";

#[test]
fn archives_and_folders_differ_alike() {
    let sandbox = patched();
    for pair in ["old.s3d new.s3d", "old new", "old new.s3d", "old.s3d new"] {
        assert_eq!(sandbox.run(&format!("diff {pair}")).expect(1).out().to_lowercase(), CHANGES);
    }
    assert_eq!(sandbox.pipe(&sandbox.read("old.s3d"), "diff - new.s3d").expect(1).out(), CHANGES);
    assert_eq!(sandbox.run("diff new.s3d new").expect(0).out(), "");

    let lines = sandbox.run("diff old.s3d new.s3d --json").expect(1).json_lines();
    assert_eq!(
        lines[0],
        json!({"kind": "removed", "member": "gone.bmp", "old_size": 2, "new_size": null})
    );
    assert_eq!([&lines[2]["kind"], &lines[2]["member"]], ["meaning", "lights.wld"]);
}

#[test]
fn an_archive_in_a_folder_is_looked_into_and_damage_stops_nothing() {
    let sandbox = patched();
    for (side, kept) in [("old", 0), ("new", 30)] {
        sandbox.write(format!("mod-{side}/zone.s3d"), sandbox.read(&format!("{side}.s3d")));
        for (name, bytes) in [("a.s3d", sample("valley.s3d")), ("b.wld", sample("valley.wld"))] {
            sandbox.write(format!("mod-{side}/{name}"), &bytes[..bytes.len() - kept]);
        }
    }
    let out = sandbox.run("diff mod-old mod-new").expect(1).out();
    for line in [
        "~ a.s3d: changed",
        "! a.s3d: not compared",
        "! b.wld: not compared: the new file",
        "- zone.s3d/gone.bmp",
    ] {
        assert_has(&out, line);
    }
}

#[test]
fn an_mpq_is_compared_by_its_members() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("a.mpq", MPQ);
    sandbox.write("folder/world/isle.txt", "sand");
    assert_eq!(sandbox.pipe(MPQ, "diff - a.mpq").expect(0).out(), "");
    let out = sandbox.run("diff a.mpq folder").expect(1).out();
    assert_has(&out, "~ world/isle.txt: changed, 5600 -> 4 bytes");
    assert!(!out.contains("(listfile)"), "{out}");
    sandbox.run("diff a.mpq island.wdl").fails(1, "name a member of a.mpq");
    sandbox.run("diff island.wdl folder").fails(2, "name a member of folder");
}
