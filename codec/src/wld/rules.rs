//! The contracts of a WLD. Every error here is one that none of 475 real files has.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "wld.truncated", Error, RealFiles, "The header, the string pool or a fragment runs past the end of the file";
    UNENCODABLE: "wld.unencodable", Error, Inference, "An edited value has no encoding, such as a reference to a removed fragment";
    FRAGMENT_LAYOUT: "wld.fragment-layout", Error, RealFiles, "A fragment does not fit its type's layout, so it is kept as bytes";
    REGION_COUNT: "wld.region-count", Error, RealFiles, "The header's region count is not the number of regions";
    MAX_SIZE_TOO_SMALL: "wld.max-size-too-small", Error, RealFiles, "A fragment is larger than the header says that any is";
    POOL_START: "wld.pool-start", Error, RealFiles, "The string pool does not begin with an empty string";
    POSITIVE_NAME: "wld.positive-name", Error, RealFiles, "A name is a positive number";
    OWN_NAME: "wld.own-name", Error, RealFiles, "A fragment's own name is outside the pool";
    DANGLING_REFERENCE: "wld.dangling-reference", Error, RealFiles, "A reference is past the last fragment";
    FORWARD_REFERENCE: "wld.forward-reference", Error, RealFiles, "A reference does not lead to an earlier fragment";
    REFERENCE_TYPE: "wld.reference-type", Error, RealFiles, "A reference leads to a fragment of the wrong type";
    MESH_COUNTS: "wld.mesh-counts", Error, RealFiles, "A mesh's normals, texture coordinates or colours do not match its vertices";
    TRIANGLE_INDEX: "wld.triangle-index", Error, RealFiles, "A triangle uses a vertex that the mesh lacks";
    RUN_TOTAL: "wld.run-total", Error, RealFiles, "A mesh's runs do not add up to its triangles or vertices";
    SKIN_BONE: "wld.skin-bone", Error, RealFiles, "A skin uses a bone that its skeleton lacks";
    BONE_ORDER: "wld.bone-order", Error, RealFiles, "A child bone does not come after its parent";
    TREE_PARENT: "wld.tree-parent", Error, RealFiles, "A tree node does not have exactly one parent that comes before it";
    TREE_REGION: "wld.tree-region", Error, RealFiles, "A region does not have exactly one leaf";
    REGION_INDEX: "wld.region-index", Error, RealFiles, "A zone or ambient light names a region that the file lacks";
    MISREAD_OPAQUE: "wld.misread-opaque", Error, Inference, "An edited opaque fragment would be read back as something else: its bytes fit a known layout, or it has or lacks a name against its type";
    VERSION: "wld.version", Warning, Inference, "The version is neither 0x00015500 nor 0x1000C800";
    UNKNOWN_FRAGMENT: "wld.unknown-fragment", Warning, Implementation, "A fragment has no known layout, so it is kept as bytes";
    FOREIGN_FRAGMENT: "wld.foreign-fragment", Warning, RealFiles, "A fragment is another game's use of its id, so it is kept as bytes";
    MISSING_TRAILER: "wld.missing-trailer", Warning, RealFiles, "The four 0xFF bytes after the last fragment are missing";
    TRAILING_BYTES: "wld.trailing-bytes", Warning, Inference, "Other bytes follow the last fragment";
    MAX_SIZE: "wld.max-size", Warning, RealFiles, "The header's largest fragment size is too large";
    STRING_COUNT: "wld.string-count", Warning, RealFiles, "The header's string count is wrong";
    ALIGNMENT: "wld.alignment", Warning, RealFiles, "The pool's or a fragment's size is not a multiple of 4";
    PADDING: "wld.padding", Warning, RealFiles, "Padding is not zero, or is longer than 3 bytes";
    NAME_INSIDE_STRING: "wld.name-inside-string", Warning, RealFiles, "A name points into the middle of a string";
    UNRESOLVED_NAME: "wld.unresolved-name", Warning, RealFiles, "Another name, such as a bone's, is outside the pool, or any name is longer than 1 KiB";
    DUPLICATE_NAME: "wld.duplicate-name", Warning, RealFiles, "Two fragments have the same name";
    BONE_INDEX: "wld.bone-index", Warning, RealFiles, "A child bone is past the last bone";
    SKIN_LINK: "wld.skin-link", Warning, RealFiles, "A skin's link is not below the bone count";
    MATERIAL_SLOT: "wld.material-slot", Warning, RealFiles, "A mesh uses a slot that its palette lacks";
    MESH_VOLUME: "wld.mesh-volume", Warning, RealFiles, "A mesh's volume is not an earlier collision volume";
    QUATERNION: "wld.quaternion", Warning, RealFiles, "A track has a rotation that is not of unit length";
    REGION_ORDER: "wld.region-order", Warning, RealFiles, "A region is named for another place among the regions, so what counts them by position is wrong";
    EMPTY_MESH: "wld.empty-mesh", Warning, RealFiles, "A mesh has no vertices";
    EMPTY_FILE: "wld.empty-file", Warning, RealFiles, "The file has no fragments";
    COLOR_COUNT: "wld.color-count", Warning, RealFiles, "A placement does not have one colour for each vertex of its model";
    IDLE_COUNT: "wld.idle-count", Warning, Inference, "A count of vertices or frames is not 0, but there is nothing for it to count";
    SCALE: "wld.scale", Warning, Inference, "A position scale is over 31, which overflows the shift that readers use";
}
