//! The library without JavaScript: queues, the loop, virtual time, shutdown and IPC.

mod allocation;
mod bounds;
mod embedding;
mod ipc;
mod ipc_faults;
mod queue_conformance;
mod queues;
mod scheduling;
mod shutdown;
mod virtual_time;

use std::sync::{Arc, Mutex};

use renderloop::event_loop::{Clock, Context, EventLoop};

const STACK: usize = 1 << 20;

fn virtual_loop() -> EventLoop {
    EventLoop::builder().clock(Clock::Virtual).build()
}

/// Lines that tasks on any thread write.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn add(&self, line: impl ToString) {
        self.0.lock().unwrap().push(line.to_string());
    }

    /// A task that adds `line`.
    fn task(&self, line: &'static str) -> impl FnOnce(&Context) + Send + use<> {
        let log = self.clone();
        move |_| log.add(line)
    }

    fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}
