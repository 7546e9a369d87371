//! What a browser's several threads and processes are for. Each demo shows the command that does the same.

mod crash_reload;
mod hang_monitor;
mod lost_save;
mod scrolling;
mod site_isolation;
mod token_race;

use super::Chapter;

pub(super) const CHAPTER: Chapter = Chapter {
    title: "Sites, tabs and failures",
    demos: &[
        site_isolation::DEMO,
        crash_reload::DEMO,
        hang_monitor::DEMO,
        token_race::DEMO,
        lost_save::DEMO,
        scrolling::DEMO,
    ],
};
