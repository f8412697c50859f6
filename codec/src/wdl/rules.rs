//! The contracts of a WDL.

use crate::core::finding::rules;

/// The basis of what is read from the loaders, and whatever else speaks for it.
macro_rules! loaders {
    ($($more:literal)?) => {
        concat!(
            "Public reconstructions of the loaders of 1.12, 3.3.5a and 4.3.4, the last from one source. \
             No game was run, and no loader is known for 2.4.3 or from 5.x on."
            $(, " ", $more)?
        )
    };
}

rules! {
    TRUNCATED: "wdl.truncated", Error, Implementation, "A chunk runs past the end of the file",
        why: "The rest of the map is lost. Where a tile lacks bytes, 1.12 shows wrong terrain, \
            and 3.3.5a and 4.3.4 do so or crash.",
        basis: loaders!("They check no bound."),
        remedy: "Restore the file, or make it anew from the terrain with `worldcodec build`.";
    CHUNK_SIZE: "wdl.chunk-size", Error, Implementation, "A chunk's size is not its fixed size, or not a multiple of its record's",
        why: "Whatever is read from the chunk is shifted. Where bytes are lacking, 1.12 shows \
            wrong terrain, and 3.3.5a and 4.3.4 do so or crash.",
        basis: loaders!("The sizes are those of wowlib, wowdev.wiki and all 32 surveyed \
            files."),
        remedy: "Mend the writer: the path names the chunk's field. `worldcodec explain` shows \
            the bytes up to it.";
    MISSING_TABLE: "wdl.missing-table", Error, Implementation, "There is no MAOF",
        why: "1.12 shows wrong terrain, and 3.3.5a and 4.3.4 do so or crash.",
        basis: loaders!("They read the table without looking for its id."),
        remedy: "Restore the file, or make it anew from the terrain with `worldcodec build`.";
    UNENCODABLE: "wdl.unencodable", Error, Inference, "An edited value has no encoding, such as a chunk that the expansion lacks",
        why: "The value cannot be written.",
        basis: "The layout has no place for it.",
        remedy: "Change the field that the finding names, or convert the map to an expansion \
            that has the chunk.";
    VERSION_POSITION: "wdl.version-position", Error, Implementation, "MVER is missing, or is not the first chunk",
        why: "A client takes the first chunk for MVER, and misreads the next. 1.12 shows wrong \
            terrain, and 3.3.5a and 4.3.4 do so or crash.",
        basis: loaders!("All 32 surveyed files start with MVER."),
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    VERSION: "wdl.version", Error, Implementation, "MVER is not 18",
        why: "0.5.3 stops, and libraries refuse the file. 1.12, 3.3.5a and 4.3.4 never read the \
            version, but it is the format's own contract.",
        basis: loaders!("That 0.5.3 stops is from a reconstruction of it too. wowlib and wow-wdl \
            accept only 18."),
        remedy: "Decode the file, set `version` to 18 and encode it.";
    DANGLING_OFFSET: "wdl.dangling-offset", Error, Implementation, "A slot's offset is not the start of a MARE header",
        why: "A client takes whatever is there for heights. 1.12 shows wrong terrain, and 3.3.5a \
            and 4.3.4 do so or crash.",
        basis: loaders!("They follow offsets without checking them."),
        remedy: "Mend the writer: an offset is that of the MARE's header, not of its payload. \
            `worldcodec build` makes the tiles anew from the terrain.";
    HEADER_ORDER: "wdl.header-order", Error or Warning, Implementation, "Before Legion, what stands between MVER and MAOF is neither nothing nor MWMO MWID MODF",
        why: "The client takes another chunk for the table of tiles: 1.12 shows wrong terrain, \
            and 3.3.5a and 4.3.4 crash. In Mop and Wod, whose loaders are not known, it is a \
            warning.",
        basis: loaders!("They take the chunk in that place for MAOF without looking."),
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    EARLY_LISTS: "wdl.early-lists", Error or Warning, Implementation, "Before Wotlk, MWMO, MWID or MODF stands ahead of MAOF, even an empty one",
        why: "1.12 reads the table at offset 20, so every tile lands in another slot. In Tbc, \
            whose loader is not known, it is a warning.",
        basis: loaders!("None of the 43 stock files of 1.12 and the 72 of 2.4.3 has these \
            chunks."),
        remedy: "If the map is for Wotlk, say so with `--expansion`. Otherwise run `worldcodec \
            fix` with the `--expansion`.";
    PARTIAL_HOLES: "wdl.partial-holes", Error, Implementation, "Only some tiles have MAHO",
        why: "A library that pairs masks with tiles by their order puts the holes on the wrong \
            tiles. 3.3.5a and 4.3.4 do not mind, but it is the format's own contract.",
        basis: loaders!("wowlib pairs masks so, and requires none or one for each tile. All 32 \
            surveyed files have one for each."),
        remedy: "Give every tile `holes`. Sixteen zeros mean no hole.";
    PATH_OFFSET: "wdl.path-offset", Error or Warning, Implementation, "A MWID entry is outside MWMO, or its string has no NUL within 1 KiB",
        why: "3.3.5a reads the path from outside the block and crashes; 4.3.4 does so or shows a \
            stand-in. If no building uses the entry, it is a warning.",
        basis: loaders!("They check neither offset nor length."),
        remedy: "Decode the file, write the path into `wmo_paths` and encode it.";
    NAME_INDEX: "wdl.name-index", Error, Implementation, "A MODF name_id is not below the MWID count",
        why: "3.3.5a reads an offset from past the list and crashes; 4.3.4 does so or shows a \
            stand-in.",
        basis: loaders!("They do not check the index, and wow-wdl has the same rule."),
        remedy: "Set `name_id` to the index, from 0, of the building's entry in `wmo_paths`.";
    EARLY_FILE_ID: "wdl.early-file-id", Error or Warning, Implementation, "A MODF placement has flag 0x8 before Legion",
        why: "The flag makes `name_id` a FileDataID. 3.3.5a and 4.3.4 ignore the flag, take the \
            id for an index and crash. If it is the index of a path after all, it is a \
            warning.",
        basis: loaders!("wowdev.wiki gives the flag from Legion on."),
        remedy: "Convert the map down with `worldcodec convert` and a listfile. If it is for a \
            later client, say so with `--expansion`.";
    EXTENT_COUNT: "wdl.extent-count", Error, Implementation, "MLDX or MLMX differs in count from its placements",
        why: "Extents go with placements by position, so some placement has none or another's. \
            What a client does is not known; it is the format's own contract.",
        basis: "wow-wdl has the same rule.",
        remedy: "Add or remove the extent whenever you add or remove a placement.";
    PARALLEL_COUNT: "wdl.parallel-count", Error, Inference, "A non-empty MLDF, MLDL, MLMB or MSLI differs in count from the list that it goes with",
        why: "The lists go together by position, so some record has no entry or another's.",
        basis: "No loader of these expansions is known. It follows from wowlib's layouts. No \
            surveyed file has these chunks.",
        remedy: "Give the list one entry for each record, or leave it empty.";
    SCENE_RANGE: "wdl.scene-range", Error, Inference, "A sky scene's range is negative, or runs past MSSC or MSSO",
        why: "A client would read conditions or objects from outside their list.",
        basis: "No loader of these expansions is known. It follows from the layouts of wowlib \
            and WebWowViewerCpp. No surveyed file has a sky scene.",
        remedy: "Correct the scene's first index and count.";
    PARAMETER_INDEX: "wdl.parameter-index", Error, Inference, "A sky object with flag 0x1 indexes past MSSF",
        why: "A client would read parameters from past their list.",
        basis: "No loader of these expansions is known. It follows from the layouts of wowlib \
            and WebWowViewerCpp. No surveyed file has a sky scene.",
        remedy: "Correct the index, or clear flag 0x1.";
    SCHEDULE_INDEX: "wdl.schedule-index", Error, Inference, "An MSLI value is neither -1 nor inside MSLD",
        why: "A client would read a schedule from outside its list.",
        basis: "No loader of these expansions is known. It follows from the layouts of wowlib \
            and WebWowViewerCpp. No surveyed file has a sky scene.",
        remedy: "Correct the index, or set it to -1 for no schedule.";
    OFFSET_ORDER: "wdl.offset-order", Note, Implementation, "Tiles are not stored in slot order",
        why: "Clients follow the offsets. A library that pairs slots with tiles by their order \
            scrambles the map.",
        basis: loaders!("wowlib pairs them so. All 32 surveyed files are in slot order."),
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    SHARED_OFFSET: "wdl.shared-offset", Note, Inference, "Two slots point at one MARE",
        why: "Clients follow the offsets. A library that expects a MARE for each slot refuses or \
            scrambles the map.",
        basis: loaders!("wowlib expects one for each. None of 32 surveyed files shares a \
            tile."),
        remedy: "Run `worldcodec fix`, which gives each slot its own copy.";
    UNREFERENCED_TILE: "wdl.unreferenced-tile", Note, Inference, "No slot points at a MARE",
        why: "Clients never reach it. A library that pairs slots with tiles by their order \
            scrambles the map.",
        basis: loaders!("None of 32 surveyed files has such a tile."),
        remedy: "Delete it from `unknown_chunks`. If it is wanted, add it to `tiles` with its \
            coordinates.";
    MASK_ORDER: "wdl.mask-order", Warning, Implementation, "MAOE follows MAHO, or before Legion MAHO does not directly follow MARE",
        why: "3.3.5a and 4.3.4 ignore a MAHO anywhere else, so the holes are lost. Legion is \
            said to ignore a late MAOE.",
        basis: loaders!("Sources disagree on a late MAOE."),
        remedy: "Run `worldcodec fix`. If it declines, decode the file, delete `layout` and \
            encode it.";
    LATE_BUILDINGS: "wdl.late-buildings", Warning, Implementation, "Through Cata, a MODF with buildings follows MAOF, where no client looks",
        why: "The buildings do not show on the horizon. 1.12 shows none wherever they stand.",
        basis: loaders!("3.3.5a and 4.3.4 look for them only between MVER and MAOF."),
        remedy: "From Wotlk on, run `worldcodec fix`. Before it, remove the buildings.";
    UNUSUAL_LISTS: "wdl.unusual-lists", Note, Implementation, "From Wotlk to Wod nothing stands between MVER and MAOF, or before Wotlk there are lists without a building after MAOF",
        why: "Clients load the map, but their own files have another shape.",
        basis: loaders!("All 106 stock files of 3.3.5a have the lists ahead of MAOF, and none of \
            1.12 or 2.4.3 has any."),
        remedy: "Nothing needs mending.";
    NO_HOLES: "wdl.no-holes", Note, Implementation, "From Tbc on, no tile has MAHO",
        why: "3.3.5a and 4.3.4 take that for no holes. They look 4 bytes past a file that ends \
            in a MARE, which is nearly always harmless.",
        basis: loaders!("Every tile has MAHO in the stock files from 2.4.3 on."),
        remedy: "Nothing needs mending. For the usual shape, give every tile `holes` of sixteen \
            zeros.";
    FOREIGN_CHUNK: "wdl.foreign-chunk", Note, Inference, "A chunk belongs to another expansion",
        why: "This expansion's client does not use the chunk. The map may be for another.",
        basis: "The chunks of each expansion are those of wowlib's survey of whole clients.",
        remedy: "Name the right expansion with `--expansion`, or run `worldcodec convert`.";
    UNKNOWN_CHUNK: "wdl.unknown-chunk", Note, Implementation, "A chunk's id is unknown",
        why: "Clients never reach it, unless `wdl.header-order` or `wdl.mask-order` fires too. \
            Its content is kept as bytes, and cannot be checked or converted.",
        basis: loaders!("Neither wowlib nor wowdev.wiki lists the id."),
        remedy: "If nothing needs it, delete it from `unknown_chunks`.";
    DUPLICATE_CHUNK: "wdl.duplicate-chunk", Note, Implementation, "A once-only chunk repeats, or a mask belongs to no tile",
        why: "Clients read the first copy and no stray mask. Libraries differ.",
        basis: loaders!("wowlib refuses more masks than tiles. None of 32 surveyed files has \
            either."),
        remedy: "Delete it from `unknown_chunks`.";
    ZERO_PADDING: "wdl.zero-padding", Note, Inference, "Zeros stand between two chunks",
        why: "Clients never reach them, unless `wdl.header-order` or `wdl.mask-order` fires too. \
            A library that walks the chunks sees empty ones with id 0.",
        basis: loaders!("The layout has no padding."),
        remedy: "Run `worldcodec fix`.";
    ZERO_TAIL: "wdl.zero-tail", Note or Warning, RealFiles, "The file ends in zeros, as Noggit Red writes it",
        why: "Clients follow offsets and never reach it. In a map without tiles, zeros enough \
            for a tile are a warning: the table and the tiles may have been wiped.",
        basis: "27 of 29 surveyed Noggit files end in 32 zeros for each tile.",
        remedy: "Run `worldcodec fix`. Restore a map that was wiped.";
    TRAILING_BYTES: "wdl.trailing-bytes", Note, Implementation, "One to seven bytes follow the last chunk",
        why: "Clients never reach them.",
        basis: loaders!("The bytes are too few for a chunk's header, and do not start with a \
            chunk's id."),
        remedy: "Run `worldcodec fix`.";
    EDGE_MISMATCH: "wdl.edge-mismatch", Warning or Note, RealFiles, "Neighbouring tiles disagree on their shared edge",
        why: "The horizon has a crack there. One of a single yard, which truncation can make, is \
            a note.",
        basis: "Edges disagree in 7 of 29 surveyed Noggit files, and in none of Blizzard's 3.",
        remedy: "Join the terrain's edges in the editor, and renew the tiles with `worldcodec \
            build`.";
    PATH_INSIDE_STRING: "wdl.path-inside-string", Error or Warning, Implementation, "A MWID entry points into the middle of a string",
        why: "The path lacks its first letters, so the building is not found, and 3.3.5a ends \
            with error 134. 4.3.4 shows a stand-in. It is an error only in Wotlk, and only if a \
            building uses the entry.",
        basis: loaders!("The usual cause is a writer that puts 0, 1, 2 into MWID, where byte \
            offsets belong."),
        remedy: "Decode the file, write the whole paths into `wmo_paths` and encode it.";
    REPEATED_UNIQUE_ID: "wdl.repeated-unique-id", Note or Warning, Inference, "Two placements of one list have the same unique_id",
        why: "3.3.5a and 4.3.4 do not use the id. In the lists of Legion and later it is a \
            warning, since a client may take the two for one object.",
        basis: loaders!("No surveyed file has a placement."),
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
    OVER_NO_TILE: "wdl.over-no-tile", Warning, Inference, "A map has tiles, and a building neither stands over one nor reaches one; or in Cata, its box overlaps none",
        why: "It floats where the map has no terrain, and 4.3.4 draws a building only through \
            the tiles that its box overlaps. The usual causes are a position in server \
            coordinates, and tiles that were moved without their buildings.",
        basis: loaders!("A WDL's buildings repeat those of the ADTs, which only a tile can \
            have."),
        remedy: "For server coordinates (X, Y, Z), write (17066.666 - Y, Z, 17066.666 - X). \
            `worldcodec move` moves tiles and buildings together.";
    HUGE_BOX: "wdl.huge-box", Warning, Implementation, "A MODF building's box is over ten times as wide as the map",
        why: "4.3.4 goes through every tile that the box would cover, on the map or off it, and \
            may hang.",
        basis: loaders!("Only that of 4.3.4 has this loop."),
        remedy: "Give the building the box that it has in the terrain.";
    WMO_PATH: "wdl.wmo-path", Error or Warning, Implementation, "A path is empty, or does not end in .wmo",
        why: "There is no such building, and 3.3.5a ends with error 134. 4.3.4 shows a stand-in. \
            It is an error only in Wotlk, and only if a building uses the entry.",
        basis: loaders!("Every path in the MWMO of the real ADTs that were read ends in .wmo."),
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
    MISSING_WMO: "wdl.missing-wmo", Error or Warning, Implementation, "The install lacks a building's WMO",
        why: "3.3.5a opens each at once, and ends with error 134 if one is missing. 4.3.4 shows \
            a stand-in. After Wotlk it is a warning.",
        basis: loaders!(),
        remedy: "Add the WMO to your patch, correct the path in `wmo_paths`, or remove the \
            building.";
    MISSING_FILE: "wdl.missing-file", Error, Implementation, "A map of a Cata install has a WDT and no WDL",
        why: "4.3.4 fails to load the map, and disconnects. Earlier clients only show no \
            horizon.",
        basis: loaders!(),
        remedy: "Run `worldcodec build` on the map's folder.";
    MISNAMED: "wdl.misnamed", Warning, RealFiles, "A map's folder has a WDL or a WDT, but none that is named as the folder",
        why: "The game asks for the file by the folder's name, so it never loads this one.",
        basis: "The paths of the maps in stock installs and in working mods all have that \
            form.",
        remedy: "Rename the file, or the folder and the map's other files.";
}
