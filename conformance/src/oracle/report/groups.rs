//! Gathers the checks that fail from one cause, and ranks the causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Check, Report, Verdict};
use crate::census::tag;
use crate::oracle::cause::InputClass;
use crate::oracle::text::{counted, printable};
use crate::oracle::{Cause, Difference, FaultKind, Op, Topic};

/// The same fault in this many types of record has nothing to do with the type.
const MANY_TYPES: usize = 6;
const MANY_EDITS: usize = 4;
const MANY_OF_A_CLASS: usize = 3;

type Member<'a> = (&'a Check, &'a Cause);

/// The checks that share a verdict, a format and a cause.
pub(super) struct Group<'a> {
    /// The plainest example comes first.
    pub members: Vec<Member<'a>>,
    pub topic: Topic,
}

impl Report {
    /// Causes of different kinds are never one group. Harm to valid files comes first.
    pub(super) fn groups(&self, verdict: Verdict) -> Vec<Group<'_>> {
        // What provokes a refusal may show in a check of another verdict.
        let mut by_format = BTreeMap::<_, (Vec<Member<'_>>, Vec<_>)>::new();
        for check in &self.checks {
            let (members, refusals) = by_format.entry(&check.format).or_default();
            for cause in check.fault.iter().flat_map(|fault| &fault.causes) {
                let own =
                    if check.known.contains(&cause.id) { Verdict::Known } else { check.verdict };
                members.extend((own == verdict).then_some((check, cause)));
                refusals.extend(has_no_place(cause).then_some((check, cause)));
            }
        }
        let mut groups = Vec::new();
        for (members, refusals) in by_format.into_values() {
            let mut by_topic = BTreeMap::<_, Vec<_>>::new();
            for (topic, member) in
                topics(&members, &Refusals::new(refusals)).into_iter().zip(members)
            {
                by_topic.entry((member.1.kind, topic)).or_default().push(member);
            }
            groups.extend(
                by_topic.into_iter().map(|((_, topic), members)| Group::new(topic, members)),
            );
        }
        groups.sort_by_cached_key(Group::rank);
        groups
    }
}

fn has_no_place(cause: &Cause) -> bool {
    matches!(cause.kind, FaultKind::Refused | FaultKind::Hung)
}

/// The topic of each member's group: its own, unless the others show that it is too narrow.
fn topics<'a>(members: &[Member<'a>], refusals: &Refusals<'a>) -> Vec<Topic> {
    let others = Narrowings::new(&Vec::from_iter(members.iter().filter(|it| !has_no_place(it.1))));
    let topic = |(check, cause): &Member<'a>| match has_no_place(cause) {
        true => refusals.topic(cause).clone(),
        false => others.topic(check.op, cause).clone(),
    };
    members.iter().map(topic).collect()
}

