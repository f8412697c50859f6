//! Which file a key gives, in each way that it can be stored.

use worldcodec::ErrorKind::*;
use worldcodec::storage::{Absence, Client, ClientOptions, Gateway, Keyring, Source};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{FileSet, Listfile, ReadOptions, Verdict};

use super::builder::*;
use super::{in_locale, install, read, read_with, with_listfile, written};
use crate::support::{NO_LIMIT, assert_fails, prose, words};

const EN_US: u32 = 0x2;
const DE_DE: u32 = 0x20;
const EN_GB: u32 = 0x200;

#[test]
fn the_same_record_wins_in_each_form_of_root() {
    let files = [
        File::new(5, "a", "low violence").flags(0x80, EN_US),
        File::new(5, "a", "do not load").flags(0x100, EN_US),
        File::new(5, "a", "first").flags(0x8000_0000, EN_US),
        File::new(5, "a", "second").flags(0x8, EN_US),
        File::new(6, "Dir/B.txt", "american").flags(0, EN_US),
        File::new(7, "c", "american only").flags(0, EN_US),
        File::new(6, "Dir/B.txt", "british").flags(0, EN_GB),
        File::new(6, "Dir/B.txt", "german").flags(0, DE_DE),
        File::new(8, "", "nameless").flags(0x4_0000, 0),
        File::new(u32::MAX, "d", "last").flags(0, 0x4000),
        File::new(9, "e", "chinese").flags(0x80, EN_US),
    ];
    for form in [Form::Legacy, Form::Mfst, Form::V1, Form::V2] {
        let folder = written(&[Install::new(form, files.clone())]);
        for (id, path, locale, content) in [
            (5, "A", "enUS", "first"),
            (6, r"dir\b.TXT", "enUS", "american"),
            (6, "dir/b.txt", "enGB", "british"),
            (6, "dir/b.txt", "deDE", "german"),
            (7, "c", "enGB", "american only"),
            (u32::MAX, "d", "ptPT", "last"),
        ] {
            assert_eq!(read_with(&folder, id, &in_locale(locale)).unwrap(), content, "{form:?}");
            assert_eq!(read_with(&folder, path, &in_locale(locale)).unwrap(), content, "{form:?}");
        }
        assert_eq!(read(&folder, 8).unwrap(), "nameless");
        assert_fails(
            read_with(&folder, 6, &in_locale("frFR")),
            NotFound,
            "only for deDE, enGB, enUS",
        );
        assert_fails(read(&folder, "e"), NotFound, "low-violence");
        assert_fails(read(&folder, 10), NotFound, "no file of this id");
        let error = assert_fails(read(&folder, "f"), NotFound, "no file of this name");
        assert_eq!(error.advice().is_some(), form != Form::Legacy);
    }
}

#[test]
fn the_half_of_a_key_that_was_asked_for_outranks_the_listfile() {
    let folder =
        install([File::new(1, "a", "one"), File::new(2, "b", "two"), File::new(3, "", "three")]);
    let listfile = Listfile::parse(b"1;b\n3;c").unwrap();
    let gateway =
        Gateway::new().with_source(Client::open(&folder, None).unwrap()).with_listfile(listfile);
    assert_eq!(gateway.read(1).unwrap(), b"one");
    assert_eq!(gateway.read("b").unwrap(), b"two");
    assert_eq!(gateway.read("c").unwrap(), b"three");
    assert_eq!(read_with(&folder, "C", &with_listfile("3;c")).unwrap(), "three");
}

#[test]
fn a_wdt_hints_at_the_id_of_its_wdl_from_8_1_on() {
    let wdt =
        [b"REVM", &words([4, 18])[..], b"DHPM", &words([32, 0x200, 1, 1, 1, 1, 1, 7, 1])].concat();
    let wdt = [&wdt[..], b"NIAM", &words([32768]), &[0; 32768]].concat();
    let files = [File::new(6, "a/a.wdt", wdt), File::new(7, "", "the map")];
    assert_fails(
        read(install(files.clone()), "a/a.wdl"),
        NotFound,
        "its WDT gives the FileDataID 7",
    );
    let early = Install { version: "8.0.1.27481", ..Install::new(Form::Legacy, files) };
    assert!(!read(written(&[early]), "a/a.wdl").unwrap_err().message().contains("WDT"));
}

