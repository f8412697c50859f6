//! The contracts on the header, the pool, padding and fragments that are kept as bytes.

use super::this;
use crate::Error;
use crate::core::error::error;
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plain::Plain;
use crate::core::plural::{counted, counted_as};
use crate::wld::opaque::{Reason, tail_len};
use crate::wld::spelling::{FRAME_LEN, HEADER_LEN, count_strings, is_clean};
use crate::wld::{Body, Fragment, Region, Target, Wld, coded, has_float_uvs, rules};

pub(super) fn check(wld: &Wld, encoded: Option<&[u8]>, findings: &mut Findings) {
    let spelling = &wld.spelling;
    if ![Wld::OLD_VERSION, Wld::NEW_VERSION].contains(&wld.version) {
        let is_loaded = wld.version == Wld::OLD_VERSION + 1 || has_float_uvs(wld.version);
        report!(
            findings,
            rules::VERSION.unless(is_loaded),
            path!["version"],
            "{:#010x} is not a known version",
            wld.version
        );
    }
    if wld.fragments.is_empty() {
        report!(findings, rules::EMPTY_FILE, path!["fragments"], "the file has no fragments");
    }
    let uncounted = if spelling.has_trailer { 0 } else { whole_fragments(&spelling.trailing) };
    if uncounted > 0 {
        let (counted, more) =
            (wld.fragments.len(), counted_as(uncounted, "more follows", "more follow"));
        let place = path!["fragment_count"];
        report!(
            findings,
            rules::UNCOUNTED_FRAGMENT,
            place,
            "the header counts {counted} of the fragments, but {more}"
        );
    } else if !spelling.has_trailer {
        report!(
            findings,
            rules::MISSING_TRAILER,
            path!["layout", "trailing"],
            "the trailer, FF FF FF FF, is missing"
        );
    }
    if let (len @ 1.., 0) = (spelling.trailing.len(), uncounted) {
        report!(
            findings,
            rules::TRAILING_BYTES,
            path!["layout", "trailing"],
            "{} the last fragment",
            counted_as(len, "byte follows", "bytes follow")
        );
    }
    opaque_fragments(wld, findings);
    if let Some(encoded) = encoded {
        sizes(wld, encoded, findings);
    }
}

/// How many fragments of known types `bytes` start with.
fn whole_fragments(mut bytes: &[u8]) -> usize {
    let next = || {
        let [size, type_id] = <[u32; 2]>::get(bytes.split_off(..FRAME_LEN)?);
        bytes
            .split_off(..size as usize)
            .filter(|_| Body::TYPES.iter().any(|(tag, _)| *tag == type_id))
    };
    std::iter::from_fn(next).count()
}

fn opaque_fragments(wld: &Wld, findings: &mut Findings) {
    let is_zeros = |it: &Fragment| matches!(&it.body, Body::Opaque(it) if it.type_id == 0 && it.data.is_empty());
    let zeroed = wld.fragments.array_windows().position(|[a, b]| is_zeros(a) && is_zeros(b));
    if let Some(first) = zeroed {
        let count = wld.fragments.iter().filter(|it| is_zeros(it)).count();
        report!(
            findings,
            rules::ZEROED,
            path!["fragments", first],
            "{count} fragments are nothing but zeros"
        );
    }
    for (index, fragment) in wld.fragments.iter().enumerate() {
        let (place, type_id) = (path!["fragments", index], fragment.body.tag());
        let has_loader = matches!(type_id, 0x01..=0x09 | 0x0E..=0x1D | 0x21..=0x37);
        if !(has_loader || zeroed.is_some() && is_zeros(fragment)) {
            report!(
                findings,
                rules::NO_LOADER,
                place,
                "{} is of type {type_id:#04x}, which EverQuest cannot load",
                this(fragment)
            );
        }
        let Body::Opaque(opaque) = &fragment.body else { continue };
        match opaque.reason(wld.version) {
            Reason::NoKnownLayout if !has_loader => {}
            // The only layout that is partly known is a region's, with an obstacle of an unknown kind.
            Reason::NoKnownLayout if Region::TYPE_IDS.contains(&type_id) => report!(
                findings,
                rules::READ_OTHERWISE,
                place,
                "{} has obstacles, and EverQuest reads none",
                this(fragment)
            ),
            Reason::NoKnownLayout => report!(
                findings,
                rules::UNKNOWN_FRAGMENT,
                place,
                "{}, of type {type_id:#04x}, has no known layout",
                this(fragment)
            ),
            Reason::OtherGame(what) => report!(
                findings,
                rules::FOREIGN_FRAGMENT,
                place,
                "{}, of type {type_id:#04x}, is {what}",
                this(fragment)
            ),
            Reason::Misread(what) => report!(
                findings,
                rules::MISREAD_OPAQUE,
                place,
                "{}, of type {type_id:#04x}, would be read back as {what}",
                this(fragment)
            ),
            Reason::Misfit(cause) => {
                findings.add_cause(rules::FRAGMENT_LAYOUT, &place, || -> Error {
                    error!(
                        Invalid,
                        "{} does not fit the layout of type {type_id:#04x}: {}",
                        this(fragment),
                        cause.message()
                    )
                    .within_text(cause.path())
                    .at(cause.offset().unwrap_or(0) as usize)
                })
            }
        }
    }
}

