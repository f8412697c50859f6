//! What can be odd about an archive or an install.

use crate::core::finding::rules;

rules! {
    PFS_VERSION: "pfs.version", Warning, RealFiles, "The version is not 0x00020000",
        why: "A reader may refuse the archive, or the layout may not be the one that was read.",
        basis: "All 384 surveyed archives have 0x00020000.",
        remedy: "Extract the members and pack them anew.";
    PFS_UNSORTED_INDEX: "pfs.unsorted-index", Note, RealFiles, "The index is not sorted by CRC",
        why: "Mods that have shipped are so. A library that finds members by binary search \
            misses some.",
        basis: "351 of 384 surveyed archives are sorted. The other 33 are third-party.",
        remedy: "Extract the members and pack them anew.";
    PFS_MISSING_MEMBER: "pfs.missing-member", Note, RealFiles, "The directory lists a name that has no entry",
        why: "A reader that pairs names with entries by position gives the later members the \
            wrong names.",
        basis: "One real `gequip.s3d` lists `trace.dbg` and has no entry for it.",
        remedy: "Put the member back if it is needed. Packing the archive anew drops the name.";
    PFS_DIRECTORY_CRC: "pfs.directory-crc", Note, RealFiles, "The directory's CRC is 0xFFFFFFFF",
        why: "Mods that have shipped are so. A library that looks for the directory by its usual \
            CRC, 0x61580AC9, finds no names.",
        basis: "6 of 384 surveyed archives have it. LanternExtractor attributes them to EQZip.",
        remedy: "Extract the members and pack them anew.";
    PFS_FOOTER: "pfs.footer", Note, RealFiles, "There is no footer, or its time is little-endian",
        why: "It shows only that a third-party tool wrote the archive. No reader is known to \
            need the footer.",
        basis: "49 of 384 surveyed archives have none, and quail writes the time \
            little-endian.",
        remedy: "Nothing needs mending. An archive that is packed anew has the usual footer.";
    PFS_MIXED_CASE: "pfs.mixed-case", Warning, Implementation, "A member's CRC is of its name as spelt, not in lower case",
        why: "A reader that lowers a name before taking its CRC does not find the member.",
        basis: "EQZip and libeq take the CRC of a name as it is spelt. No surveyed archive has a \
            capital in a name.",
        remedy: "Extract the members and pack them anew, which lowers their names.";
    PFS_LARGE_BLOCK: "pfs.large-block", Warning, Implementation, "A block unpacks to more than 8,192 bytes",
        why: "Such blocks are said to crash the client.",
        basis: "EQEmu's zone-utilities says so. None of 384 surveyed archives has one.",
        remedy: "Extract the members and pack them anew.";
    MPQ_FALSE_HEADER: "mpq.false-header", Warning, Implementation, "A header whose tables lie outside the file comes before the real one",
        why: "A reader that stops at the first header cannot open the archive.",
        basis: "StormLib passes over such a header and searches on. That was run on a made-up \
            archive.",
        remedy: "Extract the members and pack them anew.";
    MPQ_HEADER_VERSION: "mpq.header-version", Warning, Implementation, "A header of 32 bytes claims a later version than 1",
        why: "A reader that trusts the version takes the bytes after the header for more of it.",
        basis: "StormLib reads such a header as version 1. That was run on a made-up archive.",
        remedy: "Extract the members and pack them anew.";
    MPQ_BLOCK_COUNT: "mpq.block-count", Warning, Implementation, "The block table reaches past the end of the file",
        why: "The archive may have been cut short, and a strict reader refuses it.",
        basis: "StormLib uses the blocks that are there. That was run on a made-up archive.",
        remedy: "If members are missing, restore the archive. Otherwise pack it anew.";
    MPQ_UNREACHABLE_NAME: "mpq.unreachable-name", Warning, Implementation, "A member's name has a `/` or a stray `\\`, so the game never finds it",
        why: "The game goes on using the copy in a lower archive, as if the mod were not there.",
        basis: "StormLib hashes a name as it is spelt, and its issue 181 reports that the game \
            asks with backslashes.",
        remedy: "Pack the member under a name with single backslashes and none in front.";
    MPQ_DUPLICATE_NAME: "mpq.duplicate-name", Warning, Implementation, "A name has two entries for one locale, and one of them is never read",
        why: "An edit to the copy that is never read has no effect.",
        basis: "StormLib takes the later entry on the probe. That was run on a made-up archive.",
        remedy: "Keep the copy that you want, and pack the archive anew.";
    MPQ_LOCALISED_MEMBER: "mpq.localised-member", Warning, Implementation, "A name has an entry that only the clients of one locale read",
        why: "Clients of other locales get another copy, perhaps from a lower archive.",
        basis: "StormLib passes over an entry for another locale. That was run on a made-up \
            archive.",
        remedy: "Unless that is meant, pack the member with the neutral locale, 0.";
    MPQ_MISSING_MEMBER: "mpq.missing-member", Warning, Inference, "`(listfile)` has a name that the archive lacks",
        why: "A file that was meant to ship may have been left out.",
        basis: "`(listfile)` is an ordinary member, which nothing keeps in step with the \
            tables.",
        remedy: "Add the member, or take its name out of `(listfile)`.";
    MPQ_UNLISTED_MEMBER: "mpq.unlisted-member", Warning, Inference, "The archive has a member that `(listfile)` does not name, so it cannot be listed or checked",
        why: "The game may load a file that was never checked.",
        basis: "The tables hold only hashes of names, so a name that `(listfile)` lacks cannot \
            be recovered.",
        remedy: "Add the name to `(listfile)`, or pass a `--listfile` that has it.";
    CLIENT_UNLOADED_ARCHIVE: "client.unloaded-archive", Warning, Implementation, "An archive of an install is not in its client's load order",
        why: "The game never opens it, so nothing in it has any effect.",
        basis: "Up to 3.3.5a the load orders are those of public reconstructions of the client, \
            and after that wowlib's.",
        remedy: "Rename it to fit the client's pattern for patches, such as `patch-4.MPQ`, or \
            move it out of `Data`.";
    FOLDER_INTERRUPTED_CHANGE: "folder.interrupted-change", Error, Inference, "A change to several files of a folder was cut off while they were being put in place",
        why: "The files may be links into the journal, or, where there are no links, some new and \
            others old.",
        basis: "The folder holds the change's journal, `.worldcodec-undo`.",
        remedy: "Run the command again, and do not delete the journal. Any change in the folder \
            first completes the interrupted one or takes it back.";
}
