//! When pool jobs act, and whether two loops race for something that they share.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::event_loop::Work;
use crate::event_loop::chooser::{Act, Manner, Operation, Point, Setting, TaskNumber, Touch};
use crate::explore::causes::Deviation;
use crate::timing::{Moment, nanos};

#[derive(Default)]
pub(super) struct Acts {
    jobs: FxHashMap<TaskNumber, Job>,
    moments: FxHashMap<Point, Moment>,
    /// For each thing: when each loop last touched it in each manner.
    touched: FxHashMap<u64, Vec<(Toucher, Moment)>>,
    /// A job and another loop could have touched something in either order.
    pub have_loops_raced: bool,
    has_tried_interleaving: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Toucher {
    thread: u32,
    manner: Manner,
    is_job: bool,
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

    /// The order of two loops' tasks does not decide that of the calls within them. If those could race, the search
    /// goes on with each call as a segment of its own.
    pub(super) fn touch(
        &mut self,
        thread: u32,
        job: Option<TaskNumber>,
        at: Moment,
        all: &[Touch],
    ) {
        let Self { acts, path, log, .. } = self;
        let earliest = job.map_or(at, |job| acts.jobs[&job].sent);
        let mut have_calls_raced = false;
        for &Touch { thing, manner } in all {
            let toucher = Toucher { thread, manner, is_job: job.is_some() };
            let earlier = acts.touched.entry(thing).or_default();
            earlier.retain(|&(other, _)| other != toucher);
            for &(other, when) in earlier.iter().filter(|(other, _)| other.thread != thread) {
                if other.manner.conflicts_with(manner) && path.allows(earliest, when) {
                    acts.have_loops_raced |= other.is_job || toucher.is_job;
                    have_calls_raced |= !other.is_job && !toucher.is_job;
                }
            }
            earlier.push((toucher, at));
        }
        if have_calls_raced && !acts.has_tried_interleaving && !log.has(Setting::InterleavesCalls) {
            acts.has_tried_interleaving = true;
            path.probe_setting(Setting::InterleavesCalls.point());
        }
    }
}
