//! Streams a trace in the Trace Event format, which Perfetto and `chrome://tracing` open.
//!
//! The file is a bare array, and only whole events are written to it. Those tools accept such an
//! array without its closing bracket, so the trace of a process that was killed opens too.

use std::io::{self, Write};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::trace::{Event, Id, LaneId, Location, Sink, Text, Time, What};

/// An event is in the file this long after it happened, even if nothing follows it.
const FLUSH_PERIOD: Duration = Duration::from_millis(50);
const BUFFER_BYTES: usize = 64 << 10;

/// A [`Sink`] that writes a Trace Event file. Clones share it.
#[derive(Clone)]
pub struct TraceFile(Arc<Mutex<Writer>>);

impl TraceFile {
    /// Starts the array, and a thread that keeps `file` up to date until the last clone is dropped.
    pub fn new(file: impl Write + Send + 'static) -> io::Result<Self> {
        let output =
            Output { file: Some(Box::new(file)), buffer: b"[".to_vec(), ..Output::default() };
        let writer = Arc::new(Mutex::new(Writer { output, ..Writer::default() }));
        let watched = Arc::downgrade(&writer);
        thread::Builder::new().name("trace-file".into()).spawn(move || keep_flushing(&watched))?;
        Ok(Self(writer))
    }

    /// Closes the array, and returns the first error in writing it. Later events are ignored.
    pub fn finish(&self) -> io::Result<()> {
        let output = &mut self.0.lock().output;
        output.buffer.extend(b"\n]\n");
        output.flush();
        output.file = None;
        output.error.take().map_or(Ok(()), Err)
    }
}

impl Sink for TraceFile {
    fn record(&self, event: Event) {
        self.0.lock().write(event);
    }
}

fn keep_flushing(writer: &Weak<Mutex<Writer>>) {
    while writer.upgrade().map(|writer| writer.lock().output.flush()).is_some() {
        thread::sleep(FLUSH_PERIOD);
    }
}

#[derive(Default)]
struct Output {
    file: Option<Box<dyn Write + Send>>,
    buffer: Vec<u8>,
    has_events: bool,
    error: Option<io::Error>,
}

impl Output {
    fn push(&mut self, event: &Value) {
        let separator = if std::mem::replace(&mut self.has_events, true) { ",\n" } else { "\n" };
        self.buffer.extend(separator.as_bytes());
        serde_json::to_writer(&mut self.buffer, event).expect("a vector takes any JSON");
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(&self.buffer)) {
            (self.file, self.error) = (None, Some(error));
        }
        self.buffer.clear();
    }
}

/// Work that was announced, and has not begun.
struct Announced {
    name: Text,
    category: &'static str,
    args: Value,
    /// The id and name of the flow that ends in it.
    flow: Option<(Id, Text)>,
}

#[derive(Default)]
struct Track {
    pid: u32,
    name: Text,
    /// The message that was relayed last. The task that delivers it carries its flow on.
    relayed: Option<(Id, Text)>,
}

#[derive(Default)]
struct Writer {
    output: Output,
    tracks: FxHashMap<LaneId, Track>,
    announced: FxHashMap<Id, Announced>,
    /// The name and the lane of each wait that is not over.
    waits: FxHashMap<Id, (Text, LaneId)>,
    /// Where and when the current event happened.
    here: Option<(LaneId, Time)>,
}

