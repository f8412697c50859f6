//! wow-wdl behind worldcodec's adapter protocol. It works around none of the crate's faults.

mod edit;

use std::error::Error;
use std::io::{self, Cursor};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};
use wow_wdl::conversion::convert_wdl_file;
use wow_wdl::parser::WdlParser;
use wow_wdl::types::{HolesData, M2Placement, M2VisibilityInfo, Vec3d};
use wow_wdl::{WdlFile, WdlVersion};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut reply =
            answer(&request).unwrap_or_else(|error| json!({"rejected": error.to_string()}));
        reply["id"] = request["id"].clone();
        println!("{reply}");
    }
    Ok(())
}

fn answer(request: &Value) -> Result<Value> {
    if request["op"] == "hello" {
        let ops = ["roundtrip", "decode", "edit", "convert"];
        return Ok(
            json!({"name": "wow-wdl 0.7.0", "formats": ["wdl"], "ops": ops, "echoes_id": true}),
        );
    }
    let data = BASE64.decode(request["data"].as_str().unwrap_or_default())?;
    let mut file =
        WdlParser::with_version(version(&request["expansion"])).parse(&mut Cursor::new(data))?;
    match request["op"].as_str() {
        Some("roundtrip") => write(&file),
        Some("decode") => Ok(json!({"json": describe(&file)})),
        Some("edit") => {
            for edit in request["edits"].as_array().into_iter().flatten() {
                if !edit::apply(&mut file, edit)? {
                    return Ok(json!({"unsupported": "only some lists can gain and lose items"}));
                }
            }
            write(&file)
        }
        Some("convert") => write(&convert_wdl_file(&file, version(&request["to"]))?),
        _ => Ok(json!({"unsupported": "no such op"})),
    }
}

/// The crate's `Vanilla` stands for The Burning Crusade too.
fn version(expansion: &Value) -> WdlVersion {
    match expansion.as_str().unwrap_or_default() {
        "vanilla" | "tbc" => WdlVersion::Vanilla,
        "wotlk" => WdlVersion::Wotlk,
        "cata" => WdlVersion::Cataclysm,
        "mop" => WdlVersion::Mop,
        "wod" => WdlVersion::Wod,
        "legion" => WdlVersion::Legion,
        "bfa" => WdlVersion::Bfa,
        "shadowlands" => WdlVersion::Shadowlands,
        "dragonflight" => WdlVersion::Dragonflight,
        _ => WdlVersion::Latest,
    }
}

fn write(file: &WdlFile) -> Result<Value> {
    let mut output = Cursor::new(Vec::new());
    WdlParser::with_version(file.version).write(&mut output, file)?;
    Ok(json!({"data": BASE64.encode(output.into_inner())}))
}

/// The part of the JSON form that the crate's types have plain counterparts for.
fn describe(file: &WdlFile) -> Value {
    let mut tiles: Vec<_> = file.heightmap_tiles.iter().collect();
    tiles.sort_by_key(|&(&(x, y), _)| (y, x));
    let tiles = tiles.into_iter().map(|(place, heights)| {
        let mut tile = json!({
            "x": place.0,
            "y": place.1,
            "outer": heights.outer_values.chunks(17).collect::<Vec<_>>(),
            "inner": heights.inner_values.chunks(16).collect::<Vec<_>>(),
        });
        if let Some(holes) = file.holes_data.get(place) {
            tile["holes"] = hole_rows(holes);
        }
        tile
    });
    json!({
        "version": file.version_number,
        "tiles": tiles.collect::<Value>(),
        "doodads": file.m2_placements.iter().map(placement).collect::<Value>(),
        "doodad_extents": file.m2_visibility.iter().map(extent).collect::<Value>(),
        "lod_wmos": file.wmo_legion_placements.iter().map(placement).collect::<Value>(),
        "lod_wmo_extents": file.wmo_legion_visibility.iter().map(extent).collect::<Value>(),
    })
}

/// Asks `has_hole`, as a user of the crate would. In the JSON form a set bit is a hole.
fn hole_rows(holes: &HolesData) -> Value {
    let row = |y| (0..16).map(|x| u16::from(holes.has_hole(x, y)) << x).sum::<u16>();
    (0..16).map(row).collect()
}

fn placement(model: &M2Placement) -> Value {
    json!({"position": vector(&model.position), "rotation": vector(&model.rotation)})
}

fn extent(info: &M2VisibilityInfo) -> Value {
    let bounds = json!({"min": vector(&info.bounds.min), "max": vector(&info.bounds.max)});
    json!({"bounds": bounds, "radius": float(info.radius)})
}

fn vector(vector: &Vec3d) -> Value {
    [vector.x, vector.y, vector.z].into_iter().map(float).collect()
}

fn float(value: f32) -> Value {
    match value {
        f32::INFINITY => "Infinity".into(),
        f32::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}
