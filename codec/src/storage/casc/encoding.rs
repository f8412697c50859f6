//! The encoding file, which turns a content key into encoding keys. It is read a page at a time.

use std::io::{Read, Seek};

use super::Keyring;
use super::blte::Blte;
use super::digest::{Digest, md5};
use super::fields::Fields;
use crate::core::error::{Result, error};
use crate::storage::context::Context;

const HEADER_LEN: u64 = 22;
/// The version, and the lengths of the two kinds of key.
const FORM: [u8; 3] = [1, 16, 16];
/// An entry without its encoding keys.
const MIN_ENTRY_LEN: usize = 22;

pub struct Encoding<R> {
    blte: Blte<R>,
    /// For each page, its first content key and its MD5.
    index: Vec<[Digest; 2]>,
    pages_start: u64,
    page_len: u64,
    /// A listing asks for keys in their order.
    last_page: Option<(usize, Vec<u8>)>,
}

/// What the encoding file says of one content key.
#[derive(Debug, PartialEq, Eq)]
pub struct Forms {
    pub size: u64,
    /// The ways in which those bytes may be stored.
    pub keys: Vec<Digest>,
}

impl<R: Read + Seek> Encoding<R> {
    pub fn open(mut blte: Blte<R>) -> Result<Self> {
        let header = blte.read_range(0..HEADER_LEN, &Keyring::default())?;
        let mut fields = Fields(&header);
        if fields.take(2)? != b"EN" {
            return Err(error!(Damaged, "it does not start with EN"));
        }
        let form @ [version, ..] = fields.array::<3>()?;
        if form != FORM {
            return Err(error!(
                Unsupported,
                "version {version} with these lengths of key is not supported"
            ));
        }
        let (page_len, _, count) = (fields.big(2)? << 10, fields.take(2)?, fields.big(4)?);
        fields.take(5)?;
        let index_start = HEADER_LEN + fields.big(4)?;
        let pages_start = index_start + count * size_of::<[Digest; 2]>() as u64;
        if pages_start + count * page_len > blte.size() {
            return Err(error!(Damaged, "it ends before its last page"));
        }
        let index = blte.read_range(index_start..pages_start, &Keyring::default())?;
        let index = index.as_chunks().0.as_chunks().0.to_vec();
        Ok(Self { blte, index, pages_start, page_len, last_page: None })
    }

    pub fn find(&mut self, content: &Digest) -> Result<Option<Forms>> {
        let after = self.index.partition_point(|[first, _]| first <= content);
        let Some(number) = after.checked_sub(1) else { return Ok(None) };
        let found = self.page(number).and_then(|page| scan(page, content));
        found.in_part(format_args!("page {number}"))
    }

    fn page(&mut self, number: usize) -> Result<&[u8]> {
        let page = match self.last_page.take() {
            Some((last, page)) if last == number => page,
            _ => {
                let start = self.pages_start + number as u64 * self.page_len;
                let page =
                    self.blte.read_range(start..start + self.page_len, &Keyring::default())?;
                if md5(&page) != self.index[number][1] {
                    return Err(error!(Damaged, "its MD5 is wrong"));
                }
                page
            }
        };
        Ok(&self.last_page.insert((number, page)).1)
    }
}

fn scan(page: &[u8], content: &Digest) -> Result<Option<Forms>> {
    let mut fields = Fields(page);
    while fields.0.len() >= MIN_ENTRY_LEN && fields.0[0] != 0 {
        let (count, size, key) = (fields.byte()?, fields.take(5)?, fields.array()?);
        let keys = fields.take(u64::from(count) * size_of::<Digest>() as u64)?;
        if content == &key {
            return Ok(Some(Forms {
                size: Fields(size).big(5)?,
                keys: keys.as_chunks().0.to_vec(),
            }));
        }
    }
    Ok(None)
}
