use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "hang-monitor",
    "the browser notices a renderer that does not answer input, and can kill it",
    embed!("hang_monitor.rs"),
    play,
)
.examples(&[WAITING, KILLING]);

const WAITING: Example = Example::new("The user waits", embed!("slow-click.html"))
    .input(embed!("slow-click.input"))
    .with_tabs()
    .hung_after(150)
    .with_processes();
const KILLING: Example = WAITING.variant("The user gives up", WAITING.file).killing_hung();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A stuck loop cannot report itself. So a renderer answers each input that it has handled, \
         and the browser times the answer. Chromium waits 15 s; this browser waits 150 ms.",
    );
    let run = stage.present_with_command(&WAITING)?;
    stage.claim(
        run.printed(&["the listener begins", "the renderer", "the listener returns"])
            && run.mentions("is unresponsive")
            && run.mentions("answers again"),
        "The browser called the renderer unresponsive while the listener ran, and took that back \
         when the answer came.",
    );

    stage.say("Chromium then offers to end the page. --kill-hung accepts, and the run fails.");
    let run = stage.present_with_command(&KILLING)?;
    stage.claim(
        run.printed(&["the listener begins", "the renderer"])
            && run.mentions("killed by the hang monitor")
            && !run.mentions("the listener returns"),
        "The renderer was killed in the middle of the listener.",
    );
    Ok(())
}
