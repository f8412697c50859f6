//! `build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::Location;
use worldcodec::wdl::terrain::{BuildOptions, Built, MapFolder};
use worldcodec::wdl::{ConvertOptions, Expansion, Wdl};
use worldcodec::{ErrorKind, Format};
use worldcodec_conformance::text::counted;

use crate::failure::{About, Failure, Outcome};
use crate::input::{self, Limit};
use crate::install::{Install, blame};
use crate::output::{self, say};

/// Make a WDL from a map's terrain, or renew one
///
/// Each <Name>_<x>_<y>.adt in the folder gives a tile. If the output is a WDL already, just those
/// tiles are renewed in it, and its other tiles and its buildings stay. If an ADT is damaged,
/// nothing is written.
#[derive(Args)]
#[command(after_help = "\
Examples:
  worldcodec build World/Maps/Isle -o World/Maps/Isle/Isle.wdl --expansion wotlk
  worldcodec build my-mod/Azeroth --client wow --base World/Maps/Azeroth/Azeroth.wdl --water -o out.wdl
  worldcodec build patch.mpq/World/Maps/Isle --expansion legion --buildings --listfile listfile.csv -o Isle.wdl")]
pub struct Build {
    /// The folder with the ADTs, on the disk, in an archive, or in the --client
    #[arg(value_name = "MAP_FOLDER")]
    folder: PathBuf,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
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
    /// Start from an empty map, even if the output is a WDL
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
    pub fn run(mut self) -> Outcome {
        self.output = twin_of(&self.output).unwrap_or(self.output);
        let (opening, limit) = (&self.install.opening, &self.limit);
        self.install.gateway(self.expansion, limit)?;
        let (folder, base) = (self.open_folder()?, self.base()?);
        let conversion = ConvertOptions::new()
            .listfile(opening.read_listfile(limit)?)
            .drop_unresolved(self.drop_unresolved);
        let expansion = self.expansion.or_else(|| self.install.expansion());
        let options = BuildOptions::new()
            .expansion(expansion.or_else(|| base.as_ref().and_then(likely_expansion)))
            .base(base.as_ref())
            .water(self.water)
            .buildings_over(self.buildings.map(|it| it.unwrap_or(BuildOptions::LARGE_BUILDING)))
            .prune(self.prune)
            .conversion(conversion);
        let built = folder.build(&options)?;

        let terrain: Vec<_> = folder.files().chain(self.base.clone()).collect();
        let sparing = limit.sparing(terrain.iter().map(PathBuf::as_path).chain(opening.files()));
        output::write(&self.output, &built.map.encode().about(&self.output)?, &sparing)?;
        self.give_account(&built, base.is_some());
        output::warn_if_invalid(&self.output, built.map.ensure_valid());
        Ok(ExitCode::SUCCESS)
    }

    /// A folder on the disk wins, so that a mod's terrain can renew the client's WDL.
    fn open_folder(&self) -> Outcome<MapFolder> {
        let (path, max_size) = (&self.folder, self.limit.max_size);
        let is_on_disk = path.exists() || matches!(Location::of(path), Location::Member { .. });
        match &self.install {
            Install { overlay: Some(_), .. } if !is_on_disk => Err(Failure::bad_call(
                "terrain is not read through an overlay; name the map's folder in it",
            )),
            Install { client: Some(client), opening, .. } if !is_on_disk => {
                let client = opening.client(client, self.expansion, &self.limit)?;
                MapFolder::in_source(client, &path.to_string_lossy(), max_size).map_err(blame)
            }
            _ => Ok(MapFolder::open(path, max_size)?),
        }
    }

    /// The map to renew, read as the earliest expansion that fits.
    fn base(&self) -> Outcome<Option<Wdl>> {
        let decode = |bytes: &[u8]| Wdl::decode_with(bytes, &self.limit.options(None));
        if let Some(path) = &self.base {
            let bytes = input::read(path, &self.install, self.expansion, &self.limit)?;
            return decode(&bytes).about(path).map(Some);
        }
        let output = Location::of(&self.output);
        let is_stored = matches!(output, Location::Member { .. })
            || (output != Location::Standard && self.output.is_file());
        if self.fresh || !is_stored {
            return Ok(None);
        }
        let renewed = match output.read(self.limit.max_size) {
            Ok(bytes) if Format::detect(&bytes) == Some(Format::Wdl) => {
                decode(&bytes).map_err(|error| error.about(&output))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => return Ok(None),
        };
        let advised = |error| Failure::bad_file(format!("{error}; --fresh builds without it"));
        renewed.map(Some).map_err(advised)
    }

    fn give_account(&self, built: &Built, is_renewed: bool) {
        let (path, tiles): (&Path, _) = (&self.output, |count| counted(count, "tile"));
        let mut facts = vec![format!("made {} from the terrain", tiles(built.made.len()))];
        if is_renewed {
            facts.push(format!("kept {}", built.map.tiles().len() - built.made.len()));
        }
        facts.extend(self.prune.then(|| format!("dropped {}", built.pruned.len())));
        facts.extend(
            self.buildings.map(|_| format!("took {}", counted(built.buildings, "building"))),
        );
        let assumed = if self.expansion.is_none() { " (--expansion overrides)" } else { "" };
        let (path, expansion) = (path.display(), built.map.expansion());
        say(format_args!("note: {path}: {}; for {expansion}{assumed}", facts.join(", ")));

        built.losses.iter().for_each(|loss| say(format_args!("loss: {}", loss.message)));
        if let [first, ..] = built.unlisted[..] {
            let count = counted(built.unlisted.len(), "ADT");
            say(format_args!(
                "warning: left out {count} that the WDT lacks, first that of {first:?}"
            ));
        }
        if let count @ 1.. = built.drained.len() {
            let tiles = tiles(count);
            say(format_args!("warning: the old heights of {tiles} had the sea; --water keeps it"));
        }
        let advice = match is_renewed {
            true => "a missing tile needs its ADT, and --prune drops the others",
            false => "--base takes the other tiles from an existing WDL",
        };
        for finding in &built.findings {
            say(format_args!("warning: {path}: {} ({}); {advice}", finding.message, finding.rule));
        }
    }
}

/// The file that the game would take for a new one, since their names differ only in case.
fn twin_of(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|_| !path.exists())?;
    let names = path.with_file_name(".").read_dir().ok()?.flatten().map(|it| it.file_name());
    names.filter(|own| own.eq_ignore_ascii_case(name)).min().map(|own| path.with_file_name(own))
}

/// A map without tiles is read as vanilla whatever it is for, and would then get no holes. One for
/// wotlk is read as tbc, which has the same layout.
fn likely_expansion(base: &Wdl) -> Option<Expansion> {
    let is_unclear = base.tiles().len() == 0 || base.expansion() == Expansion::Tbc;
    is_unclear.then(|| base.expansion().max(Expansion::Wotlk))
}
