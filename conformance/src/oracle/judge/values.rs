//! Compares JSON forms by what they mean.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Map, Number, Value};

use crate::oracle::text::{counted, excerpt, without_indices};

/// Keys of the root that only repeat the request.
const PREAMBLE: [&str; 3] = ["format", "schema", "expansion"];

/// More causes than this are most likely the effects of one.
const MOST_CAUSES: usize = 4;

/// A place where two JSON forms disagree.
#[derive(Debug)]
pub(super) struct Difference {
    pub path: String,
    /// The path without its indices, but with the type of its fragment or section.
    pub cause: String,
    /// The path, and that type in words.
    pub place: String,
    pub expected: String,
    pub got: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Two forms that our codec wrote, without `layout`.
    Meaning,
    /// The same, with `layout`.
    Spelling,
    /// Ours and another implementation's, which may leave keys out and spell values as its
    /// language finds natural.
    Foreign,
}

/// Gives the number of fields compared, or the first difference of each of the first few causes.
pub(super) fn compare(mode: Mode, expected: &Value, got: &Value) -> Result<u64, Vec<Difference>> {
    let mut comparison = Comparison { mode, path: Vec::new(), fields: 0, differences: Vec::new() };
    comparison.values("", expected, got);
    if comparison.differences.is_empty() {
        Ok(comparison.fields)
    } else {
        Err(comparison.differences)
    }
}

enum Step<'a> {
    Key(&'a str),
    /// With the item's `type`, if it has one.
    Index(usize, Option<&'a str>),
}

struct Comparison<'a> {
    mode: Mode,
    path: Vec<Step<'a>>,
    fields: u64,
    differences: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    /// `key` is the nearest one above.
    fn values(&mut self, key: &str, expected: &'a Value, got: &'a Value) {
        let known = self.differences.len();
        match (expected, got) {
            _ if known == MOST_CAUSES => {}
            // The fields of another type have nothing to do with these.
            (Value::Object(ours), Value::Object(theirs))
                if ours
                    .get("type")
                    .zip(theirs.get("type"))
                    .is_some_and(|(a, b)| a != b && !b.is_null()) =>
            {
                self.path.push(Step::Key("type"));
                self.differ(ours.get("type"), theirs.get("type"));
                self.path.pop();
            }
            (Value::Object(ours), Value::Object(theirs)) => {
                let only_theirs = theirs.keys().filter(|name| !ours.contains_key(*name));
                for name in ours.keys().chain(only_theirs) {
                    if !self.path.is_empty() || !PREAMBLE.contains(&name.as_str()) {
                        self.path.push(Step::Key(name));
                        self.members(name, ours.get(name), theirs.get(name));
                        self.path.pop();
                    }
                }
            }
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
                for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                    self.path.push(Step::Index(index, ours["type"].as_str()));
                    self.values(key, ours, theirs);
                    self.path.pop();
                }
            }
            _ if self.are_same(key, expected, got) => {}
            _ => self.differ(Some(expected), Some(got)),
        }
    }

    fn members(&mut self, key: &str, ours: Option<&'a Value>, theirs: Option<&'a Value>) {
        static NO_LAYOUT: LazyLock<Value> = LazyLock::new(|| Map::new().into());
        let is_foreign = self.mode == Mode::Foreign;
        match (ours, theirs) {
            _ if key == "layout" && self.mode != Mode::Spelling => {}
            _ if key == "layout" => {
                self.values(key, ours.unwrap_or(&NO_LAYOUT), theirs.unwrap_or(&NO_LAYOUT));
            }
            (Some(ours), Some(theirs)) => {
                self.fields += 1;
                self.values(key, ours, theirs);
            }
            (_, None | Some(Value::Null)) if is_foreign => {}
            (None, Some(Value::Array(items))) if is_foreign && items.is_empty() => {}
            _ => self.differ(ours, theirs),
        }
    }

    fn differ(&mut self, expected: Option<&Value>, got: Option<&Value>) {
        let steps = self.path.iter().map(|step| match step {
            Step::Key(key) => format!(".{}", excerpt(key, 60)),
            Step::Index(index, _) => format!("[{index}]"),
        });
        let path = steps.collect::<String>().trim_start_matches('.').to_owned();
        let (mut cause, mut place) = (without_indices(&path), path.clone());
        if let Some(kind) = self.owning_type() {
            cause = cause.replacen("[]", &format!("[{kind}]"), 1);
            place = format!("{path} (in {kind})");
        }
        if self.differences.len() < MOST_CAUSES
            && self.differences.iter().all(|known| known.cause != cause)
        {
            let [expected, got] = [expected, got].map(|value| match value {
                None => "absent".into(),
                Some(Value::Array(items)) => format!("a list of {}", counted(items.len(), "item")),
                Some(value) => excerpt(&value.to_string(), 80),
            });
            self.differences.push(Difference { path, cause, place, expected, got });
        }
    }

    /// The type of the fragment or section that the path is in. None for what all types have alike,
    /// where one fault would else count once for each.
    fn owning_type(&self) -> Option<&'a str> {
        match self.path[..] {
            [_, _, Step::Key("type" | "id" | "name" | "layout"), ..] => None,
            [_, Step::Index(_, kind), _, ..] => kind,
            _ => None,
        }
    }

    fn are_same(&self, key: &str, expected: &Value, got: &Value) -> bool {
        match (expected, got) {
            (Value::Number(ours), Value::Number(theirs)) if ours.is_f64() => {
                float_bits(ours) == float_bits(theirs)
            }
            _ if expected == got => true,
            _ if self.mode != Mode::Foreign => false,
            (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
            (Value::Bool(ours), Value::Number(theirs)) => *ours == (theirs.as_f64() != Some(0.0)),
            (Value::String(ours), Value::String(theirs)) => {
                ours.starts_with("NaN:") && (theirs == "NaN" || theirs.eq_ignore_ascii_case(ours))
            }
            (Value::String(name), Value::Number(number)) => number
                .as_i64()
                .is_some_and(|number| NAMED_NUMBERS.contains(&(key.into(), name.clone(), number))),
            _ => false,
        }
    }
}

