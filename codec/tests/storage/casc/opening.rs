//! Finding an install, and what it says about itself.

use std::fs;

use worldcodec::ErrorKind::*;
use worldcodec::storage::{Client, ClientOptions, Gateway, Source};
use worldcodec::wdl::Expansion::{self, *};
use worldcodec::wdl::Wdl;

use super::builder::*;
use super::{install, read, read_with, written};
use crate::support::{assert_fails, files, put};

fn named(name: &str) -> Install {
    Install::new(Form::Legacy, [File::new(1, "who", name)])
}

#[test]
fn opens_from_any_of_its_folders_and_writes_nothing() {
    let folder = written(&[Install { locale: "deDE", ..named("retail") }]);
    // An upgraded install can still hold its old archives, and a product's folder lack its file.
    put(&folder, "Data/world.MPQ", "never opened");
    put(&folder, "_ptr_/Wow.exe", "");
    put(&folder, "Data/data/1000000001.idx", "there is no bucket 16");
    let before = files(&folder);
    for part in ["", "Data", "_retail_", "_retail_/.", "_retail_/../Data", "_ptr_"] {
        let client = Client::open(folder.path().join(part), None).unwrap();
        assert_eq!(
            (client.product(), client.version(), client.build(), client.expansion()),
            (Some("wow"), Some("9.0.5.38556"), Some(38556), Some(Shadowlands))
        );
        assert_eq!(client.locale().unwrap().code(), "deDE");
        assert_eq!(Gateway::new().with_source(client).read("who").unwrap(), b"retail");
    }
    assert!(files(&folder) == before);

    for name in ["extracted", "_mine", "mine_"] {
        put(&folder, &format!("{name}/who"), "loose");
        assert_eq!(read(folder.path().join(name), "who").unwrap(), "loose");
    }
    fs::rename(folder.path().join("_retail_"), folder.path().join("game")).unwrap();
    let client = Client::open(folder.path().join("game"), None).unwrap();
    assert!(client.folder().is_some_and(|data| data.ends_with("Data")));
}

#[test]
fn names_and_text_as_other_systems_leave_them() {
    let (original, copy) = (written(&[named("retail")]), tempfile::tempdir().unwrap());
    for (path, bytes) in files(&original) {
        let bytes = match path.ends_with(".info") {
            true => format!("\u{FEFF}## x\n{}\n", String::from_utf8(bytes).unwrap())
                .replace('\n', "\r\n")
                .into(),
            false => bytes,
        };
        put(&copy, &path.to_uppercase(), bytes);
    }
    assert_eq!(read(copy.path().join("_RETAIL_"), 1).unwrap(), "retail");
}

#[test]
fn several_products_need_a_choice() {
    let classic = Install { product: "wow_classic", folder: "_classic_", ..named("classic") };
    let folder = written(&[named("retail"), classic]);
    let product = |name| ClientOptions::new().product(name);
    assert_fails(read(&folder, 1), InvalidArgument, "installed: wow, wow_classic; name one");
    assert_eq!(read(folder.path().join("_classic_"), 1).unwrap(), "classic");
    assert_eq!(read_with(&folder, 1, &product("WOW_classic")).unwrap(), "classic");
    assert_eq!(read_with(folder.path().join("_classic_"), 1, &product("wow")).unwrap(), "retail");
    assert_fails(read_with(&folder, 1, &product("wowt")), InvalidArgument, "only wow, wow_classic");
    let extracted = folder.path().join("Data/config");
    assert_fails(read_with(extracted, 1, &product("wow")), InvalidArgument, "no CASC install");
}

#[test]
fn the_config_stands_in_for_columns_that_early_clients_lack() {
    let folder = written(&[named("retail")]);
    let table = fs::read_to_string(folder.path().join(".build.info")).unwrap();
    put(&folder, ".build.info", table.replace("Product!", "A!").replace("Version!", "B!"));
    let client = Client::open(folder.path().join("_retail_"), None).unwrap();
    assert_eq!((client.product(), client.version()), (Some("wow"), Some("1.13.2.32600")));
    let options = ClientOptions::new().product("wowt");
    assert_fails(read_with(&folder, 1, &options), InvalidArgument, "only wow");
}

#[test]
fn a_map_is_read_as_the_expansion_of_the_version() {
    let map = Wdl::new(Wod).encode().unwrap();
    let expansion_of = |version, given: Option<Expansion>| {
        let install = Install::new(Form::V1, [File::new(1, "a.wdl", &map)]);
        let client = Client::open(written(&[Install { version, ..install }]), given);
        client.unwrap().expansion()
    };
    for (version, expansion) in [
        ("6.0.2.19027", Wod),
        ("8.3.7.36000", Bfa),
        ("12.0.1.66066", TheWarWithin),
        ("1.13.2.32600", Bfa),
        ("4.4.0.54737", Dragonflight),
    ] {
        assert_eq!(expansion_of(version, None), Some(expansion), "{version}");
    }
    assert_eq!(expansion_of("next", None), None);
    assert_eq!(expansion_of("6.0.2.19027", Some(Legion)), Some(Legion));

    let (folder, project) = (install([File::new(1, "a.wdl", &map)]), tempfile::tempdir().unwrap());
    let gateway =
        Gateway::new().with_source(Client::open(&folder, None).unwrap()).with_overlay(&project);
    gateway.write("b.wdl", &map).unwrap();
    assert_ne!(Wdl::decode(&map).unwrap().expansion(), Shadowlands);
    for name in ["a.wdl", "b.wdl"] {
        assert_eq!(gateway.read_wdl(name).unwrap().expansion(), Shadowlands);
    }
}

#[test]
fn says_what_an_install_that_does_not_open_lacks() {
    let folder = written(&[named("retail")]);
    let config = files(&folder).into_keys().find(|path| path.contains("config")).unwrap();
    put(&folder, &config, "root = 00");
    assert_fails(read(&folder, 1), Damaged, "its MD5 is not its name");
    fs::remove_file(folder.path().join(config)).unwrap();
    assert_fails(read(&folder, 1), NotOnDisk, "config is not on disk");
    for (table, kind, words) in [
        ("", Damaged, "no column Build Key"),
        ("Active!DEC:1|Build Key!HEX:16\n0|00", NotOnDisk, "no build is active"),
        ("Active!DEC:1|Build Key!HEX:16\n1|../../a", Damaged, "not 32 hex digits"),
    ] {
        put(&folder, ".build.info", table);
        assert_fails(read(&folder, 1), kind, words);
    }
    fs::remove_file(folder.path().join(".build.info")).unwrap();
    for part in ["", "Data", "_retail_"] {
        assert_fails(read(folder.path().join(part), 1), NotOnDisk, "without the .build.info");
    }
}
