//! Edits as data, so that they can be generated, stored and sent to an adapter.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use worldcodec::scn::BehaviourKind;
use worldcodec::tree::{self, FromTree, Tree, Type};
use worldcodec::wld::{Fragment, FragmentId, Wld};
use worldcodec::{Document, Error, ErrorKind, Name, Result, Text};

/// One change to a file. Records are given in the JSON form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Edit {
    /// Any format: replaces the value at a path into the JSON form, such as `tiles[0].outer[3][4]`.
    Set { path: String, value: Value },
    /// Any format: puts an item into a list, where the path ends in the index that it is to have.
    Insert { path: String, value: Value },
    /// Any format: takes the item at a path out of its list.
    Remove { path: String },
    /// WDL: adds a tile, which has its own `x` and `y`.
    InsertTile { tile: Value },
    /// WDL: removes the tile at (`x`, `y`).
    RemoveTile { x: u8, y: u8 },
    /// WDL: moves a tile, with its masks, to a free slot.
    MoveTile { x: u8, y: u8, to_x: u8, to_y: u8 },
    /// WDL: moves the whole map by so many tiles. No adapter is asked to.
    MoveMap { east: i8, south: i8 },
    /// WLD: puts a fragment ahead of the one at `index`, from 0. Its references hold ids.
    InsertFragment { index: usize, fragment: Value },
    /// WLD: removes the fragment that had the number `id` when the file was read.
    RemoveFragment { id: u32 },
    /// WLD: renames that fragment.
    RenameFragment { id: u32, name: String },
    /// WLD: removes fragments, and what only they used. No adapter is asked to.
    RemoveWithParts { ids: Vec<u32> },
    /// WLD: copies fragments from another file, with all that they need. No adapter is asked to.
    CopyFragments { source: Value, ids: Vec<u32> },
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
    /// What it is called in the protocol, such as `insert_tile`.
    pub(crate) fn name(&self) -> String {
        serde_json::json!(self)["edit"].as_str().unwrap_or_default().into()
    }

    /// Makes the change with our codec. If it fails, the document is as it was.
    pub fn apply(&self, document: &mut Document) -> Result<()> {
        self.change(document)?;
        if let Document::Wdl(map) = document {
            // In the protocol, a rebuild clears the offsets that lead nowhere.
            map.accept_losses();
        }
        Ok(())
    }

    pub(crate) fn change(&self, document: &mut Document) -> Result<()> {
        match (self, document) {
            (Self::Set { path, value }, document) => {
                let value = typed(&document.tree().type_at(path)?, value)?;
                document.set_at(path, value)?;
            }
            (Self::Insert { path, value }, document) => {
                let item = typed(&document.tree().type_at(path)?, value)?;
                document.insert_at(path, item)?;
            }
            (Self::Remove { path }, document) => document.remove_at(path)?,
            (Self::InsertTile { tile }, Document::Wdl(map)) => {
                let tile = typed(&map.tree().type_at("tiles[0]")?, tile)?;
                let [x, y] = ["x", "y"].map(|key| u8::from_tree(&tile.get(key)?));
                map.insert_tile(x?, y?, FromTree::from_tree(&tile)?)?;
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
            (&Self::MoveMap { east, south }, Document::Wdl(map)) => map.move_by(east, south)?,
            (Self::RemoveWithParts { ids }, Document::Wld(wld)) => {
                wld.remove_with_parts(ids.iter().copied().map(FragmentId))?;
            }
            (Self::CopyFragments { source, ids }, Document::Wld(wld)) => {
                let source = Wld::from_json(source.to_string())?;
                wld.copy_from(&source, ids.iter().copied().map(FragmentId))?;
            }
            (Self::InsertFragment { index, fragment }, Document::Wld(wld)) => {
                let built = built(fragment).or_else(|error| of_schema_1(fragment).ok_or(error));
                wld.insert(*index, built?.body)?;
            }
            (&Self::RemoveFragment { id }, Document::Wld(wld)) => {
                wld.remove(FragmentId(id))?;
            }
            (Self::RenameFragment { id, name }, Document::Wld(wld)) => {
                wld.rename(FragmentId(*id), Name::from(&*latin1(name)?))?
            }
            (Self::AddModel { model, label, behaviour }, Document::Scn(scene)) => {
                scene.add_model(built(model)?, latin1(label)?, behaviour.map(BehaviourKind))?;
            }
            (&Self::RemoveModel { id }, Document::Scn(scene)) => {
                scene.remove_model(id).ok_or_else(|| missing("such model"))?;
            }
            (Self::AddTrigger { trigger, label }, Document::Scn(scene)) => {
                scene.add_trigger(built(trigger)?, latin1(label)?)?;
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

fn typed(ty: &Type, json: &Value) -> Result<tree::Value<'static>> {
    ty.read_json(&json.to_string())
}

fn built<T: FromTree>(json: &Value) -> Result<T> {
    T::from_tree(&typed(T::tree_type(), json)?)
}

/// A case that was saved by an earlier release has its fragments so.
fn of_schema_1(fragment: &Value) -> Option<Fragment> {
    let document = serde_json::json!({"format": "wld", "schema": 1, "fragments": [fragment]});
    Wld::from_json(document.to_string()).ok()?.fragments().first().cloned()
}

/// A string of an edit is one of the JSON form: each character stands for one byte.
fn latin1(text: &str) -> Result<Text> {
    built(&text.into())
}
