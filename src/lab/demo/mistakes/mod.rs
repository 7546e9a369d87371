//! The classic shutdown mistakes, each run for real beside its fix.

mod endless_drain;
mod full_sockets;
mod join_first;
mod no_drain;
mod no_wake_up;

use std::io;
use std::rc::Rc;

use super::watchdog::Verdict;
use super::{Chapter, Run, Stage};

pub(super) const CHAPTER: Chapter = Chapter {
    title: "Shutdown mistakes",
    demos: &[
        no_wake_up::DEMO,
        join_first::DEMO,
        full_sockets::DEMO,
        no_drain::DEMO,
        endless_drain::DEMO,
    ],
};

/// Runs a demo's first child, the mistake, under the watchdog.
fn run_mistake(stage: &mut Stage) -> io::Result<(Rc<Run>, Verdict)> {
    stage.show_function("mistake");
    stage.watch("the mistake", [0]).map(|(run, [verdict])| (run, verdict))
}

/// Runs its second child, the fix, under the same watchdog.
fn run_fix(stage: &mut Stage) -> io::Result<(Rc<Run>, Verdict)> {
    stage.show_function("fix");
    stage.watch("the fix", [1]).map(|(run, [verdict])| (run, verdict))
}
