//! Assertions that the `common`, `wdl` and `scn` tests share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::io::Write;
use std::path::Path;

use serde_json::Value;
use worldcodec::{
    Detail, Document, ErrorKind, Finding, Format, ReadOptions, Result, Severity, Span, explain,
};

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let Err(error) = result else { panic!("succeeded, but should fail with {text:?}") };
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, text));
}

/// Shows the first difference, where `assert_eq!` would print both files.
#[track_caller]
pub fn assert_bytes(actual: &[u8], expected: &[u8], what: impl Debug) {
    let same = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let near = |bytes: &[u8]| bytes[same..bytes.len().min(same + 16)].escape_ascii().to_string();
    assert!(
        actual == expected,
        "{what:?}: {} bytes with {} at {same}, but expected {} bytes with {}",
        actual.len(),
        near(actual),
        expected.len(),
        near(expected),
    );
}

pub fn spans(bytes: &[u8], options: &ReadOptions, detail: Detail) -> Vec<Span> {
    let mut spans = Vec::new();
    explain(bytes, options, detail, |span| spans.push(span)).unwrap();
    spans
}

/// The file comes back exactly, also through JSON, and its byte map has no gap or overlap.
#[track_caller]
pub fn assert_exact(bytes: &[u8], options: &ReadOptions, what: impl Debug) {
    let document = Document::decode_with(bytes, options).unwrap();
    assert_bytes(&document.encode().unwrap(), bytes, &what);
    let json = document.to_json();
    let reread = Document::from_json(&json).unwrap();
    assert_bytes(&reread.encode().unwrap(), bytes, (&what, "through JSON"));
    assert_bytes(reread.to_json().as_bytes(), json.as_bytes(), (&what, "as JSON"));
    let end = spans(bytes, options, Detail::Folded).iter().fold(0, |end, span| {
        assert_eq!(span.offset, end, "{what:?}: {span:?}");
        end + span.length
    });
    assert_eq!(end, bytes.len(), "{what:?}");
}

pub fn tree(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The JSON form without any `layout` key.
pub fn meaning(json: &str) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(members) => {
                members.remove("layout");
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut tree = tree(json);
    strip(&mut tree);
    tree
}

pub fn encode_tree(tree: &Value) -> Vec<u8> {
    let mut document = Document::from_json(tree.to_string()).unwrap();
    if let Document::Wdl(map) = &mut document {
        map.accept_losses();
    }
    document.encode().unwrap()
}

/// Holds findings against what was expected, and notes which rules have fired.
#[derive(Default)]
pub struct Tally(BTreeMap<&'static str, BTreeSet<String>>);

impl Tally {
    /// Each expected finding is a rule, a path and an offset.
    #[track_caller]
    pub fn expect(&mut self, findings: &[Finding], expected: &[(&str, &str, Option<usize>)]) {
        let offset = |finding: &Finding| finding.offset.map(|offset| offset as usize);
        let found: Vec<_> = findings.iter().map(|it| (it.rule, &*it.path, offset(it))).collect();
        assert_eq!(found, expected, "{findings:#?}");
        for finding in findings {
            self.0.entry(finding.rule).or_default().insert(finding.message.clone());
        }
    }

    /// Fails unless every rule has fired and just `errors` are errors, and snapshots the messages.
    #[track_caller]
    pub fn finish(self, format: Format, errors: &str) {
        let (mut text, mut actual_errors) = (String::new(), Vec::new());
        for rule in format.rules() {
            let messages = self.0.get(rule.id).unwrap_or_else(|| panic!("{} never fired", rule.id));
            text += &format!("{}\n", rule.id);
            text.extend(messages.iter().map(|message| format!("    {message}\n")));
            actual_errors.extend((rule.severity == Severity::Error).then(|| &rule.id[4..]));
        }
        assert_eq!(actual_errors, errors.split_whitespace().collect::<Vec<_>>());
        snapshot(format, "messages", &text);
    }
}

pub fn snapshot(format: Format, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    let snapshots = Path::new(env!("CARGO_MANIFEST_DIR")).join("../snapshots");
    settings.set_snapshot_path(snapshots.join(format.name()));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// The real files of a format by name, or none if there is no corpus.
pub fn corpus(format: Format, test: &str) -> Vec<(String, Vec<u8>)> {
    let Some(root) = std::env::var_os("WORLDCODEC_CORPUS").filter(|root| !root.is_empty()) else {
        // The test harness would swallow `eprintln!`.
        let notice = format!("not run: {test} (WORLDCODEC_CORPUS is not set)\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return Vec::new();
    };
    let entries = std::fs::read_dir(Path::new(&root).join(format.name())).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        paths.map(|path| (path.display().to_string(), std::fs::read(path).unwrap())).collect();
    assert!(!files.is_empty(), "the corpus has no {format} file");
    files
}
