//! Patch deltas: the PTCH files with which Cataclysm's and Mists' updates change a file.

mod bsdiff;
mod rle;
pub(super) mod stored;

use std::fmt;

use md5::{Digest, Md5};
use winnow::Parser;
use winnow::combinator::seq;

use crate::core::binary::le_u32;
use crate::core::error::{Result, error};
use crate::core::input::{Input, literal, open, take};
use crate::core::limits::check_size;
use crate::core::plain::plain;
use crate::core::plural::counted;

const MAGIC: &[u8; 4] = b"PTCH";
const HEAD_LEN: usize = 68;
/// The part of the head that the length after `XFRM` counts.
const TRANSFORM_HEAD_LEN: usize = 12;

/// The MD5 of a whole file, which is how a delta names the files that it leads from and to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::storage) struct Version([u8; 16]);

impl Version {
    pub(in crate::storage) fn of(file: &[u8]) -> Self {
        Self(Md5::digest(file).into())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MD5 {:032x}", u128::from_be_bytes(self.0))
    }
}

/// A PTCH file, which makes a new version of a file from an old one.
///
/// A [`Client`](crate::storage::Client) finds and applies the deltas of an install by itself. This
/// is for one that has been taken out of its archive.
///
/// ```
/// use worldcodec::{DEFAULT_MAX_SIZE, storage::Delta};
///
/// # let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/seeds/mpq_delta/coded.ptch"));
/// let delta = Delta::parse(bytes, DEFAULT_MAX_SIZE)?;
/// assert_eq!(delta.apply(b"sand and sea")?, b"sea and sanD!");
/// assert!(delta.apply(b"sand and sun").is_err());
/// # Ok::<(), worldcodec::Error>(())
/// ```
#[derive(Clone)]
pub struct Delta {
    pub(in crate::storage) old: Version,
    pub(in crate::storage) new: Version,
    new_size: usize,
    transform: Transform,
    payload: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Transform {
    /// The payload is the new file.
    Copy,
    /// The payload is a diff of this length, run-length coded if it is shorter.
    Diff(usize),
}

struct Head<'a> {
    /// With the payload's run-length coding undone.
    total_len: u32,
    new_size: u32,
    old: Version,
    new: Version,
    transform_len: u32,
    kind: &'a [u8],
}

fn head<'a>(input: &mut Input<'a>) -> Result<Head<'a>> {
    seq!(Head {
        _: literal(MAGIC),
        total_len: le_u32,
        _: le_u32, // the old size, which the old MD5 implies
        new_size: le_u32,
        _: (literal(b"MD5_"), le_u32),
        old: plain.map(Version),
        new: plain.map(Version),
        _: literal(b"XFRM"),
        transform_len: le_u32,
        kind: take(4),
    })
    .parse_next(input)
}

impl Delta {
    /// Reads a delta whose result has at most `max_size` bytes.
    ///
    /// # Errors
    ///
    /// If it is damaged or too large; [`Unsupported`](crate::ErrorKind::Unsupported) if its kind
    /// is neither `COPY` nor `BSD0`.
    pub fn parse(bytes: &[u8], max_size: u64) -> Result<Self> {
        if bytes.len() < HEAD_LEN && bytes.starts_with(MAGIC) {
            return Err(error!(Truncated, "the delta ends inside its head"));
        }
        let head = head(&mut open(bytes))
            .map_err(|_| error!(Malformed, "the delta lacks its PTCH, MD5_ or XFRM signature"))?;
        let bytes = &bytes[HEAD_LEN..];
        check_size(head.new_size.into(), max_size)?;
        check_len(head.total_len, max_size)?;
        let lens = (head.transform_len as usize).checked_sub(TRANSFORM_HEAD_LEN);
        let (payload_len, plain_len) = lens
            .zip((head.total_len as usize).checked_sub(HEAD_LEN))
            .ok_or_else(|| error!(Malformed, "the delta claims to be shorter than its head"))?;
        let payload = bytes.get(..payload_len).ok_or_else(|| {
            let (needed, present) = (counted(payload_len, "byte"), bytes.len());
            error!(Truncated, "the delta's payload needs {needed}, but has {present}")
        })?;
        let transform = match head.kind {
            b"COPY" => Transform::Copy,
            b"BSD0" => Transform::Diff(plain_len),
            other => {
                let kind = other.escape_ascii();
                return Err(error!(Unsupported, "a delta of kind {kind} is not COPY or BSD0"));
            }
        };
        let Head { old, new, new_size, .. } = head;
        Ok(Self { old, new, new_size: new_size as usize, transform, payload: payload.into() })
    }

    /// Makes the new file. A `COPY` holds all of it, and takes no notice of `old`.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if `old` is not the file that the
    /// delta was made from. Otherwise the delta is damaged.
    pub fn apply(&self, old: &[u8]) -> Result<Vec<u8>> {
        if let Some(given) = self.needs_old().then(|| Version::of(old)).filter(|it| *it != self.old)
        {
            let wanted = self.old;
            return Err(error!(InvalidArgument, "the delta is for {wanted}, not for {given}"));
        }
        self.apply_to_fitting(old)
    }

    /// As [`apply`](Self::apply), for a file that is known to be the old one.
    pub(in crate::storage) fn apply_to_fitting(&self, old: &[u8]) -> Result<Vec<u8>> {
        let new = self.transformed(old)?;
        let (made, promised) = (Version::of(&new), self.new);
        if made != promised {
            return Err(error!(Malformed, "the delta makes {made}, where it promises {promised}"));
        }
        Ok(new)
    }

    pub(in crate::storage) fn needs_old(&self) -> bool {
        matches!(self.transform, Transform::Diff(_))
    }

    /// Finds what damage can be found without the old file.
    pub(super) fn check_alone(&self) -> Result<()> {
        self.transformed(&[]).map(drop)
    }

    fn transformed(&self, old: &[u8]) -> Result<Vec<u8>> {
        match self.transform {
            Transform::Copy if self.payload.len() == self.new_size => Ok(self.payload.clone()),
            Transform::Copy => {
                let (held, size) = (counted(self.payload.len(), "byte"), self.new_size);
                Err(error!(Malformed, "the delta holds {held} of a file of {size}"))
            }
            Transform::Diff(len) if self.payload.len() < len => {
                bsdiff::apply(&rle::decode(&self.payload, len), old, self.new_size)
            }
            Transform::Diff(_) => bsdiff::apply(&self.payload, old, self.new_size),
        }
    }
}

/// A diff has a byte for each of the new file's, and its steps besides.
fn check_len(len: u32, max_size: u64) -> Result<()> {
    check_size(len.into(), max_size.saturating_mul(2).saturating_add(64 << 10))
}

impl fmt::Debug for Delta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Delta({} to {})", self.old, self.new)
    }
}
