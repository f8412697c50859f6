//! Our own codec as an implementation.

use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format, Severity};

use super::{Answer, Implementation, Input, Problem, Refusal};
use crate::case::{Edit, converted, edited};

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

    fn open(&mut self, input: Input<'_>) -> Answer<()> {
        Ok(input.decode().map(drop)?)
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        self.decode(input)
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
        Ok(edited(input.decode()?, edits)?)
    }

    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        match input.format {
            Format::Wdl => Ok(converted(&input.decode()?, to, listfile)?),
            _ => Err(Refusal::Unsupported("only a WDL can be converted".into())),
        }
    }
}
