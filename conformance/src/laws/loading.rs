//! The law that holds validation to the games' own loaders.

use worldcodec::tree::Tree;
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Body, Fragment, Wld};
use worldcodec::{Document, Finding, Format, ReadOptions, Severity, check};

use super::framing::targets;
use crate::model::wdl::RawMap;
use crate::model::wdl::loader::{self, Horizon};
use crate::model::wld::RawWld;
use crate::model::wld::loader::{self as everquest, Doubt, Sight};

/// **loading**: whatever has no error, a model of the game's loader loads, and it sees the terrain,
/// holes, buildings, references and values that we do, unless a warning says that it will not. What
/// only some clients fail on has a warning. A map that is not shaped as stock ones are has a finding.
pub fn loading(input: &[u8], options: &ReadOptions) {
    let findings = check(input, options).findings;
    if let Err(objection) = loads_as_found(input, options, &findings) {
        panic!("the game {objection}, and the findings are {findings:#?}");
    }
}

/// [`loading`], for what the writer makes of `document` as it is, with no layout, and mended.
pub fn loading_of_written(document: &Document) {
    let [mut anew, mut mended] = [(); 2].map(|()| document.clone());
    anew.reset_layout();
    mended.fix();
    for written in [document, &anew, &mended].into_iter().flat_map(Document::encode) {
        loading(&written, &document.read_options());
    }
    if let (Document::Wdl(map), Ok(written)) = (&anew, anew.encode()) {
        let has_early_buildings = map.expansion() < Expansion::Wotlk
            && !(map.wmo_paths.is_empty() && map.wmo_placements.is_empty());
        let lacks_holes =
            map.expansion() > Expansion::Vanilla && map.tiles().any(|(_, it)| it.holes.is_none());
        let may_be_stock = map.unknown_chunks.is_empty() && !has_early_buildings && !lacks_holes;
        assert!(
            !may_be_stock || is_shaped_as_stock(&written, map.expansion()),
            "a new map has an unusual shape"
        );
    }
}

/// What the game does that these `findings` on `input` do not foretell.
pub fn loads_as_found(
    input: &[u8],
    options: &ReadOptions,
    findings: &[Finding],
) -> Result<(), String> {
    if findings.iter().any(|it| it.severity == Severity::Error) {
        return Ok(());
    }
    match (Document::decode_with(input, options), Format::detect(input)) {
        (Ok(Document::Wdl(map)), _) => of_map(input, &map, findings),
        (Ok(Document::Wld(wld)), _) => of_wld(input, Some(&wld), findings),
        (Err(_), Some(Format::Wld)) => of_wld(input, None, findings),
        (Err(_), Some(Format::Wdl)) => {
            // Where none of them loads it, the expansion does not matter.
            let loaded = Expansion::ALL.iter().filter_map(|&it| loader::load(input, it));
            Ok(loaded.map(|it| it.map(drop)).reduce(Result::or).unwrap_or(Ok(()))?)
        }
        _ => Ok(()),
    }
}

fn unless(is_well: bool, objection: &str) -> Result<(), String> {
    if is_well { Ok(()) } else { Err(objection.into()) }
}

