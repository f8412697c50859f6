//! The typed tree of a WLD.

mod fragment;
mod reference;
#[cfg(feature = "json")]
pub(super) mod schema_1;
mod spelling;

use super::{Fragment, FragmentId, Wld};
use crate::Result;
use crate::tree::implement::*;
use fragment::NO_ID;

static FILE: Schema = Schema::new("Wld", &fields(Vec::<Fragment>::TYPE));

const fn fields(fragments: &'static Type) -> [Field; 4] {
    static LAYOUT: Type = Type::Record(&spelling::LAYOUT);
    [
        Field::optional("version", u32::TYPE),
        Field::new("allow_renumbering", bool::TYPE, Presence::UnlessEmpty),
        Field::required(Wld::ITEMS, fragments),
        Field::layout(&LAYOUT),
    ]
}

/// Above any number that a file can hold. Fragments without an id are given the ones after it.
const MAX_NUMBER: u32 = i32::MAX as u32;

impl Fields for Wld {
    fn schema(&self) -> &'static Schema {
        &FILE
    }

    fn field(&self, index: usize) -> Value<'_> {
        match index {
            0 => self.version.into(),
            1 => self.allow_renumbering.into(),
            2 => self.fragments.view(),
            _ => spelling::view(self),
        }
    }
}

impl Node for Wld {
    fn view(&self) -> Value<'_> {
        Record::of(self)
    }

    fn forget_spelling(&mut self) {
        self.forget_own_spelling();
        self.fragments.forget_spelling();
    }

    fn part_mut<'s>(&mut self, steps: &'s [Step]) -> Option<(&mut dyn Part, &'s [Step])> {
        match steps {
            [Step::Field("version"), rest @ ..] => Some((&mut self.version, rest)),
            // Ids are given out by the file, so whatever may change one builds it anew.
            [Step::Field(Self::ITEMS), Step::Index(index), Step::Field(name), ..]
                if *name != "id" =>
            {
                let index = Some(*index).filter(|&index| index < self.fragments.len())?;
                Some((self.fragments.lend(index), &steps[2..]))
            }
            _ => None,
        }
    }
}

impl Typed for Wld {
    const TYPE: &'static Type = &Type::Record(&FILE);

    fn build(value: &Value<'_>) -> Result<Self> {
        Self::build_whole(value)
    }
}

impl Root for Wld {
    const SCHEMA: &'static Schema = &FILE;
    const ITEMS: &'static str = "fragments";
    type Item = Fragment;

    fn build_item(value: &Value<'_>) -> Result<Fragment> {
        Fragment::build(value)
    }

    fn assemble(fields: &mut Builder<'_, '_>, fragments: Vec<Fragment>) -> Result<Self> {
        let mut wld = Self::new();
        *wld.fragments = fragments;
        wld.version = fields.optional_with("version", u32::build)?.unwrap_or(wld.version);
        wld.allow_renumbering = fields.or_default("allow_renumbering")?;
        let mut has_pool = false;
        fields.layout(|layout| spelling::build(&mut wld, layout).map(|has| has_pool = has))?;
        if !has_pool {
            wld.note_missing_pool();
        }

        let highest = wld.fragments.iter().map(|fragment| fragment.id.0).max();
        wld.last_id = highest.max(wld.read_count).unwrap_or(0);
        // A reference to a deleted fragment must not find a new one that has been given its id.
        let first_new = wld.last_id.max(MAX_NUMBER);
        let unnumbered = wld.fragments.iter_mut().filter(|fragment| fragment.id == NO_ID);
        for (fragment, id) in unnumbered.zip(first_new + 1..) {
            (fragment.id, wld.last_id) = (FragmentId(id), id);
            wld.read_count.get_or_insert(MAX_NUMBER);
        }
        Ok(wld)
    }
}

impl PartialEq for Wld {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|wld| wld.numbering().unwrap_or_default());
        let leads_alike = |a: u32, b: u32| match (ours.number(a), theirs.number(b)) {
            (None, None) => a == b,
            (ours, theirs) => ours == theirs,
        };
        self.version == other.version
            && self.fragments.view().means(&other.fragments.view(), &leads_alike)
    }
}

impl Eq for Wld {}
