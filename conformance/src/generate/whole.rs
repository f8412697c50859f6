//! Makes an ordinary WLD keep the [relations](crate::census::relations) of real ones, and name its
//! fragments as they do.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use worldcodec::tree::Tree;
use worldcodec::wld::*;
use worldcodec::{Bounds, Name};

use super::settle::settled;
use crate::census::relations::reach;

/// A list of regions up to this long makes the file have as many. A longer one repeats them.
const FEW_REGIONS: usize = 8;

/// It may add regions, tracks and instances, and puts the fragments in the order of real files.
pub(super) fn whole(mut wld: Wld) -> Wld {
    // What is opaque here is made up, and hides no reference.
    wld.allow_renumbering = true;
    add_regions(&mut wld);
    unshare(&mut wld);
    wld.fragments_mut().sort_by_key(|it| rank(&it.body));
    bodies(&mut wld).for_each(make_room_for_runs);
    fit_skins(&mut wld);
    let mut wld = settled(wld);
    let (regions, mut before) = (wld.all::<Region>().count() as u32, 0);
    for body in bodies(&mut wld) {
        keep_relations(body, before, regions);
        before += u32::from(matches!(body, Body::Region(_)));
    }
    fit_to_users(&mut wld);
    name(&mut wld);
    wld
}

fn bodies(wld: &mut Wld) -> impl Iterator<Item = &mut Body> {
    wld.fragments_mut().iter_mut().map(|it| &mut it.body)
}

