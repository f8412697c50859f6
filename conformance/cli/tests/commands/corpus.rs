//! Real files, if `WORLDCODEC_CORPUS` names a folder of them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

use serde_json::{Value, json};
use worldcodec::DEFAULT_MAX_SIZE;
use worldcodec::wdl::Wdl;
use worldcodec::wld::{Skeleton, Sphere, Track, Wld};

use crate::support::{Run, Sandbox, list, section};

/// One of the corpus's folders.
fn root(folder: &str) -> Option<PathBuf> {
    let Some(root) = env::var_os("WORLDCODEC_CORPUS").filter(|root| !root.is_empty()) else {
        let _ = writeln!(
            io::stderr(),
            "not run: commands on real {folder} files (set WORLDCODEC_CORPUS)"
        );
        return None;
    };
    Some(PathBuf::from(root).join(folder))
}

/// A sandbox with a copy of one of the corpus's folders, and the names of its files.
fn corpus(folder: &str) -> Option<(Sandbox, Vec<String>)> {
    let (sandbox, mut names) = (Sandbox::new(), Vec::new());
    for entry in fs::read_dir(root(folder)?).unwrap().map(Result::unwrap) {
        sandbox.write(entry.file_name(), fs::read(entry.path()).unwrap());
        names.push(entry.file_name().into_string().unwrap());
    }
    assert!(!names.is_empty(), "{folder} is empty");
    Some((sandbox, names))
}

/// Checks the whole folder, and that each file in it survives `decode | encode`.
fn check_and_round_trip(sandbox: &Sandbox, names: &[String]) -> Vec<Value> {
    for name in names {
        let json = sandbox.run(&format!("decode {name}")).expect(0).0.stdout;
        assert!(
            sandbox.pipe(&json, "encode - -o -").expect(0).0.stdout == sandbox.read(name),
            "{name}"
        );
    }
    check(sandbox, names.len())
}

fn check(sandbox: &Sandbox, at_least: usize) -> Vec<Value> {
    // Some real archives have PNGs for textures.
    let lines = sandbox.run("check . --json --allow file.texture-format").expect(0).json_lines();
    assert!(lines.len() >= at_least);
    for line in &lines {
        let verdict = json!([line["status"], line["round_trip"], line["opaque_bytes"]]);
        assert_eq!(verdict, json!(["valid", true, 0]), "{}", line["path"]);
    }
    lines
}

fn strip_layout(tree: &mut Value) {
    match tree {
        Value::Object(members) => {
            members.remove("layout");
            members.values_mut().for_each(strip_layout);
        }
        Value::Array(items) => items.iter_mut().for_each(strip_layout),
        _ => {}
    }
}

/// Walks the chunks without the codec. Fails unless they fill the file, the tiles come last with
/// their masks, and the table points at each in order. Gives the slots in use.
fn rebuilt_slots(file: &[u8]) -> Vec<usize> {
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let (mut at, mut table, mut heights) = (0, None, Vec::new());
    while at < file.len() {
        match &file[at..at + 4] {
            b"FOAM" => table = Some(at + 8),
            b"ERAM" => heights.push(at),
            b"OHAM" | b"EOAM" => assert!(!heights.is_empty()),
            other => assert!(table.is_none(), "{other:?} follows the table"),
        }
        at += 8 + word(at + 4);
    }
    assert_eq!(at, file.len());
    let offset = |slot: &usize| word(table.unwrap() + 4 * slot);
    let slots: Vec<_> = (0..4096).filter(|slot| offset(slot) != 0).collect();
    assert_eq!(slots.iter().map(offset).collect::<Vec<_>>(), heights);
    slots
}

#[test]
fn real_maps_are_valid_and_a_zero_tail_is_one_warning() {
    let Some((sandbox, names)) = corpus("wdl") else { return };
    for line in check_and_round_trip(&sandbox, &names) {
        let findings = line["findings"].as_array().unwrap();
        let tails: Vec<_> = findings.iter().filter(|it| it["path"] == "layout.tail").collect();
        assert!(tails.len() <= 1, "{line}");
        if let Some(tail) = tails.first() {
            assert_eq!((&tail["rule"], tail.get("count")), (&json!("wdl.zero-tail"), None));
            let file = sandbox.read(line["path"].as_str().unwrap());
            assert!(
                file[tail["offset"].as_u64().unwrap() as usize..].iter().all(|&byte| byte == 0)
            );
        }
    }
}

