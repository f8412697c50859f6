//! Choosing, extracting, packing and editing members.

use std::fs;
use std::path::Path;

use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::*;

use crate::mpq_builder::{self, DELETION_MARKER, Member};
use crate::pfs_builder::{Builder, FOOTER};
use crate::support::*;

pub fn extract(archive: &Path, folder: &Path) -> Extraction {
    let source = Archive::open(archive, NO_LIMIT).unwrap();
    let (listing, options) =
        (source.list().unwrap().unwrap(), WriteOptions::new().input(Location::of(archive)));
    Extraction::run(&source, listing, folder, &options.force(true), |_| {}).unwrap()
}

pub fn pack(folder: &Path, archive: &Path) -> Vec<u8> {
    let is_on_disk = |entry: &Entry| assert!(entry.file().is_some_and(Path::is_file));
    Packing::new(folder, archive).unwrap().write(&WriteOptions::new(), is_on_disk).unwrap();
    fs::read(archive).unwrap()
}

/// An archive in which each member holds its own name.
fn naming(names: &[&str]) -> Vec<u8> {
    let members: Vec<_> = names.iter().map(|name| (*name, name.as_bytes())).collect();
    Builder::usual(&members).finish(FOOTER)
}

#[test]
fn every_name_gets_a_file_of_its_own_inside_the_folder() {
    let (long, longer) = ("x".repeat(300) + ".bmp", "x".repeat(301) + ".bmp");
    let cut = "x".repeat(235);
    let cases = [
        ("../up.txt", ".%2E/up.txt"),
        (r"a\..\..\up.txt", "a/.%2E/.%2E/up.txt"),
        ("/root.txt", "root (2).txt"),
        ("root.txt", "root.txt"),
        (r"C:\drive.txt", "C%3A/drive.txt"),
        ("stream:x", "stream%3Ax"),
        ("NUL.txt", "%4EUL.txt"),
        ("com1/x", "%63om1/x"),
        ("what?\n", "what%3F%0A"),
        ("dot.", "dot%2E"),
        ("space ", "space%20"),
        ("//", "%"),
        ("grass.bmp", "grass.bmp"),
        ("Grass.bmp", "Grass (4).bmp"),
        ("GRASS.BMP", "GRASS (3).BMP"),
        ("grass (2).bmp", "grass (2).bmp"),
        ("a", "a (2)"),
        ("DIR/one", "DIR/one"),
        ("dir/two", "DIR/two"),
        ("posing.mpq", "posing.mpq"),
        (&long, &format!("{cut}%.bmp")),
        (&longer, &format!("{cut}% (2).bmp")),
        (&format!("{cut}.{}", "y".repeat(16)), &format!("{cut}.yyy%")),
    ];
    let root = tempdir().unwrap();
    let archive = put(&root, "a.s3d", naming(&cases.map(|(name, _)| name)));
    let extracted = extract(&archive, &root.path().join("deep/out"));
    let mut found = files(&root);
    found.remove("a.s3d");
    let expected = cases.map(|(name, path)| (format!("deep/out/{path}"), name.into()));
    assert_eq!(found, expected.into());
    assert_eq!((extracted.files.len(), extracted.left_behind.len()), (cases.len(), 0));
}

#[cfg(unix)]
#[test]
fn extraction_follows_no_link_and_spares_its_archive() {
    let root = tempdir().unwrap();
    let inner = naming(&[]);
    let members = [("a.s3d", &*inner), ("file", b"new"), ("folder/x", b"new"), ("plain", b"new")];
    let bytes = Builder::usual(&members).finish(FOOTER);
    let (archive, outside) = (put(&root, "out/a.s3d", &bytes), put(&root, "outside/x", "old"));
    let out = root.path().join("out");
    put(&out, "plain", "old");
    std::os::unix::fs::symlink(&outside, out.join("file")).unwrap();
    std::os::unix::fs::symlink(outside.parent().unwrap(), out.join("folder")).unwrap();
    let mut left = extract(&archive, &out).left_behind.into_iter();
    for words in ["this is an input", "is a link", "is a link"] {
        assert_fails(left.next().map_or(Ok(()), Err), InvalidArgument, words);
    }
    assert_eq!(fs::read(out.join("plain")).unwrap(), b"new");
    assert_eq!((fs::read(outside).unwrap(), fs::read(archive).unwrap()), (b"old".into(), bytes));
}

