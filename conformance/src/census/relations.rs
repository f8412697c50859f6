//! What holds between the parts of a WLD in all 609 real files that were surveyed, but for some
//! that a modding tool wrote. No rule demands these, and a reader may well rely on them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use worldcodec::tree::{Reference, Tree};
use worldcodec::wld::*;
use worldcodec::{Document, Name};

/// The types of which each fragment has exactly one user, with the usual type of that.
pub(crate) const USERS: [(u32, u32); 8] = [
    (0x05, 0x30),
    (0x11, 0x14),
    (0x12, 0x13),
    (0x1B, 0x1C),
    (0x1C, 0x28),
    (0x2D, 0x14),
    (0x32, 0x33),
    (0x33, 0x15),
];

/// One relation.
pub struct Relation {
    /// What holds.
    pub text: &'static str,
    holds: fn(&Survey<'_>, usize) -> bool,
}

struct Survey<'a> {
    wld: &'a Wld,
    regions: usize,
    /// The positions of the fragments that refer to each by its number.
    users: OnceCell<HashMap<u32, Vec<usize>>>,
}

/// A relation that each fragment of these types keeps. `at` is its position.
macro_rules! each {
    ($text:literal, $($record:ident)|+, |$file:pat_param, $at:pat_param, $it:pat_param| $holds:expr) => {
        Relation {
            text: $text,
            holds: |file, at| match (&file.wld.fragments()[at].body, file, at) {
                $((Body::$record($it), $file, $at) => $holds,)+
                _ => true,
            },
        }
    };
}

/// A file that breaks one of these has a number that leads nowhere, which no source says that the
/// game can take.
#[rustfmt::skip]
pub const INDICES: &[Relation] = &[
    each!("A face uses vertices that its polyhedron has", PolyhedronDef, |_, _, it| it.faces.iter().all(|face| below(&face.vertices, it.vertices.len()))),
    each!("A 3D sprite's face uses vertices and nodes that it has", Sprite3dDef, |_, _, it| it.nodes.iter().all(|node| {
        below(&node.vertices, it.vertices.len()) && below(&[node.front, node.back], it.nodes.len() + 1)
    })),
    each!("A visibility node leads to a list and to nodes that its region has", Region, |_, _, it| it.visibility_nodes.iter().all(|node| {
        below(&[node.list], it.visibility_lists.len() + 1) && below(&[node.front, node.back], it.visibility_nodes.len() + 1)
    })),
    each!("An op is of a known kind, on what its mesh has", Mesh, |_, _, it| it.ops.iter().all(|op| match op.kind {
        1 => below(&op.operands, it.positions.len()),
        2 => below(&op.operands[..1], it.triangles.len()),
        3 => below(&op.operands[..1], it.positions.len()),
        kind => kind == 4,
    })),
    each!("A float mesh's op is of a known kind", FloatMesh, |_, _, it| it.ops.iter().all(|op| (1..=4).contains(&op.kind))),
    each!("An animation starts at a frame that it has", VertexAnimation | FloatVertexAnimation | ColorTrackDef, |_, _, it| below(&[it.current_frame], it.frames.len().max(1))),
    each!("A light or a 2D sprite starts at a frame that it has", LightDef | Sprite2dDef, |_, _, it| below(it.current_frame.as_slice(), it.frame_count.max(1) as usize)),
    each!("A texture starts at a frame that it has", SimpleSpriteDef, |_, _, it| below(it.current_frame.as_slice(), it.frames.len().max(1))),
    each!("A model starts with an action that it has", ActorDef, |_, _, it| below(it.current_action.as_slice(), it.actions.len().max(1))),
    each!("A skin's link is at most the number of bones", Skeleton, |_, _, it| it.skins.iter().all(|skins| below(&skins.links, it.bones.len() + 1))),
];

