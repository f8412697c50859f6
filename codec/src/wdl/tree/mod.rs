//! The typed tree of a map.

mod spelling;
mod tiles;

use super::records::*;
use super::tile::{Slot, Tiles};
use super::{Tile, UnknownChunk, Wdl};
use crate::core::error::{Result, error};
use crate::tree::implement::*;
use crate::tree::schema::mismatch;
use crate::{Name, Text};

/// Declares the map's schema and view around its lists, each with the one that it runs parallel to.
macro_rules! map_with_lists {
    ($($list:ident: $item:ty $(, follows $leader:ident)?;)*) => {
        static MAP: Schema = Schema::new("Wdl", &[
            Field::required("expansion", &Type::Text),
            Field::optional("version", u32::TYPE),
            $(Field {
                $(follows: Some(stringify!($leader)),)?
                ..Field::new(stringify!($list), Vec::<$item>::TYPE, Presence::UnlessEmpty)
            },)*
            Field::required(Wdl::ITEMS, Tiles::TYPE),
            Field::new("unknown_chunks", Vec::<UnknownChunk>::TYPE, Presence::UnlessEmpty),
            Field::layout(&Type::Record(&spelling::LAYOUT)),
        ]);

        const VIEWS: &[fn(&Wdl) -> Value<'_>] = &[
            |map| map.expansion.name().into(),
            |map| map.version.into(),
            $(|map| map.$list.view(),)*
            |map| map.tiles.view(),
            |map| map.unknown_chunks.view(),
            spelling::view,
        ];

        fn list_mut<'a>(map: &'a mut Wdl, name: &str) -> Option<&'a mut dyn Part> {
            match name {
                $(stringify!($list) => Some(&mut map.$list),)*
                _ => None,
            }
        }

        fn build_lists(map: &mut Wdl, fields: &mut Builder<'_, '_>) -> Result<()> {
            $(map.$list = fields.or_default(stringify!($list))?;)*
            Ok(())
        }
    };
}

map_with_lists! {
    wmo_paths: Name;
    wmo_placements: WmoPlacement;
    doodads: Doodad;
    doodad_extents: Extent, follows doodads;
    doodad_fades: Fade, follows doodads;
    mldl: u32, follows doodads;
    mldb: u8, follows doodads;
    lod_wmos: LodWmo;
    lod_wmo_extents: Extent, follows lod_wmos;
    mlmb: u8, follows lod_wmos;
    sky_scenes: SkyScene;
    sky_conditions: SkyCondition;
    sky_objects: SkyObject;
    sky_parameters: SkyParameters;
    sky_schedules: SkySchedule;
    sky_schedule_indices: i32;
}

impl Fields for Wdl {
    fn schema(&self) -> &'static Schema {
        &MAP
    }

    fn field(&self, index: usize) -> Value<'_> {
        VIEWS[index](self)
    }
}

impl Node for Wdl {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }

    fn forget_spelling(&mut self) {
        self.spelling = Default::default();
        self.wmo_paths.forget_spelling();
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        let [Step::Field(name), rest @ ..] = steps else { return None };
        let part: &mut dyn Part = match *name {
            "version" => &mut self.version,
            "unknown_chunks" => &mut self.unknown_chunks,
            Self::ITEMS => &mut self.tiles,
            list => list_mut(self, list)?,
        };
        Some((part, rest))
    }
}

impl Typed for Wdl {
    const TYPE: &'static Type = &Type::Record(&MAP);

    fn build(value: &Value<'_>) -> Result<Self> {
        Self::build_whole(value)
    }
}

impl Root for Wdl {
    const SCHEMA: &'static Schema = &MAP;
    const ITEMS: &'static str = "tiles";
    type Item = (Slot, Tile);

    fn build_item(value: &Value<'_>) -> Result<Self::Item> {
        tiles::build_placed(value)
    }

    fn assemble(fields: &mut Builder<'_, '_>, tiles: Vec<Self::Item>) -> Result<Self> {
        let expansion = fields.required_with("expansion", |name| {
            Text::build(name)?.to_string().parse().map_err(|why| error!(InvalidArgument, "{why}"))
        })?;
        let mut map = Self::new(expansion);
        map.version = fields.optional_with("version", u32::build)?.unwrap_or(map.version);
        build_lists(&mut map, fields)?;
        map.tiles = tiles::gather(tiles).map_err(|error| error.within(Self::ITEMS))?;
        map.unknown_chunks = fields.or_default("unknown_chunks")?;
        fields.layout(|layout| spelling::build(&mut map, layout))?;
        Ok(map)
    }
}

impl PartialEq for Wdl {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl Eq for Wdl {}

static UNKNOWN_CHUNK: Schema = Schema::one_line(
    "UnknownChunk",
    &[Field::required("id", &Type::Text), Field::required("data", Vec::<u8>::TYPE)],
);

impl Fields for UnknownChunk {
    fn schema(&self) -> &'static Schema {
        &UNKNOWN_CHUNK
    }

    fn field(&self, index: usize) -> Value<'_> {
        if index == 0 { self.id.as_slice().into() } else { self.data.view() }
    }
}

impl Node for UnknownChunk {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }
}

impl Typed for UnknownChunk {
    const TYPE: &'static Type = &Type::Record(&UNKNOWN_CHUNK);

    fn build(value: &Value<'_>) -> Result<Self> {
        let fields = &mut Builder::of(value)?;
        Ok(Self { id: fields.required_with("id", build_id)?, data: fields.required("data")? })
    }
}

fn build_id(value: &Value<'_>) -> Result<[u8; 4]> {
    let id = Text::build(value)?;
    id.as_bytes().try_into().map_err(|_| mismatch("four characters", value.in_words()))
}
