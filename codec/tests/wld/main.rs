//! EverQuest's WLD, through the public API. Input and expected bytes are spelt out from the
//! format's description by a builder that shares no code with the codec.
#![cfg(all(feature = "json", feature = "storage"))]

mod animations;
mod builder;
mod byte_map;
mod corpus;
mod derived;
mod editing;
mod fix;
mod flags;
mod graph;
mod hidden;
mod json;
mod lookups;
mod opaque;
mod packing;
mod records;
mod renaming;
mod rules;
mod schema_1;
mod spelling;
mod support;
mod unencodable;
mod unpacking;
