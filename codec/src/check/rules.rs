//! The rules that concern a file of any format.

use crate::core::finding::rules;

rules! {
    UNKNOWN_FORMAT: "file.unknown-format", Error, RealFiles, "The file does not start as any of the formats does";
    TOO_LARGE: "file.too-large", Error, Inference, "The file or archive member is over the size limit";
    UNREADABLE: "file.unreadable", Error, Inference, "The file cannot be read from the disk";
    DAMAGED_ARCHIVE: "file.damaged-archive", Error, RealFiles, "The archive, or the member in it, cannot be unpacked";
    OTHER_PROGRAM: "file.other-program", Warning, RealFiles, "A file in a folder or an archive has a format's extension but is another program's, so it is skipped";
    NOTHING_TO_CHECK: "file.nothing-to-check", Warning, Inference, "A folder or an archive that was given holds no file of any of the formats";
    NOT_CHECKED: "file.not-checked", Warning, Inference, "Something that was given or listed cannot be opened or looked into, so it is skipped";
}
