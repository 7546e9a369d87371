use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "scrolling",
    "the compositor scrolls under a stuck main thread, unless a listener holds it",
    embed!("scrolling.rs"),
    play,
)
.examples(&[PASSIVE, ACTIVE]);

const PASSIVE: Example = Example::new("A passive listener", embed!("passive-wheel.html"))
    .beside(&[embed!("blocked.js")])
    .input(embed!("scrolling.input"));
const ACTIVE: Example = PASSIVE.variant("A listener that may cancel", embed!("active-wheel.html"));

const STUCK: &str = "the main thread is stuck";
const FREE: &str = "it is free again, and sees scrollY 0";

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A renderer has a thread for scrolling, the compositor, which runs no script. The wheel \
         turns three times while the main thread is in one long task.",
    );
    let run = stage.present_with_command(&PASSIVE)?;
    stage.claim(
        run.printed(&[STUCK, "scrolls the page to 100", "scrolls the page to 300", FREE]),
        "The compositor scrolled at each turn, and the script knew nothing of it.",
    );
    stage.claim(
        run.printed(&[FREE, "wheel by 100", "wheel by 200", "scroll to 300"]),
        "The main thread heard afterwards. The turns that had piled up came as one event.",
    );

    stage.say("A listener that is not passive may call preventDefault(), so it must be asked.");
    let run = stage.present_with_command(&ACTIVE)?;
    stage.claim(
        run.printed(&[STUCK, "waits for the main thread", FREE, "wheel by", "follows the main"])
            && run.mentions("the page is at 300")
            && !run.mentions("scrolls the page"),
        "The page stood still until the long task was over, although the listener cancels nothing.",
    );
    Ok(())
}
