//! The contracts on names and references, wherever they stand.

use super::names::Dictionary;
use super::{Graph, cited};
use crate::Name;
use crate::core::finding::{Findings, report};
use crate::core::path::Step;
use crate::core::plural::there_are;
use crate::tree::{Reference, Tree, Type, Value};
use crate::wld::list::allows;
use crate::wld::{Body, FragmentId, Link, Mesh, rules};

pub(super) fn check(graph: &Graph<'_>, findings: &mut Findings) {
    let mut names = Dictionary::of(graph);
    graph.wld.tree().walk_where(Type::may_refer, |place, ty, value| match (value, ty, place) {
        (Value::Name(name), ..) => check_name(graph, name, place, findings),
        (Value::Reference(to), Type::Reference { targets, .. }, &[_, Step::Index(index), ..]) => {
            let target = match to {
                Reference::Id(id) => graph.position(&Link::Id(FragmentId(*id))),
                Reference::Name(name) => {
                    check_name(graph, name, place, findings);
                    names.look_up(index, (name, targets), place, findings)
                }
                _ => None,
            };
            check_reference(graph, index, (to, target, targets), place, findings)
        }
        _ => {}
    });
    names.check(findings);
}

fn check_name(graph: &Graph<'_>, name: &Name, place: &[Step], findings: &mut Findings) {
    let is_own = matches!(place, [_, _, Step::Field("name")]);
    let body = if let &[_, Step::Index(index), _] = place {
        Some(&graph.wld.fragments[index].body)
    } else {
        None
    };
    // In a fragment that is kept as bytes, the first word is only presumed to be a name.
    let is_presumed = matches!(body, Some(Body::Opaque(_)));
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
            let rule = match body.filter(|_| is_own && !is_presumed) {
                Some(_) if is_outside => rules::OWN_NAME,
                Some(Body::ActorDef(_)) => rules::LONG_NAME,
                _ => rules::UNRESOLVED_NAME,
            };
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

/// `target` is the position of the fragment that it leads to.
fn check_reference(
    graph: &Graph<'_>,
    index: usize,
    (reference, target, type_ids): (&Reference<'_>, Option<usize>, &[u32]),
    place: &[Step],
    findings: &mut Findings,
) {
    let (fragments, body) = (&graph.wld.fragments, &graph.wld.fragments[index].body);
    let field = place
        .iter()
        .rev()
        .find_map(|step| if let Step::Field(name) = step { Some(*name) } else { None });
    let (is_mesh_volume, is_unread) = match (body, field) {
        (Body::Mesh(mesh), Some("volume")) => {
            (true, mesh.flags & Mesh::COLLIDES_WITH_OWN_MESH != 0)
        }
        _ => (false, false),
    };
    // OpenZone writes numbers here that lead to any fragment, and its zones work.
    let or_lenient = |rule| if is_mesh_volume { rules::MESH_VOLUME } else { rule };
    match (reference, target) {
        (Reference::None, _)
            if !type_ids.is_empty()
                && let Some(is_fatal) = field.and_then(|it| need(body, it)) =>
        {
            report!(
                findings,
                rules::MISSING_REFERENCE.unless(!is_fatal),
                place,
                "is none, but needs type {}",
                list_types(type_ids)
            )
        }
        (Reference::Dangling(number), _) => {
            let rule = if is_unread { rules::MESH_VOLUME } else { rules::DANGLING_REFERENCE };
            report!(
                findings,
                rule,
                place,
                "is {number}, but {}",
                there_are(fragments.len(), "fragment")
            )
        }
        (_, Some(target)) if !allows(type_ids, &fragments[target]) => report!(
            findings,
            or_lenient(rules::REFERENCE_TYPE),
            place,
            "refers to {}, but needs type {}",
            cited(graph.wld, target),
            list_types(type_ids)
        ),
        (_, Some(target)) if target >= index => report!(
            findings,
            rules::FORWARD_REFERENCE,
            place,
            "refers to {}, which does not come earlier",
            cited(graph.wld, target)
        ),
        _ => {}
    }
}

/// `None` if real files may have no reference in this field, and else whether every client needs one.
fn need(body: &Body, field: &str) -> Option<bool> {
    match (body, field) {
        (_, "volume" | "animation" | "color_track")
        | (Body::Material(_) | Body::Skeleton(_), "sprite") => None,
        (Body::Actor(_), "definition")
        | (Body::SimpleSpriteDef(_), "frames")
        | (Body::Skeleton(_), "track" | "meshes")
        | (Body::AmbientLight(_), "light") => Some(true),
        _ => Some(false),
    }
}

fn list_types(type_ids: &[u32]) -> String {
    type_ids.iter().map(|id| format!("{id:#04x}")).collect::<Vec<_>>().join(" or ")
}
