//! Real pieces of installs, and made-up installs that CascLib reads, each with a manifest that
//! says what to expect. The first are in the corpus's `casc`, the second in `../fixtures/casc`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use sha2::{Digest as _, Sha256};
use worldcodec::storage::casc::blte::Blte;
use worldcodec::storage::casc::build::{Build, Config};
use worldcodec::storage::casc::digest::{Digest, from_hex, jenkins, md5, name_hash, to_hex};
use worldcodec::storage::casc::encoding::Encoding;
use worldcodec::storage::casc::index::Index;
use worldcodec::storage::casc::root::{Root, blocks};
use worldcodec::storage::{Client, ClientOptions, Gateway, Key, Keyring};
use worldcodec::{ErrorKind, Listfile};

use super::builder::{Blob, plain};
use crate::corpus::corpus;
use crate::support::words;

fn rows(manifest: &Path) -> Vec<BTreeMap<String, String>> {
    let text = fs::read_to_string(manifest).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns = lines.next().unwrap();
    let rows: Vec<_> = lines.map(|fields| columns.clone().zip(fields).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
fn made_up_installs_give_what_their_manifests_expect() {
    let Some(corpus) = corpus("CASC installs that CascLib reads") else { return };
    let folder = corpus.join("../fixtures/casc");
    for row in ["manifest.tsv", "unconfirmed.tsv"].iter().flat_map(|name| rows(&folder.join(name)))
    {
        let needed = || fs::read(folder.join(&row["needs"])).unwrap();
        let options = ClientOptions::new().locale(row["locale"].parse().ok());
        let options = match row["needs"].as_str() {
            "keys.txt" => options.keys(Keyring::parse(&needed()).unwrap()),
            "listfile.csv" => options.listfile(Listfile::parse(&needed()).unwrap()),
            _ => options,
        };
        let client = Client::open_with(folder.join(&row["install"]), &options).unwrap();
        let read = Gateway::new().with_source(client).read(row["key"].parse::<Key>().unwrap());
        let found = match read.as_ref().map_err(|error| error.kind()) {
            Ok(bytes) => Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect(),
            Err(ErrorKind::NotFound) => "refuse:not-found".into(),
            Err(ErrorKind::NotOnDisk) => "refuse:not-on-disk".into(),
            Err(kind) => format!("refuse:{kind:?}").to_lowercase(),
        };
        assert_eq!(found, row["expected"], "{row:?}: {:?}", read.err());
    }
}

#[test]
fn real_pieces_give_the_figures_of_their_manifest() {
    let Some(corpus) = corpus("real pieces of CASC installs") else { return };
    for row in rows(&corpus.join("casc/manifest.tsv")) {
        let (file, what) = (&row["file"], &row["what"]);
        let bytes = fs::read(corpus.join("casc").join(file)).unwrap();
        let figures = match file.split_once('/').unwrap() {
            ("build-info", _) => of_build_info(&bytes),
            ("config", _) => of_config(&bytes),
            ("blte", _) => of_blte(&bytes, digest_after(what, "EKey "), what),
            ("encoding", _) => of_encoding(&bytes, what),
            ("root", _) => of_root(bytes, what),
            ("names", _) => of_names(&bytes),
            (_, "idx-entries.bin") => {
                of_entries(&corpus.join("casc/excerpts/idx-head.bin"), &bytes)
            }
            // The first is part of the row above, and archives' markers are never read.
            (_, "idx-head.bin" | "data-000-head.bin") => continue,
            _ => panic!("nothing reads {file}"),
        };
        for figure in figures {
            assert!(what.contains(&figure), "{file}: {figure:?} is not in {what:?}");
        }
    }
}

fn digest_after(text: &str, label: &str) -> Digest {
    from_hex(&text.split_once(label).unwrap().1[..32]).unwrap()
}

fn of_build_info(bytes: &[u8]) -> Vec<String> {
    let build = Build::pick(str::from_utf8(bytes).unwrap(), None).unwrap();
    vec![format!(
        "Build Key {}, Version {}, Product {}, text locale {}",
        to_hex(&build.config),
        build.version.unwrap(),
        build.product.as_deref().unwrap_or("(no such column)"),
        build.locale.unwrap()
    )]
}

fn of_config(bytes: &[u8]) -> Vec<String> {
    let config = Config::parse(str::from_utf8(bytes).unwrap()).unwrap();
    let (version, build) = config.version.as_ref().unwrap().rsplit_once('.').unwrap();
    vec![
        format!("WOW-{build}patch{version}_"),
        format!("build-uid = {}; root = {};", config.product.unwrap(), to_hex(&config.root)),
        format!("{}; encoding-size = {} ", to_hex(&config.encoding), config.encoding_size.unwrap()),
    ]
}

fn open<'a>(stored: &'a [u8], key: &Digest) -> Blte<Cursor<&'a [u8]>> {
    Blte::open(Cursor::new(stored), 0..stored.len() as u64, key, None).unwrap()
}

