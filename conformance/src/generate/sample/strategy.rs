//! Samples for proptest.

use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, Sender, channel};

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::{Parameters, Sample, saved};

/// The strategy that `any::<Valid<Wdl>>()` and its like give.
#[derive(Clone, Debug)]
pub struct Samples<S>(pub(super) Parameters, pub(super) PhantomData<S>);

impl<S: Sample> Strategy for Samples<S> {
    type Tree = Shrinking<S>;
    type Value = S;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let best = S::from_seed_with(any::<u64>().new_tree(runner)?.current(), self.0);
        Ok(Shrinking { best, on_trial: None, search: Search::NotBegun })
    }
}

/// A sample that proptest is shrinking. The least one is [saved](Sample::save).
pub struct Shrinking<S> {
    best: S,
    on_trial: Option<S>,
    search: Search<S>,
}

/// proptest asks for one candidate at a time, and the shrinker wants to do the asking, so it runs
/// on a thread of its own. Only one of the two is ever at work.
enum Search<S> {
    NotBegun,
    Running { candidates: Receiver<S>, verdicts: Sender<bool> },
    Over,
}

impl<S: Sample> Shrinking<S> {
    fn begin(&mut self) {
        let ((propose, candidates), (verdicts, heard)) = (channel(), channel());
        let sample = self.best.clone();
        std::thread::spawn(move || {
            sample.shrink(|it| propose.send(it.clone()).is_ok() && heard.recv() == Ok(true))
        });
        self.search = Search::Running { candidates, verdicts };
    }

    /// Gives the verdict on the candidate on trial, and says whether there is another.
    fn advance(&mut self, has_failed: bool) -> bool {
        let Search::Running { candidates, verdicts } = &self.search else { return false };
        if let Some(candidate) = self.on_trial.take() {
            _ = verdicts.send(has_failed);
            if has_failed {
                self.best = candidate;
            }
        }
        self.on_trial = candidates.recv().ok();
        if self.on_trial.is_none() {
            self.search = Search::Over;
            eprintln!("worldcodec: the least failing input was {}", saved(&self.best));
        }
        self.on_trial.is_some()
    }
}

impl<S: Sample> ValueTree for Shrinking<S> {
    type Value = S;

    fn current(&self) -> S {
        self.on_trial.as_ref().unwrap_or(&self.best).clone()
    }

    fn simplify(&mut self) -> bool {
        if matches!(self.search, Search::NotBegun) {
            self.begin();
        }
        self.advance(true)
    }

    /// Going back to the best is a change too, after which proptest turns to its other arguments.
    fn complicate(&mut self) -> bool {
        let was_on_trial = self.on_trial.is_some();
        self.advance(false) || was_on_trial
    }
}
