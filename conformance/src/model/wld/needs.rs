//! What removing fragments with their parts, and copying them to another file, should do.

use super::WldModel;
use super::graph::{Link, Part, Target};
use super::layout::SlotKind;
use crate::model::Prediction;

const TRACK: u32 = 0x13;
const ACTOR_DEF: u32 = 0x14;
const MESH: u32 = 0x36;
/// The types that a file may have twice under one name, if the two are alike.
const TEXTURES: [u32; 7] = [0x03, 0x04, 0x05, 0x30, 0x31, 0x26, 0x34];

/// These are for a model that no edit has changed, so an id is a position plus 1.
impl WldModel {
    pub(crate) fn remove_with_parts(&mut self, ids: &[u32]) -> Option<()> {
        let (asked, needs) = (self.marked(ids)?, self.needs());
        let candidates = spread(&needs, asked.clone(), |_| true);
        let stays = spread(&needs, candidates.iter().map(|it| !it).collect(), |at| !asked[at]);
        let those = |staying| self.parts.iter().zip(&stays).filter(move |(_, it)| **it == staying);
        let (staying, going) = (|| those(true).map(|it| it.0), || those(false).map(|it| it.0));
        let is_orphaned = |part: &Part| {
            part.name().is_some_and(|name| {
                staying().all(|other| other.name() != Some(name))
                    && staying().any(|other| self.may_hide(other, name))
            })
        };
        let renumbers = !stays.is_sorted_by(|earlier, later| earlier >= later);
        let is_refused = staying().flat_map(|part| self.followed(part)).any(|at| !stays[at])
            || (renumbers && staying().any(|part| part.opaque.is_some()))
            || going().any(|part| part.is_region || is_orphaned(part));
        (!is_refused).then(|| self.parts.retain(|part| stays[part.id as usize - 1]))
    }

    /// `plain` is the source without its spelling, if that can be written. Whether two textures or
    /// tracks of one name are alike is not modelled, so `was_made` settles that.
    pub(crate) fn copy(
        &mut self,
        (source, plain): (&Self, Option<&Self>),
        ids: &[u32],
        was_made: bool,
    ) -> Prediction {
        let Some(asked) = source.marked(ids) else { return Prediction::Refused };
        let used = Vec::from_iter(source.parts.iter().flat_map(|it| source.followed(it)));
        let key = |it: &Part| Some((it.type_id(), capitals(it)?));
        let clashes =
            |part: &Part| key(part).is_some() && self.parts.iter().any(|it| key(it) == key(part));
        let is_shared = |at: usize| {
            let part = &source.parts[at];
            was_made && part.type_id() == TRACK && !used.contains(&at) && clashes(part)
        };
        let wanted = spread(&source.needs(), asked, |at| !is_shared(at));
        let originals: Vec<_> =
            source.parts.iter().filter(|it| wanted[it.id as usize - 1]).collect();
        let differs_in_uvs = (source.version() >> 16 == 0x1000) != (self.version() >> 16 == 0x1000);
        let is_refused = |part: &&Part| {
            let has_regions =
                part.type_id() == 0x28 && part.rest.iter().any(|it| it.1.get(8) >= Some(&0x80));
            part.opaque.is_some()
                || part.references().any(|target| matches!(target, Target::Loose(1..)))
                || matches!(part.type_id(), 0x21 | 0x22 | 0x29 | 0x2A | 0x2B)
                || has_regions
                || (part.type_id() == MESH && differs_in_uvs)
                || (clashes(part) && !(was_made && TEXTURES.contains(&part.type_id())))
        };
        if originals.iter().any(is_refused) {
            return Prediction::Refused;
        }
        let first = self.parts.len() as u32 + 1;
        let new_id = |id| first + originals.iter().take_while(|it| it.id != id).count() as u32;
        for original in &originals {
            let links = original.links.iter().map(|link| {
                let target = match link.target {
                    Target::Fragment(id) => Target::Fragment(new_id(id)),
                    Target::Loose(_) => Target::Nothing,
                    ref other => other.clone(),
                };
                Link { target, is_new: true, ..*link }
            });
            let rest = plain.and_then(|plain| plain.parts[original.id as usize - 1].rest.clone());
            let id = new_id(original.id);
            self.parts.push(Part { id, links: links.collect(), rest, ..Part::clone(original) });
        }
        Prediction::Made
    }

    fn marked(&self, ids: &[u32]) -> Option<Vec<bool>> {
        let exists = |id: &u32| self.parts.iter().any(|part| part.id == *id);
        ids.iter().all(exists).then(|| self.parts.iter().map(|it| ids.contains(&it.id)).collect())
    }

