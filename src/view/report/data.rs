//! A story in the form that `js/story.js` describes.
//!
//! The long lists are written as columns of numbers, with each text given once, so that a large
//! report stays small and opens quickly. A reference to nothing is -1, and times are microseconds.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::trace::{Location, Stream, Time};
use crate::view::story::{Change, Fate, Queue, Sort, Story, shown_name};
use crate::view::terminal::Family;

/// What the viewer needs to show one run. It serialises as the JSON that `mountViewer` takes.
#[derive(Debug, Serialize)]
pub struct Data {
    title: String,
    omission: Option<String>,
    end: i64,
    threads: Value,
    works: Columns,
    steps: Columns,
    frames: Frames,
    logs: Columns,
    queues: Value,
    stays: Columns,
    files: Value,
    places: Columns,
    texts: Vec<String>,
}

type Columns = BTreeMap<&'static str, Vec<i64>>;

#[derive(Debug, Serialize)]
struct Frames {
    /// For each frame, the texts of its variables: a name, then its value.
    values: Vec<Vec<i64>>,
    #[serde(flatten)]
    columns: Columns,
}

impl Data {
    /// Encodes a story.
    pub fn new(title: &str, story: &Story) -> Self {
        let mut encoder =
            Encoder { story, texts: Numbered::default(), places: Numbered::default() };
        let (works, steps) = (encoder.works(), encoder.steps());
        let (frames, logs) = (encoder.frames(), encoder.logs());
        let (queues, stays) = encoder.queues_and_stays();
        let (files, places) = encoder.files_and_places();
        Self {
            title: title.into(),
            omission: story.omission(),
            end: micros(Some(story.end)),
            threads: encoder.threads(),
            works,
            steps,
            frames,
            logs,
            queues,
            stays,
            files,
            places,
            texts: encoder.texts.list.into_iter().map(String::from).collect(),
        }
    }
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
fn columns<const N: usize>(
    names: [&'static str; N],
    rows: impl Iterator<Item = [i64; N]>,
) -> Columns {
    let mut columns = names.map(|_| Vec::new());
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
    }
    names.into_iter().zip(columns).collect()
}

fn index(index: impl Into<Option<usize>>) -> i64 {
    index.into().map_or(-1, |index| index as i64)
}

fn micros(time: Option<Time>) -> i64 {
    time.map_or(-1, |time| (time.as_nanos() / 1000) as i64)
}

struct Encoder<'a> {
    story: &'a Story,
    texts: Numbered<&'a str>,
    /// Files and lines.
    places: Numbered<(&'a str, u32)>,
}

impl<'a> Encoder<'a> {
    fn text(&mut self, text: &'a str) -> i64 {
        index(self.texts.number(text))
    }

    fn place(&mut self, place: &'a Option<Location>) -> i64 {
        index(place.as_ref().map(|at| self.places.number((&at.file, at.line))))
    }

    fn threads(&self) -> Value {
        let threads = self.story.threads.iter().map(|thread| {
            json!({
                "name": thread.name,
                "title": thread.title,
                "pid": thread.pid,
                "hasLoop": thread.has_loop,
                "hasPhases": thread.has_phases,
                "isTimed": thread.is_timed,
            })
        });
        threads.collect()
    }

    fn works(&mut self) -> Columns {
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
                Fate::Unfinished => "unfinished",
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
                index(work.origin),
                index(work.thread),
                micros(Some(work.posted)),
                micros(work.due),
                micros(work.began),
                micros(work.ended),
            ]
        });
        columns(names, rows)
    }

    fn steps(&mut self) -> Columns {
        let names =
            ["change", "subject", "phase", "time", "thread", "focus", "running", "frame", "place"];
        let mut phases = vec![index(None); self.story.threads.len()];
        let rows = self.story.steps.iter().map(|step| {
            let (change, subject) = match &step.change {
                Change::Made(work) => ("made", index(*work)),
                Change::Moved(work) => ("moved", index(*work)),
                Change::Began(work) => ("began", index(*work)),
                Change::Ended(work) => ("ended", index(*work)),
                Change::Line => ("line", index(None)),
                Change::Printed(log) => ("printed", index(*log)),
                Change::Gone(how) => ("gone", self.text(how)),
                Change::Mark(text) => ("mark", self.text(text)),
                Change::Phase(name, note) => {
                    phases[step.thread] = self.text(name);
                    ("phase", self.text(note))
                }
            };
            [
                self.text(change),
                subject,
                phases[step.focus],
                micros(Some(step.time)),
                index(step.thread),
                index(step.focus),
                index(step.running),
                index(step.frame),
                self.place(&step.place),
            ]
        });
        columns(names, rows)
    }

    fn frames(&mut self) -> Frames {
        let frames = &self.story.frames;
        let values = frames.iter().map(|frame| {
            let texts = frame.call.values.iter().flat_map(|(name, preview)| [&**name, preview]);
            texts.map(|text| self.text(text)).collect()
        });
        let values = values.collect();
        let rows = frames.iter().map(|frame| {
            [self.text(&frame.call.function), index(frame.caller), self.place(&frame.called_from)]
        });
        Frames { values, columns: columns(["name", "caller", "calledFrom"], rows) }
    }

    fn logs(&mut self) -> Columns {
        let story = self.story;
        let rows = story.steps.iter().enumerate().filter_map(|(number, step)| {
            let Change::Printed(log) = step.change else { return None };
            let log = &story.logs[log];
            let text = self.text(log.text.strip_suffix('\n').unwrap_or(&log.text));
            Some([index(number), text, i64::from(log.stream == Stream::Stderr)])
        });
        columns(["step", "text", "isError"], rows)
    }

    /// The queues are those that are always worth showing, and those that were used.
    fn queues_and_stays(&self) -> (Value, Columns) {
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
                index(stay.work),
                index(queue),
                index(stay.from),
                index(stay.until.unwrap_or(story.steps.len())),
            ]
        });
        let stays = columns(["work", "queue", "from", "until"], rows);
        let describe = |&queue: &Queue| {
            let (by_time, latest_first) = (queue == Queue::Delayed, queue == Queue::CloseCallbacks);
            json!({"name": queue.name(), "byTime": by_time, "latestFirst": latest_first})
        };
        (queues.iter().map(describe).collect(), stays)
    }

    /// A file that no step refers to stays out of the report, unless there is no other.
    fn files_and_places(&self) -> (Value, Columns) {
        let mut files = Numbered::default();
        let rows =
            self.places.list.iter().map(|&(file, line)| [index(files.number(file)), line.into()]);
        let places = columns(["file", "line"], rows);
        if files.list.is_empty() {
            files.list.extend(self.story.files.keys().next().map(|name| &**name));
        }
        let describe =
            |name: &&str| json!({"name": shown_name(name), "text": self.story.files.get(*name)});
        (files.list.iter().map(describe).collect(), places)
    }
}
