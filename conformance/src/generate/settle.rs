//! Makes the numbers and names in a generated WLD agree.

use std::collections::HashSet;
use std::ops::Range;

use worldcodec::Name;
use worldcodec::tree::Tree;
use worldcodec::wld::{
    ActorDef, Body, FloatMesh, Fragment, Mesh, Region, Run, Skeleton, TreeNode, Wld,
};

/// In a larger skeleton, all bones hang on the root.
const LONGEST_CHAIN: u32 = 8;

pub(super) fn settled(mut wld: Wld) -> Wld {
    let regions =
        wld.fragments().iter().filter(|it| matches!(it.body, Body::Region(_))).count() as u32;
    wld.fragments_mut().iter_mut().for_each(|fragment| settle(&mut fragment.body, regions));
    number_runs(&mut wld);
    name_what_needs_it(&mut wld);
    fit_animations(&mut wld);
    wld
}

fn name_what_needs_it(wld: &mut Wld) {
    let mut taken = HashSet::from([Name::NONE]);
    for (index, fragment) in wld.fragments_mut().iter_mut().enumerate() {
        let needs_one =
            matches!(fragment.body, Body::Material(_) | Body::Skeleton(_) | Body::ActorDef(_));
        if !taken.insert(fragment.name().cloned().unwrap_or_default()) && needs_one {
            fragment.set_at("name", Name::from(&*format!("NEEDED{index}"))).expect("it has a name");
        }
    }
}

fn fit_animations(wld: &mut Wld) {
    let of_mesh = |fragment: &Fragment| {
        let (animation, vertices) = match &fragment.body {
            Body::Mesh(it) => (&it.animation, it.positions.len()),
            Body::FloatMesh(it) => (&it.animation, it.positions.len()),
            _ => return None,
        };
        Some((wld.follow(&wld.resolve(animation)?.definition)?.id(), vertices))
            .filter(|_| vertices > 0)
    };
    for (id, vertices) in Vec::from_iter(wld.fragments().iter().filter_map(of_mesh)) {
        match wld.get_mut(id).map(|it| &mut it.body) {
            Some(Body::VertexAnimation(it)) => {
                it.frames.iter_mut().for_each(|it| per_vertex(&mut it.positions, vertices, false))
            }
            Some(Body::FloatVertexAnimation(it)) => {
                it.frames.iter_mut().for_each(|it| per_vertex(&mut it.positions, vertices, false))
            }
            _ => {}
        }
    }
}

/// Takes out what EverQuest reads otherwise, and adds what it needs.
pub(crate) fn make_loadable(body: &mut Body) {
    match body {
        Body::Region(region) => {
            (region.vertices, region.nearby_regions, region.render_vertices) = Default::default();
            (region.walls, region.obstacles) = Default::default();
            region.visibility_lists.resize_with(1, Default::default);
            if region.visibility_lists[0].runs.is_some() {
                region.flags &= !Region::WORD_CODED_VISIBILITY;
            }
            region.sphere.get_or_insert_default();
        }
        Body::FloatMesh(mesh) => (mesh.unknown1, mesh.unknown2) = (0, None),
        Body::Sprite3dDef(sprite) => sprite.flags &= !0x40,
        _ => {}
    }
}

fn settle_model(model: &mut ActorDef) {
    let levels = model.actions.iter().map(|action| action.levels.len()).sum::<usize>();
    model.sprites.resize(
        levels.max(model.sprites.len()),
        model.sprites.first().cloned().unwrap_or_default(),
    );
}

/// A list that marks too much comes to mark the first region, and then only to skip.
fn settle_visibility(region: &mut Region, regions: u32) {
    // Plain numbers of one region could only be zeros.
    if regions == 1 && region.visibility_lists.iter().any(|list| !list.words.is_empty()) {
        region.flags |= Region::WORD_CODED_VISIBILITY;
    }
    let is_coded = region.flags & Region::WORD_CODED_VISIBILITY != 0;
    for index in 0..region.visibility_lists.len() {
        if region.visible_regions(index).is_some_and(|mut marked| marked.any(|it| it >= regions)) {
            let list = &mut region.visibility_lists[index];
            for (place, run) in list.runs.iter_mut().flatten().enumerate() {
                *run = if place == 0 { 0xC1 } else { *run % 0x3F };
            }
            list.words.iter_mut().for_each(|word| {
                *word %= if is_coded { 0x4000 } else { regions.min(0xFFFF) as u16 }
            });
        }
    }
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
            let plane = tree.nodes.drain(..).next().map_or([1.0, 0.0, 0.0, 0.0], |it| it.plane);
            add_tree(&mut tree.nodes, 0..regions, plane);
        }
        Body::ActorDef(model) => settle_model(model),
        Body::BitmapInfo(bitmap) => bitmap.files.truncate(16),
        Body::Region(region) => settle_visibility(region, regions),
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
pub(super) fn per_vertex<T: Clone + Default>(
    list: &mut Vec<T>,
    vertices: usize,
    may_be_empty: bool,
) {
    if !(may_be_empty && list.is_empty()) {
        list.resize(vertices, list.first().cloned().unwrap_or_default());
    }
}

/// Makes runs add up to `total`. Every skeleton with skins has a bone 0.
fn settle_runs(runs: &mut Vec<Run>, total: usize, may_be_empty: bool) {
    if runs.is_empty() && !may_be_empty && total > 0 {
        runs.push(Run::default());
    }
    let len = runs.len();
    for (position, run) in runs.iter_mut().enumerate() {
        *run = Run { count: ((total + position) / len) as u16, index: 0 };
    }
}

fn settle_corners<'a>(triangles: impl Iterator<Item = &'a mut [u16; 3]>, vertices: usize) {
    triangles.flatten().for_each(|corner| *corner = (usize::from(*corner) % vertices) as u16);
}

fn settle_mesh(mesh: &mut Mesh) {
    if !mesh.triangles.is_empty() {
        mesh.positions.extend(
            [[64, 0, -32], [0, 96, 16]].iter().take(3_usize.saturating_sub(mesh.positions.len())),
        );
    }
    let vertices = mesh.positions.len();
    (mesh.scale, mesh.center) = (mesh.scale % 15, mesh.decoded_center());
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
    mesh.center = mesh.decoded_center();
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
        bone.children = (next..count).take(1).filter(|_| count <= LONGEST_CHAIN).collect();
    }
    // A chain would never give a bone several children.
    if count > LONGEST_CHAIN {
        skeleton.bones[0].children = (1..count).collect();
    } else if let [root, _, .., parent, _] = &mut skeleton.bones[..] {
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

/// Adds a balanced tree over some regions, each node ahead of those below it, and gives its number.
fn add_tree(nodes: &mut Vec<TreeNode>, regions: Range<u32>, plane: [f32; 4]) -> u32 {
    let (index, middle) = (nodes.len(), regions.start + regions.len() as u32 / 2);
    nodes.extend(
        regions.clone().next().map(|_| TreeNode { region: regions.end, ..TreeNode::default() }),
    );
    if regions.len() > 1 {
        let [front, back] =
            [regions.start..middle, middle..regions.end].map(|it| add_tree(nodes, it, plane));
        nodes[index] = TreeNode { plane, region: 0, front, back };
    }
    index as u32 + 1
}
