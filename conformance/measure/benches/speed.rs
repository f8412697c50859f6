//! Each format beside a plain copy of the same bytes, and WDL beside wow-wdl.
//!
//! Decoding builds the full typed value and drops it. Real files are added if `WORLDCODEC_CORPUS`
//! names a folder.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fmt, fs};

use divan::{Bencher, black_box, black_box_drop};
use worldcodec::{Document, ReadOptions};
use worldcodec_measure::{character, map, scene};
use wow_wdl::parser::WdlParser;
use wow_wdl::version::WdlVersion;

/// Files that are timed together.
struct Input {
    name: &'static str,
    files: Vec<Vec<u8>>,
}

impl Input {
    fn documents(&self) -> Vec<Document> {
        self.files.iter().map(|file| Document::decode(file).unwrap()).collect()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let mut inputs = vec![
        Input { name: "wdl generated 1 MB", files: vec![map(1_000_000)] },
        Input { name: "wld generated 1 MB", files: vec![character(1_000_000)] },
        Input { name: "scn generated 100 KB", files: vec![scene(100_000)] },
    ];
    if let Some(corpus) = env::var_os("WORLDCODEC_CORPUS").map(PathBuf::from) {
        let read = |folder| -> Vec<_> {
            fs::read_dir(corpus.join(folder))
                .unwrap()
                .map(|entry| fs::read(entry.unwrap().path()).unwrap())
                .collect()
        };
        inputs.push(Input {
            name: "wdl largest real",
            files: read("wdl").into_iter().max_by_key(Vec::len).into_iter().collect(),
        });
        inputs.push(Input { name: "wld all real", files: read("wld") });
    }
    inputs
});

fn maps() -> impl Iterator<Item = &'static Input> {
    INPUTS.iter().filter(|input| input.name.starts_with("wdl"))
}

#[divan::bench(args = INPUTS.iter())]
fn copy(input: &Input) {
    input.files.iter().for_each(|file| black_box_drop(black_box(file).to_vec()));
}

#[divan::bench(args = INPUTS.iter())]
fn decode(input: &Input) {
    input.files.iter().for_each(|file| black_box_drop(Document::decode(black_box(file)).unwrap()));
}

/// What building and dropping the value costs with no parsing at all.
#[divan::bench(args = INPUTS.iter())]
fn clone(bencher: Bencher, input: &Input) {
    let documents = input.documents();
    bencher.bench_local(|| documents.iter().for_each(|it| black_box_drop(black_box(it).clone())));
}

#[divan::bench(args = INPUTS.iter())]
fn encode(bencher: Bencher, input: &Input) {
    let documents = input.documents();
    bencher.bench_local(|| {
        documents.iter().for_each(|it| black_box_drop(black_box(it).encode().unwrap()))
    });
}

#[divan::bench(args = INPUTS.iter())]
fn check(input: &Input) {
    input
        .files
        .iter()
        .for_each(|file| black_box_drop(worldcodec::check(black_box(file), &ReadOptions::new())));
}

#[divan::bench(args = maps())]
fn wow_wdl_decode(input: &Input) {
    black_box_drop(
        WdlParser::with_version(WdlVersion::Wotlk)
            .parse(&mut Cursor::new(black_box(&input.files[0])))
            .unwrap(),
    );
}

#[divan::bench(args = maps())]
fn wow_wdl_encode(bencher: Bencher, input: &Input) {
    let parser = WdlParser::with_version(WdlVersion::Wotlk);
    let map = parser.parse(&mut Cursor::new(&input.files[0])).unwrap();
    bencher.bench_local(|| {
        let mut output = Cursor::new(Vec::new());
        parser.write(&mut output, black_box(&map)).unwrap();
        black_box_drop(output);
    });
}

fn main() {
    divan::main();
}
