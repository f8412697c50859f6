//! Samples are of their kind, shrink to the least of it, print briefly, and come back from a folder.

use arbitrary::{Arbitrary, Unstructured};
use serde_json::{Value, json};
use worldcodec::Document;
use worldcodec::scn::{Scn, Triggers};
use worldcodec::wdl::{Expansion, Wdl};
use worldcodec::wld::{Mesh, Wld};
use worldcodec_conformance::Edit;
use worldcodec_conformance::census::{Census, Subject};
use worldcodec_conformance::generate::{
    Damaged, Edited, Odd, Ordinary, Parameters, Sample, Valid, World,
};

/// What the first few samples that fail shrink to.
fn least<S: Sample>(count: usize, fails: impl Fn(&S) -> bool + Copy) -> Vec<S> {
    let failing = (0..2000).map(S::from_seed).filter(fails).take(count);
    let least: Vec<_> = failing.map(|sample| sample.shrink(fails)).collect();
    assert_eq!(least.len(), count, "too few samples fail");
    least
}

fn shown(sample: &impl Sample) -> Value {
    serde_json::from_str(&format!("{sample:?}")).unwrap()
}

#[test]
fn a_map_of_several_tiles_shrinks_to_two_tiles_and_nothing_else() {
    for map in least(8, |map: &Valid<Wdl>| map.tiles().len() >= 2) {
        let (mver, maof, mare) = (8 + 4, 8 + 4096 * 4, 8 + 1090);
        assert_eq!(map.encode().unwrap().len(), mver + maof + 2 * mare, "{map:?}");
        assert_eq!(map.expansion(), Expansion::Vanilla);
        assert_eq!(shown(&map)["tiles"][1]["outer"], json!({"all": 0}));
        assert!(format!("{map:?}").len() < 230, "{map:?}");
    }
}

#[test]
fn lists_that_must_be_equally_long_shrink_together() {
    for map in least(8, |map: &Valid<Wdl>| !map.doodads.is_empty()) {
        assert_eq!((map.doodads.len(), map.doodad_extents.len()), (1, 1), "{map:?}");
    }
}

#[test]
fn a_number_that_matters_is_all_that_is_shown_of_its_list() {
    let is_high = |map: &Valid<Wdl>| map.tiles().any(|(_, tile)| tile.inner[3][4] > 0);
    let map = &least(1, is_high)[0];
    let height = map.tiles().next().unwrap().1.inner[3][4];
    assert_eq!(shown(map)["tiles"][0]["inner"], json!({"[3][4]": height, "others": 0}));
}

#[test]
fn a_valid_file_shrinks_to_a_valid_one_and_an_odd_one_further() {
    let has_a_triangle = |wld: &Wld| wld.all::<Mesh>().any(|mesh| !mesh.triangles.is_empty());
    for wld in least(3, |it: &Valid<Wld>| has_a_triangle(it)) {
        wld.ensure_valid().unwrap();
        assert_eq!(wld.fragments().len(), 1, "{wld:?}");
    }
    for wld in least(3, |it: &Odd<Wld>| has_a_triangle(it)) {
        assert_eq!(wld.fragments().len(), 1, "{wld:?}");
        assert!(wld.all::<Mesh>().all(|it| it.positions.is_empty() && it.triangles.len() == 1));
    }
}

#[test]
fn a_scene_shrinks_to_the_one_record_that_matters() {
    let triggers = |scene: &Scn| scene.get::<Triggers>().map_or(0, |list| list.records.len());
    for scene in least(3, |it: &Valid<Scn>| triggers(it) > 0) {
        assert_eq!((scene.sections.len(), triggers(&scene)), (1, 1), "{scene:?}");
    }
}

#[test]
fn edits_follow_their_fragment_as_the_file_shrinks() {
    let renames_a_mesh = |it: &Edited<Valid<Wld>>| {
        it.edits.iter().any(|edit| {
            let Edit::RenameFragment { id, .. } = edit else { return false };
            let fragment = it.start.fragments().iter().find(|fragment| fragment.id().0 == *id);
            fragment.is_some_and(|fragment| *id > 1 && fragment.body.get::<Mesh>().is_some())
        })
    };
    for edited in least(3, renames_a_mesh) {
        assert_eq!((edited.start.fragments().len(), edited.edits.len()), (2, 1), "{edited:?}");
    }
}

#[test]
fn a_damaged_file_shrinks_to_the_bytes_that_matter() {
    let has_its_magic = |it: &Damaged<Scn>| it.bytes.starts_with(b"\x0B\0\0\0[Scenefile]");
    let scene = &least(1, has_its_magic)[0];
    assert_eq!(scene.bytes.len(), 15);
    assert!(shown(scene)["error"].is_string());
}

fn assert_kinds<T: World>() {
    for seed in 0..6 {
        let (mut census, ordinary) = (Census::new(), Ordinary::<T>::from_seed(seed));
        census.add(&ordinary.0.into().encode().unwrap()).unwrap();
        let mut shapes = census.entries().filter(|(shape, _)| shape.subject() == Subject::Record);
        assert_eq!(shapes.find(|(shape, _)| !Census::built_in().has(shape)), None);
    }
    let is_invalid = |seed: &u64| Odd::<T>::from_seed(*seed).0.into().ensure_valid().is_err();
    let invalid = (0..400).filter(is_invalid).count();
    assert!((20..380).contains(&invalid), "{invalid} of {}", T::FORMAT);
    for file in (0..40).map(Damaged::<T>::from_seed) {
        assert!(Document::decode_with(&file.bytes, &file.read_options()).is_err());
    }
    let starved = Edited::<Valid<T>>::arbitrary(&mut Unstructured::new(&[])).unwrap();
    starved.start.0.into().ensure_valid().unwrap();
}

#[test]
fn each_kind_is_what_it_says() {
    assert_kinds::<Wdl>();
    assert_kinds::<Wld>();
    assert_kinds::<Scn>();
}

#[test]
fn a_saved_sample_comes_back_as_its_own_kind_alone() {
    fn folder_of<S: Sample>(root: &tempfile::TempDir) -> std::path::PathBuf {
        let sample = S::from_seed(3);
        let folder = sample.save(root).unwrap();
        assert_eq!(sample.save(root).unwrap(), folder);
        let (mut before, mut after) = (shown(&sample), shown(&S::load(&folder).unwrap()));
        // A value that was never in a file has no spelling yet.
        for shown in [&mut before, &mut after] {
            shown.pointer_mut("/start/layout").map(Value::take);
        }
        assert_eq!(before, after);
        folder
    }
    let root = tempfile::tempdir().unwrap();
    folder_of::<Edited<Odd<Wld>>>(&root);
    let (odd, damaged) = (folder_of::<Odd<Wdl>>(&root), folder_of::<Damaged<Wdl>>(&root));
    assert!(Odd::<Wld>::load(&odd).is_err());
    assert!(Edited::<Odd<Wdl>>::load(&odd).is_err());
    assert!(Odd::<Wdl>::load(damaged).unwrap_err().to_string().contains("no odd wdl file"));
}

#[test]
fn the_ids_of_edits_are_those_that_a_reader_of_the_file_has() {
    for seed in 0..4 {
        let edited = Edited::<Valid<Wld>>::from_seed_with(seed, Parameters::new().size(60));
        assert!(edited.start.fragments().iter().zip(1..).all(|(it, number)| it.id().0 == number));
    }
}
