//! The animations that one character borrows from another.
//!
//! Where a character lacks a track, the game asks again with another character's three letters, by
//! a table of its own. Three of its rows are public. For the rest, a character that cannot even walk
//! is taken to borrow from any other whose tracks fit its bones.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::binding::{after_code, bone_names};
use super::folded_name;
use crate::wld::{Body, Fragment};

type Tag = [u8; 3];

const WALK: &[u8] = b"L01";

/// What a skeleton borrows.
#[cfg_attr(not(feature = "storage"), expect(dead_code, reason = "only `copy_models` names them"))]
pub(super) struct Loan {
    pub(super) borrower: Tag,
    /// The one that the game's table is known to give.
    pub(super) known_lender: Option<Tag>,
    /// Those whose tracks these are.
    pub(super) lenders: BTreeSet<Tag>,
    /// By position.
    pub(super) tracks: Vec<usize>,
}

/// The codes of a bone's tracks, each with its position.
type Tracks = Vec<(Vec<u8>, usize)>;

/// A file's animation tracks, by the bone without its tag, and then by that tag.
pub(super) struct Animations(HashMap<Vec<u8>, BTreeMap<Tag, Tracks>>);

impl Animations {
    pub(super) fn of(fragments: &[Fragment]) -> Self {
        let mut by_bone = HashMap::<_, BTreeMap<_, Tracks>>::new();
        for (position, fragment) in fragments.iter().enumerate() {
            let name =
                matches!(fragment.body, Body::Track(_)).then(|| folded_name(fragment)).flatten();
            let Some(name) = name.as_deref().and_then(|it| it.strip_suffix(b"_TRACK")) else {
                continue;
            };
            for rest in after_code(name) {
                let Some((tag, bone)) = rest.split_first_chunk() else { continue };
                let code = name[..name.len() - rest.len()].into();
                by_bone
                    .entry(bone.into())
                    .or_default()
                    .entry(*tag)
                    .or_default()
                    .push((code, position));
            }
        }
        Self(by_bone)
    }

    /// `None` for anything but the skeleton of a character that borrows.
    pub(super) fn loan(&self, skeleton: &Fragment) -> Option<Loan> {
        let borrower: Tag = folded_name(skeleton)?.strip_suffix(b"_HS_DEF")?.try_into().ok()?;
        // Equipment is called `IT4` and the like.
        borrower.iter().all(u8::is_ascii_alphabetic).then_some(())?;
        let bones =
            bone_names(skeleton).filter_map(|it| Some(it.strip_prefix(&borrower)?.to_vec()));
        let bones: BTreeSet<_> = bones.collect();
        let known_lender = match &borrower {
            b"HUM" => Some(*b"ELM"),
            b"GNM" => Some(*b"DWM"),
            b"ERM" if bones.contains(&b"TUNIC_POINT"[..]) => Some(*b"HUM"),
            _ => None,
        };
        let by_tag = || bones.iter().filter_map(|bone| self.0.get(bone));
        let mut own = by_tag().filter_map(|tags| tags.get(&borrower)).flatten();
        let lenders = match known_lender {
            Some(lender) if by_tag().any(|tags| tags.contains_key(&lender)) => [lender].into(),
            // It has what it needs, or the lender is in another file.
            _ if own.any(|(code, _)| code.starts_with(WALK)) => return None,
            Some(_) => BTreeSet::new(),
            None => self.fitting(&bones, borrower),
        };
        let mut tracks = Vec::new();
        for tags in by_tag() {
            let has: HashSet<_> =
                tags.get(&borrower).into_iter().flatten().map(|it| &it.0).collect();
            let lent = lenders.iter().filter_map(|lender| tags.get(lender)).flatten();
            tracks.extend(
                lent.filter(|(code, _)| !has.contains(code)).map(|&(_, position)| position),
            );
        }
        Some(Loan { borrower, known_lender, lenders, tracks })
    }

    /// The others that animate three in four of these bones. The root and the points that hold
    /// equipment do not count: real lenders often have no track for them.
    fn fitting(&self, bones: &BTreeSet<Vec<u8>>, borrower: Tag) -> BTreeSet<Tag> {
        let moving = || bones.iter().filter(|bone| !bone.is_empty() && !bone.ends_with(b"_POINT"));
        let mut counts = BTreeMap::<Tag, usize>::new();
        for tag in moving().filter_map(|bone| self.0.get(bone)).flat_map(BTreeMap::keys) {
            *counts.entry(*tag).or_default() += 1;
        }
        let needed = (3 * moving().count()).div_ceil(4);
        counts.retain(|&tag, &mut count| tag != borrower && count >= needed);
        counts.into_keys().collect()
    }
}
