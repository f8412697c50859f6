//! A ZanZarah arena: a ring of waypoints around four pillars, with lights and triggers.

use worldcodec::scn::*;

use super::valley::record;

const RING: [[f32; 2]; 8] =
    [[12., 0.], [9., 7.], [0., 10.], [-9., 7.], [-12., 0.], [-9., -7.], [0., -10.], [9., -7.]];

pub fn arena() -> Scn {
    let mut scene = Scn::new();
    scene.get_or_insert::<Misc>().world_name = "sc_0001".into();
    let dataset = scene.get_or_insert::<Dataset>();
    (dataset.scene_id, dataset.scene_type) = (1, SceneType::ARENA);

    for ([x, z], id) in [[5., 4.], [-5., 4.], [-5., -4.], [5., -4.]].into_iter().zip(1..) {
        let (direction, factors, color) = ([-x / 6.4, 0.0, -z / 6.4], [1.0; 3], [255; 4]);
        let pillar = record!(Model {
            id: id,
            model: "pillar".into(),
            position: [x, 0.0, z],
            direction: direction,
            factors: factors,
            color: color,
        });
        scene.add_model(pillar, format!("pillar {id}").as_str(), None).unwrap();
        let fern = record!(FoModel {
            id: id,
            model: "fern".into(),
            position: [x * 2.6, 0.0, z * 2.4],
            direction: direction,
            factors: factors,
            color: color,
        });
        scene.add_fo_model(fern, "").unwrap();
    }

    let start = Trigger::point(1, TriggerKind::SINGLEPLAYER_STARTPOINT, [0.0, 1.0, -7.0]);
    let mut pool = Trigger::point(2, TriggerKind::REFRESH_MANA, [0.0, 0.0, 0.0]);
    (pool.shape, pool.radius) = (TriggerShape::SPHERE, Some(2.0));
    let mut pit = Trigger::point(3, TriggerKind::KILL_PLAYER, [-3.0, -4.0, 11.5]);
    (pit.shape, pit.box_end) = (TriggerShape::BOX, Some([3.0, -1.0, 14.0]));
    for (trigger, label) in [(start, "start"), (pool, "pool"), (pit, "pit")] {
        scene.add_trigger(trigger, label).unwrap();
    }

    let lamp = |(id, x)| {
        record!(Light {
            id: id,
            kind: LightKind::POINT,
            color: [1.0, 0.8, 0.5, 1.0],
            radius: Some(6.0),
            position: Some([x, 4.0, 0.0]),
        })
    };
    scene.get_or_insert::<Lights>().records = [(1, -8.0), (2, 8.0)].map(lamp).into();

    let waypoint = |([x, z], id): ([f32; 2], u32)| {
        record!(Waypoint {
            id: id,
            group: Some(0),
            position: [x, 0.0, z],
            walkable: vec![(id + 1) % 8, (id + 7) % 8],
            jumpable: if id % 2 == 1 { vec![(id + 2) % 8] } else { Vec::new() },
        })
    };
    let system = scene.get_or_insert::<WaypointSystem>();
    system.waypoints = RING.into_iter().zip(0..).map(waypoint).collect();
    system.visible = system.waypoints.iter().map(|it| it.walkable.clone()).collect();
    system.groups = vec![WaypointGroup::default()];
    scene
}
