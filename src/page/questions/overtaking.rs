//! The questions for Chromium's rule that at most three delayed tasks run ahead of a waiting immediate one.
//!
//! The usual questions settle that count, but for two things. A task that is cancelled once it has lined up still takes
//! a turn, and the rule holds only once the page has been idle. Asking about either would cost many schedules, and they
//! seldom matter. So those questions are put off until a fourth delayed task in a row could overtake.

use crate::event_loop::MAX_DELAYED_IN_A_ROW;
use crate::timing::{Constraint, Frames, Moment, Path, Ready, Scene, Timed};
use crate::trace::Kind;

#[derive(Default)]
pub(super) struct Overtaking {
    /// How many delayed tasks, cancelled ones too, may have overtaken in a row.
    count: u32,
    has_cancelled: bool,
    /// Put off: after which task each of these lined up, and whether an arrival came before each of these posts.
    dues: Vec<Moment>,
    posts: Vec<Moment>,
    /// Put off, until the loop has surely been idle: whether what it waited for had come when it looked.
    waits: Vec<Constraint>,
    has_idled: bool,
}

impl Overtaking {
    pub fn note_cancelled_ready(&mut self, task: Ready) {
        if task.kind != Kind::Idle {
            self.posts.push(task.posted);
            self.has_cancelled = true;
        }
    }

    pub fn note_cancelled_timer(&mut self, scene: &mut Scene<'_>, due: Moment) {
        if scene.path.allows(due, scene.last_start()) {
            self.count += 1;
            self.dues.push(due);
            self.has_cancelled = true;
        }
    }

    /// The loop has had no ready task since `now`, and waits for something that is due at `due`.
    pub fn note_wait(&mut self, path: &mut Path, due: Moment, now: Moment) {
        if self.has_idled && !self.has_cancelled {
            return;
        }
        if !path.allows(due, now) {
            *self = Self { has_idled: true, ..Self::default() };
        } else if !self.has_idled {
            self.waits.push((due, now));
        }
    }

    /// A task has had its turn without overtaking any.
    pub fn note_other_task(&mut self) {
        if !self.has_cancelled {
            self.count = 0;
            self.dues.clear();
        }
    }

    /// `timer` is first in line. `rival` is there if an immediate task waits, with the arrival if it is one. Returns
    /// whether the rival may be forced ahead.
    pub fn note_turn(
        &mut self,
        scene: &mut Scene<'_>,
        timer: Timed,
        rival: Option<Option<Timed>>,
    ) -> bool {
        self.dues.push(timer.due);
        self.count += 1;
        let is_at_limit = self.count > MAX_DELAYED_IN_A_ROW;
        match rival {
            None => self.note_other_task(),
            Some(arrival) if is_at_limit => {
                // A frame could take the turn that is forced, or begin the count anew.
                scene.path.frames = Frames::Observed;
                self.ask_all(scene, arrival);
            }
            Some(_) => {}
        }
        is_at_limit
    }

    fn ask_all(&mut self, Scene { path, starts, .. }: &mut Scene<'_>, arrival: Option<Timed>) {
        self.has_idled |= self.waits.drain(..).any(|(due, looked)| !path.ask(due, looked));
        if !self.has_cancelled {
            return;
        }
        for due in self.dues.drain(..).chain(arrival.map(|task| task.due)) {
            starts.iter().rfind(|&&start| !path.ask(due, start));
        }
        if let Some(arrival) = arrival {
            self.posts.iter().for_each(|&posted| _ = path.ask(arrival.due, posted));
        }
    }
}
