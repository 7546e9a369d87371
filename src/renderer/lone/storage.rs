//! `localStorage`, as the renderer sees it: on its way to the browser peer, which keeps it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::browser::{In, Storage};
use crate::ipc::{Link, Refusal};
use crate::protocol::{JsString, StorageArea, StorageAreas, StorageChange, ToBrowser};
use crate::renderer::storage_place::StoragePlace;

/// How soon a full link is tried again.
const RETRY: Duration = Duration::from_millis(1);

pub(super) struct StorageEnd {
    /// What it held at the start.
    pub areas: StorageAreas,
    pub place: StoragePlace,
    unsent: Arc<Mutex<Unsent>>,
}

/// Only areas that have unsent changes are in it.
type Unsent = BTreeMap<StorageArea, UnsentChanges>;

impl StorageEnd {
    pub fn new(storage: &Storage) -> Self {
        let (areas, place) = (storage.areas().clone(), StoragePlace::of(storage));
        Self { areas, place, unsent: Arc::default() }
    }

    /// Never waits. If the link is full, a thread sends the change as soon as there is room.
    pub fn write(&self, area: StorageArea, change: StorageChange, link: Option<&Link<In>>) {
        let unsent = &mut *self.unsent.lock();
        let was_empty = unsent.is_empty();
        unsent.entry(area).or_default().add(change);
        if !send_all(unsent, link) && was_empty {
            let (unsent, link) = (self.unsent.clone(), link.cloned());
            // Without the thread, they leave with a later write, or with the flush.
            let _ = thread::Builder::new().name("storage-retry".into()).spawn(move || {
                while !send_all(&mut unsent.lock(), link.as_ref()) {
                    thread::sleep(RETRY);
                }
            });
        }
    }

    /// Sends the remaining changes and then a flush, waiting for room while it `has_time`.
    pub fn flush(&self, link: Option<&Link<In>>, has_time: impl Fn() -> bool) {
        let is_sent =
            || send_all(&mut self.unsent.lock(), link) && offer(link, In::Flush).is_none();
        while !is_sent() && has_time() {
            thread::sleep(RETRY);
        }
    }
}

/// Hands the message back if there is no room for it. A dead peer is reported elsewhere.
fn offer(link: Option<&Link<In>>, message: In) -> Option<In> {
    let error = link?.send(message).err()?;
    (error.refusal == Refusal::Full).then_some(error.message)
}

/// Returns whether all have gone.
fn send_all(unsent: &mut Unsent, link: Option<&Link<In>>) -> bool {
    unsent.retain(|area, changes| {
        !changes.send(|change| {
            match offer(link, In::Page(ToBrowser::Storage(area.clone(), change)))? {
                In::Page(ToBrowser::Storage(_, change)) => Some(change),
                _ => None,
            }
        })
    });
    unsent.is_empty()
}

/// Only the last write to a key is kept, so a page can write any amount and lose none of it.
#[derive(Default)]
struct UnsentChanges {
    /// Whether a `Clear` comes before the rest.
    is_cleared: bool,
    values: BTreeMap<JsString, Option<JsString>>,
}

impl UnsentChanges {
    fn add(&mut self, change: StorageChange) {
        match change {
            StorageChange::Set(key, value) => drop(self.values.insert(key, Some(value))),
            StorageChange::Remove(key) => drop(self.values.insert(key, None)),
            StorageChange::Clear => *self = Self { is_cleared: true, ..Self::default() },
        }
    }

    /// Sends changes until one is handed back. Returns whether all have gone.
    fn send(&mut self, mut send: impl FnMut(StorageChange) -> Option<StorageChange>) -> bool {
        self.is_cleared = self.is_cleared && send(StorageChange::Clear).is_some();
        while let Some(first) = self.values.first_entry().filter(|_| !self.is_cleared) {
            let change = match first.remove_entry() {
                (key, Some(value)) => StorageChange::Set(key, value),
                (key, None) => StorageChange::Remove(key),
            };
            if let Some(refused) = send(change) {
                self.add(refused);
                return false;
            }
        }
        !self.is_cleared
    }
}

#[cfg(test)]
mod tests {
    use super::StorageChange::{Clear, Remove, Set};
    use super::*;

    #[test]
    fn refused_changes_are_merged_and_sent_later() {
        let set = |key: &str, value: &str| Set(key.into(), value.into());
        let mut unsent = UnsentChanges::default();
        for change in [set("a", "1"), Clear, set("b", "2"), set("b", "3"), Remove("c".into())] {
            unsent.add(change);
            assert!(!unsent.send(Some));
        }
        let mut sent = Vec::new();
        assert!(unsent.send(|change| {
            sent.push(change);
            None
        }));
        assert_eq!(sent, [Clear, set("b", "3"), Remove("c".into())]);
    }
}
