//! What every generated value can do: shrink, be saved and be read back.

mod kinds;
mod least;
mod show;
#[cfg(feature = "proptest")]
mod strategy;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use arbitrary::Unstructured;
use worldcodec::scn::Scn;
use worldcodec::tree::Tree;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::Wld;
use worldcodec::{Document, Error, ErrorKind, Format, Result};

use crate::case::manifest::{export, import};
use crate::census::tag;
use crate::entropy::Entropy;
use crate::file::File;
use crate::{Case, Edit, Task, panics};
pub use kinds::{Damaged, Edited, Odd, Ordinary, Valid};
#[cfg(feature = "proptest")]
pub use strategy::{Samples, Shrinking};

/// The root type of a format: [`Wdl`], [`Wld`] or [`Scn`].
pub trait World: Tree + Clone + Into<Document> + Send + 'static {
    /// Its format.
    const FORMAT: Format;

    /// The value in a document of this format.
    fn from_document(document: Document) -> Option<Self>;
}

macro_rules! worlds {
    ($($world:ident)*) => {$(
        impl World for $world {
            const FORMAT: Format = Format::$world;

            fn from_document(document: Document) -> Option<Self> {
                if let Document::$world(world) = document { Some(world) } else { None }
            }
        }
    )*};
}
worlds!(Wdl Wld Scn);

/// What to ask of a generator, as in `any_with::<Valid<Wdl>>(parameters)`. The rest is left to chance.
///
/// ```
/// use worldcodec::wdl::{Expansion, Wdl};
/// use worldcodec_conformance::generate::{Parameters, Sample, Valid};
///
/// let map = Valid::<Wdl>::from_seed_with(7, Parameters::new().expansion(Expansion::Legion).size(50));
/// assert_eq!((map.expansion(), map.tiles().len()), (Expansion::Legion, 50));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Parameters {
    pub(super) expansion: Option<Expansion>,
    pub(super) size: Option<usize>,
}

impl Parameters {
    /// Asks for nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A map is for this expansion.
    #[must_use]
    pub fn expansion(self, expansion: impl Into<Option<Expansion>>) -> Self {
        Self { expansion: expansion.into(), ..self }
    }

    /// A map has so many tiles, up to 4,096. A WLD has at least so many fragments, and a scene so
    /// many models. An oddity or damage may then take some away.
    #[must_use]
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }
}

/// A sample as it is shrunk and saved.
#[derive(Clone)]
pub(crate) struct Stored {
    file: File,
    edits: Option<Vec<Edit>>,
}

/// What makes one type of sample differ from the others.
pub(crate) trait SampleKind: Sized {
    const FORMAT: Format;
    const NAME: &'static str;

    fn make(entropy: &mut Entropy<'_, '_>, parameters: Parameters) -> Self;

    fn store(&self) -> Result<Stored>;

    /// `None` if it is not of this kind, so that a valid file shrinks only to valid ones.
    fn restore(stored: &Stored) -> Option<Self>;
}

/// A generated value. It prints as short JSON, in which runs of zeros are folded.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Sample: SampleKind + Clone + Debug + Send + 'static {
    /// The sample that a seed gives. A later version may give another.
    fn from_seed(seed: u64) -> Self {
        Self::from_seed_with(seed, Parameters::new())
    }

    /// As [`from_seed`](Self::from_seed), with what is asked for.
    fn from_seed_with(seed: u64, parameters: Parameters) -> Self {
        Self::make(&mut Entropy::Seeded(seed), parameters)
    }

    /// The sample that a fuzzer's bytes give, with what is asked for.
    fn from_bytes_with(bytes: &[u8], parameters: Parameters) -> Self {
        Self::make(&mut Entropy::Bytes(&mut Unstructured::new(bytes)), parameters)
    }

    /// The least sample of the same kind for which `fails` still holds. It is asked at most 3,000 times.
    #[must_use]
    fn shrink(self, mut fails: impl FnMut(&Self) -> bool) -> Self {
        least::least(self, &mut fails)
    }

    /// Runs `property`, as the body of a fuzz target would.
    ///
    /// # Panics
    ///
    /// If `property` does. The sample is first shrunk to the least one that panics at the same
    /// place, and that one is [saved](Self::save) and printed.
    fn check(self, mut property: impl FnMut(&Self)) {
        let Err(mut panic) = panics::caught(|| property(&self)) else { return };
        let least = self.shrink(|smaller| {
            let same =
                panics::caught(|| property(smaller)).err().filter(|it| it.place == panic.place);
            same.map(|same| panic = same).is_some()
        });
        let (place, message) = (panic.place.unwrap_or_default(), panic.message);
        panic!("at {place}: {message}\nthe least failing input: {least:?}\n{}", saved(&least));
    }

    /// Stores it in a folder of its own below `root`, and gives that folder. It holds the file, its
    /// JSON form, and a manifest for `conform --replay`.
    ///
    /// Failures are saved below `$WORLDCODEC_FAILURES`, or else `worldcodec-failures`.
    fn save(&self, root: impl AsRef<Path>) -> Result<PathBuf> {
        let Stored { file, edits } = self.store()?;
        let all = (&file.bytes, file.expansion.map(|it| it.name()), &edits);
        let tag = tag(serde_json::json!(all).to_string());
        let name = format!("{}-{}-{tag:08x}", Self::NAME, Self::FORMAT);
        let folder = root.as_ref().join(&name);
        let purpose = "The least input on which a property failed.";
        let case = match edits {
            Some(edits) => Case::editing(name, purpose, Self::FORMAT, file, edits),
            None => Case::reading(name, purpose, Self::FORMAT, file),
        };
        if !folder.exists() {
            export(&folder, &[case])?;
        }
        Ok(folder)
    }

    /// Reads what [`save`](Self::save) stored, in this version or an earlier one.
    fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let cases = import(folder.as_ref())?.into_iter().filter(|it| it.format == Self::FORMAT);
        let mut stored = cases.map(|case| Stored {
            file: File { bytes: case.input, expansion: case.expansion },
            edits: if let Task::Edit { edits, .. } = case.task { Some(edits) } else { None },
        });
        stored.find_map(|stored| Self::restore(&stored)).ok_or_else(|| {
            let (folder, kind, format) = (folder.as_ref().display(), Self::NAME, Self::FORMAT);
            Error::new(ErrorKind::NotFound, format!("{folder} holds no {kind} {format} file"))
        })
    }
}

/// Saves a failure, and says how that went.
fn saved(least: &impl Sample) -> String {
    let root = std::env::var_os("WORLDCODEC_FAILURES").unwrap_or("worldcodec-failures".into());
    match least.save(root) {
        Ok(folder) => format!("saved in {}", folder.display()),
        Err(error) => format!("not saved: {error}"),
    }
}
