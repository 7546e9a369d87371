use std::collections::VecDeque;
use std::num::NonZeroUsize;

use parking_lot::{Condvar, Mutex};

use super::{Closed, Consumer, Queue};

/// The textbook queue: both ends take the one lock for each message.
pub struct NaiveQueue<T> {
    state: Mutex<State<T>>,
    capacity: Option<NonZeroUsize>,
    room: Condvar,
}

struct State<T> {
    messages: VecDeque<T>,
    closed: bool,
    consumer_asleep: bool,
    lock_waits: u64,
}

impl<T> NaiveQueue<T> {
    /// A queue that holds up to `capacity` messages, or any number.
    pub fn new(capacity: Option<NonZeroUsize>) -> Self {
        let state = State {
            messages: VecDeque::new(),
            closed: false,
            consumer_asleep: false,
            lock_waits: 0,
        };
        Self { state: Mutex::new(state), capacity, room: Condvar::new() }
    }
}

impl<T: Send> Queue<T> for NaiveQueue<T> {
    fn push(&self, message: T) -> Result<Consumer, Closed<T>> {
        let mut state = self.state.try_lock().unwrap_or_else(|| {
            let mut state = self.state.lock();
            state.lock_waits += 1;
            state
        });
        let limit = self.capacity.map_or(usize::MAX, NonZeroUsize::get);
        self.room.wait_while(&mut state, |state| !state.closed && state.messages.len() >= limit);
        if state.closed {
            return Err(Closed(message));
        }
        state.messages.push_back(message);
        Ok(Consumer::claim(&mut state.consumer_asleep))
    }

    fn take(&self, batch: &mut VecDeque<T>) {
        let waiting = self.state.lock().messages.len();
        for _ in 0..waiting {
            let message = self.state.lock().messages.pop_front();
            batch.extend(message);
            self.room.notify_one();
        }
    }

    fn is_empty(&self) -> bool {
        self.state.lock().messages.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        let mut state = self.state.lock();
        state.consumer_asleep = state.messages.is_empty();
        state.consumer_asleep
    }

    fn close(&self) {
        self.state.lock().closed = true;
        self.room.notify_all();
    }

    fn capacity(&self) -> Option<NonZeroUsize> {
        self.capacity
    }

    fn lock_waits(&self) -> Option<u64> {
        Some(self.state.lock().lock_waits)
    }
}
