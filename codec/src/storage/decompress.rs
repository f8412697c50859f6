//! Decompression that stops at the size an archive promised.
//!
//! Output grows only as the stream yields it, so a false size costs no memory.

use std::io::{self, Read};

use crate::core::error::{Result, error};
use crate::core::plural::counted;

#[derive(Clone, Copy)]
pub(super) enum Method {
    Zlib,
    Bzip2,
    Pkware,
}

impl Method {
    /// Appends the whole of a stream that must yield exactly `size` bytes.
    pub(super) fn unpack(self, packed: &[u8], size: u64, out: &mut Vec<u8>) -> Result<()> {
        // Asking for one byte more reaches the stream's checksum, and shows if it is too long.
        self.append(packed, size + 1, size, out)
    }

    /// Appends the first `len` bytes of a stream.
    pub(super) fn unpack_prefix(self, packed: &[u8], len: u64, out: &mut Vec<u8>) -> Result<()> {
        self.append(packed, len, len, out)
    }

    fn append(self, packed: &[u8], limit: u64, expected: u64, out: &mut Vec<u8>) -> Result<()> {
        let (name, stream): (_, &mut dyn Read) = match self {
            Self::Zlib => ("zlib", &mut flate2::bufread::ZlibDecoder::new(packed)),
            Self::Bzip2 => ("bzip2", &mut bzip2::bufread::BzDecoder::new(packed)),
            Self::Pkware => ("PKWARE", &mut Exploder { state: explode::Explode::new(), packed }),
        };
        let found = stream.take(limit).read_to_end(out);
        let found = found.map_err(|why| error!(Malformed, "the {name} data is damaged ({why})"))?;
        if found as u64 > expected {
            return Err(error!(
                Malformed,
                "the {name} data holds more than {}",
                counted(expected, "byte")
            ));
        }
        if found as u64 != expected {
            return Err(error!(
                Malformed,
                "the {name} data ends at {found} of {}",
                counted(expected, "byte")
            ));
        }
        Ok(())
    }
}

/// A PKWARE stream as a reader that fails if its input ends before the end code.
struct Exploder<'a> {
    state: explode::Explode,
    packed: &'a [u8],
}

impl Read for Exploder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut output = self.state.with_buffer(buffer);
        while let [byte, rest @ ..] = self.packed {
            // The decoder wants each byte again and again, until it asks for the next.
            match output.feed(*byte) {
                Ok(()) => return Ok(output.len()),
                Err(explode::Error::IncompleteInput) => self.packed = rest,
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
