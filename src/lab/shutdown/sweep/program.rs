//! The sweep for a page or a Node script.

use std::env;
use std::sync::Arc;

use super::observer::{Controls, Observer, Run, Stop};
use super::{CLOSE, Cut, Effect, EffectKind, Findings, Stopping, Sweep, Way, coarse_to_fine};
use crate::event_loop::{Clock, Ending, Halt, ShutdownPolicy};
use crate::renderer::{Internal, Options, Remote, Renderer, StartError};
use crate::run::Host;
use crate::script::Output;
use crate::trace::{Event, Sink, Tracer};
use crate::view::html::Escaped;
use crate::view::{Journal, report};

/// A run is stopped once it has printed this many bytes.
const MOST_OUTPUT: usize = 16 << 20;
/// A report shows this many runs for each way, and takes no more once it has `MOST_STEPS`.
const MOST_SAMPLES: usize = 8;
const MOST_STEPS: usize = 200_000;

impl Sweep {
    /// Sweeps a page, which is closed, or a Node script, which is sent [`signal`](Self::signal).
    /// Each run is on the virtual clock, and in a sandbox of its own.
    ///
    /// `go_on` is told how many points are done, and how many there are. Once it returns
    /// `false`, the findings so far are the result.
    pub fn program(
        &self,
        options: &Options,
        go_on: impl FnMut(usize, usize) -> bool,
    ) -> Result<Findings, StartError> {
        self.program_by(&self.closes(), options, go_on)
    }

    /// The same in each of these `ways`, whatever the [`policies`](Self::policies). Only a page can be reloaded or killed.
    pub fn program_by(
        &self,
        ways: &[Way],
        options: &Options,
        go_on: impl FnMut(usize, usize) -> bool,
    ) -> Result<Findings, StartError> {
        if options.host != Host::Browser && ways.iter().any(|it| it.closing_policy().is_none()) {
            return Err(StartError::NeedsBrowser("a reload or a kill"));
        }
        self.sweep(ways, |cut| self.run_program(options, cut, Tracer::new), go_on)
    }

    /// A page with the `findings`, which steps through the whole run and through a few of those that were stopped.
    pub fn report(&self, options: &Options, findings: &Findings) -> Result<String, StartError> {
        let whole = ("left alone".to_owned(), self.cut(None, CLOSE));
        let stopped = samples(findings).into_iter().map(|Stopping { way, at, losses }| {
            let point = &findings.points[at - 1].what;
            (format!("{way}, {point} ({losses} lost)"), self.cut(Some(at), way))
        });
        let (mut runs, mut steps) = (Vec::new(), 0);
        for (title, cut) in stopped.chain([whole]) {
            let journal = Journal::default();
            let tracer = |observer: Observer| {
                let journal = journal.clone();
                let both = move |event: Event| {
                    journal.record(event.clone());
                    observer.record(event);
                };
                Tracer::new(both).with_lines()
            };
            self.run_program(options, cut, tracer)?;
            let story = journal.story();
            runs.push(report::Data::new(&title, &story));
            steps += story.steps.len();
            if steps > MOST_STEPS {
                break;
            }
        }
        let summary = format!(
            "<details open style='padding: 8px 12px'><summary>What each way of stopping loses</summary>\
             <pre style='max-height: 40vh; overflow: auto'>{}</pre></details>",
            Escaped(&findings.to_string())
        );
        Ok(report::page_below(&summary, &format!("Stopping {}", options.program.name), &runs))
    }

