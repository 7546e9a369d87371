//! What a seed decides in a trial of a whole browser.

use std::time::Duration;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::lab::shutdown::trials::scenario::LARGE_BYTES;

pub(super) const FIRST: &str = "localhost";
/// Both tabs have an iframe of this site.
pub(super) const FRAME: &str = "frame.test";
pub(super) const SECOND: &str = "second.test";

/// About as long as a renderer takes to start.
const LONGEST_PAUSE: Duration = Duration::from_millis(30);

/// Who kills a renderer or the browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Killer {
    /// An action of the input.
    User,
    /// A SIGKILL from outside, to the process of the second tab or of the browser.
    Outsider,
    /// The same, but of the renderers it takes the one that has both iframes.
    OutsiderOfFrames,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Plot {
    pub is_virtual: bool,
    pub killer: Killer,
    /// The fault does not wait for the second tab to be up.
    pub is_early: bool,
    pub before_fault: Duration,
    pub before_close: Duration,
    /// The hang monitor kills the hung renderer, and does not only report it.
    pub kills_hung: bool,
    /// A crashed tab is reloaded.
    pub revives: bool,
    in_flight: u32,
    /// Of every eighth message.
    bytes: usize,
    rounds_per_port: u32,
    /// With a listener for their last events, renderers are asked to quit, and not halted.
    hears_unload: bool,
}

impl Plot {
    pub fn draw(seed: u64, has_processes: bool) -> Self {
        let random = &mut Rng::with_seed(seed);
        let killers = [Killer::User, Killer::Outsider, Killer::OutsiderOfFrames];
        let killer = killers[random.usize(..killers.len())];
        // Each order of magnitude has its share: the steps of a start are far shorter than the whole.
        let mut pause = || LONGEST_PAUSE.mul_f64(random.f64().powi(3));
        let (before_fault, before_close) = (pause(), pause());
        let is_virtual = random.u8(..4) == 0;
        Self {
            before_fault,
            before_close,
            is_virtual,
            killer: if has_processes { killer } else { Killer::User },
            is_early: random.u8(..3) == 0,
            kills_hung: random.bool(),
            revives: random.bool(),
            in_flight: random.u32(1..=4),
            bytes: if random.bool() { LARGE_BYTES } else { random.usize(..64) },
            rounds_per_port: random.u32(1..=8),
            hears_unload: random.bool(),
        }
    }

    /// What every tab and iframe shows.
    pub fn page(&self) -> String {
        let Self { in_flight, bytes, rounds_per_port, .. } = self;
        // Virtual time passes by a hop with each message, so without requests in between a start would take hundreds.
        let [hears_unload, is_paced] = [self.hears_unload, self.is_virtual].map(u8::from);
        let load = format!("{in_flight},{bytes},{rounds_per_port},{hears_unload},{is_paced}");
        include_str!("chatter.html").replace("LOAD", &load)
    }
}
