//! Turns our events into slices, flows and counters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Output;
use super::record::{Args, Flow, Hex, Origin, Phase, Record, Source, Titled};
use crate::trace::{Event, Id, LaneId, Text, Time, What};

/// Work that was announced, and has not begun.
struct Announced {
    name: Text,
    category: &'static str,
    /// A message has none.
    origin: Option<Origin>,
    /// The id and name of the flow that ends in it.
    flow: (Id, Text),
}

#[derive(Default)]
struct Track {
    pid: u32,
    name: Text,
    /// How many slices have begun and not ended.
    depth: usize,
    /// The message that was relayed last. The task that delivers it carries its flow on.
    relayed: Option<(Id, Text)>,
}

#[derive(Default)]
pub(super) struct Translator {
    pub output: Output,
    tracks: FxHashMap<LaneId, Track>,
    announced: FxHashMap<Id, Announced>,
    /// The name and the lane of each wait that is not over.
    waits: FxHashMap<Id, (Text, LaneId)>,
    /// Where and when the current event happened.
    here: Option<(LaneId, Time)>,
}

impl Translator {
    pub fn new(output: Output) -> Self {
        Self { output, ..Self::default() }
    }

    pub fn translate(&mut self, Event { time, lane, what }: Event) {
        self.here = Some((lane, time));
        match what {
            What::Lane { name, pid } => self.open_track(lane, name, pid),
            What::Post { id, kind, priority, label, source, cause, .. } => {
                let name = if label.is_empty() { kind.name().into() } else { label };
                let relayed =
                    self.track(lane).relayed.take_if(|(message, _)| Some(*message) == cause);
                let flow = relayed.unwrap_or_else(|| self.start_flow("schedule", id, &name));
                let origin = Some(Origin { priority: priority.name(), source: Source(source) });
                self.announced.insert(id, Announced { name, category: kind.name(), origin, flow });
            }
            What::Send { id, label: name, .. } => {
                let flow = self.start_flow("send", id, &name);
                self.announced.insert(id, Announced { name, category: "ipc", origin: None, flow });
            }
            What::Relay { id } => {
                let Some(Announced { name, flow, .. }) = self.announced.remove(&id) else { return };
                self.hop(&["relay", &name].join(" "), Phase::StepFlow(Flow::new(id, &name)));
                self.track(lane).relayed = Some(flow);
            }
            What::Begin { id, rule } => {
                self.track(lane).depth += 1;
                self.begin(id, &rule);
            }
            What::End { .. } => {
                let track = self.track(lane);
                track.depth = track.depth.saturating_sub(1);
                self.emit(Phase::End);
            }
            What::Cancel { id } => self.give_up(id, "cancel"),
            What::Drop { id } => self.give_up(id, "drop"),
            What::Refuse { id } => self.give_up(id, "refuse"),
            What::Await { id, label, source, .. } => {
                let args = Args::Wait { source: Source(source) };
                self.emit(Phase::BeginWait { name: &label, cat: "wait", id: Hex(id), args });
                self.waits.insert(id, (label, lane));
            }
            What::Release { id } => self.release(id, time),
            What::Phase { name, note } => {
                self.instant(
                    &[&name, "phase"].join(" "),
                    "phase",
                    Some(Args::Phase { decision: &note }),
                );
            }
            What::Console { text, source, .. } => {
                let args = Args::Console { text: &text, source: Source(source) };
                self.instant("console", "console", Some(args));
            }
            What::Depth { ready, delayed } => {
                let name = [&self.track(lane).name, "tasks"].join(" ");
                self.emit(Phase::Counter { name: &name, args: Args::Depth { ready, delayed } });
            }
            What::Mark { text } => self.instant(&text, "mark", None),
            What::Gone { pid, lanes, how } => {
                let who = if lanes.is_some() {
                    "a renderer".to_owned()
                } else {
                    format!("process {pid}")
                };
                self.instant(&format!("{who} {how}"), "mark", None);
                self.close_process(pid, lanes, time);
            }
            _ => {}
        }
    }

