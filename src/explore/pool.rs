//! The runners of one search: handing them jobs, and replacing those that die.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::runner::{Answer, Job, Runner};
use crate::event_loop::EventLoop;
use crate::ipc::{Departure, Incoming, IoThread, Link, Placement};

/// A runner is sent several jobs, so that it need not wait for the next.
const JOBS_PER_RUNNER: usize = 3;

type FromRunner = (usize, Incoming<Answer>);

/// A job's answer, or how its runner died in it.
pub(super) type Delivery = Result<Answer, Departure>;

struct Member<Tag> {
    link: Link<Job>,
    jobs: VecDeque<(Tag, Job)>,
}

/// Each job has a tag, by which its delivery is known.
pub(super) struct RunnerPool<Tag> {
    runner: Runner,
    placement: Placement,
    /// The jobs that no runner has yet.
    pub backlog: VecDeque<(Tag, Job)>,
    /// Each starts when there is work for it.
    members: Vec<Option<Member<Tag>>>,
    inbox: (Sender<FromRunner>, Receiver<FromRunner>),
    io: IoThread,
}

impl<Tag> RunnerPool<Tag> {
    pub fn new(runner: Runner, placement: Placement, size: usize) -> io::Result<Self> {
        // Answers go straight to a channel, so the loop only lends the IO thread its clock.
        let io = IoThread::start(&EventLoop::new().handle())?;
        let members = std::iter::repeat_with(|| None).take(size).collect();
        let (backlog, inbox) = (VecDeque::new(), crossbeam_channel::unbounded());
        Ok(Self { runner, placement, backlog, members, inbox, io })
    }

    /// Hands out the backlog, and waits for one delivery.
    pub fn work(&mut self, limit: Duration) -> io::Result<Option<(Tag, Delivery)>> {
        self.supply()?;
        Ok(self.inbox.1.recv_timeout(limit).ok().and_then(|inbox| self.receive(inbox)))
    }

    fn supply(&mut self) -> io::Result<()> {
        let load =
            |member: &Option<Member<Tag>>| member.as_ref().map_or(0, |member| member.jobs.len());
        while let Some(index) = (0..self.members.len())
            .min_by_key(|&index| load(&self.members[index]))
            .filter(|&index| load(&self.members[index]) < JOBS_PER_RUNNER)
            && let Some((tag, job)) = self.backlog.pop_front()
        {
            let member = self.members[index].take().map_or_else(|| self.start_runner(index), Ok)?;
            let member = self.members[index].insert(member);
            // If it has died, its departure is about to be received.
            let _ = member.link.send(job.clone());
            member.jobs.push_back((tag, job));
        }
        Ok(())
    }

    fn start_runner(&self, index: usize) -> io::Result<Member<Tag>> {
        let inbox = self.inbox.0.clone();
        let route = move |incoming, _: &mut _| drop(inbox.send((index, incoming)));
        let link = self.io.connect(self.runner.clone(), &self.placement, route)?;
        Ok(Member { link, jobs: VecDeque::new() })
    }

    fn receive(&mut self, (index, incoming): FromRunner) -> Option<(Tag, Delivery)> {
        let member = &mut self.members[index];
        match incoming {
            Incoming::Message(answer) => Some((member.as_mut()?.jobs.pop_front()?.0, Ok(answer))),
            Incoming::Gone(departure) => {
                // It died in its first job, and never began the others.
                let mut jobs = member.take()?.jobs.into_iter();
                let (tag, _) = jobs.next()?;
                jobs.rev().for_each(|job| self.backlog.push_front(job));
                Some((tag, Err(departure)))
            }
        }
    }
}

impl<Tag> Drop for RunnerPool<Tag> {
    fn drop(&mut self) {
        let busy = self.members.iter().flatten().filter(|member| !member.jobs.is_empty());
        busy.for_each(|member| member.link.kill());
    }
}
