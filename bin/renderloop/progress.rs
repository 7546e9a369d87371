//! A lab's progress bar, and the Ctrl-C that stops it early.

use std::process;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;

use crate::failure::Failure;

const INTERRUPTED_CODE: i32 = 128 + SIGINT;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Shows on stderr, if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    /// Takes over Ctrl-C: the first asks the lab to stop, and the second exits.
    pub fn start() -> Result<Self, Failure> {
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Relaxed) {
                process::exit(INTERRUPTED_CODE);
            }
        })?;
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
        Ok(Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)))
    }

    /// Returns whether to go on. Cheap to call often with the same figures.
    pub fn update(&self, done: usize, total: usize, message: impl FnOnce() -> String) -> bool {
        if (self.0.position(), self.0.length()) != (done as u64, Some(total as u64)) {
            self.0.set_length(total as u64);
            self.0.set_position(done as u64);
            self.0.set_message(message());
        }
        !INTERRUPTED.load(Relaxed)
    }

    /// Clears the bar. Returns the exit code for a lab that was interrupted.
    pub fn finish(self) -> Option<i32> {
        self.0.finish_and_clear();
        INTERRUPTED.load(Relaxed).then_some(INTERRUPTED_CODE)
    }
}
