//! The parts of a model that nothing refers to, and that belong to it by their names alone.
//!
//! The patterns are those of real character and equipment files. [`Graph`](super::Graph) has them.

use std::collections::HashMap;

use super::{Edges, folded_name};
use crate::wld::{Body, Fragment, Skeleton};

/// For each name, its node in the graph.
type Nodes = HashMap<Vec<u8>, usize>;

/// Adds the edges by name to those of the references.
pub(super) fn add(fragments: &[Fragment], needs: &mut Edges) {
    let mut is_referred_to = vec![false; fragments.len()];
    needs.iter().flatten().for_each(|&position| is_referred_to[position] = true);
    let names: Vec<_> = fragments.iter().map(folded_name).collect();
    let named = || names.iter().enumerate().filter_map(|(at, name)| Some((at, name.as_deref()?)));

    let (mut tracks, mut models) = (Nodes::new(), Nodes::new());
    for (position, name) in named() {
        match (&fragments[position].body, name.strip_suffix(b"_ACTORDEF")) {
            (Body::Track(_), _) if is_referred_to[position] => {
                link(needs, position, &mut tracks, name)
            }
            (Body::ActorDef(_), Some(tag @ [_, ..])) => link(needs, position, &mut models, tag),
            _ => {}
        }
    }
    // The game goes by the bone's name, which in some tools' files is not that of its track.
    for (position, fragment) in fragments.iter().enumerate() {
        for bone in bone_names(fragment) {
            link(needs, position, &mut tracks, &[&bone[..], b"_TRACK"].concat());
        }
    }
    let longest_tag = models.keys().map(|tag| tag.len()).max().unwrap_or(0);
    for (position, name) in named().filter(|&(position, _)| !is_referred_to[position]) {
        let owners = match fragments[position].body {
            Body::Track(_) => {
                let exact: Vec<_> = after_code(name).filter_map(|bone| tracks.get(bone)).collect();
                let by_tag =
                    || after_code(name).find_map(|it| model_of_track(it, &models, longest_tag));
                if exact.is_empty() { Vec::from_iter(by_tag()) } else { exact }
            }
            Body::Material(_) => Vec::from_iter(tag_of_skin(name).and_then(|tag| models.get(tag))),
            Body::Mesh(_) | Body::FloatMesh(_) => Vec::from_iter(model_of_mesh(name, &models)),
            _ => continue,
        };
        owners.into_iter().for_each(|&owner| needs[owner].push(position));
    }
}

/// Makes the fragment at `position` need the node of this name.
fn link(needs: &mut Edges, position: usize, nodes: &mut Nodes, name: &[u8]) {
    let node = *nodes.entry(name.into()).or_insert_with(|| {
        needs.push(Vec::new());
        needs.len() - 1
    });
    needs[position].push(node);
}

/// For a skeleton: `ELFPE` for its bone `ELFPE_DAG`, in capitals.
pub(super) fn bone_names(fragment: &Fragment) -> impl Iterator<Item = Vec<u8>> {
    let bones = fragment.body.get::<Skeleton>().into_iter().flat_map(|it| &it.bones);
    bones.filter_map(|it| {
        Some(it.name.as_bytes()?.to_ascii_uppercase().strip_suffix(b"_DAG")?.into())
    })
}

/// What may follow the code in the name of an animation's track. `C05ELFPE_TRACK` gives
/// `ELFPE_TRACK`. A Luclin model's codes have a letter more, so `C05AELFPE_TRACK` may give that too.
pub(super) fn after_code(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let rest = match name {
        [b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', rest @ ..] => Some(rest),
        _ => None,
    };
    let after_letter = rest.filter(|rest| matches!(rest, [b'A'..=b'H', ..])).map(|rest| &rest[1..]);
    rest.into_iter().chain(after_letter)
}

/// Real animations have tracks for bones that their skeleton lacks, and a root such as
/// `C05C05_RHP_TRACK`, `C01AC01A_HUM_TRACK` or `O01_IT157_TRACK`.
fn model_of_track<'a>(bone: &[u8], models: &'a Nodes, longest_tag: usize) -> Option<&'a usize> {
    let bone = after_code(bone).chain([bone]).find_map(|it| it.strip_prefix(b"_")).unwrap_or(bone);
    let splits_number = |len: usize| {
        bone[len - 1].is_ascii_digit() && bone.get(len).is_some_and(u8::is_ascii_digit)
    };
    let mut lengths = (1..=bone.len().min(longest_tag)).rev().filter(|&len| !splits_number(len));
    lengths.find_map(|len| models.get(&bone[..len]))
}

/// `ELFCH0101_MDF` gives `ELF`.
pub(super) fn tag_of_skin(name: &[u8]) -> Option<&[u8]> {
    let (tag, part) = without_digits::<4>(name.strip_suffix(b"_MDF")?)?.split_last_chunk::<2>()?;
    part.iter().all(u8::is_ascii_alphabetic).then_some(tag)
}

/// `ELFHE01_DMSPRITEDEF` and `ELF01_DMSPRITEDEF` are `ELF`'s.
fn model_of_mesh<'a>(name: &[u8], models: &'a Nodes) -> Option<&'a usize> {
    let tag = without_digits::<2>(name.strip_suffix(b"_DMSPRITEDEF")?)?;
    models.get(tag).or_else(|| models.get(tag.strip_suffix(b"HE")?))
}

fn without_digits<const COUNT: usize>(name: &[u8]) -> Option<&[u8]> {
    let (start, digits) = name.split_last_chunk::<COUNT>()?;
    digits.iter().all(u8::is_ascii_digit).then_some(start)
}
