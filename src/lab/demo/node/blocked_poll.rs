use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::run::Host;
use crate::view::units::duration;

pub(super) const DEMO: Demo = Demo::new(
    "blocked-poll",
    "a slow I/O callback makes a timer late",
    embed!("blocked_poll.rs"),
    play,
)
.examples(&[SCRIPT]);

const SCRIPT: Example =
    Example::new("A blocked poll phase", embed!("blocked-poll.cjs")).on(Host::Node);

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Poll sleeps no longer than until the next timer. But once it runs a callback, the loop \
         cannot reach the timers phase until that returns.",
    );
    let run = stage.present(&SCRIPT)?;
    let phase = run.task_of("the file callback").and_then(|task| task.phase.as_deref());
    stage.claim(
        phase == Some("poll") && run.printed(&["the file callback ends", "the 100 ms timer"]),
        format!(
            "The timer fell due while the loop was held in poll, and ran {} late.",
            duration(run.wait_of("the 100 ms timer"))
        ),
    );
    Ok(())
}
