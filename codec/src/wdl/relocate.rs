//! Moving a whole map by some tiles.

use super::Wdl;
use super::tile::Slot;
use crate::core::error::{Result, error};
use crate::{Bounds, Vec3};

impl Wdl {
    /// Moves every tile from (x, y) to (x + `east`, y + `south`), and takes the buildings and
    /// doodads along: their positions and their boxes. If a tile moved, the next write rebuilds the
    /// file in canonical order.
    ///
    /// A coordinate changes by 1600/3 yards for each tile, and is rounded once. One that is not
    /// finite, or lies on an axis along which nothing moves, keeps its bits. Sky objects stay,
    /// since no source says what their translation is relative to.
    ///
    /// # Errors
    ///
    /// [`Refused`](crate::ErrorKind::Refused) if a tile would leave the map. Nothing has then changed.
    ///
    /// ```
    /// use worldcodec::wdl::{Expansion, Tile, Wdl, WmoPlacement};
    ///
    /// let mut map = Wdl::new(Expansion::Wotlk);
    /// map.insert_tile(30, 30, Tile::new(Expansion::Wotlk))?;
    /// let mut keep = WmoPlacement::default();
    /// keep.position = [16100.0, 25.0, 16200.0];
    /// map.wmo_placements.push(keep);
    ///
    /// map.move_by(3, -6)?;
    /// assert!(map.tile(33, 24).is_some());
    /// assert_eq!(map.wmo_placements[0].position, [17700.0, 25.0, 13000.0]);
    /// assert!(map.move_by(31, 0).is_err());
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn move_by(&mut self, east: i8, south: i8) -> Result<()> {
        let moved = |&slot: &Slot| {
            let (x, y) = slot.xy();
            let to = x.checked_add_signed(east).zip(y.checked_add_signed(south));
            to.and_then(|(x, y)| Slot::new(x, y).ok()).ok_or_else(|| {
                let to = (i16::from(x) + i16::from(east), i16::from(y) + i16::from(south));
                error!(Refused, "tile {slot} would land at {to:?}; x and y run from 0 to 63")
            })
        };
        let slots = self.tiles.slots.iter().map(moved).collect::<Result<Vec<_>>>()?;
        if slots != self.tiles.slots {
            self.tiles.slots = slots;
            self.spelling.forget_order();
        }

        let (east, south) = (f64::from(east), f64::from(south));
        let (in_placement, in_server) = (Shift([east, 0.0, south]), Shift([-south, -east, 0.0]));
        for wmo in &mut self.wmo_placements {
            in_placement.point(&mut wmo.position);
            in_placement.bounds(&mut wmo.extents);
        }
        self.lod_wmos.iter_mut().for_each(|wmo| in_placement.point(&mut wmo.position));
        self.doodads.iter_mut().for_each(|doodad| in_placement.point(&mut doodad.position));
        for extent in self.lod_wmo_extents.iter_mut().chain(&mut self.doodad_extents) {
            in_server.bounds(&mut extent.bounds);
        }
        Ok(())
    }
}

/// How many tiles to move along each axis.
struct Shift([f64; 3]);

impl Shift {
    fn point(&self, point: &mut Vec3) {
        for (value, tiles) in point.iter_mut().zip(self.0) {
            if tiles != 0.0 && value.is_finite() {
                *value = (f64::from(*value) + tiles * 1600.0 / 3.0) as f32;
            }
        }
    }

    fn bounds(&self, bounds: &mut Bounds) {
        self.point(&mut bounds.min);
        self.point(&mut bounds.max);
    }
}
