//! Notices, in an explored run, that a file is used while `writeFile` replaces it.
//!
//! `writeFile` empties its file and then fills it, and Node lets another call see the file in between. Here both steps
//! take effect at once, so no schedule shows that, and the search must not call itself complete.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use crate::node::Node;

/// The files that a call names. It lasts until the script learns that the call has ended.
pub(super) struct Claim {
    paths: Vec<PathBuf>,
    replaces: bool,
}

impl Claim {
    fn clashes_with(&self, other: &Self) -> bool {
        (self.replaces || other.replaces) && self.paths.iter().any(|it| other.paths.contains(it))
    }
}

#[derive(Default)]
pub(super) struct Claims(RefCell<Vec<Weak<Claim>>>);

impl Node {
    /// Gives nothing unless the run is explored.
    pub(super) fn claim(&self, paths: &[impl AsRef<Path>], replaces: bool) -> Option<Rc<Claim>> {
        self.cx.chooser()?;
        let folder = self.system.files().cwd().unwrap_or_default();
        let paths = paths.iter().map(|path| folder.join(path)).collect();
        let (claim, mut claims) =
            (Rc::new(Claim { paths, replaces }), self.io.claims.0.borrow_mut());
        claims.retain(|other| other.strong_count() > 0);
        if claims.iter().filter_map(Weak::upgrade).any(|other| claim.clashes_with(&other)) {
            self.cx.note_use(|uses| &mut uses.half_written_file);
        }
        claims.push(Rc::downgrade(&claim));
        Some(claim)
    }
}
