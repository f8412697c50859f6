//! The contracts inside a mesh, for both kinds of mesh.

use super::{Graph, this};
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::{counted, counted_as};
use crate::wld::{Body, Fragment, MaterialPalette, Ref, Run, VertexAnimationInstance, rules};

/// The widest shift of a 32-bit number.
const MAX_SCALE: u16 = 31;

/// What the two kinds of mesh have alike.
pub(super) struct AnyMesh<'a> {
    pub(super) vertex_count: usize,
    pub(super) bone_runs: &'a [Run],
    palette: &'a Ref<MaterialPalette>,
    animation: &'a Ref<VertexAnimationInstance>,
    normal_count: usize,
    uvs: (&'static str, usize),
    color_count: usize,
    triangle_count: usize,
    triangle_runs: Option<&'a [Run]>,
    vertex_runs: &'a [Run],
}

impl<'a> AnyMesh<'a> {
    pub(super) fn of(body: &'a Body) -> Option<Self> {
        match body {
            Body::Mesh(mesh) => Some(Self {
                vertex_count: mesh.positions.len(),
                bone_runs: &mesh.bone_runs,
                palette: &mesh.palette,
                animation: &mesh.animation,
                normal_count: mesh.normals.len(),
                uvs: if mesh.float_uvs.is_empty() {
                    ("uvs", mesh.uvs.len())
                } else {
                    ("float_uvs", mesh.float_uvs.len())
                },
                color_count: mesh.colors.len(),
                triangle_count: mesh.triangles.len(),
                triangle_runs: Some(&mesh.triangle_runs),
                vertex_runs: &mesh.vertex_runs,
            }),
            Body::FloatMesh(mesh) => Some(Self {
                vertex_count: mesh.positions.len(),
                bone_runs: &mesh.bone_runs,
                palette: &mesh.palette,
                animation: &mesh.animation,
                normal_count: mesh.normals.len(),
                uvs: ("uvs", mesh.uvs.len()),
                color_count: mesh.colors.len(),
                triangle_count: mesh.triangles.len(),
                triangle_runs: mesh.triangle_runs.as_deref(),
                vertex_runs: mesh.vertex_runs.as_deref().unwrap_or_default(),
            }),
            _ => None,
        }
    }
}

pub(super) fn check(graph: &Graph<'_>, findings: &mut Findings) {
    for (index, fragment) in graph.fragments() {
        let scale = match &fragment.body {
            Body::Mesh(mesh) => {
                corners(
                    index,
                    mesh.triangles.iter().map(|it| it.vertices),
                    mesh.positions.len(),
                    findings,
                );
                mesh.scale
            }
            Body::FloatMesh(mesh) => {
                corners(
                    index,
                    mesh.triangles.iter().map(|it| it.vertices),
                    mesh.positions.len(),
                    findings,
                );
                0
            }
            Body::VertexAnimation(animation) => animation.scale,
            _ => continue,
        };
        if scale > MAX_SCALE {
            report!(
                findings,
                rules::SCALE,
                path!["fragments", index, "scale"],
                "{} has a scale of {scale}",
                this(fragment)
            );
        }
        if let Some(mesh) = AnyMesh::of(&fragment.body) {
            counts(index, fragment, &mesh, findings);
            runs(graph, index, &mesh, findings);
            animation(graph, index, &mesh, findings);
        }
    }
}

fn corners(
    index: usize,
    triangles: impl Iterator<Item = [u16; 3]>,
    vertex_count: usize,
    findings: &mut Findings,
) {
    for (triangle, [a, b, c]) in triangles.enumerate() {
        let highest = a.max(b).max(c);
        if usize::from(highest) >= vertex_count {
            report!(
                findings,
                rules::TRIANGLE_INDEX,
                path!["fragments", index, "triangles", triangle, "vertices"],
                "uses vertex {highest}, but the mesh has {vertex_count}"
            );
        }
    }
}

fn counts(index: usize, fragment: &Fragment, mesh: &AnyMesh<'_>, findings: &mut Findings) {
    let vertices = mesh.vertex_count;
    if vertices == 0 {
        report!(
            findings,
            rules::EMPTY_MESH,
            path!["fragments", index, "positions"],
            "{} has no vertices",
            this(fragment)
        );
    }
    for (field, count) in [("normals", mesh.normal_count), mesh.uvs, ("colors", mesh.color_count)] {
        if count != vertices && (count > 0 || field == "normals") {
            report!(
                findings,
                rules::MESH_COUNTS,
                path!["fragments", index, field],
                "{} has {count} of these for {}",
                this(fragment),
                counted_as(vertices, "vertex", "vertices")
            );
        }
    }
}

fn runs(graph: &Graph<'_>, index: usize, mesh: &AnyMesh<'_>, findings: &mut Findings) {
    let slots = graph.resolve(mesh.palette).map(|palette| palette.materials.len());
    let present = |runs| Some(runs).filter(|runs: &&[Run]| !runs.is_empty());
    for (field, runs, expected, slots) in [
        ("bone_runs", present(mesh.bone_runs), mesh.vertex_count, None),
        ("triangle_runs", mesh.triangle_runs, mesh.triangle_count, slots),
        ("vertex_runs", present(mesh.vertex_runs), mesh.vertex_count, slots),
    ] {
        let Some(runs) = runs else { continue };
        let total: usize = runs.iter().map(|run| usize::from(run.count)).sum();
        if total != expected {
            report!(
                findings,
                rules::RUN_TOTAL,
                path!["fragments", index, field],
                "the runs add up to {total}, not {expected}"
            );
        }
        if let Some(slots) = slots
            && let Some(run) = runs.iter().position(|run| usize::from(run.index) >= slots)
        {
            report!(
                findings,
                rules::MATERIAL_SLOT,
                path!["fragments", index, field, run, "index"],
                "is {}, but the palette has {}",
                runs[run].index,
                counted(slots, "material")
            );
        }
    }
}

fn animation(graph: &Graph<'_>, index: usize, mesh: &AnyMesh<'_>, findings: &mut Findings) {
    let frames = graph.resolve(mesh.animation).and_then(|it| graph.follow(&it.definition));
    let count = match frames.map(|it| &it.body) {
        Some(Body::VertexAnimation(it)) => it.frames.first().map(|frame| frame.positions.len()),
        Some(Body::FloatVertexAnimation(it)) => {
            it.frames.first().map(|frame| frame.positions.len())
        }
        _ => None,
    };
    if let Some(count) = count.filter(|&count| count != mesh.vertex_count) {
        let (place, count) =
            (path!["fragments", index, "animation"], counted_as(count, "vertex", "vertices"));
        report!(
            findings,
            rules::ANIMATION_VERTICES,
            place,
            "moves {count}, but the mesh has {}",
            mesh.vertex_count
        );
    }
}
