//! A block of strings, as it stands under `layout`.

use std::sync::Arc;

use super::{Json, Writer};
use crate::core::error::{Result, error};
use crate::core::pool::Pool;

pub(crate) fn write_pool(pool: &Pool, writer: &mut Writer<'_>) {
    writer.list(false, |writer| pool.strings().for_each(|string| writer.item().latin1(string)));
}

pub(crate) fn read_pool(json: Json<'_>) -> Result<Arc<Pool>> {
    let mut block = Vec::new();
    json.list(|string| {
        block.extend_from_slice(&string.latin1()?);
        block.push(0);
        Ok(())
    })?;
    Ok(Pool::from_block(block).0)
}

/// Reads the bytes after a pool's last string. A NUL among them would end another string.
pub(crate) fn read_pool_rest(json: Json<'_>, nul_at: impl Fn(usize) -> u8) -> Result<Vec<u8>> {
    let rest: Vec<u8> = json.value()?;
    match rest.iter().enumerate().position(|(index, &byte)| byte == nul_at(index)) {
        Some(index) => Err(error!(Json, "this byte would end a string").within(index)),
        None => Ok(rest),
    }
}
