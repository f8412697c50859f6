//! Lets an overlay's file stand for a FileDataID, so that it wins however a CASC install is asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Gateway, Key, Source};
use crate::core::error::Result;

/// The name in the overlay for each id.
type Names = Arc<HashMap<u32, String>>;

/// Made when first needed, and again after the gateway has changed the overlay or its listfile.
#[derive(Default)]
pub(crate) struct OverlayIds(Mutex<Option<Names>>);

impl OverlayIds {
    pub(crate) fn forget(&self) {
        *self.lock() = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<Names>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gateway {
    /// The key with the half that the listfile has, or under the name that the overlay has it by.
    pub(super) fn resolved(&self, key: Key) -> Result<Key> {
        let key = key.completed(&self.listfile);
        let Some(overlay) = self.checked_overlay()? else { return Ok(key) };
        if !matches!(overlay.exists(&key), Ok(false)) {
            return Ok(key);
        }
        let Some(id) = self.fdid_in_sources(&key)? else { return Ok(key) };
        Ok(self.overlay_names()?.get(&id).map_or(key, |name| Key::both(name, id)))
    }

    /// The FileDataID of a file of this name, which may be that number.
    pub(super) fn fdid_of_name(&self, name: &str) -> Result<Option<u32>> {
        let key = name.parse().unwrap_or_else(|_| Key::from(name));
        self.fdid_in_sources(&key.completed(&self.listfile))
    }

    pub(super) fn overlay_names(&self) -> Result<Names> {
        let mut known = self.overlay_ids.lock();
        if let Some(names) = &*known {
            return Ok(Arc::clone(names));
        }
        let listing = self.checked_overlay()?.map(Source::list).transpose()?.flatten();
        let mut names = HashMap::new();
        for entry in listing.unwrap_or_default().entries {
            let Some(id) = self.fdid_of_name(&entry.name)? else { continue };
            // A path outranks a number, which is what a file is extracted under for want of one.
            if entry.name != id.to_string() || !names.contains_key(&id) {
                names.insert(id, entry.name);
            }
        }
        Ok(Arc::clone(known.insert(names.into())))
    }
}
