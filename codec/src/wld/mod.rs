//! EverQuest's WLD: textures, meshes, skeletons, lights and zone geometry, as a list of typed
//! fragments that refer to each other.
//!
//! ```
//! use worldcodec::wld::{BitmapInfo, SimpleSpriteDef, Wld};
//!
//! let mut wld = Wld::new();
//! let mut bitmap = BitmapInfo::default();
//! bitmap.files.push("GRASS.BMP".into());
//! let bitmap = wld.push(bitmap);
//!
//! let mut sprite = SimpleSpriteDef::default();
//! sprite.name = "GRASS_SPRITE".into();
//! sprite.frames.push(bitmap.into());
//! wld.push(sprite);
//!
//! let wld = Wld::decode(&wld.encode()?)?;
//! let sprite: &SimpleSpriteDef = wld.find("GRASS_SPRITE").unwrap().body.get().unwrap();
//! assert_eq!(wld.resolve(&sprite.frames[0]).unwrap().files[0].text, "GRASS.BMP");
//! # Ok::<(), worldcodec::Error>(())
//! ```

mod coded;
mod decode;
mod edit;
mod encode;
mod fix;
mod flags;
mod fragment;
mod furnish;
mod graph;
mod hidden;
mod index;
mod list;
mod names;
mod numbering;
mod opaque;
mod pack;
mod records;
mod reference;
pub(crate) mod rules;
mod spelling;
mod textures;
mod tree;
mod unpack;
mod validate;

pub use coded::{CodedString, FileName, UserData};
pub use fragment::{Body, Fragment, FragmentId};
pub use graph::Graph;
#[cfg(feature = "storage")]
pub(crate) use graph::Renaming;
pub use opaque::Opaque;
pub use records::*;
pub use reference::{Link, Ref, Target, Volume, target};

use self::reference::Links;
use crate::core::byte_map::Observer;
use crate::core::finding::Findings;
use crate::core::path::Step;
use crate::fix::Repair;
#[cfg(feature = "json")]
use crate::json::{MapAccess, Opened};
use crate::root::{Codec, Failures, common_methods};
use crate::{ReadOptions, Result, Rule};
use list::Fragments;
use spelling::Spelling;

const MAGIC: u32 = 0x5450_3D02;
const TRAILER: u32 = 0xFFFF_FFFF;

/// A WLD file. Two are equal if they mean the same, however they are spelt and whatever ids their
/// fragments have.
#[derive(Clone, Debug)]
pub struct Wld {
    /// [`OLD_VERSION`](Self::OLD_VERSION) or [`NEW_VERSION`](Self::NEW_VERSION). It decides
    /// whether a [`Mesh`] has `uvs` or `float_uvs`.
    pub version: u32,
    /// Forces the edits that are refused because they may break references that cannot be seen:
    /// renumbering a file that has an [`Opaque`] fragment, taking away a name or the pool of names
    /// that such a fragment seems to point at, and inserting or removing a [`Region`].
    pub allow_renumbering: bool,
    fragments: Fragments,
    /// The highest id given out so far.
    last_id: u32,
    /// How many fragments were read, if that is known. Only those have a number to keep.
    read_count: Option<u32>,
    spelling: Spelling,
}

impl Wld {
    /// The version of nearly every file.
    pub const OLD_VERSION: u32 = 0x0001_5500;
    /// The version whose meshes have float texture coordinates.
    pub const NEW_VERSION: u32 = 0x1000_C800;

    /// A file of the old version with no fragments.
    pub fn new() -> Self {
        Self {
            version: Self::OLD_VERSION,
            allow_renumbering: false,
            fragments: Fragments::default(),
            last_id: 0,
            read_count: None,
            spelling: Spelling::default(),
        }
    }
}

impl Default for Wld {
    fn default() -> Self {
        Self::new()
    }
}

common_methods!(Wld);

impl Codec for Wld {
    const NAME: &'static str = "wld";
    const RULES: &'static [&'static Rule] = rules::ALL;
    const REPAIRS: &'static [Repair<Self>] = fix::REPAIRS;
    const FAILURES: Failures = Failures {
        truncated: rules::TRUNCATED,
        malformed: rules::FRAGMENT_LAYOUT,
        unencodable: rules::UNENCODABLE,
    };

    fn label(&self, path: &[Step]) -> Option<String> {
        let [Step::Field("fragments"), Step::Index(index), ..] = *path else { return None };
        self.fragments().get(index).map(Fragment::label)
    }

    fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes())
    }

    fn parse<O: Observer>(bytes: &[u8], _: &ReadOptions, observer: O) -> Result<Self> {
        decode::file(bytes, observer)
    }

    fn emit(&self) -> Result<Vec<u8>> {
        encode::file(self)
    }

    fn find_faults(&self, encoded: Option<&[u8]>, findings: &mut Findings) {
        validate::file(self, encoded, findings);
    }

    #[cfg(feature = "json")]
    fn from_schema_1<'de, A: MapAccess<'de>>(opened: Opened<'_, 'de, A>) -> Result<Self, A::Error> {
        tree::schema_1::read(opened)
    }

    fn count_opaque_bytes(&self) -> u64 {
        self.opaque_fragments().map(|(_, opaque)| opaque.size() as u64).sum()
    }
}
