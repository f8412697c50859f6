//! What an opaque fragment may hide, and the refusal of the edits that would break it unseen.

use std::collections::HashMap;

use super::opaque::Reason;
use super::spelling::Spelling;
use super::{Fragment, Opaque, Wld};
use crate::Error;
use crate::core::error::{Advice, Result, error};
use crate::core::limits::DEFAULT_MAX_SIZE;
use crate::core::plain::Plain;

impl Opaque {
    /// The pool offsets that its bytes hold, if any of them are names. Nothing in a fragment is
    /// aligned, so a name can start anywhere.
    fn possible_names(&self) -> impl Iterator<Item = u32> {
        let negative = self.data.windows(4).map(i32::get).filter(|&word| word < 0);
        negative.map(i32::unsigned_abs).filter(|&offset| u64::from(offset) < DEFAULT_MAX_SIZE)
    }
}

impl Wld {
    pub(super) fn check_may_renumber(&self, moved: &Fragment) -> Result<()> {
        self.refuse(self.opaque_fragments().next().map(|(opaque, _)| {
            error!(
                Refused,
                "this would renumber {moved}, and {opaque} may hide references that cannot follow"
            )
        }))
    }

    /// Whether `bearer`, which alone has its name, may lose it or go.
    pub(super) fn check_may_lose_name(&self, bearer: &Fragment) -> Result<()> {
        let others = self.opaque_fragments().filter(|(other, _)| other.id != bearer.id);
        self.check_may_orphan([bearer], others)
    }

    /// Whether the names of `bearers` may leave a file in which `hiders` stay.
    pub(super) fn check_may_orphan<'a>(
        &self,
        bearers: impl IntoIterator<Item = &'a Fragment>,
        hiders: impl IntoIterator<Item = (&'a Fragment, &'a Opaque)>,
    ) -> Result<()> {
        let named = bearers.into_iter().filter_map(|it| Some((it.name()?.as_bytes()?, it)));
        let bearers: HashMap<_, _> = named.collect();
        let bearer_of = |offset| bearers.get(self.spelling.strings.get(offset)?);
        self.refuse(hiders.into_iter().find_map(|(hider, opaque)| {
            let bearer = opaque.possible_names().find_map(bearer_of)?;
            Some(error!(Refused, "{hider} may hide a reference to the name of {bearer}"))
        }))
    }

    pub(super) fn check_pool_is_kept(&self) -> Result<()> {
        let hider = self.spelling.pool_is_lost.then(|| self.first_to_hide_a_name(|_| true));
        self.refuse(hider.flatten().map(|opaque| {
            error!(
                Refused,
                "without its layout the pool of names is made anew, and {opaque} may hide a name \
                 that cannot follow"
            )
        }))
    }

    /// Forgets the spelling of the file as a whole.
    pub(super) fn forget_own_spelling(&mut self) {
        let Spelling { strings, pool_is_lost, .. } = &self.spelling;
        let is_needed = self.first_to_hide_a_name(|offset| strings.resolves(offset)).is_some();
        self.spelling =
            Spelling { pool_is_lost: *pool_is_lost || is_needed, ..Spelling::default() };
    }

    /// For a file that came without its pool: any number that looks like a name may have been one.
    pub(super) fn note_missing_pool(&mut self) {
        self.spelling.pool_is_lost = self.first_to_hide_a_name(|_| true).is_some();
    }

    fn first_to_hide_a_name(&self, is_name: impl Fn(u32) -> bool) -> Option<&Fragment> {
        // One that will be read back as something else was never read with a pool, and is reported.
        let hides = |opaque: &Opaque| {
            opaque.possible_names().any(&is_name)
                && !matches!(opaque.reason(self.version), Reason::Misread(_))
        };
        self.opaque_fragments().find(|(_, opaque)| hides(opaque)).map(|(fragment, _)| fragment)
    }

    fn refuse(&self, refusal: Option<Error>) -> Result<()> {
        let unforced = refusal.filter(|_| !self.allow_renumbering);
        unforced.map_or(Ok(()), |error| Err(error.advising(Advice::AllowRenumbering)))
    }
}
