use std::time::Duration;

use super::{run_fix, run_mistake};
use crate::event_loop::{Shutdown, ShutdownPolicy, Spec};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo =
    Demo::new("no-drain", "exit without draining the queue", embed!("no_drain.rs"), play)
        .children(&[mistake, fix]);

fn mistake(probe: &Probe) {
    let policy = ShutdownPolicy::Immediate;
    save_and_quit(probe, Shutdown { policy, ..Shutdown::default() });
}

fn fix(probe: &Probe) {
    let (policy, deadline) = (ShutdownPolicy::Drain, Duration::from_secs(10));
    save_and_quit(probe, Shutdown { policy, deadline, ..Shutdown::default() });
}

/// Accepts five drafts to save. The quit comes while the second is being saved.
fn save_and_quit(probe: &Probe, shutdown: Shutdown) {
    let event_loop = probe.event_loop().shutdown(shutdown).build();
    for draft in 1..=5 {
        let probe = probe.clone();
        event_loop.context().post(Spec::default().label("save"), move |cx| {
            if draft == 2 {
                probe.log("the user quits");
                cx.quit();
            }
            work_for(10);
            probe.log(format!("saved draft {draft}"));
        });
    }
    probe.log("accepted 5 drafts");
    probe.run(event_loop);
    probe.log("exits");
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Not every bad shutdown hangs. This program accepts five drafts to save, and exits as \
         soon as it sees the quit flag. The watchdog compares what was posted with what ran.",
    );
    let (run, verdict) = run_mistake(stage)?;
    stage.claim(
        verdict.lost == 3 && !run.printed(&["saved draft 3"]),
        "It ended promptly, with no error, and three drafts were never saved.",
    );

    stage.say(
        "The fix: refuse new work, but run what was accepted, up to a deadline. That is \
         --shutdown drain.",
    );
    let (run, verdict) = run_fix(stage)?;
    stage.claim(
        verdict.is_clean() && run.printed(&["the user quits", "saved draft 5", "exits"]),
        "All five were saved before the exit.",
    );
    Ok(())
}
