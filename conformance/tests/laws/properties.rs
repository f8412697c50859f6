//! Seeded property tests. `WORLDCODEC_CASES` sets how many cases each one runs.

use arbitrary::Unstructured;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use worldcodec::wdl::Expansion;
use worldcodec::wld::{Opaque, Wld};
use worldcodec::{Detail, Document, Format, Name, ReadOptions};
use worldcodec_conformance::{Edit, generate, laws};

pub fn config() -> Config {
    let cases = std::env::var("WORLDCODEC_CASES")
        .map_or(48, |cases| cases.parse().expect("WORLDCODEC_CASES is a number"));
    Config { cases, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() }
}

/// The generators' choices. Fewer and smaller bytes give a simpler value, so shrinking works.
fn choices() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 0..1500)
}

fn valid(format: Format) -> impl Strategy<Value = Document> {
    choices()
        .prop_map(move |bytes| generate::arbitrary_valid(&mut Unstructured::new(&bytes), format))
}

fn odd(format: Format) -> impl Strategy<Value = (Vec<u8>, ReadOptions)> {
    choices().prop_map(move |bytes| {
        let (input, expansion) = generate::arbitrary_odd(&mut Unstructured::new(&bytes), format);
        (input, ReadOptions::new().expansion(expansion))
    })
}

fn readable(format: Format) -> impl Strategy<Value = Document> {
    let decoded = odd(format).prop_filter_map("undecodable", |(input, options)| {
        Document::decode_with(&input, &options).ok()
    });
    prop_oneof![valid(format), decoded]
}

fn edited(format: Format) -> impl Strategy<Value = (Document, Vec<Edit>)> {
    (readable(format), vec(any::<u8>(), 0..200)).prop_map(|(document, bytes)| {
        let edits = generate::arbitrary_edits(&mut Unstructured::new(&bytes), &document);
        (document, edits)
    })
}

macro_rules! properties {
    ($($name:ident: $format:expr;)*) => {$(
        mod $name {
            use super::*;

            proptest! {
                #![proptest_config(config())]

                #[test]
                fn valid_values_keep_the_laws(document in valid($format)) {
                    laws::on_valid(&document);
                }

                #[test]
                fn odd_files_keep_the_laws((input, options) in odd($format)) {
                    laws::on_bytes(&input, &options);
                    laws::map(&input, &options, Detail::Full);
                }

                #[test]
                fn damaged_files_keep_the_laws((mut input, options) in odd($format), at: usize, byte: u8, cut: bool) {
                    let at = at % input.len();
                    if cut { input.truncate(at) } else { input[at] = byte }
                    laws::on_bytes(&input, &options);
                }

                #[test]
                fn edits_are_restamped((document, edits) in edited($format)) {
                    laws::restamp(&document, &edits);
                }
            }
        }
    )*};
}

properties! {
    wdl: Format::Wdl;
    wld: Format::Wld;
    scn: Format::Scn;
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn conversion_is_a_ladder(document in readable(Format::Wdl), target in proptest::sample::select(Expansion::ALL)) {
        let Document::Wdl(map) = document else { unreachable!("a WDL was asked for") };
        laws::ladder(&map, target);
    }
}

proptest! {
    #![proptest_config(Config { cases: 20 * config().cases, ..config() })]

    #[test]
    fn an_opaque_fragment_comes_back_unless_it_is_reported(
        type_id in proptest::sample::select(&[0x01, 0x02, 0x05, 0x0E, 0x16, 0x2C, 0x35][..]),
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
