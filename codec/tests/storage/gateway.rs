use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Client, Folder, Gateway, Key, Listfile, Source};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::{Error, ReadOptions, Result};

use crate::mpq_builder::{Builder, COMPRESSED, Member};
use crate::support::*;

struct FromFn(fn(&Key) -> Result<Option<Vec<u8>>>);

impl Source for FromFn {
    fn read(&self, key: &Key, _: u64) -> Result<Option<Vec<u8>>> {
        self.0(key)
    }
}

const ECHO: FromFn = FromFn(|key| Ok(Some(key.to_string().into_bytes())));

fn listfile() -> Listfile {
    Listfile::parse(b"7;World/Isle.wdl").unwrap()
}

#[test]
fn keys_fold_and_parse() {
    let key = Key::from(r"\World//Î\");
    assert_eq!((key.path(), key.fdid()), (Some(r"world\Î"), None));
    let text = String::from("WORLD/Î");
    for same in [Key::from(&key), text.parse().unwrap(), Key::from(&text), Key::from(text)] {
        assert_eq!(same, key);
    }
    let id: Key = "007".parse().unwrap();
    assert_eq!((id.path(), id.fdid()), (None, Some(7)));
    assert_eq!(Key::from("7").path(), Some("7"));
    assert_eq!("+7".parse::<Key>().unwrap().path(), Some("+7"));
    assert_fails("".parse::<Key>(), InvalidArgument, "neither a path");
    assert_fails("4294967296".parse::<Key>(), InvalidArgument, "32-bit");
}

#[test]
fn the_listfile_fills_in_the_other_half_of_a_key() {
    let gateway = Gateway::default().with_source(ECHO).with_listfile(listfile());
    assert_eq!(gateway.read(7).unwrap(), br"world\isle.wdl (FileDataID 7)");
    assert_eq!(gateway.read("world/ISLE.wdl").unwrap(), br"world\isle.wdl (FileDataID 7)");
    assert_eq!(gateway.read(8).unwrap(), b"FileDataID 8");
    assert_eq!(gateway.read("other").unwrap(), b"other");
    assert!(format!("{gateway:?}").starts_with("Gateway { sources: 1, overlay: None"));
}

#[test]
fn the_last_source_that_has_a_file_wins_even_by_failing() {
    let over_echo = |source| Gateway::new().with_source(ECHO).with_source(source).read("a");
    assert_eq!(over_echo(FromFn(|_| Ok(Some(b"last".to_vec())))).unwrap(), b"last");
    assert_eq!(over_echo(FromFn(|_| Ok(None))).unwrap(), b"a");
    assert_fails(over_echo(FromFn(|_| Err(Error::new(NotFound, "disk gone")))), NotFound, "disk");
}

#[test]
fn the_size_limit_holds_even_for_a_source_that_ignores_it() {
    let gateway = Gateway::new().with_source(ECHO).with_max_size(3);
    assert_eq!(gateway.read("abc").unwrap(), b"abc");
    assert_fails(gateway.read("abcd"), TooLarge, "abcd: 4 bytes");
}

#[test]
fn says_what_is_missing() {
    let (extracted, project) = (tempdir().unwrap(), tempdir().unwrap());
    let gateway = Gateway::new().with_source(Folder::open(&extracted).unwrap());
    assert_fails(gateway.write("a", b""), InvalidArgument, "no overlay");
    let gateway = gateway.with_overlay(&project);
    assert_fails(gateway.read("A"), NotFound, "a: no such file");
    assert_fails(gateway.read(8), NotFound, "FileDataID 8; give a listfile");
    assert_fails(gateway.write(8, b""), NotFound, "FileDataID 8; give a listfile");
}

#[test]
fn a_folder_holds_files_in_any_case() {
    let root = tempdir().unwrap();
    put(&root, "WORLD/a", "1");
    put(&root, "World/B", "22");
    let folder = Folder::open(&root).unwrap();
    let read = |path: &str, max_size| folder.read(&path.into(), max_size);
    assert_eq!(read("world/A", 2).unwrap().unwrap(), b"1");
    assert_eq!(read("world/b", 2).unwrap().unwrap(), b"22");
    for absent in ["world/c", "world/a/b", "sea/a"] {
        assert_eq!(read(absent, 2).unwrap(), None);
    }
    assert_fails(read("world/b", 1), TooLarge, "B: 2 bytes");
    assert_fails(read("world/../world/a", 2), InvalidArgument, "not a game path");
}

#[test]
fn an_edit_goes_to_the_overlay_and_leaves_the_client_alone() {
    let (game, project) = (tempdir().unwrap(), tempdir().unwrap());
    for name in ["common", "patch", "patch-2"] {
        let archive = Builder::new([Member::new(r"World\Isle.wdl", name, COMPRESSED)]);
        put(&game, &format!("Data/{name}.MPQ"), archive.bytes());
    }
    let before = files(&game);
    let overlay = project.path().join("new/overlay");
    let client = Client::open(&game, None).unwrap();
    let gateway = Gateway::new().with_overlay(&overlay).with_source(client);
    let gateway = gateway.with_listfile(listfile());

    assert_eq!(gateway.read(7).unwrap(), b"patch-2");
    assert!(!project.path().join("new").exists());
    assert_eq!(gateway.write(7, b"edited").unwrap(), overlay.join("world/isle.wdl"));
    assert_eq!(gateway.read("World/Isle.wdl").unwrap(), b"edited");
    assert_eq!(files(&game), before);
}

#[test]
fn refuses_an_overlay_that_overlaps_a_source() {
    let root = tempdir().unwrap();
    put(&root, "game/a", "shipped");
    let with_overlay = |overlay| {
        let folder = Folder::open(root.path().join("game")).unwrap();
        Gateway::new().with_source(folder).with_overlay(root.path().join(overlay))
    };
    for overlay in ["game", "game/project", "", "absent/../game"] {
        assert_fails(with_overlay(overlay).write("a", b""), Refused, "overlaps the client's data");
        assert_fails(with_overlay(overlay).read("a"), Refused, "overlaps the client's data");
    }
    assert_eq!(files(&root), [("game/a".into(), b"shipped".into())].into());
    assert!(with_overlay("game-project").write("a", b"").is_ok());

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("game", root.path().join("link")).unwrap();
        assert_fails(with_overlay("link/project").write("a", b""), Refused, "overlaps");
    }
}

