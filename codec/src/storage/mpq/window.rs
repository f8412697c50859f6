//! The bytes from an archive's header onwards. Every position and size is checked here.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::header;
use crate::core::error::{Error, Result, error};
use crate::core::plural::counted;

pub(super) const SIGNATURE: &[u8; 4] = b"MPQ\x1A";
const ALIGNMENT: usize = 512;

/// Room for an installer in front of the archive, without reading gigabytes of something else.
const SEARCH_LIMIT: u64 = 128 << 20;
const SEARCH_STEP: usize = 64 << 10;

pub(super) fn signatures(bytes: &[u8]) -> impl Iterator<Item = usize> {
    (0..bytes.len()).step_by(ALIGNMENT).filter(|&at| bytes[at..].starts_with(SIGNATURE))
}

pub(super) struct Window<R> {
    reader: R,
    start: u64,
    len: u64,
}

impl<R> Window<R> {
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// The error for a part at `position` that the file ends in, or before.
    pub(super) fn cut_at(&self, position: u64, message: &str) -> Error {
        error!(Truncated, "{message}").at_position(self.start + position.min(self.len))
    }
}

impl<R: Read + Seek> Window<R> {
    /// Starts at the first credible header, and gives the offset of a false one before it.
    ///
    /// If none is credible the first is taken, so that reading it says what is wrong with it.
    pub(super) fn find(mut reader: R) -> Result<(Self, Option<u64>)> {
        let len = reader.seek(SeekFrom::End(0))?;
        let mut file = Self { reader, start: 0, len };
        let mut passed_over = None;
        for position in (0..len.min(SEARCH_LIMIT)).step_by(SEARCH_STEP) {
            let bytes = file.read_up_to(position, SEARCH_STEP)?;
            for at in signatures(&bytes) {
                let start = position + at as u64;
                if header::is_credible(&bytes[at..], len - start) {
                    return Ok((file.starting_at(start), passed_over));
                }
                passed_over.get_or_insert(start);
            }
        }
        let first = passed_over.ok_or_else(|| {
            error!(UnknownFormat, "not an MPQ archive: no header at any multiple of 512 bytes")
        })?;
        Ok((file.starting_at(first), None))
    }

    fn starting_at(self, start: u64) -> Self {
        Self { start, len: self.len - start, ..self }
    }

    /// Copies what is in front of the header too, and gives the length of that.
    pub(super) fn copy_file_up_to(&mut self, position: u64, out: &mut impl Write) -> Result<u64> {
        self.reader.rewind()?;
        let len = self.start + position;
        if io::copy(&mut self.reader.by_ref().take(len), out)? < len {
            return Err(self.cut_at(position, "the archive was cut while it was being copied"));
        }
        Ok(self.start)
    }

    pub(super) fn read_up_to(&mut self, position: u64, size: usize) -> Result<Vec<u8>> {
        self.read(position, self.len.saturating_sub(position).min(size as u64))
    }

    pub(super) fn read(&mut self, position: u64, size: u64) -> Result<Vec<u8>> {
        let fits = position.checked_add(size).is_some_and(|end| end <= self.len);
        let Some(size) = usize::try_from(size).ok().filter(|_| fits) else {
            let (size, len) = (counted(size, "byte"), self.len);
            let message =
                format!("needs {size} at position {position}, but the archive ends at {len}");
            return Err(self.cut_at(position, &message));
        };
        let mut bytes = vec![0; size];
        self.reader.seek(SeekFrom::Start(self.start + position))?;
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
