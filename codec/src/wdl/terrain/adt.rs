//! The ADT: one tile's full terrain, cut down to the points that a WDL has.

use std::array::from_fn;

use winnow::Parser;
use winnow::combinator::seq;

use super::liquid::{self, Liquid};
use super::{RawChunk, chunks_of};
use crate::core::binary::{le_f32, le_u16, le_u32};
use crate::core::error::{Result, error};
use crate::core::input::{Input, take};
use crate::core::plain::plain;
use crate::wdl::spelling::HEADER_LEN;
use crate::wdl::{Chunk, Expansion, Tile};

pub(crate) const SIDE: usize = 16;
pub(crate) const CELLS: usize = SIDE * SIDE;

/// The start of MCNK, which is one cell. Its own chunks follow, after 128 bytes.
struct CellHeader {
    flags: u32,
    column: u32,
    row: u32,
    /// The offset of MCVT and of another chunk; or, with [`FINE_HOLES`], 64 hole bits.
    offsets: [u32; 2],
    holes: u16,
    base_height: f32,
}

const CELL_HEADER_LEN: usize = 128;

/// ```text
/// 0x00 flags | 0x04 column | 0x08 row | 0x14 offsets | 0x3C holes | 0x70 base height
/// ```
fn cell_header(input: &mut Input<'_>) -> Result<CellHeader> {
    seq!(CellHeader {
        flags: le_u32,
        column: le_u32,
        row: le_u32,
        _: take(0x14 - 0x0C),
        offsets: plain,
        _: take(0x3C - 0x1C),
        holes: le_u16,
        _: take(0x70 - 0x3E),
        base_height: le_f32,
    })
    .parse_next(input)
}

const FINE_HOLES: u32 = 0x10000;

/// Places in MCVT, which has rows of 9 corners and of 8 centres in turn.
const CORNERS: [[usize; 2]; 2] = [[0, 8], [136, 144]];
const CENTRE: usize = 72;

/// A tile's `<Name>_<x>_<y>.adt`: the heights, holes and liquids of its 16 by 16 cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adt {
    /// Row by row.
    cells: Vec<Cell>,
}

/// Editors make a height whole in either of two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Height {
    /// Toward zero, as Noggit does, and as we do.
    pub(crate) truncated: i16,
    /// To the nearest, as MapUpconverter does. It takes a half to the even one of these two.
    pub(crate) rounded: i16,
}