/// Goes through the digits, since rounding first to 64 bits and then to 32 can miss by one.
fn float_bits(number: &Number) -> Option<u32> {
    number.to_string().parse().ok().map(f32::to_bits)
}

/// Each field that holds an enumeration, with each name and its number.
static NAMED_NUMBERS: LazyLock<HashSet<(String, String, i64)>> = LazyLock::new(|| {
    fn note(key: &str, ty: &worldcodec::tree::Type, all: &mut HashSet<(String, String, i64)>) {
        use worldcodec::tree::Type;
        match ty {
            Type::Enum(names) => all.extend(names.values().map(|(name, n)| (key.into(), name, n))),
            Type::List { item, .. } => note(key, item, all),
            Type::Record(schema) => {
                schema.fields().iter().for_each(|it| note(it.name(), it.ty(), all))
            }
            Type::Union(schemas) => {
                schemas().iter().for_each(|it| note(key, &Type::Record(it), all))
            }
            _ => {}
        }
    }
    let mut all = HashSet::new();
    worldcodec::Format::ALL.iter().for_each(|format| note("", format.tree_type(), &mut all));
    all
});

/// What [`compare`] would count in a complete answer, found without building a tree.
pub(super) fn count_fields(json: &str) -> u64 {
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn agree(key: &str, expected: Value, got: Value) -> bool {
        compare(Mode::Foreign, &json!({key: expected}), &json!({key: got})).is_ok()
    }

    #[test]
    fn floats_are_compared_by_their_32_bits() {
        assert!(agree("a", json!(0.1), json!(f64::from(0.1_f32))));
        assert!(agree("a", json!(7.038531e-26), json!(f64::from(7.038531e-26_f32))));
        assert!(agree("a", json!(2.0), json!(2)));
        assert!(!agree("a", json!(0.1), json!(0.100_000_01)));
        assert!(!agree("a", json!(-0.0), json!(0.0)));
        assert!(!agree("a", json!(16_777_217), json!(16_777_216.0)));
        assert!(agree("a", json!("NaN:0x7F800001"), json!("NaN")));
        assert!(!agree("a", json!("NaN:0x7F800001"), json!("NaN:0x7FC00001")));
    }

    #[test]
    fn a_named_value_may_be_given_as_its_number() {
        assert!(agree("shape", json!("point"), json!(2)));
        assert!(agree("kind", json!("point"), json!(128)));
        assert!(agree("condition_type", json!("zone_light"), json!(5)));
        assert!(!agree("kind", json!("point"), json!(2)));
        assert!(!agree("text", json!("point"), json!(2)));
    }

    #[test]
    fn keys_may_be_left_out_but_not_made_up() {
        let ours = json!({"tiles": [{"x": 1, "y": 2}], "layout": {"tail": 8}});
        let theirs = json!({"tiles": [{"y": 2, "holes": null}], "doodads": [], "layout": 0});
        assert_eq!(compare(Mode::Foreign, &ours, &theirs).unwrap(), 2);
        let made_up =
            compare(Mode::Foreign, &ours, &json!({"tiles": [{"z": 2}]})).unwrap_err().remove(0);
        assert_eq!((made_up.path.as_str(), made_up.expected.as_str()), ("tiles[0].z", "absent"));
        assert_eq!(
            compare(Mode::Foreign, &ours, &json!({"tiles": []})).unwrap_err()[0].path,
            "tiles"
        );
        assert_eq!(compare(Mode::Meaning, &ours, &theirs).unwrap_err()[0].path, "tiles[0].x");
    }

    #[test]
    fn one_difference_does_not_hide_another() {
        let ours = json!({"a": [{"b": 1, "c": 1}, {"b": 1, "c": 1}], "layout": {"tail": 8}});
        let theirs = json!({"a": [{"b": 2, "c": 1}, {"b": 2, "c": 2}]});
        let differences = compare(Mode::Spelling, &ours, &theirs).unwrap_err();
        let paths: Vec<_> = differences.iter().map(|difference| &difference.path).collect();
        assert_eq!(paths, ["a[0].b", "a[1].c", "layout.tail"]);
    }

    #[test]
    fn fields_of_different_types_are_different_causes() {
        let list = |first: &str, value: u8| {
            let item = |kind| json!({"type": kind, "name": value, "b": value});
            json!({"a": [item(first), item("light"), item("model")]})
        };
        let causes = |ours, theirs| -> Vec<_> {
            compare(Mode::Meaning, &ours, &theirs)
                .unwrap_err()
                .into_iter()
                .map(|it| it.cause)
                .collect()
        };
        assert_eq!(
            causes(list("light", 1), list("light", 2)),
            ["a[].name", "a[light].b", "a[model].b"]
        );
        assert_eq!(causes(list("light", 1), list("model", 1)), ["a[].type"]);
    }

    #[test]
    fn counting_agrees_with_comparing() {
        let form =
            json!({"format": "wld", "a": [{"b": "\"}:", "layout": {"c": {"d": 1}}, "format": 1}]});
        assert_eq!(count_fields(&form.to_string()), 3);
        assert_eq!(compare(Mode::Foreign, &form, &form).unwrap(), 3);
    }
}
