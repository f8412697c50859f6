//! The JSON form of a scene.

use super::section::{ALIASES, Spelt};
use super::{Body, Boolean, Padding, Scn, Section};
use crate::core::error::Result;
use crate::core::json::{
    Extent, Json, JsonRoot, JsonValue, Object, Spelling, Writer, read_fields, write_fields,
};

impl JsonRoot for Scn {
    fn write_keys(&self, writer: &mut Writer<'_>) {
        writer.key("sections").list(false, |writer| {
            for section in &self.sections {
                writer.item().object(false, |writer| {
                    writer.key("type").string(section.body.type_name());
                    write_fields(section, writer);
                });
            }
        });
        if !self.trailing.is_empty() {
            writer
                .key("layout")
                .object(true, |writer| writer.key("trailing").value(&self.trailing));
        }
    }

    fn read_keys(object: &mut Object<'_>) -> Result<Self> {
        let read_section = |object: &mut Object<'_>| {
            let mut section = Section::new(object.required("type", Body::blank)?);
            read_fields(&mut section, object).map(|()| section)
        };
        let sections =
            object.required("sections", |json| json.list(|json| json.keys(read_section)))?;
        let trailing =
            object.optional("layout", |json| json.keys(|layout| layout.or_default("trailing")))?;
        Ok(Self { sections, trailing: trailing.unwrap_or_default() })
    }
}

/// `true` or `false`. Its spelling is its number, if that is neither 0 nor 1.
impl<T: JsonValue + Default + Copy + Into<u32> + From<bool>> JsonValue for Boolean<T> {
    fn write_json(&self, writer: &mut Writer<'_>) {
        writer.literal(self.get());
    }

    fn read_json(&mut self, json: Json<'_>) -> Result<()> {
        *self = json.value::<bool>()?.into();
        Ok(())
    }

    fn spelling(&self) -> Option<Spelling> {
        (self.0.into() > 1).then(|| Spelling::Number(self.0.into()))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let recorded = Self(json.value()?);
        // After the value is changed the number no longer applies.
        if recorded == *self {
            *self = recorded;
        }
        Ok(())
    }
}

impl<const N: usize> JsonValue for Padding<N> {
    fn extent(&self) -> Extent {
        Extent::Hidden
    }

    fn spelling(&self) -> Option<Spelling> {
        (self.0 != [0; N]).then(|| Spelling::Bytes(self.0.to_vec()))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        self.0.read_json(json)
    }
}

impl JsonValue for Spelt {
    fn extent(&self) -> Extent {
        Extent::Hidden
    }

    fn spelling(&self) -> Option<Spelling> {
        self.0.map(|&(alias, _)| Spelling::Text(alias))
    }

    fn respell(&mut self, json: Json<'_>) -> Result<()> {
        let name = json.string()?;
        let alias = ALIASES.iter().find(|(alias, _)| name == *alias);
        self.0 = Some(alias.ok_or_else(|| json.expected("another spelling of a section's name"))?);
        Ok(())
    }
}
