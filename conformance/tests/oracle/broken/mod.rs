//! Scores the suite: each of these implementations has one fault, which the default verdict must
//! catch, and call by the right name.

mod peers;
mod scn;
mod wdl;
mod wld;

use serde_json::Value;
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};
use worldcodec_conformance::Edit;
use worldcodec_conformance::oracle::{
    Answer, FaultKind, Implementation, Input, Op, Problem, Reference, Refusal, Runner, Verdict,
};

use crate::SUITE;

/// One way to go wrong. In all else, the implementation is our codec.
#[derive(Clone, Copy)]
enum Flaw {
    /// Changes the JSON form between reading and writing.
    Rewrites(fn(&mut Value)),
    /// Changes the bytes that it has written.
    Miswrites(fn(&mut Vec<u8>)),
    /// Changes the JSON form that it reports, and still round-trips.
    Misreads(fn(&mut Value)),
    /// Changes the JSON form that it is asked to encode.
    Misencodes(fn(&mut Value)),
    /// Refuses a file whose JSON form is so.
    Refuses(fn(&mut Value) -> bool),
    /// Panics on a file whose JSON form is so.
    Panics(fn(&mut Value) -> bool),
    /// Repairs its input, or trips over it, before reading it.
    Prepares(fn(&mut Vec<u8>)),
    /// Does not check this rule.
    Overlooks(&'static str),
    /// Takes this warning for an error.
    Overrates(&'static str),
    /// Changes the JSON form after an edit, given the form before it.
    Misedits(fn(&Value, &mut Value)),
    /// Changes the bytes after an edit, given the bytes before it.
    Misstamps(fn(&[u8], &mut Vec<u8>)),
    /// Changes the bytes after a conversion.
    Misconverts(fn(&mut Vec<u8>)),
}

fn form(input: Input<'_>) -> Answer<Value> {
    Ok(serde_json::from_str(&Reference.decode(input)?)?)
}

/// Writes a changed form. Where the flaw has made it unwritable, the flaw does not apply.
fn write(form: &Value, otherwise: &[u8]) -> Vec<u8> {
    let written = Document::from_json(form.to_string()).and_then(|document| document.encode());
    written.unwrap_or_else(|_| otherwise.to_vec())
}

fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

impl Implementation for Flaw {
    fn name(&self) -> String {
        "broken on purpose".into()
    }

    fn ops(&self) -> Vec<Op> {
        vec![match self {
            Self::Misreads(_) => Op::Decode,
            Self::Misencodes(_) => Op::Encode,
            Self::Overlooks(_) | Self::Overrates(_) => Op::Validate,
            Self::Misedits(_) | Self::Misstamps(_) => Op::Edit,
            Self::Misconverts(_) => Op::Convert,
            _ => Op::Roundtrip,
        }]
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        match *self {
            Self::Rewrites(change) => Ok(write(&changed(form(input)?, change), input.data)),
            Self::Miswrites(change) => Ok(changed(Reference.roundtrip(input)?, change)),
            Self::Refuses(is_so) if is_so(&mut form(input)?) => Err(Refusal::Rejected("no".into())),
            Self::Panics(is_so) if is_so(&mut form(input)?) => panic!("on purpose"),
            Self::Prepares(change) => {
                let data = changed(input.data.to_vec(), change);
                Reference.roundtrip(Input::new(input.format, input.expansion, &data))
            }
            _ => Reference.roundtrip(input),
        }
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        let Self::Misreads(change) = *self else { return Reference.decode(input) };
        Ok(changed(form(input)?, change).to_string())
    }

    fn encode(
        &mut self,
        format: Format,
        expansion: Option<Expansion>,
        json: &str,
    ) -> Answer<Vec<u8>> {
        let sound = Reference.encode(format, expansion, json)?;
        let Self::Misencodes(change) = *self else { return Ok(sound) };
        Ok(write(&changed(serde_json::from_str(json)?, change), &sound))
    }

    fn validate(&mut self, input: Input<'_>) -> Answer<Vec<Problem>> {
        let mut problems = Reference.validate(input)?;
        let breaks = |problem: &Problem, rule| problem.rule.as_deref() == Some(rule);
        match *self {
            Self::Overlooks(rule) => problems.retain(|problem| !breaks(problem, rule)),
            Self::Overrates(rule) => {
                problems.iter_mut().for_each(|it| it.is_error |= breaks(it, rule))
            }
            _ => {}
        }
        Ok(problems)
    }

    fn edit(&mut self, input: Input<'_>, edits: &[Edit]) -> Answer<Vec<u8>> {
        let sound = Reference.edit(input, edits)?;
        Ok(match *self {
            Self::Misedits(change) => {
                let mut after = form(Input::new(input.format, input.expansion, &sound))?;
                change(&form(input)?, &mut after);
                write(&after, &sound)
            }
            Self::Misstamps(change) => changed(sound, |after| change(input.data, after)),
            _ => sound,
        })
    }

    fn convert(&mut self, input: Input<'_>, to: Expansion, listfile: &str) -> Answer<Vec<u8>> {
        let sound = Reference.convert(input, to, listfile)?;
        let Self::Misconverts(change) = *self else { return Ok(sound) };
        Ok(changed(sound, change))
    }
}

#[track_caller]
fn assert_caught(format: Format, kind: FaultKind, mut flaw: Flaw) {
    let report = Runner::new().formats([format]).fail_fast(true).run_cases(&mut flaw, SUITE.iter());
    let failure = report.checks.last().filter(|check| check.verdict == Verdict::Failed);
    assert_eq!(
        failure.and_then(|check| check.fault.as_ref()).map(|fault| fault.first().kind),
        Some(kind),
        "{report}"
    );
    assert!(!report.passed());
}

/// A test for each `name: the kind of fault that has to be reported = its flaw;`.
macro_rules! broken {
    ($format:ident; $($name:ident: $kind:ident = $flaw:expr;)*) => {$(
        #[test]
        fn $name() {
            use worldcodec_conformance::oracle::FaultKind;
            super::assert_caught(worldcodec::Format::$format, FaultKind::$kind, $flaw);
        }
    )*};
}
use broken;

/// The items of the list under `key`, if there is one.
fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}

fn forget(form: &mut Value, layout_key: &str) {
    form.get_mut("layout").map(|layout| remove(layout, layout_key));
}

/// Visits every value, innermost first.
fn everywhere(value: &mut Value, visit: fn(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| everywhere(item, visit)),
        Value::Object(members) => members.values_mut().for_each(|member| everywhere(member, visit)),
        _ => {}
    }
    visit(value);
}

fn find(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    bytes.windows(needle.len()).position(|window| window == needle)
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn set_word(bytes: &mut [u8], at: usize, value: usize) {
    bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

/// Stands for an allocation that fails.
fn allocate(size: Option<usize>) {
    assert!(size < Some(1 << 30), "out of memory, on purpose");
}

#[test]
fn the_sound_one_passes_even_strictly() {
    let report = Runner::new().strict(true).run_cases(&mut Reference, SUITE.iter());
    assert!(report.passed(), "{report}");
    assert_eq!(report.count(Verdict::Passed), report.checks.len());
    assert_eq!(report.fields_compared, report.fields_total);
}

/// Otherwise a test here might be catching its own scaffolding.
#[test]
fn a_flaw_that_changes_nothing_passes() {
    let idle = [
        Flaw::Rewrites(|_| {}),
        Flaw::Misreads(|_| {}),
        Flaw::Misencodes(|_| {}),
        Flaw::Misedits(|_, _| {}),
    ];
    let runner = Runner::new().strict(true).named("scn/*").named("wld/*").named("wdl/legion/*");
    for mut flaw in idle {
        let report = runner.run_cases(&mut flaw, SUITE.iter());
        assert!(report.passed(), "{report}");
    }
}
