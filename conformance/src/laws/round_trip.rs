//! The laws of going there and back.

use worldcodec::tree::{Path, Reference, Tree, Type, Value};
use worldcodec::wld::Opaque;
use worldcodec::{Document, ReadOptions};

use super::assert_same_bytes;
use crate::entropy::Entropy;
use crate::generate::boundary::{self, Place};
use crate::json_form;

/// **bytes**: if `input` decodes, encoding gives it back.
pub fn bytes(input: &[u8], options: &ReadOptions) {
    if let Ok(document) = Document::decode_with(input, options) {
        assert_same_bytes(
            &document.encode().expect("what was read has an encoding"),
            input,
            "decode and encode",
        );
    }
}

/// **values**: if `document` encodes, decoding gives the same meaning back.
///
/// The one exception is a WLD that breaks `wld.misread-opaque`, and that must come back otherwise.
pub fn values(document: &Document) {
    if let Ok(encoded) = document.encode() {
        reads_back(document, &encoded);
    }
}

pub(super) fn reads_back(document: &Document, encoded: &[u8]) {
    let reread = Document::decode_with(encoded, &document.read_options())
        .expect("what was written can be read");
    let has_opaque = matches!(document, Document::Wld(wld) if wld.all::<Opaque>().next().is_some());
    if has_opaque && document.validate().iter().any(|it| it.rule == "wld.misread-opaque") {
        return assert!(
            reread != *document,
            "wld.misread-opaque is reported, but nothing is misread"
        );
    }
    assert!(reread == *document, "the meaning changed; it was {}", document.tree());
}

/// **json**: the JSON form encodes to the same bytes as `document`, however it is spelt, and without its `layout` keys
/// to the canonical file of the same meaning. What does not fit its type is refused.
pub fn json(document: &Document) {
    let through =
        |json: String| Document::from_json(json).expect("the JSON form can be read").encode().ok();
    let encoded = document.encode().expect("the law is about a document with an encoding");
    assert_same_bytes(
        &through(document.to_json()).expect("the JSON form has an encoding"),
        &encoded,
        "JSON",
    );

    let mut form = serde_json::from_str(&document.to_json()).expect("it is JSON");
    assert_refuses_what_does_not_fit(document, &form, crate::census::tag(&encoded).into());
    assert_follows_an_edit(document, &form, crate::census::tag(&encoded).into());
    respell(&mut form);
    let respelt = through(form.to_string()).expect("it says the same");
    assert_same_bytes(&respelt, &encoded, "JSON as another program writes it");

    let mut canonical = document.clone();
    canonical.reset_layout();
    assert!(canonical == *document, "forgetting the layout changed the meaning");
    let stripped = through(json_form::unspelt(document.to_json()).to_string());
    match canonical.encode() {
        Ok(encoded) => {
            reads_back(&canonical, &encoded);
            let stripped = stripped.as_ref().or(may_hide_a_name(document).then_some(&encoded));
            assert_same_bytes(
                stripped.expect("it has an encoding"),
                &encoded,
                "JSON without layout",
            );
        }
        Err(error) => {
            assert!(stripped.is_none(), "only the JSON form has a canonical file: {error}");
            assert!(may_hide_a_name(document) || has_unresolved_name(document), "{error}");
        }
    }
}

fn pointer(path: &Path) -> String {
    format!("/{path}").replace(['.', '['], "/").replace(']', "")
}

/// A change to the JSON form is that change to the value, whatever its `layout` says. A decimal that
/// is just past the middle between two floats gives the farther one.
fn assert_follows_an_edit(document: &Document, form: &serde_json::Value, seed: u64) {
    let entropy = &mut Entropy::Seeded(!seed);
    let (boundaries, odd) = (boundary::some(entropy, document), boundary::oddly_spelt(document));
    for place in [entropy.pick(&odd), boundaries.any_place(entropy)].into_iter().flatten() {
        let (value, text) = match (&place.value, entropy.pick(&boundaries.at(place))) {
            (&Value::Float(old), _) if (1e-6..1e30).contains(&old) => {
                let middle = f64::from(old).midpoint(old.next_up().into());
                (Value::Float(old.next_up()), format!("{middle:.70}1"))
            }
            (_, Some(value)) if !value.is_absent() && value.as_list().is_none() => {
                (value.clone(), value.to_string())
            }
            _ => continue,
        };
        let (mut expected, mut edited) = (document.clone(), form.clone());
        if let (Ok(()), Some(json)) =
            (expected.set_at(&place.path, value), edited.pointer_mut(&pointer(&place.path)))
        {
            *json = "\u{100}".into();
            let read = Document::from_json(edited.to_string().replace("\"\u{100}\"", &text));
            assert!(
                read.is_ok_and(|it| it == expected) || expected.encode().is_err(),
                "{} is not {text}",
                place.path
            );
        }
    }
}

/// A few places of the JSON form in turn get what their type has no room for, or a name in capitals.
fn assert_refuses_what_does_not_fit(document: &Document, form: &serde_json::Value, seed: u64) {
    let entropy = &mut Entropy::Seeded(seed);
    let places = boundary::some(entropy, document).places;
    for Place { path, ty, .. } in (0..3).filter_map(|_| entropy.pick(&places)) {
        let (mut changed, is_low) = (form.clone(), seed.is_multiple_of(2));
        let Some(json) = changed.pointer_mut(&pointer(path)) else { continue };
        match (ty, &mut *json) {
            (Type::Integer { min, max, .. }, _) => {
                *json = if is_low { min - 1 } else { max + 1 }.into()
            }
            (Type::Float, _) => *json = if is_low { -3.5e38 } else { 3.5e38 }.into(),
            (Type::Text | Type::Name, _) => *json = "\u{100}".into(),
            (Type::Enum(_), serde_json::Value::String(name)) => name.make_ascii_uppercase(),
            (Type::List { len: Some(len), .. }, serde_json::Value::Array(items)) => {
                items.resize(if is_low { len - 1 } else { len + 1 }, items[0].clone());
            }
            (_, serde_json::Value::Object(members)) => {
                drop(members.insert("stray".into(), 0.into()))
            }
            _ => continue,
        }
        let read = Document::from_json(changed.to_string()).ok();
        assert!(
            read.as_ref() == matches!(ty, Type::Enum(_)).then_some(document),
            "{path} is misread"
        );
    }
}

/// The keys in reverse, whole numbers with a point, and all of Latin-1 unescaped.
fn respell(json: &mut serde_json::Value) {
    match json {
        serde_json::Value::Object(members) => {
            *members = std::mem::take(members).into_iter().rev().collect();
            members.values_mut().for_each(respell);
        }
        serde_json::Value::Array(items) => items.iter_mut().step_by(3).for_each(respell),
        _ => *json = json.as_i64().map_or(json.take(), |whole| (whole as f64).into()),
    }
}

/// Whether an opaque fragment has bytes that could be a name, which needs the pool as it was.
fn may_hide_a_name(document: &Document) -> bool {
    let Document::Wld(wld) = document else { return false };
    let mut words = wld.all::<Opaque>().flat_map(|opaque| opaque.data.array_windows());
    words.any(|&word| i32::from_le_bytes(word) < 0)
}

/// Such a name is a bare offset, at which a pool that is made anew may have a string.
fn has_unresolved_name(document: &Document) -> bool {
    let mut has = false;
    document.tree().walk(|_, value| {
        if let Value::Name(name) | Value::Reference(Reference::Name(name)) = value {
            has |= name.as_unresolved().is_some();
        }
    });
    has
}
