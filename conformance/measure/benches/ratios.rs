//! Each job beside what bounds it: a copy of the bytes, a clone of the value, or serde_json reading
//! the same text into a value that has no types to check.
//!
//! The jobs take turns on one file at a time and each keeps its quickest run, so that a busy machine
//! slows none of them more than the others. Every result is dropped within the time.

mod inputs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use worldcodec::Document;

use inputs::{INPUTS, Input};

const LEAST_ROUNDS: usize = 7;
const TIME_FOR_AN_INPUT: Duration = Duration::from_secs(2);

/// Each job's quickest run, in seconds.
fn race<const N: usize>(time: Duration, jobs: [&dyn Fn(); N]) -> [f64; N] {
    let (mut best, start, mut rounds) = ([f64::INFINITY; N], Instant::now(), 0);
    while rounds < LEAST_ROUNDS || start.elapsed() < time {
        for (job, best) in jobs.iter().zip(&mut best) {
            // The second run finds the caches and the heap as its own job leaves them.
            for _ in 0..2 {
                let start = Instant::now();
                job();
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
        rounds += 1;
    }
    best
}

/// Sums what `race_on` gives for each file.
fn total<const N: usize>(
    input: &Input,
    race_on: impl Fn(Duration, &[u8], &Document) -> [f64; N],
) -> [f64; N] {
    let time = TIME_FOR_AN_INPUT / input.files.len() as u32;
    input.files.iter().zip(input.documents()).fold([0.0; N], |sums, (file, document)| {
        let times = race_on(time, file, &document);
        std::array::from_fn(|job| sums[job] + times[job])
    })
}

fn shown(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}

fn bytes_row(input: &Input) {
    let [copy, clone, decode, encode] = total(input, |time, file, document| {
        let copy = || drop(black_box(black_box(file).to_vec()));
        let clone = || drop(black_box(black_box(document).clone()));
        let decode = || drop(black_box(Document::decode(black_box(file)).unwrap()));
        let encode = || drop(black_box(black_box(document).encode().unwrap()));
        race(time, [&copy, &clone, &decode, &encode])
    });
    let cells = [clone, decode, encode].map(|it| format!("{}, {:.1}×", shown(it), it / copy));
    println!("| {input} | {} | {} | {:.2}× |", shown(copy), cells.join(" | "), decode / clone);
}

fn json_row(input: &Input) {
    let times @ [_, read, parse] = total(input, |time, _, document| {
        let text = document.to_json();
        let write = || drop(black_box(black_box(document).to_json()));
        let read = || drop(black_box(Document::from_json(black_box(&text)).unwrap()));
        let parse = || drop(black_box(black_box(&text).parse::<serde_json::Value>().unwrap()));
        race(time, [&write, &read, &parse])
    });
    println!("| {input} | {} | {:.2}× |", times.map(shown).join(" | "), read / parse);
}

fn main() {
    println!("| Input | Copy | Clone | Decode | Encode | Decode / clone |");
    println!("|---|---|---|---|---|---|");
    INPUTS.iter().for_each(bytes_row);
    println!("\n| Input | `to_json` | `from_json` | serde_json | `from_json` / serde_json |");
    println!("|---|---|---|---|---|");
    INPUTS.iter().for_each(json_row);
}