#[test]
fn a_pack_depends_on_nothing_but_names_and_content() {
    let root = tempdir().unwrap();
    let (one, two) = (root.path().join("one"), root.path().join("two"));
    for (a, b) in [("b", "z"), ("A", "A"), ("z", "b")] {
        put(&one, a, a);
        put(&two, b, b);
    }
    put(&two, ".git/config", "litter");
    for name in ["x.mpq", "x.s3d"] {
        let first = pack(&one, &root.path().join(name));
        // The second time, the folder holds the archive itself.
        assert_eq!([pack(&two, &two.join(name)), pack(&two, &two.join(name))], [&*first; 2]);
        fs::remove_file(two.join(name)).unwrap();
    }
}

#[test]
fn a_member_is_guarded_as_an_input_only_in_its_own_archive_and_under_its_own_name() {
    let root = tempdir().unwrap();
    let over_x_in_a = |input: &str| {
        for archive in ["a.s3d", "b.s3d"] {
            put(&root, archive, naming(&["x", "y"]));
        }
        let options = WriteOptions::new().input(Location::of(root.path().join(input)));
        Location::of(root.path().join("a.s3d/x")).write(Content::Bytes(b"new"), &options).is_ok()
    };
    assert_eq!(["a.s3d/X", "a.s3d/y", "b.s3d/x"].map(over_x_in_a), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_pack_leaves_no_file_out_silently() {
    let root = tempdir().unwrap();
    std::os::unix::fs::symlink("gone", root.path().join("grass.bmp")).unwrap();
    assert_fails(Packing::new(&root, "a.s3d"), NotFound, "grass.bmp");
}

#[test]
fn an_edit_sees_its_own_changes_and_is_all_or_nothing() {
    let root = tempdir().unwrap();
    put(&root, "in/a", "a");
    put(&root, "in/b", "b");
    for name in ["x.mpq", "x.s3d"] {
        let (path, options) = (root.path().join(name), WriteOptions::new());
        let before = pack(&root.path().join("in"), &path);
        let failing = Archive::edit(&path, &options, |members| {
            members.put("c", b"c")?;
            members.put("..", b"")
        });
        assert_fails(failing, InvalidArgument, "cannot name a member");
        Archive::edit(&path, &options, |members| members.put("A", b"a")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), before);

        Archive::edit(&path, &options, |members| {
            members.remove("A")?;
            assert!(!members.contains("a") && members.read("a").is_err());
            assert_fails(members.remove("a"), NotFound, "no such member");
            members.put("c", &members.read("b")?)?;
            members.put("d", b"d")?;
            assert_eq!(members.put("C", b"c")?, Written::Replaced);
            members.remove("D")
        })
        .unwrap();
        let archive = Archive::open(&path, NO_LIMIT).unwrap();
        let read = |name| archive.read(&Key::from(name), NO_LIMIT).unwrap();
        assert_eq!(
            ["a", "b", "c", "d"].map(read),
            [None, Some(b"b".into()), Some(b"c".into()), None]
        );
    }
}

#[test]
fn a_removal_from_a_pfs_leaves_the_others_packed_as_they_were() {
    let members = [("a", &*prose(9000)), ("B", b"b"), ("c", b"c")];
    let mut archive = Pfs::decode(&Builder::usual(&members).finish(FOOTER)).unwrap();
    archive.remove("A").unwrap();
    assert_eq!(archive.read("b", NO_LIMIT).unwrap(), b"b");
    let kept = [b"b", b"c"].map(|content| crate::pfs_builder::blocks(content)).concat();
    let bytes = archive.encode().unwrap();
    assert!(bytes[12..].starts_with(&kept));
    assert_eq!(Vec::from_iter(Pfs::decode(&bytes).unwrap().members()), [("B", 1), ("c", 1)]);
}

#[test]
fn patterns_choose_files_and_folders_and_whole_names_need_no_list() {
    let names = [r"World\Maps\A\A.wdl", r"World\Maps\AB\AB.wdl", "top.wdl"];
    let members = names.map(|name| Member::new(name, "x", 0));
    let root = tempdir().unwrap();
    let listed = put(&root, "a.mpq", mpq_builder::Builder::listing(members.clone()).bytes());
    let unlisted = put(&root, "b.mpq", mpq_builder::Builder::new(members).bytes());
    let count = |path: &Path, pattern| {
        let listing = Selection::new(Archive::open(path, NO_LIMIT)?, [pattern]).list()?;
        Ok(listing.map(|listing| listing.entries.len()))
    };
    for (pattern, expected) in [
        ("*.WDL", 3),
        ("**/*.wdl", 3),
        ("/", 3),
        ("world/", 2),
        ("world/maps/a", 1),
        ("*/??.wdl", 1),
    ] {
        assert_eq!(count(&listed, pattern).unwrap(), Some(expected), "{pattern}");
    }
    assert_fails(count(&listed, "world/map"), NotFound, "no file matches world/map");
    assert_eq!(count(&unlisted, "world/maps/a/a.wdl").unwrap(), Some(1));
    assert_eq!(count(&unlisted, "*.wdl").unwrap(), None);
    let why = |pattern| count(&listed, pattern).unwrap_err().to_string();
    assert_eq!(why("tip.wdl"), "no file matches tip.wdl; the nearest is top.wdl");
    assert_eq!(why("t?p.wld"), "no file matches t?p.wld");
}

#[test]
fn a_source_that_goes_by_ids_is_not_listed_for_files_that_are_named_outright() {
    /// It has file 1, and file 2 is damaged.
    struct Vast;
    impl Source for Vast {
        fn read(&self, key: &Key, _: u64) -> worldcodec::Result<Option<Vec<u8>>> {
            let damage = || worldcodec::Error::new(Damaged, "torn");
            key.fdid().filter(|&id| id == 1).map(|_| Some(Vec::new())).ok_or_else(damage)
        }
        fn fdid(&self, key: &Key) -> worldcodec::Result<Option<u32>> {
            Ok(key.fdid())
        }
        fn list(&self) -> worldcodec::Result<Option<Listing>> {
            panic!("it was listed")
        }
    }
    assert_eq!(Selection::new(Vast, ["1"]).list().unwrap().unwrap().entries.len(), 1);
    assert_fails(Selection::new(Vast, ["1", "2"]).list(), Damaged, "torn");
}

#[test]
fn a_file_exists_if_the_winning_entry_is_no_deletion() {
    let root = tempdir().unwrap();
    let archive = |members: [Member; 2]| mpq_builder::Builder::new(members).bytes();
    let (kept, empty) = (Member::new("kept", "x", 0), Member::new("empty", "", 0));
    put(&root, "wow/Data/common.MPQ", archive([kept, Member::new("gone", "x", 0)]));
    put(&root, "wow/Data/patch.MPQ", archive([empty, Member::new("gone", "", DELETION_MARKER)]));
    put(&root, "mod/own", "x");
    let client = Client::open(root.path().join("wow"), None).unwrap();
    let gateway = Gateway::new().with_source(client).with_overlay(root.path().join("mod"));
    let exists = ["KEPT", "empty", "own", "gone", "never"].map(|it| gateway.exists(it).unwrap());
    assert_eq!(exists, [true, true, true, false, false]);
}

#[test]
fn a_listfile_names_the_maps_of_an_archive_that_does_not() {
    let root = tempdir().unwrap();
    let archive = mpq_builder::Builder::new([Member::new(r"World\A.wdl", "map", 0)]);
    put(&root, "Data/common.MPQ", archive.bytes());
    let listfile = Listfile::parse(b"1;world/a.wdl\n2;world/b.wdl").unwrap();
    assert!(Client::open(&root, None).unwrap().list().unwrap().unwrap().entries.is_empty());
    let client = Client::open_with(&root, &ClientOptions::new().listfile(listfile)).unwrap();
    let gateway = Gateway::new().with_source(client);
    let [entry] = &gateway.list().unwrap().unwrap().entries[..] else { panic!() };
    assert_eq!(gateway.read_entry(entry, NO_LIMIT).unwrap(), b"map");
}

#[test]
fn a_pack_for_an_mpq_leaves_out_only_the_bookkeeping_at_its_top() {
    let root = tempdir().unwrap();
    for name in ["in/(listfile)", "in/a/(listfile)", "in/b", "in/.worldcodec-Ab12Cd"] {
        put(&root, name, "x");
    }
    let archive =
        Archive::decode(pack(&root.path().join("in"), &root.path().join("x.mpq"))).unwrap();
    let entries = archive.list().unwrap().unwrap().entries;
    assert_eq!(Vec::from_iter(entries.iter().map(|it| &*it.name)), ["a/(listfile)", "b"]);
}

#[test]
fn an_extraction_keeps_to_its_limit() {
    let (root, source) = (tempdir().unwrap(), Archive::decode(naming(&["a", "bb"])).unwrap());
    let (listing, options) = (source.list().unwrap().unwrap(), WriteOptions::new().max_size(1));
    let mut done = Extraction::run(&source, listing, &root, &options, |_| {}).unwrap();
    assert_eq!(files(&root), [("a".into(), b"a".into())].into());
    assert_fails(done.left_behind.pop().map_or(Ok(()), Err), TooLarge, "size limit of 1 byte");
}
