//! Notices a renderer that does not answer input.

use std::collections::VecDeque;
use std::time::Duration;

use humantime::format_duration;

use crate::event_loop::Time;

/// How long Chromium waits before it calls a page unresponsive.
pub(crate) const HANG_TIMEOUT: Duration = Duration::from_secs(15);

/// The wait begins with the first input that is not answered, and again with each answer.
pub(crate) struct HangMonitor {
    timeout: Option<Duration>,
    /// When each input arrives. On the virtual clock, that may lie ahead.
    unanswered: VecDeque<Time>,
    last_answer: Time,
    is_hung: bool,
}

impl HangMonitor {
    /// With no timeout, it notices nothing.
    pub fn new(timeout: Option<Duration>) -> Self {
        Self { timeout, unanswered: VecDeque::new(), last_answer: Time::ZERO, is_hung: false }
    }

    pub fn expect(&mut self, arrival: Time) {
        self.unanswered.insert(self.unanswered.partition_point(|it| *it <= arrival), arrival);
    }

    /// Returns what there is to say of the renderer.
    pub fn note_answer(&mut self, now: Time) -> Option<&'static str> {
        self.unanswered.pop_front();
        self.last_answer = now;
        std::mem::take(&mut self.is_hung).then_some("answers again")
    }

    pub fn deadline(&self) -> Option<Time> {
        let since = self.last_answer.max(*self.unanswered.front()?);
        Some(since + self.timeout.filter(|_| !self.is_hung)?)
    }

    /// Returns what there is to say of the renderer, once for each hang.
    pub fn check(&mut self, now: Time) -> Option<String> {
        let timeout = self.timeout.filter(|_| self.deadline().is_some_and(|it| it <= now))?;
        self.is_hung = true;
        Some(format!("is unresponsive: it has not answered input for {}", format_duration(timeout)))
    }
}
