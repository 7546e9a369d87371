//! Reads a trace's events once, in order of time, and writes the story.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::threads;
use super::{Change, Fate, Frame, Log, Queue, Sort, Stay, Step, Story, Work};
use crate::trace::{Event, Id, Kind, LaneId, Location, Priority, Text, Time, What};

pub(super) fn build(mut events: Vec<Event>) -> Story {
    let (threads, numbers) = threads::meet(&events);
    let mut builder = Builder {
        threads: numbers,
        states: vec![State::default(); threads.len()],
        mains: threads::mains(&threads),
        story: Story { threads, ..Story::default() },
        ..Builder::default()
    };
    put_in_order(&mut events);
    for Event { time, lane, what } in events {
        if let Some(&thread) = builder.threads.get(&lane) {
            (builder.story.end, builder.thread) = (time, thread);
            builder.take(what);
        }
    }
    builder.story
}

/// Sorts by time. On the virtual clock, a message is recorded ahead of its time, and a thread
/// without a loop has no clock of its own. So no event may come before the one that it follows from.
fn put_in_order(events: &mut [Event]) {
    let mut lanes = FxHashMap::<LaneId, Time>::default();
    let mut announced = FxHashMap::<Id, Time>::default();
    for Event { time, lane, what } in &mut *events {
        let (subject, cause) = match *what {
            What::Post { id, cause, .. } | What::Send { id, cause, .. } => (Some(id), cause),
            What::Relay { id } => (Some(id), Some(id)),
            What::Begin { id, .. } | What::Drop { id } | What::Refuse { id } => (None, Some(id)),
            _ => (None, None),
        };
        let latest = lanes.entry(*lane).or_default();
        let after = cause.and_then(|cause| announced.get(&cause).copied());
        *time = (*time).max(*latest).max(after.unwrap_or_default());
        match subject {
            Some(id) => drop(announced.insert(id, *time)),
            None if matches!(what, What::Drop { .. } | What::Refuse { .. }) => {}
            None => *latest = *time,
        }
    }
    events.sort_by_key(|event| event.time);
}

/// What a thread is doing.
#[derive(Clone, Default)]
struct State {
    running: Vec<usize>,
    frame: Option<usize>,
    place: Option<Location>,
    phase: Option<Text>,
}

#[derive(Default)]
struct Builder {
    story: Story,
    threads: FxHashMap<LaneId, usize>,
    states: Vec<State>,
    works: FxHashMap<Id, usize>,
    /// The current stay of each work that is in a queue.
    stays: FxHashMap<usize, usize>,
    priorities: FxHashMap<usize, Priority>,
    /// The thread of the current event.
    thread: usize,
    /// For each thread, the loop to show while it acts, if it has none itself.
    mains: Vec<usize>,
}

