use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::run::Host;

pub(super) const DEMO: Demo = Demo::new(
    "timeout-immediate",
    "setTimeout against setImmediate",
    embed!("timeout_immediate.rs"),
    play,
)
.examples(&[QUICK, SLOW, IN_POLL]);

const QUICK: Example =
    Example::new("setTimeout against setImmediate", embed!("race-quick.cjs")).on(Host::Node);
const SLOW: Example =
    Example::new("The same race, 3 ms slower", embed!("race-slow.cjs")).on(Host::Node);
const IN_POLL: Example =
    Example::new("The same pair in an I/O callback", embed!("race-in-poll.cjs")).on(Host::Node);

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "On Node, a timeout of 0 means 1 ms. The loop starts with the timers phase, so it all \
         depends on whether that millisecond has passed by then.",
    );
    let run = stage.present(&QUICK)?;
    stage.claim(
        run.printed(&["immediate", "timeout"]),
        "This time it had not, so the loop went on to check.",
    );

    let run = stage.present(&SLOW)?;
    stage.claim(
        run.printed(&["timeout", "immediate"]),
        "A little more work, and the order flips. On a real clock, a busy machine is enough.",
    );

    stage.say("Now start the slow version from an I/O callback.");
    let run = stage.present(&IN_POLL)?;
    stage.claim(
        run.printed(&["immediate", "timeout"]),
        "The timer was overdue and still lost. Check comes straight after poll, so here there is \
         no race.",
    );
    Ok(())
}
