//! Where each type of fragment has its names, its references and the lists that a loader follows.

use crate::model::{Cursor, word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SlotKind {
    Name,
    Reference,
    /// A reference in which -2 and -3 are markers.
    Volume,
}

pub(crate) type Types = &'static [u32];

/// The place of one `i32` in a fragment's body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) at: usize,
    pub(crate) kind: SlotKind,
    /// The types that it may lead to. Empty allows any.
    pub(crate) types: Types,
}

/// The types that are a name, a reference and flags, and what that reference may lead to.
pub(super) const INSTANCES: [(u32, Types); 13] = [
    (0x05, &[0x04]),
    (0x07, &[0x06]),
    (0x09, &[0x08]),
    (0x0B, &[0x0A]),
    (0x0D, &[0x0C]),
    (0x0F, &[0x0E]),
    (0x11, &[0x10]),
    (0x1A, &[0x19]),
    (0x1C, &[0x1B]),
    (0x27, &[0x26]),
    (0x2D, &[0x36, 0x2C]),
    (0x2F, &[0x37, 0x2E]),
    (0x33, &[0x32]),
];

/// Whose layouts to go by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    /// Those of the format page, which take in other games.
    Manual,
    EverQuest,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum List {
    FileName,
    Children,
    Levels,
    Nodes,
    Regions,
    Visibility,
}

/// What a reader finds in a body.
pub(crate) struct Fields<'a> {
    pub(crate) slots: Vec<Slot>,
    pub(crate) lists: Vec<(List, &'a [u8])>,
    /// How many bytes it reads. `None` if the body does not fit, and then it shows at most its name.
    pub(crate) len: Option<usize>,
    /// Whether it came to an obstacle of a kind that no source describes.
    pub(crate) has_unknown_part: bool,
}

/// Whether a 0x2C is Tanarus's: a count, and that many points.
pub(super) fn is_tanarus(body: &[u8]) -> bool {
    let points = word(body, 0).filter(|&count| count as i32 > 0).map(u64::from);
    points.is_some_and(|n| body.len() as u64 == 4 + 12 * n)
}

pub(crate) fn fields(type_id: u32, body: &[u8], version: u32, reader: Reader) -> Fields<'_> {
    let is_everquest = reader == Reader::EverQuest;
    let is_tanarus = !is_everquest && type_id == 0x2C && is_tanarus(body);
    let (cursor, slots, lists) = (Cursor { bytes: body, at: 0 }, Vec::new(), Vec::new());
    let mut walk = Walk { cursor, slots, lists, flags: 0, is_everquest, has_unknown_part: false };
    let is_nameless = is_tanarus || matches!(type_id, 0x01 | 0x02 | 0x35);
    let has_name = !is_nameless && walk.name().is_some();
    let fits = !is_tanarus && (has_name || is_nameless) && walk.fields(type_id, version).is_some();
    if !fits {
        walk.slots.truncate(usize::from(has_name));
    }
    let Walk { slots, lists, cursor, has_unknown_part, .. } = walk;
    Fields { slots, lists, len: fits.then_some(cursor.at), has_unknown_part }
}

struct Walk<'a> {
    cursor: Cursor<'a>,
    slots: Vec<Slot>,
    lists: Vec<(List, &'a [u8])>,
    /// Those of the fragment.
    flags: u64,
    is_everquest: bool,
    has_unknown_part: bool,
}

