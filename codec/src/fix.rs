//! Mending what needs no guess. Each format has a table of what it can mend, and when.

use std::fmt;

use crate::root::{self, Codec};
use crate::{Finding, Rule};

/// What `fix` did about one rule. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Mend {
    /// The id of the [`Rule`], which the file no longer breaks.
    pub rule: &'static str,
    /// At how many places it did.
    pub count: usize,
    /// What was done, for people to read. Its wording may change.
    pub action: &'static str,
    /// What was wrong at the first of those places, as its finding said.
    pub was: String,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mended[{}]: {} (was: {})", self.rule, self.action, self.was)?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        Ok(())
    }
}

/// How to mend every finding of one rule in a `T`.
pub(crate) struct Repair<T> {
    pub(crate) rule: &'static Rule,
    /// For [`Mend::action`].
    pub(crate) action: &'static str,
    /// Whether it needs no guess in this file, and would lose nothing.
    pub(crate) is_safe: fn(&T) -> bool,
    pub(crate) apply: fn(&mut T),
}

/// Marks the findings that [`fix`] would mend.
pub(crate) fn mark<C: Codec>(value: &C, findings: &mut [Finding]) {
    for repair in C::REPAIRS {
        let mut own = findings.iter_mut().filter(|it| it.rule == repair.rule.id).peekable();
        if own.peek().is_some() && (repair.is_safe)(value) {
            own.for_each(|finding| finding.fixable = true);
        }
    }
}

pub(crate) fn fix<C: Codec>(value: &mut C) -> Vec<Mend> {
    let mut mends = Vec::new();
    // One repair can clear the way for another, so this goes on until none is due.
    for _ in C::REPAIRS {
        let findings = root::validate(value, root::encode(value).as_deref());
        let before = mends.len();
        for Repair { rule, action, apply, .. } in C::REPAIRS {
            let own = || findings.iter().filter(|it| it.fixable && it.rule == rule.id);
            if let Some(first) = own().next() {
                apply(value);
                let count = own().map(|finding| finding.count).sum();
                mends.push(Mend { rule: rule.id, count, action, was: first.message.clone() });
            }
        }
        if mends.len() == before {
            break;
        }
    }
    mends
}
