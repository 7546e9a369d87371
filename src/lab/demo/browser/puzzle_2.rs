use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "puzzle-2",
    "guess the order: await, and microtasks between timers",
    embed!("puzzle_2.rs"),
    play,
)
.examples(&[PUZZLE]);

const PUZZLE: Example = Example::new("Puzzle 2: harder", embed!("puzzle-2.js"));

fn play(stage: &mut Stage) -> Played {
    stage.say("Now tasks queue microtasks, and microtasks queue tasks. What is the order?");
    let run = stage.present(&PUZZLE)?;
    stage.claim(
        run.printed(&["A", "H", "B", "G", "E"]),
        "An async function runs at once up to its first await (A). The rest (B) is a microtask, \
         and so is what waits for its end (G).",
    );
    stage.claim(
        run.printed(&["E", "D", "F"]),
        "Microtasks run after every task, so D comes between two timers that were both ready.",
    );
    stage.claim(run.printed(&["F", "C"]), "C's timer was set last, so it was last in line.");
    Ok(())
}
