//! The contracts of a WLD. Every error here is one that none of 475 real files has.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "wld.truncated", Error, RealFiles, "The header, the string pool or a fragment runs past the end of the file",
        why: "The rest of the file is lost, and what is left cannot be loaded.",
        basis: "All 475 surveyed files are whole.",
        remedy: "Restore the file from a good copy.";
    UNENCODABLE: "wld.unencodable", Error, Inference, "An edited value has no encoding, such as a reference to a removed fragment",
        why: "The value cannot be written.",
        basis: "The layout has no place for it.",
        remedy: "Change the field that the finding names. For a removed fragment, put it back or \
            remove its users too.";
    FRAGMENT_LAYOUT: "wld.fragment-layout", Error, RealFiles, "A fragment does not fit its type's layout, so it is kept as bytes",
        why: "A reader runs into the next fragment, or reads shifted fields.",
        basis: "All 1,607,618 fragments of the 475 surveyed files fit.",
        remedy: "Mend the writer: the finding names the field at which reading stopped. For \
            meshes, see that `version` is right.";
    UNCOUNTED_FRAGMENT: "wld.uncounted-fragment", Error, Inference, "Whole fragments follow the last one that the header counts",
        why: "A reader goes by the count, so it never loads them.",
        basis: "It follows from the layout. In 475 surveyed files nothing but the trailer follows \
            the counted fragments.",
        remedy: "Mend the writer. In the file, raise the `u32` at offset 8 to the true count.";
    ZEROED: "wld.zeroed", Error, Inference, "Zeros stand where the header counts fragments",
        why: "The fragments are gone. A download or a copy that did not finish leaves this.",
        basis: "Zeros read as fragments of type 0 and no size, and no real file has one.",
        remedy: "Restore the file from a good copy.";
    REGION_COUNT: "wld.region-count", Error, RealFiles, "The header's region count is not the number of regions",
        why: "A reader that sizes its table of regions from the header overruns it, or leaves \
            gaps.",
        basis: "The count is exact in all 475 surveyed files.",
        remedy: "Run `worldcodec fix`.";
    MAX_SIZE_TOO_SMALL: "wld.max-size-too-small", Error, RealFiles, "A fragment is larger than the header says that any is",
        why: "A reader that sizes its buffer from the header overruns it.",
        basis: "The size is too small in none of 475 surveyed files.",
        remedy: "Run `worldcodec fix`.";
    POOL_START: "wld.pool-start", Error, RealFiles, "The string pool does not begin with an empty string",
        why: "Offset 0 means no name, so the first string cannot be referred to, and a reader \
            may give it to every nameless fragment.",
        basis: "All 475 surveyed files begin their pool with NUL.",
        remedy: "Decode the file, delete `layout.strings` and encode it.";
    POSITIVE_NAME: "wld.positive-name", Error, RealFiles, "A name is a positive number",
        why: "A reader negates the number, and reads from before the pool.",
        basis: "No name is positive in 475 surveyed files.",
        remedy: "Mend the writer: a name is its offset in the pool, negated. In the JSON form, \
            write the name as text.";
    OWN_NAME: "wld.own-name", Error, RealFiles, "A fragment's own name is outside the pool",
        why: "A reader takes the name from past the pool.",
        basis: "Every fragment's own name is inside the pool in 475 surveyed files.",
        remedy: "Decode the file, write the name as text or `null`, and encode it.";
    DANGLING_REFERENCE: "wld.dangling-reference", Error, RealFiles, "A reference is past the last fragment",
        why: "A reader indexes past its table of fragments.",
        basis: "Every reference is in range in 475 surveyed files.",
        remedy: "Point it at the right fragment. The usual cause is a tool that removed \
            fragments without renumbering.";
    FORWARD_REFERENCE: "wld.forward-reference", Error, RealFiles, "A reference does not lead to an earlier fragment",
        why: "A reader that resolves references as it goes has not yet seen the target.",
        basis: "Every reference leads backwards in 475 surveyed files.",
        remedy: "Decode the file, move the target ahead of its user and encode it. References \
            follow.";
    REFERENCE_TYPE: "wld.reference-type", Error, RealFiles, "A reference leads to a fragment of the wrong type",
        why: "A reader takes the target for a record that it is not.",
        basis: "Every reference has one of its listed types in 475 surveyed files.",
        remedy: "Point it at the right fragment. If many are wrong, the writer probably counts \
            fragments from 0 instead of 1.";
    MESH_COUNTS: "wld.mesh-counts", Error, RealFiles, "A mesh's normals, texture coordinates or colours do not match its vertices",
        why: "These lists are indexed by vertex, so a reader runs past the shorter one.",
        basis: "In 475 surveyed files every mesh has a normal for each vertex, and none or as \
            many of the others.",
        remedy: "Export the mesh again with a normal for each vertex.";
    TRIANGLE_INDEX: "wld.triangle-index", Error, RealFiles, "A triangle uses a vertex that the mesh lacks",
        why: "A renderer reads a vertex from past the list.",
        basis: "Every index is in range in 475 surveyed files.",
        remedy: "Export the mesh again. Indices count from 0, and a mesh has at most 65,535 \
            vertices.";
    RUN_TOTAL: "wld.run-total", Error, RealFiles, "A mesh's runs do not add up to its triangles or vertices",
        why: "Some triangles or vertices get no material or bone, or a reader runs past them.",
        basis: "The runs add up in every mesh of 475 surveyed files.",
        remedy: "Correct the runs whenever you add or remove triangles or vertices.";
    SKIN_BONE: "wld.skin-bone", Error, RealFiles, "A skin uses a bone that its skeleton lacks",
        why: "The vertices are moved by a bone from past the list.",
        basis: "Every skin's bones are in range in 475 surveyed files.",
        remedy: "Export the mesh against this skeleton, or correct its `bone_runs`.";
    BONE_ORDER: "wld.bone-order", Error, RealFiles, "A child bone does not come after its parent",
        why: "A reader that poses bones in order uses a parent that is not yet posed, and a loop \
            of bones never ends.",
        basis: "Every child comes after its parent in 475 surveyed files.",
        remedy: "Order the bones with parents first, and renumber `children` and the skins' \
            `bone_runs`.";
    TREE_PARENT: "wld.tree-parent", Error, RealFiles, "A tree node does not have exactly one parent that comes before it",
        why: "The nodes are no tree, so a search for a point's region can loop or miss a part of \
            the zone.",
        basis: "It holds for all 88 surveyed trees.",
        remedy: "Export the zone again. Nodes count from 1.";
    TREE_REGION: "wld.tree-region", Error, RealFiles, "A region does not have exactly one leaf",
        why: "A point in the zone is given the wrong region, or none.",
        basis: "Each region has exactly one leaf in all 88 surveyed trees.",
        remedy: "Export the zone again. A leaf counts regions from 1, among the regions alone.";
    REGION_INDEX: "wld.region-index", Error, RealFiles, "A zone or ambient light names a region that the file lacks",
        why: "Water, lava, a zone line or a light is applied to a region from past the list.",
        basis: "Every index is in range in 475 surveyed files.",
        remedy: "Correct the list. It counts regions from 0, among the regions alone.";
    MISREAD_OPAQUE: "wld.misread-opaque", Error, Inference, "An edited opaque fragment would be read back as something else: its bytes fit a known layout, or it has or lacks a name against its type",
        why: "The file that is written does not mean what the value does.",
        basis: "It follows from how a reader tells a fragment's layout.",
        remedy: "Use the record of that type, or give the fragment a `name` just if its type has \
            one.";
    VERSION: "wld.version", Warning, Inference, "The version is neither 0x00015500 nor 0x1000C800",
        why: "The version decides how texture coordinates are stored, and readers disagree on \
            other values.",
        basis: "All 475 surveyed files have 0x00015500. The other value is that of quail, \
            LanternExtractor and MQ2Nav.",
        remedy: "Set `version` to the one that the meshes were written for.";
    UNKNOWN_FRAGMENT: "wld.unknown-fragment", Warning, Implementation, "A fragment has no known layout, so it is kept as bytes",
        why: "It cannot be checked, and it may hide references, so edits that renumber the file \
            are refused.",
        basis: "None of libeq, quail, LanternExtractor and MQ2Nav gives its layout, and none of \
            475 surveyed files has one.",
        remedy: "Nothing needs mending if the game made it. Otherwise remove it.";
    FOREIGN_FRAGMENT: "wld.foreign-fragment", Warning, RealFiles, "A fragment is another game's use of its id, so it is kept as bytes",
        why: "EverQuest would read it as a mesh. Edits that renumber the file are refused.",
        basis: "One sample each from Tanarus and Return to Krondor, in libeq's fixtures.",
        remedy: "Nothing needs mending in a file for that game.";
    MISSING_TRAILER: "wld.missing-trailer", Warning, RealFiles, "The four 0xFF bytes after the last fragment are missing",
        why: "It shows only that a modding tool wrote the file. No reader is known to need the \
            trailer.",
        basis: "446 of 475 surveyed files have it. The other 29 are from modding tools.",
        remedy: "Run `worldcodec fix`.";
    TRAILING_BYTES: "wld.trailing-bytes", Warning, Inference, "Other bytes follow the last fragment",
        why: "No reader loads them. They may be what is left of a fragment.",
        basis: "Nothing follows the trailer in 475 surveyed files.",
        remedy: "Run `worldcodec fix`. It leaves bytes that may be fragments which the header \
            does not count.";
    MAX_SIZE: "wld.max-size", Warning, RealFiles, "The header's largest fragment size is too large",
        why: "At most, a reader allocates more than it needs.",
        basis: "45 of 475 surveyed files have it, all third-party.",
        remedy: "Run `worldcodec fix`.";
    STRING_COUNT: "wld.string-count", Warning, RealFiles, "The header's string count is wrong",
        why: "A reader that sizes a table of names from the header may overrun it.",
        basis: "8 of 475 surveyed files have it, all third-party.",
        remedy: "Run `worldcodec fix`.";
    ALIGNMENT: "wld.alignment", Warning, RealFiles, "The pool's or a fragment's size is not a multiple of 4",
        why: "What follows is unaligned, and a reader that rounds sizes up loses its place.",
        basis: "The original writer aligns everything. Of 475 surveyed files, 12 third-party \
            ones have such a pool and 28 such a fragment.",
        remedy: "Run `worldcodec fix`.";
    PADDING: "wld.padding", Warning, RealFiles, "Padding is not zero, or is longer than 3 bytes",
        why: "It is harmless, unless the bytes are a field that the fragment's flags fail to \
            announce.",
        basis: "Original files have garbage there too: in the pool of 11 surveyed files, and in \
            10 meshes.",
        remedy: "Run `worldcodec fix`.";
    NAME_INSIDE_STRING: "wld.name-inside-string", Warning, RealFiles, "A name points into the middle of a string",
        why: "The name lacks its first letters, and a reader that indexes whole strings does not \
            find it.",
        basis: "Two fragments of one modded file have it, and no original does.",
        remedy: "Decode the file, write the whole name and encode it.";
    UNRESOLVED_NAME: "wld.unresolved-name", Warning, RealFiles, "Another name, such as a bone's, is outside the pool, or any name is longer than 1 KiB",
        why: "The thing has no name to be found by, and a reader may take one from past the \
            pool.",
        basis: "25 bones of one modded file have it, and no original does.",
        remedy: "Decode the file, write the name as text and encode it.";
    DUPLICATE_NAME: "wld.duplicate-name", Warning, RealFiles, "Two models, two tracks, or two fragments that one reference by name could find have the same name",
        why: "Only one of the two can be found, so an edit to the other has no effect.",
        basis: "Placements find models by name, and animations find tracks so. Most original \
            files repeat other names, such as a bitmap's, which is not reported.",
        remedy: "Remove or rename the one that is not wanted.";
    BONE_INDEX: "wld.bone-index", Warning, RealFiles, "A child bone is past the last bone",
        why: "A reader that walks the bones runs past them.",
        basis: "9 skeletons in modded files have it, and no original does.",
        remedy: "Take the index out of `children`, or add the bone.";
    SKIN_LINK: "wld.skin-link", Warning, RealFiles, "A skin's link is not below the bone count",
        why: "If the link is a bone's index, as other projects say, it names no bone.",
        basis: "In 22 original skeletons a link equals the bone count, and none is greater.",
        remedy: "Set it to the bone that the skin hangs from.";
    MATERIAL_SLOT: "wld.material-slot", Warning, RealFiles, "A mesh uses a slot that its palette lacks",
        why: "Those triangles get a material from past the palette.",
        basis: "12 meshes in modded files have it, and no original does.",
        remedy: "Add the material to the palette, or correct the run's `index`.";
    MESH_VOLUME: "wld.mesh-volume", Warning, RealFiles, "A mesh's volume is not an earlier collision volume",
        why: "A reader that follows the reference takes another record for the mesh's collision \
            shape.",
        basis: "10 meshes in OpenZone's style hold 1 or 2 there, which lands on a bitmap.",
        remedy: "Set `volume` to `null`, to `own_mesh` or to a collision volume.";
    QUATERNION: "wld.quaternion", Warning, RealFiles, "A track has a rotation that is not of unit length",
        why: "A reader that does not normalise it stretches the bone, or shrinks it to a point.",
        basis: "Every original frame that was sampled has unit length. Some in a modded file are \
            all zero.",
        remedy: "Normalise the rotation. A packed one is scaled by 16384.";
    REGION_ORDER: "wld.region-order", Warning, RealFiles, "A region is named for another place among the regions, so what counts them by position is wrong",
        why: "The tree, zones, lights and visibility lists now speak of other regions than were \
            meant.",
        basis: "All 191,140 surveyed regions are named `R` and their place, from 1.",
        remedy: "Put the regions back in the order of their names.";
    EMPTY_MESH: "wld.empty-mesh", Warning, RealFiles, "A mesh has no vertices",
        why: "It draws nothing, so an export may have failed.",
        basis: "6 original meshes have it.",
        remedy: "If it is not meant, export the mesh again.";
    EMPTY_FILE: "wld.empty-file", Warning, RealFiles, "The file has no fragments",
        why: "It holds nothing, so an export may have failed.",
        basis: "One surveyed `lights.wld` has it.",
        remedy: "Nothing needs mending for a zone without lights or placements.";
    COLOR_COUNT: "wld.color-count", Warning, RealFiles, "A placement does not have one colour for each vertex of its model",
        why: "The placement is lit with colours that were made for another mesh.",
        basis: "51 of 53,867 surveyed placements have it.",
        remedy: "After changing a model, make its placements' colours anew, or take them away.";
    IDLE_COUNT: "wld.idle-count", Warning, Inference, "A count of vertices or frames is not 0, but there is nothing for it to count",
        why: "A reader may allocate or loop by the count, though no data stands behind it.",
        basis: "It follows from the layout: the count is one factor of a product whose other is \
            0.",
        remedy: "Set the count to 0.";
    SCALE: "wld.scale", Warning, Inference, "A position scale is over 31, which overflows the shift that readers use",
        why: "Positions are divided by 2 to this power, so readers get different sizes or fail.",
        basis: "Real meshes have 1 to 14.",
        remedy: "Export the mesh again with a smaller scale.";
    MISSING_TEXTURE: "wld.missing-texture", Warning, RealFiles, "A texture is neither beside the file nor in its zone's other archives",
        why: "Whatever uses the texture is drawn without it.",
        basis: "A zone's textures may be in its `_obj` archive. `oasis` and `fearplane` \
            each keep one there.",
        remedy: "Add the file to the archive with `worldcodec put`, or correct the name in the \
            bitmap's `files`.";
    MISSING_MODEL: "wld.missing-model", Warning, RealFiles, "A placed model is in none of the zone's `_obj` archives",
        why: "Nothing stands where the model was placed.",
        basis: "69,692 of 69,780 surveyed placements name their model, which is in the zone's \
            `_obj` archive.",
        remedy: "Bring the model over with `worldcodec copy`, correct the placement's \
            `definition`, or remove the placement.";
}
