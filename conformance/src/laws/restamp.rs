//! The law of edits, checked against models that share no code with the codec.

use worldcodec::Document;
use worldcodec::tree::Tree;
use worldcodec::wld::{Fragment, FragmentId, Wld};

use crate::Edit;
use crate::file::File;
use crate::model::scn::RawScene;
use crate::model::wdl::WdlModel;
use crate::model::wld::WldModel;
use crate::model::{Model, Prediction, Witness};
use crate::root::Root;

const FRAMED: &str = "the model can read what the codec wrote";

/// **restamp**: each edit is made or refused as the model predicts, the file can then be written
/// just if the model says so, and every offset, count and reference in it is right. An edit that the
/// model does not know breaks the law. Gives the result.
pub fn restamp(original: &Document, edits: &[Edit]) -> Document {
    // A model starts from bytes, so the document has to as well.
    let file = File::encoded(original).expect("the file to edit has an encoding");
    let mut document = file.decode().expect("what was written can be read");
    let mut model: Box<dyn Model> = match Root::of(&document) {
        Root::Wdl(map) => Box::new(WdlModel::read(&file.bytes, map.expansion()).expect(FRAMED)),
        Root::Wld(_) => Box::new(WldModel::read(&file.bytes).expect(FRAMED)),
        Root::Scn(_) => Box::new(RawScene::parse(&file.bytes).expect(FRAMED)),
    };
    let mut is_changed = false;
    for edit in edits {
        let before = document.clone();
        let refusal = edit.apply(&mut document).err();
        let outcome = if refusal.is_none() { Prediction::Made } else { Prediction::Refused };
        let prediction = model.edit(edit, Witness { before: &before });
        assert!(outcome == prediction, "{edit:?} should be {prediction:?}; got {refusal:?}");
        assert!(refusal.is_none() || document == before, "{edit:?} was refused, and made");
        if let (Edit::Set { path, value } | Edit::Insert { path, value }, None) = (edit, &refusal) {
            let tree = document.tree();
            let given = tree.type_at(path).and_then(|it| it.read_json(&value.to_string()));
            assert!(tree.get(path).ok() == given.ok(), "{edit:?} has left another value");
        }
        if refusal.is_none() {
            assert_tells_what_it_did(before, edit, &document);
            is_changed = true;
        }
    }
    match document.encode() {
        Ok(written) if !is_changed => {
            assert!(written == file.bytes, "a refused edit changed the file")
        }
        Ok(written) => {
            assert!(model.is_writable(), "the edits left a file that should be refused");
            model.assert_is(&written);
            super::round_trip::reads_back(&document, &written);
        }
        Err(error) => assert!(!model.is_writable(), "the edits left no encoding: {error}"),
    }
    document
}

/// What the call behind an edit returns is true, and a map is not written while that would hide damage.
fn assert_tells_what_it_did(before: Document, edit: &Edit, after: &Document) {
    let ids = |fragments: &[Fragment]| Vec::from_iter(fragments.iter().map(Fragment::id));
    match (before, edit, after) {
        (Document::Wdl(map), _, Document::Wdl(after))
            if map.damaged_tiles().len() > after.damaged_tiles().len() =>
        {
            let (damaged, mut changed) = (Vec::from_iter(map.damaged_tiles()), map.into());
            edit.change(&mut changed).expect("it was made before");
            let Document::Wdl(map) = &mut changed else { return };
            // A tile that is put in a damaged slot mends it.
            let lost = Vec::from_iter(map.damaged_tiles());
            assert!(lost.is_empty() || map.encode().is_err(), "{edit:?} hides {lost:?}");
            assert!(
                lost.len() + 1 >= damaged.len() && map.accept_losses() == lost,
                "{lost:?} of {damaged:?}"
            );
        }
        (Document::Wld(mut wld), Edit::RemoveWithParts { ids: asked }, Document::Wld(after)) => {
            let mut gone = ids(wld.fragments());
            gone.retain(|&id| after.get(id).is_none());
            let removed = wld.remove_with_parts(asked.iter().copied().map(FragmentId));
            assert_eq!(ids(&removed.expect("it was made before")), gone);
        }
        (
            Document::Wld(mut wld),
            Edit::CopyFragments { source, ids: asked },
            Document::Wld(after),
        ) => {
            let (source, had) = (
                Wld::from_json(source.to_string()).expect("it was read before"),
                wld.fragments().len(),
            );
            let pairs = wld
                .copy_from(&source, asked.iter().copied().map(FragmentId))
                .expect("it was made before");
            assert!(
                pairs.iter().map(|it| it.1).eq(ids(&after.fragments()[had..]))
                    && pairs.is_sorted_by(|a, b| a.0.0 < b.0.0)
            );
            let type_of = |wld: &Wld, id| wld.get(id).map(|it| it.body.tag());
            assert!(pairs.iter().all(|&(old, new)| type_of(&source, old) == type_of(after, new)));
        }
        _ => {}
    }
}

/// What was edited in memory has the findings of the file that it writes, and that file keeps the
/// laws of validation.
pub fn validation_of_edited(document: &Document) {
    let (Ok(written), options) = (document.encode(), document.read_options()) else { return };
    let places = |document: &Document| {
        Vec::from_iter(document.validate().into_iter().map(|it| (it.rule, it.path, it.offset)))
    };
    let (own, reread) =
        (places(document), Document::decode_with(&written, &options).expect("it was written"));
    assert!(
        own == places(&reread) || own.iter().any(|it| it.0 == "wld.misread-opaque"),
        "{own:?} for {:?}",
        places(&reread)
    );
    super::contracts(&written, &options);
    super::loading(&written, &options);
}
