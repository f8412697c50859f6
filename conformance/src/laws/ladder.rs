//! The law of conversion.

use std::sync::LazyLock;

use worldcodec::Listfile;
use worldcodec::wdl::{Chunk, Conversion, ConvertOptions, Expansion, LodWmo, Wdl};

use super::accounts::unreported;

/// The generators' buildings, one of them under a second id.
static LISTFILE: LazyLock<Listfile> = LazyLock::new(|| {
    let mut listfile = crate::generate::wdl::listfile();
    listfile.insert(104, "world/wmo/mill.wmo");
    listfile
});

/// **ladder**: for any map, valid or not, converting to `target` equals converting by way of any
/// expansion between, and a valid map stays valid and has the target's usual form. At each step there and back, whatever changes
/// is covered by a loss of that step, so no difference between the map and the one that comes back
/// goes unreported. A building that is dropped is otherwise an error.
///
/// [`unreported`] lists what does not count as a change.
pub fn ladder(map: &Wdl, target: Expansion) {
    let strict = ConvertOptions::new().listfile(&*LISTFILE);
    let convert = |map: &Wdl, to| {
        map.convert(to, &strict.drop_unresolved(true)).expect("what cannot be resolved is dropped")
    };
    let direct = convert(map, target);
    assert_eq!(direct.map.expansion(), target);
    let written = direct.map.encode();
    assert!(written.is_ok() || map.encode().is_err(), "converting left no encoding: {written:?}");

    for between in steps(map.expansion(), target) {
        let first = convert(map, between);
        let second = convert(&first.map, target);
        assert!(
            second.map == direct.map && second.map.encode().ok().as_ref() == written.as_ref().ok(),
            "going by way of {between} gives other bytes"
        );
        assert_eq!([first.losses, second.losses].concat(), direct.losses);
    }

    if map.ensure_valid().is_ok()
        && let Err(error) = direct.map.ensure_valid()
    {
        let was_warned = map.validate().iter().any(|it| Some(it.rule) == error.rule());
        assert!(was_warned, "a valid map stays valid, unless a warning is an error there: {error}");
    }
    if let Ok(written) = written {
        super::loading(&written, &worldcodec::ReadOptions::new().expansion(target));
        super::round_trip::reads_back(&direct.map.into(), &written);
    }

    let mut before = map.clone();
    for to in steps(map.expansion(), target).chain(steps(target, map.expansion())) {
        let Conversion { map: after, losses, .. } = convert(&before, to);
        let from = before.expansion();
        let silent = unreported(&before, &after, &losses, &LISTFILE);
        assert!(silent.is_empty(), "{from} to {to} changed {silent:?}, and reported {losses:#?}");
        assert_usual_form(&before, &after);
        match before.convert(to, &strict) {
            Ok(undropped) => assert_eq!(undropped.losses, losses),
            Err(error) => assert!(losses.iter().any(|loss| loss.path == error.path()), "{error}"),
        }
        before = after;
    }
}

/// What a step adds is as the target's own files have it, and it leaves nothing that the target
/// would take for something else.
fn assert_usual_form(before: &Wdl, after: &Wdl) {
    if before.expansion() == Expansion::Vanilla {
        assert!(after.tiles().all(|(_, tile)| tile.holes.is_some()), "a tile has no hole mask");
    }
    for path in after.wmo_paths.iter().filter(|path| !before.wmo_paths.contains(path)) {
        assert!(path.as_bytes().is_none_or(|it| !it.contains(&b'/')), "{path} has a slash");
    }
    let (from, to) = (before.expansion(), after.expansion());
    for chunk in Chunk::ALL.iter().filter(|chunk| chunk.exists_in(to) && !chunk.exists_in(from)) {
        let is_awake = after.unknown_chunks.iter().any(|it| it.id == chunk.id().as_bytes());
        assert!(!is_awake, "{to} would read a {chunk} that {from} ignored");
    }
    for (first, flag) in
        [(Expansion::Wod, LodWmo::USE_LOD), (Expansion::Shadowlands, LodWmo::SETS_FROM_TILE)]
    {
        let old = after.wmo_placements.iter().map(|it| it.flags);
        let mut flags = old.chain(after.lod_wmos.iter().map(|it| it.flags));
        assert!(
            from != first || to > from || flags.all(|it| it & flag == 0),
            "{to} has no flag {flag:#x}"
        );
    }
    let mut added = after.lod_wmos.iter().skip(before.lod_wmos.len());
    let has_file_ids = added.all(|it| it.flags & LodWmo::HAS_FILE_ID != 0);
    assert!(has_file_ids, "a building does not say that it has a FileDataID");
}

/// Each expansion after `from` on the way to `to`.
fn steps(from: Expansion, to: Expansion) -> impl Iterator<Item = Expansion> {
    let is_on_the_way = |it: &Expansion| *it != from && (from.min(to)..=from.max(to)).contains(it);
    let mut steps: Vec<_> = Expansion::ALL.iter().copied().filter(is_on_the_way).collect();
    if to < from {
        steps.reverse();
    }
    steps.into_iter()
}
