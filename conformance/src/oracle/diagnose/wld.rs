//! Causes that only a WLD has, and that only its bytes show.

use worldcodec::Error;
use worldcodec::tree::{Path, Step, Tree};
use worldcodec::wld::{Body, Wld};

use super::Salvage;
use super::locate::hex;
use crate::model::wld::RawWld;
use crate::model::word;
use crate::oracle::leeway::MOST_PADDING;
use crate::oracle::text::counted;
use crate::oracle::{Cause, Difference, FaultKind, Topic};

const COUNT_AT: usize = 8;
const POOL_SIZE_AT: usize = 20;
/// The most by which a pool's padding can change its size.
const MOST_SLACK: i32 = 8;

/// Mends a header that miscounts the fragments or the pool. `error` is why the output is unreadable.
pub(super) fn salvage(expected: &[u8], output: &[u8], error: Option<&Error>) -> Option<Salvage> {
    recounted(expected, output).or_else(|| with_its_pool(output, error?))
}

fn recounted(expected: &[u8], output: &[u8]) -> Option<Salvage> {
    let (right, stated) = (word(expected, COUNT_AT)?, word(output, COUNT_AT)?);
    let mut mended = Some(output).filter(|_| stated != right)?.to_vec();
    mended[COUNT_AT..][..4].copy_from_slice(&right.to_le_bytes());
    let [ours, theirs] = [expected, &mended].map(RawWld::parse);
    let (ours, theirs) = ours.zip(theirs)?;
    let mut cause = Cause::new(
        FaultKind::Damaged,
        Topic::new("fragment_count", Difference::Value),
        "the header miscounts the fragments",
    );
    (cause.field, cause.offset) = (Some("fragment_count".into()), Some(COUNT_AT as u64));
    let causes = vec![cause.showing(right.to_string(), stated.to_string()).fatal()];
    (theirs.ending.len() <= ours.ending.len().max(4)).then_some(Salvage { causes, mended })
}

fn with_its_pool(output: &[u8], error: &Error) -> Option<Salvage> {
    let stated = word(output, POOL_SIZE_AT)?;
    (1..=MOST_SLACK).flat_map(|slack| [slack, -slack]).find_map(|slack| {
        let (size, mut mended) = (stated.checked_add_signed(slack)?, output.to_vec());
        mended[POOL_SIZE_AT..][..4].copy_from_slice(&size.to_le_bytes());
        Wld::decode(&mended).ok()?;
        let message = format!(
            "the output cannot be read: its header gives the pool {stated} bytes, and it has {size}"
        );
        let cause = Cause::new(
            FaultKind::Damaged,
            Topic::new("string_pool_size", Difference::Value),
            message,
        );
        let mut cause = cause.at(["layout", "string_padding"].map(Step::from).as_slice());
        (cause.field, cause.offset) = (Some("string_pool_size".into()), Some(POOL_SIZE_AT as u64));
        Some(Salvage {
            causes: vec![cause.noting(format!("check says of the output: {error}")).fatal()],
            mended,
        })
    })
}

