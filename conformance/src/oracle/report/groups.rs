//! Gathers the checks that fail from one cause, and ranks the causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Check, Report, Verdict};
use crate::census::{Census, tag};
use crate::oracle::judge::Likeness;
use crate::oracle::text::{counted, printable};
use crate::oracle::{Cause, FaultKind, Op};

/// The same fault in this many types of record has nothing to do with the type.
const MANY_TYPES: usize = 6;
const MANY_EDITS: usize = 4;
/// A census of fewer files says little about how common a shape is.
const FEWEST_TO_RANK_BY: usize = 10;

type Member<'a> = (&'a Check, Cause);

/// The checks that share a verdict, a format and a cause.
pub(super) struct Group<'a> {
    /// The plainest example comes first.
    pub members: Vec<Member<'a>>,
    pub name: String,
    /// How many real files have a shape that provokes it, and of how many.
    real_files: (usize, usize),
}

impl Report {
    /// What harms ordinary files comes first, the most real files first; then what is worst.
    pub(super) fn groups(&self, verdict: Verdict) -> Vec<Group<'_>> {
        let mut by_format = BTreeMap::<_, Vec<Member<'_>>>::new();
        for check in &self.checks {
            let verdict_of = |cause: &Cause| {
                if check.known.contains(&cause.name) { Verdict::Known } else { check.verdict }
            };
            let causes = check.fault.iter().flat_map(|fault| fault.each_cause());
            by_format
                .entry(&check.format)
                .or_default()
                .extend(causes.filter(|it| verdict_of(it) == verdict).map(|it| (check, it)));
        }
        let mut groups = Vec::new();
        for members in by_format.into_values() {
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            for (name, member) in names(&members).into_iter().zip(members) {
                by_name.entry(name).or_default().push(member);
            }
            groups.extend(by_name.into_iter().map(|(name, members)| Group::new(name, members)));
        }
        groups.sort_by_cached_key(Group::rank);
        groups
    }
}

/// The name of each member's group: its own, unless the others show that it is too narrow.
fn names(members: &[Member<'_>]) -> Vec<String> {
    let (refusals, others): (Vec<_>, Vec<_>) =
        members.iter().partition(|(_, cause)| cause.kind == FaultKind::Refused);
    let (refusals, others) = (Refusals::new(refusals), Narrowings::new(&others));
    let name = |(check, cause): &Member<'_>| match cause.kind {
        FaultKind::Refused => refusals.name(cause).to_owned(),
        _ => others.name(check.op, cause).to_owned(),
    };
    members.iter().map(name).collect()
}

/// Which of the types, edits and kinds of value in the causes' names are innocent.
struct Narrowings<'a> {
    /// The names that each general one has been narrowed to.
    narrow: HashMap<&'a str, HashSet<&'a str>>,
    /// The causes that need no edit and no odd file.
    plain: HashMap<&'a str, &'a Cause>,
}

impl<'a> Narrowings<'a> {
    fn new(members: &[&'a Member<'_>]) -> Self {
        let (mut narrow, mut plain) = (HashMap::<_, HashSet<_>>::new(), HashMap::new());
        for (check, cause) in members {
            if let Some(general) = cause.trace.general.as_deref() {
                narrow.entry(general).or_default().insert(cause.name.as_str());
            }
            if check.op == Op::Roundtrip
                || check.op == Op::Decode && cause.trace.input == Likeness::Ordinary
            {
                plain.insert(cause.name.as_str(), cause);
            }
        }
        Self { narrow, plain }
    }

