//! Checks a WLD against its contracts.

mod companions;
mod framing;
mod meshes;
mod models;
mod names;
mod parts;
mod references;
mod zones;

use super::{Body, Fragment, Link, Ref, Wld};
use crate::Finding;
use crate::core::finding::Findings;
use crate::root::validate_with;
use crate::wld::numbering::Numbering;

/// A file whose references can be followed in constant time, however it was edited.
struct Graph<'a> {
    wld: &'a Wld,
    numbering: Numbering,
}

impl<'a> Graph<'a> {
    fn of(wld: &'a Wld) -> Self {
        // With a repeated id the file has no encoding, which is reported; nothing then resolves.
        Self { wld, numbering: wld.numbering().unwrap_or_default() }
    }

    fn position(&self, link: &Link) -> Option<usize> {
        let Link::Id(id) = link else { return None };
        self.numbering.number(id.0).map(|number| number as usize - 1)
    }

    fn follow<T>(&self, reference: &Ref<T>) -> Option<&'a Fragment> {
        self.position(&reference.link).map(|index| &self.wld.fragments[index])
    }

    fn resolve<T: Into<Body> + 'static>(&self, reference: &Ref<T>) -> Option<&'a T> {
        self.follow(reference)?.body.get()
    }

    fn fragments(&self) -> impl Iterator<Item = (usize, &'a Fragment)> + use<'a> {
        self.wld.fragments.iter().enumerate()
    }
}

/// A fragment as a message speaks of it: `the mesh "TREE"`. It gives no number, because an id counts
/// from 1 and the finding's path from 0.
fn this(fragment: &Fragment) -> String {
    let kind = match &fragment.body {
        Body::Opaque(_) => "fragment",
        body => body.type_name(),
    };
    format!("the {kind}{}", quoted_name(fragment))
}

/// Another fragment, by its path: `fragments[11] (mesh "TREE")`.
fn cited(wld: &Wld, index: usize) -> String {
    let fragment = &wld.fragments[index];
    format!("fragments[{index}] ({})", fragment.label())
}

fn quoted_name(fragment: &Fragment) -> String {
    let name = fragment.name().filter(|name| name.as_bytes().is_some());
    name.map(|name| format!(" {name:?}")).unwrap_or_default()
}

pub(super) fn file(wld: &Wld, encoded: Option<&[u8]>, findings: &mut Findings) {
    let graph = Graph::of(wld);
    framing::check(wld, encoded, findings);
    references::check(&graph, findings);
    parts::check(wld, findings);
    meshes::check(&graph, findings);
    models::check(&graph, findings);
    zones::check(wld, findings);
}

impl Wld {
    /// Checks this file's placements against the models in another, as a zone's `objects.wld`
    /// goes with its `<zone>_obj.wld`. [`validate`](Self::validate) sees only this file's own.
    pub fn validate_placements(&self, models: &Self) -> Vec<Finding> {
        let (placements, models) = (Graph::of(self), Graph::of(models));
        validate_with(self, |findings| models::placements(&placements, &models, findings))
    }
}
