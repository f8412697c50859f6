//! The shapes that real files have, and how many have each.
//!
//! A *shape* is what a parser's control flow can depend on: a record's type and flags, which parts
//! are present, lists of none, one or many, lengths modulo 4 and padding; and for a file its version,
//! the order of its parts and its tail. A census also notes which kinds of value each field has, such
//! as zero or negative, and which warnings occur. It holds no content.
//!
//! ```
//! use worldcodec::scn::Scn;
//! use worldcodec_conformance::census::Census;
//!
//! let mut census = Census::new();
//! census.add(&Scn::new().encode()?)?;
//! let unseen = census.entries().filter(|(shape, _)| !Census::built_in().has(shape));
//! assert!(unseen.count() > 0);
//! # Ok::<(), worldcodec::Error>(())
//! ```

pub mod disputes;
mod files;
pub(crate) mod records;
pub mod relations;
mod shape;
pub(crate) mod values;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use worldcodec::{Document, Format, Result};

pub(crate) use files::{FILE, Parts, shapes_of};
pub use shape::{Shape, Subject};

/// A short number for the text of a shape, or for any bytes: their FNV-1a hash.
pub(crate) fn tag(bytes: impl AsRef<[u8]>) -> u32 {
    bytes
        .as_ref()
        .iter()
        .fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Shapes, each with the number of files that have it.
#[derive(Clone, Debug, Default)]
pub struct Census {
    shapes: BTreeMap<Shape, usize>,
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Census {
    /// A census of no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// That of the real files which the suite was made from.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Census> = LazyLock::new(|| {
            Census::parse(include_str!("built-in.tsv")).expect("a test reads the built-in census")
        });
        &BUILT_IN
    }

    /// Counts a file, unless it is a copy of one that has been counted.
    ///
    /// # Errors
    ///
    /// If it does not decode.
    pub fn add(&mut self, file: &[u8]) -> Result<()> {
        let document =
            Document::decode_with(file, &worldcodec::ReadOptions::new().max_size(u64::MAX))?;
        if self.seen.insert(self.hasher.hash_one(file)) {
            shapes_of(&document, file)
                .into_iter()
                .for_each(|it| *self.shapes.entry(it).or_default() += 1);
        }
        Ok(())
    }

    /// Notes the shapes of a file that someone made up, without counting it as a real one.
    #[doc(hidden)]
    pub fn add_made_up(&mut self, file: &[u8]) -> Result<()> {
        shapes_of(&Document::decode(file)?, file)
            .into_iter()
            .for_each(|it| _ = self.shapes.entry(it).or_default());
        Ok(())
    }

    /// How many files of a format were counted.
    pub fn files(&self, format: Format) -> usize {
        self.of(format, Subject::Record, FILE).map(|it| it.1).sum()
    }

    /// Each shape, with the number of files that have it.
    pub fn entries(&self) -> impl Iterator<Item = (&Shape, usize)> {
        self.shapes.iter().map(|(shape, &files)| (shape, files))
    }

    /// Whether a shape is listed.
    pub fn has(&self, shape: &Shape) -> bool {
        self.shapes.contains_key(shape)
    }

    /// Whether a real file has it.
    pub(crate) fn is_real(&self, shape: &Shape) -> bool {
        self.shapes.get(shape) > Some(&0)
    }

    /// The shapes of one type of record, or of a file.
    pub(crate) fn of(
        &self,
        format: Format,
        subject: Subject,
        record: &str,
    ) -> impl Iterator<Item = (&Shape, &usize)> {
        let first = Shape::new(format, subject, record);
        let from = self.shapes.range(first.clone()..);
        from.take_while(move |(shape, _)| shape.is_of_the_same_record(&first))
    }

    /// The shapes of a record: the plainest first, which is the most common without odd spelling.
    pub(crate) fn plainest_first(&self, format: Format, record: &str) -> Vec<&Shape> {
        let mut shapes: Vec<_> = self.of(format, Subject::Record, record).collect();
        shapes.sort_by_key(|(shape, files)| (shape.is_spelt_oddly(), std::cmp::Reverse(**files)));
        shapes.into_iter().map(|(shape, _)| shape).collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let mut census = Self::new();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (shape, files) = line.rsplit_once('\t')?;
            census.shapes.insert(Shape::parse(shape)?, files.parse().ok()?);
        }
        Some(census)
    }
}

/// The form in which the built-in census is kept.
impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Made by `just census`. The last column is the number of files with that shape."
        )?;
        for (shape, files) in &self.shapes {
            writeln!(f, "{}\t{}\t{shape}\t{files}", shape.format(), shape.subject())?;
        }
        Ok(())
    }
}
