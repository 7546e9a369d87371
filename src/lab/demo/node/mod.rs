//! Node's policy for the same loop.

mod blocked_poll;
mod node10;
mod phases;
mod tick_starvation;
mod timeout_immediate;

use super::Chapter;

pub(super) const CHAPTER: Chapter = Chapter {
    title: "In Node",
    demos: &[
        phases::DEMO,
        blocked_poll::DEMO,
        timeout_immediate::DEMO,
        tick_starvation::DEMO,
        node10::DEMO,
    ],
};
