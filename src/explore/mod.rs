//! Every outcome that timing can give a program, each with a token that replays it.
//!
//! ```
//! use renderloop::host::{Host, Program};
//! use renderloop::explore::Search;
//! use renderloop::renderer::{Options, Renderer};
//! use renderloop::script::Output;
//!
//! let script = "setTimeout(() => console.log('timer')); setImmediate(() => console.log('immediate'))";
//! let options = Options { host: Host::Node, ..Options::new(Program::script(script)) };
//! let exploration = Search::default().run(&options, |_| true)?;
//! assert!(exploration.is_complete());
//! assert_eq!(exploration.outcomes.len(), 2);
//!
//! let (rare, (output, captured)) = (&exploration.outcomes[1], Output::capture());
//! Renderer::start(rare.token.replay(Options { output, ..options })?)?.wait();
//! assert_eq!(captured.stdout(), rare.stdout);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A *schedule* is the virtual clock with a few delays. Each run keeps a log, from which the `analysis` works out the
//! schedules that would first differ from it in a way that can change an order. The `frontier` queues those that are
//! new, and a `pool` of runners tries them. The search is complete when none is left, and a few `random` schedules have
//! found nothing that it missed.

mod analysis;
mod bounds;
mod causes;
mod difference;
mod driver;
mod effects;
mod frontier;
mod outcomes;
mod pool;
mod random;
mod runner;
mod shrink;
#[cfg(test)]
mod tests;
mod token;
mod verdict;

use std::io;
use std::num::NonZero;
use std::time::Duration;

pub use self::bounds::Bounds;
pub use self::difference::Difference;
use self::driver::Driver;
pub(crate) use self::effects::Effects;
pub(crate) use self::runner::Runner;
pub use self::token::{Token, TokenError};
pub(crate) use self::verdict::name_unsupported;
use crate::renderer::Options;
pub use crate::timing::Reads;

/// How to explore.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    /// How far timing may vary.
    pub bounds: Bounds,
    /// The real time after which it gives up.
    pub budget: Duration,
    /// How many schedules run at once.
    pub jobs: NonZero<usize>,
}

impl Default for Search {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self { bounds: Bounds::default(), budget: Duration::from_secs(10), jobs }
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The schedules that have run.
    pub schedules: usize,
    /// Those that are known and have not. Each may lead to more.
    pub waiting: usize,
    /// The outcomes so far.
    pub outcomes: usize,
    /// The fewest deviations from the usual order that a waiting schedule has.
    pub depth: Option<usize>,
}

/// One way for the program to end: all that it prints, its exit code, and the [state](Self::state) that it leaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What it prints.
    pub stdout: String,
    /// Its exit code.
    pub exit: i32,
    /// Its stderr and what stopped it, in the first run that ended so.
    pub stderr: String,
    /// The choices that lead to it, in words; it needs each of them. `None` if there was no time to work them out.
    pub causes: Option<Vec<String>>,
    /// Replays it.
    pub token: Token,
    effects: Effects,
}

/// What a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// The usual one first, then those that fail, and among equals those with the fewest causes.
    pub outcomes: Vec<Outcome>,
    /// Where it ended.
    pub progress: Progress,
    /// How many orders looked possible, but no run could be steered to.
    pub missed: usize,
    /// Whether some run was too long to be followed to its end, or crashed.
    pub has_gaps: bool,
    /// Whether the script's readings of the clock have too many combinations to try.
    pub has_untried_times: bool,
    /// How many random schedules checked the search at its end.
    pub spot_checks: usize,
    /// How many of the outcomes only a random schedule has given.
    pub unforeseen: usize,
    /// How a run departed from the search's own model of the host, if one did. That is a fault in renderloop.
    pub disagreement: Option<String>,
    /// What any run met that renderloop refuses, skips or only approximates. With any, nothing is proved.
    pub unsupported: Vec<String>,
    /// What the verdict depends on besides the bounds.
    pub reads: Reads,
    /// The seed, if one was given.
    pub seed: Option<u64>,
    /// The bounds that the verdict holds within.
    pub bounds: Bounds,
    /// The real time that it took.
    pub elapsed: Duration,
}

/// Why a program could not be explored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Each run would need the same input again.
    #[error("explore cannot take live input; name a file for --input")]
    LiveInput,
    /// The options are wrong.
    #[error("{0}")]
    Refused(String),
    /// The system refused a thread, a process or a channel.
    #[error("cannot start the search: {0}")]
    System(#[from] io::Error),
}

impl Search {
    /// Explores the program in `options`, always in the sandbox. `go_on` is asked now and then.
    ///
    /// [`Options::peers`] says where the schedules run. Only processes survive a crash, and they need
    /// [`lab::PEERS`](crate::lab::PEERS) to be [served](crate::ipc::serve_if_child).
    pub fn run(
        &self,
        options: &Options,
        mut go_on: impl FnMut(Progress) -> bool,
    ) -> Result<Exploration, Error> {
        if options.live_input {
            return Err(Error::LiveInput);
        }
        // A token holds the limit in whole milliseconds.
        let spin =
            Duration::from_millis(self.bounds.spin.as_millis().try_into().unwrap_or(u64::MAX));
        let mut driver =
            Driver::new(Self { bounds: Bounds { spin, ..self.bounds }, ..*self }, options)?;
        driver.run(|driver| go_on(driver.progress()))?;
        Ok(driver.into_exploration(options))
    }
}

impl Exploration {
    /// Up to `most` outcomes for a report, those that fail first. Each comes with whether it is the usual one, which
    /// is always among them.
    pub(crate) fn shown(&self, most: usize) -> Vec<(&Outcome, bool)> {
        let first = self.outcomes.iter().take(most).enumerate();
        let mut shown: Vec<_> = first.map(|(index, outcome)| (outcome, index == 0)).collect();
        shown.sort_by_key(|(outcome, _)| outcome.exit == 0);
        shown
    }

    /// Whether every order within the bounds was tried.
    pub fn is_complete(&self) -> bool {
        self.shortcomings().is_empty()
    }

    /// Why `explore --check` would fail, if it would.
    pub fn objection(&self) -> Option<&'static str> {
        if !self.unsupported.is_empty() {
            Some("a run met something that renderloop refuses, skips or only approximates")
        } else if self.outcomes.len() > 1 {
            Some("there is more than one outcome")
        } else if self.outcomes.iter().any(|outcome| outcome.exit != 0) {
            Some("the program fails")
        } else if !self.is_complete() {
            Some("the search is incomplete")
        } else if self.depends_on_seed() && self.seed.is_none() {
            Some("the verdict holds for one seed only; give --seed to accept that")
        } else {
            None
        }
    }

    fn depends_on_seed(&self) -> bool {
        self.reads.randomness || self.reads.calendar
    }
}
