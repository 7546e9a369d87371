use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "timer-this",
    "`this` in a timer's callback, with and without bind",
    embed!("timer_this.rs"),
    play,
)
.examples(&[SCRIPT]);

const SCRIPT: Example = Example::new("`this` in a timer", embed!("timer-this.js"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "`this` is set by each call, and a timer's callback is called by the loop, long after \
         the line that named it.",
    );
    let run = stage.present(&SCRIPT)?;
    stage.claim(
        run.printed(&["passed: this is [object Window]"]),
        "setTimeout was given the function alone, without the kettle, and called it on the window.",
    );
    stage.claim(
        run.printed(&["bound: this is the kettle", "wrapped: this is the kettle"]),
        "bind keeps the object with the function. So does an arrow that makes the call itself.",
    );
    Ok(())
}
