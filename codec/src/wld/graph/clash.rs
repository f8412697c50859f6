//! The names that a copy may not bring into a file.

use std::cell::{LazyCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::binding::tag_of_skin;
use super::folded_name;
use crate::Name;
use crate::core::error::{Advice, Result, error};
use crate::core::plural::counted_as;
use crate::tree::{Reference, Tree, Type, Value};
use crate::wld::{Body, FileName, Fragment, FragmentId, Wld};

/// The new name of each of `originals` that has the name of something else in the target.
pub(super) fn renamed(
    originals: &[&Fragment],
    asked: &[FragmentId],
    [source, target]: [&Wld; 2],
) -> Result<HashMap<FragmentId, Name>> {
    let key = |fragment: &Fragment| Some((fragment.body.tag(), folded_name(fragment)?));
    let bearers = target.fragments.iter().rev().filter_map(|it| Some((key(it)?, it)));
    let first_bearers: HashMap<_, _> = bearers.collect();
    let likeness = Likeness { source, target, known: RefCell::default() };
    let clashes = originals.iter().copied().filter(|original| {
        let bearer = key(original).and_then(|key| first_bearers.get(&key));
        bearer.is_some_and(|bearer| !likeness.holds(original, bearer))
    });
    let (renaming, mut names) = (LazyCell::new(|| Renaming::of(source, [target])), HashMap::new());
    let is_stuck = |it: &&Fragment| match renaming.name_for(it).filter(|_| !asked.contains(&it.id))
    {
        Some(name) => names.insert(it.id, name).is_some(),
        None => true,
    };
    let clashes: Vec<_> = clashes.filter(is_stuck).collect();
    // A model comes after its parts, and says most.
    let model = clashes.iter().find(|it| matches!(it.body, Body::ActorDef(_)));
    let Some(clash) = model.or(clashes.last()) else { return Ok(names) };
    let others = match clashes.len() - 1 {
        0 => String::new(),
        count => format!(", and {}", counted_as(count, "other name clashes", "other names clash")),
    };
    let (kind, name) = (clash.body.type_name(), clash.name().cloned().unwrap_or_default());
    let is_by_name = rank(clash).is_some() || matches!(clash.body, Body::Track(_));
    let which = if is_by_name { "a different" } else { "the" };
    let error = error!(Refused, "the target already has {which} {kind} {name:?}{others}");
    Err(match model {
        Some(_) => error.advising(Advice::ReplaceModel),
        None if is_by_name => error.adding(
            "it is found by that name, so take the target's out, or copy into another file",
        ),
        None => error.adding("rename one"),
    })
}

/// Other names for the textures, materials and particles of a file that nothing finds by name.
pub(crate) struct Renaming {
    /// Those of all the files, in capitals.
    taken: HashSet<Vec<u8>>,
    /// Those of the file's models, and those that its references give.
    sought: HashSet<Vec<u8>>,
}

impl Renaming {
    pub(crate) fn of<'a>(wld: &'a Wld, others: impl IntoIterator<Item = &'a Wld>) -> Self {
        let all = others.into_iter().chain([wld]).flat_map(Wld::fragments);
        let models = wld.fragments.iter().filter(|it| matches!(it.body, Body::ActorDef(_)));
        let mut sought = HashSet::from_iter(models.filter_map(folded_name));
        for fragment in wld.fragments.iter() {
            fragment.tree().walk_where(Type::may_refer, |_, _, value| {
                if let Value::Reference(Reference::Name(name)) = value {
                    sought.extend(name.as_bytes().map(<[u8]>::to_ascii_uppercase));
                }
            });
        }
        Self { taken: all.filter_map(folded_name).collect(), sought }
    }

    /// `2_FUR_MDF` for `FUR_MDF`: the game keeps only the start of a long name.
    pub(crate) fn name_for(&self, fragment: &Fragment) -> Option<Name> {
        let name = folded_name(fragment)
            .filter(|it| rank(fragment).is_some() && !self.sought.contains(it))?;
        let is_a_skin = |tag: &[u8]| {
            name.starts_with(b"CLK") || self.sought.contains(&[tag, b"_ACTORDEF"].concat())
        };
        let mut names = (2..).map(|number| [format!("{number}_").as_bytes(), &name].concat());
        let free = names.find(|it| !self.taken.contains(it))?;
        (!tag_of_skin(&name).is_some_and(is_a_skin)).then(|| free[..].into())
    }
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

    /// That one, if the two have the same frames.
    pub(super) fn alike(&self, position: usize) -> Option<FragmentId> {
        let Self { source, target, .. } = self;
        let same_frames = |theirs, ours| {
            let pair = source.get(FragmentId(theirs)).zip(target.get(FragmentId(ours)));
            pair.is_some_and(|(a, b)| {
                in_capitals(a).tree().means(&in_capitals(b).tree(), &|_, _| false)
            })
        };
        let (own, bearer) = self.pair(position)?;
        in_capitals(own)
            .tree()
            .means(&in_capitals(bearer).tree(), &same_frames)
            .then_some(bearer.id)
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
