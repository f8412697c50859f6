//! The contracts on names and references, wherever they stand.

use std::collections::HashSet;

use super::{Graph, cited};
use crate::Name;
use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::core::plural::there_are;
use crate::core::repeats::{Repeat, repeats};
use crate::tree::{Reference, Tree, Type, Value};
use crate::wld::index::Named;
use crate::wld::list::allows;
use crate::wld::{Body, Fragment, FragmentId, Link, rules};

/// What the file's references by name look for.
type Sought = HashSet<Named>;

pub(super) fn check(graph: &Graph<'_>, findings: &mut Findings) {
    let mut sought = Sought::new();
    graph.wld.tree().walk_where(Type::may_refer, |place, ty, value| match (value, ty, place) {
        (Value::Name(name), ..) => check_name(graph, name, place, findings),
        (Value::Reference(Reference::Name(name)), Type::Reference { targets, .. }, _) => {
            sought.extend(Named::among(name, targets));
            check_name(graph, name, place, findings)
        }
        (Value::Reference(to), Type::Reference { targets, .. }, &[_, Step::Index(index), ..]) => {
            check_reference(graph, index, (to, targets), place, findings)
        }
        _ => {}
    });
    duplicate_names(graph, &sought, findings);
}

fn check_name(graph: &Graph<'_>, name: &Name, place: &[Step], findings: &mut Findings) {
    let is_own = matches!(place, [_, _, Step::Field("name")]);
    // In a fragment that is kept as bytes, the first word is only presumed to be a name.
    let is_presumed = matches!(place, &[_, Step::Index(index), _] if matches!(graph.wld.fragments[index].body, Body::Opaque(_)));
    match name.as_unresolved() {
        Some(stored @ 1..) if !is_presumed => report!(
            findings,
            rules::POSITIVE_NAME,
            place,
            "is {stored}, but a name is 0 or negative"
        ),
        Some(stored) => {
            // The length limit is ours, so a name that only breaks that is no error.
            let is_outside =
                stored.unsigned_abs() >= graph.wld.spelling.strings.bytes().len() as u64;
            let is_error = is_own && is_outside && !is_presumed;
            let rule = if is_error { rules::OWN_NAME } else { rules::UNRESOLVED_NAME };
            report!(
                findings,
                rule,
                place,
                "{stored} is outside the pool, or names more than 1 KiB of text"
            );
        }
        None if name.starts_inside_a_string_of(&graph.wld.spelling.strings) => {
            report!(
                findings,
                rules::NAME_INSIDE_STRING,
                place,
                "{name:?} is the end of a longer string"
            );
        }
        None => {}
    }
}

fn check_reference(
    graph: &Graph<'_>,
    index: usize,
    (reference, type_ids): (&Reference<'_>, &[u32]),
    place: &[Step],
    findings: &mut Findings,
) {
    let fragments = &graph.wld.fragments;
    // OpenZone writes numbers here that lead anywhere, and its zones work.
    let or_lenient = |rule| match (&fragments[index].body, place) {
        (Body::Mesh(_), [.., Step::Field("volume")]) => rules::MESH_VOLUME,
        _ => rule,
    };
    if let Reference::Dangling(number) = reference {
        report!(
            findings,
            or_lenient(rules::DANGLING_REFERENCE),
            place,
            "is {number}, but {}",
            there_are(fragments.len(), "fragment")
        );
    }
    let Reference::Id(id) = *reference else { return };
    let Some(position) = graph.position(&Link::Id(FragmentId(id))) else { return };
    if position >= index {
        report!(
            findings,
            or_lenient(rules::FORWARD_REFERENCE),
            place,
            "refers to {}, which does not come earlier",
            cited(graph.wld, position)
        );
    } else if !allows(type_ids, &fragments[position]) {
        report!(
            findings,
            or_lenient(rules::REFERENCE_TYPE),
            place,
            "refers to {}, but needs type {}",
            cited(graph.wld, position),
            list_types(type_ids)
        );
    }
}

/// Only where a name is how a thing is found: real files repeat the others for each model.
fn duplicate_names(graph: &Graph<'_>, sought: &Sought, findings: &mut Findings) {
    let is_sought = |name: &Name, fragment: &Fragment| {
        matches!(fragment.body, Body::ActorDef(_) | Body::Track(_))
            || [None, Some(fragment.body.tag())]
                .into_iter()
                .any(|type_id| sought.contains(&Named { name: name.clone(), type_id }))
    };
    let named = graph.fragments().filter_map(|(index, fragment)| {
        let name = fragment.name().filter(|name| is_sought(name, fragment))?;
        Some((index, (fragment.body.tag(), name.as_bytes()?)))
    });
    let named: Vec<_> = named.collect();
    for Repeat { index, first, .. } in repeats(named.iter().map(|&(_, key)| key)) {
        report!(
            findings,
            rules::DUPLICATE_NAME,
            path!["fragments", named[index].0, "name"],
            "is also the name of {}",
            cited(graph.wld, named[first].0)
        );
    }
}

fn list_types(type_ids: &[u32]) -> String {
    type_ids.iter().map(|id| format!("{id:#04x}")).collect::<Vec<_>>().join(" or ")
}
