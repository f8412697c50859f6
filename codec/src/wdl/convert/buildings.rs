//! Buildings across the Legion boundary: paths and MODF on one side, FileDataIDs and MLMD on the
//! other. This is what both directions need.

use super::Step;
use crate::core::error::{Advice, Result, error};
use crate::core::path::{Path, Step as PathStep, path};
use crate::wdl::WmoPlacement;
use crate::{Bounds, Listfile};

/// What MapUpconverter writes in a WDL, so that a building shows from anywhere. Blizzard's rule is
/// unknown.
pub(super) const VISIBLE_FROM_ANYWHERE: f32 = 34132.0;
pub(super) const UNIT_SCALE: u16 = 1024;
/// How far rounding moves a coordinate that is on the map, on the way there and back.
const ROUNDING: f32 = 0.004;

/// A building, by its place before the step.
#[derive(Clone, Copy)]
pub(super) struct Building {
    pub(super) list: &'static str,
    pub(super) index: usize,
    pub(super) unique_id: u32,
}

impl Building {
    pub(super) fn field(self, field: &'static str) -> [PathStep; 3] {
        path![self.list, self.index, field]
    }
}

/// Without its flag a scale is padding, which writers fill with 0 or 1024.
pub(super) fn is_unscaled(flags: u16, scale: u16) -> bool {
    scale == UNIT_SCALE || (scale == 0 && flags & WmoPlacement::HAS_SCALE == 0)
}

/// For a message: without control characters, which could steer a terminal.
pub(super) fn shown(path: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(path).replace(char::is_control, "?"))
}

impl<'a> Step<'a> {
    pub(super) fn listfile(&self, wanted: &str) -> Result<&'a Listfile, String> {
        self.options.listfile.ok_or_else(|| format!("a listfile is needed to resolve {wanted}"))
    }

    /// Gives what was resolved, or else fails or drops the building, as the caller chose.
    pub(super) fn keep<T>(
        &mut self,
        Building { list, index, unique_id }: Building,
        resolved: Result<T, String>,
    ) -> Result<Option<T>> {
        match resolved {
            Ok(value) => Ok(Some(value)),
            Err(why) if self.options.drop_unresolved => {
                let message = format!("dropped the building with unique_id {unique_id}: {why}");
                self.lose_at(&path![list, index], message);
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

    pub(super) fn lose_at(&mut self, place: &[PathStep], message: String) {
        self.lose(Path(place).to_string(), message);
    }

    pub(super) fn lose_scale(&mut self, building: Building, scale: u16) {
        self.lose_at(&building.field("scale"), format!("dropped a scale of {scale}/1024"));
    }

    /// Takes a box `there`. Far off the map a float is too coarse to bring it `back`.
    pub(super) fn move_box(
        &mut self,
        place: &[PathStep],
        bounds: Bounds,
        [there, back]: [fn(Bounds) -> Bounds; 2],
    ) -> Bounds {
        let (moved, corners) = (there(bounds), |it: Bounds| it.min.into_iter().chain(it.max));
        let errors = corners(bounds).zip(corners(back(moved))).map(|(was, is)| (was - is).abs());
        let worst = errors.fold(0.0, f32::max);
        if worst > ROUNDING {
            self.lose_at(place, format!("rounded a box that is off the map by {worst}"));
        }
        moved
    }
}
