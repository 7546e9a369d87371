//! The limits, which would take a run too long to reach.

use std::time::Duration;

use super::{BrowserProcess, Effect, Rules};
use crate::browser::{Action, Step};
use crate::event_loop::Time;
use crate::protocol::sites::{FrameInfo, Purpose, Report};

const FIRST_TAB: u64 = 1;

fn started() -> BrowserProcess {
    let rules = Rules {
        first_url: "http://localhost/".to_owned(),
        hang_timeout: None,
        kills_hung: false,
        unload_timeout: Duration::ZERO,
        always_quits: false,
    };
    let mut browser = BrowserProcess::new(rules, &[], true);
    browser.act(Time::ZERO, BrowserProcess::open_first_tab);
    browser
}

/// How often `action` can be done before it is refused, and the refusal.
fn until_refused(mut action: impl FnMut(&mut BrowserProcess, u64)) -> (u64, String) {
    let mut browser = started();
    let refusal = |effect| if let Effect::Refuse(text) = effect { Some(text) } else { None };
    let attempt = |done| {
        let effects = browser.act(Time::ZERO, |browser| action(browser, done));
        Some((done, effects.into_iter().find_map(refusal)?))
    };
    (0..5000).find_map(attempt).expect("there is a limit")
}

fn open(browser: &mut BrowserProcess, url: String) {
    browser.add_step(Step { at: Duration::ZERO, action: Action::Open(url) });
    browser.take_step();
}

#[test]
fn tabs_and_sites_are_limited() {
    let (tabs, refusal) = until_refused(|browser, _| open(browser, "/".to_owned()));
    assert_eq!((1 + tabs, refusal.contains("2000 tabs")), (2000, true));
    let (sites, refusal) = until_refused(|browser, n| open(browser, format!("http://{n}.test/")));
    assert_eq!((1 + sites, refusal.contains("250 sites")), (250, true));
}

#[test]
fn a_tabs_frames_are_limited() {
    let (frames, refusal) = until_refused(|browser, n| {
        let (id, parent, group) = (100 + n, Some(FIRST_TAB), FIRST_TAB);
        browser.on_report(
            1,
            Report::Created(FrameInfo { id, parent, group, ..Default::default() }).into(),
        );
    });
    assert_eq!((frames, refusal.contains("1000 iframes")), (1000, true));
}

#[test]
fn two_sites_cannot_send_a_frame_back_and_forth_for_ever() {
    let (moves, refusal) = until_refused(|browser, n| {
        let (owner, site) =
            (browser.tree.owner_of(FIRST_TAB).unwrap(), format!("http://{}.test", n % 2));
        browser.on_report(
            owner,
            Report::HandOver { frame: FIRST_TAB, purpose: Purpose::Commit, site }.into(),
        );
        browser.on_gone(owner, None);
    });
    assert_eq!((moves, refusal.contains("1000 times")), (1000, true));
}
