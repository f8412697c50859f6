//! What an input's expected answer rests on, worked out from what is in it.

use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{Document, Evidence, Finding, ReadOptions, Severity, Status, check, rules};

use super::Acceptance;
use crate::census::disputes::{self, Doubt};
use crate::census::{Census, shapes_of};

pub(crate) struct Grade {
    pub(crate) evidence: Evidence,
    pub(crate) acceptance: Acceptance,
    pub(crate) is_open: bool,
}

pub(crate) fn grade(bytes: &[u8], options: &ReadOptions) -> Grade {
    let (report, document) = (check(bytes, options), Document::decode_with(bytes, options).ok());
    let in_content = document.clone().and_then(|mut it| disputes::take_out(&mut it));
    let doubt = report.findings.iter().map(disputes::of_finding).fold(in_content, Ord::max);
    // An input is as well founded as its weakest part.
    let evidence = report.findings.iter().map(support).fold(Evidence::Implementation, Ord::max);
    let is_real = |document: &Document| is_like_real_files(document, bytes);
    let is_settled = |it: &Finding| {
        it.severity < Severity::Error || disputes::of_finding(it) == Some(Doubt::Settled)
    };
    let (evidence, acceptance) = match report.status {
        _ if doubt > Some(Doubt::Settled) => (Evidence::Implementation, Acceptance::Either),
        Status::Valid if document.as_ref().is_some_and(is_real) => {
            (Evidence::RealFiles, Acceptance::Accept)
        }
        Status::Valid => (evidence, Acceptance::Accept),
        Status::Invalid if report.findings.iter().all(is_settled) => (evidence, Acceptance::Accept),
        Status::Undecodable => (evidence, Acceptance::Reject),
        _ => (evidence, Acceptance::Either),
    };
    Grade { evidence, acceptance, is_open: doubt == Some(Doubt::Layout) }
}

/// Whether some real file has each shape, kind of value and warning that this one has.
fn is_like_real_files(document: &Document, bytes: &[u8]) -> bool {
    // A map does not say which expansion it is for, but we know whose the real ones are.
    let is_of_their_era =
        |map: &Wdl| (Expansion::Wotlk..=Expansion::Mop).contains(&map.expansion());
    !matches!(document, Document::Wdl(map) if !is_of_their_era(map))
        && shapes_of(document, bytes).iter().all(|it| !Census::built_in().files_with(it).is_empty())
}

/// What it rests on that a file with this finding can be read.
fn support(finding: &Finding) -> Evidence {
    match finding.rule {
        // These say that a scene is incomplete, not that its bytes are hard to read: zzio's own
        // sample has them. And every source keeps a float's bits and reads any non-zero as true.
        "scn.missing-section"
        | "scn.stray-label"
        | "scn.missing-label"
        | "scn.behaviour-model"
        | "scn.missing-start"
        | "scn.boolean"
        | "scn.unlisted-value" => Evidence::Implementation,
        id => evidence_of(id).unwrap_or(Evidence::Inference),
    }
}

pub(crate) fn evidence_of(rule: &str) -> Option<Evidence> {
    rules().find(|known| known.id == rule).map(|known| known.evidence)
}
