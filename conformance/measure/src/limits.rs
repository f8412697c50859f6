//! Shows time and peak memory at the usual size and at ten times that, and fails if decoding or
//! comparing takes more memory than is promised.

use std::hint::black_box;
use std::io::sink;
use std::time::Instant;

use peak_alloc::PeakAlloc;
use worldcodec::diff::{Options, each_change};
use worldcodec::storage::Pfs;
use worldcodec::tree::Tree;
use worldcodec::{DEFAULT_MAX_SIZE, Detail, Document, ErrorKind, ReadOptions, explain};
use worldcodec_measure::*;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MB: usize = 1_000_000;
const ORDINARY_FACTOR: f64 = 4.0;
const WORST_FACTOR: f64 = 32.0;

/// Milliseconds, and the most bytes that were held beyond those at the start.
fn measure<T>(work: impl FnOnce() -> T) -> (f64, usize) {
    let (held, start) = (HEAP.current_usage(), Instant::now());
    HEAP.reset_peak_usage();
    drop(black_box(work()));
    (start.elapsed().as_secs_f64() * 1000.0, HEAP.peak_usage().saturating_sub(held))
}

fn count_changes(old: &Document, new: &Document) -> usize {
    let mut count = 0;
    each_change(&old.tree(), &new.tree(), &Options::new().unfolded(true), |_| count += 1).unwrap();
    count
}

/// All that the command does: it decodes both files, and lists every change.
fn diff_row(name: &str, files: &[Vec<u8>; 2]) {
    let mut count = 0;
    let (time, peak) = measure(|| {
        let [old, new] = files.each_ref().map(|bytes| Document::decode(bytes).unwrap());
        count = count_changes(&old, &new);
    });
    let size = files.iter().map(Vec::len).sum::<usize>() as f64;
    let (megabytes, factor) = (size / MB as f64, peak as f64 / size);
    println!("| {name} | {megabytes:.1} | {count} | {time:.0} ms | {factor:.1}× |");
    assert!(count > 0, "{name}: the files do not differ");
    assert!(factor <= WORST_FACTOR, "{name}: diff took more than {WORST_FACTOR} times its input");
}

fn row(name: &str, bytes: &[u8], most: f64) {
    let document = Document::decode(bytes).unwrap();
    let json = document.to_json();
    let mut changed = document.clone();
    changed.reset_layout();
    let costs = [
        measure(|| Document::decode(bytes).unwrap()),
        measure(|| document.encode().unwrap()),
        measure(|| document.validate()),
        measure(|| document.write_json(sink()).unwrap()),
        measure(|| Document::from_json(&json).unwrap()),
        measure(|| count_changes(&document, &changed)),
        measure(|| explain(bytes, &ReadOptions::new(), Detail::Folded, drop).unwrap()),
    ];
    let factor = |peak: usize| peak as f64 / bytes.len() as f64;
    let cells = costs.map(|(time, peak)| format!("{time:.1} ms, {:.1}×", factor(peak)));
    println!("| {name} | {:.1} | {} |", bytes.len() as f64 / MB as f64, cells.join(" | "));
    assert!(factor(costs[0].1) <= most, "decoding took more than {most} times the input");
    assert!(factor(costs[5].1) <= WORST_FACTOR, "diff took more than {WORST_FACTOR} times a file");
}

fn refusal<T>(name: &str, work: impl FnOnce() -> worldcodec::Result<T>) {
    let (time, peak) =
        measure(|| assert_eq!(work().err().map(|error| error.kind()), Some(ErrorKind::TooLarge)));
    println!("{name}: refused in {time:.3} ms, with {peak} bytes");
}

fn main() {
    println!("| File | MB | decode | encode | validate | to JSON | from JSON | diff | explain |");
    println!("|---|---|---|---|---|---|---|---|---|");
    let files: [(&str, Maker, usize, f64); 8] = [
        ("map", map, 460_000, ORDINARY_FACTOR),
        ("character", character, MB, ORDINARY_FACTOR),
        ("scene", scene, MB / 10, ORDINARY_FACTOR),
        ("empty chunks", empty_chunks, 1_600_000, WORST_FACTOR),
        ("tiny fragments", tiny_fragments, 1_600_000, WORST_FACTOR),
        ("empty frames", empty_frames, MB, WORST_FACTOR),
        ("one long name", one_long_name, MB / 4, WORST_FACTOR),
        ("repeated sections", repeated_sections, 3 * MB, WORST_FACTOR),
    ];
    for (name, make, usual, most) in files {
        [usual, 10 * usual].into_iter().for_each(|size| row(name, &make(size), most));
    }

    println!("\n| Pair | MB, both | Changes | Time | Memory |");
    println!("|---|---|---|---|---|");
    for (name, make) in diffs::WORST {
        [MB / 2, 5 * MB].into_iter().for_each(|size| diff_row(name, &make(size)));
    }

    println!();
    sets::print_table();
    println!();
    changes::print_table();
    println!();
    references::print_table();
    println!();

    let oversized = empty_chunks(DEFAULT_MAX_SIZE as usize);
    refusal("A file just over the limit", || Document::decode(&oversized));
    let mut archive = Pfs::new();
    archive.insert("huge.wld", &oversized).unwrap();
    let packed = archive.encode().unwrap();
    let name = format!("An archive of {} bytes that inflates to as much", packed.len());
    refusal(&name, || Pfs::decode(&packed)?.read("huge.wld", DEFAULT_MAX_SIZE));
}
