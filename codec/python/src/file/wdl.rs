//! A map's tiles, moves and conversions.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use serde_json::json;
use worldcodec::Document;
use worldcodec::tree::{FromTree, Tree};
use worldcodec::wdl::{ConvertOptions, Tile, Wdl};

use super::{File, wrong_format};
use crate::failure::{Failure, Outcome, guarded, narrow, released};
use crate::storage::Listfile;

impl File {
    fn with_map<T>(&self, read: impl FnOnce(&Wdl) -> Outcome<T>) -> Outcome<T> {
        guarded(|| {
            if let Document::Wdl(map) = &*self.document() { read(map) } else { Err(wrong_format()) }
        })
    }

    fn change_map<T>(&self, change: impl FnOnce(&mut Wdl) -> Outcome<T>) -> Outcome<T> {
        self.change(
            |it| if let Document::Wdl(map) = it { change(map) } else { Err(wrong_format()) },
        )
    }
}

#[pymethods]
impl File {
    fn tile_places(&self) -> Outcome<Vec<(u8, u8)>> {
        self.with_map(|map| Ok(map.tiles().map(|(place, _)| place).collect()))
    }

    /// The places of the tiles that have `mask`, which is `holes` or `ocean`.
    fn tiles_with(&self, mask: &str) -> Outcome<Vec<(u8, u8)>> {
        let has_it =
            |tile: &Tile| if mask == "holes" { tile.holes.is_some() } else { tile.ocean.is_some() };
        self.with_map(|map| {
            Ok(map.tiles().filter_map(|(place, tile)| has_it(tile).then_some(place)).collect())
        })
    }

    fn tile_offsets<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        let offsets = released(py, || self.with_map(|map| Ok(map.tile_offsets()?)))?;
        Ok(PyBytes::new(py, &Vec::from_iter(offsets.into_iter().flat_map(u32::to_le_bytes))))
    }

    fn damaged_tiles(&self) -> Outcome<Vec<(u8, u8)>> {
        self.with_map(|map| Ok(map.damaged_tiles().collect()))
    }

    fn accept_losses(&self) -> Outcome<Vec<(u8, u8)>> {
        self.change_map(|map| Ok(map.accept_losses()))
    }

    fn tile_count(&self) -> Outcome<usize> {
        self.with_map(|map| Ok(map.tiles().len()))
    }

    fn tile<'py>(&self, py: Python<'py>, x: u8, y: u8) -> Outcome<Option<Bound<'py, PyAny>>> {
        let plain = |tile: &Tile| self.schemas().to_plain(py, &tile.tree(), Tile::tree_type());
        self.with_map(|map| map.tile(x, y).map(plain).transpose())
    }

    fn put_tile(&self, x: u8, y: u8, plain: &Bound<'_, PyAny>) -> Outcome<()> {
        let value = guarded(|| self.schemas().read(plain, Tile::tree_type()));
        let index = || {
            self.with_map(|map| Ok(map.tiles().take_while(|&((a, b), _)| (b, a) < (y, x)).count()))
        };
        let value =
            value.map_err(|it| it.under(&["tiles".into(), index().unwrap_or_default().into()]))?;
        self.change_map(|map| {
            let tile = Tile::from_tree(&value)?;
            if map.tile(x, y) != Some(&tile) {
                map.insert_tile(x, y, tile)?;
            }
            Ok(())
        })
    }

    fn remove_tile(&self, x: u8, y: u8) -> Outcome<bool> {
        self.change_map(|map| Ok(map.remove_tile(x, y).is_some()))
    }

    /// One grid of each tile, in the order of [`tile_places`](Self::tile_places).
    fn heights<'py>(&self, py: Python<'py>, is_inner: bool) -> Outcome<Bound<'py, PyByteArray>> {
        self.with_map(|map| {
            let heights = map.tiles().flat_map(|(_, tile)| match is_inner {
                true => tile.inner.as_flattened(),
                false => tile.outer.as_flattened(),
            });
            Ok(PyByteArray::new(py, &Vec::from_iter(heights.flat_map(|it| it.to_le_bytes()))))
        })
    }

    fn set_heights(&self, is_inner: bool, bytes: &[u8]) -> Outcome<()> {
        self.change_map(|map| {
            let heights = map.tiles_mut().flat_map(|(_, tile)| match is_inner {
                true => tile.inner.as_flattened_mut(),
                false => tile.outer.as_flattened_mut(),
            });
            heights
                .zip(bytes.as_chunks().0)
                .for_each(|(height, new)| *height = i16::from_le_bytes(*new));
            Ok(())
        })
    }

    fn move_by(&self, east: &Bound<'_, PyAny>, south: &Bound<'_, PyAny>) -> Outcome<()> {
        let [east, south] = [east, south].map(|it| narrow(it, "a distance on the map"));
        self.change_map(|map| Ok(map.move_by(east?, south?)?))
    }

    /// The new map, and its losses as JSON.
    fn convert(
        &self,
        py: Python<'_>,
        to: &str,
        listfile: Option<&Listfile>,
        drop_unresolved: bool,
    ) -> Outcome<(Self, String)> {
        released(py, || {
            let listfile = listfile.map(Listfile::table);
            let options =
                ConvertOptions::new().listfile(listfile.as_ref()).drop_unresolved(drop_unresolved);
            let converted =
                self.with_map(|map| map.convert(to.parse()?, &options).map_err(Failure::from))?;
            let losses =
                converted.losses.iter().map(|it| json!([it.from, it.to, it.path, it.message]));
            let losses = serde_json::Value::from_iter(losses).to_string();
            Ok((Self::holding(converted.map), losses))
        })
    }
}
