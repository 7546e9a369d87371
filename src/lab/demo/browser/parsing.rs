use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "parsing",
    "the parser meets a script, which queues two microtasks",
    embed!("parsing.rs"),
    play,
)
.examples(&[PAGE]);

const PAGE: Example =
    Example::new("The parser meets a script", embed!("parsing.html")).in_real_time();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Parsing HTML is a task too. At a script, the parser stops and runs it. This one queues \
         a microtask with a promise, and another by removing a node that is being observed.",
    );
    let run = stage.present(&PAGE)?;
    stage.claim(
        run.printed(&["script:", "promise: #below is not", "observer: #below is not"]),
        "Both microtasks ran after the script, in the order in which they were queued, and before \
         the parser went on: neither could see #below.",
    );
    stage.claim(
        run.printed(&["observer:", "next script: #below is there"]),
        "Only then did the parser build the rest, which the next script could see.",
    );
    Ok(())
}
