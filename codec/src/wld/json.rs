//! The JSON form of a WLD.

use super::coded::{CodedString, KEY};
use super::spelling::{Miscount, OddPadding, Padding, Spelling};
use super::{Body, Fragment, FragmentId, Link, Ref, Volume, Wld};
use crate::core::error::{Result, error};
use crate::core::json::{
    Extent, Json, JsonRoot, JsonValue, Object, Spelling as LeafSpelling, Writer, read_fields,
    read_pool, read_pool_rest, write_fields, write_pool,
};

impl JsonRoot for Wld {
    fn write_keys(&self, writer: &mut Writer<'_>) {
        writer.key("version").literal(self.version);
        if self.allow_renumbering {
            writer.key("allow_renumbering").literal(true);
        }
        writer.key("fragments").list(false, |writer| {
            for fragment in self.fragments.iter() {
                writer.item().object(false, |writer| {
                    writer.key("id").literal(fragment.id);
                    writer.key("type").string(fragment.body.type_name());
                    write_fields(fragment, writer);
                });
            }
        });
        writer.key("layout").object(false, |writer| write_layout(self, writer));
    }

    fn read_keys(object: &mut Object<'_>) -> Result<Self> {
        let mut wld = Self::new();
        object.optional("version", |json| wld.version.read_json(json))?;
        wld.allow_renumbering = object.or_default("allow_renumbering")?;
        object.optional("layout", |json| json.keys(|spelling| read_layout(&mut wld, spelling)))?;
        let pool = Some(&wld.spelling.strings);
        *wld.fragments = object.required("fragments", |json| {
            json.with_pool(pool).list(|json| json.keys(read_fragment))
        })?;

        let highest = wld.fragments.iter().map(|fragment| fragment.id.0).max();
        wld.last_id = highest.max(wld.read_count).unwrap_or(0);
        // A reference to a deleted fragment must not find a new one that has been given its id.
        let first_new = wld.last_id.max(MAX_ID);
        let unnumbered = wld.fragments.iter_mut().filter(|fragment| fragment.id == NO_ID);
        for (fragment, id) in unnumbered.zip(first_new + 1..) {
            (fragment.id, wld.last_id) = (FragmentId(id), id);
            wld.read_count.get_or_insert(MAX_ID);
        }
        Ok(wld)
    }
}

const NO_ID: FragmentId = FragmentId(0);
/// Above any number that a file can hold. Fragments without an id are given the ones after it.
const MAX_ID: u32 = i32::MAX as u32;

fn read_id(json: Json<'_>) -> Result<u32> {
    // The rest of the range is left for the fragments that are added later.
    let is_id = |id: &u32| (1..MAX_ID + MAX_ID / 2).contains(id);
    json.value().ok().filter(is_id).ok_or_else(|| json.expected("a fragment id, from 1"))
}

fn read_fragment(object: &mut Object<'_>) -> Result<Fragment> {
    let id = object.optional("id", read_id)?.map_or(NO_ID, FragmentId);
    let mut fragment =
        Fragment { id, body: object.required("type", Body::blank)?, padding: Padding::default() };
    read_fields(&mut fragment, object)?;
    Ok(fragment)
}

fn write_layout(wld: &Wld, writer: &mut Writer<'_>) {
    let spelling = &wld.spelling;
    if let Some(count) = wld.read_count.filter(|_| wld.opaque_fragments().next().is_some()) {
        writer.key("fragments_read").literal(count);
    }
    for (key, miscount) in [
        ("region_count", spelling.region_count),
        ("max_fragment_size", spelling.max_fragment_size),
        ("string_count", spelling.string_count),
    ] {
        if let Some(Miscount { stored, actual }) = miscount {
            LeafSpelling::Keys(vec![
                ("stored", LeafSpelling::Number(stored)),
                ("actual", LeafSpelling::Number(actual)),
            ])
            .write(writer.key(key));
        }
    }
    write_pool(&spelling.strings, writer.key("strings"));
    spelling.string_padding.iter().for_each(|padding| writer.key("string_padding").value(padding));
    if !spelling.has_trailer {
        writer.key("trailer").literal(false);
    }
    if !spelling.trailing.is_empty() {
        writer.key("trailing").value(&spelling.trailing);
    }
}

