use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "two-tabs",
    "two renderer processes: one hangs, the other goes on",
    embed!("two_tabs.rs"),
    play,
)
.examples(&[TABS]);

const TABS: Example = Example::new("Two tabs on two sites", embed!("tab-stuck.html"))
    .beside(&[embed!("tab-clock.html")])
    .input(embed!("two-tabs.input"))
    .with_other_site()
    .with_processes();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Nothing on a loop can get past a task that never ends. So a browser gives each site a \
         renderer, with its own loop. Tabs of one site share theirs, so these are on two.",
    );
    let run = stage.present_with_command(&TABS)?;
    if let Some((stuck, clock)) = run.thread_of("tab 1").zip(run.thread_of("tab 2"))
        && stuck.pid != clock.pid
    {
        stage.say(format!("Tab 1 ran in process {}, and tab 2 in {}.", stuck.pid, clock.pid));
    }
    stage.claim(
        run.are_apart("tab 1", "tab 2")
            && run.printed(&["tab 1 enters", "tab 2 ticks: 1", "tab 2 ticks: 5", "the renderer"])
            && run.mentions("localhost died"),
        "Tab 1 hung until its renderer was killed. Meanwhile the browser opened tab 2, which \
         loaded and ticked on a loop of its own.",
    );
    Ok(())
}