    /// The positions that a fragment's references lead to.
    fn followed(&self, part: &Part) -> impl Iterator<Item = usize> {
        part.links.iter().filter_map(|link| match (&link.target, link.kind) {
            (Target::Fragment(id), _) => Some(*id as usize - 1),
            (Target::Named(name), SlotKind::Reference | SlotKind::Volume) => {
                let fits = |it: &Part| link.types.is_empty() || link.types.contains(&it.type_id());
                self.parts.iter().position(|it| it.name() == Some(name) && fits(it))
            }
            _ => None,
        })
    }

    /// For each fragment, those that it refers to, and those that the game finds from it by name.
    fn needs(&self) -> Vec<Vec<usize>> {
        let mut needs: Vec<Vec<_>> =
            self.parts.iter().map(|it| self.followed(it).collect()).collect();
        let used = needs.concat();
        for at in (0..self.parts.len()).filter(|at| !used.contains(at)) {
            self.owners(&self.parts[at], &used).into_iter().for_each(|owner| needs[owner].push(at));
        }
        needs
    }

    /// The fragments that find `part`, which nothing refers to, by its name.
    fn owners(&self, part: &Part, used: &[usize]) -> Vec<usize> {
        let named = |type_id, name: &[u8]| -> Vec<usize> {
            let is_it = |it: &Part| {
                it.opaque.is_none()
                    && it.type_id() == type_id
                    && capitals(it).as_deref() == Some(name)
            };
            (0..self.parts.len()).filter(|&at| is_it(&self.parts[at])).collect()
        };
        let models = |tag: &[u8]| match tag {
            [] => Vec::new(),
            _ => named(ACTOR_DEF, &[tag, b"_ACTORDEF"].concat()),
        };
        let name = capitals(part).filter(|_| part.opaque.is_none()).unwrap_or_default();
        let mut choices = Vec::new();
        match part.type_id() {
            TRACK => {
                let bones = after_code(&name);
                let exact = bones.iter().flat_map(|bone| named(TRACK, bone));
                choices.push(exact.filter(|at| used.contains(at)).collect());
                for bone in bones {
                    let mut starts = after_code(bone).into_iter().chain([bone]);
                    let rest = starts.find_map(|it| after(it, "_")).unwrap_or(bone);
                    let ends = (1..=rest.len())
                        .rev()
                        .filter(|&end| after(&rest[end - 1..], "00").is_none());
                    choices.extend(ends.map(|end| models(&rest[..end])));
                }
            }
            0x30 => choices.extend(before(&name, "AA0000", "_MDF").map(models)),
            MESH | 0x2C if let Some(tag) = before(&name, "00", "_DMSPRITEDEF") => {
                choices
                    .extend([Some(tag), tag.strip_suffix(b"HE")].into_iter().flatten().map(models));
            }
            _ => {}
        }
        choices.into_iter().find(|owners| !owners.is_empty()).unwrap_or_default()
    }
}

/// `marked`, and all that they need by way of fragments which `may_enter`.
fn spread(
    needs: &[Vec<usize>],
    mut marked: Vec<bool>,
    may_enter: impl Fn(usize) -> bool,
) -> Vec<bool> {
    loop {
        let reached =
            needs.iter().zip(&marked).filter(|(_, is)| **is).flat_map(|(needed, _)| needed);
        let new: Vec<_> = reached.copied().filter(|&at| !marked[at] && may_enter(at)).collect();
        if new.is_empty() {
            return marked;
        }
        new.into_iter().for_each(|at| marked[at] = true);
    }
}

fn capitals(part: &Part) -> Option<Vec<u8>> {
    part.name().filter(|name| !name.is_empty()).map(<[u8]>::to_ascii_uppercase)
}

/// What follows `pattern` at the start of a name. In it, `A` is any letter and `0` any digit.
fn after<'a>(name: &'a [u8], pattern: &str) -> Option<&'a [u8]> {
    let (start, rest) = name.split_at_checked(pattern.len())?;
    let fits = |(byte, wanted): (&u8, u8)| match wanted {
        b'A' => byte.is_ascii_alphabetic(),
        b'0' => byte.is_ascii_digit(),
        _ => *byte == wanted,
    };
    start.iter().zip(pattern.bytes()).all(fits).then_some(rest)
}

/// What follows an animation's code, which in a Luclin model has a letter more.
fn after_code(name: &[u8]) -> Vec<&[u8]> {
    let patterns =
        ["A00"].into_iter().chain(matches!(name.get(3), Some(b'A'..=b'H')).then_some("A00A"));
    patterns.filter_map(|pattern| after(name, pattern)).collect()
}

/// What precedes `pattern` and `ending` in a name.
fn before<'a>(name: &'a [u8], pattern: &str, ending: &str) -> Option<&'a [u8]> {
    let name = name.strip_suffix(ending.as_bytes())?;
    let (tag, rest) = name.split_at(name.len().checked_sub(pattern.len())?);
    after(rest, pattern).map(|_| tag)
}
