use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "why-microtasks",
    "three ways to report a DOM change, measured",
    embed!("why_microtasks.rs"),
    play,
)
.examples(&[PAGE]);

const PAGE: Example =
    Example::new("Why microtasks exist", embed!("why-microtasks.html")).in_real_time();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A script makes 300 changes to the DOM, and a listener wants to know. It can be told at \
         once, in a later task, or in a microtask, which runs as soon as the script is done. Cost \
         is the time spent in the listener; delay is from the last change to its last call.",
    );
    let run = stage.present(&PAGE)?;
    stage.claim(
        run.printed(&["sync: calls 300, tasks in between 0"]),
        "Told at once, the listener is prompt, but the page pays for it 300 times.",
    );
    stage.claim(
        run.printed(&["task: calls 1, tasks in between 5"]),
        "A task batches the changes into one call, but waits in line: five other tasks ran first, \
         and saw a stale title.",
    );
    stage.claim(
        run.printed(&["microtask: calls 1, tasks in between 0"]),
        "A microtask gives both: one call, before any other task.",
    );
    Ok(())
}
