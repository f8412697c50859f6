//! Each rule fires at the right path and offset, and not just inside its boundary. The rules on
//! opaque fragments, hostile counts and unencodable values are tested with those.

mod framing;
mod meshes;
mod models;
mod references;
mod zones;

use worldcodec::{ErrorKind, Format, Severity};

use crate::builder::{File, le, sphere};
use crate::support::{assert_fails, assert_places, read};

fn track(name: i32) -> Vec<u8> {
    le![name, 0_u32, 0_u32]
}

#[test]
fn only_what_no_real_file_does_is_an_error() {
    let ids = |severity| {
        let rules = Format::Wld.rules().iter().filter(|rule| rule.severity == severity);
        rules.map(|rule| rule.id.strip_prefix("wld.").unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        ids(Severity::Error),
        "truncated unencodable fragment-layout uncounted-fragment zeroed region-count max-size-too-small pool-start \
         positive-name own-name dangling-reference forward-reference reference-type mesh-counts \
         triangle-index run-total skin-bone bone-order tree-parent tree-region region-index \
         misread-opaque"
    );
    assert_eq!(
        ids(Severity::Warning),
        "version unknown-fragment foreign-fragment missing-trailer trailing-bytes max-size \
         string-count alignment padding name-inside-string unresolved-name duplicate-name \
         bone-index skin-link material-slot mesh-volume quaternion region-order empty-mesh empty-file \
         color-count idle-count scale missing-texture missing-model"
    );
}

#[test]
fn a_warning_that_fires_more_than_20_times_is_given_once_with_its_count() {
    let findings = |repeats: usize| {
        read(&File::with_pool(b"\0A\0").repeat(repeats + 1, 0x13, track(-1))).validate()
    };
    assert_eq!(findings(20).iter().map(|it| it.count).collect::<Vec<_>>(), [1; 20]);
    for repeats in [21, 2000] {
        let findings = findings(repeats);
        assert_places(&findings, &[("wld.duplicate-name", "fragments[1].name", 60)]);
        assert_eq!(findings[0].count, repeats);
        assert!(findings[0].to_string().ends_with(&format!("({repeats} times)")));
    }
}

#[test]
fn the_thousandth_error_stands_for_the_rest() {
    let findings = read(&File::new().repeat(1003, 0x16, sphere(1))).validate();
    let counts: Vec<_> = findings.iter().map(|finding| finding.count).collect();
    assert_eq!(counts, [vec![1; 999], vec![4]].concat());
}

#[test]
fn errors_come_first_and_only_they_fail_a_file() {
    read(&File::new().version(7)).ensure_valid().unwrap();
    let wld = read(&File::new().version(7).with(0x16, sphere(1)));
    let expected = [("wld.positive-name", "fragments[0].name", 40), ("wld.version", "version", 4)];
    assert_places(&wld.validate(), &expected);
    let error = assert_fails(wld.ensure_valid(), ErrorKind::Invalid, expected[0].1, expected[0].0);
    assert_eq!(error.offset(), Some(40));
}
