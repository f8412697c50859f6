//! The view of a fragment.

use std::sync::LazyLock;

use crate::Result;
use crate::tree::implement::*;
use crate::tree::tagged;
use crate::wld::spelling::{OddPadding, Padding};
use crate::wld::{Body, Fragment, FragmentId};

/// That of a fragment which is not in a file yet.
pub(super) const NO_ID: FragmentId = FragmentId(0);

const PADDING: Field = Field::optional("padding", OddPadding::TYPE);

static FRAGMENTS: LazyLock<Vec<Schema>> = LazyLock::new(|| schemas(Body::RECORDS));

/// That of a fragment with each of these bodies.
pub(super) fn schemas(bodies: &[(&'static str, &'static Type)]) -> Vec<Schema> {
    tagged::schemas(bodies, &[Field::optional("id", &Type::Id), tagged::TYPE], PADDING)
}

impl Fields for Fragment {
    fn schema(&self) -> &'static Schema {
        &FRAGMENTS[self.body.ordinal()]
    }

    fn field(&self, index: usize) -> Value<'_> {
        match index {
            0 => (self.id != NO_ID).then_some(self.id.0).into(),
            1 => self.body.type_name().into(),
            _ => tagged::body_field(self, self.body.fields(), index - 2, &self.padding),
        }
    }
}

impl Node for Fragment {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }

    fn forget_spelling(&mut self) {
        self.body.node_mut().forget_spelling();
        self.padding = Padding::default();
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        self.body.node_mut().part_mut(steps)
    }
}

impl Typed for Fragment {
    const TYPE: &'static Type = &Type::Union(|| &FRAGMENTS);

    fn build(value: &Value<'_>) -> Result<Self> {
        around(Body::build(value)?, value)
    }
}

/// Gives `body` the id and the padding that `value` has.
#[inline]
pub(super) fn around(body: Body, value: &Value<'_>) -> Result<Fragment> {
    let (fields, mut padding) = (&mut Builder::of(value)?, Padding::default());
    let id = fields.optional_with("id", build_id)?.map_or(NO_ID, FragmentId);
    fields.layout(|layout| layout.respell(PADDING.name, &mut padding))?;
    Ok(Fragment { id, body, padding })
}

pub(super) fn build_id(value: &Value<'_>) -> Result<u32> {
    let id = value.as_integer().filter(|id| (1..=Type::MAX_ID).contains(id));
    id.map(|id| id as u32).ok_or_else(|| value.is_not(&Type::Id))
}

impl Node for Padding {
    fn view(&self) -> Value<'_> {
        Value::Absent
    }

    fn spelling(&self) -> Value<'_> {
        self.0.as_deref().map_or(Value::Absent, OddPadding::view)
    }

    fn respell(&mut self, spelling: &Value<'_>) -> Result<()> {
        OddPadding::build(spelling).map(|odd| self.0 = Some(odd.into()))
    }
}
