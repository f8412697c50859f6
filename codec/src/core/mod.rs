//! What the formats share: primitives, errors, limits, findings and the byte map. It knows no format.

pub(crate) mod binary;
pub(crate) mod byte_map;
pub(crate) mod error;
pub(crate) mod finding;
pub(crate) mod geometry;
pub(crate) mod input;
pub(crate) mod limits;
pub(crate) mod name;
pub(crate) mod near;
pub(crate) mod open_enum;
pub(crate) mod output;
pub(crate) mod path;
pub(crate) mod plain;
pub(crate) mod plural;
pub(crate) mod pool;
pub(crate) mod repeats;
pub(crate) mod text;
pub(crate) mod union;
pub(crate) mod wire;

/// Everything that the parsers and writers made by `#[record]` and `open_enum!` refer to.
pub(crate) mod declared {
    pub(crate) use winnow::Parser;
    pub(crate) use winnow::combinator::{cond, trace};

    pub(crate) use super::byte_map::{Observer, Role};
    pub(crate) use super::error::{Error, ErrorKind, Result};
    pub(crate) use super::input::{Input, field, offset};
    pub(crate) use super::output::Output;
    pub(crate) use super::plain::{Plain, trace_part};
    pub(crate) use super::wire::{
        Scope, Wire, list, narrow_count, not_one_of, presence_mismatch, with_flag, write_list,
    };
}
