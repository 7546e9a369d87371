//! Seeded trials: what to try, and the watchdog that tries it.

mod audit;
mod browser;
mod page;
mod results;
mod scenario;
mod stage;
mod trial;

use std::num::NonZeroU64;
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use crossbeam_channel::RecvTimeoutError;

use crate::event_loop::{Shutdown, ShutdownPolicy};
use crate::ipc::Placement;
use crate::lab::contender::Contender;
use crate::platform::Census;
use crate::queue::QueueKind;
pub use audit::Counts;
use audit::Trial;
pub(crate) use browser::DoomedBrowser;
use results::Tally;
pub use results::{Failure, Results, Row};
pub use scenario::Fault;
pub(crate) use scenario::Talker;
use trial::Setting;

/// Without a number of trials, a row gets this many, or as many as fit in its share of the time.
const USUAL_TRIALS: u64 = 400;
const USUAL_TIME: Duration = Duration::from_secs(10);
const USUAL_DEADLINE: Duration = Duration::from_millis(5);
/// A row ends at this many failed trials, since each may cost the watchdog's whole patience.
const MOST_FAILURES: usize = 3;
/// The system still lists a thread for a moment after it has been joined.
const SETTLING: Duration = Duration::from_secs(2);

/// Every combination of a queue, a policy and a fault is a row of trials.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The locked queue by default.
    pub queues: Vec<Contender>,
    /// Both by default.
    pub policies: Vec<ShutdownPolicy>,
    /// All by default. A queue of your own gets no row for those that [need a browser](Fault::needs_browser).
    pub faults: Vec<Fault>,
    /// Trials in each row. By default, as many as fit in ten seconds for all rows, up to 400.
    pub trials: Option<NonZeroU64>,
    /// The seed of each row's first trial. Each seed gives the next.
    pub seed: u64,
    /// What a stuck task and a peer that does not read get. 2 ms by default.
    pub grace: Duration,
    /// By default 5 ms under a fault, and the loop's own default without one: it is real time, and
    /// a busy machine can keep a sound loop waiting for longer than 5 ms.
    pub deadline: Option<Duration>,
    /// Where the peer, or a browser's renderers, run. For processes, see [`PEERS`](crate::lab::PEERS).
    pub peers: Placement,
    /// A wait in a trial that outlasts its grace and its deadline by this much is a hang. 10 s by default.
    pub watchdog: Duration,
    /// Whether to count the process's threads, children and descriptors after each trial. That
    /// needs Linux, and a process that does nothing else meanwhile, so it is off by default.
    pub census: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            queues: vec![QueueKind::default().into()],
            policies: ShutdownPolicy::ALL.into(),
            faults: Fault::ALL.into(),
            trials: None,
            seed: 1,
            grace: Duration::from_millis(2),
            deadline: None,
            peers: Placement::default(),
            watchdog: Duration::from_secs(10),
            census: false,
        }
    }
}

/// How far a plan has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// Trials that are finished or skipped.
    pub done: usize,
    /// Trials in all.
    pub total: usize,
    /// The current row's queue.
    pub queue: &'a str,
    /// Its policy.
    pub policy: ShutdownPolicy,
    /// Its fault.
    pub fault: Fault,
}

