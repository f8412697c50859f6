//! For each list and string, and for each file as a whole, the sizes at which a narrow number fails.

use std::collections::BTreeMap;

use worldcodec::tree::{Path, Tree, Value};
use worldcodec::{Document, Format};

use super::bases::Bases;
use super::{Group, slug_of_field};
use crate::Case;
use crate::entropy::Entropy;
use crate::file::File;
use crate::generate::size::resize;
use crate::generate::stretch::{
    GIANT, GIANT_OF_16_BITS, LONG, count_width, stretchable, stretched,
};
use crate::generate::wide::is_as_sound;
use crate::site::each_site;

/// The longest that 609 real files have, of the lists that are longer there than in a small case.
#[rustfmt::skip]
pub(super) const LONGEST_REAL: [(&str, usize); 19] = [
    ("fragments[mesh].positions", 7961), ("fragments[mesh].triangles", 5335), ("fragments[mesh].ops", 39_747),
    ("fragments[mesh].bone_runs", 134), ("fragments[mesh].triangle_runs", 58), ("fragments[mesh].vertex_runs", 230),
    ("fragments[float_mesh].positions", 506), ("fragments[skeleton].bones", 144),
    ("fragments[skeleton].skins.meshes", 8), ("fragments[track_def].frames", 300),
    ("fragments[region].visibility_lists[].runs", 908), ("fragments[ambient_light].regions", 7611),
    ("fragments[material_palette].materials", 243), ("fragments[simple_sprite_def].frames", 36),
    ("fragments[color_track_def].frames[].colors", 2680), ("fragments[vertex_animation].frames", 61),
    ("fragments[vertex_animation].frames[].positions", 158),
    ("fragments[polyhedron_def].vertices", 655), ("fragments[polyhedron_def].faces", 698),
];

/// A case that takes time to make. Until it is wanted, a small one of the same name stands for it.
pub(super) struct Large {
    pub(super) stand_in: Case,
    pub(super) make: Box<dyn FnOnce() -> Case>,
}

fn len_of(value: &Value<'_>) -> usize {
    value.as_list().map(|it| it.len()).or(value.as_bytes().map(<[u8]>::len)).unwrap_or(0)
}

/// The lists and strings in a file that are as long as the shortest that this module makes.
fn long_ones(document: &Document) -> Vec<String> {
    let mut names = Vec::new();
    each_site(&document.tree(), |site| {
        let long = stretchable(site).into_iter().filter(|it| len_of(&it.2) >= LONG - 1);
        names.extend(long.map(|it| format!("{}{}", site.name, it.0)));
    });
    names
}

/// The file with so many tiles, fragments or models. A larger one has all those of a smaller.
pub(super) fn grown(mut document: Document, size: usize) -> File {
    resize(&mut Entropy::Seeded(1), &mut document, size);
    document.reset_layout();
    File::of(&document)
}

impl Group {
    /// Stretches a list with which others grow, which then need no giant of their own.
    pub(super) fn leading_size(&mut self, name: &str, document: &Document) {
        let mut found = None;
        each_site(&document.tree(), |site| {
            found =
                found.take().or((site.name == name).then(|| (site.path.into(), count_width(site))))
        });
        found.iter().for_each(|(path, width)| {
            self.list(&format!("{name} and others"), document, path, *width)
        });
    }

    pub(super) fn sizes(&mut self, bases: &Bases) {
        let mut lists = BTreeMap::<String, (_, &Document, Path, u32)>::new();
        bases.each_site(|base, site| {
            for (suffix, path, value) in stretchable(site).into_iter().filter(|_| !base.flaws[0]) {
                let mut item_size = 0;
                let item = value
                    .as_list()
                    .filter(|_| !site.field.ty().is_numeric())
                    .and_then(|it| it.get(0));
                item.iter().for_each(|it| it.walk(|_, _| item_size += 1));
                let (rank, name) = ((base.flaws, item_size), format!("{}{suffix}", site.name));
                if lists.get(&name).is_none_or(|(best, ..)| rank < *best) {
                    lists.insert(name, (rank, &base.document, path, count_width(site)));
                }
            }
        });
        // A list of these is that of the file as a whole.
        for (name, (_, document, path, width)) in
            lists.iter().filter(|it| !["fragments", "sections"].contains(&&**it.0))
        {
            self.list(name, document, path, *width);
        }
    }

    fn list(&mut self, name: &str, base: &Document, path: &Path, width: u32) {
        let is_long = |it: &Document| long_ones(it).iter().any(|own| name.starts_with(own));
        let Some(long) =
            stretched(base, path, LONG).filter(|it| is_as_sound(base, it) && is_long(it))
        else {
            return;
        };
        let case = |group: &Self, variant: &str, len: usize, document: &Document| {
            let (case, purpose) = (
                format!("size/{}/{variant}", slug_of_field(name)),
                format!("{name} has a length of {len}."),
            );
            group.case(&case, purpose, File::of(document)).about(format!("long {name}"))
        };
        let maker = |len| {
            let (base, path) = (base.clone(), path.clone());
            move || File::of(&stretched(&base, &path, len).expect("a shorter one was made"))
        };
        self.cases.push(case(self, "300", LONG, &long).beyond_real_files());
        if let Some(&(_, len)) = LONGEST_REAL.iter().find(|it| it.0 == name) {
            self.later(case(self, "largest-real", len, &long), maker(len));
        }
        if !self.giants.contains(name) {
            let len = match width {
                16 => GIANT_OF_16_BITS,
                // A run names its bone or its slot once, in 16 bits.
                _ if name.ends_with("_runs") => 1 << 16,
                _ => GIANT,
            };
            self.later(case(self, "giant", len, &long).beyond_real_files(), maker(len));
            self.giants.extend(
                long_ones(&long)
                    .into_iter()
                    .filter(|it| width == 32 || it.split('.').next() == name.split('.').next()),
            );
        }
    }

    /// Adds a case that is graded as `stand_in` is, but reads another file.
    pub(super) fn later(&mut self, mut stand_in: Case, make: impl FnOnce() -> File + 'static) {
        stand_in.notes.giant = stand_in.name.ends_with("/giant");
        let like = stand_in.clone();
        self.large.push(Large { stand_in, make: Box::new(move || like.on(make())) });
    }

    /// Reads and edits a file of so many tiles, fragments or models. `questions` makes the cases of
    /// any file, each of which is asked of the large one.
    pub(super) fn sized(
        &mut self,
        what: &str,
        base: &Document,
        (variant, size): (&str, usize),
        questions: &[Case],
    ) {
        let purpose = format!("A file of {size} {what}.");
        let reading = self.case("read", "", File::of(base));
        for question in [&reading].into_iter().chain(questions) {
            let job = question.name.rsplit('/').next().unwrap_or_default();
            let name = self.name(&format!("size/{}/{job}/{variant}", super::slug(what)));
            let purpose = format!("{purpose} {}", question.purpose).trim_end().into();
            let case = Case { name, purpose, ..question.clone() }.about(format!("many {what}"));
            let is_real = variant != "giant" && self.format != Format::Scn;
            let base = base.clone();
            self.later(if is_real { case } else { case.beyond_real_files() }, move || {
                grown(base, size)
            });
        }
    }
}
