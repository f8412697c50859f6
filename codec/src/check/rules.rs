//! The rules that concern a file of any format.

use crate::core::finding::rules;

rules! {
    UNKNOWN_FORMAT: "file.unknown-format", Error, RealFiles, "The file does not start as any of the formats does",
        why: "Nothing in the file could be checked. A Git LFS pointer or a saved web page often \
            stands where the real file should.",
        basis: "Every real WLD and scene starts with its signature, and every real WDL with a \
            known chunk.",
        remedy: "If the message names what the file is, fetch the real one. If it is not meant \
            to be a world file, do not name it.";
    TOO_LARGE: "file.too-large", Error, Inference, "The file or archive member is over the size limit",
        why: "The file was not read, so that a damaged size cannot exhaust memory.",
        basis: "The limit is worldcodec's own. The largest real file seen has 6.5 MB.",
        remedy: "If the size is right, raise the limit with `--max-size`.";
    UNREADABLE: "file.unreadable", Error, Inference, "The file cannot be read from the disk",
        why: "The check is incomplete: nothing is known about this path.",
        basis: "The operating system's answer.",
        remedy: "Correct the path or its permissions.";
    DAMAGED_ARCHIVE: "file.damaged-archive", Error, RealFiles, "The archive, or the member in it, cannot be unpacked",
        why: "No reader can get the files out.",
        basis: "All intact archives that were surveyed unpack. Of 47 damaged real ones, 45 had \
            had their line endings converted.",
        remedy: "Restore it from a good copy. In git, mark archives as `-text` in \
            `.gitattributes`.";
    UNREADABLE_COMPANION: "file.unreadable-companion", Warning, Inference, "A file that this one is held against is there, but cannot be read",
        why: "The rules across files could not be applied, so they may be broken unseen. Denying \
            any of those rules denies this one too.",
        basis: "The message gives the file and the cause.",
        remedy: "Restore that file from a good copy.";
    TEXTURE_FORMAT: "file.texture-format", Warning, RealFiles, "A file that is named `.bmp` or `.dds` is neither",
        why: "The usual cause is an image that was renamed and not converted. The game is not \
            known to read any other format under these names.",
        basis: "Every texture in the real archives at hand starts as a BMP or a DDS does, but for \
            one archive's 13 PNGs and an empty file that a tool's test made.",
        remedy: "Save the image as a BMP or a DDS.";
    OTHER_PROGRAM: "file.other-program", Warning, RealFiles, "A file in a folder or an archive has a format's extension but is another program's, so it is skipped",
        why: "The file was not checked. That is harmless unless a world file was meant to be \
            there.",
        basis: "Real clients hold OpenZone's text sources, which have the extension `.scn`.",
        remedy: "Nothing needs mending. Move the file, or pass `--allow file.other-program`.";
    NOTHING_TO_CHECK: "file.nothing-to-check", Warning, Inference, "A folder or an archive that was given holds no file of any of the formats",
        why: "A wrong path would otherwise pass without a word.",
        basis: "Nothing below the path has a world file's extension or starts as one does.",
        remedy: "Correct the path, or leave it out.";
    NOT_CHECKED: "file.not-checked", Warning, Inference, "Something that was given or listed cannot be opened or looked into, so it is skipped",
        why: "Whatever it holds may be broken, and the check cannot tell.",
        basis: "The message gives the cause.",
        remedy: "Take an inner archive out first. For an MPQ without `(listfile)`, pass a \
            `--listfile`. Check a patch delta through its install.";
}
