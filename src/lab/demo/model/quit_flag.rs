use std::thread;

use crate::event_loop::{Context, Spec};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo =
    Demo::new("quit-flag", "how a loop is told to stop", embed!("quit_flag.rs"), play);

fn run_until_quit(probe: &Probe) {
    let event_loop = probe.event_loop().build();
    for number in 1..=4 {
        let probe = probe.clone();
        event_loop.context().post(Spec::default(), move |cx| {
            probe.log(format!("task {number} begins"));
            work_for(20);
            if number == 2 {
                close_the_tab(cx, &probe);
            }
            work_for(20);
            probe.log(format!("task {number} ends"));
        });
    }
    // Looks at the quit flag after every task.
    let ledger = probe.run(event_loop).ledger;
    probe.log(format!("{} tasks ran, {} were dropped", ledger.ran, ledger.dropped));
}

/// Another thread sets the flag, while the current task is still running.
fn close_the_tab(cx: &Context, probe: &Probe) {
    let main = cx.handle();
    thread::scope(|scope| {
        probe.spawn(scope, "browser", || {
            probe.task("close the tab", || {
                probe.log("sets the quit flag");
                main.quit();
                if main.post(|_| {}).is_err() {
                    probe.log("a late post is handed back");
                }
            });
        });
    });
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A loop that sleeps when it is idle never ends by itself. So it looks at a flag after \
         each task. Here four tasks are queued, and the tab is closed in the middle of the second.",
    );
    stage.show_function("run_until_quit");
    let run = stage.run_rust("four tasks and a quit", |probe| {
        run_until_quit(probe);
        Ok(())
    })?;
    stage.claim(
        run.printed(&["sets the quit flag", "task 2 ends"]) && !run.printed(&["task 3"]),
        "The flag did not interrupt task 2, but no task began after it.",
    );
    stage.claim(
        run.printed(&["a late post", "2 tasks ran, 2 were dropped"]),
        "Every task had one fate: it ran, was dropped and counted, or was refused to its sender.",
    );
    Ok(())
}
