//! Valid WLDs. The declarations give each fragment its shape and references; this file makes the
//! numbers in it agree.

use worldcodec::wld::{Body, FloatMesh, Mesh, Run, Skeleton, TreeNode, Wld};

use super::filler::Filler;
use super::undisputed;

const LIGHT_DEF: u32 = 0x1B;
const REGION: u32 = 0x22;
const UNKNOWN_TYPES: [u32; 4] = [0x02, 0x0E, 0x1F, 0x99];

/// A file of a few random fragments and whatever they refer to.
pub(crate) fn file(mut filler: Filler<'_, '_, '_>) -> Wld {
    if filler.entropy.one_in(4) {
        filler.wld.version = Wld::NEW_VERSION;
    }
    for _ in 0..=filler.entropy.below(4) {
        let type_id = match filler.entropy.one_in(12) {
            true => UNKNOWN_TYPES[filler.entropy.below(UNKNOWN_TYPES.len())],
            false => Body::TYPES[filler.entropy.below(Body::TYPES.len())].0,
        };
        filler.add_fragment(type_id);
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
    let mut wld = undisputed(settled(std::mem::take(&mut filler.wld)));
    // The shapes of real meshes are those of the old version.
    let is_new = wld.version == Wld::NEW_VERSION;
    for mesh in wld.fragments_mut().iter_mut().filter_map(|it| it.body.get_mut::<Mesh>()) {
        if is_new {
            mesh.float_uvs.extend(mesh.uvs.drain(..).map(|uv| uv.map(f32::from)));
        }
    }
    wld
}

fn settled(mut wld: Wld) -> Wld {
    let regions = wld.fragments().iter().filter(|it| it.body.tag() == REGION).count() as u32;
    wld.fragments_mut().iter_mut().for_each(|fragment| settle(&mut fragment.body, regions));
    number_runs(&mut wld);
    wld
}

/// Gives a mesh's runs different bones and materials, as far as every skeleton and palette has them.
fn number_runs(wld: &mut Wld) {
    const MOST: usize = 3;
    let has_runs = wld.all::<Mesh>().any(|mesh| mesh.triangle_runs.len() > 1)
        || wld.all::<FloatMesh>().any(|mesh| mesh.positions.len() > 1);
    let skinned = wld.all::<Skeleton>().filter(|skeleton| skeleton.skins.is_some());
    let bones = skinned.map(|skeleton| skeleton.bones.len()).min().unwrap_or(MOST);
    let number = |runs: &mut Vec<Run>, choices: usize| {
        runs.iter_mut().zip((0..choices as u16).cycle()).for_each(|(run, index)| run.index = index);
    };
    for fragment in wld.fragments_mut().iter_mut().filter(|_| has_runs) {
        match &mut fragment.body {
            Body::MaterialPalette(palette) => {
                let repeated = palette.materials.iter().cycle().take(MOST);
                let added: Vec<_> = repeated.skip(palette.materials.len()).cloned().collect();
                palette.materials.extend(added);
            }
            Body::Mesh(mesh) => {
                number(&mut mesh.bone_runs, bones);
                number(&mut mesh.triangle_runs, MOST);
                number(&mut mesh.vertex_runs, MOST);
            }
            Body::FloatMesh(mesh) => {
                number(&mut mesh.bone_runs, bones);
                let by_material = mesh.triangle_runs.iter_mut().chain(&mut mesh.vertex_runs);
                by_material.for_each(|runs| number(runs, MOST));
            }
            _ => {}
        }
    }
}

fn settle(body: &mut Body, regions: u32) {
    let within = |list: &mut Vec<u32>| *list = (0..regions).take(list.len()).collect();
    match body {
        Body::Mesh(mesh) => settle_mesh(mesh),
        Body::FloatMesh(mesh) => settle_float_mesh(mesh),
        Body::Skeleton(skeleton) => settle_skeleton(skeleton),
        Body::WorldTree(tree) => {
            tree.nodes =
                tree_over(regions, tree.nodes.first().map_or([1.0, 0.0, 0.0, 0.0], |it| it.plane))
        }
        Body::Zone(zone) => within(&mut zone.regions),
        Body::AmbientLight(light) => within(&mut light.regions),
        Body::VertexAnimation(animation) => animation.scale %= 15,
        Body::TrackDef(track) => {
            // Four different parts whose squares add up to 1.
            let unit = [0.1, 0.3, -0.5, 0.806_225_8];
            track
                .frames
                .iter_mut()
                .flatten()
                .for_each(|it| it.rotation = unit.map(|part| (part * 16384.0) as i16));
            track.float_frames.iter_mut().for_each(|frame| frame.rotation = unit);
        }
        _ => {}
    }
}

/// Makes a list as long as the vertices, or leaves it empty if it may be.
fn per_vertex<T: Clone + Default>(list: &mut Vec<T>, vertices: usize, may_be_empty: bool) {
    if !(may_be_empty && list.is_empty()) {
        list.resize(vertices, list.first().cloned().unwrap_or_default());
    }
}

/// Makes runs add up to `total`. Every skeleton with skins has a bone 0.
fn settle_runs(runs: &mut Vec<Run>, total: usize, may_be_empty: bool) {
    if runs.is_empty() && !may_be_empty && total > 0 {
        runs.push(Run::default());
    }
    let mut left = total as u16;
    let len = runs.len();
    for (position, run) in runs.iter_mut().enumerate() {
        *run = Run { count: if position + 1 == len { left } else { left.min(1) }, index: 0 };
        left -= run.count;
    }
}

fn settle_corners<'a>(triangles: impl Iterator<Item = &'a mut [u16; 3]>, vertices: usize) {
    triangles.flatten().for_each(|corner| *corner %= vertices as u16);
}

