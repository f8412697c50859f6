//! The view of the tiles: a list in slot order, in which each has its `x` and `y`.

use crate::core::error::{Result, error};
use crate::tree::implement::*;
use crate::tree::node::build_each;
use crate::wdl::Tile;
use crate::wdl::tile::{Slot, Tiles};

const COORDINATE: &Type = &Type::Integer { min: 0, max: 63 };
pub(super) const X: Field = Field::required("x", COORDINATE).key();
pub(super) const Y: Field = Field::required("y", COORDINATE).key();

static PLACED: Schema = Schema::new("Tile", &PLACED_FIELDS);

static PLACED_FIELDS: [Field; 7] = match Tile::TYPE {
    &Type::Record(&Schema { fields: &[outer, inner, holes, ocean, occlusion], .. }) => {
        [X, Y, outer, inner, holes, ocean, occlusion]
    }
    _ => panic!("each field of a tile must stand here"),
};

impl Items for Tiles {
    fn count(&self) -> usize {
        self.values.len()
    }

    fn item(&self, index: usize) -> Value<'_> {
        let ((x, y), tile) = (self.slots[index].xy(), &self.values[index]);
        let own = (0..tile.schema().fields.len()).map(|index| tile.field(index));
        Record::new(&PLACED, [x.into(), y.into()].into_iter().chain(own)).into()
    }
}

impl Node for Tiles {
    fn view(&self) -> Value<'_> {
        List::of(self)
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        let [Step::Index(index), rest @ ..] = steps else { return None };
        self.values.get_mut(*index)?.part_mut(rest)
    }
}

impl Typed for Tiles {
    const TYPE: &'static Type = &Type::List { item: &Type::Record(&PLACED), len: None };

    fn build(value: &Value<'_>) -> Result<Self> {
        gather(build_each(value, build_placed)?)
    }
}

pub(super) fn build_slot(value: &Value<'_>) -> Result<Slot> {
    let fields = &mut Builder::of(value)?;
    let mut coordinate = |field: Field| {
        fields.required_with(field.name, |value| match value.as_integer() {
            Some(number @ 0..64) => Ok(number as u8),
            _ => Err(value.is_not(COORDINATE)),
        })
    };
    Slot::new(coordinate(X)?, coordinate(Y)?)
}

pub(super) fn build_placed(value: &Value<'_>) -> Result<(Slot, Tile)> {
    Ok((build_slot(value)?, Tile::build(value)?))
}

pub(super) fn gather(placed: Vec<(Slot, Tile)>) -> Result<Tiles> {
    let mut taken = vec![false; Slot::COUNT];
    let mut slots = placed.iter().map(|(slot, _)| slot).enumerate();
    if let Some((index, slot)) =
        slots.find(|(_, slot)| std::mem::replace(&mut taken[slot.index()], true))
    {
        return Err(error!(InvalidArgument, "there is already a tile at {slot}").within(index));
    }
    let mut tiles = Tiles::default();
    (tiles.slots, tiles.values) = placed.into_iter().unzip();
    tiles.sort();
    Ok(tiles)
}