#[test]
fn a_source_without_a_folder_allows_any_overlay() {
    let project = tempdir().unwrap();
    let gateway = Gateway::new().with_source(ECHO).with_overlay(&project);
    gateway.write("a", b"edited").unwrap();
    assert_eq!(std::thread::spawn(move || gateway.read("a")).join().unwrap().unwrap(), b"edited");
}

#[test]
fn a_map_from_a_patched_client_gains_a_tile_in_the_overlay() {
    const KEY: &str = r"World\Maps\Isle\Isle.wdl";
    let (game, project) = (tempdir().unwrap(), tempdir().unwrap());
    for (x, name) in (0..).zip(["common", "patch", "patch-2"]) {
        let mut map = Wdl::new(Expansion::Wotlk);
        map.insert_tile(x, 0, Tile::new(Expansion::Wotlk)).unwrap();
        let archive = Builder::new([Member::new(KEY, map.encode().unwrap(), COMPRESSED)]);
        put(&game, &format!("Data/{name}.MPQ"), archive.bytes());
    }
    let before = files(&game);
    let client = || Gateway::new().with_source(Client::open(&game, None).unwrap());
    let read = |gateway: &Gateway| {
        Wdl::read(gateway, KEY, &ReadOptions::new().expansion(Expansion::Wotlk)).unwrap()
    };
    let slots = |map: &Wdl| map.tiles().map(|(slot, _)| slot).collect::<Vec<_>>();

    let gateway = client().with_overlay(&project);
    let (mut map, mut tile) = (read(&gateway), Tile::new(Expansion::Wotlk));
    tile.inner[8][8] = 120;
    map.insert_tile(32, 48, tile.clone()).unwrap();
    let stored = map.write(&gateway, KEY).unwrap();
    assert_eq!(stored, project.path().join("world/maps/isle/isle.wdl"));

    let reread = read(&client().with_overlay(&project));
    assert_eq!((reread.expansion(), slots(&reread)), (Expansion::Wotlk, vec![(2, 0), (32, 48)]));
    assert_eq!((reread.tile(32, 48), reread.validate()), (Some(&tile), vec![]));
    assert_eq!(slots(&read(&client())), [(2, 0)]);
    assert_eq!(files(&game), before);
}
