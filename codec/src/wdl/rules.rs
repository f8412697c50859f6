//! The contracts of a WDL.

use crate::core::finding::rules;

rules! {
    TRUNCATED: "wdl.truncated", Error, Implementation, "A chunk runs past the end of the file";
    CHUNK_SIZE: "wdl.chunk-size", Error, Implementation, "A chunk's size is not its fixed size, or not a multiple of its record's";
    MISSING_TABLE: "wdl.missing-table", Error, Implementation, "There is no MAOF";
    UNENCODABLE: "wdl.unencodable", Error, Inference, "An edited value has no encoding, such as a chunk that the expansion lacks";
    VERSION_POSITION: "wdl.version-position", Error, Inference, "MVER is missing, or is not the first chunk";
    VERSION: "wdl.version", Error, Implementation, "MVER is not 18";
    DANGLING_OFFSET: "wdl.dangling-offset", Error, Implementation, "A slot's offset is not the start of a MARE header";
    HEADER_ORDER: "wdl.header-order", Error, Inference, "Through Wotlk, what stands between MVER and MAOF is neither nothing nor MWMO MWID MODF";
    PARTIAL_HOLES: "wdl.partial-holes", Error, Implementation, "Only some tiles have MAHO";
    PATH_OFFSET: "wdl.path-offset", Error, Inference, "A MWID entry is outside MWMO, or its string has no NUL within 1 KiB";
    NAME_INDEX: "wdl.name-index", Error, Implementation, "A MODF name_id is not below the MWID count";
    EARLY_FILE_ID: "wdl.early-file-id", Error, Inference, "A MODF placement has flag 0x8 before Legion";
    EXTENT_COUNT: "wdl.extent-count", Error, Implementation, "MLDX or MLMX differs in count from its placements";
    PARALLEL_COUNT: "wdl.parallel-count", Error, Inference, "A non-empty MLDF, MLDL, MLMB or MSLI differs in count from the list that it goes with";
    SCENE_RANGE: "wdl.scene-range", Error, Inference, "A sky scene's range is negative, or runs past MSSC or MSSO";
    PARAMETER_INDEX: "wdl.parameter-index", Error, Inference, "A sky object with flag 0x1 indexes past MSSF";
    SCHEDULE_INDEX: "wdl.schedule-index", Error, Inference, "An MSLI value is neither -1 nor inside MSLD";
    OFFSET_ORDER: "wdl.offset-order", Warning, Inference, "Tiles are not stored in slot order";
    SHARED_OFFSET: "wdl.shared-offset", Warning, Inference, "Two slots point at one MARE";
    UNREFERENCED_TILE: "wdl.unreferenced-tile", Warning, Inference, "No slot points at a MARE";
    MASK_ORDER: "wdl.mask-order", Warning, Implementation, "MAOE follows MAHO, or before Legion MAHO does not directly follow MARE";
    LATE_BUILDINGS: "wdl.late-buildings", Warning, Implementation, "Through Wotlk, a MODF with buildings follows MAOF, where the client does not look";
    FOREIGN_CHUNK: "wdl.foreign-chunk", Warning, Inference, "A chunk belongs to another expansion";
    UNKNOWN_CHUNK: "wdl.unknown-chunk", Warning, Implementation, "A chunk's id is unknown";
    DUPLICATE_CHUNK: "wdl.duplicate-chunk", Warning, Implementation, "A once-only chunk repeats, or a mask belongs to no tile";
    ZERO_PADDING: "wdl.zero-padding", Warning, Inference, "Zeros stand between two chunks";
    ZERO_TAIL: "wdl.zero-tail", Warning, RealFiles, "The file ends in zeros, as Noggit Red writes it";
    TRAILING_BYTES: "wdl.trailing-bytes", Warning, Implementation, "One to seven bytes follow the last chunk";
    EDGE_MISMATCH: "wdl.edge-mismatch", Warning, RealFiles, "Neighbouring tiles disagree on their shared edge";
    PATH_INSIDE_STRING: "wdl.path-inside-string", Warning, Inference, "A MWID entry points into the middle of a string";
    REPEATED_UNIQUE_ID: "wdl.repeated-unique-id", Warning, Inference, "Two placements of one list have the same unique_id";
    ZERO_FILE_ID: "wdl.zero-file-id", Warning, Inference, "A FileDataID is 0";
    NON_FINITE: "wdl.non-finite", Warning, Inference, "A float is infinite or NaN";
    INVERTED_BOX: "wdl.inverted-box", Warning, Inference, "A box's min is above its max";
    RADIUS_ORDER: "wdl.radius-order", Warning, Implementation, "MLMD is not sorted by radius, largest first";
    DOODAD_FLAG: "wdl.doodad-flag", Warning, Implementation, "A doodad lacks flag 0x40, so some viewers skip it";
    FADE_RANGE: "wdl.fade-range", Warning, Inference, "A fade starts beyond its end";
    CONDITION_TYPE: "wdl.condition-type", Warning, Inference, "A sky condition's type is unknown";
}
