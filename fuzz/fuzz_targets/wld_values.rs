#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use worldcodec_conformance::fuzz;

fuzz_target!(|data: &[u8]| fuzz::target("wld_values")(data));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate(None, data, [size, max_size], seed, fuzzer_mutate)
});
