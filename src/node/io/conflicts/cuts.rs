//! Writes that have been stopped between two of their pieces.
//!
//! The kernel can stop a write at any page's border, and a search stops it at one. That loses no outcome as long as
//! nothing looks at the file just then. Whatever does has to say so, since another border could have shown it something else.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::super::files::{Open, PAGE};

/// A write that is half done. It goes on when this is dropped.
pub(in crate::node::io) struct Cut {
    /// By device and inode.
    pub file: (u64, u64),
    /// It is within one system call, so the kernel lets readers in, but no other writer.
    pub keeps_writers_out: bool,
    /// The write has no other border between pages.
    pub is_only_one: bool,
}

/// Those of all of a run's loops.
#[derive(Default)]
pub(in crate::node::io) struct Cuts(Mutex<Vec<Weak<Cut>>>);

impl Cuts {
    /// Call when `written` of `length` bytes have gone to `target`. Gives nothing for a device, which keeps no bytes.
    pub fn add(
        &self,
        target: &Open,
        (written, length): (usize, usize),
        keeps_writers_out: bool,
    ) -> Option<Arc<Cut>> {
        let stat = target.file.stat().ok().filter(|stat| stat.is_file())?;
        let began_at_start = stat.size == written as u64;
        let is_only_one = began_at_start && length <= 2 * PAGE;
        let cut = Arc::new(Cut { file: stat.identity(), keeps_writers_out, is_only_one });
        self.0.lock().push(Arc::downgrade(&cut));
        Some(cut)
    }

    pub fn current(&self) -> Vec<Arc<Cut>> {
        let mut cuts = self.0.lock();
        cuts.retain(|cut| cut.strong_count() > 0);
        cuts.iter().filter_map(Weak::upgrade).collect()
    }
}
