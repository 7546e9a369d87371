//! Where a demo is played: it narrates, starts the runs, and checks each claim.

use std::fmt::Display;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use parking_lot::Mutex;

use super::{Demo, Example, File, Probe, Run};
use crate::event_loop::Clock;
use crate::ipc::Placement;
use crate::renderer::Renderer;
use crate::script::Output;
use crate::trace::{Event, What};
use crate::view::timeline;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const SHOWN: Style = AnsiColor::Green.on_default();
const NOT_SHOWN: Style = AnsiColor::Red.on_default();

/// Longer lines of prose are hard to read.
const PROSE_COLUMNS: usize = 96;

/// Whom a demo is told to. An error from either method ends the demo.
pub trait Audience {
    /// Takes whole lines, with ANSI styles.
    fn hear(&mut self, text: &str) -> io::Result<()>;

    /// Called between steps.
    fn pause(&mut self) -> io::Result<()>;
}

/// What came of a demo.
#[derive(Debug)]
pub struct Performance {
    /// Its traced runs, in order.
    pub runs: Vec<Rc<Run>>,
    /// Whether the runs bore out every claim.
    pub is_borne_out: bool,
}

/// Plays one demo. A program that uses it must call [`serve_if_child`](crate::ipc::serve_if_child)
/// with the [renderer's](crate::renderer::PEERS) and the [labs'](crate::lab::PEERS) peers.
pub struct Stage<'a> {
    /// The width to fit in.
    pub columns: usize,
    /// Where peers run, if not where the demo would put them.
    pub peers: Option<Placement>,
    /// Whether to trace statements and calls, for a report.
    pub with_lines: bool,
    pub(super) demo: &'static Demo,
    audience: &'a mut dyn Audience,
    /// Kept for the next run to return, so that narration needs no `?`.
    trouble: Option<io::Error>,
    probes: usize,
    shown: Vec<File>,
    performance: Performance,
}

impl<'a> Stage<'a> {
    /// A stage of 80 columns.
    pub fn new(demo: &'static Demo, audience: &'a mut dyn Audience) -> Self {
        Self {
            columns: 80,
            peers: None,
            with_lines: false,
            demo,
            audience,
            trouble: None,
            probes: 0,
            shown: Vec::new(),
            performance: Performance { runs: Vec::new(), is_borne_out: true },
        }
    }

    /// Plays the demo, and ends with each run's timeline.
    pub fn play(mut self) -> io::Result<Performance> {
        let Demo { name, summary, play, .. } = self.demo;
        self.write(format!("{BOLD}{name}{BOLD:#}: {summary}\n"));
        play(&mut self)?;
        self.pause();
        for run in self.performance.runs.clone() {
            let timeline = timeline(&run.story, self.columns);
            self.write(format!("\n{BOLD}Timeline: {}{BOLD:#}\n{timeline}", run.title));
        }
        self.go_on().map(|()| self.performance)
    }

    /// Tells a paragraph. What a run showed is for [`claim`](Self::claim).
    pub(super) fn say(&mut self, text: impl Display) {
        self.paragraph("", PLAIN, &text.to_string());
    }

    /// States a result, if the run bore it out.
    pub(super) fn claim(&mut self, is_borne_out: bool, text: impl Display) {
        self.performance.is_borne_out &= is_borne_out;
        match is_borne_out {
            true => self.paragraph("✓ ", SHOWN, &text.to_string()),
            false => self.paragraph("✗ ", NOT_SHOWN, &format!("This run did NOT show: {text}")),
        }
    }

    /// Lists a file.
    pub(super) fn show(&mut self, file: File) {
        self.shown.push(file);
        self.list(file.name, file.text.lines().zip(1..));
    }

    /// Lists a function of the demo's own file.
    pub(super) fn show_function(&mut self, name: &str) {
        let File { name: file, text } = self.demo.source;
        let is_head = |line: &str| line.split(['(', '<']).next() == Some(&format!("fn {name}"));
        let mut rest: Vec<_> = text.lines().zip(1..).skip_while(|it| !is_head(it.0)).collect();
        let end = rest.iter().position(|it| it.0 == "}").expect("the demo has that function");
        self.list(file, rest.drain(..=end));
    }

