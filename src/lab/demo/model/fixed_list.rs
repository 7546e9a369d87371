use crate::event_loop::Kind;
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo =
    Demo::new("fixed-list", "one thread runs a fixed list of tasks", embed!("fixed_list.rs"), play);

/// Each task's name and kind, and the milliseconds that it takes.
const TASKS: [(&str, Kind, u64); 3] =
    [("read", Kind::Io, 20), ("script", Kind::Script, 60), ("paint", Kind::Frame, 10)];

fn run_the_list(probe: &Probe) {
    for (name, kind, millis) in TASKS {
        probe.span(kind, name, || {
            probe.log(format!("{name} begins"));
            work_for(millis);
            probe.log(format!("{name} ends"));
        });
    }
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A page has one main thread. The simplest way to use it is to write down all the work in \
         advance, as a list of tasks, and to run them in turn.",
    );
    stage.show_function("run_the_list");
    let run = stage.run_rust("three tasks in a list", |probe| {
        run_the_list(probe);
        Ok(())
    })?;
    stage.claim(
        run.printed(&["read ends", "script begins", "script ends", "paint begins"]),
        "Each task ran to its end before the next began, so none of them needed a lock.",
    );
    stage.say("But the thread ends with its list, and a real page keeps finding more to do.");
    Ok(())
}
