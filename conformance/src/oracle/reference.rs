//! Our own codec as an implementation.

use worldcodec::wdl::{ConvertOptions, Expansion};
use worldcodec::{Document, Format, Listfile, Severity};

use super::{Answer, Implementation, Input, Problem, Refusal};
use crate::Edit;

/// The crate [`worldcodec`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference;

impl Implementation for Reference {
    fn name(&self) -> String {
        concat!("worldcodec ", env!("CARGO_PKG_VERSION")).into()
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        Ok(input.decode()?.encode()?)
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        Ok(input.decode()?.to_json())
    }

    fn encode(&mut self, _: Format, _: Option<Expansion>, json: &str) -> Answer<Vec<u8>> {
        Ok(Document::from_json(json)?.encode()?)
    }

    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        let findings = input.check().findings;
        let problems = findings.into_iter().map(|finding| Problem {
            is_error: finding.severity == Severity::Error,
            rule: Some(finding.rule.into()),
            offset: finding.offset,
        });
        Ok(problems.collect())
    }

    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        let mut document = input.decode()?;
        edits.iter().try_for_each(|edit| edit.apply(&mut document))?;
        Ok(document.encode()?)
    }

    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        let Document::Wdl(map) = input.decode()? else {
            return Err(Refusal::Unsupported("only a WDL can be converted".into()));
        };
        let listfile = (!listfile.is_empty()).then(|| Listfile::parse(listfile.as_bytes()));
        let listfile = listfile.transpose()?;
        Ok(map.convert(to, &ConvertOptions::new().listfile(listfile.as_ref()))?.map.encode()?)
    }
}