    fn track(&mut self, lane: LaneId) -> &mut Track {
        self.tracks.entry(lane).or_default()
    }

    fn open_track(&mut self, lane: LaneId, name: Text, pid: u32) {
        let is_new_process = self.tracks.values().all(|track| track.pid != pid);
        self.tracks.insert(lane, Track { pid, name: name.clone(), ..Track::default() });
        if is_new_process {
            let name = &process_name(pid, &name);
            self.emit(Phase::Metadata { name: "process_name", args: Args::Name { name } });
        }
        self.emit(Phase::Metadata { name: "thread_name", args: Args::Name { name: &name } });
    }

    /// Perfetto would draw a dead process's open slices and waits up to the end of the trace.
    fn close_process(&mut self, pid: u32, among: Option<Range<LaneId>>, time: Time) {
        let is_among = |lane| among.as_ref().is_none_or(|lanes| lanes.contains(lane));
        let tracks = self.tracks.iter().filter(|(lane, track)| track.pid == pid && is_among(*lane));
        let lanes: Vec<_> = tracks.map(|(lane, _)| *lane).collect();
        let waits = self.waits.iter().filter(|(_, (_, owner))| lanes.contains(owner));
        for id in waits.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.release(id, time);
        }
        for lane in lanes {
            self.here = Some((lane, time));
            (0..std::mem::take(&mut self.track(lane).depth)).for_each(|_| self.emit(Phase::End));
        }
    }

    fn release(&mut self, id: Id, time: Time) {
        let Some((name, owner)) = self.waits.remove(&id) else { return };
        self.here = Some((owner, time));
        self.emit(Phase::EndWait { name: &name, cat: "wait", id: Hex(id) });
    }

    fn begin(&mut self, id: Id, rule: &str) {
        let Some(Announced { name, category, origin, flow }) = self.announced.remove(&id) else {
            return self.emit(Phase::Begin(Titled { name: "task", cat: "task", args: None }));
        };
        let args = Some(Args::Work { origin: origin.as_ref(), rule: Some(rule) });
        self.emit(Phase::Begin(Titled { name: &name, cat: category, args }));
        self.emit(Phase::FinishFlow(Flow::new(flow.0, &flow.1)));
    }

    fn give_up(&mut self, id: Id, verb: &str) {
        if let Some(Announced { name, origin, .. }) = self.announced.remove(&id) {
            let args = Args::Work { origin: origin.as_ref(), rule: None };
            self.instant(&[verb, &name].join(" "), verb, Some(args));
        }
    }

    fn start_flow(&mut self, verb: &str, id: Id, name: &Text) -> (Id, Text) {
        self.hop(&[verb, name].join(" "), Phase::StartFlow(Flow::new(id, name)));
        (id, name.clone())
    }

    /// A flow must lie inside a slice, so it gets one that takes no time.
    fn hop(&mut self, name: &str, flow: Phase) {
        self.emit(Phase::Begin(Titled { name, cat: "hop", args: None }));
        self.emit(flow);
        self.emit(Phase::End);
    }

    fn instant(&mut self, name: &str, cat: &str, args: Option<Args>) {
        self.emit(Phase::Instant(Titled { name, cat, args }));
    }

    fn emit(&mut self, phase: Phase) {
        let Some((lane, time)) = self.here else { return };
        let (pid, ts) = (self.track(lane).pid, time.as_nanos() as f64 / 1e3);
        self.output.push(&Record { phase, pid, tid: lane.0, ts });
    }
}

/// A process is named after its first thread: `renderer-main (child.js)` is in `renderer (child.js)`.
fn process_name(pid: u32, first_thread: &str) -> String {
    match first_thread.split_once("-main") {
        Some((role, rest)) if !role.contains(' ') => [role, rest].concat(),
        _ if pid == std::process::id() && first_thread != "supervisor" => "renderer".into(),
        _ => first_thread.into(),
    }
}
