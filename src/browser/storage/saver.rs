//! The `storage` thread, which saves in real time on either clock, and keeps the disk from holding up input and frames.
//!
//! The peer adds changes under one lock and the thread takes them. Only `flush` waits for the thread, and the thread
//! waits only for the file, and for room in the link when it reports a failure.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::file::StorageFile;
use super::{Changes, JsString, Key};

/// How long a change waits for others to join it. The rest of half a second is left for the disk.
const GATHERING: Duration = Duration::from_millis(100);

pub(super) struct Saver {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    changes: Changes,
    was_used: bool,
    /// Set by `flush`, and cleared after a save that began later.
    is_awaited: bool,
    is_ending: bool,
}

impl Saver {
    pub fn start(
        file: StorageFile,
        tell: impl Fn(Option<String>) + Send + 'static,
    ) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let thread =
            thread::Builder::new().name("storage".into()).spawn(move || theirs.run(file, tell))?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub fn add(&self, key: Key, value: Option<JsString>) {
        self.extend([(key, value)]);
    }

    /// No save sees only some of them gone.
    pub fn remove_all(&self, keys: impl Iterator<Item = Key>) {
        self.extend(keys.map(|key| (key, None)));
    }

    fn extend(&self, changes: impl IntoIterator<Item = (Key, Option<JsString>)>) {
        let mut state = self.shared.state.lock();
        if state.changes.is_empty() {
            self.shared.changed.notify_all();
        }
        state.changes.extend(changes);
    }

    pub fn note_use(&self) {
        self.shared.state.lock().was_used = true;
    }

    pub fn flush(&self) {
        let mut state = self.shared.state.lock();
        state.is_awaited = true;
        self.shared.changed.notify_all();
        self.shared.changed.wait_while(&mut state, |state| state.is_awaited);
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.shared.state.lock().is_ending = true;
        self.shared.changed.notify_all();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn run(&self, mut file: StorageFile, tell: impl Fn(Option<String>)) {
        let can_wait = |state: &mut State| !state.is_awaited && !state.is_ending;
        let (mut state, mut is_failing) = (self.state.lock(), false);
        loop {
            self.changed
                .wait_while(&mut state, |state| can_wait(state) && state.changes.is_empty());
            self.changed.wait_while_for(&mut state, can_wait, GATHERING);
            if state.is_ending {
                return;
            }
            let State { is_awaited, was_used, .. } = *state;
            let mut changes = mem::take(&mut state.changes);
            MutexGuard::unlocked(&mut state, || {
                let saved = if was_used { file.give_up(&changes) } else { file.save(&changes) };
                if mem::replace(&mut is_failing, saved.is_err()) != saved.is_err() {
                    tell(saved.err().map(|error| error.to_string()));
                }
            });
            if is_failing {
                // They are tried again, under any newer ones.
                changes.append(&mut state.changes);
                state.changes = changes;
            }
            if is_awaited {
                state.is_awaited = false;
                self.changed.notify_all();
            }
        }
    }
}
