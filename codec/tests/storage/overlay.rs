use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Overlay, Source};

use crate::support::*;

#[test]
fn keeps_the_case_of_what_exists_and_lowers_the_rest() {
    let root = tempdir().unwrap();
    let existing = put(&root, "World/Maps/Isle.WDL", "old");
    let overlay = Overlay::new(&root);
    assert_eq!(overlay.write(r"WORLD\maps\isle.wdl", b"new").unwrap(), existing);
    overlay.write("WORLD/Sea/Deep.wdl", b"deep").unwrap();
    let expected = [("World/Maps/Isle.WDL", "new"), ("World/sea/deep.wdl", "deep")];
    assert_eq!(files(&root), expected.map(|(path, text)| (path.into(), text.into())).into());
    assert_eq!(overlay.folder(), Some(root.path()));
}

#[test]
fn no_key_leaves_the_overlay() {
    let root = tempdir().unwrap();
    let overlay = Overlay::new(root.path().join("project"));
    for key in ["../a", r"b\..\..\a", ".. /a", "./a", r"C:\a", "C:a", "a\0", "", "/"] {
        assert_fails(overlay.write(key, b""), InvalidArgument, "not a game path");
        assert_fails(overlay.read(&key.into(), 9), InvalidArgument, "not a game path");
    }
    for key in ["NUL", "a/Con .wdl", "com1/a", "lpt9.a.b", "CONOUT$", "com²"] {
        assert_fails(overlay.write(key, b""), InvalidArgument, "for a device");
    }
    assert_eq!(root.path().read_dir().unwrap().count(), 0);
    for key in ["/absolute/a", "com", "console1", "..a"] {
        let expected = root.path().join("project").join(key.trim_start_matches('/'));
        assert_eq!(overlay.write(key, b"").unwrap(), expected);
    }
}

#[test]
fn takes_no_name_that_windows_cannot_hold() {
    let root = tempdir().unwrap();
    let overlay = Overlay::new(&root);
    for key in ["a?.wdl", "a*", "<a", "a>/b", "a|b", "\"a\"", "a.", "a /b", "nul"] {
        assert_fails(overlay.write(key, b""), InvalidArgument, "Windows");
        assert_eq!(overlay.read(&key.into(), 9).unwrap(), None, "{key}");
    }
    assert_eq!(root.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_drives_root_can_be_the_overlay() {
    let folder = tempdir().unwrap();
    let real = folder.path().canonicalize().unwrap();
    let drive = folder.path().ancestors().last().unwrap();
    let below = real.strip_prefix(real.ancestors().last().unwrap()).unwrap();
    let (overlay, key) = (Overlay::new(drive), format!("{}/world/a", below.display()));
    for content in [b"one", b"two"] {
        overlay.write(&key, content).unwrap();
        assert_eq!(overlay.read(&(&key).into(), 9).unwrap().unwrap(), content);
    }
    assert_eq!(files(&folder), [("world/a".into(), b"two".into())].into());
}

#[test]
fn a_file_and_a_folder_do_not_replace_each_other() {
    let root = tempdir().unwrap();
    put(&root, "World/A", "kept");
    let overlay = Overlay::new(&root);
    assert_fails(overlay.write("world", b""), Io, "World: ");
    assert_fails(overlay.write("world/a/b", b""), Io, "A");
    assert_eq!(overlay.read(&"world".into(), 9).unwrap(), None);
    assert_eq!(files(&root), [("World/A".into(), b"kept".into())].into());
}

#[test]
fn never_writes_into_a_data_folder_even_when_told_of_no_client() {
    for marker in ["Data/common.MPQ", "Data/data/0000000001.idx"] {
        let root = tempdir().unwrap();
        put(&root, marker, "shipped");
        for (overlay, key) in [("Data", "a"), ("Data/project", "a"), ("", marker)] {
            let written = Overlay::new(root.path().join(overlay)).write(key, b"");
            assert_fails(written, Refused, "overlaps the client's data");
        }
        assert_eq!(files(&root), [(marker.into(), b"shipped".into())].into());
    }
    let root = tempdir().unwrap();
    put(&root, "data/mine.mpq", "");
    put(&root, "data/project/common.mpq", "");
    assert!(Overlay::new(root.path().join("data/project")).write("a", b"").is_ok());
}

#[test]
#[cfg(target_os = "linux")]
fn refuses_to_choose_between_twins_by_case() {
    let root = tempdir().unwrap();
    put(&root, "World/a", "1");
    put(&root, "world/A", "2");
    let overlay = Overlay::new(&root);
    assert_fails(overlay.read(&"world/a".into(), 9), Refused, "differ only in letter case");
    assert_fails(overlay.write("world/a", b""), Refused, "differ only in letter case");
}

#[test]
#[cfg(unix)]
fn links_are_followed_only_inside_the_overlay() {
    let root = tempdir().unwrap();
    put(&root, "outside/a", "secret");
    put(&root, "project/real/a", "old");
    let link = |target, path| std::os::unix::fs::symlink(target, root.path().join(path)).unwrap();
    link("project", "linked-project");
    link("../outside", "project/Folder");
    link("../outside/a", "project/file");
    link("../outside/absent", "project/dangling");
    link("real", "project/inner");
    let overlay = Overlay::new(root.path().join("linked-project"));
    for key in ["folder/a", "folder/new/a", "file", "dangling", "dangling/a"] {
        assert_fails(overlay.write(key, b""), Refused, "link");
        assert_fails(overlay.read(&key.into(), 9), Refused, "link");
    }
    assert_eq!(files(root.path().join("outside")), [("a".into(), b"secret".into())].into());
    overlay.write("inner/a", b"new").unwrap();
    assert_eq!(overlay.read(&"real/a".into(), 9).unwrap().unwrap(), b"new");
}

#[test]
fn a_hard_link_to_a_clients_file_is_replaced_and_not_written_through() {
    let root = tempdir().unwrap();
    let shipped = put(&root, "game/a", "shipped");
    std::fs::hard_link(&shipped, put(&root, "project/b", "").with_file_name("a")).unwrap();
    Overlay::new(root.path().join("project")).write("a", b"edited").unwrap();
    assert_eq!(std::fs::read(shipped).unwrap(), b"shipped");
}
