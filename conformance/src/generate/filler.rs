//! Makes the choices that the record declarations ask for, at random or to a script.

use worldcodec::Format;
use worldcodec::tree::{FromTree, Schema, Type};
use worldcodec::wld::{Body, Fragment, FragmentId, Opaque, Wld};

use super::usual::only_real_length;
use crate::census::disputes::safe_flags;
use crate::entropy::Entropy;

/// How a value is to turn out. The default leaves everything to chance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    /// Small, exact numbers and plain strings, with no unknown flag bits or unlisted values.
    pub(crate) tame: bool,
    /// Tame, and as real files have it wherever the rest of the script does not say otherwise: the
    /// kinds of values, the flags, what is referred to, and no part that sources disagree on.
    pub(crate) is_ordinary: bool,
    /// In an ordinary value: names and references where real files have none.
    pub(crate) is_linked: bool,
    /// In an ordinary value: the gate that is set as asked, even if sources disagree on it.
    pub(crate) open_question: u32,
    /// How many characters every string has beyond the usual.
    pub(crate) longer_text: usize,
    /// One list that is longer than the others: how many come before it, and its length.
    pub(crate) long_list: Option<(usize, u32)>,
    /// The length of every list.
    pub(crate) count: Option<u32>,
    /// Which gates are open, unless `gates_of` names the record.
    pub(crate) gates: Option<u32>,
    pub(crate) gates_of: Option<(&'static str, u32)>,
    /// The variant of one field.
    pub(crate) variant: Option<(String, usize)>,
    /// In an ordinary fragment: the list that has as many items as asked, though all real ones have
    /// none or one.
    pub(crate) unusual_list: Option<String>,
    /// In an ordinary value: the type that one reference leads to.
    pub(crate) target: Option<(String, u32)>,
}

impl Script {
    /// Ordinary, with every optional part present and two of everything.
    pub(crate) fn full() -> Self {
        Self {
            tame: true,
            is_ordinary: true,
            count: Some(2),
            gates: Some(u32::MAX),
            ..Self::default()
        }
    }
}

/// A choice that selects a layout.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fork {
    Gates(&'static str, u32),
    Variants(String, Vec<String>),
    Targets(String, &'static [u32]),
    UnusualList(String),
}

pub(crate) struct Filler<'r, 'a, 'b> {
    pub(crate) entropy: &'r mut Entropy<'a, 'b>,
    pub(crate) format: Format,
    pub(crate) script: Script,
    /// Where fragments go, with whatever they refer to ahead of them.
    pub(crate) wld: Wld,
    /// The choices that were met in the outermost record.
    pub(crate) forks: Vec<Fork>,
    /// A fragment that waits for a user. The next reference that may lead to it does.
    pub(super) offer: Option<u32>,
    /// The record that a supporting mesh is for, since a region's and a skin differ from others.
    pub(super) mesh_user: &'static str,
    depth: usize,
    names: usize,
}

/// Skeletons can hold skeletons, so the chain of references has to be cut somewhere.
const MAX_DEPTH: usize = 5;
const SIMPLE_SPRITE: u32 = 0x05;
const PALETTE: u32 = 0x31;

/// The gates that real files have open, where closing them is disputed or opening them unseen.
fn usual_gates(record: &str) -> u32 {
    match record {
        "PolyhedronDef" => 0x1,
        "TrackDef" => 0x8,
        "Region" => 0x81,
        _ => 0,
    }
}

impl<'r, 'a, 'b> Filler<'r, 'a, 'b> {
    pub(crate) fn new(entropy: &'r mut Entropy<'a, 'b>, format: Format, script: Script) -> Self {
        let (wld, (forks, offer, mesh_user, depth, names)) = (Wld::new(), Default::default());
        Self { entropy, format, script, wld, forks, offer, mesh_user, depth, names }
    }

    pub(crate) fn make<T: FromTree>(&mut self) -> T {
        T::from_tree(&self.value(None, T::tree_type(), 0)).expect("it was made to its type")
    }

