//! Makes or renews a WDL from a map's terrain.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Part;
use super::shore::Shore;
use super::{Adt, Building, MapFolder, Wdt, place};
use crate::Finding;
use crate::core::error::{Result, error};
use crate::parallel::map_in_order;
use crate::wdl::tile::Slot;
use crate::wdl::{Conversion, ConvertOptions, Expansion, Loss, Tile, Wdl};

/// How to build.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions<'a> {
    pub(crate) expansion: Option<Expansion>,
    pub(crate) base: Option<&'a Wdl>,
    pub(crate) fresh: bool,
    beneath: &'a [Wdl],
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

    /// Has [`Transaction::build`](crate::Transaction::build) start from no WDL that it finds.
    #[must_use]
    pub fn fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }

    /// Takes each tile that the WDT has and the base lacks from the first of these maps that has it.
    pub(crate) fn beneath(self, beneath: &'a [Wdl]) -> Self {
        Self { beneath, ..self }
    }

    /// Makes the tiles with [`Adt::tile_with_sea`], and joins their edges. Without this, just those
    /// get the sea that had it in the base.
    #[must_use]
    pub fn water(self, water: bool) -> Self {
        Self { water, ..self }
    }

    /// Takes from the ADTs each building whose [size](Building::size) is over this many yards. Those
    /// of the base are renewed with their tiles: replaced if an ADT has the `unique_id`, whatever
    /// their size, and otherwise dropped.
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
    /// The tiles that the base lacked, and that came from beneath it or from the install's terrain.
    pub filled: Vec<(u8, u8)>,
    /// The tiles that got the sea unasked, because they had it in the base.
    pub kept_sea: Vec<(u8, u8)>,
    /// How many buildings were taken from the ADTs.
    pub buildings: usize,
    /// The `unique_id` of each building of the base that its tile no longer has.
    pub demolished: Vec<u32>,
    /// What the expansion could not hold, of the base and of those buildings.
    pub losses: Vec<Loss>,
    /// How the map still differs from the WDT, as when some of its ADTs are not here.
    pub findings: Vec<Finding>,
}

/// As much of a tile's files as outlives reading them.
struct Terrain {
    adt: Option<Adt>,
    /// `None` if they were not asked for, or are in a file that is not here.
    buildings: Option<Vec<Building>>,
}

/// What is gathered from the tiles, to be put into the map when all have been read.
#[derive(Default)]
struct Gathered {
    shore: Shore,
    buildings: BTreeMap<u32, Building>,
    /// The tiles whose buildings are all among those.
    surveyed: BTreeSet<(u8, u8)>,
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
        let wdt = self.table()?;
        if options.prune {
            let why = || error!(NotFound, "there is no WDT to prune by").about(self.path.display());
            built.prune(wdt.as_ref().ok_or_else(why)?);
        }
        let is_loaded = |(x, y)| wdt.as_ref().is_none_or(|wdt| wdt.has_tile(x, y));
        built.unlisted =
            self.listed_slots().into_iter().map(Slot::xy).filter(|&it| !is_loaded(it)).collect();
        for map in options.beneath {
            built.fill_from(map, is_loaded, &options.conversion)?;
        }

        let mut gathered = Gathered::default();
        built.made =
            self.renew(self.slots(wdt.as_ref()), wdt.as_ref(), options, &mut built, &mut gathered)?;
        let needs_none =
            wdt.as_ref().is_some_and(|it| it.is_one_building() || it.tiles().len() == 0);
        if built.made.is_empty()
            && gathered.surveyed.is_empty()
            && built.pruned.is_empty()
            && !needs_none
        {
            return Err(match built.unlisted.is_empty() {
                true => self.has_no_terrain(),
                false => error!(NotFound, "the WDT has none of the tiles whose ADTs are here")
                    .about(self.path.display()),
            });
        }
        built.filled.retain(|place| {
            built.made.binary_search_by_key(&(place.1, place.0), |it| (it.1, it.0)).is_err()
        });
        if let (Some(client), Some(wdt)) = (&self.client, &wdt) {
            let mut gaps = client.slots(Some(wdt));
            gaps.retain(|&slot| built.map.tile_in(slot).is_none());
            let filled = client.renew(gaps, Some(wdt), options, &mut built, &mut gathered)?;
            built.filled.extend(filled);
        }

