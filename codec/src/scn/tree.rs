//! The typed tree of a scene.

use std::sync::LazyLock;

use super::section::{ALIASES, Spelt};
use super::{Body, Scn, Section};
use crate::Result;
use crate::tree::implement::*;
use crate::tree::schema::mismatch;
use crate::tree::tagged;

static SCENE: Schema = Schema::new(
    "Scn",
    &[Field::required(Scn::ITEMS, Vec::<Section>::TYPE), Field::layout(&Type::Record(&LAYOUT))],
);

static LAYOUT: Schema = Schema::one_line("layout", &[Field::optional("trailing", Vec::<u8>::TYPE)]);

const SECTION_NAME: Field = Field::optional("section_name", &Type::Text);

static SECTIONS: LazyLock<Vec<Schema>> =
    LazyLock::new(|| tagged::schemas(Body::RECORDS, &[tagged::TYPE.key()], SECTION_NAME));

impl Fields for Scn {
    fn schema(&self) -> &'static Schema {
        &SCENE
    }

    fn field(&self, index: usize) -> Value<'_> {
        match index {
            0 => self.sections.view(),
            _ => odd_spellings(&LAYOUT, [self.trailing.view().unless_empty()]),
        }
    }
}

impl Node for Scn {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }

    fn forget_spelling(&mut self) {
        self.trailing.clear();
        self.sections.forget_spelling();
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        let [Step::Field(Self::ITEMS), rest @ ..] = steps else { return None };
        Some((&mut self.sections, rest))
    }
}

impl Typed for Scn {
    const TYPE: &'static Type = &Type::Record(&SCENE);

    fn build(value: &Value<'_>) -> Result<Self> {
        Self::build_whole(value)
    }
}

impl Root for Scn {
    const SCHEMA: &'static Schema = &SCENE;
    const ITEMS: &'static str = "sections";
    type Item = Section;

    fn build_item(value: &Value<'_>) -> Result<Section> {
        Section::build(value)
    }

    fn assemble(fields: &mut Builder<'_, '_>, sections: Vec<Section>) -> Result<Self> {
        let mut trailing = Vec::new();
        fields.layout(|layout| layout.or_default("trailing").map(|bytes| trailing = bytes))?;
        Ok(Self { sections, trailing })
    }
}

impl PartialEq for Scn {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl Eq for Scn {}

impl Fields for Section {
    fn schema(&self) -> &'static Schema {
        &SECTIONS[self.body.ordinal()]
    }

    fn field(&self, index: usize) -> Value<'_> {
        match index {
            0 => self.body.type_name().into(),
            _ => tagged::body_field(self, self.body.fields(), index - 1, &self.spelt),
        }
    }
}

impl Node for Section {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }

    fn forget_spelling(&mut self) {
        self.body.node_mut().forget_spelling();
        self.spelt = Spelt::default();
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        self.body.node_mut().part_mut(steps)
    }
}

impl Typed for Section {
    const TYPE: &'static Type = &Type::Union(|| &SECTIONS);

    fn build(value: &Value<'_>) -> Result<Self> {
        let mut section = Self::new(Body::build(value)?);
        Builder::of(value)?
            .layout(|layout| layout.respell(SECTION_NAME.name, &mut section.spelt))?;
        Ok(section)
    }
}

impl Node for Spelt {
    fn view(&self) -> Value<'_> {
        Value::Absent
    }

    fn spelling(&self) -> Value<'_> {
        self.0.map(|&(alias, _)| alias).into()
    }

    fn respell(&mut self, name: &Value<'_>) -> Result<()> {
        let alias = ALIASES.iter().find(|(alias, _)| name.as_bytes() == Some(alias.as_bytes()));
        let unknown = || mismatch("another spelling of a section's name", name.in_words());
        self.0 = Some(alias.ok_or_else(unknown)?);
        Ok(())
    }
}
