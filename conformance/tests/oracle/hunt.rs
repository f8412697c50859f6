//! Finding, shrinking, saving and replaying.

use std::fs;
use std::path::Path;

use worldcodec::{ErrorKind, Format};
use worldcodec_conformance::oracle::{
    Find, Hunt, Implementation, Reference, Refusal, Runner, Verdict, import,
};

use crate::{drops_bytes_after_eos, rewriter};

fn hunt(subject: &mut dyn Implementation, format: Format, cases: u64, folder: &Path) -> Vec<Find> {
    let mut finds = Vec::new();
    let hunt = Hunt::new(Runner::new().formats([format])).seed(1).cases(cases);
    let answered = hunt.run(subject, folder, |find| finds.push(find)).unwrap().answered;
    assert!(answered > cases / 2);
    finds
}

#[test]
fn lost_bytes_after_eos_shrink_to_the_least_file_and_replay() {
    let folder = tempfile::tempdir().unwrap();
    let finds = hunt(&mut drops_bytes_after_eos(), Format::Scn, 40, folder.path());
    let [find] = &finds[..] else { panic!("{finds:?}") };
    assert_eq!(fs::read(&find.path).unwrap(), b"\x0B\0\0\0[Scenefile]\x05\0\0\0[EOS]\0");
    assert!(
        fs::read_to_string(find.path.with_extension("txt"))
            .unwrap()
            .contains("offset 24 (0x18), layout.trailing")
    );

    let again = hunt(&mut drops_bytes_after_eos(), Format::Scn, 40, folder.path());
    assert!(find.is_new && !again[0].is_new);
    let saved = import(folder.path()).unwrap();
    assert_eq!(saved.len(), 1);
    assert_eq!(
        Runner::new().run_cases(&mut drops_bytes_after_eos(), &saved).count(Verdict::Failed),
        1
    );
    assert!(Runner::new().run_cases(&mut Reference, &saved).passed());
}

#[test]
fn a_file_that_does_not_decode_is_shrunk_by_its_byte_map() {
    // Only a cut inside a fragment shows this fault, so the header and its counts have to stay.
    let mut subject = rewriter(|input| match worldcodec::wld::Wld::decode(input.data) {
        Err(error)
            if error.kind() == ErrorKind::Truncated && error.path().starts_with("fragments[") =>
        {
            Ok(input.data.to_vec())
        }
        _ => Reference.roundtrip(input),
    });
    let folder = tempfile::tempdir().unwrap();
    let finds = hunt(&mut subject, Format::Wld, 200, folder.path());
    let size = fs::read(&finds[0].path).unwrap().len();
    assert!((28..=64).contains(&size), "{size} bytes");
}

#[test]
fn nothing_is_found_in_our_own_codec() {
    for &format in Format::ALL {
        let folder = tempfile::tempdir().unwrap();
        let finds = hunt(&mut Reference, format, 100, folder.path());
        assert!(finds.is_empty(), "{}", finds[0].check);
    }
}

#[test]
fn a_crash_shrinks_to_the_least_bytes_that_cause_it() {
    let mut subject = rewriter(|input| {
        assert!(
            !input.data.windows(8).any(|header| header == b"\x80\x80\x80\x80\x01\0\0\0"),
            "not UTF-8"
        );
        Reference.roundtrip(input)
    });
    let folder = tempfile::tempdir().unwrap();
    let finds = hunt(&mut subject, Format::Wdl, 1500, folder.path());
    assert_eq!(fs::read(&finds[0].path).unwrap().len(), 8);
}

#[test]
fn a_refusal_is_not_named_after_what_was_shrunk_away() {
    let mut subject = rewriter(|input| match worldcodec::wdl::Wdl::decode(input.data) {
        Ok(map) if map.tiles().len() > 0 => Err(Refusal::Rejected("no tiles here".into())),
        _ => Reference.roundtrip(input),
    });
    let folder = tempfile::tempdir().unwrap();
    let finds = hunt(&mut subject, Format::Wdl, 60, folder.path());
    assert!(!finds.is_empty());
    for Find { path, .. } in finds {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(name.rsplit_once('-').unwrap().0, "wdl-refused-no-tiles-here");
    }
}

#[test]
fn a_refusal_in_the_same_words_is_new_if_its_file_is_though_of_the_same_size() {
    let folder = tempfile::tempdir().unwrap();
    let first_find = |sign: i16| {
        let mut subject = rewriter(move |input| match worldcodec::wdl::Wdl::decode(input.data) {
            Ok(map) if map.tiles().any(|it| it.1.outer[0][0].signum() == sign) => {
                Err(Refusal::Rejected("no".into()))
            }
            _ => Reference.roundtrip(input),
        });
        let find = hunt(&mut subject, Format::Wdl, 20, folder.path()).remove(0);
        (fs::read(find.path).unwrap().len(), find.is_new)
    };
    let [above, below, again] = [1, -1, 1].map(first_find);
    assert_eq!([below, again], [(above.0, true), (above.0, false)]);
}
