//! In an explored run: the order in which pool jobs, `Sync` calls and the script use files and buffers.
//!
//! Each step of a job has a moment between the job's start and its answer, and the steps that conflict are taken in the
//! order of their moments. But no step is taken until something needs it: its job's callback, or a later step that
//! conflicts with it. Only then are the two moments chosen and compared, and a search tries the other order too.
//! Steps that conflict with nothing are never compared, so they cost no schedule.
//!
//! A step can change what another's path leads to. It then conflicts with that other, whose [`Footprint`] is worked out
//! anew. That leaves the step which makes two others conflict, as a new symbolic link can, so such a one is compared with
//! every step.
//!
//! All this is within one loop. What two loops touch is logged, and a search that finds them racing interleaves
//! their `Sync` calls. A loop cannot take the steps of another's jobs, so a race with one of those leaves it incomplete.

mod cuts;
mod footprint;
mod plan;
mod uses;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::time::Duration;

use rquickjs::Ctx;

pub(super) use self::cuts::{Cut, Cuts};
use self::footprint::Footprint;
use self::plan::{Plan, Planned, UnderWay};
pub(in crate::node) use self::uses::{Intent, Step, Use};
use super::job::{Action, Outcome};
use crate::event_loop::chooser::{PoolJob, TaskNumber};
use crate::node::Node;
use crate::script::Usage;

/// Passes after a step of the script's that has rivals, so that theirs can lie between it and its next.
const BETWEEN_STEPS: Duration = Duration::from_nanos(20);

/// Each use of a buffer that a job is using is a schedule of its own, and a run is followed through no more than these.
const MOST_MEMORY_USES: usize = 1000;

#[derive(Default)]
pub(super) struct Conflicts {
    /// Those that have steps left.
    jobs: RefCell<BTreeMap<TaskNumber, UnderWay>>,
    memory_uses: Cell<usize>,
}

/// A step that is about to be taken: a job's, or else the script's.
#[derive(Clone, Copy)]
struct Turn<'a> {
    planned: &'a Planned,
    by: Option<&'a UnderWay>,
}

impl Node {
    /// Call before any script runs.
    pub(in crate::node) fn prepare_to_watch_buffers(self: &Rc<Self>) {
        if self.cx.chooser().is_some() {
            let node = Rc::downgrade(self);
            self.engine.on_watched_use(move |addresses, usage| {
                node.upgrade().inspect(|node| node.before_using_memory(addresses, usage));
            });
        }
    }

    /// Takes in a job, none of whose steps has been taken.
    pub(super) fn begin_steps(&self, key: usize, job: PoolJob, action: Action, steps: Vec<Step>) {
        let under_way = UnderWay { key, job, action: Some(action), plan: Plan::new(steps) };
        self.io.conflicts.jobs.borrow_mut().insert(job.task(), under_way);
    }

    /// Takes the steps that a job has left.
    pub(super) fn finish_steps(&self, task: TaskNumber) {
        while self.io.conflicts.jobs.borrow().contains_key(&task) {
            self.take_step_of(task);
        }
    }

    /// Node waits for its pool at exit, but a signal ends it with each job wherever it is.
    pub(super) fn finish_all_steps(&self, is_killed: bool) {
        let has_changes_left =
            |job: &UnderWay| job.first_step(self, Footprint::changes_anything).is_some();
        if self.thread.id != 0 && self.io.conflicts.jobs.borrow().values().any(has_changes_left) {
            self.engine.note_unsupported(
                "a worker ends during a call that changes a file, which Node cancels if no thread has begun it",
            );
        }
        let tasks: Vec<_> = self.io.conflicts.jobs.borrow().keys().copied().collect();
        for task in tasks {
            let is_wanted = |job: &UnderWay| {
                let change = job.first_step(self, Footprint::changes_anything);
                change.is_some_and(|at| !is_killed || self.cx.acts_before(job.act(self, at), None))
            };
            while self.io.conflicts.jobs.borrow().get(&task).is_some_and(is_wanted) {
                self.take_step_of(task);
            }
        }
        let jobs = self.io.conflicts.jobs.take();
        if jobs.values().filter_map(|job| job.plan.next().cut.as_ref()).any(|cut| !cut.is_only_one)
        {
            self.cx.note_use(|reads| &mut reads.half_written_file);
        }
    }

    /// Runs a call that the script waits for.
    pub(super) fn take_own_steps(
        &self,
        ctx: &Ctx<'_>,
        mut action: Action,
        steps: Vec<Step>,
    ) -> Outcome {
        let mut plan = Plan::new(steps);
        loop {
            self.make_way_for(&mut plan.steps[0]);
            match action.take_step(ctx, &self.system, &|| self.must_stop()) {
                ControlFlow::Break(outcome) => return outcome,
                ControlFlow::Continue((rest, cut)) => {
                    action = rest;
                    plan.advance(self, cut);
                }
            }
        }
    }

    /// Comes before the script uses something that a job could use too, other than by a job of its own.
    #[inline]
    pub(in crate::node) fn before_using(&self, what: impl FnOnce() -> Use) {
        if self.cx.chooser().is_some() {
            self.make_way_for(&mut Planned::new(Step::only([what()])));
        }
    }

    /// The same for a buffer that a job is going to use.
    fn before_using_memory(&self, addresses: Range<usize>, usage: Usage) {
        let uses = &self.io.conflicts.memory_uses;
        match uses.replace(uses.get() + 1) {
            ..MOST_MEMORY_USES => self.before_using(|| Use::Memory(addresses, usage)),
            MOST_MEMORY_USES => self.engine.note_unsupported(&format!(
                "the script uses buffers more than {MOST_MEMORY_USES} times while calls are reading or filling them"
            )),
            _ => {}
        }
    }

