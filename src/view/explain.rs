//! A story in words: each task, microtask and tick, and why it ran when it did.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use super::story::{Change, Fate, Finding, Queue, Sort, Step, Story, Work, shown_name};
use super::terminal::{ALARM, BOLD, DIM, Family, PLAIN, Styled};
use super::units::duration;
use crate::page::PAGE_IS_LEFT;
use crate::renderer::COMPOSITOR;
use crate::trace::{Kind, Location, Stream, Time};

/// The width of the column of times.
const MARGIN: usize = 11;

/// How many findings of one sort the summary names.
const NAMED: usize = 5;

/// Tells a story for the terminal. The text has ANSI styles, and no other escapes.
pub fn explain(story: &Story) -> String {
    Explanation(story).to_string()
}

struct Explanation<'a>(&'a Story);

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let story = self.0;
        let tasks = tasks_by_thread(story);
        // A thread that is alone needs no introduction.
        let thread = tasks.keys().next().copied().filter(|_| tasks.len() == 1);
        let mut teller = Teller { story, f, thread, running: None };
        story.steps.iter().try_for_each(|step| teller.tell(step))?;
        summarise(story, &tasks, f)
    }
}

struct Teller<'a, 'f> {
    story: &'a Story,
    f: &'a mut Formatter<'f>,
    /// The thread and the work that the last lines were about.
    thread: Option<usize>,
    running: Option<usize>,
}

impl Teller<'_, '_> {
    /// Whether the host has withdrawn a task that no line of the script asked for.
    fn is_own_cancellation(&self, work: &Work) -> bool {
        let has_script = self.story.threads.iter().any(|thread| thread.has_script);
        work.fate == Fate::Cancelled && work.source.is_none() && has_script
    }

