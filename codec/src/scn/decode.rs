//! Bytes to sections.

use super::section::{ALIASES, NAMES_WITHOUT_LAYOUT, Spelt};
use super::{Backdrop, Body, END, MAGIC, Scn, Section, rules};
use crate::Text;
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{self, nested, rest, span};
use crate::core::path::path;
use crate::core::text::quoted;

pub(super) fn file<O: Observer>(bytes: &[u8], observer: O) -> Result<Scn> {
    let input = &mut input::open(bytes, 0, observer);
    field(input, "magic", Role::Selector, |input| {
        span(input, MAGIC.len() as u64, |magic| quoted(&magic[4..]))
    })?;
    let mut sections = Vec::new();
    field(input, "sections", Role::Data, |input| {
        while !is_at_end(input)? {
            sections.push(field(input, sections.len(), Role::Data, section)?);
        }
        Ok(())
    })?;
    field(input, "end", Role::Selector, |input| Text::parse(input, 0))?;
    let trailing = nested(input, &path!["layout", "trailing"], Role::Layout, rest)?.to_vec();
    Ok(Scn { sections, trailing })
}

fn is_at_end<O>(input: &Input<'_, O>) -> Result<bool> {
    if input.is_empty() {
        return Err(error!(Truncated, "the file ends before {END}").at(offset(input)));
    }
    let name = input.strip_prefix(&(END.len() as u32).to_le_bytes());
    Ok(name.is_some_and(|name| name.starts_with(END.as_bytes())))
}

fn section<O: Observer>(input: &mut Input<'_, O>) -> Result<Section> {
    let start = offset(input);
    let name = field(input, "type", Role::Selector, |input| Text::parse(input, 0))?;
    let alias = ALIASES.iter().find(|(alias, _)| name == *alias);
    let usual = Body::TYPES.iter().map(|&(tag, _)| tag).find(|&tag| name == tag);
    let mut body = Backdrop::default().into();
    match usual
        .or(alias.map(|&(_, usual)| usual))
        .and_then(|tag| Body::parse(tag, input, 0, &mut body))
    {
        Some(Ok(())) => Ok(Section { body, spelt: Spelt(alias) }),
        Some(Err(error)) if error.kind() == ErrorKind::UnknownLayout => {
            Err(error.breaking(rules::UNKNOWN_VARIANT.id))
        }
        Some(Err(error)) => Err(error),
        None => Err(cannot_skip(&name).at(start)),
    }
}

fn cannot_skip(name: &Text) -> Error {
    const WHY: &str = "sections have no length, so it cannot be skipped";
    if NAMES_WITHOUT_LAYOUT.iter().any(|known| name == known) {
        let error =
            error!(UnknownLayout, "section {name} is a known name with no known layout; {WHY}");
        return error.breaking(rules::UNSUPPORTED_SECTION.id);
    }
    error!(Malformed, "unknown section {}; {WHY}", quoted(name)).breaking(rules::UNKNOWN_SECTION.id)
}
