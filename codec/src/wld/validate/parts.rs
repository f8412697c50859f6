//! The contracts on which parts of a record the game needs, and which it cannot read.

use super::this;
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::counted;
use crate::wld::{Body, FloatMesh, Mesh, Region, Sprite3dDef, Wld, rules};

const MOST_FILES: usize = 16;

pub(super) fn check(wld: &Wld, findings: &mut Findings) {
    for (index, fragment) in wld.fragments.iter().enumerate() {
        let (body, place) =
            (&fragment.body, |field: &'static str| path!["fragments", index, field]);
        if let Some((field, how)) = read_otherwise(body) {
            report!(
                findings,
                rules::READ_OTHERWISE,
                place(field),
                "in {}, EverQuest reads {how}",
                this(fragment)
            );
        }
        if let Some(field) = missing_part(body) {
            report!(findings, rules::MISSING_PART, place(field), "{} has none", this(fragment));
        }
        match body {
            Body::Region(region) if region.sphere.is_none() => {
                report!(
                    findings,
                    rules::REGION_SPHERE,
                    place("sphere"),
                    "{} has none",
                    this(fragment)
                )
            }
            Body::Mesh(mesh)
                if mesh.center != [0.0; 3] && mesh.flags & Mesh::CENTER_IS_VALID == 0 =>
            {
                unflagged(index, findings)
            }
            Body::FloatMesh(mesh)
                if mesh.center != [0.0; 3] && mesh.flags & FloatMesh::CENTER_IS_VALID == 0 =>
            {
                unflagged(index, findings)
            }
            Body::ActorDef(model) => {
                let levels = model.actions.iter().map(|action| action.levels.len()).sum();
                if model.sprites.len() < levels {
                    let (sprites, levels) =
                        (counted(model.sprites.len(), "sprite"), counted(levels, "level"));
                    report!(
                        findings,
                        rules::SPRITE_COUNT,
                        place("sprites"),
                        "{} has {sprites} for {levels}",
                        this(fragment)
                    );
                }
            }
            Body::BitmapInfo(bitmap) => {
                if bitmap.files.len() > MOST_FILES {
                    report!(
                        findings,
                        rules::BITMAP_FILES,
                        place("files"),
                        "{} has {}",
                        this(fragment),
                        bitmap.files.len()
                    );
                }
                for (entry, _) in bitmap.files.iter().enumerate().filter(|(_, it)| it.lacks_nul()) {
                    report!(
                        findings,
                        rules::FILE_NAME_END,
                        path!["fragments", index, "files", entry],
                        "has no NUL"
                    );
                }
            }
            Body::DefaultPaletteFile(palette) if palette.file.lacks_nul() => {
                report!(findings, rules::FILE_NAME_END, place("file"), "has no NUL")
            }
            _ => {}
        }
    }
}

fn unflagged(index: usize, findings: &mut Findings) {
    let place = path!["fragments", index, "center"];
    report!(findings, rules::UNFLAGGED_CENTER, place, "is taken for zero without flag 0x1");
}

/// The first field that the game reads in another way, and what it reads.
fn read_otherwise(body: &Body) -> Option<(&'static str, &'static str)> {
    match body {
        Body::Region(region) => {
            let lists = [
                ("vertices", region.vertices.len()),
                ("nearby_regions", region.nearby_regions.len()),
                ("render_vertices", region.render_vertices.len()),
                ("walls", region.walls.len()),
                ("obstacles", region.obstacles.len()),
            ];
            let is_word_coded = region.flags & Region::WORD_CODED_VISIBILITY != 0;
            match (lists.iter().find(|(_, len)| *len > 0), &region.visibility_lists[..]) {
                (Some((field, _)), _) => Some((field, "none of these, whatever their count")),
                (None, [list]) => (is_word_coded && list.runs.is_some())
                    .then_some(("flags", "words for flag 0x20, whatever flag 0x80 says")),
                (None, _) => Some(("visibility_lists", "exactly one of these")),
            }
        }
        Body::FloatMesh(mesh) => match **mesh {
            FloatMesh { unknown1: 1.., .. } => {
                Some(("unknown1", "this as the high half of `op_count`"))
            }
            FloatMesh { unknown2: Some(_), .. } => Some(("unknown2", "nothing for flag 0x200")),
            _ => None,
        },
        Body::Sprite3dDef(sprite) => (sprite.flags & Sprite3dDef::NODES_HAVE_PLANES != 0
            && !sprite.nodes.is_empty())
        .then_some(("flags", "a plane after each node for flag 0x40")),
        _ => None,
    }
}

fn missing_part(body: &Body) -> Option<&'static str> {
    match body {
        Body::Actor(actor) => actor.location.is_none().then_some("location"),
        Body::Mesh(mesh) => {
            (mesh.vertex_runs.is_empty() && !mesh.triangle_runs.is_empty()).then_some("vertex_runs")
        }
        Body::TrackDef(track) => match &track.frames {
            Some(frames) => frames.is_empty().then_some("frames"),
            None => track.float_frames.is_empty().then_some("float_frames"),
        },
        _ => None,
    }
}
