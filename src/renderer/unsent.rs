//! Writes to `localStorage` that wait for room in the browser peer's link.

use std::collections::BTreeMap;

use crate::host::protocol::StorageChange;

/// Only the last write to a key is kept, so a page can write any amount and lose none of it.
#[derive(Default)]
pub(super) struct UnsentChanges {
    /// Whether a `Clear` comes before the rest.
    is_cleared: bool,
    values: BTreeMap<String, Option<String>>,
}

impl UnsentChanges {
    pub fn add(&mut self, change: StorageChange) {
        match change {
            StorageChange::Set(key, value) => drop(self.values.insert(key, Some(value))),
            StorageChange::Remove(key) => drop(self.values.insert(key, None)),
            StorageChange::Clear => *self = Self { is_cleared: true, ..Self::default() },
        }
    }

    /// Sends changes until one is handed back. Returns whether all have gone.
    pub fn send(&mut self, mut send: impl FnMut(StorageChange) -> Option<StorageChange>) -> bool {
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