    fn run_program(
        &self,
        given: &Options,
        cut: Cut,
        tracer: impl FnOnce(Observer) -> Tracer,
    ) -> Result<Run, StartError> {
        let observer = Observer::new(cut, self.most_tasks, given.has_browser_process());
        let follower = observer.clone();
        let renderer = Renderer::start(Options {
            clock: Clock::Virtual,
            access: given.access.sandboxed(),
            output: Output::capture_at_most(MOST_OUTPUT).0,
            tracer: tracer(observer.clone()),
            timeout: Some(self.timeout),
            shutdown: cut.shutdown,
            receipts: true,
            storage: None,
            live_input: false,
            internal: Internal {
                on_file_step: Some(Arc::new(move |step| follower.on_file_step(step))),
                // Only then does a page tell its cookies, and notice each use of what we lack.
                is_compared: given.host == Host::Browser,
                ..given.internal.clone()
            },
            ..given.clone()
        })?;
        let (remote, host, signal) = (renderer.remote(), given.host, self.signal);
        let (main, ender) = (remote.main_loop().clone(), remote.clone());
        let stop = move || match host {
            Host::Browser => stop_page(&remote, cut.way),
            Host::Node | Host::Node10 => send(&remote, signal, cut.shutdown.policy),
        };
        observer.attach(Controls {
            main,
            stop: Box::new(stop),
            end: Box::new(move || ender.close_now()),
        });

        let outcome = renderer.wait();
        if outcome.signal.is_some() && cut.shutdown.policy == ShutdownPolicy::Immediate {
            observer.note_fatal_signal();
        }
        let home = env::current_dir().unwrap_or_default();
        let files = outcome.written.iter().map(|(path, what)| Effect::of_file(path, what, &home));
        let receipts = outcome.receipts.into_iter().map(Effect::of_receipt);
        let unfinished = outcome
            .unfinished
            .into_iter()
            .map(|what| Effect::new(EffectKind::Unfinished, what, None));
        let cookies = outcome.page_state.get("cookies").into_iter().flat_map(|all| all.lines());
        let failure = match given.has_browser_process() {
            true => "an error was not caught, or a renderer did not finish in time",
            false => "an error was not caught",
        };
        let crash = (outcome.has_uncaught_error && cut.at.is_some())
            .then(|| Effect::new(EffectKind::Trouble, failure, None));
        let effects = files.chain(receipts).chain(cookies.map(Effect::of_cookie));
        effects.chain(unfinished).chain(crash).for_each(|effect| observer.add(effect));
        // A Node script that was quit at the bound on tasks has no exit code of its own.
        let was_quit = outcome.report.as_ref().is_some_and(|it| it.ending == Ending::Quit);
        let has_no_code = host != Host::Browser && was_quit && outcome.signal.is_none();
        let run = observer.finish(outcome.report, if has_no_code { 0 } else { outcome.code });
        Ok(Run { unsupported: outcome.unsupported, ..run })
    }
}

fn stop_page(page: &Remote, way: Way) -> Stop {
    // Only peers owe a page answers, so it can wait for them even inside a task.
    page.main_loop().await_answers();
    match way {
        Way::Close(_) => page.close_now(),
        Way::Reload => page.reload_into_nothing(),
        Way::Kill => page.kill_now(),
    }
    if way == Way::Kill { Stop::Killed } else { Stop::Asked }
}

/// Node dies on the spot of a signal for which it has no listener. `immediate` stands for that,
/// and `drain` for what `run --shutdown drain` does in its place.
fn send(script: &Remote, signal: i32, policy: ShutdownPolicy) -> Stop {
    if policy == ShutdownPolicy::Immediate && !script.listens_for(signal) {
        script.main_loop().halt(Halt::Exit(128 + signal));
        return Stop::Killed;
    }
    script.signal(signal);
    Stop::Asked
}

/// The runs at which the losses change, or an even spread of them, the shortest first.
fn samples(findings: &Findings) -> Vec<Stopping> {
    let mut samples = Vec::new();
    for &way in &findings.side_by_side.ways {
        let mut changes: Vec<_> = findings.under(way).copied().collect();
        changes.dedup_by_key(|run| run.losses);
        samples
            .extend(coarse_to_fine(changes.len()).take(MOST_SAMPLES).map(|nth| changes[nth - 1]));
    }
    samples.sort_by_key(|run| run.at);
    samples
}
