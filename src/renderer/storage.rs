//! `localStorage`, as the renderer sees it: on its way to the browser peer, which keeps it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::browser::In;
use crate::browser::Items;
use crate::ipc::{Link, Refusal};
use crate::platform::FileId;
use crate::protocol::{JsString, StorageChange, ToBrowser};

/// How soon a full link is tried again.
const RETRY: Duration = Duration::from_millis(1);

pub(super) struct StorageEnd {
    /// What it held at the start.
    pub items: Vec<(JsString, JsString)>,
    place: Option<PathBuf>,
    /// The file that was there at the start. Each save makes another, and while this is open none gets its id.
    first: Option<File>,
    /// Whether the peer failed to write the file.
    pub is_unsaved: AtomicBool,
    unsent: Arc<Mutex<UnsentChanges>>,
}

impl StorageEnd {
    pub fn new(place: Option<&Path>, items: Items) -> Self {
        Self {
            items: items.into_iter().collect(),
            place: place.map(PathBuf::from),
            first: place.and_then(|place| File::open(place).ok()),
            is_unsaved: AtomicBool::new(false),
            unsent: Arc::default(),
        }
    }

    pub fn has_file(&self) -> bool {
        self.place.is_some()
    }

    pub fn is_kept_in(&self, file: FileId) -> bool {
        let first = self.first.as_ref().and_then(|first| first.metadata().ok());
        [first.as_ref().map(FileId::of), self.place.as_ref().and_then(FileId::at)]
            .contains(&Some(file))
    }

    /// Never waits. If the link is full, a thread sends the change as soon as there is room.
    pub fn write(&self, change: StorageChange, link: Option<&Link<In>>) {
        let unsent = &mut *self.unsent.lock();
        let was_empty = unsent.is_empty();
        unsent.add(change);
        if !unsent.send(|change| offer_change(link, change)) && was_empty {
            let (unsent, link) = (self.unsent.clone(), link.cloned());
            // Without the thread, they leave with a later write, or with the flush.
            let _ = thread::Builder::new().name("storage-retry".into()).spawn(move || {
                while !unsent.lock().send(|change| offer_change(link.as_ref(), change)) {
                    thread::sleep(RETRY);
                }
            });
        }
    }

    /// Sends the remaining changes and then a flush, waiting for room while it `has_time`.
    pub fn flush(&self, link: Option<&Link<In>>, has_time: impl Fn() -> bool) {
        let send = |change| offer_change(link, change);
        let is_sent = || self.unsent.lock().send(send) && offer(link, In::Flush).is_none();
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

fn offer_change(link: Option<&Link<In>>, change: StorageChange) -> Option<StorageChange> {
    match offer(link, In::Page(ToBrowser::Storage(change)))? {
        In::Page(ToBrowser::Storage(change)) => Some(change),
        _ => None,
    }
}

/// Only the last write to a key is kept, so a page can write any amount and lose none of it.
#[derive(Default)]
struct UnsentChanges {
    /// Whether a `Clear` comes before the rest.
    is_cleared: bool,
    values: BTreeMap<JsString, Option<JsString>>,
}

impl UnsentChanges {
    fn is_empty(&self) -> bool {
        !self.is_cleared && self.values.is_empty()
    }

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
