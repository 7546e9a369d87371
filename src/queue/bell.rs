use std::sync::OnceLock;
use std::time::Duration;

use crate::sync::{Condvar, Mutex};

type Hook = Box<dyn Fn() + Send + Sync>;

/// Wakes one sleeper. A ring is remembered until the next sleep, which it then cuts short.
#[derive(Default)]
pub(crate) struct Bell {
    rung: Mutex<bool>,
    sleeper: Condvar,
    /// Reaches a consumer that sleeps somewhere else: in a UI toolkit, or in epoll.
    hook: OnceLock<Hook>,
}

impl Bell {
    /// Returns `false` if there already is a hook.
    pub(crate) fn set_hook(&self, hook: Hook) -> bool {
        self.hook.set(hook).is_ok()
    }

    #[cold]
    pub(crate) fn ring(&self) {
        *self.rung.lock() = true;
        self.sleeper.notify_one();
        if let Some(hook) = self.hook.get() {
            hook();
        }
    }

    pub(crate) fn sleep(&self, timeout: Option<Duration>) {
        let mut rung = self.rung.lock();
        if !*rung {
            match timeout {
                Some(timeout) => drop(self.sleeper.wait_for(&mut rung, timeout)),
                None => self.sleeper.wait(&mut rung),
            }
        }
        *rung = false;
    }
}
