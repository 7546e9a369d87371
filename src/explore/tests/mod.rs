//! Checks the hosts' questions against random schedules, which share none of their rules: what a random schedule gives, a search must list.

mod agreement;
mod programs;
mod skipped_frames;

use std::num::NonZero;
use std::ops::Range;
use std::time::Duration;

use super::runner::Run;
use super::{Bounds, Exploration, Runner, Search};
use crate::renderer::Options;
use crate::run::Host;

/// A search that needs more is given up, whatever the machine's speed.
const MOST_SCHEDULES: usize = 150;

const NO_HURRY: Duration = Duration::from_secs(600);

/// `None` if the search needs more than `most` schedules.
fn explore(options: &Options, most: usize) -> Option<Exploration> {
    let search = Search { budget: NO_HURRY, jobs: NonZero::<usize>::MIN, ..Search::default() };
    let mut exploration = search.run(options, |it| it.schedules + it.waiting <= most).unwrap();
    // The programs have no site, so their requests are refused. That is no fault of the search.
    exploration.unsupported.clear();
    (exploration.progress.waiting == 0).then_some(exploration)
}

/// The programs that an ignored test takes.
fn wanted_seeds() -> Range<u64> {
    let seeds = std::env::var("SEEDS").unwrap_or_else(|_| "0..1000".to_owned());
    let (from, to) = seeds.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

/// What is wrong with the search of this program, if anything. `None` if the search is too long to judge.
fn audit(options: &Options, random_runs: u64) -> Option<Result<(), String>> {
    let exploration = explore(options, MOST_SCHEDULES)?;
    let runner = Runner::new(options, Bounds::default(), NO_HURRY);
    let mut runs = (0..random_runs).map(|seed| runner.run_at_random(u64::MAX - seed).unwrap());
    let is_listed =
        |run: &Run| exploration.outcomes.iter().any(|it| it.effects == run.ending.effects);
    Some(match runs.find(|run| !is_listed(run) || run.disagreement.is_some()) {
        Some(Run { disagreement: Some(how), choices, .. }) => Err(format!("{how}, in {choices:?}")),
        Some(run) => Err(format!("it lacks {:?}, from {:?}", run.ending.effects, run.choices)),
        None if exploration.is_complete() => Ok(()),
        None => Err(exploration.verdict()),
    })
}

/// Returns how many programs were judged.
fn audit_all(seeds: Range<u64>, random_runs: u64) -> usize {
    let (mut judged, mut faults) = (0, 0);
    for seed in seeds {
        let host = [Host::Browser, Host::Node, Host::Browser, Host::Node10][seed as usize % 4];
        let options = programs::generate(host, seed);
        let Some(result) = audit(&options, random_runs) else { continue };
        judged += 1;
        println!("seed {seed} on {host}: {}", result.as_ref().err().map_or("fine", String::as_str));
        if result.is_err() {
            faults += 1;
            println!("{:?}\n{}", options.input, options.program.source);
        }
    }
    assert_eq!(faults, 0, "of {judged} programs");
    judged
}

#[test]
fn a_complete_search_lists_what_random_schedules_give() {
    assert!(audit_all(0..12, 30) >= 6);
}

#[test]
#[ignore = "takes minutes; SEEDS=FROM..TO picks the programs"]
fn so_it_does_for_many_more_programs() {
    println!("{} programs", audit_all(wanted_seeds(), 150));
}
