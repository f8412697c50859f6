//! The known bits of each record's `flags`. They rest on wowlib, wowdev.wiki and WebWowViewerCpp.

use super::{Doodad, LodWmo, SkyObject, WmoPlacement};
use crate::tree::named_bits;

named_bits! {
    impl WmoPlacement in flags {
        /// The building can be destroyed.
        pub const DESTROYABLE: u16 = 0x1;
        /// The LOD model is used. From Wod on.
        pub const USE_LOD: u16 = 0x2;
        /// `scale` applies. From Legion on.
        ///
        /// ```
        /// use worldcodec::wdl::WmoPlacement;
        ///
        /// let mut keep = WmoPlacement::default();
        /// keep.scale = 2048;
        /// keep.flags |= WmoPlacement::HAS_SCALE | WmoPlacement::DESTROYABLE;
        /// assert_eq!(keep.flags, 0x5);
        /// ```
        pub const HAS_SCALE: u16 = 0x4;
        /// `name_id` is a FileDataID. From Legion on.
        pub const HAS_FILE_ID: u16 = 0x8;
        /// The doodad sets come from the terrain tile. From Shadowlands on.
        pub const SETS_FROM_TILE: u16 = 0x80;
    }

    impl LodWmo in flags {
        /// The building can be destroyed.
        pub const DESTROYABLE: u16 = WmoPlacement::DESTROYABLE;
        /// The LOD model is used. From Wod on.
        pub const USE_LOD: u16 = WmoPlacement::USE_LOD;
        /// `scale` applies. From Legion on.
        pub const HAS_SCALE: u16 = WmoPlacement::HAS_SCALE;
        /// `name_id` is a FileDataID, which here it is even without this bit.
        pub const HAS_FILE_ID: u16 = WmoPlacement::HAS_FILE_ID;
        /// The doodad sets come from the terrain tile. From Shadowlands on.
        pub const SETS_FROM_TILE: u16 = WmoPlacement::SETS_FROM_TILE;
    }

    impl Doodad in flags {
        /// A biodome.
        pub const BIODOME: u16 = 0x1;
        /// Shrubbery.
        pub const SHRUBBERY: u16 = 0x2;
        /// Its MLDL value applies.
        pub const HAS_MLDL: u16 = 0x8;
        /// Its liquid is known.
        pub const LIQUID_KNOWN: u16 = 0x20;
        /// `name_id` is a FileDataID. Some viewers skip a doodad without this bit.
        pub const HAS_FILE_ID: u16 = 0x40;
        /// Textures can be projected onto it.
        pub const ACCEPTS_PROJECTED_TEXTURES: u16 = 0x1000;
    }

    impl SkyObject in flags {
        /// `params_index` applies.
        pub const HAS_PARAMETERS: u32 = 0x1;
        /// Its animation follows the time of day.
        pub const ANIMATES_WITH_TIME_OF_DAY: u32 = 0x4;
    }
}
