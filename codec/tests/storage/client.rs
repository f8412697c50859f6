use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};
use worldcodec::ErrorKind::*;
use worldcodec::Result;
use worldcodec::storage::{Client, ClientOptions, Gateway, Key, Source};
use worldcodec::wdl::Expansion::{self, *};

use crate::mpq_builder::*;
use crate::support::*;

fn archive(name: &str, content: &str, flags: u32) -> Vec<u8> {
    Builder::new([Member::new(name, content, flags)]).bytes()
}

/// An install in whose every archive `who` holds that archive's path below `Data`.
fn install(paths: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for path in paths {
        put(&folder, &format!("Data/{path}.MPQ"), archive("who", path, 0));
    }
    folder
}

fn who(folder: impl AsRef<Path>, expansion: Option<Expansion>) -> Result<String> {
    let bytes = Gateway::new().with_source(Client::open(folder, expansion)?).read("WHO")?;
    Ok(String::from_utf8(bytes).unwrap())
}

/// Takes the winning archive away until none is left. `L/` marks one in the locale folder.
#[track_caller]
fn assert_order(expansion: Expansion, order: &str) {
    assert_order_in("deDE", expansion, order);
}

#[track_caller]
fn assert_order_in(locale: &str, expansion: Expansion, order: &str) {
    let order = order.replace("L/", &format!("{locale}/")).replace("-L", &format!("-{locale}"));
    let paths: Vec<_> = order.split_whitespace().collect();
    let folder = install(&paths);
    for &path in paths.iter().rev() {
        assert_eq!(who(&folder, Some(expansion)).unwrap(), path);
        assert_eq!(who(&folder, None).unwrap(), path);
        assert_eq!(Client::open(&folder, None).unwrap().findings(), []);
        fs::remove_file(folder.path().join(format!("Data/{path}.MPQ"))).unwrap();
    }
}

fn speech_pairs(last: u32) -> String {
    (1..=last).map(|n| format!(" L/expansion{n}-locale-L L/expansion{n}-speech-L")).collect()
}

#[test]
fn vanilla_order() {
    let base = "dbc speech fonts interface misc sound wmo terrain texture model";
    assert_order(Vanilla, &format!("{base} patch patch-2 patch-a patch-B speech2"));
}

#[test]
fn tbc_order() {
    assert_order(
        Tbc,
        "L/expansion-speech-L L/expansion-locale-L L/speech-L L/locale-L common expansion
         patch L/patch-L L/patch-L-2 patch-2 alternate",
    );
}

#[test]
fn wotlk_order() {
    assert_order(
        Wotlk,
        "L/lichking-speech-L L/expansion-speech-L L/lichking-locale-L L/expansion-locale-L
         L/speech-L L/locale-L common-2 common lichking expansion base L/patch-L patch
         L/patch-L-2 L/patch-L-z patch-2 patch-4 patch-a patch-B patch-Z alternate",
    );
}

#[test]
fn patches_are_sorted_by_their_whole_paths() {
    for locale in ["ruRU", "zhCN", "zhTW"] {
        assert_order_in(locale, Wotlk, "lichking L/patch-L patch patch-2 patch-Z L/patch-L-2");
    }
    assert_order_in("koKR", Wotlk, "lichking L/patch-L patch L/patch-L-Z patch-2");
}

#[test]
fn what_a_client_ships_and_never_loads_is_neither_read_nor_remarked_on() {
    for (loaded, shipped) in [
        (&["dbc"][..], ["base", "backup"]),
        (&["common", "enUS/locale-enUS"], ["enUS/base-enUS", "enUS/backup-enUS"]),
        (&["lichking", "enUS/locale-enUS"], ["enUS/base-enUS", "enUS/backup-enUS"]),
    ] {
        assert_eq!(winner_and_unloaded(&[loaded, &shipped].concat()), (loaded[0].into(), vec![]));
    }
}

#[test]
fn cata_order() {
    let base = "base-Win base-OSX art sound world world2 expansion1 expansion2 expansion3";
    let updates = "wow-update-9999 L/wow-update-L-13000 wow-update-base-15211 L/wow-update-L-15211";
    assert_order(Cata, &format!("{base} L/locale-L L/speech-L {} {updates}", speech_pairs(3)));
}