#[test]
fn real_maps_are_rebuilt_when_a_tile_comes_or_goes() {
    let Some((sandbox, names)) = corpus("wdl") else { return };
    let slot =
        |tile: &Value| (tile["y"].as_u64().unwrap() * 64 + tile["x"].as_u64().unwrap()) as usize;
    for name in names {
        let mut map = sandbox.decode(&name);
        let used: Vec<_> = list(&mut map["tiles"]).iter().map(slot).collect();
        let Some(mut added) = map["tiles"].get(0).cloned() else { continue };
        let encode = |map: &Value| {
            sandbox.pipe(map.to_string().as_bytes(), "encode - -o -").expect(0).0.stdout
        };

        let mut fewer = map.clone();
        list(&mut fewer["tiles"]).remove(0);
        assert_eq!(rebuilt_slots(without_zero_tail(&encode(&fewer))), used[1..], "{name}");

        let Some(free) = (0..4096).find(|slot| !used.contains(slot)) else { continue };
        (added["x"], added["y"]) = ((free % 64).into(), (free / 64).into());
        list(&mut map["tiles"]).push(added);
        let mut expected = [&used[..], &[free]].concat();
        expected.sort_unstable();
        assert_eq!(rebuilt_slots(without_zero_tail(&encode(&map))), expected, "{name}");
    }
}

fn without_zero_tail(file: &[u8]) -> &[u8] {
    let mut at = 0;
    while file[at..].iter().any(|&byte| byte != 0) {
        at += 8 + u32::from_le_bytes(file[at + 4..at + 8].try_into().unwrap()) as usize;
    }
    &file[..at]
}

#[test]
fn real_wlds_are_valid_and_mean_the_same_without_their_layout() {
    let Some((sandbox, names)) = corpus("wld") else { return };
    check_and_round_trip(&sandbox, &names);
    for name in names {
        let mut meaning = sandbox.decode(&name);
        strip_layout(&mut meaning);
        sandbox.pipe(meaning.to_string().as_bytes(), "encode - -o plain").expect(0);
        sandbox.run("check plain").expect(0);
        let mut again = sandbox.decode("plain");
        strip_layout(&mut again);
        assert!(again == meaning, "{name}");
    }
}

#[test]
fn every_wld_in_a_real_archive_is_valid() {
    let Some((sandbox, names)) = corpus("pfs") else { return };
    check(&sandbox, names.len());
}

#[test]
fn every_map_in_a_real_mpq_is_valid() {
    let Some((sandbox, _)) = corpus("mpq") else { return };
    check(&sandbox, 1);
}

#[test]
fn moving_a_real_trigger_changes_only_its_position() {
    let Some((sandbox, names)) = corpus("scn") else { return };
    check_and_round_trip(&sandbox, &names);
    let moved = [1234.567_f32, -7654.321, 0.1];
    let mut edited = 0;
    for name in names {
        let mut scene = sandbox.decode(&name);
        if !list(&mut scene["sections"])
            .iter()
            .any(|it| it["type"] == "triggers" && it["records"] != json!([]))
        {
            continue;
        }
        sandbox.edit(&name, "moved", |scene| {
            section(scene, "triggers")["records"][0]["position"] = json!(moved)
        });
        let (mut expected, new) = (sandbox.read(&name), sandbox.read("moved"));
        let bytes = moved.map(f32::to_le_bytes).concat();
        let at = new.windows(12).position(|window| window == bytes).unwrap();
        expected[at..at + 12].copy_from_slice(&bytes);
        assert!(new == expected, "{name}");
        edited += 1;
    }
    assert!(edited > 0);
}

#[test]
fn a_fragment_put_ahead_of_a_real_file_is_one_change_of_meaning() {
    let Some((sandbox, names)) = corpus("wld") else { return };
    for name in names {
        let mut wld = Wld::decode(&sandbox.read(&name)).unwrap();
        wld.insert(0, Sphere::default()).unwrap();
        sandbox.write("new", wld.encode().unwrap());
        let mut changes = sandbox.run(&format!("diff {name} new --json")).expect(1).json_lines();
        changes.retain(|change| change["kind"] == "meaning");
        assert_eq!(changes.len(), 1, "{name}: {changes:?}");
    }
}

/// Noggit's maps come out exactly. Blizzard's have the sea, and smoothed centres.
#[test]
fn real_maps_agree_with_their_terrain_and_are_built_from_it() {
    let Some(root) = root("maps") else { return };
    let (sandbox, mut exact) = (Sandbox::new(), 0);
    for folder in fs::read_dir(root).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let run = |call: &str| Run(sandbox.command(call).arg(&folder).output().unwrap()).expect(0);
        run("check --deny wdl.stale-terrain --deny wdl.wdt-mismatch");
        let name = folder.file_name().unwrap().to_str().unwrap();
        let real = Wdl::decode(&fs::read(folder.join(format!("{name}.wdl"))).unwrap()).unwrap();
        let is_noggits = real.validate().iter().any(|finding| finding.rule == "wdl.zero-tail");
        let built = run(if is_noggits { "build -o -" } else { "build -o - --water" });
        let built = Wdl::decode(&built.0.stdout).unwrap();
        if is_noggits {
            assert!(built == real, "{name}");
            exact += 1;
        }
        for ((x, y), tile) in built.tiles() {
            assert_eq!(tile.outer, real.tile(x, y).unwrap().outer, "{name} ({x}, {y})");
        }
    }
    assert!(exact > 0, "the corpus has no map of Noggit's");
}

