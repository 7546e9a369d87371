use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "crash-reload",
    "a renderer is killed, another tab goes on, and a reload brings the page back",
    embed!("crash_reload.rs"),
    play,
)
.examples(&[CRASH]);

const CRASH: Example = Example::new("A crash and a reload", embed!("counter.html"))
    .beside(&[embed!("bystander.html")])
    .input(embed!("crash-reload.input"))
    .with_other_site()
    .with_processes();

const RELOADED: &str = "load: 0 in memory, 1 stored";

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "The browser outlives its renderers, and it keeps the tabs and the storage. Here a page \
         counts a click in a variable and in localStorage. Then its renderer is killed.",
    );
    let run = stage.present_with_command(&CRASH)?;
    stage.claim(
        run.printed(&["click: 1 in memory", "the renderer"])
            && run.mentions("localhost died")
            && !run.mentions("pagehide"),
        "The page got no warning: its pagehide listener never ran.",
    );
    stage.claim(
        run.printed(&["the renderer", "tab 2 answers", RELOADED]),
        "The tab of the other site still answered a click.",
    );
    stage.claim(
        run.are_apart("click", RELOADED),
        "The reload started a new renderer. The variable was gone, and what was stored was not.",
    );
    Ok(())
}
