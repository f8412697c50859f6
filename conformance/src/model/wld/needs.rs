//! What removing fragments with their parts, and copying them to another file, should do.

use std::collections::BTreeSet;

use serde_json::Value;
use worldcodec::tree::Tree;
use worldcodec::wld::Wld;

use super::WldModel;
use super::graph::{Link, Part, Target};
use super::layout::SlotKind;
use super::likeness::Sides;
use crate::model::fields::Fields;
use crate::model::{Prediction, Witness};

const SKELETON: u32 = 0x10;
const TRACK: u32 = 0x13;
const ACTOR_DEF: u32 = 0x14;
const MESH: u32 = 0x36;

impl WldModel {
    pub(super) fn remove_with_parts(&mut self, ids: &[u32]) -> Option<()> {
        let (asked, needs) = (self.marked(ids)?, self.needs());
        let candidates = spread(&needs, asked.clone(), |_| true);
        let mut others = Vec::from_iter(candidates.iter().map(|it| !it));
        self.borrowed(&others)
            .into_iter()
            .filter(|&at| !asked[at])
            .for_each(|at| others[at] = true);
        let stays = spread(&needs, others, |at| !asked[at]);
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
        let mut stays = stays.iter();
        (!is_refused).then(|| self.parts.retain(|_| stays.next() == Some(&true)))
    }

