//! A browser in a process of its own, which the trial kills from outside.

use std::path::Path;
use std::time::Instant;
use std::{io, thread};

use serde::{Deserialize, Serialize};

use super::session::{Recipe, Session};
use super::{after, audit_link, poll};
use crate::event_loop::EventLoop;
use crate::ipc::{Departure, Incoming, IoThread, Peer, PeerLink, Placement};
use crate::lab::shutdown::trials::SETTLING;
use crate::lab::shutdown::trials::audit::Trial;
use crate::platform::Census;
use crate::platform::signals::{self, SIGKILL};

/// Runs the browser up to the moment of its fault.
#[derive(Serialize, Deserialize)]
pub(crate) struct DoomedBrowser(Recipe);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum News {
    /// It has begun another wait.
    Progress,
    Ready,
    Failed(String),
}

impl Peer for DoomedBrowser {
    const NAME: &'static str = "doomed-browser";
    type In = ();
    type Out = News;

    fn start(&mut self, link: &mut PeerLink<News>) {
        let tell = |news| _ = link.sender().send(news);
        let await_ = |_| tell(News::Progress);
        let (_browser, session) =
            match Session::start(&self.0, (&Placement::Process, None), &await_) {
                Ok(started) => started,
                Err(error) => return tell(News::Failed(error.to_string())),
            };
        tell(match session.open_tabs(session.plot.is_early) {
            Ok(()) => News::Ready,
            Err(missed) => News::Failed(format!("hung, waiting for {missed}")),
        });
        // The kill ends this, or else the trial's own death does.
        loop {
            thread::park();
        }
    }

    fn receive(&mut self, (): (), _: &mut PeerLink<News>) {}
}

/// Its counts of messages die with the browser, so only the link to it is audited.
pub(super) fn run(
    recipe: &Recipe,
    (peers, temp_folder): (&Placement, &Path),
    await_: &dyn Fn(&'static str),
) -> io::Result<Trial> {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle())?.with_temp_folder(Some(temp_folder));
    let (sender, news) = crossbeam_channel::unbounded();
    let link =
        io.connect(DoomedBrowser(recipe.clone()), peers, move |it, _| _ = sender.send(it))?;

    let mut trial = Trial::default();
    trial.problems.extend(loop {
        await_("the browser's process to start its tabs");
        match news.recv().map_err(io::Error::other)? {
            Incoming::Message(News::Progress) => {}
            Incoming::Message(News::Ready) => break None,
            Incoming::Message(News::Failed(problem)) => break Some(problem),
            Incoming::Gone(departure) => break Some(format!("the browser {departure}")),
        }
    });
    let (mut orphans, killed) = (Census::children_of(link.pid()), Instant::now());
    link.kill();

    await_("the killed browser's children to end");
    let report = io.shut_down(recipe.patience).remove(0);
    audit_link(&report, |death| matches!(death, Departure::Died(_)), &mut trial);
    poll(after(SETTLING), || {
        orphans.retain(|&pid| Census::is_running(pid));
        orphans.is_empty()
    });
    trial.latency = Some(killed.elapsed());
    trial.note_leak(orphans.len(), "orphan");
    orphans.into_iter().for_each(|pid| _ = signals::send(pid.cast_signed(), SIGKILL));
    Ok(trial)
}
