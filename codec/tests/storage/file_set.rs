//! Checking many files, and saying what was not checked.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tempfile::tempdir;
use worldcodec::scn::{Dataset, Scn, Trigger, TriggerKind};
use worldcodec::storage::{Archive, Client, Entry, Key, Listing, Source};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Actor, ActorDef, BitmapInfo, Wld};
use worldcodec::{FileSet, Name, ReadOptions, Result, SetStatus, Summary, Verdict};

use crate::mpq_builder::*;
use crate::pfs_builder::{self, DIRECTORY, FOOTER, crc, name_list};
use crate::support::*;

fn map() -> Vec<u8> {
    Wdl::new(Expansion::Vanilla).encode().unwrap()
}

/// Each outcome as its path below `root`, its verdict and its rules.
fn outcomes(files: FileSet, root: impl AsRef<Path>) -> (Vec<String>, Summary) {
    let (root, mut lines) = (root.as_ref().display().to_string(), Vec::new());
    let summary = files.check(&ReadOptions::new(), |outcome| {
        let verdict = match &outcome.verdict {
            Verdict::File(report) => report.status.to_string(),
            Verdict::Skipped(_) => "skipped".into(),
            _ => "container".into(),
        };
        let path = outcome.path.strip_prefix(&root).unwrap().replace('\\', "/");
        let words = [path.as_str(), &verdict]
            .into_iter()
            .chain(outcome.verdict.findings().iter().map(|it| it.rule));
        lines.push(words.collect::<Vec<_>>().join(" "));
    });
    (lines, summary)
}

fn check(root: impl AsRef<Path>) -> (Vec<String>, Summary) {
    outcomes(FileSet::new().with_path(&root), &root)
}

/// It has three textures, and places a tent.
fn placements() -> Vec<u8> {
    let (mut wld, mut bitmap, mut actor) = (Wld::new(), BitmapInfo::default(), Actor::default());
    bitmap.files = ["HERE.BMP", "THERE.BMP", "GONE.BMP"].map(Into::into).into();
    actor.definition = Name::from("TENT_ACTORDEF").into();
    actor.location = Some(Default::default());
    wld.push(bitmap);
    wld.push(actor);
    wld.encode().unwrap()
}

fn mpq(members: &[(&str, &[u8])]) -> Vec<u8> {
    Builder::listing(members.iter().map(|(name, bytes)| Member::new(name, bytes, 0))).bytes()
}

/// The outcome of `objects.wld`, in a source of these files.
fn placed(source: &str, members: &[(&str, &[u8])]) -> String {
    let archive = Archive::decode(mpq(members)).unwrap();
    let (lines, _) = outcomes(FileSet::new().with_source(source, archive), source);
    lines.into_iter().find(|line| line.contains("objects.wld")).unwrap()
}

#[test]
fn a_zone_is_checked_in_the_folders_of_any_source() {
    let members = [
        (r"eq\Glen\objects.wld", &*placements()),
        (r"eq\Glen\here.bmp", b""),
        (r"eq\glen_obj\glen_obj.wld", &Wld::new().encode().unwrap()),
        (r"eq\glen_obj\there.bmp", b""),
        (r"eq\glenn_obj\gone.bmp", b""),
    ];
    let expected = "/eq/Glen/objects.wld valid wld.missing-texture wld.missing-model";
    assert_eq!(placed("mod", &members), expected);
    let folder = tempdir().unwrap();
    assert_eq!(check(put(&folder, "mod.mpq", mpq(&members))).0[0], expected);
}

#[test]
fn a_source_with_no_texture_lacks_them_only_if_it_is_named_as_an_archive() {
    let members = [("objects.wld", &*placements())];
    assert_eq!(placed("mod", &members), "/objects.wld valid");
    assert!(placed("glen.s3d", &members).contains("wld.missing-texture"));
}

