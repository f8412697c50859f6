//! The text files that say which build is installed: `.build.info`, `.flavor.info` and the config.

use std::collections::BTreeSet;

use super::digest::{Digest, from_hex};
use crate::core::error::{Result, error};
use crate::storage::Locale;

/// An active row of `.build.info`.
#[derive(Debug, PartialEq, Eq)]
pub struct Build {
    /// The name, and the MD5, of its config.
    pub config: Digest,
    pub version: Option<String>,
    /// Early clients do not say.
    pub product: Option<String>,
    /// The first language whose text is installed.
    pub locale: Option<Locale>,
}

impl Build {
    /// The row of `product`, or of the only product there is.
    pub fn pick(table: &str, product: Option<&str>) -> Result<Self> {
        let mut lines = lines(table);
        let columns: Vec<_> = lines.next().unwrap_or_default().split('|').collect();
        let column = |name: &str| {
            let has_name = |it: &str| it.trim().eq_ignore_ascii_case(name);
            columns.iter().position(|column| column.split('!').next().is_some_and(has_name))
        };
        let [active, key, version, products, tags] =
            ["Active", "Build Key", "Version", "Product", "Tags"].map(column);
        key.ok_or_else(|| error!(Damaged, "it has no column Build Key"))?;

        let rows: Vec<_> =
            lines.filter(|row| active.is_none() || field(row, active) == Some("1")).collect();
        let present: BTreeSet<_> = rows.iter().filter_map(|row| field(row, products)).collect();
        let present = Vec::from_iter(present);
        let row = match product.filter(|_| !present.is_empty()) {
            Some(wanted) => {
                let is_wanted = |it: &str| it.eq_ignore_ascii_case(wanted);
                rows.iter().find(|row| field(row, products).is_some_and(is_wanted)).ok_or_else(
                    || {
                        error!(
                            InvalidArgument,
                            "{wanted} is not installed, only {}",
                            present.join(", ")
                        )
                    },
                )?
            }
            None if present.len() > 1 => {
                let error = error!(
                    InvalidArgument,
                    "several products are installed: {}",
                    present.join(", ")
                );
                return Err(error.advising(crate::Advice::NameProduct));
            }
            None => rows.first().ok_or_else(|| error!(NotOnDisk, "no build is active"))?,
        };
        let config = field(row, key).and_then(from_hex);
        Ok(Self {
            config: config.ok_or_else(|| error!(Damaged, "the Build Key is not 32 hex digits"))?,
            version: field(row, version).map(str::to_owned),
            product: field(row, products).map(str::to_owned),
            locale: field(row, tags).and_then(text_locale),
        })
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn field(row: &str, column: Option<usize>) -> Option<&str> {
    row.split('|').nth(column?).map(str::trim).filter(|field| !field.is_empty())
}

/// From `Windows US? enUS speech?:Windows US? deDE text?`.
fn text_locale(tags: &str) -> Option<Locale> {
    let words = |group| str::split(group, [' ', '?']);
    let text = tags.split(':').filter(|group| words(group).any(|word| word == "text"));
    text.flat_map(words).find_map(|word| word.parse().ok())
}

/// The product that a `.flavor.info` names.
pub fn flavor(text: &str) -> Option<&str> {
    lines(text).last().filter(|line| !line.contains('!'))
}

/// What a build config says.
#[derive(Debug, PartialEq, Eq)]
pub struct Config {
    /// The root's content key.
    pub root: Digest,
    /// The encoding file's encoding key, since it cannot be looked up in itself.
    pub encoding: Digest,
    pub encoding_size: Option<u64>,
    pub version: Option<String>,
    pub product: Option<String>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let word = |key: &str, position| {
            let mut pairs = lines(text).filter_map(|line| line.split_once('='));
            pairs.find(|(own, _)| own.trim() == key)?.1.split_whitespace().nth(position)
        };
        let digest = |key, position| {
            let digest = word(key, position).and_then(from_hex);
            digest.ok_or_else(|| error!(Damaged, "`{key}` lacks a key of 32 hex digits"))
        };
        if word("root", 0).is_none() {
            return Err(error!(Unsupported, "this build has no root, and TVFS is not read"));
        }
        Ok(Self {
            root: digest("root", 0)?,
            encoding: digest("encoding", 1)?,
            encoding_size: word("encoding-size", 0).and_then(|size| size.parse().ok()),
            version: word("build-name", 0).and_then(version_in),
            product: word("build-uid", 0).map(str::to_owned),
        })
    }
}

/// `WOW-65989patch1.15.8_ClassicRetail` is 1.15.8.65989.
fn version_in(name: &str) -> Option<String> {
    let (build, rest) = name.strip_prefix("WOW-")?.split_once("patch")?;
    Some(format!("{}.{build}", rest.split('_').next()?))
}
