//! Removing many fragments in one pass.

use std::collections::HashSet;

use crate::core::error::Result;
use crate::wld::edit::{is_region, still_used};
use crate::wld::{Fragment, FragmentId, Wld};

impl Wld {
    /// Takes out just these fragments, which may refer to each other, and returns them in file
    /// order. The others keep their order and their ids. Unlike a [`remove`](Self::remove) for
    /// each, it takes time for the file only once.
    ///
    /// # Errors
    ///
    /// Nothing is removed if:
    ///
    /// - an id is not in the file;
    /// - a fragment that stays has a reference that [leads](Self::follow) to one that goes.
    ///
    /// Unless [`allow_renumbering`](Self::allow_renumbering) is set, also if:
    ///
    /// - an [`Opaque`](crate::wld::Opaque) fragment stays, and any fragment that stays comes after
    ///   one that goes;
    /// - an opaque fragment that stays seems to hold a name that only fragments which go have;
    /// - a region goes.
    pub fn remove_all(
        &mut self,
        ids: impl IntoIterator<Item = FragmentId>,
    ) -> Result<Vec<Fragment>> {
        let goes = self.marked(ids)?;
        self.remove_marked(&goes)
    }

    /// Takes out these fragments together with what only they used, and returns all in file order.
    ///
    /// The candidates are these fragments and all that they [need](super::Graph). A candidate that
    /// was not asked for stays if a fragment that stays needs it, or a character that stays may
    /// borrow it as an animation. The other candidates go.
    ///
    /// # Errors
    ///
    /// As [`remove_all`](Self::remove_all) of those that would go.
    ///
    /// ```
    /// use worldcodec::wld::{Light, LightDef, Wld};
    ///
    /// let (mut wld, mut light) = (Wld::new(), Light::default());
    /// light.definition = wld.push(LightDef::default()).into();
    /// let (first, second) = (wld.push(light.clone()), wld.push(light));
    ///
    /// assert_eq!(wld.remove_with_parts([first])?.len(), 1);
    /// assert_eq!(wld.remove_with_parts([second])?.len(), 2);
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn remove_with_parts(
        &mut self,
        ids: impl IntoIterator<Item = FragmentId>,
    ) -> Result<Vec<Fragment>> {
        let (is_asked, graph) = (self.marked(ids)?, self.graph());
        let positions = 0..is_asked.len();
        let mut goes = vec![false; is_asked.len()];
        for candidate in
            graph.reach(&graph.needs, positions.clone().filter(|&at| is_asked[at]), |_| true)
        {
            goes[candidate] = true;
        }
        let others = Vec::from_iter(positions.filter(|&at| !goes[at]));
        let lent = graph.loans(others.iter().copied()).into_iter().flat_map(|loan| loan.tracks);
        let others = lent.filter(|&at| !is_asked[at]).chain(others);
        for needed in graph.reach(&graph.needs, others, |node| is_asked.get(node) != Some(&true)) {
            goes[needed] = false;
        }
        self.remove_marked(&goes)
    }

    /// For each position, whether its fragment is among `ids`.
    fn marked(&self, ids: impl IntoIterator<Item = FragmentId>) -> Result<Vec<bool>> {
        let mut marks = vec![false; self.fragments.len()];
        for id in ids {
            marks[self.existing(id)?] = true;
        }
        Ok(marks)
    }

    fn remove_marked(&mut self, goes: &[bool]) -> Result<Vec<Fragment>> {
        let Some(first) = goes.iter().position(|&goes| goes) else { return Ok(Vec::new()) };
        let those = |wanted: bool| {
            let marked = self.fragments.iter().zip(goes);
            marked.filter(move |&(_, &goes)| goes == wanted).map(|(fragment, _)| fragment)
        };
        if let Some(used) = those(false).flat_map(|it| self.referred_by(it)).find(|&at| goes[at]) {
            let users = those(false).filter(|user| self.referred_by(user).contains(&used));
            return Err(still_used(&self.fragments[used], &Vec::from_iter(users)));
        }
        let hiders: Vec<_> = those(false).filter_map(|it| Some((it, it.body.get()?))).collect();
        if !hiders.is_empty() {
            let moved = (first..goes.len()).find(|&position| !goes[position]);
            moved.map_or(Ok(()), |moved| self.check_may_renumber(&self.fragments[moved]))?;
            let kept: HashSet<_> = those(false).filter_map(|it| it.name()?.as_bytes()).collect();
            let is_lost = |it: &&Fragment| {
                it.name().and_then(|name| name.as_bytes()).is_some_and(|name| !kept.contains(name))
            };
            self.check_may_orphan(those(true).filter(is_lost), hiders)?;
        }
        if those(true).any(|fragment| is_region(&fragment.body)) {
            self.check_may_shift_regions()?;
        }
        // Fragments that are added from here on will not have their number for an id.
        self.read_count.get_or_insert(self.last_id);
        let mut goes = goes.iter();
        Ok(self.fragments.extract_if(.., |_| goes.next() == Some(&true)).collect())
    }
}
