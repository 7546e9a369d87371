//! Stopping one program at each of its points in turn.
//!
//! The virtual clock makes each run the same up to its point. The sweep follows a run through its
//! trace and its file steps, which are both reported on the thread of the loop that has the turn,
//! and stops it from there. So the loop needs no hook for this, and is the one that `run` uses.

mod collator;
mod departures;
mod effect;
mod findings;
mod follower;
mod observer;
mod point;
mod program;
mod tasks;
mod text;
mod way;

use std::time::{Duration, Instant};

use crate::event_loop::{Shutdown, ShutdownPolicy};
use collator::Collator;
pub use effect::{Effect, EffectKind};
pub use findings::{Closing, Difference, Findings, Flaw, Reach, SideBySide, Stopping};
use observer::Run;
pub use point::{Place, Point};
pub use tasks::Notebook;
pub use way::Way;

/// Stops a program at each [`Point`] in turn, under each policy, and compares what it did with a
/// run that was left alone.
///
/// ```
/// use std::time::Duration;
/// use renderloop::event_loop::ShutdownPolicy::{Drain, Immediate};
/// use renderloop::event_loop::Spec;
/// use renderloop::lab::shutdown::Sweep;
///
/// let findings = Sweep::default().tasks(|cx, notebook| {
///     let later = notebook.clone();
///     cx.post(Spec::default().blocking_shutdown(), move |_| notebook.note("journal"));
///     cx.post_after(Duration::from_millis(300), Spec::default(), move |_| later.note("autosave"));
/// });
///
/// assert!(findings.lost_after("journal", Immediate).is_empty());
/// assert_eq!(findings.lost_after("autosave", Immediate), [0, 1]);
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
    /// A program that has not ended after this many tasks, or 20 times as many points, is closed
    /// there. 10,000 by default.
    pub most_tasks: usize,
    /// The real time after which one run is halted. Five seconds by default.
    pub timeout: Duration,
    /// The real time after which no further point is tried. Ten seconds by default. Those that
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

/// A timer that a navigation drops is looked into if it is due within this time.
const LATEST_SAVE: Duration = Duration::from_secs(60);

const CLOSE: Way = Way::Close(ShutdownPolicy::Immediate);

/// Where and how one run is stopped.
#[derive(Clone, Copy, Debug)]
struct Cut {
    /// The number of the point. `None` leaves the run alone.
    at: Option<usize>,
    way: Way,
    shutdown: Shutdown,
}

impl Sweep {
    fn cut(&self, at: Option<usize>, way: Way) -> Cut {
        let Self { grace, deadline, .. } = *self;
        Cut { at, way, shutdown: Shutdown { policy: way.policy(), grace, deadline } }
    }

    fn closes(&self) -> Vec<Way> {
        self.policies.iter().copied().map(Way::Close).collect()
    }

    fn sweep<E>(
        &self,
        ways: &[Way],
        mut run: impl FnMut(Cut) -> Result<Run, E>,
        mut go_on: impl FnMut(usize, usize) -> bool,
    ) -> Result<Findings, E> {
        let start = Instant::now();
        let whole = run(self.cut(None, CLOSE))?;
        let points = whole.points.len();
        // What a page does as it closes is to be expected too, and a run that is left alone lacks it.
        let last_boundary = whole.points.iter().rposition(|it| it.place == Place::Boundary);
        let farewell = last_boundary
            .filter(|_| whole.reach == Reach::End)
            .map(|index| run(self.cut(Some(index + 1), CLOSE)))
            .transpose()?;
        let departures = whole.departures.clone();
        let mut collator = Collator::new(ways, whole, farewell);
        for at in departures.into_iter().take_while(|_| start.elapsed() < self.budget) {
            collator.expect(self.saves_cut_off(at, &mut run)?);
        }
        for (done, at) in coarse_to_fine(points).enumerate() {
            if !go_on(done, points) || done > 0 && start.elapsed() >= self.budget {
                break;
            }
            for way in collator.ways() {
                collator.add(at, way, run(self.cut(Some(at), way))?);
            }
        }
        Ok(collator.finish())
    }

    /// What the tasks that a navigation dropped would have saved. The whole run has lost that, so it takes two more runs
    /// to find: both close the page just before it is left, and only one lets those tasks run.
    fn saves_cut_off<E>(
        &self,
        at: usize,
        run: &mut impl FnMut(Cut) -> Result<Run, E>,
    ) -> Result<Vec<Effect>, E> {
        let without = run(self.cut(Some(at), CLOSE))?.effects;
        let mut patient = self.cut(Some(at), Way::Close(ShutdownPolicy::Drain));
        patient.shutdown.deadline = self.deadline.max(LATEST_SAVE);
        let mut saves = run(patient)?.effects;
        saves.retain(|effect| effect.kind.is_save() && !without.contains(effect));
        Ok(saves)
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
    fn each_point_comes_once_and_the_first_few_are_far_apart() {
        for count in 0..70 {
            let mut all: Vec<_> = coarse_to_fine(count).collect();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(1..=count));
        }
        assert_eq!(coarse_to_fine(1000).take(4).collect::<Vec<_>>(), [1, 513, 257, 769]);
    }
}
