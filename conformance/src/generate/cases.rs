//! Random cases for a hunt.

use worldcodec::tree::Tree;
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Evidence, Format};

use super::stretch::{GIANT, GIANT_OF_16_BITS, LONG, stretchable, stretched};
use super::wide::{Widening, is_as_sound};
use super::{Parameters, edits, mutation, ordinary, size, specimen, valid};
use crate::case::{ABSURD, Case, Task};
use crate::entropy::Entropy;
use crate::file::File;
use crate::site::{each_site, width};

/// A good file to read or to edit, or an ordinary one with one thing wide, long, odd or damaged.
pub(crate) fn case(format: Format, expansion: Option<Expansion>, seed: u64) -> Case {
    let mut case = of_any_size(format, expansion, seed);
    case.notes.giant = case.input.len() > 400_000;
    case
}

fn of_any_size(format: Format, expansion: Option<Expansion>, seed: u64) -> Case {
    let entropy = &mut Entropy::Seeded(seed);
    let name = |kind: &str| format!("{format}/random/{kind}/{seed}");
    let kind = entropy.below(12);
    let make = if kind < 3 { valid::document } else { ordinary::document };
    let mut document = make(entropy, format, Parameters::new().expansion(expansion));
    let fuller = || specimen(format, expansion.unwrap_or(Expansion::Wotlk), seed);
    let reading = |kind, purpose: &str, file| Case::reading(name(kind), purpose, format, file);
    if (8..=10).contains(&kind) && entropy.one_in(2) {
        document = fuller();
    }
    let mut file = File::of(&document);
    match kind {
        0 | 11 => {
            if kind == 11 {
                let size = any_size(entropy, format);
                size::resize(entropy, &mut document, size);
            }
            let (edit, file) = (vec![edits::of_an_item(entropy, &document)], File::of(&document));
            if kind == 11 && entropy.one_in(2) {
                return reading("large", "A random large file.", file).beyond_real_files();
            }
            let case = Case::editing(name("edit"), "A random edit.", format, file, edit);
            // Which of the edits at the edge have to be refused is our own choice.
            let is_refused = matches!(case.task, Task::Edit { expected: None, .. });
            Case { evidence: if is_refused { Evidence::Inference } else { case.evidence }, ..case }
        }
        1..=3 => reading("valid", "A random valid file.", file),
        4..=6 => {
            let mutation = &mutation::all(format)[entropy.below(mutation::all(format).len())];
            let odd = mutation.apply(&file).or_else(|| mutation.apply(&File::of(&fuller())));
            reading("odd", mutation.purpose, odd.map_or(file, |it| it.0)).about(mutation.subject())
        }
        7 => {
            mutation::damage(entropy, &mut file);
            reading("damaged", "A random file that is cut short or has a wrong count.", file)
                .about(ABSURD)
        }
        _ => match if kind == 10 { long } else { wide }(entropy, &document) {
            Some((field, file)) => {
                let purpose = format!("A random file whose {field} is beyond those of real files.");
                reading("wide", &purpose, file).about(field).beyond_real_files()
            }
            None => reading("valid", "A random valid file.", file),
        },
    }
}

/// The largest are rare, as they take as long as a thousand others.
fn any_size(entropy: &mut Entropy<'_, '_>, format: Format) -> usize {
    let sizes = if format == Format::Wdl { [50, 257, 4096] } else { [130, LONG, GIANT] };
    sizes[if entropy.one_in(50) { 2 } else { entropy.below(2) }]
}

fn wide(entropy: &mut Entropy<'_, '_>, document: &Document) -> Option<(String, File)> {
    let mut names = Vec::new();
    each_site(&document.tree(), |it| {
        names.extend(width(it.field.ty()).map(|_| it.name.to_owned()))
    });
    let name = entropy.pick(&names)?;
    let changed = Widening::of(document, name)?.with(entropy.bits(), entropy.one_in(4));
    Some((name.clone(), File::encoded(&changed).ok()?))
}

fn long(entropy: &mut Entropy<'_, '_>, document: &Document) -> Option<(String, File)> {
    let mut lists = Vec::new();
    each_site(&document.tree(), |site| {
        lists
            .extend(stretchable(site).into_iter().map(|(_, path, _)| (site.name.to_owned(), path)));
    });
    let (name, path) = entropy.pick(&lists)?;
    let giant = [GIANT_OF_16_BITS, GIANT][entropy.below(2)];
    let len = if entropy.one_in(50) && path.len() > 2 { giant } else { 120 + entropy.below(LONG) };
    let changed = stretched(document, path, len).filter(|it| is_as_sound(document, it))?;
    Some((name.clone(), File::encoded(&changed).ok()?))
}
