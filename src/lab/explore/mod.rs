//! Every output that timing can give a program, each with a token that replays it.
//!
//! ```
//! use renderloop::host::{Host, Program};
//! use renderloop::lab::explore::Search;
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
//! A *schedule* is the virtual clock with a few delays. Each run keeps a log, from which `walk` works out the schedules
//! that would first differ from it in a way that can change an order. The `frontier` queues those that are new, and a
//! `crew` of runners tries them. The search is complete when none is left.

mod crew;
mod frontier;
mod report;
mod runner;
mod solver;
mod token;
mod walk;
mod words;

use std::io;
use std::num::NonZero;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::crew::{Crew, Delivery};
use self::frontier::{Found, Frontier};
pub(super) use self::runner::Runner;
use self::runner::{Answer, Ending, Job};
pub use self::token::{Token, TokenError};
use crate::renderer::Options;

/// How long after its budget a search may take to explain what it has found.
const OVERTIME: Duration = Duration::from_secs(1);
/// The real time that a run gets under a shorter budget, so that there is always one outcome.
const LEAST_TIMEOUT: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// The exit code of a run whose process died, as a shell reports an abort.
const CRASHED: i32 = 134;

/// How far timing may vary. A verdict holds within these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// How far a thread may fall behind, in all, between waking and going back to sleep.
    pub lateness: Duration,
    /// How much more or less than usual an outside operation may take. Input is never early.
    pub latency: Duration,
    /// How much virtual time one task may compute for, before it is stopped as a spin.
    pub spin: Duration,
}

impl Default for Bounds {
    fn default() -> Self {
        let [lateness, latency, spin] = [10, 20, 1000].map(Duration::from_millis);
        Self { lateness, latency, spin }
    }
}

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

/// What a program has read that the search does not vary, or not fully.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reads {
    /// Random numbers, which follow the seed.
    pub randomness: bool,
    /// The date or the time of day, which start at a fixed moment.
    pub calendar: bool,
    /// Elapsed time, which is tried at its earliest and its latest.
    pub clock: bool,
}

impl Reads {
    fn with(self, other: Self) -> Self {
        Self {
            randomness: self.randomness || other.randomness,
            calendar: self.calendar || other.calendar,
            clock: self.clock || other.clock,
        }
    }
}

/// One way for the program to end.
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
}

/// What a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// The usual one first, then those with the fewest causes.
    pub outcomes: Vec<Outcome>,
    /// Where it ended.
    pub progress: Progress,
    /// How many orders looked possible, but no run could be steered to.
    pub missed: usize,
    /// Whether some run was too long to be followed to its end, or crashed.
    pub has_gaps: bool,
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
    /// [`lab::PEERS`](super::PEERS) to be [served](crate::ipc::serve_if_child).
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
        let (started, bounds) = (Instant::now(), Bounds { spin, ..self.bounds });
        let runner = Runner::new(options, bounds, self.budget.max(LEAST_TIMEOUT));
        let mut crew = Crew::new(runner, options.peers.clone(), self.jobs.get())?;
        let (mut frontier, mut reported) = (Frontier::new(), started);
        loop {
            let is_over = |extra| {
                frontier.schedules > 0 && started.elapsed().saturating_sub(extra) > self.budget
            };
            let (may_search, must_end) =
                (!is_over(Duration::ZERO) && !frontier.is_full(), is_over(OVERTIME));
            crew.supply(|| {
                frontier
                    .next_explanation()
                    .or_else(|| may_search.then(|| frontier.next_schedule())?)
            })?;
            if must_end || crew.jobs().next().is_none() {
                break;
            }
            if let Some(delivery) = crew.wait(PROGRESS_INTERVAL) {
                receive(&mut frontier, delivery)?;
            }
            if reported.elapsed() >= PROGRESS_INTERVAL {
                reported = Instant::now();
                if !go_on(progress(&frontier, &crew)) {
                    break;
                }
            }
        }
        Ok(Exploration {
            progress: progress(&frontier, &crew),
            missed: frontier.missed(),
            has_gaps: frontier.has_gaps,
            reads: frontier.reads,
            outcomes: outcomes(frontier.found, &Token::new(options, spin)),
            seed: options.seed,
            bounds,
            elapsed: started.elapsed(),
        })
    }
}

fn progress(frontier: &Frontier, crew: &Crew) -> Progress {
    frontier.progress(crew.jobs().filter_map(|job| match job {
        Job::Try(branch) => Some(branch.aim),
        Job::Explain(..) => None,
    }))
}

fn receive(frontier: &mut Frontier, delivery: Delivery) -> Result<(), Error> {
    match delivery {
        Delivery::Done(_, Answer::Refused(why)) => return Err(Error::Refused(why)),
        Delivery::Done(Job::Try(branch), Answer::Tried(trial)) => frontier.record(branch, *trial),
        Delivery::Done(Job::Explain(index, _), Answer::Explained(choices, causes)) => {
            let found = &mut frontier.found[index];
            (found.choices, found.causes) = (choices, Some(causes));
        }
        Delivery::Done(..) => unreachable!("each kind of job has one kind of answer"),
        Delivery::Died(mut jobs, departure) => {
            if let Some(Job::Try(branch)) = jobs.pop_front() {
                let complaints = format!("the process that ran it {departure}");
                frontier.note_ending(
                    branch.choices,
                    Ending { exit: CRASHED, complaints, ..Ending::default() },
                );
                frontier.has_gaps = true;
            }
            jobs.into_iter().for_each(|job| frontier.put_back(job));
        }
    }
    Ok(())
}

fn outcomes(found: Vec<Found>, usual: &Token) -> Vec<Outcome> {
    let outcome = |Found { ending, choices, causes }| {
        let token = usual.for_outcome(choices, &ending);
        Outcome {
            stdout: ending.stdout,
            exit: ending.exit,
            stderr: ending.complaints,
            causes,
            token,
        }
    };
    let mut outcomes: Vec<_> = found.into_iter().map(outcome).collect();
    if let Some((_, others)) = outcomes.split_first_mut() {
        others.sort_by_cached_key(|it| {
            (it.causes.as_ref().map_or(usize::MAX, Vec::len), it.stdout.clone(), it.exit)
        });
    }
    outcomes
}

impl Exploration {
    /// Whether every order within the bounds was tried.
    pub fn is_complete(&self) -> bool {
        self.progress.waiting == 0 && self.missed == 0 && !self.has_gaps
    }

    /// Why `explore --check` would fail, if it would.
    pub fn objection(&self) -> Option<&'static str> {
        if self.outcomes.len() > 1 {
            Some("there is more than one outcome")
        } else if self.outcomes.iter().any(|outcome| outcome.exit != 0) {
            Some("the program fails")
        } else if !self.is_complete() {
            Some("the search is incomplete")
        } else if (self.reads.randomness || self.reads.calendar) && self.seed.is_none() {
            Some("the verdict holds for one seed only; give --seed to accept that")
        } else {
            None
        }
    }
}
