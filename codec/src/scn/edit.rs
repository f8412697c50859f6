//! Making a scene, and adding and removing its objects.
//!
//! No edit ever changes an id: save games and scripts refer to models and triggers by theirs.

use super::records::*;
use super::{Body, Scn, Section};
use crate::core::error::{Result, error};
use crate::{Text, Vec3};

/// A record that has an id of its own and a label in `[Scene]`.
pub(super) trait Object: Sized {
    type Section: Default + Into<Body> + 'static;
    const KIND: LabelKind;

    fn id(&self) -> u32;
    fn records(section: &Self::Section) -> &[Self];
    fn records_mut(section: &mut Self::Section) -> &mut Vec<Self>;
}

macro_rules! objects {
    ($($record:ident in $section:ident as $kind:ident;)*) => {$(
        impl Object for $record {
            type Section = $section;
            const KIND: LabelKind = LabelKind::$kind;

            fn id(&self) -> u32 {
                self.id
            }

            fn records(section: &$section) -> &[Self] {
                &section.records
            }

            fn records_mut(section: &mut $section) -> &mut Vec<Self> {
                &mut section.records
            }
        }
    )*};
}

objects! {
    FoModel in FoModels as FO_MODEL;
    Model in Models as MODEL;
    Trigger in Triggers as TRIGGER;
}

impl Scn {
    /// An empty scene with the sections that the game's editor writes, in its order.
    pub fn new() -> Self {
        let misc = Misc {
            world_dir: r"..\Resources\Worlds\".into(),
            texture_dir: r"..\Resources\Textures\Worlds\".into(),
            ..Misc::default()
        };
        let sections = vec![
            Section::new(Version::default()),
            Section::new(misc),
            Section::new(Backdrop::default()),
            Section::new(Lights::default()),
            Section::new(FoModels::default()),
            Section::new(Models::default()),
            Section::new(DynamicModels::default()),
            Section::new(Triggers::default()),
            Section::new(Samples3d::default()),
            Section::new(Samples2d::default()),
            Section::new(AmbientSound::default()),
            Section::new(Music::default()),
            Section::new(EffectsV2::default()),
            Section::new(Labels::default()),
            Section::new(VertexModifiers::default()),
            Section::new(Behaviours::default()),
            Section::new(Dataset { unknown4: Some(false.into()), ..Dataset::default() }),
            Section::new(SceneOrigin::default()),
            Section::new(TextureProperties::default()),
            Section::new(WaypointSystem {
                version: 6,
                unknown: Some([0; 6]),
                ..WaypointSystem::default()
            }),
        ];
        Self { sections, trailing: Vec::new() }
    }

