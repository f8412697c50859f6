//! Copying fragments from one file to another.

use std::collections::HashMap;

use super::{clash, folded_name};
use crate::Name;
use crate::core::error::{Result, error};
use crate::tree::implement::Node;
use crate::tree::{Reference, Tree, Type, Value};
use crate::wld::records::has_float_uvs;
use crate::wld::{ActorDef, Body, Fragment, FragmentId, Wld};

impl Wld {
    /// The first model called `name` or `name_ACTORDEF`, in any letter case.
    pub fn find_model(&self, name: impl AsRef<[u8]>) -> Option<&Fragment> {
        let name = name.as_ref().to_ascii_uppercase();
        let is_it = |own: Vec<u8>| own == name || own.strip_suffix(b"_ACTORDEF") == Some(&name);
        let mut models = self.fragments.iter().filter(|it| it.body.get::<ActorDef>().is_some());
        models.find(|model| folded_name(model).is_some_and(is_it))
    }

    /// Copies these fragments of `source` with all that they [need](super::Graph), and returns the
    /// old and the new id of each copy.
    ///
    /// A character also brings the animations that it may borrow from another. A track
    /// that this file has already, with the same frames, is shared. Nothing else that this file had is used
    /// in place of a copy, and none of it changes.
    ///
    /// Each is copied once, and [pushed](Self::push) in the source's order. In the copies, a reference by id leads to
    /// the copy of its target, and one by name keeps its text. An
    /// [unresolved](Name::unresolved) name, or a reference by one, becomes none. Spelling, such as
    /// padding, is left behind.
    ///
    /// # Errors
    ///
    /// Nothing is copied if an id is not in `source`, or if any fragment to be copied:
    ///
    /// - is [`Opaque`](crate::wld::Opaque), or has a reference by number that leads nowhere;
    /// - is or counts regions: a `Region`, `WorldTree`, `Zone`, `AmbientLight` or
    ///   `DirectionalLight`, or a `PointLight` that has `regions`;
    /// - is a `Mesh`, and just one of the two [versions](Self::version) has float coordinates;
    /// - has a name that is not empty and that a fragment of its type has here, in any letter case.
    ///
    /// Real files repeat a texture for each model. So the last does not apply to a `BitmapInfo`,
    /// `SimpleSpriteDef`, `SimpleSprite`, `Material`, `MaterialPalette`, `BlitSpriteDef` or
    /// `ParticleCloud` that is alike to the first such fragment here. Two are alike if their fields
    /// are equal, and their references by id lead to fragments that are alike and of a type earlier
    /// in that list. Letter case counts neither in their own names nor in a bitmap's files. One that
    /// differs gets a number ahead of its name, as in `2_FUR_MDF`, unless it was asked for, a reference
    /// gives its name, or it is the material of a skin or a robe.
    ///
    /// ```
    /// use worldcodec::wld::{ActorDef, Mesh, MeshInstance, Wld};
    ///
    /// let (mut source, mut instance) = (Wld::new(), MeshInstance::default());
    /// instance.definition = source.push(Mesh::default()).into();
    /// let mut model = ActorDef::default();
    /// model.name = "TENT_ACTORDEF".into();
    /// model.sprites.push(source.push(instance).into());
    /// source.push(model);
    ///
    /// let (mut target, tent) = (Wld::new(), source.find_model("tent").unwrap().id());
    /// assert_eq!(target.copy_from(&source, [tent])?.len(), 3);
    /// assert!(target.copy_from(&source, [tent]).is_err(), "the name is now taken");
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn copy_from(
        &mut self,
        source: &Self,
        ids: impl IntoIterator<Item = FragmentId>,
    ) -> Result<Vec<(FragmentId, FragmentId)>> {
        let ids = Vec::from_iter(ids);
        let asked = ids.iter().map(|&id| source.existing(id)).collect::<Result<Vec<_>>>()?;
        let (mut graph, tracks) = (source.graph(), clash::Tracks::of(source, self));
        let needed = graph.reach(&graph.needs, asked.iter().copied(), |_| true);
        let borrowed = graph.loans(needed.iter().copied()).into_iter().flat_map(|loan| loan.tracks);
        let starts = asked.iter().copied().chain(borrowed.filter(|&at| !tracks.has_namesake(at)));
        let (starts, mut new_ids) = (Vec::from_iter(starts), HashMap::new());
        for at in graph.reach(&graph.needs, starts.clone(), |_| true) {
            if let Some(own) = tracks.alike(at).filter(|_| !asked.contains(&at)) {
                new_ids.insert(source.fragments[at].id.0, own.0);
                // Its frames stay behind, but not the animations that are found by its name.
                graph.needs[at].retain(|&node| node >= source.fragments.len());
            }
        }
        let reached =
            graph.reach(&graph.needs, starts, |_| true).into_iter().map(|at| &source.fragments[at]);
        let originals: Vec<_> = reached.filter(|it| !new_ids.contains_key(&it.id.0)).collect();
        originals.iter().try_for_each(|original| self.check_may_hold(original, source))?;

        new_ids.extend(originals.iter().map(|it| it.id.0).zip(self.last_id + 1..));
        let copies = originals.iter().map(|original| copy_of(original, &new_ids));
        let mut copies = copies.collect::<Result<Vec<_>>>()?;
        let mut names = clash::renamed(&originals, &ids, [source, self])?;
        for copy in &mut copies {
            if let Some((name, new)) = copy.body.name_mut().zip(names.remove(&copy.id)) {
                *name = new;
            }
        }
        Ok(copies.into_iter().map(|copy| (copy.id, self.push(copy.body))).collect())
    }

