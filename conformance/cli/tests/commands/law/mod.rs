//! The law of every command that changes files, over seeded sequences of them.
//!
//! Whatever differs afterwards was asked for, or was forced and reported. A refusal changes nothing.
//! Two commands at once do what they would do in turn. `WORLDCODEC_CASES` asks for more sequences.

mod facts;
mod steps;
mod world;

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};

use fastrand::Rng;
use worldcodec::storage::{Location, WriteOptions};
use worldcodec::{Severity, Transaction};

use self::facts::{Fact, State};
pub use self::steps::COMMANDS;
use self::steps::Step;
use crate::support::{Files, Run, Sandbox};

const SEQUENCES: u64 = 16;
/// Each command has two turns in a sequence, in any order.
const TURNS: usize = 2;

/// Says how the step ended.
fn hold(step: &Step, before: &State, run: &Run, after: &State) -> &'static str {
    let said = run.err();
    let is_said = |kinds: &[&str], is_it: &dyn Fn(&str) -> bool| {
        said.lines().any(|line| kinds.iter().any(|kind| line.starts_with(kind)) && is_it(line))
    };
    assert!(matches!(run.0.status.code(), Some(0..=2)), "it crashed");
    // What `extract` has to leave behind is a failure that stops no other file.
    let is_partial = step.call.starts_with("extract") && !run.out().is_empty();
    if !run.0.status.success() && !is_partial {
        assert!(before.files == after.files, "a refusal changed something");
        return "refused";
    }
    if let Some(input) = step.input.filter(|_| !step.is_forced) {
        assert!(!before.has_error(input), "{input} is damaged, and was changed unforced");
    }

    let (mut expected, mut ending) = (before.facts.clone(), "done");
    // Of an archive that cannot be listed, only this is known: it has to stay as it is.
    let was_hidden =
        |path: &str| before.facts.keys().any(|it| path.starts_with(&format!("{}/", it.0)));
    if !was_hidden(step.target) {
        (step.expect)(&mut expected, &after.facts);
    }
    for key @ (file, part) in BTreeSet::from_iter(expected.keys().chain(after.facts.keys())) {
        let (asked, found) = (expected.get(key), after.facts.get(key));
        if asked == found || (asked == Some(&Fact::Any) && found.is_some()) {
            continue;
        }
        let name = file.rsplit('/').next().unwrap();
        let is_reported = match part.starts_with("tile") {
            true => is_said(&["loss:"], &|it| {
                it.contains(part) || (it.contains(name) && !it.contains("tile ("))
            }),
            false => is_said(&["loss:", "warning:"], &|it| it.contains(name)),
        };
        assert!(step.is_forced && is_reported, "{file} {part} should be {asked:?}, not {found:?}");
        ending = "lossy";
    }

    let is_copy = |file: &str| {
        step.call.starts_with("extract") && before.files.get(file) != after.files.get(file)
    };
    for (file, rule, severity) in after.findings.difference(&before.findings) {
        let is_inherited =
            before.findings.iter().any(|it| Some(&*it.0) == step.input && it.1 == *rule);
        let unchecked = (file.clone(), "file.unreadable-companion", Severity::Warning);
        // What could not be checked before may have had the warning all along.
        let is_uncovered = was_hidden(file) || before.findings.contains(&unchecked);
        if !is_copy(file) && !is_inherited && (*severity == Severity::Error || !is_uncovered) {
            assert!(step.is_forced || *severity != Severity::Error, "{file} got {rule} unforced");
            assert!(
                is_said(&["warning:"], &|it| it.contains(rule)),
                "{file} got {rule} in silence"
            );
        }
    }
    ending
}

/// Starts both while their folder is locked, so that each has read whatever it reads unlocked.
fn hold_at_once(sandbox: &Sandbox, steps: [&Step; 2]) {
    let before = sandbox.files();
    let in_turn = [[0, 1], [1, 0]].map(|order| {
        let copy = world::with(&before);
        order.iter().for_each(|&at| _ = copy.run(&steps[at].call));
        copy.files()
    });
    let target = Location::Path(sandbox.path(steps[0].folder).join("any"));
    let lock = Transaction::begin([&target], &WriteOptions::new()).unwrap();
    let children = steps.map(|step| {
        let mut child = sandbox.command(&step.call).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap());
        let waits = said.by_ref().lines().any(|it| it.unwrap().starts_with("note: waiting"));
        assert!(waits || !child.wait().unwrap().success(), "{} did not wait", step.call);
        (child, said)
    });
    assert!(before == sandbox.files(), "something was written under the lock");
    drop(lock);
    for (mut child, mut said) in children {
        said.read_to_end(&mut Vec::new()).unwrap();
        child.wait().unwrap();
    }
    assert!(in_turn.contains(&sandbox.files()), "neither order gives this result");
}

/// Gives each command with the ways in which it ended.
fn run_sequence(intact: &Files, seed: u64) -> BTreeSet<(&'static str, &'static str)> {
    let (mut rng, sandbox, mut seen) = (Rng::with_seed(seed), world::with(intact), BTreeSet::new());
    let mut turns = COMMANDS.repeat(TURNS);
    rng.shuffle(&mut turns);
    for (command, make) in turns {
        let step = make(&mut rng);
        println!("seed {seed}: {}", world::disturb(&sandbox, intact, &step, &mut rng));
        if rng.usize(..6) == 0 {
            let others = std::iter::repeat_with(|| rng.choice(COMMANDS).unwrap().1(&mut rng));
            let other = { others }.find(|other| other.folder == step.folder).unwrap();
            println!("seed {seed}: {} & {}", step.call, other.call);
            hold_at_once(&sandbox, [&step, &other]);
            seen.insert((command, "at once"));
        } else {
            let (before, run) = (State::of(&sandbox), sandbox.run(&step.call));
            print!("seed {seed}: {}\n{}", step.call, run.err());
            seen.insert((command, hold(&step, &before, &run, &State::of(&sandbox))));
        }
    }
    seen
}

#[test]
fn every_difference_was_asked_for_or_reported_and_a_refusal_changes_nothing() {
    let cases = std::env::var("WORLDCODEC_CASES").map_or(0, |cases| cases.parse().unwrap());
    let (intact, seeds) = (world::intact(), 0..cases.max(SEQUENCES));
    let seen: BTreeSet<_> = seeds.flat_map(|seed| run_sequence(&intact, seed)).collect();
    // The law would also hold of commands that refuse everything, or that meet no damage.
    for (command, _) in COMMANDS {
        for ending in ["done", "refused", "at once"] {
            assert!(seen.contains(&(command, ending)), "{command} was never {ending}");
        }
    }
    for command in ["move", "pack", "extract"] {
        assert!(seen.contains(&(command, "lossy")), "{command} never lost anything");
    }
}
