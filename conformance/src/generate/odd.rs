//! Files that are spelt oddly, break rules, or are damaged.

use std::sync::OnceLock;

use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};

use super::{any_expansion, specimen, valid};
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::mutation::{self, framed};
use crate::root::KnownFormat;

/// A file that decodes.
pub(super) fn document(entropy: &mut Entropy<'_, '_>, format: Format) -> Document {
    let history = spoilt(entropy, format);
    history.iter().rev().find_map(File::decode).expect("the first of them decodes")
}

/// A file that does not decode.
pub(super) fn damaged(entropy: &mut Entropy<'_, '_>, format: Format) -> File {
    let mut file = spoilt(entropy, format).pop().expect("there is the valid one at least");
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
fn spoilt(entropy: &mut Entropy<'_, '_>, format: Format) -> Vec<File> {
    entropy.split(24, |for_changes, for_file| {
        let mut history = vec![match for_changes.one_in(5) {
            true => kept_specimen(format, any_expansion(for_file)).clone(),
            false => File::of(&valid::in_any_layout(for_file, format, None)),
        }];
        for _ in 0..=for_changes.below(3) {
            let file = &history[history.len() - 1];
            let changed = if file.expansion.is_some() && for_changes.one_in(8) {
                // To an earlier client, the newer chunks are unknown ones.
                Some(File { expansion: Some(any_expansion(for_changes)), ..file.clone() })
            } else if for_changes.one_in(3) {
                let named = for_changes.pick(mutation::all(format));
                named.and_then(|it| it.apply(file)).map(|(file, _)| file)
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
