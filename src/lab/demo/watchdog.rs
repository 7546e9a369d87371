//! Runs parts of a demo in child processes, and kills those that hang.
//!
//! The watchdog is not told what to expect. A child streams its trace. It has hung if it neither
//! prints nor ends for [`PATIENCE`], and it has lost each task that it accepted and never began.

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use serde::{Deserialize, Serialize};

use super::run::postponed;
use super::{Probe, Run, Stage};
use crate::event_loop::EventLoop;
use crate::ipc::{Departure, Incoming, IoThread, Link, Peer, PeerLink, Placement};
use crate::trace::{Event, Recording, Time, What};
use crate::view::story::{Fate, Work};

pub(super) const PATIENCE: Duration = Duration::from_secs(1);

/// A process that runs one of a demo's `children`.
#[derive(Serialize, Deserialize)]
pub(in crate::lab) struct Child {
    demo: String,
    part: usize,
    probe: usize,
}

impl Peer for Child {
    const NAME: &'static str = "demo-child";
    type In = ();
    /// `None` says that its code has returned.
    type Out = Option<Event>;

    fn start(&mut self, link: &mut PeerLink<Self::Out>) {
        let Some(code) = super::find(&self.demo).and_then(|demo| demo.children.get(self.part))
        else {
            return;
        };
        let (sender, start) = (link.sender().clone(), link.now() - Time::ZERO);
        code(&Probe::new(self.probe, move |event| _ = sender.send(Some(postponed(event, start)))));
        let _ = link.send(None);
    }

    fn receive(&mut self, (): (), _: &mut PeerLink<Self::Out>) {}
}

/// What the watchdog found out about one child.
pub(super) struct Verdict {
    pub pid: u32,
    pub hung: bool,
    /// The tasks that it accepted, and had not run when it ended by itself.
    pub lost: usize,
    /// Each thread that was in the middle of something when it was killed.
    stuck: Vec<String>,
}

impl Verdict {
    fn new(run: &Run, pid: u32, hung: bool) -> Self {
        let thread = |work: &Work| &run.story.threads[work.thread];
        let works = || run.story.works.iter().filter(|work| thread(work).pid == pid);
        let is_lost = |work: &&Work| {
            work.kind().is_some()
                && work.began.is_none()
                && matches!(work.fate, Fate::Open | Fate::Dropped)
        };
        let stuck = works().filter(|work| work.is_task() && work.ended.is_none());
        let stuck =
            stuck.map(|work| format!("Thread {} was in \"{}\"", thread(work).name, work.title()));
        let lost = if hung { 0 } else { works().filter(is_lost).count() };
        Self { pid, hung, lost, stuck: stuck.collect() }
    }

    pub fn is_clean(&self) -> bool {
        !self.hung && self.lost == 0
    }

    fn in_words(&self) -> String {
        let Self { pid, hung, lost, stuck } = self;
        let stuck: String = stuck.iter().map(|thread| format!(" {thread}.")).collect();
        match (hung, lost) {
            (true, _) => format!(
                "Watchdog: HANG. Process {pid} was killed after {PATIENCE:?} of silence.{stuck}"
            ),
            (_, 0) => format!("Watchdog: clean. Process {pid} ended, and lost nothing."),
            _ => format!("Watchdog: LOSS. Process {pid} ended with {lost} accepted tasks not run."),
        }
    }
}

struct Watched {
    link: Link<()>,
    /// Unset until its first event, since a start may be slow, and after its end.
    deadline: Option<Instant>,
    is_over: bool,
    hung: bool,
}

impl Stage<'_> {
    /// Runs these of the demo's `children` side by side, a process each, and shows the verdicts.
    pub(super) fn watch<const N: usize>(
        &mut self,
        title: &str,
        parts: [usize; N],
    ) -> io::Result<(Rc<Run>, [Verdict; N])> {
        self.begin(title)?;
        let own = Recording::default();
        let (clock, probe) = (EventLoop::new(), Probe::new(self.next_probe(), own.clone()));
        let io = IoThread::start(&clock.handle())?;
        let (tell, news) = crossbeam_channel::unbounded();
        let mut children = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let child = Child { demo: self.demo.name.into(), part, probe: self.next_probe() };
            let tell = tell.clone();
            let route = move |incoming, _: &mut _| _ = tell.send((index, incoming));
            let link = io.connect(child, &Placement::Process, route)?;
            children.push(Watched { link, deadline: None, is_over: false, hung: false });
        }
        probe.tracer.lane("watchdog").enter();
        let mut events = keep_watch(&mut children, &news, &probe)?;
        drop(io);

        events.extend(own.take());
        let run = self.end(title, events);
        let verdicts: [_; N] = std::array::from_fn(|index| {
            Verdict::new(&run, children[index].link.pid(), children[index].hung)
        });
        verdicts.iter().for_each(|verdict| self.say(verdict.in_words()));
        Ok((run, verdicts))
    }
}

/// Collects the children's events until each has ended or been killed.
fn keep_watch(
    children: &mut [Watched],
    news: &Receiver<(usize, Incoming<Option<Event>>)>,
    probe: &Probe,
) -> io::Result<Vec<Event>> {
    let mut events = Vec::new();
    while children.iter().any(|child| !child.is_over) {
        let next = match children.iter().filter_map(|child| child.deadline).min() {
            Some(deadline) => news.recv_deadline(deadline).ok(),
            None => news.recv().ok(),
        };
        let Some((index, incoming)) = next else {
            children.iter_mut().for_each(|child| child.kill_if_overdue(probe));
            continue;
        };
        let child = &mut children[index];
        match incoming {
            _ if child.is_over => {}
            Incoming::Message(Some(event)) => {
                if child.deadline.is_none() || matches!(event.what, What::Console { .. }) {
                    child.deadline = Some(Instant::now() + PATIENCE);
                }
                events.push(event);
            }
            Incoming::Gone(died @ Departure::Died(_)) => {
                return Err(io::Error::other(format!("process {} {died}", child.link.pid())));
            }
            Incoming::Message(None) | Incoming::Gone(_) => {
                (child.is_over, child.deadline) = (true, None);
            }
        }
    }
    Ok(events)
}

impl Watched {
    fn kill_if_overdue(&mut self, probe: &Probe) {
        if self.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
            probe.task("kill", || self.link.kill());
            (self.is_over, self.hung) = (true, true);
        }
    }
}
