//! The steps that a call has left, and their moments.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::sync::Arc;

use super::super::job::Action;
use super::cuts::Cut;
use super::footprint::Footprint;
use super::uses::Step;
use crate::event_loop::chooser::{Act, PoolJob};
use crate::node::Node;

pub(super) struct UnderWay {
    /// The key of its request.
    pub key: usize,
    pub job: PoolJob,
    pub action: Option<Action>,
    pub plan: Plan,
}

/// The steps that a call has left. It may end sooner, or take the last one many times.
pub(super) struct Plan {
    pub steps: VecDeque<Planned>,
    /// The latest moment of a step that has been taken.
    last_act: Option<Act>,
}

pub(super) struct Planned {
    pub step: Step,
    pub footprint: OnceCell<Footprint>,
    act: Cell<Option<Act>>,
    /// The write that it goes on with. Only a plan's next step has one.
    pub cut: Option<Arc<Cut>>,
}

impl Planned {
    pub fn new(step: Step) -> Self {
        Self { step, footprint: OnceCell::new(), act: Cell::new(None), cut: None }
    }

    /// Whether it is the rest of a write that keeps the other step waiting.
    pub fn locks_out(&self, node: &Node, other: &Footprint) -> bool {
        self.cut.as_ref().is_some_and(|cut| cut.keeps_writers_out)
            && self.footprint(node).changes_the_same_as(other)
    }

    pub fn footprint(&self, node: &Node) -> &Footprint {
        self.footprint.get_or_init(|| Footprint::of(&self.step, &node.system))
    }
}

impl Plan {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps: steps.into_iter().map(Planned::new).collect(), last_act: None }
    }

    pub fn next(&self) -> &Planned {
        &self.steps[0]
    }

    /// Call when the next step has been taken, and was not the last.
    pub fn advance(&mut self, node: &Node, cut: Option<Arc<Cut>>) {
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
        self.steps[0].cut = cut;
    }
}

impl UnderWay {
    /// The moment of one of the steps that are left.
    pub fn act(&self, node: &Node, index: usize) -> Act {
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

    pub fn first_step(&self, node: &Node, is_wanted: impl Fn(&Footprint) -> bool) -> Option<usize> {
        self.plan.steps.iter().position(|planned| is_wanted(planned.footprint(node)))
    }
}
