//! Gives up on an implementation that no longer answers.

use worldcodec::Format;
use worldcodec::wdl::Expansion;

use crate::Edit;
use crate::oracle::{Answer, FaultKind, Implementation, Input, Op, Problem, Refusal, Retraction};

/// At ten seconds each, an implementation that never answers would otherwise take a day.
const MOST_HANGS_IN_A_ROW: usize = 10;

/// Passes questions on until too many in a row time out, and from then on asks none.
pub(super) struct HangLimit<'a> {
    subject: &'a mut dyn Implementation,
    hangs_in_a_row: usize,
}

impl<'a> HangLimit<'a> {
    pub fn new(subject: &'a mut dyn Implementation) -> Self {
        Self { subject, hangs_in_a_row: 0 }
    }

    /// The implementation, for questions that do not count.
    pub fn unlimited(&mut self) -> &mut dyn Implementation {
        self.subject
    }

    /// Whether the last question timed out.
    pub fn has_just_hung(&self) -> bool {
        self.hangs_in_a_row > 0
    }

    /// Why no more is asked, in words that follow "stopped".
    pub fn end(&self) -> Option<String> {
        match self.subject.obstacle() {
            Some(obstacle) => Some(format!("because {obstacle}")),
            None => (self.hangs_in_a_row == MOST_HANGS_IN_A_ROW)
                .then(|| format!("after {MOST_HANGS_IN_A_ROW} timeouts in a row")),
        }
    }

    fn ask<T>(&mut self, op: impl FnOnce(&mut dyn Implementation) -> Answer<T>) -> Answer<T> {
        if let Some(end) = self.end() {
            return Err(Refusal::Unsupported(format!("stopped {end}")));
        }
        let answer = op(self.subject);
        let has_hung = matches!(&answer, Err(Refusal::Broke(how)) if how.kind == FaultKind::Hung);
        self.hangs_in_a_row = if has_hung { self.hangs_in_a_row + 1 } else { 0 };
        answer
    }
}

impl Implementation for HangLimit<'_> {
    fn name(&self) -> String {
        self.subject.name()
    }

    fn formats(&self) -> Vec<Format> {
        self.subject.formats()
    }

    fn ops(&self) -> Vec<Op> {
        self.subject.ops()
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.ask(|subject| subject.roundtrip(input))
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        self.ask(|subject| subject.decode(input))
    }

    fn encode(
        &mut self,
        format: Format,
        expansion: Option<Expansion>,
        json: &str,
    ) -> Answer<Vec<u8>> {
        self.ask(|subject| subject.encode(format, expansion, json))
    }

    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        self.ask(|subject| subject.validate(input))
    }

    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        self.ask(|subject| subject.edit(input, edits))
    }

    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        self.ask(|subject| subject.convert(input, to, listfile))
    }

    fn obstacle(&self) -> Option<&str> {
        self.subject.obstacle()
    }

    fn take_retraction(&mut self) -> Option<Retraction> {
        self.subject.take_retraction()
    }

    fn finish(&mut self) {
        self.subject.finish();
    }
}
