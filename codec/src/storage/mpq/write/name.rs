//! The names that a new member may have.

use crate::core::error::{Result, error};
use crate::storage::disk::is_plain_name;
use crate::storage::mpq::attributes;
use crate::storage::mpq::list::{LISTFILE, SIGNATURE_FILE};
use crate::storage::mpq::text::bytes_of;

/// Windows' longest path. It also keeps `(listfile)` in proportion to the tables.
const MAX_LEN: usize = 259;

/// The members that describe the others, and are written anew or dropped whenever those change.
pub(super) const BOOKKEEPING: [&str; 3] = [LISTFILE, attributes::NAME, SIGNATURE_FILE];

pub(in crate::storage) fn is_bookkeeping(name: &str) -> bool {
    BOOKKEEPING.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Spells a name as the game asks for it: with one `\` between its parts, and none at either end.
pub(in crate::storage) fn member_name(name: &str) -> Result<String> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let spelling = parts.join("\\");
    let why = if parts.is_empty() || !parts.iter().copied().all(is_plain_name) {
        "each part must be a name, not `..` or a drive"
    } else if spelling.starts_with([' ', '\u{FEFF}']) {
        "it starts with a blank, which readers of (listfile) drop"
    } else if bytes_of(&spelling).len() > MAX_LEN {
        &format!("it has more than {MAX_LEN} bytes")
    } else if is_bookkeeping(&spelling) {
        "the archive keeps that one for itself"
    } else {
        return Ok(spelling);
    };
    Err(error!(InvalidArgument, "{name:?} cannot name a member: {why}"))
}
