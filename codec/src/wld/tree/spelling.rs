//! The view of how a whole WLD is spelt.

use crate::Result;
use crate::core::pool::Pool;
use crate::tree::implement::*;
use crate::wld::Wld;
use crate::wld::coded::KEY;
use crate::wld::spelling::{Miscount, Spelling};

const FRAGMENT_COUNT: &Type = &Type::Integer { min: 0, max: Type::MAX_ID };

pub(super) static LAYOUT: Schema = Schema::new(
    "layout",
    &[
        Field::optional("fragments_read", FRAGMENT_COUNT),
        Field::optional("region_count", Miscount::TYPE),
        Field::optional("max_fragment_size", Miscount::TYPE),
        Field::optional("string_count", Miscount::TYPE),
        Field::optional("strings", Pool::TYPE).tall(),
        Field::optional("string_padding", Vec::<u8>::TYPE),
        Field::optional("trailer", bool::TYPE),
        Field::optional("trailing", Vec::<u8>::TYPE),
    ],
);

pub(super) fn view(wld: &Wld) -> Value<'_> {
    let spelling = &wld.spelling;
    let fields = [
        wld.read_count.filter(|_| wld.opaque_fragments().next().is_some()).into(),
        spelling.region_count.view(),
        spelling.max_fragment_size.view(),
        spelling.string_count.view(),
        if spelling.pool_is_lost { Value::Absent } else { List::of(&*spelling.strings) },
        spelling.string_padding.view(),
        (!spelling.has_trailer).then_some(false).into(),
        spelling.trailing.view().unless_empty(),
    ];
    Record::new(&LAYOUT, fields).into()
}

/// Says whether the layout has the pool.
pub(super) fn build(wld: &mut Wld, layout: &mut Builder<'_, '_>) -> Result<bool> {
    wld.read_count = layout.optional_with("fragments_read", |count| match count.as_integer() {
        Some(count @ 0..=Type::MAX_ID) => Ok(count as u32),
        _ => Err(count.is_not(FRAGMENT_COUNT)),
    })?;
    let usual = Spelling::default();
    let recorded = layout.optional_with("strings", Pool::build)?;
    let (has_pool, strings) = (recorded.is_some(), recorded.unwrap_or(usual.strings));
    let coded_nul = |index: usize| KEY[(strings.bytes().len() + index) % KEY.len()];
    wld.spelling = Spelling {
        region_count: layout.or_default("region_count")?,
        max_fragment_size: layout.or_default("max_fragment_size")?,
        string_count: layout.or_default("string_count")?,
        string_padding: layout
            .optional_with("string_padding", |rest| Pool::build_rest(rest, coded_nul))?,
        has_trailer: layout.optional_with("trailer", bool::build)?.unwrap_or(true),
        trailing: layout.or_default("trailing")?,
        strings,
        ..usual
    };
    Ok(has_pool)
}
