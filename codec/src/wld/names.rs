//! References by name, and renaming without changing where any of them leads.

use std::borrow::Cow;

use super::index::{Referred, is_model};
use super::list::allows;
use super::{FragmentId, Wld};
use crate::Name;
use crate::core::error::{Result, error};
use crate::tree::{Reference, Step, Tree, Type, Value};

/// One reference by name.
pub(super) struct Mention {
    /// The position of the fragment that has it.
    pub(super) user: usize,
    place: Vec<Step>,
    type_ids: &'static [u32],
}

impl Wld {
    /// Gives a fragment a new name. The references in this file that [find it](Self::referrers) by
    /// name follow. The pool grows; [`reset_layout`](Self::reset_layout) rebuilds it without the
    /// old name. To swap two names, go by way of a third.
    ///
    /// # Errors
    ///
    /// Nothing is changed if:
    ///
    /// - there is no such fragment, or its type has no name;
    /// - a reference that finds it would then find another fragment;
    /// - a reference by the new name would then find it, in place of another or of none;
    /// - a model has the new name in any letter case, or it is a model and another fragment has
    ///   the new name. Placements in other files find a model by its name alone.
    ///
    /// Unless [`allow_renumbering`](Self::allow_renumbering) is set, also if an
    /// [`Opaque`](super::Opaque) fragment seems to refer to it by its old name.
    pub fn rename(&mut self, id: FragmentId, name: impl Into<Name>) -> Result<()> {
        let (index, name) = (self.existing(id)?, name.into());
        let (fragment, followers) = (&self.fragments[index], self.finding(index));
        let Some(old_name) = fragment.name() else {
            return Err(error!(InvalidArgument, "{fragment} has no name field"));
        };
        if *old_name != name {
            self.unique_name(id).map_or(Ok(()), |_| self.check_may_lose_name(fragment))?;
            self.check_captures_nothing(index, &name, &followers)?;
        }
        let followed = match name.as_bytes() {
            Some(_) => Reference::Name(Cow::Owned(name.clone())),
            None => Reference::Id(id.0),
        };
        if let Some(current) = self.fragments.lend(index).body.name_mut() {
            *current = name;
        }
        followers.iter().try_for_each(|Mention { user, place, .. }| {
            self.fragments.lend(*user).set_at(&place[..], followed.clone())
        })
    }

    /// The references that find the fragment at `index` by its name.
    pub(super) fn finding(&self, index: usize) -> Vec<Mention> {
        let fragment = &self.fragments[index];
        // Nothing finds the second of a type, however many references have its name.
        let is_first =
            |name: &&Name| self.fragments.first_named(name, &[fragment.body.tag()]) == Some(index);
        let Some(name) = fragment.name().filter(is_first) else { return Vec::new() };
        let mut mentions = self.mentions(name);
        mentions.retain(|it| self.found_by(name, it.type_ids, None) == Some(index));
        mentions
    }

    fn mentions(&self, name: &Name) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for user in self.fragments.referring_to(Referred::Name(name.clone())) {
            self.fragments[user].tree().walk_where(Type::may_refer, |place, ty, value| {
                if let (Type::Reference { targets, .. }, Value::Reference(Reference::Name(held))) =
                    (ty, value)
                    && **held == *name
                {
                    mentions.push(Mention { user, place: place.to_vec(), type_ids: targets });
                }
            });
        }
        mentions
    }

    /// The position that a name finds, if the fragment at `newcomer` had that name too. A bearer of
    /// the wrong type counts for want of another, since the game keeps all names in one table.
    fn found_by(&self, name: &Name, type_ids: &[u32], newcomer: Option<usize>) -> Option<usize> {
        [type_ids, &[]].into_iter().find_map(|type_ids| {
            let newcomer = newcomer.filter(|&it| allows(type_ids, &self.fragments[it]));
            self.fragments.first_named(name, type_ids).into_iter().chain(newcomer).min()
        })
    }

    fn check_captures_nothing(
        &self,
        index: usize,
        name: &Name,
        followers: &[Mention],
    ) -> Result<()> {
        let Some(text) = name.as_bytes() else { return Ok(()) };
        let fragment = &self.fragments[index];
        let refuse = |why| Err(error!(Refused, "{fragment} cannot be named {name:?}: {why}"));

        let model = self.fragments.models_named(text).find(|&other| other != index);
        let namesake = || is_model(fragment).then(|| self.fragments.first_named(name, &[]))?;
        if let Some(other) = model.or_else(namesake).map(|it| &self.fragments[it]) {
            return refuse(format!("{other} has that name, and placements find a model by it"));
        }
        let then_finds = |it: &Mention| self.found_by(name, it.type_ids, Some(index));
        let strays = |it: &Mention| Some((it.user, then_finds(it).filter(|&at| at != index)?));
        let is_caught = |it: &Mention| then_finds(it) == Some(index);
        let caught = || Some((self.mentions(name).into_iter().find(is_caught)?.user, index));
        let Some(pair) = followers.iter().find_map(strays).or_else(caught) else { return Ok(()) };
        let [user, found] = <[_; 2]>::from(pair).map(|it| &self.fragments[it]);
        refuse(format!("{user} would then lead to {found}, which it does not now"))
    }
}
