use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::view::units::duration;

pub(super) const DEMO: Demo = Demo::new(
    "long-task",
    "a long task delays a click; the same work in a worker does not",
    embed!("long_task.rs"),
    play,
)
.examples(&[ON_MAIN, IN_WORKER]);

const ON_MAIN: Example = Example::new("A long task delays a click", embed!("long-task.html"))
    .input(embed!("long-task.input"));
const IN_WORKER: Example =
    Example::new("The same work in a worker", embed!("long-task-worker.html"))
        .input(embed!("long-task-worker.input"));

fn play(stage: &mut Stage) -> Played {
    stage.say("One click starts 400 ms of work. A second comes 100 ms later.");
    let run = stage.present(&ON_MAIN)?;
    stage.claim(
        run.printed(&["work done", "click handled"]),
        format!(
            "Input has the highest priority, but that only picks the next task. The click sat in \
             the queue for {}, until the work was done.",
            duration(run.wait_of("click handled"))
        ),
    );

    stage.say("A worker is another thread, with a loop of its own. Give it the same function.");
    let run = stage.present(&IN_WORKER)?;
    stage.claim(
        run.printed(&["click handled", "work done"]),
        format!(
            "The main thread was free, so the click waited {}. The result came later, as a task.",
            duration(run.wait_of("click handled"))
        ),
    );
    Ok(())
}
