//! Each format beside a plain copy of the same bytes, and WDL beside wow-wdl.
//!
//! Decoding builds the full typed value and drops it.

mod inputs;

use std::io::Cursor;

use divan::{Bencher, black_box, black_box_drop};
use worldcodec::{Document, ReadOptions};
use wow_wdl::parser::WdlParser;
use wow_wdl::version::WdlVersion;

use inputs::{INPUTS, Input};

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

#[divan::bench(args = INPUTS.iter(), sample_count = 10)]
fn to_json(bencher: Bencher, input: &Input) {
    let documents = input.documents();
    bencher.bench_local(|| documents.iter().for_each(|it| black_box_drop(black_box(it).to_json())));
}

#[divan::bench(args = INPUTS.iter(), sample_count = 10)]
fn from_json(bencher: Bencher, input: &Input) {
    let texts: Vec<_> = input.documents().iter().map(Document::to_json).collect();
    let read = |text| Document::from_json(black_box(text)).unwrap();
    bencher.bench_local(|| texts.iter().map(read).for_each(black_box_drop));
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