fn of_map(input: &[u8], map: &Wdl, findings: &[Finding]) -> Result<(), String> {
    let has = |rule: &str| findings.iter().any(|it| it.rule == rule);
    if let Some(Horizon { tiles, buildings }) = loader::load(input, map.expansion()).transpose()? {
        let slots = map.tiles().map(|((x, y), _)| usize::from(y) * 64 + usize::from(x));
        unless(slots.eq(tiles.keys().copied()), "has other tiles")?;
        for ((_, ours), (heights, holes)) in map.tiles().zip(tiles.into_values()) {
            let own = ours.outer.as_flattened().iter().chain(ours.inner.as_flattened());
            unless(
                own.map(|it| it.to_le_bytes()).eq(heights.as_chunks().0.iter().copied()),
                "has other heights",
            )?;
            let own = ours.holes.map(|rows| rows.map(u16::to_le_bytes));
            unless(
                own.as_ref().map(|it| it.as_flattened()) == holes || has("wdl.mask-order"),
                "has other holes",
            )?;
        }
        unless(
            buildings.len() == map.wmo_placements.len() || has("wdl.late-buildings"),
            "has other buildings",
        )?;
        let is_warned = findings
            .iter()
            .any(|it| it.severity == Severity::Warning && it.path.starts_with("wmo_"));
        for (ours, theirs) in map.wmo_placements.iter().zip(buildings) {
            let path = map.wmo_paths.get(ours.name_id as usize).and_then(|it| it.as_bytes());
            let floats = [ours.position, ours.rotation, ours.extents.min, ours.extents.max];
            let place = floats.as_flattened().iter().flat_map(|it| it.to_le_bytes());
            unless(
                path == Some(theirs.path) && place.eq(theirs.record[8..56].iter().copied()),
                "has another building",
            )?;
            theirs.flaw.map_or(Ok(()), |flaw| unless(is_warned, flaw))?;
        }
    }
    let is_of_the_shape = |it: &Finding| {
        ["tile_offsets", "layout", "unknown_chunks"].iter().any(|start| it.path.starts_with(start))
            || ["wdl.late-buildings", "wdl.mask-order", "wdl.no-holes"].contains(&it.rule)
    };
    unless(
        findings.iter().any(is_of_the_shape) || is_shaped_as_stock(input, map.expansion()),
        "has no file of this shape",
    )
}

/// No stock file has MAOC, which no client is known to reach. Those from Wod on are not known well enough.
fn is_shaped_as_stock(file: &[u8], expansion: Expansion) -> bool {
    let Some(raw) = RawMap::parse(file).filter(|_| expansion <= Expansion::Mop) else {
        return true;
    };
    let head: &[_] = if expansion < Expansion::Wotlk {
        &[b"MVER", b"MAOF"]
    } else {
        &[b"MVER", b"MWMO", b"MWID", b"MODF", b"MAOF"]
    };
    let tile: &[_] = if expansion == Expansion::Vanilla { &[b"MARE"] } else { &[b"MARE", b"MAHO"] };
    let slots = Vec::from_iter(raw.chunks.iter().flat_map(|chunk| &chunk.slots));
    let stock = head.iter().chain(slots.iter().flat_map(|_| tile)).copied();
    let ids = raw.chunks.iter().map(|chunk| &chunk.id).filter(|id| *id != b"MAOC");
    ids.eq(stock) && slots.is_sorted() && raw.trailing.is_empty()
}

fn of_wld(input: &[u8], wld: Option<&Wld>, findings: &[Finding]) -> Result<(), String> {
    let world = everquest::load(input);
    let is_warned = findings.iter().any(|it| it.severity == Severity::Warning);
    world
        .failures
        .iter()
        .try_for_each(|&(doubt, how)| unless(doubt == Doubt::Some && is_warned, how))?;
    let fragments = wld.iter().flat_map(|wld| wld.fragments());
    let sizes =
        RawWld::parse(input).into_iter().flat_map(|raw| raw.fragments).map(|(_, body)| body.len());
    for ((fragment, size), sight) in fragments.zip(sizes).zip(world.sights) {
        let Some(theirs) = sight else { continue };
        let odd_padding = fragment
            .tree()
            .get("layout.padding.bytes")
            .ok()
            .and_then(|it| Some(it.as_list()?.len()));
        let len = size - odd_padding.unwrap_or((size - theirs.len).min(3));
        let ours = Sight { len, links: targets(fragment), values: values(fragment) };
        if ours != theirs {
            return Err(format!("has {theirs:?} of {fragment}, where we have {ours:?}"));
        }
    }
    Ok(())
}

/// Ours of [`Sight::values`].
fn values(fragment: &Fragment) -> Vec<u32> {
    // What is not flagged may be either zero.
    let center = |center: [f32; 3], flags: u32| {
        center.map(|it| if it == 0.0 && flags & 1 == 0 { 0 } else { it.to_bits() }).into()
    };
    match &fragment.body {
        Body::BitmapInfo(bitmap) => vec![bitmap.files.len() as u32],
        Body::TrackDef(track) => {
            track.frames.iter().flatten().map(|it| (it.decoded_scale() * 256.0) as u32).collect()
        }
        Body::Region(region) => region.visible_regions(0).into_iter().flatten().collect(),
        Body::Mesh(mesh) => center(mesh.center, mesh.flags),
        Body::FloatMesh(mesh) => center(mesh.center, mesh.flags),
        _ => Vec::new(),
    }
}
