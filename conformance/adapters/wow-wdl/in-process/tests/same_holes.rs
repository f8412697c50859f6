use proptest::prelude::*;
use worldcodec::wdl::Wdl;
use worldcodec_conformance::generate::Ordinary;
use wow_wdl::{WdlVersion, parser::WdlParser};

proptest! {
    #[test]
    fn it_sees_the_same_holes(Ordinary(map) in any::<Ordinary<Wdl>>()) {
        let file = &mut std::io::Cursor::new(map.encode()?);
        let theirs = WdlParser::with_version(WdlVersion::Wotlk).parse(file)?;
        for ((x, y), tile) in map.tiles() {
            let has_hole = theirs.holes_data[&(x.into(), y.into())].has_hole(0, 0);
            prop_assert_eq!(has_hole, tile.holes.is_some_and(|rows| rows[0] & 1 == 1));
        }
    }
}
