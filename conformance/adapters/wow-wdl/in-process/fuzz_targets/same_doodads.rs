#![no_main]
use worldcodec::wdl::Wdl;
use worldcodec_conformance::generate::{Sample, Valid};
use wow_wdl::parser::WdlParser;

libfuzzer_sys::fuzz_target!(|map: Valid<Wdl>| map.check(|Valid(map)| {
    let file = &mut std::io::Cursor::new(map.encode().unwrap());
    let Ok(theirs) = WdlParser::new().parse(file) else { return };
    let heights = theirs.m2_placements.iter().map(|it| it.position.y.to_bits());
    assert!(heights.eq(map.doodads.iter().map(|it| it.position[1].to_bits())), "other doodads");
}));
