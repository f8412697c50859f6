//! The error type.

use std::io;

use worldcodec::scn::Scn;
use worldcodec::{Error, ErrorKind, Result};

#[test]
fn an_error_is_one_pointer_wide_and_crosses_threads() {
    assert_eq!(size_of::<Error>(), size_of::<usize>());
    assert_eq!(size_of::<Result<()>>(), size_of::<usize>());
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::new(ErrorKind::Io, "why").into();
    assert_eq!(boxed.to_string(), "why");
}

#[test]
fn an_error_has_its_parts_and_prints_as_one_sentence() {
    let error = Scn::decode(b"\x0B\0\0\0[Scenefile]\x07\0\0\0[Music]\x01").unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Truncated, Some(26)));
    assert_eq!(error.path(), "sections[0].track");
    assert_eq!(error.message(), "needs 4 bytes, but only 1 remains");
    assert_eq!(
        format!("{error:?}"),
        "Truncated: offset 26, sections[0].track: needs 4 bytes, but only 1 remains"
    );
    let bare = Error::new(ErrorKind::Refused, "why");
    assert_eq!((bare.offset(), bare.path()), (None, ""));
}

#[test]
fn a_missing_file_is_told_from_other_failures_of_the_system() {
    for (cause, kind) in [
        (io::ErrorKind::NotFound, ErrorKind::NotFound),
        (io::ErrorKind::PermissionDenied, ErrorKind::Io),
        (
            io::ErrorKind::InvalidFilename,
            if cfg!(windows) { ErrorKind::NotFound } else { ErrorKind::Io },
        ),
    ] {
        let error = Error::from(io::Error::new(cause, "why"));
        assert_eq!((error.kind(), error.message()), (kind, "why"));
    }
}
