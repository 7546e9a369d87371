use std::thread;

use ipc_channel::ipc::{IpcBytesReceiver, IpcBytesSender, bytes_channel};

use super::{run_fix, run_mistake};
use crate::lab::demo::{Demo, Played, Probe, Stage};

pub(super) const DEMO: Demo = Demo::new(
    "full-sockets",
    "two peers send to each other on full sockets",
    embed!("full_sockets.rs"),
    play,
)
.children(&[mistake, fix]);

/// Together, far more than a socket holds.
const MESSAGES: usize = 512;
const MESSAGE: [u8; 16 << 10] = [0; _];

fn mistake(probe: &Probe) {
    two_peers(probe, |_, to_other, from_other| {
        send_all(probe, &to_other);
        receive_all(probe, &from_other);
    });
}

fn fix(probe: &Probe) {
    two_peers(probe, |name, to_other, from_other| {
        thread::scope(|scope| {
            probe.spawn(scope, &format!("{name}-io"), move || receive_all(probe, &from_other));
            send_all(probe, &to_other);
        });
    });
}

fn send_all(probe: &Probe, socket: &IpcBytesSender) {
    probe.log(format!("sends its last {MESSAGES} messages"));
    let send = || (0..MESSAGES).filter(|_| socket.send(&MESSAGE).is_ok()).count();
    probe.log(format!("has sent {}", probe.blocking("send", send)));
}

fn receive_all(probe: &Probe, socket: &IpcBytesReceiver) {
    let receive = || (0..MESSAGES).filter(|_| socket.recv().is_ok()).count();
    probe.log(format!("has received {}", probe.blocking("receive", receive)));
}

/// Runs `peer` on two threads, with a real socket in each direction.
fn two_peers(probe: &Probe, peer: impl Fn(&str, IpcBytesSender, IpcBytesReceiver) + Sync) {
    let socket = || bytes_channel().expect("the system refused a socket");
    let ((to_renderer, from_browser), (to_browser, from_renderer)) = (socket(), socket());
    thread::scope(|scope| {
        probe.spawn(scope, "browser", || peer("browser", to_renderer, from_renderer));
        probe.spawn(scope, "renderer", || peer("renderer", to_browser, from_browser));
    });
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "At shutdown, two peers each send all that they have left, and then read what the other \
         sent. With a few small messages that works. Here each has 8 MiB, and a send waits when \
         its socket is full.",
    );
    let (run, verdict) = run_mistake(stage)?;
    stage.claim(
        verdict.hung && !run.printed(&["has sent"]),
        "Neither finished sending, so neither began to read, which alone could have made room.",
    );

    stage.say("The fix: give each peer an IO thread that does nothing but read.");
    let (run, verdict) = run_fix(stage)?;
    let all = format!("has received {MESSAGES}");
    stage.claim(
        verdict.is_clean() && run.printed(&[&all, &all]),
        "The sockets kept emptying, and both peers received everything.",
    );
    Ok(())
}
