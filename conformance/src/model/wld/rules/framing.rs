//! The header, the pool, padding, and fragments that fit no layout.

use worldcodec::Severity::{Error, Note, Warning};

use super::World;
use crate::model::wld::graph::strings;
use crate::model::wld::layout::{Fields, Reader, fields, is_tanarus};
use crate::model::wld::{coded, types};
use crate::model::{Breaches, breach, word};

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

impl World<'_> {
    pub(super) fn framing(&self, found: &mut Breaches) {
        let (raw, version) = (self.raw, self.raw.version);
        let gravity = if version == 0x1_5501 || version >> 16 == 0x1000 { Warning } else { Error };
        breach!(
            found,
            version != 0x1_5500 && version != 0x1000_C800,
            gravity,
            "wld.version",
            "version"
        );
        breach!(found, raw.fragments.is_empty(), Note, "wld.empty-file", "fragments");
        breach!(
            found,
            !coded(&raw.pool).starts_with(&[0]),
            Error,
            "wld.pool-start",
            "layout.strings"
        );
        breach!(found, raw.pool.len() % 4 != 0, Note, "wld.alignment", "string_pool_size");

        let ([regions, largest, names], right) = (raw.loose_counts, raw.true_counts());
        let gravity = if regions < right[0] { Error } else { Warning };
        breach!(found, regions != right[0], gravity, "wld.region-count", "layout.region_count");
        breach!(
            found,
            largest < right[1],
            Note,
            "wld.max-size-too-small",
            "layout.max_fragment_size"
        );
        breach!(found, largest > right[1], Note, "wld.max-size", "layout.max_fragment_size");
        breach!(found, names != right[2], Note, "wld.string-count", "layout.string_count");

        let after_trailer = raw.ending.strip_prefix(&[0xFF; 4]);
        let frame =
            word(&raw.ending, 0).zip(word(&raw.ending, 4)).filter(|_| after_trailer.is_none());
        let has_more = frame.is_some_and(|(size, type_id)| {
            types::has_layout(type_id) && size as usize <= raw.ending.len() - 8
        });
        let trailing = after_trailer.unwrap_or(&raw.ending);
        breach!(found, has_more, Error, "wld.uncounted-fragment", "fragment_count");
        breach!(
            found,
            !has_more && after_trailer.is_none(),
            Note,
            "wld.missing-trailer",
            "layout.trailing"
        );
        breach!(
            found,
            !has_more && !trailing.is_empty(),
            Note,
            "wld.trailing-bytes",
            "layout.trailing"
        );

        let is_zeros =
            |(type_id, body): &(u32, Vec<u8>)| *type_id == 0 && matches!(body.len(), 0 | 4);
        let zeroed = raw.fragments.windows(2).position(|pair| pair.iter().all(is_zeros));
        breach!(found, zeroed.is_some(), Error, "wld.zeroed", "fragments[{}]", zeroed.unwrap_or(0));
        let mut paddings = vec![(None, &raw.pool[strings(raw).len()..])];
        for (index, fragment @ (type_id, body)) in raw.fragments.iter().enumerate() {
            let has_loader =
                matches!(type_id, 0x01..=0x37) && !matches!(type_id, 0x0A..=0x0D | 0x1E..=0x20);
            let is_excused = has_loader || zeroed.is_some() && is_zeros(fragment);
            breach!(found, !is_excused, Error, "wld.no-loader", "fragments[{index}]");
            breach!(found, body.len() % 4 != 0, Note, "wld.alignment", "fragments[{index}].size");
            let Fields { len, has_unknown_part, .. } =
                fields(*type_id, body, version, Reader::Manual);
            paddings.extend(len.map(|len| (Some(index), &body[len..])));
            let (gravity, rule) = match len {
                Some(_) => continue,
                _ if !types::has_layout(*type_id) && !has_loader => continue,
                _ if !types::has_layout(*type_id) => (Warning, "wld.unknown-fragment"),
                _ if has_unknown_part => (Error, "wld.read-otherwise"),
                _ if *type_id == 0x2C && (is_tanarus(body) || is_krondor(body)) => {
                    (Error, "wld.foreign-fragment")
                }
                _ => (Error, "wld.fragment-layout"),
            };
            breach!(found, true, gravity, rule, "fragments[{index}]");
        }
        for &(index, _) in paddings.iter().filter(|(_, bytes)| bytes.len() > 3 || !is_blank(bytes))
        {
            let path = index.map_or("layout.string_padding".into(), |it| {
                format!("fragments[{it}].layout.padding")
            });
            breach!(found, true, Note, "wld.padding", "{path}");
        }

        let is_whole = after_trailer.is_some() || trailing.len() < 8 || is_blank(trailing);
        let is_mere_padding = paddings.iter().all(|(_, bytes)| bytes.len() < 4 || is_blank(bytes));
        let mut opaque = self.parts.iter().filter_map(|part| part.opaque.as_ref());
        let of_header = [
            "wld.region-count",
            "wld.max-size-too-small",
            "wld.max-size",
            "wld.trailing-bytes",
            "wld.missing-trailer",
        ];
        found.fixable.extend(of_header.into_iter().filter(|_| is_whole));
        found
            .fixable
            .extend(["wld.padding", "wld.file-name-end"].into_iter().filter(|_| is_mere_padding));
        found.fixable.extend(
            (is_mere_padding && opaque.all(|it| it.len() % 4 == 0)).then_some("wld.alignment"),
        );
        found.fixable.push("wld.string-count");
    }
}

/// A word, and then the record of a bitmap whose files all have names.
fn is_krondor(body: &[u8]) -> bool {
    let bitmap = body.get(4..).unwrap_or_default();
    let Fields { len, lists, .. } = fields(0x03, bitmap, 0, Reader::Manual);
    let is_named = |name: &[u8]| coded(name).first() > Some(&0);
    len.is_some_and(|len| bitmap.len() - len < 4) && lists.iter().all(|it| is_named(it.1))
}