#[test]
fn mop_order() {
    let base = "base-Win base-OSX art interface itemtexture misc model sound texture world world2
                expansion1 expansion2 expansion3 expansion4 L/locale-L L/speech-L";
    assert_order(Mop, &format!("{base} {} wow-update-base-16016", speech_pairs(4)));
}

#[test]
fn passes_over_what_the_client_does_not_load() {
    let strays = ["backup", "patch-10", "patch-", "enUS/patch-enUS-10", "Cache/patch-cache"];
    let folder = install(&[&["common"], &strays[..]].concat());
    assert_eq!(who(&folder, None).unwrap(), "common");
    assert_eq!(who(install(&["common", "lichking"]), Some(Tbc)).unwrap(), "common");
    assert_eq!(who(install(&["world", "patch"]), Some(Cata)).unwrap(), "world");
    assert_eq!(who(install(&["world", "patch"]), None).unwrap(), "patch");
}

#[test]
fn takes_the_install_or_its_data_folder_in_any_case() {
    let folder = tempdir().unwrap();
    put(&folder, "DATA/COMMON.mpq", archive("who", "base", 0));
    put(&folder, "DATA/ENus/Patch-enUS.Mpq", archive("who", "patch", 0));
    put(&folder, "patch-Z.MPQ", archive("who", "stray", 0));
    assert_eq!(who(&folder, None).unwrap(), "patch");
    assert_eq!(who(folder.path().join("DATA"), None).unwrap(), "patch");
    let client = Client::open(&folder, None).unwrap();
    assert_eq!(client.folder(), Some(&*folder.path().join("DATA")));
    assert_eq!(client.read(&Key::from(1), NO_LIMIT).unwrap(), None);
}

#[test]
fn picks_one_locale() {
    let folder = install(&["deDE/locale-deDE", "frFR/locale-frFR", "cache/cache", "a.bc/a"]);
    put(&folder, "Data/1234/patch-1234.MPQ", "not a locale");
    assert_eq!(who(&folder, None).unwrap(), "deDE/locale-deDE");
    put(&folder, "Data/enUS/locale-enUS.MPQ", archive("who", "English", 0));
    assert_eq!(who(&folder, None).unwrap(), "English");
    put(&folder, "WTF/Config.wtf", "SET locale \"ruRU\"\r\n");
    assert_eq!(who(&folder, None).unwrap(), "English");
    put(
        &folder,
        "WTF/Config.wtf",
        "SET locale \"deDE\"\r\nSET locale \"frFR\" \r\nSET x \"1\"\r\n",
    );
    assert_eq!(who(folder.path().join("Data"), None).unwrap(), "frFR/locale-frFR");
}

#[test]
fn a_folder_with_an_archives_name_is_loose_files_unless_it_is_an_update() {
    let folder = install(&["common"]);
    put(&folder, "Data/patch-Z.MPQ/other", "");
    put(&folder, "Data/wow-update-1.MPQ/who", "update");
    assert_eq!(who(&folder, None).unwrap(), "common");
    put(&folder, "Data/patch-A.MPQ/Who", "loose");
    assert_eq!(who(&folder, None).unwrap(), "loose");
}

#[test]
fn a_folder_with_no_archives_is_extracted_files() {
    let folder = tempdir().unwrap();
    put(&folder, "Who", "extracted");
    put(&folder, "data/other", "");
    assert_eq!(who(&folder, Some(Legion)).unwrap(), "extracted");
    assert_fails(who(folder.path().join("absent"), None), NotFound, "absent: ");
    assert_fails(who(folder.path().join("Who"), None), InvalidArgument, "not a folder");
}

#[test]
fn a_deletion_marker_hides_only_older_copies() {
    let folder = install(&["common"]);
    put(&folder, "Data/patch.MPQ", archive("who", "", DELETION_MARKER));
    put(&folder, "Data/patch-3.MPQ", archive("other", "", 0));
    assert_fails(who(&folder, None), NotFound, "who");
    put(&folder, "Data/patch-2.MPQ", archive("who", "again", 0));
    assert_eq!(who(&folder, None).unwrap(), "again");
}

