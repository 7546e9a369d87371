use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "stack-overflow",
    "recursion fills the stack; a queue does not",
    embed!("stack_overflow.rs"),
    play,
)
.examples(&[SCRIPT]);

const SCRIPT: Example = Example::new("A stack overflow", embed!("stack-overflow.js"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Each call keeps a frame on the stack until it returns, and the stack has a fixed size. \
         A queued callback starts on an empty stack.",
    );
    let run = stage.present(&SCRIPT)?;
    stage.claim(
        run.printed(&["RangeError after"]),
        "dive never returned, so the stack filled up. How deep it gets depends on the engine.",
    );
    stage.claim(
        run.printed(&["no error after"]),
        "hop went further, because each call returned before the next began.",
    );
    Ok(())
}
