//! Files with no error finding, and files in any layout that the format allows.

use worldcodec::tree::{Reference, Tree};
use worldcodec::wld::{ActorDef, Body, FloatMesh, FragmentId, Material, Mesh, Track, Wld};
use worldcodec::{Document, Format, Name};

use super::filler::{Filler, Script};
use super::wld::Layouts;
use super::{Parameters, any_expansion, characters, scn, size, wdl, wld};
use crate::entropy::Entropy;
use crate::root::KnownFormat;

pub(super) fn document(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    parameters: Parameters,
) -> Document {
    with_layouts(entropy, format, parameters, Layouts::Loadable)
}

/// Its only errors are that it has what EverQuest cannot load, such as another game's records.
pub(super) fn in_any_layout(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    parameters: Parameters,
) -> Document {
    with_layouts(entropy, format, parameters, Layouts::Any)
}

fn with_layouts(
    entropy: &mut Entropy<'_, '_>,
    format: Format,
    parameters: Parameters,
    layouts: Layouts,
) -> Document {
    let (expansion, tame) =
        (parameters.expansion.unwrap_or_else(|| any_expansion(entropy)), entropy.one_in(4));
    let make = |entropy: &mut Entropy<'_, '_>, long_list| {
        let mut filler =
            Filler::new(entropy, format, Script { tame, long_list, ..Script::default() });
        match KnownFormat::of(format) {
            KnownFormat::Wdl => Document::from(wdl::map(&mut filler, expansion)),
            KnownFormat::Wld => wld::file(filler, layouts).into(),
            KnownFormat::Scn => scn::scene(&mut filler).into(),
        }
    };
    let long_list = entropy.one_in(12).then(|| {
        let lengths = [4, 5, 7, 8, 16, 17, 33, if entropy.one_in(4) { 257 } else { 6 }];
        (entropy.below(12), lengths[entropy.below(lengths.len())])
    });
    let mut document = make(entropy, long_list);
    // Some lists have a limit of their own, such as frames of no vertices.
    if long_list.is_some() && document.encode().is_err() {
        document = make(entropy, None);
    }
    if let Document::Wdl(map) = &mut document {
        // The radius that a building gets when it is converted, and so can be converted back with.
        for extent in map.lod_wmo_extents.iter_mut().filter(|_| entropy.one_in(3)) {
            extent.radius = 34132.0;
        }
    }
    if let Document::Wld(wld) = &mut document {
        if entropy.one_in(6) {
            characters::add(entropy, wld);
        }
        if entropy.one_in(6) {
            name_as_a_model(entropy, wld);
        }
        if entropy.one_in(3) {
            refer_by_name(entropy, wld);
        }
    }
    // Enough for offsets of more than 16 bits, or for numbers of more than 8.
    let large = entropy.one_in(64).then_some(if format == Format::Wdl { 60 } else { 260 });
    parameters.size.or(large).into_iter().for_each(|it| size::resize(entropy, &mut document, it));
    document
}

/// Spells some references as the name of their target, where no other fragment has it.
fn refer_by_name(entropy: &mut Entropy<'_, '_>, wld: &mut Wld) {
    let by_id = |(path, reference)| match reference {
        Reference::Id(id) => Some((path, FragmentId(id))),
        _ => None,
    };
    let references: Vec<_> = wld.tree().references().into_iter().filter_map(by_id).collect();
    for _ in 0..=entropy.below(3) {
        let Some((path, id)) = entropy.pick(&references) else { return };
        let name = wld.get(*id).and_then(|target| target.name()).cloned().unwrap_or_default();
        let bearers = wld.fragments().iter().filter(|it| it.name() == Some(&name)).count();
        if bearers == 1 && name.as_bytes().is_some() {
            let are_all = entropy.one_in(2);
            for (path, _) in
                references.iter().filter(|it| it.0 == *path || (are_all && it.1 == *id))
            {
                wld.set_at(path, name.clone()).expect("a reference can be a name");
            }
        }
    }
}

/// Adds a model, and parts that nothing refers to, whose names may bind them to it or to a track.
fn name_as_a_model(entropy: &mut Entropy<'_, '_>, wld: &mut Wld) {
    let tag = |entropy: &mut Entropy<'_, '_>| ["ELF", "elf", "EL", "IT1", "IT15"][entropy.below(5)];
    let tracks = wld.all::<Track>().filter_map(|track| track.name.as_bytes());
    let bones: Vec<_> = tracks.map(<[u8]>::to_vec).collect();
    for turn in 0..2 + entropy.below(4) {
        let (id, start, end) = match if turn == 0 { 0 } else { entropy.below(7) } {
            0 => (wld.push(ActorDef::default()), "", "_ACTORDEF"),
            1 => {
                (wld.push(Material::default()), "", ["CH0101_MDF", "C10101_MDF"][entropy.below(2)])
            }
            2 => (
                wld.push(if entropy.one_in(2) {
                    Body::from(FloatMesh::default())
                } else {
                    Mesh::default().into()
                }),
                "",
                ["01_DMSPRITEDEF", "HE01_DMSPRITEDEF"][turn % 2],
            ),
            roll => {
                (wld.push(Track::default()), ["C05", "O01_", "C05C05_", "C5"][roll - 3], "PE_TRACK")
            }
        };
        let name = match entropy.pick(&bones).filter(|_| start == "C05") {
            Some(bone) => [start.as_bytes(), bone].concat(),
            None => [start, tag(entropy), end].concat().into_bytes(),
        };
        // Not by `rename`, which refuses a name that a model has.
        let fragment = wld.get_mut(id).expect("it was just added");
        fragment.set_at("name", Name::from(name.as_slice())).expect("it has a name");
    }
}
