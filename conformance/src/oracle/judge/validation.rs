//! Judges the op `validate`: valid or not, and if our rule ids are used, which rule and where.

use worldcodec::Evidence;

use super::{Fault, FaultKind, Judge, Outcome, evidence_of};
use crate::Acceptance;
use crate::grade::is_disputed;
use crate::oracle::{Answer, Problem, Refusal};

pub(super) fn judge(judge: &Judge<'_>, answer: Answer<Vec<Problem>>) -> Answer<Outcome> {
    let problems = answer?;
    let claimed: Vec<_> = problems.iter().filter(|problem| problem.is_error).collect();
    let evidence = judge.errors().filter_map(|error| evidence_of(error.rule)).min();
    // A verdict is no stronger than its case, nor than the strongest rule that is broken.
    let evidence = evidence.unwrap_or(Evidence::Inference).max(judge.case.evidence);
    match (judge.errors().next(), claimed.first()) {
        (None, None) => Ok(Outcome::Right),
        (None, Some(claim)) => {
            Err(Refusal::Rejected(claim.rule.clone().unwrap_or_else(|| "an error".into())))
        }
        (Some(_), None) if judge.is(Acceptance::Accept) => Ok(Outcome::Right),
        (Some(_), None) if judge.errors().all(is_disputed) => Ok(Outcome::Right),
        (Some(_), None) => Ok(Outcome::resting_on(evidence, judge.accepted())),
        (Some(first), Some(_)) => Ok(compare_names(judge, first, &claimed, evidence)),
    }
}

fn compare_names(
    judge: &Judge<'_>,
    first: &worldcodec::Finding,
    claimed: &[&Problem],
    evidence: Evidence,
) -> Outcome {
    let our_rules =
        claimed.iter().map(|claim| claim.rule.as_deref().filter(|id| evidence_of(id).is_some()));
    // An error under no id, or under an id of its own, may be the very one that we found.
    let Some(named) = our_rules.collect::<Option<Vec<_>>>() else { return Outcome::Right };
    let mut agreed = judge.errors().flat_map(|error| {
        let same = claimed.iter().filter(|claim| claim.rule.as_deref() == Some(error.rule));
        same.map(move |claim| (error, claim.offset))
    });
    let misnamed = |error: &worldcodec::Finding, message, expected, got| Fault {
        expected: Some(expected),
        got: Some(got),
        ..Fault::new(FaultKind::Misnamed, error.rule, message).at(error)
    };
    let is_placed = |(error, offset): (&worldcodec::Finding, Option<u64>)| {
        error.offset.zip(offset).is_none_or(|(ours, theirs)| ours == theirs)
    };
    match agreed.next() {
        None => {
            let message = "the error was reported under another rule";
            Outcome::resting_on(
                evidence,
                misnamed(first, message, first.rule.into(), named[0].into()),
            )
        }
        Some(pair) if is_placed(pair) || agreed.any(is_placed) => Outcome::Right,
        // Whether a chunk's header or its body is to blame is a matter of taste.
        Some((error, offset)) => {
            let [expected, got] =
                [error.offset, offset].map(|at| format!("offset {}", at.unwrap_or(0)));
            Outcome::Doubtful(misnamed(error, "the error was reported elsewhere", expected, got))
        }
    }
}