fn get_mut<'a, T: Into<Body> + 'static>(wld: &'a mut Wld, link: &Link) -> Option<&'a mut T> {
    let Link::Id(id) = *link else { return None };
    wld.get_mut(id)?.body.get_mut()
}

/// What a fragment refers to has a lower rank, or the same and was made before it.
fn rank(body: &Body) -> u8 {
    match body.tag() {
        0x35 => 0,
        0x03..=0x05 | 0x12 | 0x13 | 0x16..=0x1A | 0x2E..=0x33 | 0x37 => 1,
        0x2C | 0x36 => 2,
        0x2D => 3,
        0x21 => 5,
        0x22 => 6,
        0x15 | 0x2A | 0x2B => 7,
        0x29 => 8,
        0x28 => 9,
        _ => 4,
    }
}

/// How many regions a file needs for this fragment to be as it is.
pub(super) fn regions_for(body: &Body) -> usize {
    match body {
        Body::WorldTree(tree) => tree.nodes.len().div_ceil(2).max(1),
        Body::Zone(it) => it.regions.len().max(1),
        Body::AmbientLight(it) => it.regions.len().max(1),
        Body::PointLight(it) => it.regions.as_ref().map_or(0, Vec::len).min(FEW_REGIONS),
        Body::DirectionalLight(it) => it.regions.len().min(FEW_REGIONS),
        Body::Region(region) => {
            region.visibility_lists.first().map_or(1, |it| it.words.len().clamp(1, FEW_REGIONS))
        }
        other => matches!(other, Body::GlobalAmbient(_)).into(),
    }
}

fn add_regions(wld: &mut Wld) {
    let Some(first) = wld.all::<Region>().next() else { return };
    let mut plain = Region::default();
    (plain.flags, plain.sphere) = (0x81, first.sphere.or(Some(Default::default())));
    plain.visibility_nodes.push(Default::default());
    plain.visibility_lists.resize_with(1, Default::default);
    (plain.name, plain.visibility_lists[0].runs) = (first.name.clone(), Some(vec![0; 4]));
    let wanted = wld.fragments().iter().map(|it| regions_for(&it.body)).max().unwrap_or(0);
    (wld.all::<Region>().count()..wanted).for_each(|_| _ = wld.push(plain.clone()));
}

/// Gives each bone a track of its own, and each skin and sprite an instance.
fn unshare(wld: &mut Wld) {
    let mut used = HashSet::new();
    for index in 0..wld.fragments().len() {
        let mut body = match &wld.fragments()[index].body {
            user @ (Body::Skeleton(_) | Body::ActorDef(_)) => user.clone(),
            _ => continue,
        };
        let links: Vec<_> = match &mut body {
            Body::Skeleton(it) => {
                let skins =
                    it.skins.iter_mut().flat_map(|it| &mut it.meshes).map(|it| &mut it.link);
                it.bones.iter_mut().map(|bone| &mut bone.track.link).chain(skins).collect()
            }
            Body::ActorDef(it) => it.sprites.iter_mut().map(|it| &mut it.link).collect(),
            _ => continue,
        };
        for link in links {
            let Link::Id(id) = link else { continue };
            let Some(mut copy) =
                wld.get(*id).filter(|_| !used.insert(*id)).map(|it| it.body.clone())
            else {
                continue;
            };
            if let Body::Track(track) = &mut copy
                && let Some(frames) = wld.resolve(&track.definition).cloned()
            {
                track.definition = wld.push(frames).into();
            }
            *id = wld.push(copy);
        }
        wld.fragments_mut()[index].body = body;
    }
}

/// By a multiple of 4, which keeps the padding.
fn grow<T: Clone>(list: &mut Vec<T>, least: usize) {
    let more = least.saturating_sub(list.len()).next_multiple_of(4);
    *list = list.iter().cycle().take(list.len() + more).cloned().collect();
}

fn make_room_for_runs(body: &mut Body) {
    macro_rules! fit {
        ($mesh:ident, $by_triangle:expr, $by_vertex:expr) => {{
            let (by_triangle, by_vertex): (&mut Vec<Run>, &mut Vec<Run>) =
                ($by_triangle, $by_vertex);
            if $mesh.bone_runs.is_empty() && !by_vertex.is_empty() && !by_triangle.is_empty() {
                let slots = by_vertex.len().max(by_triangle.len());
                [&mut *by_vertex, by_triangle]
                    .into_iter()
                    .for_each(|it| it.resize(slots, Run::default()));
            }
            grow(&mut $mesh.triangles, by_triangle.len());
            grow(&mut $mesh.positions, by_vertex.len().max($mesh.bone_runs.len()));
        }};
    }
    match body {
        Body::Mesh(it) => {
            grow(&mut it.positions, it.float_uvs.len());
            fit!(it, &mut it.triangle_runs, &mut it.vertex_runs)
        }
        Body::FloatMesh(it) => {
            let [mut no_triangles, mut no_vertices] = Default::default();
            let by_triangle = it.triangle_runs.as_mut().unwrap_or(&mut no_triangles);
            let by_vertex = it.vertex_runs.as_mut().unwrap_or(&mut no_vertices);
            fit!(it, by_triangle, by_vertex);
            // One run cannot count all that a float mesh may have.
            if it.positions.len().max(it.triangles.len()) > u16::MAX.into() {
                let lone = [by_triangle, by_vertex, &mut it.bone_runs]
                    .into_iter()
                    .filter(|it| it.len() == 1);
                lone.for_each(|it| it.push(Run::default()));
            }
        }
        _ => {}
    }
}

/// A skin has at most a run for each bone.
fn fit_skins(wld: &mut Wld) {
    let skins = wld.all::<Skeleton>().flat_map(|skeleton| {
        let skins = skeleton.skins.iter().flat_map(|it| &it.meshes);
        skins.filter_map(|skin| {
            Some((wld.resolve(skin)?.definition.link.clone(), skeleton.bones.len()))
        })
    });
    for (link, bones) in Vec::from_iter(skins) {
        get_mut::<Mesh>(wld, &link).into_iter().for_each(|it| it.bone_runs.truncate(bones));
    }
}

/// An index that nothing else settles is of the last item, so that a long list has large ones.
fn last(len: usize) -> u32 {
    len.saturating_sub(1) as u32
}

fn number<'a>(runs: impl IntoIterator<Item = &'a mut Vec<Run>>) {
    for runs in runs {
        runs.iter_mut().enumerate().for_each(|(index, run)| run.index = index as u16);
    }
}

/// The last of `len` things, as many as the list has and in order, or all of them over and over.
fn at_the_end(list: &mut [u32], len: usize) {
    let first = len.saturating_sub(list.len());
    list.iter_mut().zip((first as u32..len as u32).cycle()).for_each(|(it, index)| *it = index);
}

fn last_corners(vertices: usize) -> [u16; 3] {
    [0, 2, 1].map(|back| last(vertices.min(1 << 16)).saturating_sub(back) as u16)
}

