//! Finds a CASC install from any of its folders, and reads what it says about itself.

use std::path::{self, Path, PathBuf};

use super::build::{Build, Config, flavor};
use super::digest::{md5, to_hex};
use super::store::index_name;
use crate::core::error::{Result, error};
use crate::encoding::decode_text_lossily;
use crate::storage::context::Context;
use crate::storage::disk::{self, is_named};
use crate::storage::folder::read_if_file;

/// The largest real config has 88 KB.
const MAX_TEXT_SIZE: u64 = 16 << 20;

pub(in crate::storage) struct Folders {
    build_info: PathBuf,
    /// That of the product's folder, if one was given.
    flavor_info: Option<PathBuf>,
    pub(super) data: PathBuf,
}

impl Folders {
    /// `None` unless `folder` is a CASC install, its `Data`, or a product's folder.
    pub(in crate::storage) fn find(folder: &Path) -> Result<Option<Self>> {
        let existing = |folder: &Path, name| {
            disk::locate(folder, name).map(|path| path.is_file().then_some(path))
        };
        let flavor_info = existing(folder, ".flavor.info")?;
        let is_data = is_data(folder)?;
        let mut tops = vec![folder.to_owned()];
        if is_data || flavor_info.is_some() || is_named_as_part(&disk::resolve(folder)?) {
            // `Data` may be a link to another drive, or reached through one.
            let spellings =
                [path::absolute(folder).about(folder.display())?, disk::resolve(folder)?];
            let whole = spellings.iter().filter(|path| path.file_name().is_some());
            tops.extend(whole.filter_map(|path| path.parent()).map(Path::to_owned));
        }
        for top in tops {
            if let Some(build_info) = existing(&top, ".build.info")? {
                let data = if is_data { folder.to_owned() } else { disk::locate(&top, "data")? };
                return Ok(Some(Self { build_info, flavor_info, data }));
            }
        }
        if is_data || flavor_info.is_some() || self::is_data(&disk::locate(folder, "data")?)? {
            let why = "this is CASC storage without the .build.info that belongs beside Data";
            return Err(error!(NotOnDisk, "{why}").about(folder.display()));
        }
        Ok(None)
    }

    /// The build of `product`, or else of the folder's product.
    pub(super) fn build(&self, product: Option<&str>) -> Result<Build> {
        let flavor_info = self.flavor_info.as_deref().map(text).transpose()?;
        let product = product.or_else(|| flavor(flavor_info.as_deref()?));
        Build::pick(&text(&self.build_info)?, product).about(self.build_info.display())
    }

    pub(super) fn config(&self, build: &Build) -> Result<Config> {
        let name = to_hex(&build.config);
        let path =
            disk::locate(&self.data, &format!(r"config\{}\{}\{name}", &name[..2], &name[2..4]))?;
        let config = match read_if_file(&path, MAX_TEXT_SIZE)? {
            None => Err(error!(NotOnDisk, "the build's config is not on disk")),
            Some(bytes) if md5(&bytes) != build.config => {
                Err(error!(Damaged, "the build's config is damaged: its MD5 is not its name"))
            }
            Some(bytes) => Config::parse(&String::from_utf8_lossy(&bytes)),
        };
        config.about(path.display())
    }
}

/// Whether the folder has a `data` with indices in it.
pub(in crate::storage) fn is_data(folder: &Path) -> Result<bool> {
    Ok(disk::entries(&disk::locate(folder, "data")?)?.iter().any(|it| index_name(it).is_some()))
}

/// As `Data` or `_retail_`. Any other folder in an install may hold extracted files.
fn is_named_as_part(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    is_named(folder, "data") || (name.starts_with('_') && name.ends_with('_'))
}

fn text(path: &Path) -> Result<String> {
    let bytes = crate::storage::read_file(path, MAX_TEXT_SIZE)?;
    decode_text_lossily(&bytes).map(Into::into).about(path.display())
}
