//! One trial of a whole browser: two tabs of two sites, each sending messages and ports to an iframe of a third.
//!
//! Once the fault has struck, the first tab must go on. Then the browser is closed, and each of its links is audited.

mod doomed;
mod plot;
mod session;

use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tempfile::TempDir;

use super::audit::Trial;
use super::trial::Setting;
use super::{Counts, Fault};
use crate::browser::Action;
use crate::ipc::{Departure, LinkReport, Placement};
use crate::platform::signals::{self, SIGKILL};
use crate::protocol::{Destination, Input};
use crate::renderer::{Cause, Outcome};
pub(crate) use doomed::DoomedBrowser;
use plot::{FIRST, FRAME, Killer, Plot, SECOND};
use session::{Missed, PAGE, Recipe, Session};

const POLL_INTERVAL: Duration = Duration::from_micros(100);
/// The first tab's, the iframes' and the second tab's.
const RENDERERS: usize = 3;

/// Calls `await_` before each wait, so that the watchdog can say which one hung.
pub(super) fn run(
    setting: &Setting,
    seed: u64,
    patience: Duration,
    await_: &dyn Fn(&'static str),
) -> io::Result<Trial> {
    let (site, temp_folder) = (TempDir::new()?, TempDir::new()?);
    let plot = Plot::draw(seed, setting.peers != Placement::Thread);
    fs::write(site.path().join(PAGE), plot.page())?;
    let recipe = Recipe {
        plot,
        queue: setting.queue.kind.expect("a plan gives a browser only the built-in queues"),
        shutdown: setting.shutdown,
        hangs: setting.fault == Fault::HungTab,
        site: site.path().to_owned(),
        // Less than the watchdog's, so that a browser that does not do its part is still closed.
        patience: patience / 4 * 3,
    };
    let mut trial = if setting.fault == Fault::KilledBrowser && plot.killer != Killer::User {
        doomed::run(&recipe, (&setting.peers, temp_folder.path()), await_)?
    } else {
        let place = (&setting.peers, Some(temp_folder.path()));
        let (browser, session) = Session::start(&recipe, place, await_)?;
        let played = play(setting.fault, &session);
        let quit = Instant::now();
        if played.is_err() || setting.fault != Fault::KilledBrowser {
            session.remote.close();
        }
        await_("the browser to end");
        let outcome = browser.wait();
        let mut trial = played.map_or_else(Trial::hung, |()| Trial::default());
        trial.latency = Some(quit.elapsed());
        trial.require(!session.has_loss(), || "a page's messages had a gap".into());
        audit(setting.fault, &plot, &outcome, &mut trial);
        trial
    };
    trial.note_leak(fs::read_dir(&temp_folder)?.count(), "temporary file");
    Ok(trial)
}

/// Returns at the moment for the close.
fn play(fault: Fault, session: &Session) -> Result<(), Missed> {
    let plot = session.plot;
    session.open_tabs(plot.is_early && fault != Fault::HungTab)?;
    let has_crashed = match fault {
        Fault::KilledBrowser => {
            session.perform(Action::KillBrowser);
            return Ok(());
        }
        Fault::HungTab => {
            session.perform(Action::Input(Input::Key("h".to_owned())));
            session.hear(&["renderer for", SECOND], "the hang to be noticed")?;
            plot.kills_hung
        }
        _ => kill_renderer(session)?,
    };
    session.hear_chat(FIRST, "the first tab to go on")?;
    if has_crashed && plot.revives {
        session.perform(Action::Go(Destination::Reload));
        session.hear_chat(SECOND, "the crashed tab to come back")?;
    }
    thread::sleep(plot.before_close);
    Ok(())
}

/// Returns whether the second tab has crashed.
fn kill_renderer(session: &Session) -> Result<bool, Missed> {
    let killer = session.plot.killer;
    let (victim, index) = if killer == Killer::OutsiderOfFrames { (FRAME, 1) } else { (SECOND, 2) };
    if killer == Killer::User {
        session.perform(Action::KillRenderer);
    } else {
        // The child is not reaped before it dies, so the id is still its own.
        let _ = signals::send(session.pid_of_renderer(index)?.cast_signed(), SIGKILL);
    }
    session.hear(&["renderer for", victim], "the death to be noticed")?;
    if victim == FRAME {
        // The first tab has nobody left to talk to.
        session.perform(Action::Tab(1));
        session.perform(Action::Go(Destination::Reload));
    }
    Ok(victim == SECOND)
}

fn audit(fault: Fault, plot: &Plot, outcome: &Outcome, trial: &mut Trial) {
    let is_expected = match &outcome.cause {
        Some(Cause::BrowserLost(_)) => fault == Fault::KilledBrowser,
        cause => *cause == Some(Cause::Closed) && fault != Fault::KilledBrowser,
    };
    trial.require(is_expected, || format!("the run ended as {:?}", outcome.cause));
    trial.require(outcome.report.is_some(), || "the browser's thread was left behind".into());
    trial.problems.extend(outcome.unsupported.iter().cloned());
    let renderers = outcome.links.iter().filter(|link| link.name == "renderer").count();
    trial.require(renderers >= RENDERERS || trial.is_hung, || {
        format!("only {renderers} renderers were accounted for")
    });
    // The browser kills whom it must. Any other death is the outsider's one victim, or a fault of ours.
    let mut victims = usize::from(fault == Fault::KilledRenderer && plot.killer != Killer::User);
    for link in &outcome.links {
        let may_die = |death: &Departure| {
            link.name == "renderer"
                && (*death == Departure::Died("it was killed".to_owned())
                    || std::mem::take(&mut victims) > 0)
        };
        audit_link(link, may_die, trial);
    }
}

/// Adds the messages of both directions to the ledger. One that reached the other end counts as run.
fn audit_link(link: &LinkReport, may_die: impl FnOnce(&Departure) -> bool, trial: &mut Trial) {
    let LinkReport { name, to_peer, .. } = link;
    let from = Counts {
        sent: link.sent,
        ran: link.delivered,
        dropped: 0,
        refused: link.refused,
        died_with_peer: link.died_with_peer,
    };
    let to = Counts {
        sent: to_peer.sent,
        ran: to_peer.handled,
        dropped: 0,
        refused: to_peer.refused,
        died_with_peer: to_peer.lost.values().sum(),
    };
    for (direction, counts) in [("from", from), ("to", to)] {
        let (sent, fates, died) = (counts.sent, counts.fates(), counts.died_with_peer);
        trial.require(sent == fates, || {
            format!("{sent} messages were sent {direction} a {name}, and {fates} met a fate")
        });
        trial.require(died == 0 || link.departure != Some(Departure::Finished), || {
            format!("{died} messages {direction} a sound {name} never arrived")
        });
        trial.counts += counts;
    }
    match &link.departure {
        Some(Departure::Finished) => {}
        Some(death) => trial.require(may_die(death), || format!("a {name} {death}")),
        None => trial.problems.push(format!("a {name} never ended")),
    }
}

/// The moment after `wait`, which may be too long for an `Instant`.
fn after(wait: Duration) -> Instant {
    Instant::now() + wait.min(Duration::from_secs(u32::MAX.into()))
}

/// For what no event tells of.
fn poll(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        thread::sleep(POLL_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ipc::ToPeer;

    #[test]
    fn a_link_whose_messages_do_not_add_up_fails_its_trial() {
        let sound = LinkReport {
            name: "renderer",
            departure: Some(Departure::Finished),
            sent: 3,
            delivered: 2,
            refused: 1,
            died_with_peer: 0,
            withheld: Default::default(),
            to_peer: ToPeer::default(),
        };
        let problems = |change: fn(&mut LinkReport)| {
            let (mut link, mut trial) = (sound.clone(), Trial::default());
            change(&mut link);
            audit_link(&link, |_| false, &mut trial);
            trial.problems.join("; ")
        };
        assert_eq!(problems(|_| {}), "");
        assert!(problems(|it| it.delivered += 1).contains("sent from a renderer, and 4 met"));
        assert!(problems(|it| it.to_peer.sent += 1).contains("sent to a renderer, and 0 met"));
        assert!(problems(|it| (it.sent, it.died_with_peer) = (4, 1)).contains("never arrived"));
        assert!(problems(|it| it.departure = None).contains("never ended"));
        assert!(problems(|it| it.departure = Some(Departure::Died("?".into()))).contains("died"));
    }
}
