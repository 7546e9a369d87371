//! Message ports: entangled pairs and broadcast groups, within a thread or across threads.
//!
//! Messages wait in the receiving port's [`Mailbox`](mailbox::Mailbox), not in any loop's queue. A task only says
//! "look in this mailbox". So a port that moves to another thread takes its messages along, in order, and the tasks
//! that it leaves behind find nothing to do.
//!
//! A mailbox's lock is never held while a task is posted or a message is dropped: a message may carry ports, and
//! dropping one locks its peer. On the virtual clock loops take turns, so what each sees here is repeatable.

mod bridge;
mod listeners;
mod mailbox;
mod meter;
mod natives;
mod pipe_tasks;
mod port;

pub(crate) use bridge::Bridge;
pub(crate) use listeners::stop_listening;
pub(super) use natives::natives;
pub(crate) use natives::{Packed, PortHandle};
pub(super) use port::Broadcasts;
pub(crate) use port::Port;
