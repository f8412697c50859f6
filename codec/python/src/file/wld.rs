//! A WLD's fragments, by their ids.

use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use worldcodec::tree::{FromTree, Tree};
use worldcodec::wld::{ActorDef, Fragment, FragmentId, Mesh, Wld};
use worldcodec::{Document, Error, ErrorKind, Format, Name, Text};

use super::{File, wrong_format};
use crate::failure::{Failure, Outcome, guarded, narrow, released};
use crate::schemas::Schemas;

impl File {
    fn with_wld<T>(&self, read: impl FnOnce(&Wld) -> Outcome<T>) -> Outcome<T> {
        guarded(|| {
            if let Document::Wld(wld) = &*self.document() { read(wld) } else { Err(wrong_format()) }
        })
    }

    fn change_wld<T>(&self, change: impl FnOnce(&mut Wld) -> Outcome<T>) -> Outcome<T> {
        self.change(
            |it| if let Document::Wld(wld) = it { change(wld) } else { Err(wrong_format()) },
        )
    }
}

fn numbers(ids: impl IntoIterator<Item = FragmentId>) -> Vec<u32> {
    ids.into_iter().map(|id| id.0).collect()
}

fn position(wld: &Wld, id: u32) -> Outcome<usize> {
    wld.position(FragmentId(id)).ok_or_else(|| Failure::not_found(format_args!("fragment {id}")))
}

fn mesh_of(plain: &Bound<'_, PyAny>) -> Outcome<Mesh> {
    let fragment: Fragment = Schemas::of(Format::Wld).build(plain, "mesh")?;
    fragment.body.get().cloned().ok_or_else(|| Failure::invalid("this is no Mesh"))
}

#[pymethods]
impl File {
    fn fragment_count(&self) -> Outcome<usize> {
        self.with_wld(|wld| Ok(wld.fragments().len()))
    }

    /// The ids from one position up to another.
    fn fragment_ids(&self, start: usize, end: usize) -> Outcome<Vec<u32>> {
        self.with_wld(|wld| {
            Ok(numbers(wld.fragments().iter().take(end).skip(start).map(Fragment::id)))
        })
    }

    fn fragments_of_type(&self, type_name: &str) -> Outcome<Vec<u32>> {
        let is_of_it = |it: &&Fragment| {
            it.tree().as_record().and_then(|it| it.schema().type_name()) == Some(type_name)
        };
        self.with_wld(|wld| Ok(numbers(wld.fragments().iter().filter(is_of_it).map(Fragment::id))))
    }

    fn fragments_named(&self, name: &Bound<'_, PyAny>) -> Outcome<Vec<u32>> {
        self.with_wld(|wld| {
            let name: Name = self.schemas().build(name, "name")?;
            Ok(numbers(
                wld.fragments().iter().filter(|it| it.name() == Some(&name)).map(Fragment::id),
            ))
        })
    }

    /// `held` has the names that some models have in Python, which may be newer than those here.
    fn find_model(
        &self,
        name: &Bound<'_, PyAny>,
        held: HashMap<u32, Bound<'_, PyAny>>,
    ) -> Outcome<Option<u32>> {
        self.with_wld(|wld| {
            let name_of = |plain| self.schemas().build::<Name>(plain, "name");
            let (mut stand_ins, mut ids) = (Wld::new(), HashMap::new());
            for fragment in wld.fragments() {
                let Some(model) = fragment.body.get::<ActorDef>() else { continue };
                let (id, mut stand_in) = (fragment.id().0, ActorDef::default());
                stand_in.name = match held.get(&id) {
                    // One that does not fit is refused on writing.
                    Some(plain) => name_of(plain).unwrap_or(Name::NONE),
                    None => model.name.clone(),
                };
                ids.insert(stand_ins.push(stand_in), id);
            }
            let found = name_of(name)?.as_bytes().and_then(|name| stand_ins.find_model(name));
            Ok(found.map(|it| ids[&it.id()]))
        })
    }

    fn fragment_position(&self, id: &Bound<'_, PyAny>) -> Outcome<Option<usize>> {
        let id = id.extract().ok().map(FragmentId);
        self.with_wld(|wld| Ok(id.and_then(|id| wld.position(id))))
    }

