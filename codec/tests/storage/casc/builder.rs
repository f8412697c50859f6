//! Writes CASC installs. Of the reader it shares only the hashes and the cipher, which have vectors.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::{Compression, write::ZlibEncoder};
use worldcodec::storage::casc::chunk::crypt;
use worldcodec::storage::casc::digest::{Digest, jenkins, md5, name_hash, to_hex};

pub const KEY_NAME: u64 = 0x0123_4567_89AB_CDEF;
pub const KEY: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
pub const KEY_LINE: &str = "0123456789ABCDEF 000102030405060708090A0B0C0D0E0F";

const EVERY_LOCALE: u32 = 0x1_F3F6;
const NO_NAME_HASHES: u32 = 0x1000_0000;
const PAGE_LEN: usize = 4096;

/// A chunk's stored bytes, and how many it decodes to.
pub type Chunk = (Vec<u8>, usize);

pub fn plain(bytes: &[u8]) -> Chunk {
    ([b"N", bytes].concat(), bytes.len())
}

pub fn deflated(bytes: &[u8]) -> Chunk {
    let mut encoder = ZlibEncoder::new(b"Z".to_vec(), Compression::default());
    encoder.write_all(bytes).unwrap();
    (encoder.finish().unwrap(), bytes.len())
}

pub fn encrypted((mut inner, len): Chunk, iv: &[u8], position: usize) -> Chunk {
    crypt(&mut inner, KEY, iv, position);
    ([b"E\x08", &KEY_NAME.to_le_bytes()[..], &[iv.len() as u8], iv, b"S", &inner].concat(), len)
}

/// A file's stored form.
#[derive(Clone)]
pub struct Blob {
    pub key: Digest,
    pub bytes: Vec<u8>,
    pub filing: Filing,
}

/// How a stored form is put into the archives and indices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filing {
    Usual,
    GarbageHeader,
    NoHeader,
    /// Only an older version of its index has it.
    Outdated,
    InLostArchive,
    /// The sorted entry, if there is one, points at other bytes; then come update records of these
    /// kinds. The last of kind 0, 1 or 2 has the right place.
    Updated {
        is_sorted: bool,
        kinds: &'static [u8],
    },
}

impl Blob {
    pub fn of(chunks: &[Chunk]) -> Self {
        let mut bytes =
            [*b"BLTE", big(12 + 24 * chunks.len()), big(0x0F << 24 | chunks.len())].concat();
        for (stored, len) in chunks {
            bytes.extend([&big(stored.len())[..], &big(*len), &md5(stored)].concat());
        }
        let key = md5(&bytes);
        chunks.iter().for_each(|(stored, _)| bytes.extend(stored));
        Self { key, bytes, filing: Filing::Usual }
    }

    pub fn without_table((stored, _): Chunk) -> Self {
        let bytes = [b"BLTE\0\0\0\0", &stored[..]].concat();
        Self { key: md5(&bytes), bytes, filing: Filing::Usual }
    }
}

#[derive(Clone)]
pub struct File {
    pub id: u32,
    pub name_hash: u64,
    pub content_flags: u32,
    pub locale_flags: u32,
    pub key: Digest,
    pub size: usize,
    /// With none, the encoding file lacks it.
    pub blobs: Vec<Blob>,
}

impl File {
    /// An empty path leaves it without a name hash.
    pub fn new(id: u32, path: &str, content: impl AsRef<[u8]>) -> Self {
        let content = content.as_ref();
        Self {
            id,
            name_hash: if path.is_empty() { 0 } else { name_hash(path) },
            content_flags: if path.is_empty() { NO_NAME_HASHES } else { 0 },
            locale_flags: EVERY_LOCALE,
            key: md5(content),
            size: content.len(),
            blobs: vec![Blob::of(&[plain(content)])],
        }
    }

    pub fn flags(self, content: u32, locale_flags: u32) -> Self {
        Self { content_flags: self.content_flags | content, locale_flags, ..self }
    }

    pub fn stored(self, blob: Blob) -> Self {
        Self { blobs: vec![blob], ..self }
    }

