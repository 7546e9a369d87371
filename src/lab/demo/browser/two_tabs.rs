use crate::lab::demo::{Demo, Example, Played, Probe, Stage};
use crate::renderer::Renderer;
use crate::script::Output;

pub(super) const DEMO: Demo = Demo::new(
    "two-tabs",
    "two renderer processes: one hangs, the other goes on",
    embed!("two_tabs.rs"),
    play,
)
.examples(&[STUCK, CLOCK])
.children(&[|probe| open_tab(probe, &STUCK), |probe| open_tab(probe, &CLOCK)]);

const STUCK: Example = Example::new("A tab that hangs", embed!("tab-stuck.js")).in_real_time();
const CLOCK: Example = Example::new("A tab that ticks", embed!("tab-clock.js")).in_real_time();

/// Runs in a process of its own.
fn open_tab(probe: &Probe, page: &Example) {
    let (mut options, _) = page.prepare().expect("the page needs no files");
    (options.tracer, options.output) = (probe.tracer.clone(), Output::capture().0);
    Renderer::start(options).expect("the system refused a thread").wait();
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Nothing on a loop can get past a task that never ends. So a browser gives each site a \
         renderer process, with its own loop, and watches them from outside.",
    );
    stage.show(STUCK.file);
    stage.show(CLOCK.file);
    let (run, [stuck, clock]) = stage.watch("two renderer processes", [0, 1])?;
    stage.claim(
        stuck.hung && clock.is_clean() && run.printed(&["tab 1 enters", "tab 2 ticks: 5"]),
        format!(
            "Process {} hung and had to be killed. Process {} went on ticking, and came to its \
             own end.",
            stuck.pid, clock.pid
        ),
    );
    Ok(())
}
