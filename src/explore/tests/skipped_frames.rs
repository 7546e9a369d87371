//! A search that skips the frames which no script observes lists all that a search with those frames does.

use std::ops::Range;

use super::{explore, programs, wanted_seeds};
use crate::renderer::Options;
use crate::run::Program;

/// It runs nothing, but no frame is skipped after it.
const OBSERVE_FRAMES: &str = "cancelIdleCallback(requestIdleCallback(() => {}));";

/// Returns for how many programs skipping saved schedules.
fn compare_all(seeds: Range<u64>, most_schedules: usize) -> usize {
    let mut savings = 0;
    for seed in seeds {
        let options = programs::generate_painting(seed);
        let source = &options.program.source;
        let program = Program::script(&format!("{OBSERVE_FRAMES} {source}"));
        let unreduced = explore(&Options { program, ..options.clone() }, most_schedules);
        let Some(unreduced) = unreduced else { continue };
        let reduced = explore(&options, usize::MAX).unwrap();
        for outcome in &unreduced.outcomes {
            let is_listed = reduced.outcomes.iter().any(|it| it.stdout == outcome.stdout);
            assert!(
                is_listed || !reduced.is_complete(),
                "seed {seed} lacks {outcome:?}:\n{source}"
            );
        }
        let [before, after] = [&unreduced, &reduced]
            .map(|it| (it.progress.schedules, it.outcomes.len(), it.is_complete()));
        println!(
            "seed {seed}: schedules, outcomes and completeness go from {before:?} to {after:?}"
        );
        savings += usize::from(reduced.is_complete() && after.0 < before.0);
    }
    savings
}

#[test]
fn skipping_frames_loses_no_outcome() {
    assert!(compare_all(16..21, 60) >= 2);
}

#[test]
#[ignore = "takes minutes; SEEDS=FROM..TO picks the programs"]
fn nor_does_it_for_many_more_pages() {
    compare_all(wanted_seeds(), 600);
}
