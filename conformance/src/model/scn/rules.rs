//! The rules of a scene. Its sections are read from the bytes, and their fields from the tree.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use worldcodec::Severity::{Error, Warning};
use worldcodec::tree::{Path, Type, Value};

use super::{RawScene, SECTIONS, rank};
use crate::model::fields::Fields;
use crate::model::{Breaches, breach};

/// The rules for which a scene may be refused. The model does not tell them apart.
pub(crate) const REFUSALS: [&str; 5] = [
    "scn.truncated",
    "scn.unknown-section",
    "scn.unsupported-section",
    "scn.unknown-variant",
    "scn.wrong-marker",
];

#[rustfmt::skip]
const LISTED: [(&str, &[RangeInclusive<i64>]); 4] = [
    ("TriggerKind", &[0..=55]),
    ("RenderType", &[0..=11]),
    ("SceneType", &[0..=2]),
    ("BehaviourKind", &[800..=800, 900..=904, 910..=923, 1000..=1002, 1010..=1012, 1100..=1100, 1500..=1506, 2000..=2021, 2100..=2102]),
];

impl RawScene {
    pub(crate) fn breaches(&self, tree: &Value<'_>) -> Breaches {
        let (mut found, sections) = (Breaches::default(), tree.items("sections"));
        self.framing(&mut found);
        values(tree, &mut found);
        for (index, section) in sections.iter().enumerate() {
            records(index, section, &mut found);
            waypoints(index, section, &mut found);
        }
        between_sections(&sections, &mut found);
        found.fixable = vec![
            "scn.crashing-section",
            "scn.section-spelling",
            "scn.boolean",
            "scn.missing-label",
            "scn.section-order",
            "scn.trailing-bytes",
        ];
        found
    }

    fn framing(&self, found: &mut Breaches) {
        let (mut seen, mut previous) = (HashSet::new(), 0);
        for (index, name) in self.sections.iter().map(|it| it.name).enumerate() {
            let (place, is_repeat) = (rank(name), !seen.insert(rank(name)));
            let (gravity, rule) = match name {
                "[3DSamples_v3]" => (Error, "scn.crashing-section"),
                _ => (Warning, "scn.section-spelling"),
            };
            breach!(found, name != SECTIONS[place].0[0], gravity, rule, "sections[{index}]");
            breach!(found, is_repeat, Warning, "scn.repeated-section", "sections[{index}]");
            if !is_repeat && name != "[SoundProvider]" {
                breach!(found, previous > place, Warning, "scn.section-order", "sections[{index}]");
                previous = place;
            }
        }
        for name in ["[Version]", "[Misc]", "[Dataset]"] {
            breach!(found, !seen.contains(&rank(name)), Warning, "scn.missing-section", "sections");
        }
        breach!(found, !self.trailing.is_empty(), Warning, "scn.trailing-bytes", "layout.trailing");
    }
}

fn values(tree: &Value<'_>, found: &mut Breaches) {
    tree.walk(|path, value| {
        let (is_broken, gravity, rule) = match value {
            Value::Float(float) => (!float.is_finite(), Warning, "scn.non-finite"),
            Value::Text(text) => (text.contains(&0), Warning, "scn.nul-in-string"),
            Value::Enum(number, names) if names.name() == "FogType" => {
                (*number > 3, Error, "scn.fog-type")
            }
            Value::Enum(number, names)
                if let Some((_, listed)) = LISTED.iter().find(|it| it.0 == names.name()) =>
            {
                (!listed.iter().any(|it| it.contains(number)), Warning, "scn.unlisted-value")
            }
            Value::Record(record) => {
                for (field, _) in
                    record.meaning().filter(|(field, _)| matches!(field.ty(), Type::Bool))
                {
                    let is_odd = record.get("layout").integer(field.name()) > 1;
                    breach!(
                        found,
                        is_odd,
                        Warning,
                        "scn.boolean",
                        "{}",
                        Path::from(path).join(field.name())
                    );
                }
                return;
            }
            _ => return,
        };
        breach!(found, is_broken, gravity, rule, "{}", Path::from(path));
    });
}

fn records(section: usize, tree: &Value<'_>, found: &mut Breaches) {
    let (key, gravity, rule) = match tree.kind() {
        "scene" | "texture_properties" => return,
        "models" => ("id", Error, "scn.duplicate-model-id"),
        "behaviours" => ("model_id", Error, "scn.multiple-behaviours"),
        _ => ("id", Warning, "scn.duplicate-id"),
    };
    let mut seen = HashSet::new();
    for (index, record) in tree.items("records").iter().enumerate() {
        let mut when = |is: bool, gravity, rule, key| {
            breach!(found, is, gravity, rule, "sections[{section}].records[{index}].{key}")
        };
        when(!seen.insert(record.integer(key)), gravity, rule, key);
        when(record.integer("volume") > 100, Warning, "scn.volume", "volume");
        let is_odd = tree.kind() == "lights" && ![1, 128, 129].contains(&record.integer("kind"));
        when(is_odd, Warning, "scn.light-kind", "kind");
    }
}

