//! Drives one search: which job comes next, and when to stop.
//!
//! Runs end in any order, but they are taken in in the order in which they were planned, and a new one is planned only
//! then. So a search depends neither on the number of runners nor on their speed, and each search of a program gives
//! the same tokens and causes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::analysis::Expansion;
use super::frontier::Frontier;
use super::outcomes::Outcomes;
use super::pool::{Delivery, RunnerPool};
use super::runner::{Answer, Ending, Job, Run, Runner};
use super::{Effects, Error, Exploration, Progress, Search, Token};
use crate::event_loop::chooser::{Choices, Setting};
use crate::renderer::Options;
use crate::timing::{Branch, Frames};

/// How long after its budget a search may take to explain what it has found.
const OVERTIME: Duration = Duration::from_secs(1);
/// The real time that a run gets under a shorter budget, so that there is always one outcome.
const LEAST_TIMEOUT: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// How many runs are planned ahead. More runners than this are of no use.
const PLANNED: usize = 128;

/// While this many schedules wait, one run in so many is a random one.
const CROWD: usize = 200;
const RANDOM_SHARE: usize = 8;

/// A search that has tried everything ends with so many random runs, in this part of its budget at most.
const SPOT_CHECKS: usize = 16;
const SPOT_CHECK_SHARE: u32 = 5;

/// The causes of later outcomes are worked out only when the search is over.
const EXPLAINED_AT_ONCE: usize = 32;

/// The exit code of a run whose process died, as a shell reports an abort.
const CRASHED: i32 = 134;

#[derive(Clone, Copy)]
enum Tag {
    /// The planned run with this number.
    Run(usize),
    /// The explanation of the outcome with this number.
    Outcome(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Searching,
    Checking,
    Explaining,
}

pub(super) struct Driver {
    search: Search,
    pool: RunnerPool<Tag>,
    frontier: Frontier,
    /// Whether the frontier's schedules leave out the frames that no script observes.
    skips_frames: bool,
    outcomes: Outcomes,
    stage: Stage,
    started: Instant,
    /// When the stage ends, from the start.
    limit: Duration,
    /// The runs from number `schedules + spot_checks` on, and what has come of them.
    planned: VecDeque<(Job, Option<Delivery>)>,
    schedules: usize,
    spot_checks: usize,
    /// How many outcomes have had their turn to be explained, and how many explanations are under way.
    asked_about: usize,
    explaining: usize,
}

impl Driver {
    pub fn new(search: Search, options: &Options) -> Result<Self, Error> {
        let runner = Runner::new(options, search.bounds, search.budget.max(LEAST_TIMEOUT));
        Ok(Self {
            search,
            pool: RunnerPool::new(runner, options.peers.clone(), search.jobs.get())?,
            frontier: Frontier::new(Choices::new()),
            skips_frames: false,
            outcomes: Outcomes::default(),
            stage: Stage::Searching,
            started: Instant::now(),
            limit: search.budget,
            planned: VecDeque::new(),
            schedules: 0,
            spot_checks: 0,
            asked_about: 0,
            explaining: 0,
        })
    }

    /// The choices that lead to a wanted ending, if the search comes to one.
    pub fn find(
        search: Search,
        options: &Options,
        is_wanted: impl Fn(&Ending) -> bool,
    ) -> Option<Choices> {
        let find = |driver: &Self| {
            let found = driver.outcomes.found.iter().find(|found| is_wanted(&found.ending));
            found.map(|found| found.choices.clone())
        };
        let mut driver = Self::new(search, options).ok()?;
        driver.run(|driver| find(driver).is_none()).ok()?;
        find(&driver)
    }

