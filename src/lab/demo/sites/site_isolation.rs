use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::view::units::duration;

pub(super) const DEMO: Demo = Demo::new(
    "site-isolation",
    "a busy iframe holds up its page, unless it is from another site",
    embed!("site_isolation.rs"),
    play,
)
.examples(&[SAME_SITE, CROSS_SITE]);

const SAME_SITE: Example = Example::new("A frame of the same site", embed!("same-site.html"))
    .beside(&[embed!("busy-frame.html")])
    .with_other_site()
    .with_processes();
const CROSS_SITE: Example = SAME_SITE.variant("A frame of another site", embed!("cross-site.html"));

const TIMER: &str = "the page's";

fn play(stage: &mut Stage) -> Played {
    stage.say("A page asks its iframe for 200 ms of work, and sets a timer of its own.");
    let run = stage.present_with_command(&SAME_SITE)?;
    stage.claim(
        run.printed(&["the frame is done", TIMER]) && !run.are_apart("the frame", TIMER),
        format!(
            "The documents of one site share a loop, so the page's timer was {} late.",
            duration(run.wait_of(TIMER))
        ),
    );

    stage.say("Now only the iframe's address changes.");
    let run = stage.present_with_command(&CROSS_SITE)?;
    stage.claim(
        run.printed(&["the frame starts", TIMER, "the frame is done"])
            && run.are_apart("the frame", TIMER),
        "The frame got a renderer of its own, and the page's timer ran in the middle of its work.",
    );
    Ok(())
}
