use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "puzzle-3",
    "guess the order: promises that resolve to promises",
    embed!("puzzle_3.rs"),
    play,
)
.examples(&[PUZZLE]);

const PUZZLE: Example = Example::new("Puzzle 3: hard", embed!("puzzle-3.js"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Here you must count microtasks. The chain F, G, H is a ruler: it prints one letter in \
         each round of the microtask queue. Where do the others fall?",
    );
    let run = stage.present(&PUZZLE)?;
    stage.claim(
        run.printed(&["F", "E", "G"]),
        "Awaiting a settled promise takes one round, so E is in the second.",
    );
    stage.claim(
        run.printed(&["G", "D", "H"]),
        "Returning a promise takes two: one to call its then, and one to hear back. So D is in \
         the third, although it was started before E.",
    );
    stage.claim(
        run.printed(&["H", "A", "C", "B"]),
        "A reaction is queued when its promise settles, not when then is called. C waited for the \
         timer that opened the gate, and still beat the next timer.",
    );
    Ok(())
}
