//! Edits as data, so that they can be generated, stored and sent to an adapter.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use worldcodec::scn::{self, BehaviourKind, Scn};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::wld::{self, FragmentId, Wld};
use worldcodec::{Document, Error, ErrorKind, Result};

/// One change to a file. Records are given in the JSON form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Edit {
    /// Any format: replaces the value at a path into the JSON form, such as `tiles[0].outer[3][4]`.
    Set { path: String, value: Value },
    /// WDL: adds a tile, which has its own `x` and `y`.
    InsertTile { tile: Value },
    /// WDL: removes the tile at (`x`, `y`).
    RemoveTile { x: u8, y: u8 },
    /// WDL: moves a tile, with its masks, to a free slot.
    MoveTile { x: u8, y: u8, to_x: u8, to_y: u8 },
    /// WLD: puts a fragment ahead of the one at `index`, from 0. Its references hold ids.
    InsertFragment { index: usize, fragment: Value },
    /// WLD: removes the fragment that had the number `id` when the file was read.
    RemoveFragment { id: u32 },
    /// WLD: renames that fragment.
    RenameFragment { id: u32, name: String },
    /// SCN: adds a model with its label, and its behaviour's number if it has one.
    AddModel { model: Value, label: String, behaviour: Option<u32> },
    /// SCN: removes a model with its label and behaviour.
    RemoveModel { id: u32 },
    /// SCN: adds a trigger with its label.
    AddTrigger { trigger: Value, label: String },
    /// SCN: removes a trigger with its label.
    RemoveTrigger { id: u32 },
}

fn missing(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no {what}"))
}

impl Edit {
    /// Makes the change with our codec. If it fails, the document is as it was.
    pub fn apply(&self, document: &mut Document) -> Result<()> {
        match (self, document) {
            (Self::Set { path, value }, document) => {
                let mut tree = crate::tree::of(document);
                *crate::tree::get_mut(&mut tree, path).ok_or_else(|| missing(path))? =
                    value.clone();
                *document = Document::from_json(tree.to_string())?;
            }
            (Self::InsertTile { tile }, Document::Wdl(map)) => {
                let ((x, y), tile) = read_tile(map.expansion(), tile)?;
                map.insert_tile(x, y, tile)?;
            }
            (&Self::RemoveTile { x, y }, Document::Wdl(map)) => {
                map.remove_tile(x, y).ok_or_else(|| missing("such tile"))?;
            }
            (&Self::MoveTile { x, y, to_x, to_y }, Document::Wdl(map)) => {
                let tile = map.tile(x, y).filter(|_| map.tile(to_x, to_y).is_none());
                let tile = tile.ok_or_else(|| missing("such tile, or no room for it"))?.clone();
                map.insert_tile(to_x, to_y, tile)?;
                map.remove_tile(x, y);
            }
            (Self::InsertFragment { index, fragment }, Document::Wld(wld)) => {
                wld.insert(*index, read_fragment(fragment)?)?;
            }
            (&Self::RemoveFragment { id }, Document::Wld(wld)) => {
                wld.remove(FragmentId(id))?;
            }
            (Self::RenameFragment { id, name }, Document::Wld(wld)) => {
                wld.rename(FragmentId(*id), name.as_str())?
            }
            (Self::AddModel { model, label, behaviour }, Document::Scn(scene)) => {
                let model =
                    read_record("models", model, |list: &mut scn::Models| list.records.pop())?;
                scene.add_model(model, label.as_str(), behaviour.map(BehaviourKind))?;
            }
            (&Self::RemoveModel { id }, Document::Scn(scene)) => {
                scene.remove_model(id).ok_or_else(|| missing("such model"))?;
            }
            (Self::AddTrigger { trigger, label }, Document::Scn(scene)) => {
                let trigger = read_record("triggers", trigger, |list: &mut scn::Triggers| {
                    list.records.pop()
                })?;
                scene.add_trigger(trigger, label.as_str())?;
            }
            (&Self::RemoveTrigger { id }, Document::Scn(scene)) => {
                scene.remove_trigger(id).ok_or_else(|| missing("such trigger"))?;
            }
            (_, document) => {
                return Err(missing(format_args!("such edit for {}", document.format())));
            }
        }
        Ok(())
    }
}

// A lone record is read by wrapping it in a document of its own.

fn read_tile(expansion: Expansion, tile: &Value) -> Result<((u8, u8), Tile)> {
    let document =
        json!({"format": "wdl", "schema": 1, "expansion": expansion.name(), "tiles": [tile]});
    let map = Wdl::from_json(document.to_string())?;
    map.tiles().next().map(|(place, tile)| (place, tile.clone())).ok_or_else(|| missing("tile"))
}

fn read_fragment(fragment: &Value) -> Result<wld::Body> {
    let wld =
        Wld::from_json(json!({"format": "wld", "schema": 1, "fragments": [fragment]}).to_string())?;
    wld.fragments().first().map(|fragment| fragment.body.clone()).ok_or_else(|| missing("fragment"))
}

fn read_record<S: Into<scn::Body> + 'static, T>(
    section: &str,
    record: &Value,
    take: impl Fn(&mut S) -> Option<T>,
) -> Result<T> {
    let document =
        json!({"format": "scn", "schema": 1, "sections": [{"type": section, "records": [record]}]});
    Scn::from_json(document.to_string())?.get_mut().and_then(take).ok_or_else(|| missing("record"))
}
