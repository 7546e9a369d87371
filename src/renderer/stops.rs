//! The ways in which a sweep stops a page at an exact point.
//!
//! Call these on the virtual clock, from the thread of the loop that has the turn. A browser's renderers must be embedded.
//! None is a [`Cause`](super::Cause), so no bound in real time begins, and the run stays repeatable.

use std::sync::atomic::Ordering::SeqCst;

use super::Remote;
use super::page_end::{PageEnd, USERS_NAVIGATION};
use super::wiring::Wiring;
use crate::event_loop::Priority;
use crate::protocol::{Destination, FromBrowser};

impl Remote {
    /// Closes every tab.
    pub(crate) fn close_now(&self) {
        match &self.page {
            Some(Wiring::Sites(sites)) => sites.close_now(),
            _ => self.control.main.quit(),
        }
    }

    /// Has each of the user's tabs go through a reload whose fresh page is empty, so that all that the run still does
    /// is the old pages' doing. The rest of the input is dropped.
    pub(crate) fn reload_into_nothing(&self) {
        let nothing = Destination::Url("about:blank".to_owned());
        match &self.page {
            // Only the browser knows where a tab is that is moving between renderers.
            Some(Wiring::Sites(sites)) => sites.tell_browser(move |it| it.leave_pages(&nothing)),
            Some(Wiring::Lone(page)) => {
                page.ignores_input.store(true, SeqCst);
                let go = PageEnd::with(|end, cx| end.deliver(cx, FromBrowser::Go(nothing)));
                let _ =
                    self.control.main.post_with(USERS_NAVIGATION.priority(Priority::Highest), go);
            }
            None => {}
        }
    }

    /// Stops every renderer and worker where it is. What they have sent still reaches the peers.
    pub(crate) fn kill_now(&self) {
        if let Some(Wiring::Sites(sites)) = &self.page {
            sites.note_closing();
        }
        self.control.main.family().halt_all();
    }
}
