use std::fs::{self, File};

use tempfile::tempdir;
use worldcodec::ErrorKind::*;
use worldcodec::storage::{Content, Location, Pfs, WriteOptions, read_file, write_atomically};

use crate::support::*;

#[test]
fn reads_within_the_limit() {
    let root = tempdir().unwrap();
    let path = put(&root, "a", "four");
    assert_eq!(read_file(&path, 4).unwrap(), b"four");
    assert_eq!(read_file(&path, NO_LIMIT).unwrap(), b"four");
    assert_fails(read_file(&path, 3), TooLarge, "a: 4 bytes is over the size limit of 3");
    assert_fails(read_file(root.path().join("b"), 4), NotFound, "b: ");
    assert_fails(read_file(&root, NO_LIMIT), InvalidArgument, "a folder");
}

#[test]
fn replaces_a_file_whole_and_leaves_nothing_behind() {
    let root = tempdir().unwrap();
    let path = put(&root, "a", "a longer old text");
    let old = File::open(&path).unwrap();
    let written = write_atomically(&path, b"new");
    assert_eq!(std::io::read_to_string(old).unwrap(), "a longer old text");
    // Wine 8, like older Windows, replaces a file only once its reader has closed it.
    match written {
        Err(_) if cfg!(windows) => write_atomically(&path, b"new").unwrap(),
        written => written.unwrap(),
    }
    assert_fails(write_atomically(root.path().join("absent/b"), b""), NotFound, "b: ");
    assert_eq!(files(&root), [("a".into(), b"new".into())].into());
}

#[test]
fn a_read_only_file_is_refused() {
    let root = tempdir().unwrap();
    let path = put(&root, "a", "kept");
    let ordinary = path.metadata().unwrap().permissions();
    let mut read_only = ordinary.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    assert_fails(write_atomically(&path, b""), Io, "read-only");
    assert_eq!(files(&root), [("a".into(), b"kept".into())].into());
    fs::set_permissions(&path, ordinary).unwrap();
}

#[test]
fn an_archive_is_replaced_only_by_one_of_its_kind() {
    let (root, empty) = (tempdir().unwrap(), Pfs::new().encode().unwrap());
    let path = put(&root, "a", &seeds("pfs").pop_first().unwrap().1);
    for bytes in [b"BM".to_vec(), seeds("mpq").pop_first().unwrap().1] {
        assert_fails(write_atomically(&path, &bytes), InvalidArgument, "this is an archive");
    }
    write_atomically(&path, &empty).unwrap();
    assert_fails(
        write_atomically(root.path().join("b.MPQ"), &empty),
        InvalidArgument,
        "the name of",
    );
    assert_eq!(files(&root), [("a".into(), empty)].into());
}

#[test]
fn a_world_file_is_replaced_by_another_kind_only_if_its_name_allows() {
    let (root, scene) = (tempdir().unwrap(), worldcodec::scn::Scn::new().encode().unwrap());
    let over_scene = |name| write_atomically(put(&root, name, &scene), b"text");
    assert_fails(over_scene("a.scn"), InvalidArgument, "another kind of file would replace");
    over_scene("a.wld").unwrap();
    for (archive, member) in
        [("b.mpq", "b.mpq/World/Maps/Name/Name.wdl"), ("b.s3d", "b.s3d/name.wld")]
    {
        assert_fails(write_atomically(root.path().join(archive), &scene), InvalidArgument, member);
    }
}

#[test]
fn a_stream_that_fails_leaves_the_old_file_and_nothing_else() {
    let root = tempdir().unwrap();
    let location = Location::of(put(&root, "a", "old"));
    let failing = Content::Text(&|sink| {
        sink.write_all(&prose(100_000))?;
        Err(std::io::Error::other("no more"))
    });
    assert_fails(location.write(failing, &WriteOptions::new()), Io, "a: no more");
    assert_eq!(files(&root), [("a".into(), b"old".into())].into());
}

