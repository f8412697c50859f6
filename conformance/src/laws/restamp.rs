//! The law of edits, checked against models that share no code with the codec.

use worldcodec::wdl::Wdl;
use worldcodec::wld::{FragmentId, Skeleton, Wld};
use worldcodec::{Document, Result};

use crate::Edit;
use crate::file::File;
use crate::model::scn::RawScene;
use crate::model::wdl::WdlModel;
use crate::model::wld::WldModel;
use crate::model::{Model, Prediction};
use crate::root::Root;

/// **restamp**: each edit is made or refused as the model predicts, the file can then be written
/// just if the model says so, and every offset, count and reference in it is right.
///
/// Says whether the model knew all of the edits. Those by path it mostly does not; see
/// [`lists`](super::lists()) and [`locality`](super::locality).
pub fn restamp(original: &Document, edits: &[Edit]) -> bool {
    let (mut document, before) = as_read(original);
    let mut model: Box<dyn Model> = match Root::of(&document) {
        Root::Wdl(map) => Box::new(WdlModel::read(&before, map.expansion()).expect(FRAMED)),
        Root::Wld(_) => Box::new(WldModel::read(&before).expect(FRAMED)),
        Root::Scn(_) => Box::new(RawScene::parse(&before).expect(FRAMED)),
    };
    let mut is_changed = false;
    for edit in edits {
        let prediction = model.edit(edit);
        if prediction == Prediction::Unknown {
            return false;
        }
        is_changed |= assert_as_predicted(edit.apply(&mut document), prediction, edit);
    }
    assert_follows(&*model, &document, (!is_changed).then_some(&before));
    true
}

/// [`restamp`], for moving a whole map.
pub fn restamp_move(original: &Wdl, east: i8, south: i8) {
    let (Document::Wdl(mut map), before) = as_read(&original.clone().into()) else { return };
    let mut model = WdlModel::read(&before, map.expansion()).expect(FRAMED);
    let (outcome, prediction) = (map.move_by(east, south), model.move_by(east, south));
    let is_changed = assert_as_predicted(outcome, prediction.into(), (east, south));
    map.accept_losses();
    assert_follows(&model, &map.into(), (!is_changed).then_some(&before));
}

/// [`restamp`], for removing the fragments with these numbers, and what only they used.
pub fn restamp_removal(original: &Wld, numbers: &[u32]) {
    if names_its_bones(original) {
        return;
    }
    let (mut wld, mut model, before) = with_model(original);
    let outcome = wld.remove_with_parts(numbers.iter().copied().map(FragmentId));
    let is_changed = assert_as_predicted(outcome, model.remove_with_parts(numbers).into(), numbers);
    assert_follows(&model, &wld.into(), (!is_changed).then_some(&before));
}

/// [`restamp`], for copying the fragments with these numbers, and all that they need.
pub fn restamp_copy(source: &Wld, numbers: &[u32], target: &Wld) {
    if names_its_bones(source) {
        return;
    }
    let ((source, source_model, _), (mut wld, mut model, before)) =
        (with_model(source), with_model(target));
    let mut plain = source.clone();
    plain.reset_layout();
    let plain = plain.encode().ok().and_then(|bytes| WldModel::read(&bytes));
    let outcome = wld.copy_from(&source, numbers.iter().copied().map(FragmentId));
    let prediction = model.copy((&source_model, plain.as_ref()), numbers, outcome.is_ok());
    let is_changed = assert_as_predicted(outcome, prediction, numbers);
    assert_follows(&model, &wld.into(), (!is_changed).then_some(&before));
}

/// The model does not know which tracks such a skeleton finds by name, or borrows.
fn names_its_bones(wld: &Wld) -> bool {
    let mut bones = wld.all::<Skeleton>().flat_map(|skeleton| &skeleton.bones);
    bones.any(|bone| bone.name.to_string().to_ascii_uppercase().ends_with("_DAG"))
}

const FRAMED: &str = "the model can read what the codec wrote";

/// A model starts from bytes, so the document has to as well.
fn as_read(original: &Document) -> (Document, Vec<u8>) {
    let file = File::encoded(original).expect("the file to edit has an encoding");
    (file.decode().expect("what was written can be read"), file.bytes)
}

fn with_model(original: &Wld) -> (Wld, WldModel, Vec<u8>) {
    let bytes = original.encode().expect("the file to edit has an encoding");
    let wld = Wld::decode(&bytes).expect("what was written can be read");
    (wld, WldModel::read(&bytes).expect(FRAMED), bytes)
}

/// Says whether the edit was made.
fn assert_as_predicted<T>(
    outcome: Result<T>,
    prediction: Prediction,
    edit: impl std::fmt::Debug,
) -> bool {
    let refusal = outcome.err();
    let is_made = prediction == Prediction::Made;
    assert!(refusal.is_none() == is_made, "{edit:?} should be {prediction:?}; got {refusal:?}");
    is_made
}

/// `untouched` is the file as it was, if every edit was refused.
fn assert_follows(model: &dyn Model, document: &Document, untouched: Option<&Vec<u8>>) {
    match document.encode() {
        Ok(written) if untouched.is_some() => {
            assert!(untouched == Some(&written), "a refused edit changed the file");
        }
        Ok(written) => {
            assert!(model.is_writable(), "the edits left a file that should be refused");
            model.assert_is(&written);
            super::round_trip::reads_back(document, &written);
            super::loading(&written, &document.read_options());
        }
        Err(error) => assert!(!model.is_writable(), "the edits left no encoding: {error}"),
    }
}
