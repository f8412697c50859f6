//! A scene's objects, which come and go with their labels.

use pyo3::prelude::*;
use worldcodec::scn::{BehaviourKind, FoModel, LabelKind, Model, Scn, Trigger};
use worldcodec::{Document, Text};

use super::{File, wrong_format};
use crate::failure::{Failure, Outcome, guarded, narrow};

type Plain<'a, 'py> = &'a Bound<'py, PyAny>;

impl File {
    fn change_scene<T>(&self, change: impl FnOnce(&mut Scn) -> Outcome<T>) -> Outcome<T> {
        self.change(
            |it| if let Document::Scn(scene) = it { change(scene) } else { Err(wrong_format()) },
        )
    }

    fn built<T: worldcodec::tree::FromTree>(
        &self,
        plain: Plain<'_, '_>,
        name: &'static str,
    ) -> Outcome<T> {
        guarded(|| self.schemas().build(plain, name))
    }

    fn remove_object<T>(
        &self,
        id: Plain<'_, '_>,
        what: &str,
        remove: fn(&mut Scn, u32) -> Option<T>,
    ) -> Outcome<()> {
        let id = narrow(id, "an id")?;
        self.change_scene(|scene| {
            remove(scene, id)
                .map(drop)
                .ok_or_else(|| Failure::not_found(format_args!("{what} {id}")))
        })
    }
}

#[pymethods]
impl File {
    fn next_id(&self, kind: Plain<'_, '_>) -> Outcome<u32> {
        let kind: LabelKind = self.built(kind, "kind")?;
        self.change_scene(|scene| scene.next_id(kind).ok_or_else(|| Failure::not_found("id left")))
    }

    fn add_model(
        &self,
        model: Plain<'_, '_>,
        label: Plain<'_, '_>,
        behaviour: Option<Plain<'_, '_>>,
    ) -> Outcome<()> {
        let (model, label): (Model, Text) =
            (self.built(model, "model")?, self.built(label, "label")?);
        let behaviour =
            behaviour.map(|it| self.built::<BehaviourKind>(it, "behaviour")).transpose()?;
        self.change_scene(|scene| Ok(scene.add_model(model, label, behaviour)?))
    }

    fn add_fo_model(&self, model: Plain<'_, '_>, label: Plain<'_, '_>) -> Outcome<()> {
        let (model, label): (FoModel, Text) =
            (self.built(model, "model")?, self.built(label, "label")?);
        self.change_scene(|scene| Ok(scene.add_fo_model(model, label)?))
    }

    fn add_trigger(&self, trigger: Plain<'_, '_>, label: Plain<'_, '_>) -> Outcome<()> {
        let (trigger, label): (Trigger, Text) =
            (self.built(trigger, "trigger")?, self.built(label, "label")?);
        self.change_scene(|scene| Ok(scene.add_trigger(trigger, label)?))
    }

    fn remove_model(&self, id: Plain<'_, '_>) -> Outcome<()> {
        self.remove_object(id, "model", Scn::remove_model)
    }

    fn remove_fo_model(&self, id: Plain<'_, '_>) -> Outcome<()> {
        self.remove_object(id, "FO model", Scn::remove_fo_model)
    }

    fn remove_trigger(&self, id: Plain<'_, '_>) -> Outcome<()> {
        self.remove_object(id, "trigger", Scn::remove_trigger)
    }
}
