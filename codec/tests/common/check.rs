//! `Format`, `Document`, `check`, and how findings are listed.

use std::collections::HashSet;

use worldcodec::ErrorKind::*;
use worldcodec::scn::{Behaviour, BehaviourKind, Behaviours, Scn};
use worldcodec::wdl::{Expansion, UnknownChunk, Wdl};
use worldcodec::wld::Wld;
use worldcodec::{
    DEFAULT_MAX_SIZE, Detail, Document, Error, Evidence, Format, ReadOptions, Report, Status,
    check, explain, rules,
};

use crate::support::*;

pub fn empty_documents() -> [Document; 3] {
    [Wdl::new(Expansion::Legion).into(), Wld::new().into(), Scn::new().into()]
}

fn lines(report: &Report) -> Vec<String> {
    report.findings.iter().map(ToString::to_string).collect()
}

#[test]
fn a_format_is_told_from_the_content_and_parsed_from_its_name() {
    assert_eq!(Format::ALL, [Format::Wdl, Format::Wld, Format::Scn]);
    for ((document, &format), name) in
        empty_documents().iter().zip(Format::ALL).zip(["wdl", "wld", "scn"])
    {
        let bytes = document.encode().unwrap();
        assert_eq!((document.format(), Format::detect(&bytes)), (format, Some(format)));
        assert_eq!(Document::decode(&bytes).unwrap().format(), format);
        assert_eq!((format.name(), &*format.to_string()), (name, name));
        assert_eq!(name.to_uppercase().parse::<Format>().unwrap(), format);
        assert_exact(&bytes, &document.read_options(), format);
        document.ensure_valid().unwrap();
    }
    assert_eq!(Format::detect(b""), None);
    let text = r#""adt" is not a format; use one of wdl, wld, scn"#;
    assert_fails("adt".parse::<Format>(), InvalidArgument, text);
}

#[test]
fn a_named_format_refuses_any_other() {
    let (bytes, options) =
        (Scn::new().encode().unwrap(), ReadOptions::default().format(Format::Wld));
    let text =
        r#"offset 0: this is not a WLD file: it starts with "\x0b\x00\x00\x00[Scenefile]\t""#;
    assert_fails(Document::decode_with(&bytes, &options), UnknownFormat, text);
    assert_fails(Wld::decode(&bytes), UnknownFormat, text);
    assert_eq!(check(&bytes, &options).findings[0].rule, "file.unknown-format");
}

#[test]
fn a_documents_options_read_it_back_as_it_is() {
    let document = Document::from(Wdl::new(Expansion::Mop));
    let bytes = document.encode().unwrap();
    assert_eq!(check(&bytes, &document.read_options()).expansion, Some(Expansion::Mop));
    assert_eq!(check(&bytes, &ReadOptions::new()).expansion, Some(Expansion::Wotlk));
    assert!(
        Document::decode_with(&Scn::new().encode().unwrap(), &document.read_options()).is_err()
    );
}

#[test]
fn notes_leave_a_file_valid_and_errors_come_first() {
    let plain = Wdl::new(Expansion::Vanilla).encode().unwrap();
    let mut bytes = [&plain[..12], b"ARTX\x02\0\0\0hi", &plain[12..], &[0; 8]].concat();
    let unknown =
        r#"note[wdl.unknown-chunk] offset 12, unknown_chunks[0]: chunk "XTRA" is unknown"#;
    let tail = "note[wdl.zero-tail] offset 16414, layout.tail: the file ends in 8 zero bytes [fixable: worldcodec fix]";
    let options = ReadOptions::new().expansion(Expansion::Legion);
    let report = check(&bytes, &options);
    assert_eq!((report.format, report.status), (Some(Format::Wdl), Status::Valid));
    assert_eq!((report.round_trip, report.opaque_bytes), (true, 2));
    assert_eq!(lines(&report), [unknown, tail]);

    bytes[30] = 9;
    let report = check(&bytes, &options);
    assert_eq!((report.status, report.round_trip), (Status::Invalid, true));
    let place =
        "offset 30, tile_offsets[0]: tile (0, 0) points at offset 9, where no MARE chunk starts";
    assert_eq!(lines(&report), [&format!("error[wdl.dangling-offset] {place}"), unknown, tail]);

    let mut document = Document::decode_with(&bytes, &options).unwrap();
    assert_eq!(document.validate(), report.findings);
    assert_fails(document.ensure_valid(), Invalid, &format!("{place} (wdl.dangling-offset)"));
    document.reset_layout();
    assert_eq!(document.validate().len(), 1);
}

