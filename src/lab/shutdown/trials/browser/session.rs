//! The trial's browser while it runs: acting on it as its user, and waiting for what it says.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};

use super::plot::{FIRST, FRAME, Plot, SECOND};
use super::{after, poll};
use crate::browser::{Action, Step};
use crate::event_loop::{Clock, Shutdown};
use crate::ipc::Placement;
use crate::network::Site;
use crate::queue::QueueKind;
use crate::renderer::{Options, Remote, Renderer};
use crate::run::Program;
use crate::script::{Forward, Output, Stream};

pub(super) const PAGE: &str = "chatter.html";
/// Only the tab that is to hang gets input while it is so short, so a slow machine cannot make a sound one look hung.
const HANG_TIMEOUT: Duration = Duration::from_millis(10);

/// All that it takes to start the browser, in this process or in another.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub plot: Plot,
    pub queue: QueueKind,
    pub shutdown: Shutdown,
    pub hangs: bool,
    /// It holds the page.
    #[serde(with = "crate::platform::any_path")]
    pub site: PathBuf,
    /// How long each wait may take.
    pub patience: Duration,
}

/// What a trial waited for in vain.
pub(super) type Missed = &'static str;

pub(super) struct Session<'a> {
    pub plot: Plot,
    pub remote: Remote,
    lines: Receiver<String>,
    transcript: Arc<Transcript>,
    patience: Duration,
    await_: &'a dyn Fn(&'static str),
}

/// Takes what the pages print and what the browser remarks, in the order in which the browser has them.
#[derive(Debug)]
struct Transcript {
    lines: Sender<String>,
    has_loss: AtomicBool,
}

impl Forward for Transcript {
    fn print(&self, _: Stream, bytes: &[u8]) {
        self.remark(&String::from_utf8_lossy(bytes));
    }

    fn remark(&self, text: &str) {
        self.has_loss.fetch_or(text.contains("lost a message"), Relaxed);
        let _ = self.lines.send(text.to_owned());
    }
}

impl Recipe {
    fn options(&self) -> io::Result<Options> {
        let program = Program::from_file(self.site.join(PAGE)).map_err(io::Error::other)?;
        let site =
            |host| Site::new(&format!("http://{host}"), &self.site).map_err(io::Error::other);
        let usual = Options::new(program);
        Ok(Options {
            clock: if self.plot.is_virtual { Clock::Virtual } else { Clock::Real },
            queue: self.queue,
            shutdown: self.shutdown,
            sites: vec![site(FRAME)?, site(SECOND)?],
            live_input: true,
            hang_timeout: if self.hangs { HANG_TIMEOUT } else { self.patience },
            kills_hung: self.hangs && self.plot.kills_hung,
            ..usual
        })
    }
}

impl<'a> Session<'a> {
    /// Calls `await_` before each wait.
    pub fn start(
        recipe: &Recipe,
        (peers, temp_folder): (&Placement, Option<&Path>),
        await_: &'a dyn Fn(&'static str),
    ) -> io::Result<(Renderer, Self)> {
        let (sender, lines) = crossbeam_channel::unbounded();
        let transcript = Arc::new(Transcript { lines: sender, has_loss: AtomicBool::new(false) });
        let output = Output::forwarding(transcript.clone());
        let mut options = Options { output, peers: peers.clone(), ..recipe.options()? };
        options.internal.temp_folder = temp_folder.map(PathBuf::from);
        let browser = Renderer::start(options).map_err(io::Error::other)?;
        let (remote, patience) = (browser.remote(), recipe.patience);
        Ok((browser, Self { plot: recipe.plot, remote, lines, transcript, patience, await_ }))
    }

    /// Whether a page has got a message out of turn.
    pub fn has_loss(&self) -> bool {
        self.transcript.has_loss.load(Relaxed)
    }

    pub fn perform(&self, action: Action) {
        self.remote.perform(Step { at: Duration::ZERO, action });
    }

    /// Waits for the next line that has all these `words`.
    pub fn hear(&self, words: &[&str], what: Missed) -> Result<(), Missed> {
        (self.await_)(what);
        let deadline = after(self.patience);
        while Instant::now() < deadline {
            let line = self.lines.recv_deadline(deadline).map_err(|_| what)?;
            if words.iter().all(|word| line.contains(word)) {
                return Ok(());
            }
        }
        Err(what)
    }

    /// Waits until a tab's messages have gone to its iframe and back after this call. The first of its lines may
    /// have been on its way before, and so may the answers behind the second.
    pub fn hear_chat(&self, host: &str, what: Missed) -> Result<(), Missed> {
        self.lines.try_iter().take(self.lines.len()).for_each(drop);
        (0..3).try_for_each(|_| self.hear(&[host, "chats"], what))
    }

    /// Brings the run to the moment of its fault. The renderers start in the order `FIRST`, `FRAME`, `SECOND`.
    pub fn open_tabs(&self, is_early: bool) -> Result<(), Missed> {
        self.hear(&[FIRST, "chats"], "the first tab to start")?;
        self.perform(Action::Open(format!("http://{SECOND}/{PAGE}")));
        if !is_early {
            self.hear(&[SECOND, "chats"], "the second tab to start")?;
        }
        thread::sleep(self.plot.before_fault);
        Ok(())
    }

    /// The process of the renderer that was started as this one, counted from 0.
    pub fn pid_of_renderer(&self, index: usize) -> Result<u32, Missed> {
        let find =
            || self.remote.peers().iter().filter(|it| it.0 == "renderer").nth(index).copied();
        (self.await_)("a renderer to start");
        poll(after(self.patience), || find().is_some());
        find().map(|(_, pid)| pid).ok_or("a renderer to start")
    }
}
