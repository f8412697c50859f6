//! World of Warcraft's WDL: a map's coarse terrain for the horizon, and a few distant models.
//!
//! One type, [`Wdl`], serves all eleven expansions. [`Chunk`] says which of them has what.

mod chunk;
mod convert;
pub mod coordinates;
mod decode;
mod edit;
mod encode;
mod expansion;
mod fix;
mod flags;
mod framing;
mod records;
mod relocate;
pub(crate) mod rules;
#[cfg(feature = "json")]
mod schema_1;
mod spelling;
mod survey;
pub mod terrain;
pub(crate) mod tile;
mod tree;
mod usual_tile;
mod validate;

pub use chunk::Chunk;
pub use convert::{Conversion, ConvertOptions, Loss};
pub use expansion::Expansion;
pub use records::*;
pub use tile::Tile;

use crate::core::byte_map::Observer;
use crate::core::finding::Findings;
use crate::fix::Repair;
#[cfg(feature = "json")]
use crate::json::{MapAccess, Opened};
use crate::root::{Codec, Failures, common_methods};
use crate::{Name, ReadOptions, Result, Rule};
use spelling::Spelling;
use tile::Tiles;

/// The only version that any client has used.
const VERSION: u32 = 18;

/// A map. Two are equal if they mean the same, however they are spelt.
///
/// The lists are plain fields. Filling one that the expansion lacks makes [`encode`](Self::encode)
/// fail and [`validate`](Self::validate) report it. Whether an empty list has a chunk is a matter
/// of spelling: a file that was read keeps what it had, and a new one takes its era's usual shape.
#[derive(Clone, Debug)]
pub struct Wdl {
    expansion: Expansion,
    /// MVER: always 18.
    pub version: u32,
    /// MWID, resolved through MWMO: the paths that [`WmoPlacement::name_id`] indexes.
    pub wmo_paths: Vec<Name>,
    /// MODF: buildings, as placed before Legion.
    pub wmo_placements: Vec<WmoPlacement>,
    /// MLDD: doodads (M2 models).
    pub doodads: Vec<Doodad>,
    /// MLDX: one for each doodad.
    pub doodad_extents: Vec<Extent>,
    /// MLDF: none, or one for each doodad.
    pub doodad_fades: Vec<Fade>,
    /// MLDL: none, or one for each doodad. The meaning is unknown.
    pub mldl: Vec<u32>,
    /// MLDB: kept as bytes.
    pub mldb: Vec<u8>,
    /// MLMD: buildings, as placed from Legion on.
    pub lod_wmos: Vec<LodWmo>,
    /// MLMX: one for each of `lod_wmos`.
    pub lod_wmo_extents: Vec<Extent>,
    /// MLMB: none, or one for each of `lod_wmos`. The meaning is unknown.
    pub mlmb: Vec<u8>,
    /// MSSN.
    pub sky_scenes: Vec<SkyScene>,
    /// MSSC.
    pub sky_conditions: Vec<SkyCondition>,
    /// MSSO.
    pub sky_objects: Vec<SkyObject>,
    /// MSSF.
    pub sky_parameters: Vec<SkyParameters>,
    /// MSLD.
    pub sky_schedules: Vec<SkySchedule>,
    /// MSLI: none, or for each sky object an index into `sky_schedules` or -1.
    pub sky_schedule_indices: Vec<i32>,
    /// Chunks that are kept as bytes, in file order.
    pub unknown_chunks: Vec<UnknownChunk>,
    tiles: Tiles,
    spelling: Spelling,
}

/// A chunk that is kept as bytes: its id is unknown or belongs to another expansion, it repeats
/// one that may occur once, or it is a tile's chunk that no slot reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnknownChunk {
    /// The id as people write it, such as `*b"MAHO"`. The file has it reversed.
    pub id: [u8; 4],
    /// The payload.
    pub data: Vec<u8>,
}

impl Wdl {
    /// An empty map.
    pub fn new(expansion: Expansion) -> Self {
        Self {
            expansion,
            version: VERSION,
            wmo_paths: Vec::new(),
            wmo_placements: Vec::new(),
            doodads: Vec::new(),
            doodad_extents: Vec::new(),
            doodad_fades: Vec::new(),
            mldl: Vec::new(),
            mldb: Vec::new(),
            lod_wmos: Vec::new(),
            lod_wmo_extents: Vec::new(),
            mlmb: Vec::new(),
            sky_scenes: Vec::new(),
            sky_conditions: Vec::new(),
            sky_objects: Vec::new(),
            sky_parameters: Vec::new(),
            sky_schedules: Vec::new(),
            sky_schedule_indices: Vec::new(),
            unknown_chunks: Vec::new(),
            tiles: Tiles::default(),
            spelling: Spelling::default(),
        }
    }

    /// Reads a map as `expansion`. [`decode`](Self::decode) takes the earliest that fits.
    pub fn decode_as(bytes: &[u8], expansion: Expansion) -> Result<Self> {
        Self::decode_with(bytes, &ReadOptions::new().expansion(expansion))
    }

    /// The expansion that the map is for. [`convert`](Self::convert) changes it.
    pub fn expansion(&self) -> Expansion {
        self.expansion
    }
}

common_methods!(Wdl);

impl Codec for Wdl {
    const NAME: &'static str = "wdl";
    const RULES: &'static [&'static Rule] = rules::ALL;
    const REPAIRS: &'static [Repair<Self>] = fix::REPAIRS;
    const FAILURES: Failures = Failures {
        truncated: rules::TRUNCATED,
        malformed: rules::CHUNK_SIZE,
        unencodable: rules::UNENCODABLE,
    };

    fn recognizes(bytes: &[u8]) -> bool {
        survey::recognizes(bytes)
    }

    fn parse<O: Observer>(bytes: &[u8], options: &ReadOptions, observer: O) -> Result<Self> {
        decode::file(bytes, options.expansion, observer)
    }

    fn emit(&self) -> Result<Vec<u8>> {
        encode::file(self).map(|written| written.bytes)
    }

    fn find_faults(&self, _: Option<&[u8]>, findings: &mut Findings) {
        validate::file(self, findings);
    }

    #[cfg(feature = "json")]
    fn from_schema_1<'de, A: MapAccess<'de>>(opened: Opened<'_, 'de, A>) -> Result<Self, A::Error> {
        opened.root().map(schema_1::upgraded)
    }

    fn read_options(&self) -> ReadOptions {
        ReadOptions::new().expansion(self.expansion)
    }

    fn count_opaque_bytes(&self) -> u64 {
        let unknown = self.unknown_chunks.iter().map(|chunk| chunk.data.len());
        let meshes = self.tiles.iter().filter(|(slot, _)| !self.spelling.shares(*slot));
        let meshes = meshes.filter_map(|(_, tile)| tile.payload_len(Chunk::Maoc));
        unknown.chain(meshes).chain([self.mldb.len()]).map(|len| len as u64).sum()
    }
}