#[test]
fn the_models_of_another_zone_in_the_folder_do_not_count() {
    let (mut models, mut tent) = (Wld::new(), ActorDef::default());
    let empty = models.encode().unwrap();
    tent.name = "TENT_ACTORDEF".into();
    models.push(tent);
    let lacks_tent = |holder| {
        let members = [
            ("objects.wld", &*placements()),
            ("glen.wld", &empty),
            ("glen_obj.wld", &empty),
            (holder, &models.encode().unwrap()),
        ];
        placed("mod", &members).contains("wld.missing-model")
    };
    assert_eq!(["glen_2_obj.wld", "vale_obj.wld"].map(lacks_tent), [false, true]);
}

#[test]
fn every_name_of_an_mpq_is_accounted_for() {
    let list = "ok.wdl\nWorld/Cut.wdl\n\\lead.wdl\nart/a.blp\nabsent.wdl\ndeleted.wdl\ninner.mpq\nde.wdl\ndeleted.blp\nabsent.blp";
    let folder = tempdir().unwrap();
    let builder = Builder::new([
        Member::new("(listfile)", list, 0),
        Member::new("ok.wdl", map(), 0),
        Member::new("World/Cut.wdl", &map()[..100], 0),
        Member::new(r"\lead.wdl", map(), 0),
        Member::new("art/a.blp", "", 0),
        Member::new("deleted.wdl", "", DELETION_MARKER),
        Member::new("deleted.blp", "", DELETION_MARKER),
        Member::new("inner.mpq", "", 0),
        Member::new("unlisted.wdl", map(), 0),
        Member { locale: 0x407, ..Member::new("de.wdl", map(), 0) },
    ]);
    let path = put(&folder, "a.mpq", builder.bytes());
    let (lines, summary) = check(&path);
    let expected = [
        " container mpq.missing-member mpq.unlisted-member mpq.unreachable-name",
        "/World/Cut.wdl undecodable wdl.truncated mpq.unreachable-name",
        "//lead.wdl valid mpq.unreachable-name",
        "/absent.wdl skipped file.not-checked",
        "/de.wdl valid mpq.localised-member",
        "/deleted.wdl skipped file.not-checked",
        "/inner.mpq skipped file.not-checked",
        "/ok.wdl valid",
    ];
    assert_eq!(lines, expected);
    assert_eq!((summary.status(), summary.warnings, summary.skipped), (SetStatus::Failed, 6, 3));
    assert_eq!(check(path.join("lead.wdl")).0, [" valid mpq.unreachable-name"]);
}

#[test]
fn every_name_of_a_pfs_archive_is_accounted_for() {
    let (folder, mut builder) = (tempdir().unwrap(), pfs_builder::Builder::default());
    let inner = pfs_builder::Builder::usual(&[]).finish(FOOTER);
    builder.add(crc("a.bin"), &map()).add(crc("a.bmp"), b"BM").add(crc("inner"), &inner);
    builder.add(DIRECTORY, &name_list(&["a.bin", "a.bmp", "gone.wld", "inner"])).index.sort();
    let expected = [
        " container pfs.missing-member",
        "/a.bin valid",
        "/gone.wld skipped file.not-checked",
        "/inner skipped file.not-checked",
    ];
    assert_eq!(check(put(&folder, "a.s3d", builder.finish(FOOTER))).0, expected);
}

