//! Each rule fires at the right path and offset, and not just inside its boundary. The rules on
//! opaque fragments, hostile counts and unencodable values are tested with those.

mod framing;
mod loading;
mod meshes;
mod models;
mod references;
mod zones;

use worldcodec::Severity::{Error, Note, Warning};
use worldcodec::{ErrorKind, Format};

use crate::builder::{File, le, sphere};
use crate::support::{assert_fails, assert_places, findings, read};

fn track(name: i32) -> Vec<u8> {
    le![name, 0_u32, 0_u32]
}

#[test]
fn each_rule_has_its_severities() {
    let ids = |severities| {
        let rules =
            Format::Wld.rules().iter().filter(|it| (it.severity, it.otherwise) == severities);
        rules.map(|rule| rule.id.strip_prefix("wld.").unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        ids((Error, None)),
        "truncated unencodable fragment-layout uncounted-fragment zeroed pool-start positive-name \
         own-name dangling-reference reference-type name-taken no-loader read-otherwise \
         unflagged-center file-name-end bitmap-files sprite-count region-sphere visibility-index \
         mesh-counts triangle-index run-total skin-bone bone-order tree-parent tree-region \
         misread-opaque foreign-fragment"
    );
    assert_eq!(
        ids((Error, Some(Warning))),
        "region-count missing-reference missing-name long-name region-index version bone-index"
    );
    assert_eq!(
        ids((Warning, None)),
        "forward-reference load-order missing-part animation-vertices unknown-fragment \
         unresolved-name material-slot quaternion region-order idle-count scale missing-texture \
         missing-model misnamed"
    );
    assert_eq!(ids((Warning, Some(Note))), "duplicate-name");
    assert_eq!(
        ids((Note, None)),
        "max-size-too-small missing-trailer trailing-bytes max-size string-count alignment padding \
         name-inside-string skin-link mesh-volume empty-mesh empty-file color-count"
    );
}

#[test]
fn a_warning_that_fires_more_than_20_times_is_given_once_with_its_count() {
    let repeated = |repeats: usize| {
        findings(&read(&File::with_pool(b"\0A\0").repeat(repeats + 1, 0x13, track(-1))))
    };
    assert_eq!(repeated(20).iter().map(|it| it.count).collect::<Vec<_>>(), [1; 20]);
    for repeats in [21, 2000] {
        let findings = repeated(repeats);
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
    read(&File::new().version(0x1_5501)).ensure_valid().unwrap();
    let wld = read(&File::new().version(0x1_5501).with(0x16, sphere(1)));
    let expected = [("wld.positive-name", "fragments[0].name", 40), ("wld.version", "version", 4)];
    assert_places(&wld.validate(), &expected);
    let error = assert_fails(wld.ensure_valid(), ErrorKind::Invalid, expected[0].1, expected[0].0);
    assert_eq!(error.offset(), Some(40));
}
