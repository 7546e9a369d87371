//! Holds the counts that a trial's threads made against each other, and against the policy.

use std::ops::AddAssign;
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::Fault;
use super::stage::Stage;
use crate::event_loop::{Ending, Halt, Report, Shutdown, ShutdownPolicy, Time};
use crate::ipc::{Departure, LinkReport};

/// The ledger of the messages to a loop. In a sound run, `sent` is the sum of the other four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Counted by each sender, in its own thread or process.
    pub sent: u64,
    /// Counted by the tasks as they begin.
    pub ran: u64,
    /// Counted by the loop as it drops them.
    pub dropped: u64,
    /// Counted by whoever got them back.
    pub refused: u64,
    /// Those that a killed peer had counted as sent, and the IO thread never read.
    pub died_with_peer: u64,
}

impl Counts {
    /// How many fates were counted.
    pub fn fates(&self) -> u64 {
        self.ran + self.dropped + self.refused + self.died_with_peer
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.sent += more.sent;
        self.ran += more.ran;
        self.dropped += more.dropped;
        self.refused += more.refused;
        self.died_with_peer += more.died_with_peer;
    }
}

/// How long after the quit each step was reached. Zero for one that came before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct WayOut {
    pub last_tasks_began: Duration,
    pub last_tasks_ended: Duration,
    pub main_joined: Duration,
    pub poster_ended: Duration,
    pub peer_gone: Duration,
    pub io_joined: Duration,
    pub all_joined: Duration,
}

/// What came of one trial.
#[derive(Default)]
pub(super) struct Trial {
    pub counts: Counts,
    pub is_hung: bool,
    pub leaked: u64,
    /// From the quit until every thread is joined.
    pub latency: Option<Duration>,
    /// Only a trial of one loop has this.
    pub way_out: Option<WayOut>,
    /// Empty if it was sound.
    pub problems: Vec<String>,
}

impl Trial {
    pub fn hung(awaited: &str) -> Self {
        let problems = vec![format!("hung, waiting for {awaited}")];
        Self { is_hung: true, problems, ..Self::default() }
    }

    pub fn note_leak(&mut self, count: usize, what: &str) {
        self.leaked += count as u64;
        self.require(count == 0, || format!("leaked: {what} ({count})"));
    }

    pub fn require(&mut self, holds: bool, otherwise: impl FnOnce() -> String) {
        self.problems.extend((!holds).then(otherwise));
    }
}

/// What is known once every thread has been joined.
pub(super) struct Evidence<'a> {
    pub stage: &'a Stage,
    pub report: Report,
    pub link: LinkReport,
    pub main_joined: Time,
    pub io_joined: Time,
    pub all_joined: Time,
}

impl Evidence<'_> {
    pub fn audit(&self, shutdown: Shutdown) -> Trial {
        let (counters, ledger) = (&self.stage.counters, self.report.ledger);
        let counts = Counts {
            sent: counters.posted.get() + self.link.sent,
            ran: counters.ran.get(),
            dropped: ledger.dropped,
            refused: counters.handed_back.get() + ledger.refused + self.link.refused,
            died_with_peer: self.link.died_with_peer,
        };
        let way_out = self.way_out();
        let mut trial = Trial {
            counts,
            latency: Some(way_out.all_joined),
            way_out: Some(way_out),
            ..Trial::default()
        };
        trial.require(counts.sent == counts.fates(), || {
            format!("{} messages were sent, and {} met a fate", counts.sent, counts.fates())
        });
        trial.require(counts.ran == ledger.ran, || {
            format!("{} tasks ran, and the loop counted {}", counts.ran, ledger.ran)
        });
        self.check_endings(&mut trial);
        self.check_policy(
            shutdown.policy,
            way_out.last_tasks_ended < shutdown.deadline,
            &mut trial,
        );
        trial
    }

    fn check_endings(&self, trial: &mut Trial) {
        let (fault, ending) = (self.stage.scenario.fault, &self.report.ending);
        let is_expected = matches!(
            (ending, fault),
            (Ending::Quit, _)
                | (Ending::Halted(Halt::Stuck), Fault::StuckTask)
                | (Ending::Panicked(_), Fault::Panic)
        );
        trial.require(is_expected, || format!("the loop ended as {ending:?}"));
        match &self.link.departure {
            _ if matches!(fault, Fault::DeafPeer | Fault::KilledPeer) => {}
            Some(Departure::Finished) => trial.require(self.link.died_with_peer == 0, || {
                format!("{} messages of a sound peer never arrived", self.link.died_with_peer)
            }),
            Some(death) => trial.problems.push(format!("the peer {death}")),
            None => trial.problems.push("the peer never ended".into()),
        }
    }

    fn check_policy(&self, policy: ShutdownPolicy, had_time_left: bool, trial: &mut Trial) {
        let (counters, Report { ending, ledger, .. }) = (&self.stage.counters, &self.report);
        trial.require(counters.accepted_late.get() == 0, || {
            "a post was accepted after the quit".into()
        });
        let all_blockers_ran = counters.blockers_ran.get() == counters.blockers_accepted.get();
        let is_halted = matches!(ending, Ending::Halted(_));
        trial.require(all_blockers_ran || is_halted, || {
            "a task that blocks shutdown did not run".into()
        });
        match policy {
            // One task may have been picked just before the flag went up.
            ShutdownPolicy::Immediate => trial.require(counters.ran_late.get() <= 1, || {
                format!("{} tasks began after an immediate quit", counters.ran_late.get())
            }),
            ShutdownPolicy::Drain => trial
                .require(ledger.dropped == 0 || *ending != Ending::Quit || !had_time_left, || {
                    format!("a drain dropped {} tasks before its deadline", ledger.dropped)
                }),
        }
    }

    fn way_out(&self) -> WayOut {
        let moments = &self.stage.moments;
        let quit = moments.quit.get().copied().unwrap_or_default();
        let since_quit = |moment: &OnceLock<Time>| moment.get().map(|&time| time - quit);
        let last_tasks_ended = since_quit(&moments.last_tasks_ended).unwrap_or_default();
        WayOut {
            last_tasks_began: since_quit(&moments.last_tasks_began).unwrap_or(last_tasks_ended),
            last_tasks_ended,
            main_joined: self.main_joined - quit,
            poster_ended: since_quit(&moments.poster_ended).unwrap_or_default(),
            peer_gone: since_quit(&moments.peer_gone).unwrap_or_default(),
            io_joined: self.io_joined - quit,
            all_joined: self.all_joined - quit,
        }
    }
}