fn waypoints(section: usize, system: &Value<'_>, found: &mut Breaches) {
    let lists = [
        (
            "waypoints",
            Warning,
            "scn.duplicate-id",
            &["walkable", "jumpable"][..],
            "scn.waypoint-link",
        ),
        ("groups", Error, "scn.duplicate-group-id", &["compatible"], "scn.group-link"),
    ];
    for (list, gravity, rule, keys, link_rule) in lists {
        let (items, mut ids) = (system.items(list), HashSet::new());
        for (index, item) in items.iter().enumerate() {
            breach!(
                found,
                !ids.insert(item.integer("id")),
                gravity,
                rule,
                "sections[{section}].{list}[{index}].id"
            );
        }
        let own = items.iter().enumerate().flat_map(|(index, item)| {
            keys.iter().map(move |key| (format!("{list}[{index}].{key}"), item.field(key)))
        });
        let visible =
            system.items("visible").into_iter().filter(|_| list == "waypoints").enumerate();
        for (path, links) in
            own.chain(visible.map(|(index, ids)| (format!("visible[{index}]"), ids)))
        {
            for (index, id) in links.as_list().into_iter().flat_map(|it| it.iter()).enumerate() {
                let is_known = id.as_integer().is_some_and(|id| ids.contains(&id));
                breach!(
                    found,
                    !is_known,
                    Warning,
                    link_rule,
                    "sections[{section}].{path}[{index}]"
                );
            }
        }
    }
}

/// Of a section that repeats, the last counts.
fn between_sections(sections: &[Value<'_>], found: &mut Breaches) {
    let last = |kind: &str| sections.iter().rposition(|it| it.kind() == kind);
    let records =
        |kind: &str| last(kind).map_or((0, Vec::new()), |at| (at, sections[at].items("records")));
    let (of_labels, labels) = records("scene");
    for (kind, number) in [("fo_models", 2), ("models", 3), ("triggers", 4)] {
        let ((section, objects), mut labelled) = (records(kind), HashSet::new());
        let ids = HashSet::<_>::from_iter(objects.iter().map(|it| it.integer("id")));
        for (index, label) in
            labels.iter().enumerate().filter(|(_, it)| it.integer("kind") == number)
        {
            let is_stray =
                !ids.contains(&label.integer("id")) || !labelled.insert(label.integer("id"));
            breach!(
                found,
                is_stray,
                Warning,
                "scn.stray-label",
                "sections[{of_labels}].records[{index}]"
            );
        }
        for (index, object) in objects.iter().enumerate() {
            let lacks_one = !labelled.contains(&object.integer("id"));
            breach!(
                found,
                lacks_one,
                Warning,
                "scn.missing-label",
                "sections[{section}].records[{index}]"
            );
        }
    }
    let ((section, behaviours), (_, models)) = (records("behaviours"), records("models"));
    for (index, behaviour) in behaviours.iter().enumerate() {
        let rule = match models.iter().rfind(|it| it.integer("id") == behaviour.integer("model_id"))
        {
            None => "scn.behaviour-model",
            Some(model) if model.integer("wiggle") > 0 => "scn.behaviour-wiggle",
            Some(_) => continue,
        };
        breach!(found, true, Warning, rule, "sections[{section}].records[{index}].model_id");
    }

    let ((of_triggers, triggers), dataset) = (records("triggers"), last("dataset"));
    let of_kinds = |kinds: &'static [i64]| {
        triggers.iter().enumerate().filter(move |(_, it)| kinds.contains(&it.integer("kind")))
    };
    if let Some(section) = dataset.filter(|&at| sections[at].integer("scene_type") == 0) {
        breach!(
            found,
            of_kinds(&[1]).count() == 0,
            Warning,
            "scn.missing-start",
            "sections[{section}].scene_type"
        );
        if let Some(at) = last("waypoint_system") {
            breach!(
                found,
                sections[at].len("waypoints") > 0,
                Warning,
                "scn.overworld-waypoints",
                "sections[{at}].waypoints"
            );
        }
    }
    // Doorways, elevators and the targets of runes.
    let entries =
        HashSet::<_>::from_iter(of_kinds(&[0, 16, 37]).map(|(_, it)| it.integers("params")[0]));
    let mut taken = HashSet::new();
    for (index, params) in of_kinds(&[0]).map(|(index, it)| (index, it.integers("params"))) {
        let mut when = |is: bool, rule, at: u8| {
            breach!(
                found,
                is,
                Warning,
                rule,
                "sections[{of_triggers}].records[{index}].params[{at}]"
            )
        };
        when(!taken.insert(params[0]), "scn.duplicate-entry", 0);
        let stays_here = dataset.is_some_and(|at| sections[at].integer("scene_id") == params[2]);
        when(stays_here && !entries.contains(&params[1]), "scn.doorway-target", 1);
    }
}
