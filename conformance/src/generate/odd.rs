//! Files that are spelt oddly, break rules, or are damaged.

use std::sync::OnceLock;

use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use super::{Parameters, any_expansion, boundary, specimen, valid};
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::mutation::{self, framed};
use crate::root::KnownFormat;

/// A file that decodes.
pub(super) fn document(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    parameters: Parameters,
) -> Document {
    let history = spoilt(entropy, format, parameters);
    history.iter().rev().find_map(File::decode).expect("the first of them decodes")
}

/// A file that does not decode.
pub(super) fn damaged(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    parameters: Parameters,
) -> File {
    let mut file =
        spoilt(entropy, format, parameters).pop().expect("there is the valid one at least");
    for _ in 0..4 {
        if file.decode().is_none() {
            return file;
        }
        mutation::damage(entropy, &mut file);
    }
    // No format's header is as short as this.
    file.bytes.truncate(9);
    file
}

/// A valid file, and what a few changes make of it, one after the other.
fn spoilt(entropy: &mut Entropy<'_, '_>, format: Format, parameters: Parameters) -> Vec<File> {
    entropy.split(48, |for_changes, for_file| {
        let mut history = vec![match for_changes.one_in(3) && parameters.size.is_none() {
            true => kept_specimen(
                format,
                parameters.expansion.unwrap_or_else(|| any_expansion(for_file)),
            )
            .clone(),
            false => File::of(&valid::in_any_layout(for_file, format, parameters)),
        }];
        for _ in 0..=for_changes.below(5) {
            let file = &history[history.len() - 1];
            let changed = if file.expansion.is_some() && for_changes.one_in(8) {
                // To an earlier client, the newer chunks are unknown ones.
                let expansion = Some(any_expansion(for_changes));
                Some(File { expansion, ..file.clone() }).filter(|_| parameters.expansion.is_none())
            } else if for_changes.one_in(3) {
                // Many have no place in a small file.
                let (all, first) = (mutation::all(format), for_changes.bits() as usize);
                (first..first + 4).find_map(|at| Some(all[at % all.len()].apply(file)?.0))
            } else if for_changes.below(5) < 2 {
                let changed = file.decode().and_then(|it| boundary::any(for_changes, &it));
                changed.and_then(|it| File::encoded(&it).ok())
            } else {
                let entropy = &mut for_changes.fork();
                let bytes = framed::mutated(format, &file.bytes, entropy, &mut |_, _| {});
                bytes.map(|bytes| File { bytes, ..*file })
            };
            history.extend(changed);
        }
        history
    })
}

/// Every named mutation has a place in it. It is large, so it is made once.
fn kept_specimen(format: Format, expansion: Expansion) -> &'static File {
    const MAPS: usize = Expansion::ALL.len();
    static KEPT: [OnceLock<File>; MAPS + 2] = [const { OnceLock::new() }; MAPS + 2];
    let index = match KnownFormat::of(format) {
        KnownFormat::Wdl => expansion as usize,
        KnownFormat::Wld => MAPS,
        KnownFormat::Scn => MAPS + 1,
    };
    KEPT[index].get_or_init(|| File::of(&specimen(format, expansion, 1)))
}
