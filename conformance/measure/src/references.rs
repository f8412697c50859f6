//! How the time to follow and edit references grows with their number.

use std::hint::black_box;
use std::time::{Duration, Instant};

use worldcodec::scn::{LabelKind, Scn, Trigger, TriggerKind};
use worldcodec::wld::{Fragment, FragmentId, Sphere, Track, TrackDef, Wld};

/// About as many references as a real character file has.
const USUAL: usize = 4_000;
/// Edits that move the rest of a list are timed this many at a time, whatever its length.
const EDITS: usize = 100;
const RUNS: usize = 5;
/// Between linear growth, which the caches bend upwards, and quadratic growth.
const MOST_GROWTH: f64 = 40.0;

type Work = fn(&mut Wld);

#[derive(Clone, Copy)]
enum By {
    Id,
    Name,
}

/// A file as read, with so many tracks that each refer to poses of their own.
fn tracks(count: usize, by: By) -> Wld {
    let mut wld = Wld::new();
    for index in 0..count {
        let (mut poses, mut track) = (TrackDef::default(), Track::default());
        poses.name = format!("BONE{index}_TRACKDEF").as_str().into();
        let (name, id) = (poses.name.clone(), wld.push(poses));
        track.definition = match by {
            By::Id => id.into(),
            By::Name => name.into(),
        };
        wld.push(track);
    }
    Wld::decode(&wld.encode().unwrap()).unwrap()
}

fn ids(wld: &Wld) -> Vec<FragmentId> {
    wld.fragments().iter().map(Fragment::id).collect()
}

fn as_read(_: &mut Wld) {}

fn insert_one(wld: &mut Wld) {
    wld.insert(0, Sphere::default()).unwrap();
}

fn insert_many(wld: &mut Wld) {
    (0..EDITS).for_each(|_| insert_one(wld));
}

fn remove_many(wld: &mut Wld) {
    ids(wld)[..EDITS].iter().rev().for_each(|&id| _ = wld.remove(id).unwrap());
}

/// Tracks from all over the file, in no order, each with its poses.
fn remove_scattered(wld: &mut Wld) {
    let (ids, pairs) = (ids(wld), EDITS / 2);
    for turn in 0..pairs {
        let poses = turn * 37 % pairs * (ids.len() / 2 / pairs) * 2;
        [poses + 1, poses].into_iter().for_each(|at| _ = wld.remove(ids[at]).unwrap());
    }
}

fn remove_half(wld: &mut Wld) {
    let tracks = ids(wld).into_iter().skip(1).step_by(4);
    black_box(wld.remove_with_parts(tracks).unwrap());
}

fn copy_all(wld: &mut Wld) {
    black_box(Wld::new().copy_from(wld, ids(wld)).unwrap());
}

fn reverse(wld: &mut Wld) {
    wld.fragments_mut().reverse();
}

fn resolve_all(wld: &mut Wld) {
    wld.all::<Track>().for_each(|track| _ = black_box(wld.resolve(&track.definition).unwrap()));
}

fn change_each_target(wld: &mut Wld) {
    for track in wld.all::<Track>().cloned().collect::<Vec<_>>() {
        let id = wld.follow(&track.definition).unwrap().id();
        wld.get_mut(id).unwrap().body.get_mut::<TrackDef>().unwrap().flags ^= 1;
    }
}

fn list_all_referrers(wld: &mut Wld) {
    let references: usize = ids(wld).into_iter().map(|id| wld.referrers(id).count()).sum();
    assert_eq!(references, wld.all::<Track>().count());
}

fn rename_all(wld: &mut Wld) {
    ids(wld).into_iter().for_each(|id| wld.rename(id, format!("NEW{id}").as_str()).unwrap());
}

fn add_and_remove_triggers(scene: &mut Scn) {
    for _ in 0..EDITS {
        let id = scene.next_id(LabelKind::TRIGGER).unwrap();
        scene.add_trigger(Trigger::point(id, TriggerKind::WAYPOINT, [0.0; 3]), "").unwrap();
        scene.remove_trigger(id).unwrap();
    }
}

/// The quickest of a few runs, each on a value that has never been searched.
fn time<T: Clone>(value: &T, work: fn(&mut T)) -> Duration {
    let run = |_| {
        let (mut value, start) = (value.clone(), Instant::now());
        work(&mut value);
        start.elapsed()
    };
    (0..RUNS).map(run).min().unwrap_or_default()
}

fn row(name: &str, time_with: impl Fn(usize) -> Duration) {
    let [usual, large] = [USUAL, 10 * USUAL].map(|count| time_with(count).as_secs_f64() * 1000.0);
    println!("| {name} | {usual:.2} ms | {large:.2} ms | {:.0}× |", large / usual);
    assert!(large / usual <= MOST_GROWTH, "{name}: the growth is far from linear");
}

/// Prints the time of each kind of work at the usual size and at ten times that. Linear growth is
/// about 10×, or more once the file outgrows the caches; quadratic growth is 100×.
pub fn print_table() {
    println!("| Work | {USUAL} references | {} | Growth |", 10 * USUAL);
    println!("|---|---|---|---|");
    let shapes: [(&str, Work, Work); 13] = [
        ("Resolve all", as_read, resolve_all),
        ("Resolve all, after an insert", insert_one, resolve_all),
        ("Resolve all, after 100 inserts", insert_many, resolve_all),
        ("Resolve all, after 100 removals", remove_many, resolve_all),
        ("Resolve all, after reordering", reverse, resolve_all),
        ("Follow each and change its target", insert_many, change_each_target),
        ("List every fragment's referrers", insert_many, list_all_referrers),
        ("Rename every fragment", insert_many, rename_all),
        ("Insert 100", as_read, insert_many),
        ("Remove 100", as_read, remove_many),
        ("Remove 100, from all over the file", as_read, remove_scattered),
        ("Remove half, with their parts", as_read, remove_half),
        ("Copy all", as_read, copy_all),
    ];
    for (by, how) in [(By::Id, "by id"), (By::Name, "by name")] {
        for (name, prepare, work) in shapes {
            row(&format!("{name}, {how}"), |count| {
                let mut wld = tracks(count, by);
                prepare(&mut wld);
                time(&wld, work)
            });
        }
    }
    row("Add and remove 100 triggers of a scene", |count| {
        // Each 156 bytes of it are two objects with their labels.
        time(&Scn::decode(&crate::scene(count * 78)).unwrap(), add_and_remove_triggers)
    });
}
