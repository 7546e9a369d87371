use crate::event_loop::{Context, Kind, Spec};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo =
    Demo::new("new-tasks", "a loop that accepts new tasks", embed!("new_tasks.rs"), play);

/// A task's name and kind.
type Job = (&'static str, Kind);

const PARSE: Job = ("parse", Kind::Parse);
const PAINT: Job = ("paint", Kind::Frame);
const SCRIPT: Job = ("script", Kind::Script);
const IMAGE: Job = ("image", Kind::Network);

fn run_the_loop(probe: &Probe) {
    let event_loop = probe.event_loop().build();
    post(event_loop.context(), probe, PARSE, &[SCRIPT, IMAGE]);
    post(event_loop.context(), probe, PAINT, &[]);
    // Takes the oldest task, runs it, and repeats until the queue is empty.
    event_loop.run_to_completion();
}

/// Posts a task that, when it runs, posts one more for each thing that it `finds`.
fn post(cx: &Context, probe: &Probe, (name, kind): Job, finds: &'static [Job]) {
    let probe = probe.clone();
    probe.log(format!("posts {name}"));
    cx.post(Spec::new(kind).label(name), move |cx| {
        probe.log(format!("{name} runs"));
        work_for(20);
        finds.iter().for_each(|found| post(cx, &probe, *found, &[]));
    });
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Turn the list into a queue, and the thread into a loop that takes from its front. Now a \
         task can post more tasks. We start with two, and the parser finds two more.",
    );
    stage.show_function("run_the_loop");
    stage.show_function("post");
    let run = stage.run_rust("a loop over a queue", |probe| {
        run_the_loop(probe);
        Ok(())
    })?;
    stage.claim(
        run.printed(&["posts script", "paint runs", "script runs", "image runs"]),
        "The new tasks went to the back: paint was waiting already, so it ran before them.",
    );
    stage.say("All of this work still comes from the thread itself. A click does not.");
    Ok(())
}
