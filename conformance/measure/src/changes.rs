//! Times changes to archives and folders, and to ten times as many of their members.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use worldcodec::diff::{Options, each_member_change};
use worldcodec::storage::{Archive, Extraction, Folder, Location, Packing, Source, WriteOptions};
use worldcodec::{DEFAULT_MAX_SIZE, ReadOptions, Result, Transaction};

use crate::sets::MOST_GROWTH;

const USUAL: u64 = 2_000;

/// Works on the archive at the path, or on the folder `in` beside it, which have so many files.
type Work = fn(&Path, u64) -> Result<()>;

/// Prints the table, and fails if a change's time grows much faster than its size.
pub fn print_table() {
    println!("| Change | {USUAL} | {} | Growth |", 10 * USUAL);
    println!("|---|---|---|---|");
    let works: [(&str, &str, Work); 9] = [
        ("rm of a quarter of a PFS archive", "a.s3d", rm),
        ("put of a quarter", "a.s3d", put),
        ("extract", "a.s3d", extract),
        ("pack", "a.s3d", pack),
        ("rm of a quarter of an MPQ", "a.mpq", rm),
        ("put of a quarter", "a.mpq", put),
        ("extract", "a.mpq", extract),
        ("pack", "a.mpq", pack),
        ("diff of folders with a file of 2 and of 20 GB", "a.s3d", diff),
    ];
    for (name, archive, work) in works {
        let [usual, tenfold] = [USUAL, 10 * USUAL].map(|count| milliseconds(work, archive, count));
        println!("| {name} | {usual:.1} ms | {tenfold:.1} ms | {:.1}× |", tenfold / usual);
        assert!(tenfold <= MOST_GROWTH * usual, "{name}: the time grows faster than the change");
    }
}

/// The best of three runs.
fn milliseconds(work: Work, archive: &str, count: u64) -> f64 {
    let run = |_| -> Result<Duration> {
        let folder = tempfile::tempdir()?;
        let (files, archive) = (folder.path().join("in"), folder.path().join(archive));
        fs::create_dir(&files)?;
        (0..count)
            .try_for_each(|at| fs::write(files.join(format!("{at}.bmp")), format!("BM{at}")))?;
        pack(&archive, count)?;
        let start = Instant::now();
        work(&archive, count).map(|()| start.elapsed())
    };
    (0..3).map(run).map(Result::unwrap).min().unwrap().as_secs_f64() * 1000.0
}

fn begin(archive: &Path) -> Result<Transaction> {
    Transaction::begin([&Location::of(archive)], &WriteOptions::new())
}

fn rm(archive: &Path, count: u64) -> Result<()> {
    let mut change = begin(archive)?;
    (0..count).step_by(4).try_for_each(|at| change.remove(archive, &format!("{at}.bmp")))?;
    change.commit()
}

fn put(archive: &Path, count: u64) -> Result<()> {
    let mut change = begin(archive)?;
    for at in (0..count).step_by(4) {
        change.put(&Location::of(archive.join(format!("{at}.bmp"))), b"BM")?;
    }
    change.commit()
}

fn extract(archive: &Path, count: u64) -> Result<()> {
    let (source, out) = (Archive::open(archive, DEFAULT_MAX_SIZE)?, archive.with_file_name("out"));
    let listing = source.list()?.unwrap_or_default();
    let done = Extraction::run(&source, listing, out, &WriteOptions::new(), |_| {})?;
    assert_eq!(done.files.len() as u64, count);
    Ok(())
}

fn pack(archive: &Path, _: u64) -> Result<()> {
    Packing::new(archive.with_file_name("in"), archive)?
        .write(&WriteOptions::new(), |_| {})
        .map(drop)
}

/// Two folders, with a sparse file of a megabyte for each member, and in one a byte more.
fn diff(archive: &Path, count: u64) -> Result<()> {
    let [old, new] = [0, 1].map(|more| {
        let folder = archive.with_file_name(format!("films{more}"));
        fs::create_dir(&folder)?;
        File::create(folder.join("film"))?.set_len(count * 1_000_000 + more)?;
        Folder::open(folder)
    });
    let (mut changes, start) = (0, Instant::now());
    each_member_change(&old?, &new?, &Options::new(), &ReadOptions::new(), |_, _| changes += 1)?;
    assert_eq!(changes, 1);
    // Reading them would be linear too.
    assert!(start.elapsed().as_secs() < 1, "the files were read");
    Ok(())
}