    /// A fragment or a section, by its index in the `TYPES` of its body.
    pub(crate) fn make_type<T: FromTree>(&mut self, index: usize) -> T {
        let Type::Union(schemas) = T::tree_type() else { return self.make() };
        T::from_tree(&self.record(&schemas()[index], self.wld.version))
            .expect("it was made to its type")
    }

    /// Adds a fragment of a type, and gives its id.
    pub(crate) fn add_fragment(&mut self, type_id: u32) -> u32 {
        let index = Body::TYPES.iter().position(|&(tag, _)| tag == type_id);
        if let Some(index) = index.filter(|_| self.script.is_ordinary && self.depth > 0)
            && let Some(id) = self.add_plainest(Body::TYPES[index].1)
        {
            return id;
        }
        let body = match index {
            Some(index) => self.make_type::<Fragment>(index).body,
            None => {
                let mut opaque = Opaque::default();
                opaque.type_id = type_id;
                opaque.name = (type_id != 0x02).then(|| self.make());
                opaque.data = self.make::<Vec<[u8; 4]>>().concat();
                Body::from(opaque)
            }
        };
        self.wld.push(body).0
    }

    /// Runs `make` for something that is only there to be referred to.
    pub(crate) fn supporting<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        made
    }

    fn is_supporting(&self) -> bool {
        self.script.tame && self.depth > 0
    }

    fn note(&mut self, fork: Fork) {
        if self.depth == 0 && !self.forks.contains(&fork) {
            self.forks.push(fork);
        }
    }
}

