//! What to tell a page's two neighbours, the browser and network processes, and what they report.
//!
//! The *browser peer* stands for the browser process and the user: it sends the navigation, input, vsync and close,
//! and keeps `localStorage`. The *network peer* stands for the network process and every server. Each is the same
//! code on a thread and in a child process, and on both clocks.

pub use crate::browser::{Action, InputError, Step, StorageError, parse_input, parse_live_line};
pub use crate::network::{OriginError, Route, RouteError, Site, SiteError};
pub use crate::protocol::{Destination, Input, JsString, Receipt, Request, StorageChange};
pub use crate::run::{DurationError, parse_duration};
