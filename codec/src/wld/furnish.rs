//! Adds placements and lights, in the shape that real zones have them.

use super::{Actor, FragmentId, Light, LightDef, Location, PointLight, Wld};
use crate::core::error::{Result, error};
use crate::{Name, Vec3};

const UNITS_TO_A_DEGREE: f32 = 512.0 / 360.0;

impl Wld {
    /// Places a model, which the zone's `objects.wld` is the file for. `model` is its whole name, or
    /// in any case the part before `_ACTORDEF`. It is turned by `degrees` about Z, which is up.
    ///
    /// # Errors
    ///
    /// If the name is empty, a number is not finite, or `scale` is not above 0.
    ///
    /// ```
    /// let mut objects = worldcodec::wld::Wld::new();
    /// objects.place("TENT", [40.0, -25.0, 3.0], 90.0, 1.0)?;
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn place(
        &mut self,
        model: impl AsRef<[u8]>,
        position: Vec3,
        degrees: f32,
        scale: f32,
    ) -> Result<FragmentId> {
        check(position.into_iter().chain([degrees]), ("scale", scale))?;
        let (model, capitals) = (model.as_ref(), model.as_ref().to_ascii_uppercase());
        let name = match capitals.strip_suffix(b"_ACTORDEF").unwrap_or(&capitals) {
            [] => return Err(error!(InvalidArgument, "the model needs a name")),
            _ if model.ends_with(b"_ACTORDEF") => model.to_vec(),
            tag => [tag, b"_ACTORDEF"].concat(),
        };
        let heading = degrees.rem_euclid(360.0) * UNITS_TO_A_DEGREE;
        let mut actor = Actor::default();
        (actor.definition, actor.flags) = (Name::from(&name[..]).into(), 0x2E);
        actor.location = Some(Location { position, heading, ..Location::default() });
        (actor.radius, actor.scale) = (Some(scale), Some(scale));
        Ok(self.push(actor))
    }

    /// Adds a steady light, which the zone's `lights.wld` is the file for, and gives the last of its
    /// three fragments. `color` is red, green and blue, from 0 to 1.
    ///
    /// # Errors
    ///
    /// If a number is not finite, `radius` is not above 0, or the colour is out of its range.
    ///
    /// ```
    /// let mut lights = worldcodec::wld::Wld::new();
    /// lights.add_light([40.0, -25.0, 12.0], 60.0, [1.0, 0.7, 0.3])?;
    /// # Ok::<(), worldcodec::Error>(())
    /// ```
    pub fn add_light(
        &mut self,
        position: Vec3,
        radius: f32,
        color: [f32; 3],
    ) -> Result<FragmentId> {
        check(position, ("radius", radius))?;
        if !color.iter().all(|channel| (0.0..=1.0).contains(channel)) {
            return Err(error!(InvalidArgument, "a colour's channels go from 0 to 1"));
        }
        let mut names = (self.all::<LightDef>().count()..).map(|number| format!("L{number}_LDEF"));
        let name = names.find(|name| self.find(name).is_none()).unwrap_or_default();
        let mut definition = LightDef::default();
        (definition.name, definition.flags) = (name.as_str().into(), 0x1E);
        (definition.frame_count, definition.sleep_ms) = (1, Some(200));
        (definition.levels, definition.colors) = (vec![1.0], Some(vec![color]));
        let (mut light, mut lamp) = (Light::default(), PointLight::default());
        light.definition = self.push(definition).into();
        (lamp.light, lamp.flags) = (self.push(light).into(), 0x100);
        (lamp.position, lamp.radius) = (position, radius);
        Ok(self.push(lamp))
    }
}

fn check(numbers: impl IntoIterator<Item = f32>, (name, size): (&str, f32)) -> Result<()> {
    match numbers.into_iter().chain([size]).find(|number| !number.is_finite()) {
        Some(number) => Err(error!(InvalidArgument, "{number} is not a finite number")),
        None if size <= 0.0 => Err(error!(InvalidArgument, "the {name} has to be above 0")),
        None => Ok(()),
    }
}