#[test]
fn whatever_is_given_and_has_no_world_is_named_and_is_no_pass_on_its_own() {
    let folder = tempdir().unwrap();
    let paths = [
        put(&folder, "a.eqg", pfs_builder::Builder::usual(&[("a.dds", b"DDS ")]).finish(FOOTER)),
        put(&folder, "b.mpq", Builder::listing([Member::new("a.blp", "", 0)]).bytes()),
    ];
    let given = paths.iter().fold(FileSet::new(), FileSet::with_path).with_path(&folder);
    let expected = ["/a.eqg", "/b.mpq", ""].map(|it| format!("{it} skipped file.nothing-to-check"));
    let (lines, summary) = outcomes(given.clone(), &folder);
    assert_eq!((lines, summary.status()), (expected.to_vec(), SetStatus::Empty));

    put(&folder, "c.mpq", Builder::new([Member::new("a.wdl", map(), 0)]).bytes());
    put(&folder, "d.wdl", map());
    let (lines, summary) = outcomes(given, &folder);
    assert_eq!(lines[..2], expected[..2]);
    assert_eq!(lines[2..], ["/c.mpq skipped file.not-checked", "/d.wdl valid"]);
    assert_eq!(summary.status(), SetStatus::Passed);
}

#[test]
fn another_programs_file_is_skipped_unless_it_is_named() {
    for (name, content, is_foreign) in [
        ("a.scn", &b"ZoneType Indoor\n"[..], true),
        ("a.scn", b"mesh hut\n  size 1 2 3\n", true),
        ("a.scn", b"RSRC\0\0\0\0", true),
        ("a.wld", b"\x17\x01\0\0relogic\x02", true),
        ("a.wdl", b"version 1.0\nworkflow hello {}\n", true),
        ("._a.s3d", b"\x00\x05\x16\x07\0\x02\0\0", true),
        ("a.scn", b"404: Not Found\n", false),
        ("a.scn", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", false),
        ("a.scn", b"<html>\n<body>\n", false),
        ("a.scn", b"", false),
        ("a.wdl", b"mesh hut\n  size 1 2 3\n", false),
        ("a.wdl", &[0; 64], false),
    ] {
        let folder = tempdir().unwrap();
        let path = put(&folder, name, content);
        let verdict = match is_foreign {
            true => "skipped file.other-program",
            false => "undecodable file.unknown-format",
        };
        assert_eq!(check(&folder).0, [format!("/{name} {verdict}")], "{content:?}");
        assert_eq!(check(path).1.status(), SetStatus::Failed);
    }
}

#[test]
fn a_client_is_checked_as_the_game_sees_it() {
    let folder = tempdir().unwrap();
    let with_map = |map: &[u8]| Builder::listing([Member::new(r"World\A.wdl", map, 0)]).bytes();
    put(&folder, "Data/common.MPQ", with_map(b"cut"));
    put(&folder, "Data/patch.MPQ", with_map(&map()));
    put(&folder, "Data/patch-Glen.MPQ", with_map(b"ignored"));
    let files = FileSet::new().with_source("wow", Client::open(&folder, None).unwrap());
    assert_eq!(
        outcomes(files, "wow").0,
        [" container client.unloaded-archive", "/World/A.wdl valid"]
    );
}

/// Scene 0 and a scene for each of its doorways, which lead back. It counts its reads.
struct Hub {
    spokes: u32,
    /// The entry that the hub's doorways ask for. Each other scene has entry 1.
    entry: u32,
    reads: Arc<AtomicUsize>,
}

impl Source for Hub {
    fn read(&self, key: &Key, _: u64) -> Result<Option<Vec<u8>>> {
        self.reads.fetch_add(1, Relaxed);
        let id: u32 = key.path().unwrap()["sc_".len()..][..4].parse().unwrap();
        let doorway = |params| {
            let mut trigger = Trigger::point(0, TriggerKind::DOORWAY, [0.0; 3]);
            trigger.params = params;
            trigger
        };
        let mut scene = Scn::new();
        scene.get_or_insert::<Dataset>().scene_id = id;
        let doorways: Vec<_> = match id {
            0 => (1..=self.spokes).map(|spoke| doorway([spoke, self.entry, spoke, 0])).collect(),
            // Scene 7 asks for an entry that the hub lacks.
            7 => vec![doorway([1, 9999, 0, 0]), doorway([2, 7, 0, 0])],
            _ => vec![doorway([1, id, 0, 0])],
        };
        for (mut doorway, id) in doorways.into_iter().zip(0..) {
            doorway.id = id;
            scene.add_trigger(doorway, "door").unwrap();
        }
        scene.encode().map(Some)
    }

    fn list(&self) -> Result<Option<Listing>> {
        Ok(Some((0..=self.spokes).map(|id| Entry::new(format!("sc_{id:04}.scn"), None)).collect()))
    }
}

#[test]
fn a_scene_is_read_once_as_a_target_however_many_lead_there() {
    let reads = Arc::new(AtomicUsize::new(0));
    let files =
        FileSet::new().with_source("hub", Hub { spokes: 50, entry: 1, reads: Arc::clone(&reads) });
    let mut broken = Vec::new();
    let summary = files.check(&ReadOptions::new(), |outcome| {
        let found = outcome.verdict.findings().iter().filter(|it| it.rule == "scn.doorway-target");
        broken.extend(found.map(|finding| format!("{}: {}", outcome.path, finding.message)));
    });
    assert_eq!(broken, ["hub/sc_0007.scn: scene 0 has no entry 9999"]);
    assert_eq!((summary.files(), reads.load(Relaxed)), (51, 2 * 51));
}

#[test]
fn more_than_twenty_broken_doorways_of_a_scene_are_one_finding() {
    let counts = |spokes| {
        let files =
            FileSet::new().with_source("hub", Hub { spokes, entry: 3, reads: Arc::default() });
        let hub = files.try_check(&ReadOptions::new(), |first| Err(first.verdict)).unwrap_err();
        let found = hub.findings().iter().filter(|it| it.rule == "scn.doorway-target");
        found.map(|finding| finding.count).collect::<Vec<_>>()
    };
    assert_eq!((counts(20), counts(21)), (vec![1; 20], vec![21]));
}

#[test]
fn a_failing_sink_ends_the_run() {
    let folder = tempdir().unwrap();
    (0..600).for_each(|number| _ = put(&folder, &format!("{number:03}.wld"), ""));
    let ended = FileSet::new().with_path(&folder).try_check(&ReadOptions::new(), |it| Err(it.path));
    assert!(ended.unwrap_err().ends_with("000.wld"));
}

#[test]
fn the_files_of_a_set_can_be_read_without_checking_them() {
    let folder = tempdir().unwrap();
    let members = [("a.wld", &b"member"[..]), ("a.bmp", b"BM")];
    put(&folder, "a.s3d", pfs_builder::Builder::usual(&members).finish(FOOTER));
    put(&folder, "b.scn", "ZoneType Indoor");
    let files = FileSet::new().with_path(&folder).into_files(NO_LIMIT);
    let read: Vec<_> = files.map(|(_, read)| read.map_err(|error| error.rule())).collect();
    assert_eq!(read, [Ok(b"member".to_vec()), Err(Some("file.other-program"))]);
}

#[test]
fn members_of_two_archives_may_be_named_in_turn() {
    let folder = tempdir().unwrap();
    let archives = ["a", "b"].map(|name| {
        let bytes = pfs_builder::Builder::usual(&[("x.wld", name.as_bytes())]).finish(FOOTER);
        put(&folder, &format!("{name}.s3d"), bytes).join("x.wld")
    });
    let files =
        [0, 1, 1, 0].map(|at| &archives[at]).iter().fold(FileSet::new(), FileSet::with_path);
    let read: Vec<_> = files.into_files(NO_LIMIT).flat_map(|(_, read)| read.unwrap()).collect();
    assert_eq!(read, b"abba");
}

#[test]
fn a_file_that_goes_during_the_walk_is_unreadable_only_if_its_name_is_a_worlds() {
    let folder = tempdir().unwrap();
    let paths = ["a.wdl", "b.wdl", "c.txt"].map(|name| put(&folder, name, map()));
    let mut files = FileSet::new().with_path(&folder).into_files(NO_LIMIT);
    assert!(files.next().unwrap().1.is_ok());
    paths.iter().for_each(|path| std::fs::remove_file(path).unwrap());
    let rules: Vec<_> = files.map(|(_, read)| read.unwrap_err().rule()).collect();
    assert_eq!(rules, [None, Some("file.not-checked")]);
}

#[test]
fn each_figure_of_a_summary_can_fail_it_alone() {
    let status = |change: fn(&mut Summary)| {
        let mut summary = Summary::default();
        (summary.valid, summary.byte_exact) = (2, 2);
        change(&mut summary);
        summary.status()
    };
    assert_eq!(status(|_| {}), SetStatus::Passed);
    assert_eq!(status(|it| it.byte_exact = 1), SetStatus::Failed);
    assert_eq!(status(|it| it.faulty_containers = 1), SetStatus::Failed);
    assert_eq!(status(|it| (it.valid, it.invalid) = (1, 1)), SetStatus::Failed);
    assert_eq!(status(|it| it.unreadable = 1), SetStatus::Incomplete);
}

#[test]
fn an_archive_with_an_error_is_counted_as_faulty() {
    let folder = tempdir().unwrap();
    let list = Member::new("(listfile)", "absent.wdl", 0);
    put(&folder, "a.mpq", Builder::new([list]).bytes());
    assert_eq!(check(&folder).1.faulty_containers, 0);
    let strict = worldcodec::Policy::new().deny("mpq.missing-member").unwrap();
    let (_, summary) = outcomes(FileSet::new().with_path(&folder).with_policy(strict), &folder);
    assert_eq!((summary.faulty_containers, summary.status()), (1, SetStatus::Failed));
}

#[test]
fn an_error_that_stops_the_reading_cannot_be_allowed_but_any_other_finding_can() {
    let policy = worldcodec::Policy::new().allow("wdl.zero-tail").unwrap().allow("wdl.truncated");
    let (policy, options) = (policy.unwrap(), ReadOptions::new());
    let left = |bytes: &[u8]| {
        let mut report = worldcodec::check(bytes, &options);
        policy.apply(&mut report);
        rules_of(&report.findings)
    };
    assert_eq!(left(&map()[..99]), ["wdl.truncated"]);
    let dangling_with_tail = [with_word(&map(), 44, 9), vec![0; 8]].concat();
    assert_eq!(left(&dangling_with_tail), ["wdl.dangling-offset"]);
    let mut report = worldcodec::check(&dangling_with_tail, &options);
    policy.allow("wdl.dangling-offset").unwrap().apply(&mut report);
    assert_eq!(report.findings, []);
}

#[test]
fn a_skip_that_is_allowed_is_counted_and_not_shown() {
    let folder = tempdir().unwrap();
    for name in ["a.scn", "b.scn"] {
        put(&folder, name, "ZoneType Indoor\n");
    }
    let lenient = worldcodec::Policy::new().allow("file.other-program").unwrap();
    let (lines, summary) =
        outcomes(FileSet::new().with_path(&folder).with_policy(lenient), &folder);
    assert_eq!((lines.len(), summary.skipped), (0, 2));
}

#[test]
fn a_member_of_another_program_is_skipped_and_any_file_is_checked_if_it_is_named() {
    let folder = tempdir().unwrap();
    let archive = pfs_builder::Builder::usual(&[("a.scn", b"ZoneType Indoor\n")]).finish(FOOTER);
    let archive = put(&folder, "a.s3d", archive);
    let client = FileSet::new().with_source("extracted", Client::open(&folder, None).unwrap());
    assert_eq!(outcomes(client, &folder).0, ["/a.s3d/a.scn skipped file.other-program"]);
    for named in [archive.join("a.scn"), put(&folder, "notes", "none")] {
        assert_eq!(check(named).0, [" undecodable file.unknown-format"]);
    }
}
