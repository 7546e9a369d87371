use super::{run_fix, run_mistake};
use crate::event_loop::{LoopThread, Report};
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "join-first",
    "joining a thread before closing its queue",
    embed!("join_first.rs"),
    play,
)
.children(&[mistake, fix]);

fn mistake(probe: &Probe) {
    let worker = start_worker(probe);
    let queue = worker.handle().clone();
    probe.log("joins the worker");
    probe.blocking("join", || worker.join());
    probe.log("closes its queue");
    queue.quit();
}

fn fix(probe: &Probe) {
    let worker = start_worker(probe);
    probe.log("closes the worker's queue");
    worker.handle().quit();
    probe.log("joins the worker");
    probe.blocking("join", || worker.join());
    probe.log("the worker has ended");
}

/// A loop that waits for tasks until its queue is closed.
fn start_worker(probe: &Probe) -> LoopThread<Report> {
    let worker = probe.event_loop().name("worker").spawn(1 << 20, |event_loop| event_loop.run());
    worker.expect("the system refused a thread")
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A worker runs until its queue is closed. It seems polite to let it finish first, and to \
         close the queue afterwards.",
    );
    let (run, verdict) = run_mistake(stage)?;
    stage.claim(
        verdict.hung && !run.printed(&["closes its queue"]),
        "The close was never reached. The owner waited for the worker, and the worker for the \
         close.",
    );

    stage.say("The fix: close first, join last.");
    let (run, verdict) = run_fix(stage)?;
    stage.claim(
        verdict.is_clean() && run.printed(&["the worker has ended"]),
        "The same two calls, in the other order, ended the worker.",
    );
    Ok(())
}
