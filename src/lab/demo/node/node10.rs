use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::run::Host;

pub(super) const DEMO: Demo =
    Demo::new("node10", "Node 10 against today's Node", embed!("node10.rs"), play)
        .examples(&[OLD, TODAY]);

const OLD: Example =
    Example::new("Two immediates on Node 10", embed!("two-immediates.cjs")).on(Host::Node10);
const TODAY: Example = Example::new("Two immediates on today's Node", OLD.file).on(Host::Node);

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Many articles teach an order that Node gave up in version 11. Here is one script on \
         both hosts.",
    );
    let run = stage.present(&OLD)?;
    stage.claim(
        run.printed(&["immediate 2", "tick 1", "tick 2", "promise 1", "promise 2"]),
        "Node 10 ran the whole batch of immediates, and only then the ticks and the promises.",
    );
    let run = stage.run(&TODAY)?;
    stage.claim(
        run.printed(&["immediate 1", "tick 1", "promise 1", "immediate 2"]),
        "Today's Node empties both queues after each callback, as a browser does with microtasks.",
    );
    stage.say("`renderloop compare FILE` does this for a script of your own.");
    Ok(())
}
