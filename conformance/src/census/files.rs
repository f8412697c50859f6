//! The shape of a whole file, and of all that is in it.

use std::collections::{BTreeMap, BTreeSet};

use worldcodec::tree::{Locate, Record, Step, Tree, Value};
use worldcodec::wdl::{Tile, Wdl};
use worldcodec::{Detail, Document, Format, Role, explain};

use super::records::{Length, name_of, odd_bytes, shape_of};
use super::values::Kinds;
use super::{Shape, Subject};
use crate::root::Root;

/// The name of the record whose shape is that of the file.
pub(crate) const FILE: &str = "file";

/// Every entry that a census has for `document`, which was read from `file`.
pub(crate) fn shapes_of(document: &Document, file: &[u8]) -> BTreeSet<Shape> {
    let (format, parts) = (document.format(), Parts::of(document, file));
    let mut all = BTreeSet::from([parts.file_shape()]);
    let mut kinds = BTreeMap::<_, Kinds>::new();
    document.tree().walk_records(|path, record| {
        let schema = record.schema();
        for (field, value) in record.meaning().filter(|(field, _)| is_data(record, field)) {
            kinds.entry((name_of(schema), field.name())).or_default().add(&value);
        }
        all.extend(parts.shape_at(path, record));
    });
    for ((record, field), kinds) in kinds {
        all.extend(kinds.entries(format, record, field));
    }
    let findings = document.validate();
    all.extend(findings.iter().map(|finding| Shape::new(format, Subject::Finding, finding.rule)));
    all
}

fn is_data(record: &Record<'_>, field: &worldcodec::tree::Field) -> bool {
    let is_label = matches!(field.ty(), worldcodec::tree::Type::Id) || field.name() == "type";
    !is_label && (record.schema().is_plain() || !super::records::selects(record.schema(), field))
}

/// A file, with what only its bytes tell.
pub(crate) struct Parts<'a> {
    document: &'a Document,
    /// How many bytes follow the fields of each fragment that has any.
    paddings: BTreeMap<usize, usize>,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(document: &'a Document, file: &[u8]) -> Self {
        let (tree, mut paddings) = (document.tree(), BTreeMap::new());
        if document.format() == Format::Wld {
            let options = document.read_options().max_size(u64::MAX);
            let _ = explain(file, &options, Detail::Folded, |span| {
                let steps =
                    (span.role == Role::Layout).then(|| span.path.steps(&tree).ok()).flatten();
                if let Some(&[_, Step::Index(index), _, _]) = steps.as_deref() {
                    paddings.insert(index, span.length);
                }
            });
        }
        Self { document, paddings }
    }

    /// The shape of the record at `path`, if it has one: a plain record is always the same.
    pub(crate) fn shape_at(&self, path: &[Step], record: &Record<'_>) -> Option<Shape> {
        let (format, schema) = (self.document.format(), record.schema());
        if schema.is_plain() || format == Format::Wdl {
            return None;
        }
        let mut shape = shape_of(format, record);
        if let (Format::Wld, &[_, Step::Index(index)]) = (format, path) {
            let size =
                record.get("layout").get("padding.size_mod_4").ok().and_then(|it| it.as_integer());
            let padding = self.paddings.get(&index).map_or(0, |&len| len as i64);
            shape.note("length%4", (size.unwrap_or(0) - padding).rem_euclid(4));
            if let Value::Integer(type_id) = record.get("type_id") {
                shape.note("type_id", format!("{type_id:#x}"));
            }
        }
        Some(shape)
    }

    pub(crate) fn file_shape(&self) -> Shape {
        let mut shape = Shape::new(self.document.format(), Subject::Record, FILE);
        let layout = self.document.tree().get("layout").unwrap_or_default();
        match Root::of(self.document) {
            Root::Wdl(map) => map_traits(map, &mut shape),
            Root::Wld(wld) => {
                shape.note("version", format!("{:#x}", wld.version));
                shape.note("fragments", if wld.fragments().is_empty() { "none" } else { "some" });
                let mut is_placed_oddly = false;
                wld.tree().walk_records(|_, record| {
                    let Value::Record(layout) = record.get("layout") else { return };
                    is_placed_oddly |= layout.fields().any(|(_, it)| it.as_integer().is_some());
                });
                if is_placed_oddly {
                    shape.note("layout.names", "odd-offsets");
                }
            }
            Root::Scn(scene) => {
                let names: Vec<_> = scene.sections.iter().map(|it| it.body.type_name()).collect();
                shape.note("sections", names.join(","));
            }
        }
        for (field, value) in layout.as_record().into_iter().flat_map(Record::fields) {
            if let Some(spelling) = file_spelling(field.name(), &value) {
                shape.note(format!("{}{}", Shape::SPELLING, field.name()), spelling);
            }
        }
        shape
    }
}

type HasMask = fn(&Tile) -> bool;

fn map_traits(map: &Wdl, shape: &mut Shape) {
    let tree = map.tree();
    shape.note("version", map.version);
    let chunks = tree.get("layout.chunks").unwrap_or_default();
    let ids = chunks.as_list().into_iter().flat_map(|list| list.iter());
    let ids: Vec<_> =
        ids.filter_map(|id| Some(String::from_utf8_lossy(id.as_bytes()?).into_owned())).collect();
    shape.note("chunks", ids.join(","));
    for (field, value) in tree.as_record().into_iter().flat_map(Record::meaning) {
        if let Some(list) = value.as_list().filter(|list| !list.is_empty()) {
            shape.note(field.name(), Length::of(list.len(), None));
        }
    }
    let masks: [(&str, HasMask); 3] = [
        ("holes", |tile| tile.holes.is_some()),
        ("ocean", |tile| tile.ocean.is_some()),
        ("occlusion", |tile| tile.occlusion.is_some()),
    ];
    for (name, has) in masks {
        match map.tiles().filter(|(_, tile)| has(tile)).count() {
            0 => {}
            count => shape.note(name, if count == map.tiles().len() { "all" } else { "some" }),
        }
    }
}

/// What a key of the root's `layout` adds to the file's shape.
fn file_spelling(key: &str, value: &Value<'_>) -> Option<String> {
    Some(match (key, value) {
        (_, Value::Absent) | ("strings" | "path_block" | "chunks" | "fragments_read", _) => {
            return None;
        }
        ("string_padding" | "trailing" | "unterminated_path", Value::List(bytes)) => {
            odd_bytes(bytes.iter().filter_map(|byte| byte.as_integer()))
        }
        ("tail", Value::Integer(zeros)) => format!("zeros%{}", zeros % 8),
        (_, Value::Record(count))
            if count.get("stored").as_integer() > count.get("actual").as_integer() =>
        {
            "too-high".into()
        }
        (_, Value::Record(_)) => "too-low".into(),
        (_, Value::Bool(false)) => "missing".into(),
        _ => "odd".into(),
    })
}
