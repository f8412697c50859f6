//! Makes one list or string of an ordinary file long, and the rest of the file agree with it.

use worldcodec::tree::{Path, Step, Tree, Type, Value};
use worldcodec::{Document, Name};

use super::whole::whole;
use super::{scn, wdl};
use crate::site::{Site, each_site, width};

/// Passes 2^7 and 2^8.
pub(crate) const LONG: usize = 300;
/// Passes 2^15, and the longest real list that 16 bits count.
pub(crate) const GIANT_OF_16_BITS: usize = 40_002;
/// Passes 2^16, and so do the indices of its last few items.
pub(crate) const GIANT: usize = 65_542;

/// The list or string that a field is, and the first in it if that is one too. Each comes with what
/// its name has beyond the field's.
pub(crate) fn stretchable<'a>(site: &Site<'_, 'a>) -> Vec<(&'static str, Path, Value<'a>)> {
    let is_one = |ty: &Type, value: &Value<'_>| match ty {
        Type::List { len: None, .. } => value.as_list().is_some_and(|it| !it.is_empty()),
        _ => matches!(ty, Type::Text) && !value.is_absent(),
    };
    let (ty, path, mut found) = (site.field.ty(), Path::from(site.path), Vec::new());
    if is_one(ty, site.value) {
        let first = ty.item().zip(site.value.as_list().and_then(|it| it.get(0)));
        found.extend(
            first.filter(|(ty, it)| is_one(ty, it)).map(|(_, it)| ("[]", path.join(0), it)),
        );
        found.push(("", path, site.value.clone()));
    }
    found
}

/// How many bits the file has for the length of a list or a string.
pub(crate) fn count_width(site: &Site<'_, '_>) -> u32 {
    let declared = site.record.schema().declaration();
    let own = declared.iter().find(|it| it.name == site.field.name());
    match (own, site.name) {
        // The count of these is handed down, or is a part of the string.
        (_, "fragments[vertex_animation].frames[].positions") => 16,
        (Some(own), _) if own.type_text.contains("FileName") => 16,
        (Some(own), _) => declared
            .iter()
            .find(|it| it.name == own.len_text)
            .and_then(|it| width(it.ty))
            .unwrap_or(32),
        (None, _) => 32,
    }
}

/// The file with `len` items or characters at `path`.
pub(crate) fn stretched(document: &Document, path: &Path, len: usize) -> Option<Document> {
    let mut changed = document.clone();
    for path in in_step(document, path) {
        let value = document.tree().get(&path).ok()?;
        let longer = match (&value, value.as_bytes()) {
            (Value::List(list), _) => {
                Vec::from_iter(list.iter()).into_iter().cycle().take(len).collect()
            }
            (_, Some(text)) => {
                let letters = (b'A'..=b'Z').cycle().take(len.saturating_sub(text.len()));
                Value::Text(letters.chain(text.iter().copied()).collect::<Vec<_>>().into())
            }
            _ => continue,
        };
        changed.set_at(&path, longer).ok()?;
    }
    Some(match changed {
        Document::Wld(wld) => whole(wld).into(),
        Document::Scn(scene) => scn::grown(scene).into(),
        Document::Wdl(mut map) => {
            for (index, path) in map.wmo_paths.iter_mut().enumerate().skip(2) {
                *path = Name::from(&*format!("{index:x}.wmo"));
            }
            wdl::link(&mut map);
            map.reset_layout();
            map.into()
        }
        other => other,
    })
}

/// The lists that share their count with the one at `path`: its neighbours, or if the count is
/// handed down, those of the records beside its own.
fn in_step(document: &Document, path: &Path) -> Vec<Path> {
    let (tree, mut all) = (document.tree(), vec![path.clone()]);
    let Some((Step::Field(own), owner)) = path.split_last() else { return all };
    let Ok(Value::Record(record)) = tree.get(owner) else { return all };
    let declared = record.schema().declaration();
    let count = declared.iter().find(|it| it.name == *own).map_or("", |it| it.len_text);
    if count.is_empty() {
        return all;
    }
    let is_handed_down = declared.iter().all(|it| !count.contains(it.name));
    each_site(&tree, |site| {
        let is_near = match is_handed_down {
            true => site.path.get(..2) == path.get(..2) && site.field.name() == *own,
            false => site.path[..site.path.len() - 1] == *owner,
        };
        let declared = site.record.schema().declaration();
        if is_near
            && site.path != &path[..]
            && declared.iter().any(|it| it.name == site.field.name() && it.len_text == count)
        {
            all.push(site.path.into());
        }
    });
    all
}
