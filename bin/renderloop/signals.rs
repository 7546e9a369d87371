//! Hands the process's signals to a renderer.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use renderloop::renderer::Remote;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::failure::{Failure, say};

/// Long enough to go unnoticed when all is well.
const MOMENT: Duration = Duration::from_millis(200);

/// `timeout` and `npm run` pass on a signal that the process group gets anyway, so one Ctrl-C can come twice.
const ECHO: Duration = Duration::from_millis(20);

/// Signals are being caught, and wait for a renderer to go to.
pub struct Caught(Arc<OnceLock<Remote>>);

impl Caught {
    pub fn forward_to(self, remote: Remote) {
        self.0.get_or_init(|| remote);
    }
}

/// Call this before the renderer starts, so that no signal finds a script running and the process unprepared.
pub fn catch() -> Result<Caught, Failure> {
    let target = Arc::new(OnceLock::<Remote>::new());

    let remote = target.clone();
    let mut first = None;
    ctrlc::set_handler(move || interrupt(remote.wait(), &mut first))?;

    // ctrlc could take these too, but cannot say which one came.
    let (mut others, remote) = (Signals::new([SIGTERM, SIGHUP])?, target.clone());
    let forward = move || others.forever().for_each(|signal| remote.wait().signal(signal));
    thread::Builder::new().name("signals".into()).spawn(forward)?;
    Ok(Caught(target))
}

/// `first` is when a Ctrl-C began the shutdown.
fn interrupt(remote: &Remote, first: &mut Option<Instant>) {
    if first.is_some_and(|moment| moment.elapsed() < ECHO) {
        return;
    }
    if remote.is_stopping() {
        process::exit(128 + SIGINT);
    }
    remote.signal(SIGINT);
    if remote.is_stopping() {
        *first = Some(Instant::now());
        after_a_moment(|| say("waiting for the current task; press Ctrl-C again to exit at once"));
    }
}

/// Ends the process even if its last words are stuck in a pipe that nobody reads.
pub fn exit_soon(code: i32) {
    after_a_moment(move || process::exit(code));
}

fn after_a_moment(action: impl FnOnce() + Send + 'static) {
    thread::spawn(|| {
        thread::sleep(MOMENT);
        action();
    });
}
