//! Sound readers, derived from the schema: each words one field in another way that is common.

use std::collections::HashSet;

use serde_json::{Value as Json, json};
use worldcodec::Document;
use worldcodec::tree::{Reference, Tree, Type, Value};
use worldcodec_conformance::oracle::{Answer, Implementation, Input, Op, Runner, Verdict};
use worldcodec_conformance::site::{each_site, width};
use worldcodec_conformance::{Acceptance, Task};

use crate::SUITE;
use crate::derived::at;

type Wording = fn(&Type, &Value<'_>) -> Option<Json>;

/// The wordings of one number, name or reference.
#[rustfmt::skip]
const OF_A_LEAF: [(&str, Wording); 14] = [
    ("the other sign", |ty, it| {
        let (number, range) = (it.as_integer()?, 1_i64 << width(ty).filter(|&width| width >= 8)?);
        (number < 0).then_some(number + range).or((number >= range / 2).then_some(number - range)).map(Json::from)
    }),
    ("a float for an integer", |_, it| it.as_integer().map(|number| json!(number as f64))),
    ("a number for a truth", |_, it| if let Value::Bool(truth) = it { Some(json!(u8::from(*truth))) } else { None }),
    ("a name in capitals", |_, it| if let Value::Enum(number, names) = it { Some(json!(names.name_of(*number)?.to_uppercase())) } else { None }),
    ("a double", |_, it| if let Value::Float(number) = *it { number.is_finite().then(|| json!(f64::from(number))) } else { None }),
    ("no sign of zero", |_, it| matches!(it, Value::Float(number) if number.to_bits() == 1 << 31).then(|| json!(0))),
    ("null for a NaN", |_, it| matches!(it, Value::Float(number) if !number.is_finite()).then_some(Json::Null)),
    ("no payload", |_, it| matches!(it, Value::Float(number) if number.is_nan()).then(|| json!("NaN"))),
    ("an empty name", |_, it| matches!(it, Value::Name(name) if name.as_bytes().is_none()).then(|| json!(""))),
    ("no name", |_, it| matches!(it, Value::Name(name) if name.as_unresolved().is_some()).then_some(Json::Null)),
    ("0 for no reference", |_, it| matches!(it, Value::Reference(Reference::None)).then(|| json!(0))),
    ("a marker's number", |_, it| if let Value::Reference(Reference::Marker(marker)) = *it { Some(json!(if marker == "own_mesh" { -2 } else { -3 })) } else { None }),
    ("the NUL kept", |_, it| str::from_utf8(it.as_bytes()?).ok().filter(|it| it.is_ascii() && !it.contains('\0')).map(|text| json!(format!("{text}\0")))),
    ("null for no text", |_, it| it.as_bytes()?.is_empty().then_some(Json::Null)),
];

/// Those of a whole field.
#[rustfmt::skip]
const OF_A_FIELD: [(&str, Wording); 4] = [
    ("null for nothing", |_, it| (it.is_absent() || it.as_list()?.is_empty()).then_some(Json::Null)),
    ("zeros for nothing", |ty, it| it.is_absent().then(|| default(ty, 0))),
    ("ones for nothing", |ty, it| it.is_absent().then(|| default(ty, 1))),
    ("a flat grid", |ty, it| {
        matches!(ty.item()?, Type::List { len: Some(_), .. }).then_some(())?;
        Some(form(it).as_array()?.iter().flat_map(|row| row.as_array().cloned().unwrap_or_default()).collect())
    }),
];

fn form(value: &Value<'_>) -> Json {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn default(ty: &Type, number: u8) -> Json {
    match ty {
        Type::List { item, len, .. } => vec![default(item, number); len.unwrap_or(0)].into(),
        Type::Record(schema) => schema
            .fields()
            .iter()
            .filter(|it| !it.is_spelling())
            .map(|it| (it.name(), default(it.ty(), number)))
            .collect(),
        Type::Text | Type::Name => json!(""),
        _ => json!(number),
    }
}

/// `None` if the wording applies to no leaf.
fn reworded(wording: Wording, ty: &Type, value: &Value<'_>) -> Option<Json> {
    let Some((list, item)) = value.as_list().zip(ty.item()) else { return wording(ty, value) };
    let items = Vec::from_iter(list.iter().map(|it| reworded(wording, item, &it)));
    items.iter().any(Option::is_some).then(|| {
        items
            .into_iter()
            .zip(list.iter())
            .map(|(new, old)| new.unwrap_or_else(|| form(&old)))
            .collect()
    })
}

struct Says(String);

impl Implementation for Says {
    fn name(&self) -> String {
        "says".into()
    }

    fn decode(&mut self, _: Input<'_>) -> Answer<String> {
        Ok(self.0.clone())
    }
}

#[test]
fn every_sound_wording_of_every_field_passes_even_strictly() {
    let (mut tried, mut wrong) = (HashSet::new(), Vec::new());
    for case in SUITE.iter().filter(|it| matches!(it.task, Task::Read(Acceptance::Accept))) {
        let document = Document::decode_with(&case.input, &case.read_options()).unwrap();
        each_site(&document.tree(), |site| {
            let (ty, field) = (site.field.ty(), (case.format, site.name.to_owned()));
            let all = OF_A_LEAF
                .iter()
                .map(|it| (it, true))
                .chain(OF_A_FIELD.iter().map(|it| (it, false)));
            for (&(name, wording), is_of_leaves) in all {
                let new = || {
                    if is_of_leaves {
                        reworded(wording, ty, site.value)
                    } else {
                        wording(ty, site.value)
                    }
                };
                let has_records = site
                    .value
                    .as_list()
                    .and_then(|it| it.get(0))
                    .is_some_and(|it| it.as_record().is_some());
                let Some(json) =
                    (!has_records && !tried.contains(&(name, field.clone()))).then(new).flatten()
                else {
                    continue;
                };
                tried.insert((name, field.clone()));
                let mut form = serde_json::from_str(&document.to_json()).unwrap();
                *at(&mut form, site.path) = json;
                let report = Runner::new()
                    .strict(true)
                    .ops([Op::Decode])
                    .run_cases(&mut Says(form.to_string()), [case]);
                wrong.extend(
                    (report.count(Verdict::Passed) != 1)
                        .then(|| format!("{name} in {}: {report}", site.name)),
                );
            }
        });
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
    assert!(OF_A_LEAF.iter().chain(&OF_A_FIELD).all(|it| tried.iter().any(|own| own.0 == it.0)));
    crate::assert_documented(&format!("{} sound variants", tried.len()));
}
