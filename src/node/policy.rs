//! libuv's turn, as a policy over the one loop.
//!
//! ```text
//! Node 26   timers ─▶ pending ─▶ idle, prepare ─▶ poll ─▶ pending ─▶ check ─▶ close ─▶ timers ─▶ alive?
//!                        ▲──────────────────────────────────────────────────────────────────────────┘
//! Node 10   timers ─▶ pending ─▶ idle, prepare ─▶ poll ─▶ check ─▶ close ─▶ alive?
//!             ▲───────────────────────────────────────────────────────────────┘
//! ```
//!
//! A phase takes the callbacks that wait when it begins, and each is a task. What they add waits for the next turn.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use super::phases::Phase;
use super::poll::Poll;
use super::questions::{self, Note, Outlook};
use super::{Node, Version};
use crate::event_loop::chooser::{Sees, Step};
use crate::event_loop::{Context, Kind, Next, Policy, Scheduler, Task, Ticket, Time, Work};
use crate::trace::What;

/// How often pending callbacks get another go after poll. The limit keeps them from starving the other phases.
const MAX_PENDING_ROUNDS: u8 = 8;

/// V8 leaves a few minor-collection tasks for today's Node to run in its first poll phase, and a drain follows each.
const START_UP_TASKS: u8 = 3;

const START_LOOP: Step = Step::new("the loop starts", Sees::Time);
const CLEARED_TIMER: Work =
    Work { kind: Kind::Timer, label: "check for a cleared timer", source: None };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The script runs.
    Script,
    Starting,
    Timers {
        opens_turn: bool,
    },
    Pending,
    /// Poll has found nothing yet, and may block until then.
    Blocked {
        until: Option<Time>,
    },
    /// Poll runs what it found.
    Poll,
    PendingAgain {
        rounds: u8,
    },
    Check,
    Close,
    BeforeExit,
    Exit,
}

pub(super) struct Libuv {
    node: Rc<Node>,
    stage: Stage,
    /// What is left of the current phase, in the order in which it runs.
    batch: VecDeque<Task>,
    poll: Poll,
    /// An exception has left ticks or microtasks behind.
    owes_drain: bool,
    start_up_tasks: u8,
}

impl Libuv {
    pub fn new(node: Rc<Node>, script: Task) -> Self {
        node.cx.record(|| What::Phase {
            name: "start".into(),
            note: "the main script comes first".into(),
        });
        let start_up_tasks = if node.version == Version::Node26 { START_UP_TASKS } else { 0 };
        Self {
            node,
            stage: Stage::Script,
            batch: [script].into(),
            poll: Poll::default(),
            owes_drain: false,
            start_up_tasks,
        }
    }

    /// Finds the current stage's next task, or else moves on and returns nothing.
    #[inline]
    fn step(&mut self, cx: &Context) -> Option<Next> {
        if let Some(task) = self.batch.pop_front() {
            return Some(Next::Run(task));
        }
        match self.stage {
            Stage::Script => self.start(cx),
            Stage::Starting => return self.await_start(cx),
            Stage::Timers { opens_turn } => match self.node.next_timer(self.owes_drain) {
                Some(task) => return Some(Next::Run(task)),
                None if opens_turn || self.node.is_alive() => self.enter_pending(),
                None => self.run_out(),
            },
            Stage::Pending => self.enter_poll(cx),
            Stage::Blocked { until } => return self.stay_blocked(cx, until),
            Stage::Poll => return self.next_in_poll().map(Next::Run),
            Stage::PendingAgain { rounds } => self.leave_poll(rounds),
            Stage::Check => match self.node.next_immediate() {
                Some(task) => return Some(Next::Run(task)),
                None => self.enter_close(),
            },
            Stage::Close => self.end_turn(),
            Stage::BeforeExit if self.node.is_alive() => self.enter_timers(true),
            Stage::BeforeExit => {
                self.stage = Stage::Exit;
                self.batch.extend(self.node.exit_task());
            }
            Stage::Exit => return Some(Next::Done),
        }
        None
    }

    fn start(&mut self, cx: &Context) {
        if self.node.is_alive() {
            self.node.pace.note_loop_start(cx);
            self.stage = Stage::Starting;
        } else {
            self.run_out();
        }
    }

