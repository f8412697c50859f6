//! Builds a WDL on top of those that its map has already.

use super::Transaction;
use crate::core::error::{ErrorKind, Result};
use crate::core::plural::counted;
use crate::storage::{Location, Notice};
use crate::wdl::terrain::{BuildOptions, Built, MapFolder};
use crate::wdl::{Expansion, Wdl};

impl Transaction {
    /// As [`MapFolder::build`], for a map that is then [saved](Self::save) as `output`.
    ///
    /// Unless `options` has a base or is [fresh](BuildOptions::fresh), the WDL at `output` is
    /// renewed. Beneath that, or in its place, are those that the game would load of a folder which
    /// is [in](MapFolder::in_source) or [over](MapFolder::over) an install.
    ///
    /// # Errors
    ///
    /// As [`MapFolder::build`], and as [`admit`](Self::admit) for each of those WDLs.
    pub fn build(
        &mut self,
        folder: &MapFolder,
        output: &Location,
        options: &BuildOptions<'_>,
    ) -> Result<Built> {
        self.options.inputs.extend(folder.files().map(Location::of));
        let mut files = Vec::new();
        if !options.fresh {
            files.extend(options.base.is_none().then(|| self.stored(output)).flatten());
            files.extend(
                folder
                    .horizons()?
                    .into_iter()
                    .map(|(path, it)| (path.display().to_string(), Ok(it))),
            );
        }
        let mut maps = Vec::from_iter(options.base.cloned());
        for (name, bytes) in files {
            match bytes.and_then(|it| Wdl::decode_with(&it, &self.read_options().expansion(None))) {
                Ok(map) if maps.contains(&map) => {}
                Ok(map) => {
                    self.admit(name, &map.validate())?;
                    maps.push(map);
                }
                Err(error) => self.lose(
                    name,
                    format_args!("its tiles, which cannot be read: {}", error.reason()),
                ),
            }
        }
        let (base, beneath) = (maps.first(), maps.get(1..).unwrap_or_default());
        let expansion = options.expansion.or_else(|| base.and_then(likely_expansion));
        let built = folder.build(&options.expansion(expansion).base(base).beneath(beneath))?;
        self.notices.extend(notices(output, &built));
        Ok(built)
    }

    /// `None` for a stream, and for a file that is absent or empty.
    fn stored(&self, output: &Location) -> Option<(String, Result<Vec<u8>>)> {
        match output {
            Location::Member { .. } => {}
            Location::Path(path) if path.is_file() => {}
            _ => return None,
        }
        match output.read(self.options.max_size) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Ok(bytes) if bytes.is_empty() => None,
            read => Some((output.to_string(), read)),
        }
    }
}

/// A map with neither tiles nor lists is read as vanilla whatever it is for, and would get no holes.
fn likely_expansion(base: &Wdl) -> Option<Expansion> {
    (base.tiles().len() == 0).then(|| base.expansion().max(Expansion::Wotlk))
}

fn notices(output: &Location, built: &Built) -> impl Iterator<Item = Notice> {
    let losses = built.losses.iter().map(|loss| Notice::Loss(loss.message.clone()));
    let dropped = move |id| format!("{output}: dropped building {id}, which its ADT no longer has");
    let unlisted = built.unlisted.first().map(|first| {
        let count = counted(built.unlisted.len(), "ADT");
        Notice::Warning(format!("left out {count} that the WDT lacks, first that of {first:?}"))
    });
    losses.chain(built.demolished.iter().map(dropped).map(Notice::Note)).chain(unlisted)
}
