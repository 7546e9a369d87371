//! What a comparison shows, in words.

use std::collections::BTreeMap;

use super::{Comparison, Run};
use crate::explore::{Difference, name_unsupported};

impl Comparison {
    /// Where the hosts differ, in a few lines. If a run met something unsupported, that comes first.
    pub fn verdict(&self) -> String {
        let mut lines = name_unsupported("Not a true comparison", &self.unsupported());
        if self.runs.iter().all(|run| run.outcome.code != 0 && !run.is_cut_short()) {
            lines.push("The script fails on every host.".to_owned());
        }
        let first = self.first_difference();
        lines.push(match first {
            Some(first) => format!("The first difference is on line {}.", first + 1),
            None if self.runs.iter().any(Run::is_cut_short) => {
                "The hosts print the same lines, as far as each got.".to_owned()
            }
            None if self.pairs().all(|(left, right)| left.effects == right.effects) => {
                "The hosts print the same lines.".to_owned()
            }
            None => "The hosts print the same lines, but their outcomes differ.".to_owned(),
        });
        for (left, right) in self.pairs() {
            let is_whole = !left.is_cut_short() && !right.is_cut_short();
            let relation = match left.first_difference(right) {
                None if is_whole && left.effects != right.effects => {
                    format!("differ in: {}", left.parts_unlike(right).join(", "))
                }
                None if first.is_none() => continue,
                None if is_whole => "agree".to_owned(),
                None => "agree as far as both got".to_owned(),
                Some(own) if Some(own) > first => format!("first differ on line {}", own + 1),
                Some(_) => continue,
            };
            lines.push(format!("{} and {} {relation}.", left.host, right.host));
        }
        lines.join("\n")
    }

    /// Each thing once, with the hosts that met it.
    fn unsupported(&self) -> Vec<String> {
        let mut hosts = BTreeMap::<_, Vec<_>>::new();
        for run in &self.runs {
            for what in &run.outcome.unsupported {
                hosts.entry(what).or_default().push(run.host.to_string());
            }
        }
        hosts.into_iter().map(|(what, hosts)| format!("{what} ({})", hosts.join(", "))).collect()
    }
}

impl Run {
    /// How its stderr, its files and its page differ from those of `base`.
    pub fn differences_from(&self, base: &Self) -> Vec<Difference> {
        self.effects.differences_from(&base.effects)
    }

    /// What differs between two runs that print the same lines.
    fn parts_unlike(&self, other: &Self) -> Vec<String> {
        let mut parts = Vec::from_iter(
            (self.outcome.code != other.outcome.code).then(|| "exit code".to_owned()),
        );
        parts.extend(other.differences_from(self).into_iter().map(|difference| difference.part));
        if parts.is_empty() {
            parts.push("bytes of stdout, such as line ends".to_owned());
        }
        parts
    }
}
