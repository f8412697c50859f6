//! The JSON form of a map.

use super::chunk::Chunk;
use super::spelling::{HEADER_LEN, Piece, Spelling};
use super::tile::Slot;
use super::{Tile, UnknownChunk, Wdl};
use crate::core::error::{Result, error};
use crate::core::json::{
    Json, JsonRoot, JsonValue, Object, Spelling as LeafSpelling, Writer, read_pool, read_pool_rest,
    write_pool,
};
use crate::core::limits::DEFAULT_MAX_SIZE;
use crate::core::path::path;

impl JsonRoot for Wdl {
    fn write_keys(&self, writer: &mut Writer<'_>) {
        writer.key("expansion").string(self.expansion.name());
        writer.key("version").literal(self.version);
        if !self.wmo_paths.is_empty() {
            writer.key("wmo_paths").value(&self.wmo_paths);
        }
        for chunk in Chunk::singles() {
            if let Some(list) = self.list(chunk).filter(|list| list.count() > 0) {
                writer.key(chunk.field()).value(list);
            }
        }
        writer.key("tiles").list(false, |writer| {
            self.tiles.iter().for_each(|(slot, tile)| write_tile(slot, tile, writer.item()));
        });
        if !self.unknown_chunks.is_empty() {
            writer.key("unknown_chunks").list(false, |writer| {
                for UnknownChunk { id, data } in &self.unknown_chunks {
                    writer.item().object(true, |writer| {
                        writer.key("id").latin1(id);
                        writer.key("data").value(data);
                    });
                }
            });
        }
        writer.key("layout").object(false, |writer| write_layout(self, writer));
    }

    fn read_keys(object: &mut Object<'_>) -> Result<Self> {
        let expansion = object.required("expansion", |json| {
            json.string()?.parse().map_err(|cause| error!(Json, "{cause}"))
        })?;
        let mut map = Self::new(expansion);
        object.optional("version", |json| map.version.read_json(json))?;
        map.wmo_paths = object.or_default("wmo_paths")?;
        for chunk in Chunk::singles() {
            if let Some(list) = map.list_mut(chunk) {
                object.optional(chunk.field(), |json| list.read_json(json))?;
            }
        }
        let tiles = object.required("tiles", |json| json.list(|json| json.keys(read_tile)))?;
        let mut taken = vec![false; Slot::COUNT];
        if let Some(index) =
            tiles.iter().position(|(slot, _)| std::mem::replace(&mut taken[slot.index()], true))
        {
            return Err(error!(Json, "there is already a tile at {}", tiles[index].0)
                .under(&path!["tiles", index]));
        }
        (map.tiles.slots, map.tiles.values) = tiles.into_iter().unzip();
        map.tiles.sort();
        let unknown =
            object.optional("unknown_chunks", |json| json.list(|json| json.keys(read_unknown)))?;
        map.unknown_chunks = unknown.unwrap_or_default();
        object.optional("layout", |json| json.keys(|spelling| read_layout(&mut map, spelling)))?;
        Ok(map)
    }
}

fn write_slot(slot: Slot, writer: &mut Writer<'_>) {
    let (x, y) = slot.xy();
    writer.key("x").literal(x);
    writer.key("y").literal(y);
}

fn read_slot(object: &mut Object<'_>) -> Result<Slot> {
    let mut coordinate = |key| {
        object.required(key, |json| {
            json.value()
                .ok()
                .filter(|&value: &u8| value < 64)
                .ok_or_else(|| json.expected("a whole number from 0 to 63"))
        })
    };
    Slot::new(coordinate("x")?, coordinate("y")?)
}

fn write_tile(slot: Slot, tile: &Tile, writer: &mut Writer<'_>) {
    writer.object(false, |writer| {
        write_slot(slot, writer);
        writer.key("outer").value(&tile.outer);
        writer.key("inner").value(&tile.inner);
        tile.holes.iter().for_each(|holes| writer.key("holes").value(holes));
        tile.ocean.iter().for_each(|ocean| writer.key("ocean").value(ocean));
        tile.occlusion.iter().for_each(|mesh| writer.key("occlusion").value(&mesh.to_vec()));
    });
}

fn read_tile(object: &mut Object<'_>) -> Result<(Slot, Tile)> {
    let slot = read_slot(object)?;
    let tile = Tile {
        outer: object.required("outer", Json::value)?,
        inner: object.required("inner", Json::value)?,
        holes: object.or_default("holes")?,
        ocean: object.or_default("ocean")?,
        occlusion: object.or_default::<Option<Vec<u8>>>("occlusion")?.map(Into::into),
    };
    Ok((slot, tile))
}

