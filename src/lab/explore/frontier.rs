//! What a search knows: the outcomes so far, and the schedules that are left, fewest deviations first.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::runner::{Ending, Job, Trial};
use super::walk::{Aim, Branch, Key, Reach};
use super::{Progress, Reads};
use crate::event_loop::chooser::Choices;

/// How often one branch is worked out anew, from a run that came near it.
const MOST_ATTEMPTS: u8 = 4;

/// No more choices than this wait in memory, and no more bytes of output are kept.
const MOST_WAITING_CHOICES: usize = 4 << 20;
const MOST_KEPT_BYTES: usize = 64 << 20;

pub(super) struct Found {
    pub ending: Ending,
    pub choices: Choices,
    pub causes: Option<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Frontier {
    /// By how many answers differ from the usual run's.
    waiting: BTreeMap<usize, VecDeque<Branch>>,
    waiting_choices: usize,
    unexplained: VecDeque<usize>,
    /// The depth of every branch that has been queued or passed through.
    known: FxHashMap<Key, usize>,
    histories: FxHashSet<Key>,
    attempts: FxHashMap<Key, u8>,
    /// The branches that no run could be steered to.
    missed: FxHashSet<Key>,
    /// Some run, or some of its branches, had to be left out.
    pub has_gaps: bool,

    pub found: Vec<Found>,
    numbers: HashMap<(String, i32), usize>,
    kept_bytes: usize,
    pub reads: Reads,
    pub schedules: usize,
}

fn key_of(aim: Aim) -> Key {
    match aim {
        Aim::Usual => 0,
        Aim::Answers { key, .. } | Aim::LateClock(key) => key,
    }
}

impl Frontier {
    pub fn new() -> Self {
        let mut frontier = Self::default();
        frontier.add(Branch::default(), 0);
        frontier
    }

    pub fn next_explanation(&mut self) -> Option<Job> {
        self.unexplained
            .pop_front()
            .map(|index| Job::Explain(index, self.found[index].choices.clone()))
    }

    pub fn next_schedule(&mut self) -> Option<Job> {
        let mut shallowest = self.waiting.first_entry()?;
        let branch = shallowest.get_mut().pop_front()?;
        if shallowest.get().is_empty() {
            shallowest.remove();
        }
        self.waiting_choices -= branch.choices.len();
        Some(Job::Try(branch))
    }

    /// Takes back a job that was never begun.
    pub fn put_back(&mut self, job: Job) {
        match job {
            Job::Try(branch) => self.queue(self.depth(branch.aim), branch),
            Job::Explain(index, _) => self.unexplained.push_back(index),
        }
    }

    pub fn record(&mut self, Branch { choices, aim }: Branch, trial: Trial) {
        let Trial { ending, branches, taken, history, reach, is_whole, reads } = trial;
        let (key, depth) = (key_of(aim), self.depth(aim));
        self.has_gaps |= !is_whole;
        self.reads = self.reads.with(reads);
        // A late clock that changes nothing leads nowhere new.
        if !self.note_ending(choices, ending) && matches!(aim, Aim::LateClock(_)) {
            return;
        }
        let is_new = self.histories.insert(history);
        match reach {
            Reach::Hit => {}
            Reach::Elsewhere if is_new => {}
            Reach::Near
                if *self.attempts.entry(key).and_modify(|n| *n += 1).or_insert(1)
                    < MOST_ATTEMPTS =>
            {
                self.known.remove(&key);
            }
            Reach::Elsewhere | Reach::Near | Reach::Lost => _ = self.missed.insert(key),
        }
        for key in taken {
            self.known.entry(key).or_insert(depth);
            self.missed.remove(&key);
        }
        branches.into_iter().for_each(|branch| self.add(branch, depth + 1));
    }

    /// Counts a run. Returns whether its outcome is new.
    pub fn note_ending(&mut self, choices: Choices, ending: Ending) -> bool {
        self.schedules += 1;
        let outcome = (ending.stdout.clone(), ending.exit);
        if self.numbers.contains_key(&outcome) {
            return false;
        }
        self.kept_bytes += ending.stdout.len() + ending.complaints.len();
        self.numbers.insert(outcome, self.found.len());
        let causes = choices.is_empty().then(Vec::new);
        self.unexplained
            .extend((causes.is_none() && !ending.is_timeout).then_some(self.found.len()));
        self.found.push(Found { ending, choices, causes });
        true
    }

    pub fn is_full(&self) -> bool {
        self.kept_bytes > MOST_KEPT_BYTES
    }

    pub fn missed(&self) -> usize {
        self.missed.len()
    }

    /// `under_way` are the aims of the schedules that are running.
    pub fn progress(&self, under_way: impl Iterator<Item = Aim>) -> Progress {
        let running: Vec<_> = under_way.map(|aim| self.depth(aim)).collect();
        Progress {
            schedules: self.schedules,
            waiting: self.waiting.values().map(VecDeque::len).sum::<usize>() + running.len(),
            outcomes: self.found.len(),
            depth: self.waiting.keys().copied().take(1).chain(running).min(),
        }
    }

    fn depth(&self, aim: Aim) -> usize {
        self.known.get(&key_of(aim)).copied().unwrap_or_default()
    }

    fn add(&mut self, branch: Branch, depth: usize) {
        let key = key_of(branch.aim);
        if self.waiting_choices > MOST_WAITING_CHOICES {
            self.has_gaps = true;
        } else if let Entry::Vacant(unknown) = self.known.entry(key) {
            unknown.insert(depth);
            self.queue(depth, branch);
        }
    }

    fn queue(&mut self, depth: usize, branch: Branch) {
        self.waiting_choices += branch.choices.len();
        self.waiting.entry(depth).or_default().push_back(branch);
    }
}
