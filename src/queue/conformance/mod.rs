//! Checks that a [`Queue`] keeps the [guarantees](super) on which a loop relies.
//!
//! Each rule is tried step by step, and then in a race. A violation is always real, unless the
//! machine stalls for seconds. A pass is evidence and no proof, since a race can be too rare to show.
//!
//! ```
//! use renderloop::queue::{NaiveQueue, conformance};
//!
//! let violations = conformance::check::<u32>(|capacity| Box::new(NaiveQueue::new(capacity)))?;
//! assert_eq!(violations, []);
//! # Ok::<(), std::io::Error>(())
//! ```

mod checks;
mod subject;

use std::num::NonZeroUsize;
use std::time::Duration;
use std::{fmt, io, thread};

use crossbeam_channel::RecvTimeoutError;
use serde::Serialize;

use super::Queue;
use subject::{Stop, Subject};

/// A check takes some milliseconds. After this long it has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// A message that the check can make, and know again.
pub trait Numbered: Send + 'static {
    /// Makes a message.
    fn with_number(number: u32) -> Self;

    /// The number that it was made with.
    fn number(&self) -> u32;
}

impl Numbered for u32 {
    fn with_number(number: u32) -> Self {
        number
    }

    fn number(&self) -> u32 {
        *self
    }
}

/// What a queue must get right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Each message is taken once, in the order of the pushes.
    Order,
    /// A consumer that was told that it may sleep is woken, once.
    WakeUps,
    /// A close refuses what comes later, and loses nothing.
    Close,
    /// A full queue makes producers wait, until a take or a close.
    Capacity,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Order => "order",
            Self::WakeUps => "wake-ups",
            Self::Close => "close",
            Self::Capacity => "capacity",
        })
    }
}

/// A rule that a queue broke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{rule}: {problem}")]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// What happened, and at which capacity.
    pub problem: String,
    /// The queue hung or panicked, so no further rule was tried.
    pub is_fatal: bool,
}

/// Tries fresh queues from `build`, bounded and not, and returns the first violation of each rule.
///
/// A sound queue takes about a tenth of a second. The threads of one that hangs are left behind.
/// Fails if the system refuses a thread.
pub fn check<T: Numbered>(
    build: impl Fn(Option<NonZeroUsize>) -> Box<dyn Queue<T>>,
) -> io::Result<Vec<Violation>> {
    let mut violations = Vec::<Violation>::new();
    for checks::Check { rule, capacity, action, run } in checks::all() {
        if violations.iter().any(|it| it.rule == rule) {
            continue;
        }
        let (problem, is_fatal) = match watch(Subject::new(build(capacity), capacity), run) {
            Ok(()) => continue,
            Err(Stop::NoThread(error)) => return Err(error),
            Err(Stop::Wrong(problem)) => (problem, false),
            Err(Stop::Hung) => (format!("it hung while {action}"), true),
            Err(Stop::Panicked) => (format!("it panicked while {action}"), true),
        };
        let bound = capacity.map_or("unbounded".to_owned(), |it| format!("capacity {it}"));
        violations.push(Violation { rule, problem: format!("{problem} ({bound})"), is_fatal });
        if is_fatal {
            break;
        }
    }
    Ok(violations)
}

/// Runs a check on a thread of its own, so that this one is free to give up on it.
fn watch<T: Numbered>(subject: Subject<T>, run: checks::Run<T>) -> Result<(), Stop> {
    let (alive, is_alive) = crossbeam_channel::bounded::<()>(0);
    let consumer = thread::Builder::new().name("queue-check".into()).spawn(move || {
        let _alive = alive;
        let outcome = run(&subject);
        if outcome.is_err() {
            subject.release_producers();
        }
        outcome
    })?;
    if is_alive.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        return Err(Stop::Hung);
    }
    consumer.join().unwrap_or(Err(Stop::Panicked))
}