impl Writer {
    fn write(&mut self, Event { time, lane, what }: Event) {
        self.here = Some((lane, time));
        match what {
            What::Lane { name, pid } => self.open_track(lane, name, pid),
            What::Post { id, kind, priority, label, source, cause, .. } => {
                let name = if label.is_empty() { kind.name().into() } else { label };
                let relayed =
                    self.track(lane).relayed.take_if(|(message, _)| Some(*message) == cause);
                if relayed.is_none() {
                    self.hop(&format!("schedule {name}"), "s", id, &name);
                }
                let args = json!({"priority": priority.name(), "scheduled by": text_of(source)});
                let flow = Some(relayed.unwrap_or((id, name.clone())));
                self.announced.insert(id, Announced { name, category: kind.name(), args, flow });
            }
            What::Send { id, label: name, .. } => {
                self.hop(&format!("send {name}"), "s", id, &name);
                let flow = Some((id, name.clone()));
                self.announced
                    .insert(id, Announced { name, category: "ipc", args: json!({}), flow });
            }
            What::Relay { id } => {
                let Some(Announced { name, flow, .. }) = self.announced.remove(&id) else { return };
                self.hop(&format!("relay {name}"), "t", id, &name);
                self.track(lane).relayed = flow;
            }
            What::Begin { id, rule } => self.begin(id, &rule),
            What::End { .. } => self.emit("E", json!({})),
            What::Cancel { id } => self.give_up(id, "cancel"),
            What::Drop { id } => self.give_up(id, "drop"),
            What::Refuse { id } => self.give_up(id, "refuse"),
            What::Await { id, label, source, .. } => {
                let args = json!({"asked for by": text_of(source)});
                self.emit("b", json!({"name": label, "cat": "wait", "id": hex(id), "args": args}));
                self.waits.insert(id, (label, lane));
            }
            What::Release { id } => {
                let Some((name, owner)) = self.waits.remove(&id) else { return };
                self.here = Some((owner, time));
                self.emit("e", json!({"name": name, "cat": "wait", "id": hex(id)}));
            }
            What::Phase { name, note } => {
                self.instant(&format!("{name} phase"), "phase", json!({"decision": note}));
            }
            What::Console { text, source, .. } => {
                self.instant(
                    "console",
                    "console",
                    json!({"text": text, "source": text_of(source)}),
                );
            }
            What::Depth { ready, delayed } => {
                let name = format!("{} tasks", self.track(lane).name);
                self.emit("C", json!({"name": name, "args": {"ready": ready, "delayed": delayed}}));
            }
            What::Mark { text } => self.instant(&text, "mark", json!({})),
            _ => {}
        }
    }

    fn track(&mut self, lane: LaneId) -> &mut Track {
        self.tracks.entry(lane).or_default()
    }

    fn open_track(&mut self, lane: LaneId, name: Text, pid: u32) {
        let is_new_process = self.tracks.values().all(|track| track.pid != pid);
        self.tracks.insert(lane, Track { pid, name: name.clone(), relayed: None });
        if is_new_process {
            let process = if pid == std::process::id() { "renderer" } else { &name };
            self.emit("M", json!({"name": "process_name", "args": {"name": process}}));
        }
        self.emit("M", json!({"name": "thread_name", "args": {"name": name}}));
    }

    fn begin(&mut self, id: Id, rule: &str) {
        let Some(Announced { name, category, mut args, flow }) = self.announced.remove(&id) else {
            return self.emit("B", json!({"name": "task"}));
        };
        args["rule"] = rule.into();
        self.emit("B", json!({"name": name, "cat": category, "args": args}));
        if let Some((id, name)) = flow {
            self.flow("f", id, &name);
        }
    }

    fn give_up(&mut self, id: Id, verb: &str) {
        if let Some(Announced { name, args, .. }) = self.announced.remove(&id) {
            self.instant(&format!("{verb} {name}"), verb, args);
        }
    }

    /// A flow must lie inside a slice, so it gets one that takes no time.
    fn hop(&mut self, slice: &str, phase: &str, id: Id, name: &str) {
        self.emit("B", json!({"name": slice, "cat": "hop"}));
        self.flow(phase, id, name);
        self.emit("E", json!({}));
    }

    fn flow(&mut self, phase: &str, id: Id, name: &str) {
        self.emit(phase, json!({"name": name, "cat": "flow", "id": hex(id), "bp": "e"}));
    }

    fn instant(&mut self, name: &str, category: &str, args: Value) {
        self.emit("i", json!({"name": name, "cat": category, "args": args}));
    }

    fn emit(&mut self, phase: &str, mut event: Value) {
        let Some((lane, time)) = self.here else { return };
        event["ph"] = phase.into();
        event["pid"] = self.track(lane).pid.into();
        event["tid"] = lane.0.into();
        event["ts"] = (time.as_nanos() as f64 / 1e3).into();
        self.output.push(&event);
    }
}

fn hex(id: Id) -> String {
    format!("{:#x}", id.0)
}

fn text_of(source: Option<Location>) -> String {
    source.map(|source| source.to_string()).unwrap_or_default()
}
