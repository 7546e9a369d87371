//! Peers and routers that misbehave.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use ipc_channel::ipc::IpcOneShotServer;
use renderloop::event_loop::{EventLoop, Spec};
use renderloop::ipc::{Departure, Incoming, IoThread, Peer, PeerLink, Placement};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Log;

const PATIENCE: Duration = Duration::from_secs(60);

/// Sends its words as it starts.
#[derive(Serialize, Deserialize)]
struct Reciter(Vec<ByteBuf>);

/// Is written from any bytes, but read only from UTF-8.
#[derive(Debug, Serialize, Deserialize)]
struct Word(#[serde(deserialize_with = "utf8")] ByteBuf);

fn utf8<'de, D: serde::Deserializer<'de>>(input: D) -> Result<ByteBuf, D::Error> {
    String::deserialize(input).map(ByteBuf::from)
}

impl Peer for Reciter {
    const NAME: &'static str = "reciter";
    type In = ();
    type Out = Word;

    fn start(&mut self, link: &mut PeerLink<Word>) {
        self.0.drain(..).for_each(|word| drop(link.send(Word(word))));
    }

    fn receive(&mut self, (): (), _: &mut PeerLink<Word>) {}
}

fn reciter<const N: usize>(words: [&[u8]; N]) -> Reciter {
    Reciter(words.map(ByteBuf::from).into())
}

#[test]
fn nothing_is_relayed_twice_or_miscounted_after_nonsense_or_a_panic_in_the_router() {
    // The router dawdles, so that more frames are on their way when the fault is found.
    let long = vec![b'a'; 140_000];
    for (fault, cause) in [(&b"\xff"[..], "cannot be decoded"), (b"panic", "router panicked")] {
        let (event_loop, log) = (EventLoop::new(), Log::default());
        let io = IoThread::start(&event_loop.handle()).unwrap();
        let (main, routed) = (event_loop.handle(), log.clone());
        let peer = reciter([b"first", b"second", fault, &long, b"last"]);
        io.connect(peer, &Placement::Thread, move |incoming, _| match incoming {
            Incoming::Message(Word(word)) => {
                routed.add(word.len());
                assert_ne!(&word[..], b"panic");
                std::thread::sleep(Duration::from_millis(20));
            }
            Incoming::Gone(_) => main.quit(),
        })
        .unwrap();
        event_loop.run();
        let report = &io.shut_down(PATIENCE)[0];
        assert!(report.departure.as_ref().unwrap().to_string().contains(cause), "{report:?}");
        assert_eq!(log.lines().len(), 2 + usize::from(fault == b"panic"));
        assert_eq!((report.delivered, report.refused + report.died_with_peer), (2, 3));
    }
}

#[test]
fn a_router_that_never_returns_cannot_hold_up_the_shutdown() {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let ((entered, has_entered), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let route = move |_, _: &mut _| {
        let _ = entered.send(());
        let _ = released.recv();
    };
    io.connect(reciter([b"word"]), &Placement::Thread, route).unwrap();
    has_entered.recv().unwrap();
    assert_eq!(io.shut_down(Duration::ZERO)[0].departure, None);
}

#[test]
fn a_flood_is_charged_to_the_loop_that_gets_it() {
    let (keeping_up, never_run) = (EventLoop::new(), EventLoop::new());
    let (quick, stalled) = (keeping_up.handle(), never_run.handle());
    let io = IoThread::start(&quick).unwrap();
    let pair = [ByteBuf::from(*b"a"), ByteBuf::from([b'b'; 1000])];
    let peer = Reciter(pair.into_iter().cycle().take(20_000).collect());
    io.connect(peer, &Placement::Thread, move |incoming, relay| {
        if let Incoming::Message(Word(word)) = incoming {
            let to = if word.len() == 1 { &quick } else { &stalled };
            relay.post(to, Spec::default(), |_| drop(word));
        }
    })
    .unwrap();
    keeping_up.context().post_after(Duration::from_millis(500), Spec::default(), |cx| cx.quit());
    keeping_up.run();
    let waiting = never_run.shut_down().ledger.dropped;
    assert!(waiting < 1500, "{waiting}");
}

#[test]
#[cfg(target_os = "linux")]
fn dead_peers_keep_no_descriptors_and_are_still_reported() {
    const PEERS: usize = 1000;
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    for _ in 0..PEERS {
        let (gone, is_gone) = mpsc::channel();
        let route = move |incoming, _: &mut _| _ = gone.send(matches!(incoming, Incoming::Gone(_)));
        io.connect(reciter([]), &Placement::Thread, route).unwrap().kill();
        assert_eq!(is_gone.recv(), Ok(true));
    }
    // Other tests have a few links of their own.
    let open = std::fs::read_dir("/proc/self/fd").unwrap().count();
    assert!(open < PEERS, "{open}");
    assert_eq!(io.shut_down(PATIENCE).len(), PEERS);
}

/// A program that names `server` as its own, reads up to the first byte of its peer and exits with 0. It makes the
/// folder that its parent names, and leaves a link to that as `porch`.
fn quitter(folder: &Path, server: &str) -> PathBuf {
    let porch = format!("mkdir \"$3\" && ln -s \"$3\" '{}/porch'", folder.display());
    let script = format!("#!/bin/sh\n{porch}\necho '{server}' >&0\nhead -c 2 >/dev/null\nexit 0\n");
    let program = folder.join("quitter");
    // Were it open for writing here while another test forks, it could not be run.
    let write = ["-c", r#"printf %s "$0" >"$1" && chmod +x "$1""#, &script];
    assert!(Command::new("sh").args(write).arg(&program).status().unwrap().success());
    program
}

#[test]
fn a_child_that_exits_unasked_has_died_however_large_its_peer() {
    for (size, cause) in [(1, "while its link was open"), (8 << 20, "before it connected")] {
        let (folder, event_loop) = (tempfile::tempdir().unwrap(), EventLoop::new());
        let (server, name) = IpcOneShotServer::<()>::new().unwrap();
        let placement = Placement::ProcessOf(quitter(folder.path(), &name));
        let (io, (gone, is_gone)) =
            (IoThread::start(&event_loop.handle()).unwrap(), mpsc::channel());
        io.connect(reciter([&vec![0; size]]), &placement, move |incoming, _| {
            if let Incoming::Gone(departure) = incoming {
                gone.send(departure).unwrap();
            }
        })
        .unwrap();
        // A real child's server would go with it. The parent removes the folder once it has seen the exit.
        let porch = folder.path().join("porch");
        while !porch.is_symlink() || porch.exists() {
            std::thread::sleep(Duration::from_millis(1));
        }
        drop(server);
        let Ok(Departure::Died(why)) = is_gone.recv() else { panic!("it passed for finished") };
        assert!(why.contains(cause), "{why}");
    }
}
