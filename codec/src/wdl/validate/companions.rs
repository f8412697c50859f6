//! The contract between a map and the install that it is for.

use super::objects::is_wmo;
use crate::Finding;
use crate::core::finding::report;
use crate::core::path::path;
use crate::root::validate_with;
use crate::wdl::{Expansion, Wdl, rules};

impl Wdl {
    /// Reports each path of a building for which `is_present` is false. Clients before Wotlk load none.
    pub fn validate_buildings(&self, mut is_present: impl FnMut(&str) -> bool) -> Vec<Finding> {
        let rule = rules::MISSING_WMO.unless(self.expansion > Expansion::Wotlk);
        let paths = self.wmo_paths.iter().enumerate().zip(self.used_paths());
        let loaded = paths.filter(|&(_, is_used)| is_used && self.expansion >= Expansion::Wotlk);
        validate_with(self, |findings| {
            for ((index, name), _) in loaded {
                // Any other path has a finding of its own.
                if let Some(path) = name.as_bytes().filter(|path| is_wmo(path))
                    && !is_present(&String::from_utf8_lossy(path))
                {
                    report!(
                        findings,
                        rule,
                        path!["wmo_paths", index],
                        "the install has no {name:?}"
                    );
                }
            }
        })
    }
}
