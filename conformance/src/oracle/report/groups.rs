//! Gathers the checks that fail from one cause, and ranks the causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Check, Report, Verdict};
use crate::census::{Census, tag};
use crate::oracle::cause::InputClass;
use crate::oracle::text::{counted, printable};
use crate::oracle::{Cause, FaultKind, Op, Topic};

/// The same fault in this many types of record has nothing to do with the type.
const MANY_TYPES: usize = 6;
const MANY_EDITS: usize = 4;
/// A census of fewer files says little about how common a shape is.
const FEWEST_TO_RANK_BY: usize = 10;

type Member<'a> = (&'a Check, &'a Cause);

/// The checks that share a verdict, a format and a cause.
pub(super) struct Group<'a> {
    /// The plainest example comes first.
    pub members: Vec<Member<'a>>,
    pub topic: Topic,
    /// How many real files have a shape that triggers it, and of how many.
    real_files: (usize, usize),
}

impl Report {
    /// What harms ordinary files comes first, the most real files first; then what is worst.
    pub(super) fn groups(&self, verdict: Verdict) -> Vec<Group<'_>> {
        let mut by_format = BTreeMap::<_, Vec<Member<'_>>>::new();
        for check in &self.checks {
            let verdict_of = |cause: &Cause| {
                if check.known.contains(&cause.id) { Verdict::Known } else { check.verdict }
            };
            let causes = check.fault.iter().flat_map(|fault| &fault.causes);
            by_format
                .entry(&check.format)
                .or_default()
                .extend(causes.filter(|it| verdict_of(it) == verdict).map(|it| (check, it)));
        }
        let mut groups = Vec::new();
        for members in by_format.into_values() {
            let mut by_topic = BTreeMap::<_, Vec<_>>::new();
            for (topic, member) in topics(&members).into_iter().zip(members) {
                by_topic.entry(topic).or_default().push(member);
            }
            groups.extend(by_topic.into_iter().map(|(topic, members)| Group::new(topic, members)));
        }
        groups.sort_by_cached_key(Group::rank);
        groups
    }
}

/// The topic of each member's group: its own, unless the others show that it is too narrow.
fn topics(members: &[Member<'_>]) -> Vec<Topic> {
    let (refusals, others): (Vec<_>, Vec<_>) =
        members.iter().partition(|(_, cause)| cause.kind == FaultKind::Refused);
    let (refusals, others) = (Refusals::new(refusals), Narrowings::new(&others));
    let topic = |(check, cause): &Member<'_>| match cause.kind {
        FaultKind::Refused => refusals.topic(cause).clone(),
        _ => others.topic(check.op, cause).clone(),
    };
    members.iter().map(topic).collect()
}

/// Finds the types, edits and kinds of value that are innocent. If `fragments[mesh].flags` is wrong,
/// and so are the flags of five other types, then the cause is `fragments[].flags`.
struct Narrowings<'a> {
    /// What each broader topic has been narrowed to.
    narrow: HashMap<&'a Topic, HashSet<&'a Topic>>,
    /// The causes that need no edit and no odd file.
    plain: HashMap<&'a Topic, &'a Cause>,
}

impl<'a> Narrowings<'a> {
    fn new(members: &[&Member<'a>]) -> Self {
        let (mut narrow, mut plain) = (HashMap::<_, HashSet<_>>::new(), HashMap::new());
        for &&(check, cause) in members {
            if let Some(broader) = &cause.trace.broader {
                narrow.entry(broader).or_default().insert(&cause.topic);
            }
            if check.op == Op::Roundtrip
                || check.op == Op::Decode && cause.trace.input == InputClass::Ordinary
            {
                plain.insert(&cause.topic, cause);
            }
        }
        Self { narrow, plain }
    }

    fn topic(&self, op: Op, cause: &'a Cause) -> &'a Topic {
        let (cause, many) = match cause.trace.broader.as_ref().and_then(|it| self.plain.get(it)) {
            Some(&plain) => (plain, MANY_TYPES),
            None => (cause, if op == Op::Edit { MANY_EDITS } else { MANY_TYPES }),
        };
        let is_common = |it: &&Topic| self.narrow.get(it).is_some_and(|all| all.len() >= many);
        cause.trace.broader.as_ref().filter(is_common).unwrap_or(&cause.topic)
    }
}

/// Refusals, those of the plainest files first.
struct Refusals<'a>(Vec<&'a Cause>);

impl<'a> Refusals<'a> {
    fn new(mut members: Vec<&Member<'a>>) -> Self {
        members.sort_by_key(|(check, cause)| (cause.trace.within.len(), check.input_size));
        Self(members.into_iter().map(|&(_, cause)| cause).collect())
    }

    /// The refusal that explains this one. A zone that is refused with "bad size" holds a bitmap, and
    /// so if the case about that bitmap is refused in the same words, it is the trigger.
    fn trigger(&self, cause: &Cause) -> Option<&'a Cause> {
        let is_within = |shape: &String| cause.trace.within.contains(&tag(shape));
        let mut alike = self.0.iter().filter(|other| other.trace.broader == cause.trace.broader);
        alike.find(|other| other.trace.shape.as_ref().is_some_and(is_within)).copied()
    }

    fn topic(&self, cause: &'a Cause) -> &'a Topic {
        // If a file with no oddity and no trigger gets the same words, then this one's oddity is
        // innocent too: a library that refuses every map does not refuse one for its zero tail.
        let is_plain = |other: &&&Cause| {
            Some(&other.topic) == cause.trace.broader.as_ref()
                && self.trigger(other).is_none_or(|it| it.topic == other.topic)
        };
        &self
            .trigger(cause)
            .or_else(|| self.0.iter().find(is_plain).copied())
            .unwrap_or(cause)
            .topic
    }
}

impl<'a> Group<'a> {
    fn new(topic: Topic, mut members: Vec<Member<'a>>) -> Self {
        members.sort_by_key(|(check, cause)| {
            let others = check.fault.as_ref().map(|fault| fault.causes.len());
            (
                cause.topic != topic,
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
        Self { members, topic, real_files }
    }

    fn rank(&self) -> impl Ord + use<> {
        let ((having, all), causes) =
            (self.real_files, || self.members.iter().map(|(_, cause)| cause));
        // Damage to one file weighs as much as a respelling of two.
        let weight = if causes().all(|it| it.kind == FaultKind::Respelt) { 500 } else { 1000 };
        let share = if all < FEWEST_TO_RANK_BY { 0 } else { weight * having / all };
        let input = if share > 0 {
            Some(InputClass::Ordinary)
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
            fault: check.fault.clone().map(|fault| fault.led_by(|it| it.id == cause.id)),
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
        printable(&format!("{}, {}: {} ({size}{reach})", check.format, cause.kind, self.topic))
            .into()
    }
}