    fn check_may_hold(&self, original: &Fragment, source: &Self) -> Result<()> {
        const REGIONS: &str = "it goes by the places of its own zone's regions";
        let why = match &original.body {
            Body::Opaque(_) => "it is kept as bytes, which may hide references",
            Body::Region(_)
            | Body::WorldTree(_)
            | Body::Zone(_)
            | Body::AmbientLight(_)
            | Body::DirectionalLight(_) => REGIONS,
            Body::PointLight(light) if light.regions.is_some() => REGIONS,
            Body::Mesh(_) if has_float_uvs(source.version) != has_float_uvs(self.version) => {
                "the files' versions store texture coordinates differently"
            }
            _ => return Ok(()),
        };
        Err(error!(Refused, "{original} cannot be copied: {why}"))
    }

    /// Takes out the models that have the names of these of `source`, with their parts.
    #[cfg(feature = "storage")]
    pub(crate) fn remove_namesakes(
        &mut self,
        source: &Self,
        ids: &[FragmentId],
    ) -> Result<Vec<Fragment>> {
        use std::collections::HashSet;

        let names =
            ids.iter().filter_map(|&id| source.get(id)?.body.get::<ActorDef>()?.name.as_bytes());
        let models = names.filter_map(|name| self.position(self.find_model(name)?.id()));
        let (models, graph) = (Vec::from_iter(models), self.graph());
        // Tracks that others borrow would stay, and stand in the way of the source's; so would strays.
        let (parts, theirs) =
            (graph.reach(&graph.needs, models.clone(), |_| true), clash::Tracks::of(self, source));
        let by_name: HashSet<_> = graph.needs[self.fragments.len()..].iter().flatten().collect();
        let lent = parts.into_iter().filter(|at| by_name.contains(at));
        let their_graph = source.graph();
        let coming = ids.iter().flat_map(|&id| their_graph.needs(id));
        let coming = HashSet::<_>::from_iter(coming.filter_map(|id| folded_name(source.get(id)?)));
        let is_in_the_way = |&at: &usize| {
            graph.users[at].is_empty()
                && folded_name(&self.fragments[at]).is_some_and(|it| coming.contains(&it))
        };
        let tracks = lent
            .chain((0..self.fragments.len()).filter(is_in_the_way))
            .filter(|&at| theirs.has_namesake(at));
        let ids = Vec::from_iter(tracks.chain(models).map(|at| self.fragments[at].id));
        self.remove_with_parts(ids)
    }