#[test]
fn every_stored_form_and_filing() {
    let text = prose(300);
    let (head, tail) = text.split_at(100);
    let stored = |blob| File::new(1, "", &text).stored(blob);
    let filed = |filing| File::new(1, "", &text).filed(filing);
    let updated = |is_sorted, kinds| filed(Filing::Updated { is_sorted, kinds });
    let mut twice = filed(Filing::InLostArchive);
    twice.blobs.push(Blob::of(&[deflated(&text)]));
    let options = ClientOptions::new().keys(Keyring::parse(KEY_LINE.as_bytes()).unwrap());
    let files = [
        stored(Blob::of(&[deflated(head), plain(b""), plain(tail)])),
        stored(Blob::without_table(plain(&text))),
        stored(Blob::without_table(deflated(&text))),
        stored(Blob::of(&[
            encrypted(plain(head), b"four", 0),
            encrypted(deflated(tail), b"8 of 'em", 1),
        ])),
        filed(Filing::GarbageHeader),
        filed(Filing::NoHeader),
        updated(false, &[1]),
        updated(true, &[2, 4, 6, 7]),
        updated(false, &[0]),
        updated(true, &[1, 3, 0]),
        updated(true, &[1, 3, 1]),
        updated(false, &[1; 30]),
        twice,
    ];
    for (number, file) in files.into_iter().enumerate() {
        assert_eq!(read_with(install([file]), 1, &options).unwrap().as_bytes(), text, "{number}");
    }
    assert_eq!(read(install([File::new(1, "", "")]), 1).unwrap(), "");
}

#[test]
fn many_reads_agree_however_the_encoding_file_is_stored() {
    type Way = fn([&[u8]; 3]) -> Blob;
    let ways: [(usize, Way); 3] = [
        (0, |parts| Blob::of(&Vec::from_iter(parts.concat().chunks(1000).map(deflated)))),
        (0, |parts| Blob::without_table(deflated(&parts.concat()))),
        // As real ones are: the pages in one large plain chunk. Its end is spoilt, which shows
        // that it is never read whole.
        (3 << 20, |parts| {
            let mut blob = Blob::of(&parts.map(plain));
            *blob.bytes.last_mut().unwrap() = 1;
            blob
        }),
    ];
    let file = |id: u32| File::new(3 * id, &format!("file {id}"), id.to_string());
    for (encoding_tail, store_encoding) in ways {
        let files = (0..250).map(file).chain([File::new(30, "", "a loser")]);
        let folder =
            written(&[Install { encoding_tail, store_encoding, ..Install::new(Form::V1, files) }]);
        let gateway = Gateway::new().with_source(Client::open(&folder, None).unwrap());
        for id in 0..250 {
            assert_eq!(gateway.read(3 * id).unwrap(), id.to_string().as_bytes());
            assert_eq!(gateway.read(format!("file {id}")).unwrap(), id.to_string().as_bytes());
            assert_fails(gateway.read(3 * id + 1), NotFound, "");
        }
    }
}

#[test]
fn lists_the_winners_on_disk_by_name_or_else_by_id() {
    let folder = install([
        File::new(1, "a.txt", "german").flags(0, DE_DE),
        File::new(1, "a.txt", "english").flags(0, EN_US),
        File::new(2, "", "two"),
        File::new(3, "", "misnamed"),
        File::new(4, "", "gone").filed(Filing::Outdated),
        File::new(5, "", "lost").filed(Filing::InLostArchive),
        File::new(8, "", "outranked"),
        File::new(6, "", "foreign").flags(0, DE_DE),
    ]);
    let options =
        with_listfile("8;dir/b.txt\n3;A.txt\n1;a.txt\n2;Dir\\B.txt\n4;gone.wdl\n7;never.wdl");
    let client = Client::open_with(&folder, &options).unwrap();
    let listing = client.list().unwrap().unwrap();
    let rows = listing.entries.iter().map(|entry| {
        let bytes = client.read_entry(entry, NO_LIMIT).unwrap();
        assert_eq!(entry.size, Some(bytes.len() as u64));
        format!("{} {} {}", entry.fdid().unwrap(), entry.name, bytes.escape_ascii())
    });
    assert_eq!(
        Vec::from_iter(rows),
        ["3 3 misnamed", "8 8 outranked", "2 Dir/B.txt two", "1 a.txt english"]
    );
    let [omission] = &listing.omissions[..] else { panic!("{listing:?}") };
    assert!(omission.name == "gone.wdl" && matches!(omission.cause, Absence::NotOnDisk));
}

