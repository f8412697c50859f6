//! The JSON form as serde_json holds it, for what goes over the protocol.

use serde_json::Value;
use worldcodec::tree::Tree;

pub(crate) fn of(value: &impl Tree) -> Value {
    serde_json::from_str(&value.tree().to_string()).expect("the codec writes valid JSON")
}

fn strike_layout(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.shift_remove("layout");
            members.values_mut().for_each(strike_layout);
        }
        Value::Array(items) => items.iter_mut().for_each(strike_layout),
        _ => {}
    }
}

/// JSON with every `layout` struck out, as someone might do by hand.
pub(crate) fn unspelt(json: impl ToString) -> Value {
    let mut form = serde_json::from_str(&json.to_string()).expect("the codec writes valid JSON");
    strike_layout(&mut form);
    form
}
