#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| worldcodec_conformance::fuzz::target("mpq_writer")(data));
