//! The named flag bits, against the format's description.

use worldcodec::wdl::{Doodad, LodWmo, SkyObject, WmoPlacement};

#[test]
fn the_bits_have_their_documented_values() {
    assert_eq!(
        [
            WmoPlacement::DESTROYABLE,
            WmoPlacement::USE_LOD,
            WmoPlacement::HAS_SCALE,
            WmoPlacement::HAS_FILE_ID,
            WmoPlacement::SETS_FROM_TILE
        ],
        [0x1, 0x2, 0x4, 0x8, 0x80]
    );
    assert_eq!(
        [
            LodWmo::DESTROYABLE,
            LodWmo::USE_LOD,
            LodWmo::HAS_SCALE,
            LodWmo::HAS_FILE_ID,
            LodWmo::SETS_FROM_TILE
        ],
        [0x1, 0x2, 0x4, 0x8, 0x80]
    );
    assert_eq!(
        [
            Doodad::BIODOME,
            Doodad::SHRUBBERY,
            Doodad::HAS_MLDL,
            Doodad::LIQUID_KNOWN,
            Doodad::HAS_FILE_ID,
            Doodad::ACCEPTS_PROJECTED_TEXTURES
        ],
        [0x1, 0x2, 0x8, 0x20, 0x40, 0x1000]
    );
    assert_eq!([SkyObject::HAS_PARAMETERS, SkyObject::ANIMATES_WITH_TIME_OF_DAY], [0x1, 0x4]);
}