#[test]
fn an_undecodable_file_has_one_finding() {
    let report = check(b"REVM\x04\0\0\0\x12", &ReadOptions::new());
    assert_eq!((report.format, report.expansion), (Some(Format::Wdl), None));
    assert_eq!(
        (report.status, report.round_trip, report.opaque_bytes),
        (Status::Undecodable, false, 0)
    );
    let text = r#"error[wdl.truncated] offset 8, version: chunk "MVER" has a size of 4, but only 1 byte remains"#;
    assert_eq!(lines(&report), [text]);

    let report = check(b"", &ReadOptions::new());
    assert_eq!((report.format, report.status), (None, Status::Undecodable));
    assert_eq!(lines(&report), ["error[file.unknown-format] offset 0: the file is empty"]);
}

#[test]
fn a_file_that_could_not_be_had_is_reported_by_its_cause() {
    for (kind, rule) in [
        (TooLarge, "file.too-large"),
        (Io, "file.unreadable"),
        (NotFound, "file.unreadable"),
        (Malformed, "file.damaged-archive"),
    ] {
        let report = Report::unreadable(&Error::new(kind, "why"));
        assert_eq!(
            (report.status, lines(&report)),
            (Status::Undecodable, vec![format!("error[{rule}]: why")])
        );
    }
}

#[test]
fn the_size_limit_is_inclusive() {
    assert_eq!(DEFAULT_MAX_SIZE, 134_217_728);
    for document in empty_documents() {
        let bytes = document.encode().unwrap();
        let len = bytes.len() as u64;
        assert_eq!(check(&bytes, &ReadOptions::new().max_size(len)).status, Status::Valid);
        let tight = ReadOptions::new().max_size(len - 1);
        let text = format!("{len} bytes is over the size limit of {} bytes", len - 1);
        assert_fails(Document::decode_with(&bytes, &tight), TooLarge, &text);
        assert_fails(explain(&bytes, &tight, Detail::Folded, drop), TooLarge, &text);
        assert_eq!(lines(&check(&bytes, &tight)), [format!("error[file.too-large]: {text}")]);
    }
    let error = Scn::decode(&vec![0; 134_217_729]).unwrap_err();
    assert_eq!(error.message(), "134217729 bytes is over the size limit of 134217728 bytes");
}

#[test]
fn more_than_twenty_warnings_of_a_rule_become_one() {
    let findings = |count| {
        let mut map = Wdl::new(Expansion::Vanilla);
        map.unknown_chunks = vec![UnknownChunk { id: *b"XTRA", data: vec![] }; count];
        map.validate()
    };
    assert_eq!(findings(20).iter().map(|it| it.count).collect::<Vec<_>>(), [1; 20]);
    let text = r#"note[wdl.unknown-chunk] offset 16404, unknown_chunks[0]: chunk "XTRA" is unknown (21 times)"#;
    assert_eq!(findings(21).iter().map(ToString::to_string).collect::<Vec<_>>(), [text]);
}

#[test]
fn the_thousandth_error_of_a_rule_stands_for_the_rest() {
    for (errors, listed, last) in [(999, 999, 1), (1000, 1000, 1), (1005, 1000, 6)] {
        let mut scene = Scn::new();
        let behaviour = Behaviour { kind: BehaviourKind::SWING, model_id: 1 };
        scene.get_or_insert::<Behaviours>().records = vec![behaviour; errors + 1];
        let findings =
            scene.validate().into_iter().filter(|it| it.rule == "scn.multiple-behaviours");
        let counts: Vec<_> = findings.map(|finding| finding.count).collect();
        assert_eq!((counts.len(), counts[listed - 1], counts.iter().sum()), (listed, last, errors));
    }
}

#[test]
fn rule_ids_are_unique_and_start_with_their_format() {
    let ids: Vec<_> = rules().map(|rule| rule.id).collect();
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
    let general =
        ["file.unknown-format", "file.too-large", "file.unreadable", "file.damaged-archive"];
    assert_eq!(ids[..4], general);
    for format in Format::ALL {
        let prefixed = rules().filter(|rule| rule.id.starts_with(&format!("{format}.")));
        assert!(prefixed.eq(format.rules().iter().copied()), "{format}");
    }
}

#[test]
fn verdicts_and_evidence_print_as_other_programs_read_them() {
    let statuses = [Status::Valid, Status::Invalid, Status::Undecodable];
    assert_eq!(statuses.map(|it| it.to_string()), ["valid", "invalid", "undecodable"]);
    let evidence = [Evidence::RealFiles, Evidence::Implementation, Evidence::Inference];
    assert_eq!(evidence.map(|it| it.to_string()), ["real-files", "implementation", "inference"]);
}

#[test]
fn a_map_or_a_wld_that_was_read_is_written_into_just_the_room_that_it_needs() {
    for document in &crate::worlds::all()[..2] {
        let bytes = crate::worlds::with_tail(document).encode().unwrap();
        assert_eq!(bytes.capacity(), bytes.len());
    }
}
