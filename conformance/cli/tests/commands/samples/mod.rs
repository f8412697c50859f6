//! Makes the files in `conformance/samples`, and pins them.
//!
//! `WORLDCODEC_WRITE_SAMPLES=1 cargo test -p worldcodec-cli --test commands samples` rewrites them.
//! The makers use only arithmetic that IEEE 754 fixes, so every platform gives the same bytes.

pub mod island;
pub mod scene;
pub mod valley;

use std::{env, fs};

use worldcodec::storage::Pfs;

use crate::support::{Sandbox, pfs, sample_path};

fn made() -> [(&'static str, Vec<u8>); 6] {
    let zone = [
        ("lights.wld", valley::lights().encode().unwrap()),
        ("objects.wld", valley::placements().encode().unwrap()),
        ("valley.wld", valley::zone().encode().unwrap()),
        ("grass.bmp", valley::texture([70, 130, 60])),
    ];
    let models = [
        ("valley_obj.wld", valley::models().encode().unwrap()),
        ("canvas.bmp", valley::texture([220, 205, 170])),
    ];
    [
        ("island.wdl", island::map().encode().unwrap()),
        ("listfile.csv", island::listfile().into()),
        ("valley.wld", valley::zone().encode().unwrap()),
        ("valley.s3d", pfs(&zone)),
        ("valley_obj.s3d", pfs(&models)),
        ("sc_0001.scn", scene::arena().encode().unwrap()),
    ]
}

/// An archive's members, because packed bytes may change with the deflate library.
fn content(bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let Ok(pfs) = Pfs::decode(&bytes) else { return vec![(String::new(), bytes)] };
    pfs.members().map(|(name, size)| (name.into(), pfs.read(name, size).unwrap())).collect()
}

#[test]
fn are_what_their_makers_make_and_have_no_findings() {
    for (name, bytes) in made() {
        if env::var_os("WORLDCODEC_WRITE_SAMPLES").is_some() {
            fs::write(sample_path(name), &bytes).unwrap();
        }
        let stored = fs::read(sample_path(name)).unwrap();
        assert!(content(stored) == content(bytes), "{name} is not what its maker makes");
    }
    let run = Sandbox::with_samples().run("check .").expect(0);
    let summary = "7 files: 7 valid, 0 invalid, 0 undecodable; 7 byte-exact; 0 warnings\n";
    assert!(run.out().ends_with(summary), "{}", run.out());
}
