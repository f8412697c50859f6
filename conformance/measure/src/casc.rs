//! Makes CASC installs of two million files, and measures reading them. It needs Linux's `/proc`.
//!
//! Each job runs in a process of its own, so that the peak of its memory is its own.

#[allow(dead_code)]
#[path = "../../../codec/tests/storage/casc/builder.rs"]
mod builder;

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use builder::{File, Form, Install};
use worldcodec::storage::{Client, ClientOptions, Gateway, Key, Source};
use worldcodec::{FileSet, Listfile, ReadOptions};

const FILES: u32 = 2_000_000;
/// As in a real root: about 1,100 blocks, and from 8.2 on a name hash for 8% of the files.
const BLOCK_LEN: u32 = 1800;
const NAMED: u32 = FILES / 100 * 8;
const RUNS: usize = 5;
const JOBS: [&str; 8] =
    ["id 1", "path 1", "id 20000", "id 200000", "path 20000", "listfile 1", "list 0", "check 0"];

const MAX_SECONDS: f64 = 0.5;
const MAX_MEGABYTES: f64 = 150.0;

fn main() {
    if let [_, folder, job, count] = &Vec::from_iter(env::args())[..] {
        return run(Path::new(folder), job, count.parse().unwrap());
    }
    println!("The median of {RUNS} runs, with the opening; longer jobs run once.");
    println!("{:8}{:12}{:>8}{:>13}{:>8}", "root", "job", "wall s", "processor s", "MB");
    let mut is_within_limits = true;
    for (form, jobs) in [(Form::V2, &JOBS[..]), (Form::Legacy, &JOBS[..2])] {
        let folder = tempfile::tempdir().unwrap();
        make(folder.path(), form);
        for job in jobs {
            let has_limits = JOBS[..2].contains(job);
            let runs = (0..if has_limits { RUNS } else { 1 }).map(|_| measure(folder.path(), job));
            let mut runs = Vec::from_iter(runs);
            let [wall, processor, megabytes] = [0, 1, 2].map(|column| {
                runs.sort_by(|a, b| a[column].total_cmp(&b[column]));
                runs[runs.len() / 2][column]
            });
            let form = format!("{form:?}");
            println!("{form:8}{job:12}{wall:8.2}{processor:13.2}{megabytes:8.0}");
            is_within_limits &=
                !has_limits || (processor < MAX_SECONDS && megabytes < MAX_MEGABYTES);
        }
    }
    assert!(is_within_limits, "one read took over {MAX_SECONDS} s or {MAX_MEGABYTES} MB");
}

/// The ids of each block range over the whole, as real ones do.
fn id(number: u32) -> u32 {
    number % BLOCK_LEN * FILES.div_ceil(BLOCK_LEN) + number / BLOCK_LEN
}

fn path(number: u32) -> String {
    format!("world/folder{}/subfolder{}/file_{number}.blp", number % 97, number % 1009)
}

fn content(number: u32) -> String {
    format!("this is file {number}")
}

fn make(folder: &Path, form: Form) {
    let files = (0..FILES).map(|number| {
        let is_named = form == Form::Legacy || number >= FILES - NAMED;
        File::new(id(number), &if is_named { path(number) } else { String::new() }, content(number))
    });
    builder::write(folder, &[Install { encoding_tail: 50 << 20, ..Install::new(form, files) }]);
    let mut numbers = Vec::from_iter(0..FILES);
    numbers.sort_by_key(|&number| id(number));
    let rows = numbers.into_iter().map(|number| format!("{};{}\n", id(number), path(number)));
    fs::write(folder.join("listfile.csv"), String::from_iter(rows)).unwrap();
}

fn measure(folder: &Path, job: &str) -> Vec<f64> {
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.arg(folder).args(job.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    str::from_utf8(&output.stdout)
        .unwrap()
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect()
}

fn run(folder: &Path, job: &str, count: u32) {
    let start = Instant::now();
    let mut options = ClientOptions::new();
    if matches!(job, "listfile" | "list" | "check") {
        options = options
            .listfile(Listfile::parse(&fs::read(folder.join("listfile.csv")).unwrap()).unwrap());
    }
    let client = Client::open_with(folder, &options).unwrap();
    match job {
        "list" => assert_eq!(client.list().unwrap().unwrap().entries.len(), FILES as usize),
        "check" => _ = FileSet::new().with_source("wow", client).check(&ReadOptions::new(), drop),
        _ => read(&Gateway::new().with_source(client), job, count),
    }
    let wall = start.elapsed().as_secs_f64();
    let (stat, status) =
        (fs::read_to_string("/proc/self/stat"), fs::read_to_string("/proc/self/status"));
    let (stat, status) = (stat.unwrap(), status.unwrap());
    // User and system time, in hundredths of a second.
    let ticks = stat.split(' ').skip(13).take(2).map(|it| it.parse::<f64>().unwrap());
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    println!(
        "{wall} {} {}",
        ticks.sum::<f64>() / 100.0,
        peak.parse::<f64>().unwrap() * 1024.0 / 1e6
    );
}

/// Scattered files, starting with the last of its kind, which a scan reaches latest.
fn read(gateway: &Gateway, job: &str, count: u32) {
    for step in 0..count {
        let (last, span) = match job {
            "path" => (FILES - 1, NAMED),
            "listfile" => (FILES - NAMED - 1, FILES - NAMED),
            _ => (FILES - 1, FILES),
        };
        let number = last - step * 7919 % span;
        let key = if job == "id" { Key::from(id(number)) } else { Key::from(path(number)) };
        assert_eq!(gateway.read(key).unwrap(), content(number).as_bytes());
    }
}
