//! The sweep for tasks written in Rust.

use std::convert::Infallible;
use std::panic::Location as Caller;
use std::{fmt, thread};

use crossbeam_channel::RecvTimeoutError;

use super::observer::{Controls, Observer, Run, Stop};
use super::{Cut, Effect, EffectKind, Findings, Sweep};
use crate::event_loop::{Clock, Context, Ending, EventLoop, Halt};
use crate::trace::Tracer;

/// Where tasks note what they have done for good, from any thread. Clones share their notes.
#[derive(Clone)]
pub struct Notebook(Observer);

impl Notebook {
    /// Notes something that should happen however the loop is stopped.
    #[track_caller]
    pub fn note(&self, what: impl Into<String>) {
        self.0.add(Effect::new(EffectKind::Note, what, Some(Caller::caller().into())));
    }
}

impl fmt::Debug for Notebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Notebook").finish_non_exhaustive()
    }
}

impl Sweep {
    /// Sweeps the tasks that `set_up` posts, and those that they post in turn. It is called for
    /// each run, with a fresh loop on the virtual clock, and must do the same each time.
    /// The first point is the moment at which it returns.
    pub fn tasks(&self, mut set_up: impl FnMut(&Context, Notebook)) -> Findings {
        let run = |cut| Ok::<_, Infallible>(self.run_tasks(cut, &mut set_up));
        let Ok(findings) = self.sweep(&self.closes(), run, |_, _| true);
        findings
    }

    fn run_tasks(&self, cut: Cut, set_up: impl FnOnce(&Context, Notebook)) -> Run {
        let observer = Observer::new(cut, self.most_tasks, false);
        let builder = EventLoop::builder().clock(Clock::Virtual).shutdown(cut.shutdown);
        let event_loop = builder.tracer(Tracer::new(observer.clone())).build();
        let [main, quitter, ender] = [(); 3].map(|()| event_loop.handle());
        let stop = move || {
            quitter.quit();
            Stop::Asked
        };
        observer.attach(Controls {
            main: main.clone(),
            stop: Box::new(stop),
            end: Box::new(move || ender.quit()),
        });
        set_up(event_loop.context(), Notebook(observer.clone()));
        observer.on_start();

        let report = thread::scope(|scope| {
            let (_running, is_running) = crossbeam_channel::bounded::<()>(0);
            scope.spawn(move || {
                if is_running.recv_timeout(self.timeout) == Err(RecvTimeoutError::Timeout) {
                    main.halt(Halt::Timeout);
                }
            });
            event_loop.run_to_completion()
        });
        let code = if let Ending::Halted(Halt::Exit(code)) = report.ending { code } else { 0 };
        observer.finish(Some(report), code)
    }
}
