//! What a format supplies, and the operations that it gets in return.

use crate::ReadOptions;
use crate::core::byte_map::{Detail, Goal, Observer, Places, Silent, Span, Tracer};
use crate::core::error::{Error, ErrorKind, Result};
use crate::core::finding::{Finding, Findings, Rule};
use crate::core::limits::{check_ceiling, check_size};
use crate::core::path::Step;
use crate::fix::{self, Repair};
#[cfg(feature = "json")]
use crate::json::{MapAccess, Opened};
use crate::lookalikes::not_a;
use crate::tree::node::and_so_are;
use crate::tree::{Tree, Value};

pub(crate) trait Codec: crate::tree::node::Root + 'static {
    /// The name in JSON, in rule ids and in the adapter protocol; also the file extension.
    const NAME: &'static str;
    const RULES: &'static [&'static Rule];
    const FAILURES: Failures;
    const REPAIRS: &'static [Repair<Self>];

    /// Whether `bytes` start as this format does.
    fn recognizes(bytes: &[u8]) -> bool;

    fn parse<O: Observer>(bytes: &[u8], options: &ReadOptions, observer: O) -> Result<Self>;

    fn emit(&self) -> Result<Vec<u8>>;

    /// Finds the broken contracts. `encoded` is what `emit` gives, unless it fails.
    fn find_faults(&self, encoded: Option<&[u8]>, findings: &mut Findings);

    /// What people call the item that `path` leads into, if its index would mislead them.
    fn label(&self, _path: &[Step]) -> Option<String> {
        None
    }

    /// The options with which this value's bytes read back as this value.
    fn read_options(&self) -> ReadOptions {
        ReadOptions::new()
    }

    fn count_opaque_bytes(&self) -> u64;

    /// Reads a JSON document of schema 1, as a value that gives the bytes which that schema gave.
    #[cfg(feature = "json")]
    fn from_schema_1<'de, A: MapAccess<'de>>(opened: Opened<'_, 'de, A>) -> Result<Self, A::Error> {
        opened.root()
    }
}

/// The rules under which a format reports a failure to read or write.
pub(crate) struct Failures {
    pub(crate) truncated: &'static Rule,
    pub(crate) malformed: &'static Rule,
    pub(crate) unencodable: &'static Rule,
}

pub(crate) fn decode<C: Codec>(bytes: &[u8], options: &ReadOptions) -> Result<C> {
    parse(bytes, options, Silent)
}

fn parse<C: Codec>(bytes: &[u8], options: &ReadOptions, observer: impl Observer) -> Result<C> {
    // Every format's offsets and sizes are 32 bits wide.
    check_ceiling(bytes.len() as u64, u32::MAX.into())?;
    check_size(bytes.len() as u64, options.max_size)?;
    if !C::recognizes(bytes) {
        return Err(not_a(&format!("a {} file", C::NAME.to_uppercase()), bytes));
    }
    C::parse(bytes, options, observer).map_err(|error| {
        let rule = broken_rule::<C>(&error);
        error.breaking(rule)
    })
}

pub(crate) fn encode<C: Codec>(value: &C) -> Result<Vec<u8>> {
    // A guard that stops both reading and writing reports itself as the reader would.
    let encoded = value.emit().map_err(|error| match error.kind() {
        ErrorKind::Malformed | ErrorKind::UnknownLayout => error.with_kind(ErrorKind::Unencodable),
        _ => error,
    });
    encoded
        .map_err(|error| with_other_gaps(&value.tree(), error).breaking(C::FAILURES.unencodable.id))
}

/// If writing has failed at a field that its record's kind needs, names the others that it needs too.
#[cold]
fn with_other_gaps(root: &Value<'_>, error: Error) -> Error {
    let path = error.path().to_owned();
    let Some((owner, name)) = path.rsplit_once('.') else { return error };
    let Ok(Value::Record(record)) = root.get(owner) else { return error };
    let declared = record.schema().declaration();
    let values = Vec::from_iter(declared.iter().map(|it| record.get(it.name)));
    let is_a_gap = |&at: &usize| {
        declared[at].is_stored
            && values[at].is_absent()
            && !declared[at].condition_text.is_empty()
            && declared[at].requirement(&values[..at], 0).is_present
    };
    let gaps = Vec::from_iter((0..declared.len()).filter(is_a_gap).map(|at| declared[at].name));
    if gaps.contains(&name) { and_so_are(error, name, gaps) } else { error }
}

pub(crate) fn explain<C: Codec>(
    bytes: &[u8],
    options: &ReadOptions,
    detail: Detail,
    sink: &mut dyn FnMut(Span),
) -> Result<()> {
    parse::<C>(bytes, options, Tracer::new(Goal::Map(detail, sink))).map(drop)
}

