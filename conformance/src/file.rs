//! A file's bytes, with what a reader has to be told about them.

use worldcodec::wdl::Expansion;
use worldcodec::{Detail, Document, ReadOptions, Role, Span, explain};

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) bytes: Vec<u8>,
    pub(crate) expansion: Option<Expansion>,
}

impl File {
    pub(crate) fn of(document: &Document) -> Self {
        Self::encoded(document).expect("a generated document has an encoding")
    }

    pub(crate) fn encoded(document: &Document) -> worldcodec::Result<Self> {
        let bytes = document.encode()?;
        let expansion =
            if let Document::Wdl(map) = document { Some(map.expansion()) } else { None };
        Ok(Self { bytes, expansion })
    }

    pub(crate) fn decode(&self) -> Option<Document> {
        Document::decode_with(&self.bytes, &self.options()).ok()
    }

    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions::new().expansion(self.expansion)
    }

    pub(crate) fn spans(&self, detail: Detail) -> Vec<Span> {
        let mut spans = Vec::new();
        // Of an undecodable file, the part that can be read is still of use.
        let _ = explain(&self.bytes, &self.options(), detail, |span| spans.push(span));
        spans
    }

    /// The counts and sizes, without WDL's table of offsets.
    pub(crate) fn counts(&self) -> Vec<Span> {
        self.spans(Detail::Folded)
            .into_iter()
            .filter(|span| span.role == Role::Count && span.length <= 4)
            .collect()
    }

    /// The file with a number's bytes overwritten.
    pub(crate) fn poked(&self, span: &Span, value: u32) -> Self {
        let (mut file, len) = (self.clone(), span.length.min(4));
        file.bytes[span.offset..][..len].copy_from_slice(&value.to_le_bytes()[..len]);
        file
    }
}
