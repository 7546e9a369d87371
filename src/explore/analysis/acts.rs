//! When pool jobs act, and whether two loops race for something that they share.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::event_loop::Work;
use crate::event_loop::chooser::{Act, Manner, Operation, Point, TaskNumber, Touch};
use crate::explore::causes::Deviation;
use crate::timing::{Moment, nanos};

#[derive(Default)]
pub(super) struct Acts {
    jobs: FxHashMap<TaskNumber, Job>,
    moments: FxHashMap<Point, Moment>,
    /// For each thing: when each loop last touched it in each manner.
    touched: FxHashMap<u64, Vec<(u32, Manner, Moment)>>,
    /// Two loops could have touched something in either order, within their tasks.
    pub have_loops_raced: bool,
}

struct Job {
    sent: Moment,
    /// When the job ends whose thread it takes over.
    ahead: Option<Moment>,
    ends: Moment,
    work: Work,
    name: Option<String>,
}

impl Acts {
    pub fn add_job(
        &mut self,
        task: TaskNumber,
        Operation { work, name, .. }: &Operation,
        (sent, ahead, ends): (Moment, Option<Moment>, Moment),
    ) {
        self.jobs.insert(task, Job { sent, ahead, ends, work: work.clone(), name: name.clone() });
    }
}

impl Analysis<'_> {
    /// Makes the moment of a step an unknown, within its job's time and between its neighbours.
    pub(super) fn act(
        &mut self,
        act: Act,
        words: &'static str,
        (after, before): (Option<Act>, Option<Act>),
    ) {
        let Self { acts: Acts { jobs, moments, .. }, path, deviations, .. } = self;
        let job = &jobs[&act.job];
        let (slot, moment) = (path.slots.len(), path.slot(act.point, job.sent, nanos(act.at), 0));
        path.slots[slot].is_steady = false;
        let [after, before] = [after, before].map(|it| it.map(|act| moments[&act.point]));
        for earlier in [Some(job.sent), job.ahead, after].into_iter().flatten() {
            path.know(earlier, moment);
        }
        let latest = before.unwrap_or(job.ends);
        path.know(moment, latest);
        moments.insert(act.point, moment);
        if !path.was_by(latest, moment) {
            let (work, name) = (job.work.clone(), job.name.clone());
            let after = path.time(moment) - path.time(job.sent);
            deviations.push((act.point, Deviation::Act { work, name, words, after }));
        }
    }

    /// Asks whether `act` came before `other`, or else by `now`.
    pub(super) fn compare(&mut self, act: Act, other: Option<Act>, now: Moment) {
        let moments = &self.acts.moments;
        let by = other.map_or(now, |other| moments[&other.point] - i64::from(other.job < act.job));
        self.path.ask(moments[&act.point], by);
    }

    /// The search tries each order of two loops' tasks, but no order of the steps within them.
    pub(super) fn touch(&mut self, id: u32, job: Option<TaskNumber>, at: Moment, all: &[Touch]) {
        let Self { acts: Acts { jobs, touched, have_loops_raced, .. }, path, .. } = self;
        let earliest = job.map_or(at, |job| jobs[&job].sent);
        for &Touch { thing, manner } in all {
            let earlier = touched.entry(thing).or_default();
            earlier.retain(|&(by, how, _)| (by, how) != (id, manner));
            *have_loops_raced = *have_loops_raced
                || earlier.iter().any(|&(by, how, when)| {
                    by != id && how.conflicts_with(manner) && path.allows(earliest, when)
                });
            earlier.push((id, manner, at));
        }
    }
}