    fn fragment<'py>(&self, py: Python<'py>, id: u32) -> Outcome<Bound<'py, PyAny>> {
        self.with_wld(|wld| {
            let fragment = &wld.fragments()[position(wld, id)?];
            self.schemas().to_plain(py, &fragment.tree(), Fragment::tree_type())
        })
    }

    fn put_fragment(&self, id: u32, plain: &Bound<'_, PyAny>) -> Outcome<()> {
        let changed = self.with_wld(|wld| {
            let position = position(wld, id)?;
            let value = self.schemas().read(plain, Fragment::tree_type());
            let value = value.map_err(|it| it.under(&["fragments".into(), position.into()]))?;
            let is_changed = value != wld.fragments()[position].tree();
            Ok(is_changed.then(|| Fragment::from_tree(&value)).transpose()?)
        })?;
        let Some(changed) = changed else { return Ok(()) };
        self.change_wld(|wld| {
            wld.get_mut(FragmentId(id))
                .into_iter()
                .zip([changed])
                .for_each(|(old, new)| *old = new);
            Ok(())
        })
    }

    fn insert_fragment(&self, index: &Bound<'_, PyAny>, plain: &Bound<'_, PyAny>) -> Outcome<u32> {
        let index = narrow(index, "an index")?;
        let fragment: Fragment = guarded(|| self.schemas().build(plain, "fragment"))?;
        self.change_wld(|wld| Ok(wld.insert(index, fragment.body)?.0))
    }

    /// Gives the id and the plain form of each that went.
    fn remove_fragments<'py>(
        &self,
        py: Python<'py>,
        ids: Vec<u32>,
        with_parts: bool,
    ) -> Outcome<Vec<(u32, Bound<'py, PyAny>)>> {
        let ids = Vec::from_iter(ids.into_iter().map(FragmentId));
        let removed = py.detach(|| {
            self.change_wld(|wld| match ids[..] {
                _ if with_parts => Ok(wld.remove_with_parts(ids)?),
                // This keeps the tables, and makes no pass over the references.
                [id] => Ok(vec![wld.remove(id)?]),
                _ => Ok(wld.remove_all(ids)?),
            })
        })?;
        let plain = |it: &Fragment| self.schemas().to_plain(py, &it.tree(), Fragment::tree_type());
        guarded(|| removed.iter().map(|it| Ok((it.id().0, plain(it)?))).collect())
    }

    /// Gives the fragments that may have changed.
    fn rename_fragment(&self, id: u32, name: &Bound<'_, PyAny>) -> Outcome<Vec<u32>> {
        let (id, name): (_, Name) =
            (FragmentId(id), guarded(|| self.schemas().build(name, "name"))?);
        self.change_wld(|wld| {
            let touched = numbers(wld.referrers(id).map(Fragment::id).chain([id]));
            if wld.get(id).is_some_and(|it| it.body.get::<ActorDef>().is_some()) {
                let mut renamed = wld.clone();
                renamed.rename(id, name.clone())?;
                let [before, after] = [&*wld, &renamed].map(|it| it.graph().needs(id).len());
                if after < before {
                    let why = format!(
                        "{} of its parts belong to it by name; rename those first",
                        before - after
                    );
                    return Err(Error::new(ErrorKind::Refused, why).into());
                }
            }
            Ok(wld.rename(id, name).map(|()| touched)?)
        })
    }

    fn copy_fragments(&self, py: Python<'_>, source: &Self, ids: Vec<u32>) -> Outcome<Vec<u32>> {
        let ids = ids.into_iter().map(FragmentId);
        let copied = py.detach(|| {
            source.with_wld(|source| self.change_wld(|wld| Ok(wld.copy_from(source, ids)?)))
        });
        Ok(numbers(copied?.into_iter().map(|(_, new)| new)))
    }

    fn place(&self, model: &str, position: [f32; 3], degrees: f32, scale: f32) -> Outcome<u32> {
        self.change_wld(|wld| {
            Ok(wld.place(&*Text::from_latin1(model)?, position, degrees, scale)?.0)
        })
    }

    /// Gives all three fragments.
    fn add_light(&self, position: [f32; 3], radius: f32, color: [f32; 3]) -> Outcome<Vec<u32>> {
        self.change_wld(|wld| {
            let before = wld.fragments().len();
            wld.add_light(position, radius, color)?;
            Ok(numbers(wld.fragments()[before..].iter().map(Fragment::id)))
        })
    }

    fn referrers(&self, id: u32) -> Outcome<Vec<u32>> {
        self.with_wld(|wld| Ok(numbers(wld.referrers(FragmentId(id)).map(Fragment::id))))
    }

    fn needs(&self, py: Python<'_>, id: u32) -> Outcome<Vec<u32>> {
        released(py, || self.with_wld(|wld| Ok(numbers(wld.graph().needs(FragmentId(id))))))
    }

    fn users(&self, py: Python<'_>, id: u32) -> Outcome<Vec<u32>> {
        released(py, || self.with_wld(|wld| Ok(numbers(wld.graph().users(FragmentId(id))))))
    }

    /// A mesh's positions, normals and texture coordinates, as floats.
    #[staticmethod]
    fn geometry<'py>(
        py: Python<'py>,
        plain: &Bound<'_, PyAny>,
    ) -> Outcome<[Bound<'py, PyByteArray>; 3]> {
        guarded(|| {
            let mesh = mesh_of(plain)?;
            let floats: [Vec<f32>; 3] = [
                mesh.decoded_positions().flatten().collect(),
                mesh.decoded_normals().flatten().collect(),
                mesh.decoded_uvs().flatten().collect(),
            ];
            Ok(floats.map(|it| {
                PyByteArray::new(py, &Vec::from_iter(it.iter().flat_map(|it| it.to_le_bytes())))
            }))
        })
    }

    /// The mesh with these positions, which are floats as [`geometry`](Self::geometry) gives them.
    #[staticmethod]
    fn with_positions<'py>(plain: &Bound<'py, PyAny>, bytes: &[u8]) -> Outcome<Bound<'py, PyAny>> {
        guarded(|| {
            let mut mesh = mesh_of(plain)?;
            let vertices = bytes.as_chunks().0.as_chunks().0.iter();
            mesh.set_positions(vertices.map(|vertex| vertex.map(f32::from_le_bytes)))?;
            let mut holder = Wld::new();
            holder.push(mesh);
            let tree = holder.fragments()[0].tree();
            Schemas::of(Format::Wld).to_plain(plain.py(), &tree, Fragment::tree_type())
        })
    }
}
