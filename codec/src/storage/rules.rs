//! What can be odd about an archive or an install.

use crate::core::finding::rules;

rules! {
    PFS_VERSION: "pfs.version", Warning, RealFiles, "The version is not 0x00020000";
    PFS_UNSORTED_INDEX: "pfs.unsorted-index", Warning, RealFiles, "The index is not sorted by CRC";
    PFS_MISSING_MEMBER: "pfs.missing-member", Warning, RealFiles, "The directory lists a name that has no entry";
    PFS_DIRECTORY_CRC: "pfs.directory-crc", Warning, RealFiles, "The directory's CRC is 0xFFFFFFFF";
    PFS_FOOTER: "pfs.footer", Warning, RealFiles, "There is no footer, or its time is little-endian";
    PFS_MIXED_CASE: "pfs.mixed-case", Warning, Implementation, "A member's CRC is of its name as spelt, not in lower case";
    PFS_LARGE_BLOCK: "pfs.large-block", Warning, Implementation, "A block unpacks to more than 8,192 bytes";
    MPQ_FALSE_HEADER: "mpq.false-header", Warning, Implementation, "A header whose tables lie outside the file comes before the real one";
    MPQ_HEADER_VERSION: "mpq.header-version", Warning, Implementation, "A header of 32 bytes claims a later version than 1";
    MPQ_BLOCK_COUNT: "mpq.block-count", Warning, Implementation, "The block table reaches past the end of the file";
    MPQ_UNREACHABLE_NAME: "mpq.unreachable-name", Warning, Implementation, "A member's name has a `/` or a stray `\\`, so the game never finds it";
    MPQ_DUPLICATE_NAME: "mpq.duplicate-name", Warning, Implementation, "A name has two entries for one locale, and one of them is never read";
    MPQ_LOCALISED_MEMBER: "mpq.localised-member", Warning, Implementation, "A name has an entry that only the clients of one locale read";
    MPQ_MISSING_MEMBER: "mpq.missing-member", Warning, Inference, "`(listfile)` has a name that the archive lacks";
    MPQ_UNLISTED_MEMBER: "mpq.unlisted-member", Warning, Inference, "The archive has a member that `(listfile)` does not name, so it cannot be listed or checked";
    CLIENT_UNLOADED_ARCHIVE: "client.unloaded-archive", Warning, Implementation, "An archive of an install is not in its client's load order";
}
