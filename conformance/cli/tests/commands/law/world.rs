//! A made-up mod and install, and what befalls their files between commands.

use fastrand::Rng;

use super::steps::Step;
use crate::build::land::{Land, wdt};
use crate::samples::valley::{model, texture};
use crate::support::{Files, Sandbox, pfs, sample};

pub const TILES: [(u8, u8); 3] = [(30, 30), (32, 30), (40, 40)];

/// The install has the whole of Isle, and the mod its first tile.
pub fn intact() -> Files {
    let sandbox = Sandbox::new();
    sandbox.write("stock/world/maps/isle/isle.wdt", wdt(0, &TILES));
    for (x, y) in TILES {
        let land = Land::flat(x.into());
        sandbox.write(format!("stock/world/maps/isle/isle_{x}_{y}.adt"), land.bytes());
    }
    ["wow/data/.keep", "maps/.keep"].iter().for_each(|path| sandbox.write(path, ""));
    sandbox.run("build stock/world/maps/isle -o stock/world/maps/isle/isle.wdl").expect(0);
    sandbox.run("pack stock -o wow/data/lichking.mpq").expect(0);
    sandbox.write("maps/lone.wdl", sandbox.read("stock/world/maps/isle/isle.wdl"));
    std::fs::remove_dir_all(sandbox.path("stock")).unwrap();

    sandbox.write("mod/world/maps/isle/isle_30_30.adt", Land::flat(7.0).bytes());
    sandbox.write("mod/world/maps/isle/isle.wdl", sandbox.read("maps/lone.wdl"));
    sandbox.write("mod/notes.txt", "notes");
    sandbox.write("mod/.env", "secret");
    sandbox.run("pack mod -o wow/data/patch-4.mpq").expect(0);

    for name in ["valley.s3d", "valley_obj.s3d"] {
        sandbox.write(format!("eq/{name}"), sample(name));
    }
    sandbox.run("extract eq/valley_obj.s3d -o loose").expect(0);
    for (tag, image) in [("hut", "straw"), ("tent", "canvas")] {
        let wld = model(&tag.to_uppercase(), &image.to_uppercase()).encode().unwrap();
        let members =
            [(&*format!("{tag}.wld"), wld), (&format!("{image}.bmp"), texture([1, 2, 3]))];
        sandbox.write(format!("from/{tag}.s3d"), pfs(&members));
    }
    sandbox.files()
}

pub fn with(files: &Files) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, bytes)| sandbox.write(path, bytes));
    sandbox
}

/// Damages, edits, removes or restores a file, mostly one that `step` is about. Says which.
pub fn disturb(sandbox: &Sandbox, intact: &Files, step: &Step, rng: &mut Rng) -> String {
    let reach = rng.choice([step.target, step.target, step.folder, ""]).unwrap();
    let is_near = |path: &&String| path.starts_with(reach) || reach.starts_with(*path);
    let near: Vec<_> = intact.keys().filter(|it| !it.contains("/.")).filter(is_near).collect();
    let path = rng.choice(near).unwrap();
    let mut bytes = intact[path].clone();
    let (len, extension) = (bytes.len(), path.rsplit('.').next().unwrap());
    let what = match (rng.usize(..9), extension) {
        (0, _) => {
            bytes.truncate(len - len.min(9));
            "cut"
        }
        (1, _) => {
            bytes[rng.choice([0..len.min(512), len / 2..len]).unwrap()].fill(0);
            "zeroed a part of"
        }
        (2..5, "wdl") => {
            let table = bytes.windows(4).position(|it| it == b"FOAM").unwrap() + 8;
            let (x, y) = rng.choice(TILES).unwrap();
            bytes[table + 4 * (64 * usize::from(y) + usize::from(x))] ^= 2;
            "spoilt an offset in"
        }
        (2..5, "wld") => {
            bytes[8] -= 1;
            "lowered the count of"
        }
        (2, "s3d") => {
            bytes[30] ^= 0xFF;
            "spoilt a block of"
        }
        (2 | 3, "txt" | "bmp") => {
            bytes.push(rng.u8(..));
            "edited"
        }
        (2 | 3, "adt") => {
            bytes = Land::flat(rng.u8(1..).into()).bytes();
            "edited"
        }
        (5, "txt" | "bmp" | "wdl") => {
            _ = std::fs::remove_file(sandbox.path(path));
            return format!("removed {path}");
        }
        (..7, _) => "restored",
        _ => return "disturbed nothing".into(),
    };
    sandbox.write(path, bytes);
    format!("{what} {path}")
}
