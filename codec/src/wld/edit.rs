//! Finding, inserting and removing fragments.

use super::index::Referred;
use super::spelling::Padding;
use super::{Body, Fragment, FragmentId, Link, Opaque, Ref, Target, Wld};
use crate::core::error::{Advice, Result, error};
use crate::core::plural::counted;
use crate::{Error, Name};

impl Wld {
    /// The fragments, in file order.
    pub fn fragments(&self) -> &[Fragment] {
        &self.fragments
    }

    /// The fragments, to change or reorder. References follow them, because they hold ids.
    pub fn fragments_mut(&mut self) -> &mut [Fragment] {
        &mut self.fragments
    }

    /// Every record of one type, in file order.
    pub fn all<T: Into<Body> + 'static>(&self) -> impl Iterator<Item = &T> {
        self.fragments.iter().filter_map(|fragment| fragment.body.get())
    }

    /// A fragment's index in [`fragments`](Self::fragments).
    pub fn position(&self, id: FragmentId) -> Option<usize> {
        self.fragments.position(id)
    }

    /// The fragment with this id.
    pub fn get(&self, id: FragmentId) -> Option<&Fragment> {
        self.position(id).map(|index| &self.fragments[index])
    }

    /// The fragment with this id, to change.
    pub fn get_mut(&mut self, id: FragmentId) -> Option<&mut Fragment> {
        self.position(id).map(|index| self.fragments.lend(index))
    }

    /// The first fragment with this name. Names need not be unique.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<&Fragment> {
        self.fragments.get(self.fragments.first_named(&name.as_ref().into(), &[])?)
    }

    /// The fragment of this file that a reference leads to. By name, that is the first one of a
    /// type that the reference allows.
    pub fn follow<T: Target>(&self, reference: &Ref<T>) -> Option<&Fragment> {
        match &reference.link {
            Link::Id(id) => self.get(*id),
            Link::Name(name) => self.fragments.get(self.fragments.first_named(name, T::TYPE_IDS)?),
            _ => None,
        }
    }

    /// The record that a reference leads to, if it is in this file and of the right type.
    pub fn resolve<T: Target + Into<Body> + 'static>(&self, reference: &Ref<T>) -> Option<&T> {
        self.follow(reference)?.body.get()
    }

    /// Adds a fragment at the end. No other fragment's number changes.
    ///
    /// # Records from another file
    ///
    /// A reference holds an id, which means something only in its own file. In a record that was
    /// cloned from another file it leads to whichever fragment has that id here, and nothing can
    /// tell. [`copy_from`](Self::copy_from) does it right. By hand, push what the record refers to
    /// first, and give each reference the id that its `push` returned. Names, and references by
    /// name, carry their text and need nothing. What an [`Opaque`] fragment hides cannot be mended,
    /// so do not move one between files.
    ///
    /// ```
    /// use worldcodec::wld::{Light, LightDef, Sphere, Wld};
    ///
    /// let (mut source, mut light) = (Wld::new(), Light::default());
    /// light.definition = source.push(LightDef::default()).into();
    /// let mut target = Wld::new();
    /// target.push(Sphere::default());
    /// // Here, that id is the sphere's.
    /// assert!(target.follow(&light.definition).unwrap().body.get::<Sphere>().is_some());
    ///
    /// let definition = source.resolve(&light.definition).unwrap().clone();
    /// light.definition = target.push(definition).into();
    /// target.push(light);
    /// target.ensure_valid()?;
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn push(&mut self, body: impl Into<Body>) -> FragmentId {
        self.put(self.fragments.len(), body.into())
    }

    /// Adds a fragment ahead of the one at `index`. Writing renumbers every reference. For a
    /// record from another file, see [`push`](Self::push).
    ///
    /// # Errors
    ///
    /// If `index` is past the end. Unless [`allow_renumbering`](Self::allow_renumbering) is set,
    /// also if the file has an [`Opaque`] fragment, or a region would go ahead of another.
    pub fn insert(&mut self, index: usize, body: impl Into<Body>) -> Result<FragmentId> {
        let body = body.into();
        let Some(later) = self.fragments.get(index..) else {
            return Err(error!(
                InvalidArgument,
                "index {index} is past the {}",
                counted(self.fragments.len(), "fragment")
            ));
        };
        if let Some(moved) = later.first() {
            self.check_may_renumber(moved)?;
        }
        if is_region(&body) && later.iter().any(|fragment| is_region(&fragment.body)) {
            self.check_may_shift_regions()?;
        }
        Ok(self.put(index, body))
    }

    fn put(&mut self, index: usize, body: Body) -> FragmentId {
        self.last_id += 1;
        let id = FragmentId(self.last_id);
        self.fragments.put_in(index, Fragment { id, body, padding: Padding::default() });
        id
    }

    /// Takes a fragment out. Writing renumbers every reference. The later fragments move, so for
    /// many, use [`remove_all`](Self::remove_all).
    ///
    /// # Errors
    ///
    /// If another fragment refers to it; the error names who. Unless
    /// [`allow_renumbering`](Self::allow_renumbering) is set, also if the file has an [`Opaque`]
    /// fragment whose references might move or seem to name this one, or the fragment is a region.
    ///
    /// ```
    /// use worldcodec::wld::{Light, LightDef, Wld};
    ///
    /// let mut wld = Wld::new();
    /// let mut light = Light::default();
    /// let definition = wld.push(LightDef::default());
    /// light.definition = definition.into();
    /// wld.push(light);
    ///
    /// let error = wld.remove(definition).unwrap_err();
    /// assert_eq!(error.to_string(), "fragment 1 (light_def) is still used by fragment 2 (light)");
    /// ```
    pub fn remove(&mut self, id: FragmentId) -> Result<Fragment> {
        let index = self.existing(id)?;
        let fragment = &self.fragments[index];
        let referrers: Vec<_> = self.referrers(id).collect();
        if !referrers.is_empty() {
            return Err(still_used(fragment, &referrers));
        }
        let has_other_opaque = self.opaque_fragments().any(|(other, _)| other.id != id);
        if let Some(moved) = self.fragments.get(index + 1).filter(|_| has_other_opaque) {
            self.check_may_renumber(moved)?;
        }
        self.unique_name(id).map_or(Ok(()), |_| self.check_may_lose_name(fragment))?;
        if is_region(&fragment.body) {
            self.check_may_shift_regions()?;
        }
        // Fragments that are added from here on will not have their number for an id.
        self.read_count.get_or_insert(self.last_id);
        Ok(self.fragments.take_out(index))
    }

    /// The other fragments that refer to this one: by id, or by a name that finds it. A name finds
    /// its first bearer of a type that the reference allows, or else its first bearer.
    pub fn referrers(&self, id: FragmentId) -> impl Iterator<Item = &Fragment> {
        let by_name = self.position(id).into_iter().flat_map(|index| self.finding(index));
        let by_id = self.fragments.referring_to(Referred::Id(id));
        let mut positions: Vec<_> = by_name.map(|it| it.user).chain(by_id).collect();
        positions.sort_unstable();
        positions.dedup();
        let referrers = positions.into_iter().map(|position| &self.fragments[position]);
        referrers.filter(move |fragment| fragment.id != id)
    }

    pub(super) fn existing(&self, id: FragmentId) -> Result<usize> {
        self.position(id).ok_or_else(|| error!(NotFound, "there is no fragment {id}"))
    }

    pub(super) fn unique_name(&self, id: FragmentId) -> Option<Name> {
        let name = self.get(id)?.name()?;
        self.fragments.is_only_bearer_of(name).then(|| name.clone())
    }

    pub(super) fn opaque_fragments(&self) -> impl Iterator<Item = (&Fragment, &Opaque)> {
        self.fragments.opaque().filter_map(|fragment| Some((fragment, fragment.body.get()?)))
    }

    pub(super) fn region_count(&self) -> u32 {
        self.fragments.iter().filter(|fragment| is_region(&fragment.body)).count() as u32
    }

    pub(super) fn check_may_shift_regions(&self) -> Result<()> {
        if self.allow_renumbering {
            return Ok(());
        }
        Err(error!(
            Refused,
            "trees, zones, lights and visibility lists count regions by position, and would not \
             follow"
        )
        .advising(Advice::AllowRenumbering))
    }
}

pub(super) fn still_used(fragment: &Fragment, users: &[&Fragment]) -> Error {
    const NAMED: usize = 5;
    let mut names: Vec<_> = users.iter().take(NAMED).map(ToString::to_string).collect();
    names.extend((users.len() > NAMED).then(|| format!("and {} more", users.len() - NAMED)));
    error!(Refused, "{fragment} is still used by {}", names.join(", "))
}

/// By type id, so that a region which is kept as bytes counts too.
pub(super) fn is_region(body: &Body) -> bool {
    super::Region::TYPE_IDS.contains(&body.tag())
}
