//! Where things happened: errors' stacks and wording, reports of them, and the place of the running script.

mod calls;
mod locator;
mod report;
mod spin;
mod stack;
mod wording;

pub(super) use self::calls::{Calls, Statements};
pub(super) use self::locator::Locator;
pub(crate) use self::report::ErrorReport;
pub(super) use self::report::Hint;
pub(super) use self::spin::loop_after;
pub(super) use self::stack::{Stacks, blame_nesting, install};
