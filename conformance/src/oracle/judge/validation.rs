//! Judges the op `validate`: valid or not, and if our rule ids are used, which rule and where.

use worldcodec::{Evidence, Finding};

use super::{Charge, FaultKind, Judge, Judged};
use crate::Acceptance;
use crate::grade::{evidence_of, is_disputed};
use crate::oracle::{Problem, Refusal};

impl Judge<'_> {
    pub(super) fn validated(&self, problems: &[Problem]) -> Judged {
        let is_later = |rule: &str| !crate::suite::knows_error(self.case.suite(), rule);
        let claimed: Vec<_> = problems
            .iter()
            .filter(|it| it.is_error && !it.rule.as_deref().is_some_and(is_later))
            .collect();
        let evidence = self.errors().filter_map(|error| evidence_of(error.rule)).min();
        // A verdict is no stronger than its case, nor than the strongest rule that is broken.
        let evidence = evidence.unwrap_or(Evidence::Inference).max(self.case.evidence);
        let charge = match (self.errors().next(), claimed.first()) {
            (None, None) => None,
            (None, Some(claim)) => {
                return Err(Refusal::Rejected(
                    claim.rule.clone().unwrap_or_else(|| "an error".into()),
                ));
            }
            (Some(_), None) if self.is(Acceptance::Accept) || self.errors().all(is_disputed) => {
                None
            }
            (Some(_), None) => Some(self.accepted()),
            (Some(first), Some(_)) => self.misnamed(first, &claimed),
        };
        Ok(Vec::from_iter(charge.map(|charge| charge.resting_on(evidence))))
    }

    fn misnamed(&self, first: &Finding, claimed: &[&Problem]) -> Option<Charge> {
        let our_rules = claimed
            .iter()
            .map(|claim| claim.rule.as_deref().filter(|id| evidence_of(id).is_some()));
        // An error under no id, or under an id of its own, may be the very one that we found.
        let named = our_rules.collect::<Option<Vec<_>>>()?;
        let mut agreed = self.errors().flat_map(|error| {
            let same = claimed.iter().filter(|claim| claim.rule.as_deref() == Some(error.rule));
            same.map(move |claim| (error, claim.offset))
        });
        let charge = |error: &Finding, message| {
            Charge::new(FaultKind::Misnamed, error.rule, message).at_finding(error)
        };
        let is_placed = |(error, offset): (&Finding, Option<u64>)| {
            error.offset.zip(offset).is_none_or(|(ours, theirs)| ours == theirs)
        };
        match agreed.next() {
            None => Some(
                charge(first, "the error was reported under another rule")
                    .showing(first.rule, named[0]),
            ),
            Some(pair) if is_placed(pair) || agreed.any(is_placed) => None,
            // Whether a chunk's header or its body is to blame is a matter of taste.
            Some((error, offset)) => {
                let [expected, got] =
                    [error.offset, offset].map(|at| format!("offset {}", at.unwrap_or(0)));
                Some(
                    charge(error, "the error was reported elsewhere")
                        .showing(expected, got)
                        .doubtful_if(true),
                )
            }
        }
    }
}
