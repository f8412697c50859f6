//! A scene as a list of sections, each cut into its records.

mod edits;
mod rules;

use super::Cursor;
pub(crate) use rules::REFUSALS;

const MAGIC: &[u8] = b"[Scenefile]";
const END: &[u8] = b"[EOS]";

/// Steps over one record.
type Layout = fn(&mut Cursor<'_>) -> Option<()>;

/// Each section in the editor's order: its names, whether it is a list, and its record.
const SECTIONS: &[(&[&str], bool, Layout)] = &[
    (&["[Version]"], false, |it| it.text_then(16).and(it.text_then(0)).and(it.text_then(8))),
    (&["[Misc]"], false, misc),
    (&["[Backdrop]"], false, |it| it.text_then(0)),
    (&["[Lights]"], true, light),
    (&["[FOModels_v4]"], true, |it| it.skip(4).and(it.text_then(59))),
    (&["[Models_v3]"], true, |it| it.skip(4).and(it.text_then(46))),
    (&["[DynamicModels]"], true, dynamic_model),
    (&["[Triggers]"], true, trigger),
    (&["[3DSamples_v2]", "[3DSamples_v3]", "[3DSamples]"], true, |it| {
        it.skip(4).and(it.text_then(56))
    }),
    (&["[2DSamples_v2]"], true, |it| it.skip(4).and(it.text_then(9))),
    (&["[SoundProvider]"], false, |it| it.skip(4)),
    (&["[AmbientSound]"], false, |it| it.skip(4)),
    (&["[Music]"], false, |it| it.skip(4)),
    (&["[Effects]"], true, |it| effect(it, 0)),
    (&["[Effects_v2]"], true, |it| effect(it, 20)),
    (&["[Scene]"], true, |it| it.text_then(8)),
    (&["[VertexModifiers]"], true, vertex_modifier),
    (&["[Behaviours]", "[Behaviors]"], true, |it| it.skip(8)),
    (&["[Dataset]"], false, dataset),
    (&["[SceneOrigin]"], false, |it| it.skip(12)),
    (&["[TextureProperties]"], true, |it| it.text_then(4)),
    (&["[WaypointSystem]"], false, waypoints),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawSection {
    pub(crate) name: &'static str,
    /// A section that is no list has one.
    pub(crate) records: Vec<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub(crate) struct RawScene {
    pub(crate) sections: Vec<RawSection>,
    pub(crate) trailing: Vec<u8>,
}

/// The place of a section in the editor's order.
fn rank(name: &str) -> usize {
    SECTIONS.iter().position(|(names, ..)| names.contains(&name)).expect("the name is in the table")
}

pub(crate) fn text(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

impl RawSection {
    pub(crate) fn is_list(&self) -> bool {
        SECTIONS[rank(self.name)].1
    }

    /// Every name that a section can have.
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        SECTIONS.iter().flat_map(|(names, ..)| names.iter().copied())
    }

    /// How many of `bytes` one of its records would take.
    pub(crate) fn record_len(&self, bytes: &[u8]) -> Option<usize> {
        let mut cursor = Cursor { bytes, at: 0 };
        SECTIONS[rank(self.name)].2(&mut cursor).map(|()| cursor.at)
    }
}

impl RawScene {
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let (cursor, mut sections) = (&mut Cursor { bytes, at: 0 }, Vec::new());
        (cursor.counted(1)? == MAGIC).then_some(())?;
        while let name = cursor.counted(1)?
            && name != END
        {
            let name = RawSection::names().find(|known| known.as_bytes() == name)?;
            let (_, is_list, layout) = SECTIONS[rank(name)];
            let records = (0..if is_list { cursor.word()? } else { 1 }).map(|_| {
                let start = cursor.at;
                layout(cursor).map(|()| bytes[start..cursor.at].to_vec())
            });
            sections.push(RawSection { name, records: records.collect::<Option<_>>()? });
        }
        Some(Self { sections, trailing: bytes[cursor.at..].to_vec() })
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = text(MAGIC);
        for section in &self.sections {
            bytes.extend(text(section.name.as_bytes()));
            if section.is_list() {
                bytes.extend((section.records.len() as u32).to_le_bytes());
            }
            section.records.iter().for_each(|record| bytes.extend_from_slice(record));
        }
        [bytes, text(END), self.trailing.clone()].concat()
    }
}

impl Cursor<'_> {
    fn text_then(&mut self, len: u64) -> Option<()> {
        self.counted(1)?;
        self.skip(len)
    }

    /// The word that follows a record's id.
    fn kind(&mut self) -> Option<u64> {
        self.skip(4)?;
        self.word()
    }
}

fn misc(it: &mut Cursor<'_>) -> Option<()> {
    [0, 0, 44].into_iter().try_for_each(|len| it.text_then(len))?;
    let has_fog = it.take(1)? != [0];
    it.skip_if(has_fog, 8)?;
    it.skip(8)
}

fn light(it: &mut Cursor<'_>) -> Option<()> {
    let tail = match it.kind()? {
        1 => 24,
        128 => 16,
        129 => 28,
        _ => 0,
    };
    it.skip(20 + tail)
}

fn dynamic_model(it: &mut Cursor<'_>) -> Option<()> {
    it.skip(64)?;
    (0..3).try_for_each(|_| it.skip(37).and(it.text_then(0)).and(it.text_then(0)))
}

fn trigger(it: &mut Cursor<'_>) -> Option<()> {
    let extent = [12, 4, 0].get(it.kind()? as usize)?;
    it.skip(36)?;
    it.text_then(12 + extent)
}

/// `header` is what the second version has more.
fn effect(it: &mut Cursor<'_>, header: u64) -> Option<()> {
    let kind = it.kind()?;
    it.skip(header)?;
    match kind {
        1 | 5 | 6 | 10 => it.skip(28),
        4 => it.skip(16),
        7 => it.text_then(12),
        11 => it.skip(4),
        13 => it.text_then(40),
        _ => None,
    }
}

fn vertex_modifier(it: &mut Cursor<'_>) -> Option<()> {
    let kind = it.kind()?;
    it.skip_if(kind == 1, 12)?;
    it.skip(21)
}

fn dataset(it: &mut Cursor<'_>) -> Option<()> {
    matches!(it.counted(1)?.len(), 32 | 36).then_some(())?;
    it.text_then(0)?;
    it.text_then(0)
}

fn waypoints(it: &mut Cursor<'_>) -> Option<()> {
    let version = it.word()?;
    (it.word()? == 0).then_some(())?;
    it.skip_if(version >= 5, 24)?;
    let count = it.word()?;
    for _ in 0..count {
        it.skip(if version >= 4 { 20 } else { 16 })?;
        it.counted(4)?;
        it.counted(4)?;
    }
    for _ in 0..if version >= 2 { it.word()? } else { 0 } {
        it.skip(4)?;
        it.counted(4)?;
    }
    for _ in 0..if version >= 3 { count } else { 0 } {
        it.counted(4)?;
    }
    (it.word()? == 0xFFFF).then_some(())
}
