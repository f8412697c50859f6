//! The laws of going there and back.

use worldcodec::tree::{Reference, Tree, Value};
use worldcodec::wld::Opaque;
use worldcodec::{Document, ReadOptions};

use super::assert_same_bytes;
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

/// **json**: the JSON form encodes to the same bytes as `document`, and without its `layout` keys
/// to the canonical file of the same meaning.
pub fn json(document: &Document) {
    let through =
        |json: String| Document::from_json(json).expect("the JSON form can be read").encode().ok();
    let encoded = document.encode().expect("the law is about a document with an encoding");
    assert_same_bytes(
        &through(document.to_json()).expect("the JSON form has an encoding"),
        &encoded,
        "JSON",
    );

    let mut canonical = document.clone();
    canonical.reset_layout();
    assert!(canonical == *document, "forgetting the layout changed the meaning");
    let stripped = through(json_form::without_layout(document));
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
