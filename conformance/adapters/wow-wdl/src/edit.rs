//! The edits `insert` and `remove`, on the lists that the crate's types have counterparts for.

use serde_json::Value;
use wow_wdl::WdlFile;
use wow_wdl::types::{BoundingBox, M2VisibilityInfo, ModelPlacement, Vec3d};

use crate::Result;

/// Makes the edit, or gives `false` if the crate has no way to.
pub fn apply(file: &mut WdlFile, edit: &Value) -> Result<bool> {
    let Some((list, index)) = edit["path"].as_str().and_then(list_and_index) else {
        return Ok(false);
    };
    let value = &edit["value"];
    match (edit["edit"].as_str().unwrap_or_default(), list) {
        ("insert", "wmo_paths") => {
            let Some(path) = value.as_str() else { return Ok(false) };
            let offset: usize = file.wmo_filenames.iter().map(|name| name.len() + 1).sum();
            insert(&mut file.wmo_indices, index, offset.try_into()?)?;
            // In the JSON form each character is a byte, and the crate takes those for UTF-8.
            let bytes = path.chars().map(u8::try_from).collect::<std::result::Result<_, _>>()?;
            let Ok(path) = String::from_utf8(bytes) else { return Ok(false) };
            file.wmo_filenames.push(path);
        }
        ("insert", "wmo_placements") => insert(&mut file.wmo_placements, index, building(value)?)?,
        ("insert", "doodad_extents") => insert(&mut file.m2_visibility, index, extent(value)?)?,
        ("insert", "lod_wmo_extents") => {
            insert(&mut file.wmo_legion_visibility, index, extent(value)?)?
        }
        ("remove", "wmo_paths") => remove(&mut file.wmo_indices, index)?,
        ("remove", "wmo_placements") => remove(&mut file.wmo_placements, index)?,
        ("remove", "doodads") => remove(&mut file.m2_placements, index)?,
        ("remove", "doodad_extents") => remove(&mut file.m2_visibility, index)?,
        ("remove", "lod_wmos") => remove(&mut file.wmo_legion_placements, index)?,
        ("remove", "lod_wmo_extents") => remove(&mut file.wmo_legion_visibility, index)?,
        ("remove", "tiles") => {
            let mut places: Vec<_> = file.heightmap_tiles.keys().copied().collect();
            places.sort_by_key(|&(x, y)| (y, x));
            let place = places.get(index).ok_or("there is no such tile")?;
            file.heightmap_tiles.remove(place);
            file.holes_data.remove(place);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn list_and_index(path: &str) -> Option<(&str, usize)> {
    let (list, index) = path.strip_suffix(']')?.split_once('[')?;
    Some((list, index.parse().ok()?))
}

fn insert<T>(list: &mut Vec<T>, index: usize, item: T) -> Result<()> {
    if index > list.len() {
        return Err("the index is past the end".into());
    }
    list.insert(index, item);
    Ok(())
}

fn remove<T>(list: &mut Vec<T>, index: usize) -> Result<()> {
    list.get(index).ok_or("there is no such item")?;
    list.remove(index);
    Ok(())
}

fn building(value: &Value) -> Result<ModelPlacement> {
    Ok(ModelPlacement {
        wmo_id: integer(&value["name_id"])?,
        id: integer(&value["unique_id"])?,
        position: vector(&value["position"])?,
        rotation: vector(&value["rotation"])?,
        bounds: bounds(&value["extents"])?,
        flags: integer(&value["flags"])?,
        doodad_set: integer(&value["doodad_set"])?,
        name_set: integer(&value["name_set"])?,
        padding: integer(&value["scale"])?,
    })
}

fn extent(value: &Value) -> Result<M2VisibilityInfo> {
    Ok(M2VisibilityInfo { bounds: bounds(&value["bounds"])?, radius: float(&value["radius"])? })
}

fn bounds(value: &Value) -> Result<BoundingBox> {
    Ok(BoundingBox { min: vector(&value["min"])?, max: vector(&value["max"])? })
}

fn vector(value: &Value) -> Result<Vec3d> {
    match value.as_array().map(Vec::as_slice) {
        Some([x, y, z]) => Ok(Vec3d { x: float(x)?, y: float(y)?, z: float(z)? }),
        _ => Err("a vector has three numbers".into()),
    }
}

fn integer<T: TryFrom<u64>>(value: &Value) -> Result<T> {
    Ok(value.as_u64().and_then(|number| number.try_into().ok()).ok_or("a number does not fit")?)
}

fn float(value: &Value) -> Result<f32> {
    let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
    Ok(match text.strip_prefix("NaN:0x") {
        Some(bits) => f32::from_bits(u32::from_str_radix(bits, 16)?),
        None => text.parse()?,
    })
}