    /// For each character among these models that borrows animations, what a copy of it gets.
    #[cfg(feature = "storage")]
    pub(crate) fn remarks_on_borrowing(&self, ids: &[FragmentId]) -> Vec<String> {
        let graph = self.graph();
        let parts =
            graph.reach(&graph.needs, ids.iter().filter_map(|&id| self.position(id)), |_| true);
        let text = |tag: &[u8; 3]| tag.escape_ascii().to_string();
        let remark = |loan: &super::Loan| {
            let (borrower, lenders) =
                (text(&loan.borrower), Vec::from_iter(loan.lenders.iter().map(text)).join(", "));
            let elsewhere = "so the game has to load them from another file";
            match (loan.known_lender, lenders.is_empty()) {
                (Some(_), false) => None,
                (Some(lender), true) => Some(format!(
                    "{borrower} borrows the animations of {}, which the source lacks, {elsewhere}",
                    text(&lender)
                )),
                (None, true) => Some(format!(
                    "{borrower} has no walk, and no other animations in the source fit its bones; \
                     any that it borrows are missing, {elsewhere}"
                )),
                (None, false) => Some(format!(
                    "{borrower} has no walk, so it borrows animations, and only the game knows whose; \
                     those of {lenders} fit its bones and came along, and any others are missing"
                )),
            }
        };
        graph.loans(parts).iter().filter_map(remark).collect()
    }

    /// Takes away the names that are mere numbers, which a growing pool would give a stranger's
    /// text, and counts them.
    #[cfg(feature = "storage")]
    pub(crate) fn clear_unresolved_names(&mut self) -> Result<usize> {
        let typed = self.fragments.iter_mut().filter(|it| !matches!(it.body, Body::Opaque(_)));
        typed.map(|fragment| rewrite(fragment, cleared)).sum()
    }
}

fn copy_of(original: &Fragment, new_ids: &HashMap<u32, u32>) -> Result<Fragment> {
    let (mut copy, mut leads_nowhere) = (original.clone(), false);
    copy.forget_spelling();
    rewrite(&mut copy, |value| match value {
        Value::Reference(Reference::Id(id)) if let Some(&new_id) = new_ids.get(id) => {
            Some(Reference::Id(new_id).into())
        }
        Value::Reference(Reference::Id(_) | Reference::Dangling(_)) => {
            leads_nowhere = true;
            None
        }
        other => cleared(other),
    })?;
    if leads_nowhere {
        return Err(error!(
            Refused,
            "{original} cannot be copied: a reference in it leads nowhere"
        ));
    }
    Ok(copy)
}

/// What takes the place of an unresolved name.
fn cleared(value: &Value<'_>) -> Option<Value<'static>> {
    match value {
        Value::Name(name) => name.as_unresolved().map(|_| Name::NONE.into()),
        Value::Reference(Reference::Name(name)) => {
            name.as_unresolved().map(|_| Reference::None.into())
        }
        _ => None,
    }
}

/// Replaces the names and references for which `change` has a new value, and counts them.
fn rewrite(
    fragment: &mut Fragment,
    mut change: impl FnMut(&Value<'_>) -> Option<Value<'static>>,
) -> Result<usize> {
    let mut changes = Vec::new();
    fragment.tree().walk_where(Type::may_refer, |place, _, value| {
        changes.extend(change(value).map(|new| (place.to_vec(), new)));
    });
    let count = changes.len();
    changes.into_iter().try_for_each(|(place, new)| fragment.set_at(&place[..], new))?;
    Ok(count)
}
