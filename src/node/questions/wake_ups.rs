//! Which [wake-ups](crate::node::poll) the poll phase takes. It takes all that have arrived, at once.

use super::LibuvQuestions;
use crate::event_loop::chooser::{InTransit, TaskNumber};
use crate::node::poll::WAKE_UPS;
use crate::timing::{Moment, Scene};
use crate::trace::Kind;

/// Asks how many have arrived by `now`.
pub(super) fn ask_about_wake_ups(Scene { path, waiting, .. }: &mut Scene<'_>, now: Moment) {
    _ = waiting.arrivals().filter(|it| it.priority == WAKE_UPS).all(|it| path.ask(it.due, now));
}

/// A socket has looked whether a packet has arrived, ahead of the next poll phase.
pub(super) fn ask_about_packet(
    Scene { path, waiting, now, .. }: &mut Scene<'_>,
    packet: InTransit,
) {
    if let Some(arrival) = waiting.arrivals().find(|it| it.task == packet.task) {
        path.ask(arrival.due, *now);
    }
}

/// For a loop that waits for something at `awaited`. If it slept first, that poll changed epoll's list of sockets, which
/// shows in their order if two packets have come by `start`.
pub(super) fn ask_about_socket_order(
    Scene { path, waiting, now, .. }: &mut Scene<'_>,
    awaited: Moment,
    start: Moment,
) {
    let mut packets =
        waiting.arrivals().filter(|it| it.priority == WAKE_UPS && it.kind == Kind::Io);
    if packets.nth(1).is_some_and(|second| path.ask(second.due, start)) {
        path.ask(awaited, *now);
    }
}

impl LibuvQuestions {
    /// The first of those that poll found when it last looked. They run before anything else.
    ///
    /// This is asked only when the loop goes on, since until then another loop may still post one.
    pub(super) fn found_wake_up(&mut self, scene: &mut Scene<'_>) -> Option<TaskNumber> {
        let looked_at = self.looked_at?;
        ask_about_wake_ups(scene, looked_at);
        let first = scene.waiting.first_arrival(WAKE_UPS);
        let found = first.filter(|it| scene.path.was_by(it.due, looked_at));
        self.looked_at = found.and(self.looked_at);
        found.map(|it| it.task)
    }
}
