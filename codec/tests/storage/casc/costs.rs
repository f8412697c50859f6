//! How much of a stored file is read, and checked, to have a part of it.

use worldcodec::ErrorKind::*;
use worldcodec::storage::Keyring;
use worldcodec::storage::casc::blte::Blte;

use super::builder::*;
use crate::mpq_builder::Sparse;
use crate::support::{assert_fails, noise, prose};

const MIB: usize = 1 << 20;

/// Gives what `work` gave, and how many bytes were read after the table.
fn reading<T>(blob: &Blob, work: impl FnOnce(&mut Blte<&mut Sparse>, &Keyring) -> T) -> (T, u64) {
    let mut file = Sparse { head: [&[0; 100][..], &blob.bytes].concat(), ..Sparse::default() };
    let entry = 100..file.head.len() as u64;
    let mut blte = Blte::open(&mut file, entry, &blob.key, None).unwrap();
    let result = work(&mut blte, &Keyring::default());
    let table_len = u32::from_be_bytes(blob.bytes[4..8].try_into().unwrap());
    (result, file.bytes_read - 38 - u64::from(table_len))
}

#[test]
fn the_start_of_a_large_chunk_costs_twice_its_length_and_a_little() {
    let content = noise(50_000);
    let blob = Blob::of(&[deflated(&content)]);
    let (start, read) = reading(&blob, |blte, keys| blte.read_start(3000, keys).unwrap());
    assert_eq!((&*start, read), (&content[..3000], 2 * 3000 + 1024));
}

#[test]
fn a_chunk_that_starts_where_the_wanted_part_ends_is_left_alone() {
    let blob = Blob::of(&[plain(b"open"), encrypted(plain(b"secret"), b"four", 1)]);
    let (parts, read) = reading(&blob, |blte, keys| {
        [blte.read_start(4, keys), blte.read_range(0..4, keys)].map(Result::unwrap)
    });
    assert_eq!((parts, read), ([b"open"; 2].map(Vec::from), 2 * 5));
}

#[test]
fn only_a_plain_chunk_of_more_than_2_mib_is_read_in_place() {
    let cost = |chunk: Chunk| {
        let (part, read) = reading(&Blob::of(&[chunk]), |blte, keys| blte.read_range(9..12, keys));
        assert_eq!(part.unwrap(), [7; 3]);
        read as usize
    };
    let (kept, large) = (vec![7; 2 * MIB], vec![7; 2 * MIB + 1]);
    assert_eq!([plain(&kept), plain(&large)].map(cost), [1 + 2 * MIB, 1 + 3]);
    assert_eq!(cost(deflated(&large)), deflated(&large).0.len());
    let too_long = Blob::of(&[(plain(&[&large[..], b"!"].concat()).0, large.len())]);
    assert_fails(reading(&too_long, |blte, keys| blte.read_range(9..12, keys)).0, Damaged, "size");
}

#[test]
fn a_file_that_packs_no_better_than_usual_is_read_into_just_its_room() {
    let content = [noise(5000), prose(7001)];
    let blob = Blob::of(&[deflated(&content[0]), deflated(&content[1])]);
    let (bytes, _) = reading(&blob, |blte, keys| blte.read(keys).unwrap());
    assert_eq!((bytes.capacity(), bytes), (12_001, content.concat()));
}
