//! The chunks: their ids, their canonical order, and which expansion has which.

use std::fmt;

use super::decode::records;
use super::spelling::HEADER_LEN;
use super::{Expansion, Wdl};
use crate::core::byte_map::Observer;
use crate::core::error::{Advice, Error, Result, error};
use crate::core::input::Input;
use crate::core::plain::Plain;

/// The one statement of which expansion has which chunk. Rows are in canonical order.
macro_rules! chunks {
    (
        head { $($head:ident $head_id:literal $head_range:expr => $head_field:ident;)* }
        lists { $($list:ident $list_id:literal $list_range:expr => $list_field:ident;)* }
        tail { $($tail:ident $tail_id:literal $tail_range:expr => $tail_field:ident;)* }
    ) => {
        chunks!(@all
            $($head $head_id $head_range => $head_field;)*
            $($list $list_id $list_range => $list_field;)*
            $($tail $tail_id $tail_range => $tail_field;)*
        );

        impl Wdl {
            /// The list that `chunk` holds, if it is a chunk of plain records.
            pub(super) fn list(&self, chunk: Chunk) -> Option<&dyn List> {
                match chunk {
                    $(Chunk::$list => Some(&self.$list_field),)*
                    _ => None,
                }
            }

            pub(super) fn list_mut(&mut self, chunk: Chunk) -> Option<&mut dyn List> {
                match chunk {
                    $(Chunk::$list => Some(&mut self.$list_field),)*
                    _ => None,
                }
            }

            /// Fills the list that `chunk` holds from all of `input`.
            pub(super) fn parse_list<O: Observer>(&mut self, chunk: Chunk, input: &mut Input<'_, O>) -> Result<()> {
                match chunk {
                    $(Chunk::$list => self.$list_field = records(input)?,)*
                    _ => {}
                }
                Ok(())
            }
        }
    };
    (@all $($chunk:ident $id:literal $range:expr => $field:ident;)*) => {
        /// A kind of chunk.
        ///
        /// ```
        /// use worldcodec::wdl::{Chunk, Expansion};
        ///
        /// assert!(Chunk::Maho.exists_in(Expansion::Tbc));
        /// assert!(!Chunk::Maho.exists_in(Expansion::Vanilla));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Chunk {
            $(#[doc = concat!("`", $id, "`: `", stringify!($field), "`.")] $chunk,)*
        }

        impl Chunk {
            /// Every chunk, in canonical order.
            pub const ALL: &'static [Self] = &[$(Self::$chunk),*];

            /// The id as people write it. The file has it reversed.
            pub const fn id(self) -> &'static str {
                match self {
                    $(Self::$chunk => $id,)*
                }
            }

            /// Whether files of `expansion` can have this chunk.
            pub fn exists_in(self, expansion: Expansion) -> bool {
                use Expansion::*;
                match self {
                    $(Self::$chunk => ($range).contains(&expansion),)*
                }
            }

            /// The key in the JSON form, and the step in a path.
            pub fn field(self) -> &'static str {
                match self {
                    $(Self::$chunk => stringify!($field),)*
                }
            }

            #[inline]
            pub(super) fn from_id(id: [u8; 4]) -> Option<Self> {
                $(if id == *const { Self::$chunk.id().as_bytes() } {
                    return Some(Self::$chunk);
                })*
                None
            }
        }
    };
}

chunks! {
    head {
        Mver "MVER" Vanilla.. => version;
        Mwmo "MWMO" Vanilla.. => path_block;
        Mwid "MWID" Vanilla.. => wmo_paths;
    }
    lists {
        Modf "MODF" Vanilla.. => wmo_placements;
        Mldd "MLDD" Legion.. => doodads;
        Mldx "MLDX" Legion.. => doodad_extents;
        Mldf "MLDF" Bfa.. => doodad_fades;
        Mldl "MLDL" Shadowlands.. => mldl;
        Mldb "MLDB" Shadowlands.. => mldb;
        Mlmd "MLMD" Legion.. => lod_wmos;
        Mlmx "MLMX" Legion.. => lod_wmo_extents;
        Mlmb "MLMB" Bfa.. => mlmb;
        Mssn "MSSN" Shadowlands.. => sky_scenes;
        Mssc "MSSC" Shadowlands.. => sky_conditions;
        Msso "MSSO" Shadowlands.. => sky_objects;
        Mssf "MSSF" Shadowlands.. => sky_parameters;
        Msld "MSLD" TheWarWithin.. => sky_schedules;
        Msli "MSLI" TheWarWithin.. => sky_schedule_indices;
    }
    tail {
        Maof "MAOF" Vanilla.. => tile_offsets;
        Mare "MARE" Vanilla.. => heights;
        Maoe "MAOE" Legion.. => ocean;
        Maho "MAHO" Tbc.. => holes;
        Maoc "MAOC" Vanilla..Legion => occlusion;
    }
}

