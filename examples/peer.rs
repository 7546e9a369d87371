//! A peer of your own, in a child process.

use std::error::Error;
use std::time::Duration;

use renderloop::event_loop::{EventLoop, Kind, Spec};
use renderloop::ipc::{self, Incoming, IoThread, Peer, PeerEntry, PeerLink, Placement};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct SpellChecker {
    dictionary: Vec<String>,
}

impl Peer for SpellChecker {
    const NAME: &'static str = "spell-checker";
    type In = String;
    type Out = Vec<String>;

    fn receive(&mut self, text: String, link: &mut PeerLink<Vec<String>>) {
        let words = text.split_whitespace().map(str::to_owned);
        let unknown = words.filter(|word| !self.dictionary.contains(word)).collect();
        link.send_at(link.now() + Duration::from_millis(20), unknown);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    ipc::serve_if_child(&[PeerEntry::of::<SpellChecker>()]);

    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle())?;
    let answers = event_loop.context().address(|cx, incoming| {
        match incoming {
            Incoming::Message(unknown) => println!("unknown words: {unknown:?}"),
            Incoming::Gone(departure) => println!("the spell checker {departure}"),
        }
        cx.quit();
    });
    let checker = SpellChecker { dictionary: ["the", "loop"].map(String::from).into() };
    let link = io.connect(checker, &Placement::Process, move |incoming, relay| {
        relay.post(answers.handle(), Spec::new(Kind::Ipc), answers.delivery(incoming));
    })?;
    println!("process {} asks process {}", std::process::id(), link.pid());
    link.send("the evnet loop".to_owned())?;

    event_loop.run();
    println!("{:?}", io.shut_down(Duration::from_secs(1)));
    Ok(())
}
