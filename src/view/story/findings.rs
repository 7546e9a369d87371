//! What in a story a user would feel: long tasks, late timers and delayed input.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Story, Work};
use crate::trace::{Kind, Time};

/// The Long Tasks API's threshold.
const LONG_TASK: Duration = Duration::from_millis(50);

/// More than a system's own lateness, and than the leeway that Chromium gives its timers.
const LATE: Duration = Duration::from_millis(10);

/// Work that took or waited too long.
#[derive(Debug)]
pub struct Finding<'a> {
    /// The work.
    pub work: &'a Work,
    /// How long it took or waited.
    pub length: Duration,
    /// The task that ran for the greatest part of the wait.
    pub behind: Option<&'a Work>,
}

impl Story {
    /// The tasks that ran for 50 ms or more, the longest first.
    pub fn long_tasks(&self) -> Vec<Finding<'_>> {
        let tasks = self.timed_works().filter(|work| work.is_task());
        let lengths = tasks.filter_map(|work| Some((work, self.time_running(work)?)));
        worst_first(
            lengths.filter(|(_, length)| *length >= LONG_TASK).map(|(work, length)| Finding {
                work,
                length,
                behind: None,
            }),
        )
    }

    /// The timers that ran 10 ms or more after their time, the latest first.
    pub fn late_timers(&self) -> Vec<Finding<'_>> {
        self.held_up(Kind::Timer)
    }

    /// The input that waited 10 ms or more, the longest wait first.
    pub fn delayed_input(&self) -> Vec<Finding<'_>> {
        self.held_up(Kind::Input)
    }

    fn timed_works(&self) -> impl Iterator<Item = &Work> {
        self.works.iter().filter(|work| self.threads[work.thread].is_timed)
    }

    fn held_up(&self, kind: Kind) -> Vec<Finding<'_>> {
        let mut tasks: Vec<_> = self.works.iter().filter(|work| work.is_task()).collect();
        tasks.sort_by_key(|task| (task.thread, task.began));
        let of_kind = self.timed_works().filter(|work| work.kind() == Some(kind));
        worst_first(of_kind.filter_map(|work| {
            let length = work.wait().filter(|wait| *wait >= LATE)?;
            Some(Finding { work, length, behind: culprit(&tasks, work, length) })
        }))
    }
}

/// `tasks` is sorted by thread and start.
fn culprit<'a>(tasks: &[&'a Work], victim: &Work, wait: Duration) -> Option<&'a Work> {
    /// Behind more tasks than this, it is the crowd that is to blame.
    const SUSPECTS: usize = 64;

    let ready = victim.due.unwrap_or(victim.posted).max(victim.posted);
    let turn =
        tasks.partition_point(|task| (task.thread, task.began) < (victim.thread, victim.began));
    let before = tasks[..turn].iter().rev().take_while(|task| task.thread == victim.thread);
    let overlap = |task: &Work| {
        task.ended.unwrap_or(Time::ZERO) - task.began.unwrap_or(Time::NEVER).max(ready)
    };
    let longest = before.take(SUSPECTS).max_by_key(|task| overlap(task))?;
    (overlap(longest) >= wait / 2).then_some(*longest)
}

fn worst_first<'a>(findings: impl Iterator<Item = Finding<'a>>) -> Vec<Finding<'a>> {
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| Reverse(finding.length));
    findings
}