/// Finds the types, edits and kinds of value that are innocent. If `fragments[mesh].flags` is wrong,
/// and so are the flags of five other types, then the cause is `fragments[].flags`.
struct Narrowings<'a> {
    /// What each broader topic has been narrowed to, and the plainest file that shows each of those.
    narrow: HashMap<(FaultKind, &'a Topic), HashMap<&'a Topic, InputClass>>,
    /// The causes that need no edit and no odd file.
    plain: HashMap<(FaultKind, &'a Topic), &'a Cause>,
    /// The topics that also occur where the value is of no odd kind.
    unclassed: BTreeSet<&'a Topic>,
}

impl<'a> Narrowings<'a> {
    fn new(members: &[&Member<'a>]) -> Self {
        let (mut narrow, mut plain) = (HashMap::<_, HashMap<_, _>>::new(), HashMap::new());
        for &&(check, cause) in members {
            if let Some(broader) = &cause.trace.broader {
                let all = narrow.entry((cause.kind, broader)).or_default();
                all.entry(&cause.topic)
                    .and_modify(|it| *it = cause.trace.input.min(*it))
                    .or_insert(cause.trace.input);
            }
            if check.op == Op::Roundtrip
                || check.op == Op::Decode && cause.trace.input <= InputClass::Ordinary
            {
                plain.insert((cause.kind, &cause.topic), cause);
            }
        }
        let unclassed = members.iter().filter(|it| !it.1.trace.is_of_a_class).map(|it| &it.1.topic);
        Self { narrow, plain, unclassed: unclassed.collect() }
    }

    fn topic(&self, op: Op, cause: &'a Cause) -> &'a Topic {
        let broader = |cause: &'a Cause| {
            let broader =
                cause.trace.broader.as_ref().filter(|it| it.difference == cause.topic.difference);
            broader.map(|it| (cause.kind, it))
        };
        let (cause, many) = match broader(cause).and_then(|it| self.plain.get(&it)) {
            Some(&plain) => (plain, MANY_TYPES),
            // Each type is cut short for a reason of its own, and a validator lacks each rule apart.
            None if cause.topic.difference == Difference::Cut || op == Op::Validate => {
                return &cause.topic;
            }
            None if cause.trace.is_of_a_class && self.unclassed.contains(&cause.topic) => {
                return &cause.topic;
            }
            None if cause.trace.is_of_a_class => (cause, MANY_OF_A_CLASS),
            None => (cause, if op == Op::Edit { MANY_EDITS } else { MANY_TYPES }),
        };
        // What real files show is not lost among what only odder ones do.
        let is_common = |all: &HashMap<&Topic, InputClass>| {
            all.values().filter(|it| Some(*it) <= all.get(&cause.topic)).count() >= many
        };
        let common = broader(cause).filter(|it| self.narrow.get(it).is_some_and(is_common));
        common.map_or(&cause.topic, |it| it.1)
    }
}

/// Refusals and hangs, those of the plainest files first.
struct Refusals<'a>(Vec<&'a Cause>);

impl<'a> Refusals<'a> {
    fn new(mut members: Vec<Member<'a>>) -> Self {
        members.sort_by_key(|(check, cause)| (cause.trace.within.len(), check.input_size));
        Self(members.into_iter().map(|(_, cause)| cause).collect())
    }

    /// The refusal that explains this one. A zone that is refused with "bad size" holds a bitmap, and
    /// so if the case about that bitmap is refused in the same words, it is the trigger.
    fn trigger(&self, cause: &Cause) -> Option<&'a Cause> {
        let alike = || self.0.iter().filter(|other| other.trace.broader == cause.trace.broader);
        let has = |part: &str| cause.trace.within.contains(&tag(part));
        let by_shape = alike().find(|other| other.trace.shape.as_deref().is_some_and(has));
        // A case about a value or a size may have no shape in common with one about its type.
        let has_type =
            |shape: &str| cause.trace.shape.is_none() && shape.split(' ').next().is_some_and(has);
        by_shape
            .or_else(|| alike().find(|other| other.trace.shape.as_deref().is_some_and(has_type)))
            .copied()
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
        Self { members, topic }
    }

    /// The causes that it stands for, each of which a run of fewer cases may show as its own.
    pub(super) fn covered(&self) -> BTreeSet<&Topic> {
        self.members.iter().map(|it| &it.1.topic).filter(|it| **it != self.topic).collect()
    }

    /// By the plainest file that shows it, except that no respelling comes ahead of harm to a valid one.
    fn rank(&self) -> impl Ord + use<> {
        let worst =
            self.members.iter().map(|(_, it)| (it.trace.input, !it.trace.is_fatal, it.kind)).min();
        let (input, is_harmless) =
            worst.map_or((InputClass::Absurd, true), |it| (it.0, it.2 == FaultKind::Respelt));
        let alike = self.members.iter().filter(|it| it.1.trace.input == input).count();
        (input >= InputClass::Invalid, is_harmless, worst, Reverse(alike))
    }

    /// The first member's check, with this cause in front.
    pub(super) fn example(&self) -> Check {
        let (check, cause) = &self.members[0];
        Check {
            fault: check.fault.clone().map(|fault| fault.led_by(|it| it.id == cause.id)),
            ..(*check).clone()
        }
    }

    /// `wld, respelt: fragments[mesh] grows (12 checks)`.
    pub(super) fn title(&self) -> String {
        let checks = BTreeSet::from_iter(self.members.iter().map(|it| (&it.0.case, it.0.op)));
        let ((check, cause), size) = (&self.members[0], counted(checks.len(), "check"));
        printable(&format!("{}, {}: {} ({size})", check.format, cause.kind, self.topic)).into()
    }
}
