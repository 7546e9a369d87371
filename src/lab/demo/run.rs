//! One finished run of a demo, and the questions that its claims ask of it.

use std::rc::Rc;
use std::time::Duration;

use crate::renderer::COMPOSITOR;
use crate::trace::{Event, Time, What};
use crate::view::Story;
use crate::view::story::{Change, Thread, Work};
use crate::view::table::Table;
use crate::view::units::duration;

/// What one run of a demo left in its trace.
#[derive(Debug)]
pub struct Run {
    /// Tells it from the demo's other runs.
    pub title: String,
    /// What happened.
    pub story: Story,
    events: Vec<Event>,
}

/// A line that a run printed, or a remark of the browser's or a compositor's.
pub(super) struct Line<'a> {
    pub text: &'a str,
    is_remark: bool,
    pub time: Time,
    pub thread: usize,
    /// The innermost task, microtask or tick that was running.
    pub work: Option<&'a Work>,
}

impl Run {
    pub(super) fn new(title: &str, events: Vec<Event>) -> Self {
        Self { title: title.into(), story: Story::new(events.clone()), events }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines_and_remarks().filter(|line| !line.is_remark)
    }

    fn lines_and_remarks(&self) -> impl Iterator<Item = Line<'_>> {
        self.story.steps.iter().filter_map(|step| {
            let work = step.running.map(|work| &self.story.works[work]);
            let thread = &self.story.threads[step.thread].name;
            let is_of_compositor = thread.starts_with(COMPOSITOR) && work.is_some();
            let (text, is_remark) = match &step.change {
                Change::Printed(log) => (self.story.logs[*log].text.trim_end(), false),
                Change::Mark(text) if is_of_compositor || text.starts_with("the renderer") => {
                    (&**text, true)
                }
                _ => return None,
            };
            Some(Line { text, is_remark, time: step.time, thread: step.thread, work })
        })
    }

    /// The first line that starts with `start`.
    pub(super) fn line(&self, start: &str) -> Option<Line<'_>> {
        self.lines_and_remarks().find(|line| line.text.starts_with(start))
    }

    /// Whether there are lines that start in these ways, in this order.
    pub(super) fn printed(&self, starts: &[&str]) -> bool {
        let mut lines = self.lines_and_remarks();
        starts.iter().all(|start| lines.any(|line| line.text.starts_with(start)))
    }

    /// The task in which a line was printed, by the task itself or by one of its microtasks.
    pub(super) fn task_of(&self, start: &str) -> Option<&Work> {
        self.nest(self.line(start)?.work).last()
    }

    /// How long the task that printed a line waited, although it could have run.
    pub(super) fn wait_of(&self, start: &str) -> Duration {
        self.task_of(start).and_then(Work::wait).unwrap_or_default()
    }

    /// The thread that printed a line.
    pub(super) fn thread_of(&self, start: &str) -> Option<&Thread> {
        Some(&self.story.threads[self.line(start)?.thread])
    }

    /// Whether both lines were printed, and by different threads.
    pub(super) fn are_apart(&self, one: &str, other: &str) -> bool {
        self.line(one).zip(self.line(other)).is_some_and(|(one, other)| one.thread != other.thread)
    }

    /// Whether a line contains `part`.
    pub(super) fn mentions(&self, part: &str) -> bool {
        self.lines_and_remarks().any(|line| line.text.contains(part))
    }

    /// The process of the thread with this name.
    pub(super) fn pid_of(&self, thread: &str) -> Option<u32> {
        self.story.threads.iter().find(|it| it.name == thread).map(|it| it.pid)
    }

    /// `work`, the work that it ran inside of, and so on.
    fn nest<'a>(&'a self, work: Option<&'a Work>) -> impl Iterator<Item = &'a Work> {
        std::iter::successors(work, |work| work.parent.map(|parent| &self.story.works[parent]))
    }

    /// What was printed, when, and by whom.
    pub(super) fn console(&self, with_work: bool) -> Table {
        let lines: Vec<_> = self.lines_and_remarks().collect();
        let thread = |line: &Line| &self.story.threads[line.thread];
        let mut table = Table::default();
        table.figures("time", lines.iter().map(|line| duration(line.time - Time::ZERO)));
        // A renderer's threads are named for its site, which says more than a number.
        let has_sites = self.pid_of("browser-main").is_some();
        if !has_sites && lines.iter().any(|line| thread(line).pid != thread(&lines[0]).pid) {
            table.figures("pid", lines.iter().map(|line| thread(line).pid.to_string()));
        } else if lines.iter().any(|line| line.thread != lines[0].thread) {
            table.words("thread", lines.iter().map(|line| thread(line).name.to_string()));
        }
        if lines.iter().any(|line| thread(line).has_phases) {
            let phase = |line: &Line| Some(line.work?.phase.as_ref()?.to_string());
            table.words("phase", lines.iter().map(|line| phase(line).unwrap_or_default()));
        }
        if with_work && lines.iter().any(|line| line.work.is_some()) {
            table.words("running", lines.iter().map(|line| self.running(line)));
        }
        let text =
            |line: &Line| format!("{} {}", if line.is_remark { '◦' } else { '│' }, line.text);
        table.words("│ printed", lines.iter().map(text));
        table
    }

    fn running(&self, line: &Line) -> String {
        let mut titles: Vec<_> = self.nest(line.work).map(Work::title).collect();
        titles.reverse();
        titles.join(" › ")
    }
}

/// The events of several runs as one trace, in which each run starts when the last has ended.
pub fn in_sequence(runs: &[Rc<Run>]) -> impl Iterator<Item = Event> {
    let mut elapsed = Duration::ZERO;
    runs.iter().flat_map(move |run| {
        let start = elapsed;
        elapsed += run.story.end - Time::ZERO;
        run.events.iter().map(move |event| postponed(event.clone(), start))
    })
}

pub(super) fn postponed(mut event: Event, by: Duration) -> Event {
    event.time += by;
    if let What::Post { due: Some(due), .. } = &mut event.what {
        *due += by;
    }
    event
}
