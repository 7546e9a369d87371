//! The distinct outcomes that a search has seen.

use std::collections::{BTreeSet, HashMap};

use super::runner::{Ending, Run};
use super::{Effects, Outcome, Reads, Token};
use crate::event_loop::chooser::Choices;
use crate::renderer::Options;

/// No more bytes of output than this are kept.
const MOST_KEPT_BYTES: usize = 64 << 20;

pub(super) struct Found {
    pub ending: Ending,
    pub choices: Choices,
    pub causes: Option<Vec<String>>,
    /// The search itself has come to it, and not only a random schedule.
    is_foreseen: bool,
}

#[derive(Default)]
pub(super) struct Outcomes {
    /// In the order of their finding.
    pub found: Vec<Found>,
    numbers: HashMap<Effects, usize>,
    kept_bytes: usize,
    pub reads: Reads,
    pub unsupported: BTreeSet<String>,
    pub disagreement: Option<String>,
}

impl Outcomes {
    pub fn add(&mut self, run: Run, is_foreseen: bool) {
        let Run { ending, choices, reads, disagreement } = run;
        self.disagreement = self.disagreement.take().or(disagreement);
        self.reads = self.reads.with(reads);
        self.unsupported.extend(ending.unsupported.iter().cloned());
        let number = *self.numbers.entry(ending.effects.clone()).or_insert(self.found.len());
        if let Some(known) = self.found.get_mut(number) {
            known.is_foreseen |= is_foreseen;
            return;
        }
        self.kept_bytes += ending.effects.size();
        let causes = choices.is_empty().then(Vec::new);
        self.found.push(Found { ending, choices, causes, is_foreseen });
    }

    pub fn is_full(&self) -> bool {
        self.kept_bytes > MOST_KEPT_BYTES
    }

    pub fn unforeseen(&self) -> usize {
        self.found.iter().filter(|found| !found.is_foreseen).count()
    }

    /// The usual one first, then those that fail, and among equals those with the fewest causes.
    pub fn into_outcomes(self, usual: &Token, options: &Options) -> Vec<Outcome> {
        let outcome = |Found { ending, choices, causes, .. }| {
            let token = usual.for_outcome(choices, &ending, options);
            let Ending { stdout, effects, complaints: stderr, .. } = ending;
            Outcome { stdout, exit: effects.exit, stderr, causes, token, effects }
        };
        let mut outcomes: Vec<_> = self.found.into_iter().map(outcome).collect();
        if let Some((_, others)) = outcomes.split_first_mut() {
            others.sort_by_cached_key(|it| {
                (
                    it.exit == 0,
                    it.causes.as_ref().map_or(usize::MAX, Vec::len),
                    it.stdout.clone(),
                    it.exit,
                )
            });
        }
        outcomes
    }
}
