//! Tells which question a line answers, so that a repeat is blamed on the right one.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};

use crate::oracle::protocol::id_of;

/// How many replies without an id are remembered.
const MOST_REPLIES: usize = 1024;

/// The questions that one life of an adapter has answered. A question's number is its id.
pub(super) struct History {
    has_ids: bool,
    first: u64,
    /// The hash of each reply that had no id, with its question.
    replies: VecDeque<(u64, u64)>,
}

/// What a line is to the question that awaits its reply.
pub(super) enum Origin {
    Reply,
    /// It has the id of this earlier question.
    Repeat(u64),
    /// It has no id, and equals the reply to this earlier question, as an honest reply may.
    Lookalike(u64),
    /// It has an id that was not sent.
    Stranger,
}

impl History {
    /// For an adapter whose first question will be `first`.
    pub fn new(has_ids: bool, first: u64) -> Self {
        Self { has_ids, first, replies: VecDeque::new() }
    }

    pub fn has_ids(&self) -> bool {
        self.has_ids
    }

    /// The question before `question`, if this life was asked it.
    pub fn before(&self, question: u64) -> Option<u64> {
        question.checked_sub(1).filter(|&before| before >= self.first)
    }

    /// Places a line that came while `question` was the next to be answered, and remembers it.
    pub fn place(&mut self, line: &[u8], question: u64) -> Origin {
        if let Some(id) = self.has_ids.then(|| id_of(line)).flatten() {
            return match id.as_u64() {
                Some(id) if id == question => Origin::Reply,
                Some(id) if (self.first..question).contains(&id) => Origin::Repeat(id),
                _ => Origin::Stranger,
            };
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(line);
        let hash = hasher.finish();
        let earlier = self.replies.iter().find(|reply| reply.0 == hash).map(|reply| reply.1);
        self.replies.truncate(MOST_REPLIES - 1);
        self.replies.push_front((hash, question));
        earlier.map_or(Origin::Reply, Origin::Lookalike)
    }

    /// The question to blame for a line that came when none was open, `next` being the next.
    pub fn culprit(&mut self, line: &[u8], next: u64) -> Option<u64> {
        match self.place(line, next) {
            Origin::Repeat(question) | Origin::Lookalike(question) => Some(question),
            Origin::Reply | Origin::Stranger => self.before(next),
        }
    }
}