    pub fn filed(mut self, filing: Filing) -> Self {
        self.blobs[0].filing = filing;
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Legacy,
    Mfst,
    V1,
    V2,
}

/// One product.
pub struct Install {
    pub product: &'static str,
    pub folder: &'static str,
    pub version: &'static str,
    pub locale: &'static str,
    pub root: Vec<u8>,
    pub files: Vec<File>,
    /// How many bytes follow the pages, in place of the part by encoding key that nothing reads.
    pub encoding_tail: usize,
    /// Makes the stored encoding file from its header, its page index and its pages.
    pub store_encoding: fn([&[u8]; 3]) -> Blob,
}

impl Install {
    pub fn new(form: Form, files: impl IntoIterator<Item = File>) -> Self {
        let files = Vec::from_iter(files);
        Self {
            product: "wow",
            folder: "_retail_",
            version: "9.0.5.38556",
            locale: "enUS",
            root: root(form, &files),
            files,
            encoding_tail: 0,
            store_encoding: |parts| Blob::of(&parts.map(plain)),
        }
    }
}

/// Neighbours with the same flags and ascending ids share a block.
fn root(form: Form, files: &[File]) -> Vec<u8> {
    let (magic, total) = (u32::from_le_bytes(*b"TSFM"), 1000 + files.len() as u32);
    let mut root = match form {
        Form::Legacy => Vec::new(),
        Form::Mfst => words(&[magic, total, total]),
        Form::V1 => words(&[magic, 24, 1, total, total, 0]),
        Form::V2 => words(&[magic, 24, 2, total, total, 0]),
    };
    let flags = |file: &File| (file.content_flags, file.locale_flags);
    for block in files.chunk_by(|a, b| flags(a) == flags(b) && a.id < b.id) {
        let (count, (content, locales)) = (block.len() as u32, flags(&block[0]));
        if form == Form::V2 {
            root.extend(words(&[count, locales, content & 0xFF, content & !0x01FE_00FF]));
            root.push((content >> 17) as u8);
        } else {
            root.extend(words(&[count, content, locales]));
        }
        root.extend(block[0].id.to_le_bytes());
        root.extend(block.windows(2).flat_map(|pair| (pair[1].id - pair[0].id - 1).to_le_bytes()));
        for file in block {
            root.extend(file.key);
            if form == Form::Legacy {
                root.extend(file.name_hash.to_le_bytes());
            }
        }
        if form != Form::Legacy && content & NO_NAME_HASHES == 0 {
            root.extend(block.iter().flat_map(|file| file.name_hash.to_le_bytes()));
        }
    }
    root
}

/// The header, the page index and the pages.
fn encoding<'a>(files: impl Iterator<Item = &'a File>) -> [Vec<u8>; 3] {
    let files: BTreeMap<_, _> =
        files.filter(|it| !it.blobs.is_empty()).map(|it| (it.key, it)).collect();
    let mut pages: Vec<Vec<u8>> = Vec::new();
    for file in files.values() {
        let mut entry = [&[file.blobs.len() as u8, 0][..], &big(file.size), &file.key].concat();
        entry.extend(file.blobs.iter().flat_map(|blob| blob.key));
        match pages.last_mut().filter(|page| page.len() + entry.len() <= PAGE_LEN) {
            Some(page) => page.extend(entry),
            None => pages.push(entry),
        }
    }
    pages.iter_mut().for_each(|page| page.resize(PAGE_LEN, 0));
    let header = [&b"EN\x01\x10\x10\0\x04\0\x04"[..], &big(pages.len()), &[0; 5], &big(2), b"n\0"];
    let index = pages.iter().flat_map(|page| [&page[6..22], &md5(page)].concat()).collect();
    [header.concat(), index, pages.concat()]
}

