//! What setting, clearing and running a timer does to the moments at which Node's timers are due.

use super::lists::Queue;
use super::{LibuvQuestions, Phase, Start};
use crate::event_loop::chooser::TaskNumber;
use crate::node::timers::{ListKey, next_beat};
use crate::timing::{MILLISECOND, Moment, Path, Scene, Timeline};

impl LibuvQuestions {
    /// When the batch of timers that is under way began.
    pub(super) fn timers_began(&self) -> Option<Moment> {
        self.batch.filter(|batch| batch.phase == Phase::Timers).map(|batch| batch.began)
    }

    /// The millisecond that Node reads at `now`.
    pub(super) fn read_clock(&mut self, path: &mut Path, now: Moment) -> Moment {
        let millisecond = path.millisecond_of(now);
        if self.timers_began().is_some() {
            self.latest_reading = Some(millisecond);
            self.reading = if self.is_alarm_set { self.reading } else { Some(millisecond) };
        }
        millisecond
    }

    pub(super) fn enlist(&mut self, scene: &mut Scene<'_>, key: ListKey, start: Start) {
        let Some(timer) = scene.waiting.new_timer.take() else { return };
        let (path, now) = (&mut *scene.path, scene.now);
        let due = match start {
            Start::Call => self.read_clock(path, now) + key.duration(),
            Start::Beat(delay) => {
                let (version, fired) = (self.version, self.interval_fired);
                next_beat(path, version, (key, delay), fired, |path| self.read_clock(path, now))
            }
            Start::Moved => {
                let reading = self.read_clock(path, now);
                path.later(reading, self.last_cleared)
            }
        };
        path.expect(path.time(due) == path.time(timer.due), "a timer was due at another time");
        self.lists.append(key, timer.task, due);
        if self.lists.cleared().any(|cleared| cleared.queue == Queue::Cleared(key)) {
            self.ask_where_batch_ends(path);
        }
    }

    pub(super) fn clear(&mut self, path: &mut Path, task: TaskNumber) {
        let Some((timer, was_first)) = self.lists.remove(task) else { return };
        self.last_cleared = timer.due;
        if let (Queue::List(key), true) = (timer.queue, was_first) {
            self.lists.keep_place(key, timer);
            if self.lists.first_mut(key).is_some() {
                self.ask_where_batch_ends(path);
            }
        }
    }

    pub(super) fn renew(&mut self, key: ListKey) {
        if self.running.is_some_and(|timer| timer.queue == Queue::List(key)) {
            self.list_began = None;
        }
        match &mut self.boundary {
            Some(boundary) => boundary.renewed.push(key),
            None => self.lists.renew(key),
        }
    }

    /// On Node 10, timers that were not due when their list began wait until the next millisecond at least.
    pub(super) fn postpone_rest_of_list(&mut self, Scene { path, now, .. }: &mut Scene<'_>) {
        let Some((Queue::List(key), began)) = self.running.map(|it| it.queue).zip(self.list_began)
        else {
            return;
        };
        if self.lists.first_mut(key).is_some_and(|next| !path.ask(next.due, began)) {
            let soonest = self.read_clock(path, *now) + MILLISECOND;
            if let Some(next) = self.lists.first_mut(key) {
                next.due = path.later(soonest, next.due);
            }
        }
    }

    /// Whether Node comes to a cleared timer in this batch depends on where the batch ends, so that cannot be put off.
    pub(super) fn ask_where_batch_ends(&self, path: &mut Path) {
        let Some(began) = self.timers_began() else { return };
        if self.lists.cleared().filter(|timer| path.ask(timer.due, began)).count() > 0 {
            self.lists.heads().for_each(|timer| _ = path.ask(timer.due, began));
        }
    }
}
