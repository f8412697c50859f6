//! Whether a fragment that is copied is like its namesake in the target.

use worldcodec::tree::{Reference, Value};

use crate::model::fields::Fields;

/// The types that a file may have twice under one name, each of which may lead to those before it.
const TEXTURES: [&str; 7] = [
    "bitmap_info",
    "simple_sprite_def",
    "simple_sprite",
    "material",
    "material_palette",
    "blit_sprite_def",
    "particle_cloud",
];

/// The fragments of the source and of the target.
pub(super) struct Sides<'a>(pub(super) [Vec<Value<'a>>; 2]);

impl Sides<'_> {
    pub(super) fn are_alike_textures(&self, pair: [usize; 2]) -> bool {
        let rank = |at: usize| TEXTURES.iter().position(|it| *it == self.0[0][at].kind());
        let leads_down =
            |next: [usize; 2]| rank(next[0]) < rank(pair[0]) && self.are_alike_textures(next);
        rank(pair[0]).is_some() && self.are_alike(pair, &leads_down)
    }

    pub(super) fn are_alike_tracks(&self, pair: [usize; 2]) -> bool {
        self.are_alike(pair, &|frames| self.are_alike(frames, &|_| false))
    }

    /// `follow` judges the positions that two references lead to.
    fn are_alike(&self, pair: [usize; 2], follow: &dyn Fn([usize; 2]) -> bool) -> bool {
        let [ours, theirs] = [0, 1].map(|side| &self.0[side][pair[side]]);
        let fields =
            ours.as_record().into_iter().flat_map(|it| it.meaning()).map(|(field, _)| field.name());
        let is_same = |key| {
            self.is_same(
                [&ours.field(key), &theirs.field(key)],
                ["name", "files"].contains(&key),
                follow,
            )
        };
        ours.kind() == theirs.kind() && fields.filter(|key| *key != "id").all(is_same)
    }

    fn is_same(
        &self,
        both: [&Value<'_>; 2],
        in_any_case: bool,
        follow: &dyn Fn([usize; 2]) -> bool,
    ) -> bool {
        match both {
            [Value::Reference(Reference::Id(a)), Value::Reference(Reference::Id(b))] => {
                let position = |side: usize, id: u32| {
                    self.0[side].iter().position(|it| it.integer("id") == i64::from(id))
                };
                position(0, *a).zip(position(1, *b)).is_some_and(|pair| follow(pair.into()))
            }
            [Value::List(a), Value::List(b)] => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b.iter())
                        .all(|(a, b)| self.is_same([&a, &b], in_any_case, follow))
            }
            [a, b] => match a.as_bytes().zip(b.as_bytes()).filter(|_| in_any_case) {
                Some((a, b)) => a.eq_ignore_ascii_case(b),
                None => a == b,
            },
        }
    }
}
