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

/// A job's answer, or how its runner died in it.
pub(super) type Delivery = Result<Answer, Departure>;

struct Hand<Tag> {
    link: Link<Job>,
    jobs: VecDeque<(Tag, Job)>,
}

/// Each job has a tag, by which its delivery is known.
pub(super) struct Crew<Tag> {
    runner: Runner,
    placement: Placement,
    /// The jobs that no runner has yet.
    pub backlog: VecDeque<(Tag, Job)>,
    /// Each starts when there is work for it.
    hands: Vec<Option<Hand<Tag>>>,
    news: (Sender<News>, Receiver<News>),
    io: IoThread,
}

impl<Tag> Crew<Tag> {
    pub fn new(runner: Runner, placement: Placement, size: usize) -> io::Result<Self> {
        // Answers go straight to a channel, so the loop only lends the IO thread its clock.
        let io = IoThread::start(&EventLoop::new().handle())?;
        let hands = std::iter::repeat_with(|| None).take(size).collect();
        let (backlog, news) = (VecDeque::new(), crossbeam_channel::unbounded());
        Ok(Self { runner, placement, backlog, hands, news, io })
    }

    /// Hands out the backlog, and waits for one delivery.
    pub fn work(&mut self, limit: Duration) -> io::Result<Option<(Tag, Delivery)>> {
        self.supply()?;
        Ok(self.news.1.recv_timeout(limit).ok().and_then(|news| self.hear(news)))
    }

    fn supply(&mut self) -> io::Result<()> {
        let load = |hand: &Option<Hand<Tag>>| hand.as_ref().map_or(0, |hand| hand.jobs.len());
        while let Some(index) = (0..self.hands.len())
            .min_by_key(|&index| load(&self.hands[index]))
            .filter(|&index| load(&self.hands[index]) < JOBS_AT_HAND)
            && let Some((tag, job)) = self.backlog.pop_front()
        {
            let hand = self.hands[index].take().map_or_else(|| self.hire(index), Ok)?;
            let hand = self.hands[index].insert(hand);
            // If it has died, that is about to be heard.
            let _ = hand.link.send(job.clone());
            hand.jobs.push_back((tag, job));
        }
        Ok(())
    }

    fn hire(&self, index: usize) -> io::Result<Hand<Tag>> {
        let news = self.news.0.clone();
        let route = move |incoming, _: &mut _| drop(news.send((index, incoming)));
        let link = self.io.connect(self.runner.clone(), &self.placement, route)?;
        Ok(Hand { link, jobs: VecDeque::new() })
    }

    fn hear(&mut self, (index, incoming): News) -> Option<(Tag, Delivery)> {
        let hand = &mut self.hands[index];
        match incoming {
            Incoming::Message(answer) => Some((hand.as_mut()?.jobs.pop_front()?.0, Ok(answer))),
            Incoming::Gone(departure) => {
                // It died in its first job, and never began the others.
                let mut jobs = hand.take()?.jobs.into_iter();
                let (tag, _) = jobs.next()?;
                jobs.rev().for_each(|job| self.backlog.push_front(job));
                Some((tag, Err(departure)))
            }
        }
    }
}

impl<Tag> Drop for Crew<Tag> {
    fn drop(&mut self) {
        let busy = self.hands.iter().flatten().filter(|hand| !hand.jobs.is_empty());
        busy.for_each(|hand| hand.link.kill());
    }
}