/// `before` of the file's `regions` come before this fragment.
fn keep_relations(body: &mut Body, before: u32, regions: u32) {
    let start = |frame: &mut Option<u32>, len| frame.iter_mut().for_each(|it| *it = last(len));
    match body {
        Body::Mesh(mesh) => keep_mesh(mesh),
        Body::FloatMesh(mesh) => {
            number(
                mesh.triangle_runs
                    .iter_mut()
                    .chain(&mut mesh.vertex_runs)
                    .chain([&mut mesh.bone_runs]),
            );
            mesh.triangles
                .last_mut()
                .into_iter()
                .for_each(|it| it.vertices = last_corners(mesh.positions.len()));
        }
        Body::PolyhedronDef(it) => {
            it.faces.iter_mut().for_each(|face| at_the_end(&mut face.vertices, it.vertices.len()))
        }
        Body::Sprite3dDef(sprite) => {
            let count = sprite.nodes.len() as u32;
            for (number, node) in (1..).zip(&mut sprite.nodes) {
                at_the_end(&mut node.vertices, sprite.vertices.len());
                [node.front, node.back] =
                    [2 * number, 2 * number + 1].map(|it| if it <= count { it } else { 0 });
            }
        }
        Body::Region(region) => keep_region(region, before, regions),
        Body::Zone(it) => at_the_end(&mut it.regions, regions as usize),
        Body::PointLight(it) => {
            it.regions.iter_mut().for_each(|list| at_the_end(list, regions as usize))
        }
        Body::DirectionalLight(it) => at_the_end(&mut it.regions, regions as usize),
        Body::AmbientLight(light) if !light.regions.is_empty() => {
            light.regions = (0..regions).collect()
        }
        Body::Skeleton(it) => {
            it.skins.iter_mut().for_each(|skins| at_the_end(&mut skins.links, it.bones.len()))
        }
        Body::Actor(it) => it.radius = it.radius.map(|radius| it.scale.unwrap_or(radius)),
        Body::ActorDef(it) => start(&mut it.current_action, it.actions.len()),
        Body::LightDef(it) => start(&mut it.current_frame, it.levels.len()),
        Body::SimpleSpriteDef(it) => start(&mut it.current_frame, it.frames.len()),
        Body::Sprite2dDef(it) => start(&mut it.current_frame, 1),
        Body::FloatVertexAnimation(it) => it.current_frame = last(it.frames.len()),
        Body::BitmapInfo(bitmap) => {
            for file in bitmap.files.iter_mut().filter(|it| !it.text.as_bytes().contains(&b'.')) {
                file.text = [&file.text.as_bytes().to_ascii_uppercase()[..], b".BMP"]
                    .concat()
                    .as_slice()
                    .into();
            }
        }
        _ => {}
    }
}

fn keep_mesh(mesh: &mut Mesh) {
    number([&mut mesh.bone_runs, &mut mesh.triangle_runs, &mut mesh.vertex_runs]);
    mesh.triangles
        .last_mut()
        .into_iter()
        .for_each(|it| it.vertices = last_corners(mesh.positions.len()));
    for op in mesh.ops.iter_mut().filter(|op| op.kind < 4) {
        let [first, second, _] = last_corners(mesh.positions.len());
        op.operands =
            if op.kind == 2 { [last(mesh.triangles.len()) as u16, 0] } else { [first, second] };
    }
    mesh.radius = reach(mesh) + 0.25;
    let (step, has_box) = (0.5_f32.powi(mesh.scale.into()), mesh.flags & Mesh::BOX_IS_VALID != 0);
    let corner = |pick: fn(i16, i16) -> i16| {
        [0, 1, 2].map(|axis| {
            let extreme = mesh.positions.iter().map(|it| it[axis]).reduce(pick).filter(|_| has_box);
            extreme.map_or(0.0, f32::from) * step
        })
    };
    mesh.bounding_box = Bounds { min: corner(i16::min), max: corner(i16::max) };
}

fn keep_region(region: &mut Region, before: u32, regions: u32) {
    const MOST_MARKED: u32 = 0x3E;
    let lists = region.visibility_lists.len() as u32;
    region.visibility_nodes.iter_mut().for_each(|it| (it.list, it.front, it.back) = (lists, 0, 0));
    for list in &mut region.visibility_lists {
        let first = regions.min(1 << 16).saturating_sub(list.words.len() as u32);
        let seen = (first..regions).cycle();
        list.words.iter_mut().zip(seen).for_each(|(word, seen)| *word = seen as u16);
        let Some(runs) = list.runs.as_mut().filter(|it| !it.is_empty()) else { continue };
        // In a small file a region sees all, and in a large one itself. A run of 0 skips nothing.
        let skips = [before / 2, before - before / 2].map(|it| [0x3F, it as u8, (it >> 8) as u8]);
        let mut own = match regions <= MOST_MARKED {
            true => vec![0xC0 + regions as u8],
            false => [skips.as_flattened(), &[0xC1]].concat(),
        };
        own.resize(own.len().max(runs.len()), 0);
        *runs = own;
    }
}

