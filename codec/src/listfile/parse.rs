//! Reads a listfile as people save it.

#[cfg(feature = "text")]
use {
    super::{Listfile, Row, Table},
    crate::core::error::{Result, error},
    crate::encoding::decode_text,
    std::sync::Arc,
};

#[cfg(feature = "text")]
impl Listfile {
    /// Reads a listfile in UTF-8 or UTF-16.
    ///
    /// Blank lines are skipped. What a spreadsheet adds is taken off again: quotes around a field,
    /// spaces beside it, and separators at the end of a line.
    ///
    /// # Errors
    ///
    /// The first malformed line, with its number and cause.
    ///
    /// ```
    /// let error = worldcodec::storage::Listfile::parse(b"1;a.wdl\n2,b.wdl\n").unwrap_err();
    /// assert!(error.message().starts_with("line 2: the separator is a comma"));
    /// ```
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let (mut paths, mut rows) = (String::with_capacity(text.len()), Vec::new());
        for (line, number) in text.lines().zip(1u64..) {
            let row = trim_row(line);
            if row.is_empty() {
                continue;
            }
            let (id, path) = parse_row(row, rows.is_empty()).map_err(|cause| {
                let found = &line[..line.floor_char_boundary(80)];
                error!(Malformed, "line {number}: {cause}; expected `fdid;path`, found {found:?}")
            })?;
            paths.push_str(path);
            rows.push(Row { id, path_end: paths.len() });
        }
        let row_by_id = rows.iter().enumerate().map(|(number, row)| (row.id, number)).collect();
        Ok(Self(Arc::new(Table { paths, rows, row_by_id, ..Table::default() })))
    }

    /// As [`parse`](Self::parse), and also reads a path on each line, as MPQ tools keep them. Such
    /// a list names the members of archives, and has no ids.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), if the first line starts with a number or has a separator.
    pub fn parse_names(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let names = text.split(['\r', '\n']).map(trim).filter(|line| !line.is_empty());
        let is_bare = |line: &str| !line.contains([';', ',', '\t']) && !is_number(line);
        if names.clone().next().is_some_and(is_bare) {
            return Ok(Self::of_names(names));
        }
        Self::parse(bytes)
    }
}

pub(super) fn parse_row(row: &str, is_first: bool) -> Result<(u32, &str), &'static str> {
    // Taken for comma-separated, the whole row was one cell, and may be quoted as one.
    let row = trim_row(unquote(row));
    let Some((id, path)) = row.split_once(';') else { return Err(why_no_separator(row)) };
    let (id, path) = (unquote(id), unquote(path));
    if !is_number(id) {
        return Err(why_no_id(id, path));
    }
    let id = id.parse().map_err(|_| "the FileDataID does not fit in 32 bits")?;
    if path.is_empty() {
        return Err("the path is missing");
    }
    // One pass without branches clears nearly every path.
    if path.bytes().fold(false, |odd, byte| odd | matches!(byte, ..b' ' | b'"' | b';')) {
        check_odd_path(path, is_first)?;
    }
    Ok((id, path))
}

fn check_odd_path(path: &str, is_first: bool) -> Result<(), &'static str> {
    // A name may hold a `;`, as `v1.2;b.ogg` does, but not after its extension. In the first row
    // any `.` before it counts, since that is where a table with three columns shows.
    let ends_name = |part: &str| if is_first { part.contains('.') } else { has_extension(part) };
    let has_third_column = path.rsplit(';').skip(1).any(ends_name);
    if path.contains('\r') {
        Err("lines end in a lone CR")
    } else if path.contains('\t') || has_third_column {
        Err("there are more than two columns")
    } else if path.contains('"') {
        Err("the path has a stray quote")
    } else if path.contains(char::is_control) {
        Err("the path has a control character")
    } else {
        Ok(())
    }
}

fn has_extension(name: &str) -> bool {
    trim(name).rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn why_no_separator(row: &str) -> &'static str {
    match row.matches([',', '\t']).next() {
        Some(",") => "the separator is a comma",
        Some(_) => "the separator is a tab",
        None if is_number(row) => "the path is missing",
        None => "there is no `;` (a list of bare paths has no FileDataIDs)",
    }
}

fn why_no_id(id: &str, path: &str) -> &'static str {
    if is_number(path) {
        "the columns are swapped"
    } else if id.to_ascii_lowercase().ends_with("id") {
        "this is a header row, which a listfile does not have"
    } else {
        "the FileDataID is not a whole number"
    }
}

fn is_number(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// Joining files leaves byte order marks at the start of lines.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

fn trim(field: &str) -> &str {
    field.trim_matches(is_padding)
}

fn trim_row(row: &str) -> &str {
    trim(row).trim_end_matches(|c| matches!(c, ';' | ',') || is_padding(c))
}

fn unquote(field: &str) -> &str {
    let field = trim(field);
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).map_or(field, trim)
}
