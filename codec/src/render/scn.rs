//! A scene's plan, with x to the right and z up.

use std::collections::HashMap;

use crate::Vec3;
use crate::scn::{
    DynamicModels, FoModels, Lights, Models, Scn, Triggers, Waypoint, WaypointSystem,
};

use super::Picture;
use super::canvas::{Color, Point};
use super::plan::{Plan, Reach};

const WHITE: Color = [235, 235, 235];
const GREEN: Color = [110, 200, 110];
const RED: Color = [245, 95, 85];
const YELLOW: Color = [250, 215, 90];
const BLUE: Color = [90, 160, 245];
const VIOLET: Color = [175, 120, 235];

fn from_above([x, _, z]: Vec3) -> Point {
    [x, z]
}

pub(super) fn draw(scene: &Scn) -> Picture {
    let mut plan = Plan::default();
    let model = |position, direction, color| {
        (from_above(position), Reach::Facing(from_above(direction)), color)
    };
    if let Some(system) = scene.get::<WaypointSystem>() {
        add_waypoints(&mut plan, &system.waypoints);
    }
    let decorations = scene.get::<FoModels>().into_iter().flat_map(|list| &list.records);
    plan.mark_all(
        ("decoration", "(green)"),
        decorations.map(|it| model(it.position, it.direction, GREEN)),
    );
    let models = scene.get::<Models>().into_iter().flat_map(|list| &list.records);
    let dynamic = scene.get::<DynamicModels>().into_iter().flat_map(|list| &list.records);
    let models = models.map(|it| model(it.position, it.direction, WHITE));
    plan.mark_all(
        ("model", "(white)"),
        models.chain(dynamic.map(|it| model(it.position, it.direction, WHITE))),
    );
    let lights = scene.get::<Lights>().into_iter().flat_map(|list| &list.records);
    plan.mark_all(
        ("light", "(yellow)"),
        lights.filter_map(|it| {
            Some((
                from_above(it.position?),
                it.radius.map_or(Reach::Nowhere, Reach::Radius),
                YELLOW,
            ))
        }),
    );
    let triggers = scene.get::<Triggers>().into_iter().flat_map(|list| &list.records);
    plan.mark_all(
        ("trigger", "(red)"),
        triggers.map(|it| {
            let extent = it.box_end.map(from_above).map(Reach::Corner);
            let extent = extent.or(it.radius.map(Reach::Radius));
            (
                from_above(it.position),
                extent.unwrap_or(Reach::Facing(from_above(it.direction))),
                RED,
            )
        }),
    );
    plan.draw()
}

fn add_waypoints(plan: &mut Plan, waypoints: &[Waypoint]) {
    let places: &HashMap<_, _> =
        &waypoints.iter().map(|it| (it.id, from_above(it.position))).collect();
    let links = |ids: fn(&Waypoint) -> &Vec<u32>| {
        waypoints.iter().flat_map(move |from| {
            ids(from).iter().filter_map(|id| Some((from_above(from.position), *places.get(id)?)))
        })
    };
    let marks = waypoints.iter().map(|it| (from_above(it.position), Reach::Nowhere, BLUE));
    plan.mark_all(("waypoint", "(blue)"), marks);
    plan.link_all(("jump link", "(violet)"), VIOLET, links(|it| &it.jumpable));
    plan.link_all(("walk link", "(blue)"), BLUE, links(|it| &it.walkable));
}