/// Whatever ends the process in the middle of a write finds no file with a name to leave behind.
#[cfg(target_os = "linux")]
#[test]
fn a_file_has_no_name_until_it_is_whole() {
    let root = tempdir().unwrap();
    let watching = Content::Text(&|sink| {
        sink.write_all(&prose(100_000))?;
        assert_eq!(files(&root).len(), 0);
        Ok(())
    });
    Location::of(root.path().join("a")).write(watching, &WriteOptions::new()).unwrap();
    assert_eq!(files(&root), [("a".into(), prose(100_000))].into());
}

#[test]
fn writers_into_one_archive_take_turns() {
    let root = tempdir().unwrap();
    let path = put(&root, "a.s3d", Pfs::new().encode().unwrap());
    std::thread::scope(|scope| {
        for number in 0..6 {
            let member = Location::of(path.join(format!("{number}.bmp")));
            scope.spawn(move || member.write(&noise(50_000), &WriteOptions::new()).unwrap());
        }
    });
    assert_eq!(Pfs::decode(&fs::read(path).unwrap()).unwrap().members().len(), 6);
    assert_eq!(files(&root).len(), 1);
}

#[cfg(unix)]
mod unix {
    use std::io::{Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::path::Path;

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    fn descriptor(file: &impl AsRawFd) -> String {
        format!("/dev/fd/{}", file.as_raw_fd())
    }

    #[test]
    fn permissions_are_kept_or_ordinary() {
        let root = tempdir().unwrap();
        let (old, new) = (put(&root, "old", ""), root.path().join("new"));
        write_atomically(&new, b"").unwrap();
        assert_eq!(mode(&new), mode(&old));

        fs::set_permissions(&old, PermissionsExt::from_mode(0o751)).unwrap();
        write_atomically(&old, b"kept").unwrap();
        assert_eq!(mode(&old), 0o751);

        fs::set_permissions(&old, PermissionsExt::from_mode(0o444)).unwrap();
        assert_fails(write_atomically(&old, b""), Io, "read-only");
        assert_eq!(fs::read(old).unwrap(), b"kept");
    }

    #[test]
    fn the_owner_and_group_are_kept_and_hard_links_keep_the_old_content() {
        let root = tempdir().unwrap();
        let (path, link) = (put(&root, "a", "old"), root.path().join("link"));
        fs::hard_link(&path, &link).unwrap();
        // Only root can give a file away. For anyone else it stays their own.
        let _ = chown(&path, Some(1234), Some(5678));
        fs::set_permissions(&path, PermissionsExt::from_mode(0o2750)).unwrap();
        let facts = || path.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
        let before = facts();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(facts(), before);
        assert_eq!(fs::read(link).unwrap(), b"old");
    }

    #[test]
    fn writes_through_links_even_to_a_new_file() {
        let root = tempdir().unwrap();
        let path = |name| root.path().join(name);
        fs::create_dir(path("folder")).unwrap();
        symlink("folder/second", path("first")).unwrap();
        symlink("target", path("folder/second")).unwrap();
        for content in [b"new", b"two"] {
            write_atomically(path("first"), content).unwrap();
            assert_eq!(fs::read(path("folder/target")).unwrap(), content);
            assert!(path("first").is_symlink() && path("folder/second").is_symlink());
        }
        symlink("loop", path("loop")).unwrap();
        assert_fails(write_atomically(path("loop"), b""), Io, "loop: ");
    }

    #[test]
    fn writes_directly_to_a_pipe_and_to_an_open_descriptor() {
        let (reader, writer) = std::io::pipe().unwrap();
        write_atomically(descriptor(&writer), b"piped").unwrap();
        drop(writer);
        assert_eq!(std::io::read_to_string(reader).unwrap(), "piped");

        let mut file = tempfile::NamedTempFile::new().unwrap();
        write_atomically(descriptor(&file), b"seen").unwrap();
        let mut seen = String::new();
        std::io::Seek::rewind(&mut file).unwrap();
        file.read_to_string(&mut seen).unwrap();
        assert_eq!(seen, "seen");
    }

    #[test]
    fn a_pipe_is_read_only_up_to_the_limit() {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(b"the writer stays open").unwrap();
        assert_fails(read_file(descriptor(&reader), 4), TooLarge, "size limit of 4 bytes");
    }
}