impl Chunk {
    /// The chunks that may follow a MARE and belong to its tile.
    pub(super) const MASKS: [Self; 3] = [Self::Maoe, Self::Maho, Self::Maoc];
    /// Readers expect all of these or none.
    pub(super) const WMO_GROUP: [Self; 3] = [Self::Mwmo, Self::Mwid, Self::Modf];
    /// And all of these or none.
    pub(super) const LOD_GROUP: [Self; 4] = [Self::Mldd, Self::Mldx, Self::Mlmd, Self::Mlmx];

    /// The chunks that a file has at most once.
    pub(super) fn singles() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|chunk| !chunk.is_per_tile())
    }

    pub(super) fn is_per_tile(self) -> bool {
        self >= Self::Mare
    }

    #[inline]
    pub(super) fn id_bytes(self) -> [u8; 4] {
        Plain::get(self.id().as_bytes())
    }

    /// The id and size that stand ahead of a payload of `len` bytes.
    #[inline]
    pub(super) fn header(self, len: usize) -> [u8; HEADER_LEN] {
        header(self.id_bytes(), len)
    }

    /// The error for filling this chunk in a map of an expansion that lacks it.
    pub(super) fn missing_in(self, expansion: Expansion) -> Error {
        let error = error!(Unencodable, "{expansion} has no {self}").within(self.field());
        let comes_later = Expansion::ALL.iter().any(|&it| it > expansion && self.exists_in(it));
        if comes_later { error.advising(Advice::LaterExpansion) } else { error }
    }

    /// The chunk that a reader of `expansion` takes `id` for.
    #[inline]
    pub(super) fn live(id: [u8; 4], expansion: Expansion) -> Option<Self> {
        Self::from_id(id).filter(|chunk| chunk.exists_in(expansion))
    }
}

#[inline]
pub(super) fn header(id: [u8; 4], len: usize) -> [u8; HEADER_LEN] {
    let mut header = [0; HEADER_LEN];
    [u32::from_be_bytes(id), len as u32].put(&mut header);
    header
}

impl fmt::Display for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ChunkSet(u32);

impl ChunkSet {
    pub(super) fn contains(self, chunk: Chunk) -> bool {
        self.0 >> chunk as u32 & 1 == 1
    }

    pub(super) fn with(self, chunk: Chunk, is_in: bool) -> Self {
        Self(self.0 | u32::from(is_in) << chunk as u32)
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Says whether the chunk is new to the set.
    pub(super) fn insert(&mut self, chunk: Chunk) -> bool {
        let is_new = !self.contains(chunk);
        self.0 |= 1 << chunk as u32;
        is_new
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Chunk> {
        Chunk::ALL.iter().copied().filter(move |&chunk| self.contains(chunk))
    }
}

impl FromIterator<Chunk> for ChunkSet {
    fn from_iter<I: IntoIterator<Item = Chunk>>(chunks: I) -> Self {
        Self(chunks.into_iter().fold(0, |bits, chunk| bits | 1 << chunk as u32))
    }
}

/// A chunk's records, whatever their type.
pub(super) trait List {
    fn count(&self) -> usize;
    fn byte_len(&self) -> usize;
    fn put_records(&self, bytes: &mut [u8]);
    fn remove_all(&mut self);
}

impl<T: Plain> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn byte_len(&self) -> usize {
        self.len() * T::SIZE
    }

    fn put_records(&self, bytes: &mut [u8]) {
        T::put_all(self, bytes);
    }

    fn remove_all(&mut self) {
        self.clear();
    }
}