fn of_blte(stored: &[u8], key: Digest, what: &str) -> Vec<String> {
    let bytes = open(stored, &key).read(&Keyring::default()).unwrap();
    let mut figures =
        vec![format!("decodes to {} bytes with MD5 {}", bytes.len(), to_hex(&md5(&bytes)))];
    if bytes.starts_with(b"EN") {
        figures.push(entry(open(stored, &key), digest_after(what, "the first ")));
    }
    figures
}

fn of_encoding(bytes: &[u8], what: &str) -> Vec<String> {
    let blob = Blob::of(&[plain(bytes)]);
    ["first ", "last "]
        .map(|label| entry(open(&blob.bytes, &blob.key), digest_after(what, label)))
        .into()
}

fn entry(blte: Blte<Cursor<&[u8]>>, key: Digest) -> String {
    let forms = Encoding::open(blte).unwrap().find(&key).unwrap().unwrap();
    format!("{} of size {} with EKey {}", to_hex(&key), forms.size, to_hex(&forms.keys[0]))
}

fn of_root(bytes: Vec<u8>, what: &str) -> Vec<String> {
    let blocks = blocks(&bytes).unwrap();
    let mut figures = vec![format!("first {} blocks", blocks.len())];
    for (number, block) in blocks.iter().enumerate() {
        let records = Vec::from_iter(block.records(&bytes));
        let [(first, first_key), (last, last_key)] = [records[0], records[block.count - 1]]
            .map(|(id, at)| (id, to_hex(bytes[at..].first_chunk().unwrap())));
        let hash =
            block.names(&bytes).next().map(|(hash, _)| format!("first name hash {hash:016x}"));
        figures.push(format!(
            "block {number}: {} records, content {:#x}, locale {:#x}, ids {first} to {last}, \
             first CKey {first_key}, last CKey {last_key}, {}",
            block.count,
            block.content,
            block.locales,
            hash.as_deref().unwrap_or("no name hashes")
        ));
    }
    let root = Root::parse(bytes, "enUS".parse().unwrap()).unwrap();
    let ordinary = blocks.iter().filter(|block| block.content & 0x80 == 0);
    assert_eq!(root.winners().count(), ordinary.map(|block| block.count).sum::<usize>());
    if let Some((before, _)) = what.split_once(" hashes to ") {
        let path = before.rsplit(' ').next().unwrap();
        figures.push(format!("{path} hashes to the record of id {} ", root.id(path).unwrap()));
    }
    figures
}

fn of_names(bytes: &[u8]) -> Vec<String> {
    let id = |name: &str, extension| {
        let hash = format!(";{:016x}", name_hash(&format!("world/maps/{name}/{name}.{extension}")));
        str::from_utf8(bytes).unwrap().lines().find_map(|line| line.strip_suffix(&hash)).unwrap()
    };
    let azeroth =
        ["wdl", "wdt", "tex"].map(|it| format!("{} Azeroth/Azeroth.{it}", id("azeroth", it)));
    let zones =
        (1..=5).map(|number| format!("{number} ({})", id(&format!("pvpzone0{number}"), "wdt")));
    zones.chain(azeroth).collect()
}

/// The two excerpts are of different installs, so the entries get a size and a hash of their own.
fn of_entries(head: &Path, entries: &[u8]) -> Vec<String> {
    let hash = entries.chunks(18).fold((0, 0), |seeds, entry| jenkins(entry, seeds)).0;
    let index = [&fs::read(head).unwrap()[..32], &words([entries.len() as u32, hash]), entries];
    let index = Index::parse(&index.concat()).unwrap();
    let places = entries.chunks(18).map(|entry| {
        let place = index.find(entry.first_chunk().unwrap()).unwrap().unwrap();
        format!("({}, {}, {})", place.archive, place.offset, place.size)
    });
    places.chain([format!("Chained hash {hash:#x}")]).collect()
}
