//! What a copy would share with the rest of its target's zone: textures, and names.
//!
//! The game loads a zone's files together, and the first holder of a name keeps it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Copied;
use crate::core::error::{Result, error};
use crate::everquest::site::Site;
use crate::storage::Notice;
use crate::storage::context::Context;
use crate::tree::Tree;
use crate::wld::{BitmapInfo, Body, Fragment, Renaming, Wld};
use crate::{Name, Transaction};

pub(super) fn textures(fragments: &[Fragment]) -> BTreeSet<String> {
    let bitmaps = fragments.iter().filter_map(|it| it.body.get::<BitmapInfo>());
    bitmaps.flat_map(BitmapInfo::textures).filter(|name| !name.is_empty()).collect()
}

/// Brings the textures that are `needed` beside the target. One of the target's own gives way only
/// if it is among those that the target's WLD has `given_up`, and no other WLD names it.
pub(super) fn bring_textures(
    change: &mut Transaction,
    [source, target]: [&Site; 2],
    [needed, mut given_up]: [BTreeSet<String>; 2],
    copied: &mut Copied,
) -> Result<()> {
    if !given_up.is_disjoint(&needed) {
        for (_, other) in other_wlds(change, target, true)? {
            given_up = &given_up - &textures(other.fragments());
        }
    }
    for name in needed {
        let theirs = source.texture(&name)?;
        let own = match target.texture(&name) {
            // A texture that cannot be read can still be replaced.
            Err(_) if given_up.contains(&name) && target.bundle.has(&name) => Some(Vec::new()),
            own => own?,
        };
        match (theirs, own) {
            (Some(theirs), Some(own)) if theirs == own && target.bundle.has(&name) => {}
            (Some(theirs), own)
                if own.as_ref().is_none_or(|own| *own == theirs) || given_up.contains(&name) =>
            {
                change.put(&target.beside(&name)?, &theirs)?;
                copied.added_textures.push(name);
            }
            (Some(_), _) => copied.kept_textures.push(name),
            (None, None) => copied.missing_textures.push(name),
            (None, Some(_)) => {}
        }
    }
    if !copied.kept_textures.is_empty() {
        let names = copied.kept_textures.join(", ");
        let error =
            error!(Refused, "the target's zone already has a different {names}, which stays");
        change.object(error.about(&target.wld));
    }
    if !copied.missing_textures.is_empty() {
        let names = copied.missing_textures.join(", ");
        if source.bundle.keeps_textures() {
            change.object(
                error!(Refused, "neither the source nor the target has {names}").about(&target.wld),
            );
        } else {
            let warning =
                format!("{}: not found beside the source, so not copied: {names}", target.wld);
            change.tell(Notice::Warning(warning));
        }
    }
    Ok(())
}

/// Finds each of the fragments of `wld` from `first` on that would stand in for another file's, or be
/// hidden by it: a model of the same name, or a material of that name and another look. It gets
/// another name if it may, and is an objection if not.
pub(super) fn settle_names(
    change: &mut Transaction,
    target: &Site,
    wld: &mut Wld,
    first: usize,
) -> Result<()> {
    let others = other_wlds(change, target, false)?;
    let renaming = Renaming::of(wld, others.iter().map(|it| &it.1));
    for (file, other) in &others {
        let (theirs, copies) =
            (looks(other, other.fragments()), looks(wld, &wld.fragments()[first..]));
        let clashes = copies
            .into_iter()
            .filter(|(name, look)| theirs.get(name).is_some_and(|it| look.is_none() || it != look));
        let (clashes, mut stuck) =
            (HashSet::<_>::from_iter(clashes.map(|it| it.0.clone())), BTreeSet::new());
        for copy in &mut wld.fragments_mut()[first..] {
            let Some(name) = copy.name().filter(|it| clashes.contains(*it)) else { continue };
            match renaming.name_for(copy) {
                Some(new) => copy.set_at("name", new)?,
                None => _ = stuck.insert(name.to_string()),
            }
        }
        if let Some(name) = stuck.first() {
            let why = "and the game would show one of the two for both";
            change.object(error!(Refused, "{file} has its own {name}, {why}").about(&target.wld));
        }
    }
    Ok(())
}

/// A material's way of drawing and its textures. `None` for a model.
type Look = Option<(u32, Vec<String>)>;

fn looks<'a>(wld: &Wld, fragments: &'a [Fragment]) -> HashMap<&'a Name, Look> {
    let look = |fragment: &'a Fragment| match &fragment.body {
        Body::ActorDef(model) => Some((&model.name, None)),
        Body::Material(material) => {
            let sprite = wld.resolve(&material.sprite).and_then(|it| wld.resolve(&it.definition));
            let bitmaps =
                sprite.into_iter().flat_map(|it| &it.frames).filter_map(|it| wld.resolve(it));
            let textures = bitmaps.flat_map(BitmapInfo::textures).collect();
            Some((&material.name, Some((material.render_method, textures))))
        }
        _ => None,
    };
    fragments.iter().rev().filter_map(look).filter(|(name, _)| name.as_bytes().is_some()).collect()
}

/// One that cannot be read is an objection, since nothing can be told of what it shares.
fn other_wlds(
    change: &mut Transaction,
    site: &Site,
    of_any_zone: bool,
) -> Result<Vec<(String, Wld)>> {
    let mut wlds = Vec::new();
    for (bundle, name) in site.other_wlds(of_any_zone)? {
        let decoded =
            bundle.read(name).and_then(|it| Wld::decode_with(&it, &change.read_options()));
        match decoded.about(format_args!("{name}, which the zone loads too")) {
            Ok(wld) => wlds.push((name.into(), wld)),
            Err(error) => change.object(error),
        }
    }
    Ok(wlds)
}
