use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "lost-save",
    "a navigation drops the timer that was to save the user's text",
    embed!("lost_save.rs"),
    play,
)
.examples(&[LOST, KEPT]);

const LOST: Example = Example::new("Saving from a timer", embed!("editor.html"))
    .beside(&[embed!("autosave.js"), embed!("preview.html")])
    .input(embed!("lost-save.input"));
const KEPT: Example = LOST.variant("Saving at pagehide too", embed!("careful-editor.html"));

fn play(stage: &mut Stage) -> Played {
    stage.say("An editor saves 500 ms after the last key. The user follows a link sooner.");
    let run = stage.present_with_command(&LOST)?;
    stage.claim(
        run.printed(&[r#"typed "hi""#, r#"the preview shows """#]) && !run.mentions("saved"),
        "The timer ended with its document, and nothing reported an error. The text is lost.",
    );

    stage.say("A document that is left gets pagehide, and localStorage needs no later task.");
    let run = stage.present_with_command(&KEPT)?;
    stage.claim(
        run.printed(&[r#"saved "hi""#, r#"the preview shows "hi""#]),
        "The listener saved the text, and the next page found it.",
    );
    Ok(())
}
