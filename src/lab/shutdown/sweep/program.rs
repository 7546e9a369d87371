//! The sweep for a page or a Node script.

use std::env;

use super::observer::{Controls, Observer, Run};
use super::{Closing, Cut, Effect, EffectKind, Findings, Sweep, coarse_to_fine};
use crate::event_loop::{Clock, ShutdownPolicy};
use crate::renderer::{Options, Renderer, StartError};
use crate::run::Host;
use crate::script::Output;
use crate::trace::{Event, Sink, Tracer};
use crate::view::{Journal, report};

/// A run is stopped once it has printed this many bytes.
const MOST_OUTPUT: usize = 16 << 20;
/// A report shows this many runs for each policy, and takes no more once it has `MOST_STEPS`.
const MOST_SAMPLES: usize = 8;
const MOST_STEPS: usize = 200_000;

impl Sweep {
    /// Sweeps a page, which is closed, or a Node script, which is sent [`signal`](Self::signal).
    /// Each run is on the virtual clock, and in a sandbox of its own.
    ///
    /// `go_on` is told how many boundaries are done, and how many there are. Once it returns
    /// `false`, the findings so far are the result.
    pub fn program(
        &self,
        options: &Options,
        go_on: impl FnMut(usize, usize) -> bool,
    ) -> Result<Findings, StartError> {
        self.sweep(|cut| self.run_program(options, cut, Tracer::new), go_on)
    }

    /// A page that steps through the whole run, and through a few of those that `findings` tells of.
    pub fn report(&self, options: &Options, findings: &Findings) -> Result<String, StartError> {
        let whole = ("left alone".to_owned(), self.cut(None, ShutdownPolicy::Immediate));
        let stopped =
            samples(findings).into_iter().map(|Closing { policy, after, losses, .. }| {
                let task = &findings.tasks[after - 1];
                let title = format!("{policy}, after task {after}: {losses} lost ({task})");
                (title, self.cut(Some(after), policy))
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
        Ok(report::page(&format!("Stopping {}", options.program.name), &runs))
    }

    fn run_program(
        &self,
        given: &Options,
        cut: Cut,
        tracer: impl FnOnce(Observer) -> Tracer,
    ) -> Result<Run, StartError> {
        let observer = Observer::new(cut.after, self.most_tasks);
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
            ..given.clone()
        })?;
        let (remote, host, signal) = (renderer.remote(), given.host, self.signal);
        let main = remote.main_loop().clone();
        let close = move || match host {
            Host::Browser => remote.main_loop().quit(),
            Host::Node | Host::Node10 => remote.signal(signal),
        };
        observer.attach(Controls { main, close: Box::new(close) });

        let outcome = renderer.wait();
        let home = env::current_dir().unwrap_or_default();
        let files = outcome.written.iter().map(|(path, what)| Effect::of_file(path, what, &home));
        let receipts = outcome.receipts.into_iter().map(Effect::of_receipt);
        let unfinished = outcome
            .unfinished
            .into_iter()
            .map(|what| Effect::new(EffectKind::Unfinished, what, None));
        files.chain(receipts).chain(unfinished).for_each(|effect| observer.add(effect));
        Ok(Run { exit_code: outcome.code, ..observer.finish(outcome.report) })
    }
}

/// The runs at which the losses change, or an even spread of them, the shortest first.
fn samples(findings: &Findings) -> Vec<Closing> {
    let mut samples = Vec::new();
    for &policy in &findings.policies {
        let mut changes: Vec<_> = findings.under(policy).copied().collect();
        changes.dedup_by_key(|closing| closing.losses);
        samples
            .extend(coarse_to_fine(changes.len()).take(MOST_SAMPLES).map(|nth| changes[nth - 1]));
    }
    samples.sort_by_key(|closing| closing.after);
    samples
}
