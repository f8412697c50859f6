//! Makes or renews a WDL from a map's terrain.

use std::collections::BTreeMap;

use super::folder::Part;
use super::{Adt, Building, MapFolder, Wdt, place};
use crate::Finding;
use crate::core::error::{Result, error};
use crate::parallel::map_in_order;
use crate::wdl::tile::Slot;
use crate::wdl::{Conversion, ConvertOptions, Expansion, Loss, Tile, Wdl};

/// How to build.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions<'a> {
    expansion: Option<Expansion>,
    base: Option<&'a Wdl>,
    water: bool,
    buildings_over: Option<f32>,
    prune: bool,
    conversion: ConvertOptions<'a>,
}

impl<'a> BuildOptions<'a> {
    /// The size in yards over which MapUpconverter shows a building on the horizon.
    pub const LARGE_BUILDING: f32 = 1000.0;

    /// A new map for Wotlk, of the bare terrain and without buildings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The expansion to build for. Without one it is that of the base, or else Wotlk.
    #[must_use]
    pub fn expansion(self, expansion: impl Into<Option<Expansion>>) -> Self {
        Self { expansion: expansion.into(), ..self }
    }

    /// Starts from this map, converted if it is for another expansion. Only the tiles that have an
    /// ADT change: their heights and holes, and with [`water`](Self::water) their ocean masks.
    #[must_use]
    pub fn base(self, base: impl Into<Option<&'a Wdl>>) -> Self {
        Self { base: base.into(), ..self }
    }

    /// Makes the tiles with [`Adt::tile_with_sea`].
    #[must_use]
    pub fn water(self, water: bool) -> Self {
        Self { water, ..self }
    }

    /// Takes from the ADTs each building whose [size](Building::size) is over this many yards. One
    /// that the base has under the same `unique_id` is replaced.
    #[must_use]
    pub fn buildings_over(self, yards: impl Into<Option<f32>>) -> Self {
        Self { buildings_over: yards.into(), ..self }
    }

    /// Drops the tiles of the base that the WDT lacks.
    #[must_use]
    pub fn prune(self, prune: bool) -> Self {
        Self { prune, ..self }
    }

    /// How buildings get from paths to FileDataIDs or back, where the expansion needs the other.
    #[must_use]
    pub fn conversion(self, conversion: ConvertOptions<'a>) -> Self {
        Self { conversion, ..self }
    }
}

/// A map that was built, and what went into it. Tiles are (x, y), in slot order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The map.
    pub map: Wdl,
    /// The tiles that were made from their ADTs.
    pub made: Vec<(u8, u8)>,
    /// The tiles that have an ADT but are not in the WDT. The game does not load them, so they
    /// were left out.
    pub unlisted: Vec<(u8, u8)>,
    /// The tiles of the base that were dropped, because the WDT lacks them.
    pub pruned: Vec<(u8, u8)>,
    /// The tiles whose heights in the base included the sea, and now are those of its floor.
    pub drained: Vec<(u8, u8)>,
    /// How many buildings were taken from the ADTs.
    pub buildings: usize,
    /// What the expansion could not hold, of the base and of those buildings.
    pub losses: Vec<Loss>,
    /// How the map still differs from the WDT, as when some of its ADTs are not here.
    pub findings: Vec<Finding>,
}

/// As much of a tile's files as outlives reading them.
struct Terrain {
    adt: Adt,
    buildings: Vec<Building>,
}

