//! What an input's expected answer rests on, worked out from what is in it.

use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{Document, Evidence, Finding, ReadOptions, Status, check, rules, scn, wld};

use crate::Acceptance;

/// The weakest support that any part of an input has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Rests(Evidence),
    /// Sources disagree, so either reading passes.
    Disputed,
}

const REAL: Support = Support::Rests(Evidence::RealFiles);
const IMPLEMENTED: Support = Support::Rests(Evidence::Implementation);
const INFERRED: Support = Support::Rests(Evidence::Inference);

pub(crate) fn grade(bytes: &[u8], options: &ReadOptions) -> (Evidence, Acceptance) {
    let report = check(bytes, options);
    let by_content = match Document::decode_with(bytes, options) {
        Ok(Document::Wdl(map)) => of_map(&map),
        Ok(Document::Wld(wld)) => {
            wld.fragments().iter().map(|it| of_fragment(&it.body)).fold(of_version(&wld), Ord::max)
        }
        Ok(Document::Scn(scene)) => {
            scene.sections.iter().map(|it| of_section(&it.body)).fold(REAL, Ord::max)
        }
        _ => REAL,
    };
    match (report.findings.iter().map(of_finding).fold(by_content, Ord::max), report.status) {
        (Support::Disputed, _) => (Evidence::Implementation, Acceptance::Either),
        (Support::Rests(evidence), Status::Valid) => (evidence, Acceptance::Accept),
        (Support::Rests(evidence), Status::Undecodable) => (evidence, Acceptance::Reject),
        (Support::Rests(evidence), _) => (evidence, Acceptance::Either),
    }
}

/// Whether some source sees nothing wrong with what the finding is about.
pub(crate) fn is_disputed(finding: &Finding) -> bool {
    of_finding(finding) == Support::Disputed
}

fn of_finding(finding: &Finding) -> Support {
    match finding.rule {
        // zanzarah-tools keeps a dataset of any size as bytes.
        "scn.unknown-variant" if finding.path.ends_with(".size") => Support::Disputed,
        // wowlib lets an empty table through.
        "wdl.chunk-size" if finding.path == "tile_offsets" && finding.message.contains(" 0,") => {
            Support::Disputed
        }
        // wowlib reads the first copy, and wow-wdl the last.
        "wdl.duplicate-chunk" => Support::Disputed,
        // Each of these names is known to one source only.
        "scn.section-spelling" | "scn.light-kind" | "wld.version" => Support::Disputed,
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
        id => rules()
            .find(|rule| rule.id == id)
            .map_or(INFERRED, |rule| Support::Rests(rule.evidence)),
    }
}

fn of_map(map: &Wdl) -> Support {
    let is_like_real_files = (Expansion::Wotlk..=Expansion::Mop).contains(&map.expansion())
        && map.wmo_paths.is_empty()
        && map.wmo_placements.is_empty()
        && map.tiles().all(|(_, tile)| tile.occlusion.is_none() && tile.holes.is_some());
    match map.expansion() {
        Expansion::Vanilla if !map.wmo_paths.is_empty() => Support::Disputed,
        _ if map.sky_objects.iter().any(|object| object.params_index > 0xFFFF) => Support::Disputed,
        _ if is_like_real_files => REAL,
        _ => IMPLEMENTED,
    }
}

fn of_version(wld: &wld::Wld) -> Support {
    if wld.version == wld::Wld::OLD_VERSION { REAL } else { IMPLEMENTED }
}

fn of_fragment(body: &wld::Body) -> Support {
    use wld::Body::*;
    // Given the gates that no real fragment has open.
    let unless = |flags: u32, unseen: u32| if flags & unseen == 0 { REAL } else { IMPLEMENTED };
    match body {
        WavInfo(_) => Support::Disputed,
        SimpleSpriteDef(it) if it.flags & 0x24 != 0 || it.flags & 0x18 == 0x8 => Support::Disputed,
        Sprite2dDef(it) if it.flags & 0x10 == 0 => Support::Disputed,
        PolyhedronDef(it) if it.scale.is_none() => Support::Disputed,
        LightDef(it) if it.levels.is_none() => Support::Disputed,
        Material(it) if it.uv_shift.is_some_and(|[u, _]| u.to_bits() != 0) => Support::Disputed,
        // Only one source has each of these, and the others would misread what follows.
        FloatMesh(it) if it.extra_colors.is_some() => Support::Disputed,
        Region(it) if it.mesh_instance.is_some() => Support::Disputed,
        PolyhedronDef(it) if it.flags & 0x2 != 0 => Support::Disputed,
        PointLight(it) if it.regions.is_some() => Support::Disputed,
        ColorTrackDef(it) if it.frames.len() != 1 => INFERRED,
        CompositeSprite(_) => IMPLEMENTED,
        Sprite2dDef(it) => unless(it.flags, 0x85),
        Sprite3dDef(it) => unless(it.flags, 0x3),
        ActorDef(it) => unless(it.flags, 0x3),
        Actor(it) => unless(it.flags, 0x11),
        Polyhedron(it) => unless(it.flags, 0x1),
        LightDef(it) => unless(it.flags, 0x1),
        Skeleton(it) => unless(it.flags, 0x1),
        ParticleCloud(it) => unless(it.flags, 0x3),
        FloatMesh(it) => unless(it.flags, 0x2200),
        Region(it)
            if !(it.vertices.is_empty()
                && it.nearby_regions.is_empty()
                && it.obstacles.is_empty()) =>
        {
            IMPLEMENTED
        }
        Region(it) => unless(it.flags, 0x6),
        _ => REAL,
    }
}

fn of_section(body: &scn::Body) -> Support {
    use scn::Body::*;
    let unless = |is_unseen: bool| if is_unseen { IMPLEMENTED } else { REAL };
    match body {
        // Some sources read these floats as integers.
        Lights(it)
            if it.records.iter().any(|it| it.look_at.is_some() && it.radius != Some(0.0)) =>
        {
            Support::Disputed
        }
        Samples3d(it)
            if it.records.iter().any(|it| (it.min_distance, it.max_distance) != (0.0, 0.0)) =>
        {
            Support::Disputed
        }
        WaypointSystem(it) if it.version == 4 && !it.waypoints.is_empty() => Support::Disputed,
        // One document has it, and no implementation reads it.
        SoundProvider(_) => INFERRED,
        Effects(_) => IMPLEMENTED,
        Misc(it) => unless(it.fog_color.is_none()),
        Dataset(it) => unless(it.unknown4.is_none()),
        Triggers(it) => unless(it.records.iter().any(|it| it.box_end.is_some())),
        WaypointSystem(it) => {
            unless(it.version != 6 || !it.waypoints.is_empty() || !it.groups.is_empty())
        }
        Lights(it) => unless(!it.records.is_empty()),
        DynamicModels(it) => unless(!it.records.is_empty()),
        Samples3d(it) => unless(!it.records.is_empty()),
        Samples2d(it) => unless(!it.records.is_empty()),
        EffectsV2(it) => unless(!it.records.is_empty()),
        VertexModifiers(it) => unless(!it.records.is_empty()),
        _ => REAL,
    }
}
