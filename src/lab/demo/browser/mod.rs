//! What a page's scripts see of the loop.

mod frozen_page;
mod late_timer;
mod long_task;
mod network_crash;
mod page_load;
mod parsing;
mod puzzle_1;
mod puzzle_2;
mod puzzle_3;
mod stack_overflow;
mod timer_this;
mod two_tabs;
mod why_microtasks;

use super::Chapter;

pub(super) const CHAPTER: Chapter = Chapter {
    title: "In the browser",
    demos: &[
        why_microtasks::DEMO,
        parsing::DEMO,
        puzzle_1::DEMO,
        puzzle_2::DEMO,
        puzzle_3::DEMO,
        timer_this::DEMO,
        stack_overflow::DEMO,
        frozen_page::DEMO,
        late_timer::DEMO,
        long_task::DEMO,
        page_load::DEMO,
        network_crash::DEMO,
        two_tabs::DEMO,
    ],
};
