//! WLDs. The declarations give each fragment its shape and references.

use worldcodec::wld::{Body, Mesh, Region, Wld, WorldTree};

use super::filler::Filler;
use super::settle::{make_loadable, per_vertex, settled};
use super::undisputed;

const LIGHT_DEF: u32 = 0x1B;
const REGION: u32 = 0x22;
const UNKNOWN_TYPES: [u32; 4] = [0x02, 0x0E, 0x1F, 0x99];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layouts {
    /// Those that EverQuest reads.
    Loadable,
    Any,
}

/// A file of a few random fragments and whatever they refer to.
pub(crate) fn file(mut filler: Filler<'_, '_, '_>, layouts: Layouts) -> Wld {
    if filler.entropy.one_in(4) {
        filler.wld.version = Wld::NEW_VERSION;
    }
    for _ in 0..=filler.entropy.below(4) {
        let type_id = match filler.entropy.one_in(12) {
            true => UNKNOWN_TYPES[filler.entropy.below(UNKNOWN_TYPES.len())],
            false => Body::TYPES[filler.entropy.below(Body::TYPES.len())].0,
        };
        let has_no_loader = matches!(type_id, 0x0A..=0x0D | 0x1E..=0x20 | 0x38..);
        filler.add_fragment(if has_no_loader && layouts == Layouts::Loadable {
            LIGHT_DEF
        } else {
            type_id
        });
    }
    if layouts == Layouts::Loadable {
        filler.wld.fragments_mut().iter_mut().for_each(|it| make_loadable(&mut it.body));
    }
    settled(filler.wld)
}

/// The types of a small zone, in an order in which each finds what it refers to.
pub(crate) const ZONE: [&str; 12] = [
    "sphere",
    "polyhedron",
    "mesh",
    "actor_def",
    "color_track",
    "region",
    "world_tree",
    "zone",
    "ambient_light",
    "particle_cloud",
    "skeleton",
    "actor",
];

pub(crate) fn type_id(name: &str) -> u32 {
    Body::TYPES.iter().find(|(_, own)| *own == name).map_or(0, |&(type_id, _)| type_id)
}

/// A file without a finding that has these types, with two of everything in a mesh and a skeleton.
pub(crate) fn specimen(filler: &mut Filler<'_, '_, '_>, types: &[&str]) -> Wld {
    filler.script.gates_of = Some(("Skeleton", 0x202));
    let has = |name: &str| types.contains(&name);
    let is_zoned = ["region", "world_tree", "zone", "ambient_light"].into_iter().any(has);
    let is_wanted = |name: &&str| match *name {
        "mesh" => has(name) || has("skeleton") || has("actor"),
        "actor_def" | "color_track" => has(name) || has("actor"),
        "region" => is_zoned,
        _ => has(name),
    };
    let others = types.iter().copied().filter(|name| !ZONE.contains(name));
    for name in
        ZONE[..1].iter().copied().chain(others).chain(ZONE[1..].iter().copied().filter(is_wanted))
    {
        match name {
            "actor" => {}
            "region" => add_regions(filler, 2),
            "sphere" | "mesh" | "skeleton" => _ = filler.add_fragment(type_id(name)),
            _ if filler.wld.fragments().iter().any(|it| it.body.type_name() == name) => {}
            _ => _ = filler.supporting(|filler| filler.add_fragment(type_id(name))),
        }
    }
    if has("actor") {
        filler.wld = settled(std::mem::take(&mut filler.wld));
        add_placement(&mut filler.wld);
    }
    finished(filler)
}

/// A tree, a zone and an ambient light need regions to speak of.
pub(crate) fn needs_regions(type_id: u32) -> bool {
    [0x21, 0x29, 0x2A].contains(&type_id)
}

pub(crate) fn add_regions(filler: &mut Filler<'_, '_, '_>, count: usize) {
    (0..count).for_each(|_| _ = filler.supporting(|filler| filler.add_fragment(REGION)));
}

/// A file about one fragment of a type, with what that refers to ahead of it.
pub(crate) fn with_type(filler: &mut Filler<'_, '_, '_>, type_id: u32) -> Wld {
    add_regions(filler, if needs_regions(type_id) { 2 } else { 0 });
    filler.add_fragment(type_id);
    finished(filler)
}

/// Ends an ordinary file with a plain named fragment, on which harm from what precedes it shows.
pub(crate) fn finished(filler: &mut Filler<'_, '_, '_>) -> Wld {
    filler.supporting(|filler| filler.add_fragment(LIGHT_DEF));
    if filler.wld.all::<Region>().next().is_some() && filler.wld.all::<WorldTree>().next().is_none()
    {
        filler.wld.insert(0, WorldTree::default()).expect("an ordinary file has nothing opaque");
    }
    let mut wld = settled(undisputed(std::mem::take(&mut filler.wld)));
    // The shapes of real meshes are those of the old version.
    let is_new = wld.version == Wld::NEW_VERSION;
    for mesh in wld.fragments_mut().iter_mut().filter_map(|it| it.body.get_mut::<Mesh>()) {
        if is_new {
            mesh.float_uvs.extend(mesh.uvs.drain(..).map(|uv| uv.map(f32::from)));
        }
    }
    wld
}

/// Places the file's first model, with a colour for each vertex of its first mesh.
fn add_placement(wld: &mut Wld) {
    let first = |wld: &Wld, type_id| {
        wld.fragments().iter().find(|it| it.body.tag() == type_id).map(|it| it.id())
    };
    let vertices = wld.all::<Mesh>().next().map_or(0, |mesh| mesh.positions.len());
    for fragment in wld.fragments_mut() {
        if let Body::ColorTrackDef(colors) = &mut fragment.body {
            colors
                .frames
                .iter_mut()
                .for_each(|frame| per_vertex(&mut frame.colors, vertices, false));
        }
    }
    let mut actor = worldcodec::wld::Actor::default();
    actor.definition = first(wld, 0x14).map(Into::into).unwrap_or_default();
    actor.location = Some(Default::default());
    actor.colors = first(wld, 0x33).map(Into::into);
    wld.push(actor);
}
