//! `build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use worldcodec::storage::{Location, Notice};
use worldcodec::wdl::terrain::{BuildOptions, Built, MapFolder};
use worldcodec::wdl::{ConvertOptions, Expansion, Wdl};
use worldcodec::{ErrorKind, Transaction};
use worldcodec_conformance::text::counted;

use crate::change::{self, Force};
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
    forcing: Force,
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
        let (opening, limit) = (&self.install.opening, &self.limit);
        let inputs = opening.files().chain(self.base.as_deref());
        let options = limit.sparing(inputs).force(self.forcing.force);
        let given = self.base.as_deref().unwrap_or(&self.folder);
        let read = |path| input::read(path, &self.install, self.expansion, limit);
        let (mut change, given) = change::begin(&self.output, &options, given, || {
            self.base.as_deref().map(read).transpose()
        })?;
        self.output = twin_of(&self.output).unwrap_or(self.output);
        let folder = self.open_folder()?;
        folder.files().for_each(|file| change.spare(Location::of(file)));
        let maps = self.maps(given, &folder, &mut change)?;
        let (base, opening) = (maps.first(), &self.install.opening);
        let conversion = ConvertOptions::new()
            .listfile(opening.read_listfile(&self.limit)?)
            .drop_unresolved(self.drop_unresolved);
        let expansion = self.expansion.or_else(|| self.install.expansion());
        let options = BuildOptions::new()
            .expansion(expansion.or_else(|| base.and_then(likely_expansion)))
            .base(base)
            .beneath(maps.get(1..).unwrap_or_default())
            .water(self.water)
            .buildings_over(self.buildings.map(|it| it.unwrap_or(BuildOptions::LARGE_BUILDING)))
            .prune(self.prune)
            .conversion(conversion);
        let built = folder.build(&options)?;
        self.give_account(&built, base.is_some(), &mut change);
        change::commit(change, &self.output, built.map)?;
        Ok(ExitCode::SUCCESS)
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

    /// The map to renew and then those beneath it, each read as the earliest expansion that fits.
    fn maps(
        &self,
        given: Option<Vec<u8>>,
        folder: &MapFolder,
        change: &mut Transaction,
    ) -> Outcome<Vec<Wdl>> {
        let decode = |bytes: &[u8]| Wdl::decode_with(bytes, &self.limit.options(None));
        let (output, mut files) = (Location::of(&self.output), Vec::new());
        if let Some((path, bytes)) = self.base.as_ref().zip(given) {
            files.push((path.clone(), decode(&bytes).about(path).map(Ok)?));
        } else if self.fresh {
            return Ok(Vec::new());
        } else if matches!(output, Location::Member { .. })
            || (output != Location::Standard && self.output.is_file())
        {
            match output.read(self.limit.max_size) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Ok(bytes) if bytes.is_empty() => {}
                read => files.push((self.output.clone(), read.and_then(|it| decode(&it)))),
            }
        }
        if self.install.gateway(self.expansion, &self.limit)?.is_some() {
            files
                .extend(folder.horizons()?.into_iter().map(|(path, bytes)| (path, decode(&bytes))));
        }
        let mut maps = Vec::new();
        for (path, map) in files {
            match map {
                Ok(map) if maps.contains(&map) => {}
                Ok(map) => {
                    change.admit(path.display(), &map.validate())?;
                    maps.push(map);
                }
                Err(error) => {
                    let why = format!("{}; --fresh builds without it", error.reason());
                    change.lose(
                        path.display(),
                        format_args!("its tiles, which cannot be read: {why}"),
                    );
                }
            }
        }
        Ok(maps)
    }

    fn give_account(&self, built: &Built, is_renewed: bool, change: &mut Transaction) {
        let (path, tiles): (&Path, _) = (&self.output, |count| counted(count, "tile"));
        let mut facts = vec![format!("made {} from the terrain", tiles(built.made.len()))];
        if is_renewed {
            facts.push(format!(
                "kept {}",
                built.map.tiles().len() - built.made.len() - built.filled.len()
            ));
        }
        let some = |count: usize| Some(count).filter(|&count| count > 0);
        facts.extend(
            some(built.filled.len()).map(|count| format!("filled in {count} that were missing")),
        );
        facts.extend(some(built.kept_sea.len()).map(|count| format!("left the sea in {count}")));
        facts.extend(self.prune.then(|| format!("dropped {}", built.pruned.len())));
        facts.extend(
            self.buildings.map(|_| format!("took {}", counted(built.buildings, "building"))),
        );
        let assumed = if self.expansion.is_none() { " (--expansion overrides)" } else { "" };
        let (path, expansion) = (path.display(), built.map.expansion());
        change
            .tell(Notice::Note(format!("{path}: {}; for {expansion}{assumed}", facts.join(", "))));

        built.losses.iter().for_each(|loss| change.tell(Notice::Loss(loss.message.clone())));
        for id in &built.demolished {
            change.tell(Notice::Note(format!(
                "{path}: dropped building {id}, which its ADT no longer has"
            )));
        }
        if let [first, ..] = built.unlisted[..] {
            let count = counted(built.unlisted.len(), "ADT");
            change.tell(Notice::Warning(format!(
                "left out {count} that the WDT lacks, first that of {first:?}"
            )));
        }
        let advice = match is_renewed {
            true => "a missing tile needs its ADT, and --prune drops the others",
            false => "--client or --base takes the other tiles from an existing WDL",
        };
        for finding in &built.findings {
            change.tell(Notice::Warning(format!(
                "{path}: {} ({}); {advice}",
                finding.message, finding.rule
            )));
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
