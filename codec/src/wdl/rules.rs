//! The contracts of a WDL.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "wdl.truncated", Error, Implementation, "A chunk runs past the end of the file",
        why: "The rest of the map is lost, and a client would read past the end of the file.",
        basis: "Reconstructions of the 3.3.5 loader follow offsets without checking them.",
        remedy: "Restore the file, or make it anew from the terrain with `worldcodec build`.";
    CHUNK_SIZE: "wdl.chunk-size", Error, Implementation, "A chunk's size is not its fixed size, or not a multiple of its record's",
        why: "Its records cannot be told apart, so whatever is read from them is shifted.",
        basis: "The sizes are those of wowlib and wowdev.wiki. All 32 surveyed files agree for \
            the chunks that they have.",
        remedy: "Mend the writer: the path names the chunk's field. `worldcodec explain` shows the \
            bytes up to it.";
    MISSING_TABLE: "wdl.missing-table", Error, Implementation, "There is no MAOF",
        why: "Without the table no tile has a place on the map.",
        basis: "Reconstructions of the 3.3.5 loader read a MAOF without looking for it, and \
            wowlib requires one.",
        remedy: "Restore the file, or make it anew from the terrain with `worldcodec build`.";
    UNENCODABLE: "wdl.unencodable", Error, Inference, "An edited value has no encoding, such as a chunk that the expansion lacks",
        why: "The value cannot be written.",
        basis: "The layout has no place for it.",
        remedy: "Change the field that the finding names, or convert the map to an expansion \
            that has the chunk.";
    VERSION_POSITION: "wdl.version-position", Error, Inference, "MVER is missing, or is not the first chunk",
        why: "A client takes the first chunk for MVER, and then misreads the next.",
        basis: "It follows from reconstructions of the 3.3.5 loader. All 32 surveyed files start \
            with MVER.",
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    VERSION: "wdl.version", Error, Implementation, "MVER is not 18",
        why: "Readers refuse the file.",
        basis: "wow-wdl accepts only 18, which all 32 surveyed files have.",
        remedy: "Decode the file, set `version` to 18 and encode it.";
    DANGLING_OFFSET: "wdl.dangling-offset", Error, Implementation, "A slot's offset is not the start of a MARE header",
        why: "A client reads whatever is there as heights.",
        basis: "Reconstructions of the 3.3.5 loader follow offsets without checking them.",
        remedy: "Mend the writer: an offset is that of the MARE's header, not of its payload. \
            `worldcodec build` makes the tiles anew from the terrain.";
    HEADER_ORDER: "wdl.header-order", Error, Inference, "Through Wotlk, what stands between MVER and MAOF is neither nothing nor MWMO MWID MODF",
        why: "The client takes another chunk for the table of tiles.",
        basis: "It follows from reconstructions of the 3.3.5 loader, which take the chunk in \
            that place for MAOF without looking.",
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    PARTIAL_HOLES: "wdl.partial-holes", Error, Implementation, "Only some tiles have MAHO",
        why: "A reader that pairs masks with tiles by their order puts the holes on the wrong \
            tiles.",
        basis: "wowlib pairs them so, and requires none or one for each tile. All 32 surveyed \
            files have one for each.",
        remedy: "Give every tile `holes`. Sixteen zeros mean no hole.";
    PATH_OFFSET: "wdl.path-offset", Error, Inference, "A MWID entry is outside MWMO, or its string has no NUL within 1 KiB",
        why: "The building's path is read from outside the block of paths.",
        basis: "It follows from the layout. No surveyed file has a building.",
        remedy: "Decode the file, write the path into `wmo_paths` and encode it.";
    NAME_INDEX: "wdl.name-index", Error, Implementation, "A MODF name_id is not below the MWID count",
        why: "The building has no path, and a client would read one from past the list.",
        basis: "wow-wdl has the same rule.",
        remedy: "Set `name_id` to the index, from 0, of the building's entry in `wmo_paths`.";
    EARLY_FILE_ID: "wdl.early-file-id", Error, Inference, "A MODF placement has flag 0x8 before Legion",
        why: "The flag makes `name_id` a FileDataID, which an earlier client takes for an \
            index.",
        basis: "wowdev.wiki gives the flag from Legion on.",
        remedy: "Convert the map down with `worldcodec convert` and a listfile. If it is for a \
            later client, say so with `--expansion`.";
    EXTENT_COUNT: "wdl.extent-count", Error, Implementation, "MLDX or MLMX differs in count from its placements",
        why: "Extents go with placements by position, so some placement has none or another's.",
        basis: "wow-wdl has the same rule.",
        remedy: "Add or remove the extent whenever you add or remove a placement.";
    PARALLEL_COUNT: "wdl.parallel-count", Error, Inference, "A non-empty MLDF, MLDL, MLMB or MSLI differs in count from the list that it goes with",
        why: "The lists go together by position, so some record has no entry or another's.",
        basis: "It follows from wowlib's layouts. No surveyed file has these chunks.",
        remedy: "Give the list one entry for each record, or leave it empty.";
    SCENE_RANGE: "wdl.scene-range", Error, Inference, "A sky scene's range is negative, or runs past MSSC or MSSO",
        why: "A client would read conditions or objects from outside their list.",
        basis: "It follows from the layouts of wowlib and WebWowViewerCpp. No surveyed file has \
            a sky scene.",
        remedy: "Correct the scene's first index and count.";
    PARAMETER_INDEX: "wdl.parameter-index", Error, Inference, "A sky object with flag 0x1 indexes past MSSF",
        why: "A client would read parameters from past their list.",
        basis: "It follows from the layouts of wowlib and WebWowViewerCpp. No surveyed file has \
            a sky scene.",
        remedy: "Correct the index, or clear flag 0x1.";
    SCHEDULE_INDEX: "wdl.schedule-index", Error, Inference, "An MSLI value is neither -1 nor inside MSLD",
        why: "A client would read a schedule from outside its list.",
        basis: "It follows from the layouts of wowlib and WebWowViewerCpp. No surveyed file has \
            a sky scene.",
        remedy: "Correct the index, or set it to -1 for no schedule.";
    OFFSET_ORDER: "wdl.offset-order", Warning, Inference, "Tiles are not stored in slot order",
        why: "A client follows the offsets, but a reader that pairs slots with tiles by their \
            order scrambles the map.",
        basis: "wowlib pairs them so. All 32 surveyed files are in slot order.",
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    SHARED_OFFSET: "wdl.shared-offset", Warning, Inference, "Two slots point at one MARE",
        why: "A client follows the offsets, but a reader that expects a MARE for each slot \
            refuses or scrambles the map.",
        basis: "wowlib expects one for each. None of 32 surveyed files shares a tile.",
        remedy: "Run `worldcodec fix`, which gives each slot its own copy.";
    UNREFERENCED_TILE: "wdl.unreferenced-tile", Warning, Inference, "No slot points at a MARE",
        why: "The tile is never shown, and a reader that pairs slots with tiles by their order \
            scrambles the map.",
        basis: "It follows from the layout. None of 32 surveyed files has such a tile.",
        remedy: "Delete it from `unknown_chunks`. If it is wanted, add it to `tiles` with its \
            coordinates.";
    MASK_ORDER: "wdl.mask-order", Warning, Implementation, "MAOE follows MAHO, or before Legion MAHO does not directly follow MARE",
        why: "A client may ignore the mask.",
        basis: "Reconstructions of the 3.3.5 loader accept MAHO only directly after MARE. \
            Sources disagree on a late MAOE.",
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    LATE_BUILDINGS: "wdl.late-buildings", Warning, Implementation, "Through Wotlk, a MODF with buildings follows MAOF, where the client does not look",
        why: "The buildings do not show on the horizon.",
        basis: "Reconstructions of the 3.3.5 loader look for them only between MVER and MAOF.",
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    FOREIGN_CHUNK: "wdl.foreign-chunk", Warning, Inference, "A chunk belongs to another expansion",
        why: "This expansion's client does not use the chunk. The map is probably for another.",
        basis: "The chunks of each expansion are those of wowlib's survey of whole clients.",
        remedy: "Name the right expansion with `--expansion`, or run `worldcodec convert`.";
    UNKNOWN_CHUNK: "wdl.unknown-chunk", Warning, Implementation, "A chunk's id is unknown",
        why: "Its content is kept as bytes, and cannot be checked or converted.",
        basis: "Neither wowlib nor wowdev.wiki lists the id.",
        remedy: "If nothing needs it, delete it from `unknown_chunks`.";
    DUPLICATE_CHUNK: "wdl.duplicate-chunk", Warning, Implementation, "A once-only chunk repeats, or a mask belongs to no tile",
        why: "Readers differ on which copy counts, and a stray mask may be given to the wrong \
            tile.",
        basis: "wowlib refuses more masks than tiles. None of 32 surveyed files has either.",
        remedy: "Delete it from `unknown_chunks`.";
    ZERO_PADDING: "wdl.zero-padding", Warning, Inference, "Zeros stand between two chunks",
        why: "A reader that walks the chunks sees empty ones with id 0, and one that expects the \
            next chunk misses it.",
        basis: "It follows from the layout, which has no padding.",
        remedy: "Run `worldcodec fix`.";
    ZERO_TAIL: "wdl.zero-tail", Warning, RealFiles, "The file ends in zeros, as Noggit Red writes it",
        why: "It wastes space, and a reader that walks the chunks sees empty ones with id 0. A \
            client follows offsets and never reaches it.",
        basis: "27 of 29 surveyed Noggit files end in 32 zeros for each tile.",
        remedy: "Run `worldcodec fix`.";
    TRAILING_BYTES: "wdl.trailing-bytes", Warning, Implementation, "One to seven bytes follow the last chunk",
        why: "They may be what is left of a chunk that was cut off.",
        basis: "They are too few for a chunk's header, so readers that walk the chunks pass over \
            them.",
        remedy: "If the map is whole, run `worldcodec fix`.";
    EDGE_MISMATCH: "wdl.edge-mismatch", Warning, RealFiles, "Neighbouring tiles disagree on their shared edge",
        why: "The horizon has a crack there.",
        basis: "Edges disagree in 7 of 29 surveyed Noggit files, and in none of Blizzard's 3.",
        remedy: "Join the terrain's edges in the editor, and renew the tiles with `worldcodec \
            build`.";
    PATH_INSIDE_STRING: "wdl.path-inside-string", Warning, Inference, "A MWID entry points into the middle of a string",
        why: "The path lacks its first letters, so the building is not found.",
        basis: "It follows from the layout. The usual cause is a writer that puts 0, 1, 2 into \
            MWID, where byte offsets belong.",
        remedy: "Decode the file, write the whole paths into `wmo_paths` and encode it.";
    REPEATED_UNIQUE_ID: "wdl.repeated-unique-id", Warning, Inference, "Two placements of one list have the same unique_id",
        why: "A client may take the two for one object, and show only one.",
        basis: "The id is what tells placements apart. No surveyed file has a placement.",
        remedy: "Give each placement the id that it has in the terrain.";
    ZERO_FILE_ID: "wdl.zero-file-id", Warning, Inference, "A FileDataID is 0",
        why: "The placement names no model.",
        basis: "No file has the FileDataID 0.",
        remedy: "Set the model's id from a listfile, or remove the placement.";
    NON_FINITE: "wdl.non-finite", Warning, Inference, "A float is infinite or NaN",
        why: "The object has no place or size, and comparisons with it fail.",
        basis: "It follows from what the field means.",
        remedy: "Set the field to a number.";
    INVERTED_BOX: "wdl.inverted-box", Warning, Inference, "A box's min is above its max",
        why: "The box holds nothing, so the object may never be drawn.",
        basis: "It follows from what the field means. Two axes flip between placement and server \
            coordinates, which is an easy way to get one.",
        remedy: "Swap the min and the max on that axis.";
    RADIUS_ORDER: "wdl.radius-order", Warning, Implementation, "MLMD is not sorted by radius, largest first",
        why: "A client that stops at the first building too small to see would miss larger ones \
            after it.",
        basis: "The game's own lists are reported to be sorted. No surveyed file has one.",
        remedy: "Sort `lod_wmos` by radius, largest first, and the lists that go with it alike.";
    DOODAD_FLAG: "wdl.doodad-flag", Warning, Implementation, "A doodad lacks flag 0x40, so some viewers skip it",
        why: "The doodad does not show in those viewers.",
        basis: "WebWowViewerCpp skips a doodad without the flag.",
        remedy: "Set flag 0x40.";
    FADE_RANGE: "wdl.fade-range", Warning, Inference, "A fade starts beyond its end",
        why: "The fade has a negative length, so the doodad may pop in or never show.",
        basis: "It follows from wowlib's names for the fields. No surveyed file has a fade.",
        remedy: "Swap the two distances.";
    CONDITION_TYPE: "wdl.condition-type", Warning, Inference, "A sky condition's type is unknown",
        why: "It is not known which table the condition looks in, so the scene may never show.",
        basis: "wowlib and WebWowViewerCpp know the types 1, 2, 3 and 5.",
        remedy: "Use one of those types.";
    OFF_MAP: "wdl.off-map", Warning, Inference, "A building or a doodad stands outside the 64 by 64 tiles",
        why: "It does not show where it was meant to. The usual cause is a position in server \
            coordinates, as a game's console prints them.",
        basis: "Positions are in placement coordinates, which run from 0 to 34133, as the \
            buildings of real ADTs show. No surveyed WDL has a building.",
        remedy: "For server coordinates (X, Y, Z), write (17066.666 - Y, Z, 17066.666 - X).";
    OVER_NO_TILE: "wdl.over-no-tile", Warning, Inference, "A map has tiles, and a building neither stands over one nor reaches one",
        why: "It floats where the map has no terrain. The usual causes are a position in server \
            coordinates, and tiles that were moved without their buildings.",
        basis: "A WDL's buildings repeat those of the ADTs, which only a tile can have. No \
            surveyed WDL has a building.",
        remedy: "For server coordinates (X, Y, Z), write (17066.666 - Y, Z, 17066.666 - X). \
            `worldcodec move` moves tiles and buildings together.";
    WMO_PATH: "wdl.wmo-path", Warning, Inference, "A path is empty, or does not end in .wmo",
        why: "MODF places only buildings, so nothing is loaded for it.",
        basis: "Every path in the MWMO of the real ADTs that were read ends in .wmo.",
        remedy: "Write the path of the building's root .wmo file into `wmo_paths`.";
    NEGATIVE_RADIUS: "wdl.negative-radius", Warning, Inference, "A visibility radius is below 0",
        why: "No distance is within it, so the model is never shown.",
        basis: "It follows from wowlib's layout. No surveyed file has MLDX or MLMX.",
        remedy: "Set `radius` to the distance from which the model should show. MapUpconverter \
            writes 34132, which is from anywhere.";
    WDT_MISMATCH: "wdl.wdt-mismatch", Warning, RealFiles, "The map's tiles are not those of the WDT beside it",
        why: "The horizon has gaps, or land that is not there. The WDL may be another map's, or \
            older than a change to the map's tiles.",
        basis: "In 25 of 26 real pairs the two have exactly the same tiles.",
        remedy: "Run `worldcodec build` on the map's folder, with `--prune` to drop the tiles \
            that the WDT lacks.";
    STALE_TERRAIN: "wdl.stale-terrain", Warning, RealFiles, "A tile's corner heights are neither those of the ADT beside it nor those of its liquids",
        why: "The horizon shows land of another shape than a player finds on coming closer.",
        basis: "In 13 Noggit maps every corner is the terrain's height, truncated. In Blizzard's \
            Gilneas each is that or the surface of the sea.",
        remedy: "Renew the tiles with `worldcodec build`, and pass `--water` for a map of \
            Blizzard's.";
}
