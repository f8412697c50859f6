//! Buildings from Wod to Legion: MODF becomes MLMD and MLMX.

use std::collections::HashSet;

use super::Step;
use super::buildings::{Building, UNIT_SCALE, VISIBLE_FROM_ANYWHERE, is_unscaled, shown};
use crate::Result;
use crate::wdl::coordinates::{bounds_to_placement, bounds_to_server};
use crate::wdl::{Chunk, Expansion, Extent, LodWmo, WmoPlacement};

impl Step<'_> {
    pub(super) fn buildings_to_file_ids(&mut self) -> Result<()> {
        // Wod has neither, so only a map that cannot be written has anything in them.
        self.drop_list(Chunk::Mlmd);
        self.drop_list(Chunk::Mlmx);

        let placements = std::mem::take(&mut self.map.wmo_placements);
        for (index, placement) in placements.iter().enumerate() {
            let unique_id = placement.unique_id;
            let building = Building { list: Chunk::Modf.field(), index, unique_id };
            if let Some(file_id) = self.keep(building, self.file_id(placement))? {
                self.add_lod_wmo(building, placement, file_id);
            }
        }

        let used: HashSet<_> = placements.iter().filter_map(|it| self.map.path_index(it)).collect();
        let unused = (0..self.map.wmo_paths.len()).filter(|index| !used.contains(index));
        self.drop_paths(unused.count());
        Ok(())
    }

    fn file_id(&self, placement: &WmoPlacement) -> Result<u32, String> {
        if self.has_file_id(placement) {
            return Ok(placement.name_id);
        }
        let name = self.map.wmo_paths.get(placement.name_id as usize);
        let path = name
            .and_then(|name| name.as_bytes())
            .ok_or_else(|| format!("name_id {} names no path", placement.name_id))?;
        let shown = shown(path);
        self.listfile(&shown)?.id(path).ok_or_else(|| format!("{shown} is not in the listfile"))
    }

    /// Every radius is the same, so the lists are in order of radius as they stand.
    fn add_lod_wmo(&mut self, building: Building, old: &WmoPlacement, name_id: u32) {
        let from = self.map.expansion;
        if self.has_file_id(old) && from < Expansion::Legion {
            let message = format!(
                "took {name_id} for a FileDataID, as flag 0x8 says, but {from} takes it for the \
                 index of a path"
            );
            self.lose_at(&building.field("name_id"), message);
        }
        let scale = if old.flags & WmoPlacement::HAS_SCALE != 0 { old.scale } else { UNIT_SCALE };
        if scale != old.scale && !is_unscaled(old.flags, old.scale) {
            self.lose_scale(building, old.scale);
        }
        let ways = [bounds_to_server, bounds_to_placement];
        let bounds = self.move_box(&building.field("extents"), old.extents, ways);

        let WmoPlacement { unique_id, position, rotation, doodad_set, name_set, .. } = *old;
        let flags = old.flags | LodWmo::HAS_FILE_ID;
        let new =
            LodWmo { name_id, unique_id, position, rotation, flags, doodad_set, name_set, scale };
        self.map.lod_wmos.push(new);
        self.map.lod_wmo_extents.push(Extent { bounds, radius: VISIBLE_FROM_ANYWHERE });
    }

    fn has_file_id(&self, placement: &WmoPlacement) -> bool {
        placement.flags & WmoPlacement::HAS_FILE_ID != 0 && self.map.path_index(placement).is_none()
    }
}