impl Plan {
    /// Checks that the queues conform, and runs each row in turn.
    /// `go_on` is asked before each trial; once it returns `false`, the rows
    /// that are finished are the result. Fails if the system refuses a thread or a process.
    ///
    /// The threads of a trial that hangs are left behind.
    pub fn run(&self, mut go_on: impl FnMut(Progress) -> bool) -> io::Result<Results> {
        let settings = self.settings();
        let trials = self.trials.map_or(USUAL_TRIALS, NonZeroU64::get) as usize;
        let (total, share) =
            (trials.saturating_mul(settings.len()), USUAL_TIME / settings.len().max(1) as u32);
        let mut census = self.census.then(Census::take).flatten();
        let mut defects = Vec::new();
        for queue in &self.queues {
            defects.extend(queue.defects()?);
        }
        // The check's threads must be gone before the first trial, or they could hide a leak.
        census.iter_mut().for_each(|before| look_for_leaks(before, &mut Trial::default()));
        let mut results =
            Results { rows: Vec::new(), defects, complete: false, census: census.is_some() };
        for setting in &settings {
            let (mut tally, start) = (Tally::default(), Instant::now());
            let (queue, policy, fault) =
                (&*setting.queue.name, setting.shutdown.policy, setting.fault);
            for (index, seed) in seeds_from(self.seed).take(trials).enumerate() {
                let done = trials.saturating_mul(results.rows.len()).saturating_add(index);
                if !go_on(Progress { done, total, queue, policy, fault }) {
                    return Ok(results);
                }
                let mut trial = self.watch(setting, seed)?;
                census.iter_mut().for_each(|before| look_for_leaks(before, &mut trial));
                tally.add(seed, trial);
                let is_time_up = self.trials.is_none() && start.elapsed() >= share;
                if is_time_up || tally.failures.len() >= MOST_FAILURES {
                    break;
                }
            }
            results.rows.push(tally.into_row(setting));
        }
        Ok(Results { complete: true, ..results })
    }

    fn settings(&self) -> Vec<Setting> {
        let mut settings = Vec::new();
        for queue in &self.queues {
            for &policy in &self.policies {
                let faults =
                    self.faults.iter().filter(|it| queue.kind.is_some() || !it.needs_browser());
                settings.extend(faults.map(|&fault| {
                    let usual = match fault {
                        Fault::None => Shutdown::default().deadline,
                        _ => USUAL_DEADLINE,
                    };
                    let deadline = self.deadline.unwrap_or(usual);
                    let shutdown = Shutdown { policy, grace: self.grace, deadline };
                    Setting { queue: queue.clone(), shutdown, fault, peers: self.peers.clone() }
                }));
            }
        }
        settings
    }

    /// Runs one trial on a thread of its own, so that this one is free to give up on it.
    fn watch(&self, setting: &Setting, seed: u64) -> io::Result<Trial> {
        let Shutdown { grace, deadline, .. } = setting.shutdown;
        let patience = self.watchdog.saturating_add(grace).saturating_add(deadline);
        let (waits, next_wait) = crossbeam_channel::unbounded();
        let conductor = thread::Builder::new().name("conductor".into()).spawn({
            let setting = setting.clone();
            move || {
                let await_ = |what| _ = waits.send(what);
                match setting.fault.needs_browser() {
                    true => browser::run(&setting, seed, patience, &await_),
                    false => trial::run(&setting, seed, patience, await_),
                }
            }
        })?;
        let mut awaited = "the start";
        loop {
            match next_wait.recv_timeout(patience) {
                Ok(what) => awaited = what,
                Err(RecvTimeoutError::Timeout) => return Ok(Trial::hung(awaited)),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        conductor.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

fn seeds_from(first: u64) -> impl Iterator<Item = u64> {
    // JavaScript reads integers of up to 53 bits from JSON exactly.
    std::iter::successors(Some(first), |&seed| Some(fastrand::Rng::with_seed(!seed).u64(..1 << 53)))
}

/// Compares the process with what it was `before` the trial, and updates that.
fn look_for_leaks(before: &mut Census, trial: &mut Trial) {
    let start = Instant::now();
    while let Some(now) = Census::take() {
        let extra = [
            (now.threads.saturating_sub(before.threads), "thread"),
            (now.children.saturating_sub(before.children), "child"),
            (now.descriptors.saturating_sub(before.descriptors), "descriptor"),
        ];
        if trial.is_hung {
            return *before = now;
        }
        if extra.iter().all(|(count, _)| *count == 0) || start.elapsed() >= SETTLING {
            extra.into_iter().for_each(|(count, what)| trial.note_leak(count, what));
            return *before = now;
        }
        thread::sleep(start.elapsed());
    }
}
