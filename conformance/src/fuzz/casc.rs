//! The parsers of CASC. Each body first puts the checksums right, or no mutation would get past them.

use std::io::Cursor;

use worldcodec::storage::Keyring;
use worldcodec::storage::casc::blte::Blte;
use worldcodec::storage::casc::build::{Build, Config, flavor};
use worldcodec::storage::casc::digest::{Digest, jenkins, md5, to_hex};
use worldcodec::storage::casc::encoding::Encoding;
use worldcodec::storage::casc::index::Index;
use worldcodec::storage::casc::root::{Root, blocks};

use super::MAX_MEMBER;

/// Any bytes as a stored file and as an encoding file.
pub fn casc_files(data: &[u8]) {
    stored_file(data);
    encoding_file(data);
}

/// Any bytes as an index and as a root.
pub fn casc_tables(data: &[u8]) {
    index(data);
    root(data);
}

/// Any text as `.build.info`, `.flavor.info`, a build config and a file of keys: what is read from
/// it stands in it.
pub fn casc_text(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let has = |digest: &Digest| text.to_ascii_lowercase().contains(&to_hex(digest));
    for product in [None, Some("wow"), flavor(&text)] {
        let Ok(build) = Build::pick(&text, product) else { continue };
        assert!(has(&build.config));
        let both = product.zip(build.product);
        assert!(both.is_none_or(|(wanted, found)| wanted.eq_ignore_ascii_case(&found)));
    }
    if let Ok(config) = Config::parse(&text) {
        assert!(has(&config.root) && has(&config.encoding));
    }
    if let (Ok(mut keys), true) = (Keyring::parse(data), data.is_ascii() && !data.contains(&0)) {
        keys.insert(1, [0; 16]);
        let longer = format!("{text}\r\n{:016x} {:032x}", 1, 0);
        assert_eq!(Keyring::parse(longer.as_bytes()).ok(), Some(keys), "a later line wins");
    }
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn big(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn part(bytes: &[u8], at: usize, len: usize) -> Option<&[u8]> {
    bytes.get(at..)?.get(..len)
}

fn open<'a>(stored: &'a [u8], key: &Digest, size: Option<u64>) -> Option<Blte<Cursor<&'a [u8]>>> {
    Blte::open(Cursor::new(stored), 0..stored.len() as u64, key, size).ok()
}

/// The three ways of reading agree.
fn stored_file(data: &[u8]) -> Option<()> {
    let (mut stored, header_len) = (data.to_vec(), big(data, 4)?);
    let mut at = header_len;
    for row in (12..header_len.min(data.len()).saturating_sub(23)).step_by(24) {
        let Some(chunk) = part(data, at, big(data, row)?) else { break };
        stored[row + 8..row + 24].copy_from_slice(&md5(chunk));
        at += chunk.len();
    }
    let (key, size) = match header_len {
        0 => (md5(data), Some(data.len().saturating_sub(9) as u64)),
        _ => (md5(stored.get(..header_len)?), None),
    };
    let mut blte = open(&stored, &key, size).filter(|blte| blte.size() <= MAX_MEMBER)?;
    let mut keys = Keyring::default();
    keys.insert(0x0123_4567_89AB_CDEF, std::array::from_fn(|byte| byte as u8));
    let (from, to) = (blte.size() / 3, blte.size() * 2 / 3);
    let (start, middle) = (blte.read_start(to, &keys), blte.read_range(from..to, &keys));
    let whole = blte.read(&keys).ok()?;
    assert_eq!(whole.len() as u64, blte.size());
    assert_eq!(middle.ok().as_deref(), Some(&whole[from as usize..to as usize]));
    assert!(start.ok().is_none_or(|start| start == whole[..to as usize]));
    Some(())
}

/// What is found for a page's first key is an entry of the file.
fn encoding_file(data: &[u8]) -> Option<()> {
    let (mut file, page_len) = (data.to_vec(), (big(data, 3)? & 0xFFFF) << 10);
    let (count, index) = (big(data, 9)?, 22 + big(data, 18)?);
    let mut firsts = Vec::new();
    for number in 0..count.min(8) {
        let Some(page) = part(data, index + 32 * count + number * page_len, page_len) else {
            break;
        };
        file[index + 32 * number + 16..][..16].copy_from_slice(&md5(page));
        firsts.push(*data[index + 32 * number..].first_chunk()?);
    }
    let stored = [b"BLTE\0\0\0\0N", &file[..]].concat();
    let mut encoding =
        Encoding::open(open(&stored, &md5(&stored), Some(file.len() as u64))?).ok()?;
    for key in firsts.iter().chain([&[0; 16], &[0xFF; 16]]) {
        let Ok(Some(forms)) = encoding.find(key) else { continue };
        let count = [forms.keys.len() as u8];
        let entry = [&count, &forms.size.to_be_bytes()[3..], key, forms.keys.as_flattened()];
        assert!(holds(&file, &entry.concat()));
    }
    Some(())
}

/// What is found for a key is an entry of the file. All after the entries is taken for updates.
fn index(data: &[u8]) -> Option<()> {
    let len = u32::from_le_bytes(*data.get(32..)?.first_chunk()?) as usize;
    let entries = part(data, 40, len)?;
    let mut file = data[..40 + len].to_vec();
    let hash = entries.chunks(18).fold((0, 0), |seeds, entry| jenkins(entry, seeds)).0;
    file[4..8].copy_from_slice(&jenkins(&data[8..24], (0, 0)).0.to_le_bytes());
    file[36..40].copy_from_slice(&hash.to_le_bytes());
    file.resize(file.len().next_multiple_of(4096), 0);
    let updates = data[40 + len..].as_chunks::<24>().0;
    for record in updates.iter().take(21) {
        // A record with something in its padding keeps its own guard.
        let guard = (jenkins(&record[4..23], (0, 0)).0 | 1 << 31).to_le_bytes();
        file.extend(if record[23] == 0 { &guard } else { &record[..4] });
        file.extend(&record[4..]);
    }
    let index = Index::parse(&file).ok()?;
    let keys = entries.chunks(18).take(8).chain(updates.iter().take(8).map(|record| &record[4..]));
    for key in keys.filter_map(<[u8]>::first_chunk) {
        let Ok(Some(place)) = index.find(key) else { continue };
        let location = (u64::from(place.archive) << 30 | place.offset).to_be_bytes();
        assert!(holds(
            &file,
            &[&key[..9], &location[3..], &place.size.to_le_bytes()[..4]].concat()
        ));
    }
    Some(())
}

/// A scan and the sorted table give the same winner.
fn root(data: &[u8]) -> Option<()> {
    let blocks = blocks(data).ok()?;
    let ids = blocks.iter().flat_map(|block| block.records(data).take(2)).take(12);
    let root = Root::parse(data.into(), "enGB".parse().ok()?).expect("its blocks were read");
    let scanned = Vec::from_iter(ids.map(|(id, _)| (id, root.find(id))));
    let winners = Vec::from_iter(root.winners());
    assert!(winners.is_sorted_by(|a, b| a.0 < b.0));
    for (id, key) in scanned {
        assert_eq!(root.find(id), key);
        assert_eq!(winners.iter().find(|winner| winner.0 == id).map(|winner| winner.1), key);
    }
    let is_named = |id| blocks.iter().any(|block| block.names(data).any(|(_, own)| own == id));
    assert!(root.id("world/maps/island/island.wdl").is_none_or(is_named));
    Some(())
}
