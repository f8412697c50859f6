//! `build`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use worldcodec::Finding;
use worldcodec::storage::{Location, Notice};
use worldcodec::wdl::terrain::{BuildOptions, Built, MapFolder};
use worldcodec::wdl::{ConvertOptions, Expansion, Wdl};
use worldcodec_conformance::text::counted;

use crate::change::{self, Output};
use crate::failure::{About, Outcome};
use crate::input::{self, Limit};
use crate::install::{Install, blame};

/// Make a WDL from a map's terrain, or renew one
///
/// Each <Name>_<x>_<y>.adt in the folder gives a tile. If the output is a WDL already, just those
/// tiles are renewed in it, and its other tiles and its buildings stay. With --client, so they do
/// of the WDL that the game has. If an ADT or such a WDL is damaged, nothing is written.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec build World/Maps/Isle -o World/Maps/Isle/Isle.wdl --expansion wotlk
  worldcodec build my-mod/Azeroth --client wow --water -o out.wdl
  worldcodec build patch.mpq/World/Maps/Isle --expansion legion --buildings --listfile listfile.csv -o Isle.wdl")]
pub struct Build {
    /// The folder with the ADTs, on the disk, in an archive, or in the --client
    #[arg(value_name = "MAP_FOLDER")]
    folder: PathBuf,
    #[command(flatten)]
    output: Output,
    /// The expansion to build for, or a version such as 3.3.5a [default: the client's, that of the
    /// WDL that is renewed, or wotlk]
    #[arg(long, value_name = "E")]
    expansion: Option<Expansion>,
    /// Lift what lies under the sea to its surface, as Blizzard does
    #[arg(long)]
    water: bool,
    /// Take from the ADTs the buildings whose longest edge is over 1000 yards, or over YARDS
    #[arg(long, value_name = "YARDS", require_equals = true, value_parser = parse_yards)]
    buildings: Option<Option<f32>>,
    /// Renew this WDL instead of the output
    #[arg(long, value_name = "WDL")]
    base: Option<PathBuf>,
    /// Start from an empty map, even if the output or the client has a WDL
    #[arg(long, conflicts_with = "base")]
    fresh: bool,
    /// Drop the tiles that the WDT lacks from the WDL that is renewed
    #[arg(long)]
    prune: bool,
    /// Drop a building that needs a FileDataID or a path which --listfile does not give, instead of
    /// failing
    #[arg(long)]
    drop_unresolved: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    install: Install,
}

fn parse_yards(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|yards| *yards >= 0.0).ok_or("use a number of yards, such as 500")
}

impl Build {
    pub fn run(self) -> Outcome {
        let (opening, limit) = (&self.install.opening, &self.limit);
        let options = limit.sparing(opening.files().chain(self.base.as_deref()));
        let (input, read) = (self.base.as_deref().unwrap_or(&self.folder), || self.base());
        let (mut change, base) = self.output.begin(options, input, read)?;
        if let Some((path, base)) = self.base.as_ref().zip(base.as_ref()) {
            change.admit(path.display(), &base.validate())?;
        }
        let (folder, output) = (self.open_folder()?, twin_of(&self.output.path));
        let conversion = ConvertOptions::new().listfile(opening.read_listfile(limit)?);
        let options = BuildOptions::new()
            .expansion(self.expansion.or_else(|| self.install.expansion()))
            .base(base.as_ref())
            .fresh(self.fresh)
            .water(self.water)
            .buildings_over(self.buildings.map(|it| it.unwrap_or(BuildOptions::LARGE_BUILDING)))
            .prune(self.prune)
            .conversion(conversion.drop_unresolved(self.drop_unresolved));
        let built = change.build(&folder, &Location::of(&output), &options)?;
        change.tell(Notice::Note(format!("{}: {}", output.display(), self.summary(&built))));
        for Finding { message, rule, .. } in &built.findings {
            let advice = "--client or --base has the missing tiles, and --prune drops the others";
            change.tell(Notice::Warning(format!(
                "{}: {message} ({rule}); {advice}",
                output.display()
            )));
        }
        // The check of the result need not say those again.
        change.admit_damaged(&built.findings);
        change::commit(change, &output, built.map)
    }

    /// A folder on the disk wins, so that a mod's terrain can renew the client's WDL.
    fn open_folder(&self) -> Outcome<MapFolder> {
        let (path, max_size) = (&self.folder, self.limit.max_size);
        let is_on_disk = path.exists() || matches!(Location::of(path), Location::Member { .. });
        match self.install.gateway(self.expansion, &self.limit)?.cloned() {
            Some(install) if is_on_disk => Ok(MapFolder::open(path, max_size)?.over(install)),
            Some(install) => {
                MapFolder::in_source(install, &path.to_string_lossy(), max_size).map_err(blame)
            }
            None => Ok(MapFolder::open(path, max_size)?),
        }
    }

    /// Read as the earliest expansion that fits.
    fn base(&self) -> Outcome<Option<Wdl>> {
        let Some(path) = &self.base else { return Ok(None) };
        let bytes = input::read(path, &self.install, self.expansion, &self.limit)?;
        Wdl::decode_with(&bytes, &self.limit.options(None)).about(path).map(Some)
    }

    fn summary(
        &self,
        Built { map, made, filled, kept_sea, pruned, buildings, .. }: &Built,
    ) -> String {
        let mut facts = vec![format!("made {} from the terrain", counted(made.len(), "tile"))];
        for (what, count) in [
            ("kept", map.tiles().len() - made.len() - filled.len()),
            ("filled in", filled.len()),
            ("left the sea in", kept_sea.len()),
            ("dropped", pruned.len()),
        ] {
            facts.extend((count > 0).then(|| format!("{what} {count}")));
        }
        facts.extend(self.buildings.map(|_| format!("took {}", counted(*buildings, "building"))));
        let assumed = if self.expansion.is_none() { " (--expansion overrides)" } else { "" };
        format!("{}; for {}{assumed}", facts.join(", "), map.expansion())
    }
}

/// The file that the game would take for a new one, since their names differ only in case.
fn twin_of(path: &Path) -> PathBuf {
    let is_twin = |own: &OsString| {
        !path.exists() && own.eq_ignore_ascii_case(path.file_name().unwrap_or_default())
    };
    let names = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    names
        .map(|it| it.file_name())
        .filter(is_twin)
        .min()
        .map_or(path.into(), |own| path.with_file_name(own))
}
