//! Where sources disagree and no real file settles it. Grading, the generators and the manual all
//! read this one table.

use worldcodec::tree::Tree;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::{Document, Finding, Severity, rules, scn, wld};

use self::Doubt::{Layout, Meaning, Settled};
use self::Sign::{Breaks, FlagClear, FlagSet, Fragment, Map, Section, Type};
use super::{Census, Shape, Subject};

/// What sources disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The game's loader or another game's file settles it. Many libraries read it otherwise, so the
    /// part is kept out of the cases that are about something else.
    Settled,
    /// What some bytes mean, or whether they may be. Such a file may be refused.
    Meaning,
    /// Which bytes there are. That is an open question, and our reading of it can judge no one.
    Layout,
}

/// How a file shows that it has the disputed part.
///
/// The functions say whether it does, and where they can, they take the part out.
enum Sign {
    /// It breaks this rule, at a path that ends so.
    Breaks(&'static str, &'static str),
    /// It has a fragment or a section of this `type`.
    Type(&'static str),
    /// A fragment of this Rust type has one of these flags set.
    FlagSet(&'static str, u32),
    FlagClear(&'static str, u32),
    Map(fn(&mut Wdl) -> bool),
    Fragment(fn(&mut wld::Body) -> bool),
    Section(fn(&mut scn::Body) -> bool),
}

/// One row of the table.
pub struct Dispute {
    /// How far it goes.
    pub doubt: Doubt,
    /// The part, and who disagrees.
    pub text: &'static str,
    sign: Sign,
}

const fn row(doubt: Doubt, sign: Sign, text: &'static str) -> Dispute {
    Dispute { doubt, text, sign }
}

/// Every dispute.
#[rustfmt::skip]
pub const ALL: &[Dispute] = &[
    row(Layout, Breaks("wdl.chunk-size", "tile_offsets"), "WDL: a table of another size, which wowlib leaves to validation"),
    row(Meaning, Breaks("wdl.duplicate-chunk", ""), "WDL: a second copy of a chunk. wowlib reads the first, and wow-wdl the last"),
    row(Meaning, Breaks("wdl.mask-order", ""), "WDL: a mask that stands where a client does not look for it"),
    row(Meaning, Breaks("wdl.late-buildings", ""), "WDL: buildings that stand where no client looks for them"),
    row(Meaning, Map(take_early_buildings), "WDL: buildings in a map from before Wotlk"),
    row(Meaning, Map(has_wide_index), "WDL: a sky object's `params_index` of more than 16 bits"),
    row(Layout, Breaks("wld.version", ""), "WLD: an unknown version. No source says what it changes"),
    row(Layout, Type("wav_info"), "WLD: 0x1E, which quail takes for a light"),
    row(Meaning, Breaks("wld.forward-reference", ""), "WLD: a reference to a later fragment, which only the later client follows"),
    row(Meaning, Breaks("wld.missing-part", ""), "WLD: no tree, location, frame or vertex runs, on which the later client fails"),
    row(Meaning, Breaks("wld.load-order", ""), "WLD: an order that only the later client loads"),
    row(Meaning, Breaks("wld.animation-vertices", ""), "WLD: an animation of another number of vertices than its mesh"),
    row(Settled, Breaks("wld.no-loader", ""), "WLD: a type that EverQuest has no loader for"),
    row(Settled, Breaks("wld.foreign-fragment", ""), "WLD: another game's use of the id 0x2C"),
    row(Settled, Breaks("wld.read-otherwise", ""), "WLD: a part that EverQuest does not read, such as the walls of Tanarus"),
    row(Settled, Breaks("wld.region-sphere", ""), "WLD: a 0x22 without a sphere"),
    row(Settled, FlagSet("SimpleSpriteDef", 0x24), "WLD: a 0x04 with flag 0x4, which gates `current_frame`, or with 0x20, which does not"),
    row(Settled, Fragment(has_lone_sleep_flag), "WLD: a 0x04 with flag 0x8 and not 0x10"),
    row(Settled, FlagClear("Sprite2dDef", 0x10), "WLD: a 0x06 without flag 0x10"),
    row(Settled, Fragment(has_heading_flag), "WLD: a 0x06 whose `heading_word` has its top bit set"),
    row(Settled, Fragment(take_other_levels), "WLD: a 0x14 whose action has other than one level"),
    row(Settled, FlagSet("Actor", 0x10), "WLD: a 0x15 with flag 0x10, which gates no sound"),
    row(Settled, FlagClear("PolyhedronDef", 0x1), "WLD: a 0x17 without a scale"),
    row(Settled, FlagSet("PolyhedronDef", 0x2), "WLD: a 0x17 with planes"),
    row(Settled, FlagClear("LightDef", 0x4), "WLD: a 0x1B without flag 0x4, which has levels all the same"),
    row(Settled, FlagSet("Region", 0x40), "WLD: a 0x22 with a mesh instance"),
    row(Settled, FlagSet("PointLight", 0x80), "WLD: a 0x28 with regions"),
    row(Settled, FlagSet("FloatMesh", 0x400), "WLD: a 0x2C with extra colours"),
    row(Settled, Fragment(take_u_shift), "WLD: a 0x30 that shifts in u, which libeq and quail read as an integer"),
    row(Settled, Fragment(take_later_frames), "WLD: a 0x32 with other than one frame"),
    row(Settled, FlagSet("ParticleCloud", 0x3), "WLD: a 0x34 with either box"),
    row(Settled, FlagClear("ParticleCloud", 0x4), "WLD: a 0x34 without a sprite"),
    row(Settled, Fragment(has_odd_positions), "WLD: a 0x37 with an odd number of positions, after which comes padding and no last word"),
    row(Layout, Breaks("scn.unknown-variant", ".size"), "SCN: a dataset of another size, which zanzarah-tools keeps as bytes"),
    row(Layout, Breaks("scn.light-kind", ""), "SCN: what follows an ambient light"),
    row(Layout, Type("sound_provider"), "SCN: `[SoundProvider]`, which one document has and no implementation reads"),
    row(Layout, Section(has_early_groups), "SCN: waypoints of version 4. zanzarah-js reads their group only from version 5"),
    row(Meaning, Breaks("scn.section-spelling", ""), "SCN: a section's other name. Each is known to one source only"),
    row(Meaning, Section(take_distances), "SCN: a spot light's radius and a 3D sample's distances, which some read as integers"),
];

fn take_early_buildings(map: &mut Wdl) -> bool {
    let has_them = map.expansion() < Expansion::Wotlk && !map.wmo_paths.is_empty();
    if has_them {
        (map.wmo_paths, map.wmo_placements) = Default::default();
    }
    has_them
}

fn has_wide_index(map: &mut Wdl) -> bool {
    map.sky_objects.iter().any(|object| object.params_index > 0xFFFF)
}

fn has_lone_sleep_flag(body: &mut wld::Body) -> bool {
    matches!(body, wld::Body::SimpleSpriteDef(it) if it.flags & 0x18 == 0x8)
}

fn has_heading_flag(body: &mut wld::Body) -> bool {
    let wld::Body::Sprite2dDef(sprite) = body else { return false };
    sprite.pitches.iter().any(wld::Pitch::is_top_or_bottom)
}

fn take_other_levels(body: &mut wld::Body) -> bool {
    let wld::Body::ActorDef(model) = body else { return false };
    let has_others = model.actions.iter().any(|action| action.levels.len() != 1);
    model.actions.iter_mut().for_each(|action| action.levels.resize_with(1, Default::default));
    has_others
}

fn take_u_shift(body: &mut wld::Body) -> bool {
    let wld::Body::Material(material) = body else { return false };
    material.uv_shift.as_mut().is_some_and(|[u, _]| take_float(u))
}

fn take_later_frames(body: &mut wld::Body) -> bool {
    let wld::Body::ColorTrackDef(track) = body else { return false };
    let count = track.frames.len();
    track.frames.truncate(1);
    count != 1
}

fn has_odd_positions(body: &mut wld::Body) -> bool {
    let wld::Body::VertexAnimation(animation) = body else { return false };
    animation.frames.iter().map(|frame| frame.positions.len()).sum::<usize>() % 2 == 1
}

fn has_early_groups(body: &mut scn::Body) -> bool {
    matches!(body, scn::Body::WaypointSystem(it) if it.version == 4 && !it.waypoints.is_empty())
}

fn take_distances(body: &mut scn::Body) -> bool {
    let floats: Vec<_> = match body {
        scn::Body::Lights(list) => {
            let spots = list.records.iter_mut().filter(|light| light.look_at.is_some());
            spots.filter_map(|light| light.radius.as_mut()).collect()
        }
        scn::Body::Samples3d(list) => {
            let samples = list.records.iter_mut();
            samples.flat_map(|it| [&mut it.min_distance, &mut it.max_distance]).collect()
        }
        _ => Vec::new(),
    };
    floats.into_iter().fold(false, |has_any, float| take_float(float) | has_any)
}

/// A float of 0 is an integer of 0 too.
fn take_float(float: &mut f32) -> bool {
    std::mem::take(float).to_bits() != 0
}

/// Takes out what can be taken out, and gives the worst doubt that the document had.
pub(crate) fn take_out(document: &mut Document) -> Option<Doubt> {
    let mut is_in = |sign: &Sign| match (sign, &mut *document) {
        (Map(take), Document::Wdl(map)) => take(map),
        (Section(take), Document::Scn(scene)) => {
            scene.sections.iter_mut().fold(false, |found, it| take(&mut it.body) | found)
        }
        (Type(name), Document::Scn(scene)) => {
            scene.sections.iter().any(|it| it.body.type_name() == *name)
        }
        (Breaks(..), _) => false,
        (sign, Document::Wld(wld)) => {
            wld.fragments_mut().iter_mut().fold(false, |found, it| sign.is_in(it) | found)
        }
        _ => false,
    };
    ALL.iter().filter(|dispute| is_in(&dispute.sign)).map(|dispute| dispute.doubt).max()
}

impl Sign {
    fn is_in(&self, fragment: &mut wld::Fragment) -> bool {
        let flags_of = |name| {
            let tree = fragment.tree();
            tree.as_record().filter(|it| it.schema().name() == name)?.get("flags").as_integer()
        };
        match *self {
            Type(name) => fragment.body.type_name() == name,
            FlagSet(name, mask) => flags_of(name).is_some_and(|flags| flags as u32 & mask != 0),
            FlagClear(name, mask) => flags_of(name).is_some_and(|flags| flags as u32 & mask == 0),
            Fragment(take) => take(&mut fragment.body),
            _ => false,
        }
    }
}

/// The worst doubt about a file that has these findings.
pub(crate) fn worst(document: &Document, findings: &[Finding]) -> Option<Doubt> {
    // A warning under a rule that has errors too is one where only some clients fail.
    let is_risky = |it: &&Finding| {
        let is_real = || {
            Census::built_in().is_real(&Shape::new(document.format(), Subject::Finding, it.rule))
        };
        it.severity == Severity::Warning
            && rules().any(|rule| rule.id == it.rule && rule.severity == Severity::Error)
            && !is_real()
    };
    let risks = findings.iter().filter(is_risky).map(|_| Some(Meaning));
    findings.iter().map(of_finding).chain(risks).fold(take_out(&mut document.clone()), Ord::max)
}

/// Whether some source sees nothing wrong with what a finding is about.
pub(crate) fn of_finding(finding: &Finding) -> Option<Doubt> {
    let is_about_it = |dispute: &&Dispute| matches!(dispute.sign, Breaks(rule, end) if rule == finding.rule && finding.path.ends_with(end));
    ALL.iter().find(is_about_it).map(|dispute| dispute.doubt)
}

pub(crate) fn is_disputed_type(name: &str) -> bool {
    ALL.iter().any(|dispute| matches!(dispute.sign, Type(own) if own == name))
}

/// The flags that a record must have set, and those that it must have clear, to be undisputed.
pub(crate) fn safe_flags(record: &str) -> (u32, u32) {
    ALL.iter().fold((0, 0), |(set, clear), dispute| match dispute.sign {
        FlagClear(name, mask) if name == record => (set | mask, clear),
        FlagSet(name, mask) if name == record => (set, clear | mask),
        _ => (set, clear),
    })
}
