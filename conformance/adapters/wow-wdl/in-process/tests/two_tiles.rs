use proptest::prelude::*;
use worldcodec::wdl::Wdl;
use worldcodec_conformance::generate::Valid;

proptest! {
    #[test]
    fn a_map_has_fewer_than_two_tiles(Valid(map) in any::<Valid<Wdl>>()) {
        prop_assert!(map.tiles().len() < 2);
    }
}