/// Validates `value`, whose encoding the caller has at hand.
pub(crate) fn validate<C: Codec>(value: &C, encoded: Result<&[u8], &Error>) -> Vec<Finding> {
    let mut gathered = Findings::default();
    value.find_faults(encoded.ok(), &mut gathered);
    let mut findings =
        gathered.finish(|places| locate(value, encoded.ok(), places), |path| value.label(path));
    match encoded {
        Ok(_) => fix::mark(value, &mut findings),
        Err(error) => findings.insert(0, Finding::from_error(C::FAILURES.unencodable.id, error)),
    }
    findings
}

/// Lists what `find_faults` finds: the contracts between `value` and other files.
pub(crate) fn validate_with<C: Codec>(
    value: &C,
    find_faults: impl FnOnce(&mut Findings),
) -> Vec<Finding> {
    let mut gathered = Findings::default();
    find_faults(&mut gathered);
    gathered.finish(
        |places| locate(value, value.emit().ok().as_deref(), places),
        |path| value.label(path),
    )
}

fn locate<C: Codec>(value: &C, encoded: Option<&[u8]>, places: &mut Places) {
    if let Some(bytes) = encoded {
        // Should the writer's own bytes not parse, the findings merely lack offsets.
        let _ = C::parse(bytes, &value.read_options(), Tracer::new(Goal::Locate(places)));
    }
}

/// The rule under which a failure to decode is reported.
pub(crate) fn broken_rule<C: Codec>(error: &Error) -> &'static str {
    let by_kind = match error.kind() {
        ErrorKind::Truncated => C::FAILURES.truncated,
        _ => C::FAILURES.malformed,
    };
    error.rule().unwrap_or(by_kind.id)
}

/// Gives a format's root type the methods that all of them have.
macro_rules! common_methods {
    ($root:ident) => {
        impl $root {
            /// Reads a file. It fails only where the bytes cannot be read: a file that is
            /// readable but wrong decodes, and [`validate`](Self::validate) reports it.
            pub fn decode(bytes: &[u8]) -> $crate::Result<Self> {
                Self::decode_with(bytes, &$crate::ReadOptions::new())
            }

            /// Reads a file as [`decode`](Self::decode) does, with options.
            pub fn decode_with(
                bytes: &[u8],
                options: &$crate::ReadOptions,
            ) -> $crate::Result<Self> {
                $crate::root::decode(bytes, options)
            }

            /// Writes the file. One that was read and not changed comes back byte for byte.
            ///
            /// It never validates. It fails only on a value that has no encoding, and names the field.
            pub fn encode(&self) -> $crate::Result<Vec<u8>> {
                $crate::root::encode(self)
            }

            /// Lists every broken contract, errors first.
            pub fn validate(&self) -> Vec<$crate::Finding> {
                $crate::root::validate(self, self.encode().as_deref())
            }

            /// Fails with the first error that [`validate`](Self::validate) finds. Warnings pass.
            pub fn ensure_valid(&self) -> $crate::Result<()> {
                $crate::core::finding::first_error(&self.validate())
            }

            /// Mends each finding that is [`fixable`](crate::Finding::fixable), and says what it
            /// did. Doing it again changes nothing.
            ///
            /// No value is changed or removed. A map or a WLD stays equal to what it was, and so
            /// does a scene, except that its sections may be sorted and empty labels added.
            pub fn fix(&mut self) -> Vec<$crate::Mend> {
                $crate::fix::fix(self)
            }

            /// How many bytes are kept without a known layout. Padding does not count.
            pub fn opaque_bytes(&self) -> u64 {
                $crate::root::Codec::count_opaque_bytes(self)
            }

            /// Forgets how the file was spelt, so that it encodes to the canonical file of the
            /// same meaning. This is what deleting every `layout` key from the JSON form does.
            ///
            /// A WLD is then refused by [`encode`](Self::encode) if an opaque fragment seems to
            /// point into the old pool of names, unless `allow_renumbering` is set.
            pub fn reset_layout(&mut self) {
                $crate::tree::node::Node::forget_spelling(self);
            }

            /// Reads the file that `key` names: from the overlay if it is there, else from the client.
            #[cfg(feature = "storage")]
            pub fn read(
                gateway: &$crate::storage::Gateway,
                key: impl Into<$crate::storage::Key>,
                options: &$crate::ReadOptions,
            ) -> $crate::Result<Self> {
                Self::decode_with(&gateway.read(key)?, options)
            }

            /// Stores the file in the gateway's overlay, atomically, and says where.
            #[cfg(feature = "storage")]
            pub fn write(
                &self,
                gateway: &$crate::storage::Gateway,
                key: impl Into<$crate::storage::Key>,
            ) -> $crate::Result<std::path::PathBuf> {
                gateway.write(key, &self.encode()?)
            }

            /// The JSON form.
            #[cfg(feature = "json")]
            pub fn to_json(&self) -> String {
                $crate::json::to_string(self)
            }

            /// Reads the JSON form, in UTF-8 or UTF-16. An unknown key is an error with its path.
            #[cfg(feature = "json")]
            pub fn from_json(json: impl AsRef<[u8]>) -> $crate::Result<Self> {
                $crate::json::read_document(json.as_ref())
            }
        }
    };
}
pub(crate) use common_methods;
