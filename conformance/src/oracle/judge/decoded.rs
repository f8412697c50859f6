//! Judges the op `decode`.

use serde_json::Value as Json;
use worldcodec::Document;
use worldcodec::tree::{Record, Tree, Value};

use super::lift::{Lifter, PREAMBLE};
use super::trace::{Comparison, Purpose};
use super::{Charge, Coverage, FaultKind, Judge, Judged, decode};
use crate::Acceptance;
use crate::census::records::name_of;
use crate::oracle::Refusal;
use crate::oracle::protocol::one_line;

impl Judge<'_> {
    pub(super) fn decoded(&mut self, json: &str) -> Judged {
        if self.is(Acceptance::Reject) {
            return Ok(vec![self.accepted().resting_on(self.case.evidence)]);
        } else if self.is(Acceptance::Either) {
            return Ok(Vec::new());
        }
        let total = count_fields(&self.json);
        if json == *self.json || one_line(json) == *self.json {
            self.coverage = Coverage { given: total, total, ..Coverage::default() };
            return Ok(Vec::new());
        }
        let junk = |name, message: &str| Ok(vec![Charge::new(FaultKind::Junk, name, message)]);
        match (serde_json::from_str(json), decode(self.input)) {
            (Ok(answer @ Json::Object(_)), Ok(ours)) => self.compared(&ours, &answer, total),
            (Ok(_), _) => junk(
                "not an object",
                "the answer is not a JSON object; send the form itself, not its text",
            ),
            (Err(error), _) => junk("not JSON", &format!("the answer is not JSON: {error}")),
        }
    }

    fn compared(&mut self, document: &Document, answer: &Json, total: u64) -> Judged {
        let (ours, mut lifter) = (document.tree(), Lifter::default());
        let theirs = lifter.lift(self.case.format.tree_type(), answer, &ours);
        let comparison =
            Comparison { ours: &ours, theirs: &theirs, purpose: Purpose::Reading, case: self.case };
        let mut charges = comparison.charges();
        charges.extend(lifter.made_up.iter().map(|key| {
            Charge::new(FaultKind::Misread, key, format!("the JSON form has no key {key}"))
        }));
        if !charges.is_empty() {
            self.locate(&mut charges, document, self.input);
            return Ok(charges.into_iter().map(|it| it.resting_on(self.case.evidence)).collect());
        } else if lifter.count == 0 {
            // An answer that says nothing cannot be wrong, so it earns nothing.
            return Err(Refusal::Unsupported("the answer has no field of the JSON form".into()));
        }
        self.coverage = Coverage { given: lifter.count.min(total), total, ..Coverage::default() };
        let mut note = |record: &Record<'_>| {
            let name = name_of(record.schema());
            let fields = record.meaning().filter(|(field, value)| {
                says_something(value) && !PREAMBLE.contains(&field.name())
            });
            let missing = fields.filter(|(field, _)| !lifter.given.contains(&(name, field.name())));
            self.coverage
                .left_out
                .extend(missing.map(|(field, _)| format!("{name}.{}", field.name())));
        };
        ours.as_record().into_iter().for_each(&mut note);
        ours.walk_records(|_, record| note(record));
        Ok(Vec::new())
    }
}

fn says_something(value: &Value<'_>) -> bool {
    use worldcodec::tree::Reference;
    match value {
        Value::Absent | Value::Bool(false) | Value::Reference(Reference::None) => false,
        Value::Name(name) => !name.is_none(),
        Value::List(list) => !list.is_empty(),
        _ => true,
    }
}

/// The number of fields in a complete answer, found without building a tree.
fn count_fields(json: &str) -> u64 {
    let bytes = json.as_bytes();
    let (mut at, mut depth, mut count) = (0, 0, 0);
    let mut layout_depth = None;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            b'"' => {
                let start = at;
                while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
                if bytes.get(at) == Some(&b':') && layout_depth.is_none() {
                    match &json[start..at - 1] {
                        "layout" => layout_depth = Some(depth + 1),
                        key => count += u64::from(depth > 1 || !PREAMBLE.contains(&key)),
                    }
                }
            }
            _ => {}
        }
        if byte == b'}' && layout_depth == Some(depth + 1) {
            layout_depth = None;
        }
    }
    count
}

#[test]
fn keys_are_counted_outside_strings_and_layouts() {
    let form = r#"{"format":"wld","a":[{"b":"\"}:","layout":{"c":{"d":1}},"format":1}]}"#;
    assert_eq!(count_fields(form), 3);
}
