//! Bytes that were not made by the builder: published values, and bytes quoted from real installs.

use std::io::Cursor;

use worldcodec::ErrorKind::*;
use worldcodec::storage::Keyring;
use worldcodec::storage::casc::blte::Blte;
use worldcodec::storage::casc::chunk::crypt;
use worldcodec::storage::casc::digest::{from_hex, jenkins, name_hash};
use worldcodec::storage::casc::index::{Index, Place, bucket_of};

use super::builder::{KEY, KEY_LINE, KEY_NAME};
use crate::support::{assert_fails, words};

fn hex(text: &str) -> Vec<u8> {
    let digits = text.replace([' ', '\n'], "");
    (0..digits.len() / 2)
        .map(|at| u8::from_str_radix(&digits[2 * at..][..2], 16).unwrap())
        .collect()
}

#[test]
fn lookup3() {
    for (text, seeds, results) in [
        ("", (0, 0), (0xDEAD_BEEF, 0xDEAD_BEEF)),
        ("a", (0, 0), (0x58D6_8708, 0x5826_47AC)),
        ("abcdefghijkl", (0, 0), (0x4012_F87B, 0x75B5_0EC0)),
        ("abcdefghijklm", (0, 0), (0x9281_28F9, 0x0F04_AB68)),
        ("Four score and seven years ago", (0, 1), (0xE360_7CAE, 0xBD37_1DE4)),
    ] {
        assert_eq!(jenkins(text.as_bytes(), seeds), results, "{text}");
    }
    assert_eq!(name_hash("world/maps/island/island.wdl"), 0x0CF3_3B75_95A6_E2B2);
}

#[test]
fn salsa20_with_a_short_key() {
    let mut stream = [0; 72];
    crypt(&mut stream, KEY, &hex("A1B2C3D4"), 1);
    assert_eq!([&stream[..8], &stream[64..]].concat(), hex("C5E790F885C346D2 D9CC26C70684C316"));
}

#[test]
fn hello_in_two_stored_forms() {
    let keys = Keyring::parse(KEY_LINE.as_bytes()).unwrap();
    let table = "424C5445 0000003C 0F000002 00000004 00000003 693015C7693D3F53EE0A6B8CE6156571
        00000013 00000002 0653873D216A8F071711016F91A0624B
        4E68656C 45 08 EFCDAB8967452301 04 A1B2C3D4 53 8B8BFF";
    for (stored, key, bucket) in [
        ("424C5445 00000000 4E 68656C6C6F", "223af2408e96c494a58160e35e2eb5a3", 3),
        (table, "6aa39aaef4655d8589954f9733a4bdc4", 14),
    ] {
        let (stored, key) = (hex(stored), from_hex(key).unwrap());
        let mut blte =
            Blte::open(Cursor::new(&stored), 0..stored.len() as u64, &key, Some(5)).unwrap();
        assert_eq!(blte.read(&keys).unwrap(), b"hello");
        assert_eq!(blte.read_range(2..4, &keys).unwrap(), b"ll");
        assert_eq!(blte.read_start(4, &keys).unwrap(), b"hell");
        assert_eq!(bucket_of(&key), bucket);
    }
}

#[test]
fn an_index_with_an_update_record() {
    let header = hex("10000000 6B04C01B 0700 00 00 0405091E 000000C0FF000000 0000000000000000");
    let entries =
        hex("00001D9BBC07919EFD 0FD56F31A2 B4220000 000034003429439503 09A1666C77 513A0000");
    let find = |bytes: &[u8], key| {
        Index::parse(bytes)?.find(&from_hex(&format!("{key}ffffffffffffff")).unwrap())
    };
    let mut bytes = [&header[..], &words([36, 0x758E_09F9]), &entries].concat();
    bytes.resize(4096, 0);
    bytes.extend(hex("614F3DE7 000180D18404ADCAC0 00F401D835 B91B0000 01 00"));
    for (key, archive, offset, size) in [
        ("00001D9BBC07919EFD", 63, 359_608_738, 8884),
        ("000034003429439503", 38, 560_360_567, 14_929),
        ("000180D18404ADCAC0", 3, 872_536_117, 7097),
    ] {
        assert_eq!(find(&bytes, key).unwrap(), Some(Place { archive, offset, size }));
    }
    assert_eq!(find(&bytes, "000034003429439504").unwrap(), None);
    bytes[4096 + 15] ^= 1;
    assert_fails(find(&bytes, "000180D18404ADCAC0"), Damaged, "update record");

    // Chained by the first half of the hash alone, and with a second entry for the first key.
    let entries = [&entries[..18], &entries[..9], &entries[27..]].concat();
    let hash = entries.chunks(18).fold(0, |seed, entry| jenkins(entry, (seed, 0)).0);
    let bytes = [header, words([36, hash]), entries].concat();
    assert_eq!(find(&bytes, "00001D9BBC07919EFD").unwrap().unwrap().archive, 63);
}

#[test]
fn keys_as_people_save_them() {
    let (name, key) = KEY_LINE.split_once(' ').unwrap();
    let other = format!("{} {key}", "F".repeat(16));
    let texts = [
        format!("\u{FEFF}{KEY_LINE}\r\n\r\n"),
        format!("{other}\r{KEY_LINE}"),
        format!("{other}\n\u{FEFF}{KEY_LINE}"),
        format!("# keys\n// more\n  {name}\t{key}  8.0.1 a remark\n"),
        format!("KeyName;KeyHex\n{name};{key};\n"),
        format!("\"{name}\",\"{key}\""),
        format!("0x{name} = 0x{key}"),
        format!("{name} {}\n{}", "0".repeat(32), KEY_LINE.to_lowercase()),
    ];
    let marked = texts.iter().map(|text| format!("\u{FEFF}{text}"));
    let utf16 = marked.map(|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    let latin1 = [KEY_LINE.as_bytes(), b" caf\xE9"].concat();
    for bytes in texts.iter().map(|text| text.as_bytes().to_vec()).chain(utf16).chain([latin1]) {
        assert_eq!(Keyring::parse(&bytes).unwrap().get(KEY_NAME), Some(KEY), "{bytes:?}");
    }
    for (line, cause) in [
        (name.to_owned(), "the key is missing"),
        (format!("{key} {name}"), "the key comes first"),
        (format!("{name} {}", &key[1..]), "the key is not 32"),
        ("775970;world/maps/a.wdl".into(), "the key's name is not 16"),
    ] {
        let text = format!("{other}\r\n{line}");
        assert_fails(Keyring::parse(text.as_bytes()), Malformed, &format!("line 2: {cause}"));
    }
}
