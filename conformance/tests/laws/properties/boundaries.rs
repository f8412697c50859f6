//! The two validators agree on either side of every boundary.

use worldcodec::Format;
use worldcodec::wdl::Expansion;
use worldcodec_conformance::laws::at_boundaries;

#[test]
fn of_a_map_of_each_expansion() {
    for &expansion in Expansion::ALL {
        assert!(at_boundaries(Format::Wdl, expansion).contains("wdl.version"));
    }
}

#[test]
fn of_a_wld() {
    assert!(at_boundaries(Format::Wld, Expansion::Vanilla).contains("wld.triangle-index"));
}

#[test]
fn of_a_scene() {
    assert!(at_boundaries(Format::Scn, Expansion::Vanilla).contains("scn.volume"));
}
