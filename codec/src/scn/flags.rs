//! The known bits of each record's `flags`. They rest on zzdocs, zzio and zanzarah-tools.

use super::Light;
use crate::tree::named_bits;

named_bits! {
    impl Light in flags {
        /// It lights models.
        ///
        /// ```
        /// use worldcodec::scn::Light;
        ///
        /// let mut light = Light::default();
        /// light.flags = Light::LIGHTS_MODELS | Light::LIGHTS_WORLD;
        /// assert_eq!(light.flags, 3);
        /// ```
        pub const LIGHTS_MODELS: u32 = 0x1;
        /// It lights the world's geometry.
        pub const LIGHTS_WORLD: u32 = 0x2;
    }
}
