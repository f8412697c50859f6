//! The parts of a model that nothing refers to, and that belong to it by their names alone.
//!
//! The patterns are those of real character and equipment files. [`Graph`](super::Graph) has them.

use std::collections::HashMap;

use super::{Edges, folded_name};
use crate::wld::{Body, Fragment};

/// For each name, its node in the graph.
type Nodes<'a> = HashMap<&'a [u8], usize>;

/// Adds the edges by name to those of the references.
pub(super) fn add(fragments: &[Fragment], needs: &mut Edges) {
    let mut is_referred_to = vec![false; fragments.len()];
    needs.iter().flatten().for_each(|&position| is_referred_to[position] = true);
    let names: Vec<_> = fragments.iter().map(folded_name).collect();
    let named = || names.iter().enumerate().filter_map(|(at, name)| Some((at, name.as_deref()?)));

    let (mut tracks, mut models) = (Nodes::new(), Nodes::new());
    for (position, name) in named() {
        let node = match (&fragments[position].body, name.strip_suffix(b"_ACTORDEF")) {
            (Body::Track(_), _) if is_referred_to[position] => tracks.entry(name),
            (Body::ActorDef(_), Some(tag @ [_, ..])) => models.entry(tag),
            _ => continue,
        };
        let node = *node.or_insert_with(|| {
            needs.push(Vec::new());
            needs.len() - 1
        });
        needs[position].push(node);
    }
    let longest_tag = models.keys().map(|tag| tag.len()).max().unwrap_or(0);
    for (position, name) in named().filter(|&(position, _)| !is_referred_to[position]) {
        let owner = match fragments[position].body {
            Body::Track(_) => after_code(name).and_then(|bone| {
                tracks.get(bone).or_else(|| model_of_track(bone, &models, longest_tag))
            }),
            Body::Material(_) => tag_of_skin(name).and_then(|tag| models.get(tag)),
            Body::Mesh(_) | Body::FloatMesh(_) => model_of_mesh(name, &models),
            _ => None,
        };
        if let Some(&owner) = owner {
            needs[owner].push(position);
        }
    }
}

/// `C05ELFPE_TRACK` gives `ELFPE_TRACK`.
fn after_code(name: &[u8]) -> Option<&[u8]> {
    match name {
        [b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Real animations have tracks for bones that their skeleton lacks, and a root such as
/// `C05C05_RHP_TRACK` or `O01_IT157_TRACK`.
fn model_of_track<'a>(bone: &[u8], models: &'a Nodes<'_>, longest_tag: usize) -> Option<&'a usize> {
    let bone = after_code(bone).unwrap_or(bone).strip_prefix(b"_").unwrap_or(bone);
    let splits_number = |len: usize| {
        bone[len - 1].is_ascii_digit() && bone.get(len).is_some_and(u8::is_ascii_digit)
    };
    let mut lengths = (1..=bone.len().min(longest_tag)).rev().filter(|&len| !splits_number(len));
    lengths.find_map(|len| models.get(&bone[..len]))
}

/// `ELFCH0101_MDF` gives `ELF`.
fn tag_of_skin(name: &[u8]) -> Option<&[u8]> {
    let (tag, part) = without_digits::<4>(name.strip_suffix(b"_MDF")?)?.split_last_chunk::<2>()?;
    part.iter().all(u8::is_ascii_alphabetic).then_some(tag)
}

/// `ELFHE01_DMSPRITEDEF` and `ELF01_DMSPRITEDEF` are `ELF`'s.
fn model_of_mesh<'a>(name: &[u8], models: &'a Nodes<'_>) -> Option<&'a usize> {
    let tag = without_digits::<2>(name.strip_suffix(b"_DMSPRITEDEF")?)?;
    models.get(tag).or_else(|| models.get(tag.strip_suffix(b"HE")?))
}

fn without_digits<const COUNT: usize>(name: &[u8]) -> Option<&[u8]> {
    let (start, digits) = name.split_last_chunk::<COUNT>()?;
    digits.iter().all(u8::is_ascii_digit).then_some(start)
}