    /// Goes on to the end, or until `go_on` says no.
    pub fn run(&mut self, mut go_on: impl FnMut(&Self) -> bool) -> Result<(), Error> {
        let mut reported = self.started;
        self.plan();
        while self.has_more_to_do() {
            if let Some((tag, delivery)) = self.pool.work(PROGRESS_INTERVAL)? {
                self.receive(tag, delivery)?;
            }
            if reported.elapsed() >= PROGRESS_INTERVAL {
                reported = Instant::now();
                if !go_on(self) {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn into_exploration(self, options: &Options) -> Exploration {
        let (progress, Search { bounds, .. }) = (self.progress(), self.search);
        Exploration {
            progress,
            missed: self.frontier.missed(),
            has_gaps: self.frontier.has_left_out,
            has_untried_times: self.frontier.has_untried_times,
            spot_checks: self.spot_checks,
            unforeseen: self.outcomes.unforeseen(),
            reads: self.outcomes.reads,
            disagreement: self.outcomes.disagreement.clone(),
            unsupported: self.outcomes.unsupported.iter().cloned().collect(),
            outcomes: self.outcomes.into_outcomes(&Token::new(options, bounds.spin), options),
            seed: options.seed,
            bounds,
            elapsed: self.started.elapsed(),
        }
    }

    pub fn progress(&self) -> Progress {
        let depths = self.planned.iter().filter_map(|(job, _)| match job {
            Job::Try(branch) => Some(self.frontier.depth(branch.target)),
            _ => None,
        });
        Progress {
            schedules: self.schedules,
            waiting: self.frontier.waiting() + depths.clone().count(),
            outcomes: self.outcomes.found.len(),
            depth: depths.chain(self.frontier.next_depth()).min(),
        }
    }

    /// Moves on to the next stage when that is due.
    fn has_more_to_do(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        let is_late = self.schedules > 0 && elapsed > self.limit;
        match self.stage {
            Stage::Explaining => return self.explaining > 0 && !is_late,
            Stage::Searching if self.planned.is_empty() && !is_late => {
                let share = self.search.budget / SPOT_CHECK_SHARE;
                self.limit = self.limit.min(elapsed.saturating_add(share));
                self.stage = Stage::Checking;
                (0..SPOT_CHECKS).for_each(|_| self.add(Job::Random(self.next_number() as u64)));
            }
            _ if is_late || self.planned.is_empty() || self.outcomes.is_full() => {
                self.limit = self.search.budget.max(elapsed).saturating_add(OVERTIME);
                self.stage = Stage::Explaining;
                self.pool.backlog.retain(|(tag, _)| matches!(tag, Tag::Outcome(_)));
                self.ask_about_outcomes(usize::MAX);
                return self.explaining > 0;
            }
            _ => {}
        }
        true
    }

    fn next_number(&self) -> usize {
        self.schedules + self.spot_checks + self.planned.len()
    }

    fn plan(&mut self) {
        if self.planned.is_empty() {
            self.frontier.resume();
        }
        while self.planned.len() < PLANNED {
            let number = self.next_number();
            if number.is_multiple_of(RANDOM_SHARE) && self.frontier.ready() >= CROWD {
                self.add(Job::Random(number as u64));
            } else if let Some(branch) = self.frontier.pop() {
                self.add(Job::Try(branch));
            } else {
                break;
            }
        }
    }

    fn add(&mut self, job: Job) {
        self.pool.backlog.push_back((Tag::Run(self.next_number()), job.clone()));
        self.planned.push_back((job, None));
    }

    fn ask_about_outcomes(&mut self, most: usize) {
        let found = &self.outcomes.found;
        for (number, found) in found.iter().enumerate().take(most).skip(self.asked_about) {
            self.asked_about = number + 1;
            if found.causes.is_none() && !found.ending.is_cut_short {
                self.explaining += 1;
                let job = Job::Explain(found.choices.clone());
                self.pool.backlog.push_back((Tag::Outcome(number), job));
            }
        }
    }

    fn receive(&mut self, tag: Tag, delivery: Delivery) -> Result<(), Error> {
        match (tag, delivery) {
            (_, Ok(Answer::Refused(why))) => return Err(Error::Refused(why)),
            (Tag::Outcome(number), delivery) => {
                self.explaining -= 1;
                if let Ok(Answer::Explained(choices, causes)) = delivery {
                    let found = &mut self.outcomes.found[number];
                    (found.choices, found.causes) = (choices, causes);
                }
            }
            (Tag::Run(_), _) if self.stage == Stage::Explaining => {}
            (Tag::Run(number), delivery) => {
                self.planned[number - self.schedules - self.spot_checks].1 = Some(delivery);
                while let Some((job, Some(it))) = self.planned.pop_front_if(|(_, it)| it.is_some())
                {
                    self.take_in(job, it);
                    self.plan();
                }
                self.ask_about_outcomes(EXPLAINED_AT_ONCE);
            }
        }
        Ok(())
    }

    /// If the usual run has frames but does not observe them, the search begins again and skips them. Should one of
    /// those runs observe a frame after all, it is void, and the search begins once more.
    fn take_in_tried(&mut self, branch: &Branch, run: Run, expansion: Expansion) {
        let skip = Setting::SkipsFrames.point();
        if branch.choices.contains_key(&skip) != self.skips_frames {
            return;
        }
        if self.skips_frames && expansion.frames == Frames::Observed {
            (self.frontier, self.skips_frames) = (Frontier::new(Choices::new()), false);
            return;
        }
        self.outcomes.add(run, true);
        if self.schedules == 1 && expansion.frames == Frames::Unobserved && expansion.is_whole {
            (self.frontier, self.skips_frames) =
                (Frontier::new([(skip, Duration::ZERO)].into()), true);
        } else {
            self.frontier.record(branch.target, expansion);
        }
    }

    fn take_in(&mut self, job: Job, delivery: Delivery) {
        match self.stage {
            Stage::Checking => self.spot_checks += 1,
            _ => self.schedules += 1,
        }
        match (job, delivery) {
            (Job::Try(branch), Ok(Answer::Tried(run, expansion))) => {
                self.take_in_tried(&branch, run, expansion)
            }
            (Job::Try(branch), Err(departure)) => {
                let complaints = format!("the process that ran it {departure}");
                let effects = Effects { exit: CRASHED, ..Effects::default() };
                let ending =
                    Ending { effects, complaints, is_cut_short: true, ..Ending::default() };
                self.outcomes.add(Run { ending, choices: branch.choices, ..Run::default() }, true);
                self.frontier.has_left_out = true;
            }
            (_, Ok(Answer::Random(run))) if !run.ending.is_cut_short => {
                self.outcomes.add(run, false)
            }
            // A random run was cut short, so no token could replay it.
            _ => self.frontier.has_left_out = true,
        }
    }
}