    fn list<'t>(&mut self, file: &str, lines: impl Iterator<Item = (&'t str, u32)>) {
        let listing = lines.map(|(line, number)| format!("{DIM}{number:4}{DIM:#}  {line}\n"));
        self.write(format!("\n  {BOLD}{file}{BOLD:#}\n{}", listing.collect::<String>()));
    }

    /// Shows what a run printed, and who was running if there is room for that.
    fn console(&mut self, run: &Run) {
        let mut text = run.console(true).to_string();
        if text.lines().any(|line| line.chars().count() + 2 > self.columns) {
            text = run.console(false).to_string();
        }
        let Some((head, rows)) = text.split_once('\n') else { return };
        let rows: String = rows.lines().map(|row| format!("  {row}\n")).collect();
        self.write(format!("  {DIM}{head}{DIM:#}\n{rows}"));
    }

    /// Lists an example's files, and runs it.
    pub(super) fn present(&mut self, example: &Example) -> io::Result<Rc<Run>> {
        example.files().for_each(|file| self.show(file));
        self.run(example)
    }

    /// Lists those of an example's files that are new to the audience, shows the command for it, and runs it.
    pub(super) fn present_with_command(&mut self, example: &Example) -> io::Result<Rc<Run>> {
        for file in example.files() {
            (!self.shown.contains(&file)).then(|| self.show(file));
        }
        let parts = example.command(&self.placement(example.prefers_processes));
        let lines = wrap(parts.iter().map(String::as_str), self.columns.saturating_sub(8));
        self.write(format!("\n  {DIM}${DIM:#} {}\n", lines.join(" \\\n      ")));
        self.run_as(example.title, example)
    }

    /// Runs an example, and shows what it printed.
    pub(super) fn run(&mut self, example: &Example) -> io::Result<Rc<Run>> {
        self.run_as(&format!("{} on {}", example.file.name, example.host), example)
    }

    fn run_as(&mut self, name: &str, example: &Example) -> io::Result<Rc<Run>> {
        let clock = if example.clock == Clock::Real { "real" } else { "virtual" };
        let title = format!("{name}, {clock} clock");
        let (peers, with_lines) = (self.placement(example.prefers_processes), self.with_lines);
        self.run_rust(&title, |probe| {
            let (mut options, _folder) = example.prepare()?;
            let tracer = probe.tracer.clone();
            options.tracer = if with_lines { tracer.with_lines() } else { tracer };
            (options.peers, options.output) = (peers, Output::capture().0);
            Renderer::start(options).map_err(io::Error::other)?.wait();
            Ok(())
        })
    }

    /// Runs Rust code, and shows what it logged.
    pub(super) fn run_rust(
        &mut self,
        title: &str,
        code: impl FnOnce(&Probe) -> io::Result<()>,
    ) -> io::Result<Rc<Run>> {
        self.begin(title)?;
        let events = Arc::<Mutex<Vec<Event>>>::default();
        let kept = events.clone();
        code(&Probe::new(self.next_probe(), move |event| keep(&mut kept.lock(), event)))?;
        Ok(self.end(title, std::mem::take(&mut events.lock())))
    }

    pub(super) fn placement(&self, prefers_processes: bool) -> Placement {
        let preferred = if prefers_processes { Placement::Process } else { Placement::Thread };
        self.peers.clone().unwrap_or(preferred)
    }

    pub(super) fn next_probe(&mut self) -> usize {
        self.probes += 1;
        self.probes
    }

    /// Announces a run, unless the audience has left.
    pub(super) fn begin(&mut self, title: &str) -> io::Result<()> {
        self.pause();
        self.write(format!("\n{BOLD}▶ {title}{BOLD:#}\n"));
        self.go_on()
    }

    /// Shows what a run printed, and keeps it for the timelines.
    pub(super) fn end(&mut self, title: &str, mut events: Vec<Event>) -> Rc<Run> {
        events.extend(source_event(self.demo.source, &events));
        let run = Rc::new(Run::new(title, events));
        self.console(&run);
        self.performance.runs.push(run.clone());
        run
    }

    fn pause(&mut self) {
        self.trouble = self.trouble.take().or_else(|| self.audience.pause().err());
    }

    fn write(&mut self, text: String) {
        self.trouble = self.trouble.take().or_else(|| self.audience.hear(&text).err());
    }

    fn go_on(&mut self) -> io::Result<()> {
        self.trouble.take().map_or(Ok(()), Err)
    }

    fn paragraph(&mut self, mark: &str, style: Style, text: &str) {
        let indent = " ".repeat(mark.chars().count());
        let lines = wrap(
            text.split_whitespace(),
            self.columns.min(PROSE_COLUMNS).saturating_sub(indent.len()),
        );
        self.write(format!("\n{style}{mark}{style:#}{}\n", lines.join(&format!("\n{indent}"))));
    }
}

/// Keeps one turn of a busy wait, which would otherwise fill a report with one line.
fn keep(events: &mut Vec<Event>, event: Event) {
    let last = events.iter().rev().find(|last| last.lane == event.lane);
    if !matches!(event.what, What::Line(_)) || last.is_none_or(|last| last.what != event.what) {
        events.push(event);
    }
}

/// Gives a report the text of the demo's own file, if any task was posted there.
fn source_event(source: File, events: &[Event]) -> Option<Event> {
    events.iter().find_map(|Event { time, lane, what }| match what {
        What::Post { source: Some(at), .. } if at.file.ends_with(source.name) => {
            let what = What::Source { file: at.file.clone(), text: source.text.into() };
            Some(Event { time: *time, lane: *lane, what })
        }
        _ => None,
    })
}

fn wrap<'a>(words: impl Iterator<Item = &'a str>, columns: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < columns => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Audience for String {
        fn hear(&mut self, text: &str) -> io::Result<()> {
            self.push_str(text);
            Ok(())
        }

        fn pause(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_claim_that_the_run_does_not_bear_out_fails_the_demo() {
        const WRONG: Demo = Demo::new("wrong", "", embed!("stage.rs"), |stage| {
            let run = stage.run_rust("two lines", |probe| {
                ["one", "two"].into_iter().for_each(|line| probe.log(line));
                Ok(())
            })?;
            stage.claim(run.printed(&["two", "one"]), "Two came first.");
            stage.claim(run.printed(&["one", "two"]), "One came first.");
            Ok(())
        });
        let mut heard = String::new();
        assert!(!Stage::new(&WRONG, &mut heard).play().unwrap().is_borne_out);
        assert!(heard.contains("did NOT show: Two") && !heard.contains("did NOT show: One"));
    }
}