impl Height {
    pub(crate) fn of(yards: f32) -> Option<Self> {
        let truncated = i16::try_from(yards as i32).ok().filter(|_| !yards.is_nan())?;
        Some(Self { truncated, rounded: yards.round() as i16 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    /// North and south, each west and east.
    corners: [[Height; 2]; 2],
    centre: i16,
    is_hole: bool,
    liquid: Liquid,
}

impl Adt {
    /// Reads a whole tile, or from Cataclysm on the part of it that has no suffix.
    ///
    /// # Errors
    ///
    /// If the file is cut short, lacks a cell or has one twice, or has a height that a WDL needs
    /// and cannot hold. The error has the offset of the chunk.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (mut cells, mut liquids) = (vec![None; CELLS], None);
        for chunk in chunks_of(bytes, "an ADT file")? {
            let chunk = chunk?;
            match &chunk.id {
                b"MCNK" => {
                    let header @ CellHeader { column, row, .. } =
                        chunk.parse_at((0, 0x74), cell_header)?;
                    let misplaced = |how| {
                        chunk.malformed(format_args!("is for row {row}, column {column}, {how}"))
                    };
                    if row.max(column) as usize >= SIDE {
                        return Err(misplaced("but both run from 0 to 15"));
                    }
                    let place = &mut cells[row as usize * SIDE + column as usize];
                    if place.replace(Cell::read(&chunk, header)?).is_some() {
                        return Err(misplaced("as an earlier one is"));
                    }
                }
                b"MH2O" if !chunk.payload.is_empty() => _ = liquids.get_or_insert(chunk),
                _ => {}
            }
        }
        let mut cells: Vec<Cell> = cells.into_iter().flatten().collect();
        if let count @ ..CELLS = cells.len() {
            let error = error!(Truncated, "the file ends after {count} of its {CELLS} MCNK chunks");
            return Err(error.at(bytes.len()));
        }
        if let Some(liquids) = liquids {
            for (index, cell) in cells.iter_mut().enumerate() {
                cell.liquid = liquid::of_cell(&liquids, index)?;
            }
        }
        Ok(Self { cells })
    }

    /// The WDL's tile for the bare terrain, as Noggit makes it.
    pub fn tile(&self, expansion: Expansion) -> Tile {
        let mut tile = Tile::new(expansion);
        tile.outer = from_fn(|row| from_fn(|column| self.ground(row, column)));
        tile.inner = from_fn(|row| from_fn(|column| self.cell(row, column).centre));
        tile.holes = tile.holes.map(|_| self.mask(|cell| cell.is_hole));
        tile
    }

    /// As [`tile`](Self::tile), with what lies under the sea lifted to its surface, as in Blizzard's
    /// maps. Lakes and rivers lift nothing. From Legion on, a tile with sea gets an ocean mask.
    pub fn tile_with_sea(&self, expansion: Expansion) -> Tile {
        let mut tile = self.tile(expansion);
        let lifted = |ground: i16, sea: Option<i16>| sea.map_or(ground, |sea| sea.max(ground));
        tile.outer =
            from_fn(|row| from_fn(|column| lifted(tile.outer[row][column], self.sea(row, column))));
        for (height, cell) in tile.inner.as_flattened_mut().iter_mut().zip(&self.cells) {
            *height = lifted(*height, cell.liquid.sea);
        }
        if Chunk::Maoe.exists_in(expansion) && self.has_sea() {
            let rows = self.mask(|cell| cell.liquid.sea.is_some()).map(u16::to_le_bytes);
            tile.ocean = Some(from_fn(|byte| rows.as_flattened()[byte]));
        }
        tile
    }

    /// The terrain at a corner. The last row and column have no cell of their own.
    pub(crate) fn ground(&self, row: usize, column: usize) -> i16 {
        self.cell(row.min(SIDE - 1), column.min(SIDE - 1)).corners[row / SIDE][column / SIDE]
            .truncated
    }

    /// For each of the cells that meet at a corner, its height there and its liquid.
    pub(crate) fn around(
        &self,
        row: usize,
        column: usize,
    ) -> impl Iterator<Item = (Height, Liquid)> {
        let beside = |line: usize| line.saturating_sub(1)..SIDE.min(line + 1);
        beside(row).flat_map(move |cell_row| {
            beside(column).map(move |cell_column| {
                let cell = self.cell(cell_row, cell_column);
                (cell.corners[row - cell_row][column - cell_column], cell.liquid)
            })
        })
    }

    /// The level of the sea in the cells that meet at a corner.
    pub(crate) fn sea(&self, row: usize, column: usize) -> Option<i16> {
        self.around(row, column).filter_map(|(_, liquid)| liquid.sea).max()
    }

    pub(crate) fn has_sea(&self) -> bool {
        self.cells.iter().any(|cell| cell.liquid.sea.is_some())
    }

    fn cell(&self, row: usize, column: usize) -> &Cell {
        &self.cells[row * SIDE + column]
    }

    /// A word for each row, and a bit for each column.
    fn mask(&self, is_set: impl Fn(&Cell) -> bool) -> [u16; SIDE] {
        let bit = |row, column| u16::from(is_set(self.cell(row, column))) << column;
        from_fn(|row| (0..SIDE).map(|column| bit(row, column)).sum())
    }
}

impl Cell {
    fn read(chunk: &RawChunk<'_>, header: CellHeader) -> Result<Self> {
        let CellHeader { flags, offsets, holes, base_height, .. } = header;
        let (is_hole, search_from) = if flags & FINE_HOLES != 0 {
            (offsets == [u32::MAX; 2], CELL_HEADER_LEN)
        } else {
            let stated = (offsets[0] as usize).saturating_sub(HEADER_LEN);
            (holes == u16::MAX, stated.max(CELL_HEADER_LEN))
        };
        // Chunks after MCVT may state a wrong size, so none of them is looked at.
        let is_the_last =
            |it: &Result<RawChunk<'_>>| it.as_ref().map_or(true, |it| it.id == *b"MCVT");
        let heights = chunk.inner(search_from).find(is_the_last);
        let heights =
            heights.ok_or_else(|| chunk.malformed("has no MCVT, and so no heights"))??;
        let height = |index: usize| {
            let sum = base_height + heights.get::<f32>(index * size_of::<f32>())?;
            Height::of(sum).ok_or_else(|| {
                heights
                    .malformed(format_args!("gives a height of {sum:?}, which a WDL cannot hold"))
            })
        };
        let edge = |[west, east]: [usize; 2]| Ok::<_, crate::Error>([height(west)?, height(east)?]);
        let corners = [edge(CORNERS[0])?, edge(CORNERS[1])?];
        Ok(Self {
            corners,
            centre: height(CENTRE)?.truncated,
            is_hole,
            liquid: liquid::of_flags(flags),
        })
    }
}

/// A corner on the whole map, by its row and column there. Tiles that meet share it.
pub(crate) type Point = (usize, usize);

/// That of a tile's corner, if it is on the tile's edge.
pub(crate) fn edge_point((x, y): (u8, u8), row: usize, column: usize) -> Option<Point> {
    let is_on_edge = row.is_multiple_of(SIDE) || column.is_multiple_of(SIDE);
    is_on_edge.then(|| (usize::from(y) * SIDE + row, usize::from(x) * SIDE + column))
}

/// The row and the column of each of a tile's corners.
pub(crate) fn corners() -> impl Iterator<Item = (usize, usize)> {
    (0..=SIDE).flat_map(|row| (0..=SIDE).map(move |column| (row, column)))
}
