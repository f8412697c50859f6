//! The encoding file, which turns a content key into encoding keys. It is read a page at a time.

use std::io::{Read, Seek};

use winnow::Parser;
use winnow::combinator::seq;

use super::blte::Blte;
use super::digest::{Digest, md5};
use super::{Keyring, parse};
use crate::core::binary::{be_u16, be_u32, u8};
use crate::core::error::{Result, error};
use crate::core::input::{Input, take};
use crate::core::plain::plain;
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
        let Header { magic, form: form @ [version, ..], page_len, count, specs_len } =
            parse(&header, self::header)?;
        if magic != *b"EN" {
            return Err(error!(Damaged, "it does not start with EN"));
        }
        if form != FORM {
            return Err(error!(
                Unsupported,
                "version {version} with these lengths of key is not supported"
            ));
        }
        let index_start = HEADER_LEN + specs_len;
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
        let found = self.page(number).and_then(|page| parse(page, |it: &mut _| scan(it, content)));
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

struct Header {
    magic: [u8; 2],
    form: [u8; 3],
    page_len: u64,
    count: u64,
    /// The size of the strings that stand between the header and the index.
    specs_len: u64,
}

/// Its numbers are big-endian. What is skipped is about the other table, that of encoding keys.
fn header(input: &mut Input<'_>) -> Result<Header> {
    seq!(Header {
        magic: plain,
        form: plain,
        page_len: be_u16.map(|kib| u64::from(kib) << 10),
        _: take(2),
        count: be_u32.output_into(),
        _: take(5),
        specs_len: be_u32.output_into(),
    })
    .parse_next(input)
}

/// ```text
/// page  = entry * | zeros
/// entry = count: u8 | size: 40 bits, big-endian | content key | encoding key * count
/// ```
fn scan(page: &mut Input<'_>, content: &Digest) -> Result<Option<Forms>> {
    while page.len() >= MIN_ENTRY_LEN && page[0] != 0 {
        let (count, high, low, key) = (u8, u8, be_u32, plain::<Digest, _, _>).parse_next(page)?;
        let keys = take(usize::from(count) * size_of::<Digest>()).parse_next(page)?;
        if *content == key {
            let size = u64::from(high) << 32 | u64::from(low);
            return Ok(Some(Forms { size, keys: keys.as_chunks().0.to_vec() }));
        }
    }
    Ok(None)
}