fn read_id(json: Json<'_>) -> Result<[u8; 4]> {
    json.latin1()?.as_bytes().try_into().map_err(|_| json.expected("four characters"))
}

fn read_unknown(object: &mut Object<'_>) -> Result<UnknownChunk> {
    Ok(UnknownChunk {
        id: object.required("id", read_id)?,
        data: object.required("data", Json::value)?,
    })
}

fn write_layout(map: &Wdl, writer: &mut Writer<'_>) {
    let (spelling, plan) = (&map.spelling, map.plan());
    if let Some(chunks) = spelling.chunks {
        writer
            .key("chunks")
            .list(true, |writer| chunks.iter().for_each(|chunk| writer.item().string(chunk.id())));
    }
    if !plan.dangling.is_empty() || plan.pieces != map.rebuilt() {
        writer.key("order").list(false, |writer| {
            plan.pieces.iter().for_each(|&piece| writer.item().string(&piece_text(piece)));
        });
    }
    if !plan.shared.is_empty() {
        writer.key("shared").list(false, |writer| {
            for &(slot, owner) in plan.shared {
                writer.item().object(true, |writer| {
                    write_slot(slot, writer);
                    writer.key("with").object(true, |writer| write_slot(owner, writer));
                });
            }
        });
    }
    if !plan.dangling.is_empty() {
        writer.key("dangling").list(false, |writer| {
            for &(slot, offset) in plan.dangling {
                writer.item().object(true, |writer| {
                    write_slot(slot, writer);
                    writer.key("offset").literal(offset);
                });
            }
        });
    }
    if !spelling.paths.bytes().is_empty() {
        write_pool(&spelling.paths, writer.key("path_block"));
    }
    if !spelling.unterminated_path.is_empty() {
        writer.key("unterminated_path").value(&spelling.unterminated_path);
    }
    map.wmo_paths
        .spelling()
        .iter()
        .for_each(|offsets| LeafSpelling::write(offsets, writer.key("wmo_paths")));
    if plan.zero_tail > 0 {
        writer.key("tail").literal(plan.zero_tail);
    }
    if !spelling.trailing.is_empty() {
        writer.key("trailing").value(&spelling.trailing);
    }
}

fn read_layout(map: &mut Wdl, object: &mut Object<'_>) -> Result<()> {
    let read_chunk =
        |json: Json<'_>| Chunk::from_id(read_id(json)?).ok_or_else(|| json.expected("a chunk id"));
    let read_shared = |object: &mut Object<'_>| {
        Ok((read_slot(object)?, object.required("with", |json| json.keys(read_slot))?))
    };
    let read_dangling =
        |object: &mut Object<'_>| Ok((read_slot(object)?, object.required("offset", Json::value)?));
    let mut spelling = Spelling {
        chunks: object
            .optional("chunks", |json| json.list(read_chunk))?
            .map(|chunks| chunks.into_iter().collect()),
        order: object.optional("order", |json| json.list(read_piece))?.unwrap_or_default(),
        shared: object
            .optional("shared", |json| json.list(|json| json.keys(read_shared)))?
            .unwrap_or_default(),
        dangling: object
            .optional("dangling", |json| json.list(|json| json.keys(read_dangling)))?
            .unwrap_or_default(),
        paths: object.optional("path_block", read_pool)?.unwrap_or_default(),
        unterminated_path: object
            .optional("unterminated_path", |json| read_pool_rest(json, |_| 0))?
            .unwrap_or_default(),
        zero_tail: object.or_default("tail")?,
        trailing: object.or_default("trailing")?,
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
    object.optional("wmo_paths", |json| {
        map.wmo_paths.respell(json.with_pool(Some(&spelling.paths)))
    })?;
    map.spelling = spelling;
    Ok(())
}

fn piece_text(piece: Piece) -> String {
    match piece {
        Piece::Single(chunk) => chunk.id().into(),
        Piece::Tile(chunk, slot) => format!("{chunk} {} {}", slot.xy().0, slot.xy().1),
        Piece::Unknown => "unknown".into(),
        Piece::Zeros(headers) => format!("zeros {}", u64::from(headers) * HEADER_LEN as u64),
    }
}

fn read_piece(json: Json<'_>) -> Result<Piece> {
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
    parse(&json.string()?.split(' ').collect::<Vec<_>>()).ok_or_else(|| {
        json.expected("a chunk such as \"MVER\", \"MARE 32 48\", \"unknown\" or \"zeros 16\"")
    })
}
