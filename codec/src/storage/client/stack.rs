//! The archives and folders of a client up to Mists of Pandaria, in their load order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::install::{Install, lower_case_stem};
use super::layer::Layer;
use super::load_order::{self, Rank};
use super::{ClientOptions, chain};
use crate::Finding;
use crate::core::error::{Result, error};
use crate::storage::context::Context;
use crate::storage::{Folder, Key, Listing, Locale, Source, rules};
use crate::wdl::Expansion;

#[derive(Debug)]
pub(super) struct Stack {
    data: PathBuf,
    /// Lowest priority first.
    layers: Vec<Layer>,
    unloaded: Vec<PathBuf>,
    expansion: Option<Expansion>,
    pub(super) locale: Option<Locale>,
}

impl Stack {
    /// `loose` is `folder` as extracted files.
    pub(super) fn open(folder: &Path, loose: Folder, options: &ClientOptions) -> Result<Self> {
        if let Some(product) = &options.product {
            let error = error!(InvalidArgument, "this is no CASC install, so it has no {product}");
            return Err(error.about(folder.display()));
        }
        let Some(install) = Install::find(folder, options.locale)? else {
            let (layers, unloaded) = (vec![Layer::Loose(loose)], Vec::new());
            return Ok(Self {
                data: folder.to_owned(),
                layers,
                unloaded,
                expansion: None,
                locale: None,
            });
        };
        let locale = install.locale.as_deref();
        let order = load_order::sort(&install.archives, locale, options.expansion);
        let order = order.about(install.data.display())?;
        // With no base archive, the base is whatever has been extracted here.
        let has_base = order.iter().any(|(rank, _)| matches!(rank, Rank::Base(_) | Rank::Split(_)));
        let extracted = (!has_base).then_some(Ok(Layer::Loose(loose)));
        let is_unloaded = |path: &&PathBuf| {
            let pattern = load_order::pattern_of(&lower_case_stem(path), locale);
            order.iter().all(|(_, loaded)| loaded != path) && !load_order::is_never_loaded(&pattern)
        };
        let unloaded = install.present.iter().filter(is_unloaded).cloned().collect();
        let language = options.locale.map_or_else(|| install.language(), |it| Ok(Some(it)))?;
        let locale_id = language.map_or(0, |language| language.language_id);
        let guesses = Some(&options.listfile).filter(|names| !names.is_empty());
        let open =
            |(rank, path): &(Rank, &Path)| Layer::open(path, rank, locale, locale_id, guesses);
        let archives = order.iter().map(open);
        let layers = extracted.into_iter().chain(archives).collect::<Result<_>>()?;
        let expansion = install.expansion();
        Ok(Self { layers, unloaded, expansion, locale: language, data: install.data })
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let finding = |path: &PathBuf| {
            let message = format!("{} is in no load order, so it is not read", path.display());
            Finding::of(rules::CLIENT_UNLOADED_ARCHIVE, message)
        };
        self.unloaded.iter().map(finding).collect()
    }
}

impl Source for Stack {
    fn read(&self, key: &Key, max_size: u64) -> Result<Option<Vec<u8>>> {
        chain::read(&self.layers, key, max_size)
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.data)
    }

    fn expansion(&self) -> Option<Expansion> {
        self.expansion
    }

    /// The copy of each file that wins, among the files that some archive or folder names.
    fn list(&self) -> Result<Option<Listing>> {
        let mut listing = Listing { findings: self.findings(), ..Listing::default() };
        let mut winners = BTreeMap::new();
        for layer in &self.layers {
            layer.lay_over(&mut winners, &mut listing)?;
        }
        listing.entries = winners.into_values().collect();
        listing.omissions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Some(listing))
    }
}