impl MapFolder {
    /// Makes a tile from each ADT. They are read on every core, each of which holds one at a time.
    ///
    /// # Errors
    ///
    /// If the WDT or an ADT is damaged: the error names the first. If no ADT is here. If a building
    /// needs a listfile, as [`Wdl::convert`] would.
    pub fn build(&self, options: &BuildOptions<'_>) -> Result<Built> {
        let mut built = Built::starting_from(options)?;
        let wdt = self.read(Part::Table, Wdt::decode)?;
        if options.prune {
            let why = || error!(NotFound, "there is no WDT to prune by").about(self.path.display());
            built.prune(wdt.as_ref().ok_or_else(why)?);
        }

        let is_loaded = |slot: &Slot| wdt.as_ref().is_none_or(|wdt| wdt.has_slot(*slot));
        let (loaded, unlisted): (Vec<_>, Vec<_>) = self.slots().partition(is_loaded);
        if !self.is_guessed {
            built.unlisted = unlisted.into_iter().map(Slot::xy).collect();
        }
        let mut buildings = BTreeMap::new();
        let read = |slot| (slot, self.terrain(slot, options));
        map_in_order(loaded.into_iter(), read, |(slot, terrain)| -> Result<()> {
            let Some(terrain) = terrain? else { return Ok(()) };
            built.renew(slot, &terrain.adt, options.water);
            for building in terrain.buildings {
                buildings.entry(building.placement.unique_id).or_insert(building);
            }
            Ok(())
        })?;
        let needs_none =
            wdt.as_ref().is_some_and(|it| it.is_one_building() || it.tiles().len() == 0);
        if built.made.is_empty() && built.pruned.is_empty() && !needs_none {
            return Err(match built.unlisted.is_empty() {
                true => self.has_no_terrain(),
                false => error!(NotFound, "the WDT has none of the tiles whose ADTs are here")
                    .about(self.path.display()),
            });
        }

        let map = &mut built.map;
        if map.hole_masks().next().is_some() {
            map.tiles_mut().for_each(|(_, tile)| _ = tile.holes.get_or_insert_default());
        }
        let Conversion { map: taken, losses } =
            place::converted(buildings.into_values(), map.expansion, &options.conversion)
                .map_err(|error| error.about(self.path.display()))?;
        built.buildings = place::merge(taken, map);
        built.losses.extend(losses);
        built.findings = wdt.map(|wdt| map.validate_tiles(&wdt)).unwrap_or_default();
        Ok(built)
    }

    fn terrain(&self, slot: Slot, options: &BuildOptions<'_>) -> Result<Option<Terrain>> {
        let large_buildings = |bytes: &[u8], over: f32| {
            let all = Building::decode_all(bytes)?.into_iter();
            Ok::<Vec<_>, _>(all.filter(|building| building.size() > over).collect())
        };
        let Some(over) = options.buildings_over else {
            let adt = self.read(Part::Terrain(slot), Adt::decode)?;
            return Ok(adt.map(|adt| Terrain { adt, buildings: Vec::new() }));
        };
        let split_off = self.read(Part::Objects(slot), |bytes| large_buildings(bytes, over))?;
        self.read(Part::Terrain(slot), |bytes| {
            let adt = Adt::decode(bytes)?;
            let buildings = split_off.map_or_else(|| large_buildings(bytes, over), Ok)?;
            Ok(Terrain { adt, buildings })
        })
    }
}

impl Built {
    fn starting_from(options: &BuildOptions<'_>) -> Result<Self> {
        let own = options.base.map_or(Expansion::Wotlk, Wdl::expansion);
        let expansion = options.expansion.unwrap_or(own);
        if expansion == Expansion::Vanilla && options.buildings_over.is_some() {
            return Err(error!(
                InvalidArgument,
                "no vanilla client is known to read buildings in a WDL"
            ));
        }
        let Conversion { map, losses } = match options.base {
            Some(base) => base.convert(expansion, &options.conversion)?,
            None => Conversion { map: Wdl::new(expansion), losses: Vec::new() },
        };
        let [made, unlisted, pruned, drained] = Default::default();
        Ok(Self {
            map,
            made,
            unlisted,
            pruned,
            drained,
            buildings: 0,
            losses,
            findings: Vec::new(),
        })
    }

    fn prune(&mut self, wdt: &Wdt) {
        let places = self.map.tiles().map(|(place, _)| place);
        self.pruned = places.filter(|&(x, y)| !wdt.has_tile(x, y)).collect();
        self.pruned.iter().for_each(|&(x, y)| _ = self.map.remove_tile(x, y));
    }

    fn renew(&mut self, slot: Slot, adt: &Adt, water: bool) {
        let Wdl { expansion, tiles, spelling, .. } = &mut self.map;
        let with_sea = adt.tile_with_sea(*expansion);
        let mut tile = if water { with_sea.clone() } else { adt.tile(*expansion) };
        match tiles.get(slot) {
            None => spelling.forget_order(),
            Some(old) => {
                tile.occlusion = old.occlusion.clone();
                if !water {
                    tile.ocean = old.ocean;
                    self.drained.extend(loses_sea(old, &tile, &with_sea).then(|| slot.xy()));
                }
            }
        }
        tiles.insert(slot, tile);
        self.made.push(slot.xy());
    }
}

/// Whether `old` has the sea's level at most of the corners where that is above the `bare` terrain.
fn loses_sea(old: &Tile, bare: &Tile, with_sea: &Tile) -> bool {
    let [old, bare, with_sea] = [old, bare, with_sea].map(|tile| tile.outer.as_flattened());
    let under_sea = || (0..old.len()).filter(|&at| bare[at] != with_sea[at]);
    2 * under_sea().filter(|&at| old[at] == with_sea[at]).count() > under_sea().count()
}
