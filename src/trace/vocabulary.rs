//! The words that the loop and its record share.

use serde::{Deserialize, Serialize};

/// What sort of work a task, or a step inside one, is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Kind {
    /// Anything that has no better name.
    #[default]
    Task,
    /// A message from or to a peer.
    Ipc,
    /// Evaluating a script or a module.
    Script,
    /// Parsing HTML.
    Parse,
    /// A change in a page's life, such as `load` or `pagehide`.
    Lifecycle,
    /// A timeout or an interval.
    Timer,
    /// A message to a window, a port or a worker.
    Message,
    /// `scheduler.postTask` or `scheduler.yield`.
    Scheduler,
    /// An event about a rejected promise.
    Rejection,
    /// The user's mouse or keyboard.
    Input,
    /// A frame, or an animation callback in one.
    Frame,
    /// Style, layout or paint.
    Render,
    /// An idle callback.
    Idle,
    /// Progress of a request or a WebSocket.
    Network,
    /// A file, a socket or a pool job.
    Io,
    /// Node's `setImmediate`.
    Immediate,
    /// A close callback on Node.
    Close,
    /// A signal's listener.
    Signal,
    /// Node's `process.nextTick`.
    Tick,
    /// A promise reaction or another microtask.
    Microtask,
}

impl Kind {
    /// The name for people, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Ipc => "IPC message",
            Self::Script => "script",
            Self::Parse => "parser task",
            Self::Lifecycle => "lifecycle event",
            Self::Timer => "timer",
            Self::Message => "message",
            Self::Scheduler => "scheduler task",
            Self::Rejection => "rejection event",
            Self::Input => "input",
            Self::Frame => "frame",
            Self::Render => "rendering step",
            Self::Idle => "idle callback",
            Self::Network => "network task",
            Self::Io => "I/O callback",
            Self::Immediate => "immediate",
            Self::Close => "close callback",
            Self::Signal => "signal",
            Self::Tick => "tick",
            Self::Microtask => "microtask",
        }
    }
}

/// Chromium's task priorities. The more urgent of two compares as the greater.
///
/// The most urgent ready task always runs next: nothing ages, so a busy level starves those below.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Priority {
    /// Idle work.
    BestEffort,
    /// `background` tasks.
    Low,
    /// The rest of a `background` task that yielded.
    LowContinuation,
    /// Timers, messages, `user-visible` tasks and nearly everything else.
    #[default]
    Normal,
    /// The rest of an ordinary task that yielded.
    NormalContinuation,
    /// `user-blocking` tasks.
    High,
    /// The rest of a `user-blocking` task that yielded.
    HighContinuation,
    /// A frame that has waited too long.
    VeryHigh,
    /// Work that blocks rendering.
    ExtremelyHigh,
    /// Input, and the frame that follows a click or a key.
    Highest,
    /// The scheduler's own business.
    Control,
}

impl Priority {
    /// Every priority, least urgent first.
    pub const ALL: [Self; 11] = [
        Self::BestEffort,
        Self::Low,
        Self::LowContinuation,
        Self::Normal,
        Self::NormalContinuation,
        Self::High,
        Self::HighContinuation,
        Self::VeryHigh,
        Self::ExtremelyHigh,
        Self::Highest,
        Self::Control,
    ];

    /// The name for people, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BestEffort => "best effort",
            Self::Low => "low",
            Self::LowContinuation => "low continuation",
            Self::Normal => "normal",
            Self::NormalContinuation => "normal continuation",
            Self::High => "high",
            Self::HighContinuation => "high continuation",
            Self::VeryHigh => "very high",
            Self::ExtremelyHigh => "extremely high",
            Self::Highest => "highest",
            Self::Control => "control",
        }
    }
}
