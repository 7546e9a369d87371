use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "token-race",
    "two tabs race for one token, and a lock mends it",
    embed!("token_race.rs"),
    play,
)
.examples(&[RACE, LOCK]);

const RACE: Example = Example::new("Two tabs sign in", embed!("token-race.html"))
    .beside(&[embed!("sign-in.js")])
    .serving(&[(embed!("token.json"), 200)])
    .input(embed!("token-race.input"));
const LOCK: Example =
    RACE.variant("With a lock", embed!("token-lock.html")).input(embed!("token-lock.input"));

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "The tabs of a site share one localStorage. Each asks the server for a token only if none \
         is stored. The server takes 200 ms, and the user opens a second tab after 50.",
    );
    let run = stage.present_with_command(&RACE)?;
    stage.claim(
        run.printed(&["tab 1 asks", "tab 2 asks", "tab 1 stores", "tab 2 stores"]),
        "Tab 2 looked while tab 1 was at its await. Both asked, and the second token replaced the \
         first.",
    );

    stage.say("A Web Lock is held until its callback's promise settles, across every await.");
    let run = stage.present_with_command(&LOCK)?;
    stage.claim(
        run.printed(&["tab 1 asks", "tab 1 stores", "tab 2 uses"]) && !run.mentions("tab 2 asks"),
        "Tab 2 waited for the lock, and then found the token. The server was asked once.",
    );
    Ok(())
}
