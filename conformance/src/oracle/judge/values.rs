//! Compares JSON forms by what they mean.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Number, Value};
use worldcodec::internals::Generate;
use worldcodec::{scn, wdl, wld};

use crate::oracle::text::{counted, excerpt};

/// Keys of the root that only repeat the request.
const PREAMBLE: [&str; 3] = ["format", "schema", "expansion"];

/// The first place where two JSON forms disagree.
#[derive(Debug)]
pub(super) struct Difference {
    pub path: String,
    pub expected: String,
    pub got: String,
}

impl Difference {
    fn new(expected: Option<&Value>, got: Option<&Value>) -> Self {
        let show = |value: Option<&Value>| match value {
            None => "absent".into(),
            Some(Value::Array(items)) => format!("a list of {}", counted(items.len(), "item")),
            Some(value) => excerpt(&value.to_string(), 80),
        };
        Self { path: String::new(), expected: show(expected), got: show(got) }
    }

    fn within(mut self, step: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        self.path = format!("{}{dot}{}", excerpt(step, 60), self.path);
        self
    }
}

/// Compares two forms that our codec wrote.
pub(super) fn compare_whole(expected: &Value, got: &Value) -> Result<u64, Difference> {
    Comparison { is_foreign: false }.values(None, expected, got)
}

/// Compares the keys that another implementation gave, and counts them.
pub(super) fn compare_given(expected: &Value, got: &Value) -> Result<u64, Difference> {
    Comparison { is_foreign: true }.values(None, expected, got)
}

#[derive(Clone, Copy)]
struct Comparison {
    /// Allows keys to be missing, and values to be spelt as other languages find natural.
    is_foreign: bool,
}

impl Comparison {
    /// `key` is the nearest one above, or `None` at the root.
    fn values(self, key: Option<&str>, expected: &Value, got: &Value) -> Result<u64, Difference> {
        match (expected, got) {
            (Value::Object(ours), Value::Object(theirs)) => {
                let only_theirs = theirs.keys().filter(|name| !ours.contains_key(*name));
                let names = ours.keys().chain(only_theirs).map(String::as_str);
                let is_meaning =
                    |name: &&str| *name != "layout" && (key.is_some() || !PREAMBLE.contains(name));
                let member = |name: &str| {
                    self.members(name, ours.get(name), theirs.get(name))
                        .map_err(|at| at.within(name))
                };
                names.filter(is_meaning).map(member).sum()
            }
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
                let item = |(index, (ours, theirs))| {
                    self.values(key, ours, theirs).map_err(|at| at.within(&format!("[{index}]")))
                };
                ours.iter().zip(theirs).enumerate().map(item).sum()
            }
            _ if self.are_same(key.unwrap_or_default(), expected, got) => Ok(0),
            _ => Err(Difference::new(Some(expected), Some(got))),
        }
    }

    fn members(
        self,
        key: &str,
        ours: Option<&Value>,
        theirs: Option<&Value>,
    ) -> Result<u64, Difference> {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => Ok(1 + self.values(Some(key), ours, theirs)?),
            (_, None | Some(Value::Null)) if self.is_foreign => Ok(0),
            (None, Some(Value::Array(items))) if self.is_foreign && items.is_empty() => Ok(0),
            _ => Err(Difference::new(ours, theirs)),
        }
    }

    fn are_same(self, key: &str, expected: &Value, got: &Value) -> bool {
        match (expected, got) {
            (Value::Number(ours), Value::Number(theirs)) if ours.is_f64() => {
                float_bits(ours) == float_bits(theirs)
            }
            _ if expected == got => true,
            _ if !self.is_foreign => false,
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
    let mut shapes = Vec::new();
    wdl::SkyCondition::describe(&mut shapes);
    wld::Body::describe(&mut shapes);
    scn::Body::describe(&mut shapes);
    let mut named = HashSet::new();
    for field in shapes.iter().flat_map(|shape| shape.rows) {
        let is_its_type =
            |name| field.ty.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        let rows =
            shapes.iter().filter(|shape| is_its_type(shape.name)).flat_map(|shape| shape.rows);
        for constant in rows.filter(|row| row.ty.is_empty()) {
            let digits = constant.doc.replace([' ', '_'], "");
            let hex = digits.strip_prefix("0x").map(|hex| i64::from_str_radix(hex, 16));
            if let Ok(number) = hex.unwrap_or_else(|| digits.parse()) {
                named.insert((field.name.into(), constant.name.to_lowercase(), number));
            }
        }
    }
    named
});

/// What [`compare_given`] would count in a complete answer, found without building a tree.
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
        compare_given(&json!({key: expected}), &json!({key: got})).is_ok()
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
        assert_eq!(compare_given(&ours, &theirs).unwrap(), 2);
        let made_up = compare_given(&ours, &json!({"tiles": [{"z": 2}]})).unwrap_err();
        assert_eq!((made_up.path.as_str(), made_up.expected.as_str()), ("tiles[0].z", "absent"));
        assert_eq!(compare_given(&ours, &json!({"tiles": []})).unwrap_err().path, "tiles");
        assert_eq!(compare_whole(&ours, &theirs).unwrap_err().path, "tiles[0].x");
    }

    #[test]
    fn counting_agrees_with_comparing() {
        let form =
            json!({"format": "wld", "a": [{"b": "\"}:", "layout": {"c": {"d": 1}}, "format": 1}]});
        assert_eq!(count_fields(&form.to_string()), 3);
        assert_eq!(compare_given(&form, &form).unwrap(), 3);
    }
}