    fn tell(&mut self, step: &Step) -> fmt::Result {
        let story = self.story;
        match &step.change {
            Change::Began(work) if is_told(&story.works[*work]) => self.begin(step, *work),
            Change::Ended(work) if self.is_own_cancellation(&story.works[*work]) => Ok(()),
            Change::Ended(work) if story.works[*work].fate != Fate::Done => {
                let work = &story.works[*work];
                let fate = match work.fate {
                    Fate::Cancelled => "is cancelled",
                    Fate::Dropped => "is dropped at shutdown",
                    Fate::Unfinished => "is left unfinished",
                    _ => "is refused: the loop is quitting",
                };
                self.aside(step, format!("✕ {} {fate}", Named(work)))
            }
            Change::Printed(log) => self.print(step, *log),
            Change::Mark(text) if **text == *PAGE_IS_LEFT => self.aside(step, format!("◦ {text}")),
            Change::Mark(text)
                if step.running.is_some()
                    && story.threads[step.thread].name.starts_with(COMPOSITOR) =>
            {
                self.aside(step, format!("◦ {text}"))
            }
            Change::Gone(text) => self.aside(step, format!("◦ {text}")),
            // Most turns only pass through most phases.
            Change::Phase(name, note) if note.starts_with("blocks") || name == "exit" => {
                self.aside(step, format!("◦ {name}: {note}"))
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, step: &Step, index: usize) -> fmt::Result {
        let work = &self.story.works[index];
        if self.name_thread(step)? {
            work.parent.iter().try_for_each(|&outer| self.say_it_goes_on(outer))?;
        }
        self.running = Some(index);
        let style = Family::of(work).style();
        let title = Styled(style.bold(), work.title());
        let source =
            work.source.as_ref().map(|at| format!(" from {}", Line(at))).unwrap_or_default();
        let facts = Styled(DIM, self.facts(work));
        let source = Styled(PLAIN, source);
        match self.depth(index) {
            0 => write!(self.f, "\n{} {}", Styled(DIM, Clock(step.time)), Styled(style, '●')),
            depth => write!(self.f, "{}{}", Rail(depth - 1), Styled(style, "├─○")),
        }?;
        writeln!(self.f, " {title}{source}{facts}")?;
        if work.rule.is_empty() {
            return Ok(());
        }
        let rule = Styled(DIM, format!("why  {}", work.rule));
        writeln!(self.f, "{}{rule}", Rail(self.depth(index) + 1))
    }

    fn facts(&self, work: &Work) -> String {
        let sender = self.story.causes(work).next().filter(|cause| cause.sort == Sort::Message);
        let sender = sender.map_or(work.origin, |message| message.origin);
        let place = match (&work.phase, work.queue) {
            (Some(phase), Some(_)) if work.is_task() => Some(format!("{phase} phase")),
            (_, queue) => queue.map(Queue::name),
        };
        let threads = &self.story.threads;
        let sender = (sender != work.thread).then(|| format!("sent by {}", threads[sender].title));
        let times = self.times(work).into_iter().filter(|_| threads[work.thread].is_timed);
        let is_cut_short = work.is_task() && work.fate != Fate::Done;
        let facts = [place, sender].into_iter().chain(times);
        let facts = facts.chain([is_cut_short.then(|| "did not end".into())]);
        facts.flatten().map(|fact| format!(" · {fact}")).collect()
    }

    fn times(&self, work: &Work) -> [Option<String>; 3] {
        let wait = work.wait().filter(|_| work.queue.is_some()).map(|wait| match wait {
            Duration::ZERO => "no wait".into(),
            _ => format!("waited {}", duration(wait)),
        });
        let ran = self.story.time_running(work).filter(|_| work.is_task());
        [
            work.due.map(|due| format!("due after {}", duration(due - work.posted))),
            wait,
            ran.map(|time| format!("ran {}", duration(time))),
        ]
    }

    fn print(&mut self, step: &Step, log: usize) -> fmt::Result {
        let log = &self.story.logs[log];
        let rail = self.resume(step)?;
        let (word, style) = match log.stream {
            Stream::Stdout => ("log", BOLD),
            Stream::Stderr => ("err", ALARM),
        };
        let mut lines = log.text.lines();
        lines.try_for_each(|line| {
            writeln!(self.f, "{rail}{}  {}", Styled(DIM, word), Styled(style, line))
        })
    }

    fn aside(&mut self, step: &Step, text: String) -> fmt::Result {
        if step.running.is_some() {
            let rail = self.resume(step)?;
            return writeln!(self.f, "{rail}{}", Styled(DIM, text));
        }
        self.name_thread(step)?;
        self.running = None;
        writeln!(self.f, "\n{}", Styled(DIM, format!("{} {text}", Clock(step.time))))
    }

    /// Says whose lines follow, if a nested step or another thread has come in between.
    fn resume(&mut self, step: &Step) -> Result<Rail, fmt::Error> {
        self.name_thread(step)?;
        let Some(index) = step.running else { return Ok(Rail(1)) };
        if self.running.replace(index) != Some(index) {
            self.say_it_goes_on(index)?;
        }
        Ok(Rail(self.depth(index) + 1))
    }

    fn say_it_goes_on(&mut self, work: usize) -> fmt::Result {
        let text = format!("…    {} goes on", self.story.works[work].title());
        writeln!(self.f, "{}{}", Rail(self.depth(work) + 1), Styled(DIM, text))
    }

    /// Returns whether the thread is another than before.
    fn name_thread(&mut self, step: &Step) -> Result<bool, fmt::Error> {
        if self.thread.replace(step.focus) == Some(step.focus) {
            return Ok(false);
        }
        let name = &self.story.threads[step.focus].title;
        writeln!(self.f, "\n{:MARGIN$} {}", "", Styled(BOLD, format!("── on {name} ──")))?;
        Ok(true)
    }

    fn depth(&self, work: usize) -> usize {
        let parent = |work: &usize| self.story.works[*work].parent;
        std::iter::successors(parent(&work), parent).count()
    }
}

/// Messages and the renderer's own bookkeeping are left to the timelines.
fn is_told(work: &Work) -> bool {
    work.kind().is_some() && !work.is_bookkeeping()
}

/// How many tasks are told of each thread that has any.
fn tasks_by_thread(story: &Story) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for task in story.works.iter().filter(|work| work.is_task() && is_told(work)) {
        *counts.entry(task.thread).or_default() += 1;
    }
    counts
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn summarise(story: &Story, tasks: &BTreeMap<usize, usize>, f: &mut Formatter<'_>) -> fmt::Result {
    let ran = || story.works.iter().filter(|work| work.began.is_some() && is_told(work));
    let of_kind = |kind| ran().filter(|work| work.kind() == Some(kind)).count();
    let counts = [
        (tasks.values().sum(), "task"),
        (of_kind(Kind::Microtask), "microtask"),
        (of_kind(Kind::Tick), "tick"),
    ];
    let counts = counts.iter().filter(|(count, noun)| *count > 0 || *noun == "task");
    let counts: Vec<_> = counts.map(|&(count, noun)| counted(count, noun)).collect();
    let length = duration(story.end - Time::ZERO);
    writeln!(f, "\n{}  {} in {length}", Styled(BOLD, "Summary"), counts.join(", "))?;
    let has_several = tasks.len() > 1;
    for (&thread, &count) in tasks.iter().filter(|_| has_several) {
        let thread = &story.threads[thread];
        let note = if thread.is_timed { "" } else { ", outside virtual time" };
        let text = format!("{:11}  on {}{note}", counted(count, "task"), thread.title);
        writeln!(f, "  {}", Styled(DIM, text))?;
    }

    let sorts = [
        ("long task", "ran for", story.long_tasks()),
        ("late timer", "was late by", story.late_timers()),
        ("input delay", "waited", story.delayed_input()),
    ];
    if sorts.iter().all(|(_, _, findings)| findings.is_empty()) {
        writeln!(f, "{}", Styled(DIM, "  no long task, late timer or input delay"))?;
    }
    for (sort, verb, findings) in &sorts {
        let sort = Styled(ALARM, format!("{sort:11}"));
        for Finding { work, length, behind } in findings.iter().take(NAMED) {
            let behind = behind.map(|task| format!(", behind {}", Named(task))).unwrap_or_default();
            let thread = &story.threads[work.thread].title;
            let place = if has_several { format!(" on {thread}") } else { String::new() };
            let text = format!("{}{place} {verb} {}{behind}", Named(work), duration(*length));
            writeln!(f, "  {sort}  {}", Styled(PLAIN, text))?;
        }
        if findings.len() > NAMED {
            writeln!(f, "  {sort}  and {} more", findings.len() - NAMED)?;
        }
    }
    story.omission().iter().try_for_each(|text| writeln!(f, "  {}", Styled(ALARM, text)))
}

/// The margin, and a line for each work that is running.
#[derive(Clone, Copy)]
struct Rail(usize);

impl Display for Rail {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inner = "  ".repeat(self.0.saturating_sub(1));
        let rail = if self.0 == 0 { String::new() } else { format!("│ {inner}") };
        write!(f, "{:MARGIN$} {}", "", Styled(DIM, rail))
    }
}

struct Clock(Time);

impl Display for Clock {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let elapsed = self.0 - Time::ZERO;
        let text = if elapsed < Duration::from_secs(10) {
            format!("{:.3} ms", self.0.as_millis_f64())
        } else {
            format!("{:.3} s", elapsed.as_secs_f64())
        };
        write!(f, "{text:>MARGIN$}")
    }
}

struct Line<'a>(&'a Location);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", shown_name(&self.0.file), self.0.line)
    }
}

struct Named<'a>(&'a Work);

impl Display for Named<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.title())?;
        self.0.source.iter().try_for_each(|at| write!(f, " from {}", Line(at)))
    }
}
