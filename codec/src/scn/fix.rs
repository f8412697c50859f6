//! What `fix` mends in a scene. Beside spelling, it sorts the sections and adds empty labels.

use std::collections::HashSet;

use super::edit::Object;
use super::section::Spelt;
use super::{Body, FoModel, Label, Labels, Model, Scn, Trigger, rules};
use crate::fix::Repair;
use crate::{Rule, Text};

pub(super) const REPAIRS: &[Repair<Scn>] = &[
    always(rules::CRASHING_SECTION, "renamed the section to [3DSamples_v2]", usual_names),
    always(rules::SECTION_SPELLING, "spelt the section's name as the game does", usual_names),
    always(rules::BOOLEAN, "stored true as 1", plain_booleans),
    always(rules::MISSING_LABEL, "added an empty label", |scene| {
        add_labels::<FoModel>(scene);
        add_labels::<Model>(scene);
        add_labels::<Trigger>(scene);
    }),
    always(rules::SECTION_ORDER, "put the sections in the editor's order", sort_sections),
    always(rules::TRAILING_BYTES, "removed the bytes after [EOS]", |scene| scene.trailing.clear()),
];

const fn always(rule: &'static Rule, action: &'static str, apply: fn(&mut Scn)) -> Repair<Scn> {
    Repair { rule, action, is_safe: |_| true, apply }
}

fn usual_names(scene: &mut Scn) {
    scene.sections.iter_mut().for_each(|section| section.spelt = Spelt::default());
}

/// The only other spelling inside a section is the dataset's padding, which breaks no rule.
fn plain_booleans(scene: &mut Scn) {
    for section in &mut scene.sections {
        let padding = match &section.body {
            Body::Dataset(dataset) => Some((dataset.padding1, dataset.padding2)),
            _ => None,
        };
        section.body.node_mut().forget_spelling();
        if let (Body::Dataset(dataset), Some(padding)) = (&mut section.body, padding) {
            (dataset.padding1, dataset.padding2) = padding;
        }
    }
}

/// Most labels of the real scene are empty too.
fn add_labels<T: Object>(scene: &mut Scn) {
    let labels = scene.get::<Labels>().into_iter().flat_map(|labels| &labels.records);
    let mut labelled: HashSet<_> = labels.filter(|it| it.kind == T::KIND).map(|it| it.id).collect();
    let ids = scene.objects::<T>().iter().map(T::id).filter(|&id| labelled.insert(id));
    let new: Vec<_> = ids.map(|id| Label { label: Text::default(), id, kind: T::KIND }).collect();
    if !new.is_empty() {
        scene.get_or_insert::<Labels>().records.extend(new);
    }
}

/// The sort is stable, so of a repeated section the same one comes last and counts.
fn sort_sections(scene: &mut Scn) {
    scene.sections.sort_by_key(|section| section.body.rank());
}
