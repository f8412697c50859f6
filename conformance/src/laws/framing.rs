//! The law of reading, checked against models that share no code with the codec.

use worldcodec::scn::Scn;
use worldcodec::tree::{Reference, Tree, Value};
use worldcodec::wdl::{Tile, Wdl};
use worldcodec::wld::{Fragment, Opaque, Wld};
use worldcodec::{Document, ErrorKind, Format, Name, ReadOptions};

use crate::model::fields::Fields;
use crate::model::scn::RawScene;
use crate::model::wdl::records::{Kind, Number};
use crate::model::wdl::{Map, RawTile};
use crate::model::wld::WldModel;
use crate::model::wld::graph::Target;
use crate::root::Root;

/// **framing**: a second reader finds the same tiles, records, sections, fragments, names and references in
/// `input`. A WLD or a scene decodes just if that reader can read it.
///
/// A round trip cannot see what the decoder and the writer get wrong in the same way.
pub fn framing(input: &[u8], options: &ReadOptions) {
    let document = Document::decode_with(input, options);
    match (document.as_ref().map(Root::of), Format::detect(input)) {
        (Ok(Root::Wdl(map)), _) => {
            let read = Map::read(input, super::named_expansion(options)).expect("it is not framed");
            tiles(map, &read);
            records(map, &read);
        }
        (Ok(Root::Wld(wld)), _) => links(wld, &WldModel::read(input).expect("it is not framed")),
        (Ok(Root::Scn(it)), _) => sections(it, &RawScene::parse(input).expect("it is not whole")),
        (Err(error), _) if error.kind() == ErrorKind::UnknownFormat => {}
        (Err(error), Some(Format::Wld)) => assert!(WldModel::read(input).is_none(), "{error}"),
        (Err(error), Some(Format::Scn)) => assert!(RawScene::parse(input).is_none(), "{error}"),
        (Err(_), _) => {}
    }
}

fn tiles(map: &Wdl, read: &Map) {
    let raw_tile = |tile: &Tile| -> RawTile {
        let heights = [tile.outer.as_flattened(), tile.inner.as_flattened()].concat();
        let heights: Vec<_> = heights.into_iter().map(i16::to_le_bytes).collect();
        let chunks = [
            (*b"MARE", Some(heights.into_flattened())),
            (*b"MAOC", tile.occlusion.as_deref().map(<[u8]>::to_vec)),
            (*b"MAOE", tile.ocean.map(Vec::from)),
            (*b"MAHO", tile.holes.map(|rows| rows.map(u16::to_le_bytes).concat())),
        ];
        chunks.into_iter().filter_map(|(id, data)| Some((id, data?))).collect()
    };
    let slot = |x: u8, y: u8| usize::from(y) * 64 + usize::from(x);
    let found = map.tiles().map(|((x, y), tile)| (slot(x, y), raw_tile(tile)));
    assert!(found.eq(read.tiles.clone()), "the offsets lead to other tiles");
    let offsets = map.tile_offsets().expect("it was read");
    assert!(
        offsets.iter().flat_map(|it| it.to_le_bytes()).eq(read.payload(b"MAOF").iter().copied())
    );
}

/// Each field has what stands at its offset, by the model's own table.
fn records(map: &Wdl, read: &Map) {
    assert_eq!((map.expansion(), map.version), (read.expansion, read.version()));
    assert!(
        map.wmo_paths.iter().map(Name::as_bytes).eq(read.paths().iter().map(|it| it.1)),
        "paths"
    );
    let unknown = map.unknown_chunks.iter().map(|it| (it.id, &it.data[..]));
    assert!(unknown.eq(read.unknown.iter().map(|(id, data)| (*id, &data[..]))), "unknown chunks");
    for kind in Kind::lists() {
        let (ours, theirs) = (map.tree().items(kind.key), read.records(kind.id));
        assert_eq!(ours.len(), theirs.len(), "{}", kind.key);
        for (path, at, number) in kind.leaves().take_while(|_| !ours.is_empty()) {
            for (ours, theirs) in ours.iter().zip(&theirs) {
                let found = match (ours.get(path.trim_start_matches('.')), number) {
                    (Ok(Value::Float(float)), Number::F32) => Some(float.to_bits().into()),
                    (value, _) => value.ok().and_then(|it| it.as_integer()),
                };
                assert_eq!(found, Some(number.read(&theirs.1[at..])), "{}{path}", kind.key);
            }
        }
    }
}

fn links(wld: &Wld, model: &WldModel) {
    assert_eq!(wld.fragments().len(), model.parts.len());
    for (fragment, part) in wld.fragments().iter().zip(&model.parts) {
        assert_eq!(targets(fragment), part.targets(), "the links of {fragment}");
        let opaque = fragment.body.get::<Opaque>().map(|it| &it.data);
        assert_eq!(opaque, part.opaque.as_ref(), "the unknown bytes of {fragment}");
    }
}

/// Its names and references, in file order.
pub(super) fn targets(fragment: &Fragment) -> Vec<Target> {
    let named = |name: &Name| match (name.as_bytes(), name.as_unresolved()) {
        (Some(text), _) => Target::Named(text.to_vec()),
        (_, Some(number)) => Target::Loose(number as i32),
        _ => Target::Nothing,
    };
    let mut found = Vec::new();
    fragment.tree().walk(|_, value| {
        found.push(match value {
            Value::Name(name) | Value::Reference(Reference::Name(name)) => named(name),
            Value::Reference(Reference::Id(id)) => Target::Fragment(*id),
            Value::Reference(Reference::Dangling(number)) => Target::Loose(*number as i32),
            Value::Reference(Reference::Marker("own_mesh")) => Target::Marker(-2),
            Value::Reference(Reference::Marker(_)) => Target::Marker(-3),
            Value::Reference(_) => Target::Nothing,
            _ => return,
        });
    });
    found
}

fn sections(scene: &Scn, raw: &RawScene) {
    let found = scene.sections.iter().map(|section| {
        let records = section.tree().get("records").ok();
        (section.name(), records.and_then(|it| Some(it.as_list()?.len())).unwrap_or(1))
    });
    let expected = raw.sections.iter().map(|section| (section.name, section.records.len()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
}