/// Writes an install that has these products.
pub fn write(top: &Path, products: &[Install]) {
    let put = |path: &str, bytes: &[u8]| {
        fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
        fs::write(top.join(path), bytes).unwrap();
    };
    let mut store = Store::default();
    let mut table = format!(
        "Active!DEC:1|Build Key!HEX:16|Tags!STRING:0|Version!STRING:0|Product!STRING:0\n\
         0|{:032}||6.0.3.19342|wow\n",
        0
    );
    for install @ Install { product, folder, version, locale, root, files, .. } in products {
        let chunks: Vec<_> = root.chunks(256 << 10).map(deflated).collect();
        let root = File::new(0, "", root).stored(Blob::of(&chunks));
        let mut parts = encoding(files.iter().chain([&root]));
        parts[2].extend(vec![0; install.encoding_tail]);
        let (whole, stored) =
            (parts.concat(), (install.store_encoding)(parts.each_ref().map(Vec::as_slice)));
        let config = format!(
            "# Build Configuration\n\nvfs-root = 00\nroot = {}\nencoding = {} {}\n\
             encoding-size = {} {}\nbuild-name = WOW-32600patch1.13.2_Retail\nbuild-uid = {product}\n",
            to_hex(&root.key),
            to_hex(&md5(&whole)),
            to_hex(&stored.key),
            whole.len(),
            stored.bytes.len(),
        );
        let name = to_hex(&md5(config.as_bytes()));
        put(&format!("Data/config/{}/{}/{name}", &name[..2], &name[2..4]), config.as_bytes());
        put(
            &format!("{folder}/.flavor.info"),
            format!("Product Flavor!STRING:0\n{product}\n").as_bytes(),
        );
        let tags = format!("Windows EU? koKR speech?:Windows EU? {locale} text?");
        table += &format!("1|{name}|{tags}|{version}|{product}\n");
        let blobs = files.iter().chain([&root]).flat_map(|file| &file.blobs);
        blobs.chain([&stored]).for_each(|blob| store.add(blob));
    }
    put(".build.info", table.as_bytes());
    put("Data/data/data.010", &store.archive);
    for (number, Bucket { sorted, outdated, updates }) in store.buckets.into_iter().enumerate() {
        put(&format!("Data/data/{number:02x}00000009.idx"), &index(number, outdated, &[]));
        put(&format!("Data/data/{number:02x}0000000a.idx"), &index(number, sorted, &updates));
    }
}

type Entry = [u8; 18];

#[derive(Default)]
struct Store {
    archive: Vec<u8>,
    buckets: [Bucket; 16],
}

#[derive(Default)]
struct Bucket {
    sorted: Vec<Entry>,
    outdated: Vec<Entry>,
    updates: Vec<(Entry, u8)>,
}

impl Store {
    fn add(&mut self, Blob { key, bytes, filing }: &Blob) {
        let offset = self.archive.len() as u64;
        match filing {
            Filing::NoHeader => {}
            Filing::GarbageHeader => self.archive.extend([0xA5; 30]),
            _ => self.archive.extend(key.iter().rev().chain(&[0; 14])),
        }
        self.archive.extend(bytes);
        let size = (self.archive.len() as u64 - offset) as u32;
        let entry = |archive: u64, offset: u64| -> Entry {
            let location = (archive << 30 | offset).to_be_bytes();
            [&key[..9], &location[3..], &size.to_le_bytes()].concat().try_into().unwrap()
        };
        let (right, wrong) = (entry(10, offset), entry(10, offset + 1));
        let folded = key[..9].iter().fold(0, |folded, byte| folded ^ byte);
        let bucket = &mut self.buckets[usize::from((folded >> 4) ^ (folded & 15))];
        match *filing {
            Filing::Outdated => bucket.outdated.push(right),
            Filing::InLostArchive => bucket.sorted.push(entry(1023, offset)),
            Filing::Updated { is_sorted, kinds } => {
                bucket.sorted.extend(is_sorted.then_some(wrong));
                let last = kinds.iter().rposition(|kind| matches!(kind, 0..=2));
                for (number, &kind) in kinds.iter().enumerate() {
                    bucket.updates.push((if Some(number) == last { right } else { wrong }, kind));
                }
            }
            _ => bucket.sorted.push(right),
        }
    }
}

fn index(bucket: usize, mut entries: Vec<Entry>, updates: &[(Entry, u8)]) -> Vec<u8> {
    entries.sort();
    let header =
        [&[7, 0, bucket as u8, 0, 4, 5, 9, 30][..], &0xFF_C000_0000_u64.to_le_bytes()].concat();
    let hash = entries.iter().fold((0, 0), |seeds, entry| jenkins(entry, seeds)).0;
    let mut index = [
        words(&[16, jenkins(&header, (0, 0)).0]),
        header,
        words(&[0, 0, 18 * entries.len() as u32, hash]),
        entries.concat(),
    ]
    .concat();
    for (number, page) in updates.chunks(21).enumerate() {
        index.resize(index.len().next_multiple_of(if number == 0 { 4096 } else { 512 }), 0);
        for (entry, kind) in page {
            let record = [&entry[..], &[*kind]].concat();
            index
                .extend([words(&[jenkins(&record, (0, 0)).0 | 1 << 31]), record, vec![0]].concat());
        }
    }
    index
}

fn big(number: usize) -> [u8; 4] {
    (number as u32).to_be_bytes()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
