//! What `fix` mends in a WLD. All of it is spelling, and no name or fragment changes its number.

use super::spelling::{FRAME_LEN, Padding};
use super::{Body, FileName, Wld, rules};
use crate::Rule;
use crate::fix::Repair;

pub(super) const REPAIRS: &[Repair<Wld>] = &[
    Repair {
        rule: rules::REGION_COUNT,
        action: "wrote the number of regions into the header",
        is_safe: has_every_fragment,
        apply: |wld| wld.spelling.region_count = None,
    },
    largest_size(rules::MAX_SIZE_TOO_SMALL),
    largest_size(rules::MAX_SIZE),
    Repair {
        rule: rules::STRING_COUNT,
        action: "wrote the number of strings into the header",
        is_safe: |_| true,
        apply: |wld| wld.spelling.string_count = None,
    },
    Repair {
        rule: rules::ALIGNMENT,
        action: "padded to a multiple of 4",
        // An opaque fragment's padding cannot be told from its data.
        is_safe: |wld| {
            is_mere_padding(wld) && wld.opaque_fragments().all(|(_, it)| it.size() % 4 == 0)
        },
        apply: pad_anew,
    },
    Repair {
        rule: rules::PADDING,
        action: "padded with at most 3 zeros",
        is_safe: is_mere_padding,
        apply: pad_anew,
    },
    Repair {
        rule: rules::FILE_NAME_END,
        action: "ended each file name with a NUL",
        // A fragment whose size changes is padded anew.
        is_safe: |wld| {
            is_mere_padding(wld)
                && file_names(&mut wld.clone()).all(|it| it.text.len() < u16::MAX.into())
        },
        apply: |wld| file_names(wld).filter(|it| it.lacks_nul()).for_each(|it| it.ending = None),
    },
    Repair {
        rule: rules::TRAILING_BYTES,
        action: "removed the bytes after the last fragment",
        is_safe: has_every_fragment,
        apply: |wld| wld.spelling.trailing.clear(),
    },
    Repair {
        rule: rules::MISSING_TRAILER,
        action: "added the trailer",
        is_safe: has_every_fragment,
        apply: |wld| wld.spelling.has_trailer = true,
    },
];

const fn largest_size(rule: &'static Rule) -> Repair<Wld> {
    Repair {
        rule,
        action: "wrote the size of the largest fragment into the header",
        is_safe: has_every_fragment,
        apply: |wld| wld.spelling.max_fragment_size = None,
    }
}

/// If the header counts too few fragments, the others follow where the trailer should be, and its
/// other counts may well be right.
fn has_every_fragment(wld: &Wld) -> bool {
    wld.spelling.has_trailer || could_hold_nothing(&wld.spelling.trailing, FRAME_LEN)
}

/// A word or more that is not zero may be a field that no source knows, or a name without its NUL.
fn is_mere_padding(wld: &Wld) -> bool {
    let of_fragments = wld.fragments.iter().filter_map(|it| Some(&it.padding.0.as_ref()?.bytes));
    of_fragments.chain(&wld.spelling.string_padding).all(|bytes| could_hold_nothing(bytes, 4))
}

fn could_hold_nothing(bytes: &[u8], least_len: usize) -> bool {
    bytes.len() < least_len || bytes.iter().all(|&byte| byte == 0)
}

fn pad_anew(wld: &mut Wld) {
    wld.spelling.string_padding = None;
    wld.fragments.iter_mut().for_each(|fragment| fragment.padding = Padding::default());
}

fn file_names(wld: &mut Wld) -> impl Iterator<Item = &mut FileName> {
    wld.fragments.iter_mut().flat_map(|fragment| match &mut fragment.body {
        Body::BitmapInfo(bitmap) => &mut bitmap.files[..],
        Body::DefaultPaletteFile(palette) => std::slice::from_mut(&mut palette.file),
        _ => &mut [],
    })
}
