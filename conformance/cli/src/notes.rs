//! What `explain` adds to the byte map from the decoded file: targets, flags and descriptions.

use worldcodec::tree::{Reference, Schema, Tree, Value};
use worldcodec::wld::{Fragment, FragmentId, Wld};
use worldcodec::{Document, Role, Span};

/// Of a file that does not decode, it knows only which fields are flags.
pub struct Notes<'a> {
    bytes: &'a [u8],
    root: Value<'a>,
    wld: Option<&'a Wld>,
}

impl<'a> Notes<'a> {
    pub fn new(bytes: &'a [u8], document: Option<&'a Document>) -> Self {
        let wld = if let Some(Document::Wld(wld)) = document { Some(wld) } else { None };
        Self { bytes, root: document.map(Tree::tree).unwrap_or_default(), wld }
    }

    /// The fragment that a span lies in.
    pub fn fragment(&self, span: &Span) -> Option<&'a Fragment> {
        let (index, _) = span.path.strip_prefix("fragments[")?.split_once(']')?;
        self.wld?.fragments().get(index.parse::<usize>().ok()?)
    }

    /// A better wording of the value, if there is one.
    pub fn value(&self, span: &Span) -> Option<String> {
        if span.role == Role::Reference {
            let target = match self.root.get(&*span.path).ok()? {
                Value::Reference(Reference::Id(id)) => self.wld?.get(FragmentId(id))?,
                _ => return None,
            };
            return Some(target.label());
        }
        (span.length <= 4 && !span.path.ends_with(']')).then_some(())?;
        let name = span.path.rsplit('.').next()?;
        let known = Vec::from_iter(self.field(span).iter().flat_map(|it| it.0.bits(name)));
        (name.ends_with("flags") || name == "render_method" || !known.is_empty()).then_some(())?;
        let bytes = self.bytes[span.offset..][..span.length].iter().rev();
        let bits = bytes.fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let set = known.iter().filter(|(_, mask)| bits & mask == *mask).map(|it| it.0);
        Some(match Vec::from_iter(set).join(" | ").as_str() {
            "" => format!("{bits:#x}"),
            names => format!("{bits:#x} ({names})"),
        })
    }

    /// What the field is.
    pub fn description(&self, span: &Span) -> Option<&'static str> {
        let (schema, name) = self.field(span)?;
        let declared = schema.declaration().iter().find(|it| it.name == name).map(|it| it.doc);
        declared.filter(|it| !it.is_empty())
    }

    /// The innermost record that a span lies in, and the name of its field.
    fn field<'s>(&self, span: &'s Span) -> Option<(&'static Schema, &'s str)> {
        let splits =
            span.path.rmatch_indices('.').map(|(at, _)| (&span.path[..at], &span.path[at + 1..]));
        splits.chain([("", &*span.path)]).find_map(|(owner, rest)| {
            let owner =
                if owner.is_empty() { self.root.clone() } else { self.root.get(owner).ok()? };
            Some((owner.as_record()?.schema(), rest.split(['.', '[']).next()?))
        })
    }
}
