//! Seeded property tests. `WORLDCODEC_CASES` sets how many cases each one runs, and
//! `WORLDCODEC_SEED` which ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use worldcodec::scn::Scn;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Opaque, Wld};
use worldcodec::{Detail, Document, Name, ReadOptions};
use worldcodec_conformance::generate::{Damaged, Edited, Odd, Ordinary, Parameters, Valid, World};
use worldcodec_conformance::laws;

/// Runs so many times the usual number of cases, which is more for a law that costs less.
pub fn config(times: f32) -> Config {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().expect(name));
    Config {
        cases: (number("WORLDCODEC_CASES", 256) as f32 * times).ceil() as u32,
        rng_seed: RngSeed::Fixed(number("WORLDCODEC_SEED", 18)),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Each module has its share of the cases, and its own seeds.
fn config_of(module: &str, times: f32) -> Config {
    let config = config(times);
    let RngSeed::Fixed(seed) = config.rng_seed else { return config };
    let seed =
        module.bytes().fold(seed, |all, byte| all.wrapping_mul(31).wrapping_add(byte.into()));
    Config { rng_seed: RngSeed::Fixed(seed), ..config }
}

fn file(world: impl World) -> (Vec<u8>, ReadOptions) {
    let document: Document = world.into();
    (document.encode().unwrap(), document.read_options())
}

/// Each property with how many times the usual number of cases it runs.
macro_rules! weighted {
    ($share:expr; $($times:literal => fn $name:ident($($input:pat in $strategy:expr),*) $body:block)*) => {$(
        proptest! {
            #![proptest_config(config_of(concat!(module_path!(), stringify!($name)), $times * $share))]

            #[test]
            fn $name($($input in $strategy),*) $body
        }
    )*};
}

macro_rules! of_any_format {
    ($world:ty, $asked:expr, $share:expr) => {
        weighted! { $share;
            0.125 => fn ordinary_files_keep_the_laws(Ordinary(it) in any_with::<Ordinary<$world>>($asked)) {
                laws::on_valid(&it.into());
            }
            1.0 => fn valid_files_keep_the_laws(Valid(it) in any_with::<Valid<$world>>($asked)) {
                laws::on_valid(&it.into());
            }
            1.0 => fn odd_files_keep_the_laws(Odd(it) in any_with::<Odd<$world>>($asked)) {
                let (bytes, options) = file(it);
                laws::on_bytes(&bytes, &options);
            }
            1.0 => fn damaged_files_keep_the_laws(it in any_with::<Damaged<$world>>($asked)) {
                laws::on_bytes(&it.bytes, &it.read_options());
            }
            0.25 => fn each_number_of_an_odd_file_is_mapped(Odd(it) in any_with::<Odd<$world>>($asked)) {
                let (bytes, options) = file(it);
                laws::map(&bytes, &options, Detail::Full);
            }
            12.0 => fn odd_files_are_read_judged_and_mended_as_the_models_say(Odd(it) in any_with::<Odd<$world>>($asked)) {
                let (bytes, options) = file(it);
                laws::bytes(&bytes, &options);
                laws::framing(&bytes, &options);
                laws::contracts(&bytes, &options);
                laws::map(&bytes, &options, Detail::Folded);
                laws::loading(&bytes, &options);
                laws::fix(&bytes, &options);
            }
            3.0 => fn odd_files_go_through_json(Odd(it) in any_with::<Odd<$world>>($asked)) {
                laws::json(&it.into());
            }
            2.0 => fn the_models_agree_at_a_boundary(Odd(it) in any_with::<Odd<$world>>($asked), seed in any::<u64>()) {
                laws::at_a_boundary(&it.into(), seed);
            }
            8.0 => fn edits_of_valid_files_are_restamped(it in any_with::<Edited<Valid<$world>>>($asked)) {
                laws::restamp(&it.start.0.into(), &it.edits);
            }
            8.0 => fn edits_of_odd_files_are_restamped(it in any_with::<Edited<Odd<$world>>>($asked)) {
                laws::validation_of_edited(&laws::restamp(&it.start.0.into(), &it.edits));
            }
            4.0 => fn changes_are_refused_or_read_back(Odd(it) in any_with::<Odd<$world>>($asked), seed in any::<u64>()) {
                laws::changes(&it.into(), seed);
            }
            4.0 => fn a_diff_accounts_for_every_change(Odd(it) in any_with::<Odd<$world>>($asked), seed in any::<u64>()) {
                laws::diff_of_changed(&it.into(), seed);
            }
        }
    };
}

macro_rules! of_each_expansion {
    ($($module:ident $expansion:ident)*) => {$(
        mod $module {
            use super::*;

            fn asked() -> Parameters {
                Parameters::new().expansion(Expansion::$expansion)
            }

            of_any_format!(Wdl, asked(), 0.15);

            weighted! { 0.15;
                1.0 => fn converting_a_valid_map_is_a_ladder(Valid(map) in any_with::<Valid<Wdl>>(asked()), to in select(Expansion::ALL)) {
                    laws::ladder(&map, to);
                }
                16.0 => fn an_odd_map_is_converted_as_the_model_says(Odd(map) in any_with::<Odd<Wdl>>(asked())) {
                    laws::steps_as_the_model(&map);
                }
            }
        }
    )*};
}

of_each_expansion! {
    vanilla Vanilla tbc Tbc wotlk Wotlk cata Cata mop Mop wod Wod legion Legion bfa Bfa
    shadowlands Shadowlands dragonflight Dragonflight tww TheWarWithin
}

mod wdl {
    use super::*;

    weighted! { 1.0;
        2.0 => fn converting_an_odd_map_is_a_ladder(Odd(map) in any::<Odd<Wdl>>(), to in select(Expansion::ALL)) {
            laws::ladder(&map, to);
        }
        8.0 => fn a_map_is_judged_rightly_as_any_expansion(Odd(map) in any::<Odd<Wdl>>(), by in proptest::option::of(select(Expansion::ALL))) {
            for options in [ReadOptions::new(), ReadOptions::new().expansion(by)] {
                laws::contracts(&map.encode()?, &options);
                laws::loading(&map.encode()?, &options);
            }
        }
    }
}

mod wld {
    use super::*;

    of_any_format!(Wld, Parameters::new(), 1.0);

    weighted! { 1.0;
        8.0 => fn an_opaque_fragment_comes_back_unless_it_is_reported(
            type_id in select(&[0x01, 0x02, 0x05, 0x0E, 0x16, 0x2C, 0x35][..]),
            name in proptest::option::of(0..3_i64),
            words in vec(-1..2_i32, 0..5)
        ) {
            let (mut wld, mut opaque) = (Wld::new(), Opaque::default());
            opaque.type_id = type_id;
            opaque.name = name.map(|it| if it == 0 { "THING".into() } else { Name::unresolved(it) });
            opaque.data = words.into_iter().flat_map(i32::to_le_bytes).collect();
            wld.push(opaque);
            laws::values(&wld.into());
        }
    }
}

mod scn {
    use super::*;

    of_any_format!(Scn, Parameters::new(), 1.0);
}

mod large {
    use super::*;

    fn largest<T: World>() -> impl Strategy<Value = Valid<T>> {
        any_with::<Valid<T>>(Parameters::new().size(laws::largest(T::FORMAT))).no_shrink()
    }

    weighted! { 1.0;
        0.003 => fn maps_keep_the_laws(Valid(it) in largest::<Wdl>(), seed in any::<u64>()) {
            laws::on_large(&it.into(), seed);
        }
        0.003 => fn wlds_keep_the_laws(Valid(it) in largest::<Wld>(), seed in any::<u64>()) {
            laws::on_large(&it.into(), seed);
        }
        0.003 => fn scenes_keep_the_laws(Valid(it) in largest::<Scn>(), seed in any::<u64>()) {
            laws::on_large(&it.into(), seed);
        }
    }
}

mod boundaries;
mod small_maps;
