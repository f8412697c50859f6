//! Real files. These run only when `WORLDCODEC_CORPUS` names a folder of them.

use std::io::Write;
use std::path::PathBuf;

use worldcodec::storage::Pfs;
use worldcodec::wld::{ActorDef, Fragment, Wld};
use worldcodec::{DEFAULT_MAX_SIZE, Detail, ReadOptions, Status, check};

use crate::builder::File;
use crate::support::*;

/// The names and contents of one folder's files.
fn corpus(folder: &str) -> Option<Vec<(String, Vec<u8>)>> {
    let Some(root) = std::env::var_os("WORLDCODEC_CORPUS").filter(|root| !root.is_empty()) else {
        // The test harness would swallow `eprintln!`.
        let notice = format!("not run: real WLDs in {folder}/ (WORLDCODEC_CORPUS is not set)\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return None;
    };
    let entries = std::fs::read_dir(PathBuf::from(root).join(folder)).unwrap().map(Result::unwrap);
    let files: Vec<_> = entries
        .map(|it| (it.file_name().into_string().unwrap(), std::fs::read(it.path()).unwrap()))
        .collect();
    assert!(!files.is_empty());
    Some(files)
}

fn assert_valid_and_exact(name: &str, bytes: &[u8]) {
    let report = check(bytes, &ReadOptions::new());
    let verdict = (report.status, report.round_trip, report.opaque_bytes);
    assert_eq!(verdict, (Status::Valid, true, 0), "{name}: {:?}", report.findings.first());
}

fn check_file(name: &str, bytes: &[u8]) {
    assert_valid_and_exact(name, bytes);
    assert_tiles(&spans(bytes, Detail::Folded), bytes.len());
    let mut wld = Wld::decode(bytes).unwrap();
    let text = wld.to_json();
    assert!(Wld::from_json(&text).unwrap().encode().unwrap() == bytes, "{name}");

    let mut meaning = serde_json::from_str(&text).unwrap();
    delete_layout_keys(&mut meaning);
    let canonical = from_value(&meaning).unwrap().encode().unwrap();
    assert_valid_and_exact(name, &canonical);
    let mut read_back = to_value(&Wld::decode(&canonical).unwrap());
    delete_layout_keys(&mut read_back);
    assert!(read_back == meaning, "{name}");
    wld.reset_layout();
    assert!(wld.encode().unwrap() == canonical, "{name}");
}

#[test]
fn loose_files() {
    for (name, bytes) in corpus("wld").into_iter().flatten() {
        check_file(&name, &bytes);
    }
}

#[test]
fn files_in_archives() {
    let Some(archives) = corpus("pfs") else { return };
    let mut checked = 0;
    for (name, bytes) in archives {
        let archive = Pfs::decode(&bytes).unwrap();
        let is_wld = |member: &&str| member.to_ascii_lowercase().ends_with(".wld");
        for member in archive.members().map(|(member, _)| member).filter(is_wld) {
            let bytes = archive.read(member, DEFAULT_MAX_SIZE).unwrap();
            check_file(&format!("{name}/{member}"), &bytes);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

/// Each file is one body, named `<game>-...-0x<type>.frag`.
#[test]
fn lone_fragments() {
    for (name, body) in corpus("wld-fragments").into_iter().flatten() {
        let hex = name.strip_suffix(".frag").unwrap().rsplit_once("0x").unwrap().1;
        let (type_id, size) = (u32::from_str_radix(hex, 16).unwrap(), body.len() as u64);
        let wld = read(&File::new().unpadded(type_id, body));
        let is_foreign =
            type_id == 0x2C && (name.starts_with("tanarus") || name.starts_with("rtk"));
        assert_eq!(wld.opaque_bytes(), if is_foreign { size } else { 0 }, "{name}");

        // Away from its file, a fragment's names and references lead nowhere.
        let expected = ["wld.own-name", "wld.unresolved-name", "wld.dangling-reference"];
        let by_position = [
            "wld.forward-reference",
            "wld.reference-type",
            "wld.region-index",
            "wld.visibility-index",
        ];
        let mut rules: Vec<_> = findings(&wld).iter().map(|finding| finding.rule).collect();
        rules.retain(|rule| !expected.contains(rule) && !by_position.contains(rule));
        let of_another_game = match type_id {
            0x0A..=0x0D => Some("wld.no-loader"),
            0x22 => Some("wld.read-otherwise"),
            _ => is_foreign.then_some("wld.foreign-fragment"),
        };
        assert_eq!(rules, of_another_game.as_slice(), "{name}");
    }
}

#[test]
fn the_models_of_an_archive_are_all_that_it_holds() {
    for (name, bytes) in corpus("pfs").into_iter().flatten() {
        let archive = Pfs::decode(&bytes).unwrap();
        let is_models =
            |member: &&str| member.ends_with("_obj.wld") || member.ends_with("_chr.wld");
        for member in archive.members().map(|(member, _)| member).filter(is_models) {
            let mut wld = Wld::decode(&archive.read(member, DEFAULT_MAX_SIZE).unwrap()).unwrap();
            let models = wld.fragments().iter().filter(|it| it.body.get::<ActorDef>().is_some());
            let (models, mut copy) = (Vec::from_iter(models.map(Fragment::id)), Wld::new());
            let copied = copy.copy_from(&wld, models.clone()).unwrap();
            assert_valid_and_exact(&name, &copy.encode().unwrap());
            assert_eq!(wld.remove_with_parts(models).unwrap().len(), copied.len(), "{name}");
            assert_eq!(wld, Wld::new(), "{name}");
        }
    }
}
