//! Finds what an install holds on disk: its data folder, its locale and its archives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::load_order::{Archives, is_base_archive, is_update};
use crate::core::error::{Result, error};
use crate::encoding::decode_text_lossily;
use crate::storage::context::Context;
use crate::storage::disk::{self, is_named};
use crate::storage::folder::read_if_file;
use crate::storage::{Locale, casc};
use crate::wdl::Expansion;

const MAX_CONFIG_SIZE: u64 = 1 << 20;
const DEFAULT_LOCALE: &str = "enus";

/// Archives that no earlier client has, for the newest client first.
const HALLMARKS: [(Expansion, &[&str]); 5] = [
    (Expansion::Mop, &["expansion4", "itemtexture"]),
    (Expansion::Cata, &["expansion3", "art"]),
    (Expansion::Wotlk, &["lichking", "common-2"]),
    (Expansion::Tbc, &["expansion"]),
    (Expansion::Vanilla, &["terrain", "dbc"]),
];

pub(super) struct Install {
    pub(super) data: PathBuf,
    /// In lower case.
    pub(super) locale: Option<String>,
    /// The archives that have a name and a place that some client might load.
    pub(super) archives: Archives,
    /// Every archive in the data folder and in the locale's.
    pub(super) present: Vec<PathBuf>,
}

impl Install {
    /// `None` if neither `folder` nor a `Data` folder in it has archives.
    pub(super) fn find(folder: &Path, wanted: Option<Locale>) -> Result<Option<Self>> {
        let inner = disk::locate(folder, "data")?;
        for data in [inner, folder.to_owned()] {
            let mut archives = archives_in(&data)?;
            let (locale, localised) = pick_locale(&data, wanted)?.unzip();
            let mut localised = localised.unwrap_or_default();
            let present: Vec<_> = archives.values().chain(localised.values()).cloned().collect();
            if let Some(code) = &locale {
                // An archive that names the locale is loaded from its folder, and no other is.
                archives.retain(|name, _| is_update(name) || !names_locale(name, code));
                localised.retain(|name, _| is_update(name) || names_locale(name, code));
            }
            for (name, path) in localised {
                if let Some(twin) = archives.get(&name).filter(|_| is_update(&name)) {
                    let (twin, path) = (twin.display(), path.display());
                    return Err(error!(
                        InvalidArgument,
                        "{twin} and {path} have one place in the load order; move one away"
                    ));
                }
                archives.insert(name, path);
            }
            if !archives.is_empty() {
                return Ok(Some(Self { data, locale, archives, present }));
            }
        }
        Ok(None)
    }

    /// The language that this install is read in, unless it is none that the game had.
    pub(super) fn language(&self) -> Result<Option<Locale>> {
        let code =
            self.locale.clone().map_or_else(|| configured_locale(&self.data), |it| Ok(Some(it)))?;
        Ok(code.map_or(Some(Locale::DEFAULT), |code| code.parse().ok()))
    }

    /// `None` if the archives could be those of several clients.
    pub(super) fn expansion(&self) -> Option<Expansion> {
        let has_any = |names: &[&str]| names.iter().any(|&name| self.archives.contains_key(name));
        HALLMARKS.iter().find(|(_, names)| has_any(names)).map(|&(expansion, _)| expansion)
    }
}

/// Whether this is a client's `Data` folder, for a writer that was told of no client.
pub(crate) fn is_data_folder(folder: &Path) -> bool {
    let has_base = |archives: Archives| archives.keys().any(|name| is_base_archive(name));
    is_named(folder, "data")
        && (archives_in(folder).is_ok_and(has_base) || casc::is_data(folder).unwrap_or(false))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn lower_case_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn archives_in(folder: &Path) -> Result<Archives> {
    let mut archives = Archives::new();
    for path in disk::entries(folder)?.into_iter().filter(|path| has_extension(path, "mpq")) {
        if let Some(twin) = archives.insert(lower_case_stem(&path), path.clone()) {
            return Err(disk::ambiguous(&twin, &path));
        }
    }
    Ok(archives)
}

/// The locale in use, and the archives in its folder.
fn pick_locale(data: &Path, wanted: Option<Locale>) -> Result<Option<(String, Archives)>> {
    let mut locales = BTreeMap::new();
    for folder in disk::entries(data)? {
        let code = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if !is_locale_code(&code) {
            continue;
        }
        let archives = archives_in(&folder)?;
        if archives.keys().any(|name| is_update(name) || names_locale(name, &code)) {
            // This refuses a twin in another letter case.
            disk::locate(data, &code)?;
            locales.insert(code, archives);
        }
    }
    if let Some(wanted) = wanted.filter(|_| !locales.is_empty()) {
        let found = locales.remove_entry(&wanted.code().to_ascii_lowercase());
        return found.map(Some).ok_or_else(|| {
            let present = Vec::from_iter(locales.into_keys()).join(", ");
            error!(InvalidArgument, "there are no archives for {wanted}, only for {present}")
                .about(data.display())
        });
    }
    let configured = if locales.len() > 1 { configured_locale(data)? } else { None };
    let usual = [configured, Some(DEFAULT_LOCALE.into())];
    let preferred = usual.into_iter().flatten().find_map(|code| locales.remove_entry(&code));
    Ok(preferred.or_else(|| locales.pop_first()))
}

fn names_locale(archive: &str, code: &str) -> bool {
    archive.split('-').any(|word| word == code)
}

fn is_locale_code(name: &str) -> bool {
    name.len() == "enus".len() && name.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// From the line `SET locale "deDE"`.
fn configured_locale(data: &Path) -> Result<Option<String>> {
    let path = disk::locate(&disk::resolve(&data.join(".."))?, r"wtf\config.wtf")?;
    let Some(config) = read_if_file(&path, MAX_CONFIG_SIZE)? else { return Ok(None) };
    let config = decode_text_lossily(&config).about(path.display())?.to_ascii_lowercase();
    let value = config.lines().rev().find_map(|line| line.strip_prefix("set locale "));
    Ok(value.map(|value| value.trim().trim_matches('"').to_owned()))
}
