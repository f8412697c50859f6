//! What the clients 1.12, 3.3.5a and 4.3.4 make of a WDL, by public reconstructions of their loaders.

use std::collections::BTreeMap;

use worldcodec::wdl::Expansion;

use crate::model::word;

const TILE_SIZE: f32 = 1600.0 / 3.0;

/// What the client shows.
#[derive(Default)]
pub(crate) struct Horizon<'a> {
    /// The heights and the holes in each slot.
    pub(crate) tiles: BTreeMap<usize, (&'a [u8], Option<&'a [u8]>)>,
    pub(crate) buildings: Vec<Building<'a>>,
}

pub(crate) struct Building<'a> {
    pub(crate) path: &'a [u8],
    pub(crate) record: &'a [u8],
    /// What goes wrong with it in 4.3.4, which loads the map all the same.
    pub(crate) flaw: Option<&'static str>,
}

/// Why the client crashes, ends or shows junk.
pub(crate) type Failure = &'static str;

/// `None` if no loader of this expansion is known.
pub(crate) fn load(file: &[u8], expansion: Expansion) -> Option<Result<Horizon<'_>, Failure>> {
    match expansion {
        Expansion::Vanilla => Some(tiles(file, 20, false)),
        Expansion::Wotlk | Expansion::Cata => Some(with_lists(file, expansion == Expansion::Cata)),
        _ => None,
    }
}

fn bytes(file: &[u8], at: usize, len: usize) -> Result<&[u8], Failure> {
    file.get(at..).and_then(|rest| rest.get(..len)).ok_or("reads past the end of the file")
}

fn number(file: &[u8], at: usize) -> Result<usize, Failure> {
    word(file, at).map(|it| it as usize).ok_or("reads past the end of the file")
}

/// Where the chunk at `at` ends, by its size field.
fn after(file: &[u8], at: usize) -> Result<usize, Failure> {
    Ok(at + 8 + number(file, at + 4)?)
}

fn tiles(file: &[u8], table: usize, has_holes: bool) -> Result<Horizon<'_>, Failure> {
    let mut horizon = Horizon::default();
    let slots = bytes(file, table, 4 * 4096)?.as_chunks().0.iter().enumerate();
    for (slot, &offset) in slots.filter(|(_, offset)| **offset != [0; 4]) {
        let offset = u32::from_le_bytes(offset) as usize;
        let (heights, next) = (bytes(file, offset + 8, 1090)?, after(file, offset)?);
        // To look just past the end of the file is harmless.
        let is_maho =
            has_holes && next != file.len() && bytes(file, next.min(file.len()), 4) == Ok(b"OHAM");
        horizon
            .tiles
            .insert(slot, (heights, is_maho.then(|| bytes(file, next + 8, 32)).transpose()?));
    }
    Ok(horizon)
}

fn with_lists(file: &[u8], is_cata: bool) -> Result<Horizon<'_>, Failure> {
    let mwmo = after(file, 0)?;
    if bytes(file, mwmo, 4)? != b"OMWM" {
        return tiles(file, mwmo + 8, true);
    }
    let mwid = after(file, mwmo)?;
    let modf = after(file, mwid)?;
    let mut horizon = tiles(file, after(file, modf)? + 8, true)?;
    for record in bytes(file, modf + 8, number(file, modf + 4)?)?.chunks_exact(64) {
        let start = mwmo + 8 + number(file, mwid + 8 + 4 * number(record, 0)?)?;
        let text = file.get(start..).unwrap_or_default();
        let path =
            &text[..text.iter().position(|&it| it == 0).ok_or("reads a path past the end")?];
        // No install is at hand, but none has a file whose name is the end of another path.
        let is_whole = start == mwmo + 8 || file[start - 1] == 0;
        let may_exist = is_whole && path.to_ascii_lowercase().ends_with(b".wmo");
        let flaw = match (may_exist, is_cata) {
            (false, false) => return Err("ends with error 134, for a missing WMO"),
            (false, true) => Some("shows a stand-in"),
            (true, true) => flaw_of_box(&horizon, record),
            (true, false) => None,
        };
        horizon.buildings.push(Building { path, record, flaw });
    }
    Ok(horizon)
}

fn flaw_of_box(horizon: &Horizon<'_>, record: &[u8]) -> Option<&'static str> {
    // A box that only touches a tile may go either way.
    let tile = |at, slack: f32| {
        ((f32::from_bits(word(record, at).unwrap_or(0)) + slack) / TILE_SIZE).floor()
    };
    let [columns, rows] = [32, 40].map(|at| tile(at, -0.1)..=tile(at + 12, 0.1));
    let is_under = |slot: &usize| {
        columns.contains(&((slot % 64) as f32)) && rows.contains(&((slot / 64) as f32))
    };
    if (columns.end() - columns.start()).max(rows.end() - rows.start()) > 1000.0 {
        return Some("goes through so many tiles that it may hang");
    }
    // A map of one building has no horizon to draw it on.
    (!horizon.tiles.is_empty() && !horizon.tiles.keys().any(is_under)).then_some("never draws it")
}
