//! The law of conversion.

use std::sync::LazyLock;

use worldcodec::Listfile;
use worldcodec::wdl::{Conversion, ConvertOptions, Expansion, Wdl};

use super::accounts::unreported;
use crate::model::Model;
use crate::model::wdl::WdlModel;

/// The generators' buildings, one of them under a second id.
static LISTFILE: LazyLock<Listfile> = LazyLock::new(|| {
    let mut listfile = crate::generate::wdl::listfile();
    listfile.insert(104, "world/wmo/mill.wmo");
    listfile
});

/// **ladder**: for any map, valid or not, converting to `target` equals converting by way of any
/// expansion between, and a valid map stays valid. Each step there and back gives the bytes and the
/// losses that a model does. Apart from that model, whatever changes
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
        assert_as_the_model(&before, to);
        match before.convert(to, &strict) {
            Ok(undropped) => {
                assert_eq!((undropped.map == after, &undropped.losses), (true, &losses))
            }
            Err(error) => assert!(losses.iter().any(|loss| loss.path == error.path()), "{error}"),
        }
        before = after;
    }
}

/// The part of [`ladder`] that costs least: a step up and a step down.
pub fn steps_as_the_model(map: &Wdl) {
    let is_next = |to: &&Expansion| (map.expansion() as usize).abs_diff(**to as usize) == 1;
    Expansion::ALL.iter().filter(is_next).for_each(|&to| assert_as_the_model(map, to));
}

/// The bytes and the losses of one step are those that a model gives.
fn assert_as_the_model(map: &Wdl, to: Expansion) {
    // A model starts from bytes.
    let Ok(bytes) = map.encode() else { return };
    let mut model = WdlModel::read(&bytes, map.expansion()).expect("it was written");
    let mut expected = model.convert(to, &LISTFILE);
    let options = ConvertOptions::new().listfile(&*LISTFILE);
    let read = Wdl::decode_as(&bytes, map.expansion()).expect("it was written");
    let Conversion { map: converted, losses, .. } =
        read.convert(to, &options.drop_unresolved(true)).expect("it may drop");
    let mut paths = Vec::from_iter(losses.iter().map(|it| it.path.clone()));
    [&mut paths, &mut expected].into_iter().for_each(|it| it.sort());
    assert_eq!(paths, expected, "the losses from {} to {to}", map.expansion());
    assert!(losses.iter().all(|it| (it.from, it.to) == (map.expansion(), to)));
    let is_dropped = |path: &String| {
        path.ends_with(']') && (path.starts_with("wmo_placements") || path.starts_with("lod_wmos"))
    };
    assert_eq!(
        read.convert(to, &options).is_err(),
        expected.iter().any(is_dropped),
        "whether it is refused"
    );
    model.assert_is(&converted.encode().expect("the source had an encoding"));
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
