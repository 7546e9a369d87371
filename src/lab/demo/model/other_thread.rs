use std::thread;

use crate::event_loop::{Kind, Spec};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};
use crate::view::units::duration;

pub(super) const DEMO: Demo =
    Demo::new("other-thread", "a queue fed by another thread", embed!("other_thread.rs"), play);

fn feed_the_loop(probe: &Probe) {
    let event_loop = probe.event_loop().build();
    let queue = event_loop.handle();
    thread::scope(|scope| {
        probe.spawn(scope, "mouse", || {
            for click in 1..=3 {
                work_for(50);
                probe.task("post", || {
                    probe.log(format!("posts click {click}"));
                    let probe = probe.clone();
                    // Locks the queue, appends the task, and wakes the loop if it sleeps.
                    let _ = queue.post_with(Spec::new(Kind::Input), move |_| {
                        probe.log(format!("handles click {click}"));
                        work_for(10);
                    });
                });
            }
            let _ = queue.post(|cx| cx.quit());
        });
        // Sleeps whenever the queue is empty.
        event_loop.run();
    });
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Let a second thread post to the queue. The queue now needs a lock, and an empty queue no \
         longer means the end: the loop sleeps until a post wakes it.",
    );
    stage.show_function("feed_the_loop");
    let run = stage.run_rust("two threads, one queue", |probe| {
        feed_the_loop(probe);
        Ok(())
    })?;
    let clicks = ["handles click 1", "handles click 2", "handles click 3"];
    let crossed = |click: &&str| run.task_of(click).is_some_and(|task| task.origin != task.thread);
    let longest = clicks.iter().map(|click| run.wait_of(click)).max().unwrap_or_default();
    stage.claim(
        run.printed(&clicks) && clicks.iter().all(crossed),
        format!(
            "Each click was posted on one thread and handled on the other, in order. The longest \
             wait in the queue was {}.",
            duration(longest)
        ),
    );
    stage.say("Threads share memory, so they can share a queue. Processes cannot.");
    Ok(())
}