/// The corners in which neighbours differ, each as its row and column on the whole map.
fn cracks(map: &Wdl) -> BTreeSet<(usize, usize)> {
    let (mut heights, mut cracks) = (BTreeMap::new(), BTreeSet::new());
    for ((x, y), tile) in map.tiles() {
        for (row, column) in (0..17).flat_map(|row| (0..17).map(move |column| (row, column))) {
            let corner = (16 * usize::from(y) + row, 16 * usize::from(x) + column);
            let height = tile.outer[row][column];
            cracks
                .extend(heights.insert(corner, height).filter(|&it| it != height).map(|_| corner));
        }
    }
    cracks
}

#[test]
fn the_sea_opens_no_crack_in_a_real_map() {
    let Some(root) = root("maps") else { return };
    for folder in fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        let own = folder.join(folder.file_name().unwrap()).with_extension("wdl");
        let build = |flags: &str, base: Option<&PathBuf>| {
            let mut command = Sandbox::new().command(&format!("build -o - {flags}"));
            command.current_dir(&folder).args(base).arg(".");
            cracks(&Wdl::decode(&Run(command.output().unwrap()).expect(0).0.stdout).unwrap())
        };
        let (bare, before) =
            (build("", None), cracks(&Wdl::decode(&fs::read(&own).unwrap()).unwrap()));
        assert!(build("--water", None).is_subset(&bare), "{own:?}");
        assert!(build("--water --base", Some(&own)).is_subset(&(&bare | &before)), "{own:?}");
    }
}

/// Asks as the game does: for each bone and code, its own track, or else a known lender's.
#[test]
fn a_real_character_is_copied_with_every_track_that_the_game_would_bind() {
    let Some(root) = root("") else { return };
    let (mut files, mut bound) = (worldcodec::FileSet::new(), 0);
    for folder in ["pfs", "wld", "wld-survey"] {
        files = files.with_path(root.join(folder));
    }
    for (path, bytes) in files.into_files(DEFAULT_MAX_SIZE) {
        let Ok(wld) = Wld::decode(&bytes.unwrap()) else { continue };
        let tracks = |wld: &Wld| {
            BTreeSet::from_iter(wld.all::<Track>().map(|it| it.name.to_string().to_uppercase()))
        };
        let all = tracks(&wld);
        let codes = BTreeSet::from_iter(
            all.iter().flat_map(|name| [name.get(..3), name.get(..4)]).flatten(),
        );
        let codes = Vec::from_iter(
            codes.into_iter().filter(|it| it.as_bytes()[1..3].iter().all(u8::is_ascii_digit)),
        );
        for skeleton in wld.all::<Skeleton>() {
            let tag = skeleton.name.to_string().to_uppercase().replace("_HS_DEF", "");
            // `IT4` and the like are equipment, whose model may be a bare mesh.
            let Some(model) = wld.find_model(&tag).filter(|_| !tag.starts_with("IT")) else {
                continue;
            };
            let mut copy = Wld::new();
            copy.version = wld.version;
            copy.copy_from(&wld, [model.id()]).unwrap();
            let (copied, is_luclin) = (
                tracks(&copy),
                skeleton.bones.iter().any(|it| it.name.to_string().ends_with("TUNIC_POINT_DAG")),
            );
            let lender = match &*tag {
                "HUM" => "ELM",
                "GNM" => "DWM",
                "ERM" if is_luclin => "HUM",
                own => own,
            };
            for bone in &skeleton.bones {
                let own = bone.name.to_string().to_uppercase().replace("_DAG", "_TRACK");
                for code in codes.iter().filter(|code| code.len() == 3 + usize::from(is_luclin)) {
                    let names =
                        [&own, &own.replacen(&tag, lender, 1)].map(|it| format!("{code}{it}"));
                    let Some(name) = names.iter().find(|name| all.contains(*name)) else {
                        continue;
                    };
                    assert!(copied.contains(name), "{path}: {tag} lacks {name}");
                    bound += 1;
                }
            }
        }
    }
    assert!(bound > 0);
}
