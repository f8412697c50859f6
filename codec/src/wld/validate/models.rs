//! The contracts on skeletons, animation and placements.

use std::collections::HashMap;

use super::meshes::AnyMesh;
use super::{Graph, cited, this};
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::{counted, counted_as, there_are};
use crate::wld::{
    Actor, ActorDef, Body, FragmentId, Link, MeshInstance, Skeleton, TrackDef, rules,
};

pub(super) fn check(graph: &Graph<'_>, findings: &mut Findings) {
    let mut highest_bones = HashMap::new();
    for (index, fragment) in graph.fragments() {
        match &fragment.body {
            Body::Skeleton(skeleton) => {
                bones(index, skeleton, findings);
                skins(graph, index, skeleton, &mut highest_bones, findings);
            }
            Body::TrackDef(track) => rotations(index, track, findings),
            body => {
                if let Some((field, count @ 1..)) = idle_count(body) {
                    report!(
                        findings,
                        rules::IDLE_COUNT,
                        path!["fragments", index, field],
                        "is {count}, but {} has nothing for it to count",
                        this(fragment)
                    );
                }
            }
        }
    }
    placements(graph, graph, findings);
}

/// A factor of a product whose other factor is 0. It takes no bytes, however large it is.
fn idle_count(body: &Body) -> Option<(&'static str, u32)> {
    match body {
        Body::FloatVertexAnimation(it) if it.frames.is_empty() => {
            Some(("vertex_count", it.vertex_count))
        }
        Body::VertexAnimation(it) if it.frames.is_empty() => {
            Some(("vertex_count", it.vertex_count.into()))
        }
        Body::ColorTrackDef(it) if it.frames.is_empty() => Some(("vertex_count", it.vertex_count)),
        Body::Sprite2dDef(it) if it.pitches.iter().all(|pitch| pitch.headings.is_empty()) => {
            Some(("frame_count", it.frame_count))
        }
        _ => None,
    }
}

fn bones(index: usize, skeleton: &Skeleton, findings: &mut Findings) {
    let count = skeleton.bones.len();
    // A tool that cuts the last bones off leaves the first of them as a child.
    let was_cut = skeleton.bones.iter().any(|bone| bone.children.contains(&(count as u32)));
    for (parent, bone) in skeleton.bones.iter().enumerate() {
        for (position, &child) in bone.children.iter().enumerate() {
            let place = path!["fragments", index, "bones", parent, "children", position];
            if child as usize >= count {
                report!(
                    findings,
                    rules::BONE_INDEX.unless(was_cut),
                    place,
                    "is {child}, but {}",
                    there_are(count, "bone")
                );
            } else if child as usize <= parent {
                report!(
                    findings,
                    rules::BONE_ORDER,
                    place,
                    "bone {child} does not come after its parent, bone {parent}"
                );
            }
        }
    }
}

/// `highest_bones` remembers each mesh, which any number of skeletons may share.
fn skins(
    graph: &Graph<'_>,
    index: usize,
    skeleton: &Skeleton,
    highest_bones: &mut HashMap<FragmentId, Option<u16>>,
    findings: &mut Findings,
) {
    let (Some(skins), count) = (&skeleton.skins, skeleton.bones.len()) else { return };
    for (position, skin) in skins.meshes.iter().enumerate() {
        let definition = graph.resolve(skin).map(|instance| &instance.definition.link);
        let Some(mesh_index) = definition.and_then(|link| graph.position(link)) else { continue };
        let mesh = &graph.wld.fragments[mesh_index];
        let highest = highest_bones.entry(mesh.id).or_insert_with(|| {
            AnyMesh::of(&mesh.body)?.bone_runs.iter().map(|run| run.index).max()
        });
        if let Some(bone) = highest.filter(|&bone| usize::from(bone) >= count) {
            report!(
                findings,
                rules::SKIN_BONE,
                path!["fragments", index, "skins", "meshes", position],
                "{} uses bone {bone}, but {}",
                cited(graph.wld, mesh_index),
                there_are(count, "bone")
            );
        }
    }
    for (position, &link) in skins.links.iter().enumerate() {
        if link as usize >= count {
            report!(
                findings,
                rules::SKIN_LINK,
                path!["fragments", index, "skins", "links", position],
                "is {link}, but {}",
                there_are(count, "bone")
            );
        }
    }
}

fn rotations(index: usize, track: &TrackDef, findings: &mut Findings) {
    // Within 1 % of unit length, which is far more than rounding to 16 bits costs.
    let is_off = |rotation: [f32; 4]| {
        !(0.98..=1.02).contains(&rotation.iter().map(|part| part * part).sum::<f32>())
    };
    let packed = track.frames.iter().flatten().position(|frame| is_off(frame.decoded_rotation()));
    let float = track.float_frames.iter().position(|frame| is_off(frame.rotation));
    for (field, frame) in [("frames", packed), ("float_frames", float)] {
        if let Some(frame) = frame {
            report!(
                findings,
                rules::QUATERNION,
                path!["fragments", index, field, frame, "rotation"],
                "the quaternion is not of unit length"
            );
        }
    }
}

/// Holds the vertex colours of `graph`'s placements against the meshes of the models in `models`.
pub(super) fn placements(graph: &Graph<'_>, models: &Graph<'_>, findings: &mut Findings) {
    let mut by_name = HashMap::new();
    for model in models.wld.all::<ActorDef>() {
        by_name.entry(model.name.as_bytes()).or_insert(model);
    }
    let counts = |actor: &Actor| {
        let colors = graph.resolve(&graph.resolve(actor.colors.as_ref()?)?.definition)?;
        let model = match &actor.definition.link {
            Link::Name(name) => *by_name.get(&Some(name.as_bytes()?))?,
            _ => {
                graph.resolve(&actor.definition).filter(|_| std::ptr::eq(graph.wld, models.wld))?
            }
        };
        let instance: &MeshInstance = models.follow(model.sprites.first()?)?.body.get()?;
        let mesh = AnyMesh::of(&models.follow(&instance.definition)?.body)?;
        Some((colors.frames.first()?.colors.len(), mesh.vertex_count))
    };
    for (index, fragment) in graph.fragments() {
        if let Body::Actor(actor) = &fragment.body
            && let Some((colors, vertices)) =
                counts(actor).filter(|(colors, vertices)| colors != vertices)
        {
            report!(
                findings,
                rules::COLOR_COUNT,
                path!["fragments", index, "colors"],
                "has {} for a model of {}",
                counted(colors, "colour"),
                counted_as(vertices, "vertex", "vertices")
            );
        }
    }
}
