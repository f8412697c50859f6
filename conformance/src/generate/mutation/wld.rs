//! Ways to spoil a WLD.

use worldcodec::Document;
use worldcodec::tree::{Tree, Value};
use worldcodec::wld::{Body, MaterialPalette, Mesh, VertexAnimation, VertexAnimationInstance, Wld};

use super::{Mutation, append, odd, spelt_anew};
use crate::model::wld::{RawWld, coded};

pub(super) fn all() -> Vec<Mutation> {
    [
        framing(),
        names_and_references(),
        padding_and_values(),
        unknown_layouts(),
        models_and_zones(),
        loading(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn framing() -> Vec<Mutation> {
    vec![
        odd("no-trailer", "Modding tools leave the trailer out, and it must not be made up.")
            .set("layout.trailer", "false")
            .fires("wld.missing-trailer", "layout.trailing"),
        odd("trailing-bytes", "Bytes after the trailer have to be kept.")
            .bytes(|it| append(it, b"more"))
            .fires("wld.trailing-bytes", "layout.trailing"),
        odd("bad-magic", "A file with the wrong magic number is not a WLD.")
            .poke("magic", 0x5450_3D03)
            .fires("file.unknown-format", ""),
        odd("unknown-version", "The version is neither of the two known ones.")
            .poke("version", 0x0001_5501)
            .fires("wld.version", "version"),
        odd("refused-version", "EverQuest refuses this version.")
            .poke("version", 0x0001_5502)
            .fires("wld.version", "version"),
        odd("uncounted-fragment", "The header counts one fragment too few.")
            .bytes(|it| it.get_mut(8).map(|count| *count = count.wrapping_sub(1)))
            .fires("wld.uncounted-fragment", "fragment_count"),
        odd("zeroed-fragments", "A copy that did not finish leaves zeros.")
            .fragments(|it| add(it, 0, &[]).and_then(|()| add(it, 0, &[])))
            .fires("wld.zeroed", "fragments[*"),
        odd("openzone-max-size", "OpenZone writes a constant for the largest fragment size.")
            .poke("layout.max_fragment_size", 0x680D4)
            .fires("wld.max-size", "layout.max_fragment_size"),
        odd("max-size-too-small", "A fragment is larger than the header allows.")
            .poke("layout.max_fragment_size", 4)
            .fires("wld.max-size-too-small", "layout.max_fragment_size"),
        odd("wrong-string-count", "One real file has 0xFFFFFFFB for its string count.")
            .poke("layout.string_count", 0xFFFF_FFFB)
            .fires("wld.string-count", "layout.string_count"),
        odd("wrong-region-count", "The header's region count is wrong.")
            .poke("layout.region_count", 1)
            .fires("wld.region-count", "layout.region_count"),
        odd("no-region-count", "The header counts no regions, and there are some.")
            .poke("layout.region_count", 0)
            .needs(&["region"])
            .fires("wld.region-count", "layout.region_count"),
        odd("huge-fragment-count", "A fragment count of 4 billion must not be believed.")
            .poke("fragment_count", u32::MAX)
            .fires("wld.truncated", "fragments[*"),
        odd("huge-pool", "A pool size of 4 GiB must not be believed.")
            .poke("string_pool_size", u32::MAX)
            .fires("wld.truncated", "layout.strings"),
        odd("no-fragments", "One real lights.wld has no fragments.")
            .fragments(|it| it.fragments.pop().map(|_| it.fragments.clear()))
            .fires("wld.empty-file", "fragments"),
        odd("pool-garbage", "The bytes that pad the pool can be garbage.")
            .fragments(|it| pad_pool(it, |len| vec![0xEE; len]))
            .fires("wld.padding", "layout.string_padding"),
        odd("pool-unaligned", "Third-party pools are not padded, so fragments start unaligned.")
            .fragments(|it| pad_pool(it, |_| Vec::new()))
            .fires("wld.alignment", "string_pool_size"),
        odd("pool-order", "The pool's order is not the order of first use.")
            .value(|it| with_strings(it, |strings| strings[1..].reverse())),
        odd("pool-unused-string", "A string that nothing refers to has to be kept.")
            .value(|it| it.insert_at("layout.strings[1]", "UNUSED").ok()),
        odd("pool-start", "The pool has to begin with an empty string.")
            .fragments(|it| it.pool.first_mut().map(|first| *first ^= b'X'))
            .fires("wld.pool-start", "layout.strings"),
    ]
}

fn with_track_repeated(document: &mut Document) -> Option<()> {
    let Document::Wld(wld) = document else { return None };
    let track = wld.all::<worldcodec::wld::Track>().next()?.clone();
    wld.push(track);
    Some(())
}

fn names_and_references() -> Vec<Mutation> {
    vec![
        odd("lower-case-name", "Names keep their case.")
            .set("fragments[@sphere].name", r#""Mixed_case""#)
            .value(spelt_anew),
        odd("non-ascii-name", "Names are bytes, and so are the offsets of the names after them.")
            .set("fragments[@sphere].name", r#""T\u00dcR""#)
            .value(spelt_anew),
        odd("no-name", "Name 0 is no name, and must not be looked up.")
            .set("fragments[@bitmap_info].name", "null")
            .value(spelt_anew),
        odd("duplicate-name", "Most original files repeat a name.")
            .copy("fragments[@material].name", "fragments[@mesh].name")
            .value(spelt_anew),
        odd("duplicate-track", "Original files have two tracks of one name.")
            .set("fragments[@track].name", r#""C05ELF_TRACK""#)
            .value(with_track_repeated)
            .fires("wld.duplicate-name", "fragments[*"),
        odd("name-inside-string", "A modded file has names that start inside a string.")
            .poke("fragments[@sphere].name", -2_i32 as u32)
            .fires("wld.name-inside-string", "fragments[@sphere].name"),
        odd("positive-name", "A name is never positive.")
            .poke("fragments[@sphere].name", 5)
            .fires("wld.positive-name", "fragments[@sphere].name"),
        odd("own-name-outside", "A fragment's name is outside the pool.")
            .poke("fragments[@sphere].name", -99_999_i32 as u32)
            .fires("wld.own-name", "fragments[@sphere].name"),
        odd("name-i32-min", "Negating the least i32 overflows.")
            .poke("fragments[@sphere].name", i32::MIN as u32)
            .fires("wld.own-name", "fragments[@sphere].name"),
        odd("bone-name-outside", "A modded skeleton has bone names outside the pool.")
            .poke("fragments[@skeleton].bones[0].name", -99_999_i32 as u32)
            .fires("wld.unresolved-name", "fragments[@skeleton].bones[0].name"),
        odd(
            "absent-reference",
            "A material may have no texture, and reference 0 must not be followed.",
        )
        .set("fragments[@material].sprite", "null"),
        odd("reference-by-name", "A placement names a model in another file.")
            .set("fragments[@actor].definition", r#""ELSEWHERE_ACTORDEF""#)
            .value(spelt_anew),
        odd("dangling-reference", "A reference is past the last fragment.")
            .poke("fragments[@material].sprite", 9999)
            .fires("wld.dangling-reference", "fragments[@material].sprite"),
        odd("forward-reference", "A reference leads to a later fragment.")
            .value(with_last_palette)
            .fires("wld.forward-reference", "fragments[@mesh].palette"),
        odd("reference-type", "A mesh's palette is a sphere.")
            .copy("fragments[@sphere].id", "fragments[@mesh].palette")
            .fires("wld.reference-type", "fragments[@mesh].palette"),
        odd("openzone-volume", "OpenZone's meshes have a volume that lands on a bitmap.")
            .copy("fragments[@bitmap_info].id", "fragments[@mesh].volume")
            .fires("wld.mesh-volume", "fragments[@mesh].volume"),
    ]
}

fn padding_and_values() -> Vec<Mutation> {
    vec![
        odd("mesh-garbage-padding", "Original meshes have garbage in their padding.")
            .fragments(|it| {
                it.body_mut(0x36).and_then(|body| body.last_mut()).map(|last| *last = 0xAB)
            })
            .fires("wld.padding", "fragments[@mesh].layout.padding"),
        odd("bitmap-long-tail", "One real file has four extra zero bytes after each bitmap.")
            .fragments(|it| append(it.body_mut(0x03)?, &[0; 4]))
            .fires("wld.padding", "fragments[@bitmap_info].layout.padding"),
        odd(
            "sprite-size-14",
            "Modding tools give a simple sprite 14 bytes, which leaves the rest unaligned.",
        )
        .fragments(|it| append(it.body_mut(0x05)?, &[0; 2]))
        .fires("wld.alignment", "fragments[@simple_sprite].size"),
        odd("polyhedron-long-tail", "A modding tool adds four zero bytes to a polyhedron.")
            .fragments(|it| append(it.body_mut(0x18)?, &[0; 4]))
            .fires("wld.padding", "fragments[@polyhedron].layout.padding"),
        odd("file-name-two-nuls", "Modding tools end a file name with two NULs.")
            .set("fragments[@bitmap_info].layout.files", "[[0, 0]]"),
        odd("unknown-flag-bits", "Flag bits of unknown meaning have to be kept.")
            .set("fragments[@material].flags", "1073742080"),
        odd("unlisted-render-method", "Render methods are an open set.")
            .set("fragments[@material].render_method", "2147483672"),
        odd("unlisted-spawn-shape", "Spawn shapes are an open set.")
            .set("fragments[@particle_cloud].spawn_shape", "9"),
        odd("nan-payload", "A signalling NaN keeps its payload.")
            .set("fragments[@sphere].radius", r#""NaN:0x7FA01234""#),
        odd("negative-zero", "-0 keeps its sign.").set("fragments[@sphere].radius", "-0.0"),
        odd("extreme-positions", "Packed positions span all of i16.")
            .set("fragments[@mesh].positions[0]", "[-32768, 32767, -1]"),
        odd("extreme-normals", "Packed normals span all of i8.")
            .set("fragments[@mesh].normals[0]", "[-128, 127, -1]"),
    ]
}

fn unknown_layouts() -> Vec<Mutation> {
    vec![
        odd("unknown-type", "A fragment of unknown type is skipped by its size, and kept.")
            .fragments(|it| add(it, 0x99, &[-1_i32 as u32, 7]))
            .among("unknown fragments")
            .fires("wld.no-loader", "fragments[*"),
        odd("nameless-unknown-type", "Type 0x02 has no known layout and no name.")
            .fragments(|it| add(it, 0x02, &[9]))
            .among("unknown fragments")
            .fires("wld.unknown-fragment", "fragments[*"),
        odd("empty-unknown-fragment", "A fragment may have no body at all.")
            .fragments(|it| add(it, 0x1F, &[]))
            .among("unknown fragments")
            .fires("wld.no-loader", "fragments[*"),
        odd("tanarus-vertices", "Tanarus keeps its world vertices under id 0x2C.")
            .fragments(|it| add(it, 0x2C, &[[4].as_slice(), &[0x3F80_0000; 12]].concat()))
            .fires("wld.foreign-fragment", "fragments[*"),
        odd("krondor-bitmap", "Return to Krondor keeps a bitmap under id 0x2C.")
            .fragments(|it| add(it, 0x2C, &[0, 1, 0, 0x3AD4_0002]))
            .fires("wld.foreign-fragment", "fragments[*"),
        odd("short-fragment", "A sphere has no room for its radius.")
            .fragments(|it| it.body_mut(0x16).map(|body| body.truncate(4)))
            .fires("wld.fragment-layout", "fragments[@sphere].radius"),
        odd(
            "bitmap-count-overflow",
            "A bitmap stores its count minus one, and adding one overflows.",
        )
        .poke("fragments[@bitmap_info].extra_count", u32::MAX)
        .fires("wld.fragment-layout", "fragments[@bitmap_info].files"),
        odd("product-overflow", "Vertices times frames overflows.")
            .fragments(|it| add(it, 0x2E, &[0, 0, 0x1_0000, 0x1_0000, 0, 0]))
            .fires("wld.fragment-layout", "fragments[*"),
        odd("frames-of-nothing", "Billions of frames of no vertices take no bytes.")
            .fragments(|it| add(it, 0x32, &[0, 1, 0, u32::MAX, 200, 0]))
            .fires("wld.fragment-layout", "fragments[*"),
        odd("vertices-of-no-frame", "Billions of vertices in no frame take no bytes.")
            .fragments(|it| add(it, 0x32, &[0, 1, u32::MAX, 0, 200, 0]))
            .fires("wld.idle-count", "fragments[*"),
    ]
}

fn models_and_zones() -> Vec<Mutation> {
    vec![
        odd(
            "two-color-frames",
            "Only one frame of colours has been seen, and others read no more.",
        )
        .value(|it| repeat_item(it, "fragments[@color_track_def].frames[0]"))
        .needs(&["color_track_def"]),
        odd("scale-overflow", "A scale can exceed the width of a shift.")
            .set("fragments[@mesh].scale", "65535")
            .fires("wld.scale", "fragments[@mesh].scale"),
        odd("missing-normals", "A mesh has a normal for each vertex.")
            .set("fragments[@mesh].normals", "[]")
            .fires("wld.mesh-counts", "fragments[@mesh].normals"),
        odd("triangle-index", "A triangle uses a vertex that the mesh lacks.")
            .set("fragments[@mesh].triangles[0].vertices[2]", "3")
            .fires("wld.triangle-index", "fragments[@mesh].triangles[0].vertices"),
        odd("run-total", "The triangle runs do not add up.")
            .set("fragments[@mesh].triangle_runs[0].count", "9")
            .fires("wld.run-total", "fragments[@mesh].triangle_runs"),
        odd("material-slot", "Modded meshes use slots that their palette lacks.")
            .set("fragments[@mesh].triangle_runs[0].index", "99")
            .fires("wld.material-slot", "fragments[@mesh].triangle_runs[0].index"),
        odd("empty-mesh", "Six original meshes have no vertices.")
            .value(with_empty_mesh)
            .needs(&["material_palette"])
            .fires("wld.empty-mesh", "fragments[*"),
        odd("skin-bone", "A skin uses a bone that the skeleton lacks.")
            .set("fragments[@mesh].bone_runs[0].index", "2")
            .fires("wld.skin-bone", "fragments[@skeleton].skins.meshes[0]"),
        odd("bone-order", "A bone is its own child.")
            .set("fragments[@skeleton].bones[0].children", "[0]")
            .fires("wld.bone-order", "fragments[@skeleton].bones[0].children[0]"),
        odd("bone-index", "Modded skeletons have children past the last bone.")
            .set("fragments[@skeleton].bones[1].children", "[2]")
            .fires("wld.bone-index", "fragments[@skeleton].bones[1].children[0]"),
        odd("skin-link", "Original skeletons have links equal to their bone count.")
            .set("fragments[@skeleton].skins.links[0]", "2")
            .fires("wld.skin-link", "fragments[@skeleton].skins.links[0]"),
        odd("zero-quaternion", "Modded tracks have rotations of all zeros.")
            .set("fragments[@track_def].frames[0].rotation", "[0, 0, 0, 0]")
            .fires("wld.quaternion", "fragments[@track_def].frames[0].rotation"),
        odd("color-count", "A few real placements have the wrong number of colours.")
            .set("fragments[@color_track_def].frames[0].colors", "[1]")
            .fires("wld.color-count", "fragments[@actor].colors"),
        odd("tree-parent", "A node is its own child.")
            .set("fragments[@world_tree].nodes[0].back", "1")
            .fires("wld.tree-parent", "fragments[@world_tree].nodes[0].back"),
        odd("tree-region", "A region has two leaves.")
            .set("fragments[@world_tree].nodes[2].region", "1")
            .fires("wld.tree-region", "fragments[@world_tree].nodes[2].region"),
        odd("region-order", "A region's name gives its place among the regions.")
            .set("fragments[@region].name", "\"R000009\"")
            .fires("wld.region-order", "fragments[@region].name"),
        odd("region-index", "A zone names a region that the file lacks.")
            .set("fragments[@zone].regions[0]", "2")
            .fires("wld.region-index", "fragments[@zone].regions[0]"),
    ]
}

/// What the game's loader cannot take, and what it reads otherwise than many libraries.
fn loading() -> Vec<Mutation> {
    const LEVELS: &str = r#"[{"min_distance": 1, "max_distance": 100}, {"min_distance": 100, "max_distance": 1e30}]"#;
    vec![
        odd("two-levels", "Each level of detail has a least and a greatest distance.")
            .set("fragments[@actor_def].actions[0].levels", LEVELS)
            .value(|it| repeat_item(it, "fragments[@actor_def].sprites[0]")),
        odd("unflagged-levels", "A light has levels whatever flag 0x4 says.")
            .set("fragments[@light_def].flags", "0"),
        odd("placement-without-sound", "Flag 0x10 of a placement gates nothing.")
            .set("fragments[@actor].flags", "16"),
        odd("nameless-material", "The game crashes on a material with no name.")
            .set("fragments[@material].name", "null")
            .fires("wld.missing-name", "fragments[@material].name"),
        odd("name-taken", "A model has the name of an earlier mesh.")
            .copy("fragments[@mesh].name", "fragments[@actor_def].name")
            .fires("wld.name-taken", "fragments[@actor_def].name"),
        odd("long-name", "The game keeps 31 characters of a name.")
            .set("fragments[@actor_def].name", r#""A_NAME_OF_32_CHARACTERS_ACTORDEF""#)
            .fires("wld.long-name", "fragments[@actor_def].name"),
        odd("bone-without-track", "The game crashes on a bone with no track.")
            .set("fragments[@skeleton].bones[0].track", "null")
            .fires("wld.missing-reference", "fragments[@skeleton].bones[0].track"),
        odd("stray-bone", "A child bone is far past the last bone.")
            .set("fragments[@skeleton].bones[1].children", "[7]")
            .fires("wld.bone-index", "fragments[@skeleton].bones[1].children[0]"),
        odd("too-few-sprites", "A model has a sprite for each level.")
            .set("fragments[@actor_def].sprites", "[]")
            .fires("wld.sprite-count", "fragments[@actor_def].sprites"),
        odd("file-name-without-nul", "A file name's length includes its NUL.")
            .set("fragments[@bitmap_info].layout.files", "[[]]")
            .fires("wld.file-name-end", "fragments[@bitmap_info].files[0]"),
        odd("seventeen-files", "Of over 16 files, the game keeps the first.")
            .value(|it| {
                (0..16).try_for_each(|_| repeat_item(it, "fragments[@bitmap_info].files[0]"))
            })
            .fires("wld.bitmap-files", "fragments[@bitmap_info].files"),
        odd("unflagged-center", "Without flag 0x1 a mesh's centre is zero.")
            .set("fragments[@mesh].flags", "2")
            .fires("wld.unflagged-center", "fragments[@mesh].center"),
        odd("no-center", "Without flag 0x1 a mesh's positions count from zero.")
            .set("fragments[@mesh].center", "[0, 0, 0]")
            .set("fragments[@mesh].flags", "2"),
        odd("word-coded-visibility", "With flag 0x20 a region's words are runs.")
            .set("fragments[@region].visibility_lists", r#"[{"words": [49154]}]"#)
            .set("fragments[@region].flags", "32"),
        odd("no-vertex-runs", "The later loader needs a mesh's vertex runs.")
            .set("fragments[@mesh].vertex_runs", "[]")
            .fires("wld.missing-part", "fragments[@mesh].vertex_runs"),
        odd("animation-of-another-mesh", "A mesh's animation has one vertex.")
            .value(with_animation)
            .needs(&["mesh"])
            .fires("wld.animation-vertices", "fragments[@mesh].animation"),
        odd("region-vertices", "EverQuest reads no vertices of a region.")
            .set("fragments[@region].vertices", "[[1, 2, 3]]")
            .fires("wld.read-otherwise", "fragments[@region].vertices"),
        odd("region-without-sphere", "EverQuest crashes on a region with no sphere.")
            .set("fragments[@region].sphere", "null")
            .fires("wld.region-sphere", "fragments[@region].sphere"),
        odd("visibility-past-end", "A region sees regions that the file lacks.")
            .set("fragments[@region].visibility_lists", r#"[{"runs": [254]}]"#)
            .fires("wld.visibility-index", "fragments[@region].visibility_lists[0]"),
        odd("zone-before-regions", "The 2001 client needs the regions ahead of a zone.")
            .value(with_zone_first)
            .needs(&["zone"])
            .fires("wld.load-order", "fragments[0].regions[0]"),
    ]
}

fn with_last_palette(document: &mut Document) -> Option<()> {
    let Document::Wld(wld) = document else { return None };
    let palette = wld.all::<MaterialPalette>().next()?.clone();
    let id = wld.push(palette);
    first::<Mesh>(wld).map(|mesh| mesh.palette = id.into())
}

fn with_empty_mesh(document: &mut Document) -> Option<()> {
    let Document::Wld(wld) = document else { return None };
    let palette = wld.fragments().iter().find(|it| matches!(it.body, Body::MaterialPalette(_)))?;
    let mut mesh = Mesh::default();
    (mesh.flags, mesh.palette) = (0x3, palette.id().into());
    wld.push(mesh);
    Some(())
}

/// It goes last, so that no path changes.
fn with_animation(document: &mut Document) -> Option<()> {
    let Document::Wld(wld) = document else { return None };
    let (mut frames, mut instance) =
        (VertexAnimation::default(), VertexAnimationInstance::default());
    frames.frames.resize_with(2, Default::default);
    frames.frames.iter_mut().for_each(|frame| frame.positions.push([1, 2, 3]));
    instance.definition = wld.push(frames).into();
    let id = wld.push(instance);
    first::<Mesh>(wld).map(|mesh| mesh.animation = id.into())
}

fn with_zone_first(document: &mut Document) -> Option<()> {
    let Document::Wld(wld) = document else { return None };
    let zone = wld.fragments().iter().position(|it| matches!(it.body, Body::Zone(_)))?;
    wld.fragments_mut()[..=zone].rotate_right(1);
    Some(())
}

fn first<T: Into<Body> + 'static>(wld: &mut Wld) -> Option<&mut T> {
    wld.fragments_mut().iter_mut().find_map(|it| it.body.get_mut())
}

fn with_strings(document: &mut Document, change: fn(&mut [Value<'_>])) -> Option<()> {
    let strings = document.tree().get("layout.strings").ok()?.detach();
    let mut strings: Vec<_> = strings.as_list().filter(|list| !list.is_empty())?.iter().collect();
    change(&mut strings);
    document.set_at("layout.strings", Value::from_iter(strings)).ok()
}

fn repeat_item(document: &mut Document, path: &str) -> Option<()> {
    let path = super::resolve(document, path)?;
    document.insert_at(&path, document.tree().get(&path).ok()?.detach()).ok()
}

fn add(wld: &mut RawWld, type_id: u32, words: &[u32]) -> Option<()> {
    // Ahead of the last fragment, on which any harm then shows.
    let body = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    wld.fragments.insert(wld.fragments.len().saturating_sub(1), (type_id, body));
    Some(())
}

/// Makes the pool's strings end off a multiple of 4, and pads them with what `padding` gives.
fn pad_pool(wld: &mut RawWld, padding: fn(usize) -> Vec<u8>) -> Option<()> {
    let mut strings = coded(&wld.pool);
    strings.truncate(strings.iter().rposition(|&byte| byte == 0)? + 1);
    if strings.len().is_multiple_of(4) {
        strings.extend(b"X\0");
    }
    wld.pool = [coded(&strings), padding(4 - strings.len() % 4)].concat();
    Some(())
}
