//! The schedules that are left to try, fewest deviations first.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Expansion;
use crate::event_loop::chooser::{Choices, Setting};
use crate::timing::{Branch, Key, Steering, Target};

/// How often one branch is worked out anew, from a run that came near it.
const MOST_ATTEMPTS: u8 = 4;

/// No more choices than this wait in memory.
const MOST_WAITING_CHOICES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Frontier {
    /// By how many answers differ from the usual run's.
    waiting: BTreeMap<usize, VecDeque<Branch>>,
    /// Those that could use up the budget, and therefore wait until no other does.
    postponed: Vec<(usize, Branch)>,
    waiting_choices: usize,
    /// The depth of every branch that has been queued or passed through.
    known: FxHashMap<Key, usize>,
    /// The orders in which the readings of the clock have been probed. Many runs can end with the same one.
    probed: FxHashSet<Key>,
    attempts: FxHashMap<Key, u8>,
    /// The branches that no run could be steered to.
    missed: FxHashSet<Key>,
    /// Some run, or some of its branches, had to be left out.
    pub has_left_out: bool,
    /// So had some of the times that the script could read.
    pub has_untried_times: bool,
}

impl Frontier {
    /// Begins with the usual schedule under these `settings`.
    pub fn new(settings: Choices) -> Self {
        let mut frontier = Self::default();
        frontier.add(Branch { choices: settings, target: Target::Usual }, 0);
        frontier
    }

    pub fn pop(&mut self) -> Option<Branch> {
        let mut shallowest = self.waiting.first_entry()?;
        let branch = shallowest.get_mut().pop_front()?;
        if shallowest.get().is_empty() {
            shallowest.remove();
        }
        self.waiting_choices -= branch.choices.len();
        Some(branch)
    }

    /// Lets the postponed branches have their turn, if no other waits.
    pub fn resume(&mut self) {
        if self.waiting.is_empty() {
            for (depth, branch) in self.postponed.drain(..) {
                self.waiting.entry(depth).or_default().push_back(branch);
            }
        }
    }

    /// Takes in what a run with this target has shown.
    pub fn record(&mut self, target: Target, expansion: Expansion) {
        let Expansion { branches, taken, steering, is_whole, has_untried_times, .. } = expansion;
        let (key, depth) = (target.key(), self.depth(target));
        self.has_left_out |= !is_whole;
        self.has_untried_times |= has_untried_times;
        if steering != Steering::Hit {
            self.missed.insert(key);
        }
        // The branch is queued again if this run finds a new way to it, and counts as missed until a run has taken it.
        if steering == Steering::Near && self.may_try_again(key) {
            self.known.remove(&key);
        }
        for key in taken.into_iter().chain((steering == Steering::Hit).then_some(key)) {
            self.known.entry(key).or_insert(depth);
            self.missed.remove(&key);
        }
        let order = branches.iter().find_map(|branch| branch.target.order());
        let is_probed = order.is_some_and(|order| !self.probed.insert(order));
        let branches = branches.into_iter().filter(|it| !is_probed || it.target.order().is_none());
        branches.for_each(|branch| self.add(branch, depth + 1));
    }

    pub fn waiting(&self) -> usize {
        self.ready() + self.postponed.len()
    }

    /// How many of those can be taken now.
    pub fn ready(&self) -> usize {
        self.waiting.values().map(VecDeque::len).sum()
    }

    pub fn missed(&self) -> usize {
        self.missed.len()
    }

    /// The depth of the next branch.
    pub fn next_depth(&self) -> Option<usize> {
        self.waiting.keys().next().copied()
    }

    pub fn depth(&self, target: Target) -> usize {
        self.known.get(&target.key()).copied().unwrap_or_default()
    }

    fn may_try_again(&mut self, key: Key) -> bool {
        let attempts = self.attempts.entry(key).or_default();
        *attempts += 1;
        *attempts < MOST_ATTEMPTS
    }

    fn add(&mut self, branch: Branch, depth: usize) {
        if self.waiting_choices > MOST_WAITING_CHOICES {
            self.has_left_out = true;
        } else if let Entry::Vacant(unknown) = self.known.entry(branch.target.key()) {
            unknown.insert(depth);
            self.waiting_choices += branch.choices.len();
            if is_costly(&branch) {
                self.postponed.push((depth, branch));
            } else {
                self.waiting.entry(depth).or_default().push_back(branch);
            }
        }
    }
}

/// A sweep has many runs, and a loop that watches the clock does a hundred times the work at the highest speed.
fn is_costly(Branch { choices, target }: &Branch) -> bool {
    match target {
        Target::Sweep { .. } => true,
        Target::Probe(_) => choices.contains_key(&Setting::MeasuresQuickly.point()),
        _ => false,
    }
}
