//! The peer that runs schedules. As a child process, it can crash or be killed without ending the search.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::walk::{self, Aim, Branch, Findings, Key, Reach};
use super::{Bounds, Reads};
use crate::event_loop::chooser::{Choices, Log};
use crate::event_loop::{Chooser, Clock};
use crate::host::{Access, Host, Program};
use crate::ipc::{Peer, PeerLink, Placement};
use crate::lab::compare::MOST_OUTPUT;
use crate::peers::{Route, Step};
use crate::renderer::{Options, Renderer, StartError};
use crate::script::Output;
use crate::trace::Tracer;

/// The real time for a run whose options give none.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The part of a run's real time that may go into dropping needless choices from one schedule.
const TRIMMING_SHARE: u32 = 10;

/// The solver's delays are only just long enough. A little more can make up for a choice that is dropped.
const SLACK: [Duration; 2] = [Duration::ZERO, Duration::from_millis(1)];

/// How a run ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub stdout: String,
    pub exit: i32,
    /// Its stderr, and what stopped it.
    pub complaints: String,
    /// Real time stopped it, so another run might get further.
    pub is_timeout: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::lab) enum Job {
    Try(Branch),
    /// Asks for the fewest of these choices that give the outcome with this number, and for their words.
    Explain(usize, Choices),
}

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::lab) enum Answer {
    Tried(Box<Trial>),
    Explained(Choices, Vec<String>),
    /// The program cannot start.
    Refused(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::lab) struct Trial {
    pub(super) ending: Ending,
    pub(super) branches: Vec<Branch>,
    pub(super) taken: Vec<Key>,
    pub(super) history: Key,
    pub(super) reach: Reach,
    pub(super) is_whole: bool,
    pub(super) reads: Reads,
}

/// The part of the [`Options`] that an explored run goes by.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::lab) struct Runner {
    program: Program,
    host: Host,
    seed: Option<u64>,
    input: Vec<Step>,
    root: Option<PathBuf>,
    routes: Vec<Route>,
    args: Vec<String>,
    access: Access,
    memory_limit: usize,
    timeout: Duration,
    bounds: Bounds,
}

/// The options for one run that follows `chooser`, and that can change nothing outside itself.
pub(super) fn sandboxed(options: Options, chooser: Chooser) -> Options {
    let access = if options.access == Access::Full { Access::Overlay } else { options.access };
    let (clock, chooser, peers) = (Clock::Virtual, Some(chooser), Placement::Thread);
    Options { clock, chooser, peers, access, storage: None, ..options }
}

/// Runs a schedule with nobody watching.
pub(super) fn rehearse(options: &Options, chooser: Chooser) -> Result<Ending, StartError> {
    let (output, captured) = Output::capture_at_most(MOST_OUTPUT);
    let (timeout, tracer) = (options.timeout.or(Some(TIMEOUT)), Tracer::default());
    let options = Options { output, timeout, tracer, leak_heap: false, ..options.clone() };
    let outcome = Renderer::start(sandboxed(options, chooser))?.wait();
    Ok(Ending {
        stdout: captured.stdout(),
        exit: outcome.code,
        complaints: captured.stderr() + &outcome.explanation().unwrap_or_default(),
        is_timeout: matches!(outcome.cause, Some(crate::renderer::Cause::Timeout(_))),
    })
}

impl Ending {
    pub fn is_same_outcome(&self, other: &Self) -> bool {
        (self.exit, &self.stdout) == (other.exit, &other.stdout)
    }
}

impl Runner {
    pub(super) fn new(options: &Options, bounds: Bounds, timeout: Duration) -> Self {
        let Options {
            program, host, seed, input, root, routes, args, access, memory_limit, ..
        } = options.clone();
        Self {
            program,
            host,
            seed,
            input,
            root,
            routes,
            args,
            access,
            memory_limit,
            timeout,
            bounds,
        }
    }

    fn run(&self, choices: &Choices, finds_lines: bool) -> Result<(Ending, Log), StartError> {
        let Self { program, host, seed, input, root, routes, args, access, memory_limit, .. } =
            self.clone();
        let base = Options { timeout: Some(self.timeout), ..Options::new(program) };
        let options =
            Options { host, seed, input, root, routes, args, access, memory_limit, ..base };
        let chooser = Chooser::new(choices.clone(), self.bounds.spin, finds_lines);
        Ok((rehearse(&options, chooser.clone())?, chooser.take_log()))
    }

    fn try_out(&self, choices: &Choices, aim: Aim) -> Result<Answer, StartError> {
        let (ending, log) = self.run(choices, false)?;
        let Findings { branches, taken, history, reach, is_whole, reads_clock, .. } =
            walk::branches(&log, self.host, self.bounds, aim);
        let reads = Reads {
            randomness: log.reads_randomness,
            calendar: log.reads_calendar,
            clock: reads_clock,
        };
        let is_whole = is_whole && !ending.is_timeout;
        Ok(Answer::Tried(Box::new(Trial {
            ending,
            branches,
            taken,
            history,
            reach,
            is_whole,
            reads,
        })))
    }

    /// Drops choices, by halves and then one by one, for as long as the outcome and the bounds hold.
    fn explain(&self, mut choices: Choices) -> Result<Answer, StartError> {
        let review = |choices: &Choices| {
            let (ending, log) = self.run(choices, true)?;
            Ok::<_, StartError>((ending, walk::review(&log, self.host, self.bounds)))
        };
        let ((wanted, mut findings), started) = (review(&choices)?, Instant::now());
        let (mut group, mut kept) = (choices.len().div_ceil(2), 0);
        while !choices.is_empty() && started.elapsed() < self.timeout / TRIMMING_SHARE {
            let others =
                choices.iter().enumerate().filter(|(at, _)| !(kept..kept + group).contains(at));
            let mut trimmed = None;
            for slack in SLACK {
                let fewer =
                    others.clone().map(|(_, (&point, &length))| (point, length + slack)).collect();
                let (ending, review) = review(&fewer)?;
                if ending.is_same_outcome(&wanted) && review.is_within_bounds {
                    trimmed = Some((fewer, review, 0));
                    break;
                }
            }
            (choices, findings, kept) = trimmed.unwrap_or((choices, findings, kept + group));
            match (kept >= choices.len(), group) {
                (true, 1) => break,
                (true, _) => (group, kept) = (group / 2, 0),
                (false, _) => {}
            }
        }
        findings.deviations.retain(|(point, _)| choices.contains_key(point));
        let words = findings.deviations.iter().map(|(point, deviation)| deviation.in_words(*point));
        Ok(Answer::Explained(choices, words.collect()))
    }
}

impl Peer for Runner {
    const NAME: &'static str = "explorer";
    type In = Job;
    type Out = Answer;

    fn receive(&mut self, job: Job, link: &mut PeerLink<Answer>) {
        let answer = match job {
            Job::Try(Branch { choices, aim }) => self.try_out(&choices, aim),
            Job::Explain(_, choices) => self.explain(choices),
        };
        // A send fails only once the search is over.
        let _ = link.send(answer.unwrap_or_else(|error| Answer::Refused(error.to_string())));
    }
}
