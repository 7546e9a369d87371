use crate::lab::demo::{Demo, Example, Played, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "page-load",
    "a whole page load, across three processes",
    embed!("page_load.rs"),
    play,
)
.examples(&[PAGE]);

/// Each resource, and the milliseconds that the network takes to deliver it.
const PAGE: Example = Example::new("A page load", embed!("page-load.html"))
    .serving(&[
        (embed!("async.js"), 150),
        (embed!("defer.js"), 10),
        (embed!("blocking.js"), 60),
        (embed!("news.json"), 50),
    ])
    .with_processes();

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "The browser peer sends the page and the frames, and the network peer all else. Here \
         defer.js takes 10 ms to arrive, blocking.js 60 ms and async.js 150 ms.",
    );
    let run = stage.present(&PAGE)?;
    stage.claim(
        run.printed(&["blocking script", "end of the HTML", "defer script", "DOMContentLoaded"]),
        "The parser waited for the blocking script. The deferred one was the quickest to arrive, \
         but was kept until the HTML had been parsed.",
    );
    stage.claim(
        run.printed(&["DOMContentLoaded", "async script", "load", "fetched", "frame"]),
        "The async script held up load, but not DOMContentLoaded.",
    );
    if let [Some(renderer), Some(browser), Some(network)] =
        ["renderer-main", "browser", "network"].map(|thread| run.pid_of(thread))
    {
        stage.say(format!(
            "The renderer ran in process {renderer}, the browser peer in {browser} and the network \
             peer in {network}. Follow each ↑ of theirs to a ◆ on the IO thread, and on to a task."
        ));
    }
    Ok(())
}
