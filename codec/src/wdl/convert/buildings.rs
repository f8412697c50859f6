//! Buildings across the Legion boundary: paths and MODF on one side, FileDataIDs and MLMD on the other.

use std::collections::{HashMap, HashSet};

use super::Step;
use crate::core::error::{Advice, Result, error};
use crate::core::path::path;
use crate::core::plural::counted;
use crate::wdl::coordinates::{bounds_to_placement, bounds_to_server};
use crate::wdl::{Extent, LodWmo, WmoPlacement};
use crate::{Bounds, Listfile};

const UNIT_SCALE: u16 = 1024;
/// Coordinates move by up to 0.004 on the way there and back, at each end of an edge.
const RADIUS_TOLERANCE: f32 = 0.01;

/// Blizzard's rule for the radius is unknown. This is MapUpconverter's.
fn longest_edge(bounds: &Bounds) -> f32 {
    (0..3).map(|axis| bounds.max[axis] - bounds.min[axis]).fold(0.0, f32::max)
}

impl<'a> Step<'a> {
    fn listfile(&self, wanted: &str) -> Result<&'a Listfile, String> {
        self.options.listfile.ok_or_else(|| format!("a listfile is needed to resolve {wanted}"))
    }

    /// Gives what was resolved, or else fails or drops the building, as the caller chose.
    fn keep<T>(
        &mut self,
        list: &'static str,
        index: usize,
        unique_id: u32,
        resolved: Result<T, String>,
    ) -> Result<Option<T>> {
        match resolved {
            Ok(value) => Ok(Some(value)),
            Err(why) if self.options.drop_unresolved => {
                self.lose(
                    format!("{list}[{index}]"),
                    format!("dropped the building with unique_id {unique_id}: {why}"),
                );
                Ok(None)
            }
            Err(why) => Err(error!(
                Refused,
                "the building with unique_id {unique_id} cannot be converted: {why}"
            )
            .advising(Advice::ResolveOrDrop)
            .under(&path![list, index])),
        }
    }

    fn file_id(&self, placement: &WmoPlacement) -> Result<u32, String> {
        if placement.flags & WmoPlacement::HAS_FILE_ID != 0 {
            return Ok(placement.name_id);
        }
        let name = self.map.wmo_paths.get(placement.name_id as usize);
        let path = name
            .and_then(|name| name.as_bytes())
            .ok_or_else(|| format!("name_id {} names no path", placement.name_id))?;
        let shown = format!("\"{}\"", String::from_utf8_lossy(path).replace(char::is_control, "?"));
        self.listfile(&shown)?.id(path).ok_or_else(|| format!("{shown} is not in the listfile"))
    }

    pub(super) fn buildings_to_file_ids(&mut self) -> Result<()> {
        let placements = std::mem::take(&mut self.map.wmo_placements);
        let mut converted = Vec::new();
        for (index, old) in placements.iter().enumerate() {
            let Some(name_id) =
                self.keep("wmo_placements", index, old.unique_id, self.file_id(old))?
            else {
                continue;
            };
            let WmoPlacement { unique_id, position, rotation, doodad_set, name_set, .. } = *old;
            let (flags, scale, bounds) =
                (old.flags | WmoPlacement::HAS_FILE_ID, UNIT_SCALE, bounds_to_server(old.extents));
            converted.push((
                LodWmo {
                    name_id,
                    unique_id,
                    position,
                    rotation,
                    flags,
                    doodad_set,
                    name_set,
                    scale,
                },
                Extent { bounds, radius: longest_edge(&bounds) },
            ));
        }
        converted.sort_by(|(_, a), (_, b)| b.radius.total_cmp(&a.radius));
        (self.map.lod_wmos, self.map.lod_wmo_extents) = converted.into_iter().unzip();

        let by_path =
            placements.iter().filter(|placement| placement.flags & WmoPlacement::HAS_FILE_ID == 0);
        let used: HashSet<_> = by_path.map(|placement| placement.name_id as usize).collect();
        self.drop_paths(
            (0..self.map.wmo_paths.len()).filter(|index| !used.contains(index)).count(),
        );
        Ok(())
    }

    /// The index in `wmo_paths` of a FileDataID's path, which is added the first time.
    fn path_index(
        &mut self,
        file_id: u32,
        known: &mut HashMap<Vec<u8>, u32>,
    ) -> Result<u32, String> {
        let shown = format!("FileDataID {file_id}");
        let path = self
            .listfile(&shown)?
            .path(file_id)
            .ok_or_else(|| format!("{shown} is not in the listfile"))?;
        let paths = &mut self.map.wmo_paths;
        Ok(*known.entry(path.replace('/', "\\").into_bytes()).or_insert_with_key(|path| {
            paths.push(path.as_slice().into());
            paths.len() as u32 - 1
        }))
    }

    pub(super) fn buildings_to_paths(&mut self) -> Result<()> {
        let existing = self.map.wmo_paths.iter().zip(0..);
        let mut known =
            existing.filter_map(|(name, index)| Some((name.as_bytes()?.to_vec(), index))).collect();
        // A map of one building has MODF even from Legion on.
        let old = std::mem::take(&mut self.map.wmo_placements);
        let (new, extents) =
            (std::mem::take(&mut self.map.lod_wmos), std::mem::take(&mut self.map.lod_wmo_extents));

        for (index, placement) in old.into_iter().enumerate() {
            let name_id = match placement.flags & WmoPlacement::HAS_FILE_ID {
                0 => Ok(placement.name_id),
                _ => self.path_index(placement.name_id, &mut known),
            };
            self.place("wmo_placements", index, placement, name_id)?;
        }
        for (index, wmo) in new.into_iter().enumerate() {
            let LodWmo {
                name_id,
                unique_id,
                position,
                rotation,
                flags,
                doodad_set,
                name_set,
                scale,
            } = wmo;
            let extent = extents.get(index).ok_or_else(|| "it has no MLMX record".to_owned());
            let extents = extent
                .as_ref()
                .map(|extent| bounds_to_placement(extent.bounds))
                .unwrap_or_default();
            let placement = WmoPlacement {
                name_id,
                unique_id,
                position,
                rotation,
                extents,
                flags,
                doodad_set,
                name_set,
                scale,
            };
            let name_id = extent.and_then(|_| self.path_index(name_id, &mut known));
            self.place("lod_wmos", index, placement, name_id)?;
        }

        let is_derivable = |extent: &&Extent| {
            (extent.radius - longest_edge(&extent.bounds)).abs() <= RADIUS_TOLERANCE
        };
        if let count @ 1.. = extents.len() - extents.iter().filter(is_derivable).count() {
            self.lose(
                "lod_wmo_extents",
                format!("dropped the visibility radius of {}", counted(count, "building")),
            );
        }
        self.map.spelling.chunks = None;
        Ok(())
    }

    /// Adds a building to MODF without what only Legion has.
    fn place(
        &mut self,
        list: &'static str,
        index: usize,
        placement: WmoPlacement,
        name_id: Result<u32, String>,
    ) -> Result<()> {
        let Some(name_id) = self.keep(list, index, placement.unique_id, name_id)? else {
            return Ok(());
        };
        let is_unset = placement.flags & WmoPlacement::HAS_SCALE == 0 && placement.scale == 0;
        if placement.scale != UNIT_SCALE && !is_unset {
            self.lose(
                format!("{list}[{index}].scale"),
                format!("dropped a scale of {}/1024", placement.scale),
            );
        }
        let flags = placement.flags & !(WmoPlacement::HAS_SCALE | WmoPlacement::HAS_FILE_ID);
        self.map.wmo_placements.push(WmoPlacement { name_id, flags, scale: 0, ..placement });
        Ok(())
    }
}
