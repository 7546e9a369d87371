//! A limit on how many things go on at once. Nobody waits for a seat.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Holds the number that are free.
#[derive(Debug)]
pub(super) struct Seats(Arc<AtomicUsize>);

/// Free again once it is dropped.
pub(super) struct Seat(Arc<AtomicUsize>);

impl Seats {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(count.into()))
    }

    pub fn take(&self) -> Option<Seat> {
        self.0.try_update(Relaxed, Relaxed, |free| free.checked_sub(1)).ok()?;
        Some(Seat(self.0.clone()))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

#[test]
fn a_seat_is_refused_until_one_is_given_up() {
    let seats = Seats::new(2);
    let (first, second) = (seats.take(), seats.take());
    assert!(first.is_some() && second.is_some() && seats.take().is_none());
    drop(first);
    assert!(seats.take().is_some());
}
