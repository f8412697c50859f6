//! Values for people to read: compact JSON, cut short, with a label for each reference.

use crate::tree::{Record, Reference, Value};

/// The most characters of a value that are shown.
const MAX_SHOWN: usize = 100;

/// How much of what two long strings start with alike is still shown.
const CONTEXT: usize = 20;

/// What an id leads to, if that is known.
pub(super) type Labeller<'a> = &'a dyn Fn(u32) -> Option<String>;

/// `without` names fields of `value` that its path says already.
pub(super) fn value(value: &Value<'_>, without: &[&str], label: Labeller<'_>) -> String {
    clipped(abridged(value, without, label, &mut { MAX_SHOWN }).to_string())
}

/// Two long strings, from just ahead of where they part.
pub(super) fn parting(old: &Value<'_>, new: &Value<'_>) -> Option<[String; 2]> {
    let (old, new) = (old.as_bytes()?, new.as_bytes()?);
    let alike = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let start = Some(alike).filter(|&alike| alike > MAX_SHOWN - 2 * CONTEXT)? - CONTEXT;
    Some([old, new].map(|text| format!("...{}", value(&text[start..].into(), &[], &|_| None))))
}

/// `x=32,y=48` or `model,id=3`: the keys that are words, and then those that are numbers.
pub(super) fn key(item: &Value<'_>) -> String {
    let Value::Record(record) = item else { return value(item, &[], &|_| None) };
    let mut keys: Vec<_> = record.meaning().filter(|(field, _)| field.is_key).collect();
    keys.sort_by_key(|(_, value)| matches!(value, Value::Integer(_)));
    let keys = keys.iter().map(|(field, value)| match value {
        Value::Integer(number) => format!("{}={number}", field.name),
        word => word.to_string().trim_matches('"').into(),
    });
    keys.collect::<Vec<_>>().join(",")
}

pub(super) fn order(keys: impl Iterator<Item = String>) -> String {
    clipped(format!("in the order {}", keys.take(MAX_SHOWN).collect::<Vec<_>>().join("; ")))
}

/// As much of a value as can be shown. Each part takes at least one character of `room`.
fn abridged<'a>(
    value: &Value<'a>,
    without: &[&str],
    label: Labeller<'_>,
    room: &mut usize,
) -> Value<'a> {
    let text = |bytes: &[u8]| Value::Text(bytes[..bytes.len().min(MAX_SHOWN)].to_vec().into());
    *room = room.saturating_sub(usize::from(!value.is_absent()));
    match value {
        Value::Reference(Reference::Id(id)) => match label(*id) {
            Some(label) => text(&label.chars().map(|it| it as u8).collect::<Vec<_>>()),
            None => value.clone(),
        },
        Value::List(list) => list
            .iter()
            .map_while(|it| (*room > 0).then(|| abridged(&it, &[], label, room)))
            .collect(),
        Value::Record(record) => {
            let fields = record.fields().map(|(field, value)| {
                let is_shown = *room > 0 && !without.contains(&field.name);
                is_shown.then(|| abridged(&value, &[], label, room)).into()
            });
            Record::new(record.schema(), fields).into()
        }
        _ => value.as_bytes().map_or_else(|| value.clone(), text),
    }
}

fn clipped(text: String) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::Tree;
    use crate::wdl::Extent;

    #[test]
    fn no_more_of_a_value_is_copied_than_there_is_room_for() {
        let cut = |value, mut room| abridged(&value, &[], &|_| None, &mut room).to_string();
        assert_eq!(cut(Value::from_iter(0..1000), 4), "[0,1,2]");
        assert_eq!(cut(Extent::default().tree().detach(), 4), r#"{"bounds":{"min":[0.0]}}"#);
    }
}
