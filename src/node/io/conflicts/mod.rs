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

mod footprint;
mod uses;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use rquickjs::Ctx;

use self::footprint::Footprint;
pub(in crate::node) use self::uses::{Intent, Step, Use};
use super::job::{Action, Outcome};
use crate::event_loop::chooser::{Act, PoolJob, TaskNumber};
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

struct UnderWay {
    /// The key of its request.
    key: usize,
    job: PoolJob,
    action: Option<Action>,
    plan: Plan,
}

/// The steps that a call has left. It may end sooner, or take the last one many times.
struct Plan {
    steps: VecDeque<Planned>,
    /// The latest moment of a step that has been taken.
    last_act: Option<Act>,
}

struct Planned {
    step: Step,
    footprint: OnceCell<Footprint>,
    act: Cell<Option<Act>>,
}

impl Planned {
    fn new(step: Step) -> Self {
        Self { step, footprint: OnceCell::new(), act: Cell::new(None) }
    }

    fn footprint(&self, node: &Node) -> &Footprint {
        self.footprint.get_or_init(|| Footprint::of(&self.step, &node.system))
    }
}

impl Plan {
    fn new(steps: Vec<Step>) -> Self {
        Self { steps: steps.into_iter().map(Planned::new).collect(), last_act: None }
    }

    fn next(&self) -> &Planned {
        &self.steps[0]
    }

    /// Call when the next step has been taken, and was not the last.
    fn advance(&mut self, node: &Node) {
        let Some(Planned { step, act, .. }) = self.steps.pop_front() else { return };
        self.last_act = act.get().or(self.last_act);
        if let Some(path) = step.opens()
            && let Ok(stat) = node.system.files().stat(path)
        {
            for later in &mut self.steps {
                later.step.learn_opened(path, stat.identity());
                later.footprint.take();
            }
        }
        if self.steps.is_empty() {
            self.steps.push_back(Planned::new(step));
        }
    }
}

impl UnderWay {
    /// The moment of one of the steps that are left.
    fn act(&self, node: &Node, index: usize) -> Act {
        let Plan { steps, last_act, .. } = &self.plan;
        let chosen = |planned: &Planned| planned.act.get();
        chosen(&steps[index]).unwrap_or_else(|| {
            let after = steps.range(..index).rev().find_map(chosen).or(*last_act);
            let before = steps.range(index..).find_map(chosen);
            let act = node.cx.choose_act(&self.job, steps[index].step.words, (after, before));
            steps[index].act.set(Some(act));
            act
        })
    }

    fn first_step(&self, node: &Node, is_wanted: impl Fn(&Footprint) -> bool) -> Option<usize> {
        self.plan.steps.iter().position(|planned| is_wanted(planned.footprint(node)))
    }

    /// Whether it is in the middle of a write that keeps the other step waiting.
    fn locks_out(&self, node: &Node, other: &Footprint) -> bool {
        let next = self.plan.next();
        next.step.continues_write && next.footprint(node).changes_the_same_as(other)
    }
}

/// A step that is about to be taken: a job's, or else the script's.
#[derive(Clone, Copy)]
struct Turn<'a> {
    planned: &'a Planned,
    by: Option<&'a UnderWay>,
}

impl Node {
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
        self.io.conflicts.jobs.take();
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
                ControlFlow::Continue(rest) => action = rest,
            }
            plan.advance(self);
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
    pub(super) fn before_using_memory(&self, addresses: Range<usize>, usage: Usage) {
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
        self.begin_step(&planned.step, None);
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
                let is_locked_out =
                    planned.step.continues_write && ours.changes_the_same_as(theirs);
                ours.conflicts_with(theirs) && !is_locked_out || self.misleads(jobs, other, theirs)
            };
            let index = other.first_step(self, conflicts).filter(|_| !other.locks_out(self, ours));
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
        self.begin_step(&job.plan.next().step, Some(&job.job));
        match self.engine.with(|ctx| action.take_step(&ctx, &self.system, &|| true)) {
            ControlFlow::Break(outcome) => self.store_outcome(job.key, outcome),
            ControlFlow::Continue(rest) => {
                job.action = Some(rest);
                job.plan.advance(self);
                self.io.conflicts.jobs.borrow_mut().insert(task, job);
            }
        }
    }

    /// Comes just before any step.
    fn begin_step(&self, step: &Step, job: Option<&PoolJob>) {
        let (conflicts, has_relatives) = (&self.io.conflicts.jobs, self.cx.has_had_relatives());
        if conflicts.borrow().is_empty() && !has_relatives {
            return;
        }
        let footprint = Footprint::of(step, &self.system);
        if has_relatives && step.uses_files() {
            self.cx.log_touches(job, footprint.touches());
        }
        if !footprint.changes_anything() {
            return;
        }
        let writer =
            conflicts.borrow().values().find(|it| it.locks_out(self, &footprint)).map(|it| it.job);
        writer.inspect(|writer| self.run_step_of(writer.task()));
        for other in conflicts.borrow_mut().values_mut() {
            let steps = &mut other.plan.steps;
            let is_outdated =
                |it: &Planned| it.footprint.get().is_some_and(|it| footprint.outdates(it));
            if steps.iter().any(is_outdated) {
                steps.iter_mut().for_each(|planned| drop(planned.footprint.take()));
            }
        }
    }
}
