//! The oracle, through its public interface.

mod broken;
mod derived;
mod dump;
mod fairness;
mod hunt;
mod judge;
mod known;
mod reports;
mod saved;
mod variants;

use std::sync::LazyLock;

use worldcodec::Document;
use worldcodec::tree::{Tree, Value};
use worldcodec_conformance::oracle::{Answer, Fault, Implementation, Input, Op};
use worldcodec_conformance::{Case, suite};

/// Without the largest cases, which only `derived` needs.
static SUITE: LazyLock<Vec<Case>> = LazyLock::new(|| {
    suite::cases_where(|it| {
        !["/giant", "/largest-real", "/257"].iter().any(|end| it.name.ends_with(end))
    })
});

/// So that the manual's counts are those of the tests.
#[track_caller]
fn assert_documented(words: &str) {
    let page = include_str!("../../../docs/suite.md").replace(',', "").replace('\n', " ");
    assert!(page.contains(words), "docs/suite.md should say {words:?}");
}

fn case(name: &str) -> Case {
    SUITE.iter().find(|case| case.name == name).unwrap_or_else(|| panic!("no case {name}")).clone()
}

/// An implementation of `roundtrip` alone.
struct Rewriter<F>(F);

fn rewriter(rewrite: impl FnMut(Input<'_>) -> Answer<Vec<u8>>) -> impl Implementation {
    Rewriter(rewrite)
}

impl<F: FnMut(Input<'_>) -> Answer<Vec<u8>>> Implementation for Rewriter<F> {
    fn name(&self) -> String {
        "rewriter".into()
    }

    fn ops(&self) -> Vec<Op> {
        vec![Op::Roundtrip]
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        self.0(input)
    }
}

/// A sound scene codec, but that it stops at `[EOS]`.
fn drops_bytes_after_eos() -> impl Implementation {
    rewriter(|input| {
        let mut scene = Document::decode_with(input.data, &input.read_options())?;
        scene.set_at("layout.trailing", Value::from_iter([0_u8; 0].map(Value::from)))?;
        Ok(scene.encode()?)
    })
}

/// The names of a fault's causes.
fn names(fault: &Fault) -> Vec<String> {
    fault.causes.iter().map(|cause| cause.topic.to_string()).collect()
}