/// Whether recorded spelling still applies is settled in writing, so this looks at the result.
fn sizes(wld: &Wld, encoded: &[u8], findings: &mut Findings) {
    let [.., region_count, max_size, pool_size, string_count] = <[u32; 7]>::get(encoded);
    let (pool, mut rest) = encoded[HEADER_LEN..].split_at(pool_size as usize);

    let mut largest = 0;
    for (index, fragment) in wld.fragments.iter().enumerate() {
        let size = u32::get(&rest[..4]);
        let body;
        (body, rest) = rest[FRAME_LEN..].split_at(size as usize);
        largest = largest.max(size);
        if size % 4 != 0 {
            report!(
                findings,
                rules::ALIGNMENT,
                path!["fragments", index, "size"],
                "{} has a size of {size}",
                this(fragment)
            );
        }
        if let Some(odd) = fragment.padding.0.as_ref().filter(|odd| odd.size_mod_4 == size % 4)
            && !is_clean(&odd.bytes)
            && tail_len(fragment.body.tag(), body, wld.version) == Some(odd.bytes.len())
        {
            report!(
                findings,
                rules::PADDING,
                path!["fragments", index, "layout", "padding"],
                "{} ends in {}",
                this(fragment),
                describe(&odd.bytes)
            );
        }
    }

    let decoded = coded::toggled(pool);
    let padding = &pool[decoded.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1)..];
    if decoded.first() != Some(&0) {
        report!(
            findings,
            rules::POOL_START,
            path!["layout", "strings"],
            "the pool does not begin with NUL"
        );
    }
    if pool_size % 4 != 0 {
        report!(
            findings,
            rules::ALIGNMENT,
            path!["string_pool_size"],
            "the pool has a size of {pool_size}"
        );
    }
    if !is_clean(padding) {
        report!(
            findings,
            rules::PADDING,
            path!["layout", "string_padding"],
            "the pool ends in {}",
            describe(padding)
        );
    }

    let max_size_rule =
        if max_size < largest { rules::MAX_SIZE_TOO_SMALL } else { rules::MAX_SIZE };
    for (rule, field, stored, actual) in [
        (
            rules::REGION_COUNT.unless(region_count > wld.region_count()),
            "region_count",
            region_count,
            wld.region_count(),
        ),
        (max_size_rule.into(), "max_fragment_size", max_size, largest),
        (rules::STRING_COUNT.into(), "string_count", string_count, count_strings([&decoded, &[]])),
    ] {
        if stored != actual {
            report!(findings, rule, path!["layout", field], "is {stored}, but should be {actual}");
        }
    }
}

fn describe(padding: &[u8]) -> String {
    let is_zero = padding.iter().all(|&byte| byte == 0);
    format!("{} of {}", counted(padding.len(), "byte"), if is_zero { "zeros" } else { "garbage" })
}
