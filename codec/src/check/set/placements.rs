//! Holds the `objects.wld` of `zone.s3d` against the models in `zone_obj.s3d`, and in
//! `zone_2_obj.s3d` where a zone has that too.

use super::file::File;
use super::neighbours::Neighbours;
use crate::storage::kind::Kind;
use crate::storage::{Archive, Source};
use crate::wld::Wld;
use crate::{Finding, Format};

pub(super) fn check(placements: &Wld, file: &File, neighbours: &Neighbours) -> Vec<Finding> {
    let models = |suffix: &str| {
        let zone = file.archive_if_named("objects.wld")?;
        let name = format!("{}{suffix}.s3d", zone.file_stem()?.to_string_lossy());
        let archive = Archive::open(neighbours.on_disk(zone, &name)?, neighbours.max_size).ok()?;
        let mut entries = archive.list().ok()??.entries.into_iter();
        let entry = entries.find(|it| Kind::of_name(&it.name) == Some(Kind::World(Format::Wld)))?;
        let bytes = archive.read_entry(&entry, neighbours.max_size).ok()?;
        Wld::decode_with(&bytes, &neighbours.options()).ok()
    };
    let models = ["_obj", "_2_obj"].into_iter().filter_map(models);
    models.flat_map(|models| placements.validate_placements(&models)).collect()
}
