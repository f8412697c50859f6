//! The bytes from an archive's header onwards. Every position and size is checked here.

use std::io::{Read, Seek, SeekFrom};

use crate::core::error::{Result, error};
use crate::core::plural::counted;

pub(super) const SIGNATURE: &[u8; 4] = b"MPQ\x1A";
const ALIGNMENT: usize = 512;

/// Room for an installer in front of the archive, without reading gigabytes of something else.
const SEARCH_LIMIT: u64 = 128 << 20;
const SEARCH_STEP: usize = 64 << 10;

pub(super) fn find_signature(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).step_by(ALIGNMENT).find(|&at| bytes[at..].starts_with(SIGNATURE))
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
}

impl<R: Read + Seek> Window<R> {
    pub(super) fn find(mut reader: R) -> Result<Self> {
        let len = reader.seek(SeekFrom::End(0))?;
        let mut file = Self { reader, start: 0, len };
        for position in (0..len.min(SEARCH_LIMIT)).step_by(SEARCH_STEP) {
            if let Some(at) = find_signature(&file.read_up_to(position, SEARCH_STEP)?) {
                let start = position + at as u64;
                return Ok(Self { reader: file.reader, start, len: len - start });
            }
        }
        Err(error!(UnknownFormat, "not an MPQ archive: no header at any multiple of 512 bytes"))
    }

    pub(super) fn read_up_to(&mut self, position: u64, size: usize) -> Result<Vec<u8>> {
        self.read(position, self.len.saturating_sub(position).min(size as u64))
    }

    pub(super) fn read(&mut self, position: u64, size: u64) -> Result<Vec<u8>> {
        let fits = position.checked_add(size).is_some_and(|end| end <= self.len);
        let Some(size) = usize::try_from(size).ok().filter(|_| fits) else {
            let len = self.len;
            return Err(error!(
                Truncated,
                "needs {} at position {position}, but the archive ends at {len}",
                counted(size, "byte")
            ));
        };
        let mut bytes = vec![0; size];
        self.reader.seek(SeekFrom::Start(self.start + position))?;
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
