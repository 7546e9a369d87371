use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::view::units::duration;

pub(super) const DEMO: Demo = Demo::new(
    "frozen-page",
    "microtasks that queue microtasks freeze a page",
    embed!("frozen_page.rs"),
    play,
)
.examples(&[PAGE]);

const PAGE: Example = Example::new("A page frozen by microtasks", embed!("frozen-page.html"))
    .input(embed!("frozen-page.input"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "The loop goes on only when the microtask queue is empty. This page cuts 300 ms of work \
         into slices, first as microtasks and then as tasks. Each time, the user clicks meanwhile.",
    );
    let run = stage.present(&PAGE)?;
    stage.claim(
        run.printed(&["microtasks done", "click handled", "tasks begin"])
            && run.printed(&["microtasks done", "frame drawn", "tasks begin"]),
        format!(
            "Slicing into microtasks gave the loop no turn. No frame was drawn until the last one, \
             and the click waited {}. An endless chain would freeze the page for good.",
            duration(run.wait_of("click handled"))
        ),
    );
    stage.claim(
        run.printed(&["tasks begin", "frame drawn", "click handled", "tasks done"]),
        "Between tasks, the frame and the click got in while the work went on.",
    );
    Ok(())
}
