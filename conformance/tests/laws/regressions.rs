//! Replays the fuzz targets' seeds, and every input that one of them has ever failed on.

use std::path::Path;

use worldcodec_conformance::fuzz::TARGETS;

#[test]
fn saved_inputs_pass_their_targets() {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz");
    let mut replayed = 0;
    for kind in ["seeds", "regressions"] {
        for folder in std::fs::read_dir(fuzz.join(kind))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
        {
            let (_, target) = TARGETS
                .iter()
                .find(|(name, _)| folder.ends_with(name))
                .expect("the folder is named after a target");
            for path in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
                println!("{}", path.display());
                target(&std::fs::read(path).unwrap());
                replayed += 1;
            }
        }
    }
    assert!(replayed > 0);
}

#[test]
fn every_target_has_a_file_for_cargo_fuzz() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/fuzz_targets");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), TARGETS.len());
    for (name, _) in TARGETS {
        let source = std::fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap();
        assert!(source.contains(&format!("fuzz::target({name:?})(")), "{name}");
    }
}
