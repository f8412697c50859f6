//! Earlier versions of the suite. They are kept as data, so that nothing can change them.
//!
//! A version is packed as its manifest on one line, and then each file that the manifest names, in
//! that order, with its length ahead of it in four bytes.

use std::io::Read;

use crate::Case;
use crate::oracle::manifest;

const VERSION_1: &[u8] = include_bytes!("version-1.bz2");

pub(super) fn version_1() -> Vec<Case> {
    unpack(VERSION_1).expect("a test reads what is packed here")
}

fn unpack(packed: &[u8]) -> Option<Vec<Case>> {
    let mut bytes = Vec::new();
    bzip2::read::BzDecoder::new(packed).read_to_end(&mut bytes).ok()?;
    let (listed, mut files) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    let mut next_file = |_: &str| {
        let mut len = [0; 4];
        files.read_exact(&mut len)?;
        let mut file = vec![0; u32::from_le_bytes(len) as usize];
        files.read_exact(&mut file)?;
        Ok(file)
    };
    manifest::cases_of(listed, &mut next_file).ok()
}