fn read_layout(wld: &mut Wld, object: &mut Object<'_>) -> Result<()> {
    let read_miscount = |json: Json<'_>| {
        json.keys(|object| {
            Ok(Miscount {
                stored: object.required("stored", Json::value)?,
                actual: object.required("actual", Json::value)?,
            })
        })
    };
    wld.read_count = object.optional("fragments_read", |json| match json.integer() {
        Some(0) => Ok(0),
        _ => read_id(json),
    })?;
    let strings =
        object.optional("strings", read_pool)?.unwrap_or_else(|| Spelling::default().strings);
    let coded_nul = |index: usize| KEY[(strings.bytes().len() + index) % KEY.len()];
    wld.spelling = Spelling {
        region_count: object.optional("region_count", read_miscount)?,
        max_fragment_size: object.optional("max_fragment_size", read_miscount)?,
        string_count: object.optional("string_count", read_miscount)?,
        string_padding: object
            .optional("string_padding", |json| read_pool_rest(json, coded_nul))?,
        has_trailer: object.optional("trailer", Json::value)?.unwrap_or(true),
        trailing: object.or_default("trailing")?,
        strings,
        size_hint: 0,
    };
    Ok(())
}

impl JsonValue for Padding {
    fn extent(&self) -> Extent {
        Extent::Hidden
    }

    fn spelling(&self) -> Option<LeafSpelling> {
        let OddPadding { bytes, size_mod_4 } = self.0.as_deref()?;
        Some(LeafSpelling::Keys(vec![
            ("bytes", LeafSpelling::Bytes(bytes.clone())),
            ("size_mod_4", LeafSpelling::Number(*size_mod_4)),
        ]))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let read = |object: &mut Object<'_>| {
            Ok(OddPadding {
                bytes: object.required("bytes", Json::value)?,
                size_mod_4: object.required("size_mod_4", Json::value)?,
            })
        };
        self.0 = Some(Box::new(json.keys(read)?));
        Ok(())
    }
}

/// The text. Its spelling is what follows the text, if that is not the usual.
impl<const WIDTH: usize> JsonValue for CodedString<WIDTH> {
    fn write_json(&self, writer: &mut Writer<'_>) {
        writer.value(&self.text);
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        self.text.read_json(json)
    }

    fn spelling(&self) -> Option<LeafSpelling> {
        self.ending.as_ref().map(|ending| LeafSpelling::Bytes(ending.to_vec()))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let ending: Vec<u8> = json.value()?;
        if ending.first().is_some_and(|&first| first != 0) {
            return Err(error!(Json, "what follows a string must start with 0"));
        }
        self.ending = Some(ending.into());
        Ok(())
    }
}

/// `null`, an id, a name, the negative number of an unresolved name, or `{"dangling": n}`.
impl<T> JsonValue for Ref<T> {
    fn write_json(&self, writer: &mut Writer<'_>) {
        match &self.link {
            Link::None => writer.literal("null"),
            Link::Id(id) => writer.literal(id),
            Link::Name(name) => writer.value(name),
            Link::Dangling(number) => {
                writer.object(true, |writer| writer.key("dangling").literal(number))
            }
        }
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        self.link = match json.integer() {
            _ if json.is_null() => Link::None,
            _ if json.is_object() => {
                Link::Dangling(json.keys(|object| object.required("dangling", Json::value))?)
            }
            _ if json.is_string() => Link::Name(json.value()?),
            Some(..=-1) => Link::Name(json.value()?),
            Some(1..) => Link::Id(FragmentId(read_id(json)?)),
            Some(0) | None => return Err(json.expected("a fragment id, a name or null")),
        };
        Ok(())
    }

    fn spelling(&self) -> Option<LeafSpelling> {
        let Link::Name(name) = &self.link else { return None };
        name.spelling()
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let Link::Name(name) = &mut self.link else { return Ok(()) };
        name.respell(json)
    }
}

/// A reference, or `{"marker": "own_mesh"}` or `{"marker": "bone_meshes"}`.
impl JsonValue for Volume {
    fn write_json(&self, writer: &mut Writer<'_>) {
        let marker = match self {
            Self::Ref(volume) => return writer.value(volume),
            Self::OwnMesh => "own_mesh",
            Self::BoneMeshes => "bone_meshes",
        };
        writer.object(true, |writer| writer.key("marker").string(marker));
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        let read_marker = |json: Json<'_>| match json.string()?.as_str() {
            "own_mesh" => Ok(Self::OwnMesh),
            "bone_meshes" => Ok(Self::BoneMeshes),
            _ => Err(json.expected("\"own_mesh\" or \"bone_meshes\"")),
        };
        *self = if json.is_object() && json.source().contains("\"marker\"") {
            json.keys(|object| object.required("marker", read_marker))?
        } else {
            Self::Ref(json.value()?)
        };
        Ok(())
    }

    fn spelling(&self) -> Option<LeafSpelling> {
        let Self::Ref(volume) = self else { return None };
        volume.spelling()
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let Self::Ref(volume) = self else { return Ok(()) };
        volume.respell(json)
    }
}
