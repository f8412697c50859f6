//! Which archives belong to one zone, by their names in lower case.

use std::collections::BTreeMap;
use std::ops::Bound;

use crate::storage::kind::FileKind;

/// What an archive, a folder or a WLD is to its zone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// `zone`.
    Zone,
    /// `zone_obj`.
    Models,
    /// `zone_2_obj` or `zone_obj2`.
    MoreModels,
}

impl Part {
    /// The zone that `name` belongs to, and what it is there.
    pub(crate) fn of(name: &str) -> (&str, Self) {
        let (stem, is_digit) = (stem(name), |it: char| it.is_ascii_digit());
        let Some(start) = stem.trim_end_matches(is_digit).strip_suffix("_obj") else {
            return (stem, Self::Zone);
        };
        let zone = start.trim_end_matches(is_digit).strip_suffix('_').unwrap_or(start);
        (
            zone,
            if stem.len() == zone.len() + "_obj".len() { Self::Models } else { Self::MoreModels },
        )
    }
}

/// Without the extension of an archive or a world file. A folder may have one or not.
pub(super) fn stem(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|_| FileKind::of_name(name).is_some())
        .map_or(name, |(stem, _)| stem)
}

/// Whether a WLD has the name of a zone, and not that of a zone's part or of characters.
pub(crate) fn is_zone_file(name: &str) -> bool {
    let (zone, part) = Part::of(name);
    part == Part::Zone && !matches!(zone, "objects" | "lights") && !zone.contains("_chr")
}

/// The other archives and folders of the zone of `own`, among its `siblings`.
///
/// Where an archive lies beside the folder that it was extracted to, only the like of `own` counts.
pub(crate) fn companions<'a, T>(
    own: &str,
    siblings: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (Part, &'a str, &'a T)> + use<'a, T> {
    let (zone, mut by_stem) = (Part::of(own).0, BTreeMap::new());
    let from_zone = siblings.range::<str, _>((Bound::Included(zone), Bound::Unbounded));
    for (name, sibling) in from_zone.take_while(|(name, _)| name.starts_with(zone)) {
        let ((their_zone, part), kind) = (Part::of(name), FileKind::of_name(name));
        if their_zone == zone
            && stem(name) != stem(own)
            && matches!(kind, None | Some(FileKind::Pfs))
            && (kind == FileKind::of_name(own) || !by_stem.contains_key(stem(name)))
        {
            by_stem.insert(stem(name), (part, name.as_str(), sibling));
        }
    }
    by_stem.into_values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_companion_is_another_archive_or_folder_of_the_zone_and_like_its_seeker_if_it_can_be() {
        let names =
            "glen glen.s3d glen_2_obj glen_2_obj.wld glen_chr.s3d glen_obj glen_obj.s3d glenn_obj";
        let siblings = names.split(' ').map(|name| (name.into(), name)).collect();
        let of = |own| Vec::from_iter(companions(own, &siblings).map(|(.., name)| *name)).join(" ");
        assert_eq!(of("glen.s3d"), "glen_2_obj glen_obj.s3d");
        assert_eq!(of("glen"), "glen_2_obj glen_obj");
    }
}
