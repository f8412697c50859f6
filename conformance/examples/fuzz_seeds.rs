//! Writes the suite's inputs, and noise for the generators, to `DIR/<target>/`, as starting points for the fuzz targets.

use std::path::Path;
use std::{env, fs, io};

use worldcodec::{Document, Format};
use worldcodec_conformance::{Task, fuzz, suite};

/// The JSON of a map with tiles is mostly heights, which teach a fuzzer nothing.
const MAX_JSON_LEN: usize = 8000;

const CHOICES: u32 = 250;

fn main() -> io::Result<()> {
    let root = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: fuzz_seeds DIR"))?;
    let write = |target: &str, name: &str, bytes: &[u8]| {
        let folder = Path::new(&root).join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name.replace('/', "_")), bytes)
    };
    for case in suite::cases().iter().filter(|case| matches!(case.task, Task::Read(_))) {
        let input = fuzz::with_selector(&case.input, case.expansion);
        write(&format!("{}_bytes", case.format), &case.name, &input)?;
        let json = Document::decode_with(&case.input, &case.read_options()).map(|it| it.to_json());
        if let Some(json) = json.ok().filter(|json| json.len() < MAX_JSON_LEN) {
            write("json", &case.name, json.as_bytes())?;
        }
    }
    // From nothing, a fuzzer takes long to give a generator enough choices for a file with much in it.
    for (format, law) in Format::ALL.iter().flat_map(|it| (0..=255).map(move |law| (it, law))) {
        let noise = (0..CHOICES)
            .map(|at| crc32fast::hash(&(at * 256 + u32::from(law)).pow(2).to_le_bytes()) as u8);
        write(
            &format!("{format}_values"),
            &law.to_string(),
            &Vec::from_iter([law].into_iter().chain(noise)),
        )?;
    }
    Ok(())
}