    fn name(&self, op: Op, cause: &'a Cause) -> &'a str {
        let Some(general) = cause.trace.general.as_deref() else { return &cause.name };
        let many = if op == Op::Edit { MANY_EDITS } else { MANY_TYPES };
        match self.plain.get(general) {
            Some(plain) => self.widened(plain, MANY_TYPES),
            None => self.widened(cause, many),
        }
    }

    fn widened(&self, cause: &'a Cause, many: usize) -> &'a str {
        let is_common =
            |general: &&str| self.narrow.get(general).is_some_and(|names| names.len() >= many);
        cause.trace.general.as_deref().filter(is_common).unwrap_or(&cause.name)
    }
}

/// Refusals, those of the plainest files first.
struct Refusals<'a>(Vec<&'a Cause>);

impl<'a> Refusals<'a> {
    fn new(mut members: Vec<&'a Member<'_>>) -> Self {
        members.sort_by_key(|(check, cause)| (cause.trace.within.len(), check.input_size));
        Self(members.into_iter().map(|(_, cause)| cause).collect())
    }

    /// The first shape in a file that is refused, in the same words, in the case about it.
    fn provoker(&self, cause: &Cause) -> Option<&'a Cause> {
        let is_within = |shape: &String| cause.trace.within.contains(&tag(shape));
        let mut alike = self.0.iter().filter(|other| other.trace.general == cause.trace.general);
        alike.find(|other| other.trace.shape.as_ref().is_some_and(is_within)).copied()
    }

    fn name(&self, cause: &'a Cause) -> &'a str {
        // If a file that is about nothing is refused for no shape in it, so may any other be.
        let is_bare = |other: &&&Cause| {
            Some(&other.name) == cause.trace.general.as_ref()
                && self.provoker(other).is_none_or(|it| it.name == other.name)
        };
        &self.provoker(cause).or_else(|| self.0.iter().find(is_bare).copied()).unwrap_or(cause).name
    }
}

impl<'a> Group<'a> {
    fn new(name: String, mut members: Vec<Member<'a>>) -> Self {
        members.sort_by_key(|(check, cause)| {
            let others = check.fault.as_ref().map(|fault| fault.causes.len());
            (
                cause.name != name,
                cause.trace.input,
                !cause.trace.is_fatal,
                cause.kind,
                others,
                check.op,
                check.input_size,
            )
        });
        let (census, shapes) =
            (Census::built_in(), members.iter().filter_map(|(_, it)| it.trace.shape.as_deref()));
        let real_files = members[0].0.format.parse().map_or((0, 0), |format| {
            let shapes: BTreeSet<_> = shapes.collect();
            let files: BTreeSet<_> =
                shapes.iter().flat_map(|shape| census.files_like(format, shape)).collect();
            (files.len(), census.files(format))
        });
        Self { members, name, real_files }
    }

    fn rank(&self) -> impl Ord + use<> {
        let ((having, all), causes) =
            (self.real_files, || self.members.iter().map(|(_, cause)| cause));
        // Damage to one file weighs as much as a respelling of two.
        let weight = if causes().all(|it| it.kind == FaultKind::Respelt) { 500 } else { 1000 };
        let share = if all < FEWEST_TO_RANK_BY { 0 } else { weight * having / all };
        let input = if share > 0 {
            Some(Likeness::Ordinary)
        } else {
            causes().map(|it| it.trace.input).min()
        };
        let harm = causes().map(|it| (it.trace.input, !it.trace.is_fatal, it.kind)).min();
        (input, Reverse(share), harm, Reverse(having), Reverse(self.members.len()))
    }

    /// The first member's check, with this cause in front.
    pub(super) fn example(&self) -> Check {
        let (check, cause) = &self.members[0];
        Check {
            fault: check.fault.as_ref().map(|fault| fault.led_by(&cause.name)),
            ..(*check).clone()
        }
    }

    /// `wld, respelt: fragments[mesh] grows (12 checks; about 11 of 109 real files)`.
    pub(super) fn title(&self) -> String {
        let ((check, cause), size) = (&self.members[0], counted(self.members.len(), "check"));
        let reach = match self.real_files {
            (0, _) => String::new(),
            (having, all) => format!("; about {having} of {}", counted(all, "real file")),
        };
        printable(&format!("{}, {}: {} ({size}{reach})", check.format, cause.kind, self.name))
            .into()
    }
}