impl Builder {
    fn take(&mut self, what: What) -> Option<()> {
        match what {
            What::Post { id, to, kind, priority, label, source, cause, due } => {
                let thread = *self.threads.get(&to)?;
                let work = Work {
                    thread,
                    due,
                    ..self.new_work(Sort::Scheduled(kind), label, source, cause)
                };
                let queue = first_queue(&work, priority, self.story.threads[thread].has_phases);
                self.priorities.insert(self.story.works.len(), priority);
                self.add(id, work, queue);
            }
            What::Await { id, label, source, cause } => {
                self.add(id, self.new_work(Sort::Wait, label, source, cause), Some(Queue::Pending));
            }
            What::Send { id, label, cause } => {
                self.add(id, self.new_work(Sort::Message, label, None, cause), None);
            }
            What::Due { id } => self.fall_due(*self.works.get(&id)?),
            What::Reprioritise { id, priority } => {
                self.reprioritise(*self.works.get(&id)?, priority)
            }
            What::Begin { id, rule } => self.begin(*self.works.get(&id)?, rule),
            What::End { id } => self.end(*self.works.get(&id)?),
            What::Relay { id } => self.relay(*self.works.get(&id)?),
            What::Release { id } => self.release(*self.works.get(&id)?),
            What::Cancel { id } => self.give_up(*self.works.get(&id)?, Fate::Cancelled),
            What::Drop { id } => self.give_up(*self.works.get(&id)?, Fate::Dropped),
            What::Refuse { id } => self.give_up(*self.works.get(&id)?, Fate::Refused),
            What::Phase { name, note } => {
                self.state().phase = Some(name.clone());
                self.step(Change::Phase(name, note), None);
            }
            What::Console { stream, text, source } => {
                self.story.logs.push(Log { stream, text });
                self.step(Change::Printed(self.story.logs.len() - 1), source);
            }
            What::Mark { text } => self.step(Change::Mark(text), None),
            What::Source { file, text } => drop(self.story.files.entry(file).or_insert(text)),
            What::Call(call) => {
                let (index, state) = (self.story.frames.len(), self.state());
                let (caller, called_from) = (state.frame.replace(index), state.place.take());
                self.story.frames.push(Frame { call: *call, caller, called_from });
            }
            What::Return => {
                let state = &mut self.states[self.thread];
                let frame = &self.story.frames[state.frame?];
                (state.frame, state.place) = (frame.caller, frame.called_from.clone());
            }
            What::Line(place) => {
                self.state().place = Some(place);
                self.step(Change::Line, None);
            }
            What::Gone { pid, lanes, how } => self.lose_process(pid, lanes, how),
            What::Lane { .. } | What::Depth { .. } | What::Deliver { .. } | What::Untimed => {}
        }
        Some(())
    }

    fn state(&mut self) -> &mut State {
        &mut self.states[self.thread]
    }

    fn new_work(
        &self,
        sort: Sort,
        label: Text,
        source: Option<Location>,
        cause: Option<Id>,
    ) -> Work {
        Work {
            sort,
            label,
            source,
            cause: cause.and_then(|id| self.works.get(&id).copied()),
            origin: self.thread,
            thread: self.thread,
            parent: None,
            queue: None,
            phase: None,
            rule: Text::default(),
            posted: self.story.end,
            due: None,
            began: None,
            ended: None,
            fate: Fate::Open,
        }
    }

    fn add(&mut self, id: Id, work: Work, queue: Option<Queue>) {
        let (index, source) = (self.story.works.len(), work.source.clone());
        let is_shown = queue.is_some() || work.sort == Sort::Message;
        if let Some(wait) = work.cause.filter(|cause| self.story.works[*cause].sort == Sort::Wait) {
            self.settle(wait, Fate::Done);
        }
        self.works.insert(id, index);
        self.story.works.push(work);
        if let Some(queue) = queue {
            self.enqueue(index, queue);
        }
        if is_shown {
            self.step(Change::Made(index), source);
        }
    }

    /// Takes effect with the next step, as does `dequeue`.
    fn enqueue(&mut self, work: usize, queue: Queue) {
        self.dequeue(work);
        self.story.works[work].queue = Some(queue);
        self.stays.insert(work, self.story.stays.len());
        self.story.stays.push(Stay { work, queue, from: self.story.steps.len(), until: None });
    }

    fn dequeue(&mut self, work: usize) {
        if let Some(stay) = self.stays.remove(&work) {
            self.story.stays[stay].until = Some(self.story.steps.len());
        }
    }

    /// Node runs a timer straight from its list.
    fn fall_due(&mut self, work: usize) {
        if !self.story.threads[self.thread].has_phases {
            self.enqueue(work, Queue::Tasks(self.priorities[&work]));
            self.step(Change::Moved(work), None);
        }
    }

    fn reprioritise(&mut self, work: usize, priority: Priority) {
        self.priorities.insert(work, priority);
        if matches!(self.story.works[work].queue, Some(Queue::Tasks(old)) if old != priority) {
            self.enqueue(work, Queue::Tasks(priority));
            self.step(Change::Moved(work), None);
        }
    }

    fn begin(&mut self, index: usize, rule: Text) {
        self.dequeue(index);
        let (state, work) = (&mut self.states[self.thread], &mut self.story.works[index]);
        (work.parent, work.phase) = (state.running.last().copied(), state.phase.clone());
        (work.thread, work.rule, work.began) = (self.thread, rule, Some(self.story.end));
        state.running.push(index);
        let source = work.source.clone();
        self.step(Change::Began(index), source);
    }