    fn await_start(&mut self, cx: &Context) -> Option<Next> {
        // The loop cannot sleep while arrivals wait to be lined up.
        cx.scheduler().admit();
        let start =
            self.node.earliest_start().filter(|&start| start > cx.now() && !cx.is_quitting());
        if start.is_none() {
            self.enter_timers(true);
        }
        start.map(|start| Next::Wait(Some(start)))
    }

    fn enter_timers(&mut self, opens_turn: bool) {
        self.announce("timers", "");
        self.node.begin_timers();
        self.stage = Stage::Timers { opens_turn };
    }

    fn enter_pending(&mut self) {
        self.announce("pending", "");
        self.node.phases.take(Phase::Pending, &mut self.batch);
        self.stage = Stage::Pending;
    }

    fn enter_poll(&mut self, cx: &Context) {
        self.announce("idle, prepare", "");
        if self.gather(cx) {
            return self.announce("poll", "runs the I/O that is ready");
        }
        if let Some(reason) = self.reason_not_to_block(cx) {
            self.announce("poll", reason);
            return self.leave_poll(0);
        }
        if self.node.timers.take_visited_list() {
            cx.log_needless_wake(CLEARED_TIMER);
        }
        let until = self.node.timer_deadline();
        self.announce(
            "poll",
            if until.is_some() { "blocks until I/O or the next timer" } else { "blocks until I/O" },
        );
        self.node.pace.note_blocked(cx);
        self.stage = Stage::Blocked { until };
    }

    fn reason_not_to_block(&self, cx: &Context) -> Option<&'static str> {
        let node = &self.node;
        let is_closing_a_timer = node.timers.take_closing();
        if node.immediates.keep_alive() {
            Some("goes on to check: an immediate is waiting")
        } else if !node.phases.is_empty() || is_closing_a_timer {
            Some("does not block: a pending or close callback is waiting")
        } else if !node.is_alive() {
            Some("does not block: nothing keeps the loop alive")
        } else if node.timer_deadline().is_some_and(|due| due <= cx.now()) {
            Some("does not block: a timer is due")
        } else {
            None
        }
    }

    fn stay_blocked(&mut self, cx: &Context, until: Option<Time>) -> Option<Next> {
        if self.gather(cx) {
            self.announce("poll", "wakes for I/O");
        } else if self.timer_wake(cx, until).is_some_and(|wake| wake <= cx.now()) {
            self.announce("poll", "wakes for a timer");
            self.leave_poll(0);
        } else if self.node.is_alive() {
            return Some(Next::Wait(until));
        } else {
            self.leave_poll(0);
        }
        self.node.pace.note_awake(cx);
        None
    }

    /// Poll sleeps for whole milliseconds, but a chooser may end its sleep as soon as a timer is due.
    fn timer_wake(&self, cx: &Context, until: Option<Time>) -> Option<Time> {
        if cx.chooser().is_some() { self.node.timers.first_due() } else { until }
    }

    /// Takes what is ready for poll, if anything is.
    #[inline]
    fn gather(&mut self, cx: &Context) -> bool {
        let node = &self.node;
        cx.note(|| Note::PhaseBegan(questions::Phase::Poll));
        let found = self.poll.begin(node) || self.start_up_task_shows();
        if found {
            node.phases.ports.borrow_mut().begin_walk();
            self.stage = Stage::Poll;
        } else {
            self.start_up_tasks = 0;
        }
        found
    }

    fn start_up_task_shows(&self) -> bool {
        self.owes_drain && self.start_up_tasks > 0
    }

    fn next_in_poll(&mut self) -> Option<Task> {
        if let Some(task) = self.poll.next(&self.node) {
            return Some(task);
        }
        if self.start_up_task_shows() {
            self.start_up_tasks -= 1;
            return Some(
                self.node
                    .leftovers_task("the first poll phase drains what an exception left behind"),
            );
        }
        self.start_up_tasks = 0;
        let task = self.node.phases.ports.borrow_mut().next_woken();
        match task {
            // Each message has its own drain, and a port with none to deliver has no drain.
            Some(_) => self.node.postpone_drain(),
            None => self.leave_poll(0),
        }
        task
    }

    fn leave_poll(&mut self, rounds: u8) {
        let is_modern = self.node.version == Version::Node26;
        if is_modern && rounds < MAX_PENDING_ROUNDS {
            self.node.phases.take(Phase::Pending, &mut self.batch);
        }
        if !self.batch.is_empty() {
            self.announce("pending", "again, straight after poll");
            self.stage = Stage::PendingAgain { rounds: rounds + 1 };
        } else {
            self.announce("check", "");
            self.node.immediates.begin_batch();
            self.stage = Stage::Check;
        }
    }

    fn enter_close(&mut self) {
        self.announce("close", "");
        self.node.timers.take_closing();
        self.node.phases.take(Phase::Close, &mut self.batch);
        self.stage = Stage::Close;
    }

    fn end_turn(&mut self) {
        match self.node.version {
            Version::Node26 => self.enter_timers(false),
            Version::Node10 if self.node.is_alive() => self.enter_timers(true),
            Version::Node10 => self.run_out(),
        }
    }

    /// Whether a timer that falls due before the loop sleeps could overtake something that poll would run first.
    fn may_miss_timer(&self) -> bool {
        let node = &self.node;
        node.timers.first_due().is_some()
            && !node.immediates.keep_alive()
            && (node.immediates.has_any() || node.cx.is_kept_alive())
    }

    /// Whether the loop comes to its next task, or to its end, without a look at what has arrived.
    fn is_next_task_certain(&self) -> bool {
        match self.stage {
            Stage::Poll => self.poll.has_more_after_wake_up(&self.node),
            Stage::BeforeExit => !self.node.is_alive(),
            Stage::Exit => true,
            _ => false,
        }
    }

    fn run_out(&mut self) {
        // Node runs all of V8's tasks before `beforeExit`.
        self.start_up_tasks = 0;
        self.announce("exit", "nothing keeps the loop alive");
        self.batch.extend(self.node.before_exit_task());
        self.stage = Stage::BeforeExit;
    }

    #[inline]
    fn announce(&self, name: &'static str, note: &'static str) {
        self.node.cx.record(|| What::Phase { name: name.into(), note: note.into() });
    }
}

