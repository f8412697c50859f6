//! Bytes to sections.
//!
//! ```text
//! file    = text "[Scenefile]" | section * | text "[EOS]" | anything
//! section = text, which is its name | the record of that name
//! text    = length: u32 | `length` bytes
//! ```

use winnow::combinator::seq;

use super::section::{ALIASES, NAMES_WITHOUT_LAYOUT, Spelt};
use super::{Backdrop, Body, END, MAGIC, Scn, Section, rules};
use crate::Text;
use crate::core::declared::*;
use crate::core::error::error;
use crate::core::input::{layout, open_at, rest, span, take};
use crate::core::text::quoted;

pub(super) fn file<O: Observer>(file: &[u8], observer: O) -> Result<Scn> {
    seq!(Scn {
        _: field("magic", Role::Selector, span(take(MAGIC.len()), |magic| quoted(&magic[4..]))),
        sections: field("sections", Role::Data, sections),
        _: field("end", Role::Selector, Text::parser(0)),
        trailing: layout("trailing", rest).map(<[u8]>::to_vec),
    })
    .parse_next(&mut open_at(file, 0, observer))
}

fn sections<O: Observer>(input: &mut Input<'_, O>) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    while !is_at_end(input)? {
        sections.push(field(sections.len(), Role::Data, section).parse_next(input)?);
    }
    Ok(sections)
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
    let name = field("type", Role::Selector, Text::parser(0)).parse_next(input)?;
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
