use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "puzzle-1",
    "guess the order: a timer, a promise and a microtask",
    embed!("puzzle_1.rs"),
    play,
)
.examples(&[PUZZLE]);

const PUZZLE: Example = Example::new("Puzzle 1: easy", embed!("puzzle-1.js"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "In which order are the letters printed? With --step, the answer waits for a key. \
         The run is on the virtual clock, so its times are simulated and never vary.",
    );
    let run = stage.present(&PUZZLE)?;
    stage.claim(
        run.printed(&["B", "E", "C"]),
        "B and E are the script itself: a promise's executor runs at once.",
    );
    stage.claim(
        run.printed(&["C", "D", "A"]),
        "C and D share one microtask queue, which is emptied before the next task, A.",
    );
    Ok(())
}
