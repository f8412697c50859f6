//! The names that a copy may not bring into a file.

use std::cell::RefCell;
use std::collections::HashMap;

use super::folded_name;
use crate::core::error::{Advice, Result, error};
use crate::core::plural::counted_as;
use crate::tree::Tree;
use crate::wld::{Body, FileName, Fragment, FragmentId, Wld};

pub(super) fn check(originals: &[&Fragment], source: &Wld, target: &Wld) -> Result<()> {
    let key = |fragment: &Fragment| Some((fragment.body.tag(), folded_name(fragment)?));
    let bearers = target.fragments.iter().rev().filter_map(|it| Some((key(it)?, it)));
    let first_bearers: HashMap<_, _> = bearers.collect();
    let likeness = Likeness { source, target, known: RefCell::default() };
    let clashes = originals.iter().filter(|original| {
        let bearer = key(original).and_then(|key| first_bearers.get(&key));
        bearer.is_some_and(|bearer| !likeness.holds(original, bearer))
    });
    let clashes: Vec<_> = clashes.collect();
    // A model comes after its parts, and says most.
    let model = clashes.iter().find(|it| matches!(it.body, Body::ActorDef(_)));
    let Some(clash) = model.or(clashes.last()) else { return Ok(()) };
    let others = match clashes.len() - 1 {
        0 => String::new(),
        count => format!(", and {}", counted_as(count, "other name clashes", "other names clash")),
    };
    let (kind, name) = (clash.body.type_name(), clash.name().cloned().unwrap_or_default());
    let which = if rank(clash).is_some() { "a different" } else { "the" };
    let error = error!(Refused, "the target already has {which} {kind} {name:?}{others}");
    Err(match model {
        Some(_) => error.advising(Advice::ReplaceModel),
        None => error.adding("rename one"),
    })
}

/// The tracks of a target by name, to hold those of a source against.
pub(super) struct Tracks<'a> {
    source: &'a Wld,
    target: &'a Wld,
    bearers: HashMap<Vec<u8>, &'a Fragment>,
}

impl<'a> Tracks<'a> {
    pub(super) fn of(source: &'a Wld, target: &'a Wld) -> Self {
        let tracks = target.fragments.iter().rev().filter(|it| matches!(it.body, Body::Track(_)));
        let bearers = tracks.filter_map(|it| Some((folded_name(it)?, it))).collect();
        Self { source, target, bearers }
    }

    /// Whether the source has a track at `position`, and the target one of its name.
    pub(super) fn has_namesake(&self, position: usize) -> bool {
        self.pair(position).is_some()
    }

    /// The same, and the two have the same frames.
    pub(super) fn has_alike(&self, position: usize) -> bool {
        let Self { source, target, .. } = self;
        let same_frames = |theirs, ours| {
            let pair = source.get(FragmentId(theirs)).zip(target.get(FragmentId(ours)));
            pair.is_some_and(|(a, b)| {
                in_capitals(a).tree().means(&in_capitals(b).tree(), &|_, _| false)
            })
        };
        self.pair(position)
            .is_some_and(|(a, b)| in_capitals(a).tree().means(&in_capitals(b).tree(), &same_frames))
    }

    fn pair(&self, position: usize) -> Option<(&Fragment, &Fragment)> {
        let track = Some(&self.source.fragments[position])
            .filter(|it| matches!(it.body, Body::Track(_)))?;
        Some((track, self.bearers.get(&folded_name(track)?)?))
    }
}

/// For the types that real files repeat or share among models, their place from the bitmap up.
fn rank(fragment: &Fragment) -> Option<u8> {
    Some(match fragment.body {
        Body::BitmapInfo(_) => 0,
        Body::SimpleSpriteDef(_) => 1,
        Body::SimpleSprite(_) => 2,
        Body::Material(_) => 3,
        Body::MaterialPalette(_) => 4,
        Body::BlitSpriteDef(_) => 5,
        Body::ParticleCloud(_) => 6,
        _ => return None,
    })
}

struct Likeness<'a> {
    source: &'a Wld,
    target: &'a Wld,
    /// Many fragments may lead to one large one.
    known: RefCell<HashMap<(FragmentId, FragmentId), bool>>,
}

impl Likeness<'_> {
    fn holds(&self, original: &Fragment, bearer: &Fragment) -> bool {
        let pair = (original.id, bearer.id);
        let known = self.known.borrow().get(&pair).copied();
        known.unwrap_or_else(|| {
            let holds = rank(original).is_some() && self.compare(original, bearer);
            self.known.borrow_mut().insert(pair, holds);
            holds
        })
    }

    fn compare(&self, original: &Fragment, bearer: &Fragment) -> bool {
        // Only ever going down a rank, it ends whatever loops a file has.
        let leads_to_alike = |theirs, ours| {
            let targets =
                self.source.get(FragmentId(theirs)).zip(self.target.get(FragmentId(ours)));
            targets.is_some_and(|(theirs, ours)| {
                rank(theirs) < rank(original) && self.holds(theirs, ours)
            })
        };
        in_capitals(original).tree().means(&in_capitals(bearer).tree(), &leads_to_alike)
    }
}

fn in_capitals(fragment: &Fragment) -> Fragment {
    let mut folded = fragment.clone();
    if let Some((name, text)) = folded.body.name_mut().zip(folded_name(fragment)) {
        *name = text.as_slice().into();
    }
    if let Body::BitmapInfo(bitmap) = &mut folded.body {
        let raise = |file: &mut FileName| file.text = file.text.to_ascii_uppercase()[..].into();
        bitmap.files.iter_mut().for_each(raise);
    }
    folded
}
