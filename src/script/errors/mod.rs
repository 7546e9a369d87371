//! Where things happened: errors' stacks and wording, reports of them, and the place of the running script.

mod locator;
mod report;
mod stack;
mod wording;

pub(super) use self::locator::Locator;
pub(crate) use self::report::ErrorReport;
pub(super) use self::report::Hint;
pub(super) use self::stack::{Stacks, install};