/// Palettes get the slots, animations the scale and tracks the sleep that go with what they serve.
fn fit_to_users(wld: &mut Wld) {
    for index in 0..wld.fragments().len() {
        let slots = |runs: [&[Run]; 2]| runs[0].len().max(runs[1].len());
        let (palette, slots, animation) = match &wld.fragments()[index].body {
            Body::Mesh(it) => {
                let frames =
                    wld.resolve(&it.animation).map(|own| (own.definition.link.clone(), it.scale));
                (it.palette.link.clone(), slots([&it.triangle_runs, &it.vertex_runs]), frames)
            }
            Body::FloatMesh(it) => {
                let runs = [&it.triangle_runs, &it.vertex_runs]
                    .map(|it| it.as_deref().unwrap_or_default());
                (it.palette.link.clone(), slots(runs), None)
            }
            Body::Track(it) if it.sleep_ms.is_none() => {
                let frames = wld
                    .resolve(&it.definition)
                    .map(|it| it.frames.as_ref().map_or(it.float_frames.len(), Vec::len));
                if let (Some(2..), Body::Track(it)) = (frames, &mut wld.fragments_mut()[index].body)
                {
                    (it.flags, it.sleep_ms) = (it.flags | Track::INTERPOLATE, Some(100));
                }
                continue;
            }
            _ => continue,
        };
        if let Some(palette) = get_mut::<MaterialPalette>(wld, &palette) {
            let had = take(&mut palette.materials);
            palette.materials = had.iter().cycle().take(had.len().max(slots)).cloned().collect();
        }
        if let Some((link, scale)) = animation {
            get_mut::<VertexAnimation>(wld, &link).into_iter().for_each(|it| it.scale = scale);
        }
    }
}

fn suffix(body: &Body) -> &'static str {
    match body.tag() {
        0x04 => "_SPRITE",
        0x10 => "_HS_DEF",
        0x12 => "_TRACKDEF",
        0x13 => "_TRACK",
        0x14 => "_ACTORDEF",
        0x17 => "_POLYHDEF",
        0x1B => "_LDEF",
        0x26 => "_SPB",
        0x29 => "_ZONE",
        0x2C | 0x36 => "_DMSPRITEDEF",
        0x30 => "_MDF",
        0x31 => "_MP",
        0x32 => "_DMT",
        0x34 => "_PCD",
        0x37 => "_DMTRACKDEF",
        _ => "",
    }
}

/// What has no name, or one that leads nowhere, keeps that.
fn name(wld: &mut Wld) {
    let id_of = |link: &Link| if let Link::Id(id) = link { id.0 } else { 0 };
    let of_regions = (1..)
        .zip(wld.all::<Region>())
        .filter_map(|(number, it)| Some((id_of(&it.mesh.as_ref()?.link), number)));
    let (of_regions, mut regions) = (HashMap::<u32, u32>::from_iter(of_regions), 0);
    let mut stems = HashMap::new();
    for fragment in wld.fragments_mut() {
        let id = fragment.id().0;
        let stem = match &mut fragment.body {
            Body::Region(_) => {
                regions += 1;
                format!("R{regions:06}")
            }
            Body::Mesh(mesh) if let Some(region) = of_regions.get(&id) => {
                mesh.flags |= Mesh::BELONGS_TO_REGION;
                format!("R{region}")
            }
            Body::Track(track) => {
                stems.entry(id).or_insert(format!("OBJ{}", id_of(&track.definition.link))).clone()
            }
            Body::Zone(_) => format!("WT{id}"),
            _ => format!("OBJ{id}"),
        };
        match &mut fragment.body {
            Body::Mesh(mesh) if !of_regions.contains_key(&id) => {
                mesh.flags &= !Mesh::BELONGS_TO_REGION
            }
            Body::ActorDef(model) if !model.callback.is_none() => {
                model.callback = "SPRITECALLBACK".into()
            }
            Body::Skeleton(skeleton) => {
                for bone in skeleton.bones.iter_mut().filter(|it| it.name.as_bytes().is_some()) {
                    let stem = stems.get(&id_of(&bone.track.link)).unwrap_or(&stem);
                    bone.name = Name::from(&*format!("{stem}_DAG"));
                }
            }
            _ => {}
        }
        if fragment.name().is_some_and(|it| it.as_bytes().is_some()) {
            let name = Name::from(&*(stem + suffix(&fragment.body)));
            fragment.set_at("name", name).expect("it has a name");
        }
    }
}
