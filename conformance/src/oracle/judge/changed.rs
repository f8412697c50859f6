//! Judges the ops `edit` and `convert`.

use worldcodec::tree::Step;
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Evidence, Status};

use super::{Charge, FaultKind, Judge, Judged, decode};
use crate::Edit;
use crate::oracle::{Answer, Input, Refusal};

impl Judge<'_> {
    pub(super) fn edited(
        &self,
        edits: &[Edit],
        answer: Answer<Vec<u8>>,
        expected: Option<&[u8]>,
    ) -> Judged {
        let (output, expected) = match (answer, expected.map(|data| Input { data, ..self.input })) {
            (Ok(output), Some(expected)) => (output, expected),
            (Ok(_), None) => return Ok(vec![self.not_refused("edit")]),
            (Err(Refusal::Rejected(why)), Some(expected))
                if self.is_of_suite_1() || is_valid(expected) =>
            {
                return Ok(vec![self.refused("the edit", &why)]);
            }
            (Err(refusal), _) => return Err(refusal),
        };
        let charges = self.written(expected, &output, self.case.evidence).into_iter();
        Ok(charges
            .map(|charge| match edits.last() {
                _ if charge.is_respelling() => {
                    let is_free = self.is_of_suite_1() || is_the_writers_choice(&charge);
                    charge.doubtful_if(is_free)
                }
                // A lost value may be the edit's doing; a rule or a whole tile is named well enough.
                Some(edit) if charge.path.is_some() => {
                    charge.narrowed(|name| format!("{name}, after {}", edit.name()))
                }
                _ => charge,
            })
            .collect())
    }

    pub(super) fn converted(
        &self,
        to: Expansion,
        answer: Answer<Vec<u8>>,
        expected: Option<&[u8]>,
    ) -> Judged {
        let expected = expected.map(|data| Input { data, expansion: Some(to), ..self.input });
        Ok(match (answer, expected) {
            (Ok(output), Some(expected)) => {
                let charges = self.written(expected, &output, self.case.evidence).into_iter();
                let mut charges: Vec<_> = charges
                    .map(|it| {
                        let is_free = it.is_respelling();
                        it.doubtful_if(is_free)
                    })
                    .collect();
                if !self.is_of_suite_1()
                    && terrain(expected) != terrain(Input { data: &output, ..expected })
                    && charges.iter().all(|it| it.is_doubtful)
                {
                    let message =
                        "whatever else a conversion changes, it keeps the tiles and their heights";
                    charges.push(Charge::new(
                        FaultKind::Damaged,
                        "the terrain, after a conversion",
                        message,
                    ));
                }
                charges
            }
            (Ok(_), None) => vec![self.not_refused("conversion")],
            // To refuse a conversion that loses something is a policy, not a bug.
            (Err(Refusal::Rejected(why)), Some(_)) => {
                vec![self.refused("the conversion", &why).resting_on(Evidence::Inference)]
            }
            (Err(refusal), _) => return Err(refusal),
        })
    }

    fn not_refused(&self, what: &str) -> Charge {
        let message = format!("the {what} has no sound result, and was not refused");
        Charge::new(FaultKind::Accepted, format!("an impossible {what}"), message)
            .resting_on(self.case.evidence)
    }
}

fn is_valid(file: Input<'_>) -> bool {
    worldcodec::check(file.data, &file.read_options()).status == Status::Valid
}

/// Where a new name or chunk goes is not prescribed, and nor is how new bytes are padded. The
/// spelling of what the edit left alone is.
fn is_the_writers_choice(charge: &Charge) -> bool {
    const FREE: [&str; 6] =
        ["strings", "string_padding", "string_count", "max_fragment_size", "order", "path_block"];
    match charge.path.as_deref() {
        Some([Step::Field("layout"), Step::Field(key), ..]) => FREE.contains(key),
        path => path.is_none(),
    }
}

type Heights = ((u8, u8), [[i16; 17]; 17], [[i16; 16]; 16]);

fn terrain(file: Input<'_>) -> Option<Vec<Heights>> {
    let Ok(Document::Wdl(map)) = decode(file) else { return None };
    Some(map.tiles().map(|(place, tile)| (place, tile.outer, tile.inner)).collect())
}
