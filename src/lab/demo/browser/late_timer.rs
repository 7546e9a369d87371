use crate::lab::demo::{Demo, Example, Played, Stage};
use crate::view::units::duration;

pub(super) const DEMO: Demo =
    Demo::new("late-timer", "a timer's delay is only a minimum", embed!("late_timer.rs"), play)
        .examples(&[SCRIPT]);

const SCRIPT: Example = Example::new("A late timer", embed!("late-timer.js")).in_real_time();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A timer interrupts nothing. When its time comes, it may join the queue, and the loop \
         looks at the queue only between tasks.",
    );
    let run = stage.present(&SCRIPT)?;
    stage.claim(
        run.printed(&["the work ends", "the 50 ms timer"]),
        format!(
            "The timer fell due in the middle of the script, and ran {} late.",
            duration(run.wait_of("the 50 ms timer"))
        ),
    );
    Ok(())
}
