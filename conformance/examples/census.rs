//! Prints a new built-in census: `census FOLDER [MADE_UP_NAME]...`.
//!
//! A file whose path ends in one of the names adds its shapes, but is not counted as a real one.

use worldcodec::DEFAULT_MAX_SIZE;
use worldcodec::FileSet;
use worldcodec_conformance::census::Census;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (folder, made_up) = arguments.split_first().ok_or("name a folder of real files")?;
    let mut census = Census::new();
    for (name, bytes) in FileSet::new().with_path(folder).into_files(DEFAULT_MAX_SIZE) {
        let counted = bytes.and_then(|bytes| match made_up.iter().any(|end| name.ends_with(end)) {
            true => census.add_made_up(&bytes),
            false => census.add(&bytes),
        });
        if let Err(error) = counted {
            eprintln!("{name}: not counted: {error}");
        }
    }
    print!("{census}");
    Ok(())
}
