//! The law of edits by path.

use worldcodec::Document;
use worldcodec::tree::{Path, Record, Step, Tree, Type, Value};

/// **lists**: inserting or removing an item by its path changes that list alone, and what is then
/// written has the right counts. One that fails changes nothing. `choice` picks the list, the item
/// and the edit.
pub fn lists(document: &Document, choice: usize) {
    let (tree, mut paths) = (document.tree(), Vec::new());
    let mut note = |path: &[Step], record: &Record<'_>| {
        for (field, value) in record.meaning() {
            let has_items = value.as_list().is_some_and(|list| !list.is_empty());
            if has_items && matches!(field.ty(), Type::List { len: None, .. }) {
                paths.push(Path::from(path).join(field.name()));
            }
        }
    };
    tree.as_record().into_iter().for_each(|root| note(&[], root));
    tree.walk_records(note);
    let Some(path) = paths.get(choice / 2 % paths.len().max(1)) else { return };
    let list = tree.get(path).expect("the walk found it");
    let mut items: Vec<_> = list.as_list().into_iter().flat_map(|list| list.iter()).collect();
    let (choice, is_removal) = (choice / 2 / paths.len(), choice.is_multiple_of(2));
    let (index, len) = (choice % (items.len() + 2), items.len());

    let mut changed = document.clone();
    let outcome = match is_removal {
        true => changed.remove_at(&path.join(index)),
        false => changed.insert_at(&path.join(index), items[choice / 7 % len].clone()),
    };
    // Tiles are the one list in which an item cannot stand twice.
    let is_refused = index >= len + usize::from(!is_removal) || (!is_removal && is_of_tiles(path));
    assert_eq!(outcome.is_err(), is_refused, "{path}[{index}] of {len}: {outcome:?}");
    if is_refused {
        return assert!(
            changed.encode().ok() == document.encode().ok(),
            "a refusal changed {path}"
        );
    }
    match is_removal {
        true => drop(items.remove(index)),
        false => items.insert(index, items[choice / 7 % len].clone()),
    }
    let expected: Value<'_> = items.into_iter().collect();
    assert!(changed.tree().get(path).is_ok_and(|it| it == expected), "{path} has other items");
    super::values(&changed);
    changed.set_at(path, list.clone()).expect("the list was there before");
    assert!(changed == *document, "changing {path} changed something else");
}

fn is_of_tiles(path: &Path) -> bool {
    path[..] == [Step::Field("tiles")]
}
