use super::{run_fix, run_mistake};
use crate::event_loop::{Context, EventLoop, Shutdown, ShutdownPolicy, Spec};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Run, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "endless-drain",
    "draining a task that reposts itself",
    embed!("endless_drain.rs"),
    play,
)
.children(&[mistake, fix]);

fn mistake(probe: &Probe) {
    let mut event_loop = a_polling_loop(probe);
    probe.log("drains the queue");
    event_loop.run_until_idle();
    probe.log("closes the queue");
    event_loop.shut_down();
}

fn fix(probe: &Probe) {
    let event_loop = a_polling_loop(probe);
    probe.log("closes the queue");
    event_loop.context().quit();
    probe.log("drains the queue");
    let ledger = probe.run(event_loop).ledger;
    probe.log(format!("{} ran, {} refused", ledger.ran, ledger.refused));
}

fn a_polling_loop(probe: &Probe) -> EventLoop {
    let shutdown = Shutdown { policy: ShutdownPolicy::Drain, ..Shutdown::default() };
    let event_loop = probe.event_loop().shutdown(shutdown).build();
    poll_for_mail(event_loop.context());
    event_loop
}

fn poll_for_mail(cx: &Context) {
    cx.post(Spec::default().label("poll for mail"), |cx| {
        work_for(10);
        poll_for_mail(cx);
    });
}

fn polls(run: &Run) -> usize {
    run.story.works.iter().filter(|work| work.is_task() && work.label == "poll for mail").count()
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "So we drain: run tasks until the queue is empty, and close it then. There is only one \
         task in it, which polls for mail and posts itself again.",
    );
    let (run, verdict) = run_mistake(stage)?;
    stage.claim(
        verdict.hung && polls(&run) > 1,
        format!("The task ran {} times, and the queue was never empty.", polls(&run)),
    );

    stage
        .say("The fix: close first. What was accepted is then a fixed set, which can only shrink.");
    let (run, verdict) = run_fix(stage)?;
    stage.claim(
        verdict.is_clean() && run.printed(&["1 ran, 1 refused"]),
        "The task ran once more, and its repost was refused.",
    );
    Ok(())
}