impl Walk<'_> {
    /// Everything after the name.
    fn fields(&mut self, type_id: u32, version: u32) -> Option<()> {
        match type_id {
            0x01 | 0x1E => self.file_name(),
            0x03 => (0..=self.word()?).try_for_each(|_| self.file_name()),
            0x04 => {
                let frames = self.flags_and_count()?;
                self.optional(&[(0x4, 4), (0x8, 4)])?.references(frames, &[0x03])
            }
            0x06 => self.sprite_2d(),
            0x08 => self.sprite_3d(),
            0x0A => {
                let frames = self.flags_and_count()?;
                self.volume()?.optional(&[(0x1, 12), (0x2, 4), (0x4, 4), (0x8, 4)])?;
                self.references(if self.has(0x10) { frames } else { 0 }, &[])
            }
            0x0C => {
                let vertices = self.flags_and_count()?;
                self.skip(4)?.bounds()?.skip(12 * vertices)?.render()?.end(4 * vertices)
            }
            0x10 => self.skeleton(),
            0x12 => {
                let frames = self.flags_and_count()?;
                self.end(frames * if self.has(0x8) { 16 } else { 32 })
            }
            0x13 => self.instance(&[0x12])?.optional(&[(0x1, 4)]).map(drop),
            0x18 => self.instance(&[0x17])?.optional(&[(0x1, 4)]).map(drop),
            0x14 => self.actor_def(),
            0x15 => self.actor(),
            0x16 | 0x35 => self.end(4),
            0x17 => {
                let (vertices, faces) = (self.flags_and_count()?, self.word()?);
                self.skip(4)?.optional(&[(0x1, 4)])?.skip(12 * vertices)?;
                (0..faces).try_for_each(|_| self.list(4)?.optional(&[(0x2, 16)]).map(drop))
            }
            0x19 => {
                let spheres = self.flags_and_count()?;
                self.skip(4)?.optional(&[(0x1, 4)])?.end(16 * spheres)
            }
            0x1B => {
                let n = self.flags_and_count()?;
                self.optional(&[(0x1, 4), (0x2, 4), (0x10, 12 * n)])?.end(4 * n)
            }
            0x21 => self.noted(List::Nodes, 28).map(drop),
            0x22 => self.region(),
            0x26 => self.skip(4)?.reference(&[0x05])?.end(4),
            0x28 => self.instance(&[0x1C])?.skip(16)?.list_if(0x80).map(drop),
            0x29 => self.skip(4)?.noted(List::Regions, 4)?.list(1).map(drop),
            0x2A => self.instance(&[0x1C])?.noted(List::Regions, 4).map(drop),
            0x2B => self.instance(&[0x1C])?.skip(12)?.list(4).map(drop),
            0x2C => self.float_mesh(),
            0x2E | 0x32 => {
                let (vertices, frames) = (self.flags_and_count()?, self.word()?);
                self.skip(8)?.frames(frames, vertices * if type_id == 0x2E { 12 } else { 4 })
            }
            0x30 => {
                self.read_flags()?.skip(16)?.reference(&[0x05])?.optional(&[(0x2, 8)]).map(drop)
            }
            0x31 => {
                let materials = self.flags_and_count()?;
                self.references(materials, &[0x30])
            }
            0x34 => self
                .read_flags()?
                .skip(76)?
                .optional(&[(0x1, 24), (0x2, 24)])?
                .reference_if(0x4, &[0x26]),
            0x36 => self.mesh(version),
            0x37 => {
                let (vertices, frames) = (self.skip(4)?.cursor.half()?, self.cursor.half()?);
                self.skip(6)?.frames(frames, vertices * 6)
            }
            _ => self.instance(INSTANCES.iter().find(|(own, _)| *own == type_id)?.1).map(drop),
        }
    }

    fn sprite_2d(&mut self) -> Option<()> {
        let (frames, pitches) = (self.flags_and_count()?, self.word()?);
        self.skip(8)?.volume()?;
        self.optional(&[(0x80, 4), (0x1, 12), (0x2, 4), (0x4, 4), (0x8, 4)])?;
        for _ in 0..pitches {
            let headings = self.skip(4)?.word()? & 0x7FFF_FFFF;
            (0..headings).try_for_each(|_| self.skip(4)?.references(frames, &[0x03]))?;
        }
        self.render().map(drop)
    }

    fn sprite_3d(&mut self) -> Option<()> {
        let (vertices, nodes) = (self.flags_and_count()?, self.word()?);
        self.volume()?.bounds()?.skip(12 * vertices)?;
        (0..nodes).try_for_each(|_| {
            let corners = self.word()?;
            let plane = if self.is_everquest && self.has(0x40) { 16 } else { 0 };
            self.skip(8 + 4 * corners)?.render()?.end(plane)
        })
    }

    fn skeleton(&mut self) -> Option<()> {
        let bones = self.flags_and_count()?;
        self.volume()?.bounds()?;
        for _ in 0..bones {
            self.name()?
                .skip(4)?
                .reference(&[0x13])?
                .reference(&[0x2D, 0x34, 0x11])?
                .noted(List::Children, 4)?;
        }
        let skins = if self.has(0x200) { self.word()? } else { 0 };
        self.references(skins, &[0x2D])?;
        self.end(4 * skins)
    }

    fn actor_def(&mut self) -> Option<()> {
        self.read_flags()?.name()?;
        let (actions, sprites) = (self.word()?, self.word()?);
        self.volume()?.optional(&[(0x1, 4), (0x2, 28)])?;
        for _ in 0..actions {
            self.noted(List::Levels, 8)?;
        }
        self.references(sprites, &[0x2D, 0x11, 0x27, 0x09, 0x07])?;
        self.list(1).map(drop)
    }

    fn actor(&mut self) -> Option<()> {
        self.instance(&[0x14])?.volume()?;
        self.optional(&[(0x1, 4), (0x2, 28), (0x4, 4), (0x8, 4)])?;
        self.reference_if(0x100, &[0x33])?;
        self.list(1).map(drop)
    }

    fn region(&mut self) -> Option<()> {
        self.read_flags()?.reference(&[])?;
        let mut counts = self.words()?;
        if self.is_everquest {
            counts = [0, 0, 0, 0, 0, 0, counts[6], 1];
        }
        let [vertices, nearby, drawn, walls, obstacles, _, nodes, lists] = counts;
        self.skip(12 * vertices + 8 * nearby + if walls == 0 { 12 * drawn } else { 0 })?;
        for _ in 0..walls {
            let is_drawn = self.word()? & 0x2 != 0;
            self.list(4)?;
            if is_drawn {
                self.render()?.skip(16)?;
            }
        }
        // A count that cannot be is found before an obstacle's kind is.
        self.cursor.bytes.get(self.cursor.at + 12 * obstacles as usize - 1)?;
        for _ in 0..obstacles {
            let [flags, _, kind] = self.words()?;
            match kind as i32 {
                14 => self.list(4)?,
                -15 => self.list(4)?.skip(16)?,
                18 => self.skip(4)?,
                _ => {
                    self.has_unknown_part = true;
                    return None;
                }
            };
            if flags & 0x4 != 0 {
                self.list(1)?;
            }
        }
        self.skip(28 * nodes)?;
        for _ in 0..lists {
            let (count, has_words) =
                (self.cursor.half()?, !self.has(0x80) || self.is_everquest && self.has(0x20));
            self.note(List::Visibility, count * if has_words { 2 } else { 1 })?;
        }
        self.optional(&[(0x1, 16), (0x2, 4), (0x4, 4)])?.list(1)?.reference_if(0x40, &[0x2D])?;
        self.reference_if(0x100, &[0x36])
    }

    fn float_mesh(&mut self) -> Option<()> {
        let [positions, uvs, normals, colors, triangles, ops, bone_runs] =
            self.read_flags()?.words()?;
        self.mesh_links()?.skip(16 + 12 * positions + 8 * uvs + 12 * normals)?;
        let (ops, unknown) = if self.is_everquest { (ops, 0) } else { (ops & 0xFFFF, 0x200) };
        self.skip(4 * colors + 16 * triangles + 12 * ops + 4 * bone_runs)?;
        self.list_if(unknown)?.list_if(0x400)?.list_if(0x800)?.list_if(0x1000)?;
        self.optional(&[(0x2000, 12), (0x4000, 24)]).map(drop)
    }

    fn mesh(&mut self, version: u32) -> Option<()> {
        self.skip(4)?.mesh_links()?.skip(52)?;
        let uv = if version >> 16 == 0x1000 { 8 } else { 4 };
        let lengths = [6, uv, 3, 4, 8, 4, 4, 4, 6].map(|size| Some(size * self.cursor.half()?));
        self.end(2 + lengths.into_iter().sum::<Option<u64>>()?)
    }

    /// Frames of no bytes are bounded by a limit of ours alone.
    fn frames(&mut self, count: u64, size: u64) -> Option<()> {
        (size > 0 || count <= 16).then_some(())?;
        self.end(count.checked_mul(size)?)
    }

    fn render(&mut self) -> Option<&mut Self> {
        let own = self.skip(4)?.word()?;
        let outer = std::mem::replace(&mut self.flags, own);
        self.optional(&[(0x1, 4), (0x2, 4), (0x4, 4)])?.reference_if(0x8, &[])?;
        self.optional(&[(0x10, 36)])?;
        if self.has(0x20) {
            self.list(8)?;
        }
        self.flags = outer;
        Some(self)
    }

    fn bounds(&mut self) -> Option<&mut Self> {
        self.optional(&[(0x1, 12), (0x2, 4)])
    }

    fn mesh_links(&mut self) -> Option<&mut Self> {
        self.reference(&[0x31])?.reference(&[0x2F])?.reference(&[0x33])?.volume()
    }

    fn instance(&mut self, types: Types) -> Option<&mut Self> {
        self.reference(types)?.read_flags()
    }

    fn file_name(&mut self) -> Option<()> {
        let len = self.cursor.half()?;
        self.note(List::FileName, len).map(drop)
    }
}

