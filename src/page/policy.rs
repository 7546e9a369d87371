//! Which task a page or a worker runs next: the loop's own selector, bent for frames and idle periods.

use std::rc::Rc;

use super::agent::Agent;
use super::frames::Urgency;
use crate::event_loop::chooser::Matters;
use crate::event_loop::{Kind, Next, Policy, Priority, Scheduler, Task, Ticket};

pub(super) struct Chromium(Rc<Agent>);

impl Chromium {
    pub(super) fn new(agent: Rc<Agent>) -> Self {
        // While a real page loads, Chromium's own tasks take the turns that the selector forces for immediate ones.
        agent.cx.scheduler().set_strictly_by_age(agent.owner.is_none());
        Self(agent)
    }
}

impl Policy for Chromium {
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        let (agent, cx) = (&self.0, scheduler.context());
        agent.task_number.update(|number| number + 1);
        agent.timers.leave_task();
        agent.idle.leave_task();
        agent.engine.leave_context();
        if cx.is_quitting() {
            // A worker that closes itself discards its tasks, whatever the run's shutdown policy is.
            return match agent.owner {
                Some(_) => Next::Done,
                None => scheduler
                    .next_task()
                    .map_or_else(|| Next::Wait(scheduler.next_due()), Next::Run),
            };
        }
        let promoted = agent
            .frames
            .is_coming()
            .then(|| promote_frame(scheduler, agent.frames.urgency(cx.now())));
        promoted.flatten().or_else(|| scheduler.next_task().map(Next::Run)).unwrap_or_else(|| {
            if agent.frames.is_drawable() {
                scheduler.set_strictly_by_age(false);
            }
            agent.next_when_idle()
        })
    }

    fn checkpoint(&mut self, scheduler: Scheduler<'_>) {
        let (agent, cx) = (&self.0, scheduler.context());
        agent.engine.checkpoint();
        agent.draw_skipped_frame();
        agent.commit_if_due();
        agent.early_reads.leave_task();
        vary_forced_turn(scheduler);
        // Each of these turns on what is due when the loop first looks.
        cx.pause_before_end(|| {
            agent.idle.has_callbacks()
                || agent.frames.follows_input()
                || scheduler.is_strictly_by_age()
        });
        cx.note(|| agent.frames.note_at_end_of_task());
    }

    fn farewell(&mut self, _: Scheduler<'_>) -> Option<Task> {
        self.0.owner.is_none().then(|| self.0.unload_task()).flatten()
    }

    fn abandon(&mut self, _: Scheduler<'_>) -> Vec<Ticket> {
        self.0.idle.abandon()
    }
}

/// Chromium's own tasks can take the turn that is forced after three timers, or begin that count anew. So a search also
/// lets each further timer go first.
fn vary_forced_turn(scheduler: Scheduler<'_>) {
    let words = || "one of Chromium's own tasks lets another overdue timer go first".to_owned();
    if scheduler.is_forcing() && scheduler.context().takes_variant(Matters::Always, words) {
        scheduler.put_off_forcing();
    }
}

/// A vsync lines up as a task of normal priority. This takes it out of its turn, or holds the others back for it.
fn promote_frame(scheduler: Scheduler<'_>, urgency: Urgency) -> Option<Next> {
    let outranked_from = urgency.outranked_from()?;
    let (rule, meanwhile) = if urgency == Urgency::AfterInput {
        ("after a click or a key, other tasks wait for the frame", Some(Next::Wait(None)))
    } else {
        ("100 ms have passed without a frame, so it outranks the page's tasks", None)
    };
    scheduler.admit();
    let frame = || {
        let mut frame = [Priority::Normal, Priority::VeryHigh]
            .into_iter()
            .find_map(|priority| scheduler.pop_posted(priority, Kind::Frame))?;
        frame.ticket.because(|| rule);
        Some(frame)
    };
    scheduler.pop(outranked_from).or_else(frame).map(Next::Run).or(meanwhile)
}