/// The choices.
impl Filler<'_, '_, '_> {
    pub(super) fn count(&mut self) -> u32 {
        match self.script.count {
            _ if self.is_supporting() => 1,
            Some(count) => count,
            None => match self.script.long_list.take() {
                Some((0, len)) => len,
                later => {
                    self.script.long_list = later.map(|(before, len)| (before - 1, len));
                    self.entropy.below(4) as u32
                }
            },
        }
    }

    /// The length of a record's list.
    pub(super) fn count_of(&mut self, schema: &Schema, list: &str) -> u32 {
        if !self.script.is_ordinary || self.format != Format::Wld {
            return self.count();
        }
        let (count, label) = (self.count(), format!("{}.{list}", schema.name()));
        match only_real_length(schema, list)
            .filter(|_| self.script.unusual_list.as_ref() != Some(&label))
        {
            Some(real) => {
                self.note(Fork::UnusualList(label));
                real.min(count)
            }
            None => count,
        }
    }

    pub(super) fn flags(&mut self, schema: &Schema, gates: u32) -> u32 {
        let record = schema.name();
        self.note(Fork::Gates(record, gates));
        let open = match self.script.gates_of {
            _ if self.is_supporting() => usual_gates(record),
            Some((named, open)) if named == record => open,
            _ => self.script.gates.unwrap_or_else(|| self.entropy.bits()),
        };
        if self.script.is_ordinary {
            let (needed, avoided) = safe_flags(record);
            let (needed, avoided) = match record {
                // The game fails without a sphere or a location, and does not read `unknown2`.
                "Region" => (needed | 0x1, avoided),
                "Actor" => (needed | 0x2, avoided),
                "FloatMesh" => (needed, avoided | 0x200),
                _ => (needed, avoided),
            };
            let settled = !self.script.open_question;
            let open = (open | needed & settled) & !(avoided & settled);
            return open & gates | self.usual_flags(self.format, schema) & !gates;
        }
        let has_unknown_bits = !self.script.tame && self.entropy.one_in(3);
        let others = if has_unknown_bits {
            self.entropy.bits()
        } else {
            self.usual_flags(self.format, schema)
        };
        open & gates | others & !gates
    }

    pub(super) fn variant(&mut self, field: String, variants: Vec<String>) -> usize {
        self.note(Fork::Variants(field.clone(), variants.clone()));
        match &self.script.variant {
            Some((named, index)) if *named == field && self.depth == 0 => *index,
            // The last is the richest, except in a volume, where the first is the reference.
            _ if self.script.gates.is_some() && field == "Volume" => 0,
            _ if self.script.gates.is_some() => variants.len() - 1,
            _ => self.entropy.below(variants.len()),
        }
    }

    pub(super) fn listed(&mut self, len: usize) -> Option<usize> {
        (self.script.tame || !self.entropy.one_in(5)).then(|| self.entropy.below(len))
    }

    pub(super) fn bits(&mut self) -> u32 {
        match self.script.tame || !self.entropy.one_in(2) {
            true => 1 + self.entropy.below(100) as u32,
            false => self.entropy.bits(),
        }
    }

    pub(super) fn float(&mut self) -> f32 {
        if self.script.tame || !self.entropy.one_in(4) {
            self.entropy.tame_float()
        } else {
            self.entropy.wild_float()
        }
    }

    pub(super) fn text(&mut self) -> Vec<u8> {
        if self.script.tame || !self.entropy.one_in(3) {
            let more = "s".repeat(self.script.longer_text);
            return format!("text{more}{}", self.entropy.below(1000)).into_bytes();
        }
        (0..self.entropy.below(30)).map(|_| 1 + self.entropy.below(255) as u8).collect()
    }

    pub(super) fn name(&mut self) -> Option<Vec<u8>> {
        self.names += 1;
        match if self.script.tame { 0 } else { self.entropy.below(6) } {
            4 => None,
            5 => Some(self.text()),
            _ => Some(format!("NAME{}", self.names).into_bytes()),
        }
    }

    /// The type that the script asks of the reference in this field, after noting what it may be.
    pub(super) fn asked_target(
        &mut self,
        (schema, field): (&Schema, &str),
        types: &'static [u32],
    ) -> Option<u32> {
        let label = format!("{}.{field}", schema.name());
        let asked = self
            .script
            .target
            .as_ref()
            .filter(|it| it.0 == label && self.depth == 0)
            .map(|it| it.1);
        self.note(Fork::Targets(label, if types.is_empty() { &[SIMPLE_SPRITE] } else { types }));
        asked
    }

    /// As in real files, a reference has a target of its own, but meshes share a palette.
    pub(super) fn own_target(&mut self, user: &Schema, types: &[u32]) -> u32 {
        let type_of = |id: &mut u32| self.wld.get(FragmentId(*id)).map_or(0, |it| it.body.tag());
        let palette =
            self.wld.fragments().iter().rfind(|it| types == [PALETTE] && it.body.tag() == PALETTE);
        if let Some(id) =
            self.offer.take_if(|id| types.contains(&type_of(id))).or(palette.map(|it| it.id().0))
        {
            return id;
        }
        let user = if user.name() == "MeshInstance" { self.mesh_user } else { user.name() };
        let outer = std::mem::replace(&mut self.mesh_user, user);
        let id =
            self.supporting(|filler| filler.add_fragment(*types.first().unwrap_or(&SIMPLE_SPRITE)));
        self.mesh_user = outer;
        id
    }

    pub(super) fn target(&mut self, types: &[u32]) -> Option<u32> {
        let choice = if self.script.tame { 0 } else { self.entropy.below(types.len()) };
        let type_id = types.get(choice).copied().unwrap_or(SIMPLE_SPRITE);
        let existing =
            self.wld.fragments().iter().rfind(|it| it.body.tag() == type_id).map(|it| it.id().0);
        let is_deep = self.depth >= MAX_DEPTH || self.wld.fragments().len() > 60;
        match (existing, self.script.tame) {
            (Some(id), true) => Some(id),
            // The game cannot do without these.
            (None, _) if matches!(types, [0x03 | 0x13 | 0x14 | 0x1C | 0x2D]) => {
                Some(self.supporting(|filler| filler.add_fragment(type_id)))
            }
            (_, false) if is_deep || !self.entropy.one_in(3) => existing,
            _ => Some(self.supporting(|filler| filler.add_fragment(type_id))),
        }
    }
}
