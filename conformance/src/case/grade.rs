//! What an input's expected answer rests on, worked out from what is in it.

use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{Document, Evidence, Finding, ReadOptions, Status, check, rules};

use super::Acceptance;
use crate::census::disputes::{self, Doubt};
use crate::census::relations::{HABITS, INDICES, broken};
use crate::census::{Census, shapes_of};

pub(crate) struct Grade {
    pub(crate) evidence: Evidence,
    pub(crate) acceptance: Acceptance,
    pub(crate) is_open: bool,
}

pub(crate) fn grade(bytes: &[u8], options: &ReadOptions) -> Grade {
    let (report, document) = (check(bytes, options), Document::decode_with(bytes, options).ok());
    let of_findings = || report.findings.iter().map(disputes::of_finding).max().flatten();
    let doubt =
        document.as_ref().map_or_else(of_findings, |it| disputes::worst(it, &report.findings));
    // An input is as well founded as its weakest part.
    let has_stray_index = document.iter().any(|it| !broken(INDICES, it).is_empty());
    let least = if has_stray_index { Evidence::Inference } else { Evidence::Implementation };
    let evidence = report.findings.iter().map(support).fold(least, Ord::max);
    let is_real = |document: &Document| !has_stray_index && is_like_real_files(document, bytes);
    let (evidence, acceptance) = match report.status {
        _ if doubt > Some(Doubt::Settled) => (Evidence::Implementation, Acceptance::Either),
        Status::Valid if document.as_ref().is_some_and(is_real) => {
            (Evidence::RealFiles, Acceptance::Accept)
        }
        Status::Valid => (evidence, Acceptance::Accept),
        Status::Undecodable => (evidence, Acceptance::Reject),
        _ => (evidence, Acceptance::Either),
    };
    Grade { evidence, acceptance, is_open: doubt == Some(Doubt::Layout) }
}

/// Whether it keeps the relations of real files, and some real file has each shape, kind of value and warning that this one has.
fn is_like_real_files(document: &Document, bytes: &[u8]) -> bool {
    // A map does not say which expansion it is for, but we know whose the real ones are.
    let is_of_their_era =
        |map: &Wdl| (Expansion::Wotlk..=Expansion::Mop).contains(&map.expansion());
    !matches!(document, Document::Wdl(map) if !is_of_their_era(map))
        && broken(HABITS, document).is_empty()
        && shapes_of(document, bytes).iter().all(|it| Census::built_in().is_real(it))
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