    pub(super) fn copy(&mut self, source: &Value, ids: &[u32], witness: Witness<'_>) -> Prediction {
        let mut file = Wld::from_json(source.to_string()).expect("the source is a WLD");
        let model = |file: &Wld| Self::read(&file.encode().ok()?);
        // As it was read, an id is a position plus 1.
        let Some(source) = model(&file) else { return Prediction::Unknown };
        file.reset_layout();
        let (plain, sides) = (
            model(&file),
            Sides([file.tree(), witness.before.tree()].map(|it| it.items("fragments"))),
        );
        let Some(mut starts) = source.marked(ids) else { return Prediction::Refused };
        let (mut needs, asked) = (source.needs(), starts.clone());
        let key = |it: &Part| Some((it.type_id(), capitals(it)?));
        let namesake = |part: &Part| {
            self.parts.iter().position(|it| key(it).is_some() && key(it) == key(part))
        };
        // An opaque fragment of a track's type is no track, though a copy may not take its name.
        let track = |part: &Part| {
            self.parts
                .iter()
                .position(|it| it.opaque.is_none() && key(it).is_some() && key(it) == key(part))
                .filter(|_| part.type_id() == TRACK)
        };
        let borrowed = source.borrowed(&spread(&needs, starts.clone(), |_| true));
        borrowed
            .into_iter()
            .filter(|&at| track(&source.parts[at]).is_none())
            .for_each(|at| starts[at] = true);
        let shared = |at: usize| {
            track(&source.parts[at]).filter(|&it| !asked[at] && sides.are_alike_tracks([at, it]))
        };
        for (at, part) in source.parts.iter().enumerate().filter(|it| shared(it.0).is_some()) {
            needs[at].retain(|&needed| source.followed(part).all(|it| it != needed));
        }
        let mut wanted = spread(&needs, starts, |_| true);
        wanted.iter_mut().enumerate().for_each(|(at, it)| *it &= shared(at).is_none());
        let shared = Vec::from_iter((0..wanted.len()).map(|at| Some(self.parts[shared(at)?].id)));
        let clashes = |part: &Part| {
            namesake(part).is_some_and(|it| !sides.are_alike_textures([part.id as usize - 1, it]))
        };
        let other_name =
            |part: &Part| source.other_name(part, self).filter(|_| !asked[part.id as usize - 1]);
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
                || (clashes(part) && other_name(part).is_none())
        };
        if originals.iter().any(is_refused) {
            return Prediction::Refused;
        }
        let names =
            Vec::from_iter(originals.iter().map(|it| other_name(it).filter(|_| clashes(it))));
        let first = self.last_id + 1;
        self.last_id += originals.len() as u32;
        let new_id = |id: u32| {
            shared[id as usize - 1]
                .unwrap_or(first + originals.iter().take_while(|it| it.id != id).count() as u32)
        };
        for (original, mut name) in originals.iter().zip(names) {
            let links = original.links.iter().map(|link| {
                // The first link is the fragment's own name.
                let target = match link.target {
                    _ if let Some(name) = name.take() => Target::Named(name),
                    Target::Fragment(id) => Target::Fragment(new_id(id)),
                    Target::Loose(_) => Target::Nothing,
                    ref other => other.clone(),
                };
                Link { target, is_new: true, read_offset: None, ..*link }
            });
            let rest =
                plain.as_ref().and_then(|plain| plain.parts[original.id as usize - 1].rest.clone());
            let id = new_id(original.id);
            self.parts.push(Part {
                id,
                links: links.collect(),
                rest,
                was_unaligned: false,
                ..Part::clone(original)
            });
        }
        Prediction::Made
    }

    /// What a copy of `part` may be called in `target`, if nothing finds it by name.
    fn other_name(&self, part: &Part, target: &Self) -> Option<Vec<u8>> {
        let name = capitals(part)
            .filter(|_| matches!(part.type_id(), 0x03..=0x05 | 0x26 | 0x30 | 0x31 | 0x34))?;
        let is_sought = |name: &[u8]| {
            self.parts.iter().filter(|it| it.opaque.is_none()).any(|it| {
                let mut references = it.links.iter().filter(|link| link.kind != SlotKind::Name);
                it.type_id() == ACTOR_DEF && capitals(it).as_deref() == Some(name)
                    || references.any(|link| matches!(&link.target, Target::Named(own) if own.eq_ignore_ascii_case(name)))
            })
        };
        let is_a_skin =
            |tag: &[u8]| name.starts_with(b"CLK") || is_sought(&[tag, b"_ACTORDEF"].concat());
        let is_free = |new: &Vec<u8>| {
            self.parts.iter().chain(&target.parts).all(|it| capitals(it).as_ref() != Some(new))
        };
        let free =
            (2..).map(|number| [format!("{number}_").as_bytes(), &name].concat()).find(is_free);
        free.filter(|_| {
            !is_sought(&name) && !before(&name, "AA0000", "_MDF").is_some_and(is_a_skin)
        })
    }

    fn marked(&self, ids: &[u32]) -> Option<Vec<bool>> {
        let exists = |id: &u32| self.parts.iter().any(|part| part.id == *id);
        ids.iter().all(exists).then(|| self.parts.iter().map(|it| ids.contains(&it.id)).collect())
    }

    /// The positions that a fragment's references lead to.
    fn followed(&self, part: &Part) -> impl Iterator<Item = usize> {
        part.links.iter().filter_map(|link| match (&link.target, link.kind) {
            (Target::Fragment(id), _) => self.position(*id),
            (Target::Named(name), SlotKind::Reference | SlotKind::Volume) => {
                let fits = |it: &Part| link.types.is_empty() || link.types.contains(&it.type_id());
                self.parts.iter().position(|it| it.name() == Some(name) && fits(it))
            }
            _ => None,
        })
    }

    /// For each fragment, whether a reference leads to it.
    fn used(&self) -> Vec<bool> {
        let mut used = vec![false; self.parts.len()];
        self.parts.iter().flat_map(|it| self.followed(it)).for_each(|at| used[at] = true);
        used
    }

    /// The tracks that the characters among the `marked` fragments borrow.
    fn borrowed(&self, marked: &[bool]) -> Vec<usize> {
        let skeletons = self.parts.iter().zip(marked).filter(|it| *it.1);
        skeletons.filter_map(|(it, _)| self.loan(it)).flatten().collect()
    }

    fn loan(&self, skeleton: &Part) -> Option<Vec<usize>> {
        let name = capitals(skeleton).filter(|_| skeleton.type_id() == SKELETON)?;
        let own = name.strip_suffix(b"_HS_DEF").filter(|it| after(it, "AAA") == Some(b""))?;
        let bones = BTreeSet::from_iter(
            bones(skeleton).filter_map(|it| Some(it.strip_prefix(own)?.to_vec())),
        );
        // The code, the character, the bone and the position of each track for one of these bones.
        let mut tracks = Vec::new();
        for (at, part) in self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, it)| it.type_id() == TRACK && it.opaque.is_none())
        {
            let name = capitals(part).unwrap_or_default();
            let stem = name.strip_suffix(b"_TRACK").unwrap_or_default();
            for (tag, bone) in after_code(stem).into_iter().filter_map(|it| it.split_at_checked(3))
            {
                let code = &stem[..stem.len() - 3 - bone.len()];
                tracks.extend(bones.get(bone).map(|bone| (code.to_vec(), tag.to_vec(), bone, at)));
            }
        }
        let known: Option<&[u8]> = match own {
            b"HUM" => Some(b"ELM"),
            b"GNM" => Some(b"DWM"),
            b"ERM" if bones.contains(&b"TUNIC_POINT"[..]) => Some(b"HUM"),
            _ => None,
        };
        let can_walk = tracks.iter().any(|it| it.1 == own && it.0.starts_with(b"L01"));
        let moving =
            Vec::from_iter(bones.iter().filter(|it| !it.is_empty() && !it.ends_with(b"_POINT")));
        let fits = |tag: &[u8]| {
            let animated = moving
                .iter()
                .filter(|bone| tracks.iter().any(|it| it.1 == tag && it.2 == **bone))
                .count();
            animated > 0 && 4 * animated >= 3 * moving.len()
        };
        let lends = |tag: &[u8]| known.map_or(!can_walk && fits(tag), |it| it == tag);
        let is_lacking = |code: &[u8], bone| {
            !tracks.iter().any(|it| (&it.0[..], &it.1[..], it.2) == (code, own, bone))
        };
        Some(
            tracks
                .iter()
                .filter(|it| lends(&it.1) && is_lacking(&it.0, it.2))
                .map(|it| it.3)
                .collect(),
        )
    }

    /// For each fragment, those that it refers to, and those that the game finds from it by name.
    fn needs(&self) -> Vec<Vec<usize>> {
        let mut needs: Vec<Vec<_>> =
            self.parts.iter().map(|it| self.followed(it).collect()).collect();
        let used = self.used();
        for at in (0..self.parts.len()).filter(|&at| !used[at]) {
            self.owners(&self.parts[at], &used).into_iter().for_each(|owner| needs[owner].push(at));
        }
        needs
    }

    /// The fragments that find `part`, which nothing refers to, by its name.
    fn owners(&self, part: &Part, used: &[bool]) -> Vec<usize> {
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
                let is_of = |bone: Vec<u8>| bones.contains(&&[&bone[..], b"_TRACK"].concat()[..]);
                let skeletons =
                    (0..self.parts.len()).filter(|&at| self::bones(&self.parts[at]).any(is_of));
                choices.push(exact.filter(|&at| used[at]).chain(skeletons).collect());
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

/// For a skeleton: `ELFPE` for its bone `ELFPE_DAG`.
fn bones(part: &Part) -> impl Iterator<Item = Vec<u8>> {
    let names = part
        .links
        .iter()
        .skip(1)
        .filter(|it| part.type_id() == SKELETON && it.kind == SlotKind::Name);
    names.filter_map(|link| match &link.target {
        Target::Named(name) => Some(name.to_ascii_uppercase().strip_suffix(b"_DAG")?.to_vec()),
        _ => None,
    })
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
