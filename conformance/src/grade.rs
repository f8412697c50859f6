//! What an input's expected answer rests on, worked out from what is in it.
//!
//! The census says what real files have. All that is kept by hand is where sources disagree.

use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{Document, Evidence, Finding, ReadOptions, Status, check, rules, scn, wld};

use crate::Acceptance;
use crate::census::{Census, shapes_of};
use crate::root::Root;

/// The weakest support that any part of an input has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Rests(Evidence),
    /// Sources agree on which bytes there are, and not on what they mean or whether they may be.
    Disputed,
    /// Sources disagree on the layout itself, so our reading of it can judge no one.
    Open,
}

const IMPLEMENTED: Support = Support::Rests(Evidence::Implementation);

pub(crate) struct Grade {
    pub(crate) evidence: Evidence,
    pub(crate) acceptance: Acceptance,
    pub(crate) is_open: bool,
}

pub(crate) fn grade(bytes: &[u8], options: &ReadOptions) -> Grade {
    let (report, document) = (check(bytes, options), Document::decode_with(bytes, options).ok());
    let by_content = document.as_ref().and_then(dispute).unwrap_or(IMPLEMENTED);
    let support = report.findings.iter().map(of_finding).fold(by_content, Ord::max);
    let is_real = |document: &Document| is_like_real_files(document, bytes);
    let (evidence, acceptance) = match (support, report.status) {
        (Support::Disputed | Support::Open, _) => (Evidence::Implementation, Acceptance::Either),
        (_, Status::Valid) if document.as_ref().is_some_and(is_real) => {
            (Evidence::RealFiles, Acceptance::Accept)
        }
        (Support::Rests(evidence), Status::Valid) => (evidence, Acceptance::Accept),
        (Support::Rests(evidence), Status::Undecodable) => (evidence, Acceptance::Reject),
        (Support::Rests(evidence), _) => (evidence, Acceptance::Either),
    };
    Grade { evidence, acceptance, is_open: support == Support::Open }
}

/// Whether some real file has each shape, kind of value and warning that this one has.
fn is_like_real_files(document: &Document, bytes: &[u8]) -> bool {
    // A map does not say which expansion it is for, but we know whose the real ones are.
    let is_of_their_era =
        |map: &Wdl| (Expansion::Wotlk..=Expansion::Mop).contains(&map.expansion());
    !matches!(document, Document::Wdl(map) if !is_of_their_era(map))
        && shapes_of(document, bytes).iter().all(|it| !Census::built_in().files_with(it).is_empty())
}

/// Whether some source sees nothing wrong with what the finding is about.
pub(crate) fn is_disputed(finding: &Finding) -> bool {
    of_finding(finding) >= Support::Disputed
}

fn of_finding(finding: &Finding) -> Support {
    match finding.rule {
        // zanzarah-tools keeps a dataset of any size as bytes.
        "scn.unknown-variant" if finding.path.ends_with(".size") => Support::Open,
        // wowlib reads a table of any size, and leaves it to validation.
        "wdl.chunk-size" if finding.path == "tile_offsets" => Support::Open,
        // No source says what follows such a light, or what such a version changes.
        "scn.light-kind" | "wld.version" => Support::Open,
        // wowlib reads the first copy, and wow-wdl the last.
        "wdl.duplicate-chunk" => Support::Disputed,
        // Each of these names is known to one source only.
        "scn.section-spelling" => Support::Disputed,
        // These say that a scene is incomplete, not that its bytes are hard to read: zzio's own
        // sample has them. And every source keeps a float's bits and reads any non-zero as true.
        "scn.missing-section"
        | "scn.stray-label"
        | "scn.missing-label"
        | "scn.behaviour-model"
        | "scn.missing-start"
        | "scn.boolean"
        | "scn.unlisted-value" => IMPLEMENTED,
        // The clients follow offsets.
        "wdl.offset-order" => IMPLEMENTED,
        id => Support::Rests(evidence_of(id).unwrap_or(Evidence::Inference)),
    }
}

pub(crate) fn evidence_of(rule: &str) -> Option<Evidence> {
    rules().find(|known| known.id == rule).map(|known| known.evidence)
}

fn dispute(document: &Document) -> Option<Support> {
    match Root::of(document) {
        Root::Wdl(map) => {
            let has_early_buildings =
                map.expansion() == Expansion::Vanilla && !map.wmo_paths.is_empty();
            let has_wide_index = map.sky_objects.iter().any(|object| object.params_index > 0xFFFF);
            (has_early_buildings || has_wide_index).then_some(Support::Disputed)
        }
        Root::Wld(wld) => wld.fragments().iter().filter_map(|it| in_fragment(&it.body)).max(),
        Root::Scn(scene) => scene.sections.iter().filter_map(|it| in_section(&it.body)).max(),
    }
}

fn in_fragment(body: &wld::Body) -> Option<Support> {
    use wld::Body::*;
    let is_open = match body {
        // libeq and quail read the first as an integer.
        Material(it) => {
            return it.uv_shift.filter(|[u, _]| u.to_bits() != 0).map(|_| Support::Disputed);
        }
        // quail takes the id for a light.
        WavInfo(_) => true,
        // Only quail has it, and no file does.
        CompositeSprite(_) => true,
        // Sources gate these fields by different bits, or by none.
        SimpleSpriteDef(it) => it.flags & 0x24 != 0 || it.flags & 0x18 == 0x8,
        Sprite2dDef(it) => {
            it.flags & 0x10 == 0 || it.pitches.iter().any(|it| it.heading_word >> 31 == 1)
        }
        ParticleCloud(it) => it.flags & 0x3 != 0 || it.sprite.is_none(),
        PolyhedronDef(it) => it.scale.is_none() || it.flags & 0x2 != 0,
        LightDef(it) => it.levels.is_none(),
        // Only one source has each of these, and the others would misread what follows.
        FloatMesh(it) => it.extra_colors.is_some(),
        Region(it) => it.mesh_instance.is_some(),
        PointLight(it) => it.regions.is_some(),
        // Others know of exactly one frame.
        ColorTrackDef(it) => it.frames.len() != 1,
        // Whether a last word follows, or padding, shows only here. All real ones are even.
        VertexAnimation(it) => {
            it.frames.iter().map(|frame| frame.positions.len()).sum::<usize>() % 2 == 1
        }
        _ => false,
    };
    is_open.then_some(Support::Open)
}

fn in_section(body: &scn::Body) -> Option<Support> {
    use scn::Body::*;
    match body {
        // Some sources read these floats as integers.
        Lights(it)
            if it.records.iter().any(|it| it.look_at.is_some() && it.radius != Some(0.0)) =>
        {
            Some(Support::Disputed)
        }
        Samples3d(it)
            if it.records.iter().any(|it| (it.min_distance, it.max_distance) != (0.0, 0.0)) =>
        {
            Some(Support::Disputed)
        }
        // zanzarah-js reads a waypoint's group only from version 5.
        WaypointSystem(it) if it.version == 4 && !it.waypoints.is_empty() => Some(Support::Open),
        // One document has it, and no implementation reads it.
        SoundProvider(_) => Some(Support::Open),
        _ => None,
    }
}
