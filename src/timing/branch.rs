//! A schedule that is worth trying, and what it is meant to do.

use serde::{Deserialize, Serialize};

use crate::event_loop::chooser::Choices;

/// A hash of the questions and answers from the start of a run. Runs with the same key have done the same so far.
pub(crate) type Key = u64;

/// A schedule to try.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub choices: Choices,
    pub target: Target,
}

/// What a schedule was worked out to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Target {
    #[default]
    Usual,
    /// To get the answers that the key names.
    Answers(Key),
    /// To have a step come as late as it can, or to try a setting. What comes of that, only a run can tell.
    Probe(Key),
    /// To give the answers that `order` names, with the script's readings of the clock at one of their extremes.
    Readings { key: Key, order: Key },
    /// The same, with one of the combinations that lie between the extremes.
    Sweep { key: Key, order: Key },
}

impl Target {
    /// The order whose readings of the clock it probes.
    pub(crate) fn order(self) -> Option<Key> {
        match self {
            Self::Readings { order, .. } | Self::Sweep { order, .. } => Some(order),
            _ => None,
        }
    }

    pub(crate) fn key(self) -> Key {
        match self {
            Self::Usual => 0,
            Self::Answers(key)
            | Self::Probe(key)
            | Self::Readings { key, .. }
            | Self::Sweep { key, .. } => key,
        }
    }
}

/// How well a run could be steered to its target. A schedule is worked out from another run, so it may miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Steering {
    /// It got the answers.
    Hit,
    /// It came to the last question, but its timing was not as planned and it got the old answer.
    Near,
    /// It did not come to the last question.
    Lost,
}
