//! A lab's progress bar, and the signals that stop it early.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use renderloop::process::{SIGHUP, SIGINT, SIGTERM, die_of, is_ignored};

use crate::failure::Failure;
use crate::signals::stopped_by;

/// Shows on stderr, if that is a terminal.
pub struct Progress {
    bar: ProgressBar,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

impl Progress {
    /// Takes over Ctrl-C, SIGTERM and SIGHUP, which ask the lab to stop and clear up. Ctrl-C after that exits.
    pub fn start() -> Result<Self, Failure> {
        let signal = Arc::<AtomicUsize>::default();
        for number in [SIGTERM, SIGHUP].into_iter().filter(|&number| !is_ignored(number)) {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let earlier = signal.clone();
        ctrlc::set_handler(move || {
            if earlier.swap(SIGINT as usize, Relaxed) != 0 {
                die_of(SIGINT);
            }
        })?;
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, signal })
    }

    /// Returns whether to go on. Cheap to call often with the same figures.
    pub fn update(&self, done: usize, total: usize, message: impl FnOnce() -> String) -> bool {
        if (self.bar.position(), self.bar.length()) != (done as u64, Some(total as u64)) {
            self.bar.set_length(total as u64);
            self.bar.set_position(done as u64);
            self.bar.set_message(message());
        }
        self.signal.load(Relaxed) == 0
    }

    /// Clears the bar. Returns the exit code for a lab that was interrupted.
    pub fn finish(self) -> Option<i32> {
        self.bar.finish_and_clear();
        let signal = self.signal.load(Relaxed);
        (signal != 0).then(|| stopped_by(signal as i32))
    }
}
