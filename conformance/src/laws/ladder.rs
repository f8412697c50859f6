//! The law of conversion.

use worldcodec::wdl::{ConvertOptions, Expansion, Wdl};

use crate::generate::wdl::listfile;

/// **ladder**: converting to `target` equals converting by way of any expansion between; the
/// source is unchanged; a valid map stays valid; and whatever is lost is reported.
pub fn ladder(map: &Wdl, target: Expansion) {
    let Ok(before) = map.encode() else { return };
    let listfile = listfile();
    let options = ConvertOptions::new().listfile(&listfile).drop_unresolved(true);
    let convert =
        |map: &Wdl, to| map.convert(to, &options).expect("what cannot be resolved is dropped");
    let direct = convert(map, target);
    assert_eq!(direct.map.expansion(), target);
    assert!(map.encode().ok() == Some(before), "the source changed");

    let (low, high) = (map.expansion().min(target), map.expansion().max(target));
    for &between in Expansion::ALL.iter().filter(|between| (low..=high).contains(between)) {
        let first = convert(map, between);
        let second = convert(&first.map, target);
        assert!(
            second.map.encode().ok() == direct.map.encode().ok(),
            "going by way of {between} gives other bytes"
        );
        assert_eq!([first.losses, second.losses].concat(), direct.losses);
    }

    if map.ensure_valid().is_ok() {
        direct.map.ensure_valid().expect("a valid map stays valid");
    }
    super::values(&direct.map.clone().into());
    assert!(map.heightmaps().eq(direct.map.heightmaps()), "the heights changed");
    for ((paths, had), (_, has)) in census(map).into_iter().zip(census(&direct.map)) {
        let is_reported =
            direct.losses.iter().any(|loss| paths.iter().any(|path| loss.path.starts_with(path)));
        assert!(has >= had || is_reported, "{paths:?} went from {had} to {has} unreported");
    }
}

/// How much a map has of each thing, with the paths under which a loss of it is reported.
fn census(map: &Wdl) -> Vec<(&'static [&'static str], usize)> {
    let tiles = || map.tiles().map(|(_, tile)| tile);
    vec![
        (&["tiles"], map.hole_masks().flatten().map(|word| word.count_ones() as usize).sum()),
        (&["tiles"], map.ocean_masks().count()),
        (&["tiles"], tiles().filter(|tile| tile.occlusion.is_some()).count()),
        (&["wmo_placements", "lod_wmos"], map.wmo_placements.len() + map.lod_wmos.len()),
        (&["doodads"], map.doodads.len()),
        (&["doodad_extents"], map.doodad_extents.len()),
        (&["doodad_fades"], map.doodad_fades.len()),
        (&["mldl"], map.mldl.len()),
        (&["mldb"], map.mldb.len()),
        (&["mlmb"], map.mlmb.len()),
        (&["sky_scenes"], map.sky_scenes.len()),
        (&["sky_conditions"], map.sky_conditions.len()),
        (&["sky_objects"], map.sky_objects.len()),
        (&["sky_parameters"], map.sky_parameters.len()),
        (&["sky_schedules"], map.sky_schedules.len()),
        (&["sky_schedule_indices"], map.sky_schedule_indices.len()),
        (&["unknown_chunks"], map.unknown_chunks.len()),
    ]
}
