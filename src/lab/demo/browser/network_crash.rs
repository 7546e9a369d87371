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
    let run = stage.present_with_command(&PAGE)?;
    let networks = run.story.threads.iter().filter(|thread| thread.name == "network");
    let networks: Vec<_> = networks.map(|thread| thread.pid).collect();
    if let (Some(renderer), &[first, second]) = (run.pid_of("renderer-main"), &*networks)
        && first != renderer
    {
        stage.say(format!(
            "The renderer ran in process {renderer}, the network in {first} and then in {second}."
        ));
    }
    stage.claim(
        run.printed(&["request 1 is answered", "request 2 fails: TypeError"]),
        "The IO thread saw the link close, so the pending request failed and did not hang.",
    );
    stage.claim(
        networks.len() == 2
            && run.printed(&["request 2 fails", "the retry is sent", "the retry is answered"]),
        "The page lived on, and handled a click. A new network peer was started for the retry.",
    );
    Ok(())
}