#[test]
fn a_check_finds_maps_that_have_no_name() {
    let map = |expansion| Wdl::new(expansion).encode().unwrap();
    let secret = |id, bytes: &[u8]| {
        File::new(id, "", bytes).stored(Blob::of(&[encrypted(plain(bytes), b"four", 0)]))
    };
    let in_chunks = Blob::of(&Vec::from_iter(map(Expansion::Legion).chunks(3000).map(deflated)));
    let folder = install([
        File::new(1, "", map(Expansion::Legion)).stored(in_chunks),
        File::new(2, "", "no map"),
        secret(3, b"unknown"),
        secret(4, &map(Expansion::Wotlk)),
    ]);
    let client = Client::open_with(&folder, &with_listfile("4;a.wdl")).unwrap();
    let mut lines = Vec::new();
    FileSet::new().with_source("wow", client).check(&ReadOptions::new(), |outcome| {
        lines.push(match outcome.verdict {
            Verdict::File(report) => {
                format!("{} {} {:?}", outcome.path, report.status, report.expansion)
            }
            other => format!("{} {}", outcome.path, other.findings()[0].rule),
        });
    });
    assert_eq!(lines, ["wow/1 valid Some(Shadowlands)", "wow/a.wdl file.not-checked"]);
}

#[test]
fn files_are_chosen_by_id_and_by_a_name_that_is_not_listed() {
    let files = [File::new(5, "a.txt", "a"), File::new(6, "b.txt", "b"), File::new(70, "", "c")];
    let (folder, project) =
        (written(&[Install::new(Form::V2, files)]), tempfile::tempdir().unwrap());
    crate::support::put(&project, "b.txt", "edited");
    let chosen = |patterns: &[&str]| {
        let gateway = Gateway::new().with_source(Client::open(&folder, None)?);
        let source = worldcodec::storage::Selection::new(gateway.with_overlay(&project), patterns);
        let entries = source.list()?.unwrap().entries.into_iter();
        Ok(Vec::from_iter(entries.map(|it| (it.fdid(), source.read_entry(&it, NO_LIMIT).unwrap()))))
    };
    let (a, c) = ((Some(5), b"a".to_vec()), (Some(70), b"c".to_vec()));
    assert_eq!(chosen(&["70", "B.txt"]).unwrap(), [c.clone(), (Some(6), b"edited".into())]);
    assert_eq!(chosen(&["7*", "a.txt"]).unwrap(), [c, a]);
    assert_fails(chosen(&["8"]), NotFound, "no file of this id");
}

#[test]
fn an_entry_has_its_listed_name_only_if_that_leads_back_to_it() {
    let folder = install([File::new(2, "", "two"), File::new(8, "", "outranked")]);
    let open = || Client::open_with(&folder, &with_listfile("8;b.txt\n2;B.txt")).unwrap();
    let name = |id: u32| open().entry(&id.into()).unwrap().unwrap().name;
    assert_eq!([2, 8].map(name), ["B.txt", "8"]);
    assert_eq!(
        Source::fdid(&Gateway::new().with_source(open()), &"b.txt".into()).unwrap(),
        Some(2)
    );
}

#[test]
fn an_entry_has_its_id_and_whatever_wraps_an_install_has_its_expansion() {
    let folder = install([File::new(1, "a", "one")]);
    let client = || Client::open(&folder, None).unwrap();
    assert_eq!(client().entry(&"a".into()).unwrap().unwrap().fdid(), Some(1));
    let expansion = Source::expansion(&client());
    assert!(expansion.is_some());
    assert_eq!(Source::expansion(&Gateway::new().with_source(client())), expansion);
    assert_eq!(worldcodec::storage::Selection::new(client(), ["a"]).expansion(), expansion);
}

#[test]
fn a_name_that_an_install_may_have_without_knowing_asks_for_a_listfile() {
    let folder = install([File::new(1, "", "one")]);
    assert_fails(read(&folder, "a"), NotFound, "; a listfile may help");
}

#[test]
fn update_records_are_found_after_many_entries() {
    let others = (2..300).map(|id| File::new(id, "", id.to_string()));
    let moved = File::new(1, "", "moved").filed(Filing::Updated { is_sorted: true, kinds: &[1] });
    assert_eq!(read(install(others.chain([moved])), 1).unwrap(), "moved");
}
