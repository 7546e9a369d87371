//! Where things happened: errors' stacks and wording, reports of them, and the place of the running script.

mod calls;
mod global_uses;
mod locator;
mod loops;
mod missing_globals;
mod missing_members;
mod report;
mod stack;
mod wording;

pub(super) use self::calls::{Calls, Statements};
pub(super) use self::locator::Locator;
pub(super) use self::loops::loop_after;
pub(crate) use self::report::ErrorReport;
pub(super) use self::report::Hint;
pub(super) use self::stack::{Stacks, blame_nesting, install};
