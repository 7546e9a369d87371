//! Hands the process's signals to a renderer, and ends the process by the one that stopped it.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::RecvTimeoutError::{Disconnected, Timeout};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use renderloop::process::{Blocking, SIGHUP, SIGINT, SIGTERM, die_of};
use renderloop::renderer::Remote;
use signal_hook::iterator::Signals;

use crate::failure::{Failure, say};

/// Long enough to go unnoticed when all is well.
const MOMENT: Duration = Duration::from_millis(200);

/// `timeout` and `npm run` pass on a signal that the process group gets anyway, so one Ctrl-C can come twice.
const ECHO: Duration = Duration::from_millis(20);

/// A script that is stuck never gets to its own listener. After this long, another Ctrl-C exits.
const LISTENER_PATIENCE: Duration = Duration::from_secs(1);

/// Signals are being caught, and wait for a renderer to go to.
pub struct Caught {
    target: Arc<OnceLock<Remote>>,
    /// ctrlc could take these too, but cannot say which one came.
    others: Signals,
}

impl Caught {
    /// Its thread starts only now, so that the renderer does not wait for that.
    pub fn forward_to(mut self, remote: Remote) -> Result<(), Failure> {
        self.target.get_or_init(|| remote.clone());
        let listen = move || self.others.forever().for_each(|signal| forward(&remote, signal));
        thread::Builder::new().name("signals".into()).spawn(listen)?;
        Ok(())
    }
}

/// Call this before the renderer starts, so that no signal finds a script running and the process unprepared.
pub fn catch() -> Result<Caught, Failure> {
    let target = Arc::new(OnceLock::<Remote>::new());
    let remote = target.clone();
    let mut presses = Presses::default();
    ctrlc::set_handler(move || presses.add(remote.wait()))?;
    Ok(Caught { target, others: Signals::new([SIGTERM, SIGHUP])? })
}

/// Whether a signal has asked for the end, or the run was cut short otherwise.
static IS_IN_A_HURRY: AtomicBool = AtomicBool::new(false);

fn forward(remote: &Remote, signal: i32) {
    remote.signal(signal);
    if remote.is_stopping() {
        hurry();
    }
}

/// When earlier presses of Ctrl-C came.
#[derive(Default)]
struct Presses {
    /// The one that began the shutdown.
    stopping: Option<Instant>,
    /// The first of those that the script's own listener has not dealt with.
    unanswered: Option<Instant>,
}

impl Presses {
    fn add(&mut self, remote: &Remote) {
        if self.stopping.is_some_and(|moment| moment.elapsed() < ECHO) {
            return;
        }
        self.unanswered.take_if(|_| !remote.owes_answer(SIGINT));
        let waited = self.unanswered.get_or_insert_with(Instant::now).elapsed();
        if remote.is_stopping() || waited >= LISTENER_PATIENCE {
            die_of(SIGINT);
        }
        forward(remote, SIGINT);
        if remote.is_stopping() {
            self.stopping = Some(Instant::now());
            thread::spawn(|| {
                thread::sleep(MOMENT);
                say("still stopping; press Ctrl-C again to exit at once");
            });
        }
    }
}

static FATAL_SIGNAL: OnceLock<i32> = OnceLock::new();

/// The code for a command that `signal` has stopped. Given that code, [`exit`] dies of the signal.
pub fn stopped_by(signal: i32) -> i32 {
    128 + FATAL_SIGNAL.get_or_init(|| signal)
}

/// Skips the exit handlers, in which the allocator would tidy memory that is about to go anyway.
/// Stdout is not flushed here, since a thread that was left behind in a blocked write holds its lock.
pub fn exit(code: i32) -> ! {
    match FATAL_SIGNAL.get() {
        Some(&signal) if code == 128 + signal => die_of(signal),
        _ => signal_hook::low_level::exit(code),
    }
}

/// From now on, [`last_words`] do not wait for a reader.
pub fn hurry() {
    IS_IN_A_HURRY.store(true, Relaxed);
}

/// Writes to stderr. In a hurry, gives up on a pipe that nobody reads, so that the process can end.
pub fn last_words(text: Vec<u8>) {
    static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);
    let (written, progress) = mpsc::channel();
    thread::spawn(move || {
        for piece in text.chunks(4096) {
            let _ = (Blocking(io::stderr()).write_all(piece), written.send(()));
        }
    });
    while !HAS_GIVEN_UP.load(Relaxed) {
        match progress.recv_timeout(MOMENT) {
            Ok(()) => {}
            Err(Timeout) => HAS_GIVEN_UP.store(IS_IN_A_HURRY.load(Relaxed), Relaxed),
            Err(Disconnected) => return,
        }
    }
}
