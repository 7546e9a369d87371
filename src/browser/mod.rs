//! The browser process. A lone renderer has it as a [peer](Browser). With several, it is a [`BrowserProcess`] that owns
//! them. The two share the input's steps, the storage, the locks, the hang monitor and the display's beat.

mod hang_monitor;
mod input;
mod locks;
mod peer;
mod process;
mod storage;

use crate::event_loop::Time;
use crate::protocol::FRAME_INTERVAL;
pub(crate) use hang_monitor::{HANG_TIMEOUT, HangMonitor};
pub(crate) use input::lines_of;
pub use input::{Action, InputError, Step, parse_input, parse_live_line};
pub(crate) use locks::{LockNewsList, Locks};
pub(crate) use peer::{Browser, In, Out};
pub(crate) use process::{BrowserProcess, Effect, Plans, Rules, Stop};
pub(crate) use storage::Storage;
pub use storage::StorageError;

/// The display refreshes at a steady rate, whether or not anybody listens.
pub(crate) fn next_refresh(now: Time) -> Time {
    let interval = FRAME_INTERVAL.as_nanos() as u64;
    Time::from_nanos((now.as_nanos() / interval).saturating_add(1).saturating_mul(interval))
}
