//! How long to wait for an answer.

use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(10);
const SHORTEST: Duration = Duration::from_millis(700);
/// How many times its usual time a program may take, once it is known to hang.
const SLACK: f64 = 100.0;
/// A question of this many bytes is expected to take twice as long as an empty one.
const UNIT: f64 = 64e3;

/// Unless the user has set a timeout, a program that has hung once is waited for only as long as its
/// usual time calls for.
#[derive(Clone, Debug, Default)]
pub(super) struct Patience {
    timeout: Option<Duration>,
    has_hung: bool,
    /// The first answer, like the first after a restart, includes a runtime's warming up.
    first: Option<Duration>,
    seconds: f64,
    units: f64,
}

impl Patience {
    pub fn new(timeout: Option<Duration>) -> Self {
        Self { timeout, ..Self::default() }
    }

    pub fn for_question(&self, bytes: usize) -> Duration {
        let usual = self.seconds / self.units.max(1.0) * (1.0 + bytes as f64 / UNIT);
        let short =
            SHORTEST + 4 * self.first.unwrap_or_default() + Duration::from_secs_f64(SLACK * usual);
        self.timeout.unwrap_or(if self.has_hung { short.min(LONGEST) } else { LONGEST })
    }

    /// `time` is `None` if no answer came.
    pub fn note(&mut self, bytes: usize, time: Option<Duration>) {
        match time {
            Some(time) if self.first.is_none() => self.first = Some(time),
            Some(time) => {
                self.seconds += time.as_secs_f64();
                self.units += 1.0 + bytes as f64 / UNIT;
            }
            None => self.has_hung = true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_follows_the_usual_time_only_after_a_hang() {
        let waits = |timeout| {
            let mut patience = Patience::new(timeout);
            [50, 2, 2].into_iter().for_each(|it| patience.note(0, Some(Duration::from_millis(it))));
            let before = patience.for_question(0);
            patience.note(0, None);
            [
                before,
                patience.for_question(0),
                patience.for_question(640_000),
                patience.for_question(1 << 24),
            ]
            .map(|it| it.as_millis())
        };
        assert_eq!(waits(None), [10_000, 1100, 3100, 10_000]);
        assert_eq!(waits(Some(Duration::from_secs(60))), [60_000; 4]);
    }
}