    /// Takes the jobs' steps that come before one of the script's.
    fn make_way_for(&self, planned: &mut Planned) {
        if self.io.conflicts.jobs.borrow().is_empty() && !self.cx.has_had_relatives() {
            return;
        }
        if planned.step.uses_files() {
            self.cx.allow_interleaving_of_calls();
        }
        let has_rivals = Cell::new(false);
        loop {
            let jobs = self.io.conflicts.jobs.borrow();
            let Some(rival) = self.earlier_rival(&jobs, Turn { planned, by: None }, &has_rivals)
            else {
                break;
            };
            drop(jobs);
            self.take_step_of(rival);
            planned.footprint.take();
        }
        self.begin_step(planned, None);
        if has_rivals.get() {
            self.cx.spend(BETWEEN_STEPS);
        }
    }

    /// Takes a job's next step, or else an earlier one that conflicts with it.
    fn take_step_of(&self, mut task: TaskNumber) {
        let jobs = self.io.conflicts.jobs.borrow();
        let turn = |task| Turn { planned: jobs[&task].plan.next(), by: Some(&jobs[&task]) };
        // Each is earlier than the last, so this ends.
        while let Some(rival) = self.earlier_rival(&jobs, turn(task), &Cell::default()) {
            task = rival;
        }
        drop(jobs);
        self.run_step_of(task);
    }

    /// A job that has a step which conflicts with this one, and which comes first.
    fn earlier_rival(
        &self,
        jobs: &BTreeMap<TaskNumber, UnderWay>,
        Turn { planned, by }: Turn<'_>,
        has_rivals: &Cell<bool>,
    ) -> Option<TaskNumber> {
        let mut others = jobs
            .values()
            .take_while(|other| by.is_none_or(|by| !other.job.waits_for(&by.job)))
            .filter(|other| by.is_none_or(|by| other.key != by.key));
        let is_earlier = |other: &&UnderWay| {
            let ours = planned.footprint(self);
            let conflicts = |theirs: &Footprint| {
                let is_locked_out = planned.locks_out(self, theirs);
                ours.conflicts_with(theirs) && !is_locked_out || self.misleads(jobs, other, theirs)
            };
            let index = other
                .first_step(self, conflicts)
                .filter(|_| !other.plan.next().locks_out(self, ours));
            index.is_some_and(|index| {
                has_rivals.set(true);
                self.cx.acts_before(other.act(self, index), by.map(|by| by.act(self, 0)))
            })
        };
        others.find(is_earlier).map(|rival| rival.job.task())
    }

    /// Whether this step of `owner` could lead another job to files that are not in its footprint.
    fn misleads(
        &self,
        jobs: &BTreeMap<TaskNumber, UnderWay>,
        owner: &UnderWay,
        step: &Footprint,
    ) -> bool {
        let mut others = jobs.values().filter(|other| other.key != owner.key);
        step.redirects
            && others.any(|it| it.first_step(self, |it| step.conflicts_with(it)).is_some())
    }

    /// Takes a job's next step, which has no earlier rival.
    fn run_step_of(&self, task: TaskNumber) {
        let Some(mut job) = self.io.conflicts.jobs.borrow_mut().remove(&task) else { return };
        let Some(action) = job.action.take() else { return };
        self.begin_step(&mut job.plan.steps[0], Some(&job.job));
        match self.engine.with(|ctx| action.take_step(&ctx, &self.system, &|| self.must_stop())) {
            ControlFlow::Break(outcome) => self.store_outcome(job.key, outcome),
            ControlFlow::Continue((rest, cut)) => {
                job.action = Some(rest);
                job.plan.advance(self, cut);
                self.io.conflicts.jobs.borrow_mut().insert(task, job);
            }
        }
    }

    /// Comes just before any step.
    fn begin_step(&self, Planned { step, cut, .. }: &mut Planned, job: Option<&PoolJob>) {
        *cut = None;
        let (conflicts, has_relatives) = (&self.io.conflicts.jobs, self.cx.has_had_relatives());
        if conflicts.borrow().is_empty()
            && !has_relatives
            && self.system.cuts().current().is_empty()
        {
            return;
        }
        let footprint = Footprint::of(step, &self.system);
        if has_relatives && step.uses_files() {
            self.cx.log_touches(job, footprint.touches());
        }
        let is_writing = |it: &&UnderWay| it.plan.next().locks_out(self, &footprint);
        let writer = conflicts.borrow().values().find(is_writing).map(|it| it.job);
        writer.inspect(|writer| self.run_step_of(writer.task()));
        if self.depends_on_a_cut(&footprint) {
            self.cx.note_use(|reads| &mut reads.half_written_file);
        }
        if !footprint.changes_anything() {
            return;
        }
        for other in conflicts.borrow_mut().values_mut() {
            let steps = &mut other.plan.steps;
            let is_outdated =
                |it: &Planned| it.footprint.get().is_some_and(|it| footprint.outdates(it));
            if steps.iter().any(is_outdated) {
                steps.iter_mut().for_each(|planned| drop(planned.footprint.take()));
            }
        }
    }

    /// Whether a step meets a write that is half done, in its file or in its buffer.
    fn depends_on_a_cut(&self, step: &Footprint) -> bool {
        let changes_its_buffer = |rest: &Planned| {
            rest.cut.is_some() && rest.footprint(self).conflicts_in_memory_with(step)
        };
        self.system.cuts().current().iter().any(|cut| step.depends_on(cut))
            || self.io.conflicts.jobs.borrow().values().any(|it| changes_its_buffer(it.plan.next()))
    }
}
