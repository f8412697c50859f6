//! Buildings from Legion to Wod: MLMD and MLMX become MWMO, MWID and MODF.

use std::collections::HashMap;

use super::Step;
use super::buildings::{Building, VISIBLE_FROM_ANYWHERE, is_unscaled, shown};
use crate::core::path::path;
use crate::core::plural::counted;
use crate::wdl::coordinates::{bounds_to_placement, bounds_to_server};
use crate::wdl::{Chunk, LodWmo, WmoPlacement};
use crate::{Bounds, Name, Result};

/// The index of each of the map's paths.
type Indices = HashMap<Name, u32>;

impl Step<'_> {
    pub(super) fn buildings_to_paths(&mut self) -> Result<()> {
        let mut indices = self.map.wmo_paths.iter().cloned().zip(0..).collect();
        self.convert_old_placements(&mut indices)?;
        self.convert_lod_wmos(&mut indices)?;
        self.map.spelling.chunks = None;
        self.keep_offsets_dangling();
        Ok(())
    }

    /// An offset of MWID that led to no path must not come to lie in one that was added.
    fn keep_offsets_dangling(&mut self) {
        let dangles = |path: &Name| path.as_unresolved().is_some();
        if self.map.wmo_paths.iter().any(dangles) && self.map.encode().is_err() {
            for path in self.map.wmo_paths.iter_mut().filter(|path| dangles(path)) {
                *path = Name::unresolved(u32::MAX.into());
            }
        }
    }

    /// A map of one building has MODF even from Legion on.
    fn convert_old_placements(&mut self, indices: &mut Indices) -> Result<()> {
        // An index past these must not come to name one of the paths that are added.
        let own_paths = self.map.wmo_paths.len();
        for (index, old) in std::mem::take(&mut self.map.wmo_placements).into_iter().enumerate() {
            let building = Building { list: Chunk::Modf.field(), index, unique_id: old.unique_id };
            let name_id = match old.name_id {
                id if old.flags & WmoPlacement::HAS_FILE_ID != 0 => {
                    self.path_index(building, id, indices)
                }
                own if (own as usize) < own_paths => Ok(own),
                other => Err(format!("name_id {other} names no path")),
            };
            if let Some(name_id) = self.keep(building, name_id)? {
                self.add_placement(building, WmoPlacement { name_id, ..old });
            }
        }
        Ok(())
    }

    fn convert_lod_wmos(&mut self, indices: &mut Indices) -> Result<()> {
        let wmos = std::mem::take(&mut self.map.lod_wmos);
        let extents = std::mem::take(&mut self.map.lod_wmo_extents);
        let mut own_radii = 0;
        for (index, wmo) in wmos.iter().enumerate() {
            let building = Building { list: Chunk::Mlmd.field(), index, unique_id: wmo.unique_id };
            let resolved = match extents.get(index) {
                Some(extent) => {
                    self.path_index(building, wmo.name_id, indices).map(|at| (at, extent))
                }
                None => Err("it has no MLMX record".into()),
            };
            let Some((name_id, extent)) = self.keep(building, resolved)? else { continue };
            let place = path![Chunk::Mlmx.field(), index, "bounds"];
            let bounds =
                self.move_box(&place, extent.bounds, [bounds_to_placement, bounds_to_server]);
            self.add_placement(building, placement_of(wmo, name_id, bounds));
            own_radii += usize::from(extent.radius != VISIBLE_FROM_ANYWHERE);
        }
        if own_radii > 0 {
            let buildings = counted(own_radii, "building");
            self.lose(Chunk::Mlmx.field(), format!("dropped the visibility radius of {buildings}"));
        }
        if let surplus @ 1.. = extents.len().saturating_sub(wmos.len()) {
            let message =
                format!("dropped {} of MLMX past the last building", counted(surplus, "record"));
            self.lose_at(&path![Chunk::Mlmx.field(), wmos.len()], message);
        }
        Ok(())
    }

    /// The index in `wmo_paths` of a FileDataID's path, which is added the first time.
    fn path_index(
        &mut self,
        building: Building,
        file_id: u32,
        indices: &mut Indices,
    ) -> Result<u32, String> {
        let wanted = format!("FileDataID {file_id}");
        let listfile = self.listfile(&wanted)?;
        let path =
            listfile.path(file_id).ok_or_else(|| format!("{wanted} is not in the listfile"))?;
        if let Some(other) = listfile.id(path).filter(|&other| other != file_id) {
            let path = shown(path.as_bytes());
            let message =
                format!("wrote {wanted} as {path}, which the listfile also gives to {other}");
            self.lose_at(&building.field("name_id"), message);
        }
        let paths = &mut self.map.wmo_paths;
        Ok(*indices.entry(path.replace('/', "\\").as_str().into()).or_insert_with_key(|path| {
            paths.push(path.clone());
            paths.len() as u32 - 1
        }))
    }

    /// Adds a building to MODF without what only Legion has.
    fn add_placement(&mut self, building: Building, placement: WmoPlacement) {
        if !is_unscaled(placement.flags, placement.scale) {
            self.lose_scale(building, placement.scale);
        }
        let flags = placement.flags & !(WmoPlacement::HAS_SCALE | WmoPlacement::HAS_FILE_ID);
        self.map.wmo_placements.push(WmoPlacement { flags, scale: 0, ..placement });
    }
}

fn placement_of(wmo: &LodWmo, name_id: u32, extents: Bounds) -> WmoPlacement {
    let LodWmo { unique_id, position, rotation, flags, doodad_set, name_set, scale, .. } = *wmo;
    WmoPlacement {
        name_id,
        unique_id,
        position,
        rotation,
        extents,
        flags,
        doodad_set,
        name_set,
        scale,
    }
}
