//! A renderer's loop, built up one need at a time.

mod fixed_list;
mod new_tasks;
mod other_thread;
mod processes;
mod quit_flag;

pub(in crate::lab) use processes::Feeder;

use super::Chapter;

pub(super) const CHAPTER: Chapter = Chapter {
    title: "Building the loop",
    demos: &[
        fixed_list::DEMO,
        new_tasks::DEMO,
        other_thread::DEMO,
        processes::DEMO,
        quit_flag::DEMO,
    ],
};