/// A file that breaks one of these is loaded all the same.
#[rustfmt::skip]
pub const HABITS: &[Relation] = &[
    Relation { text: "A file with regions has one tree, one global ambient, one ambient light and one placement", holds: |file, at| {
        at > 0 || file.regions == 0 || [0x21, 0x35, 0x2A, 0x15].map(|type_id| file.count(type_id)) == [1; 4]
    } },
    each!("Only a file with regions has a tree, an ambient or a zone", WorldTree | GlobalAmbient | AmbientLight | Zone, |file, _, _| file.regions > 0),
    each!("The global ambient is first", GlobalAmbient, |_, at, _| at == 0),
    each!("The regions directly follow the tree", Region, |file, at, _| matches!(file.before(at), Some(Body::WorldTree(_) | Body::Region(_)))),
    each!("The leaves are in the order of the regions", WorldTree, |_, _, it| it.nodes.iter().map(|node| node.region).filter(|&it| it > 0).is_sorted()),
    each!("The ambient light lists every region", AmbientLight, |file, _, it| it.regions.iter().copied().eq(0..file.regions as u32)),
    each!("A zone lists some regions, in order", Zone, |_, _, it| !it.regions.is_empty() && it.regions.is_sorted_by(|a, b| a < b)),
    each!("A region has one visibility node and one list", Region, |_, _, it| it.visibility_nodes.len() == 1 && it.visibility_lists.len() == 1),
    each!("A region's runs make it see itself, and a plain list ascends", Region, |file, at, it| it.visibility_lists.iter().all(|list| match list.runs {
        Some(_) => it.visible_regions(0).into_iter().flatten().any(|seen| file.region_before(at, seen)),
        None => list.words.is_sorted_by(|a, b| a < b),
    })),
    each!("A mesh has flag 0x8000 just if it is one region's, and then has colours", Mesh, |file, at, it| {
        let users = file.users(at).iter().filter(|&&user| file.wld.fragments()[user].body.tag() == 0x22).count();
        users == usize::from(it.flags & Mesh::BELONGS_TO_REGION != 0) && (users == 0 || it.colors.len() == it.positions.len())
    }),
    each!("A region's mesh is named after it", Region, |file, _, it| it.mesh.iter().filter_map(|mesh| file.wld.resolve(mesh)).all(|mesh| {
        stem(&mesh.name, "_DMSPRITEDEF").and_then(number_after_r) == stem(&it.name, "").and_then(number_after_r)
    })),
    each!("A mesh has a palette, flags 0x3 and no empty run, and ops only if it has bones", Mesh, |file, _, it| {
        let mut runs = it.bone_runs.iter().chain(&it.triangle_runs).chain(&it.vertex_runs);
        file.wld.resolve(&it.palette).is_some() && it.flags & 0x3 == 0x3 && runs.all(|run| run.count > 0) && (it.ops.is_empty() || !it.bone_runs.is_empty())
    }),
    each!("A mesh's runs name a bone once, and its triangle runs a slot", Mesh, |_, _, it| are_distinct(&it.bone_runs) && are_distinct(&it.triangle_runs)),
    each!("A rigid mesh's vertex runs name the slots of its triangle runs", Mesh, |_, _, it| {
        !it.bone_runs.is_empty() || it.vertex_runs.iter().map(|run| run.index).eq(it.triangle_runs.iter().map(|run| run.index))
    }),
    each!("A rigid mesh's radius reaches its farthest vertex", Mesh, |_, _, it| {
        !it.bone_runs.is_empty() || reach(it) <= it.radius + 2.0 / 2_f32.powi(it.scale.into())
    }),
    each!("A box without its flag is zero", Mesh, |_, _, it| it.flags & Mesh::BOX_IS_VALID != 0 || it.bounding_box == Default::default()),
    each!("An animation has its mesh's scale", Mesh, |file, _, it| {
        let frames = file.wld.resolve(&it.animation).and_then(|it| file.wld.follow(&it.definition)?.body.get::<VertexAnimation>());
        frames.is_none_or(|frames| frames.scale == it.scale)
    }),
    each!("`X_TRACK` directly follows its `X_TRACKDEF`, which has a frame, and has a sleep if that has several", Track, |file, at, it| {
        let Some(Body::TrackDef(own)) = file.before(at) else { return false };
        let frames = own.frames.as_ref().map_or(own.float_frames.len(), Vec::len);
        file.users(at - 1) == [at] && stem(&it.name, "_TRACK").is_some_and(|it| Some(it) == stem(&own.name, "_TRACKDEF"))
            && frames > 0 && (frames == 1 || it.sleep_ms.is_some())
    }),
    each!("`X_DAG` has the track `X_TRACK`", Skeleton, |file, _, it| it.bones.iter().all(|bone| {
        file.wld.resolve(&bone.track).and_then(|track| stem(&track.name, "_TRACK")).is_some_and(|it| Some(it) == stem(&bone.name, "_DAG"))
    })),
    each!("Skins have bone runs, and share a palette", Skeleton, |file, _, it| {
        let skins = it.skins.iter().flat_map(|skins| &skins.meshes);
        let meshes = Vec::from_iter(skins.filter_map(|skin| file.wld.follow(&file.wld.resolve(skin)?.definition)?.body.get::<Mesh>()));
        meshes.iter().all(|mesh| !mesh.bone_runs.is_empty() && mesh.palette == meshes[0].palette)
    }),
    each!("A model has one action, one level and one sprite", ActorDef, |_, _, it| matches!((&it.actions[..], it.sprites.len()), ([only], 1) if only.levels.len() == 1)),
    each!("A placement has a location with no roll, and a radius that is its scale", Actor, |_, _, it| {
        it.location.is_some_and(|it| it.roll == 0.0) && it.radius == it.scale && it.scale > Some(0.0)
    }),
    each!("A texture has a frame, and a sleep if it has several", SimpleSpriteDef, |_, _, it| it.frames.len() == 1 || it.frames.len() > 1 && it.sleep_ms.is_some()),
    Relation { text: "An instance, a track's frames, a light or a set of colours has exactly one user", holds: |file, at| {
        USERS.iter().all(|it| it.0 != file.wld.fragments()[at].body.tag()) || file.users(at).len() == 1
    } },
];

