//! WLDs. The declarations give each fragment its shape and references.

use worldcodec::wld::{Actor, Body, Fragment, FragmentId, Mesh, Region, Wld};

use super::filler::Filler;
pub(crate) use super::settle::make_loadable;
use super::settle::{per_vertex, settled};
use super::undisputed;
use super::whole::{regions_for, whole};
use crate::census::relations::USERS;

const LIGHT_DEF: u32 = 0x1B;
const MODEL: u32 = 0x14;
const PLACEMENT: u32 = 0x15;
const REGION: u32 = 0x22;
const MESH_INSTANCE: u32 = 0x2D;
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
        filler.add_fragment(if !has_loader(type_id) && layouts == Layouts::Loadable {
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

pub(crate) fn has_loader(type_id: u32) -> bool {
    !matches!(type_id, 0x0A..=0x0D | 0x1E..=0x20 | 0x38..)
}

/// The types of a small zone.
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

pub(crate) fn type_name(type_id: u32) -> &'static str {
    Body::TYPES.iter().find(|(own, _)| *own == type_id).map_or("opaque", |&(_, name)| name)
}

/// An ordinary file that has these types, with two of everything in a mesh and a skeleton. Its first
/// mesh is the skeleton's first skin, and the model that is placed.
pub(crate) fn specimen(filler: &mut Filler<'_, '_, '_>, types: &[&str]) -> Wld {
    filler.script.gates_of = Some(("Skeleton", 0x202));
    let has = |names: &[&str]| names.iter().any(|name| types.contains(name));
    filler.add_fragment(type_id("sphere"));
    if has(&["mesh", "skeleton", "actor", "actor_def"]) {
        let mesh = filler.add_fragment(type_id("mesh"));
        if has(&["skeleton"]) {
            filler.offer = Some(filler.add_user(mesh, MESH_INSTANCE));
            filler.add_fragment(type_id("skeleton"));
        }
        if has(&["actor", "actor_def"]) {
            let instance = filler.add_user(mesh, MESH_INSTANCE);
            let model = filler.add_user(instance, MODEL);
            has(&["actor"]).then(|| add_placement(filler, model));
        }
    }
    if has(&["region", "world_tree", "zone", "ambient_light"]) {
        (0..2).for_each(|_| _ = filler.supporting(|filler| filler.add_fragment(REGION)));
    }
    types.iter().for_each(|name| add_one(filler, type_id(name)));
    finished(filler)
}

/// Adds a plain fragment of a type, unless there is one.
fn add_one(filler: &mut Filler<'_, '_, '_>, type_id: u32) {
    if filler.wld.fragments().iter().all(|it| it.body.tag() != type_id) {
        let id = FragmentId(filler.supporting(|filler| filler.add_fragment(type_id)));
        // These would else make the file have more regions.
        match filler.wld.get_mut(id).map(|it| &mut it.body) {
            Some(Body::WorldTree(it)) => it.nodes.truncate(1),
            Some(Body::AmbientLight(it)) => it.regions.truncate(1),
            Some(Body::Zone(it)) => it.regions.truncate(2),
            _ => {}
        }
    }
}

/// Places a model, with a colour for each of the three vertices of its mesh.
fn add_placement(filler: &mut Filler<'_, '_, '_>, model: u32) {
    let colors = filler.supporting(|filler| filler.add_fragment(type_id("color_track")));
    filler.add_user(colors, PLACEMENT);
    for fragment in filler.wld.fragments_mut() {
        match &mut fragment.body {
            Body::ColorTrackDef(it) => {
                it.frames.iter_mut().for_each(|it| per_vertex(&mut it.colors, 3, false))
            }
            Body::Actor(it) => it.definition = FragmentId(model).into(),
            _ => {}
        }
    }
}

/// Gives an ordinary file all that goes with what it has, and a point light as its end, on which
/// harm from what precedes it shows.
pub(crate) fn finished(filler: &mut Filler<'_, '_, '_>) -> Wld {
    let is_unused = |wld: &Wld, id: &FragmentId| wld.referrers(*id).next().is_none();
    let of_a_region = |it: &&Fragment| {
        let is_flagged =
            |it: &Mesh| it.flags & Mesh::BELONGS_TO_REGION != 0 && it.bone_runs.is_empty();
        it.body.get().is_some_and(|it: &Mesh| is_flagged(it) && !it.colors.is_empty())
    };
    let meshes = filler.wld.fragments().iter().filter(of_a_region).map(Fragment::id);
    for mesh in Vec::from_iter(meshes.filter(|id| is_unused(&filler.wld, id))) {
        filler.add_user(mesh.0, REGION);
    }
    if filler.wld.fragments().iter().any(|it| regions_for(&it.body) > 0) {
        ["region", "world_tree", "global_ambient", "ambient_light"]
            .into_iter()
            .for_each(|it| add_one(filler, type_id(it)));
    }
    let mut index = 0;
    while let Some(fragment) = filler.wld.fragments().get(index) {
        let (id, user) = (fragment.id(), USERS.iter().find(|it| it.0 == fragment.body.tag()));
        if let Some(&(_, user)) = user.filter(|_| is_unused(&filler.wld, &id)) {
            filler.add_user(id.0, user);
        }
        index += 1;
    }
    if filler.wld.all::<Region>().next().is_some() && filler.wld.all::<Actor>().next().is_none() {
        let camera = filler.supporting(|filler| filler.add_fragment(type_id("sprite_3d")));
        let model = filler.add_user(camera, MODEL);
        filler.add_user(model, PLACEMENT);
    }
    filler.supporting(|filler| filler.add_fragment(type_id("point_light")));
    let mut wld = undisputed(std::mem::take(&mut filler.wld));
    // The shapes of real meshes are those of the old version.
    let is_new = wld.version == Wld::NEW_VERSION;
    for mesh in wld.fragments_mut().iter_mut().filter_map(|it| it.body.get_mut::<Mesh>()) {
        if is_new {
            mesh.float_uvs.extend(mesh.uvs.drain(..).map(|uv| uv.map(f32::from)));
        }
    }
    whole(wld)
}
