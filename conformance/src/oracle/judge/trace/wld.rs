//! Causes that only a WLD has, and that only its bytes show.

use worldcodec::Error;
use worldcodec::tree::{Path, Step, Tree};
use worldcodec::wld::{Body, Wld};

use super::super::locate::hex;
use super::{Charge, FaultKind, Salvage};
use crate::model::wld::RawWld;
use crate::model::word;
use crate::oracle::text::counted;

const COUNT_AT: usize = 8;
const POOL_SIZE_AT: usize = 20;
/// The most by which a pool's padding can change its size.
const MOST_SLACK: i32 = 8;

/// Mends a header that miscounts the fragments or the pool. `error` is why the output is unreadable.
pub(in crate::oracle::judge) fn salvage(
    expected: &[u8],
    output: &[u8],
    error: Option<&Error>,
) -> Option<Salvage> {
    recounted(expected, output).or_else(|| with_its_pool(output, error?))
}

fn recounted(expected: &[u8], output: &[u8]) -> Option<Salvage> {
    let (right, stated) = (word(expected, COUNT_AT)?, word(output, COUNT_AT)?);
    let mut mended = Some(output).filter(|_| stated != right)?.to_vec();
    mended[COUNT_AT..][..4].copy_from_slice(&right.to_le_bytes());
    let [ours, theirs] = [expected, &mended].map(RawWld::parse);
    let (ours, theirs) = ours.zip(theirs)?;
    let mut charge =
        Charge::new(FaultKind::Damaged, "fragment_count", "the header miscounts the fragments");
    (charge.cause.field, charge.cause.offset) =
        (Some("fragment_count".into()), Some(COUNT_AT as u64));
    let charges = vec![charge.showing(right.to_string(), stated.to_string()).fatal()];
    (theirs.ending.len() <= ours.ending.len().max(4)).then_some(Salvage { charges, mended })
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
        let charge = Charge::new(FaultKind::Damaged, "string_pool_size", message);
        let mut charge = charge.at(["layout", "string_padding"].map(Step::from).as_slice());
        (charge.cause.field, charge.cause.offset) =
            (Some("string_pool_size".into()), Some(POOL_SIZE_AT as u64));
        Some(Salvage {
            charges: vec![charge.noting(format!("check says of the output: {error}")).fatal()],
            mended,
        })
    })
}

/// Charges each fragment that is cut short, unreadable or padded otherwise, and puts ours in its
/// place, so that nothing that follows from it is charged again.
pub(in crate::oracle::judge) fn reconcile(
    ours: &Wld,
    expected: &[u8],
    theirs: &mut Wld,
    output: &[u8],
) -> Vec<Charge> {
    let (Some(old), Some(new)) = (RawWld::parse(expected), RawWld::parse(output)) else {
        return Vec::new();
    };
    let is_alike = old.fragments.iter().map(|it| it.0).eq(new.fragments.iter().map(|it| it.0));
    let (findings, mut charges) = (theirs.validate(), Vec::<Charge>::new());
    let bodies = old.fragments.iter().zip(&new.fragments).map(|((_, old), (_, new))| (old, new));
    for (index, (old, new)) in bodies.enumerate().filter(|(_, (old, new))| is_alike && old != new) {
        let (own, other) = (&ours.fragments()[index], &mut theirs.fragments_mut()[index]);
        let known = Body::TYPES.iter().find(|(type_id, _)| *type_id == own.body.tag());
        let (place, type_name) = (
            Path::default().join("fragments").join(index),
            known.map_or(own.body.type_name(), |it| it.1),
        );
        let mut add = |kind, what: &str, message: &str, path: Path| {
            let charge = Charge::new(
                kind,
                format!("fragments[]{what}"),
                format!("{place} ({type_name}) {message}"),
            );
            let charge = charge
                .narrowed(|_| format!("fragments[{type_name}]{what}"))
                .at(path)
                .showing(ending(old), ending(new));
            let finding = findings
                .iter()
                .find(|it| kind == FaultKind::Damaged && it.path.starts_with(&place.to_string()));
            if charges.iter().all(|known| known.cause.name != charge.cause.name) {
                charges.push(finding.into_iter().fold(charge, |it, finding| {
                    it.noting(format!("check says of the output: {finding}"))
                }));
            }
        };
        if own.tree() == other.tree() {
            let padding = place.join("layout").join("padding");
            let [old_padding, new_padding] = [own, &*other]
                .map(|it| it.tree().get("layout.padding.bytes").unwrap_or_default().detach());
            if old_padding != new_padding && new.len() > old.len() {
                add(
                    FaultKind::Respelt,
                    " grows",
                    &format!("gains {}", counted(new.len() - old.len(), "byte")),
                    place.clone(),
                );
            }
            if old_padding != new_padding
                && (new.len() < old.len()
                    || old.last() != new.get(old.len().wrapping_sub(1))
                    || new.len() == old.len())
            {
                add(FaultKind::Respelt, ".layout.padding", "does not keep its padding", padding);
            }
        } else if is_cut_short(old, new) {
            add(FaultKind::Damaged, " is cut short", "has lost its end", place.clone());
            *other = own.clone();
        } else if matches!(other.body, Body::Opaque(_)) && !matches!(own.body, Body::Opaque(_)) {
            add(FaultKind::Damaged, " is unreadable", "no longer fits its layout", place.clone());
            *other = own.clone();
        }
    }
    charges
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
