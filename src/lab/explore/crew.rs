//! The runners of one search: handing them jobs, and replacing those that die.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::runner::{Answer, Job, Runner};
use crate::event_loop::EventLoop;
use crate::ipc::{Departure, Incoming, IoThread, Link, Placement};

/// A runner has its next job at hand when it ends one.
const JOBS_AT_HAND: usize = 3;

type News = (usize, Incoming<Answer>);

struct Hand {
    link: Link<Job>,
    jobs: VecDeque<Job>,
}

pub(super) struct Crew {
    runner: Runner,
    placement: Placement,
    /// Each starts when there is work for it.
    hands: Vec<Option<Hand>>,
    news: (Sender<News>, Receiver<News>),
    io: IoThread,
}

/// What came of a job.
pub(super) enum Delivery {
    Done(Job, Answer),
    /// The runner died in the first job, and never began the others.
    Died(VecDeque<Job>, Departure),
}

impl Crew {
    pub fn new(runner: Runner, placement: Placement, size: usize) -> io::Result<Self> {
        // Answers go straight to a channel, so the loop only lends the IO thread its clock.
        let io = IoThread::start(&EventLoop::new().handle())?;
        let hands = std::iter::repeat_with(|| None).take(size).collect();
        Ok(Self { runner, placement, hands, news: crossbeam_channel::unbounded(), io })
    }

    /// Hands out jobs until every runner has enough, or `next` has none.
    pub fn supply(&mut self, mut next: impl FnMut() -> Option<Job>) -> io::Result<()> {
        let load = |hand: &Option<Hand>| hand.as_ref().map_or(0, |hand| hand.jobs.len());
        while let Some(index) = (0..self.hands.len())
            .min_by_key(|&index| load(&self.hands[index]))
            .filter(|&index| load(&self.hands[index]) < JOBS_AT_HAND)
            && let Some(job) = next()
        {
            let hand = self.hands[index].take().map_or_else(|| self.hire(index), Ok)?;
            let hand = self.hands[index].insert(hand);
            // If it has died, that is about to be heard.
            let _ = hand.link.send(job.clone());
            hand.jobs.push_back(job);
        }
        Ok(())
    }

    fn hire(&self, index: usize) -> io::Result<Hand> {
        let news = self.news.0.clone();
        let route = move |incoming, _: &mut _| drop(news.send((index, incoming)));
        let link = self.io.connect(self.runner.clone(), &self.placement, route)?;
        Ok(Hand { link, jobs: VecDeque::new() })
    }

    /// The jobs that are under way.
    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.hands.iter().flatten().flat_map(|hand| &hand.jobs)
    }

    pub fn wait(&mut self, limit: Duration) -> Option<Delivery> {
        let (index, incoming) = self.news.1.recv_timeout(limit).ok()?;
        let hand = &mut self.hands[index];
        Some(match incoming {
            Incoming::Message(answer) => Delivery::Done(hand.as_mut()?.jobs.pop_front()?, answer),
            Incoming::Gone(departure) => Delivery::Died(hand.take()?.jobs, departure),
        })
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.hands
            .iter()
            .flatten()
            .filter(|hand| !hand.jobs.is_empty())
            .for_each(|hand| hand.link.kill());
    }
}
