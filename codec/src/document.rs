//! A file of any format.

use std::{fmt, str::FromStr};

use crate::core::error::error;
#[cfg(feature = "json")]
use crate::json;
use crate::lookalikes::not_a;
use crate::root::{self, Codec};
use crate::tree::edit::sealed::Sealed;
use crate::tree::node::{Part, Typed};
use crate::tree::{Tree, Type, Value};
use crate::{Detail, Error, Finding, ReadOptions, Result, Rule, Span};

/// Registers the formats. They are tried in this order, so one with a magic number goes first.
macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident($root:ty),)*) => {
        /// A file format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $name,)*
        }

        /// A decoded file of any format.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "there is one for each file")]
        pub enum Document {
            $($(#[$doc])* $name($root),)*
        }

        $(impl From<$root> for Document {
            fn from(root: $root) -> Self {
                Self::$name(root)
            }
        })*

        impl Format {
            /// Every format.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];
        }

        impl Document {
            /// The format.
            pub fn format(&self) -> Format {
                match self {
                    $(Self::$name(_) => Format::$name,)*
                }
            }
        }

        /// Evaluates an expression with `$alias` standing for a format's root type.
        macro_rules! for_format {
            ($format:expr, $alias:ident => $body:expr) => {
                match $format {
                    $(Format::$name => { type $alias = $root; $body })*
                }
            };
        }

        /// Evaluates an expression on whatever a document holds.
        macro_rules! for_root {
            ($document:expr, $binding:ident => $body:expr) => {
                match $document {
                    $(Document::$name($binding) => $body,)*
                }
            };
        }
    };
}

formats! {
    /// World of Warcraft's low-detail terrain.
    Wdl(crate::wdl::Wdl),
    /// EverQuest's world data.
    Wld(crate::wld::Wld),
    /// A ZanZarah scene.
    Scn(crate::scn::Scn),
}

impl Format {
    /// The name in JSON and in rule ids, which is also the file extension.
    pub fn name(self) -> &'static str {
        for_format!(self, Root => Root::NAME)
    }

    /// Tells the format from the content. The first 64 KiB are enough for any ordinary file.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| for_format!(format, Root => Root::recognizes(bytes)))
    }

    /// The rules under which this format's files are reported.
    pub fn rules(self) -> &'static [&'static Rule] {
        for_format!(self, Root => Root::RULES)
    }

    /// The type of the [`tree`](crate::tree) of this format's files.
    pub fn tree_type(self) -> &'static Type {
        for_format!(self, Root => Root::TYPE)
    }

    pub(crate) fn of(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let found = options.format.or_else(|| Self::detect(bytes));
        found.ok_or_else(|| not_a("a WDL, WLD or SCN file", bytes))
    }

    pub(crate) fn broken_rule(self, error: &Error) -> &'static str {
        for_format!(self, Root => root::broken_rule::<Root>(error))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|format| text.eq_ignore_ascii_case(format.name()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
            error!(InvalidArgument, "{text:?} is not a format; use one of {}", names.join(", "))
        })
    }
}

/// Each method does what the method of the same name does on [`Wdl`](crate::wdl::Wdl).
impl Document {
    /// Reads a file, telling its format from its content.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, &ReadOptions::new())
    }

    /// Reads a file with options.
    pub fn decode_with(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        for_format!(Format::of(bytes, options)?, Root => Root::decode_with(bytes, options).map(Self::from))
    }

    /// Writes the file.
    pub fn encode(&self) -> Result<Vec<u8>> {
        for_root!(self, root => root.encode())
    }

    /// Lists every broken contract, errors first.
    pub fn validate(&self) -> Vec<Finding> {
        for_root!(self, root => root.validate())
    }

    pub(crate) fn validate_encoded(&self, encoded: Result<&[u8], &Error>) -> Vec<Finding> {
        for_root!(self, root => root::validate(root, encoded))
    }

    /// Fails with the first error that [`validate`](Self::validate) finds.
    pub fn ensure_valid(&self) -> Result<()> {
        for_root!(self, root => root.ensure_valid())
    }

    /// Mends what needs no guess, and says what it did.
    ///
    /// ```
    /// use worldcodec::{Document, wdl::{Expansion, Wdl}};
    ///
    /// let clean = Wdl::new(Expansion::Wotlk).encode()?;
    /// let mut map = Document::decode(&[&clean[..], &[0; 32]].concat())?;
    /// assert!(map.validate()[0].fixable);
    /// assert_eq!(map.fix()[0].rule, "wdl.zero-tail");
    /// assert_eq!(map.encode()?, clean);
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn fix(&mut self) -> Vec<crate::Mend> {
        for_root!(self, root => root.fix())
    }

    /// How many bytes are kept without a known layout.
    pub fn opaque_bytes(&self) -> u64 {
        for_root!(self, root => root.opaque_bytes())
    }

    /// Forgets how the file was spelt.
    pub fn reset_layout(&mut self) {
        for_root!(self, root => root.reset_layout());
    }

    /// The options with which this document's bytes read back as this document.
    pub fn read_options(&self) -> ReadOptions {
        for_root!(self, root => root.read_options()).format(self.format())
    }

    /// The JSON form.
    #[cfg(feature = "json")]
    pub fn to_json(&self) -> String {
        for_root!(self, root => root.to_json())
    }

    /// Streams the JSON form, without holding it in memory.
    #[cfg(feature = "json")]
    pub fn write_json(&self, mut sink: impl std::io::Write) -> std::io::Result<()> {
        for_root!(self, root => json::write_root(root, &mut sink))
    }

    /// Reads the JSON form of any format.
    #[cfg(feature = "json")]
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read_document(json.as_ref())
    }
}

#[cfg(feature = "json")]
impl json::FromDocument for Document {
    fn read<'de, A: serde::de::MapAccess<'de>>(
        opened: json::Opened<'_, 'de, A>,
    ) -> Result<Self, A::Error> {
        match opened.format.parse::<Format>() {
            Ok(format) => {
                for_format!(format, Root => <Root as json::FromDocument>::read(opened).map(Self::from))
            }
            Err(cause) => opened.refuse(cause),
        }
    }
}

impl Tree for Document {
    fn tree(&self) -> Value<'_> {
        for_root!(self, root => root.tree())
    }
}

impl Sealed for Document {
    fn part(&mut self) -> &mut dyn Part {
        for_root!(self, root => root)
    }
}

/// Draws the byte map: hands `sink` the spans of `bytes` in file order, each byte exactly once.
///
/// If the file cannot be decoded, `sink` has had everything up to the failure.
///
/// ```
/// use worldcodec::{Detail, ReadOptions, explain, wdl::{Expansion, Wdl}};
///
/// let bytes = Wdl::new(Expansion::Vanilla).encode()?;
/// let mut paths = Vec::new();
/// explain(&bytes, &ReadOptions::new(), Detail::At(9), |span| paths.push(span.path))?;
/// assert_eq!(paths, ["version"]);
/// # Ok::<(), worldcodec::Error>(())
/// ```
pub fn explain(
    bytes: &[u8],
    options: &ReadOptions,
    detail: Detail,
    mut sink: impl FnMut(Span),
) -> Result<()> {
    for_format!(Format::of(bytes, options)?, Root => root::explain::<Root>(bytes, options, detail, &mut sink))
}