#[test]
fn updates_never_yield_stale_bytes() {
    let folder = install(&["world", "enUS/locale-enUS"]);
    let update =
        |name, flags| put(&folder, "Data/wow-update-13164.MPQ", archive(name, "new", flags));
    for name in ["who", r"base\who", r"enUS\who"] {
        update(name, 0);
        assert_eq!(who(&folder, None).unwrap(), "new");
        update(name, DELETION_MARKER);
        assert_fails(who(&folder, None), NotFound, "who");
        update(name, PATCH_DELTA);
        let error = assert_fails(who(&folder, None), Malformed, "has no patch info");
        assert!(error.message().contains("wow-update-13164.MPQ: "));
    }
    update(r"deDE\who", 0);
    put(&folder, "Data/enUS/speech-enUS.MPQ", archive(r"base\who", "not an update", 0));
    assert_eq!(who(&folder, None).unwrap(), "enUS/locale-enUS");
}

#[test]
fn refuses_archives_that_do_not_fit_the_order() {
    let refuses = |paths, expansion, words| {
        assert_fails(who(install(paths), expansion), InvalidArgument, words);
    };
    refuses(&["world"], Some(Wod), "which wod does not use");
    refuses(&["common", "mod"], Some(Mop), "load order of mop: common, mod");
    refuses(&["mod"], None, "load order of any client");
    refuses(
        &["world", "enUS/locale-enUS", "wow-update-1"],
        Some(Wotlk),
        "which wotlk does not load",
    );
    refuses(&["world", "wow-update-final"], None, "does not end in a build number");
}

#[test]
fn a_stray_update_does_not_change_whose_install_it_is() {
    let folder = install(&["common", "lichking", "enUS/locale-enUS", "patch-3", "wow-update-1"]);
    for expansion in [None, Some(Wotlk)] {
        assert_eq!(who(&folder, expansion).unwrap(), "patch-3");
    }
}

#[test]
fn an_update_counts_in_the_locale_folder_too() {
    let paths = ["world", "enUS/wow-update-2", "wow-update-1", "wow-update-2"];
    assert_eq!(who(install(&paths[..3]), None).unwrap(), "enUS/wow-update-2");
    assert_fails(who(install(&paths), None), InvalidArgument, "one place in the load order");
}

#[test]
fn a_backup_of_the_locale_folder_is_not_read() {
    let folder = install(&["enUS/patch-enUS", "enUS.old/patch-enUS"]);
    assert_eq!(who(&folder, None).unwrap(), "enUS/patch-enUS");
}

#[test]
fn extracted_files_lie_below_a_patch_but_not_below_a_base_archive() {
    let folder = tempdir().unwrap();
    put(&folder, "who", "extracted");
    put(&folder, "patch-4.mpq", archive("other", "", 0));
    assert_eq!(who(&folder, None).unwrap(), "extracted");
    put(&folder, "common.mpq", archive("other", "", 0));
    assert_fails(who(&folder, None), NotFound, "who");
    fs::remove_file(folder.path().join("common.mpq")).unwrap();
    put(&folder, "patch-5.mpq", archive("who", "patch", 0));
    assert_eq!(who(&folder, None).unwrap(), "patch");
}

#[test]
fn a_damaged_archive_is_named() {
    let folder = install(&["common"]);
    put(&folder, "Data/patch.MPQ", "");
    assert_fails(who(&folder, None), UnknownFormat, "patch.MPQ: ");
}