impl Policy for Libuv {
    #[inline]
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        loop {
            if let Some(next) = self.step(scheduler.context()) {
                return next;
            }
        }
    }

    #[inline]
    fn checkpoint(&mut self, scheduler: Scheduler<'_>) {
        let cx = scheduler.context();
        self.owes_drain = !self.node.drain_after_task();
        self.node.attend_to_buffers();
        if cx.chooser().is_some() && self.stage == Stage::Script {
            cx.pause_before(Step { usual: self.node.start_up_cost(), ..START_LOOP });
            cx.note(|| Note::LoopStarted);
        } else {
            cx.pause_before_end(|| self.may_miss_timer());
        }
        if self.stage == Stage::Poll && self.poll.look_again(&self.node) {
            cx.note(|| Note::LookedAtPorts);
        } else if cx.chooser().is_some() && self.is_next_task_certain() {
            cx.keep_turn_for_next_task();
        }
        cx.note(|| {
            self.node.timers.take_visited_list();
            let may_block = !self.node.immediates.keep_alive() && !self.node.timers.is_closing();
            let (is_ending, owes_drain) = (!self.node.awaits_callback(), self.owes_drain);
            let has_work = !self.batch.is_empty()
                || self.poll.has_sockets_left()
                || self.node.has_ready_socket();
            Note::TaskEnded(Outlook { is_ending, may_block, owes_drain, has_work })
        });
    }

    fn block(&mut self, _: Scheduler<'_>, timeout: Option<Duration>) -> bool {
        self.node.wait_for_sockets(timeout)
    }

    fn abandon(&mut self, _: Scheduler<'_>) -> Vec<Ticket> {
        let node = &self.node;
        let tasks = self.batch.drain(..).chain(self.poll.abandon()).chain(node.phases.abandon());
        tasks
            .map(|task| task.ticket)
            .chain(node.ticks.abandon())
            .chain(node.immediates.abandon())
            .chain(node.timers.abandon())
            .collect()
    }
}
