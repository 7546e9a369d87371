//! The peer that runs schedules. As a child process, it can crash or be killed without ending the search.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::analysis::{self, Expansion, Findings};
use super::random::RandomDelays;
use super::shrink::{Interruption, Shrinker};
use super::{Bounds, Effects, Reads};
use crate::browser::Step;
use crate::event_loop::chooser::{Choices, Setting};
use crate::event_loop::{Chooser, Clock};
use crate::ipc::{Peer, PeerLink, Placement};
use crate::network::{Route, Site};
use crate::renderer::{Cause, Internal, Options, Renderer, StartError, model_of};
use crate::run::{Access, Host, Program};
use crate::script::Output;
use crate::timing::{Branch, Target};
use crate::trace::Tracer;

/// How many bytes of each run's output are kept.
const MOST_OUTPUT: usize = 1 << 20;
/// The real time for a run whose options give none.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The part of a run's real time that may go into simplifying one schedule.
const SHRINKING_SHARE: u32 = 3;

/// How a run ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub effects: Effects,
    pub stdout: String,
    /// Its stderr with renderloop's own remarks, and what stopped it.
    pub complaints: String,
    /// What it met that renderloop refuses, skips or approximates.
    pub unsupported: Vec<String>,
    /// Real time or a crash stopped it, so another run might end otherwise.
    pub is_cut_short: bool,
}

/// A run, with the choices that it came to.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(super) ending: Ending,
    pub(super) choices: Choices,
    pub(super) reads: Reads,
    pub(super) disagreement: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Try(Branch),
    /// Asks for the random schedule with this seed.
    Random(u64),
    /// Asks for the fewest of these choices that give the same outcome, and for their words.
    Explain(Choices),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Answer {
    Tried(Run, Expansion),
    Random(Run),
    /// It has no words if time ran out before the choices were known to be the fewest.
    Explained(Choices, Option<Vec<String>>),
    /// The program cannot start.
    Refused(String),
}

/// The part of the [`Options`] that an explored run goes by.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Runner {
    program: Program,
    host: Host,
    seed: Option<u64>,
    input: Vec<Step>,
    root: Option<PathBuf>,
    sites: Vec<Site>,
    tabs: bool,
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
    let internal = Internal { chooser: Some(chooser), is_compared: true, ..options.internal };
    let (clock, peers) = (Clock::Virtual, Placement::Thread);
    Options { clock, peers, access, storage: None, internal, ..options }
}

/// Runs a schedule with nobody watching.
pub(super) fn run_unseen(options: &Options, chooser: Chooser) -> Result<Ending, StartError> {
    let (output, captured) = Output::capture_at_most(MOST_OUTPUT);
    let (timeout, tracer) = (options.timeout.or(Some(TIMEOUT)), Tracer::default());
    let mut options = Options { output, timeout, tracer, ..options.clone() };
    options.internal.leak_heap = false;
    let access = options.access;
    let outcome = Renderer::start(sandboxed(options, chooser))?.wait();
    Ok(Ending {
        effects: Effects::of(&outcome, &captured, access),
        stdout: captured.stdout(),
        complaints: captured.stderr() + &outcome.explanation().unwrap_or_default(),
        is_cut_short: matches!(outcome.cause, Some(Cause::Timeout(_))),
        unsupported: outcome.unsupported,
    })
}

impl Ending {
    pub fn is_same_outcome(&self, other: &Self) -> bool {
        self.effects == other.effects
    }
}

impl Runner {
    pub(super) fn new(options: &Options, bounds: Bounds, timeout: Duration) -> Self {
        let Options {
            program,
            host,
            seed,
            input,
            root,
            sites,
            tabs,
            routes,
            args,
            access,
            memory_limit,
            ..
        } = options.clone();
        Self {
            program,
            host,
            seed,
            input,
            root,
            sites,
            tabs,
            routes,
            args,
            access,
            memory_limit,
            timeout,
            bounds,
        }
    }

    /// Runs a schedule and reads its log. It looks for branches only if the schedule has a target.
    fn run(&self, chooser: Chooser, target: Option<Target>) -> Result<(Run, Findings), StartError> {
        let Self {
            program,
            host,
            seed,
            input,
            root,
            sites,
            tabs,
            routes,
            args,
            access,
            memory_limit,
            ..
        } = self.clone();
        let base = Options { timeout: Some(self.timeout), ..Options::new(program) };
        let options = Options {
            host,
            seed,
            input,
            root,
            sites,
            tabs,
            routes,
            args,
            access,
            memory_limit,
            ..base
        };
        let ending = run_unseen(&options, chooser.clone())?;
        let (log, model) = (chooser.take_log(), model_of(host));
        let findings = match target {
            Some(target) => analysis::expand(&log, model, self.bounds, target),
            None => analysis::review(&log, model, self.bounds),
        };
        let reads = Reads { shared_files: findings.have_loops_raced, ..Reads::in_log(&log) };
        let disagreement = findings.disagreement.map(String::from);
        Ok((Run { ending, choices: log.choices, reads, disagreement }, findings))
    }

    fn try_out(&self, Branch { choices, target }: Branch) -> Result<Answer, StartError> {
        let chooser = Chooser::new(choices, self.bounds.spin, false);
        let (run, Findings { mut expansion, .. }) = self.run(chooser, Some(target))?;
        expansion.is_whole &= !run.ending.is_cut_short;
        Ok(Answer::Tried(run, expansion))
    }

    pub(super) fn run_at_random(&self, seed: u64) -> Result<Run, StartError> {
        let mut delays = RandomDelays::new(seed, model_of(self.host).oversleep, self.bounds);
        let choose = Box::new(move |point, variation| delays.choose(point, variation));
        Ok(self.run(Chooser::asking(choose, self.bounds.spin, false), None)?.0)
    }

    fn review(&self, choices: Choices) -> Result<(Run, Findings), StartError> {
        self.run(Chooser::new(choices, self.bounds.spin, true), None)
    }

    /// Skipping frames is no cause, but it decides how the points are numbered. So the shrinker may not drop it.
    fn explain(&self, mut choices: Choices) -> Result<Answer, StartError> {
        let skip = Setting::SkipsFrames.point();
        let kept = choices.remove_entry(&skip);
        let with_kept = |choices: Choices| choices.into_iter().chain(kept).collect();
        let review = |choices| {
            let (mut run, findings) = self.review(with_kept(choices))?;
            run.choices.remove(&skip);
            Ok((run, findings))
        };
        let (reviewed, deadline) =
            (review(choices)?, Instant::now().checked_add(self.timeout / SHRINKING_SHARE));
        let mut shrinker = Shrinker::new(review, reviewed, deadline);
        let causes = match shrinker.shrink() {
            Ok(causes) => Some(causes),
            Err(Interruption::OutOfTime) => None,
            Err(Interruption::Refused(error)) => return Err(error),
        };
        Ok(Answer::Explained(with_kept(shrinker.into_choices()), causes))
    }
}

impl Peer for Runner {
    const NAME: &'static str = "explorer";
    type In = Job;
    type Out = Answer;

    fn receive(&mut self, job: Job, link: &mut PeerLink<Answer>) {
        let answer = match job {
            Job::Try(branch) => self.try_out(branch),
            Job::Random(seed) => self.run_at_random(seed).map(Answer::Random),
            Job::Explain(choices) => self.explain(choices),
        };
        // A send fails only once the search is over.
        let _ = link.send(answer.unwrap_or_else(|error| Answer::Refused(error.to_string())));
    }
}
