//! Writes the suite's inputs to `DIR/<target>/`, as starting points for the fuzz targets.

use std::path::Path;
use std::{env, fs, io};

use worldcodec::Document;
use worldcodec_conformance::{Task, suite};

/// The JSON of a map with tiles is mostly heights, which teach a fuzzer nothing.
const MAX_JSON_LEN: usize = 8000;

fn main() -> io::Result<()> {
    let root = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: fuzz_seeds DIR"))?;
    let write = |target: &str, name: &str, bytes: &[u8]| {
        let folder = Path::new(&root).join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name.replace('/', "_")), bytes)
    };
    for case in suite::cases().iter().filter(|case| matches!(case.task, Task::Read(_))) {
        write(&format!("{}_bytes", case.format), &case.name, &case.input)?;
        let json = Document::decode_with(&case.input, &case.read_options()).map(|it| it.to_json());
        if let Some(json) = json.ok().filter(|json| json.len() < MAX_JSON_LEN) {
            write("json", &case.name, json.as_bytes())?;
        }
    }
    Ok(())
}