#[test]
fn a_patch_that_is_partly_zeros_never_lets_the_older_copy_show() {
    let folder = install(&["common"]);
    let whole =
        Builder::listing([Member::new("who", "patch", 0), Member::new("x", noise(900), 0)]).bytes();
    let counts = 24..32;
    for zeroed in
        (0..whole.len()).step_by(7).map(|from| from..whole.len()).chain([24..28, 28..32, counts])
    {
        let mut bytes = whole.clone();
        bytes[zeroed.clone()].fill(0);
        put(&folder, "Data/patch.MPQ", bytes);
        match who(&folder, None) {
            Ok(winner) => assert_eq!(winner, "patch", "{zeroed:?}"),
            Err(error) => assert!(error.message().contains("patch.MPQ"), "{zeroed:?}: {error}"),
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn refuses_twins_by_case() {
    assert_fails(who(install(&["patch-a", "patch-A"]), None), Refused, "only in letter case");
    let folder = install(&["enUS/locale-enUS", "enus/patch-enus"]);
    assert_fails(who(&folder, None), Refused, "only in letter case");
}

#[test]
fn tells_its_expansion_and_locale_and_takes_another_locale() {
    let folder = install(&["lichking", "enUS/patch-enUS", "deDE/patch-deDE"]);
    let open =
        |code: &str| Client::open_with(&folder, &ClientOptions::new().locale(code.parse().ok()));
    for (asked, locale) in [("", "enUS"), ("deDE", "deDE")] {
        let client = open(asked).unwrap();
        assert_eq!((client.expansion(), client.locale().unwrap().code()), (Some(Wotlk), locale));
        assert!(
            Gateway::new().with_source(client).read("who").unwrap().ends_with(locale.as_bytes())
        );
    }
    assert_fails(open("frFR"), InvalidArgument, "no archives for frFR, only for dede, enus");
    assert_eq!(Client::open(install(&["common"]), None).unwrap().expansion(), None);
}

#[test]
fn a_member_for_another_locale_lets_the_older_copy_show() {
    let patched = |locale_folder: &str, locales: &[u16]| {
        let folder = install(&[&format!("{locale_folder}/locale-{locale_folder}")]);
        let member =
            |&locale: &u16| Member { locale, ..Member::new("who", format!("{locale:X}"), 0) };
        put(&folder, "Data/patch-4.MPQ", Builder::new(locales.iter().map(member)).bytes());
        who(&folder, None).unwrap()
    };
    assert_eq!(patched("enUS", &[0x407]), "enUS/locale-enUS");
    assert_eq!(patched("enUS", &[0x407, 0]), "0");
    assert_eq!(patched("deDE", &[0x407]), "407");
    assert_eq!(patched("deDE", &[0, 0x407, 0]), "407");
}

#[test]
fn an_empty_archive_does_not_stop_a_client() {
    let folder = install(&["common"]);
    put(&folder, "Data/patch.MPQ", Builder { slots: Vec::new(), ..Builder::new([]) }.bytes());
    assert_eq!(who(&folder, None).unwrap(), "common");
}

/// The winner, and the archives that are reported as not loaded.
fn winner_and_unloaded(paths: &[&str]) -> (String, Vec<String>) {
    let folder = install(paths);
    let findings = Client::open(&folder, None).unwrap().findings();
    assert!(findings.iter().all(|finding| finding.rule == "client.unloaded-archive"));
    let is_reported = |path: &&&str| {
        let file =
            folder.path().join("Data").join(Path::new(path).iter().collect::<std::path::PathBuf>());
        findings.iter().any(|it| it.message.starts_with(&format!("{}.MPQ ", file.display())))
    };
    (
        who(&folder, None).unwrap(),
        paths.iter().filter(is_reported).map(|it| it.to_string()).collect(),
    )
}

#[test]
fn says_which_archives_it_does_not_load() {
    let strays = ["patch-Glen", "patch-enUS-4", "enUS/patch-5"];
    let found = winner_and_unloaded(&[&["common", "enUS/locale-enUS"], &strays[..]].concat());
    assert_eq!(found, ("common".into(), strays.map(String::from).into()));
}

#[test]
fn updates_that_were_merged_into_the_base_are_leftovers() {
    let old =
        ["OldWorld", "wow-update-oldworld-13154", "wow-update-13164", "wow-update-base-15050"];
    let with = |newer: &[&str]| winner_and_unloaded(&[&["world"], &old[..], newer].concat()).1;
    assert_eq!(with(&[]), [""; 0]);
    assert_eq!(with(&["wow-update-base-15211", "wow-update-base-15595"]), old);
    let mists = ["expansion4", "wow-update-base-15595", "wow-update-base-16016"];
    assert_eq!(with(&mists).len(), old.len() + 1);
    // A mod's update, with a build above the client's, makes no leftover of Blizzard's.
    assert_eq!(with(&mists[1..]), old);
    assert_eq!(with(&["wow-update-base-20000"]), [""; 0]);

    let folder = install(&["world", "wow-update-13164"]);
    put(&folder, "Data/wow-update-base-15211.MPQ/a folder is no update", "");
    assert_eq!(who(&folder, None).unwrap(), "wow-update-13164");
    put(&folder, "Data/wow-update-base-15595.MPQ", archive("other", "", 0));
    assert_eq!(who(&folder, None).unwrap(), "world");
}