fn settle_mesh(mesh: &mut Mesh) {
    if !mesh.triangles.is_empty() {
        mesh.positions.extend(
            [[64, 0, -32], [0, 96, 16]].iter().take(3_usize.saturating_sub(mesh.positions.len())),
        );
    }
    let vertices = mesh.positions.len();
    mesh.scale %= 15;
    per_vertex(&mut mesh.normals, vertices, false);
    per_vertex(&mut mesh.uvs, vertices, true);
    per_vertex(&mut mesh.float_uvs, vertices, true);
    per_vertex(&mut mesh.colors, vertices, true);
    settle_corners(mesh.triangles.iter_mut().map(|it| &mut it.vertices), vertices);
    settle_runs(&mut mesh.triangle_runs, mesh.triangles.len(), false);
    settle_runs(&mut mesh.bone_runs, vertices, true);
    settle_runs(&mut mesh.vertex_runs, vertices, true);
    mesh.ops.iter_mut().for_each(|op| op.kind = op.kind % 4 + 1);
}

fn settle_float_mesh(mesh: &mut FloatMesh) {
    let vertices = mesh.positions.len();
    if vertices == 0 {
        mesh.triangles.clear();
    }
    per_vertex(&mut mesh.normals, vertices, false);
    per_vertex(&mut mesh.uvs, vertices, true);
    per_vertex(&mut mesh.colors, vertices, true);
    settle_corners(mesh.triangles.iter_mut().map(|it| &mut it.vertices), vertices);
    mesh.triangle_runs.iter_mut().for_each(|runs| settle_runs(runs, mesh.triangles.len(), false));
    mesh.vertex_runs.iter_mut().for_each(|runs| settle_runs(runs, vertices, true));
    settle_runs(&mut mesh.bone_runs, vertices, true);
    mesh.ops.iter_mut().for_each(|op| op.kind = op.kind % 4 + 1);
}

fn settle_skeleton(skeleton: &mut Skeleton) {
    let count = skeleton.bones.len() as u32;
    for (next, bone) in (1..).zip(&mut skeleton.bones) {
        bone.children = (next..count).take(1).collect();
    }
    // A chain would never give a bone several children.
    if let [root, _, .., parent, _] = &mut skeleton.bones[..] {
        root.children.append(&mut parent.children);
    }
    if let Some(skins) = &mut skeleton.skins {
        if count == 0 {
            skins.meshes.clear();
            skins.links.clear();
        }
        skins.links.iter_mut().for_each(|link| *link %= count);
    }
}

/// A tree that leans to the back: each inner node has a leaf in front.
fn tree_over(regions: u32, plane: [f32; 4]) -> Vec<TreeNode> {
    let mut nodes = Vec::new();
    for region in 1..=regions {
        if region < regions {
            let number = nodes.len() as u32 + 1;
            nodes.push(TreeNode { plane, region: 0, front: number + 1, back: number + 2 });
        }
        nodes.push(TreeNode { region, ..TreeNode::default() });
    }
    nodes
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
    actor.colors = first(wld, 0x33).map(Into::into);
    wld.push(actor);
}
