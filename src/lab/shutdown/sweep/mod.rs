//! Stopping one program at each task boundary in turn.
//!
//! The virtual clock makes each run the same up to its boundary. The sweep follows a run through
//! its trace, whose sink is called on the loop's own thread, and stops it from there: between two
//! tasks, and at a virtual time. So the loop needs no hook for this, and is the one that `run` uses.

mod effect;
mod findings;
mod observer;
mod program;
mod tasks;
mod text;

use std::time::{Duration, Instant};

use crate::event_loop::{Shutdown, ShutdownPolicy};
pub use effect::{Effect, EffectKind};
use findings::Collator;
pub use findings::{Closing, Difference, Findings, Reach};
use observer::Run;
pub use tasks::Notebook;

/// Stops a program after its first task, then after its second, and so on, under each policy, and
/// compares what it did with a run that was left alone.
///
/// ```
/// use std::time::Duration;
/// use renderloop::event_loop::ShutdownPolicy::{Drain, Immediate};
/// use renderloop::event_loop::Spec;
/// use renderloop::lab::shutdown::Sweep;
///
/// let findings = Sweep::default().tasks(|cx, notebook| {
///     cx.post(Spec::default().label("edit"), move |cx| {
///         let later = notebook.clone();
///         cx.post(Spec::default().blocking_shutdown(), move |_| notebook.note("journal"));
///         cx.post_after(Duration::from_millis(300), Spec::default(), move |_| later.note("autosave"));
///     });
/// });
///
/// assert!(findings.lost_after("journal", Immediate).is_empty());
/// assert_eq!(findings.lost_after("autosave", Immediate), [1, 2]);
/// assert!(findings.is_safe(Drain), "{findings}");
/// assert_eq!(findings.closings[0].ledger.dropped, 1);
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Both by default.
    pub policies: Vec<ShutdownPolicy>,
    /// In virtual time, one second by default.
    pub grace: Duration,
    /// In virtual time, one second by default.
    pub deadline: Duration,
    /// What a Node script is sent. `SIGTERM` by default.
    pub signal: i32,
    /// A program that has not ended after this many tasks is closed there. 10,000 by default.
    pub most_tasks: usize,
    /// The real time after which one run is halted. Five seconds by default.
    pub timeout: Duration,
    /// The real time after which no further boundary is tried. Ten seconds by default. Those that
    /// were tried by then are spread over the whole run.
    pub budget: Duration,
}

impl Default for Sweep {
    fn default() -> Self {
        let Shutdown { grace, deadline, .. } = Shutdown::default();
        Self {
            policies: ShutdownPolicy::ALL.into(),
            grace,
            deadline,
            signal: crate::platform::signals::SIGTERM,
            most_tasks: 10_000,
            timeout: Duration::from_secs(5),
            budget: Duration::from_secs(10),
        }
    }
}

/// Where and how one run is stopped.
#[derive(Clone, Copy, Debug)]
struct Cut {
    /// After this many tasks. `None` leaves the run alone.
    after: Option<usize>,
    shutdown: Shutdown,
}

impl Sweep {
    fn cut(&self, after: Option<usize>, policy: ShutdownPolicy) -> Cut {
        Cut { after, shutdown: Shutdown { policy, grace: self.grace, deadline: self.deadline } }
    }

    fn sweep<E>(
        &self,
        mut run: impl FnMut(Cut) -> Result<Run, E>,
        mut go_on: impl FnMut(usize, usize) -> bool,
    ) -> Result<Findings, E> {
        let start = Instant::now();
        let whole = run(self.cut(None, ShutdownPolicy::Immediate))?;
        let boundaries = whole.tasks.len();
        // What a page does as it closes is to be expected too, and a run that is left alone lacks it.
        let farewell = (whole.reach == Reach::End)
            .then(|| run(self.cut(Some(boundaries), ShutdownPolicy::Immediate)))
            .transpose()?;
        let mut collator = Collator::new(&self.policies, whole, farewell);
        for (done, after) in coarse_to_fine(boundaries).enumerate() {
            if !go_on(done, boundaries) || done > 0 && start.elapsed() >= self.budget {
                break;
            }
            for policy in collator.policies() {
                collator.add(after, policy, run(self.cut(Some(after), policy))?);
            }
        }
        Ok(collator.finish())
    }
}

/// The numbers from 1 to `count`, in an order in which every beginning is spread evenly.
fn coarse_to_fine(count: usize) -> impl Iterator<Item = usize> {
    let span = count.next_power_of_two();
    let mirrored =
        move |index: usize| index.reverse_bits().unbounded_shr(usize::BITS - span.ilog2());
    (0..span).map(mirrored).filter(move |&index| index < count).map(|index| index + 1)
}

#[cfg(test)]
mod tests {
    use super::coarse_to_fine;

    #[test]
    fn each_boundary_comes_once_and_the_first_few_are_far_apart() {
        for count in 0..70 {
            let mut all: Vec<_> = coarse_to_fine(count).collect();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(1..=count));
        }
        assert_eq!(coarse_to_fine(1000).take(4).collect::<Vec<_>>(), [1, 513, 257, 769]);
    }
}
