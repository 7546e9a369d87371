use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::run::Host;

pub(super) const DEMO: Demo =
    Demo::new("node-phases", "a tour of the phases", embed!("phases.rs"), play).examples(&[SCRIPT]);

const SCRIPT: Example = Example::new("A tour of the phases", embed!("phases.cjs")).on(Host::Node);

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "Node has no one task queue. Its loop turns through phases, each with its own callbacks: \
         timers, pending (I/O that was put off), idle and prepare (its own affairs), poll (I/O, \
         and the place where it sleeps), check (immediates) and close.",
    );
    let run = stage.present(&SCRIPT)?;
    let ran_in = |line, phase| run.task_of(line).and_then(|it| it.phase.as_deref()) == Some(phase);
    let tour =
        [("file", "poll"), ("immediate", "check"), ("port closed", "close"), ("timeout", "timers")];
    stage.claim(
        run.printed(&tour.map(|(line, _)| line))
            && tour.into_iter().all(|(line, phase)| ran_in(line, phase)),
        "From poll, the loop went on to check and close, and later came round to timers. The \
         phase decided the order, not the line that asked first.",
    );
    stage.claim(
        run.printed(&["file", "tick", "promise", "immediate"]),
        "Ticks and promises have no phase. They ran straight after their callback, ticks first.",
    );
    Ok(())
}