    /// The index of the section that holds a `T`. Of repeats it is the last, as in zzio.
    pub(super) fn position<T: Into<Body> + 'static>(&self) -> Option<usize> {
        self.sections.iter().rposition(|section| section.body.get::<T>().is_some())
    }

    /// A section's record. If the section repeats, the last one counts, as in zzio.
    pub fn get<T: Into<Body> + 'static>(&self) -> Option<&T> {
        self.sections[self.position::<T>()?].body.get()
    }

    /// A section's record, to change.
    pub fn get_mut<T: Into<Body> + 'static>(&mut self) -> Option<&mut T> {
        let index = self.position::<T>()?;
        self.sections[index].body.get_mut()
    }

    /// A section's record, to change. A missing section is added at its place in the editor's order.
    pub fn get_or_insert<T: Default + Into<Body> + 'static>(&mut self) -> &mut T {
        if self.position::<T>().is_none() {
            let section = Section::new(T::default());
            let before =
                self.sections.iter().rposition(|other| other.body.rank() < section.body.rank());
            self.sections.insert(before.map_or(0, |index| index + 1), section);
        }
        self.get_mut().expect("the section is there by now")
    }

    /// An id above that of every object of this kind, and of every label and behaviour that names
    /// one. `None` if the highest possible id is taken.
    pub fn next_id(&self, kind: LabelKind) -> Option<u32> {
        fn highest<T: Object>(scene: &Scn, kind: LabelKind) -> Option<u32> {
            scene.objects::<T>().iter().map(T::id).max().filter(|_| kind == T::KIND)
        }
        let labels = self.get::<Labels>().into_iter().flat_map(|labels| &labels.records);
        let behaviours = self.get::<Behaviours>().into_iter().flat_map(|list| &list.records);
        let named = [
            labels.filter(|label| label.kind == kind).map(|label| label.id).max(),
            behaviours.map(|it| it.model_id).max().filter(|_| kind == LabelKind::MODEL),
            highest::<FoModel>(self, kind),
            highest::<Model>(self, kind),
            highest::<Trigger>(self, kind),
        ];
        named.into_iter().flatten().max().unwrap_or(0).checked_add(1)
    }

    /// Adds a model with its label in `[Scene]`, and its behaviour if it has one.
    ///
    /// # Errors
    ///
    /// If another model has its id. [`next_id`](Self::next_id) gives a free one.
    pub fn add_model(
        &mut self,
        model: Model,
        label: impl Into<Text>,
        behaviour: Option<BehaviourKind>,
    ) -> Result<()> {
        let model_id = model.id;
        self.add(model, label.into())?;
        self.remove_behaviours(model_id);
        if let Some(kind) = behaviour {
            self.get_or_insert::<Behaviours>().records.push(Behaviour { kind, model_id });
        }
        Ok(())
    }

    /// Removes a model with its label and its behaviour.
    pub fn remove_model(&mut self, id: u32) -> Option<Model> {
        let model = self.remove(id)?;
        if !self.has::<Model>(id) {
            self.remove_behaviours(id);
        }
        Some(model)
    }

    /// Adds a decoration with its label. It fails if another has its id.
    pub fn add_fo_model(&mut self, model: FoModel, label: impl Into<Text>) -> Result<()> {
        self.add(model, label.into())
    }

    /// Removes a decoration with its label.
    pub fn remove_fo_model(&mut self, id: u32) -> Option<FoModel> {
        self.remove(id)
    }

    /// Adds a trigger with its label. It fails if another has its id.
    pub fn add_trigger(&mut self, trigger: Trigger, label: impl Into<Text>) -> Result<()> {
        self.add(trigger, label.into())
    }

    /// Removes a trigger with its label.
    pub fn remove_trigger(&mut self, id: u32) -> Option<Trigger> {
        self.remove(id)
    }

    pub(super) fn objects<T: Object>(&self) -> &[T] {
        self.get().map_or(&[], T::records)
    }

    fn has<T: Object>(&self, id: u32) -> bool {
        self.objects::<T>().iter().any(|object| object.id() == id)
    }

    fn add<T: Object>(&mut self, object: T, label: Text) -> Result<()> {
        let (id, kind) = (object.id(), T::KIND);
        if self.has::<T>(id) {
            return Err(error!(Refused, "there is already a {kind:?} with id {id}"));
        }
        T::records_mut(self.get_or_insert()).push(object);
        // A label that was left behind by another tool would now be a second one.
        self.remove_labels(kind, id);
        self.get_or_insert::<Labels>().records.push(Label { label, id, kind });
        Ok(())
    }

    fn remove<T: Object>(&mut self, id: u32) -> Option<T> {
        let records = T::records_mut(self.get_mut()?);
        let object = records.remove(records.iter().position(|object| object.id() == id)?);
        if !self.has::<T>(id) {
            self.remove_labels(T::KIND, id);
        }
        Some(object)
    }

    fn remove_labels(&mut self, kind: LabelKind, id: u32) {
        if let Some(labels) = self.get_mut::<Labels>() {
            labels.records.retain(|label| (label.kind, label.id) != (kind, id));
        }
    }

    fn remove_behaviours(&mut self, model_id: u32) {
        if let Some(behaviours) = self.get_mut::<Behaviours>() {
            behaviours.records.retain(|behaviour| behaviour.model_id != model_id);
        }
    }
}

impl Trigger {
    /// A trigger with no extent that faces along z.
    pub fn point(id: u32, kind: TriggerKind, position: Vec3) -> Self {
        Self {
            id,
            kind,
            position,
            shape: TriggerShape::POINT,
            direction: [0.0, 0.0, 1.0],
            ..Self::default()
        }
    }
}
