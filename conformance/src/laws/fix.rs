//! The law of mending.

use std::collections::BTreeSet;

use worldcodec::scn::{Labels, Scn};
use worldcodec::tree::Tree;
use worldcodec::{Document, ReadOptions, Severity};

use super::contracts::breaches;
use crate::model::Breaches;
use crate::model::fields::Fields;
use crate::model::meaning::audit;
use crate::model::wld::RawWld;
use crate::model::wld::graph::strings;

/// **fix**: it mends what a second validator calls fixable and says so, brings no new finding and
/// hides no error. The meaning stays, and a second run changes nothing. Gives the rules that were
/// mended.
pub fn fix(input: &[u8], options: &ReadOptions) -> BTreeSet<&'static str> {
    let Ok(old) = Document::decode_with(input, options) else { return BTreeSet::new() };
    let (options, mut fixed) = (old.read_options(), old.clone());
    let found = |bytes, document| {
        breaches(bytes, (old.format(), &options), Some(document)).expect("it decodes")
    };
    let (before, mends) = (found(input, &old), fixed.fix());
    let mended = BTreeSet::from_iter(mends.iter().map(|mend| mend.rule));
    let written = fixed.encode().expect("what was mended has an encoding");
    for rule in due(&before) {
        let places = before.all.iter().filter(|it| it.0 == rule).count();
        assert_eq!(
            mends.iter().find(|it| it.rule == rule).map(|it| it.count),
            Some(places),
            "{rule}"
        );
    }
    assert_eq!([written == input, mends.is_empty()], [due(&before).is_empty(); 2], "{mends:?}");
    if mends.is_empty() {
        return mended;
    }

    let mut new = Document::decode_with(&written, &options).expect("it was written");
    let after = found(&written, &new);
    assert_eq!(due(&after), BTreeSet::new(), "after {mends:?}");
    // Lists that hold something have to go somewhere, and zeros may be all that parts two chunks.
    let is_mended = |rules: &[&str]| rules.iter().any(|it| mended.contains(it));
    let is_of_the_order = |rule: &str| match rule {
        "wdl.late-buildings" | "wdl.unusual-lists" => {
            is_mended(&["wdl.early-lists", "wdl.header-order", "wdl.zero-padding"])
        }
        "wdl.version-position" | "wdl.header-order" | "wdl.early-lists" => {
            is_mended(&["wdl.zero-padding"])
        }
        _ => false,
    };
    let breaks =
        |found: &Breaches, rule| is_of_the_order(rule) || found.all.iter().any(|it| it.0 == rule);
    for &(rule, ..) in &after.all {
        assert!(breaks(&before, rule), "{rule} is new after {mends:?}");
    }
    for &(rule, ..) in before.all.iter().filter(|it| it.1 == Severity::Error) {
        assert!(mended.contains(rule) || breaks(&after, rule), "{rule} is hidden by {mends:?}");
    }
    let pool = |bytes| RawWld::parse(bytes).map(|raw| strings(&raw));
    assert!(pool(input) == pool(&written), "the pool has other strings");
    assert_eq!(dataset_padding(&old), dataset_padding(&new));
    assert_eq!(new.fix(), []);
    assert_same_meaning(old, new, &mended);
    mended
}

fn due(found: &Breaches) -> BTreeSet<&'static str> {
    found.all.iter().map(|it| it.0).filter(|rule| found.fixable.contains(rule)).collect()
}

/// It breaks no rule.
fn dataset_padding(document: &Document) -> Vec<String> {
    let sections =
        document.tree().items("sections").into_iter().filter(|it| it.kind() == "dataset");
    sections
        .flat_map(|it| {
            ["padding1", "padding2"].map(|key| it.field("layout").field(key).to_string())
        })
        .collect()
}

/// A scene may have gained empty labels, and its sections another order.
fn assert_same_meaning(mut old: Document, mut new: Document, mended: &BTreeSet<&str>) {
    if let (Document::Scn(old), Document::Scn(new)) = (&mut old, &mut new) {
        if mended.contains("scn.missing-label") {
            let had = old.get_or_insert::<Labels>().records.len();
            let added = new.get_or_insert::<Labels>().records.split_off(had);
            assert!(!added.is_empty() && added.iter().all(|it| it.label.is_empty()));
            let ids = BTreeSet::from_iter(added.iter().map(|it| (it.kind.0, it.id)));
            assert_eq!(ids.len(), added.len(), "an object has gained two labels");
        }
        if mended.contains("scn.section-order") {
            let sort = |scene: &mut Scn| scene.sections.sort_by_key(|it| it.body.type_name());
            [old, new].into_iter().for_each(sort);
        }
    }
    assert_eq!(audit([&old.tree(), &new.tree()], &[]), Ok(()));
}