/// The steps.
impl Walk<'_> {
    fn slot(&mut self, kind: SlotKind, types: Types) -> Option<&mut Self> {
        self.cursor.skip(4)?;
        self.slots.push(Slot { at: self.cursor.at - 4, kind, types });
        Some(self)
    }

    fn name(&mut self) -> Option<&mut Self> {
        self.slot(SlotKind::Name, &[])
    }

    fn volume(&mut self) -> Option<&mut Self> {
        self.slot(SlotKind::Volume, &[0x16, 0x18, 0x1A])
    }

    fn reference(&mut self, types: Types) -> Option<&mut Self> {
        self.slot(SlotKind::Reference, types)
    }

    fn references(&mut self, count: u64, types: Types) -> Option<()> {
        (0..count).try_for_each(|_| self.reference(types).map(drop))
    }

    fn reference_if(&mut self, bit: u64, types: Types) -> Option<()> {
        self.references(self.has(bit).into(), types)
    }

    fn word(&mut self) -> Option<u64> {
        self.cursor.word()
    }

    fn words<const N: usize>(&mut self) -> Option<[u64; N]> {
        let mut words = [0; N];
        words.iter_mut().try_for_each(|word| self.word().map(|read| *word = read))?;
        Some(words)
    }

    fn read_flags(&mut self) -> Option<&mut Self> {
        self.flags = self.word()?;
        Some(self)
    }

    fn flags_and_count(&mut self) -> Option<u64> {
        self.read_flags()?.word()
    }

    fn has(&self, bit: u64) -> bool {
        self.flags & bit != 0
    }

    fn skip(&mut self, len: u64) -> Option<&mut Self> {
        self.cursor.skip(len).map(|()| self)
    }

    fn end(&mut self, len: u64) -> Option<()> {
        self.cursor.skip(len)
    }

    /// Skips so many bytes for each of these flags that is set.
    fn optional(&mut self, parts: &[(u64, u64)]) -> Option<&mut Self> {
        self.skip(parts.iter().filter(|&&(bit, _)| self.has(bit)).map(|(_, len)| len).sum())
    }

    fn list(&mut self, item_size: u64) -> Option<&mut Self> {
        self.cursor.counted(item_size).map(|_| self)
    }

    fn note(&mut self, list: List, len: u64) -> Option<&mut Self> {
        self.lists.push((list, self.cursor.take(len)?));
        Some(self)
    }

    fn noted(&mut self, list: List, item_size: u64) -> Option<&mut Self> {
        let count = self.word()?;
        self.note(list, count * item_size)
    }

    fn list_if(&mut self, bit: u64) -> Option<&mut Self> {
        if self.has(bit) { self.list(4) } else { Some(self) }
    }
}
