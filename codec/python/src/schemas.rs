//! Describes the typed tree of a format, from which Python makes its classes and their stubs.

use std::sync::LazyLock;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde_json::{Value as Json, json};
use worldcodec::Format;
use worldcodec::tree::{FromTree, Schema, Type};
use worldcodec::wdl::{Chunk, Expansion, Tile};

use crate::failure::{Failure, Outcome, guarded};
use crate::plain::Number;

/// Every type of record in one format. Python knows each by its position.
#[pyclass(frozen, module = "worldcodec._native")]
#[derive(Clone, Copy)]
pub struct Schemas {
    pub all: &'static [&'static Schema],
    /// A WLD has its triangles and frames by the thousand, so there such lists are arrays.
    packs_records: bool,
}

impl Schemas {
    pub fn of(format: Format) -> Self {
        static ALL: LazyLock<Vec<Vec<&Schema>>> =
            LazyLock::new(|| Format::ALL.iter().map(|&format| reachable_in(format)).collect());
        let position = Format::ALL.iter().position(|&it| it == format).unwrap_or_default();
        Self { all: &ALL[position], packs_records: format == Format::Wld }
    }

    pub fn position(self, schema: &Schema) -> Option<usize> {
        self.all.iter().position(|known| std::ptr::eq(*known, schema))
    }

    /// Whether a list crosses as bytes and is a numpy array. A point or a colour stays a list.
    pub fn is_packed(self, list: &Type) -> bool {
        match *list {
            Type::List { item, len: Some(..=4), .. } if Number::of(item).is_some() => false,
            Type::List { item, .. } => self.has_fixed_size(item),
            _ => false,
        }
    }

    fn has_fixed_size(self, ty: &Type) -> bool {
        match *ty {
            Type::List { item, len, .. } => len.is_some() && self.has_fixed_size(item),
            Type::Record(schema) => {
                let mut fields = schema.fields().iter().filter(|field| !field.is_spelling());
                self.packs_records
                    && schema.is_plain()
                    && fields.all(|it| self.has_fixed_size(it.ty()))
            }
            _ => Number::of(ty).is_some(),
        }
    }

    pub fn describe_type(self, ty: &Type) -> Json {
        let dtype = Number::of(ty).map(Number::dtype);
        match *ty {
            Type::Bool => json!({"kind": "bool"}),
            Type::Integer { .. } => json!({"kind": "integer", "dtype": dtype}),
            Type::Float => json!({"kind": "float", "dtype": dtype}),
            Type::Enum(it) => json!({
                "kind": "enum", "dtype": dtype, "name": it.name(), "doc": it.doc(),
                "values": Vec::from_iter(it.values()),
            }),
            Type::Text => json!({"kind": "text"}),
            Type::Name => json!({"kind": "name"}),
            Type::Id => json!({"kind": "id"}),
            Type::Reference { markers, .. } => json!({"kind": "reference", "markers": markers}),
            Type::List { item, len, .. } => json!({
                "kind": if self.is_packed(ty) { "array" } else { "list" },
                "item": self.describe_type(item), "len": len,
            }),
            Type::Record(schema) => json!({"kind": "record", "schema": self.position(schema)}),
            Type::Union(_) => json!({"kind": "union"}),
            _ => json!({"kind": "unknown"}),
        }
    }

    fn describe_schema(self, schema: &Schema) -> Json {
        let fields = schema.fields().iter().filter(|field| !field.is_spelling()).map(|field| {
            let declared = schema.declaration().iter().find(|it| it.name == field.name());
            json!({
                "name": field.name(), "type": self.describe_type(field.ty()),
                "may_be_absent": field.may_be_absent(), "doc": declared.map_or("", |it| it.doc),
            })
        });
        json!({
            "name": schema.name(), "doc": schema.doc(), "type": schema.type_name(),
            "fields": Vec::from_iter(fields),
        })
    }
}

#[pymethods]
impl Schemas {
    #[new]
    fn new(format: &str) -> Outcome<Self> {
        guarded(|| Ok(Self::of(format.parse()?)))
    }

    /// JSON. The first is that of the whole file.
    fn describe(&self) -> String {
        Json::from_iter(self.all.iter().map(|schema| self.describe_schema(schema))).to_string()
    }

    fn are_equal(&self, a: &Bound<'_, PyTuple>, b: &Bound<'_, PyTuple>) -> Outcome<bool> {
        guarded(|| Ok(self.any_record(a)? == self.any_record(b)?))
    }

    fn json_of(&self, record: &Bound<'_, PyTuple>) -> Outcome<String> {
        guarded(|| Ok(self.any_record(record)?.to_string()))
    }

    fn parse<'py>(&self, py: Python<'py>, schema: usize, json: &str) -> Outcome<Bound<'py, PyAny>> {
        guarded(|| {
            let schema = self.all.get(schema).ok_or(Failure::not_found("such type"))?;
            // A fragment or a section is read as an item of the file's list of them.
            let mut items = self.all[0].fields().iter().filter_map(|field| field.ty().item());
            let union = items.find(|_| schema.type_name().is_some());
            let ty = union.copied().unwrap_or(Type::Record(schema));
            self.to_plain(py, &ty.read_json(json)?, &ty)
        })
    }
}

fn reachable_in(format: Format) -> Vec<&'static Schema> {
    fn visit(ty: &Type, found: &mut Vec<&'static Schema>) {
        let schemas = match *ty {
            Type::List { item, .. } => return visit(item, found),
            Type::Record(schema) => std::slice::from_ref(schema),
            Type::Union(schemas) => schemas(),
            _ => &[],
        };
        for schema in schemas {
            if !found.iter().any(|known| std::ptr::eq(*known, schema)) {
                found.push(schema);
                for field in schema.fields().iter().filter(|field| !field.is_spelling()) {
                    // In Python a tile's place is its key, and none of its fields.
                    visit(
                        if field.name() == "tiles" { Tile::tree_type() } else { field.ty() },
                        found,
                    );
                }
            }
        }
    }
    let mut found = Vec::new();
    visit(format.tree_type(), &mut found);
    found
}

/// Each expansion, with the fields of a map or a tile that it lacks.
#[pyfunction]
pub fn eras() -> Vec<(&'static str, Vec<&'static str>)> {
    let lacked = |expansion| {
        let chunks = Chunk::ALL.iter().filter(|chunk| !chunk.exists_in(expansion));
        chunks.map(|chunk| chunk.field()).collect()
    };
    Expansion::ALL.iter().map(|&expansion| (expansion.name(), lacked(expansion))).collect()
}

/// For any of an expansion's names, or a client's version.
#[pyfunction]
pub fn expansion_named(text: &str) -> Outcome<&'static str> {
    guarded(|| Ok(text.parse::<Expansion>()?.name()))
}
