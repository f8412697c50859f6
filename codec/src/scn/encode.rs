//! Sections to bytes.

use super::{END, MAGIC, Scn};
use crate::Text;
use crate::core::declared::*;
use crate::core::path::path;

pub(super) fn file(scene: &Scn) -> Result<Vec<u8>> {
    let mut output = Output::<()>::default();
    output.bytes.extend_from_slice(MAGIC);
    for (index, section) in scene.sections.iter().enumerate() {
        Text::from(section.name()).write(&mut output, 0)?;
        section
            .body
            .write(&mut output, 0)
            .map_err(|error| error.under(&path!["sections", index]))?;
    }
    Text::from(END).write(&mut output, 0)?;
    output.bytes.extend_from_slice(&scene.trailing);
    Ok(output.bytes)
}
