//! One trace for a process and the children that it forks.
//!
//! The child's [`Uplink`] writes each event to a socket as it happens, so a kill loses none. The parent's [`Follower`]
//! reads them and adds them to its own trace, which may be a child's trace in its turn.
//!
//! - **Numbers.** A child numbers its lanes as if it were alone, and the parent renumbers them. A block of ids that
//!   was set aside would limit how many forks there can be, and how deeply they nest.
//! - **Causes.** Messages keep their order, so each side knows a message's id by counting, and the script's own channel
//!   carries nothing extra. The first message down is the fork itself, and the first one up is kept for the exit.
//! - **Order.** A sender records before it sends, and the parent catches up with the socket before it records an
//!   arrival. So the sink gets no effect before its cause.
//! - **Ends.** The parent only ever reads what has already been written, so it never waits for a child. A child whose
//!   parent has stopped reading goes on unrecorded.

mod adoption;
mod channel;
mod follower;
mod uplink;
mod wire;

use super::LaneId;

pub(crate) use adoption::Axis;
pub(crate) use channel::Channel;
pub(crate) use follower::{Follower, Invitation};
pub(crate) use uplink::Uplink;

/// No thread has these two of a child's lanes. They only give ids to the messages to it, and to those from it.
const DOWN: LaneId = LaneId(1);
const UP: LaneId = LaneId(2);
/// The first lane that a child opens, which is its main loop's.
const MAIN: LaneId = LaneId(3);
