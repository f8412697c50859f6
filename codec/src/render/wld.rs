//! A zone with its placements and lights, or the models of a WLD.

use crate::wld::{Actor, Body, Light, LightDef, Link, PointLight, Ref, Region, Wld};

use super::canvas::{Color, Frame};
use super::meshes::{self, Shape};
use super::plan::{Plan, Reach};
use super::{Picture, grid, pose};

const PLACEMENT: Color = [236, 64, 200];

pub(super) fn draw(files: &[Wld]) -> Picture {
    let shapes = files.first().map(shapes).unwrap_or_default();
    if !shapes.is_empty() && files[0].all::<Region>().next().is_none() {
        return meshes::sheet(&shapes);
    }
    let plan = plan(files);
    let (frame, canvas) = Frame::with_canvas(meshes::outline(&shapes).chain(plan.outline()));
    let mut picture = meshes::zone(&shapes, &frame, canvas);
    if !picture.legend.is_empty() || plan.outline().next().is_some() {
        grid::draw(&mut picture.canvas, &frame);
    }
    plan.draw_on(picture, &frame)
}

/// Follows a reference by id only. One by name would cost a search of the whole file.
pub(super) fn follow<'a, T>(wld: &'a Wld, reference: &Ref<T>) -> Option<&'a Body> {
    let Link::Id(id) = reference.link else { return None };
    Some(&wld.get(id)?.body)
}

fn shapes(wld: &Wld) -> Vec<Shape> {
    let poses = pose::of_skins(wld);
    let shapes = wld.fragments().iter().filter_map(|fragment| {
        let (mut vertices, triangles, bone_runs): (Vec<_>, Vec<_>, _) = match &fragment.body {
            Body::Mesh(mesh) => (
                mesh.decoded_positions().collect(),
                mesh.triangles.iter().map(|it| it.vertices).collect(),
                &mesh.bone_runs,
            ),
            Body::FloatMesh(mesh) => (
                mesh.decoded_positions().collect(),
                mesh.triangles.iter().map(|it| it.vertices).collect(),
                &mesh.bone_runs,
            ),
            _ => return None,
        };
        if let Some(bones) = poses.get(&fragment.id()) {
            pose::apply(bones, bone_runs, &mut vertices);
        }
        (!triangles.is_empty()).then_some(Shape { vertices, triangles })
    });
    shapes.collect()
}

fn plan(files: &[Wld]) -> Plan {
    let mut plan = Plan::default();
    // The one in a zone's own file, by number, is its camera.
    let actors = files.iter().flat_map(|wld| {
        let is_zone = wld.all::<Region>().next().is_some();
        wld.all::<Actor>().filter(move |it| !(is_zone && matches!(it.definition.link, Link::Id(_))))
    });
    let positions = actors.filter_map(|actor| Some(actor.location.as_ref()?.position));
    let placements = positions.map(|[x, y, _]| ([x, y], Reach::Nowhere, PLACEMENT));
    plan.mark_all(("placement", "(magenta)"), placements);
    let lights = files.iter().flat_map(|wld| wld.all::<PointLight>().map(move |it| (wld, it)));
    let lights = lights.map(|(wld, light)| {
        let [x, y, _] = light.position;
        ([x, y], Reach::Radius(light.radius), color(wld, light).unwrap_or([255; 3]))
    });
    plan.mark_all(("light", "(by hue, with a ring for the reach)"), lights);
    plan
}

/// A light's hue at full brightness, so that a dim one shows too.
fn color(wld: &Wld, light: &PointLight) -> Option<Color> {
    let instance: &Light = follow(wld, &light.light)?.get()?;
    let definition: &LightDef = follow(wld, &instance.definition)?.get()?;
    let color = definition.colors.as_ref()?.first()?;
    let peak = color.iter().copied().fold(0.0, f32::max);
    peak.is_normal().then(|| color.map(|channel| (60.0 + channel / peak * 195.0) as u8))
}
