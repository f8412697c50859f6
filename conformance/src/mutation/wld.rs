//! Ways to spoil a WLD.

use serde_json::Value;

use super::Change::*;
use super::mutations;
use super::wdl::append;
use crate::model::wld::{RawWld, coded};

mutations! {
    "no-trailer", "Modding tools leave the trailer out, and it must not be made up.": [Set("layout.trailer", "false")] => "wld.missing-trailer" at "layout.trailing";
    "trailing-bytes", "Bytes after the trailer have to be kept.": [Bytes(|it| append(it, b"more"))] => "wld.trailing-bytes" at "layout.trailing";
    "bad-magic", "A file with the wrong magic number is not a WLD.": [Poke("magic", 0x5450_3D03)] => "file.unknown-format" at "";
    "unknown-version", "The version is neither of the two known ones.": [Poke("version", 0x0001_5501)] => "wld.version" at "version";
    "openzone-max-size", "OpenZone writes a constant for the largest fragment size.": [Poke("layout.max_fragment_size", 0x680D4)] => "wld.max-size" at "layout.max_fragment_size";
    "max-size-too-small", "A fragment is larger than the header allows.": [Poke("layout.max_fragment_size", 4)] => "wld.max-size-too-small" at "layout.max_fragment_size";
    "wrong-string-count", "One real file has 0xFFFFFFFB for its string count.": [Poke("layout.string_count", 0xFFFF_FFFB)] => "wld.string-count" at "layout.string_count";
    "wrong-region-count", "The header's region count is wrong.": [Poke("layout.region_count", 1)] => "wld.region-count" at "layout.region_count";
    "huge-fragment-count", "A fragment count of 4 billion must not be believed.": [Poke("fragment_count", u32::MAX)] => "wld.truncated" at "fragments[*";
    "huge-pool", "A pool size of 4 GiB must not be believed.": [Poke("string_pool_size", u32::MAX)] => "wld.truncated" at "layout.strings";
    "no-fragments", "One real lights.wld has no fragments.": [Fragments(|it| it.fragments.pop().map(|_| it.fragments.clear()))] => "wld.empty-file" at "fragments";
    "pool-garbage", "The bytes that pad the pool can be garbage.": [Fragments(|it| pad_pool(it, |len| vec![0xEE; len]))] => "wld.padding" at "layout.string_padding";
    "pool-unaligned", "Third-party pools are not padded, so fragments start unaligned.": [Fragments(|it| pad_pool(it, |_| Vec::new()))] => "wld.alignment" at "string_pool_size";
    "pool-order", "The pool's order is not the order of first use.": [Tree(|it| it["layout"]["strings"].as_array_mut()?.get_mut(1..).map(<[Value]>::reverse))];
    "pool-unused-string", "A string that nothing refers to has to be kept.": [Tree(|it| it["layout"]["strings"].as_array_mut().map(|all| all.insert(1.min(all.len()), "UNUSED".into())))];
    "pool-start", "The pool has to begin with an empty string.": [Fragments(|it| it.pool.first_mut().map(|first| *first ^= b'X'))] => "wld.pool-start" at "layout.strings";
    "lower-case-name", "Names keep their case.": [Set("fragments[@sphere].name", r#""Mixed_case""#)];
    "non-ascii-name", "Names are bytes.": [Set("fragments[@sphere].name", r#""T\u00dcR""#)];
    "no-name", "Name 0 is no name, and must not be looked up.": [Set("fragments[@mesh].name", "null")];
    "duplicate-name", "Most original files repeat a name.": [Copy("fragments[@sphere].name", "fragments[@mesh].name")] => "wld.duplicate-name" at "fragments[@mesh].name";
    "name-inside-string", "A modded file has names that start inside a string.": [Poke("fragments[@sphere].name", -2_i32 as u32)] => "wld.name-inside-string" at "fragments[@sphere].name";
    "positive-name", "A name is never positive.": [Poke("fragments[@sphere].name", 5)] => "wld.positive-name" at "fragments[@sphere].name";
    "own-name-outside", "A fragment's name is outside the pool.": [Poke("fragments[@sphere].name", -99_999_i32 as u32)] => "wld.own-name" at "fragments[@sphere].name";
    "name-i32-min", "Negating the least i32 overflows.": [Poke("fragments[@sphere].name", i32::MIN as u32)] => "wld.own-name" at "fragments[@sphere].name";
    "bone-name-outside", "A modded skeleton has bone names outside the pool.": [Poke("fragments[@skeleton].bones[0].name", -99_999_i32 as u32)] => "wld.unresolved-name" at "fragments[@skeleton].bones[0].name";
    "absent-reference", "A material may have no texture, and reference 0 must not be followed.": [Set("fragments[@material].sprite", "null")];
    "reference-by-name", "A placement names a model in another file.": [Set("fragments[@actor].definition", r#""ELSEWHERE_ACTORDEF""#)];
    "dangling-reference", "A reference is past the last fragment.": [Poke("fragments[@material].sprite", 9999)] => "wld.dangling-reference" at "fragments[@material].sprite";
    "forward-reference", "A reference leads to a later fragment.": [Copy("fragments[@skeleton].id", "fragments[@material].sprite")] => "wld.forward-reference" at "fragments[@material].sprite";
    "reference-type", "A mesh's palette is a sphere.": [Copy("fragments[@sphere].id", "fragments[@mesh].palette")] => "wld.reference-type" at "fragments[@mesh].palette";
    "openzone-volume", "OpenZone's meshes have a volume that lands on a bitmap.": [Copy("fragments[@bitmap_info].id", "fragments[@mesh].volume")] => "wld.mesh-volume" at "fragments[@mesh].volume";
    "mesh-garbage-padding", "Original meshes have garbage in their padding.": [Fragments(|it| it.body_mut(0x36).and_then(|body| body.last_mut()).map(|last| *last = 0xAB))] => "wld.padding" at "fragments[@mesh].layout.padding";
    "bitmap-long-tail", "One real file has four extra zero bytes after each bitmap.": [Fragments(|it| append(it.body_mut(0x03)?, &[0; 4]))] => "wld.padding" at "fragments[@bitmap_info].layout.padding";
    "sprite-size-14", "Modding tools give a simple sprite 14 bytes, so later fragments are unaligned.": [Fragments(|it| append(it.body_mut(0x05)?, &[0; 2]))] => "wld.alignment" at "fragments[@simple_sprite].size";
    "polyhedron-long-tail", "A modding tool adds four zero bytes to a polyhedron.": [Fragments(|it| append(it.body_mut(0x18)?, &[0; 4]))] => "wld.padding" at "fragments[@polyhedron].layout.padding";
    "file-name-two-nuls", "Modding tools end a file name with two NULs.": [Set("fragments[@bitmap_info].layout.files", "[[0, 0]]")];
    "unknown-flag-bits", "Flag bits of unknown meaning have to be kept.": [Set("fragments[@material].flags", "1073742080")];
    "unlisted-render-method", "Render methods are an open set.": [Set("fragments[@material].render_method", "2147483672")];
    "nan-payload", "A signalling NaN keeps its payload.": [Set("fragments[@sphere].radius", r#""NaN:0x7FA01234""#)];
    "negative-zero", "-0 keeps its sign.": [Set("fragments[@mesh].center[0]", "-0.0")];
    "extreme-positions", "Packed positions span all of i16.": [Set("fragments[@mesh].positions[0]", "[-32768, 32767, -1]"), Set("fragments[@mesh].normals[0]", "[-128, 127, -1]")];
    "unknown-type", "A fragment of unknown type is skipped by its size, and kept.": [Fragments(|it| push(it, 0x99, &[0, 7]))] => "wld.unknown-fragment" at "fragments[*";
    "nameless-unknown-type", "Type 0x02 has no known layout and no name.": [Fragments(|it| push(it, 0x02, &[9]))] => "wld.unknown-fragment" at "fragments[*";
    "empty-unknown-fragment", "A fragment may have no body at all.": [Fragments(|it| push(it, 0x1F, &[]))] => "wld.unknown-fragment" at "fragments[*";
    "tanarus-vertices", "Tanarus keeps its world vertices under id 0x2C.": [Fragments(|it| push(it, 0x2C, &[1, 0x3F80_0000, 0x4000_0000, 0x4040_0000]))] => "wld.foreign-fragment" at "fragments[*";
    "krondor-bitmap", "Return to Krondor keeps a bitmap under id 0x2C.": [Fragments(|it| push(it, 0x2C, &[0, 1, 0, 0x3AD4_0002]))] => "wld.foreign-fragment" at "fragments[*";
    "short-fragment", "A sphere has no room for its radius.": [Fragments(|it| it.body_mut(0x16).map(|body| body.truncate(4)))] => "wld.fragment-layout" at "fragments[@sphere].radius";
    "bitmap-count-overflow", "A bitmap stores its count minus one, and adding one overflows.": [Poke("fragments[@bitmap_info].extra_count", u32::MAX)] => "wld.fragment-layout" at "fragments[@bitmap_info].files";
    "product-overflow", "Vertices times frames overflows.": [Fragments(|it| push(it, 0x2E, &[0, 0, 0x1_0000, 0x1_0000, 0, 0]))] => "wld.fragment-layout" at "fragments[*";
    "frames-of-nothing", "Billions of frames of no vertices take no bytes.": [Fragments(|it| push(it, 0x32, &[0, 1, 0, u32::MAX, 200, 0]))] => "wld.fragment-layout" at "fragments[*";
    "vertices-of-no-frame", "Billions of vertices in no frame take no bytes.": [Fragments(|it| push(it, 0x32, &[0, 1, u32::MAX, 0, 200, 0]))] => "wld.idle-count" at "fragments[*";
    "scale-overflow", "A scale can exceed the width of a shift.": [Set("fragments[@mesh].scale", "65535")] => "wld.scale" at "fragments[@mesh].scale";
    "missing-normals", "A mesh has a normal for each vertex.": [Set("fragments[@mesh].normals", "[]")] => "wld.mesh-counts" at "fragments[@mesh].normals";
    "triangle-index", "A triangle uses a vertex that the mesh lacks.": [Set("fragments[@mesh].triangles[0].vertices[2]", "3")] => "wld.triangle-index" at "fragments[@mesh].triangles[0].vertices";
    "run-total", "The triangle runs do not add up.": [Set("fragments[@mesh].triangle_runs[0].count", "9")] => "wld.run-total" at "fragments[@mesh].triangle_runs";
    "material-slot", "Modded meshes use slots that their palette lacks.": [Set("fragments[@mesh].triangle_runs[0].index", "1")] => "wld.material-slot" at "fragments[@mesh].triangle_runs[0].index";
    "empty-mesh", "Six original meshes have no vertices.": [Fragments(|it| push(it, 0x36, &[0; 24]))] => "wld.empty-mesh" at "fragments[*";
    "skin-bone", "A skin uses a bone that the skeleton lacks.": [Set("fragments[@mesh].bone_runs[0].index", "2")] => "wld.skin-bone" at "fragments[@skeleton].skins.meshes[0]";
    "bone-order", "A bone is its own child.": [Set("fragments[@skeleton].bones[0].children", "[0]")] => "wld.bone-order" at "fragments[@skeleton].bones[0].children[0]";
    "bone-index", "Modded skeletons have children past the last bone.": [Set("fragments[@skeleton].bones[1].children", "[2]")] => "wld.bone-index" at "fragments[@skeleton].bones[1].children[0]";
    "skin-link", "Original skeletons have links equal to their bone count.": [Set("fragments[@skeleton].skins.links[0]", "2")] => "wld.skin-link" at "fragments[@skeleton].skins.links[0]";
    "zero-quaternion", "Modded tracks have rotations of all zeros.": [Set("fragments[@track_def].frames[0].rotation", "[0, 0, 0, 0]")] => "wld.quaternion" at "fragments[@track_def].frames[0].rotation";
    "color-count", "A few real placements have the wrong number of colours.": [Set("fragments[@color_track_def].frames[0].colors", "[1]")] => "wld.color-count" at "fragments[@actor].colors";
    "tree-parent", "A node is its own child.": [Set("fragments[@world_tree].nodes[0].back", "1")] => "wld.tree-parent" at "fragments[@world_tree].nodes[0].back";
    "tree-region", "A region has two leaves.": [Set("fragments[@world_tree].nodes[2].region", "1")] => "wld.tree-region" at "fragments[@world_tree].nodes[2].region";
    "region-order", "A region's name gives its place among the regions.": [Set("fragments[@region].name", "\"R000009\"")] => "wld.region-order" at "fragments[@region].name";
    "region-index", "A zone names a region that the file lacks.": [Set("fragments[@zone].regions[0]", "2")] => "wld.region-index" at "fragments[@zone].regions[0]";
}

fn push(wld: &mut RawWld, type_id: u32, words: &[u32]) -> Option<()> {
    wld.fragments.push((type_id, words.iter().flat_map(|word| word.to_le_bytes()).collect()));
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
