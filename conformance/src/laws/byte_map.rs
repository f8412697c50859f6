//! The laws of the byte map.

use worldcodec::tree::{Tree, Type, Value};
use worldcodec::{Detail, Document, ReadOptions, Role, explain};

use super::assert_same_bytes;

/// **locality**: changing a number that selects no layout changes its bytes and no others.
/// `choice` picks the number.
pub fn locality(input: &[u8], options: &ReadOptions, choice: usize) {
    let Ok(document) = Document::decode_with(input, options) else { return };
    // Tiles that share bytes have to be parted first, which rebuilds.
    if document.validate().iter().any(|finding| finding.rule == "wdl.shared-offset") {
        return;
    }
    let mut spans = Vec::new();
    explain(input, options, Detail::Folded, |span| {
        spans.extend((span.role == Role::Data).then_some(span))
    })
    .expect("it decodes");
    let Some(array) = spans.get(choice % spans.len().max(1)) else { return };
    let (at, mut is_named) = (array.offset + choice / spans.len() % array.length, false);
    explain(input, options, Detail::At(at), |span| {
        is_named = (span.offset..span.offset + span.length).contains(&at);
        let other =
            match document.tree().get(&span.path).expect("the tree has every field of the map") {
                Value::Bool(was) => Value::Bool(!was),
                Value::Integer(was) => Value::Integer(if was == 1 { 2 } else { 1 }),
                Value::Float(was) => Value::Float(if was == 1.0 { 2.0 } else { 1.0 }),
                _ => return,
            };
        let mut changed = document.clone();
        changed.set_at(&span.path, other).expect("the value fits");
        assert!(changed != document, "equality overlooks {}", span.path);
        let changed = changed.encode().expect("the change has an encoding");
        let mut expected = input.to_vec();
        let field = span.offset..span.offset + span.length;
        assert!(
            changed.get(field.clone()) != input.get(field.clone()),
            "{} did not change",
            span.path
        );
        expected[field.clone()].copy_from_slice(&changed[field]);
        assert_same_bytes(&changed, &expected, &span.path);
    })
    .expect("it decodes");
    assert!(is_named, "no field was named for offset {at}");
}

/// **map**: the byte map names every byte of `input` exactly once, or if it cannot be decoded,
/// every byte up to some point. Each number and each boolean that it names is what those bytes say.
pub fn map(input: &[u8], options: &ReadOptions, detail: Detail) {
    let (mut next, document) = (0, Document::decode_with(input, options));
    let tree = document.as_ref().map(Tree::tree).unwrap_or_default();
    let outcome = explain(input, options, detail, |span| {
        assert!(
            span.offset == next && span.length > 0 && !span.path.is_empty(),
            "{span:?} does not follow offset {next}"
        );
        next += span.length;
        if let (Role::Data, 1..=4, Ok(value)) = (span.role, span.length, tree.get(&span.path)) {
            let bytes = &input[span.offset..next];
            let (stored, spare) =
                (bytes.iter().rfold(0, |all, &it| all << 8 | i64::from(it)), 64 - 8 * span.length);
            let is_right = match (value, tree.type_at(&span.path)) {
                (Value::Bool(value), _) => value == (stored != 0),
                (Value::Float(value), _) => i64::from(value.to_bits()) == stored,
                (Value::Integer(value), Ok(Type::Integer { min: ..0, .. })) => {
                    value == stored << spare >> spare
                }
                (Value::Integer(value), _) => value == stored,
                _ => true,
            };
            assert!(is_right, "{} is not what {bytes:?} say", span.path);
        }
    });
    assert_eq!(outcome.is_ok(), document.is_ok(), "the map and the decoder disagree");
    assert!(
        next == input.len() || (outcome.is_err() && next < input.len()),
        "the map ends at {next} of {}",
        input.len()
    );
}
