use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "network-crash",
    "the network process dies, and the page lives",
    embed!("network_crash.rs"),
    play,
)
.examples(&[PAGE]);

const PAGE: Example = Example::new("A crashed network process", embed!("network-crash.html"))
    .serving(&[(embed!("news.json"), 100)])
    .input(embed!("network-crash.input"))
    .with_processes();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "The network has a process of its own so that it can crash alone. Here each request takes \
         100 ms, and the network peer is killed while the second is on its way.",
    );
    let run = stage.present(&PAGE)?;
    if let (Some(renderer), Some(network)) = (run.pid_of("renderer-main"), run.pid_of("network")) {
        stage.say(format!("The renderer ran in process {renderer}, the network in {network}."));
    }
    stage.claim(
        run.printed(&["request 1 is answered", "request 2 fails: TypeError"]),
        "The IO thread saw the link close, so the pending request failed and did not hang.",
    );
    stage.claim(
        run.printed(&["request 2 fails", "the retry is sent", "the retry fails"]),
        "The page lived on, and handled a click. Chromium would start a new network process for \
         the retry; this renderer does not.",
    );
    Ok(())
}
