//! The view of how a map is spelt.

use super::build_id;
use super::tiles::{X, Y, build_slot};
use crate::core::error::{Result, error};
use crate::core::limits::DEFAULT_MAX_SIZE;
use crate::core::pool::Pool;
use crate::tree::implement::*;
use crate::tree::node::build_each;
use crate::tree::schema::mismatch;
use crate::wdl::spelling::{HEADER_LEN, Piece, Spelling};
use crate::wdl::tile::Slot;
use crate::wdl::{Chunk, Wdl};
use crate::{Name, Text};

pub(super) static LAYOUT: Schema = Schema::new(
    "layout",
    &[
        Field::optional("chunks", Vec::<Text>::TYPE),
        Field::optional("order", Vec::<Text>::TYPE).tall(),
        Field::optional("shared", &Type::list_of(&Type::Record(&SHARED))),
        Field::optional("dangling", &Type::list_of(&Type::Record(&DANGLING))),
        Field::optional("path_block", Pool::TYPE).tall(),
        Field::optional("unterminated_path", Vec::<u8>::TYPE),
        Field::optional("wmo_paths", Vec::<Name>::SPELLING),
        Field::optional("tail", u32::TYPE),
        Field::optional("trailing", Vec::<u8>::TYPE),
    ],
);

static SLOT: Schema = Schema::one_line("slot", &[X, Y]);
static SHARED: Schema =
    Schema::one_line("shared", &[X, Y, Field::required("with", &Type::Record(&SLOT))]);
static DANGLING: Schema =
    Schema::one_line("dangling", &[X, Y, Field::required("offset", u32::TYPE)]);

pub(super) fn view(map: &Wdl) -> Value<'_> {
    let (spelling, plan) = (&map.spelling, map.plan());
    let at = |schema, slot: Slot, more| {
        Value::from(Record::new(schema, [slot.xy().0.into(), slot.xy().1.into(), more]))
    };
    let shared =
        plan.shared.iter().map(|&(slot, with)| at(&SHARED, slot, at(&SLOT, with, Value::Absent)));
    let dangling =
        spelling.dangling.iter().map(|&(slot, offset)| at(&DANGLING, slot, offset.into()));
    let is_reordered = !plan.dangling.is_empty() || plan.pieces != map.rebuilt();
    let fields = [
        spelling.chunks.map(|chunks| chunks.iter().map(Chunk::id).collect::<Value<'_>>()).into(),
        is_reordered.then(|| plan.pieces.iter().map(view_piece).collect::<Value<'_>>()).into(),
        shared.collect::<Value<'_>>().unless_empty(),
        dangling.collect::<Value<'_>>().unless_empty(),
        List::of(&*spelling.paths).unless_empty(),
        spelling.unterminated_path.view().unless_empty(),
        map.wmo_paths.spelling(),
        Some(plan.zero_tail).filter(|&zeros| zeros > 0).into(),
        spelling.trailing.view().unless_empty(),
    ];
    Record::new(&LAYOUT, fields).into()
}

pub(super) fn build(map: &mut Wdl, layout: &mut Builder<'_, '_>) -> Result<()> {
    fn list<T>(
        layout: &mut Builder<'_, '_>,
        name: &'static str,
        build: impl Fn(&Value<'_>) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        layout.optional_with(name, |list| build_each(list, build))
    }
    let chunk = |id: &Value<'_>| {
        Chunk::from_id(build_id(id)?).ok_or_else(|| mismatch("a chunk id", id.in_words()))
    };
    let shared =
        |it: &Value<'_>| Ok((build_slot(it)?, Builder::of(it)?.required_with("with", build_slot)?));
    let dangling = |it: &Value<'_>| Ok((build_slot(it)?, Builder::of(it)?.required("offset")?));
    let mut spelling = Spelling {
        chunks: list(layout, "chunks", chunk)?.map(|chunks| chunks.into_iter().collect()),
        order: list(layout, "order", build_piece)?.unwrap_or_default(),
        shared: list(layout, "shared", shared)?.unwrap_or_default(),
        dangling: list(layout, "dangling", dangling)?.unwrap_or_default(),
        paths: layout.optional_with("path_block", Pool::build)?.unwrap_or_default(),
        unterminated_path: layout
            .optional_with("unterminated_path", |rest| Pool::build_rest(rest, |_| 0))?
            .unwrap_or_default(),
        zero_tail: layout.or_default("tail")?,
        trailing: layout.or_default("trailing")?,
    };
    // These are the only numbers in the JSON form that stand for more bytes than they take.
    let zeros = u64::from(spelling.zero_tail) + u64::from(spelling.inner_zeros());
    if zeros > DEFAULT_MAX_SIZE {
        return Err(error!(
            TooLarge,
            "{zeros} bytes of zeros is over the size limit of {DEFAULT_MAX_SIZE} bytes"
        ));
    }
    spelling.shared.sort();
    // A damaged slot that has been given a tile is mended.
    spelling.dangling.retain(|&(slot, _)| map.tiles.position(slot).is_none());
    layout.respell("wmo_paths", &mut map.wmo_paths)?;
    map.spelling = spelling;
    Ok(())
}

fn view_piece(piece: &Piece) -> Value<'static> {
    let text = match *piece {
        Piece::Single(chunk) => return chunk.id().into(),
        Piece::Unknown => return "unknown".into(),
        Piece::Tile(chunk, slot) => format!("{chunk} {} {}", slot.xy().0, slot.xy().1),
        Piece::Zeros(headers) => format!("zeros {}", u64::from(headers) * HEADER_LEN as u64),
    };
    Value::Text(text.into_bytes().into())
}

fn build_piece(value: &Value<'_>) -> Result<Piece> {
    let chunk = |id: &str| Chunk::from_id(id.as_bytes().try_into().ok()?);
    let parse = |words: &[&str]| match *words {
        ["unknown"] => Some(Piece::Unknown),
        ["zeros", len] => {
            let len = len.parse().ok().filter(|len: &u32| len.is_multiple_of(HEADER_LEN as u32));
            let len = len.filter(|&len| len > 0)?;
            Some(Piece::Zeros(len / HEADER_LEN as u32))
        }
        [id] => chunk(id).filter(|chunk| !chunk.is_per_tile()).map(Piece::Single),
        [id, x, y] => {
            let slot = Slot::new(x.parse().ok()?, y.parse().ok()?).ok()?;
            Some(Piece::Tile(chunk(id).filter(|chunk| chunk.is_per_tile())?, slot))
        }
        _ => None,
    };
    let wanted = r#"a chunk such as "MVER", "MARE 32 48", "unknown" or "zeros 16""#;
    parse(&Text::build(value)?.to_string().split(' ').collect::<Vec<_>>())
        .ok_or_else(|| mismatch(wanted, value.in_words()))
}
