//! The contracts that need the files which ship with a WLD.

use std::collections::HashSet;

use crate::Finding;
use crate::core::finding::report;
use crate::core::path::path;
use crate::root::validate_with;
use crate::wld::{ActorDef, Body, Link, Wld, rules};

impl Wld {
    /// Reports each texture for which `is_present` is false, once, where it is first named. It is
    /// asked with the names of [`BitmapInfo::textures`](crate::wld::BitmapInfo::textures).
    pub fn validate_textures(&self, mut is_present: impl FnMut(&str) -> bool) -> Vec<Finding> {
        let mut seen = HashSet::new();
        validate_with(self, |findings| {
            for (index, fragment) in self.fragments.iter().enumerate() {
                let Body::BitmapInfo(bitmap) = &fragment.body else { continue };
                for (entry, file) in bitmap.textures().enumerate() {
                    if !file.is_empty() && seen.insert(file.clone()) && !is_present(&file) {
                        let place = path!["fragments", index, "files", entry];
                        report!(findings, rules::MISSING_TEXTURE, place, "there is no {file}");
                    }
                }
            }
        })
    }

    /// Reports each model that is placed by name, and that neither this file nor any of `models`
    /// has in any letter case: once, at its first placement.
    pub fn validate_models<'a>(
        &'a self,
        models: impl IntoIterator<Item = &'a Self>,
    ) -> Vec<Finding> {
        let defined = models.into_iter().chain([self]).flat_map(Self::all::<ActorDef>);
        let mut known: HashSet<_> =
            defined.filter_map(|model| Some(model.name.as_bytes()?.to_ascii_uppercase())).collect();
        validate_with(self, |findings| {
            for (index, fragment) in self.fragments.iter().enumerate() {
                if let Body::Actor(actor) = &fragment.body
                    && let Link::Name(name) = &actor.definition.link
                    && name.as_bytes().is_some_and(|text| known.insert(text.to_ascii_uppercase()))
                {
                    let place = path!["fragments", index, "definition"];
                    report!(findings, rules::MISSING_MODEL, place, "there is no model {name:?}");
                }
            }
        })
    }
}