    fn end(&mut self, work: usize) {
        self.state().running.pop();
        self.settle(work, Fate::Done);
        if self.story.works[work].is_task() {
            self.step(Change::Ended(work), None);
        }
    }

    fn relay(&mut self, index: usize) {
        let work = &mut self.story.works[index];
        (work.thread, work.began) = (self.thread, Some(self.story.end));
        self.settle(index, Fate::Done);
        self.step(Change::Began(index), None);
    }

    /// A peer cannot know which line its answer is for, but the task that delivers it ends that line's wait.
    fn release(&mut self, wait: usize) {
        let Work { label, source, fate: Fate::Open, .. } = &self.story.works[wait] else { return };
        let (label, source) = (label.clone(), source.clone());
        self.settle(wait, Fate::Done);
        let Some(&task) = self.states[self.thread].running.last() else { return };
        let task = &mut self.story.works[task];
        if task.kind() == Some(Kind::Network) && task.label.is_empty() && task.source.is_none() {
            (task.label, task.source) = (label, source);
        }
    }

    fn settle(&mut self, index: usize, fate: Fate) {
        self.dequeue(index);
        let work = &mut self.story.works[index];
        (work.fate, work.ended) = (fate, Some(self.story.end));
    }

    fn give_up(&mut self, work: usize, fate: Fate) {
        self.settle(work, fate);
        self.step(Change::Ended(work), None);
    }

    fn lose_process(&mut self, pid: u32, lanes: Option<Range<LaneId>>, how: Text) {
        let is_lost = |(lane, &thread): (&LaneId, &usize)| {
            let is_among = lanes.as_ref().is_none_or(|lanes| lanes.contains(lane));
            (is_among && self.story.threads[thread].pid == pid).then_some(thread)
        };
        let mut lost: Vec<_> = self.threads.iter().filter_map(is_lost).collect();
        lost.sort_unstable();
        for &thread in &lost {
            self.thread = thread;
            while let Some(work) = self.state().running.pop() {
                self.settle(work, Fate::Unfinished);
                if self.story.works[work].is_task() {
                    self.step(Change::Ended(work), None);
                }
            }
            *self.state() = State::default();
        }
        if let Some(&first) = lost.first() {
            self.thread = first;
            let who =
                if lanes.is_some() { "this renderer".to_owned() } else { format!("process {pid}") };
            self.step(Change::Gone(format!("{who} {how}").into()), None);
        }
    }

    /// `place` is shown if no statement is known to be running.
    fn step(&mut self, change: Change, place: Option<Location>) {
        let concerned = match change {
            Change::Made(work) => self.story.works[work].thread,
            _ => self.thread,
        };
        let has_loop = |thread: &usize| self.story.threads[*thread].has_loop;
        let focus =
            [self.thread, concerned].into_iter().find(has_loop).unwrap_or(self.mains[self.thread]);
        let state = &self.states[focus];
        self.story.steps.push(Step {
            change,
            time: self.story.end,
            thread: self.thread,
            focus,
            running: state.running.last().copied(),
            frame: state.frame,
            place: state.place.clone().or(place),
        });
    }
}

fn first_queue(work: &Work, priority: Priority, is_node: bool) -> Option<Queue> {
    Some(match work.kind()? {
        Kind::Render => return None,
        _ if work.is_bookkeeping() => return None,
        Kind::Microtask => Queue::Microtasks,
        Kind::Tick => Queue::Ticks,
        Kind::Immediate => Queue::Immediates,
        _ if work.due.is_some() => Queue::Delayed,
        Kind::Script | Kind::Lifecycle | Kind::Task if is_node && work.origin == work.thread => {
            return None;
        }
        Kind::Close if is_node => Queue::CloseCallbacks,
        _ if is_node => Queue::IoCallbacks,
        Kind::Frame if work.origin == work.thread => Queue::FrameCallbacks,
        Kind::Idle => Queue::IdleCallbacks,
        _ => Queue::Tasks(priority),
    })
}
