//! The contracts on the game's one dictionary of names, in which the first holder keeps a name.

use std::collections::{HashMap, HashSet};

use super::{Graph, cited, this};
use crate::Name;
use crate::core::finding::{Findings, report};
use crate::core::path::{Step, path};
use crate::wld::index::Named;
use crate::wld::{BitmapInfo, Body, Fragment, Material, rules};

/// How many characters of a name the game keeps.
const KEPT: usize = 31;

pub(super) struct Dictionary<'a> {
    graph: &'a Graph<'a>,
    /// The position of the first fragment with each name: of any type, and of each type.
    first: HashMap<(&'a [u8], Option<u32>), usize>,
    /// What the file's references by name look for.
    sought: HashSet<Named>,
}

impl<'a> Dictionary<'a> {
    pub(super) fn of(graph: &'a Graph<'a>) -> Self {
        let mut first = HashMap::with_capacity(2 * graph.wld.fragments.len());
        for (index, fragment) in graph.fragments() {
            let Some(name) = fragment.name().and_then(Name::as_bytes) else { continue };
            for type_id in [None, Some(fragment.body.tag())] {
                first.entry((name, type_id)).or_insert(index);
            }
        }
        Self { graph, first, sought: HashSet::new() }
    }

    /// What a reference by `name` in the fragment at `index` finds in this file: one of its types,
    /// or else an earlier holder of the name.
    pub(super) fn look_up(
        &mut self,
        index: usize,
        (name, type_ids): (&Name, &[u32]),
        place: &[Step],
        findings: &mut Findings,
    ) -> Option<usize> {
        let text = name.as_bytes()?;
        if text.len() > KEPT {
            report!(
                findings,
                rules::LONG_NAME.unless(true),
                place,
                "{name:?} has {} characters",
                text.len()
            );
        }
        self.sought.extend(Named::among(name, type_ids));
        let first = |type_id| self.first.get(&(text, type_id)).copied();
        let of_a_type = type_ids.iter().filter_map(|&it| first(Some(it))).min();
        let holder = first(None).filter(|&holder| holder < index || type_ids.is_empty());
        if let Some((holder, _)) = holder.zip(of_a_type).filter(|(holder, own)| holder != own) {
            report!(
                findings,
                rules::DUPLICATE_NAME,
                place,
                "{name:?} is first the name of {}",
                cited(self.graph.wld, holder)
            );
        }
        of_a_type.or(holder)
    }

    /// To be called after every [`look_up`](Self::look_up).
    pub(super) fn check(&self, findings: &mut Findings) {
        let wld = self.graph.wld;
        for (index, fragment) in self.graph.fragments() {
            let (body, place) = (&fragment.body, path!["fragments", index, "name"]);
            let is_track = matches!(body, Body::Track(_));
            let is_found_by_name = is_track || matches!(body, Body::ActorDef(_));
            let must_be_new = matches!(body, Body::ActorDef(_) | Body::Skeleton(_));
            let Some(name) = fragment.name() else { continue };
            if *name == Name::NONE && (is_track || must_be_new || matches!(body, Body::Material(_)))
            {
                report!(
                    findings,
                    rules::MISSING_NAME.unless(is_track),
                    place,
                    "{} has none",
                    this(fragment)
                );
            }
            let Some(text) = name.as_bytes() else { continue };
            if is_found_by_name && text.len() > KEPT {
                report!(
                    findings,
                    rules::LONG_NAME.unless(is_track),
                    place,
                    "{name:?} has {} characters",
                    text.len()
                );
            }
            let (holder, twin) = (self.first[&(text, None)], self.first[&(text, Some(body.tag()))]);
            if must_be_new && holder != twin {
                report!(
                    findings,
                    rules::NAME_TAKEN,
                    place,
                    "is already the name of {}",
                    cited(wld, holder)
                );
            } else if twin != index
                && (is_found_by_name || self.is_sought(name, fragment) || self.differ(twin, index))
            {
                report!(
                    findings,
                    rules::DUPLICATE_NAME.unless(is_track),
                    place,
                    "is also the name of {}",
                    cited(wld, twin)
                );
            }
        }
    }

    fn is_sought(&self, name: &Name, fragment: &Fragment) -> bool {
        [None, Some(fragment.body.tag())]
            .into_iter()
            .any(|type_id| self.sought.contains(&Named { name: name.clone(), type_id }))
    }

    /// Whether these are materials that would look different. Real files repeat one for each model.
    fn differ(&self, first: usize, second: usize) -> bool {
        let look = |index: usize| {
            let material: &Material = self.graph.wld.fragments[index].body.get()?;
            let sprite = self
                .graph
                .resolve(&material.sprite)
                .and_then(|it| self.graph.resolve(&it.definition));
            let bitmap: Option<&BitmapInfo> =
                sprite.and_then(|it| self.graph.resolve(it.frames.first()?));
            Some((material.render_method, bitmap.and_then(|it| it.textures().next())))
        };
        look(first) != look(second)
    }
}
