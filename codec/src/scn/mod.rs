//! A scene of ZanZarah: The Hidden Portal: everything in a level except its geometry.
//!
//! Only one scene from the game was available. Each record says whether its layout rests on that
//! file or on other implementations.
//!
//! ```
//! use worldcodec::scn::{Scn, Trigger, TriggerKind, Triggers};
//!
//! let mut scene = Scn::new();
//! let start = Trigger::point(1, TriggerKind::SINGLEPLAYER_STARTPOINT, [0.0, 1.5, 0.0]);
//! scene.add_trigger(start, "start")?;
//! assert!(scene.validate().is_empty());
//!
//! let scene = Scn::decode(&scene.encode()?)?;
//! assert_eq!(scene.get::<Triggers>().unwrap().records[0].position[1], 1.5);
//! # Ok::<(), worldcodec::Error>(())
//! ```

mod decode;
mod edit;
mod encode;
mod fix;
mod flags;
mod primitives;
mod records;
mod rules;
mod section;
mod tree;
mod validate;

pub use primitives::{Bool8, Bool32, Boolean, Padding};
pub use records::*;
pub use section::{Body, Section};
#[cfg(feature = "storage")]
pub(crate) use validate::doorways::Entries;

use crate::core::byte_map::Observer;
use crate::core::finding::Findings;
use crate::fix::Repair;
use crate::root::{Codec, Failures, common_methods};
use crate::{ReadOptions, Result, Rule};

/// The name `[Scenefile]` with its length.
const MAGIC: &[u8] = b"\x0B\0\0\0[Scenefile]";
const END: &str = "[EOS]";

/// A scene. Two are equal if they mean the same, however they are spelt.
#[derive(Clone, Debug)]
pub struct Scn {
    /// The sections in file order, without `[Scenefile]` and `[EOS]`. The order matters to the game.
    pub sections: Vec<Section>,
    /// Whatever follows `[EOS]`.
    trailing: Vec<u8>,
}

impl Default for Scn {
    fn default() -> Self {
        Self::new()
    }
}

common_methods!(Scn);

impl Codec for Scn {
    const NAME: &'static str = "scn";
    const RULES: &'static [&'static Rule] = rules::ALL;
    const REPAIRS: &'static [Repair<Self>] = fix::REPAIRS;
    const FAILURES: Failures = Failures {
        truncated: rules::TRUNCATED,
        malformed: rules::WRONG_MARKER,
        unencodable: rules::UNENCODABLE,
    };

    fn recognizes(bytes: &[u8]) -> bool {
        // Enough of the start to be sure, so that a file cut inside it is reported as cut.
        bytes.len() > 6 && bytes.iter().zip(MAGIC).all(|(byte, expected)| byte == expected)
    }

    fn parse<O: Observer>(bytes: &[u8], _: &ReadOptions, observer: O) -> Result<Self> {
        decode::file(bytes, observer)
    }

    fn emit(&self) -> Result<Vec<u8>> {
        encode::file(self)
    }

    fn find_faults(&self, _: Option<&[u8]>, findings: &mut Findings) {
        validate::file(self, findings);
    }

    /// A section has no length, so one without a layout cannot be kept.
    fn count_opaque_bytes(&self) -> u64 {
        0
    }
}
