//! A file as a graph, and the edits that stand on it.

mod binding;
mod borrowing;
mod clash;
mod copy;
mod remove;

use std::cell::LazyCell;

use self::borrowing::{Animations, Loan};
#[cfg(feature = "storage")]
pub(crate) use self::clash::Renaming;
use super::{Body, Fragment, FragmentId, Wld};
use crate::tree::{Reference, Tree, Type, Value};

/// What each fragment of a file needs, and what uses it. [`Wld::graph`] makes it.
///
/// A fragment needs whatever its references lead to, as [`Wld::follow`] finds it. It also needs the
/// fragments that nothing refers to and that the game finds from it by name, in any letter case.
/// `TAG` is the name of an [`ActorDef`](super::ActorDef) without its ending `_ACTORDEF`, and `CODE`
/// is a letter and two digits, such as `C05`, to which Luclin's models add a letter from A to H.
///
/// | Found by name | Named | Needed by |
/// |---|---|---|
/// | A `Track` of an animation | `CODE`, then the name of a `Track` that something refers to, or of a bone with `_TRACK` for `_DAG` | Each such track, and that bone's skeleton |
/// | Any other `Track` | `CODE`, perhaps `_` or `CODE_`, then `TAG` and anything. No digit follows a `TAG` that ends in one, and the longest `TAG` counts | Each such model |
/// | A `Material` of another skin | `TAG`, two letters, four digits, `_MDF` | The same |
/// | A `Mesh` or `FloatMesh` of another head or body | `TAG`, perhaps `HE`, two digits, `_DMSPRITEDEF` | The same |
///
/// What an [`Opaque`](super::Opaque) fragment needs cannot be seen.
///
/// ```
/// use worldcodec::wld::{Light, LightDef, PointLight, Wld};
///
/// let (mut wld, mut light, mut lamp) = (Wld::new(), Light::default(), PointLight::default());
/// let definition = wld.push(LightDef::default());
/// light.definition = definition.into();
/// let light = wld.push(light);
/// lamp.light = light.into();
/// let lamp = wld.push(lamp);
///
/// let graph = wld.graph();
/// assert_eq!(graph.needs(lamp), [definition, light]);
/// assert_eq!(graph.users(definition), [light, lamp]);
/// ```
#[derive(Debug)]
pub struct Graph<'a> {
    wld: &'a Wld,
    /// The first nodes are the fragments, by position. Each later one stands for a name, so that
    /// many bearers of it and many fragments that are found by it do not multiply.
    needs: Edges,
    users: Edges,
}

/// For each node, those that it leads to.
type Edges = Vec<Vec<usize>>;

impl Wld {
    /// The graph of this file. Making it takes time for the whole file, and each question to it
    /// only for its answer.
    pub fn graph(&self) -> Graph<'_> {
        let mut needs: Edges = self.fragments.iter().map(|it| self.referred_by(it)).collect();
        binding::add(&self.fragments, &mut needs);
        let mut users = vec![Vec::new(); needs.len()];
        for (user, needed) in needs.iter().enumerate() {
            needed.iter().for_each(|&needed| users[needed].push(user));
        }
        Graph { wld: self, needs, users }
    }

    /// The positions that a fragment's references lead to.
    fn referred_by(&self, fragment: &Fragment) -> Vec<usize> {
        let mut positions = Vec::new();
        fragment.tree().walk_where(Type::may_refer, |_, ty, value| {
            positions.extend(match (value, ty) {
                (Value::Reference(Reference::Id(id)), _) => self.position(FragmentId(*id)),
                (Value::Reference(Reference::Name(name)), Type::Reference { targets, .. }) => {
                    self.fragments.first_named(name, targets)
                }
                _ => None,
            });
        });
        positions
    }
}

impl Graph<'_> {
    /// The other fragments that this one needs, to any depth, in file order.
    pub fn needs(&self, id: FragmentId) -> Vec<FragmentId> {
        self.others(&self.needs, id)
    }

    /// The other fragments that need this one, to any depth, in file order.
    pub fn users(&self, id: FragmentId) -> Vec<FragmentId> {
        self.others(&self.users, id)
    }

    fn others(&self, edges: &Edges, id: FragmentId) -> Vec<FragmentId> {
        let reached = self.reach(edges, self.wld.position(id), |_| true);
        let ids = reached.into_iter().map(|position| self.wld.fragments[position].id);
        ids.filter(|&other| other != id).collect()
    }

    /// What the characters among these positions borrow from others.
    fn loans(&self, positions: impl IntoIterator<Item = usize>) -> Vec<Loan> {
        let fragments = &self.wld.fragments;
        let animations = LazyCell::new(|| Animations::of(fragments));
        let skeletons = positions.into_iter().map(|at| &fragments[at]);
        let skeletons = skeletons.filter(|it| matches!(it.body, Body::Skeleton(_)));
        skeletons.filter_map(|it| animations.loan(it)).collect()
    }

    /// The positions of `starts` and of all that they lead to through `may_enter`, ascending.
    fn reach(
        &self,
        edges: &Edges,
        starts: impl IntoIterator<Item = usize>,
        may_enter: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut pending = Vec::from_iter(starts);
        let mut seen: std::collections::HashSet<_> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            pending.extend(edges[node].iter().filter(|&&it| may_enter(it) && seen.insert(it)));
        }
        let mut reached = Vec::from_iter(seen);
        reached.retain(|&node| node < self.wld.fragments.len());
        reached.sort_unstable();
        reached
    }
}

/// A fragment's name as the game is taken to compare it. `None` if it has no text.
fn folded_name(fragment: &Fragment) -> Option<Vec<u8>> {
    let text = fragment.name()?.as_bytes().filter(|text| !text.is_empty())?;
    Some(text.to_ascii_uppercase())
}
