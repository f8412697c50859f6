//! Seeded property tests. `WORLDCODEC_CASES` sets how many cases each one runs.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use worldcodec::scn::Scn;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Opaque, Wld};
use worldcodec::{Detail, Document, Name};
use worldcodec_conformance::generate::{Damaged, Edited, Odd, Ordinary, Valid};
use worldcodec_conformance::laws;

/// Runs so many times the usual number of cases, which is more for a law that costs less.
pub fn config(times: f32) -> Config {
    let cases = std::env::var("WORLDCODEC_CASES")
        .map_or(128, |cases| cases.parse().expect("WORLDCODEC_CASES is a number"));
    let cases = (cases as f32 * times) as u32;
    Config { cases, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() }
}

macro_rules! properties {
    ($($name:ident: $world:ty;)*) => {$(
        mod $name {
            use super::*;

            proptest! {
                #![proptest_config(config(0.125))]

                #[test]
                fn ordinary_files_keep_the_laws(Ordinary(file) in any::<Ordinary<$world>>()) {
                    laws::on_valid(&file.into());
                }
            }

            proptest! {
                #![proptest_config(config(1.0))]

                #[test]
                fn valid_files_keep_the_laws(Valid(file) in any::<Valid<$world>>()) {
                    laws::on_valid(&file.into());
                }

                #[test]
                fn odd_files_keep_the_laws(Odd(file) in any::<Odd<$world>>()) {
                    let document = Document::from(file);
                    laws::on_bytes(&document.encode()?, &document.read_options());
                }

                #[test]
                fn damaged_files_keep_the_laws(file: Damaged<$world>) {
                    laws::on_bytes(&file.bytes, &file.read_options());
                }
            }

            proptest! {
                #![proptest_config(config(0.375))]

                #[test]
                fn each_number_of_an_odd_file_is_mapped(Odd(file) in any::<Odd<$world>>()) {
                    let document = Document::from(file);
                    laws::map(&document.encode()?, &document.read_options(), Detail::Full);
                }
            }

            proptest! {
                #![proptest_config(config(4.0))]

                #[test]
                fn edits_of_valid_files_are_restamped(edited: Edited<Valid<$world>>) {
                    prop_assert!(laws::restamp(&edited.start.0.into(), &edited.edits));
                }

                #[test]
                fn edits_of_odd_files_are_restamped(edited: Edited<Odd<$world>>) {
                    prop_assert!(laws::restamp(&edited.start.0.into(), &edited.edits));
                }

                #[test]
                fn changes_are_refused_or_read_back(Odd(file) in any::<Odd<$world>>(), seed: u64) {
                    laws::changes(&file.into(), seed);
                }

                #[test]
                fn odd_files_are_read_as_the_model_reads_them(Odd(file) in any::<Odd<$world>>()) {
                    let document = Document::from(file);
                    laws::framing(&document.encode()?, &document.read_options());
                }
            }
        }
    )*};
}

properties! {
    wdl: Wdl;
    wld: Wld;
    scn: Scn;
}

/// The numbers of some of the last fragments, which fewest others use.
fn numbers(wld: &Wld, picks: &[Index]) -> Vec<u32> {
    let count = wld.fragments().len();
    picks.iter().map(|pick| (count - pick.index(count.clamp(1, 8))) as u32).collect()
}

proptest! {
    #![proptest_config(config(1.0))]

    #[test]
    fn converting_a_valid_map_is_a_ladder(Valid(map) in any::<Valid<Wdl>>(), to in select(Expansion::ALL)) {
        laws::ladder(&map, to);
    }

    #[test]
    fn converting_an_odd_map_is_a_ladder(Odd(map) in any::<Odd<Wdl>>(), to in select(Expansion::ALL)) {
        laws::ladder(&map, to);
    }
}

proptest! {
    #![proptest_config(config(4.0))]

    #[test]
    fn the_game_loads_a_map_as_we_say(Odd(map) in any::<Odd<Wdl>>(), by in select(&[Expansion::Vanilla, Expansion::Wotlk, Expansion::Cata][..])) {
        laws::loading(&map.encode()?, &worldcodec::ReadOptions::new().expansion(by));
    }

    #[test]
    fn the_game_loads_a_wld_as_we_say(Odd(wld) in any::<Odd<Wld>>()) {
        laws::loading(&wld.encode()?, &worldcodec::ReadOptions::new());
    }

    #[test]
    fn a_moved_map_is_restamped(Odd(map) in any::<Odd<Wdl>>(), east in -2..3_i8, south in -2..3_i8) {
        laws::restamp_move(&map, east, south);
    }

    #[test]
    fn a_removal_with_parts_is_restamped(Odd(wld) in any::<Odd<Wld>>(), picks in vec(any::<Index>(), 1..3)) {
        laws::restamp_removal(&wld, &numbers(&wld, &picks));
    }

    #[test]
    fn a_copy_is_restamped(source: Odd<Wld>, picks in vec(any::<Index>(), 1..3), target: Odd<Wld>) {
        laws::restamp_copy(&source, &numbers(&source, &picks), &target);
    }
}

proptest! {
    #![proptest_config(config(8.0))]

    #[test]
    fn an_opaque_fragment_comes_back_unless_it_is_reported(
        type_id in select(&[0x01, 0x02, 0x05, 0x0E, 0x16, 0x2C, 0x35][..]),
        name in proptest::option::of(0..3_i64),
        words in vec(-1..2_i32, 0..5),
    ) {
        let (mut wld, mut opaque) = (Wld::new(), Opaque::default());
        opaque.type_id = type_id;
        opaque.name = name.map(|it| if it == 0 { "THING".into() } else { Name::unresolved(it) });
        opaque.data = words.into_iter().flat_map(i32::to_le_bytes).collect();
        wld.push(opaque);
        laws::values(&wld.into());
    }
}
