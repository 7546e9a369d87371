//! A story in the form that `js/story.js` describes.
//!
//! The long lists are written as columns of numbers, with each text given once, so that a large
//! report stays small and opens quickly. A reference to nothing is -1, and times are microseconds.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::trace::{Location, Stream, Time};
use crate::view::story::{Change, Fate, Queue, Sort, Story, shown_name};
use crate::view::terminal::Family;

/// What the viewer needs to show one run.
pub fn data(title: &str, story: &Story) -> Value {
    let mut encoder = Encoder { story, texts: Numbered::default(), places: Numbered::default() };
    let mut data = json!({
        "title": title,
        "omission": story.omission(),
        "end": micros(Some(story.end)),
    });
    data["threads"] = encoder.threads();
    data["works"] = encoder.works();
    data["steps"] = encoder.steps();
    data["frames"] = encoder.frames();
    data["logs"] = encoder.logs();
    (data["queues"], data["stays"]) = encoder.queues_and_stays();
    (data["files"], data["places"]) = encoder.files_and_places();
    data["texts"] = encoder.texts.list.into();
    data
}

/// Gives each distinct value a number.
struct Numbered<T> {
    list: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { list: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.list.push(value);
            self.list.len() - 1
        })
    }
}

/// Turns rows into an object of named columns.
fn columns<const N: usize>(names: [&str; N], rows: impl Iterator<Item = [Value; N]>) -> Value {
    let mut columns = names.map(|_| Vec::new());
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
    }
    names.into_iter().zip(columns).collect()
}

fn index(index: Option<usize>) -> Value {
    index.map_or((-1).into(), Value::from)
}

fn micros(time: Option<Time>) -> Value {
    time.map_or((-1).into(), |time| (time.as_nanos() / 1000).into())
}

struct Encoder<'a> {
    story: &'a Story,
    texts: Numbered<&'a str>,
    /// Files and lines.
    places: Numbered<(&'a str, u32)>,
}

impl<'a> Encoder<'a> {
    fn text(&mut self, text: &'a str) -> Value {
        self.texts.number(text).into()
    }

    fn place(&mut self, place: &'a Option<Location>) -> Value {
        index(place.as_ref().map(|at| self.places.number((&at.file, at.line))))
    }

    fn threads(&self) -> Value {
        let threads = self.story.threads.iter().map(|thread| {
            json!({
                "name": thread.name,
                "pid": thread.pid,
                "hasLoop": thread.has_loop,
                "hasPhases": thread.has_phases,
            })
        });
        threads.collect()
    }

    fn works(&mut self) -> Value {
        let names = [
            "sort", "family", "title", "rule", "fate", "place", "cause", "parent", "origin",
            "thread", "posted", "due", "began", "ended",
        ];
        let rows = self.story.works.iter().map(|work| {
            let sort = match work.sort {
                Sort::Scheduled(_) => "scheduled",
                Sort::Message => "message",
                Sort::Wait => "wait",
            };
            let fate = match work.fate {
                Fate::Open => "open",
                Fate::Done => "done",
                Fate::Cancelled => "cancelled",
                Fate::Dropped => "dropped",
                Fate::Refused => "refused",
            };
            [
                self.text(sort),
                self.text(Family::of(work).name()),
                self.text(work.title()),
                self.text(&work.rule),
                self.text(fate),
                self.place(&work.source),
                index(work.cause),
                index(work.parent),
                work.origin.into(),
                work.thread.into(),
                micros(Some(work.posted)),
                micros(work.due),
                micros(work.began),
                micros(work.ended),
            ]
        });
        columns(names, rows)
    }

    fn steps(&mut self) -> Value {
        let names =
            ["change", "subject", "phase", "time", "thread", "focus", "running", "frame", "place"];
        let mut phases = vec![index(None); self.story.threads.len()];
        let rows = self.story.steps.iter().map(|step| {
            let (change, subject) = match &step.change {
                Change::Made(work) => ("made", (*work).into()),
                Change::Moved(work) => ("moved", (*work).into()),
                Change::Began(work) => ("began", (*work).into()),
                Change::Ended(work) => ("ended", (*work).into()),
                Change::Line => ("line", index(None)),
                Change::Printed(log) => ("printed", (*log).into()),
                Change::Mark(text) => ("mark", self.text(text)),
                Change::Phase(name, note) => {
                    phases[step.thread] = self.text(name);
                    ("phase", self.text(note))
                }
            };
            [
                self.text(change),
                subject,
                phases[step.focus].clone(),
                micros(Some(step.time)),
                step.thread.into(),
                step.focus.into(),
                index(step.running),
                index(step.frame),
                self.place(&step.place),
            ]
        });
        columns(names, rows)
    }

    fn frames(&mut self) -> Value {
        let rows = self.story.frames.iter().map(|frame| {
            let values = frame.call.values.iter().flat_map(|(name, preview)| [&**name, preview]);
            [
                values.map(|text| self.text(text)).collect(),
                self.text(&frame.call.function),
                index(frame.caller),
                self.place(&frame.called_from),
            ]
        });
        columns(["values", "name", "caller", "calledFrom"], rows)
    }

    fn logs(&mut self) -> Value {
        let story = self.story;
        let rows = story.steps.iter().enumerate().filter_map(|(number, step)| {
            let Change::Printed(log) = step.change else { return None };
            let log = &story.logs[log];
            let text = self.text(log.text.strip_suffix('\n').unwrap_or(&log.text));
            Some([number.into(), text, u8::from(log.stream == Stream::Stderr).into()])
        });
        columns(["step", "text", "isError"], rows)
    }

    /// The queues are those that are always worth showing, and those that were used.
    fn queues_and_stays(&self) -> (Value, Value) {
        let story = self.story;
        let usual: &[Queue] = if story.threads.iter().any(|thread| thread.has_phases) {
            &[
                Queue::Ticks,
                Queue::Microtasks,
                Queue::Delayed,
                Queue::IoCallbacks,
                Queue::Immediates,
            ]
        } else {
            &[Queue::Microtasks, Queue::Tasks(Default::default()), Queue::Delayed]
        };
        let used = story.stays.iter().map(|stay| stay.queue);
        let mut queues: Vec<_> = used.chain(usual.iter().copied()).collect();
        queues.sort_by(|a, b| match (a, b) {
            (Queue::Tasks(_), Queue::Tasks(_)) => b.cmp(a),
            _ => a.cmp(b),
        });
        queues.dedup();
        let rows = story.stays.iter().map(|stay| {
            let queue = queues.iter().position(|queue| *queue == stay.queue);
            [
                stay.work.into(),
                index(queue),
                stay.from.into(),
                stay.until.unwrap_or(story.steps.len()).into(),
            ]
        });
        let stays = columns(["work", "queue", "from", "until"], rows);
        let describe = |queue: &Queue| json!({"name": queue.name(), "byTime": *queue == Queue::Delayed, "latestFirst": *queue == Queue::CloseCallbacks});
        (queues.iter().map(describe).collect(), stays)
    }

    /// A file that no step refers to stays out of the report, unless there is no other.
    fn files_and_places(&self) -> (Value, Value) {
        let mut files = Numbered::default();
        let rows =
            self.places.list.iter().map(|&(file, line)| [files.number(file).into(), line.into()]);
        let places = columns(["file", "line"], rows);
        if files.list.is_empty() {
            files.list.extend(self.story.files.keys().next().map(|name| &**name));
        }
        let describe =
            |name: &&str| json!({"name": shown_name(name), "text": self.story.files.get(*name)});
        (files.list.iter().map(describe).collect(), places)
    }
}