/// Those of `relations` that a file breaks.
pub fn broken(relations: &'static [Relation], document: &Document) -> Vec<&'static str> {
    let Document::Wld(wld) = document else { return Vec::new() };
    let file = Survey { wld, regions: wld.all::<Region>().count(), users: OnceCell::new() };
    let is_broken = |it: &&Relation| !(0..wld.fragments().len()).all(|at| (it.holds)(&file, at));
    relations.iter().filter(is_broken).map(|it| it.text).collect()
}

impl Survey<'_> {
    fn count(&self, type_id: u32) -> usize {
        self.wld.fragments().iter().filter(|it| it.body.tag() == type_id).count()
    }

    fn before(&self, at: usize) -> Option<&Body> {
        Some(&self.wld.fragments()[at.checked_sub(1)?].body)
    }

    /// Whether the region at `at` has this many before it, if they all follow the tree.
    fn region_before(&self, at: usize, count: u32) -> bool {
        matches!(self.before(at.saturating_sub(count as usize)), Some(Body::WorldTree(_)))
    }

    fn users(&self, at: usize) -> &[usize] {
        let users = self.users.get_or_init(|| {
            let mut users = HashMap::<_, Vec<_>>::new();
            for (user, fragment) in self.wld.fragments().iter().enumerate() {
                for (_, reference) in fragment.tree().references() {
                    if let Reference::Id(id) = reference {
                        users.entry(id).or_default().push(user);
                    }
                }
            }
            users
        });
        users.get(&self.wld.fragments()[at].id().0).map_or(&[], Vec::as_slice)
    }
}

fn below<T: Copy + Into<u32>>(indices: &[T], len: usize) -> bool {
    indices.iter().all(|&index| (index.into() as usize) < len)
}

fn are_distinct(runs: &[Run]) -> bool {
    runs.iter().map(|run| run.index).collect::<HashSet<_>>().len() == runs.len()
}

fn stem<'a>(name: &'a Name, suffix: &str) -> Option<&'a [u8]> {
    name.as_bytes()?.strip_suffix(suffix.as_bytes())
}

fn number_after_r(name: &[u8]) -> Option<u32> {
    str::from_utf8(name.strip_prefix(b"R")?).ok()?.parse().ok()
}

/// How far a mesh's farthest vertex is from its centre.
pub(crate) fn reach(mesh: &Mesh) -> f32 {
    let length = |it: &[i16; 3]| it.iter().map(|&part| f32::from(part).powi(2)).sum::<f32>().sqrt();
    mesh.positions.iter().map(length).fold(0.0, f32::max) / 2_f32.powi(mesh.scale.into())
}