        let map = &mut built.map;
        if map.damaged_tiles().len() > 0 {
            // What is built must not point at nothing, so these have to be given up.
            map.forget_order();
        }
        gathered.shore.join(map);
        if map.hole_masks().next().is_some() {
            map.tiles_mut().for_each(|(_, tile)| _ = tile.holes.get_or_insert_default());
        }
        built.demolished =
            place::demolish(map, &gathered.surveyed, |id| gathered.buildings.contains_key(&id));
        let (known, over) = (place::unique_ids(map), options.buildings_over.unwrap_or_default());
        let is_shown = |it: &Building| it.size() > over || known.contains(&it.placement.unique_id);
        let Conversion { map: taken, losses } = place::converted(
            gathered.buildings.into_values().filter(is_shown),
            map.expansion(),
            &options.conversion,
        )
        .map_err(|error| error.about(self.path.display()))?;
        built.buildings = place::merge(taken, map);
        built.losses.extend(losses);
        built.findings = wdt.map(|wdt| map.validate_tiles(&wdt)).unwrap_or_default();
        Ok(built)
    }

    /// Makes those of `slots` that have an ADT here, and says which they were.
    fn renew(
        &self,
        slots: Vec<Slot>,
        wdt: Option<&Wdt>,
        options: &BuildOptions<'_>,
        built: &mut Built,
        gathered: &mut Gathered,
    ) -> Result<Vec<(u8, u8)>> {
        let (expansion, mut made) = (built.map.expansion(), Vec::new());
        let takes_buildings = options.buildings_over.is_some();
        let read = |slot| (slot, self.terrain(slot, wdt, takes_buildings, expansion));
        map_in_order(slots.into_iter(), read, |(slot, terrain)| -> Result<()> {
            let Terrain { adt, buildings } = terrain?;
            if let Some(adt) = adt {
                let takes_sea = built.renew(slot, &adt, options)?;
                gathered.shore.add(slot.xy(), &adt, takes_sea);
                made.push(slot.xy());
            }
            gathered.surveyed.extend(buildings.is_some().then(|| slot.xy()));
            for building in buildings.into_iter().flatten() {
                gathered.buildings.entry(building.placement.unique_id).or_insert(building);
            }
            Ok(())
        })?;
        Ok(made)
    }

    fn terrain(
        &self,
        slot: Slot,
        wdt: Option<&Wdt>,
        takes_buildings: bool,
        expansion: Expansion,
    ) -> Result<Terrain> {
        let split_off = |folder: &Self| folder.read(Part::Objects(slot), wdt, Building::decode_all);
        let mut buildings = if takes_buildings { split_off(self)? } else { None };
        let adt = self.read(Part::Terrain(slot), wdt, |bytes| {
            if takes_buildings && buildings.is_none() {
                // From Cataclysm on, a file without the list says nothing of the buildings.
                buildings =
                    Building::decode_list(bytes)?.or((expansion < Expansion::Cata).then(Vec::new));
            }
            Adt::decode(bytes)
        })?;
        if let Some(client) =
            self.client.as_ref().filter(|_| takes_buildings && adt.is_some() && buildings.is_none())
        {
            buildings = split_off(client)?;
        }
        Ok(Terrain { adt, buildings })
    }
}

impl Built {
    fn starting_from(options: &BuildOptions<'_>) -> Result<Self> {
        let own = options.base.map_or(Expansion::Wotlk, Wdl::expansion);
        let expansion = options.expansion.unwrap_or(own);
        if expansion < Expansion::Wotlk && options.buildings_over.is_some() {
            return Err(error!(
                InvalidArgument,
                "no {expansion} client is known to read buildings in a WDL"
            ));
        }
        let Conversion { map, losses } = match options.base {
            Some(base) => base.convert(expansion, &options.conversion)?,
            None => Conversion { map: Wdl::new(expansion), losses: Vec::new() },
        };
        let [made, unlisted, pruned, filled, kept_sea] = Default::default();
        let (buildings, demolished, findings) = Default::default();
        Ok(Self {
            map,
            made,
            unlisted,
            pruned,
            filled,
            kept_sea,
            buildings,
            demolished,
            losses,
            findings,
        })
    }

    /// Adds the tiles of `other` that are wanted and that the map lacks, and then its buildings too.
    fn fill_from(
        &mut self,
        other: &Wdl,
        is_wanted: impl Fn((u8, u8)) -> bool,
        options: &ConvertOptions<'_>,
    ) -> Result<()> {
        let is_gap = |&(x, y): &(u8, u8)| is_wanted((x, y)) && self.map.tile(x, y).is_none();
        let gaps = Vec::from_iter(other.tiles().map(|(place, _)| place).filter(is_gap));
        if gaps.is_empty() {
            return Ok(());
        }
        let Conversion { map: mut other, losses } = other.convert(self.map.expansion(), options)?;
        for &(x, y) in &gaps {
            other.remove_tile(x, y).map(|tile| self.map.insert_tile(x, y, tile)).transpose()?;
        }
        place::complete(other, &mut self.map);
        self.losses.extend(losses);
        self.filled.extend(gaps);
        Ok(())
    }

    fn prune(&mut self, wdt: &Wdt) {
        let places = self.map.tiles().map(|(place, _)| place);
        self.pruned = places.filter(|&(x, y)| !wdt.has_tile(x, y)).collect();
        self.pruned.iter().for_each(|&(x, y)| _ = self.map.remove_tile(x, y));
    }

    /// Says whether the tile takes the sea.
    fn renew(&mut self, slot: Slot, adt: &Adt, options: &BuildOptions<'_>) -> Result<bool> {
        let (bare, with_sea) =
            (adt.tile(self.map.expansion()), adt.tile_with_sea(self.map.expansion()));
        let (old, water) = (self.map.tile_in(slot), options.water);
        let mut earlier =
            old.into_iter().chain(options.beneath.iter().filter_map(|it| it.tile_in(slot)));
        let keeps_sea = !water && earlier.any(|old| has_sea(old, &bare, &with_sea));
        let mut tile = if water || keeps_sea { with_sea } else { bare };
        if let Some(old) = old {
            tile.occlusion = old.occlusion.clone();
            tile.ocean = if water { tile.ocean } else { old.ocean };
        }
        self.kept_sea.extend(keeps_sea.then(|| slot.xy()));
        self.map.insert_tile(slot.xy().0, slot.xy().1, tile).map(|_| water || keeps_sea)
    }
}

/// Whether `old` has the sea's level at most of the corners where that is above the `bare` terrain.
fn has_sea(old: &Tile, bare: &Tile, with_sea: &Tile) -> bool {
    let [old, bare, with_sea] = [old, bare, with_sea].map(|tile| tile.outer.as_flattened());
    let under_sea = || (0..old.len()).filter(|&at| bare[at] != with_sea[at]);
    2 * under_sea().filter(|&at| old[at] == with_sea[at]).count() > under_sea().count()
}
