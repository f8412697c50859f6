//! Times the check of many files and members, and of ten times as many.

use std::fs;
use std::path::Path;
use std::time::Instant;

use worldcodec::scn::{Dataset, Scn, Trigger, TriggerKind, Triggers};
use worldcodec::storage::Pfs;
use worldcodec::wld::Wld;
use worldcodec::{FileSet, ReadOptions, SetStatus};

use crate::mpq::{self, Block};

/// Fills a folder with about that many files or members, and gives the set to check.
type Shape = fn(&Path, u32) -> FileSet;

const USUAL: u32 = 900;

/// Linear growth is tenfold and quadratic a hundredfold. Between them is room for a busy machine.
pub(crate) const MOST_GROWTH: f64 = 40.0;

/// Prints the table, and fails if a shape's time grows much faster than its size.
pub fn print_table() {
    println!("| Set | {USUAL} | {} | Growth |", 10 * USUAL);
    println!("|---|---|---|---|");
    let shapes: [(&str, Shape); 8] = [
        ("scenes in a ring of doorways", ring),
        ("the same, each named", ring_named),
        ("scenes with doorways to and from one", |folder, count| hub(folder, count, 1)),
        ("the same, with its doorways broken", |folder, count| hub(folder, count, 2)),
        ("zones beside their models' archives", zones),
        ("members of a PFS archive", pfs_members),
        ("the same, each named", pfs_members_named),
        ("members of an MPQ that share one block", mpq_sharing),
    ];
    for (name, shape) in shapes {
        let [usual, tenfold] = [USUAL, 10 * USUAL].map(|count| milliseconds(shape, count));
        println!("| {name} | {usual:.1} ms | {tenfold:.1} ms | {:.1}× |", tenfold / usual);
        assert!(tenfold <= MOST_GROWTH * usual, "{name}: the time grows faster than the set");
    }
}

/// The best of three runs.
fn milliseconds(shape: Shape, count: u32) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let files = shape(folder.path(), count);
    let run = |_| {
        let start = Instant::now();
        let status = files.check(&ReadOptions::new(), drop).status();
        assert!(matches!(status, SetStatus::Passed | SetStatus::Failed), "{status:?}");
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..3).map(run).fold(f64::INFINITY, f64::min)
}

fn scene_name(id: u32) -> String {
    format!("sc_{id:04}.scn")
}

/// Each doorway is its own entry, the entry that it leads to, and the scene that has that.
fn write_scene(folder: &Path, id: u32, doorways: impl IntoIterator<Item = [u32; 3]>) {
    let triggers = doorways.into_iter().zip(0..).map(|([own, entry, scene], id)| {
        let mut trigger = Trigger::point(id, TriggerKind::DOORWAY, [0.0; 3]);
        trigger.params = [own, entry, scene, 0];
        trigger
    });
    let mut scene = Scn::new();
    scene.get_or_insert::<Dataset>().scene_id = id;
    scene.get_or_insert::<Triggers>().records = triggers.collect();
    fs::write(folder.join(scene_name(id)), scene.encode().unwrap()).unwrap();
}

fn ring(folder: &Path, count: u32) -> FileSet {
    (0..count).for_each(|id| write_scene(folder, id, [[1, 1, (id + 1) % count]]));
    FileSet::new().with_path(folder)
}

fn ring_named(folder: &Path, count: u32) -> FileSet {
    ring(folder, count);
    (0..count).map(|id| folder.join(scene_name(id))).fold(FileSet::new(), FileSet::with_path)
}

fn hub(folder: &Path, count: u32, entry: u32) -> FileSet {
    write_scene(folder, 0, (1..count).map(|id| [id, entry, id]));
    (1..count).for_each(|id| write_scene(folder, id, [[1, id, 0]]));
    FileSet::new().with_path(folder)
}

fn pfs(names: impl IntoIterator<Item = String>) -> Vec<u8> {
    let (mut archive, wld) = (Pfs::new(), Wld::new().encode().unwrap());
    names.into_iter().for_each(|name| archive.insert(&name, &wld).unwrap());
    archive.encode().unwrap()
}

fn zones(folder: &Path, count: u32) -> FileSet {
    let archive = pfs(["objects.wld".into()]);
    for zone in 0..count / 2 {
        fs::write(folder.join(format!("zone{zone}.s3d")), &archive).unwrap();
        fs::write(folder.join(format!("zone{zone}_obj.s3d")), &archive).unwrap();
    }
    FileSet::new().with_path(folder)
}

fn member_names(count: u32) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("{number}.wld"))
}

fn pfs_members(folder: &Path, count: u32) -> FileSet {
    fs::write(folder.join("a.s3d"), pfs(member_names(count))).unwrap();
    FileSet::new().with_path(folder)
}

fn pfs_members_named(folder: &Path, count: u32) -> FileSet {
    pfs_members(folder, count);
    let paths = member_names(count).map(|name| folder.join("a.s3d").join(name));
    paths.fold(FileSet::new(), FileSet::with_path)
}

/// The block has 1 MB, so the archive stands for gigabytes, and is refused.
fn mpq_sharing(folder: &Path, count: u32) -> FileSet {
    let names: Vec<_> = member_names(count).collect();
    let list = Block { names: vec!["(listfile)".into()], content: names.join("\n").into() };
    let shared = Block { names, content: vec![0; 1_000_000] };
    fs::write(folder.join("a.mpq"), mpq::write(&[list, shared])).unwrap();
    FileSet::new().with_path(folder)
}
