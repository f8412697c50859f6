//! What several test modules need.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use worldcodec::{Error, ErrorKind, Finding, Result};

pub const NO_LIMIT: u64 = u64::MAX;

pub use crate::mpq_builder::{words, zlib};

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) -> Error {
    let error = result.expect_err(words);
    assert!(error.to_string().contains(words), "{error:?} lacks {words:?}");
    assert_eq!(error.kind(), kind, "{error}");
    error
}

pub fn rules_of(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.rule).collect()
}

/// Bytes that do not compress.
pub fn noise(len: usize) -> Vec<u8> {
    let mut state = len as u64;
    let next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 56) as u8
    };
    std::iter::repeat_with(next).take(len).collect()
}

/// Bytes that compress, and differ from one sector to the next.
pub fn prose(len: usize) -> Vec<u8> {
    (0..).flat_map(|line| format!("this is line {line}\n").into_bytes()).take(len).collect()
}

pub fn with_word(bytes: &[u8], offset: usize, word: u32) -> Vec<u8> {
    [&bytes[..offset], &word.to_le_bytes(), &bytes[offset + 4..]].concat()
}

/// Every truncation of `bytes`, and three changes to each byte.
pub fn damaged_copies(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).flat_map(|at| {
        let flip = |mask: u8| [&bytes[..at], &[bytes[at] ^ mask], &bytes[at + 1..]].concat();
        [bytes[..at].to_vec(), flip(0x01), flip(0x80), flip(0xFF)]
    })
}

pub fn put(root: impl AsRef<Path>, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path: PathBuf = root.as_ref().join(path).components().collect();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

/// The files below `root`, by relative path with `/`.
pub fn files(root: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(p, bytes)| (format!("{name}/{p}"), bytes)));
        } else {
            found.insert(name.to_owned(), fs::read(&path).unwrap());
        }
    }
    found
}

pub fn seeds(target: &str) -> BTreeMap<String, Vec<u8>> {
    let seeds = files(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/seeds").join(target));
    assert!(!seeds.is_empty());
    seeds
}
