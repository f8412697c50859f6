//! The laws that the codec keeps, each an ordinary function that panics if it is broken.
//!
//! The property tests, the fuzz targets and the replay of regressions all call these.

mod accounts;
mod ladder;
mod restamp;

use worldcodec::tree::{Tree, Value};
use worldcodec::wdl::Expansion;
use worldcodec::wld::Opaque;
use worldcodec::{Detail, Document, Format, ReadOptions, Role, Status, check, explain};

use crate::file::File;
use crate::mutation;
use crate::{generate, json_form};
pub use accounts::unreported;
pub use ladder::ladder;
pub use restamp::restamp;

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
    let Ok(encoded) = document.encode() else { return };
    let reread = Document::decode_with(&encoded, &document.read_options())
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
    let Ok(encoded) = document.encode() else { return };
    assert_same_bytes(
        &through(document.to_json()).expect("the JSON form has an encoding"),
        &encoded,
        "JSON",
    );

    let mut canonical = document.clone();
    canonical.reset_layout();
    assert!(canonical == *document, "forgetting the layout changed the meaning");
    values(&canonical);
    if let Some(stripped) = through(json_form::without_layout(document)) {
        assert_same_bytes(
            &stripped,
            &canonical.encode().expect("the canonical form has an encoding"),
            "JSON without layout",
        );
    }
}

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
    explain(input, options, Detail::At(array.offset + choice % array.length), |span| {
        let other =
            match document.tree().get(&span.path).expect("the tree has every field of the map") {
                Value::Bool(was) => Value::Bool(!was),
                Value::Integer(was) => Value::Integer(if was == 1 { 2 } else { 1 }),
                Value::Float(was) => Value::Float(if was == 1.0 { 2.0 } else { 1.0 }),
                _ => return,
            };
        let mut changed = document.clone();
        let changed = changed
            .set_at(&span.path, other)
            .and_then(|()| changed.encode())
            .expect("the change has an encoding");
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
}

/// **map**: the byte map names every byte of `input` exactly once, or if it cannot be decoded,
/// every byte up to some point.
pub fn map(input: &[u8], options: &ReadOptions, detail: Detail) {
    let mut next = 0;
    let outcome = explain(input, options, detail, |span| {
        assert!(
            span.offset == next && span.length > 0 && !span.path.is_empty(),
            "{span:?} does not follow offset {next}"
        );
        next += span.length;
    });
    assert_eq!(
        outcome.is_ok(),
        Document::decode_with(input, options).is_ok(),
        "the map and the decoder disagree"
    );
    assert!(
        next == input.len() || (outcome.is_err() && next < input.len()),
        "the map ends at {next} of {}",
        input.len()
    );
}

/// **total**: `input` gets a verdict, in which every offset lies within it. The callers' caps on
/// time and memory supply the rest of this law.
pub fn total(input: &[u8], options: &ReadOptions) {
    let report = check(input, options);
    assert_eq!(report.round_trip, report.status != Status::Undecodable);
    assert!(report.status != Status::Undecodable || report.findings.len() == 1);
    for finding in &report.findings {
        assert!(finding.offset <= Some(input.len() as u64), "{finding} is past the end");
        assert!(
            worldcodec::rules()
                .any(|rule| (rule.id, rule.severity) == (finding.rule, finding.severity)),
            "{finding}"
        );
    }
}

/// **contracts**: a specimen has no finding, and each mutation makes its rule fire at its path.
/// Gives the rules that fired. `seed` varies the specimen's values.
pub fn contracts(format: Format, expansion: Expansion, seed: u64) -> Vec<&'static str> {
    let specimen = generate::specimen(format, expansion, seed);
    assert_eq!(specimen.validate(), [], "the specimen is not clean");
    let specimen = File::of(&specimen);
    let mut fired = Vec::new();
    for mutation in mutation::all(format) {
        let Some((file, path)) = mutation.apply(&specimen) else {
            assert!(format == Format::Wdl, "{} has no place in the specimen", mutation.name);
            continue;
        };
        assert!(
            format == Format::Wdl || file.bytes != specimen.bytes,
            "{} changes nothing",
            mutation.name
        );
        let findings = check(&file.bytes, &file.options()).findings;
        let Some((rule, _)) = mutation.fires else {
            assert_eq!(findings, [], "{} is only a matter of spelling", mutation.name);
            continue;
        };
        let is_there = |found: &str| {
            path.strip_suffix('*').map_or(found == path, |start| found.starts_with(start))
        };
        assert!(
            findings.iter().any(|it| it.rule == rule && is_there(&it.path)),
            "{}: no {rule} at {path} in {findings:#?}",
            mutation.name
        );
        fired.push(rule);
    }
    fired
}

/// Every law that holds for any bytes at all.
pub fn on_bytes(input: &[u8], options: &ReadOptions) {
    total(input, options);
    bytes(input, options);
    map(input, options, Detail::Folded);
    let Ok(document) = Document::decode_with(input, options) else { return };
    // Slots that share one tile stand for megabytes of JSON, which would stall a fuzzer.
    if matches!(&document, Document::Wdl(map) if map.tiles().len() > 16 + input.len() / 1000) {
        return;
    }
    json(&document);
    locality(input, options, input.iter().map(|&byte| usize::from(byte)).sum());
}

/// Every law that holds for a valid document.
pub fn on_valid(document: &Document) {
    document.ensure_valid().expect("a generated document has no error finding");
    values(document);
    on_bytes(&document.encode().expect("it is valid"), &document.read_options());
}

fn assert_same_bytes(got: &[u8], expected: &[u8], what: &str) {
    let first = got.iter().zip(expected).position(|(a, b)| a != b);
    let (got_len, expected_len) = (got.len(), expected.len());
    assert!(
        got == expected,
        "{what}: {got_len} bytes for {expected_len}, first differing at {first:?}"
    );
}
