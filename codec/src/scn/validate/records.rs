//! The contracts that one section keeps or breaks by itself.

use std::collections::HashSet;

use crate::Rule;
use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::core::repeats::{Repeat, repeats};
use crate::scn::{
    BehaviourKind, Body, FogType, LightKind, RenderType, SceneType, Scn, TriggerKind,
    WaypointSystem, rules,
};
use crate::tree::{Enumeration, Field, FromTree, Record, Tree, Type, Value};

const MAX_VOLUME: u32 = 100;

pub(super) fn check(scene: &Scn, findings: &mut Findings) {
    leaves(scene, findings);
    for (index, section) in scene.sections.iter().enumerate() {
        let mut list = List { section: index, field: "records", findings };
        match &section.body {
            Body::Models(it) => {
                list.unique(rules::DUPLICATE_MODEL_ID, "id", &it.records, |it| it.id)
            }
            Body::Behaviours(it) => {
                list.unique(rules::MULTIPLE_BEHAVIOURS, "model_id", &it.records, |it| it.model_id)
            }
            Body::FoModels(it) => list.unique_ids(&it.records, |it| it.id),
            Body::DynamicModels(it) => list.unique_ids(&it.records, |it| it.id),
            Body::Triggers(it) => list.unique_ids(&it.records, |it| it.id),
            Body::Effects(it) => list.unique_ids(&it.records, |it| it.id),
            Body::EffectsV2(it) => list.unique_ids(&it.records, |it| it.id),
            Body::VertexModifiers(it) => list.unique_ids(&it.records, |it| it.id),
            Body::Lights(it) => {
                list.unique_ids(&it.records, |it| it.id);
                list.light_kinds(it.records.iter().map(|light| light.kind));
            }
            Body::Samples3d(it) => {
                list.unique_ids(&it.records, |it| it.id);
                list.volumes(it.records.iter().map(|sample| sample.volume));
            }
            Body::Samples2d(it) => {
                list.unique_ids(&it.records, |it| it.id);
                list.volumes(it.records.iter().map(|sample| sample.volume));
            }
            Body::WaypointSystem(system) => waypoints(index, system, findings),
            _ => {}
        }
    }
}

fn leaves(scene: &Scn, findings: &mut Findings) {
    scene.tree().walk_where(Type::may_be_odd, |place, _, value| match *value {
        Value::Float(value) if !value.is_finite() => {
            report!(findings, rules::NON_FINITE, place, "is {value}")
        }
        Value::Text(ref text) if text.contains(&0) => {
            report!(findings, rules::NUL_IN_STRING, place, "the string contains NUL")
        }
        Value::Enum(value, names) if !names.lists(value) => unlisted(value, names, place, findings),
        Value::Record(ref record) => booleans(record, place, findings),
        _ => {}
    });
}

fn unlisted(value: i64, names: &Enumeration, place: &[Step], findings: &mut Findings) {
    let is = |ty: &Type| matches!(ty, Type::Enum(own) if std::ptr::eq(*own, names));
    // The real scene itself has unlisted values in the other enumerations.
    let closed = [
        TriggerKind::tree_type,
        BehaviourKind::tree_type,
        RenderType::tree_type,
        SceneType::tree_type,
    ];
    if is(FogType::tree_type()) {
        report!(findings, rules::FOG_TYPE, place, "is {value}, but the highest fog type is 3");
    } else if closed.iter().any(|ty| is(ty())) {
        report!(findings, rules::UNLISTED_VALUE, place, "{value} is not a listed {}", names.name());
    }
}

fn booleans(record: &Record<'_>, place: &[Step], findings: &mut Findings) {
    let Value::Record(layout) = record.get(Field::LAYOUT) else { return };
    for field in record.schema().fields().iter().filter(|field| matches!(field.ty(), Type::Bool)) {
        if let Value::Integer(stored) = layout.get(field.name()) {
            let place = [place, &[field.name().into()]].concat();
            report!(findings, rules::BOOLEAN, place, "is stored as {stored}");
        }
    }
}

/// One list of a section, and where its findings go.
struct List<'a> {
    section: usize,
    field: &'static str,
    findings: &'a mut Findings,
}

impl List<'_> {
    fn place(&self, index: usize, member: &'static str) -> [Step; 5] {
        path!["sections", self.section, self.field, index, member]
    }

    fn unique<T>(
        &mut self,
        rule: &'static Rule,
        member: &'static str,
        records: &[T],
        key: impl Fn(&T) -> u32,
    ) {
        for Repeat { index, first, key } in repeats(records.iter().map(key)) {
            let (place, field) = (self.place(index, member), self.field);
            report!(self.findings, rule, place, "{key} is also the {member} of {field}[{first}]");
        }
    }

    fn unique_ids<T>(&mut self, records: &[T], id: impl Fn(&T) -> u32) {
        self.unique(rules::DUPLICATE_ID, "id", records, id);
    }

    fn light_kinds(&mut self, kinds: impl Iterator<Item = LightKind>) {
        let is_usual =
            |kind| matches!(kind, LightKind::DIRECTIONAL | LightKind::POINT | LightKind::SPOT);
        for (index, kind) in kinds.enumerate().filter(|&(_, kind)| !is_usual(kind)) {
            let place = self.place(index, "kind");
            report!(
                self.findings,
                rules::LIGHT_KIND,
                place,
                "is {kind:?}, which is presumed to have no tail"
            );
        }
    }

    fn volumes(&mut self, volumes: impl Iterator<Item = u32>) {
        for (index, volume) in volumes.enumerate().filter(|&(_, volume)| volume > MAX_VOLUME) {
            let place = self.place(index, "volume");
            report!(self.findings, rules::VOLUME, place, "is {volume}, over {MAX_VOLUME}");
        }
    }
}

fn waypoints(section: usize, system: &WaypointSystem, findings: &mut Findings) {
    List { section, field: "waypoints", findings }.unique_ids(&system.waypoints, |it| it.id);
    List { section, field: "groups", findings }.unique(
        rules::DUPLICATE_GROUP_ID,
        "id",
        &system.groups,
        |it| it.id,
    );

    let waypoints: HashSet<_> = system.waypoints.iter().map(|waypoint| waypoint.id).collect();
    let groups: HashSet<_> = system.groups.iter().map(|group| group.id).collect();
    let mut links = |rule, known: &HashSet<u32>, list: &[Step], ids: &[u32]| {
        for (position, id) in ids.iter().enumerate().filter(|(_, id)| !known.contains(id)) {
            let place = [&path!["sections", section], list, &path![position]].concat();
            report!(findings, rule, place, "nothing has id {id}");
        }
    };
    for (index, waypoint) in system.waypoints.iter().enumerate() {
        links(
            rules::WAYPOINT_LINK,
            &waypoints,
            &path!["waypoints", index, "walkable"],
            &waypoint.walkable,
        );
        links(
            rules::WAYPOINT_LINK,
            &waypoints,
            &path!["waypoints", index, "jumpable"],
            &waypoint.jumpable,
        );
    }
    for (index, visible) in system.visible.iter().enumerate() {
        links(rules::WAYPOINT_LINK, &waypoints, &path!["visible", index], visible);
    }
    for (index, group) in system.groups.iter().enumerate() {
        links(rules::GROUP_LINK, &groups, &path!["groups", index, "compatible"], &group.compatible);
    }
}
