//! The contracts of a WLD. Where the two known clients differ, only what fails in both is an error.

use crate::core::finding::rules;

/// The basis of what is read from the loaders, and whatever else speaks for it.
macro_rules! loaders {
    ($($more:literal)?) => {
        concat!(
            "A decompilation of the 2001 client, mostly machine-written, and MQ2Nav's rewriting of a \
             later client's loader. No game was run."
            $(, " ", $more)?
        )
    };
}

rules! {
    TRUNCATED: "wld.truncated", Error, RealFiles, "The header, the string pool or a fragment runs past the end of the file",
        why: "The rest of the file is lost, and no client can load what is left.",
        basis: loaders!("All 475 surveyed files are whole."),
        remedy: "Restore the file from a good copy.";
    UNENCODABLE: "wld.unencodable", Error, Inference, "An edited value has no encoding, such as a reference to a removed fragment",
        why: "The value cannot be written.",
        basis: "The layout has no place for it.",
        remedy: "Change the field that the finding names. For a removed fragment, put it back or \
            remove its users too.";
    FRAGMENT_LAYOUT: "wld.fragment-layout", Error, RealFiles, "A fragment does not fit its type's layout, so it is kept as bytes",
        why: "The 2001 client does not hold a body against its size, so it takes stray memory \
            for the missing fields.",
        basis: loaders!("All 1,607,618 fragments of the 475 surveyed files fit."),
        remedy: "Mend the writer: the finding names the field at which reading stopped. For \
            meshes, see that `version` is right.";
    UNCOUNTED_FRAGMENT: "wld.uncounted-fragment", Error, Inference, "Whole fragments follow the last one that the header counts",
        why: "Clients go by the count, so they never load them.",
        basis: "It follows from the layout. In 475 surveyed files nothing but the trailer \
            follows the counted fragments.",
        remedy: "Mend the writer. In the file, raise the `u32` at offset 8 to the true count.";
    ZEROED: "wld.zeroed", Error, Inference, "Zeros stand where the header counts fragments",
        why: "The fragments are gone, and the 2001 client stops loading. A download or a copy \
            that did not finish leaves this.",
        basis: loaders!("Zeros read as fragments of type 0 and no size, and no real file has \
            one."),
        remedy: "Restore the file from a good copy.";
    REGION_COUNT: "wld.region-count", Error or Warning, RealFiles, "The header's region count is not the number of regions",
        why: "The 2001 client sizes its table of regions by the count, and stops loading at one \
            region more. A count that is too high is a warning.",
        basis: loaders!("The count is exact in all 475 surveyed files."),
        remedy: "Run `worldcodec fix`.";
    MAX_SIZE_TOO_SMALL: "wld.max-size-too-small", Note, RealFiles, "A fragment is larger than the header says that any is",
        why: "The 2001 client's buffer grows. A library that sizes its own from the header \
            overruns it.",
        basis: loaders!("The size is too small in none of 475 surveyed files."),
        remedy: "Run `worldcodec fix`.";
    POOL_START: "wld.pool-start", Error, RealFiles, "The string pool does not begin with an empty string",
        why: "Offset 0 means no name, so the first string cannot be referred to, and a reader \
            may give it to every nameless fragment.",
        basis: "All 475 surveyed files begin their pool with NUL. What a client does has not \
            been traced.",
        remedy: "Decode the file, delete `layout.strings` and encode it.";
    POSITIVE_NAME: "wld.positive-name", Error, RealFiles, "A name is a positive number",
        why: "The 2001 client negates the number, and takes the name from before the pool.",
        basis: loaders!("No name is positive in 475 surveyed files."),
        remedy: "Mend the writer: a name is its offset in the pool, negated. In the JSON form, \
            write the name as text.";
    OWN_NAME: "wld.own-name", Error, RealFiles, "A fragment's own name is outside the pool",
        why: "The 2001 client takes the name from stray memory past the pool.",
        basis: loaders!("Every fragment's own name is inside the pool in 475 surveyed files."),
        remedy: "Decode the file, write the name as text or `null`, and encode it.";
    DANGLING_REFERENCE: "wld.dangling-reference", Error, RealFiles, "A reference is past the last fragment",
        why: "The 2001 client indexes past its table of fragments, and uses stray memory.",
        basis: loaders!("Every reference is in range in 475 surveyed files."),
        remedy: "Point it at the right fragment. The usual cause is a tool that removed \
            fragments without renumbering.";
    FORWARD_REFERENCE: "wld.forward-reference", Warning, RealFiles, "A reference, by number or by name, leads to a fragment that does not come earlier",
        why: "The 2001 client builds each fragment at once, and has not yet seen the target. A \
            later one goes by type, and does not mind.",
        basis: loaders!("Every reference leads backwards in 475 surveyed files."),
        remedy: "Decode the file, move the target ahead of its user and encode it. References \
            follow.";
    REFERENCE_TYPE: "wld.reference-type", Error, RealFiles, "A reference, by number or by name, leads to a fragment of the wrong type",
        why: "The 2001 client rarely checks, and takes the target for a record that it is not.",
        basis: loaders!("Every reference has one of its listed types in 475 surveyed files."),
        remedy: "Point it at the right fragment. If many are wrong, the writer probably counts \
            fragments from 0 instead of 1.";
    MISSING_REFERENCE: "wld.missing-reference", Error or Warning, Implementation, "A reference is none, where real files always have one",
        why: "The 2001 client crashes on a placement without a model, a texture's frame without \
            a bitmap, a bone without a track and a skin without a mesh, and stops at an ambient \
            light without a light. Any other is a warning: only the later loader is known to \
            mind.",
        basis: loaders!("None of 609 surveyed files lacks any of these."),
        remedy: "Point it at a fragment, or remove the record that has it.";
    MISSING_NAME: "wld.missing-name", Error or Warning, Implementation, "A material, a skeleton, a model or a track has no name",
        why: "The 2001 client crashes on any of the first three. For a track it is a warning: \
            only the later loader stops.",
        basis: loaders!(),
        remedy: "Give it a name that nothing else has.";
    NAME_TAKEN: "wld.name-taken", Error, Implementation, "A model or a skeleton has the name of an earlier fragment of another type",
        why: "All types share one dictionary, in which the first holder keeps a name. The 2001 \
            client stops loading.",
        basis: loaders!("None of 609 surveyed files has it."),
        remedy: "Rename one of the two.";
    LONG_NAME: "wld.long-name", Error or Warning, Implementation, "The name of a model or a track, or a name that a reference looks for, has over 31 characters",
        why: "The 2001 client keeps 31 characters, so it never finds the model, and crashes on \
            its placements. For a track or a reference it is a warning.",
        basis: loaders!("No model or track of 609 surveyed files has such a name."),
        remedy: "Shorten the name, here and wherever it is used.";
    NO_LOADER: "wld.no-loader", Error, Implementation, "A fragment's type is 0x0A to 0x0D, 0x1E to 0x20, or unknown",
        why: "The 2001 client has no loader for it, and stops loading.",
        basis: loaders!("Only other games' files have some of these types."),
        remedy: "Remove the fragment. In another game's file, pass `--allow wld.no-loader`.";
    READ_OTHERWISE: "wld.read-otherwise", Error, Implementation, "A region, a float mesh or a 3D sprite has a part that EverQuest does not read as it is written",
        why: "The 2001 client reads the fields that follow from other bytes. Of a region, the \
            later loader does too. The message says what it reads.",
        basis: loaders!("None of EverQuest's own files has such a part."),
        remedy: "Take the part out. In another game's file, pass `--allow wld.read-otherwise`.";
    UNFLAGGED_CENTER: "wld.unflagged-center", Error, Implementation, "A mesh's centre is not zero, and its flag 0x1 is not set",
        why: "The 2001 client takes the centre for zero, and so draws the mesh elsewhere.",
        basis: loaders!("Every surveyed mesh has the flag, or a centre of zero."),
        remedy: "Set flag 0x1.";
    FILE_NAME_END: "wld.file-name-end", Error, Implementation, "A file name has no NUL",
        why: "The 2001 client reads on into stray memory, and does not find the file.",
        basis: loaders!("All 66,374 surveyed file names have one."),
        remedy: "Run `worldcodec fix`.";
    BITMAP_FILES: "wld.bitmap-files", Error, Implementation, "A bitmap has over 16 files",
        why: "The 2001 client keeps only the first of them.",
        basis: loaders!("Real bitmaps have one or two."),
        remedy: "Keep at most 16.";
    SPRITE_COUNT: "wld.sprite-count", Error, Implementation, "A model has fewer sprites than levels of detail",
        why: "The 2001 client takes a sprite for each level, the last ones from stray memory.",
        basis: loaders!("All 6,345 surveyed models have one of each."),
        remedy: "Give each level a sprite, in `sprites`.";
    REGION_SPHERE: "wld.region-sphere", Error, Implementation, "A region has no sphere",
        why: "The 2001 client crashes.",
        basis: loaders!("All 191,140 surveyed regions have one."),
        remedy: "Give it a `sphere` around its geometry.";
    VISIBILITY_INDEX: "wld.visibility-index", Error, Implementation, "A region's visibility list marks a region that the file lacks",
        why: "The 2001 client checks no bound, and writes to stray memory.",
        basis: loaders!("All 191,140 surveyed lists stay within their zone."),
        remedy: "Export the zone again.";
    LOAD_ORDER: "wld.load-order", Warning, Implementation, "A zone or a light comes before a region that it lists, or a placement before the tree",
        why: "The 2001 client builds each fragment at once: it uses stray memory for the region, \
            and stops at the placement. A later one goes by type, and does not mind.",
        basis: loaders!("Real files have the tree, then the regions, and then the rest."),
        remedy: "Decode the file, move the fragment to the end and encode it.";
    MISSING_PART: "wld.missing-part", Warning, Implementation, "A file with regions has no tree, a placement no location, a track no frame, or a mesh with triangle runs no vertex runs",
        why: "The later loader stops or crashes. The 2001 client is not known to.",
        basis: loaders!("None of 609 surveyed files lacks any of these."),
        remedy: "Add the part, or export the file again.";
    ANIMATION_VERTICES: "wld.animation-vertices", Warning, RealFiles, "A mesh's animation has another number of vertices than the mesh",
        why: "The frames were made for another mesh. What a client does has not been traced.",
        basis: "All 66 surveyed animations have the vertex count of their mesh.",
        remedy: "Export the mesh again with its animation.";
    MESH_COUNTS: "wld.mesh-counts", Error, RealFiles, "A mesh's normals, texture coordinates or colours do not match its vertices",
        why: "These lists are indexed by vertex, so a reader runs past the shorter one.",
        basis: "In 475 surveyed files every mesh has a normal for each vertex, and none or as \
            many of the others. What a client does has not been traced.",
        remedy: "Export the mesh again with a normal for each vertex.";
    TRIANGLE_INDEX: "wld.triangle-index", Error, RealFiles, "A triangle uses a vertex that the mesh lacks",
        why: "A renderer reads a vertex from past the list.",
        basis: "Every index is in range in 475 surveyed files. What a client does has not been \
            traced.",
        remedy: "Export the mesh again. Indices count from 0, and a mesh has at most 65,535 \
            vertices.";
    RUN_TOTAL: "wld.run-total", Error, RealFiles, "A mesh's runs do not add up to its triangles or vertices",
        why: "Some triangles or vertices get no material or bone, or a reader runs past them.",
        basis: "The runs add up in every mesh of 475 surveyed files. What a client does has not \
            been traced.",
        remedy: "Correct the runs whenever you add or remove triangles or vertices.";
    SKIN_BONE: "wld.skin-bone", Error, RealFiles, "A skin uses a bone that its skeleton lacks",
        why: "The vertices are moved by a bone from past the list.",
        basis: "Every skin's bones are in range in 475 surveyed files. What a client does has \
            not been traced.",
        remedy: "Export the mesh against this skeleton, or correct its `bone_runs`.";
    BONE_ORDER: "wld.bone-order", Error, RealFiles, "A child bone does not come after its parent",
        why: "A reader that poses bones in order uses a parent that is not yet posed, and a loop \
            of bones never ends.",
        basis: "Every child comes after its parent in 475 surveyed files. What a client does has \
            not been traced.",
        remedy: "Order the bones with parents first, and renumber `children` and the skins' \
            `bone_runs`.";
    TREE_PARENT: "wld.tree-parent", Error, RealFiles, "A tree node does not have exactly one parent that comes before it",
        why: "The nodes are no tree. The 2001 client checks no child, so its search for a \
            point's region uses stray memory, never ends or misses a part of the zone.",
        basis: loaders!("It holds for all 88 surveyed trees."),
        remedy: "Export the zone again. Nodes count from 1.";
    TREE_REGION: "wld.tree-region", Error, RealFiles, "A region does not have exactly one leaf",
        why: "A point in the zone is given the wrong region, or none.",
        basis: "Each region has exactly one leaf in all 88 surveyed trees. What a client does \
            has not been traced.",
        remedy: "Export the zone again. A leaf counts regions from 1, among the regions alone.";
    REGION_INDEX: "wld.region-index", Error or Warning, RealFiles, "A zone or a light names a region that the file lacks",
        why: "The 2001 client checks no bound, and applies the water, lava, zone line or ambient \
            light to stray memory. For another light, whose effect has not been traced, it is a \
            warning.",
        basis: loaders!("Every index is in range in 475 surveyed files."),
        remedy: "Correct the list. It counts regions from 0, among the regions alone.";
    MISREAD_OPAQUE: "wld.misread-opaque", Error, Inference, "An edited opaque fragment would be read back as something else: its bytes fit a known layout, or it has or lacks a name against its type",
        why: "The file that is written does not mean what the value does.",
        basis: "It follows from how a reader tells a fragment's layout.",
        remedy: "Use the record of that type, or give the fragment a `name` just if its type has \
            one.";
    VERSION: "wld.version", Error or Warning, Implementation, "The version is neither 0x00015500 nor 0x1000C800",
        why: "The 2001 client refuses any version but 0x00015500, 0x00015501 and 0x1000xxxx. \
            Another of those is a warning: an odd one needs a companion file, and libraries \
            disagree on the rest.",
        basis: loaders!("All 475 surveyed files have 0x00015500."),
        remedy: "Set `version` to the one that the meshes were written for.";
    UNKNOWN_FRAGMENT: "wld.unknown-fragment", Warning, Implementation, "The game has a loader for a fragment whose layout is not known here, so it is kept as bytes",
        why: "It cannot be checked, and it may hide references, so edits that renumber the file \
            are refused.",
        basis: "None of libeq, quail, LanternExtractor and MQ2Nav gives its layout, and none of \
            475 surveyed files has one.",
        remedy: "Nothing needs mending if the game made it. Otherwise remove it.";
    FOREIGN_FRAGMENT: "wld.foreign-fragment", Error, RealFiles, "A fragment is another game's use of its id, so it is kept as bytes",
        why: "EverQuest reads it as a mesh, and takes stray memory for the rest. Edits that \
            renumber the file are refused.",
        basis: loaders!("One sample each from Tanarus and Return to Krondor is in libeq's \
            fixtures."),
        remedy: "Remove the fragment. In a file for that game, pass `--allow \
            wld.foreign-fragment`.";
    MISSING_TRAILER: "wld.missing-trailer", Note, RealFiles, "The four 0xFF bytes after the last fragment are missing",
        why: "It shows only that a modding tool wrote the file. The 2001 client never reads the \
            trailer.",
        basis: loaders!("446 of 475 surveyed files have it. The other 29 are from modding \
            tools."),
        remedy: "Run `worldcodec fix`.";
    TRAILING_BYTES: "wld.trailing-bytes", Note, Inference, "Other bytes follow the last fragment",
        why: "Clients never read them. They may be what is left of a fragment.",
        basis: loaders!("Nothing follows the trailer in 475 surveyed files."),
        remedy: "Run `worldcodec fix`. It leaves bytes that may be fragments which the header \
            does not count.";
    MAX_SIZE: "wld.max-size", Note, RealFiles, "The header's largest fragment size is too large",
        why: "The 2001 client allocates more than it needs.",
        basis: loaders!("45 of 475 surveyed files have it, all third-party."),
        remedy: "Run `worldcodec fix`.";
    STRING_COUNT: "wld.string-count", Note, RealFiles, "The header's string count is wrong",
        why: "The 2001 client never reads it.",
        basis: loaders!("8 of 475 surveyed files have it, all third-party."),
        remedy: "Run `worldcodec fix`.";
    ALIGNMENT: "wld.alignment", Note, RealFiles, "The pool's or a fragment's size is not a multiple of 4",
        why: "Clients go by the sizes. A library that rounds them up loses its place.",
        basis: loaders!("The original writer aligns everything. Of 475 surveyed files, 12 \
            third-party ones have such a pool and 28 such a fragment."),
        remedy: "Run `worldcodec fix`.";
    PADDING: "wld.padding", Note, RealFiles, "Padding is not zero, or is longer than 3 bytes",
        why: "It is harmless, unless the bytes are a field that the fragment's flags fail to \
            announce.",
        basis: "Original files have garbage there too: in the pool of 11 surveyed files, and in \
            10 meshes.",
        remedy: "Run `worldcodec fix`.";
    NAME_INSIDE_STRING: "wld.name-inside-string", Note, RealFiles, "A name points into the middle of a string",
        why: "Clients read the name from there on. A library that indexes whole strings does not \
            find it.",
        basis: loaders!("Some modding tools let two names share their end, and no original file \
            does."),
        remedy: "Decode the file, write the whole name and encode it.";
    UNRESOLVED_NAME: "wld.unresolved-name", Warning, RealFiles, "Another name, such as a bone's, is outside the pool, or any name is longer than 1 KiB",
        why: "The thing has no name to be found by, and a reader may take one from past the \
            pool.",
        basis: "25 bones of one modded file have it, and no original does.",
        remedy: "Decode the file, write the name as text and encode it.";
    DUPLICATE_NAME: "wld.duplicate-name", Warning or Note, RealFiles, "Two models, two tracks, two materials that differ, or two fragments that one reference by name could find have the same name",
        why: "The 2001 client keeps the first and uses it for both, so an edit to the other has \
            no effect. For tracks, which original files repeat, it is a note.",
        basis: loaders!("Most original files repeat other names, such as a bitmap's, which is \
            not reported."),
        remedy: "Remove or rename the one that is not wanted.";
    BONE_INDEX: "wld.bone-index", Error or Warning, RealFiles, "A child bone is past the last bone",
        why: "The 2001 client checks no bound, and takes stray memory for the bone. Where the \
            last bones seem to have been cut off, as in mods that have shipped, it is a \
            warning.",
        basis: loaders!("9 skeletons in modded files have it, and no original does."),
        remedy: "Take the index out of `children`, or add the bone.";
    SKIN_LINK: "wld.skin-link", Note, RealFiles, "A skin's link is not below the bone count",
        why: "If the link is a bone's index, as other projects say, it names no bone.",
        basis: "In 22 original skeletons a link equals the bone count, and none is greater.",
        remedy: "Set it to the bone that the skin hangs from.";
    MATERIAL_SLOT: "wld.material-slot", Warning, RealFiles, "A mesh uses a slot that its palette lacks",
        why: "Those triangles get a material from past the palette.",
        basis: "12 meshes in modded files have it, and no original does.",
        remedy: "Add the material to the palette, or correct the run's `index`.";
    MESH_VOLUME: "wld.mesh-volume", Note, RealFiles, "A mesh's volume is not an earlier collision volume",
        why: "OpenZone's zones have this, and work. A library that follows the reference takes \
            another record for the mesh's collision shape.",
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
    EMPTY_MESH: "wld.empty-mesh", Note, RealFiles, "A mesh has no vertices",
        why: "It draws nothing, so an export may have failed.",
        basis: "6 original meshes have it.",
        remedy: "If it is not meant, export the mesh again.";
    EMPTY_FILE: "wld.empty-file", Note, RealFiles, "The file has no fragments",
        why: "It holds nothing, so an export may have failed.",
        basis: "One surveyed `lights.wld` has it.",
        remedy: "Nothing needs mending for a zone without lights or placements.";
    COLOR_COUNT: "wld.color-count", Note, RealFiles, "A placement does not have one colour for each vertex of its model",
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
        why: "The 2001 client crashes, unless another file that it has loaded, such as a global \
            one, has the model.",
        basis: loaders!("69,692 of 69,780 surveyed placements name their model, which is in the \
            zone's `_obj` archive."),
        remedy: "Bring the model over with `worldcodec copy`, correct the placement's \
            `definition`, or remove the placement.";
    MISNAMED: "wld.misnamed", Warning, Implementation, "An archive `X.s3d` has WLDs, but no `X.wld`",
        why: "The later loader asks each archive for the WLD of its own name, and so loads \
            nothing from this one. A copy that the game never opens does no harm.",
        basis: loaders!("391 of 392 surveyed archives have it, and the other has no WLD."),
        remedy: "Rename the WLD in the archive, or the archive.";
}
