use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use super::{run_fix, run_mistake};
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo =
    Demo::new("no-wake-up", "a quit flag set without a wake-up", embed!("no_wake_up.rs"), play)
        .children(&[mistake, fix]);

type Queue = crossbeam_channel::Sender<fn()>;

fn mistake(probe: &Probe) {
    with_a_sleeping_loop(probe, |quit, _queue| {
        probe.log("sets the quit flag");
        quit.store(true, SeqCst);
    });
}

fn fix(probe: &Probe) {
    with_a_sleeping_loop(probe, |quit, queue| {
        probe.log("sets the quit flag, then wakes the loop");
        quit.store(true, SeqCst);
        let _ = queue.send(|| {});
    });
}

/// Starts a loop, calls `stop` once that has found nothing to do, and joins it.
fn with_a_sleeping_loop(probe: &Probe, stop: impl FnOnce(&AtomicBool, &Queue)) {
    let quit = AtomicBool::new(false);
    let (queue, tasks) = crossbeam_channel::unbounded::<fn()>();
    let (idle, is_idle) = crossbeam_channel::unbounded();
    thread::scope(|scope| {
        let thread = probe.spawn(scope, "loop", || {
            while !quit.load(SeqCst) {
                probe.log("sees no quit flag, and goes to sleep");
                let _ = idle.send(());
                probe.blocking("sleep", || tasks.recv()).into_iter().for_each(|task| task());
            }
            probe.log("sees the quit flag");
        });
        let _ = is_idle.recv();
        stop(&quit, &queue);
        let _ = probe.blocking("join", || thread.join());
    });
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "An idle loop sleeps until a task comes. To stop it, we set its quit flag and join its \
         thread. This runs in a child process, under a watchdog. In the timelines, O is a \
         thread that is blocked in a call.",
    );
    let (run, verdict) = run_mistake(stage)?;
    stage.claim(
        verdict.hung && !run.printed(&["sees the quit flag"]),
        "The loop never saw the flag: a sleeping thread looks at nothing.",
    );

    stage.say("The fix: set the flag, and then wake the loop. Handle::quit does both.");
    let (run, verdict) = run_fix(stage)?;
    stage.claim(
        verdict.is_clean() && run.printed(&["sees the quit flag"]),
        "The loop woke, saw the flag and ended.",
    );
    Ok(())
}
