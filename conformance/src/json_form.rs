//! The JSON form as serde_json holds it, for what goes over the protocol.

use serde_json::Value;
use worldcodec::tree::Tree;

pub(crate) fn of(value: &impl Tree) -> Value {
    serde_json::from_str(&value.tree().to_string()).expect("the codec writes valid JSON")
}

/// The JSON form with every `layout` struck out, as someone might do by hand.
pub(crate) fn without_layout(document: &worldcodec::Document) -> String {
    fn strike(value: &mut Value) {
        match value {
            Value::Object(members) => {
                members.shift_remove("layout");
                members.values_mut().for_each(strike);
            }
            Value::Array(items) => items.iter_mut().for_each(strike),
            _ => {}
        }
    }
    let mut form = serde_json::from_str(&document.to_json()).expect("the codec writes valid JSON");
    strike(&mut form);
    form.to_string()
}
