#![no_main]
use worldcodec::wdl::Wdl;
use worldcodec_conformance::generate::{Damaged, Sample};
use wow_wdl::parser::WdlParser;

libfuzzer_sys::fuzz_target!(|file: Damaged<Wdl>| file.check(|file| {
    _ = WdlParser::new().parse(&mut std::io::Cursor::new(&file.bytes));
}));