/// Names each fragment that is cut short, unreadable or padded otherwise, and puts ours in its
/// place, so that nothing that follows from it is named again.
pub(super) fn reconcile(
    ours: &Wld,
    expected: &[u8],
    theirs: &mut Wld,
    output: &[u8],
) -> Vec<Cause> {
    let (Some(old), Some(new)) = (RawWld::parse(expected), RawWld::parse(output)) else {
        return Vec::new();
    };
    let is_alike = old.fragments.iter().map(|it| it.0).eq(new.fragments.iter().map(|it| it.0));
    let (findings, mut causes) = (theirs.validate(), Vec::<Cause>::new());
    let is_right = |raw: &RawWld| raw.loose_counts[1] == raw.true_counts()[1];
    if old.loose_counts[1] != new.loose_counts[1] && !(is_right(&old) && is_right(&new)) {
        let (topic, message) = (
            Topic::new("layout.max_fragment_size", Difference::Value),
            "the header gives another size for the largest fragment",
        );
        let [expected, got] = [&old, &new].map(|it| {
            format!("{}, where the largest has {}", it.loose_counts[1], it.true_counts()[1])
        });
        causes.push(
            Cause::new(FaultKind::Respelt, topic, message).showing(expected, got).at([
                "layout",
                "max_fragment_size",
            ]
            .map(Step::from)
            .as_slice()),
        );
    }
    let bodies = old.fragments.iter().zip(&new.fragments).map(|((_, old), (_, new))| (old, new));
    for (index, (old, new)) in bodies.enumerate().filter(|(_, (old, new))| is_alike && old != new) {
        let (own, other) = (&ours.fragments()[index], &mut theirs.fragments_mut()[index]);
        let known = Body::TYPES.iter().find(|(type_id, _)| *type_id == own.body.tag());
        let (place, type_name) = (
            Path::default().join("fragments").join(index),
            known.map_or(own.body.type_name(), |it| it.1),
        );
        if matches!(own.body, Body::Opaque(_)) && known.is_some() {
            let message = format!(
                "{place} ({type_name}) does not fit its layout, and was written anew as if it did"
            );
            let cause = Cause::new(FaultKind::Accepted, Topic::of("wld.fragment-layout"), message)
                .among("bad files");
            causes.push(cause.showing(ending(old), ending(new)).at(place));
            *other = own.clone();
            continue;
        }
        let mut add = |kind, difference, message: &str, path: Path| {
            let part = if difference == Difference::Value { ".layout.padding" } else { "" };
            let topic = Topic::new(format!("fragments[]{part}"), difference);
            let cause = Cause::new(kind, topic, format!("{place} ({type_name}) {message}"))
                .narrowed_to(format!("fragments[{type_name}]{part}"))
                .at(path)
                .showing(ending(old), ending(new));
            let finding = findings
                .iter()
                .find(|it| kind == FaultKind::Damaged && it.path.starts_with(&place.to_string()));
            if causes.iter().all(|known| known.topic != cause.topic) {
                causes.push(finding.into_iter().fold(cause, |it, finding| {
                    it.noting(format!("check says of the output: {finding}"))
                }));
            }
        };
        let [was, is] = [own, &*other]
            .map(|it| it.tree().get("layout.padding.bytes").unwrap_or_default().detach());
        // Where a value differs too, the padding counts only if the fields take the room that they did.
        let fields = is.as_list().map(|padding| new.len() - padding.len());
        let has_same_fields = fields.is_some_and(|len| (len..len + 4).contains(&old.len()));
        if own.tree() == other.tree() || has_same_fields {
            if was != is && new.len() > old.len() {
                let gains = format!("gains {}", counted(new.len() - old.len(), "byte"));
                let kind = if new.len() > old.len() + MOST_PADDING {
                    FaultKind::Damaged
                } else {
                    FaultKind::Respelt
                };
                add(kind, Difference::Grown, &gains, place.clone());
            }
            let starts_as_it_did =
                fields.is_none_or(|len| new[len..].starts_with(old.get(len..).unwrap_or_default()));
            if was != is && (new.len() <= old.len() || !starts_as_it_did) {
                let padding = place.join("layout").join("padding");
                add(FaultKind::Respelt, Difference::Value, "does not keep its padding", padding);
            }
        } else if is_cut_short(old, new) {
            add(FaultKind::Damaged, Difference::Cut, "has lost its end", place.clone());
            *other = own.clone();
        } else if matches!(other.body, Body::Opaque(_)) && !matches!(own.body, Body::Opaque(_)) {
            add(
                FaultKind::Damaged,
                Difference::Unreadable,
                "no longer fits its layout",
                place.clone(),
            );
            *other = own.clone();
        }
    }
    causes
}

/// The name, which another pool spells otherwise, and any new padding are left aside.
fn is_cut_short(old: &[u8], new: &[u8]) -> bool {
    let fields = new.get(4..new.len().saturating_sub(3)).unwrap_or_default();
    new.len() < old.len() && old.get(4..).is_some_and(|old| old.starts_with(fields))
}

fn ending(body: &[u8]) -> String {
    format!(
        "{}, ending in {}",
        counted(body.len(), "byte"),
        hex(&body[body.len().saturating_sub(8)..])
    )
}
