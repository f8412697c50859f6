//! The files that are timed. Real ones are added if `WORLDCODEC_CORPUS` names a folder.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fmt, fs};

use worldcodec::Document;
use worldcodec_measure::{character, map, scene};

/// Files that are timed together.
pub struct Input {
    pub name: &'static str,
    pub files: Vec<Vec<u8>>,
}

impl Input {
    pub fn documents(&self) -> Vec<Document> {
        self.files.iter().map(|file| Document::decode(file).unwrap()).collect()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let mut inputs = vec![
        Input { name: "wdl generated 1 MB", files: vec![map(1_000_000)] },
        Input { name: "wld generated 1 MB", files: vec![character(1_000_000)] },
        Input { name: "scn generated 100 KB", files: vec![scene(100_000)] },
    ];
    if let Some(corpus) = env::var_os("WORLDCODEC_CORPUS").map(PathBuf::from) {
        let read = |folder| -> Vec<_> {
            fs::read_dir(corpus.join(folder))
                .unwrap()
                .map(|entry| fs::read(entry.unwrap().path()).unwrap())
                .collect()
        };
        inputs.push(Input {
            name: "wdl largest real",
            files: read("wdl").into_iter().max_by_key(Vec::len).into_iter().collect(),
        });
        inputs.push(Input { name: "wld all real", files: read("wld") });
        let folders = ["wld", "wld-survey"].into_iter().filter(|it| corpus.join(it).is_dir());
        inputs.push(Input {
            name: "wld largest real",
            files: folders.flat_map(read).max_by_key(Vec::len).into_iter().collect(),
        });
    }
    inputs
});
