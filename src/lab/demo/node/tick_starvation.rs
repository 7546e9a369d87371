use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::run::Host;
use crate::view::units::duration;

pub(super) const DEMO: Demo = Demo::new(
    "tick-starvation",
    "process.nextTick starves the loop",
    embed!("tick_starvation.rs"),
    play,
)
.examples(&[SCRIPT]);

const SCRIPT: Example =
    Example::new("nextTick starvation", embed!("tick-starvation.cjs")).on(Host::Node);

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Despite its name, nextTick does not wait for the loop's next turn: the tick queue is \
         emptied first. Here 200 ms of work is cut into ticks, and then into immediates.",
    );
    let run = stage.present(&SCRIPT)?;
    stage.claim(
        run.printed(&["ticks done", "the 10 ms timer", "immediates begin"]),
        format!(
            "While ticks queued ticks, the loop stood still, and the timer ran {} late.",
            duration(run.wait_of("the 10 ms timer"))
        ),
    );
    stage.claim(
        run.printed(&["immediates begin", "the 10 ms timer", "immediates done"]),
        "An immediate that queues an immediate lets the loop turn, so the timer got in.",
    );
    Ok(())
}
