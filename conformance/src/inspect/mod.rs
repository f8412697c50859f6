//! What the command line shows of files. Not covered by the compatibility promise.
